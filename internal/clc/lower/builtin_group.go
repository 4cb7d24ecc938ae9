package lower

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/types"
)

const dimensions = 3

// workItemFunctions has the operation of each, and what it gives past the last dimension.
var workItemFunctions = map[string]struct {
	op     ir.Op
	beyond int64
}{
	"get_global_id": {ir.GlobalID, 0}, "get_local_id": {ir.LocalID, 0}, "get_group_id": {ir.GroupID, 0},
	"get_global_size": {ir.GlobalSize, 1}, "get_local_size": {ir.LocalSize, 1}, "get_num_groups": {ir.NumGroups, 1},
	"get_enqueued_local_size": {ir.LocalSize, 1}, "get_global_offset": {ir.GlobalOffset, 0},
}

func (l *lowerer) along(op ir.Op, dimension uint64) *ir.Value {
	return l.Value(ir.I64, &ir.Instr{Op: op, Imm: dimension})
}

func (l *lowerer) workItem(c call) value {
	switch c.Name {
	case "get_work_dim":
		return scalar(l.To(ir.I32, ir.WorkDim))
	case "get_local_linear_id":
		return scalar(l.localLinearID())
	case "get_global_linear_id":
		return scalar(l.linearID(ir.GlobalSize, func(d uint64) *ir.Value {
			return l.Op(ir.Sub, l.along(ir.GlobalID, d), l.along(ir.GlobalOffset, d))
		}))
	}
	f := workItemFunctions[c.Name]
	dimension := c.scalar(0)
	known, isKnown := dimension.Constant()
	if isKnown && known < dimensions {
		return scalar(l.along(f.op, known))
	}
	x := l.Int(ir.I64, f.beyond)
	for d := range uint64(dimensions) {
		x = l.Op(ir.Select, l.within(dimension, d, d), l.along(f.op, d), x)
	}
	return scalar(x)
}

func (l *lowerer) localLinearID() *ir.Value {
	return l.linearID(ir.LocalSize, func(d uint64) *ir.Value { return l.along(ir.LocalID, d) })
}

func (l *lowerer) linearID(size ir.Op, id func(dimension uint64) *ir.Value) *ir.Value {
	row := l.Op(ir.Add, l.Op(ir.Mul, id(2), l.along(size, 1)), id(1))
	return l.Op(ir.Add, l.Op(ir.Mul, row, l.along(size, 0)), id(0))
}

func (l *lowerer) synchronize(c call) value {
	op := ir.Fence
	if c.Name == "barrier" {
		op = ir.Barrier
	}
	l.Emit(&ir.Instr{Op: op, Name: c.Name, Args: []*ir.Value{c.scalar(0)}})
	return value{}
}

// async shares a copy among the group's work-items, and lets the wait order it as a barrier does. To
// touch the memory in between is then a race, as it is on a device.
func (l *lowerer) async(c call) value {
	barrier := func(fences uint64, same ...*ir.Value) {
		l.Emit(&ir.Instr{Op: ir.Barrier, Name: c.Name, Args: append([]*ir.Value{l.Bits(ir.I32, fences)}, same...)})
	}
	switch c.Name {
	case "prefetch":
		return value{}
	case "wait_group_events":
		barrier(ir.LocalFence|ir.GlobalFence, c.scalar(0), l.firstEvent(c))
		return value{}
	}
	stride := l.Int(ir.I64, 1)
	if c.Name == "async_work_group_strided_copy" {
		stride = c.scalar(3)
	}
	barrier(0, c.scalar(0), c.scalar(1), c.scalar(2), stride)
	groupSize := l.Op(ir.Mul, l.Op(ir.Mul, l.along(ir.LocalSize, 0), l.along(ir.LocalSize, 1)), l.along(ir.LocalSize, 2))
	l.count(l.localLinearID(), c.scalar(2), groupSize, func(i *ir.Value) {
		at := func(p place) place {
			if p.space == ir.Local {
				return l.element(p, i, p.t)
			}
			return l.element(p, l.Op(ir.Mul, i, stride), p.t)
		}
		l.copyElement(at(c.pointee(0)), at(c.pointee(1)))
	})
	// An event only tells one call in the source from another, and is never 0.
	given, own := c.scalar(len(c.args)-1), l.Int(ir.I64, int64(l.Kernel.Values))
	return scalar(l.Op(ir.Select, l.Test(ir.Eq, given, l.Int(ir.I64, 0)), own, given))
}

// firstEvent returns the first event that a wait names, or 0 if it names none.
func (l *lowerer) firstEvent(c call) *ir.Value {
	event := l.NewVar(ir.I64, "")
	l.Set(event, l.Int(ir.I64, 0))
	l.If(l.Test(ir.LtS, l.Int(ir.I32, 0), c.scalar(0)), func() { l.Set(event, l.load(c.pointee(1)).parts[0]) }, nil)
	return l.Get(event)
}

// copyElement copies a scalar or a vector, and the padding of a vector of 3 too.
func (l *lowerer) copyElement(to, from place) {
	l.spans([]place{to, from}, func(at []place, s span) {
		flags := ir.Async
		if s.kind == padding {
			flags |= ir.MayBeUnset
		}
		parts := l.loadElems(at[1], s.elem, s.count)
		parts[0].Def.Flags |= ir.Async
		l.storeElems(at[0], s.elem, parts, flags)
	})
}

var atomics = map[string]ir.AtomicOp{
	"atomic_add": ir.AtomicAdd, "atomic_inc": ir.AtomicAdd, "atomic_sub": ir.AtomicSub, "atomic_dec": ir.AtomicSub,
	"atomic_min": ir.AtomicMin, "atomic_max": ir.AtomicMax,
	"atomic_and": ir.AtomicAnd, "atomic_or": ir.AtomicOr, "atomic_xor": ir.AtomicXor,
	"atomic_xchg": ir.AtomicExchange, "atomic_cmpxchg": ir.AtomicCompareExchange, "atomic_load": ir.AtomicLoad,
}

// atomic works on the bits of a float, so that an Atomic only ever sees integers.
func (l *lowerer) atomic(c call) value {
	p := c.pointee(0)
	k := asNumber(p.t.Kind)
	word := k.Signed()
	args := []*ir.Value{p.pointer}
	for _, x := range allParts(c.args[1:]) {
		args = append(args, l.bitsOf(x, k))
	}
	if c.Name == "atomic_inc" || c.Name == "atomic_dec" {
		args = append(args, l.Int(typeOf(word), 1))
	}
	p.align = k.Size()
	in := &ir.Instr{Op: ir.Atomic, Name: c.Name, Imm: atomics[c.Name], Args: args, Flags: signFlags(k), Access: p.access(elems[word])}
	return scalar(l.fromBits(l.Value(typeOf(word), in), k))
}

func (l *lowerer) addressSpace(c call) value {
	pointer := c.scalar(0)
	global, local := l.pointsInto(pointer, ir.Global), l.pointsInto(pointer, ir.Local)
	if c.Name == "get_fence" {
		return scalar(l.choose(local, ir.I32, ir.LocalFence, ir.GlobalFence))
	}
	is := map[types.Space]*ir.Value{types.Global: global, types.Local: local, types.Private: l.Not(l.Op(ir.Or, global, local))}
	return scalar(l.Op(ir.Select, is[c.Type().Elem.Space], pointer, l.Int(ir.I64, 0)))
}

// pointsInto tests whether a pointer's object is an argument or a variable in the space.
func (l *lowerer) pointsInto(pointer *ir.Value, space ir.Space) *ir.Value {
	object := l.shifted(ir.ShrU, pointer, ir.OffsetBits)
	found := l.Bits(ir.Bool, 0)
	for i, p := range l.Kernel.Params {
		if p.Space == space {
			found = l.Op(ir.Or, found, l.Test(ir.Eq, object, l.shifted(ir.ShrU, l.argument(i), ir.OffsetBits)))
		}
	}
	for i, o := range l.Kernel.Objects {
		if o.Space == space || space == ir.Global && l.globals[i+1] {
			found = l.Op(ir.Or, found, l.Test(ir.Eq, object, l.Int(ir.I64, int64(i+1))))
		}
	}
	return found
}
