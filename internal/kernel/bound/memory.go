package bound

import (
	"math/bits"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// base returns the address of a target's first byte.
func (r *rewriter) base(t target) *ir.Value {
	param := r.parameterOf(t)
	if param < 0 {
		return r.Bits(ir.I64, uint64(ir.PointerTo(int(t)+1)))
	}
	return r.Value(ir.I64, &ir.Instr{Op: ir.Param, Imm: uint64(param)})
}

// rebase returns the address that lies in a plane where the pointer does in its target. Each unit of
// the target's bytes, a power of two, has an entry of so many bytes in the plane. It keeps the steps
// of the address where it can, since the executor is fastest when it sees them.
func (r *rewriter) rebase(pointer *ir.Value, key planeKey, unit, entry int) *ir.Value {
	switch in := pointer.Def; {
	case in.Op == ir.Param:
		return r.planes[key]
	case in.Op == ir.Advance && int(in.Imm)%unit == 0:
		return r.advance(r.rebase(in.Args[0], key, unit, entry), r.of(in.Args[1]).value, int(in.Imm)/unit*entry)
	}
	offset := r.Op(ir.Sub, r.of(pointer).value, r.base(key.of))
	return r.advance(r.planes[key], r.with(ir.ShrS, offset, bits.TrailingZeros(uint(unit))), entry)
}

// eachTarget emits an access for each target of a pointer that has radii, where the pointer points to it.
func (r *rewriter) eachTarget(pointer *ir.Value, access func(t target, space ir.Space)) {
	targets := r.targets(pointer)
	for _, t := range targets {
		if r.planes[planeKey{Radii, t}] == nil {
			continue
		}
		space := r.spaceOf(t)
		if len(targets) == 1 {
			access(t, space)
			continue
		}
		object := func(p *ir.Value) *ir.Value { return r.with(ir.ShrU, p, ir.OffsetBits) }
		r.If(r.Test(ir.Eq, object(r.of(pointer).value), object(r.base(t))), func() { access(t, space) }, nil)
	}
}

func (r *rewriter) spaceOf(t target) ir.Space {
	param := r.parameterOf(t)
	switch {
	case param < 0:
		return r.Kernel.Objects[t].Space
	case r.Kernel.Params[param].Space == ir.Local:
		return ir.Local
	}
	return ir.Global
}

func (r *rewriter) load(in *ir.Instr) {
	results, pointer, elem := r.keep(in), in.Args[0], in.Access.Elem
	var radii []*ir.Var
	if slices.ContainsFunc(r.targets(pointer), func(t target) bool { return r.usages[t].storedFloat }) {
		for range results {
			radii = append(radii, r.NewVar(elem.Type(), ""))
			r.Set(radii[len(radii)-1], r.Bits(elem.Type(), 0))
		}
		r.eachTarget(pointer, func(t target, space ir.Space) {
			for i, radius := range r.loadFrom(r.rebase(pointer, planeKey{Radii, t}, 1, 1), space, elem, len(results)) {
				r.Set(radii[i], radius)
			}
		})
	}
	for i, value := range results {
		x := &r.known[in.Results[i].ID]
		switch {
		case radii != nil && value.Type.IsFloat():
			x.radius = r.Get(radii[i])
		case radii != nil:
			r.giveUp(r.Test(ir.Ne, r.Get(radii[i]), r.Bits(value.Type, 0)), Note{Reason: Reinterpretation})
		}
		if r.Tiny && value.Type.IsFloat() {
			x.radius = r.sum(x.radius, r.flushed(value))
		}
	}
}

func (r *rewriter) store(in *ir.Instr) {
	r.keep(in)
	pointer, elem, values := in.Args[0], in.Access.Elem, in.Args[1:]
	r.eachTarget(pointer, func(t target, space ir.Space) {
		radii, lows := make([]*ir.Value, len(values)), make([]*ir.Value, len(values))
		for i, value := range values {
			radii[i] = r.storedRadius(value, elem, r.isFinal(t) && space == ir.Global)
			lows[i], _ = r.of(value).ends()
		}
		r.storeTo(r.rebase(pointer, planeKey{Radii, t}, 1, 1), space, elem, radii...)
		if space != ir.Global {
			return
		}
		if slices.ContainsFunc(r.ofAll(values), bounded.isRange) {
			r.storeTo(r.rebase(pointer, planeKey{Centers, t}, 1, 1), space, elem, lows...)
		}
		r.signCells(in, t)
	})
}

// storedRadius returns the radius of a float, or the width of an integer's range, as an element.
func (r *rewriter) storedRadius(value *ir.Value, elem ir.Elem, final bool) *ir.Value {
	x := r.of(value)
	switch {
	case x.isRange():
		widest := r.Bits(value.Type, 1<<(8*elem.Size())-1)
		return r.Op(ir.MinU, r.Op(ir.Sub, x.high, x.low), widest)
	case x.radius != nil && elem == ir.Float16:
		return r.Value(ir.F32, &ir.Instr{Op: ir.RoundHalf, Args: []*ir.Value{x.radius}, Imm: ir.TowardPositive})
	case final || elem == ir.Float16:
		return r.orZero(x.radius, value.Type)
	}
	return r.orZero(r.carried(value), value.Type)
}

// signCells notes which work-item and which line wrote the cells of a Store.
func (r *rewriter) signCells(in *ir.Instr, t target) {
	cell, elem, count := r.usages[t].narrowest, in.Access.Elem, len(in.Args)-1
	perValue := elem.Size() / cell
	var notes []*ir.Value
	for i := range count * perValue {
		note := 0
		if i%perValue == 0 {
			note = r.note(Note{Reason: Store, Elem: elem})
		}
		notes = append(notes, r.Int(ir.I32, int64(note)))
	}
	if count == 3 && in.Access.Align >= 4*elem.Size() {
		notes = append(notes, slices.Repeat([]*ir.Value{r.Int(ir.I32, int64(r.note(Note{Reason: Padding})))}, perValue)...)
	}
	writer := r.with(ir.Add, r.item.linear, 1)
	r.storeTo(r.rebase(in.Args[0], planeKey{Writers, t}, cell, wordBytes), ir.Global, ir.Int32, slices.Repeat([]*ir.Value{writer}, len(notes))...)
	r.storeTo(r.rebase(in.Args[0], planeKey{Stores, t}, cell, noteBytes), ir.Global, ir.Uint16, notes...)
}

// atomic gives up on a work-item that learns the order of atomics, or whose own leave a trace of it.
func (r *rewriter) atomic(in *ir.Instr) {
	r.keep(in)
	exchanges := in.Imm == ir.AtomicExchange || in.Imm == ir.AtomicCompareExchange
	if exchanges || len(r.uses[in.Results[0].ID]) > 0 {
		r.giveUp(r.Bits(ir.Bool, 1), Note{Reason: AtomicOrder})
	}
}

func (r *rewriter) noteAtomics(out *Output, atomics []*ir.Instr) {
	steady := true
	for _, in := range atomics {
		r.Site = in.Site
		out.Atomic = r.note(Note{Reason: AtomicOrder, Elem: in.Access.Elem})
		if in.Imm != ir.AtomicAdd && in.Imm != ir.AtomicSub || r.repeated[in] {
			steady = false
			continue
		}
		step, isConstant := in.Args[1].Constant()
		steady = steady && isConstant && step < 1<<31
		out.Step += step
	}
	if !steady {
		out.Step = 0
	}
}
