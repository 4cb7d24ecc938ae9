package planar

import (
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/sampling"
	"github.com/climage/climage/internal/h100"
)

// A position is a way from a coordinate to an index.
type position uint8

const (
	scaled position = iota
	repeated
	mirrored
	rounded // a layer's
	fixed   // the H100's
	fixedPeriodic
	positions
)

// A wrap says what an index outside the image stands for.
type wrap uint8

const (
	toEdge wrap = iota
	toBorder
	around // right from −size to 2·size − 1
	back   // the H100's mirror, which is right up to 2·size
	wraps
)

// A grid is one level of an image, and a way to address it.
type grid struct {
	data []byte
	// There are so many coords, and the first few of them are blended.
	coords, blended int
	axes            [3]axis
	positions       [3]position
	wraps           [3]wrap
}

// addressable reports whether every offset in an image fits a stage's words.
func addressable(img *image.Image) bool { return img.Layout().ByteSize() <= math.MaxInt32 }

// newGrid returns the grid of integer coordinates with a border all around. A cube's third is the slice.
func newGrid(img *image.Image, level, elementSize int) grid {
	v, imageType := img.Layout().Level(level), img.Descriptor().Type
	g := grid{data: img.Bytes()[v.Offset:], coords: min(imageType.Coords(), 3)}
	sizes, strides := [3]int{v.Size.X, v.Size.Y, v.Size.Z}, [3]int{elementSize, v.RowPitch, v.SlicePitch}
	if imageType == image.Type1DArray {
		sizes[1], strides[1] = sizes[2], strides[2]
	}
	for k := range g.coords {
		g.axes[k] = axis{size: int32(sizes[k]), inner: int32(sizes[k]), stride: int32(strides[k]), scale: 1}
		g.wraps[k] = toBorder
	}
	return g
}

var modes = [...]struct {
	position position
	wrap     wrap
}{
	sampling.None: {scaled, toBorder}, sampling.Edge: {scaled, toEdge}, sampling.Border: {scaled, toBorder},
	sampling.Repeat: {repeated, around}, sampling.Mirror: {mirrored, toEdge},
}

// through returns the grid as a sampler addresses it in the reference's arithmetic. The image has
// so many axes, and any further coordinate is the layer.
func (g grid) through(s *sampling.State, axes int) grid {
	if s.Linear {
		g.blended = axes
	}
	for k := range g.coords {
		a, mode := &g.axes[k], modes[s.Mode]
		if k >= axes {
			g.positions[k], g.wraps[k] = rounded, toEdge
			continue
		}
		g.positions[k], g.wraps[k] = mode.position, mode.wrap
		if s.Normalized || mode.position != scaled {
			a.scale = float32(a.size)
		}
		if s.Linear {
			a.shift, a.inner = 0.5, a.size-1
		}
	}
	return g
}

// The H100's stages multiply in two parts, of which the lower has productBits bits. That needs an
// extent of at most widestFixed.
const (
	productBits = h100.CoordBits - h100.WeightBits
	widestFixed = 1 << (31 - productBits)
)

// useFixedPoint makes axis k that of the H100.
func (g *grid) useFixedPoint(k int, unit h100.Axis, s *sampling.State) {
	a := &g.axes[k]
	// An unnormalized coordinate needs one bit more than a position has, for the rounding.
	a.low, a.high, a.scale = -1, float32(a.size+1), 2*weightOne
	a.mask, a.factor = -1, 1<<(productBits-1)
	if s.Normalized {
		a.high, a.scale = 2, 1<<h100.CoordBits
		a.mask, a.factor = -1<<(h100.CoordBits-unit.Kept), a.size
	}
	if s.Linear {
		a.bias = 1<<(productBits-1) - weightOne/2<<productBits
	}
	a.least, a.most = math.MinInt32, math.MaxInt32
	g.positions[k], g.wraps[k] = fixed, modes[unit.Mode].wrap
	switch unit.Mode {
	case sampling.Edge:
		a.least, a.most = 0, (a.size-1)*weightOne
	case sampling.Repeat:
		a.low, a.mask = -2, a.mask&(1<<h100.CoordBits-1)
		g.positions[k] = fixedPeriodic
	case sampling.Mirror:
		a.low, a.mask = -2, a.mask&(2<<h100.CoordBits-1)
		g.positions[k], g.wraps[k] = fixedPeriodic, back
	}
}

// A footprint holds where the reads of a block fall.
type footprint struct {
	// at holds each tap's byte offsets. If the block is inner it has only the first tap's, and the
	// others lie a stride further.
	at        [levelTaps]plane
	fractions [3]plane
	lanes     int
	inner     bool
	_         [4*vector - 9]byte // keeps the next footprint aligned
}

// locate finds the footprint of float coordinates.
func (g *grid) locate(st *Stages, s *scratch, f *footprint, coords *columns) {
	var index columns
	for k := range g.coords {
		st.position[g.positions[k]](coords[k], &s.index[k], &f.fractions[k], &g.axes[k])
		index[k] = s.index[k][:len(coords[k])]
	}
	g.place(st, f, &index)
}

// place finds the footprint whose first taps have the given indices.
func (g *grid) place(st *Stages, f *footprint, index *columns) {
	n := len(index[0])
	f.lanes = n
	f.inner = st.place[g.coords](f.at[0][:n], index[0], index[1], index[2], &g.axes)
	if f.inner {
		return
	}
	// Each blended axis doubles the taps.
	taps := 1
	for k := g.coords - 1; k >= 0; k-- {
		sides := 1
		if k < g.blended {
			sides = 2
		}
		taps *= sides
		for tap := taps - 1; tap >= 0; tap-- {
			before := &f.at[tap/sides]
			if k == g.coords-1 {
				before = &zeros
			}
			st.wrap[g.wraps[k]](f.at[tap][:n], before[:n], index[k], int32(tap%sides), &g.axes[k])
		}
	}
}

// tap returns the offsets of a tap, and the bytes that they count from.
func (g *grid) tap(f *footprint, tap int) (at []uint32, data []byte) {
	if !f.inner {
		return f.at[tap][:f.lanes], g.data
	}
	distance := 0
	for k := range g.blended {
		distance += (tap >> k & 1) * int(g.axes[k].stride)
	}
	return f.at[0][:f.lanes], g.data[distance:]
}

// leaveBorder adds the lanes that have a tap on the border to a set.
func (g *grid) leaveBorder(f *footprint, left *laneSet) {
	if f.inner {
		return
	}
	// If any tap is outside, so is the first or the last.
	last := &f.at[1<<g.blended-1]
	for lane, first := range f.at[0][:f.lanes] {
		if isBorder(first | last[lane]) {
			left.add(lane)
		}
	}
}
