package simd

import (
	"math"
	"math/bits"
	"sync"

	"github.com/climage/climage/formats"
)

// Texture is what the stages need to know of one level of an image and of a sampler.
type Texture struct {
	Codec *formats.Codec
	// Data starts with the first texel and ends with the last.
	Data []byte
	// Size and Stride give each of the Axes in texels and in bytes. Layers and faces step by Stride[2].
	Size, Stride [3]int
	Axes         int
	// Layers is 0 unless the image is an array.
	Layers int
	// A Cube is read by direction. A tie goes to the later axis if LaterTies is set.
	Cube, LaterTies bool

	Mode               Mode
	Normalized, Linear bool
	// Seam, unless nil, redoes each read that has a tap on the border.
	Seam func(coords []float32) formats.Color
}

// A Reader does the reads of one texture. It is safe for concurrent use.
type Reader struct {
	Texture
	stages  *Stages
	format  *format
	toColor shuffler
	// coords counts a read's coordinates, and blended the axes along which it has two taps.
	coords, blended int
}

// NewReader returns nil for a texture whose pixels share bytes, or whose offsets overflow 32 bits.
func NewReader(s *Stages, t Texture) *Reader {
	if group, _ := t.Codec.Group(); group > 1 || len(t.Data) > math.MaxInt32 {
		return nil
	}
	r := &Reader{Texture: t, stages: s, format: describe(t.Codec), coords: t.Axes}
	// The fetch stage takes the border for an element of zeros, and may load 4 bytes at a time.
	if t.Mode == Border && r.format.fixed != t.Codec.Border() || len(t.Data) < 4 {
		r.format = byCodec(t.Codec)
	}
	r.toColor = r.format.shuffler(rgba)
	if t.Cube {
		r.coords = 3
	}
	if t.Layers > 0 {
		r.coords++
	}
	if t.Linear {
		r.blended = t.Axes
	}
	return r
}

// Stages returns the stages that the reader runs.
func (r *Reader) Stages() *Stages { return r.stages }

// scratch holds a block between stages.
type scratch struct {
	raw, taps [8*4*block + vector]uint32
	at        [8 * block]int32
	coords    [4 * plane]float32
	weights   [3 * plane]float32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Read does the first reads of a batch and returns how many: all but at most 7.
func (r *Reader) Read(dst []formats.Color, coords []float32) int {
	count := len(dst) &^ (vector - 1)
	if count == 0 {
		return 0
	}
	s := scratches.Get().(*scratch)
	for lo := 0; lo < count; lo += block {
		hi := min(lo+block, count)
		r.readBlock(s, dst[lo:hi], coords[lo*r.coords:hi*r.coords])
	}
	scratches.Put(s)
	return count
}

func (r *Reader) readBlock(s *scratch, dst []formats.Color, coords []float32) {
	n, out := len(dst), view[uint32](dst)
	at := r.address(s, coords, n)
	lanes := r.gather(s, at)
	if r.blended > 0 {
		blended := lanes[:n*r.format.lanes]
		r.stages.blend[r.blended](blended, lanes, s.weights[:], bits.TrailingZeros(uint(r.format.lanes)))
	}
	r.toColor.run(r.stages, out, lanes, n)
	if r.Seam != nil {
		// If any tap is off the face, so is the first or the last.
		for i, last := range at[len(at)-n:] {
			if at[i]|last < 0 {
				dst[i] = r.Seam(coords[i*r.coords:][:r.coords])
			}
		}
	}
}

// address returns the byte offsets of the taps of n reads, a run of n for each tap.
func (r *Reader) address(s *scratch, coords []float32, n int) []int32 {
	stages, at := r.stages, s.at[:n]
	axis := func(i int) []float32 { return s.coords[i*plane:][:n] }
	stages.split[r.coords](s.coords[:], coords)
	clear(at)
	layerStride := r.Stride[2]
	if r.Cube {
		const faces = 6
		var tieMask int32
		if r.LaterTies {
			tieMask = -1
		}
		stages.project(s.coords[:], n, tieMask)
		stages.nearest[layer](at, axis(2), faces, int32(layerStride), 1)
		layerStride *= faces
	}
	if r.Layers > 0 {
		stages.nearest[layer](at, axis(r.coords-1), int32(r.Layers), int32(layerStride), 1)
	}
	for i := r.Axes - 1; i >= 0; i-- {
		size, stride, scale := int32(r.Size[i]), int32(r.Stride[i]), float32(1)
		if r.Normalized || r.Mode == Repeat || r.Mode == Mirror {
			scale = float32(size)
		}
		if r.Linear {
			stages.linear[r.Mode](at, axis(i), size, stride, scale, s.weights[i*plane:])
			at = at[:2*len(at)]
		} else {
			stages.nearest[r.Mode](at, axis(i), size, stride, scale)
		}
	}
	return at
}

// gather returns the lanes of every tap.
func (r *Reader) gather(s *scratch, at []int32) []uint32 {
	f := r.format
	lanes := s.taps[:len(at)*f.lanes]
	if f.kind != other {
		raw := view[byte](s.raw[:])[:len(at)*f.size]
		r.stages.fetch[f.size](raw, r.Data, at)
		return f.decode(r.stages, lanes, raw)
	}
	colors := view[formats.Color](lanes)
	for i, offset := range at {
		if offset < 0 {
			colors[i] = f.codec.Border()
		} else {
			colors[i] = f.codec.Decode(r.Data[offset:], 0)
		}
	}
	return lanes
}
