package check

import (
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

var operators = map[token.Kind]typed.Op{
	token.Add: typed.Add, token.Sub: typed.Sub, token.Mul: typed.Mul, token.Div: typed.Div, token.Rem: typed.Rem,
	token.And: typed.And, token.Or: typed.Or, token.Xor: typed.Xor, token.Shl: typed.Shl, token.Shr: typed.Shr,
	token.Eq: typed.Eq, token.Ne: typed.Ne, token.Lt: typed.Lt, token.Le: typed.Le, token.Gt: typed.Gt, token.Ge: typed.Ge,
	token.AndAnd: typed.And, token.OrOr: typed.Or,
}

func (c *checker) binaryExpr(x *syntax.Binary) typed.Expr {
	switch x.Op {
	case token.Comma:
		return c.comma(x, c.discarded(x.X), c.value(x.Y))
	case token.AndAnd, token.OrOr:
		return c.logical(x, operators[x.Op], c.value(x.X), c.value(x.Y))
	}
	return c.binary(x, operators[x.Op], c.value(x.X), c.value(x.Y))
}

func (c *checker) comma(at positioned, x, y typed.Expr) typed.Expr {
	if isOpaque(x.Type()) || isOpaque(y.Type()) {
		return c.invalidOperands(at, x, y)
	}
	if _, ok := x.(*typed.Const); ok {
		return y
	}
	return &typed.Comma{ExprOf: exprOf(at, y.Type()), X: x, Y: y}
}

func (c *checker) invalidOperands(at positioned, x, y typed.Node) typed.Expr {
	return c.refuse(at, "invalid operands to binary expression ('%s' and '%s')", x.Type(), y.Type())
}

// binary checks an arithmetic, bitwise, shift or comparison operator.
func (c *checker) binary(at positioned, op typed.Op, x, y typed.Expr) typed.Expr {
	a, b := x.Type(), y.Type()
	isComparison := op >= typed.Eq
	needsIntegers := op >= typed.Rem && op <= typed.Shr
	switch {
	case anyInvalid(x, y):
		return invalid(at)
	case (a.Kind == types.Pointer || b.Kind == types.Pointer) && isComparison:
		return c.comparePointers(at, op, x, y)
	case a.Kind == types.Pointer || b.Kind == types.Pointer:
		return c.pointerArithmetic(at, op, x, y)
	case !a.Scalar().IsArithmetic() || !b.Scalar().IsArithmetic(),
		needsIntegers && (a.Scalar().IsFloat() || b.Scalar().IsFloat()):
		return c.invalidOperands(at, x, y)
	case op == typed.Shl || op == typed.Shr:
		return c.shift(at, op, x, y)
	}
	t := c.commonType(at, a, b)
	if t.Kind == types.Invalid {
		return invalid(at)
	}
	x = c.convert(x, t)
	y = c.convert(y, t)
	if isComparison {
		return c.compare(at, op, x, y)
	}
	return c.operation(at, op, x, y)
}

// operation applies op to two values of one type.
func (c *checker) operation(at positioned, op typed.Op, x, y typed.Expr) typed.Expr {
	k := x.Type().Scalar()
	return c.values.Fold(&typed.Binary{
		ExprOf: exprOf(at, types.VectorOf(k, x.Type().Width())), Op: op, X: x, Y: y,
		Contract: c.contract && k.IsFloat(), Wraps: k == types.Char || k == types.Short,
	})
}

// commonType returns the type in which numbers or vectors of types a and b meet (section 6.4.6).
func (c *checker) commonType(at positioned, a, b *types.Type) *types.Type {
	vector, other := a, b
	if a.Kind != types.Vector {
		vector, other = b, a
	}
	switch {
	case vector.Kind != types.Vector:
		return types.Basic(commonKind(a.Kind, b.Kind))
	case other.Kind == types.Vector && !types.Same(a, b):
		return c.refuseType(at, "implicit conversions between vector types ('%s' and '%s') are not permitted", a, b)
	case other.Scalar() > vector.Scalar():
		return c.refuseType(at, "scalar operand type has greater rank than the type of the vector element. ('%s' and '%s')", a, b)
	}
	return types.VectorOf(vector.Scalar(), vector.Width())
}

func (c *checker) shift(at positioned, op typed.Op, x, y typed.Expr) typed.Expr {
	a, b := x.Type(), y.Type()
	switch {
	case b.Kind == types.Vector && a.Kind != types.Vector:
		return c.refuse(at, "requested shift is a vector of type '%s' but the first operand is not a vector ('%s')", b, a)
	case b.Kind == types.Vector && a.Len != b.Len:
		return c.refuse(at, "vector operands do not have the same number of elements ('%s' and '%s')", a, b)
	}
	x = c.promote(x)
	return c.operation(at, op, x, c.convert(y, x.Type()))
}

// compare compares two values of one type. The result is an int, or a vector of -1 and 0.
func (c *checker) compare(at positioned, op typed.Op, x, y typed.Expr) typed.Expr {
	if t := x.Type(); t.Kind == types.Vector {
		return &typed.Compare{ExprOf: exprOf(at, types.VectorOf(t.Scalar().Signed(), t.Width())), Op: op, X: x, Y: y}
	}
	return c.convert(c.values.Fold(&typed.Compare{ExprOf: exprOf(at, boolType), Op: op, X: x, Y: y}), intType)
}

func (c *checker) compareWithZero(at positioned, op typed.Op, x typed.Expr) typed.Expr {
	return c.compare(at, op, x, c.convert(constOf(at, intType, 0), x.Type()))
}

func (c *checker) logical(at positioned, op typed.Op, x, y typed.Expr) typed.Expr {
	a, b := x.Type(), y.Type()
	switch {
	case anyInvalid(x, y):
		return invalid(at)
	case isScalar(a) && isScalar(b):
		both := &typed.Logical{ExprOf: exprOf(at, boolType), Op: op, X: c.convert(x, boolType), Y: c.convert(y, boolType)}
		if first, ok := both.X.(*typed.Const); ok && (first.Bits != 0) == (op == typed.Or) {
			return c.convert(first, intType)
		}
		return c.convert(c.values.Fold(both), intType)
	case !a.Scalar().IsArithmetic() || !b.Scalar().IsArithmetic():
		return c.invalidOperands(at, x, y)
	}
	t := c.commonType(at, a, b)
	if t.Kind == types.Invalid {
		return invalid(at)
	}
	return c.operation(at, op, c.compareWithZero(at, typed.Ne, c.convert(x, t)), c.compareWithZero(at, typed.Ne, c.convert(y, t)))
}

func (c *checker) comparePointers(at positioned, op typed.Op, x, y typed.Expr) typed.Expr {
	a, b := x.Type(), y.Type()
	t := a
	switch {
	case !isScalar(a) || !isScalar(b) || a.Kind.IsFloat() || b.Kind.IsFloat():
		return c.invalidOperands(at, x, y)
	case a.Kind == types.Pointer && c.isNull(y):
	case b.Kind == types.Pointer && c.isNull(x):
		t = b
	case a.Kind != b.Kind:
		c.warnf(at, "comparison between pointer and integer ('%s' and '%s')", a, b)
		t = ulongType
	case !spacesOverlap(a, b):
		return c.refuse(at, "comparison between '%s' and '%s' which are pointers to non-overlapping address spaces", a, b)
	default:
		if !types.Same(a.Elem, b.Elem) && a.Elem.Kind != types.Void && b.Elem.Kind != types.Void {
			c.warnf(at, "comparison of distinct pointer types ('%s' and '%s')", a, b)
		}
		t = widerPointer(a, b)
	}
	return c.compare(at, op, c.convert(x, t), c.convert(y, t))
}

// widerPointer returns the one of two pointer types whose address space holds the other's.
func widerPointer(a, b *types.Type) *types.Type {
	if a.Elem.Space.Holds(b.Elem.Space) {
		return a
	}
	return b
}

func (c *checker) pointerArithmetic(at positioned, op typed.Op, x, y typed.Expr) typed.Expr {
	a, b := x.Type(), y.Type()
	switch {
	case op == typed.Add && a.Kind.IsInteger():
		return c.pointerAdd(at, y, x, 1)
	case op == typed.Add && b.Kind.IsInteger():
		return c.pointerAdd(at, x, y, 1)
	case op == typed.Sub && b.Kind.IsInteger():
		return c.pointerAdd(at, x, y, -1)
	case op != typed.Sub || a.Kind != b.Kind:
		return c.invalidOperands(at, x, y)
	case !spacesOverlap(a, b):
		return c.refuse(at, "arithmetic operation with operands of type '%s' and '%s' which are pointers to non-overlapping address spaces", a, b)
	case !types.Same(a.Elem, b.Elem):
		return c.refuse(at, "'%s' and '%s' are not pointers to compatible types", a, b)
	case !c.hasStride(at, a):
		return invalid(at)
	case a.Elem.Size() == 0:
		return c.refuse(at, "subtraction of pointers to type '%s' of zero size has undefined behavior", a.Elem)
	}
	t := widerPointer(a, b)
	return &typed.PointerDiff{ExprOf: exprOf(at, universe()["ptrdiff_t"].t), X: c.convert(x, t), Y: c.convert(y, t), Scale: a.Elem.Size()}
}

func (c *checker) pointerAdd(at positioned, pointer, index typed.Expr, sign int64) typed.Expr {
	t := pointer.Type()
	if !c.hasStride(at, t) {
		return invalid(at)
	}
	return &typed.PointerAdd{ExprOf: exprOf(at, t), Pointer: pointer, Index: c.convert(index, longType), Scale: sign * t.Elem.Size()}
}

// hasStride reports whether a pointer can be moved. One to void moves by bytes, as in GNU C.
func (c *checker) hasStride(at positioned, pointer *types.Type) bool {
	ok := pointer.Elem.IsComplete() || pointer.Elem.Kind == types.Void
	if !ok {
		c.errorf(at, "arithmetic on a pointer to an incomplete type '%s'", pointer.Elem)
	}
	return ok
}
