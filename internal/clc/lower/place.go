package lower

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// A place is where a value of type t is kept: in a register for each component, or else offset bytes
// past a pointer. That of a void has neither.
type place struct {
	t *types.Type
	// A nil register is the padding of a vector of 3.
	registers []*ir.Var

	pointer *ir.Value
	offset  int64
	space   ir.Space
	// align is what the address is a multiple of in a valid program.
	align int64
	// indices, if not nil, picks components of the vector at the address. Padding is −1.
	indices []int
}

func (l *lowerer) placeOf(object int, t *types.Type) place {
	o := l.Kernel.Objects[object-1]
	return place{t: t, pointer: l.Bits(ir.I64, uint64(ir.PointerTo(object))), space: o.Space, align: min(t.Align(), int64(o.Align))}
}

// pointee returns the place that a pointer of type t points to.
func pointee(pointer *ir.Value, t *types.Type) place {
	return place{t: t.Elem, pointer: pointer, space: spaces[t.Elem.Space], align: t.Elem.Align()}
}

// part returns the place of type t that lies offset bytes into p.
func (p place) part(offset int64, t *types.Type) place {
	if p.registers != nil {
		first := int(offset / t.Scalar().Size())
		return place{t: t, registers: p.registers[first : first+t.Width()]}
	}
	p.t = t
	p.offset += offset
	p.align = min(alignAfter(p.align, offset), t.Align())
	return p
}

// alignAfter returns the alignment of an address of the given one, plus any multiple of offset.
func alignAfter(align, offset int64) int64 {
	sum := align | offset
	return sum & -sum // The lowest bit that is set.
}

// components returns the place of some components of the vector p.
func (p place) components(indices []int, t *types.Type) place {
	picked := p
	picked.t = t
	picked.registers = nil
	picked.indices = nil
	for _, i := range indices {
		isPadding := i >= p.t.Width()
		switch {
		case p.pointer != nil && isPadding:
			picked.indices = append(picked.indices, -1)
		case p.pointer != nil:
			picked.indices = append(picked.indices, i)
		case isPadding:
			picked.registers = append(picked.registers, nil)
		default:
			picked.registers = append(picked.registers, p.registers[i])
		}
	}
	return picked
}

// element returns the place of type t that lies an I64 number of its like past p.
func (l *lowerer) element(p place, index *ir.Value, t *types.Type) place {
	p.pointer = l.advance(l.address(p), index, t.Size())
	p.offset = 0
	p.t = t
	p.align = min(alignAfter(p.align, t.Size()), t.Align())
	return p
}

func (l *lowerer) address(p place) *ir.Value {
	if p.offset == 0 {
		return p.pointer
	}
	return l.advance(p.pointer, l.Int(ir.I64, p.offset), 1)
}

func (l *lowerer) advance(pointer, index *ir.Value, size int64) *ir.Value {
	if size < 0 {
		index = l.Op(ir.Sub, l.Int(ir.I64, 0), index)
		size = -size
	}
	return l.Value(ir.I64, &ir.Instr{Op: ir.Advance, Args: []*ir.Value{pointer, index}, Imm: uint64(size)})
}

// A purpose says why a place is looked for.
type purpose bool

const (
	toAccess purpose = true
	// toPointAt allows the element past an array's last.
	toPointAt purpose = false
)

func (l *lowerer) place(n typed.Place, why purpose) place {
	outer := l.enter(n.Pos())
	p := l.find(n, why)
	l.exit(outer)
	return p
}

func (l *lowerer) find(n typed.Place, why purpose) place {
	switch n := n.(type) {
	case *typed.VarRef:
		return l.variable(n.Var)
	case *typed.Temp:
		l.declare(n.Var, n.Init)
		return l.variable(n.Var)
	case *typed.Deref:
		return pointee(l.scalar(n.Pointer), n.Pointer.Type())
	case *typed.Member:
		return l.place(n.X, why).part(n.Field.Offset, n.Type())
	case *typed.Element:
		return l.indexed(n, why)
	case *typed.Components:
		return l.place(n.X, why).components(n.Indices, n.Type())
	}
	panic("lower: unknown place")
}

func (l *lowerer) indexed(n *typed.Element, why purpose) place {
	array := l.place(n.X, why)
	c, isConst := n.Index.(*typed.Const)
	if isConst && c.Bits < uint64(max(array.t.Len, 0)) {
		return array.part(int64(c.Bits)*n.Type().Size(), n.Type())
	}
	index := l.scalar(n.Index)
	if why == toAccess && boundsDiffer(n.X) {
		l.Emit(&ir.Instr{Op: ir.CheckIndex, Args: []*ir.Value{index}, Imm: uint64(array.t.Len), Name: nameOf(n.X)})
	}
	return l.element(array, index, n.Type())
}

// boundsDiffer reports whether an array has bounds that its object does not show. An array of one
// element is let off, since that is how a struct is often given a tail of any length.
func boundsDiffer(array typed.Place) bool {
	switch array.(type) {
	case *typed.Member, *typed.Element:
		return array.Type().Len > 1
	}
	return false
}

// nameOf spells a place for a message.
func nameOf(n typed.Node) string {
	switch n := n.(type) {
	case *typed.VarRef:
		return n.Var.Name
	case *typed.Load:
		return nameOf(n.From)
	case *typed.PointerAdd:
		return nameOf(n.Pointer) + "[]"
	case *typed.Deref:
		return nameOf(n.Pointer)
	case *typed.Member:
		return nameOf(n.X) + "." + n.Field.Name
	case *typed.Element:
		return nameOf(n.X) + "[]"
	}
	return "(…)"
}
