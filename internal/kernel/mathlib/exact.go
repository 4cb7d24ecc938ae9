package mathlib

import (
	"math"
	"math/bits"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/clc/ir"
)

// The functions here are exact or correctly rounded. One sum, product, quotient or square root may be
// rounded to a double first and to a float then, since a double has over twice the digits.

func fdim(x, y float64) float64 {
	if x <= y {
		return 0
	}
	return x - y
}

func fmax(x, y float64) float64 {
	if x < y || math.IsNaN(x) && !math.IsNaN(y) {
		return y
	}
	return x
}

func fmin(x, y float64) float64 {
	if y < x || math.IsNaN(x) && !math.IsNaN(y) {
		return y
	}
	return x
}

func maxmag(x, y float64) float64 {
	switch {
	case math.Abs(x) > math.Abs(y):
		return x
	case math.Abs(y) > math.Abs(x):
		return y
	}
	return fmax(x, y)
}

func minmag(x, y float64) float64 {
	switch {
	case math.Abs(x) < math.Abs(y):
		return x
	case math.Abs(y) < math.Abs(x):
		return y
	}
	return fmin(x, y)
}

func fma(p Precision, x, y, z float64) float64 {
	if p == Double {
		return math.FMA(x, y, z)
	}
	// A product of floats is exact as a double.
	return roundToOdd(sum(float64(x*y), z))
}

// roundToOdd returns the double next to a whose last bit is set, or a itself if that is a double.
// Rounding the result to a narrower format is then the same as rounding a.
func roundToOdd(a wide) float64 {
	if a.lo == 0 || !num.Finite(a.hi) {
		return a.hi
	}
	b := math.Float64bits(a.hi)
	if (a.lo < 0) != (a.hi < 0) {
		b--
	}
	return math.Float64frombits(b | 1)
}

// mad rounds twice, as all of the reference's arithmetic does.
func mad(p Precision, x, y, z float64) float64 {
	xy := float64(x * y)
	if p != Double {
		xy = formats[p].round(xy, ir.ToNearestEven)
	}
	return float64(xy) + z
}

func fract(p Precision, x float64) (fraction, floor float64) {
	if x == 0 || math.IsInf(x, 0) {
		return math.Copysign(0, x), x
	}
	belowOne := 1 - powerOfTwo(-formats[p].digits)
	floor = math.Floor(x)
	return min(x-floor, belowOne), floor
}

func modf(x float64) (fraction, whole float64) {
	whole = math.Trunc(x)
	if !math.IsInf(x, 0) {
		fraction = x - whole
	}
	return math.Copysign(fraction, x), whole
}

func frexp(x float64) (float64, int32) {
	fraction, exponent := math.Frexp(x)
	return fraction, int32(exponent)
}

// ilogb gives INT_MIN for FP_ILOGB0 and INT_MAX for FP_ILOGBNAN, as clang's header does.
func ilogb(x float64) int32 { return int32(math.Ilogb(x)) }

func ldexp(x float64, n int32) float64 {
	// This spans all doubles, and keeps a 32-bit int from overflowing.
	const span = 2200
	return math.Ldexp(x, int(num.Clamp(n, -span, span)))
}

func nextafter(p Precision, x, y float64) float64 {
	if x == y {
		return y
	}
	next := math.Nextafter(x, y)
	switch {
	case p == Double:
		return next
	case y > x:
		return formats[p].round(next, ir.TowardPositive)
	}
	return formats[p].round(next, ir.TowardNegative)
}

// decompose returns a whole significand of 53 bits and an exponent for a finite |x| that is not 0.
func decompose(x float64) (significand uint64, exponent int) {
	fraction, exponent := math.Frexp(math.Abs(x))
	return uint64(int64(fraction * 0x1p53)), exponent - 53
}

// divideWhole returns what is left of |x| after taking whole multiples of |y|, and the low bits of
// their number.
func divideWhole(x, y float64) (rest float64, quotient uint64) {
	switch {
	case !num.Finite(x) || y == 0 || math.IsNaN(y):
		return notANumber, 0
	case math.Abs(x) < math.Abs(y):
		return math.Abs(x), 0
	}
	dividend, xExponent := decompose(x)
	divisor, yExponent := decompose(y)
	quotient = dividend / divisor
	left := dividend % divisor
	for shift := xExponent - yExponent; shift > 0; shift -= 63 {
		step := min(shift, 63)
		var digits uint64
		digits, left = bits.Div64(left>>(64-step), left<<step, divisor)
		quotient = quotient<<step | digits
	}
	return math.Ldexp(float64(int64(left)), yExponent), quotient
}

func fmod(x, y float64) float64 {
	rest, _ := divideWhole(x, y)
	return math.Copysign(rest, x)
}

func remainder(x, y float64) float64 {
	r, _ := remquo(x, y)
	return r
}

func remquo(x, y float64) (float64, int32) {
	rest, quotient := divideWhole(x, y)
	// This is exact wherever it is not far above rest.
	short := math.Abs(y) - rest
	if short < rest || short == rest && quotient&1 != 0 {
		rest = -short
		quotient++
	}
	low := int32(quotient & 0x7F)
	if math.Signbit(x) != math.Signbit(y) {
		low = -low
	}
	if math.Signbit(x) {
		rest = -rest
	}
	return rest, low
}
