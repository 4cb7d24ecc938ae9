package sampler

import (
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/simd"
)

// fastPaths says which faster paths serve a texture.
type fastPaths struct {
	direct bool
	// blocks serves batches, unless it is nil.
	blocks *simd.Reader
	// surface serves single bilinear reads away from the edges.
	surface simd.Surface
}

func (t *Texture) choosePaths(stages *simd.Stages) {
	blocks := t.blockReader(stages)
	t.fast = fastPaths{t.direct(), blocks, blocks.Surface()}
}

// direct reports whether [Texture.readDirect] gives this texture's reads of level 0.
func (t *Texture) direct() bool {
	group, _ := t.codec.Group()
	return group == 1 && t.arithmetic == Arithmetic{CubeTies: t.arithmetic.CubeTies}
}

// cell is a [span] that fits in registers.
type cell struct {
	first, second int
	weight        float32
}

// readDirect is [Texture.read] for level 0 and the reference's arithmetic, unrolled.
func (t *Texture) readDirect(c *Coord, trace *[]Tap) (r, g, b, a uint32) {
	size, s0, s1 := &t.levels[0].Size, c[0], c[1]
	var y, z cell
	if t.layers > 0 {
		z.first = t.layer(*c)
	}
	if t.cube {
		var face image.Face
		face, s0, s1 = t.arithmetic.CubeTies.Project([3]float32(c[:3]))
		z.first = z.first*image.Faces + int(face)
	}
	x := t.cell(s0, size.X)
	if t.axes > 1 {
		y = t.cell(s1, size.Y)
	}
	if t.axes > 2 {
		z = t.cell(c[2], size.Z)
	}

	if t.sampler.Filter == Nearest {
		return t.tapDirect(x.first, y.first, z.first, 1, trace)
	}
	if t.sampler.Seamless && (x.first|y.first < 0 || max(x.second, y.second) >= size.X) {
		color := t.read(*c, LOD{}, trace)
		return color[0], color[1], color[2], color[3]
	}
	v := t.blendSlice(x, y, z.first, 1-z.weight, trace)
	if t.axes > 2 {
		v = v.blend(t.blendSlice(x, y, z.second, z.weight, trace), z.weight)
	}
	// A NaN survives every later blend, so it is enough to settle its bits at the end.
	return quiet(v.r), quiet(v.g), quiet(v.b), quiet(v.a)
}

func (t *Texture) cell(s float32, n int) cell {
	u := t.position(s, n)
	if t.sampler.Filter == Linear {
		u -= 0.5
	}
	floor := num.Floor(u)
	k := int(floor)
	if uint(k) < uint(n-1) {
		return cell{k, k + 1, u - floor}
	}
	return cell{t.sampler.Addressing.wrap(k, n), t.sampler.Addressing.wrap(k+1, n), u - floor}
}

// blendSlice blends the taps of slice z, whose share of the read matters only to the trace.
func (t *Texture) blendSlice(x, y cell, z int, share float32, trace *[]Tap) float4 {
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

func quiet(v float32) uint32 {
	if v != v {
		return num.QuietNaN
	}
	return math.Float32bits(v)
}

// readBase reads level 0 by the fastest path that the texture has.
func (t *Texture) readBase(c *Coord, trace *[]Tap) (color formats.Color) {
	if u, v, ok := t.fast.surface.Position(c[0], c[1]); ok && trace == nil {
		return t.fast.surface.Read(u, v)
	}
	if !t.fast.direct {
		return t.read(*c, LOD{}, trace)
	}
	color[0], color[1], color[2], color[3] = t.readDirect(c, trace)
	return color
}
