package bound

import (
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/clc/ir"
)

// planeKey names a plane. Those of the whole launch have target 0.
type planeKey struct {
	role Role
	of   target
}

// The bytes of an entry in a plane.
const (
	wordBytes = 4
	noteBytes = 2
)

func (r *rewriter) addPlanes() {
	objects := len(r.flow.Kernel.Objects)
	for i, u := range r.usages {
		t, param := target(i), i-objects
		switch {
		case !u.stored:
		case param < 0 && u.storedFloat:
			shadow := *r.Kernel.Objects[i]
			r.Kernel.Objects = append(r.Kernel.Objects, &shadow)
			r.planes[planeKey{Radii, t}] = r.Bits(ir.I64, uint64(ir.PointerTo(len(r.Kernel.Objects))))
		case param < 0:
		case r.Kernel.Params[param].Space != ir.Local:
			r.addOutput(t, param)
		case u.storedFloat:
			r.addPlane(t, Plane{Role: Radii, Of: param, Bytes: r.Args[param].Bytes, Local: true})
		}
	}
	items := r.Size[0] * r.Size[1] * r.Size[2]
	r.addPlane(0, Plane{Role: Records, Bytes: items * wordBytes})
	if r.program.Cooperative {
		r.addPlane(0, Plane{Role: Groups, Bytes: items / (r.Group[0] * r.Group[1] * r.Group[2]) * wordBytes})
	}
	if r.probe {
		r.addPlane(0, Plane{Role: Items})
		r.addPlane(0, Plane{Role: Steering})
	}
}

func (r *rewriter) addPlane(of target, p Plane) {
	space := ir.Global
	if p.Local {
		space = ir.Local
	}
	r.planes[planeKey{p.Role, of}] = r.Value(ir.I64, &ir.Instr{Op: ir.Param, Imm: uint64(len(r.Kernel.Params))})
	r.Kernel.Params = append(r.Kernel.Params, ir.Parameter{Kind: ir.PointerParam, Space: space, Size: 1})
	r.program.Planes = append(r.program.Planes, p)
}

func (r *rewriter) addOutput(t target, param int) {
	u, arg := &r.usages[t], r.Args[param]
	out := &Output{Read: u.loaded, Scattered: u.scattered, Plain: u.plain}
	r.program.Outputs[param] = out
	bytes := arg.Bytes
	if arg.Layout == nil {
		out.Cell, out.Cells = u.narrowest, bytes/u.narrowest
		r.noteAtomics(out, u.atomics)
	} else {
		out.Cells, out.Components = Texels(arg.Layout, arg.Layout.Levels()), storedComponents(arg.Layout.Codec())
		bytes = out.Cells * len(out.Components) * wordBytes
	}
	r.addPlane(t, Plane{Role: Radii, Of: param, Bytes: bytes})
	r.addPlane(t, Plane{Role: Centers, Of: param, Bytes: bytes})
	r.addPlane(t, Plane{Role: Writers, Of: param, Bytes: out.Cells * wordBytes})
	r.addPlane(t, Plane{Role: Stores, Of: param, Bytes: out.Cells * noteBytes})
}

// Texels returns the number of texels in the levels before one, and so the cell of its first.
func Texels(layout *image.Layout, level int) (cells int) {
	for i := range level {
		size := layout.Level(i).Size
		cells += size.X * size.Y * size.Z
	}
	return cells
}

func storedComponents(codec *formats.Codec) (components []int) {
	for _, ch := range codec.Channels() {
		components = append(components, ch.Component)
	}
	slices.Sort(components)
	return slices.Compact(components)
}

func (r *rewriter) loadFrom(pointer *ir.Value, space ir.Space, elem ir.Elem, count int) []*ir.Value {
	in := &ir.Instr{Op: ir.Load, Args: []*ir.Value{pointer}, Access: &ir.Access{Space: space, Elem: elem, Align: elem.Size()}}
	return r.Emit(in, slices.Repeat([]ir.Type{elem.Type()}, count)...)
}

func (r *rewriter) storeTo(pointer *ir.Value, space ir.Space, elem ir.Elem, values ...*ir.Value) {
	r.Emit(&ir.Instr{Op: ir.Store, Args: append([]*ir.Value{pointer}, values...), Access: &ir.Access{Space: space, Elem: elem, Align: elem.Size()}})
}

// advance moves a pointer by an index of either width. One of 32 bits is not negative.
func (r *rewriter) advance(pointer, index *ir.Value, bytes int) *ir.Value {
	if index.Type == ir.I32 {
		index = r.To(ir.I64, ir.ExtendS, index)
	}
	return r.Value(ir.I64, &ir.Instr{Op: ir.Advance, Args: []*ir.Value{pointer, index}, Imm: uint64(bytes)})
}

// storeCell fills an entry of a plane.
func (r *rewriter) storeCell(plane planeKey, cell *ir.Value, elem ir.Elem, values ...*ir.Value) {
	r.storeTo(r.advance(r.planes[plane], cell, len(values)*elem.Size()), ir.Global, elem, values...)
}

// A workItem has the ids of the kernel's own range, as I32s that start at 0.
type workItem struct {
	ids           [3]*ir.Value
	linear, group *ir.Value
}

func (r *rewriter) startItem() {
	id := func(d int) *ir.Value {
		return r.To(ir.I32, ir.Narrow, r.Value(ir.I64, &ir.Instr{Op: ir.GlobalID, Imm: uint64(d)}))
	}
	w := &r.item
	if r.probe {
		w.linear = r.loadFrom(r.advance(r.planes[planeKey{role: Items}], id(0), wordBytes), ir.Global, ir.Int32, 1)[0]
		rest := w.linear
		for d, size := range r.Size {
			w.ids[d], rest = r.with(ir.RemU, rest, size), r.with(ir.DivU, rest, size)
		}
	} else {
		for d := range w.ids {
			w.ids[d] = r.with(ir.Sub, id(d), r.Offset[d])
		}
		w.linear = r.linear(w.ids, r.Size)
	}
	var group [3]*ir.Value
	var groups [3]int
	for d := range group {
		group[d], groups[d] = r.with(ir.DivU, w.ids[d], r.Group[d]), r.Size[d]/r.Group[d]
	}
	w.group = r.linear(group, groups)
}

func (r *rewriter) with(op ir.Op, x *ir.Value, n int) *ir.Value {
	return r.Op(op, x, r.Int(x.Type, int64(n)))
}

func (r *rewriter) linear(p [3]*ir.Value, size [3]int) *ir.Value {
	return r.Op(ir.Add, p[0], r.with(ir.Mul, r.Op(ir.Add, p[1], r.with(ir.Mul, p[2], size[1])), size[0]))
}

// workItemFunction gives a probe the answers of the kernel's own range.
func (r *rewriter) workItemFunction(in *ir.Instr) {
	if !r.probe {
		r.keep(in)
		return
	}
	t, d := in.Results[0].Type, in.Imm
	id := r.item.ids[d]
	if t == ir.I64 {
		id = r.To(t, ir.ExtendU, id)
	}
	sizes := map[ir.Op]int{
		ir.GlobalSize: r.Size[d], ir.LocalSize: r.Group[d], ir.NumGroups: r.Size[d] / r.Group[d], ir.GlobalOffset: r.Offset[d], ir.WorkDim: r.Dims,
	}
	switch in.Op {
	case ir.GlobalID:
		r.give(in, r.with(ir.Add, id, r.Offset[d]), nil)
	case ir.LocalID:
		r.give(in, r.with(ir.RemU, id, r.Group[d]), nil)
	case ir.GroupID:
		r.give(in, r.with(ir.DivU, id, r.Group[d]), nil)
	default:
		r.give(in, r.Int(t, int64(sizes[in.Op])), nil)
	}
}
