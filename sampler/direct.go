package sampler

import (
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
)

// unrolled is [specified] with a shorter way for level 0, which is what Go kernels mostly read.
type unrolled struct{ *Texture }

// unrolls reports whether [unrolled] gives this texture's reads.
func (t *Texture) unrolls() bool {
	group, _ := t.codec.Group()
	return group == 1 && t.arithmetic == Arithmetic{CubeTies: t.arithmetic.CubeTies}
}

func (p unrolled) read(c Coord, lod LOD) (color formats.Color) {
	if lod.kind != lodBase {
		return p.sample(c, lod, nil)
	}
	color[0], color[1], color[2], color[3] = p.readDirect(&c, nil)
	return color
}

func (p unrolled) trace(taps []Tap, c Coord, lod LOD) (color formats.Color, _ []Tap) {
	if lod.kind != lodBase {
		return specified(p).trace(taps, c, lod)
	}
	color[0], color[1], color[2], color[3] = p.readDirect(&c, &taps)
	return color, taps
}

// flatSpan is a [span] that fits in registers.
type flatSpan struct {
	first, second int
	weight        float32
}

// readDirect is [Texture.sample] for level 0 and the reference's arithmetic, unrolled.
func (t *Texture) readDirect(c *Coord, trace *[]Tap) (r, g, b, a uint32) {
	size, s0, s1 := &t.levels[0].Size, c[0], c[1]
	var y, z flatSpan
	if t.layers > 0 {
		z.first = t.layer(*c)
	}
	if t.cube {
		var face image.Face
		face, s0, s1 = t.arithmetic.CubeTies.Project([3]float32(c[:3]))
		z.first = z.first*image.Faces + int(face)
	}
	x := t.flatAddress(s0, size.X)
	if t.axes > 1 {
		y = t.flatAddress(s1, size.Y)
	}
	if t.axes > 2 {
		z = t.flatAddress(c[2], size.Z)
	}

	if t.sampler.Filter == Nearest {
		return t.tapDirect(x.first, y.first, z.first, 1, trace)
	}
	leavesFace := min(x.first, y.first) < 0 || max(x.second, y.second) >= size.X
	if t.sampler.Seamless && leavesFace {
		color := t.sample(*c, LOD{}, trace)
		return color[0], color[1], color[2], color[3]
	}
	v := t.blendSlice(x, y, z.first, 1-z.weight, trace)
	if t.axes > 2 {
		v = v.blend(t.blendSlice(x, y, z.second, z.weight, trace), z.weight)
	}
	// A NaN survives every later blend, so it is enough to settle its bits at the end.
	return num.Quiet(v.r), num.Quiet(v.g), num.Quiet(v.b), num.Quiet(v.a)
}

func (t *Texture) flatAddress(s float32, n int) flatSpan {
	u := t.position(s, n)
	if t.sampler.Filter == Linear {
		u -= 0.5
	}
	floor := num.Floor(u)
	k := int(floor)
	if uint(k) < uint(n-1) {
		return flatSpan{k, k + 1, u - floor}
	}
	return flatSpan{t.sampler.Addressing.wrap(k, n), t.sampler.Addressing.wrap(k+1, n), u - floor}
}

// blendSlice blends the taps of slice z, whose share of the read matters only to the trace.
func (t *Texture) blendSlice(x, y flatSpan, z int, share float32, trace *[]Tap) float4 {
	x0, x1, y0, y1 := 1-x.weight, x.weight, 1-y.weight, y.weight
	v := floats(t.tapDirect(x.first, y.first, z, x0*y0*share, trace)).
		blend(floats(t.tapDirect(x.second, y.first, z, x1*y0*share, trace)), x1)
	if t.axes == 1 {
		return v
	}
	return v.blend(floats(t.tapDirect(x.first, y.second, z, x0*y1*share, trace)).
		blend(floats(t.tapDirect(x.second, y.second, z, x1*y1*share, trace)), x1), y1)
}

// tapDirect is [Texture.texel] for level 0.
func (t *Texture) tapDirect(x, y, z int, weight float32, trace *[]Tap) (r, g, b, a uint32) {
	level, p := &t.levels[0], image.Point{X: x, Y: y, Z: z}
	kind, offset := TapBorder, -1
	if level.Contains(p) {
		_, size := t.codec.Group()
		kind, offset = TapTexel, level.Row(y, z)+x*size
		color := t.codec.Decode(t.data[offset:], 0)
		r, g, b, a = color[0], color[1], color[2], color[3]
	} else {
		color := t.codec.Border()
		r, g, b, a = color[0], color[1], color[2], color[3]
	}
	if trace != nil {
		// Filled in place: a literal would be built aside and then copied.
		n := len(*trace)
		*trace = slices.Grow(*trace, 1)[:n+1]
		tap := &(*trace)[n]
		tap.Kind, tap.Level, tap.Point, tap.Offset, tap.Weight = kind, 0, p, offset, weight
		tap.Color[0], tap.Color[1], tap.Color[2], tap.Color[3] = r, g, b, a
	}
	return r, g, b, a
}

// float4 is a color that fits in registers, as an array does not.
type float4 struct{ r, g, b, a float32 }

func floats(r, g, b, a uint32) float4 {
	return float4{math.Float32frombits(r), math.Float32frombits(g), math.Float32frombits(b), math.Float32frombits(a)}
}

// blend is [Texture.blend], but for the bits of a NaN.
func (v float4) blend(w float4, a float32) float4 {
	b := 1 - a
	return float4{
		float32(b*v.r) + float32(a*w.r), float32(b*v.g) + float32(a*w.g),
		float32(b*v.b) + float32(a*w.b), float32(b*v.a) + float32(a*w.a),
	}
}
