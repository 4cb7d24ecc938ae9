// Package h100 is the texture unit of an NVIDIA H100, bit for bit. docs/reference/h100.md describes its stages.
package h100

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/sampling"
)

// Positions, levels of detail and weights all count 1/256ths.
const (
	WeightBits = 8
	one        = 1 << WeightBits
)

// Coord is a read's coordinates: one for each axis, or a direction for cubes, and then the layer.
type Coord = [4]float32

// A Unit is the datapath, set up for one image and one sampler. It is safe for concurrent use.
type Unit struct {
	format  *Format
	sampler sampling.State
	data    []byte
	levels  []level

	axes, coords, layers int
	cube                 bool
}

// level is one mip level.
type level struct {
	image.Level
	axes [3]Axis
}

// A Tap is one of the values that a read blends. At a cube's Corner it has no texel and no weight.
type Tap struct {
	Level  int
	Point  image.Point
	Weight float32
	Color  formats.Color
	Corner bool
}

// A Trace receives the taps of a read.
type Trace struct {
	Taps  [16]Tap
	Count int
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

// Bind returns nil for a format that the GPU lacks.
func Bind(img *image.Image, s sampling.State) *Unit {
	d, layout := img.Descriptor(), img.Layout()
	format := FormatOf(d.Format)
	if format == nil {
		return nil
	}
	u := &Unit{
		format: format, sampler: s, data: img.Bytes(), levels: make([]level, layout.Levels()),
		axes: d.Type.Axes(), coords: d.Type.Coords(), layers: d.ArraySize, cube: d.Type.IsCube(),
	}
	for i := range u.levels {
		v := layout.Level(i)
		u.levels[i] = level{v, newAxes(d, v.Size, s)}
	}
	return u
}

// Measured reports whether an image is within the sizes at which the unit was checked against the GPU.
func Measured(d image.Descriptor) bool {
	const mostLayers = 2048
	largest := 32768
	switch {
	case d.Type == image.Type1DBuffer:
		largest = 1 << 28
	case d.Type == image.Type3D || d.Type.IsCube():
		largest = 16384
	}
	return max(d.Width, d.Height, d.Depth) <= largest && d.ArraySize <= mostLayers
}

// Axis returns how the unit addresses one axis of one level.
func (u *Unit) Axis(level, axis int) Axis { return u.levels[level].axes[axis] }

// Read samples level 0, or else the level of detail lambda. It notes the taps in trace, unless that is nil.
func (u *Unit) Read(c *Coord, lambda *float32, trace *Trace) formats.Color {
	level, next := 0, int32(0)
	if lambda != nil {
		level, next = u.SelectLevel(*lambda)
	}
	slice := 0
	if u.layers > 0 {
		slice = sampling.Layer(c[u.coords-1], u.layers)
	}
	var fixed [3]int64
	if u.cube {
		var face int
		face, fixed[0], fixed[1] = Project([3]float32(c[:3]))
		slice = slice*sampling.Faces + face
	} else {
		for axis := range u.axes {
			fixed[axis] = toFixed(c[axis], CoordBits)
		}
	}

	var f footprint
	u.gather(&f, level, &fixed, slice, one-next, trace)
	// A texel that passes through the blender may change, even if it has all the weight.
	blendsLevels := lambda != nil && u.sampler.MipLinear && len(u.levels) > 1
	if !u.sampler.Linear && !blendsLevels {
		return u.format.decode(u.data, f.quads[0].at[0])
	}
	f.split = f.count
	if next != 0 {
		u.gather(&f, level+1, &fixed, slice, next, trace)
	}
	return u.format.blend(u.data, &f)
}

// gather adds the quads of one level, whose weights sum to share.
func (u *Unit) gather(f *footprint, level int, fixed *[3]int64, slice int, share int32, trace *Trace) {
	v := &u.levels[level]
	x, y, z := v.axes[0].span(fixed[0]), span{}, span{index: [2]int{slice}}
	if u.axes > 1 {
		y = v.axes[1].span(fixed[1])
	}
	if u.axes > 2 {
		z = v.axes[2].span(fixed[2])
	}
	near := scaleWeight(share, one-z.fraction)
	for i, share := range [2]int32{near, share - near} {
		if share == 0 {
			continue
		}
		q := &f.quads[f.count]
		f.count++
		q.weigh(share, x.fraction, y.fraction)
		u.locate(q, &v.Level, &x, &y, z.index[i])
		if trace != nil {
			u.note(trace, q, level, &x, &y, z.index[i])
		}
	}
}

// scaleWeight returns the given fraction of a weight, rounded half up.
func scaleWeight(weight, fraction int32) int32 {
	return (weight*fraction + one/2) >> WeightBits
}

// Deal deals share out among a quad's taps by the fractions a and b. Each step rounds one part and
// leaves the rest to the other, so nothing is lost.
func Deal(share, a, b int32) (_, _, _, _ int32) {
	right := scaleWeight(share, a)
	left := share - right
	first, last := scaleWeight(left, one-b), scaleWeight(right, b)
	return first, right - last, left - first, last
}

func (q *quad) weigh(share, a, b int32) {
	q.weight[0], q.weight[1], q.weight[2], q.weight[3] = Deal(share, a, b)
	q.live = 0b1111
	if a == 0 {
		q.live &= 0b0101
	}
	if b == 0 {
		q.live &= 0b0011
	}
}

// locate finds the quad's texels in slice z.
func (u *Unit) locate(q *quad, v *image.Level, x, y *span, z int) {
	if !u.sampler.Seamless && x.inside(v.Size.X) && y.inside(v.Size.Y) && uint(z) < uint(v.Size.Z) {
		top, bottom := v.Row(y.index[0], z), v.Row(y.index[1], z)
		left, right := x.index[0]*u.format.size, x.index[1]*u.format.size
		q.at = [4]int{top + left, top + right, bottom + left, bottom + right}
		return
	}
	for i := range q.at {
		p, exists := u.point(v, x, y, z, i)
		q.at[i] = -1
		if v.Contains(p) {
			q.at[i] = v.Row(p.Y, p.Z) + p.X*u.format.size
		}
		if !exists {
			q.shareCorner(i)
		}
	}
}

// point returns the place of tap i. It reports false at a cube's corner, where there is no texel.
func (u *Unit) point(v *image.Level, x, y *span, z, i int) (image.Point, bool) {
	p := image.Point{X: x.index[i&1], Y: y.index[i>>1], Z: z}
	if u.sampler.Seamless {
		return sampling.CrossSeam(p, v.Size.X)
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

func (u *Unit) note(trace *Trace, q *quad, level int, x, y *span, z int) {
	count := 1
	if u.sampler.Linear {
		count = 2 * min(u.axes, 2)
	}
	for i := range count {
		p, exists := u.point(&u.levels[level].Level, x, y, z, i)
		trace.Taps[trace.Count] = Tap{level, p, float32(q.weight[i]) / one, u.format.decode(u.data, q.at[i]), !exists}
		trace.Count++
	}
}
