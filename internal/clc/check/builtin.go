package check

import (
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/constant"
	"github.com/climage/climage/internal/clc/signature"
	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// builtinCall converts the arguments for the overload that was chosen, and builds the call.
func (c *checker) builtinCall(at positioned, o *signature.Overload, given []typed.Expr, described []signature.Arg) typed.Expr {
	var args, dropped []typed.Expr
	for i, p := range o.Params {
		arg := c.assignable(given[i], p.TypeFor(described[i]), passing)
		switch {
		case anyInvalid(arg):
			return arg
		case p.Dropped:
			dropped = append(dropped, arg)
		case p.Splat:
			args = append(args, c.convert(arg, types.VectorOf(p.Type.Kind, o.Result.Width())))
		default:
			args = append(args, arg)
		}
	}
	result := c.builtinForm(at, o, args)
	for _, arg := range slices.Backward(dropped) {
		result = c.comma(at, arg, result)
	}
	return result
}

func (c *checker) builtinForm(at positioned, o *signature.Overload, args []typed.Expr) typed.Expr {
	call := &typed.Builtin{
		ExprOf: exprOf(at, o.Result), Class: o.Class, Name: o.Name, Args: args,
		Width: o.Width, Rounding: o.Rounding, Contract: c.contract,
	}
	switch o.Form {
	case signature.Conversion:
		if types.Same(args[0].Type(), o.Result) {
			return args[0]
		}
		return c.values.Fold(&typed.Convert{ExprOf: call.ExprOf, X: args[0], Rounding: o.Rounding, Saturate: o.Saturate})
	case signature.CompareExchange:
		return c.compareExchange(call)
	case signature.FlagSet:
		call.Args = append(call.Args, constOf(at, intType, 1))
	case signature.FlagClear:
		call.Args = append(call.Args, constOf(at, intType, 0))
	case signature.Plain:
		return call
	}
	call.T = call.Args[1].Type()
	return c.convert(call, o.Result)
}

// compareExchange writes atomic_compare_exchange(object, expected, desired) with atomic_cmpxchg.
// It compares bits, so floats go as integers.
func (c *checker) compareExchange(call *typed.Builtin) typed.Expr {
	word := types.Basic(call.Args[2].Type().Kind.Signed())
	toWord := func(p typed.Expr) typed.Expr {
		elem := p.Type().Elem
		return c.convert(p, types.PointerTo(word.With(elem.Space, elem.Qualifiers)))
	}
	holdPointer, pointer := c.hold(toWord(call.Args[1]))
	target := func() typed.Place { return c.deref(call, pointer()).(typed.Place) }
	holdExpected, expected := c.hold(c.load(target()))
	call.T = word
	call.Args = []typed.Expr{toWord(call.Args[0]), expected(), c.reinterpret(call, call.Args[2], word)}
	holdOld, old := c.hold(call)
	equal := func(op typed.Op) typed.Expr { return c.convert(c.compare(call, op, old(), expected()), boolType) }
	store := &typed.Eval{StmtAt: stmtAt(call), X: &typed.Assign{ExprOf: call.ExprOf, To: target(), Value: old()}}
	onFailure := &typed.If{StmtAt: stmtAt(call), Cond: equal(typed.Ne), Then: &typed.Block{StmtAt: stmtAt(call), List: []typed.Stmt{store}}}
	return sequence(equal(typed.Eq), holdPointer, holdExpected, holdOld, onFailure)
}

// floatConstants are clang's functions with which headers spell INFINITY and NAN.
var floatConstants = map[string]struct {
	kind  types.Kind
	value float64
}{
	"__builtin_inff": {types.Float, math.Inf(1)}, "__builtin_huge_valf": {types.Float, math.Inf(1)},
	"__builtin_inf": {types.Double, math.Inf(1)}, "__builtin_huge_val": {types.Double, math.Inf(1)},
	"__builtin_nanf": {types.Float, math.NaN()}, "__builtin_nan": {types.Double, math.NaN()},
}

var spaceFunctions = map[string]types.Space{
	"to_global": types.Global, "to_local": types.Local, "to_private": types.Private, "get_fence": types.NoSpace,
}

// specialCall checks a call of a built-in that no signature describes. It returns nil for other names.
func (c *checker) specialCall(x *syntax.Call, name string) typed.Expr {
	if f, ok := floatConstants[name]; ok {
		return c.floatConstant(x, f.kind, f.value)
	}
	if space, ok := spaceFunctions[name]; ok && c.has(genericSpace) {
		return c.spaceCall(x, name, space)
	}
	if target, ok := strings.CutPrefix(name, "as_"); ok {
		return c.asType(x, target)
	}
	switch {
	case name == "printf" && c.Version >= 120:
		return c.printf(x)
	case name == "__builtin_expect" && c.hasArguments(x, 2):
		args := c.arguments(x.Args)
		return c.comma(x, c.assignable(args[1], longType, passing), c.assignable(args[0], longType, passing))
	case name == "__builtin_assume" && c.hasArguments(x, 1):
		c.typeOf(x.Args[0])
		return c.convert(constOf(x, intType, 0), voidType)
	}
	return nil
}

func (c *checker) floatConstant(x *syntax.Call, k types.Kind, value float64) typed.Expr {
	want := 0
	if math.IsNaN(value) {
		want = 1
	}
	if !c.hasArguments(x, want) {
		return invalid(x)
	}
	for _, arg := range x.Args {
		if text, ok := unparen(arg).(*syntax.StringLit); !ok || text.Value != "" {
			return c.refuse(arg, "a NaN's payload must be \"\" here; the function nan takes others")
		}
	}
	return constOf(x, types.Basic(k), constant.FloatBits(k, value))
}

func (c *checker) spaceCall(x *syntax.Call, name string, space types.Space) typed.Expr {
	if !c.hasArguments(x, 1) {
		return invalid(x)
	}
	arg := c.value(x.Args[0])
	t := arg.Type()
	switch {
	case anyInvalid(arg):
		return arg
	case t.Kind != types.Pointer || t.Elem.Space == types.Constant:
		return c.refuse(arg, "invalid argument to function '%s', expecting a generic pointer argument", name)
	}
	into := func(s types.Space) *types.Type { return types.PointerTo(t.Elem.With(s, t.Elem.Qualifiers)) }
	result := types.Basic(types.UInt)
	if space != types.NoSpace {
		result = into(space)
	}
	args := []typed.Expr{c.convert(arg, into(types.Generic))}
	return &typed.Builtin{ExprOf: exprOf(x, result), Class: typed.AddressSpace, Name: name, Args: args}
}

// asType checks as_T(x). It returns nil if name is no such T.
func (c *checker) asType(x *syntax.Call, name string) typed.Expr {
	t := universe()[name].t
	for k := types.Char; k <= types.Double; k++ {
		if k.String() == name {
			t = types.Basic(k)
		}
	}
	if t == nil || !t.Scalar().IsArithmetic() || t.Is(types.Atomic) {
		return nil
	}
	if k := t.Scalar(); k == types.Double && !c.Supported[fp64] || k == types.Half && !c.Supported[fp16] {
		return nil
	}
	if !c.hasArguments(x, 1) {
		return invalid(x)
	}
	arg := c.value(x.Args[0])
	if arg.Type().Kind == types.Pointer {
		arg = c.convert(arg, ulongType)
	}
	switch from := arg.Type(); {
	case anyInvalid(arg):
		return arg
	case !from.Scalar().IsArithmetic() || from.Kind == types.Bool:
		return c.refuse(x, "invalid reinterpretation of a value of type '%s'", from)
	case from.Size() != t.Size():
		return c.refuse(x, "invalid reinterpretation: sizes of '%s' and '%s' must match", t, from)
	}
	return c.reinterpret(x, arg, t)
}

func (c *checker) reinterpret(at positioned, x typed.Expr, t *types.Type) typed.Expr {
	if types.Same(x.Type(), t) {
		return x
	}
	return c.values.Fold(&typed.Reinterpret{ExprOf: exprOf(at, t), X: x})
}
