package lower

import (
	"encoding/binary"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

var spaces = [...]ir.Space{
	types.NoSpace: ir.Private, types.Private: ir.Private, types.Global: ir.Global,
	types.Constant: ir.Constant, types.Local: ir.Local, types.Generic: ir.Generic,
}

func isAggregate(t *types.Type) bool { return t.IsRecord() || t.Kind == types.Array }

func inRegisters(v *typed.Var) bool {
	return spaces[v.Type.Space] == ir.Private && !isAggregate(v.Type) && !v.AddressTaken && !v.Indexed
}

// neverWritten reports whether v keeps its first value. Writing to a const variable is undefined.
func neverWritten(v *typed.Var) bool {
	return v.Type.Is(types.Const) || !v.Assigned && !v.AddressTaken
}

func (l *lowerer) variable(v *typed.Var) place {
	if !inRegisters(v) {
		return l.placeOf(l.object(v), v.Type)
	}
	if l.registers[v] == nil {
		l.registers[v] = l.newRegisters(v.Type, v.Name)
	}
	return place{t: v.Type, registers: l.registers[v]}
}

func (l *lowerer) newRegisters(t *types.Type, name string) []*ir.Var {
	registers := make([]*ir.Var, t.Width())
	for i := range registers {
		registers[i] = l.NewVar(typeOf(t.Scalar()), name)
	}
	return registers
}

// temporary returns room for the value of e.
func (l *lowerer) temporary(e typed.Expr, name string) place {
	t := e.Type()
	switch {
	case t.Kind == types.Void:
		return place{t: t}
	case !t.IsRecord():
		return place{t: t, registers: l.newRegisters(t, name)}
	case l.temps[e] == 0:
		l.temps[e] = l.newObject(&typed.Var{Name: name, Pos: e.Pos(), Type: t, Align: t.Align()}, ir.Private)
	}
	return l.placeOf(l.temps[e], t)
}

// object returns the number of a variable that lies in memory.
func (l *lowerer) object(v *typed.Var) int {
	if l.objects[v] != 0 {
		return l.objects[v]
	}
	if !v.Static() {
		l.objects[v] = l.newObject(v, spaces[v.Type.Space])
		return l.objects[v]
	}
	l.objects[v] = l.newObject(v, ir.Constant)
	l.globals[l.objects[v]] = v.Type.Space == types.Global
	data := v.Data
	if len(v.Relocs) > 0 {
		data = slices.Clone(data)
	}
	for _, r := range v.Relocs {
		binary.LittleEndian.PutUint64(data[r.Offset:], uint64(ir.PointerTo(l.object(r.Target)).Add(r.Addend)))
	}
	l.Kernel.Objects[l.objects[v]-1].Init = data
	return l.objects[v]
}

func (l *lowerer) newObject(v *typed.Var, space ir.Space) (number int) {
	size := v.Type.Size()
	if space == ir.Private {
		l.privateBytes += size
	}
	if l.privateBytes > MaxPrivateBytes {
		l.fail(v.Pos, "with '%s', kernel '%s' needs %d bytes of private memory, and the limit is %d",
			v.Name, l.root.Name, l.privateBytes, MaxPrivateBytes)
	}
	if size > MaxObjectBytes {
		l.fail(v.Pos, "'%s' has %d bytes, and the limit is %d", v.Name, size, MaxObjectBytes)
	}
	o := &ir.Object{Name: v.Name, Space: space, Size: int(size), Align: int(max(v.Align, 1)), Site: l.site(v.Pos)}
	l.Kernel.Objects = append(l.Kernel.Objects, o)
	return len(l.Kernel.Objects)
}

// declare starts a private variable's life. init may be nil.
func (l *lowerer) declare(v *typed.Var, init *typed.Init) {
	shared := init != nil && l.shareTable(v, init)
	if shared {
		return
	}
	p := l.variable(v)
	// An initializer may read the variable, as in int x = x.
	l.forget(p, v.Name)
	l.clearPadding(v)
	if init == nil {
		return
	}
	if init.Zero && !covers(init, v.Type) {
		l.clear(p, func(span) bool { return true })
	}
	for _, part := range init.Parts {
		x := l.expr(part.Value)
		l.store(p.part(part.Offset, part.Value.Type()), x)
	}
}

// covers reports whether init has a part for each element of an array of scalars or vectors.
func covers(init *typed.Init, t *types.Type) bool {
	if t.Kind != types.Array || isAggregate(t.Elem) || int64(len(init.Parts)) != t.Len {
		return false
	}
	for i, part := range init.Parts {
		if part.Offset != int64(i)*t.Elem.Size() || part.Value.Type().Size() != t.Elem.Size() {
			return false
		}
	}
	return true
}

// forget makes a private variable unset.
func (l *lowerer) forget(p place, name string) {
	if p.pointer != nil {
		l.Emit(&ir.Instr{Op: ir.Unset, Args: []*ir.Value{p.pointer}})
	}
	for _, r := range p.registers {
		l.Set(r, l.Value(r.Type, &ir.Instr{Op: ir.Undef, Name: name}))
	}
}

// clearPadding sets the padding of a variable that may be read as bytes, which is no use of an unset value.
func (l *lowerer) clearPadding(v *typed.Var) {
	if v.AddressTaken && hasPadding(v.Type) {
		l.clear(l.variable(v), func(s span) bool { return s.kind == padding })
	}
}

// shareTable makes one constant object of a private table that never changes, in place of a copy for
// each work-item. It reports whether v is such a table.
func (l *lowerer) shareTable(v *typed.Var, init *typed.Init) bool {
	if l.objects[v] != 0 {
		return l.Kernel.Objects[l.objects[v]-1].Space == ir.Constant
	}
	if inRegisters(v) || !neverWritten(v) || v.Type.Size() > MaxPrivateBytes {
		return false
	}
	data := make([]byte, v.Type.Size())
	for _, part := range init.Parts {
		if !encode(data[part.Offset:], part.Value) {
			return false
		}
	}
	l.objects[v] = l.newObject(v, ir.Constant)
	l.Kernel.Objects[l.objects[v]-1].Init = data
	return true
}

// encode writes the bytes of e, and reports whether it is a constant.
func encode(data []byte, e typed.Expr) bool {
	size := e.Type().Scalar().Size()
	var parts []typed.Expr
	switch e := e.(type) {
	case *typed.Const:
		copy(data[:size], binary.LittleEndian.AppendUint64(nil, e.Bits))
		return true
	case *typed.Splat:
		parts = slices.Repeat([]typed.Expr{e.X}, e.Type().Width())
	case *typed.Compose:
		parts = e.Parts
	default:
		return false
	}
	for _, part := range parts {
		if !encode(data, part) {
			return false
		}
		data = data[size*int64(part.Type().Width()):]
	}
	return true
}
