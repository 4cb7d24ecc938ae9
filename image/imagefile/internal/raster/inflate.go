package raster

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"
)

// The most bytes that one compressed byte can stand for.
const (
	MaxDeflateRatio = 1032
	MaxZstdRatio    = 1 << 15
)

// ZstdWindow is the window that any stream may ask for, as large as zstd's own tool accepts.
const ZstdWindow = 128 << 20

// ReadAll fills data from a decompressor, whose stream must end there.
func ReadAll(data []byte, r io.Reader) error {
	n, err := io.ReadFull(r, data)
	if err != nil {
		return Damagedf("its compressed data fails after %d of %d bytes: %w", n, len(data), err)
	}
	// Reading to the end checks the checksum.
	extra, err := io.CopyN(io.Discard, r, 1)
	switch {
	case extra > 0:
		return Damagedf("it inflates to more than its %d bytes", len(data))
	case !errors.Is(err, io.EOF):
		return Damagedf("its compressed data is damaged: %w", err)
	}
	return nil
}

// An Inflater reads one zlib stream after another with the same buffers.
type Inflater struct{ reader io.ReadCloser }

// Open starts a stream. The reader is valid until the next call.
func (z *Inflater) Open(compressed io.Reader) (_ io.Reader, err error) {
	if z.reader == nil {
		z.reader, err = zlib.NewReader(compressed)
	} else {
		err = z.reader.(zlib.Resetter).Reset(compressed, nil)
	}
	if err != nil {
		z.reader = nil
		return nil, Damagedf("its compressed data is damaged: %w", err)
	}
	return z.reader, nil
}

// A Deflater makes one zlib stream after another with the same buffers.
type Deflater struct{ writer *zlib.Writer }

// Deflate returns data as a zlib stream.
func (z *Deflater) Deflate(data []byte) []byte {
	var out bytes.Buffer
	if z.writer == nil {
		z.writer = zlib.NewWriter(&out)
	}
	z.writer.Reset(&out)
	_, _ = z.writer.Write(data) // A buffer takes everything.
	_ = z.writer.Close()
	return out.Bytes()
}
