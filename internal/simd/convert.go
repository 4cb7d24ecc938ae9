package simd

import (
	"sync"
	"unsafe"

	"github.com/climage/climage/formats"
)

// A Converter reads rows in one format and writes them in another of the same class, with the
// reference's arithmetic. It is safe for concurrent use.
type Converter struct {
	stages   *Stages
	to, from *format
	reorder  shuffler
	total    int
}

// NewConverter returns a converter that runs the given stages, and is to write so many bytes in all.
func NewConverter(s *Stages, to, from *formats.Codec, total int) *Converter {
	c := &Converter{stages: s, total: total, to: describe(to), from: describe(from)}
	if c.to.component == nil {
		c.to = byCodec(to)
		c.reorder = c.from.shuffler(rgba)
	} else {
		c.reorder = c.from.shuffler(c.to.component)
	}
	return c
}

// Convert converts the first n pixels of src.
func (c *Converter) Convert(dst, src []byte, n int) {
	whole := n &^ (vector - 1)
	if whole > 0 {
		c.convertBlocks(dst, src, whole)
	}
	for x := whole; x < n; x++ {
		c.to.codec.Encode(dst, x, c.from.codec.Decode(src, x), formats.Arithmetic{})
	}
}

// span returns the bytes of the pixels from lo to hi, which are multiples of a vector.
func (f *format) span(row []byte, lo, hi int) []byte {
	group, _ := f.codec.Group()
	return row[lo/group*f.size : hi/group*f.size]
}

// scratch holds a block between stages. Each part has a vector of room for the shuffle.
type scratch struct{ decoded, shuffled, encoded [4*Block + vector]uint32 }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (c *Converter) convertBlocks(dst, src []byte, n int) {
	s := scratches.Get().(*scratch)
	bypass := c.to.kind != other && c.stages.stream != nil && WorthBypassing(unsafe.Pointer(&dst[0]), c.total)
	for lo := 0; lo < n; lo += Block {
		hi := min(lo+Block, n)
		to := c.to.span(dst, lo, hi)
		if !bypass || hi-lo < Block {
			copyUnlessSame(to, c.convertBlock(s, to, c.from.span(src, lo, hi), hi-lo))
			continue
		}
		c.stages.stream(to, c.convertBlock(s, View[byte](s.encoded[:])[:len(to)], c.from.span(src, lo, hi), Block))
	}
	if bypass {
		c.stages.fence()
	}
	scratches.Put(s)
}

func copyUnlessSame(dst, src []byte) {
	if &dst[0] != &src[0] {
		copy(dst, src)
	}
}

// convertBlock returns n converted pixels. They are in dst, unless they need no encoding.
func (c *Converter) convertBlock(s *scratch, dst, src []byte, n int) []byte {
	lanes := c.from.decode(c.stages, s.decoded[:n*c.from.lanes], src)
	if !c.reorder.identity {
		if c.from.lanes < c.to.lanes && c.from.kind == words {
			// The shuffle loads past the last texel, which only scratch allows.
			lanes = s.decoded[:copy(s.decoded[:], lanes)]
		}
		c.reorder.run(c.stages, s.shuffled[:], lanes, n)
		lanes = s.shuffled[:n*c.to.lanes]
	}
	switch c.to.kind {
	case words:
		return View[byte](lanes)
	case other:
		for x, color := range View[formats.Color](lanes) {
			c.to.codec.Encode(dst, x, color, formats.Arithmetic{})
		}
	default:
		c.stages.encode[c.to.kind](dst, lanes)
	}
	return dst
}
