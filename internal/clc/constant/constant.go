// Package constant computes the constant expressions of a typed tree.
package constant

import (
	"slices"

	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// Value is a scalar, a vector or a pointer.
type Value struct {
	// Lanes has each component in the form of [typed.Const]. A pointer's one lane is its offset from Base.
	Lanes []uint64
	Base  *typed.Var // nil unless the value points into a static variable
}

func scalar(bits uint64) Value { return Value{Lanes: []uint64{bits}} }

// Expr returns a new tree for a value of type t, or nil if it is a pointer that is not null.
func (v Value) Expr(pos source.Pos, t *types.Type) typed.Expr {
	of := typed.ExprOf{Info: typed.Info{At: pos, T: t}}
	if t.Kind == types.Pointer && (v.Base != nil || v.Lanes[0] != 0) {
		return nil
	}
	if t.Kind != types.Vector {
		return &typed.Const{ExprOf: of, Bits: v.Lanes[0]}
	}
	parts := make([]typed.Expr, len(v.Lanes))
	for i, bits := range v.Lanes {
		parts[i] = scalar(bits).Expr(pos, t.Elem)
	}
	return &typed.Compose{ExprOf: of, Parts: parts}
}

// Evaluator computes values. The zero Evaluator knows no variables.
type Evaluator struct {
	known    map[*typed.Var]Value
	doubtful bool // an operation since the last Fold began has overflowed or given a NaN
}

// Define records the value of a variable that never changes.
func (e *Evaluator) Define(v *typed.Var, value Value) {
	if e.known == nil {
		e.known = map[*typed.Var]Value{}
	}
	e.known[v] = value
}

// Fold returns x as a Const if it is a scalar operation on Consts, or a scalar variable that
// never changes. Otherwise, or if the executor would have something to report, it returns x.
func (e *Evaluator) Fold(x typed.Expr) typed.Expr {
	if !x.Type().Kind.IsArithmetic() || !hasConstOperands(x) {
		return x
	}
	e.doubtful = false
	v, ok := e.Eval(x)
	if !ok || e.doubtful {
		return x
	}
	return v.Expr(x.Pos(), x.Type())
}

func hasConstOperands(x typed.Expr) bool {
	isConst := func(x typed.Expr) bool {
		_, ok := x.(*typed.Const)
		return ok
	}
	switch x := x.(type) {
	case *typed.Load:
		_, ok := x.From.(*typed.VarRef)
		return ok
	case *typed.Convert:
		return isConst(x.X)
	case *typed.Reinterpret:
		return isConst(x.X)
	case *typed.Unary:
		return isConst(x.X)
	case *typed.Binary:
		return isConst(x.X) && isConst(x.Y)
	case *typed.Compare:
		return isConst(x.X) && isConst(x.Y)
	case *typed.Logical:
		return isConst(x.X) && isConst(x.Y)
	}
	return false
}

// Eval returns the value of x, if it is constant. Signed overflow wraps.
func (e *Evaluator) Eval(x typed.Expr) (Value, bool) {
	if k := x.Type().Scalar(); !k.IsArithmetic() && k != types.Pointer {
		return Value{}, false
	}
	switch x := x.(type) {
	case *typed.Const:
		return scalar(x.Bits), true
	case *typed.Load:
		return e.load(x.From)
	case *typed.Addr:
		return e.address(x.Of)
	case *typed.Convert:
		return e.convert(x)
	case *typed.Reinterpret:
		v, ok := e.Eval(x.X)
		if !ok {
			return v, false
		}
		bytes := make([]byte, x.T.Size())
		v.encode(bytes, x.X.Type())
		return decode(bytes, x.T), true
	case *typed.Splat:
		v, ok := e.Eval(x.X)
		return Value{Lanes: slices.Repeat(v.Lanes, x.T.Width())}, ok
	case *typed.Compose:
		return e.concatenate(x.Parts...)
	case *typed.Swizzle:
		v, ok := e.Eval(x.X)
		return v.pick(x.Indices), ok
	case *typed.Unary:
		return e.byLane(x.X, nil, func(a, _ uint64) (uint64, outcome) { return unary(x.Op, x.T.Scalar(), a) })
	case *typed.Binary:
		return e.byLane(x.X, x.Y, func(a, b uint64) (uint64, outcome) { return binary(x.Op, x.T.Scalar(), a, b) })
	case *typed.Compare:
		return e.compare(x)
	case *typed.Logical:
		v, ok := e.Eval(x.X)
		if !ok || (v.Lanes[0] != 0) == (x.Op == typed.Or) {
			return v, ok
		}
		return e.Eval(x.Y)
	case *typed.Conditional:
		v, ok := e.Eval(x.Cond)
		if !ok {
			return v, false
		}
		if v.Lanes[0] != 0 {
			return e.Eval(x.Then)
		}
		return e.Eval(x.Else)
	case *typed.PointerAdd:
		p, ok := e.Eval(x.Pointer)
		if !ok {
			return p, false
		}
		return e.advance(p, x.Index, x.Scale)
	case *typed.PointerDiff:
		a, b, ok := e.inOneObject(x.X, x.Y)
		return scalar(uint64(int64(a-b) / x.Scale)), ok
	case *typed.Comma:
		if _, ok := e.Eval(x.X); ok {
			return e.Eval(x.Y)
		}
	}
	return Value{}, false
}

// pick returns some of the lanes. The padding of a vector of 3 is 0.
func (v Value) pick(indices []int) Value {
	lanes := make([]uint64, len(indices))
	for i, index := range indices {
		if index < len(v.Lanes) {
			lanes[i] = v.Lanes[index]
		}
	}
	return Value{Lanes: lanes}
}

func (e *Evaluator) concatenate(parts ...typed.Expr) (Value, bool) {
	var all Value
	for _, part := range parts {
		v, ok := e.Eval(part)
		if !ok {
			return v, false
		}
		all.Lanes = append(all.Lanes, v.Lanes...)
	}
	return all, true
}

// byLane applies op to each component of x and of y, which may be nil.
func (e *Evaluator) byLane(x, y typed.Expr, op func(a, b uint64) (uint64, outcome)) (Value, bool) {
	a, ok := e.Eval(x)
	b := a
	if ok && y != nil {
		b, ok = e.Eval(y)
	}
	if !ok {
		return Value{}, false
	}
	lanes := make([]uint64, len(a.Lanes))
	for i := range lanes {
		var result outcome
		lanes[i], result = op(a.Lanes[i], b.Lanes[i])
		if result == undefined {
			return Value{}, false
		}
		e.doubtful = e.doubtful || result == doubtful
	}
	return Value{Lanes: lanes}, true
}

func (e *Evaluator) convert(x *typed.Convert) (Value, bool) {
	from, to := x.X.Type().Scalar(), x.T.Scalar()
	switch {
	case x.Rounding != typed.DefaultRounding || x.Saturate:
		return Value{}, false
	case from != types.Pointer && to != types.Pointer:
		return e.byLane(x.X, nil, func(a, _ uint64) (uint64, outcome) { return convert(from, to, a) })
	}
	v, ok := e.Eval(x.X)
	if ok && to == types.Bool {
		return scalar(boolBits(v.Base != nil || v.Lanes[0] != 0)), true
	}
	return v, ok && (to == types.Pointer || v.Base == nil)
}

func (e *Evaluator) compare(x *typed.Compare) (Value, bool) {
	k := x.X.Type().Scalar()
	if k == types.Pointer {
		a, b, ok := e.inOneObject(x.X, x.Y)
		return scalar(boolBits(holds(x.Op, a, b))), ok
	}
	return e.byLane(x.X, x.Y, func(a, b uint64) (uint64, outcome) {
		result := boolBits(compare(x.Op, k, a, b))
		if x.T.Kind == types.Vector {
			return -result, sound
		}
		return result, sound
	})
}
