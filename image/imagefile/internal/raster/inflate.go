package raster

import (
	"errors"
	"io"
)

// The most bytes that one compressed byte can stand for.
const (
	MaxDeflateRatio = 1032
	MaxZstdRatio    = 1 << 15
)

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
