package check

import (
	"cmp"
	"math"
	"strconv"

	"github.com/climage/climage/internal/clc/constant"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

func boolConst(at positioned, b bool) typed.Expr {
	if b {
		return constOf(at, boolType, 1)
	}
	return constOf(at, boolType, 0)
}

// intLit gives a constant the first type that holds it, as in C99 6.4.4.1.
func (c *checker) intLit(x *syntax.IntLit) typed.Expr {
	n := constOf(x, ulongType, x.Value)
	first := types.Int
	if x.Longs > 0 {
		first = types.Long
	}
	for k := first; k <= types.ULong; k++ {
		allowed := k.IsSigned() != x.Unsigned || !k.IsSigned() && !x.Decimal
		if allowed && fits(n, k) {
			n.T = types.Basic(k)
			return n
		}
	}
	c.warnf(x, "integer literal is too large to be represented in a signed integer type, interpreting as unsigned")
	return n
}

func (c *checker) floatLit(x *syntax.FloatLit) typed.Expr {
	k := types.Double
	if x.Suffix == 'l' {
		c.reserved(x, k)
	}
	switch {
	case x.Suffix == 'h' && !c.enabled[fp16]:
		return c.refuse(x, "half precision constant requires %s", fp16)
	case x.Suffix == 'h':
		k = types.Half
	case x.Suffix == 'f' || c.SinglePrecisionConstant:
		k = types.Float
	case !c.Supported[fp64]:
		c.warnf(x, "double precision constant requires %s, casting to single precision", fp64)
		k = types.Float
	}
	precision := 64
	if k == types.Float {
		precision = 32
	}
	// The parser has checked the form, so an error here is one of range, and gives infinity.
	f, _ := strconv.ParseFloat(x.Text, precision)
	bits := constant.FloatBits(k, f)
	if math.IsInf(constant.Float(k, bits), 0) {
		c.warnf(x, "magnitude of floating-point constant too large for type '%s'", k)
	}
	return constOf(x, types.Basic(k), bits)
}

func (c *checker) stringLit(at positioned, text string) typed.Node {
	t := types.ArrayOf(types.Basic(types.Char).With(types.Constant, 0), int64(len(text))+1)
	ref := c.unnamedStatic(at, "string literal", t, &typed.Init{})
	copy(ref.Var.Data, text)
	return ref
}

func (c *checker) vectorLit(x *syntax.VectorLit) typed.Expr {
	t := c.typeName(x.Type)
	if t.Kind == types.Vector {
		return c.compose(x, t.Unqualified(), x.Elems)
	}
	operand := c.discarded(x.Elems[0])
	for _, next := range x.Elems[1:] {
		operand = c.comma(next, operand, c.value(next))
	}
	return c.castValue(x, operand, t)
}

// compose builds a vector of type t from scalars, which are converted, and vectors, which are not.
func (c *checker) compose(at positioned, t *types.Type, elements []syntax.Expr) typed.Expr {
	parts := make([]typed.Expr, len(elements))
	width := 0
	for i, element := range elements {
		if list, ok := element.(*syntax.InitList); ok {
			parts[i] = cmp.Or[typed.Expr](c.braces(t.Elem, list).value, constOf(list, t.Elem, 0))
		} else {
			part := c.value(element)
			parts[i] = c.assignable(part, types.VectorOf(t.Elem.Kind, part.Type().Width()), initializing)
		}
		width += parts[i].Type().Width()
	}
	switch {
	case anyInvalid(parts...):
		return invalid(at)
	case width < t.Width():
		return c.refuse(at, "too few elements in vector initialization (expected %d elements, have %d)", t.Width(), width)
	case width > t.Width():
		return c.refuse(at, "excess elements in vector initializer (expected %d elements, have %d)", t.Width(), width)
	}
	return &typed.Compose{ExprOf: exprOf(at, t), Parts: parts}
}

func (c *checker) compoundLit(x *syntax.CompoundLit) typed.Node {
	t := c.typeName(x.Type)
	lasting := c.body == nil && (t.Space == types.Constant || t.Space == types.Global && c.has(globalVariables))
	switch {
	case t.Kind == types.Invalid:
		return invalid(x)
	case isOpaque(t) || !c.usableHalf(t) || !t.IsComplete() && !isUnsized(t):
		return c.refuse(x, "a compound literal cannot have type '%s'", t)
	case !lasting && t.Space != types.NoSpace && t.Space != types.Private:
		return c.refuse(x, "compound literal in function scope may not be qualified with an address space")
	}
	t, init := c.initializer(t, x.Init)
	if !init.Zero && anyInvalid(init.Parts[0].Value) || t.Kind == types.Invalid {
		return invalid(x)
	}
	if lasting {
		return c.unnamedStatic(x, "compound literal", t, init)
	}
	return c.temp(x, "compound literal", t, init)
}
