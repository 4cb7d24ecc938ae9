package lower

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// A family is one operation on each class of number.
type family struct{ signed, unsigned, float ir.Op }

func (f family) of(k types.Kind) ir.Op {
	switch {
	case k.IsFloat():
		return f.float
	case k.IsSigned():
		return f.signed
	}
	return f.unsigned
}

var operators = [...]family{
	typed.Add: {ir.Add, ir.Add, ir.FAdd},
	typed.Sub: {ir.Sub, ir.Sub, ir.FSub},
	typed.Mul: {ir.Mul, ir.Mul, ir.FMul},
	typed.Div: {ir.DivS, ir.DivU, ir.FDiv},
	typed.Rem: {signed: ir.RemS, unsigned: ir.RemU},
	typed.And: {signed: ir.And, unsigned: ir.And},
	typed.Or:  {signed: ir.Or, unsigned: ir.Or},
	typed.Xor: {signed: ir.Xor, unsigned: ir.Xor},
	typed.Shl: {signed: ir.Shl, unsigned: ir.Shl},
	typed.Shr: {signed: ir.ShrS, unsigned: ir.ShrU},
	typed.Eq:  {ir.Eq, ir.Eq, ir.FEq},
	typed.Ne:  {ir.Ne, ir.Ne, ir.FNe},
	typed.Lt:  {ir.LtS, ir.LtU, ir.FLt},
	typed.Le:  {ir.LeS, ir.LeU, ir.FLe},
}

var (
	minimum = family{ir.MinS, ir.MinU, ir.FMin}
	maximum = family{ir.MaxS, ir.MaxU, ir.FMax}
)

// isNarrow reports whether k is an integer that takes only a part of its I32.
func isNarrow(k types.Kind) bool { return types.Char <= k && k <= types.UShort }

// fit brings a result that was computed in a wider type back to the kind k.
func (l *lowerer) fit(x *ir.Value, k types.Kind) *ir.Value {
	switch {
	case k == types.Half:
		return l.To(ir.F32, ir.RoundHalf, x)
	case !isNarrow(k):
		return x
	case k.IsSigned():
		spare := l.Int(ir.I32, int64(32-k.Bits()))
		return l.Op(ir.ShrS, l.Op(ir.Shl, x, spare), spare)
	}
	return l.Op(ir.And, x, l.Bits(ir.I32, 1<<k.Bits()-1))
}

func (l *lowerer) flagged(op ir.Op, flags ir.Flags, args ...*ir.Value) *ir.Value {
	return l.Value(args[0].Type, &ir.Instr{Op: op, Flags: flags, Args: args})
}

// floatFlags returns the flags of an operation on floats of kind k.
func floatFlags(k types.Kind, contract bool) ir.Flags {
	var flags ir.Flags
	if contract {
		flags |= ir.Contract
	}
	if k == types.Half {
		flags |= ir.Half
	}
	return flags
}

func overflowFlags(k types.Kind) ir.Flags {
	if k.IsSigned() && !isNarrow(k) {
		return ir.NoOverflow
	}
	return 0
}

func (l *lowerer) unary(e *typed.Unary) value {
	k := e.Type().Scalar()
	x := l.expr(e.X).parts
	return vector(len(x), func(i int) *ir.Value {
		switch {
		case e.Op != typed.Neg:
			return l.fit(l.complement(x[i]), k)
		case k.IsFloat():
			return l.Op(ir.FNeg, x[i])
		}
		return l.fit(l.flagged(ir.Sub, overflowFlags(k), l.Int(x[i].Type, 0), x[i]), k)
	})
}

func (l *lowerer) complement(x *ir.Value) *ir.Value { return l.Op(ir.Xor, x, l.Int(x.Type, -1)) }

func (l *lowerer) binary(e *typed.Binary) value {
	k := e.Type().Scalar()
	op := operators[e.Op].of(k)
	var flags ir.Flags
	if k.IsFloat() {
		flags = floatFlags(k, e.Contract && op != ir.FDiv)
	} else if e.Op <= typed.Mul && !e.Wraps {
		flags = overflowFlags(k)
	}
	x, y := l.operands(e.X, e.Y)
	if op == ir.FDiv && len(x) > 1 {
		flags |= ir.InVector
	}
	if op == ir.FAdd || op == ir.FSub {
		markTerm(e.X, x)
		markTerm(e.Y, y)
	}
	return vector(len(x), func(i int) *ir.Value {
		right := y[i]
		if isNarrow(k) && (e.Op == typed.Shl || e.Op == typed.Shr) {
			right = l.Op(ir.And, right, l.Int(ir.I32, int64(k.Bits()-1)))
		}
		return l.fit(l.flagged(op, flags, x[i], right), k)
	})
}

// markTerm flags the components of an operand of a sum, if it is a product.
func markTerm(operand typed.Expr, parts []*ir.Value) {
	product, isBinary := operand.(*typed.Binary)
	if !isBinary || product.Op != typed.Mul {
		return
	}
	for _, part := range parts {
		if part.Def.Op == ir.FMul {
			part.Def.Flags |= ir.Term
		}
	}
}

func (l *lowerer) compare(e *typed.Compare) value {
	k := e.X.Type().Scalar()
	x, y := l.expr(e.X).parts, l.expr(e.Y).parts
	return vector(len(x), func(i int) *ir.Value { return l.answer(l.relation(e.Op, k, x[i], y[i]), e.Type()) })
}

func (l *lowerer) relation(op typed.Op, k types.Kind, x, y *ir.Value) *ir.Value {
	switch {
	case k == types.Bool:
		return l.relation(op, types.Int, l.choose(x, ir.I32, 1, 0), l.choose(y, ir.I32, 1, 0))
	case op == typed.Gt:
		return l.relation(typed.Lt, k, y, x)
	case op == typed.Ge:
		return l.relation(typed.Le, k, y, x)
	}
	return l.Test(operators[op].of(k), x, y)
}

// answer gives the outcome of a test as a component of type t: true is 1 in a scalar and −1 in a vector.
func (l *lowerer) answer(holds *ir.Value, t *types.Type) *ir.Value {
	switch t.Kind {
	case types.Bool:
		return holds
	case types.Vector:
		return l.choose(holds, typeOf(t.Scalar()), -1, 0)
	}
	return l.choose(holds, typeOf(t.Kind), 1, 0)
}

func (l *lowerer) choose(condition *ir.Value, t ir.Type, ifTrue, ifFalse int64) *ir.Value {
	return l.Op(ir.Select, condition, l.Int(t, ifTrue), l.Int(t, ifFalse))
}

// truth tests whether x is not 0.
func (l *lowerer) truth(x *ir.Value) *ir.Value {
	switch {
	case x.Type == ir.Bool:
		return x
	case x.Type.IsFloat():
		return l.Test(ir.FNe, x, l.Float(x.Type, 0))
	case isChoice(x, 1):
		return x.Def.Args[0]
	}
	return l.Test(ir.Ne, x, l.Int(x.Type, 0))
}

// topBit tests the highest bit of an integer of kind k.
func (l *lowerer) topBit(x *ir.Value, k types.Kind) *ir.Value {
	if isChoice(x, x.Type.Mask()) {
		return x.Def.Args[0]
	}
	if !k.IsSigned() {
		x = l.fit(x, k.Signed())
	}
	return l.Test(ir.LtS, x, l.Int(x.Type, 0))
}

// isChoice reports whether x is a Bool that was just turned into ifTrue or 0.
func isChoice(x *ir.Value, ifTrue uint64) bool {
	return x.Def.Op == ir.Select && isConstant(x.Def.Args[1], ifTrue) && isConstant(x.Def.Args[2], 0)
}

func isConstant(x *ir.Value, bits uint64) bool {
	got, ok := x.Constant()
	return ok && got == bits
}
