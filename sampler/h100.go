package sampler

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// H100 returns the arithmetic of an NVIDIA H100's texture unit, which gives the very bits that
// the GPU does. [Texture.KnownExact] says for which reads that was measured. Its fields only
// describe it, and must not be changed.
//
// Formats that the GPU lacks are read as the reference reads them, but with 8-bit weights.
func H100() Arithmetic { return Arithmetic{WeightBits: h100WeightBits, h100: true} }

// Positions, levels of detail and weights all count 1/256ths.
const (
	h100WeightBits = 8
	h100One        = 1 << h100WeightBits
)

// h100Unit is the H100's datapath, set up for one texture. docs/profiles.md describes its stages.
type h100Unit struct {
	*h100Format
	t      *Texture
	levels []h100Level
	// measured is set if reads of the image through the sampler were checked on the GPU.
	measured bool
}

// h100Level is one mip level.
type h100Level struct {
	*image.Level
	axes [3]h100Axis
}

// quad is a 2×2 of taps. Bit 0 of a tap's number picks its column, and bit 1 its row.
type quad struct {
	// at holds byte offsets, or −1 for the border, which is zero in every stored channel.
	at     [4]int
	weight [4]int32
	// live has a bit for each tap that counts. A tap whose weight was only rounded to 0 does.
	live uint8
}

// footprint is the taps of one read: a quad for each slice of each level.
type footprint struct {
	quads [4]quad
	// The first level has the quads up to split, and the second those from there to count.
	split, count int
}

// newH100Unit returns nil for a format that the GPU lacks. asked is the sampler before Bind
// overrode any of it.
func newH100Unit(t *Texture, asked Sampler) *h100Unit {
	d := t.image.Descriptor()
	format := h100Formats[d.Format]
	if format == nil {
		return nil
	}
	u := &h100Unit{
		h100Format: format, t: t, levels: make([]h100Level, len(t.levels)),
		measured: h100Measured(d, asked),
	}
	for i := range u.levels {
		u.levels[i] = h100Level{&t.levels[i], h100Axes(d, t.levels[i].Size, t.sampler)}
	}
	return u
}

// KnownExact reports whether reads at a level of detail, or with the zero LOD those at none, are of
// a class in which the texture's arithmetic was measured to give a real device's bits, whatever
// the coordinates and texels. That is never so for the reference, or for plain choices.
//
// For [H100] it is so for every format and size that the GPU offers, but for cubes wider than
// 16384 and for these, which OpenCL leaves undefined: integer formats through a linear filter,
// and levels of detail through an unnormalized sampler.
func (t *Texture) KnownExact(lod LOD) bool {
	return t.h100 != nil && t.h100.measured && (lod.kind == lodBase || t.sampler.Normalized)
}

func h100Measured(d image.Descriptor, s Sampler) bool {
	largest := 32768
	switch {
	case d.Type == image.Type1DBuffer:
		largest = 1 << 28
	case d.Type == image.Type3D || d.Type.IsCube():
		largest = 16384
	}
	blendsIntegers := d.Format.Class() != formats.ClassFloat && (s.Filter == Linear || s.MipFilter == Linear)
	return max(d.Width, d.Height, d.Depth) <= largest && d.ArraySize <= 2048 && !blendsIntegers
}

func (u *h100Unit) read(c *Coord, lod *LOD, trace *[]Tap) formats.Color {
	t := u.t
	level, next := 0, int32(0)
	if lod.kind != lodBase {
		level, next = u.selectLevel(c, lod)
	}
	slice := t.layer(*c)
	var fixed [3]int64
	if t.cube {
		var face image.Face
		face, fixed[0], fixed[1] = h100Project([3]float32(c[:3]))
		slice = slice*image.Faces + int(face)
	} else {
		for axis := range t.axes {
			fixed[axis] = toFixed(c[axis], coordBits)
		}
	}

	var f footprint
	u.gather(&f, level, &fixed, slice, h100One-next, trace)
	// A texel that passes through the blender may change, even if it has all the weight.
	if t.sampler.Filter == Nearest && (t.sampler.MipFilter == Nearest || lod.kind == lodBase || len(u.levels) == 1) {
		return u.decode(t.data, f.quads[0].at[0])
	}
	f.split = f.count
	if next != 0 {
		u.gather(&f, level+1, &fixed, slice, next, trace)
	}
	return u.blend(t.data, &f)
}

// gather adds the quads of one level, whose weights sum to share.
func (u *h100Unit) gather(f *footprint, level int, fixed *[3]int64, slice int, share int32, trace *[]Tap) {
	v := &u.levels[level]
	x, y, z := v.axes[0].span(fixed[0]), h100Span{}, h100Span{index: [2]int{slice}}
	if u.t.axes > 1 {
		y = v.axes[1].span(fixed[1])
	}
	if u.t.axes > 2 {
		z = v.axes[2].span(fixed[2])
	}
	near := scaleWeight(share, h100One-z.fraction)
	for i, share := range [2]int32{near, share - near} {
		if share == 0 {
			continue
		}
		q := &f.quads[f.count]
		f.count++
		q.weigh(share, x.fraction, y.fraction)
		u.locate(q, v.Level, &x, &y, z.index[i])
		if trace != nil {
			u.trace(trace, q, level, &x, &y, z.index[i])
		}
	}
}

// scaleWeight returns the given fraction of a weight, rounded half up.
func scaleWeight(weight, fraction int32) int32 {
	return (weight*fraction + h100One/2) >> h100WeightBits
}

// deal deals share out among a quad's taps by the fractions a and b. Each step rounds one part and
// leaves the rest to the other, so nothing is lost.
func deal(share, a, b int32) (_, _, _, _ int32) {
	right := scaleWeight(share, a)
	left := share - right
	first, last := scaleWeight(left, h100One-b), scaleWeight(right, b)
	return first, right - last, left - first, last
}

func (q *quad) weigh(share, a, b int32) {
	q.weight[0], q.weight[1], q.weight[2], q.weight[3] = deal(share, a, b)
	q.live = 0b1111
	if a == 0 {
		q.live &= 0b0101
	}
	if b == 0 {
		q.live &= 0b0011
	}
}

// locate finds the quad's texels in slice z.
func (u *h100Unit) locate(q *quad, v *image.Level, x, y *h100Span, z int) {
	if x.index[0]|x.index[1]|y.index[0]|y.index[1]|z >= 0 && !u.t.sampler.Seamless {
		if x.index[1] < v.Size.X && y.index[1] < v.Size.Y && z < v.Size.Z {
			top, bottom := v.Row(y.index[0], z), v.Row(y.index[1], z)
			left, right := x.index[0]*u.size, x.index[1]*u.size
			q.at = [4]int{top + left, top + right, bottom + left, bottom + right}
			return
		}
	}
	for i := range q.at {
		p, exists := u.point(v, x, y, z, i)
		if q.at[i] = -1; v.Contains(p) {
			q.at[i] = v.Row(p.Y, p.Z) + p.X*u.size
		}
		if !exists {
			q.shareCorner(i)
		}
	}
}

// point returns the place of tap i. It reports false at a cube's corner, where there is no texel.
func (u *h100Unit) point(v *image.Level, x, y *h100Span, z, i int) (image.Point, bool) {
	p := image.Point{X: x.index[i&1], Y: y.index[i>>1], Z: z}
	if u.t.sampler.Seamless {
		return crossSeam(p, v.Size.X)
	}
	return p, true
}

// shareCorner gives the weight of a tap that does not exist to the other three, in whole thirds.
func (q *quad) shareCorner(i int) {
	weight := q.weight[i]
	third := (weight + 1) / 3
	q.weight[i] = 0
	q.weight[i^1] += third
	q.weight[i^2] += third
	q.weight[i^3] += weight - 2*third
	q.live = 0b1111 &^ (1 << i)
}

func (u *h100Unit) trace(taps *[]Tap, q *quad, level int, x, y *h100Span, z int) {
	count := 1
	if u.t.sampler.Filter == Linear {
		count = 2 * min(u.t.axes, 2)
	}
	for i := range count {
		p, exists := u.point(u.levels[level].Level, x, y, z, i)
		tap := u.t.tap(level, p, float32(q.weight[i])/h100One, u.decode(u.t.data, q.at[i]))
		if !exists {
			tap.Kind = TapCorner
		}
		*taps = append(*taps, tap)
	}
}
