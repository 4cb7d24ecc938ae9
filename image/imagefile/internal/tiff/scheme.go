package tiff

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/image/tiff/lzw"

	"github.com/climage/climage/image/imagefile/internal/raster"
)

const (
	uncompressed = 1
	deflate      = 8
)

// A scheme is a way to compress a chunk.
type scheme struct {
	// ratio is the most bytes that one compressed byte can stand for.
	ratio int64
	// predicts is set if a predictor may go with it, and hasChecksum if its stream ends in one.
	predicts, hasChecksum bool
	open                  func(*decompressor, *bufio.Reader) (io.Reader, error)
}

var deflateScheme = &scheme{
	ratio: raster.MaxDeflateRatio, predicts: true, hasChecksum: true,
	open: func(d *decompressor, r *bufio.Reader) (io.Reader, error) { return d.zlib.Open(r) },
}

var schemes = map[int]*scheme{
	uncompressed: {ratio: 1, open: func(_ *decompressor, r *bufio.Reader) (io.Reader, error) { return r, nil }},
	// A code of 12 bits stands for 4096 bytes at the most.
	5:       {ratio: 4096 * 8 / 12, predicts: true, open: (*decompressor).openLZW},
	deflate: deflateScheme,
	32946:   deflateScheme,
	32773:   {ratio: 64, open: func(_ *decompressor, r *bufio.Reader) (io.Reader, error) { return &packBits{from: r}, nil }},
	50000:   {ratio: raster.MaxZstdRatio, predicts: true, hasChecksum: true, open: (*decompressor).openZstd},
}

var unreadSchemes = map[int]string{
	2: "CCITT", 3: "CCITT Group 3 fax", 4: "CCITT Group 4 fax", 6: "old JPEG", 7: "JPEG", 32909: "PixarLog", 34661: "JBIG",
	34676: "SGI LogLuv", 34677: "SGI LogLuv", 34712: "JPEG 2000", 34887: "LERC", 34925: "LZMA", 50001: "WebP", 50002: "JPEG XL",
}

// A decompressor keeps buffers from one chunk to the next.
type decompressor struct {
	zlib raster.Inflater
	zstd *zstd.Decoder
}

func (d *decompressor) openLZW(r *bufio.Reader) (io.Reader, error) {
	// The first code clears the table. Before TIFF 6, its bits came lowest first.
	start, _ := r.Peek(2) // What is too short fails later.
	if len(start) == 2 && start[0] == 0 && start[1]%2 == 1 {
		return nil, fmt.Errorf("a TIFF file with old-style LZW compression cannot be read; %s", byOIIO)
	}
	return lzw.NewReader(r, lzw.MSB, 8), nil
}

func (d *decompressor) openZstd(r *bufio.Reader) (_ io.Reader, err error) {
	if d.zstd != nil {
		return d.zstd, d.zstd.Reset(r)
	}
	// Without concurrency it starts no goroutine, and needs no closing.
	d.zstd, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(raster.ZstdWindow))
	return d.zstd, err
}

// packBits expands runs of literal and of repeated bytes.
type packBits struct {
	from *bufio.Reader
	// pending is the rest of the current run.
	pending []byte
	run     [128]byte
}

func (p *packBits) Read(b []byte) (int, error) {
	for len(p.pending) == 0 {
		if err := p.nextRun(); err != nil {
			return 0, err
		}
	}
	n := copy(b, p.pending)
	p.pending = p.pending[n:]
	return n, nil
}

func (p *packBits) nextRun() error {
	const noRun = -128
	header, err := p.from.ReadByte()
	switch n := int(int8(header)); {
	case err != nil || n == noRun:
	case n >= 0:
		p.pending = p.run[:n+1]
		_, err = io.ReadFull(p.from, p.pending)
	default:
		var value byte
		value, err = p.from.ReadByte()
		p.pending = p.run[:1-n]
		for i := range p.pending {
			p.pending[i] = value
		}
	}
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
