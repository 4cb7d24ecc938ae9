package mathlib

import (
	"math"

	"github.com/climage/climage/internal/base/num"
)

var (
	ln2  = wide{0x1.62e42fefa39efp-1, math.Ln2 - 0x1.62e42fefa39efp-1}
	ln10 = wide{0x1.26bb1bbb55516p+1, math.Ln10 - 0x1.26bb1bbb55516p+1}
)

const (
	// expLimit is past the arguments at which 2ˣ overflows and vanishes.
	expLimit = 1100
	// From expDominates on, 1 and e⁻ˣ vanish beside eˣ.
	expDominates = 45
)

// expSeries is 1/3!, 1/4!, ….
var expSeries = []float64{
	1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800,
	1. / 479001600, 1. / 6227020800, 1. / 87178291200, 1. / 1307674368000,
}

// splitExp returns n and m such that eˣ = 2ⁿ·(1 + m), with m within about ±0.4.
func splitExp(x wide) (n int, m wide) {
	whole := math.RoundToEven(x.hi * math.Log2E)
	r := x.sub(ln2.times(whole))
	square := r.mul(r)
	tail := float64(square.hi * r.hi * polynomial(r.hi, expSeries))
	return int(whole), r.add(square.scale(0.5).plus(tail))
}

// scaledExp returns factor·eˣ, for a factor of modest size, with no overflow on the way.
func scaledExp(x, factor wide) float64 {
	switch {
	case math.IsNaN(x.hi):
		return notANumber
	case x.hi > expLimit:
		return infinity
	case x.hi < -expLimit:
		return 0
	}
	n, m := splitExp(x)
	return math.Ldexp(m.plus(1).mul(factor).hi, n)
}

func expOf(x wide) float64 { return scaledExp(x, widen(1)) }

// expm1Wide returns eˣ - 1 for |x| ≤ 2·expDominates.
func expm1Wide(x float64) wide {
	n, m := splitExp(widen(x))
	power := powerOfTwo(n)
	return m.scale(power).add(sum(power, -1))
}

func exp(x float64) float64   { return expOf(widen(x)) }
func exp2(x float64) float64  { return expOf(ln2.times(withinExpLimit(x))) }
func exp10(x float64) float64 { return expOf(ln10.times(withinExpLimit(x))) }

// withinExpLimit clamps x and passes a NaN on.
func withinExpLimit(x float64) float64 { return min(max(x, -expLimit), expLimit) }

func expm1(x float64) float64 {
	switch {
	case x == 0 || math.IsNaN(x):
		return x
	case math.Abs(x) > expDominates:
		return exp(x) - 1
	}
	return expm1Wide(x).hi
}

func sinh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < negligible || !num.Finite(x):
		return x
	case size > expDominates:
		return math.Copysign(cosh(x), x)
	}
	m := expm1Wide(size)
	return math.Copysign(m.add(m.div(m.plus(1))).hi/2, x)
}

func cosh(x float64) float64 {
	size := math.Abs(x)
	if size > expDominates || math.IsNaN(x) {
		return scaledExp(widen(size), widen(0.5))
	}
	e := expm1Wide(size).plus(1)
	return e.add(widen(1).div(e)).hi / 2
}

func tanh(x float64) float64 {
	size := math.Abs(x)
	if size < negligible || math.IsNaN(x) {
		return x
	}
	m := expm1Wide(2 * min(size, expDominates))
	return math.Copysign(m.div(m.plus(2)).hi, x)
}
