package mathlib

import (
	"math"

	"github.com/climage/climage/internal/base/num"
)

// A half or a float needs far fewer digits than a double, so the functions that kernels use most
// have a quick form for those, in plain doubles. It is right to about 30 bits before it is rounded.

// A quickForm takes one or two finite arguments, and reports false where the general form must serve.
type quickForm func(x, y float64) (r float64, ok bool)

var quickForms = map[string]quickForm{
	"acos":  func(x, _ float64) (float64, bool) { return quickAtan2(quickLeg(x), x), math.Abs(x) <= 1 },
	"asin":  func(x, _ float64) (float64, bool) { return quickAtan2(x, quickLeg(x)), math.Abs(x) <= 1 },
	"atan":  func(x, _ float64) (float64, bool) { return quickAtan2(x, 1), true },
	"atan2": func(y, x float64) (float64, bool) { return quickAtan2(y, x), true },
	"cbrt":  func(x, _ float64) (float64, bool) { return math.Copysign(quickPower(x, 1./3), x), x != 0 },
	"cos":   func(x, _ float64) (float64, bool) { return quickSine(x, cosinePhase), fewTurns(x) },
	"exp":   quickExp(math.Log2E),
	"exp10": quickExp(math.Ln10 / math.Ln2),
	"exp2":  quickExp(1),
	"hypot": func(x, y float64) (float64, bool) { return math.Sqrt(math.FMA(x, x, float64(y*y))), true },
	"log":   quickLog(math.Ln2),
	"log10": quickLog(math.Ln2 / math.Ln10),
	"log2":  quickLog(1),
	"pow":   quickPow,
	"pown":  quickPow,
	"powr":  func(x, y float64) (float64, bool) { return quickPower(x, y), x > 0 },
	"rootn": quickRoot,
	// Two roundings to float leave it within 1.5 ulps, at a quarter of the cost.
	"rsqrt": func(x, _ float64) (float64, bool) { return 1 / float64(float32(math.Sqrt(x))), true },
	"sin":   func(x, _ float64) (float64, bool) { return quickSine(x, 0), fewTurns(x) },
	"tan":   func(x, _ float64) (float64, bool) { return quickSine(x, 0) / quickSine(x, cosinePhase), fewTurns(x) },
	"tanh":  quickTanh,
}

// quicken puts a quick form before the function's general one.
func (f *Func) quicken(quick quickForm) {
	binary := len(f.Args) == 2
	takesInt := binary && f.Args[1] == Int
	for _, p := range []Precision{Half, Float} {
		general, l := f.routines[p].scalar, layouts[p]
		f.routines[p].scalar = func(xBits, yBits, _ uint64) (uint64, uint64) {
			x, y := l.value(xBits), 0.0
			switch {
			case takesInt:
				y = float64(int32(yBits))
			case binary:
				y = l.value(yBits)
			}
			if num.Finite(x + y) {
				if r, ok := quick(x, y); ok {
					return l.result(r), 0
				}
			}
			return general(xBits, yBits, 0)
		}
	}
}

// The assembly reads these Taylor series too.
var (
	quickExp2Series = [9]float64{
		1, math.Ln2, ln2To2 / 2, ln2To2 * math.Ln2 / 6, ln2To4 / 24, ln2To4 * math.Ln2 / 120, ln2To4 * ln2To2 / 720,
		ln2To4 * ln2To2 * math.Ln2 / 5040, ln2To4 * ln2To4 / 40320,
	}
	quickLog2Series = [7]float64{
		2 * math.Log2E, 2 * math.Log2E / 3, 2 * math.Log2E / 5, 2 * math.Log2E / 7, 2 * math.Log2E / 9,
		2 * math.Log2E / 11, 2 * math.Log2E / 13,
	}
	quickSineSeries = [7]float64{1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800, 1. / 6227020800}
	quickAtanSeries = [11]float64{1, -1. / 3, 1. / 5, -1. / 7, 1. / 9, -1. / 11, 1. / 13, -1. / 15, 1. / 17, -1. / 19, 1. / 21}
)

const (
	ln2To2 = math.Ln2 * math.Ln2
	ln2To4 = ln2To2 * ln2To2

	// Adding rounder to a number rounds it to a whole one, which the low bits of the sum hold.
	rounder = 0x1.8p52
	// Past ±floatOctaves, 2ᵗ is out of a float's range.
	floatOctaves = 160
	// rootHalfBits are those of √½.
	rootHalfBits = 0x3FE6A09E667F3BCD
	// cosinePhase is in half turns.
	cosinePhase = 0.5
)

func quickExp2(t float64) float64 {
	t = num.Clamp(t, -floatOctaves, floatOctaves)
	rounded := t + rounder
	fraction := t - (rounded - rounder)
	return math.Float64frombits(math.Float64bits(polynomial(fraction, quickExp2Series[:])) + math.Float64bits(rounded)<<52)
}

// quickLog2 takes a positive x apart into 2ⁿ·m with m near 1, of which log m = 2·atanh((m - 1)/(m + 1)).
func quickLog2(x float64) float64 {
	n := int64(math.Float64bits(x)-rootHalfBits) >> 52
	m := math.Float64frombits(math.Float64bits(x) - uint64(n)<<52)
	s := (m - 1) / (m + 1)
	return math.FMA(s, polynomial(s*s, quickLog2Series[:]), float64(n))
}

func quickExp(log2OfBase float64) quickForm {
	return func(x, _ float64) (float64, bool) { return quickExp2(float64(x * log2OfBase)), true }
}

func quickLog(logOf2 float64) quickForm {
	return func(x, _ float64) (float64, bool) { return quickLog2(x) * logOf2, x > 0 }
}

// quickPower returns |x|ʸ for an x that is not 0.
func quickPower(x, y float64) float64 { return quickExp2(float64(y * quickLog2(math.Abs(x)))) }

func quickPow(x, y float64) (float64, bool) {
	r := quickPower(x, y)
	if x < 0 && isOdd(y) {
		r = -r
	}
	return r, x > 0 || x < 0 && isWhole(y)
}

func quickRoot(x, n float64) (float64, bool) {
	return math.Copysign(quickPower(x, 1/n), x), n != 0 && (x > 0 || x < 0 && isOdd(n))
}

func quickTanh(x, _ float64) (float64, bool) {
	// Below this tanh x rounds to x, and the quotient would lose its digits.
	const linearTanh = 0x1p-13
	if math.Abs(x) < linearTanh {
		return x, true
	}
	e := quickExp2(float64(x * (2 * math.Log2E)))
	return (e - 1) / (e + 1), true
}

// fewTurns reports whether two doubles hold enough of π to reduce x.
func fewTurns(x float64) bool { return math.Abs(x) < 0x1p28 }

// quickSine returns sin(x + π·phase).
func quickSine(x, phase float64) float64 {
	rounded := math.FMA(x, 1/math.Pi, phase) + rounder
	halfTurns := rounded - rounder - phase
	r := math.FMA(halfTurns, -pi1, math.FMA(halfTurns, -pi0, x))
	sine := r * polynomial(r*r, quickSineSeries[:])
	return math.Float64frombits(math.Float64bits(sine) ^ math.Float64bits(rounded)<<63)
}

// quickLeg returns √(1 - x²).
func quickLeg(x float64) float64 { return math.Sqrt(math.FMA(-x, x, 1)) }

// quickAtan2 mirrors the point into the first octant, and measures from the nearer of its two sides.
func quickAtan2(y, x float64) float64 {
	const tanOfSixteenthTurn, tiny = math.Sqrt2 - 1, 0x1p-200
	low, high := min(math.Abs(x), math.Abs(y)), max(math.Abs(x), math.Abs(y), tiny)
	side := 0.0
	if low > high*tanOfSixteenthTurn {
		low, high, side = low-high, low+high, math.Pi/4
	}
	t := low / high
	a := math.FMA(t, polynomial(t*t, quickAtanSeries[:]), side)
	if math.Abs(y) > math.Abs(x) {
		a = math.Pi/2 - a
	}
	if math.Signbit(x) {
		a = math.Pi - a
	}
	return math.Copysign(a, y)
}
