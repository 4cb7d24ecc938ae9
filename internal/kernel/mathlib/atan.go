package mathlib

import "math"

// A unit is the size of a radian in the unit of a result.
type unit wide

var (
	radians   = unit(widen(1))
	halfTurns = unit(widen(1).div(pi))
)

// atanOfQuarters has atan(i/4).
var atanOfQuarters = [...]wide{
	{},
	{0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
	{0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
	{0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
	{pi0 / 4, pi1 / 4},
}

// atanSeries is the Taylor series from x³.
var atanSeries = []float64{-1. / 3, 1. / 5, -1. / 7, 1. / 9, -1. / 11, 1. / 13, -1. / 15, 1. / 17, -1. / 19, 1. / 21}

// atanWide returns atan t for t in [0, 1].
func atanWide(t wide) wide {
	i := math.RoundToEven(4 * t.hi)
	nearest := float64(i / 4)
	u := t.plus(-nearest).div(t.times(nearest).plus(1))
	z := u.hi * u.hi
	return atanOfQuarters[int(i)].add(u.plus(float64(u.hi * z * polynomial(z, atanSeries))))
}

// direction returns the angle of the point (x, y), which is finite and is not the origin.
func (u unit) direction(y, x wide) float64 {
	below := math.Signbit(y.hi)
	if below {
		y = y.neg()
	}
	left := math.Signbit(x.hi)
	if left {
		x = x.neg()
	}
	var a wide
	if y.hi > x.hi {
		a = halfPi.sub(atanWide(x.div(y)))
	} else {
		a = atanWide(y.div(x))
	}
	if left {
		a = pi.sub(a)
	}
	size := math.Abs(a.mul(wide(u)).hi)
	if below {
		return -size
	}
	return size
}

func (u unit) atan2(y, x float64) float64 {
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return notANumber
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		x = besideInfinity(x)
		y = besideInfinity(y)
	case y == 0:
		x = math.Copysign(1, x)
	}
	scale := normalizer(max(math.Abs(x), math.Abs(y)))
	return u.direction(widen(float64(y*scale)), widen(float64(x*scale)))
}

// besideInfinity returns ±1 for an infinite x, and ±0 for a finite one.
func besideInfinity(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Copysign(1, x)
	}
	return math.Copysign(0, x)
}

func (u unit) atan(x float64) float64 { return u.atan2(x, 1) }

// otherLeg returns √(1 - x²).
func otherLeg(x float64) wide { return sum(1, -x).mul(sum(1, x)).sqrt() }

func (u unit) asin(x float64) float64 {
	if math.Abs(x) <= 1 {
		return u.direction(widen(x), otherLeg(x))
	}
	return notANumber
}

func (u unit) acos(x float64) float64 {
	if math.Abs(x) <= 1 {
		return u.direction(otherLeg(x), widen(x))
	}
	return notANumber
}
