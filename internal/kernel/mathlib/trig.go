package mathlib

import (
	"math"
	"math/bits"

	"github.com/climage/climage/internal/base/num"
)

// π in three doubles.
const (
	pi0 = 0x1.921fb54442d18p+1
	pi1 = 0x1.1a62633145c07p-53
	pi2 = math.Pi - pi0 - pi1
)

var (
	pi     = wide{pi0, pi1}
	halfPi = pi.scale(0.5)
	sixth  = third.scale(0.5)
)

// The Taylor series of the sine from x⁵, and of the cosine from x⁴.
var (
	sinSeries = []float64{
		1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800, 1. / 6227020800, -1. / 1307674368000,
		1. / 355687428096000, -1. / 121645100408832000,
	}
	cosSeries = []float64{
		1. / 24, -1. / 720, 1. / 40320, -1. / 3628800, 1. / 479001600, -1. / 87178291200,
		1. / 20922789888000, -1. / 6402373705728000,
	}
)

// twoOverPi is the bits of 2/π: a word before the point, and then those after it.
var twoOverPi = [...]uint64{
	0,
	0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041, 0xFE5163ABDEBBC561, 0xB7246E3A424DD2E0,
	0x06492EEA09D1921C, 0xFE1DEB1CB129A73E, 0xE88235F52EBB4484, 0xE99C7026B45F7E41, 0x3991D639835339F4,
	0x9C845F8BBDF9283B, 0x1FF897FFDE05980F, 0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D,
	0x7527BAC7EBE5F17B, 0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB,
}

// An angle is a number of quarter turns, of which the last two bits count, and a rest within about ±π/4.
type angle struct {
	quarters int64
	rest     wide
}

// fromRadians reduces a finite x.
func fromRadians(x float64) angle {
	if math.Abs(x) > 0x1p28 {
		return fromManyRadians(x)
	}
	n := math.RoundToEven(x * (2 / math.Pi))
	rest := widen(math.FMA(-n, pi0/2, x)) // which is exact
	return angle{int64(n), rest.sub(product(n, pi1/2)).plus(float64(-n * (pi2 / 2)))}
}

// fromManyRadians is the reduction of Payne and Hanek: x·2/π in fixed point, from only those bits of
// 2/π that give neither whole turns nor next to nothing.
func fromManyRadians(x float64) angle {
	significand, exponent := decompose(x)
	first := exponent - 2 + 64
	word, shift := first/64, first%64
	// turns has 192 bits, of which the first two count quarters.
	var turns [3]uint64
	var carry uint64
	for i := 2; i >= 0; i-- {
		digits := twoOverPi[word+i]<<shift | twoOverPi[word+i+1]>>(64-shift)
		high, low := bits.Mul64(significand, digits)
		turns[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	quarters := (turns[0] + 1<<61) >> 62
	turns[0] -= quarters << 62

	// The rest is signed. Pieces of 32 bits convert exactly, and sum exactly for as long as they cancel.
	rest := widen(float64(int32(turns[0] >> 32)))
	for i := 1; i < 6; i++ {
		piece := uint32(turns[i/2] >> (32 - 32*(i%2)))
		rest = rest.scale(0x1p32).plus(float64(piece))
	}
	rest = rest.scale(0x1p-190).mul(halfPi)
	if x < 0 {
		return angle{-int64(quarters), rest.neg()}
	}
	return angle{int64(quarters), rest}
}

// fromHalfTurns reduces π·x for a finite x.
func fromHalfTurns(x float64) angle {
	if math.Abs(x) >= 0x1p53 {
		return angle{}
	}
	n := math.RoundToEven(2 * x)
	return angle{int64(n), pi.times(math.FMA(n, -0.5, x))}
}

func (a angle) sin() wide {
	z := a.rest.mul(a.rest)
	var r wide
	if a.quarters&1 == 0 {
		series := sixth.neg().plus(float64(z.hi * polynomial(z.hi, sinSeries)))
		r = a.rest.add(a.rest.mul(z).mul(series))
	} else {
		series := sum(-0.5, float64(z.hi*polynomial(z.hi, cosSeries)))
		r = z.mul(series).plus(1)
	}
	if a.quarters&2 != 0 {
		return r.neg()
	}
	return r
}

func (a angle) cos() wide { return angle{a.quarters + 1, a.rest}.sin() }

func (a angle) tan() float64 { return a.sin().div(a.cos()).hi }

func sin(x float64) float64 {
	switch {
	case math.Abs(x) < negligible:
		return x
	case !num.Finite(x):
		return notANumber
	}
	return fromRadians(x).sin().hi
}

func cos(x float64) float64 {
	if !num.Finite(x) {
		return notANumber
	}
	return fromRadians(x).cos().hi
}

func tan(x float64) float64 {
	switch {
	case math.Abs(x) < negligible:
		return x
	case !num.Finite(x):
		return notANumber
	}
	return fromRadians(x).tan()
}

func sinpi(x float64) float64 {
	switch {
	case !num.Finite(x):
		return notANumber
	case isWhole(x):
		return math.Copysign(0, x)
	}
	return fromHalfTurns(x).sin().hi
}

func cospi(x float64) float64 {
	switch {
	case !num.Finite(x):
		return notANumber
	case isOdd(2 * x):
		return 0
	}
	return fromHalfTurns(x).cos().hi
}

func tanpi(x float64) float64 {
	if !num.Finite(x) || isWhole(2*x) {
		// The quotient has the zeros and infinities, with their signs, that the specification lists.
		return sinpi(x) / cospi(x)
	}
	return fromHalfTurns(x).tan()
}
