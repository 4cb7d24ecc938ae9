package simd

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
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

// NewSurface returns the surface of an image of the given size, whose rows are pitch bytes apart.
// It holds no point unless the stages can blend the format.
func NewSurface(stages *Stages, codec *formats.Codec, data []byte, pitch int, size [2]int, normalized bool) Surface {
	f := describe(codec)
	if stages.single[f.kind] == nil || f.lanes != 4 {
		return Surface{}
	}
	s := Surface{data: data, pitch: pitch, scale: [2]float32{1, 1}, toColor: new(f.shuffler(rgba).pattern), blend: stages.single[f.kind]}
	for axis, n := range size {
		s.end[axis] = math.Float32bits(float32(n - 1))
		if normalized {
			s.scale[axis] = float32(n)
		}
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

// mix returns b·t0 + a·t1. The conversions stop the compiler from fusing a product into the sum.
func mix(t0, t1, b, a float32) float32 { return float32(b*t0) + float32(a*t1) }

var unorm8Values = func() (values [256]float32) {
	for code := range values {
		values[code] = float32(code) / math.MaxUint8
	}
	return values
}()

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
		return num.Quiet(mix(mix(a[k], a[k+4], nx, x), mix(b[k], b[k+4], nx, x), ny, y))&p[1][i] | p[2][i]
	}
	return [4]uint32{component(0), component(1), component(2), component(3)}
}
