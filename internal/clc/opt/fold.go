package opt

import (
	"math/bits"

	"github.com/climage/climage/internal/clc/ir"
)

// is reports whether v is a constant with the low bits of want.
func is(v *ir.Value, want uint64) bool {
	return v.Def.Op == ir.Const && v.Def.Imm == want&v.Type.Mask()
}

func isConstant(v *ir.Value) bool { return v.Def.Op == ir.Const }

const allOnes = 1<<64 - 1

// negated returns the Bool that v is the negation of, or nil.
func negated(v *ir.Value) *ir.Value {
	if v.Type == ir.Bool && v.Def.Op == ir.Xor && is(v.Def.Args[1], 1) {
		return v.Def.Args[0]
	}
	return nil
}

// An algebra has the laws of an operation on integers.
type algebra struct {
	commutes, associates, idempotent bool
	// As the second argument, neutral gives the first, and absorbing gives itself.
	neutral, absorbing *uint64
}

var (
	zero, one, ones = new(uint64(0)), new(uint64(1)), new(uint64(allOnes))

	algebras = [ir.Get]algebra{
		ir.Add: {true, true, false, zero, nil}, ir.Mul: {true, true, false, one, zero},
		ir.And: {true, true, true, ones, zero}, ir.Or: {true, true, true, zero, ones}, ir.Xor: {true, true, false, zero, nil},
		ir.MinS: {true, true, true, nil, nil}, ir.MaxS: {true, true, true, nil, nil},
		ir.MinU: {true, true, true, ones, zero}, ir.MaxU: {true, true, true, zero, ones},
		ir.MulHighS: {commutes: true, absorbing: zero}, ir.MulHighU: {commutes: true, absorbing: zero},
		ir.Eq: {commutes: true}, ir.Ne: {commutes: true},
		ir.Sub: {neutral: zero}, ir.Shl: {neutral: zero}, ir.ShrS: {neutral: zero}, ir.ShrU: {neutral: zero},
		ir.DivS: {neutral: one, absorbing: zero}, ir.DivU: {neutral: one, absorbing: zero},
		ir.RemS: {absorbing: zero}, ir.RemU: {absorbing: zero},
	}
)

// fold returns a simpler value with the bits of a pure instruction's result, or nil. It may swap arguments.
func (s *simplifier) fold(in *ir.Instr) *ir.Value {
	switch {
	case in.Op == ir.Call || len(in.Args) == 0 || s.faithful && hasFreedom(in):
		return nil
	case in.Op == ir.Select:
		return s.foldSelect(in.Args[0], in.Args[1], in.Args[2])
	case in.Op == ir.Advance:
		return s.foldAdvance(in)
	case len(in.Args) == 1:
		return s.foldConversion(in)
	case in.Args[0].Type.IsFloat():
		return s.foldFloat(in)
	}
	if simpler := s.foldByLaws(in); simpler != nil {
		return simpler
	}
	if simpler := s.foldInteger(in.Op, in.Args[0], in.Args[1]); simpler != nil {
		return simpler
	}
	return s.inWords(in)
}

func (s *simplifier) foldByLaws(in *ir.Instr) *ir.Value {
	laws, x, y := &algebras[in.Op], in.Args[0], in.Args[1]
	if laws.commutes && !isConstant(y) && (isConstant(x) || x.ID > y.ID) {
		x, y = y, x
		in.Args[0], in.Args[1] = x, y
	}
	switch {
	case laws.neutral != nil && is(y, *laws.neutral), laws.idempotent && x == y:
		return x
	case laws.absorbing != nil && is(y, *laws.absorbing):
		return y
	case laws.associates && x.Def.Op == in.Op && isConstant(y) && isConstant(x.Def.Args[1]):
		return s.op(in.Op, x.Def.Args[0], s.op(in.Op, x.Def.Args[1], y))
	case isConstant(y) && choosesConstants(x):
		// OpenCL C turns each comparison into an integer, and often back.
		t, choice := in.Results[0].Type, x.Def.Args
		return s.op(ir.Select, choice[0], s.to(t, in.Op, choice[1], y), s.to(t, in.Op, choice[2], y))
	}
	return nil
}

func choosesConstants(v *ir.Value) bool {
	return v.Def.Op == ir.Select && isConstant(v.Def.Args[1]) && isConstant(v.Def.Args[2])
}

// opposites has the comparison that, with its arguments swapped, holds where another does not.
var opposites = map[ir.Op]ir.Op{
	ir.Eq: ir.Ne, ir.Ne: ir.Eq, ir.LtS: ir.LeS, ir.LeS: ir.LtS, ir.LtU: ir.LeU, ir.LeU: ir.LtU,
}

func (s *simplifier) foldInteger(op ir.Op, x, y *ir.Value) *ir.Value {
	if x == y {
		switch op {
		case ir.Sub, ir.Xor:
			return s.constant(x.Type, 0)
		case ir.Eq, ir.LeS, ir.LeU:
			return s.constant(ir.Bool, 1)
		case ir.Ne, ir.LtS, ir.LtU:
			return s.constant(ir.Bool, 0)
		}
	}
	c, constant := y.Constant()
	if !constant {
		return nil
	}
	power, exponent := bits.OnesCount64(c) == 1, uint64(bits.TrailingZeros64(c))
	switch {
	case op == ir.Sub:
		return s.with(ir.Add, x, -c)
	case op == ir.Xor && x.Type == ir.Bool && opposites[x.Def.Op] != 0:
		return s.to(ir.Bool, opposites[x.Def.Op], x.Def.Args[1], x.Def.Args[0])
	case op == ir.Mul && power:
		return s.with(ir.Shl, x, exponent)
	case op == ir.DivU && power:
		return s.with(ir.ShrU, x, exponent)
	case op == ir.RemU && power:
		return s.with(ir.And, x, c-1)
	case (op == ir.DivS || op == ir.RemS) && x.Type == ir.I32 && int32(c) > 1:
		return s.divideSigned(op, x, c)
	case op == ir.DivU && x.Type == ir.I32:
		return s.divideUnsigned(x, c)
	case op == ir.RemU && x.Type == ir.I32:
		return s.op(ir.Sub, x, s.op(ir.Mul, s.divideUnsigned(x, c), y))
	}
	return nil
}

// The two divisions by a constant multiply by its reciprocal, after Granlund and Montgomery.

func (s *simplifier) divideSigned(op ir.Op, x *ir.Value, divisor uint64) *ir.Value {
	if op == ir.RemS {
		return s.op(ir.Sub, x, s.with(ir.Mul, s.with(ir.DivS, x, divisor), divisor))
	}
	digits := uint64(bits.Len64(divisor - 1))
	if divisor == 1<<digits {
		roundUp := s.with(ir.ShrU, s.with(ir.ShrS, x, 31), 32-digits)
		return s.with(ir.ShrS, s.op(ir.Add, x, roundUp), digits)
	}
	high := s.op(ir.Add, x, s.with(ir.MulHighS, x, 1<<(31+digits)/divisor+1))
	return s.op(ir.Sub, s.with(ir.ShrS, high, digits-1), s.with(ir.ShrS, x, 31))
}

func (s *simplifier) divideUnsigned(x *ir.Value, divisor uint64) *ir.Value {
	digits := uint64(bits.Len64(divisor - 1))
	high := s.with(ir.MulHighU, x, (1<<digits-divisor)<<32/divisor+1)
	return s.with(ir.ShrU, s.op(ir.Add, high, s.with(ir.ShrU, s.op(ir.Sub, x, high), 1)), digits-1)
}

func (s *simplifier) foldSelect(condition, yes, no *ir.Value) *ir.Value {
	switch {
	case is(condition, 1) || yes == no:
		return yes
	case is(condition, 0):
		return no
	case negated(condition) != nil:
		return s.op(ir.Select, negated(condition), no, yes)
	case yes.Type != ir.Bool:
		return nil
	case is(yes, 1) || yes == condition:
		return s.op(ir.Or, condition, no)
	case is(no, 0) || no == condition:
		return s.op(ir.And, condition, yes)
	case is(yes, 0):
		return s.op(ir.And, s.with(ir.Xor, condition, 1), no)
	case is(no, 1):
		return s.op(ir.Or, s.with(ir.Xor, condition, 1), yes)
	}
	return nil
}

func (s *simplifier) foldAdvance(in *ir.Instr) *ir.Value {
	pointer, count := in.Args[0], in.Args[1]
	if is(count, 0) || in.Imm == 0 {
		return pointer
	}
	inner := pointer.Def
	if inner.Op != ir.Advance || !isConstant(count) || !isConstant(inner.Args[1]) {
		return nil
	}
	bytes := count.Def.Imm*in.Imm + inner.Args[1].Def.Imm*inner.Imm
	both := s.newInstr(ir.Advance, ir.I64, inner.Args[0], s.constant(ir.I64, bytes))
	both.Imm = 1
	return s.pure(both)[0]
}
