package sampler

import (
	"math"
	"sync"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
)

// h100Project returns the face that a direction points at, and the normalized coordinates on it
// with coordBits fraction bits.
func h100Project(direction [3]float32) (face image.Face, s, t int64) {
	v := h100Normalize(direction)
	face = h100Face(v)
	frame := &frames[face]
	return face, onFace(v[frame.s.axis] * float32(frame.s.sign)), onFace(v[frame.t.axis] * float32(frame.t.sign))
}

// onFace takes a component of a normalized direction from [−1, 1] to a coordinate.
func onFace(x float32) int64 {
	const unit = 1 << (coordBits - 1)
	return num.Clamp(toFixed(x, coordBits-1), -unit, unit) + unit
}

// h100Normalize scales a direction so that its largest component is about ±1. The texture unit
// cannot divide, so the compiler puts this before each look-up, with the GPU's rough reciprocal.
func h100Normalize(v [3]float32) [3]float32 {
	largest := max(magnitude(v[0]), magnitude(v[1]), magnitude(v[2]), 0)
	r := h100Reciprocal(math.Float32frombits(uint32(largest)))
	return [3]float32{v[0] * r, v[1] * r, v[2] * r}
}

// h100Face picks the face of a normalized direction. Ties go to z and then y, and NaN loses to all.
func h100Face(v [3]float32) image.Face {
	major, x, y, z := 0, magnitude(v[0]), magnitude(v[1]), magnitude(v[2])
	switch {
	case z >= max(x, y):
		major = 2
	case y >= x:
		major = 1
	}
	if v[major] < 0 {
		return image.Face(2*major + 1)
	}
	return image.Face(2 * major)
}

// magnitude returns the bits of |x|, which sort as the numbers do, or −1 for a NaN.
func magnitude(x float32) int32 {
	if x != x {
		return -1
	}
	return int32(math.Float32bits(x) &^ (1 << 31))
}

// h100Reciprocal is the instruction MUFU.RCP, for x ≥ 0. It flushes denormals, in and out.
// The top 7 bits of the significand pick a parabola, and the other 16 the point on it.
func h100Reciprocal(x float32) float32 {
	const roundingBias = 2023
	bits := math.Float32bits(x)
	exponent := int64(bits >> 23 & 0xFF)
	if exponent == 0 {
		return float32(math.Inf(1))
	}
	c, offset := &h100Parabolas[bits>>16&0x7F], int64(bits&0xFFFF)
	// In 2^−24ths, from a half to 1. Added to the exponent field, a 1 carries into it.
	significand := (int64(c[0])<<13 - int64(c[1])*offset + int64(c[2])*int64(roughSquares()[uint16(offset)]) + roundingBias) >> 15
	result := (252-exponent)<<23 + significand
	if result < 1<<23 {
		return 0
	}
	return math.Float32frombits(uint32(result))
}

var roughSquares = sync.OnceValue(func() *[1 << 16]uint16 {
	table := new([1 << 16]uint16)
	for x := range table {
		table[x] = uint16(roughSquare(int64(x)))
	}
	return table
})

// roughSquare returns about x²/2^17 for a 16-bit x, as a squarer does that has no adders for the
// partial products below that.
func roughSquare(x int64) (sum int64) {
	for i := 9; i < 16; i++ {
		// Bit i times itself, and twice its product with the bits below it.
		row := (1<<(2*i) + x&(1<<i-1)<<(i+1)) >> 17
		sum += row & -(x >> i & 1)
	}
	return sum
}
