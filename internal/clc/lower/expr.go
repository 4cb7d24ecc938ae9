package lower

import (
	"slices"

	"github.com/x448/float16"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// A value is what an expression yields. Its type says which field holds it.
type value struct {
	// parts are the components of a vector, or one scalar or pointer.
	parts []*ir.Value
	// record is where a struct or a union lies. It is copied only when it is stored.
	record *place
	// image is the index of the kernel's parameter.
	image   int
	sampler *ir.Sampler
}

func scalar(x *ir.Value) value { return value{parts: []*ir.Value{x}} }

// vector returns the value whose n components component gives.
func vector(n int, component func(i int) *ir.Value) value {
	parts := make([]*ir.Value, n)
	for i := range parts {
		parts[i] = component(i)
	}
	return value{parts: parts}
}

func (l *lowerer) scalar(e typed.Expr) *ir.Value { return l.expr(e).parts[0] }

func (l *lowerer) exprs(list []typed.Expr) []value {
	values := make([]value, len(list))
	for i, e := range list {
		values[i] = l.expr(e)
	}
	return values
}

func (l *lowerer) expr(e typed.Expr) value {
	outer := l.enter(e.Pos())
	x := l.compute(e)
	l.exit(outer)
	return x
}

func (l *lowerer) compute(e typed.Expr) value {
	switch e := e.(type) {
	case *typed.Const:
		return scalar(l.constant(e))
	case *typed.Sampler:
		return value{sampler: &ir.Sampler{Bits: e.Bits, Site: l.site(e.Decl)}}
	case *typed.Load:
		return l.read(e.From)
	case *typed.Addr:
		return scalar(l.address(l.place(e.Of, toPointAt)))
	case *typed.Convert:
		return l.convert(e)
	case *typed.Reinterpret:
		return l.reinterpret(l.expr(e.X), e.X.Type(), e.Type())
	case *typed.Splat:
		return value{parts: slices.Repeat(l.expr(e.X).parts, e.Type().Width())}
	case *typed.Compose:
		return value{parts: allParts(l.exprs(e.Parts))}
	case *typed.Swizzle:
		return l.swizzle(e)
	case *typed.Unary:
		return l.unary(e)
	case *typed.Binary:
		return l.binary(e)
	case *typed.Compare:
		return l.compare(e)
	case *typed.Logical:
		return l.logical(e)
	case *typed.Conditional:
		return l.conditional(e)
	case *typed.PointerAdd:
		pointer, index := l.operands(e.Pointer, e.Index)
		return scalar(l.advance(pointer[0], index[0], e.Scale))
	case *typed.PointerDiff:
		bytes := l.Op(ir.Sub, l.scalar(e.X), l.scalar(e.Y))
		return scalar(l.Op(ir.DivS, bytes, l.Int(ir.I64, e.Scale)))
	case *typed.Assign:
		return l.assign(e)
	case *typed.Update:
		return l.update(e)
	case *typed.Old:
		l.updated.old = l.load(l.updated.place)
		return l.updated.old
	case *typed.Comma:
		l.expr(e.X)
		return l.expr(e.Y)
	case *typed.StmtExpr:
		l.list(e.Body.List)
		if e.Value == nil {
			return value{}
		}
		return l.expr(e.Value)
	case *typed.Call:
		return l.call(e)
	case *typed.Builtin:
		return l.builtin(e)
	case *typed.Printf:
		return l.printf(e)
	}
	panic("lower: unknown expression")
}

func allParts(values []value) []*ir.Value {
	var parts []*ir.Value
	for _, x := range values {
		parts = append(parts, x.parts...)
	}
	return parts
}

func (l *lowerer) constant(e *typed.Const) *ir.Value {
	if e.Type().Kind == types.Half {
		return l.Float(ir.F32, float64(float16.Frombits(uint16(e.Bits)).Float32()))
	}
	return l.Bits(typeOf(e.Type().Kind), e.Bits)
}

func (l *lowerer) read(from typed.Place) value {
	ref, isVar := from.(*typed.VarRef)
	if isVar && isHandle(from.Type()) {
		return l.handles[ref.Var]
	}
	return l.load(l.place(from, toAccess))
}

func (l *lowerer) swizzle(e *typed.Swizzle) value {
	load, isLoad := e.X.(*typed.Load)
	if isLoad {
		return l.load(l.place(load.From, toAccess).components(e.Indices, e.Type()))
	}
	x := l.expr(e.X).parts
	return vector(len(e.Indices), func(i int) *ir.Value {
		if e.Indices[i] >= len(x) {
			return l.Bits(x[0].Type, 0)
		}
		return x[e.Indices[i]]
	})
}

func (l *lowerer) logical(e *typed.Logical) value {
	x := l.scalar(e.X)
	result := l.NewVar(ir.Bool, "")
	l.Set(result, x)
	if e.Op == typed.Or {
		x = l.Not(x)
	}
	l.If(x, func() { l.Set(result, l.scalar(e.Y)) }, nil)
	return scalar(l.Get(result))
}

func (l *lowerer) conditional(e *typed.Conditional) value {
	result := l.temporary(e, "the result of ?:")
	l.If(l.scalar(e.Cond), func() { l.storeResult(result, e.Then) }, func() { l.storeResult(result, e.Else) })
	return l.load(result)
}

// assign computes a scalar or a vector before its place, as clang does.
func (l *lowerer) assign(e *typed.Assign) value {
	if e.Type().IsRecord() {
		to := l.place(e.To, toAccess)
		l.store(to, l.expr(e.Value))
		return l.load(to)
	}
	x := l.expr(e.Value)
	l.store(l.place(e.To, toAccess), x)
	return x
}

// An update is a compound assignment under way.
type update struct {
	place place
	old   value
}

func (l *lowerer) update(e *typed.Update) value {
	u := &update{place: l.place(e.To, toAccess)}
	outer := l.updated
	l.updated = u
	x := l.expr(e.Value)
	l.updated = outer
	l.store(u.place, x)
	if e.Postfix {
		return u.old
	}
	return x
}

// operands computes those of a binary operator from left to right. In x += f() the call comes first
// all the same: f may change x, and C lets no call come between the load and the store.
func (l *lowerer) operands(left, right typed.Expr) (x, y []*ir.Value) {
	if isOld(left) {
		y = l.expr(right).parts
		return l.expr(left).parts, y
	}
	return l.expr(left).parts, l.expr(right).parts
}

func isOld(e typed.Expr) bool {
	switch e := e.(type) {
	case *typed.Old:
		return true
	case *typed.Convert:
		return isOld(e.X)
	}
	return false
}
