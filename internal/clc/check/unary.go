package check

import (
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

func (c *checker) unary(x *syntax.Unary) typed.Node {
	switch x.Op {
	case token.Inc, token.Dec:
		return c.increment(x, x.Op, x.X, false)
	case token.And:
		return c.addressOf(x, c.expr(x.X))
	case token.Mul:
		return c.deref(x, c.value(x.X))
	}
	v := c.value(x.X)
	t := v.Type()
	switch {
	case anyInvalid(v):
		return v
	case x.Op == token.Not && isScalar(t):
		return c.convert(c.values.Fold(&typed.Unary{ExprOf: exprOf(x, boolType), Op: typed.Not, X: c.convert(v, boolType)}), intType)
	case !t.Scalar().IsArithmetic(), x.Op == token.Tilde && t.Scalar().IsFloat():
		return c.refuse(x, "invalid argument type '%s' to unary expression", t)
	case x.Op == token.Not:
		return c.compareWithZero(x, typed.Eq, v)
	case x.Op == token.Add:
		return c.promote(v)
	case x.Op == token.Sub && t.Kind == types.Vector && t.Scalar() < types.Int:
		// Only a Binary can say that it wraps.
		return c.operation(x, typed.Sub, c.convert(constOf(x, intType, 0), t), v)
	}
	op := typed.Neg
	if x.Op == token.Tilde {
		op = typed.Complement
	}
	v = c.promote(v)
	return c.values.Fold(&typed.Unary{ExprOf: exprOf(x, v.Type()), Op: op, X: v})
}

func (c *checker) deref(at positioned, pointer typed.Expr) typed.Node {
	switch t := pointer.Type(); t.Kind {
	case types.Invalid:
		return pointer
	case types.Pointer:
		return &typed.Deref{PlaceOf: placeOf(at, t.Elem), Pointer: pointer}
	}
	return c.refuse(at, "indirection requires pointer operand ('%s' invalid)", pointer.Type())
}

func (c *checker) addressOf(at positioned, n typed.Node) typed.Expr {
	p, isPlace := n.(typed.Place)
	switch {
	case anyInvalid(n):
		return invalid(at)
	case isOpaque(n.Type()):
		return c.refuse(at, "invalid argument type '%s' to unary expression", n.Type())
	case !isPlace || c.isRvalue(p):
		return c.refuse(at, "cannot take the address of an rvalue of type '%s'", n.Type().Unqualified())
	}
	if element, ok := p.(*typed.Element); isComponent(p) || ok && element.X.Type().Kind == types.Vector {
		return c.refuse(at, "address of vector element requested")
	}
	return c.address(at, p, types.PointerTo(p.Type()))
}

// address returns a pointer of type t to the start of p. That touches no memory, so &a[n] may
// point past the end, and is arithmetic and no Element.
func (c *checker) address(at positioned, p typed.Place, t *types.Type) typed.Expr {
	switch p := p.(type) {
	case *typed.Deref:
		if types.Same(p.Pointer.Type(), t) {
			return p.Pointer
		}
		return &typed.Convert{ExprOf: exprOf(at, t), X: p.Pointer}
	case *typed.Element:
		return &typed.PointerAdd{ExprOf: exprOf(at, t), Pointer: c.address(at, p.X, t), Index: p.Index, Scale: p.T.Size()}
	}
	if v := variableOf(p); v != nil && c.unevaluated == 0 {
		v.AddressTaken = true
		c.mayChange(at, v)
	}
	return &typed.Addr{ExprOf: exprOf(at, t), Of: p}
}

// outermost returns the VarRef, Temp or Deref that p is a part of.
func outermost(p typed.Place) typed.Place {
	for {
		switch part := p.(type) {
		case *typed.Member:
			p = part.X
		case *typed.Element:
			p = part.X
		case *typed.Components:
			p = part.X
		default:
			return p
		}
	}
}

// variableOf returns the variable that p lies in, or nil if a pointer leads there.
func variableOf(p typed.Place) *typed.Var {
	switch p := outermost(p).(type) {
	case *typed.VarRef:
		return p.Var
	case *typed.Temp:
		return p.Var
	}
	return nil
}

// isRvalue reports whether p is a part of a value, such as f().x, and no lvalue in the source.
func (c *checker) isRvalue(p typed.Place) bool {
	t, ok := outermost(p).(*typed.Temp)
	return ok && c.rvalues[t]
}
