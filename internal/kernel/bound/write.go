package bound

import (
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/clc/ir"
)

const colorComponents = 4

// texel returns the cell of a texel, and whether the image has it. level is nil for the first.
func (r *rewriter) texel(layout *image.Layout, coords []*ir.Value, level *ir.Value) (cell, inside *ir.Value) {
	zero := r.Int(ir.I32, 0)
	p := [3]*ir.Value{zero, zero, zero}
	copy(p[:], coords)
	if layout.Descriptor().Type == image.Type1DArray {
		p[1], p[2] = zero, p[1]
	}
	cell, inside = zero, r.Bits(ir.Bool, 0)
	for i := range layout.Levels() {
		s := layout.Level(i).Size
		size := [3]int{s.X, s.Y, s.Z}
		here := r.Test(ir.Eq, r.orZero(level, ir.I32), r.Int(ir.I32, int64(i)))
		for d, n := range size {
			here = r.Op(ir.And, here, r.Test(ir.LtU, p[d], r.Int(ir.I32, int64(n))))
		}
		there := r.with(ir.Add, r.linear(p, size), Texels(layout, i))
		if i > 0 {
			there = r.Op(ir.Select, here, there, cell)
		}
		cell, inside = there, r.Op(ir.Or, inside, here)
	}
	return cell, inside
}

func (r *rewriter) write(in *ir.Instr) {
	r.keep(in)
	t, args := r.parameter(in.Image.Image), r.ofAll(in.Args)
	param := r.parameterOf(t)
	var level *ir.Value
	if in.Image.Detail == ir.AtLevel {
		level = args[in.Image.Coords].value
	}
	cell, inside := r.texel(r.Args[param].Layout, valuesOf(args[:in.Image.Coords]), level)
	color := in.Args[len(args)-colorComponents:]
	elem := ir.Int32
	if color[0].Type.IsFloat() {
		elem = ir.Float32
	}
	r.If(inside, func() {
		var centers, radii []*ir.Value
		for _, component := range r.program.Outputs[param].Components {
			center, _ := r.of(color[component]).ends()
			centers, radii = append(centers, center), append(radii, r.storedRadius(color[component], elem, true))
		}
		r.storeCell(planeKey{Centers, t}, cell, elem, centers...)
		r.storeCell(planeKey{Radii, t}, cell, elem, radii...)
		r.storeCell(planeKey{Writers, t}, cell, ir.Int32, r.with(ir.Add, r.item.linear, 1))
		r.storeCell(planeKey{Stores, t}, cell, ir.Uint16, r.Int(ir.I32, int64(r.note(Note{Reason: Store}))))
	}, nil)
}

// readBack gives up on a work-item that reads a texel which the kernel has written. What the store's
// conversion made of it is not followed.
func (r *rewriter) readBack(in *ir.Instr) {
	t := r.parameter(in.Image.Image)
	if !r.usages[t].stored || in.Args[0].Type != ir.I32 {
		return
	}
	layout := r.Args[in.Image.Image].Layout
	cell, _ := r.texel(layout, valuesOf(r.ofAll(in.Args[:in.Image.Coords])), nil)
	writer := r.loadFrom(r.advance(r.planes[planeKey{Writers, t}], cell, wordBytes), ir.Global, ir.Int32, 1)[0]
	if in.Results[0].Type.IsFloat() {
		r.giveUp(r.Test(ir.Ne, writer, r.Int(ir.I32, 0)), Note{Reason: Rounding, Name: in.Name})
	}
}
