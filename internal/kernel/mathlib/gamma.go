package mathlib

import (
	"math"

	"github.com/climage/climage/internal/base/num"
)

var logRootTwoPi = logWide(pi.scale(2)).scale(0.5)

// stirlingSeries is B₂ₙ / (2n·(2n - 1)) from n = 2, where B are the Bernoulli numbers.
var stirlingSeries = []float64{
	-1. / 360, 1. / 1260, -1. / 1680, 1. / 1188, -691. / 360360, 1. / 156, -3617. / 122400, 43867. / 244188, -174611. / 125400,
}

// logGammaSeries is (-1)ⁿ·ζ(n)/n from n = 2: the Taylor series of log Γ(1 + t) after its term -γt.
var logGammaSeries = []float64{
	math.Pi * math.Pi / 6 / 2, -1.2020569031595942854 / 3, 1.0823232337111381915 / 4, -1.0369277551433699263 / 5,
	1.0173430619844491397 / 6, -1.0083492773819228268 / 7, 1.0040773561979443394 / 8,
}

const eulerGamma = 0.57721566490153286061

// logGammaPositive returns log Γ(x) for an x of which neither x·log x overflows nor a product underflows.
func logGammaPositive(x float64) wide {
	// Near its zeros, the terms below would cancel.
	const nearZero = 0x1p-8
	switch {
	case math.Abs(x-1) < nearZero:
		t := x - 1
		return sum(-eulerGamma, float64(t*polynomial(t, logGammaSeries))).times(t)
	case math.Abs(x-2) < nearZero:
		return logGammaPositive(x - 1).add(logWide(widen(x - 1)))
	}
	// Γ(x) = Γ(x + 1)/x leads to where Stirling's series is precise enough.
	const stirlingFrom = 12
	z := widen(x)
	skipped := widen(1)
	for z.hi < stirlingFrom {
		skipped = skipped.mul(z)
		z = z.plus(1)
	}
	inverse := widen(1).div(z)
	w := inverse.hi * inverse.hi
	series := sixth.scale(0.5).plus(float64(w * polynomial(w, stirlingSeries))).mul(inverse)
	logZ := logWide(z)
	return logZ.plus(-1).mul(z).sub(logZ.scale(0.5)).add(logRootTwoPi).add(series).sub(logWide(skipped))
}

// logGamma returns log |Γ(x)| and the sign of Γ(x), for a finite x that is no pole.
func logGamma(x float64) (wide, int32) {
	switch {
	case math.Abs(x) < 0x1p-70:
		return logWide(widen(math.Abs(x))).neg(), int32(math.Copysign(1, x))
	case x > 0x1p70:
		return widen(float64(x * logWide(widen(x)).plus(-1).hi)), 1
	case x > 0:
		return logGammaPositive(x), 1
	}
	// Γ(x)·Γ(-x) = π / (-x·sin πx)
	both := pi.div(fromHalfTurns(x).sin().times(-x))
	sign := math.Copysign(1, both.hi)
	return logWide(both.scale(sign)).sub(logGammaPositive(-x)), int32(sign)
}

func isGammaPole(x float64) bool { return x <= 0 && isWhole(x) }

func lgammaR(x float64) (float64, int32) {
	switch {
	case math.IsNaN(x):
		return x, 0
	case isGammaPole(x):
		return infinity, 0
	case x == 1 || x == 2:
		return 0, 1
	case !num.Finite(x):
		return infinity, 1
	}
	logarithm, sign := logGamma(x)
	return logarithm.hi, sign
}

func lgamma(x float64) float64 {
	logarithm, _ := lgammaR(x)
	return logarithm
}

func tgamma(x float64) float64 {
	switch {
	case x == 0:
		return 1 / x
	case isGammaPole(x):
		return notANumber
	case !num.Finite(x):
		return x
	}
	logarithm, sign := logGamma(x)
	return math.Copysign(expOf(logarithm), float64(sign))
}
