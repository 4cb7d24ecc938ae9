package sampler

import (
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/simd"
)

// locateBlock is the unit's [simd.LocateFunc], for level 0. It numbers runs as a [quad] does its taps.
func (u *h100Unit) locateBlock(at []int32, weights *simd.TapWeights, coords []float32) {
	t, level := u.t, &u.levels[0]
	n := len(coords) / t.coords
	var fixed [3][simd.Block]int64
	at = at[:n]
	clear(at)
	if t.cube {
		for i := range at {
			var face image.Face
			face, fixed[0][i], fixed[1][i] = h100Project([3]float32(coords[i*t.coords:]))
			at[i] = int32(int(face) * level.SlicePitch)
		}
	} else {
		for axis := range t.axes {
			allToFixed(fixed[axis][:n], coords[axis:], t.coords)
		}
	}
	if t.layers > 0 {
		pitch := level.Size.Z / t.layers * level.SlicePitch
		for i := range at {
			var c Coord
			c[t.coords-1] = coords[(i+1)*t.coords-1]
			at[i] += int32(t.layer(c) * pitch)
		}
	}

	var pairs [simd.Block][2]int32
	var fractions [3][simd.Block]int32
	for axis, stride := range []int{u.size, level.RowPitch, level.SlicePitch}[:t.axes] {
		level.axes[axis].spans(pairs[:n], fractions[axis][:n], fixed[axis][:n], int32(stride))
		// A nearest read has no use for the second runs, but the block has room for them.
		if simd.Double(at, pairs[:n]); t.sampler.Filter == Linear {
			at = at[:2*len(at)]
		}
	}
	if t.sampler.Filter == Nearest {
		return
	}
	if t.axes == 1 {
		copy(at[2*n:4*n], at) // A second row, with no weight.
	}
	weighBlock(weights, &fractions, n, t.axes == 3)
}

// weighBlock is [quad.weigh] for a block.
func weighBlock(weights *simd.TapWeights, fractions *[3][simd.Block]int32, n int, deep bool) {
	for i := range fractions[0][:n] {
		a, b, far := fractions[0][i], fractions[1][i], fractions[2][i]
		weights[0][i], weights[1][i], weights[2][i], weights[3][i] = deal(h100One-far, a, b)
		if deep {
			weights[4][i], weights[5][i], weights[6][i], weights[7][i] = deal(far, a, b)
		}
	}
}

// allToFixed is [toFixed] for every stride-th coordinate.
func allToFixed(fixed []int64, coords []float32, stride int) {
	for i := range fixed {
		if s := coords[i*stride]; 0 <= s && s < 1<<24 {
			fixed[i] = int64(s * (1 << coordBits))
		} else {
			fixed[i] = toFixed(s, coordBits)
		}
	}
}

// spans is [h100Axis.span] for a block, in byte offsets. Away from the edges no clamp or wrap applies.
func (a *h100Axis) spans(pairs [][2]int32, fractions []int32, fixed []int64, stride int32) {
	const dropped = coordBits - h100WeightBits
	pairs, fractions = pairs[:len(fixed)], fractions[:len(fixed)]
	mask, scale, high, end := a.mask, a.scale, uint64(a.high), uint64(a.n-1)*h100One
	var bias int64
	if a.linear {
		bias = 1<<(dropped-1) - h100One/2<<dropped
	}
	for i, coord := range fixed {
		position := (coord&mask*scale + bias) >> dropped
		if uint64(coord) <= high && uint64(position) < end {
			offset := int32(position>>h100WeightBits) * stride
			pairs[i][0], pairs[i][1], fractions[i] = offset, offset+stride, int32(position&(h100One-1))
			continue
		}
		span := a.span(coord)
		fractions[i] = span.fraction
		for k, index := range span.index {
			if pairs[i][k] = -1; uint(index) < uint(a.n) {
				pairs[i][k] = int32(index) * stride
			}
		}
	}
}
