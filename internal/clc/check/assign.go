package check

import (
	"math/bits"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/token"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

func (c *checker) assign(x *syntax.Assign) typed.Expr {
	target := c.target(x, c.expr(x.X))
	value := c.value(x.Y)
	switch {
	case target == nil || anyInvalid(value):
		return invalid(x)
	case x.Op != token.Assign:
		return c.update(x, operators[x.Op.Operator()], target, value, false)
	}
	t := target.Type().Unqualified()
	return &typed.Assign{ExprOf: exprOf(x, t), To: target, Value: c.assignable(value, t, assigning)}
}

func (c *checker) increment(at positioned, op token.Kind, operand syntax.Expr, postfix bool) typed.Expr {
	target := c.target(at, c.expr(operand))
	if target == nil {
		return invalid(at)
	}
	verb, operation := "increment", typed.Add
	if op == token.Dec {
		verb, operation = "decrement", typed.Sub
	}
	t := target.Type()
	if !isScalar(t) && !t.Scalar().IsInteger() {
		return c.refuse(at, "cannot %s value of type '%s'", verb, t.Unqualified())
	}
	// A char has the lowest rank, so it suits any vector.
	return c.update(at, operation, target, constOf(at, types.Basic(types.Char), 1), postfix)
}

func (c *checker) update(at positioned, op typed.Op, target typed.Place, operand typed.Expr, postfix bool) typed.Expr {
	t := target.Type().Unqualified()
	value := c.binary(at, op, &typed.Old{ExprOf: exprOf(target, t)}, operand)
	switch {
	case anyInvalid(value):
		return value
	case operand.Type().Kind == types.Pointer || value.Type().Width() != t.Width():
		return c.invalidOperands(at, target, operand)
	}
	return &typed.Update{ExprOf: exprOf(at, t), To: target, Value: c.convert(value, t), Postfix: postfix}
}

// target returns n as a place that can be stored to, or nil after an error.
func (c *checker) target(at positioned, n typed.Node) typed.Place {
	p, isPlace := n.(typed.Place)
	t := n.Type()
	components, _ := p.(*typed.Components)
	switch {
	case t.Kind == types.Invalid:
	case isOpaque(t):
		c.errorf(at, "a variable of type '%s' cannot be assigned", t.Unqualified())
	case !isPlace || c.isRvalue(p):
		c.errorf(at, "expression is not assignable")
	case t.Kind == types.Array:
		c.errorf(at, "array type '%s' is not assignable", t)
	case !t.IsComplete():
		c.errorf(at, "incomplete type '%s' is not assignable", t)
	case t.Is(types.Const) && variableOf(p) != nil:
		c.errorf(at, "cannot assign to variable '%s' with const-qualified type '%s'", variableOf(p).Name, t)
	case t.Is(types.Const) || t.Space == types.Constant:
		c.errorf(at, "read-only variable is not assignable")
	case t.IsRecord() && c.records[t.Record].hasConst:
		c.errorf(at, "cannot assign to lvalue with const-qualified data member")
	case t.Is(types.Atomic):
		c.errorf(at, "an object of type '%s' can only be accessed through the atomic functions", t)
	case components != nil && hasDuplicates(components.Indices):
		c.errorf(at, "vector is not assignable (contains duplicate components)")
	case components == nil && !c.usableHalf(t):
		c.errorf(at, "assigning directly to pointer to type '%s' requires %s. Use vector data store builtin functions instead", t, fp16)
	default:
		if v := variableOf(p); v != nil {
			v.Assigned = true
			c.mayChange(at, v)
		}
		return p
	}
	return nil
}

// mayChange refuses a variable at program scope that a kernel could write to. Each launch starts
// from the program's text, so what one stored there would be lost to the next.
func (c *checker) mayChange(at positioned, v *typed.Var) {
	if v.Type.Space == types.Global && !v.Type.Is(types.Const) && c.unevaluated == 0 {
		c.unsupported(at, v.Name, lastingVariables)
		c.log.Notef(v.Pos, "declare it const if it never changes")
	}
}

func hasDuplicates(indices []int) bool {
	var seen uint
	for _, i := range indices {
		seen |= 1 << i
	}
	return bits.OnesCount(seen) < len(indices)
}
