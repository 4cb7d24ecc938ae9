package lower

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/types"
)

// A span is a scalar, a vector or some bytes within an aggregate.
type span struct {
	kind  spanKind
	elem  ir.Elem
	count int
}

type spanKind uint8

const (
	member spanKind = iota
	padding
	// overlaid bytes are a union's, and which of them are padding changes as the program runs.
	overlaid
)

// unrolledBytes is the size of the longest array whose elements are visited with no loop.
const unrolledBytes = 128

// spans visits all the bytes of some places of one type, in step.
func (l *lowerer) spans(places []place, visit func([]place, span)) {
	l.visit(source.NoPos)
	t := places[0].t
	switch t.Kind {
	case types.Array:
		l.elements(places, t.Elem, max(t.Len, 0), func(at []place) { l.spans(at, visit) })
	case types.Union:
		l.words(places, 0, t.Size(), overlaid, visit)
	case types.Struct:
		end := int64(0)
		for _, f := range t.Record.Fields {
			l.words(places, end, f.Offset, padding, visit)
			l.spans(partsOf(places, f.Offset, f.Type), visit)
			end = f.Offset + f.Type.Size()
		}
		l.words(places, end, t.Size(), padding, visit)
	default:
		visit(places, span{kind: member, elem: elems[t.Scalar()], count: t.Width()})
		l.words(places, int64(t.Width())*t.Scalar().Size(), t.Size(), padding, visit)
	}
}

func partsOf(places []place, offset int64, t *types.Type) []place {
	parts := make([]place, len(places))
	for i, p := range places {
		parts[i] = p.part(offset, t)
	}
	return parts
}

// words visits the bytes from start to end, in the widest integers that fit.
func (l *lowerer) words(places []place, start, end int64, kind spanKind, visit func([]place, span)) {
	if start >= end {
		return
	}
	word := [...]types.Kind{1: types.UChar, 2: types.UShort, 4: types.UInt}[alignAfter(4, start|end)]
	t := types.Basic(word)
	l.elements(partsOf(places, start, t), t, (end-start)/word.Size(), func(at []place) {
		visit(at, span{kind: kind, elem: elems[word], count: 1})
	})
}

// elements visits the first n values of type t at the places.
func (l *lowerer) elements(places []place, t *types.Type, n int64, visit func([]place)) {
	if t.Size() == 0 {
		return
	}
	if n*t.Size() <= unrolledBytes {
		for i := range n {
			visit(partsOf(places, i*t.Size(), t))
		}
		return
	}
	l.count(l.Int(ir.I64, 0), l.Int(ir.I64, n), l.Int(ir.I64, 1), func(index *ir.Value) {
		at := make([]place, len(places))
		for i, p := range places {
			at[i] = l.element(p, index, t)
		}
		visit(at)
	})
}

func (l *lowerer) copyAggregate(to, from place) {
	l.spans([]place{to, from}, func(at []place, s span) {
		var flags ir.Flags
		if s.kind == overlaid {
			flags = ir.MayBeUnset
		}
		if s.kind != padding {
			l.storeElems(at[0], s.elem, l.loadElems(at[1], s.elem, s.count), flags)
		}
	})
}

// clear stores zeros in the spans of p that are wanted.
func (l *lowerer) clear(p place, wanted func(span) bool) {
	if p.registers != nil {
		for _, r := range p.registers {
			l.Set(r, l.Bits(r.Type, 0))
		}
		return
	}
	l.spans([]place{p}, func(at []place, s span) {
		if wanted(s) {
			l.storeElems(at[0], s.elem, slices.Repeat([]*ir.Value{l.Bits(s.elem.Type(), 0)}, s.count), 0)
		}
	})
}

// hasPadding reports whether t may have bytes that belong to no member. It takes a struct in a struct
// for one that does, since looking into those can take exponential time.
func hasPadding(t *types.Type) bool {
	for t.Kind == types.Array {
		t = t.Elem
	}
	if t.Kind != types.Struct {
		return t.Width() == 3
	}
	size := int64(0)
	for _, f := range t.Record.Fields {
		size += f.Type.Size()
		inner := f.Type
		for inner.Kind == types.Array {
			inner = inner.Elem
		}
		if inner.Kind == types.Struct || inner.Width() == 3 {
			return true
		}
	}
	return size != t.Size()
}
