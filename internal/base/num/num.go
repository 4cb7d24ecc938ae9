// Package num holds the arithmetic that must give the same bits on every CPU.
package num

import (
	"math"
	"math/bits"

	"golang.org/x/exp/constraints"
)

// QuietNaN is the NaN that a filter returns. CPUs disagree on the NaN that arithmetic makes.
const QuietNaN uint32 = 0x7FC00000

// Quiet returns the bits of v, or QuietNaN if it is a NaN.
func Quiet(v float32) uint32 {
	if v != v {
		return QuietNaN
	}
	return math.Float32bits(v)
}

// MinNormal is the smallest normal float32, C's FLT_MIN.
const MinNormal = 0x1p-126

// Clamp limits x to [lo, hi]. A NaN passes through.
func Clamp[T constraints.Integer | constraints.Float](x, lo, hi T) T {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// Saturate limits x to [lo, hi] and turns NaN into 0. Converting the result to an integer is
// portable, which converting x is not.
func Saturate[T constraints.Float](x, lo, hi T) T {
	if x != x { //nolint:gocritic // The test for NaN, for either width.
		return 0
	}
	return Clamp(x, lo, hi)
}

// Finite reports whether x is neither NaN nor infinite.
func Finite[T constraints.Float](x T) bool { return x*0 == 0 }

// Floor rounds toward minus infinity.
func Floor(x float32) float32 { return float32(math.Floor(float64(x))) }

// Rint rounds to the nearest integer, ties to even.
func Rint(x float32) float32 { return float32(math.RoundToEven(float64(x))) }

// FlushDenormal turns the bits of a denormal float32 into those of a zero of the same sign.
func FlushDenormal(b uint32) uint32 {
	if b&0x7F800000 == 0 {
		return b & 0x80000000
	}
	return b
}

// Log2 returns the base-2 logarithm of x, cut to 30 fraction bits and exact at powers of two.
// It only multiplies, because math.Log2 differs between CPUs.
func Log2(x float64) float64 {
	if x <= 0 || !Finite(x) {
		return math.Log2(x)
	}
	m, exp := math.Frexp(x)
	fixed := int64(exp - 1)
	for range 3 {
		// Squaring doubles the logarithm, so ten squarings move ten of its bits into the exponent.
		// A number below 2 stays finite through them.
		m *= 2
		for range 10 {
			m *= m
		}
		m, exp = math.Frexp(m)
		fixed = fixed<<10 + int64(exp-1)
	}
	return math.Ldexp(float64(fixed), -30)
}

// Mul multiplies two sizes. It reports false if either is negative or the product overflows.
func Mul(a, b int) (int, bool) {
	hi, lo := bits.Mul(uint(a), uint(b))
	return int(lo), a >= 0 && b >= 0 && hi == 0 && lo <= math.MaxInt
}

// Add adds two sizes. It reports false if either is negative or the sum overflows.
func Add(a, b int) (int, bool) {
	return a + b, a >= 0 && b >= 0 && a <= math.MaxInt-b
}
