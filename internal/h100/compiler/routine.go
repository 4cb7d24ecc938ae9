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
	minOrdered  = "min.f32"
	maxOrdered  = "max.f32"
)

// A routine is a function of the bits of one or two floats.
type routine struct {
	results int
	lane    func(x, y uint32) (first, second uint32)
}

func ofOne(f func(uint32) uint32) *routine {
	return &routine{1, func(x, _ uint32) (uint32, uint32) { return f(x), 0 }}
}

var routines = map[string]*routine{
	sqrtApprox: ofOne(sqrtOf), rsqrtApprox: ofOne(rsqrtOf), exp2Approx: ofOne(exp2Of), log2Approx: ofOne(log2Of),
	sinApprox: ofOne(h100.Sin), cosApprox: ofOne(h100.Cos),
	divApprox:  {2, func(x, _ uint32) (uint32, uint32) { return shortReciprocal(x) }},
	divFull:    {2, func(x, _ uint32) (uint32, uint32) { return fullReciprocal(x) }},
	minOrdered: {1, func(x, y uint32) (uint32, uint32) { return extreme(x, y, false), 0 }},
	maxOrdered: {1, func(x, y uint32) (uint32, uint32) { return extreme(x, y, true), 0 }},
}

// Routine finds the routine of a call that [Compile] adds. It returns nil for any other.
func Routine(in *ir.Instr) scalar.Routine {
	if r := routines[in.Name]; r != nil {
		return r
	}
	return nil
}

func (r *routine) Eval(x, y, _ uint64) (first, second uint64) {
	a, b := r.lane(uint32(x), uint32(y))
	return uint64(a), uint64(b)
}

func (r *routine) Run(c *mathlib.Call) {
	x, y := c.Args[0].Words[:c.N], c.Args[0].Words
	if r == routines[minOrdered] || r == routines[maxOrdered] {
		y = c.Args[1].Words
	}
	for i := range x {
		first, second := r.lane(x[i], y[i])
		c.Results[r.results-1].Words[i] = second
		c.Results[0].Words[i] = first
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

// extreme is fmin or fmax, with −0 less than +0.
func extreme(x, y uint32, larger bool) uint32 {
	a, b := math.Float32frombits(x), math.Float32frombits(y)
	switch {
	case a == b && larger:
		return x & y
	case a == b:
		return x | y
	case a != a || b == b && (a < b) == larger:
		return y
	}
	return x
}
