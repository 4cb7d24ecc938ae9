package h100

import (
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/sampling"
)

// Project returns the face that a direction points at, and the normalized coordinates on it
// with CoordBits fraction bits.
func Project(direction [3]float32) (face int, s, t int64) {
	v := normalize(direction)
	face = faceOf(v)
	frame := &sampling.Frames[face]
	return face, onFace(v[frame.S.Axis] * float32(frame.S.Sign)), onFace(v[frame.T.Axis] * float32(frame.T.Sign))
}

// onFace takes a component of a normalized direction from [−1, 1] to a coordinate.
func onFace(x float32) int64 {
	const unit = 1 << (CoordBits - 1)
	return num.Clamp(toFixed(x, CoordBits-1), -unit, unit) + unit
}

// normalize scales a direction so that its largest component is about ±1. The texture unit
// cannot divide, so the compiler puts this before each look-up, with the GPU's rough reciprocal.
func normalize(v [3]float32) [3]float32 {
	largest := max(magnitude(v[0]), magnitude(v[1]), magnitude(v[2]), 0)
	r := Reciprocal(math.Float32frombits(uint32(largest)))
	return [3]float32{v[0] * r, v[1] * r, v[2] * r}
}

// faceOf picks the face of a normalized direction. Ties go to z and then y, and NaN loses to all.
func faceOf(v [3]float32) int {
	major, x, y, z := 0, magnitude(v[0]), magnitude(v[1]), magnitude(v[2])
	switch {
	case z >= max(x, y):
		major = 2
	case y >= x:
		major = 1
	}
	if v[major] < 0 {
		return 2*major + 1
	}
	return 2 * major
}

// magnitude returns the bits of |x|, which sort as the numbers do, or −1 for a NaN.
func magnitude(x float32) int32 {
	if x != x {
		return -1
	}
	return int32(math.Float32bits(x) &^ signBit)
}
