package signature

import (
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/types"
)

// Arg is what overload resolution knows of an argument.
type Arg struct {
	Type     *types.Type
	Constant bool // an integer constant, which may be a sampler
	Null     bool // a null pointer constant, which may be any pointer or an event
}

// rank orders implicit conversions from the best to the worst, as C++ does and clang does for
// overloaded functions in C.
type rank uint8

const (
	exact     rank = iota
	qualified      // a pointer gains a qualifier, or becomes generic
	promotion
	conversion
	splat
	incompatiblePointer // allowed, with a warning
	impossible
)

// Resolve returns the one overload that suits args best. If there is none it returns those that
// are tied for the best, which are none if no overload can take args.
func Resolve(overloads []*Overload, args []Arg) []*Overload {
	var best []*Overload
	for _, o := range overloads {
		if !o.takes(args) {
			continue
		}
		if slices.ContainsFunc(best, func(b *Overload) bool { return better(b, o, args) }) {
			continue
		}
		best = slices.DeleteFunc(best, func(b *Overload) bool { return better(o, b, args) })
		best = append(best, o)
	}
	return best
}

func (o *Overload) takes(args []Arg) bool {
	if len(args) != len(o.Params) {
		return false
	}
	for i, a := range args {
		if o.Params[i].rank(a) == impossible {
			return false
		}
	}
	return true
}

// better reports whether a converts no argument worse than b does, and some argument better. Where
// just one of them needs an incompatible pointer, only such arguments count.
func better(a, b *Overload, args []Arg) bool {
	var wins, loses, winsByPointer bool
	for i, arg := range args {
		x, y := a.Params[i].rank(arg), b.Params[i].rank(arg)
		if x == incompatiblePointer && y != x {
			return false
		}
		wins = wins || x < y
		loses = loses || x > y
		winsByPointer = winsByPointer || y == incompatiblePointer && x != y
	}
	return winsByPointer || wins && !loses
}

// Accepts reports whether a can be converted to the parameter's type.
func (p *Param) Accepts(a Arg) bool { return p.rank(a) != impossible }

func (p *Param) rank(a Arg) rank {
	from, to := a.Type.Kind, p.Type.Kind
	switch {
	case to == types.Pointer:
		return p.pointerRank(a)
	case types.Same(a.Type, p.Type):
		return exact
	case to == types.Int && from.IsInteger() && from < types.Int, to == types.Double && from == types.Float:
		return promotion
	case from.IsArithmetic() && to.IsArithmetic(), from == types.Pointer && to == types.Bool:
		return conversion
	case to == types.Sampler && a.Constant, to == types.Event && a.Null:
		return conversion
	case from.IsArithmetic() && to == types.Vector:
		return splat
	}
	return impossible
}

func (p *Param) pointerRank(a Arg) rank {
	if a.Null {
		return conversion
	}
	if a.Type.Kind != types.Pointer {
		return impossible
	}
	from, to := a.Type.Elem, p.Type.Elem
	sameSpace := from.Space == to.Space || slices.Contains(p.Spaces, from.Space)
	keepsQualifiers := from.Qualifiers&^to.Qualifiers == 0
	switch {
	case !sameSpace && !to.Space.Holds(from.Space), from.Is(types.Atomic) != to.Is(types.Atomic):
		return impossible
	case !types.Same(from, to) && keepsQualifiers && (from.Kind == types.Void || to.Kind == types.Void):
		return conversion
	case !types.Same(from, to) || !keepsQualifiers:
		return incompatiblePointer
	case sameSpace && from.Qualifiers == to.Qualifiers:
		return exact
	}
	return qualified
}

// TypeFor returns the type that the parameter has when it is given a: a built-in's pointer takes
// the address space of its argument.
func (p *Param) TypeFor(a Arg) *types.Type {
	if p.Spaces == nil {
		return p.Type
	}
	space := p.Spaces[0]
	if !a.Null {
		space = a.Type.Elem.Space
	}
	return types.PointerTo(p.Type.Elem.With(space, p.Type.Elem.Qualifiers))
}

// Spell writes the overload as a declaration of name.
func (o *Overload) Spell(name string) string {
	params := make([]string, len(o.Params))
	for i, p := range o.Params {
		params[i] = p.Type.String()
	}
	return o.Result.String() + " " + name + "(" + strings.Join(params, ", ") + ")"
}
