package opt

import (
	"maps"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// objectAt returns the object that a constant points to, if any, and the offset in it.
func objectAt(k *ir.Kernel, v *ir.Value) (*ir.Object, int64) {
	bits, constant := v.Constant()
	p := ir.Pointer(bits)
	if !constant || v.Type != ir.I64 || p.Object() < 1 || p.Object() > len(k.Objects) {
		return nil, 0
	}
	return k.Objects[p.Object()-1], p.Offset()
}

// halves splits an instruction's arguments or results into the values and their shadows, if it has any.
func halves(in *ir.Instr, all []*ir.Value) (values, shadows []*ir.Value) {
	if in.Flags&ir.Shadowed == 0 {
		return all, nil
	}
	return all[:len(all)/2], all[len(all)/2:]
}

func addressIsSet(in *ir.Instr) bool {
	_, shadows := halves(in, in.Args)
	return shadows == nil || is(shadows[0], 0)
}

// elements returns what a Load gives or a Store takes, and the shadows of those.
func elements(in *ir.Instr) (values, shadows []*ir.Value) {
	if in.Op == ir.Load {
		return halves(in, in.Results)
	}
	values, shadows = halves(in, in.Args)
	return values[1:], shadows[min(1, len(shadows)):]
}

// sureTarget returns the object and the offset of a Load or a Store whose address is a constant with no fault.
func sureTarget(k *ir.Kernel, in *ir.Instr) (*ir.Object, int) {
	o, offset := objectAt(k, in.Args[0])
	if o == nil || !addressIsSet(in) {
		return nil, 0
	}
	values, _ := elements(in)
	inside := offset >= 0 && offset+int64(len(values)*in.Access.Elem.Size()) <= int64(o.Size)
	aligned := in.Access.Align <= o.Align && offset%int64(max(in.Access.Align, 1)) == 0
	if !inside || !aligned {
		return nil, 0
	}
	return o, int(offset)
}

// loadConstant returns the results of a sure Load from a constant object, or nil.
func (s *simplifier) loadConstant(in *ir.Instr) []*ir.Value {
	o, offset := sureTarget(s.old, in)
	if o == nil || o.Space != ir.Constant {
		return nil
	}
	values, shadows := elements(in)
	var results []*ir.Value
	if o.Param != 0 || len(o.Init) != o.Size {
		in.Flags &^= ir.Shadowed
		in.Args, in.Results = in.Args[:1], values
		results = slices.Clone(s.place(in, s.scope))
	} else {
		size := in.Access.Elem.Size()
		for i := range values {
			results = append(results, s.element(in.Access.Elem, o.Init[offset+i*size:][:size]))
		}
	}
	for range shadows {
		results = append(results, s.constant(ir.I32, 0))
	}
	return results
}

func (s *simplifier) element(elem ir.Elem, data []byte) *ir.Value {
	var bits uint64
	for i, b := range data {
		bits |= uint64(b) << (8 * i)
	}
	switch elem {
	case ir.Int8:
		bits = uint64(int8(bits))
	case ir.Int16:
		bits = uint64(int16(bits))
	case ir.Float16:
		return s.to(ir.F32, ir.HalfFromBits, s.constant(ir.I32, bits))
	}
	return s.constant(elem.Type(), bits)
}

// maxCells is the most variables that one object may become.
const maxCells = 512

// A cell is the Var that holds some bytes of an object, and the Var of their shadow.
type cell struct {
	size          int
	t             ir.Type
	value, shadow *ir.Var
}

// cells are those of one object, by offset.
type cells map[int]*cell

func (all cells) offsets() []int { return slices.Sorted(maps.Keys(all)) }

// add reports whether the elements of an access agree with the cells so far.
func (all cells) add(in *ir.Instr, offset int) bool {
	values, _ := elements(in)
	size, t := in.Access.Elem.Size(), in.Access.Elem.Type()
	if in.Access.Elem == ir.Float16 {
		t = ir.I32
	}
	for i := range values {
		if all[offset+i*size] == nil {
			all[offset+i*size] = &cell{size: size, t: t}
		}
		if all[offset+i*size].size != size {
			return false
		}
	}
	return len(all) <= maxCells
}

func (all cells) overlap() bool {
	end := 0
	for _, offset := range all.offsets() {
		if offset < end {
			return true
		}
		end = offset + all[offset].size
	}
	return false
}

// promotable finds the private objects whose every use is a sure access to whole cells.
func promotable(k *ir.Kernel) (found map[*ir.Object]cells, shadowed bool) {
	found = map[*ir.Object]cells{}
	spoiled := map[*ir.Object]bool{}
	ir.Walk(k.Body, func(in *ir.Instr) {
		for i, arg := range in.Args {
			o, _ := objectAt(k, arg)
			if o == nil || o.Space != ir.Private || spoiled[o] {
				continue
			}
			if found[o] == nil {
				found[o] = cells{}
			}
			shadowed = shadowed || in.Flags&ir.Shadowed != 0
			if i == 0 && (in.Op == ir.Load || in.Op == ir.Store) {
				target, offset := sureTarget(k, in)
				spoiled[o] = target == nil || !found[o].add(in, offset)
			} else {
				spoiled[o] = in.Op != ir.Unset
			}
		}
	})
	maps.DeleteFunc(found, func(o *ir.Object, all cells) bool { return spoiled[o] || all.overlap() })
	return found, shadowed
}

// promote turns private objects into Vars, and reports whether there was any that it could.
func promote(k *ir.Kernel) bool {
	objects, shadowed := promotable(k)
	if len(objects) == 0 {
		return false
	}
	start := ir.Builder{Kernel: k, Site: k.Site}
	for _, o := range k.Objects {
		for _, offset := range objects[o].offsets() {
			c := objects[o][offset]
			c.value = start.NewVar(c.t, o.Name)
			if shadowed {
				c.shadow = start.NewVar(ir.I32, o.Name)
			}
		}
		objects[o].forget(&start, 1)
	}
	k.Body = append(start.List, k.Body...)
	*k = *ir.Rewrite(k, func(b *ir.Builder, in *ir.Instr) ([]*ir.Value, bool) {
		if in.Op != ir.Load && in.Op != ir.Store && in.Op != ir.Unset {
			return nil, false
		}
		o, offset := objectAt(k, in.Args[0])
		all, promoted := objects[o]
		switch {
		case !promoted:
			return nil, false
		case in.Op == ir.Unset:
			all.forget(b, in.Imm)
		case in.Op == ir.Store:
			all.store(b, in, int(offset))
		default:
			return all.load(b, in, int(offset)), true
		}
		return nil, true
	})
	return true
}

func (all cells) forget(b *ir.Builder, shadow uint64) {
	for _, offset := range all.offsets() {
		c := all[offset]
		b.Set(c.value, b.Bits(c.t, 0))
		if c.shadow != nil {
			b.Set(c.shadow, b.Bits(ir.I32, shadow))
		}
	}
}

func bitcast(b *ir.Builder, x *ir.Value, t ir.Type) *ir.Value {
	if x.Type == t {
		return x
	}
	return b.To(t, ir.Bitcast, x)
}

func (all cells) store(b *ir.Builder, in *ir.Instr, offset int) {
	values, shadows := elements(in)
	for i, x := range values {
		c := all[offset+i*in.Access.Elem.Size()]
		if in.Access.Elem == ir.Float16 {
			x = b.To(ir.I32, ir.HalfToBits, x)
		}
		b.Set(c.value, bitcast(b, x, c.t))
		if c.shadow != nil {
			b.Set(c.shadow, shadows[i])
		}
	}
}

func (all cells) load(b *ir.Builder, in *ir.Instr, offset int) []*ir.Value {
	values, _ := elements(in)
	results := make([]*ir.Value, len(in.Results))
	elem := in.Access.Elem
	for i := range values {
		c := all[offset+i*elem.Size()]
		results[i] = Widen(b, elem, b.Get(c.value))
		if c.shadow != nil {
			results[len(values)+i] = b.Get(c.shadow)
		}
	}
	return results
}

// Widen returns the value of an element that lies in the low bits of x.
func Widen(b *ir.Builder, elem ir.Elem, x *ir.Value) *ir.Value {
	bits := 8 * elem.Size()
	switch elem {
	case ir.Int8, ir.Int16:
		shift := b.Int(ir.I32, int64(32-bits))
		return b.Op(ir.ShrS, b.Op(ir.Shl, x, shift), shift)
	case ir.Uint8, ir.Uint16:
		return b.Op(ir.And, x, b.Bits(ir.I32, 1<<bits-1))
	case ir.Float16:
		return b.To(ir.F32, ir.HalfFromBits, Widen(b, ir.Uint16, x))
	}
	return bitcast(b, x, elem.Type())
}
