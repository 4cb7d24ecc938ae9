package lower

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/types"
)

var elems = [...]ir.Elem{
	types.Bool: ir.Uint8, types.Char: ir.Int8, types.UChar: ir.Uint8, types.Short: ir.Int16, types.UShort: ir.Uint16,
	types.Int: ir.Int32, types.UInt: ir.Int32, types.Long: ir.Int64, types.ULong: ir.Int64,
	types.Half: ir.Float16, types.Float: ir.Float32, types.Double: ir.Float64,
	types.Pointer: ir.Int64, types.Event: ir.Int64,
}

func typeOf(k types.Kind) ir.Type {
	if k == types.Bool {
		return ir.Bool
	}
	return elems[k].Type()
}

func (l *lowerer) load(p place) value {
	if p.t.Kind == types.Void {
		return value{}
	}
	if p.t.IsRecord() {
		return value{record: &p}
	}
	kind := p.t.Scalar()
	parts := make([]*ir.Value, p.t.Width())
	for i, r := range p.registers {
		if r != nil {
			parts[i] = l.Get(r)
		}
	}
	for _, r := range p.runs() {
		copy(parts[r.first:], l.loadElems(r.at, elems[kind], r.count))
	}
	for i, x := range parts {
		if x == nil {
			parts[i] = l.Bits(typeOf(kind), 0)
		} else if kind == types.Bool {
			parts[i] = l.truth(x)
		}
	}
	return value{parts: parts}
}

func (l *lowerer) store(p place, x value) {
	if p.t.IsRecord() {
		l.copyAggregate(p, *x.record)
		return
	}
	for i, r := range p.registers {
		if r != nil {
			l.Set(r, x.parts[i])
		}
	}
	for _, r := range p.runs() {
		parts := x.parts[r.first : r.first+r.count]
		if p.t.Kind == types.Bool {
			parts = []*ir.Value{l.choose(parts[0], ir.I32, 1, 0)}
		}
		l.storeElems(r.at, elems[p.t.Scalar()], parts, 0)
	}
}

// A run is some of a value's components that lie side by side in memory.
type run struct {
	at           place
	first, count int
}

// runs lists what an access to p touches, which is no more than it names: another work-item may own
// the other components of a vector.
func (p place) runs() []run {
	if p.pointer == nil {
		return nil
	}
	if p.indices == nil {
		return []run{{at: p, count: p.t.Width()}}
	}
	var runs []run
	for i, index := range p.indices {
		switch {
		case index < 0:
		case i > 0 && index > 0 && p.indices[i-1] == index-1:
			runs[len(runs)-1].count++
		default:
			offset := int64(index) * p.t.Scalar().Size()
			at := p
			at.offset += offset
			at.align = alignAfter(p.align, offset)
			runs = append(runs, run{at: at, first: i, count: 1})
		}
	}
	return runs
}

func (p place) access(elem ir.Elem) *ir.Access {
	return &ir.Access{Space: p.space, Elem: elem, Align: int(p.align)}
}

func (l *lowerer) loadElems(p place, elem ir.Elem, count int) []*ir.Value {
	in := &ir.Instr{Op: ir.Load, Args: []*ir.Value{l.address(p)}, Access: p.access(elem)}
	return l.Emit(in, slices.Repeat([]ir.Type{elem.Type()}, count)...)
}

func (l *lowerer) storeElems(p place, elem ir.Elem, parts []*ir.Value, flags ir.Flags) {
	args := append([]*ir.Value{l.address(p)}, parts...)
	l.Emit(&ir.Instr{Op: ir.Store, Args: args, Access: p.access(elem), Flags: flags})
}
