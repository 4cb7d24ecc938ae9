package mathlib

import (
	"math"

	"github.com/climage/climage/internal/base/num"
)

// power returns xʸ for an x without a sign. It is a NaN where y·log x is: for 0⁰, ∞⁰ and 1^∞.
func power(x, y float64) float64 {
	if x == 0 || !num.Finite(x) || !num.Finite(y) {
		return exp(float64(y * log(x)))
	}
	// This keeps the product finite, and is still enough to take any x but 1 out of range.
	const huge = 0x1p70
	return expOf(logWide(widen(x)).times(num.Clamp(y, -huge, huge)))
}

func pow(x, y float64) float64 {
	switch {
	case y == 0 || x == 1 || x == -1 && math.IsInf(y, 0):
		return 1
	case x < 0 && num.Finite(x) && !isWhole(y):
		return notANumber
	case isOdd(y):
		return math.Copysign(power(math.Abs(x), y), x)
	}
	return power(math.Abs(x), y)
}

func pown(x float64, n int32) float64 { return pow(x, float64(n)) }

func powr(x, y float64) float64 {
	if x < 0 {
		return notANumber
	}
	return power(math.Abs(x), y)
}

func rootn(x float64, n int32) float64 {
	odd := n&1 != 0
	if n == 0 || x < 0 && !odd {
		return notANumber
	}
	var root float64
	if x == 0 || !num.Finite(x) {
		root = power(math.Abs(x), float64(n))
	} else {
		root = expOf(logWide(widen(math.Abs(x))).div(widen(float64(n))))
	}
	if odd {
		return math.Copysign(root, x)
	}
	return root
}

func cbrt(x float64) float64 { return rootn(x, 3) }

func rsqrt(x float64) float64 { return 1 / math.Sqrt(x) }

func hypot(x, y float64) float64 {
	switch {
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		return infinity
	case math.IsNaN(x) || math.IsNaN(y):
		return notANumber
	}
	scale := normalizer(max(math.Abs(x), math.Abs(y)))
	x *= scale
	y *= scale
	return product(x, x).add(product(y, y)).sqrt().hi / scale
}
