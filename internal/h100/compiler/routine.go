package compiler

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/h100"
	"github.com/climage/climage/internal/kernel/mathlib"
	"github.com/climage/climage/internal/kernel/scalar"
)

// The calls that a rewritten kernel has, named after the instructions of PTX. Those of division
// take the divisor, and give a scale for the dividend and then a reciprocal.
const (
	approximateSuffix = ".approx"

	sqrtApprox  = "sqrt" + approximateSuffix
	rsqrtApprox = "rsqrt" + approximateSuffix
	exp2Approx  = "exp2" + approximateSuffix
	log2Approx  = "log2" + approximateSuffix
	sinApprox   = "sin" + approximateSuffix
	cosApprox   = "cos" + approximateSuffix
	divApprox   = "div" + approximateSuffix
	divFull     = "div.full"
)

// A routine is a function of the bits of a float. It has one of the two forms.
type routine struct {
	single func(x uint32) uint32
	pair   func(x uint32) (first, second uint32)
}

var routines = map[string]*routine{
	sqrtApprox: {single: sqrtOf}, rsqrtApprox: {single: rsqrtOf}, exp2Approx: {single: exp2Of}, log2Approx: {single: log2Of},
	sinApprox: {single: h100.Sin}, cosApprox: {single: h100.Cos},
	divApprox: {pair: shortReciprocal}, divFull: {pair: fullReciprocal},
}

// Routine finds the routine of a call that [Compile] adds. It returns nil for any other.
func Routine(in *ir.Instr) scalar.Routine {
	if r := routines[in.Name]; r != nil {
		return r
	}
	return nil
}

func (r *routine) Eval(x, _, _ uint64) (first, second uint64) {
	if r.pair == nil {
		return uint64(r.single(uint32(x))), 0
	}
	a, b := r.pair(uint32(x))
	return uint64(a), uint64(b)
}

func (r *routine) Run(c *mathlib.Call) {
	first, second := c.Results[0].Words, c.Results[1].Words
	for i, x := range c.Args[0].Words[:c.N] {
		if r.pair == nil {
			first[i] = r.single(x)
		} else {
			first[i], second[i] = r.pair(x)
		}
	}
}

// The special function unit flushes denormals, so the assembler scales them on the way in and out.
const (
	leastNormal   = 0x1p-126
	denormalScale = 0x1p24
)

func times32(x uint32, factor float32) uint32 {
	return math.Float32bits(math.Float32frombits(x) * factor)
}

func magnitude(x uint32) float32 { return math.Float32frombits(x << 1 >> 1) }

func sqrtOf(x uint32) uint32 {
	if magnitude(x) < leastNormal {
		return times32(h100.Sqrt(times32(x, denormalScale)), 0x1p-12)
	}
	return h100.Sqrt(x)
}

func rsqrtOf(x uint32) uint32 {
	if magnitude(x) < leastNormal {
		return times32(h100.Rsqrt(times32(x, denormalScale)), 0x1p12)
	}
	return h100.Rsqrt(x)
}

func exp2Of(x uint32) uint32 {
	if math.Float32frombits(x) < -126 {
		root := h100.Exp2(times32(x, 0.5))
		return times32(root, math.Float32frombits(root))
	}
	return h100.Exp2(x)
}

func log2Of(x uint32) uint32 {
	if magnitude(x) < leastNormal {
		return math.Float32bits(math.Float32frombits(h100.Log2(times32(x, denormalScale))) - 24)
	}
	return h100.Log2(x)
}

// divisorScale brings a divisor to where it is no denormal, and unless the form is unscaled, nor is its reciprocal.
func divisorScale(f form, divisor uint32) float32 {
	switch size := magnitude(divisor); {
	case size < leastNormal:
		return denormalScale
	case size > 1/leastNormal && f&unscaled == 0:
		return 0.25
	}
	return 1
}

func scaledReciprocal(f form, divisor uint32) (scale, reciprocal uint32) {
	s := divisorScale(f, divisor)
	return math.Float32bits(s), math.Float32bits(h100.Reciprocal(math.Float32frombits(divisor) * s))
}

func fullReciprocal(divisor uint32) (scale, reciprocal uint32) { return scaledReciprocal(0, divisor) }

func shortReciprocal(divisor uint32) (scale, reciprocal uint32) {
	return scaledReciprocal(unscaled, divisor)
}

// constantReciprocal is that of the assembler, which is correctly rounded.
func constantReciprocal(f form, divisor float32) (scale, reciprocal float32) {
	if f&flushes != 0 && magnitude(math.Float32bits(divisor)) < leastNormal {
		divisor *= 0
	}
	scale = divisorScale(f, math.Float32bits(divisor))
	return scale, 1 / float32(divisor*scale)
}
