package survey

import (
	"math"
	"math/rand/v2"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// spread says how a case's texels are drawn.
type spread uint8

const (
	plain    spread = iota // any code, or floats of like size
	extreme                // many of the ends of the range, and zeros, infinities and NaNs
	smallest               // small codes, or floats around the denormals
	wide                   // floats of unlike size
	largest                // floats near overflow
)

func spreads(f formats.Format) []spread {
	if f.Type == formats.Float || f.Type == formats.HalfFloat {
		return []spread{plain, extreme, smallest, wide, largest}
	}
	return []spread{plain, extreme, smallest}
}

// In a small survey a case has this many accesses, and its texels repeat after this many, so that
// they compress. Otherwise they repeat only in images so large that drawing them would take long.
const (
	smallCount  = 16
	smallPeriod = 37
	fullPeriod  = 100003
)

// source draws the random parts of one case.
type source struct {
	*rand.Rand
	small bool
}

func pick[T any](r *source, values ...T) T { return values[r.IntN(len(values))] }

func (r *source) chance(p float64) bool { return r.Float64() < p }

func (r *source) between(lo, hi float64) float64 { return lo + r.Float64()*(hi-lo) }

func (r *source) build(id string, s spec) *cases.Case {
	c := &cases.Case{ID: id, Op: s.op, Image: cases.Image{Descriptor: s.image}, InSource: s.inSource}
	if r.small {
		s.count = min(s.count, smallCount)
	}
	switch s.op {
	case cases.OpWrite:
		r.addWrites(c, s.count)
	case cases.OpFill:
		c.Values, c.Region = []formats.Color{r.color(s.image.Format)}, [3]int{s.image.Width, 1, 1}
	default:
		c.Image.Data = r.texels(s.image, s.spread)
		r.addReads(c, s)
	}
	return c
}

func (r *source) addWrites(c *cases.Case, count int) {
	d := &c.Image.Descriptor
	if r.small && d.Width*d.Height > count {
		d.Width, d.Height = count, 1
	}
	extents := indexRanges(*d)
	for i := range min(count, extents[0]*extents[1]*extents[2]) {
		c.IntCoords = append(c.IntCoords, [3]int{i % extents[0], i / extents[0] % extents[1], i / extents[0] / extents[1]})
		c.Values = append(c.Values, r.color(d.Format))
	}
}

// indexRanges returns the number of values that each integer coordinate can take.
func indexRanges(d image.Descriptor) [3]int {
	extents := [3]int{d.Width, max(d.Height, 1), max(d.Depth, 1)}
	if d.Type.IsArray() {
		extents[d.Type.Axes()] = d.ArraySize
	}
	return extents
}

func (r *source) addReads(c *cases.Case, s spec) {
	if s.access != samplerless {
		c.Sampler = &s.sampler
	}
	levels := float64(s.image.MipLevels)
	if levels > 0 && r.chance(0.25) {
		s.sampler.ClampLOD, s.sampler.MinLOD = true, float32(r.between(0, 1.5))
		s.sampler.MaxLOD = s.sampler.MinLOD + float32(r.between(0, levels))
	}
	for range s.count {
		switch s.access {
		case samplerless, byInts:
			c.IntCoords = append(c.IntCoords, r.indices(s))
			continue
		case byLevel:
			c.LODs = append(c.LODs, pick(r, float32(r.between(-0.5, levels)), float32(r.between(0, 2)), r.near(float64(r.IntN(8))/2), r.mostly(1)))
		case byGradients:
			size := math.Ldexp(r.between(1, 2), r.IntN(s.image.MipLevels)-1) / float64(s.image.Width)
			c.Gradients = append(c.Gradients, [2]sampler.Coord{r.gradient(s.image.Type, size), r.gradient(s.image.Type, size)})
		}
		c.Coords = append(c.Coords, r.coord(s))
	}
}

func (r *source) indices(s spec) (c [3]int) {
	for axis, n := range indexRanges(s.image) {
		c[axis] = r.IntN(n)
		if axis < s.image.Type.Coords() && s.access == byInts && s.sampler.Addressing != sampler.None && r.chance(0.3) {
			c[axis] = pick(r, -1, -2, n, n+1, 70000, math.MinInt32, math.MaxInt32)
		}
	}
	return c
}

func (r *source) gradient(t image.Type, size float64) (g sampler.Coord) {
	n := t.Axes()
	if t.IsCube() {
		n, size = 3, size/4
	}
	for i := range n {
		g[i] = r.mostly(r.between(-size, size) * pick(r, 1, 1, 1, 0.1, 0))
	}
	return g
}

func (r *source) coord(s spec) (c sampler.Coord) {
	d := s.image
	if d.Type.IsCube() {
		c = r.direction(d.Width)
	} else {
		for axis, n := range []int{d.Width, d.Height, d.Depth}[:d.Type.Axes()] {
			u := r.position(n)
			if s.sampler.Normalized {
				u = u/float64(n) + pick(r, 0.0, 0, 0, 0, 0, 0, 0, -1, 1, -3, 2)
			}
			c[axis] = r.mostly(float64(r.near(u)))
		}
	}
	if d.Type.IsArray() {
		c[d.Type.Coords()-1] = r.mostly(float64(r.near(float64(r.IntN(2*d.ArraySize+4)-2) / 2)))
	}
	return c
}

// extent returns a size up to most, as likely to be small as large.
func (r *source) extent(most int) int { return int(math.Pow(float64(most+1), r.Float64())) }

// position returns a place in texels. Many lie where a rounding tips, or give a tap nearly no weight.
func (r *source) position(n int) float64 {
	cell := float64(r.IntN(n))
	if r.chance(0.15) {
		cell = float64(pick(r, -2, -1, 0, n-1, n))
	}
	switch r.IntN(8) {
	case 0, 1:
		return cell + (float64(r.IntN(256))+0.5)/256 + r.between(-1, 1)*float64(n)*0x1p-21
	case 2:
		return cell + pick(r, 0.0, 0, 127, 128, 128, 129, 130)/256
	}
	return cell + r.Float64()
}

// direction returns a direction of any length. Many lie at an edge or a corner.
func (r *source) direction(width int) (c sampler.Coord) {
	length := pick(r, 1, r.between(0.1, 10), r.between(0.1, 10))
	major := r.IntN(3)
	for axis := range 3 {
		v := pick(r, r.between(0, 1), math.Abs(2*r.position(width)/float64(width)-1), r.between(1-1.5/float64(width), 1))
		if axis == major || r.chance(0.05) {
			v = 1
		}
		c[axis] = r.mostly(float64(r.near(v * length * pick(r, 1.0, -1))))
	}
	return c
}

// near returns x, or a float32 close beside it.
func (r *source) near(x float64) float32 {
	if x == 0 || r.chance(0.6) {
		return float32(x)
	}
	return math.Float32frombits(math.Float32bits(float32(x)) + r.Uint32N(5) - 2)
}

// mostly returns x, but now and then a value that is huge, tiny or not a number.
func (r *source) mostly(x float64) float32 {
	if r.chance(0.98) {
		return float32(x)
	}
	return r.odd()
}

func (r *source) odd() float32 {
	f := math.Float32frombits(r.float(formats.Channel{Bits: 32}, pick(r, extreme, smallest, wide, wide, largest)))
	if f != f && r.small {
		return math.Float32frombits(num.QuietNaN)
	}
	return f
}

// color returns a color to store. Many of its components lie where a rounding tips.
func (r *source) color(f formats.Format) (color formats.Color) {
	codec, _ := f.Codec() // Specs hold legal formats.
	top := codec.Channels()[0].Max()
	for i := range color {
		if f.Class() != formats.ClassFloat {
			color[i] = pick(r, r.Uint32(), top+r.Uint32N(3)-1, -top-r.Uint32N(3), r.Uint32()&top, -(r.Uint32() & top))
			continue
		}
		tie := (float64(r.Uint32N(top)) + r.between(0.45, 0.6)) / float64(top) * pick(r, 1.0, 1, -1)
		color[i] = math.Float32bits(pick(r, r.near(tie), float32(r.between(-1.1, 1.1)), r.Float32(), r.odd()))
	}
	return color
}

func (r *source) texels(d image.Descriptor, s spread) []byte {
	layout, _ := image.NewLayout(d) // Specs hold valid images.
	codec, size := layout.Codec(), d.Format.ElementSize()
	data, channels := make([]byte, layout.ByteSize()), codec.Channels()
	period := fullPeriod
	if r.small {
		period = smallPeriod
	}
	period = min(period, len(data)/size)
	for x := range period {
		var codes formats.Codes
		for _, ch := range channels {
			codes[ch.Component] = r.code(ch, s)
		}
		codec.SetCodes(data, x, codes)
	}
	for done := period * size; done < len(data); {
		done += copy(data[done:], data[:done])
	}
	return data
}

func (r *source) code(ch formats.Channel, s spread) uint32 {
	switch top := ch.Max(); {
	case ch.Encoding == formats.EncodingFloat || ch.Encoding == formats.EncodingHalf:
		return r.float(ch, s)
	case s == extreme && r.chance(0.7):
		return pick(r, 0, 1, top-1, top, top+1, top+2, math.MaxUint32)
	case s == smallest:
		return r.Uint32() & top >> r.IntN(ch.Bits-1)
	}
	return r.Uint32()
}

// float returns the bits of a half or a float.
func (r *source) float(ch formats.Channel, s spread) uint32 {
	fractionBits, bias := 23, 127
	if ch.Bits == 16 {
		fractionBits, bias = 10, 15
	}
	sign, fraction := r.Uint32N(2)<<(ch.Bits-1), r.Uint32N(1<<fractionBits)
	exponent := bias + r.IntN(8) - 5
	switch {
	case s == extreme && r.chance(0.5):
		exponent, fraction = pick(r, 0, 0, 0, 0, 0, 1, bias, 2*bias, 2*bias+1), pick(r, 0, 0, 0, 1, fraction)
	case s == smallest:
		exponent = r.IntN(pick(r, 2, 4, 12))
	case s == wide:
		reach := min(bias, 30)
		exponent = bias - reach + r.IntN(2*reach+1)
	case s == largest:
		exponent = 2*bias - r.IntN(3)
	}
	return sign | uint32(exponent)<<fractionBits | fraction
}
