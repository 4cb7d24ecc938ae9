package mathlib

import (
	"math"

	"github.com/climage/climage/internal/base/num"
)

var (
	log2E  = widen(1).div(ln2)
	log10E = widen(1).div(ln10)
	third  = widen(1).div(widen(3))
	fifth  = widen(1).div(widen(5))
)

// atanhSeries is 1/7, 1/9, ….
var atanhSeries = []float64{1. / 7, 1. / 9, 1. / 11, 1. / 13, 1. / 15, 1. / 17, 1. / 19, 1. / 21, 1. / 23, 1. / 25, 1. / 27}

// logWide returns the logarithm of a positive finite x, to about 69 bits, which pow needs.
func logWide(x wide) wide {
	fraction, n := math.Frexp(x.hi)
	if fraction < math.Sqrt2/2 {
		fraction *= 2
		n--
	}
	m := wide{float64(fraction), math.Ldexp(x.lo, -n)}
	// log m = 2·atanh s = 2·(s + s³/3 + s⁵/5 + …)
	s := m.plus(-1).div(m.plus(1))
	z := s.mul(s)
	series := fifth.plus(float64(z.hi * polynomial(z.hi, atanhSeries)))
	series = third.add(z.mul(series))
	return ln2.times(float64(n)).add(s.add(s.mul(z).mul(series)).scale(2))
}

func scaledLog(x float64, factor wide) float64 {
	switch {
	case x < 0:
		return notANumber
	case x == 0:
		return -infinity
	case !num.Finite(x):
		return x
	}
	return logWide(widen(x)).mul(factor).hi
}

func log(x float64) float64   { return scaledLog(x, widen(1)) }
func log2(x float64) float64  { return scaledLog(x, log2E) }
func log10(x float64) float64 { return scaledLog(x, log10E) }

func log1p(x float64) float64 {
	switch {
	case math.Abs(x) < negligible*negligible:
		return x
	case x <= -1 || !num.Finite(x):
		return log(1 + x)
	}
	return logWide(sum(1, x)).hi
}

// inverseHyperbolic returns log(x + √(x² + offset)) for an offset of ±1.
func inverseHyperbolic(x, offset float64) float64 {
	switch {
	case !num.Finite(x):
		return x
	case x > 1/negligible:
		return logWide(widen(x)).add(ln2).hi
	}
	return logWide(product(x, x).plus(offset).sqrt().plus(x)).hi
}

func asinh(x float64) float64 {
	if math.Abs(x) < negligible {
		return x
	}
	return math.Copysign(inverseHyperbolic(math.Abs(x), 1), x)
}

func acosh(x float64) float64 {
	if x < 1 {
		return notANumber
	}
	return inverseHyperbolic(x, -1)
}

func atanh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < negligible:
		return x
	case size == 1:
		return math.Copysign(infinity, x)
	case size < 1:
		return logWide(sum(1, x).div(sum(1, -x))).hi / 2
	}
	return notANumber
}
