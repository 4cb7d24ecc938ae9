package h100

import (
	"math"
	"math/bits"
)

// shortBits is the precision in which the H100 finds a level of detail.
const shortBits = 10

// shortFloat is the number m·2^e. Numbers that meet in an operation have equally many bits in m,
// unless they are 0.
type shortFloat struct {
	m int64
	e int
}

// cutFloat returns m·2^e, cut toward zero to a precision.
func cutFloat(m int64, e, precision int) shortFloat {
	if m == 0 {
		return shortFloat{}
	}
	length := bits.Len64(uint64(max(m, -m)))
	return shortFloat{cutBits(m<<precision, length), e + length - precision}
}

// widen returns x with 24 bits. A NaN or a denormal gives 0, and an infinity is only large.
func widen(x float32) shortFloat {
	e := exponentOf(math.Float32bits(x)) - lastBitBias
	return shortFloat{toFixed(x, -e), e}
}

// add returns x + y from an adder with one guard bit.
func (x shortFloat) add(y shortFloat, precision int) shortFloat {
	switch {
	case x.m == 0:
		return y
	case y.m == 0:
		return x
	}
	e := max(x.e, y.e)
	return cutFloat(cutBits(2*x.m, e-x.e)+cutBits(2*y.m, e-y.e), e-1, precision)
}

// scale returns x·factor/2^shift, with a bias added to the product before it is cut.
func (x shortFloat) scale(factor, bias int64, shift int) shortFloat {
	if x.m == 0 {
		return x
	}
	return cutFloat(x.m*factor+bias, x.e-shift, shortBits)
}

// times returns x·n from a multiplier that leaves out the partial products below bit 6, and adds
// a constant to make up for them.
func (x shortFloat) times(n int) shortFloat {
	a, b := cutFloat(max(x.m, -x.m), x.e, shortBits), cutFloat(int64(n), 0, shortBits)
	if a.m == 0 || b.m == 0 {
		return shortFloat{}
	}
	product := int64(7)
	for i := range shortBits {
		product += b.m >> i & 1 * (a.m << i >> 6)
	}
	if x.m < 0 {
		product = -product
	}
	return cutFloat(product, a.e+b.e+6, shortBits)
}

// less compares numbers that are not negative.
func (x shortFloat) less(y shortFloat) bool {
	if x.m == 0 || y.m == 0 || x.e == y.e {
		return x.m < y.m
	}
	return x.e < y.e
}

func (x shortFloat) max(y shortFloat) shortFloat {
	if x.less(y) {
		return y
	}
	return x
}

// log2 returns the logarithm in 1/256ths.
func (x shortFloat) log2() int64 {
	if x.m == 0 {
		return math.MinInt64
	}
	return int64(x.e+shortBits-1)*one + int64(logarithms[uint8(x.m>>1)])
}
