package mathlib

import (
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/clc/ir"
)

// A conversion is what a Convert or a RoundHalf does.
type conversion struct {
	from, to ir.Type
	// precision is that of the result, if it is a float.
	precision Precision
	unsigned  bool
	mode      ir.Rounding
}

func conversionOf(in *ir.Instr) conversion {
	c := conversion{
		from: in.Args[0].Type, to: in.Results[0].Type,
		precision: Float, unsigned: in.Flags&ir.Unsigned != 0, mode: in.Imm,
	}
	switch {
	case c.to == ir.F64:
		c.precision = Double
	case in.Op == ir.RoundHalf || in.Flags&ir.Half != 0:
		c.precision = Half
	}
	return c
}

func (c conversion) routine() *Routine {
	r := &Routine{longArgs: []bool{c.from.Bits() == 64}, longResults: []bool{c.to.Bits() == 64}}
	switch {
	case !c.from.IsFloat():
		r.scalar = c.fromInteger
	case !c.to.IsFloat():
		r.scalar = c.toInteger
	default:
		r.scalar = c.betweenFloats
	}
	return r
}

func (c conversion) source(x uint64) float64 {
	if c.from == ir.F64 {
		return doubleBits.value(x)
	}
	return floatBits.value(x)
}

// rounded returns the bits of x, which is no NaN, in the result's precision.
func (c conversion) rounded(x float64) uint64 {
	if c.precision == Double {
		return math.Float64bits(x)
	}
	return uint64(math.Float32bits(float32(formats[c.precision].round(x, c.mode))))
}

func (c conversion) fromInteger(n, _, _ uint64) (uint64, uint64) {
	negative := !c.unsigned && n>>(c.from.Bits()-1) != 0
	if negative {
		n = -n & c.from.Mask()
	}
	return c.rounded(formats[c.precision].roundInteger(negative, n, c.mode)), 0
}

// toInteger saturates, and gives 0 for a NaN.
func (c conversion) toInteger(x, _, _ uint64) (uint64, uint64) {
	digits := c.to.Bits()
	lowest := 0.0
	if !c.unsigned {
		digits--
		lowest = -powerOfTwo(digits)
	}
	whole := toWhole(c.source(x), c.mode)
	switch {
	case math.IsNaN(whole):
		return 0, 0
	case whole >= powerOfTwo(digits):
		return 1<<digits - 1, 0
	case whole < 0:
		return uint64(int64(max(whole, lowest))) & c.to.Mask(), 0
	}
	return uint64(whole), 0
}

// betweenFloats lets a NaN keep its sign and the top of its payload, and makes it quiet.
func (c conversion) betweenFloats(x, _, _ uint64) (uint64, uint64) {
	value := c.source(x)
	if !math.IsNaN(value) {
		return c.rounded(value), 0
	}
	const widening = 53 - 24
	if c.from == ir.F32 {
		x = x&floatBits.sign<<32 | x&(floatBits.sign-1)<<widening
	}
	payload := x & (doubleBits.quiet - 1)
	payload &^= 1<<(53-formats[c.precision].digits) - 1
	if c.to == ir.F64 {
		return x&doubleBits.sign | doubleBits.infinity | doubleBits.quiet | payload, 0
	}
	return x&doubleBits.sign>>32 | floatBits.infinity | floatBits.quiet | payload>>widening, 0
}

var (
	halfToBits   = wordRoutine(func(x uint32) uint32 { return uint32(num.PackHalf(x)) })
	halfFromBits = wordRoutine(func(h uint32) uint32 { return num.UnpackHalf(uint16(h)) })
)

func wordRoutine(f func(uint32) uint32) *Routine {
	return &Routine{
		longArgs: []bool{false}, longResults: []bool{false},
		scalar: func(x, _, _ uint64) (uint64, uint64) { return uint64(f(uint32(x))), 0 },
	}
}
