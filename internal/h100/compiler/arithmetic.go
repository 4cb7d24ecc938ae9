package compiler

import (
	"math"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// value returns the number that a float constant is.
func (n *node) value() float64 {
	if n.t == ir.F32 {
		return float64(math.Float32frombits(uint32(n.imm)))
	}
	return math.Float64frombits(n.imm)
}

func (n *node) isFloat() bool { return n.isConstant() && n.t.IsFloat() }

func (n *node) isNaN() bool { return n.isFloat() && math.IsNaN(n.value()) }

func (n *node) isDenormal() bool {
	return n.isConstant() && n.t == ir.F32 && n.value() != 0 && math.Abs(n.value()) < leastNormal
}

// is reports whether the optimizer knows the node to be x, with its sign.
func (n *node) is(x float64) bool {
	return n.isKnown() && n.t.IsFloat() && n.value() == x && math.Signbit(n.value()) == math.Signbit(x)
}

// isPowerOfTwo reports whether the node is a constant by which floats are multiplied and divided exactly.
func (n *node) isPowerOfTwo() bool {
	fraction, exponent := math.Frexp(n.value())
	return n.isConstant() && math.Abs(fraction) == 0.5 && -125 <= exponent && exponent <= 127
}

func (b *builder) float(t ir.Type, x float64) *node {
	if t == ir.F32 {
		return b.constant(t, uint64(math.Float32bits(float32(x))))
	}
	return b.constant(t, math.Float64bits(x))
}

// plain is the form of an operator on values of type t.
func (b *builder) plain(t ir.Type) form {
	if t == ir.F32 && (b.FlushDenormals || b.UnsafeMath) {
		return flushes
	}
	return 0
}

// op returns the result of an operator, and opaque that of an intrinsic. It has the type of the last argument.
func (b *builder) op(op ir.Op, args ...*node) *node {
	t := args[len(args)-1].t
	return b.pure(operation{op: op, t: t, form: b.plain(t)}, args...)
}

func (b *builder) opaque(op ir.Op, args ...*node) *node {
	return b.pure(operation{op: op, t: args[len(args)-1].t, form: intrinsic}, args...)
}

func (b *builder) test(op ir.Op, x, y *node) *node {
	if op == ir.FLt && x == y {
		return b.constant(ir.Bool, 0)
	}
	return b.pure(operation{op: op, t: ir.Bool, form: b.plain(x.t)}, x, y)
}

func (b *builder) choose(condition, yes, no *node) *node {
	switch {
	case condition.isKnown() && condition.imm == 0:
		return no
	case condition.isKnown() || yes == no:
		return yes
	}
	return b.pure(operation{op: ir.Select, t: yes.t}, condition, yes, no)
}

// isTerm reports whether an instruction is a product that the front end may fuse with the sum it stands in.
func isTerm(in *ir.Instr) bool {
	const both = ir.Term | ir.Contract
	return in.Op == ir.FMul && in.Flags&(both|ir.Half) == both
}

// arithmetic returns the results of a pure instruction that takes or gives floats.
func (b *builder) arithmetic(in *ir.Instr, args []*node) []*node {
	if in.Op == ir.Call || in.Flags&ir.Half != 0 {
		return b.call(in, args)
	}
	return []*node{b.operator(in, args)}
}

func (b *builder) operator(in *ir.Instr, args []*node) *node {
	o := operationOf(in, 0)
	switch in.Op {
	case ir.FAdd, ir.FSub:
		return b.sourceSum(in, args)
	case ir.FMul:
		if in.Flags&ir.Contract == 0 {
			return b.roundedProduct(args[0], args[1])
		}
		return b.product(args[0], args[1])
	case ir.FDiv:
		return b.quotient(args[0], args[1])
	case ir.FNeg:
		return b.negative(args[0])
	case ir.Select:
		return b.choose(args[0], args[1], args[2])
	case ir.FEq, ir.FNe, ir.FLt, ir.FLe:
		return b.test(in.Op, args[0], args[1])
	case ir.Convert:
		return b.convert(in, args[0])
	case ir.Bitcast:
		if args[0].op == ir.Bitcast {
			return args[0].args[0]
		}
		return b.pure(o, args...)
	}
	return b.arguments(args, func(args []*node) []*node { return []*node{b.instruction(o, args)} })[0]
}

// instruction returns the result of a built-in function that is an operation of the IR.
func (b *builder) instruction(o operation, args []*node) *node {
	switch o.op {
	case ir.Sqrt:
		return b.sqrt(args[0])
	case ir.FMax:
		return b.maximum(args[0], args[1])
	case ir.FAbs:
		if x := args[0]; x.op == ir.FMul && x.isProduct() && x.args[0] == x.args[1] {
			return x // A square needs none, and so may be fused.
		}
	case ir.Ceil:
		o.form = b.plain(o.t)
	}
	o.form |= intrinsic
	return b.pure(o, args...)
}

// maximum is fmax. The assembler makes one saturation of it and a fmin with 1, which turns a NaN into 0.
func (b *builder) maximum(x, y *node) *node {
	if x.isConstant() {
		x, y = y, x
	}
	isOne := func(n *node) bool { return n.is(1) }
	if x.op == ir.FMin && y.isKnown() && y.value() == 0 && slices.ContainsFunc(x.args, isOne) {
		inner := x.args[1-slices.IndexFunc(x.args, isOne)]
		return b.clamp(inner, 0, 1)
	}
	return b.opaque(ir.FMax, x, y)
}

// sourceSum fuses a product that is written as a term, the left one if both are.
func (b *builder) sourceSum(in *ir.Instr, args []*node) *node {
	left, right := in.Args[0].Def, in.Args[1].Def
	signed := func(n *node) *node {
		if in.Op == ir.FSub {
			return b.negative(n)
		}
		return n
	}
	switch {
	case isTerm(left):
		if isTerm(right) {
			b.in = right
			factors := b.nodesOf(right.Args)
			args[1] = b.product(factors[0], factors[1])
			b.in = in
		}
		factors := b.nodesOf(left.Args)
		return b.fused(factors[0], factors[1], signed(args[1]))
	case isTerm(right):
		factors := b.nodesOf(right.Args)
		return b.fused(signed(factors[0]), factors[1], args[0])
	case in.Op == ir.FSub:
		return b.difference(args[0], args[1])
	}
	return b.sum(args[0], args[1])
}

// fused returns x·y + z.
func (b *builder) fused(x, y, z *node) *node {
	if x.isKnown() {
		x, y = y, x
	}
	switch {
	case b.Unoptimized:
	case y.is(1):
		return b.sum(x, z)
	case y.is(-1):
		return b.difference(z, x)
	}
	return b.op(ir.FMA, x, y, z)
}

func (b *builder) sum(x, y *node) *node {
	switch {
	case b.Unoptimized:
	case y.is(math.Copysign(0, -1)):
		return x
	case x.is(math.Copysign(0, -1)):
		return y
	case y.op == ir.FNeg:
		return withSignMoved(b.difference(x, y.args[0]))
	case x.op == ir.FNeg:
		return withSignMoved(b.difference(y, x.args[0]))
	}
	return b.op(ir.FAdd, x, y)
}

func (b *builder) difference(x, y *node) *node {
	switch {
	case b.Unoptimized:
	case y.isKnown() || y.op == ir.FNeg:
		return withSignMoved(b.sum(x, b.negative(y)))
	case x.is(math.Copysign(0, -1)):
		return b.negative(y)
	}
	return b.op(ir.FSub, x, y)
}

func withSignMoved(sum *node) *node {
	sum.signMoved = true
	return sum
}

func (b *builder) negative(x *node) *node {
	if x.op == ir.FNeg {
		return x.args[0]
	}
	return b.op(ir.FNeg, x)
}

func (b *builder) product(x, y *node) *node {
	if x.isKnown() {
		x, y = y, x
	}
	switch {
	case b.Unoptimized:
	case y.is(1):
		return x
	case y.is(-1):
		return b.negative(x)
	case x.op == ir.FNeg && y.isKnown():
		return b.product(x.args[0], b.negative(y))
	case x.op == ir.FNeg:
		return b.negative(b.product(x.args[0], y))
	case y.op == ir.FNeg:
		return b.negative(b.product(x, y.args[0]))
	}
	n := b.op(ir.FMul, x, y)
	if n.late && !x.isPowerOfTwo() && !y.isPowerOfTwo() && n.value() != x.value()*y.value() {
		// The generator may fuse the two before the assembler can multiply them.
		return b.withDoubt(n, doubtOfConstants)
	}
	return n
}

// roundedProduct is one that is never fused, unless a factor of 1 lets the assembler drop it.
func (b *builder) roundedProduct(x, y *node) *node { return b.opaque(ir.FMul, x, y) }

// quotient is the operator /.
func (b *builder) quotient(x, y *node) *node {
	switch {
	case b.Unoptimized:
	case x.isKnown() && y.isKnown():
		return b.foldedExactly(operation{op: ir.FDiv, t: x.t, form: b.plain(x.t)}, x, y)
	case y.isKnown() && y.isPowerOfTwo():
		return b.product(x, b.float(y.t, 1/y.value()))
	case x.op == ir.FNeg:
		return b.negative(b.quotient(x.args[0], y))
	case y.op == ir.FNeg && !x.isKnown():
		return b.negative(b.quotient(x, y.args[0]))
	}
	if x.t == ir.F64 || b.CorrectDivideSqrt {
		return b.splitting(assembler, b.pure(operation{op: ir.FDiv, t: x.t, flags: b.in.Flags & ir.InVector, form: b.plain(x.t)}, x, y))
	}
	return b.approximateQuotient(b.plain(x.t), x, y)
}

// approximateQuotient is PTX's div.full, or with the form unscaled its div.approx.
func (b *builder) approximateQuotient(f form, x, y *node) *node {
	o := operation{op: ir.FDiv, t: ir.F32, flags: b.in.Flags & ir.InVector, form: f | approximate}
	if b.Unoptimized {
		return b.pure(o, x, b.hidden(y))
	}
	if x.isConstant() && y.isConstant() {
		// The assembler divides by multiplying, as it does any other number by a constant.
		scale, reciprocal := constantReciprocal(o.form, float32(y.value()))
		return b.roundedProduct(b.roundedProduct(x, b.float(ir.F32, float64(scale))), b.float(ir.F32, float64(reciprocal)))
	}
	if y.isConstant() {
		b.remarkOnDivisor(y)
	}
	return b.pure(o, x, y)
}

func (b *builder) sqrt(x *node) *node {
	switch {
	case x.isKnown() && !b.Unoptimized:
		return b.foldedExactly(operation{op: ir.Sqrt, t: x.t}, x)
	case x.t == ir.F64 || b.CorrectDivideSqrt:
		return b.roundedSqrt(x)
	}
	return b.approximation(sqrtApprox, 0, x)
}

func (b *builder) roundedSqrt(x *node) *node { return b.splitting(assembler, b.opaque(ir.Sqrt, x)) }

// splitting notes that a stage gives a node branches of its own.
func (b *builder) splitting(s stage, n *node) *node {
	if n.origin == b.in && !n.isConstant() {
		n.splits = s
	}
	return n
}

func (b *builder) convert(in *ir.Instr, x *node) *node {
	o := operationOf(in, 0)
	o.form = b.plain(x.t) | b.plain(o.t)
	if x.t == ir.F64 && o.t == ir.F32 && o.imm == ir.ToNearestEven && !b.Unoptimized {
		if n := b.inSingles(x); n != nil {
			return n
		}
	}
	n := b.pure(o, x)
	if x.t.IsFloat() && !o.t.IsFloat() {
		b.doubtRange(in, x)
	}
	return n
}

// single returns the float that a double equals, or nil.
func (b *builder) single(x *node) *node {
	switch {
	case x.op == ir.Convert && x.args[0].t == ir.F32:
		return x.args[0]
	case x.isKnown() && math.Abs(x.value()) <= math.MaxFloat32 && float64(float32(x.value())) == x.value():
		return b.float(ir.F32, x.value())
	}
	return nil
}

// inSingles computes in floats what is computed in doubles from floats and then rounded to a float.
// It returns nil for anything else.
func (b *builder) inSingles(wide *node) *node {
	if n := b.single(wide); n != nil {
		return n
	}
	if wide.op == ir.FNeg {
		if n := b.inSingles(wide.args[0]); n != nil {
			return b.negative(n)
		}
	}
	if len(wide.args) != 2 || !wide.computed || wide.form&intrinsic != 0 {
		return nil
	}
	x, y := b.single(wide.args[0]), b.single(wide.args[1])
	if x == nil || y == nil {
		return nil
	}
	var n *node
	switch {
	case wide.op == ir.FAdd:
		n = b.sum(x, y)
	case wide.op == ir.FSub:
		n = b.difference(x, y)
	case wide.op == ir.FMul:
		n = b.product(x, y)
	case wide.op == ir.FDiv && b.plain(ir.F32) == 0:
		n = b.quotient(x, y)
	default:
		return nil
	}
	b.narrowed = append(b.narrowed, [2]*node{wide, n})
	return n
}
