package h100

import (
	"math"
	"sync"
)

// Reciprocal is the instruction MUFU.RCP, which PTX calls rcp.approx.ftz. It flushes denormals, in and out.
// The top 7 bits of the significand pick a parabola, and the other 16 the point on it.
func Reciprocal(x float32) float32 {
	const roundingBias = 2023
	bits := math.Float32bits(x)
	exponent := int64(exponentOf(bits))
	sign := bits & signBit
	switch {
	case x != x:
		return math.Float32frombits(singles.nan)
	case exponent == 0:
		return math.Float32frombits(sign | exponentField)
	}
	c, offset := &Parabolas[bits>>16&0x7F], int64(bits&0xFFFF)
	// In 2^−24ths, from a half to 1. Added to the exponent field, a 1 carries into it.
	significand := (int64(c[0])<<13 - int64(c[1])*offset + int64(c[2])*int64(roughSquares()[uint16(offset)]) + roundingBias) >> 15
	result := (252-exponent)<<23 + significand
	if result < leadingOne {
		return math.Float32frombits(sign)
	}
	return math.Float32frombits(sign | uint32(result))
}

var roughSquares = sync.OnceValue(func() *[1 << 16]uint16 {
	table := new([1 << 16]uint16)
	for x := range table {
		table[x] = uint16(roughSquare(int64(x)))
	}
	return table
})

// roughSquare returns about x²/2^17 for a 16-bit x, as a squarer does that has no adders for the
// partial products below that.
func roughSquare(x int64) (sum int64) {
	for i := 9; i < 16; i++ {
		// Bit i times itself, and twice its product with the bits below it.
		row := (1<<(2*i) + x&(1<<i-1)<<(i+1)) >> 17
		sum += row * (x >> i & 1)
	}
	return sum
}
