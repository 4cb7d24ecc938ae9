package mathlib

import (
	"math"
	"math/bits"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/clc/ir"
)

// toWhole rounds x to a whole number.
func toWhole(x float64, r ir.Rounding) float64 {
	switch r {
	case ir.TowardZero:
		return math.Trunc(x)
	case ir.TowardPositive:
		return math.Ceil(x)
	case ir.TowardNegative:
		return math.Floor(x)
	}
	return math.RoundToEven(x)
}

// shrinks reports whether the mode never rounds a value of this sign away from zero.
func shrinks(r ir.Rounding, negative bool) bool {
	if negative {
		return r == ir.TowardZero || r == ir.TowardPositive
	}
	return r == ir.TowardZero || r == ir.TowardNegative
}

// A format describes the values of a precision.
type format struct {
	digits      int // of the significand, with its leading one
	minExponent int // of the smallest normal value
	largest     float64
}

var formats = [...]format{
	Half:   {11, -14, 65504},
	Float:  {24, -126, math.MaxFloat32},
	Double: {53, -1022, math.MaxFloat64},
}

// round rounds x to a half or a float.
func (f *format) round(x float64, mode ir.Rounding) float64 {
	if !num.Finite(x) {
		return x
	}
	place := max(exponentField(x), f.minExponent) - (f.digits - 1)
	// Where place is positive x is large, so the scaling is exact.
	r := toWhole(x*powerOfTwo(-place), mode) * powerOfTwo(place)
	switch {
	case math.Abs(r) <= f.largest:
		return r
	case shrinks(mode, x < 0):
		return math.Copysign(f.largest, x)
	}
	return math.Copysign(infinity, x)
}

// roundInteger rounds an integer, given as a sign and a magnitude, to the format's number of digits.
func (f *format) roundInteger(negative bool, magnitude uint64, mode ir.Rounding) float64 {
	excess := max(bits.Len64(magnitude)-f.digits, 0)
	kept := magnitude >> excess
	rest := magnitude - kept<<excess
	if rest != 0 && !shrinks(mode, negative) {
		tie := uint64(1) << (excess - 1)
		if mode != ir.ToNearestEven || rest+kept&1 > tie {
			kept++
		}
	}
	r := float64(int64(kept)) * powerOfTwo(excess)
	if negative {
		return -r
	}
	return r
}
