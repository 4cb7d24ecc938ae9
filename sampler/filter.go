package sampler

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/sampling"
)

// specified is the datapath of the specification's formulas.
type specified struct{ *Texture }

func (p specified) read(c Coord, lod LOD) formats.Color { return p.sample(&c, &lod, nil).color() }

func (p specified) trace(taps []Tap, c Coord, lod LOD) (formats.Color, []Tap) {
	color := p.sample(&c, &lod, &taps).color()
	return color, taps
}

// sample is the definition of a sampled read. Every faster path returns its bits.
func (t *Texture) sample(c *Coord, lod *LOD, trace *[]Tap) float4 {
	level, weight := t.selectLevel(c, lod)
	slice := t.layer(c)
	if t.cube {
		face, s, u := t.arithmetic.CubeTies.Project([3]float32(c[:3]))
		c, slice = &Coord{s, u}, slice*image.Faces+int(face)
	}
	finer := t.readLevel(c, level, slice, 1-weight, trace)
	if weight == 0 {
		return finer
	}
	return t.blend(finer, t.readLevel(c, level+1, slice, weight, trace), weight).quiet()
}

// readLevel filters one level (OpenCL C 8.2): one tap if nearest, and if linear two on each axis.
// Its share of the whole read matters only to the trace.
func (t *Texture) readLevel(c *Coord, level, slice int, share float32, trace *[]Tap) float4 {
	size := &t.levels[level].Size
	x, y, z := t.address(c[0], size.X), span{}, span{first: slice}
	if t.axes > 1 {
		y = t.address(c[1], size.Y)
	}
	if t.axes > 2 {
		z = t.address(c[2], size.Z)
	}
	if t.sampler.Filter == Nearest {
		v := t.texel(level, image.Point{X: x.first, Y: y.first, Z: z.first}, trace)
		weigh(trace, share)
		return v
	}
	v := t.readSlice(level, x, y, z.first, trace)
	if t.axes > 2 {
		v = t.blend(v, t.readSlice(level, x, y, z.second, trace), z.weight)
	}
	weigh(trace, share, []float32{x.weight, y.weight, z.weight}[:t.axes]...)
	return v.quiet()
}

// readSlice blends the taps of slice z, along x and then y.
func (t *Texture) readSlice(level int, x, y span, z int, trace *[]Tap) float4 {
	t00 := t.texel(level, image.Point{X: x.first, Y: y.first, Z: z}, trace)
	t10 := t.texel(level, image.Point{X: x.second, Y: y.first, Z: z}, trace)
	if t.axes == 1 {
		return t.blend(t00, t10, x.weight)
	}
	t01 := t.texel(level, image.Point{X: x.first, Y: y.second, Z: z}, trace)
	t11 := t.texel(level, image.Point{X: x.second, Y: y.second, Z: z}, trace)
	if t.sampler.Seamless {
		taps := [4]float4{t00, t10, t01, t11}
		fillCorner(&taps, x, y, t.levels[level].Size.X, trace)
		t00, t10, t01, t11 = taps[0], taps[1], taps[2], taps[3]
	}
	return t.blend(t.blend(t00, t10, x.weight), t.blend(t01, t11, x.weight), y.weight)
}

// texel reads one tap, and notes it in the trace if there is one. Outside the image a tap has the
// border color, which depends on the channel order (OpenCL C 6.15.15.1.1).
func (t *Texture) texel(level int, p image.Point, trace *[]Tap) float4 {
	v := &t.levels[level]
	if t.sampler.Seamless {
		p, _ = sampling.CrossSeam(p, v.Size.X)
	}
	var color float4
	if v.Contains(p) {
		stored := t.codec.Decode(t.data[v.Row(p.Y, p.Z):], p.X)
		color = float4Of(&stored)
	} else {
		color = float4Of(new(t.codec.Border()))
	}
	if t.flush {
		color = color.flushed()
	}
	if trace != nil {
		t.note(trace, level, p, color)
	}
	return color
}

// blend returns (1−a)·t0 + a·t1. In this form a channel that is 1 in both stays exactly 1.
func (t *Texture) blend(t0, t1 float4, a float32) float4 {
	// The conversions stop the compiler from fusing a product into the sum.
	mix := func(c0, c1 float32) float32 { return float32((1-a)*c0) + float32(a*c1) }
	v := float4{mix(t0.r, t1.r), mix(t0.g, t1.g), mix(t0.b, t1.b), mix(t0.a, t1.a)}
	if t.flush {
		return v.flushed()
	}
	return v
}

// float4 is a color that stays in registers, as an array does not. Until it is blended it only
// carries bits, which may be those of integers.
type float4 struct{ r, g, b, a float32 }

func float4Of(c *formats.Color) float4 {
	return float4{math.Float32frombits(c[0]), math.Float32frombits(c[1]), math.Float32frombits(c[2]), math.Float32frombits(c[3])}
}

func (v float4) color() formats.Color {
	return formats.Color{math.Float32bits(v.r), math.Float32bits(v.g), math.Float32bits(v.b), math.Float32bits(v.a)}
}

// quiet gives a NaN bits that are the same on every CPU. One survives every blend, so only the last needs this.
func (v float4) quiet() float4 {
	return float4Of(&formats.Color{num.Quiet(v.r), num.Quiet(v.g), num.Quiet(v.b), num.Quiet(v.a)})
}

func (v float4) flushed() float4 {
	c := v.color()
	for i := range c {
		c[i] = num.FlushDenormal(c[i])
	}
	return float4Of(&c)
}
