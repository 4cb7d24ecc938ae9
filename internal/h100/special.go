package h100

import (
	"math"
	"math/bits"
)

// The special function unit has the instructions MUFU.RSQ, SQRT, EX2, LG2, SIN and COS beside the
// reciprocal. They take and give the bits of floats, and flush denormals, in and out.

// The fields of a float.
const (
	fractionBits = 23

	exponentBias = 127
	infinityBits = exponentField
	oneBits      = exponentBias << fractionBits
)

// NaN is what every float instruction of the GPU gives for a NaN.
const NaN = signBit - 1

// A curve is a function of a fixed-point number, in pieces that are parabolas.
type curve struct {
	// bias is added to every piece, in 2^−40ths.
	bias int64
	// pieces holds the constant, linear and square coefficients, in units of 2^−26, 2^−17 and 2^−12.
	pieces [][3]int32
}

const (
	// pieceBits are the low bits of an argument, which give the point on a piece.
	pieceBits = 17
	// curveBits are the fraction bits of a curve's value.
	curveBits = 40
)

// at takes an argument in 2^−23rds.
func (c *curve) at(x uint32) int64 {
	piece, offset := &c.pieces[x>>pieceBits], x%(1<<pieceBits)
	square := int64(roughSquares()[uint16(offset>>1)])
	return int64(piece[0])<<14 + int64(piece[1])*int64(offset) + 2*int64(piece[2])*square + c.bias
}

func binade(x uint32) int32 { return int32(exponentOf(x)) - exponentBias }

func isFlushed(x uint32) bool { return x&infinityBits == 0 }

// scaled returns value·2^exponent for a curve's value from 1 to 2, cut to a float's digits.
func scaled(value int64, exponent int32) uint32 {
	return uint32((exponent+exponentBias-1)<<fractionBits) + uint32(value>>(curveBits-fractionBits))
}

// truncated returns a curve's value of any size, cut to a float's digits.
func truncated(value int64) uint32 {
	if value == 0 {
		return 0
	}
	zeros := bits.LeadingZeros64(uint64(value))
	return scaled(int64(uint64(value)<<zeros>>(63-curveBits)), int32(63-curveBits-zeros))
}

// halved splits a positive float into m·4^exponent, and returns the place of m on a curve from 1 to 4.
func halved(x uint32) (place uint32, exponent int32) {
	e := binade(x)
	return uint32(e&1)<<fractionBits | x&fractionField, e >> 1
}

// Sqrt is MUFU.SQRT.
func Sqrt(x uint32) uint32 {
	switch {
	case isFlushed(x):
		return x & signBit
	case x > infinityBits:
		return NaN
	case x == infinityBits:
		return x
	}
	place, exponent := halved(x)
	return scaled(squareRoot.at(place), exponent)
}

// Rsqrt is MUFU.RSQ.
func Rsqrt(x uint32) uint32 {
	switch {
	case isFlushed(x):
		return x&signBit | infinityBits
	case x > infinityBits:
		return NaN
	case x == infinityBits:
		return 0
	}
	place, exponent := halved(x)
	if place == 0 {
		return scaled(1<<curveBits, -exponent)
	}
	return scaled(2*inverseRoot.at(place), -exponent-1)
}

// fixed returns the low bits of |x|·2^shift, cut to a whole number.
func fixed(x uint32, shift int32) uint32 {
	significand := x&fractionField | leadingOne
	shift += binade(x) - fractionBits
	if shift < 0 {
		return significand >> -shift
	}
	return significand << shift
}

// Exp2 is MUFU.EX2.
func Exp2(x uint32) uint32 {
	const lowest, past = -126, 128
	switch value := math.Float32frombits(x); {
	case value != value:
		return NaN
	case value >= past:
		return infinityBits
	case value < lowest:
		return 0
	}
	power := int32(fixed(x, fractionBits))
	switch {
	case x&signBit == 0:
	case power&fractionField == 0:
		power = -power
	default:
		// A fraction is negated by inverting its bits.
		power = ^power
	}
	return scaled(powerOfTwo.at(uint32(power&fractionField)), power>>fractionBits)
}

// Log2 is MUFU.LG2.
func Log2(x uint32) uint32 {
	switch {
	case isFlushed(x):
		return signBit | infinityBits
	case x > infinityBits:
		return NaN
	case x == infinityBits:
		return x
	case x == oneBits:
		return 0
	}
	// The sum has 36 fraction bits, and is negated by inverting those.
	const dropped = 1<<(curveBits-36) - 1
	sum := int64(binade(x))<<curveBits + logarithm.at(x&fractionField)
	if sum < 0 {
		return signBit | truncated(^sum&^dropped)
	}
	return truncated(sum &^ dropped)
}

// Sin is MUFU.SIN after the multiplication that turns radians into turns, which PTX calls sin.approx.
func Sin(x uint32) uint32 { return wave(x, 0, x&signBit) }

// Cos is PTX's cos.approx.
func Cos(x uint32) uint32 { return wave(x, 1, 0) }

// wave returns the sine of |x| and some quarters of a turn, with its sign flipped by sign.
func wave(x, quarters, sign uint32) uint32 {
	if x&infinityBits == infinityBits {
		return NaN
	}
	const perRadian = float32(1 / (2 * math.Pi))
	// The product is exact in a double, and is then rounded toward zero.
	const spareDigits = 1<<(52-fractionBits) - 1
	product := float64(math.Float32frombits(x)) * float64(perRadian)
	turns := math.Float32bits(float32(math.Float64frombits(math.Float64bits(product) &^ spareDigits)))

	angle := fixed(turns, fractionBits+2) + quarters<<fractionBits
	quadrant := angle >> fractionBits
	if quadrant&1 != 0 {
		angle = ^angle
	}
	if quadrant&2 != 0 {
		sign ^= signBit
	}
	return sign | truncated(sine.at(angle&fractionField))
}
