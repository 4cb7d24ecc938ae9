package check

import (
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

func (c *checker) conditional(x *syntax.Conditional) typed.Expr {
	cond := c.value(x.Cond)
	if x.Then != nil {
		return c.choose(x, cond, c.value(x.Then), c.value(x.Else))
	}
	// In GNU's a ?: b, a is computed once.
	if n, ok := cond.(*typed.Const); ok {
		return c.choose(x, n, constOf(n, n.T, n.Bits), c.value(x.Else))
	}
	declare, read := c.hold(cond)
	return sequence(c.choose(x, read(), read(), c.value(x.Else)), declare)
}

func (c *checker) choose(at positioned, cond, then, otherwise typed.Expr) typed.Expr {
	switch t := cond.Type(); {
	case anyInvalid(cond, then, otherwise):
		return invalid(at)
	case t.Scalar().IsFloat():
		return c.refuse(cond, "used type '%s' where floating point type is not allowed", t)
	case t.Kind == types.Vector:
		return c.chooseByComponent(at, cond, then, otherwise)
	case !isScalar(t):
		return c.refuse(cond, "used type '%s' where arithmetic or pointer type is required", t)
	}
	t := c.branchType(at, then, otherwise)
	if t.Kind == types.Invalid {
		return invalid(at)
	}
	result := &typed.Conditional{ExprOf: exprOf(at, t), Cond: c.convert(cond, boolType), Then: c.convert(then, t), Else: c.convert(otherwise, t)}
	switch known, ok := result.Cond.(*typed.Const); {
	case !ok:
		return result
	case known.Bits != 0:
		return result.Then
	}
	return result.Else
}

// branchType returns the type of a ?: with a scalar condition.
func (c *checker) branchType(at positioned, x, y typed.Expr) *types.Type {
	a, b := x.Type(), y.Type()
	switch {
	case a.Scalar().IsArithmetic() && b.Scalar().IsArithmetic():
		return c.commonType(at, a, b)
	case a.Kind == types.Vector || b.Kind == types.Vector:
	case a.Kind == types.Void || b.Kind == types.Void:
		return voidType
	case a.Kind == types.Pointer && c.isNull(y):
		return a
	case b.Kind == types.Pointer && c.isNull(x):
		return b
	case a.Kind == types.Pointer && b.Kind == types.Pointer:
		return c.commonPointer(at, a, b)
	case a.Kind == types.Pointer && b.Kind.IsInteger(), b.Kind == types.Pointer && a.Kind.IsInteger():
		c.warnf(at, "pointer/integer type mismatch in conditional expression ('%s' and '%s')", a, b)
		if a.Kind == types.Pointer {
			return a
		}
		return b
	case types.Same(a, b) && !isOpaque(a):
		return a
	}
	return c.refuseType(at, "incompatible operand types ('%s' and '%s')", a, b)
}

func (c *checker) commonPointer(at positioned, a, b *types.Type) *types.Type {
	if !spacesOverlap(a, b) {
		return c.refuseType(at, "conditional operator with the second and third operands of type '%s' and '%s' "+
			"which are pointers to non-overlapping address spaces", a, b)
	}
	elem := a.Elem
	if !types.Same(a.Elem, b.Elem) {
		if a.Elem.Kind != types.Void && b.Elem.Kind != types.Void {
			c.warnf(at, "pointer type mismatch ('%s' and '%s')", a, b)
		}
		elem = voidType
	}
	return types.PointerTo(elem.With(widerPointer(a, b).Elem.Space, a.Elem.Qualifiers|b.Elem.Qualifiers))
}

// chooseByComponent checks a ?: with a vector condition, which is select. Two scalar operands are
// not promoted there.
func (c *checker) chooseByComponent(at positioned, cond, then, otherwise typed.Expr) typed.Expr {
	mask, a, b := cond.Type(), then.Type(), otherwise.Type()
	var t *types.Type
	switch {
	case !a.Scalar().IsArithmetic() || !b.Scalar().IsArithmetic():
		return c.refuse(at, "incompatible operand types ('%s' and '%s')", a, b)
	case a.Kind == types.Vector || b.Kind == types.Vector:
		t = c.commonType(at, a, b)
	default:
		t = types.VectorOf(max(a.Kind, b.Kind, types.Char), mask.Width())
	}
	switch {
	case t.Kind == types.Invalid:
		return invalid(at)
	case t.Len != mask.Len:
		return c.refuse(at, "vector condition type '%s' and result type '%s' do not have the same number of elements", mask, t)
	case t.Size() != mask.Size():
		return c.refuse(at, "vector condition type '%s' and result type '%s' do not have elements of the same size", mask, t)
	}
	args := []typed.Expr{c.convert(otherwise, t), c.convert(then, t), cond}
	return &typed.Builtin{ExprOf: exprOf(at, t), Class: typed.Relational, Name: "select", Args: args}
}
