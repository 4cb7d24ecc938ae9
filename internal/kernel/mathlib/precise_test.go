package mathlib

import (
	"math"
	"math/big"
	"sync"
)

// A precise number has so many bits that plain series and identities give a double's worth of any
// function. None of it shares code or constants with the package.
type precise struct{ *big.Float }

const preciseBits = 192

func exactly(x float64) precise { return precise{new(big.Float).SetPrec(preciseBits).SetFloat64(x)} }

func (a precise) with(bits uint) precise { return precise{new(big.Float).SetPrec(bits).Set(a.Float)} }
func (a precise) add(b precise) precise  { return precise{new(big.Float).Add(a.Float, b.Float)} }
func (a precise) sub(b precise) precise  { return precise{new(big.Float).Sub(a.Float, b.Float)} }
func (a precise) mul(b precise) precise  { return precise{new(big.Float).Mul(a.Float, b.Float)} }
func (a precise) div(b precise) precise  { return precise{new(big.Float).Quo(a.Float, b.Float)} }
func (a precise) plus(x float64) precise { return a.add(exactly(x)) }
func (a precise) over(n int) precise     { return a.div(precise{big.NewFloat(float64(n))}) }
func (a precise) neg() precise           { return precise{new(big.Float).Neg(a.Float)} }
func (a precise) abs() precise           { return precise{new(big.Float).Abs(a.Float)} }
func (a precise) sqrt() precise          { return precise{new(big.Float).Sqrt(a.Float)} }
func (a precise) shift(n int) precise    { return precise{new(big.Float).SetMantExp(a.Float, n)} }
func (a precise) exponent() int          { return a.MantExp(nil) }

func (a precise) double() float64 {
	x, _ := a.Float64()
	return x
}

// trunc returns the whole part, also as an integer.
func (a precise) trunc() (precise, *big.Int) {
	n, _ := a.Int(nil)
	return precise{new(big.Float).SetPrec(a.Prec()).SetInt(n)}, n
}

// series adds up terms, each made from the last, until they no longer count.
func series(first precise, next func(term precise, n int) precise) precise {
	total := first
	for n, term := 1, first; term.Sign() != 0 && term.exponent() > total.exponent()-int(total.Prec()); n++ {
		term = next(term, n)
		total = total.add(term)
	}
	return total
}

// oddPowers returns x + step·x/3 + step²·x/5 + ….
func oddPowers(x, step precise) precise {
	power := x
	return series(x, func(_ precise, n int) precise {
		power = power.mul(step)
		return power.over(2*n + 1)
	})
}

// longPi has enough bits to reduce the largest double, by Machin's formula.
var longPi = sync.OnceValue(func() precise {
	arccot := func(n int) precise {
		x := exactly(1).with(1400).over(n)
		return oddPowers(x, x.mul(x).neg())
	}
	return arccot(5).shift(4).sub(arccot(239).shift(2))
})

func precisePi() precise { return longPi().with(preciseBits) }

var preciseLn2 = sync.OnceValue(func() precise { return oddPowers(exactly(1).over(3), exactly(1).over(9)).shift(1) })

func (a precise) expm1() precise {
	if math.Abs(a.double()) > 1 {
		return a.exp().plus(-1)
	}
	return series(a, func(term precise, n int) precise { return term.mul(a).over(n + 1) })
}

// exp stops far past the range of doubles.
func (a precise) exp() precise {
	if x := a.double(); math.Abs(x) > 1e4 {
		a = exactly(math.Copysign(1e4, x))
	}
	whole, n := a.div(preciseLn2()).trunc()
	return a.sub(whole.mul(preciseLn2())).expm1().plus(1).shift(int(n.Int64()))
}

func (a precise) log1p() precise {
	if x := a.double(); x < -0.4 || x > 0.6 {
		return a.plus(1).log()
	}
	s := a.div(a.plus(2))
	return oddPowers(s, s.mul(s)).shift(1)
}

func (a precise) log() precise {
	n := a.mul(exactly(1.5)).exponent() - 1
	return a.shift(-n).plus(-1).log1p().add(preciseLn2().mul(exactly(float64(n))))
}

// sinPi returns sin(π·a).
func (a precise) sinPi() precise {
	whole, n := a.plus(math.Copysign(0.5, a.double())).trunc()
	r := a.sub(whole).with(preciseBits).mul(precisePi())
	step := r.mul(r).neg()
	sine := series(r, func(term precise, n int) precise { return term.mul(step).over(2 * n * (2*n + 1)) })
	if n.Bit(0) == 1 {
		return sine.neg()
	}
	return sine
}

func (a precise) cosPi() precise { return a.with(1400).plus(0.5).sinPi() }
func (a precise) tanPi() precise { return a.sinPi().div(a.cosPi()) }

// atan halves the angle three times.
func (a precise) atan() precise {
	for range 3 {
		a = a.div(a.mul(a).plus(1).sqrt().plus(1))
	}
	return oddPowers(a, a.mul(a).neg()).shift(3)
}

func (a precise) atan2(x precise) precise {
	halfTurn := precisePi()
	if a.Signbit() {
		halfTurn = halfTurn.neg()
	}
	switch x.Sign() {
	case 0:
		return halfTurn.shift(-1)
	case -1:
		return a.div(x).atan().add(halfTurn)
	}
	return a.div(x).atan()
}

func (a precise) leg() precise { return a.neg().plus(1).mul(a.plus(1)).sqrt() }

// erf sums x·e^(-x²)·2/√π·Σ (2x²)ⁿ/(1·3·…·(2n + 1)), with bits to spare for 1 - erf x.
func (a precise) erf() precise {
	const saturated = 28
	if x := a.double(); math.Abs(x) > saturated {
		return exactly(math.Copysign(1, x))
	}
	bits := uint(preciseBits + 1.5*a.mul(a).double())
	a = a.with(bits)
	square := a.mul(a)
	sum := series(a, func(term precise, n int) precise { return term.mul(square).shift(1).over(2*n + 1) })
	growth := series(exactly(1).with(bits), func(term precise, n int) precise { return term.mul(square).over(n) })
	return sum.div(growth).shift(1).div(longPi().with(bits).sqrt())
}

// gamma is the integral up to a limit past which the rest vanishes: Lˣ·e⁻ᴸ·Σ Lⁿ/(x·(x + 1)·…·(x + n)).
func (a precise) gamma() precise {
	if a.Sign() < 0 {
		return precisePi().div(a.sinPi().mul(a.neg().plus(1).gamma()))
	}
	limit := exactly(90 + 2*a.double())
	sum := series(exactly(1).div(a), func(term precise, n int) precise { return term.mul(limit).div(a.plus(float64(n))) })
	return sum.mul(limit.log().mul(a).sub(limit).exp())
}

// rest returns what is left of a after taking away a whole number of b: toward zero, or the nearest.
func (a precise) rest(b precise, nearest bool) (precise, *big.Int) {
	a = a.with(2400)
	whole, n := a.div(b).trunc()
	rest := a.sub(whole.mul(b))
	order := rest.abs().shift(1).Cmp(b.abs().Float)
	if nearest && (order > 0 || order == 0 && n.Bit(0) == 1) {
		sign := a.Sign() * b.Sign()
		return rest.sub(b.over(sign)), n.Add(n, big.NewInt(int64(sign)))
	}
	return rest, n
}
