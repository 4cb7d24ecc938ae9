package check

import (
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/syntax"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

func (c *checker) index(x *syntax.Index) typed.Node {
	base := c.expr(x.X)
	var index typed.Expr
	reversed := base.Type().Kind.IsInteger()
	if reversed {
		// i[a] is a[i].
		index = c.load(base)
		base = c.expr(x.Index)
	} else {
		if base.Type().Kind == types.Pointer {
			base = c.load(base)
		}
		index = c.value(x.Index)
	}
	t := base.Type()
	switch {
	case t.Kind == types.Invalid || anyInvalid(index):
		return invalid(x)
	case t.Kind != types.Pointer && t.Kind != types.Array && (t.Kind != types.Vector || reversed):
		return c.refuse(x, "subscripted value is not an array, pointer, or vector")
	case !index.Type().Kind.IsInteger():
		return c.refuse(x, "array subscript is not an integer")
	case t.Kind == types.Pointer || t.Kind == types.Array && isOpenEnded(base.(typed.Place)):
		return c.deref(x, c.pointerAdd(x, c.load(base), index, 1))
	}
	index = c.convert(index, longType)
	n, isConst := index.(*typed.Const)
	inRange := isConst && n.Bits < uint64(t.Len)
	if inRange && t.Kind == types.Vector {
		return c.pick(x, base, []int{int(n.Bits)})
	}
	whole := c.materialize(base)
	if v := variableOf(whole); v != nil && !inRange && c.unevaluated == 0 {
		v.Indexed = true
	}
	return &typed.Element{PlaceOf: placeOf(x, partType(whole.Type(), t.Elem, t.Elem.Size())), X: whole, Index: index}
}

// isOpenEnded reports whether an array's type does not bound it: it has no length, or is the a[0]
// that stands for a flexible member.
func isOpenEnded(array typed.Place) bool { return array.Type().Len <= 0 }

// partType returns the type of a member or element at a multiple of offset in an object of type
// whole. It inherits the qualifiers, and is aligned no better than its place is.
func partType(whole, part *types.Type, offset int64) *types.Type {
	t := part.With(whole.Space, whole.Qualifiers&^types.Restrict|part.Qualifiers)
	both := whole.Align() | offset
	if align := both & -both; align < t.Align() {
		return withAlign(t, align)
	}
	return t
}

func withAlign(t *types.Type, align int64) *types.Type {
	u := *t
	u.Aligned = align
	if u.Kind == types.Array && align < u.Elem.Align() {
		u.Elem = withAlign(u.Elem, align)
	}
	return &u
}

func (c *checker) member(x *syntax.Member) typed.Node {
	base := c.expr(x.X)
	if k := base.Type().Kind; x.Arrow && k != types.Invalid {
		if k != types.Pointer && k != types.Array {
			return c.refuse(x, "member reference type '%s' is not a pointer", base.Type())
		}
		base = c.deref(x, c.load(base))
	}
	switch t := base.Type(); {
	case t.Kind == types.Invalid:
		return invalid(x)
	case t.Kind == types.Vector:
		return c.swizzle(x, base)
	case t.Kind == types.Pointer && t.Elem.IsRecord():
		return c.refuse(x, "member reference type '%s' is a pointer; did you mean to use '->'?", t)
	case !t.IsRecord():
		return c.refuse(x, "member reference base type '%s' is not a structure or union", t)
	}
	path := c.fieldPath(x, base.Type(), x.Name)
	if path == nil {
		return invalid(x)
	}
	p := c.materialize(base)
	for _, f := range path {
		p = &typed.Member{PlaceOf: placeOf(x, partType(p.Type(), f.Type, f.Offset)), X: p, Field: f}
	}
	return p
}

func (c *checker) swizzle(x *syntax.Member, base typed.Node) typed.Node {
	t := base.Type()
	indices, isHalf := halfIndices(x.Name, t.Width())
	if !isHalf {
		indices = componentIndices(x.Name)
		switch {
		case indices == nil:
			return c.refuse(x, "illegal vector component name '%s'", x.Name)
		case slices.Max(indices) >= t.Width():
			return c.refuse(x, "vector component access exceeds type '%s'", t.Unqualified())
		case types.VectorOf(t.Scalar(), len(indices)) == nil:
			return c.refuse(x, "vector component access has invalid length %d.  Supported: 1,2,3,4,8,16.", len(indices))
		case isColor(x.Name) && c.Version < 300:
			c.warnf(x, "vector component name '%s' is a feature from OpenCL version 3.0 onwards", x.Name[:1])
		}
	}
	return c.pick(x, base, indices)
}

// halfIndices returns the components that lo, hi, even or odd names. A vector of 3 counts as one of 4.
func halfIndices(name string, width int) ([]int, bool) {
	half := (width + 1) / 2
	first, step := 0, 1
	switch name {
	case "lo":
	case "hi":
		first = half
	case "even":
		step = 2
	case "odd":
		first, step = 1, 2
	default:
		return nil, false
	}
	indices := make([]int, half)
	for i := range indices {
		indices[i] = first + i*step
	}
	return indices, true
}

func isColor(name string) bool { return strings.ContainsAny(name[:1], "rgba") }

// componentIndices reads a name such as xyz, rgb or s01F. It returns nil for any other.
func componentIndices(name string) []int {
	alphabet := "xyzw"
	switch {
	case name[0] == 's' || name[0] == 'S':
		alphabet = "0123456789abcdef"
		name = strings.ToLower(name[1:])
	case isColor(name):
		alphabet = "rgba"
	}
	var indices []int
	for _, letter := range name {
		i := strings.IndexRune(alphabet, letter)
		if i < 0 {
			return nil
		}
		indices = append(indices, i)
	}
	return indices
}

// pick returns some components of a vector, as a place if the vector is one.
func (c *checker) pick(at positioned, base typed.Node, indices []int) typed.Node {
	p, isPlace := base.(typed.Place)
	if !isPlace {
		return swizzleOf(at, base.(typed.Expr), indices)
	}
	if outer, ok := p.(*typed.Components); ok {
		if slices.Max(indices) >= len(outer.Indices) {
			// The padding of a swizzle of three is no part of the vector.
			return swizzleOf(at, c.load(outer), indices)
		}
		for i, index := range indices {
			indices[i] = outer.Indices[index]
		}
		p = outer.X
	}
	whole := p.Type()
	t := types.VectorOf(whole.Scalar(), len(indices)).With(whole.Space, whole.Qualifiers)
	return &typed.Components{PlaceOf: placeOf(at, t), X: p, Indices: indices}
}

func swizzleOf(at positioned, x typed.Expr, indices []int) typed.Expr {
	if anyInvalid(x) {
		return x
	}
	return &typed.Swizzle{ExprOf: exprOf(at, types.VectorOf(x.Type().Scalar(), len(indices))), X: x, Indices: indices}
}
