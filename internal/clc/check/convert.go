package check

import (
	"fmt"
	"slices"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// isScalar reports whether t is a number or a pointer.
func isScalar(t *types.Type) bool { return t.Kind.IsArithmetic() || t.Kind == types.Pointer }

// convert changes the type of x, where the caller has made sure that it can be done.
func (c *checker) convert(x typed.Expr, t *types.Type) typed.Expr { return c.convertAt(x, x, t) }

func (c *checker) convertAt(at positioned, x typed.Expr, t *types.Type) typed.Expr {
	from := x.Type()
	t = t.Unqualified()
	switch {
	case from.Kind == types.Invalid || t.Kind == types.Invalid:
		return invalid(x)
	case types.Same(from, t):
		return x
	case t.Kind == types.Vector && from.Kind != types.Vector:
		return &typed.Splat{ExprOf: exprOf(at, t), X: c.convertAt(at, x, t.Elem)}
	case t.Kind == types.Pointer && isZero(x):
		return constOf(x, t, 0)
	case t.Kind == types.Pointer && from.Kind != types.Pointer,
		from.Kind == types.Pointer && t.Kind.IsInteger() && t.Kind != types.Bool && t.Kind != types.ULong:
		x = c.convertAt(at, x, ulongType)
	}
	// A comparison that is used as a condition need not pass through int.
	if inner, ok := x.(*typed.Convert); ok && t.Kind == types.Bool && from.Kind.IsInteger() && inner.X.Type().Kind == types.Bool {
		return inner.X
	}
	return c.values.Fold(&typed.Convert{ExprOf: exprOf(at, t), X: x})
}

// isZero reports whether x is the integer 0 or a null pointer.
func isZero(x typed.Expr) bool {
	n, ok := x.(*typed.Const)
	return ok && n.Bits == 0 && (n.T.Kind.IsInteger() || n.T.Kind == types.Pointer)
}

// isNull reports whether x is a null pointer constant: 0 or (void *)0.
func (c *checker) isNull(x typed.Expr) bool {
	t := x.Type()
	return isZero(x) && (t.Kind != types.Pointer || t.Elem.Kind == types.Void && t.Elem.Space == c.defaultPointee())
}

// promote widens an integer that is narrower than int.
func (c *checker) promote(x typed.Expr) typed.Expr {
	if k := x.Type().Kind; k.IsInteger() && k < types.Int {
		return c.convert(x, intType)
	}
	return x
}

// commonKind gives the usual arithmetic conversions. The kinds are in order of rank, and each
// signed one holds all the unsigned ones below it.
func commonKind(a, b types.Kind) types.Kind { return max(a, b, types.Int) }

// purpose words the errors of an implicit conversion. It takes the source and then the target type.
type purpose string

const (
	assigning    purpose = "assigning to '%[2]s' from %[3]s'%[1]s'"
	initializing purpose = "initializing '%[2]s' with an expression of %[3]stype '%[1]s'"
	passing      purpose = "passing '%[1]s' to parameter of %[3]stype '%[2]s'"
	returning    purpose = "returning '%[1]s' from a function with %[3]sresult type '%[2]s'"
)

func (p purpose) of(from, to *types.Type) string { return fmt.Sprintf(string(p), from, to, "") }

func (p purpose) incompatible(from, to *types.Type) string {
	adjective := "incompatible "
	if p == assigning {
		adjective += "type "
	}
	return fmt.Sprintf(string(p), from, to, adjective)
}

// assignable converts x as an assignment to an object of type t does.
func (c *checker) assignable(x typed.Expr, t *types.Type, p purpose) typed.Expr {
	from := x.Type()
	t = t.Unqualified()
	switch {
	case from.Kind == types.Invalid || t.Kind == types.Invalid:
	case types.Same(from, t) && t.Kind != types.Void:
	case from.Kind.IsArithmetic() && t.Kind.IsArithmetic(), from.Kind == types.Pointer && t.Kind == types.Bool:
	case from.Kind.IsArithmetic() && t.Kind == types.Vector:
		return c.splat(x, x, t)
	case t.Kind == types.Pointer && c.isNull(x):
	case t.Kind == types.Pointer && from.Kind == types.Pointer:
		if !c.pointerAssignable(x, t, p) {
			return invalid(x)
		}
	case t.Kind == types.Pointer && from.Kind.IsInteger():
		c.warnf(x, "incompatible integer to pointer conversion %s", p.of(from, t))
	case t.Kind.IsInteger() && from.Kind == types.Pointer:
		c.warnf(x, "incompatible pointer to integer conversion %s", p.of(from, t))
	case t.Kind == types.Event && from.Kind.IsInteger() && isZero(x):
		return constOf(x, t, 0)
	case t.Kind == types.Sampler && from.Kind.IsInteger():
		return c.samplerConstant(x)
	default:
		return c.refuse(x, "%s", p.incompatible(from, t))
	}
	return c.convert(x, t)
}

// splat widens a scalar in a cast or an assignment, where true sets all bits (section 6.4.2).
func (c *checker) splat(at positioned, x typed.Expr, t *types.Type) typed.Expr {
	if x.Type().Kind == types.Bool {
		x = c.values.Fold(&typed.Unary{ExprOf: exprOf(x, intType), Op: typed.Neg, X: c.convert(x, intType)})
	}
	return c.convertAt(at, x, t)
}

func (c *checker) pointerAssignable(x typed.Expr, t *types.Type, p purpose) bool {
	from, to := x.Type().Elem, t.Elem
	involvesVoid := from.Kind == types.Void || to.Kind == types.Void
	switch {
	case !to.Space.Holds(from.Space):
		c.errorf(x, "%s changes address space of pointer", p.of(x.Type(), t))
		return false
	case nestedSpacesDiffer(from, to):
		c.errorf(x, "%s changes address space of nested pointer", p.of(x.Type(), t))
		return false
	case !involvesVoid && from.Kind.IsInteger() && from.Kind != to.Kind && from.Kind.Unsigned() == to.Kind.Unsigned():
		c.warnf(x, "%s converts between pointers to integer types with different sign", p.of(x.Type(), t))
	case !involvesVoid && (!types.Same(from, to) || from.Is(types.Atomic) != to.Is(types.Atomic)):
		c.warnf(x, "incompatible pointer types %s", p.of(x.Type(), t))
	case from.Qualifiers&^to.Qualifiers&^types.Atomic != 0:
		c.warnf(x, "%s discards qualifiers", p.of(x.Type(), t))
	}
	return true
}

func nestedSpacesDiffer(a, b *types.Type) bool {
	for ; a.Kind == types.Pointer && b.Kind == types.Pointer; a, b = a.Elem, b.Elem {
		if a.Elem.Space != b.Elem.Space {
			return true
		}
	}
	return false
}

func (c *checker) samplerConstant(x typed.Expr) typed.Expr {
	n := c.constantOf(x, "a sampler must be a parameter or a compile-time constant")
	switch {
	case n == nil:
		return invalid(x)
	case n.T.Size() != 4:
		return c.refuse(x, "sampler_t initialization requires 32-bit integer, not '%s'", n.T)
	}
	return &typed.Sampler{ExprOf: exprOf(x, types.Basic(types.Sampler)), Bits: uint32(n.Bits), Decl: x.Pos()}
}

func (c *checker) cast(x *syntax.Cast) typed.Expr {
	t := c.typeName(x.Type)
	if t.Kind == types.Void {
		return c.convertAt(x, c.discarded(x.X), voidType)
	}
	operand := c.value(x.X)
	// (int4)(b) is a vector literal and no cast, so true is 1 there.
	if _, isLiteral := x.X.(*syntax.Paren); isLiteral && t.Kind == types.Vector && operand.Type().Kind.IsArithmetic() {
		return c.convertAt(x, operand, t)
	}
	return c.castValue(x, operand, t)
}

func (c *checker) castValue(at positioned, x typed.Expr, t *types.Type) typed.Expr {
	from := x.Type()
	t = t.Unqualified()
	switch {
	case from.Kind == types.Invalid || t.Kind == types.Invalid || t.Kind == types.Void:
	case t.Kind == types.Half && !c.enabled[fp16]:
		return c.refuse(at, "casting to type '%s' is not allowed", t)
	case t.Kind == types.Pointer && from.Kind == types.Pointer:
		return c.castPointer(at, x, t)
	case types.Same(from, t):
	case t.Kind == types.Event || t.Kind == types.Sampler:
		return c.assignable(x, t, initializing)
	case t.Kind == types.Union && t.IsComplete():
		return c.castToUnion(at, x, t)
	case t.Kind == types.Vector && from.Kind.IsArithmetic():
		return c.splat(at, x, t)
	case t.Kind == types.Vector && from.Kind == types.Vector:
		return c.refuse(at, "invalid conversion between ext-vector type '%s' and '%s'", t, from)
	case t.Kind == types.Vector || from.Kind == types.Vector:
		return c.refuse(at, "invalid conversion between vector type and scalar type ('%s' to '%s')", from, t)
	case !isScalar(t):
		return c.refuse(at, "used type '%s' where arithmetic or pointer type is required", t)
	case !isScalar(from):
		return c.refuse(x, "operand of type '%s' where arithmetic or pointer type is required", from)
	case t.Kind == types.Pointer && from.Kind.IsFloat():
		return c.refuse(x, "operand of type '%s' cannot be cast to a pointer type", from)
	case from.Kind == types.Pointer && t.Kind.IsFloat():
		return c.refuse(x, "pointer cannot be cast to type '%s'", t)
	}
	return c.convertAt(at, x, t)
}

func (c *checker) castPointer(at positioned, x typed.Expr, t *types.Type) typed.Expr {
	switch {
	case !spacesOverlap(x.Type(), t) && !c.isNull(x):
		return c.refuse(at, "casting '%s' to type '%s' changes address space of pointer", x.Type(), t)
	case isZero(x):
		return constOf(at, t, 0)
	}
	// Even between compatible types, since a typedef may change the alignment.
	return &typed.Convert{ExprOf: exprOf(at, t), X: x}
}

// spacesOverlap reports whether two pointers can point to the same object.
func spacesOverlap(a, b *types.Type) bool {
	return a.Elem.Space.Holds(b.Elem.Space) || b.Elem.Space.Holds(a.Elem.Space)
}

// castToUnion is GNU's way to make a union from the value of one of its members.
func (c *checker) castToUnion(at positioned, x typed.Expr, t *types.Type) typed.Expr {
	if !slices.ContainsFunc(t.Record.Fields, func(f *types.Field) bool { return types.Same(f.Type, x.Type()) }) {
		return c.refuse(at, "cast to union type from type '%s' not present in union", x.Type())
	}
	return c.load(c.temp(at, "temporary", t, &typed.Init{Zero: true, Parts: []typed.Part{{Value: x}}}))
}
