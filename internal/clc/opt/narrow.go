package opt

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
)

// OpenCL C counts work-items in 64 bits, and a literal such as 0.5 is a double. The rules here do
// such arithmetic in 32 bits where that gives the same result.

// searchDepth bounds how far back a rule looks.
const searchDepth = 6

// natural reports whether an I32 is sure to be no less than 0.
func natural(v *ir.Value, depth int) bool {
	in := v.Def
	arg := func(i int) bool { return depth > 0 && natural(in.Args[i], depth-1) }
	switch in.Op {
	case ir.Const:
		return int32(in.Imm) >= 0
	case ir.And, ir.MaxS, ir.MinU:
		return arg(1) || arg(0)
	case ir.MinS, ir.Or, ir.Xor:
		return arg(1) && arg(0)
	case ir.ShrS, ir.DivU, ir.RemS:
		return arg(0)
	case ir.ShrU:
		return arg(0) || isConstant(in.Args[1]) && in.Args[1].Def.Imm%32 != 0
	}
	return ir.GlobalID <= in.Op && in.Op <= ir.WorkDim
}

// word returns the I32 that an I64 is the signed extension of, or nil.
func (s *simplifier) word(v *ir.Value) *ir.Value {
	switch {
	case v.Def.Op == ir.ExtendS:
		return v.Def.Args[0]
	case v.Type == ir.I64 && isConstant(v) && v.Def.Imm == uint64(int32(v.Def.Imm)):
		return s.constant(ir.I32, v.Def.Imm)
	}
	return nil
}

// inWords does an operation on two extended I32s before it extends them.
func (s *simplifier) inWords(in *ir.Instr) *ir.Value {
	x, y := s.word(in.Args[0]), s.word(in.Args[1])
	if x == nil || y == nil {
		return nil
	}
	switch in.Op {
	case ir.Eq, ir.Ne, ir.LtS, ir.LeS, ir.LtU, ir.LeU:
		return s.to(ir.Bool, in.Op, x, y)
	case ir.And, ir.Or, ir.Xor, ir.MinS, ir.MaxS, ir.MinU, ir.MaxU, ir.RemS:
	case ir.DivS, ir.DivU, ir.RemU:
		if !natural(x, searchDepth) || !natural(y, searchDepth) {
			return nil
		}
	case ir.ShrS, ir.ShrU:
		if !natural(x, searchDepth) || !isConstant(y) || y.Def.Imm >= 32 {
			return nil
		}
	default:
		return nil
	}
	return s.to(ir.I64, ir.ExtendS, s.op(in.Op, x, y))
}

// narrows reports whether the low half of v follows from I32s and constants, by arithmetic on low halves.
func narrows(v *ir.Value, depth int) bool {
	in := v.Def
	switch in.Op {
	case ir.Const, ir.ExtendS, ir.ExtendU:
		return true
	case ir.Shl:
		return isConstant(in.Args[1]) && in.Args[1].Def.Imm < 32 && depth > 0 && narrows(in.Args[0], depth-1)
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor:
		return depth > 0 && narrows(in.Args[0], depth-1) && narrows(in.Args[1], depth-1)
	}
	return false
}

func (s *simplifier) foldConversion(in *ir.Instr) *ir.Value {
	x, t := in.Args[0], in.Results[0].Type
	from := x.Def
	switch {
	case choosesConstants(x):
		each := func(c *ir.Value) *ir.Value { return s.retyped(in, t, c) }
		return s.op(ir.Select, from.Args[0], each(from.Args[1]), each(from.Args[2]))
	case in.Op == ir.Bitcast && from.Op == ir.Bitcast, in.Op == ir.FNeg && from.Op == ir.FNeg:
		return from.Args[0]
	case in.Op == ir.ExtendU && natural(x, searchDepth):
		return s.to(ir.I64, ir.ExtendS, x)
	case in.Op == ir.Narrow && (from.Op == ir.ExtendS || from.Op == ir.ExtendU):
		return from.Args[0]
	case in.Op == ir.Narrow && narrows(x, searchDepth):
		return s.op(from.Op, s.to(ir.I32, ir.Narrow, from.Args[0]), s.to(ir.I32, ir.Narrow, from.Args[1]))
	case in.Op != ir.Convert:
		return nil
	case from.Op == ir.ExtendS && (in.Flags&ir.Unsigned == 0 || natural(from.Args[0], searchDepth)):
		in.Flags &^= ir.Unsigned
		return s.retyped(in, t, from.Args[0])
	case x.Type == ir.F64 && t == ir.F32 && in.Imm == ir.ToNearestEven && in.Flags&ir.Half == 0 && !s.faithful:
		// A double has over twice a float's digits, so these operations may be rounded twice.
		if from.Op == ir.FAdd || from.Op == ir.FSub || from.Op == ir.FMul || from.Op == ir.FDiv {
			return s.inSingles(from, ir.F32)
		}
	}
	return nil
}

// retyped gives the result of an instruction like in, for another argument.
func (s *simplifier) retyped(in *ir.Instr, t ir.Type, x *ir.Value) *ir.Value {
	other := s.newInstr(in.Op, t, x)
	other.Imm, other.Flags = in.Imm, in.Flags
	return s.pure(other)[0]
}

// single returns the F32 that an F64 equals, or nil.
func (s *simplifier) single(v *ir.Value) *ir.Value {
	if v.Def.Op == ir.Convert && v.Def.Args[0].Type == ir.F32 {
		return v.Def.Args[0]
	}
	value := math.Float64frombits(v.Def.Imm)
	if isConstant(v) && math.Abs(value) <= math.MaxFloat32 && float64(float32(value)) == value {
		return s.constant(ir.F32, uint64(math.Float32bits(float32(value))))
	}
	return nil
}

func (s *simplifier) inSingles(in *ir.Instr, t ir.Type) *ir.Value {
	x, y := s.single(in.Args[0]), s.single(in.Args[1])
	if x == nil || y == nil {
		return nil
	}
	return s.to(t, in.Op, x, y)
}

func (s *simplifier) foldFloat(in *ir.Instr) *ir.Value {
	x, y := in.Args[0], in.Args[1]
	if x.Type == ir.F64 && in.Results[0].Type == ir.Bool {
		return s.inSingles(in, ir.Bool)
	}
	if in.Op != ir.FDiv || x.Type != ir.F32 || !isConstant(y) {
		return nil
	}
	divisor := math.Float32frombits(uint32(y.Def.Imm))
	fraction, exponent := math.Frexp(float64(divisor))
	exactReciprocal := math.Abs(fraction) == 0.5 && -120 < exponent && exponent < 120
	if exactReciprocal {
		return s.with(ir.FMul, x, uint64(math.Float32bits(1/divisor)))
	}
	return nil
}
