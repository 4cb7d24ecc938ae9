package planar

import (
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/sampling"
	"github.com/climage/climage/internal/simd"
)

func floats(column []uint32) []float32 { return simd.View[float32](column) }

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

func split1(planes *[4]plane, coords []float32) { copy(floats(planes[0][:]), coords) }

func split2(planes *[4]plane, coords []float32) {
	reads := simd.View[[2]uint32](coords)
	xs, ys := planes[0][:len(reads)], planes[1][:len(reads)]
	for i := range reads {
		xs[i], ys[i] = reads[i][0], reads[i][1]
	}
}

func split3(planes *[4]plane, coords []float32) {
	reads := simd.View[[3]uint32](coords)
	xs, ys, zs := planes[0][:len(reads)], planes[1][:len(reads)], planes[2][:len(reads)]
	for i := range reads {
		xs[i], ys[i], zs[i] = reads[i][0], reads[i][1], reads[i][2]
	}
}

func split4(planes *[4]plane, coords []float32) {
	for i, v := range simd.View[uint32](coords) {
		planes[i%4][i/4] = v
	}
}

func project(planes *[4]plane, n int, tieMask int32) {
	xs, ys, zs := floats(planes[0][:n]), floats(planes[1][:n]), floats(planes[2][:n])
	beats := func(a, b float32) bool {
		a, b = abs(a), abs(b)
		return a > b || a == b && tieMask != 0
	}
	for i, x := range xs {
		y, z := ys[i], zs[i]
		face, major, s, t := float32(0), x, -z, -y
		if beats(y, major) {
			face, major, s, t = 2, y, x, z
		}
		if beats(z, major) {
			face, major, s, t = 4, z, x, -y
		}
		if major < 0 {
			if face == 2 {
				t = -t
			} else {
				s = -s
			}
			face, major = face+1, -major
		}
		xs[i], ys[i], zs[i] = (s/major+1)/2, (t/major+1)/2, face
	}
}

// positive reports whether v lies in [+0, end). As bits, negative numbers and NaNs lie past the end.
func positive(v, end float32) bool { return math.Float32bits(v) < math.Float32bits(end) }

// floor takes a number that fits 32 bits.
func floor(u float32) int32 {
	k := int32(u)
	if float32(k) > u {
		k--
	}
	return k
}

func positionScaled(s []uint32, index, fraction *plane, a *axis) {
	indices, fractions, scale, shift := index[:len(s)], fraction[:len(s)], a.scale, a.shift
	for i, bits := range s {
		texels := float32(math.Float32frombits(bits) * scale)
		u := texels - shift
		k := int32(u)
		if !positive(u, sampling.Farthest) {
			u = num.Saturate(texels, -sampling.Farthest, sampling.Farthest) - shift
			k = floor(u)
		}
		indices[i], fractions[i] = uint32(k), math.Float32bits(u-float32(k))
	}
}

// folded applies fold, into dst, to the coordinates that are not in [+0, 1).
func folded(dst *plane, s []uint32, fold func(float32) float32) []uint32 {
	for i, bits := range s {
		if v := math.Float32frombits(bits); !positive(v, 1) {
			bits = math.Float32bits(fold(v))
		}
		dst[i] = bits
	}
	return dst[:len(s)]
}

func positionRepeated(s []uint32, index, fraction *plane, a *axis) {
	positionScaled(folded(index, s, func(v float32) float32 { return v - num.Floor(v) }), index, fraction, a)
}

func positionMirrored(s []uint32, index, fraction *plane, a *axis) {
	positionScaled(folded(index, s, func(v float32) float32 { return abs(v - float32(2*num.Rint(v/2))) }), index, fraction, a)
}

func positionRounded(s []uint32, index, _ *plane, a *axis) {
	for i, v := range floats(s) {
		index[i] = uint32(sampling.Layer(v, int(a.size)))
	}
}

func positionFixed(s []uint32, index, fraction *plane, a *axis) {
	for i, v := range floats(s) {
		if !(abs(v) >= num.MinNormal) {
			v = 0
		}
		coord := floor(num.Clamp(v, a.low, a.high)*a.scale) & a.mask
		position := num.Clamp(int32((int64(coord)*int64(a.factor)+int64(a.bias))>>productBits), a.least, a.most)
		index[i], fraction[i] = uint32(position>>weightBits), uint32(position&(weightOne-1))
	}
}

func positionFixedPeriodic(s []uint32, index, fraction *plane, a *axis) {
	positionFixed(folded(index, s, func(v float32) float32 { return v - float32(2*math.Trunc(float64(v/2))) }), index, fraction, a)
}

// addAxis adds one axis to the offsets before, and reports whether its indices are all inner.
func addAxis(at, before, index []uint32, a *axis) bool {
	before, index = before[:len(at)], index[:len(at)]
	stride, highest := uint32(a.stride), uint32(0)
	for i := range at {
		at[i] = before[i] + index[i]*stride
		highest = max(highest, index[i])
	}
	return highest < uint32(a.inner)
}

func place1(at, x, _, _ []uint32, axes *[3]axis) bool { return addAxis(at, zeros[:], x, &axes[0]) }

func place2(at, x, y, _ []uint32, axes *[3]axis) bool {
	return place1(at, x, nil, nil, axes) && addAxis(at, at, y, &axes[1])
}

func place3(at, x, y, z []uint32, axes *[3]axis) bool {
	return place2(at, x, y, nil, axes) && addAxis(at, at, z, &axes[2])
}

// border is an offset that stands for the border, as every negative one does.
const border = math.MaxUint32

func isBorder(offset uint32) bool { return int32(offset) < 0 }

func (w wrap) apply(at, before, index []uint32, step int32, a *axis) {
	before, index = before[:len(at)], index[:len(at)]
	for lane := range at {
		i := int32(index[lane]) + step
		if uint32(i) >= uint32(a.size) {
			i = w.outside(i, a.size)
		}
		if i < 0 || isBorder(before[lane]) {
			at[lane] = border
		} else {
			at[lane] = before[lane] + uint32(i*a.stride)
		}
	}
}

// outside returns the index that one outside the image stands for, or −1.
func (w wrap) outside(i, size int32) int32 {
	switch {
	case w == toBorder:
		return -1
	case w == toEdge:
		return num.Clamp(i, 0, size-1)
	case w == back:
		return max(min(i, 2*size-1-i), 0)
	case i < 0:
		return i + size
	}
	return i - size
}

func mask(at []uint32, active []uint64) {
	for lane := range at {
		if active[lane/maskLanes]>>(lane%maskLanes)&1 == 0 {
			at[lane] = border
		}
	}
}
