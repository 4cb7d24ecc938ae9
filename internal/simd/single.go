package simd

import (
	"math"

	"github.com/climage/climage/formats"
)

// A Surface does single bilinear reads of a 2D image, where all four taps lie side by side within
// it. There every addressing mode gives the same result.
type Surface struct {
	data  []byte
	pitch int
	scale [2]float32
	// end holds the bits of the last index of each axis, as a float.
	end     [2]uint32
	toColor *pattern
	blend   singleStage
}

type singleStage = func(data []byte, pitch int, u, v float32, p *pattern) [4]uint32

// Surface returns the reader's surface. It holds no point unless the stages can blend the format.
func (r *Reader) Surface() (s Surface) {
	if r == nil || r.H100 != nil || r.blended != 2 || r.coords != 2 {
		return s
	}
	s = Surface{data: r.Data, pitch: r.Stride[1], toColor: &r.toColor.pattern, blend: r.stages.single[r.format.kind]}
	if s.blend == nil || r.format.lanes != 4 {
		return Surface{}
	}
	for axis := range s.end {
		s.scale[axis], s.end[axis] = r.scale(axis), math.Float32bits(float32(r.Size[axis]-1))
	}
	return s
}

// Position returns where coordinates lie among the texels' centres, and whether Read takes that.
func (s *Surface) Position(x, y float32) (u, v float32, ok bool) {
	u, v = float32(x*s.scale[0])-0.5, float32(y*s.scale[1])-0.5
	// As bits, negative numbers and NaNs lie past the end too.
	return u, v, math.Float32bits(u) < s.end[0] && math.Float32bits(v) < s.end[1]
}

// Read blends the four texels around a position that Position has allowed.
func (s *Surface) Read(u, v float32) formats.Color { return s.blend(s.data, s.pitch, u, v, s.toColor) }

// around returns the two rows of two texels around a position, and the weights of the second.
func around(data []byte, pitch, size int, u, v float32) (top, bottom []byte, x, y float32) {
	i, j := int(u), int(v)
	top = data[j*pitch+i*size:]
	return top, top[pitch:], u - float32(i), v - float32(j)
}

func singleUnorm8(data []byte, pitch int, u, v float32, p *pattern) [4]uint32 {
	top, bottom, x, y := around(data, pitch, 4, u, v)
	a, b, value := (*[8]byte)(top), (*[8]byte)(bottom), &unorm8Values
	nx, ny := 1-x, 1-y
	component := func(i int) uint32 {
		k := p[0][i] & 3
		return math.Float32bits(mix(mix(value[a[k]], value[a[k+4]], nx, x), mix(value[b[k]], value[b[k+4]], nx, x), ny, y))&p[1][i] | p[2][i]
	}
	return [4]uint32{component(0), component(1), component(2), component(3)}
}

func singleWords(data []byte, pitch int, u, v float32, p *pattern) [4]uint32 {
	top, bottom, x, y := around(data, pitch, 16, u, v)
	a, b := (*[8]float32)(View[float32](top)), (*[8]float32)(View[float32](bottom))
	nx, ny := 1-x, 1-y
	component := func(i int) uint32 {
		k := p[0][i] & 3
		return quiet(mix(mix(a[k], a[k+4], nx, x), mix(b[k], b[k+4], nx, x), ny, y))&p[1][i] | p[2][i]
	}
	return [4]uint32{component(0), component(1), component(2), component(3)}
}
