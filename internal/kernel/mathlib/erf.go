package mathlib

import "math"

var twoOverRootPi = widen(2).div(pi.sqrt())

// erfTail is where the Taylor series gives way to the continued fraction.
const erfTail = 2

// erfSeries sums 2/√π · Σ (-1)ⁿ x²ⁿ⁺¹ / (n!·(2n + 1)), with digits to spare for 1 - erf x.
func erfSeries(x float64) wide {
	step := product(x, -x)
	term := widen(1)
	total := term
	for n := 1; math.Abs(term.hi) > 0x1p-64; n++ {
		term = term.mul(step).div(widen(float64(n)))
		total = total.add(term.div(widen(float64(2*n + 1))))
	}
	return total.mul(twoOverRootPi).times(x)
}

// erfcFraction returns erfc x for x ≥ erfTail, as
//
//	2x/√π · exp(-x²) / (2x² + 1 - 1·2/(2x² + 5 - 3·4/(2x² + 9 - …)))
func erfcFraction(x float64) float64 {
	const depth, vanishes = 32, 28
	if x > vanishes {
		return 0
	}
	square := product(x, x)
	twice := square.scale(2)
	tail := 0.0
	for n := depth; n > 0; n-- {
		tail = float64((2*n-1)*2*n) / (twice.hi + float64(4*n+1) - tail)
	}
	return scaledExp(square.neg(), twoOverRootPi.times(x).div(twice.plus(1-tail)))
}

func erf(x float64) float64 {
	switch {
	case x == 0 || math.IsNaN(x):
		return x
	case math.Abs(x) < erfTail:
		return erfSeries(x).hi
	}
	return math.Copysign(1-erfcFraction(math.Abs(x)), x)
}

func erfc(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case x >= erfTail:
		return erfcFraction(x)
	case x <= -erfTail:
		return 2 - erfcFraction(-x)
	}
	return erfSeries(-x).plus(1).hi
}
