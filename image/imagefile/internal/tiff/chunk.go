package tiff

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/climage/climage/image/imagefile/internal/raster"
)

// A chunkReader decodes strips and tiles a row at a time, on one goroutine.
type chunkReader struct {
	*file
	decompressor
	compressed   *bufio.Reader
	row, scratch []byte
}

// read puts one chunk into dst, which holds its page.
func (c *chunkReader) read(dst []byte, p *page, chunk int) error {
	var stored io.Reader = io.NewSectionReader(c.Data, p.offsets[chunk], p.counts[chunk])
	if p.reversed {
		stored = bitReverser{stored}
	}
	c.compressed.Reset(stored)
	r, err := p.scheme.open(&c.decompressor, c.compressed)
	if err != nil {
		return err
	}
	shape := p.shape()
	pixel := shape.Channels * shape.Bytes
	plane, left, top := p.place(chunk)
	width, height := min(p.chunkWidth, p.width-left), min(p.chunkHeight, p.height-top)
	c.row = resize(c.row, int(p.rowBytes()))
	for y := top; y < top+height; y++ {
		if _, err := io.ReadFull(r, c.row); err != nil {
			return raster.Damagedf("its data fails in row %d: %w", y, err)
		}
		samples := c.samples(p)[:width*p.samples/p.planes*p.word()]
		to := dst[(y*p.width+left)*pixel:][:width*pixel]
		if p.colors != nil {
			lookUp(to, samples, p.colors)
		} else {
			raster.Spread(to[plane*p.word():], samples, pixel/p.planes, pixel)
		}
	}
	if !p.scheme.hasChecksum {
		return nil
	}
	// The checksum comes after the rows that lie below the image.
	_, err = io.CopyN(io.Discard, r, p.rowBytes()*int64(p.chunkHeight-height)+1)
	if err != nil && !errors.Is(err, io.EOF) {
		return raster.Damagedf("its compressed data is damaged: %w", err)
	}
	return nil
}

func resize(b []byte, n int) []byte { return slices.Grow(b[:0], n)[:n] }

type bitReverser struct{ io.Reader }

func (r bitReverser) Read(b []byte) (int, error) {
	n, err := r.Reader.Read(b)
	for i := range b[:n] {
		b[i] = bits.Reverse8(b[i])
	}
	return n, err
}

// samples turns the row into whole little-endian samples, in which black is zero.
func (c *chunkReader) samples(p *page) []byte {
	samples, distance := c.row, p.samples/p.planes
	switch {
	case p.bits < 8:
		c.scratch = resize(c.scratch, int(p.rowSamples()))
		samples = c.scratch
		unpack(samples, c.row, p.bits, p.colors == nil)
	case p.predictor == floatPredictor:
		c.scratch = resize(c.scratch, len(c.row))
		samples = c.scratch
		accumulate(c.row, 1, distance)
		interleave(samples, c.row, p.word())
	case c.bigEndian:
		raster.SwapBytes(samples, p.word())
	}
	if p.predictor == integerPredictor {
		accumulate(samples, p.word(), distance)
	}
	for i := 0; p.photometric == whiteIsZero && i < len(samples); i++ {
		samples[i] = ^samples[i]
	}
	return samples
}

// unpack gives each sample of 1, 2 or 4 bits a byte. Scaled, it is the same fraction of that.
func unpack(dst, packed []byte, width int, scaled bool) {
	highest, perByte := byte(1<<width-1), 8/width
	factor := byte(1)
	if scaled {
		factor = math.MaxUint8 / highest
	}
	for i := range dst {
		shift := 8 - width*(i%perByte+1)
		dst[i] = (packed[i/perByte] >> shift & highest) * factor
	}
}

// accumulate undoes a predictor: it adds to each little-endian word the one that lies so many words before it.
func accumulate(row []byte, word, distance int) {
	le, back := binary.LittleEndian, word*distance
	for i := back; i < len(row); i += word {
		switch word {
		case 1:
			row[i] += row[i-back]
		case 2:
			le.PutUint16(row[i:], le.Uint16(row[i:])+le.Uint16(row[i-back:]))
		case 4:
			le.PutUint32(row[i:], le.Uint32(row[i:])+le.Uint32(row[i-back:]))
		default:
			le.PutUint64(row[i:], le.Uint64(row[i:])+le.Uint64(row[i-back:]))
		}
	}
}

// interleave makes words of a row that has all their highest bytes first, whatever the file's byte order.
func interleave(dst, planes []byte, word int) {
	n := len(planes) / word
	for plane := range word {
		for i, b := range planes[plane*n:][:n] {
			dst[i*word+word-1-plane] = b
		}
	}
}

func lookUp(dst, indices []byte, colors [][3]byte) {
	for i, index := range indices {
		copy(dst[3*i:], colors[index][:])
	}
}
