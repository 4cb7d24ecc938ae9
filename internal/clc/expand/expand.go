// Package expand turns calls of the common and geometric functions, and of those that are only
// arithmetic, into the plain operations of the reference's arithmetic.
//
// It is a step of its own because each device has its own formulas. A profile's pass runs first,
// and this one takes the calls that it leaves.
package expand

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
)

// A formula gives a function's results.
type formula func(b *ir.Builder, args []*ir.Value) []*ir.Value

var formulas = map[string]formula{
	"mad":            scalar(mad),
	"native_divide":  scalar(operation(ir.FDiv)),
	"half_divide":    scalar(operation(ir.FDiv)),
	"native_sqrt":    scalar(operation(ir.Sqrt)),
	"half_sqrt":      scalar(operation(ir.Sqrt)),
	"native_recip":   scalar(recip),
	"half_recip":     scalar(recip),
	"mix":            scalar(mix),
	"step":           scalar(step),
	"smoothstep":     scalar(smoothstep),
	"sign":           scalar(sign),
	"degrees":        scalar(times(180 / math.Pi)),
	"radians":        scalar(times(math.Pi / 180)),
	"dot":            scalar(dot),
	"length":         scalar(length),
	"distance":       scalar(ofDifference(length)),
	"fast_length":    scalar(fastLength),
	"fast_distance":  scalar(ofDifference(fastLength)),
	"cross":          cross,
	"normalize":      normalize,
	"fast_normalize": fastNormalize,
}

// Call emits the formula of one instruction, if it has one. It suits [ir.Rewrite].
func Call(b *ir.Builder, in *ir.Instr) ([]*ir.Value, bool) {
	if in.Op != ir.Call || formulas[in.Name] == nil {
		return nil, false
	}
	return formulas[in.Name](b, in.Args), true
}

type scalarFormula func(b *ir.Builder, args []*ir.Value) *ir.Value

func scalar(f scalarFormula) formula {
	return func(b *ir.Builder, args []*ir.Value) []*ir.Value { return []*ir.Value{f(b, args)} }
}

func operation(op ir.Op) scalarFormula {
	return func(b *ir.Builder, args []*ir.Value) *ir.Value { return b.Op(op, args...) }
}

func recip(b *ir.Builder, args []*ir.Value) *ir.Value {
	return b.Op(ir.FDiv, b.Float(ir.F32, 1), args[0])
}

func mad(b *ir.Builder, args []*ir.Value) *ir.Value {
	return b.Op(ir.FAdd, b.Op(ir.FMul, args[0], args[1]), args[2])
}

func mix(b *ir.Builder, args []*ir.Value) *ir.Value {
	x, y, a := args[0], args[1], args[2]
	return b.Op(ir.FAdd, x, b.Op(ir.FMul, b.Op(ir.FSub, y, x), a))
}

func step(b *ir.Builder, args []*ir.Value) *ir.Value {
	edge, x := args[0], args[1]
	return b.Op(ir.Select, b.Test(ir.FLt, x, edge), b.Float(x.Type, 0), b.Float(x.Type, 1))
}

func smoothstep(b *ir.Builder, args []*ir.Value) *ir.Value {
	low, high, x := args[0], args[1], args[2]
	t := b.Op(ir.FDiv, b.Op(ir.FSub, x, low), b.Op(ir.FSub, high, low))
	t = b.Op(ir.FMin, b.Op(ir.FMax, t, b.Float(x.Type, 0)), b.Float(x.Type, 1))
	slope := b.Op(ir.FSub, b.Float(x.Type, 3), b.Op(ir.FAdd, t, t))
	return b.Op(ir.FMul, b.Op(ir.FMul, t, t), slope)
}

// sign keeps the sign of a zero, and gives 0 for a NaN.
func sign(b *ir.Builder, args []*ir.Value) *ir.Value {
	x := args[0]
	zero := b.Float(x.Type, 0)
	unit := b.Op(ir.CopySign, b.Float(x.Type, 1), x)
	otherwise := b.Op(ir.Select, b.Test(ir.FEq, x, zero), x, zero)
	return b.Op(ir.Select, b.Test(ir.FLt, zero, b.Op(ir.FAbs, x)), unit, otherwise)
}

func times(factor float64) scalarFormula {
	return func(b *ir.Builder, args []*ir.Value) *ir.Value {
		return b.Op(ir.FMul, args[0], b.Float(args[0].Type, factor))
	}
}
