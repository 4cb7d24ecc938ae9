package lanes

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/simd/column"
)

// Without the sanitizer, most loads and stores have a uniform pointer to one object, and so can skip
// the work that package builtin does for each lane.

// memory is an object as one worker has it.
type memory struct {
	data []byte
	// bases has the start of each lane's copy in data.
	bases    []uint32
	size     int
	writable bool
}

// memory returns the object that a pointer has the number of. It is empty if there is none.
func (m *machine) memory(p ir.Pointer) *memory {
	regions := m.launch.Regions()
	if m.memories == nil {
		m.memories = make([]memory, len(regions))
	}
	number := p.Object()
	if number >= len(regions) {
		number = 0
	}
	o := &m.memories[number]
	if o.bases == nil {
		data, bases := m.worker.Memory(number)
		*o = memory{data, make([]uint32, wholeStrips(m.layout.items())), regions[number].Size, regions[number].Space != ir.Constant}
		for lane, base := range bases {
			o.bases[lane] = uint32(base)
		}
	}
	return o
}

func (g *generator) uniformLoad(in *ir.Instr) {
	pointer, results, size := g.operand(in.Args[0]), g.wanted(in.Results), in.Access.Elem.Size()
	load := func(m *machine) bool {
		p, regions := ir.Pointer(m.arena[pointer.Index]), m.launch.Regions()
		var data []byte
		if p.Object() < len(regions) {
			data = regions[p.Object()].Data
		}
		inside := p.Offset() >= 0 && p.Offset() <= int64(len(data)-size*len(results))
		for i, o := range results {
			var bits uint64
			if inside {
				bits = element(data[int(p.Offset())+i*size:][:size])
			}
			if o.Kind != 0 {
				m.arena[o.Index] = bits
			}
		}
		return true
	}
	if g.invariant[pointer] && spaceOf(g.variance.kernel, in) == ir.Constant {
		for _, o := range results {
			g.invariant[o] = true
		}
		g.program.prologue = append(g.program.prologue, load)
		return
	}
	// The operations on columns that are waiting need nothing of this, and may go on waiting.
	if len(g.uniforms) > 0 {
		g.steps, g.uniforms = append(g.steps, uniformStep(g.uniforms)), nil
	}
	g.steps = append(g.steps, load)
}

func element(data []byte) (bits uint64) {
	for i, b := range data {
		bits |= uint64(b) << (8 * i)
	}
	return bits
}

func (g *generator) splitAccess(in *ir.Instr) {
	base, columns := g.operand(in.Args[0]), g.asColumns(in.Args[1:])
	offsets, elements, stores := columns[0], columns[1:], in.Op == ir.Store
	if !stores {
		elements = g.wanted(in.Results)
	}
	size, unit := in.Access.Elem.Size(), g.kernel.unit
	g.add(func(m *machine) bool {
		p, lanes := ir.Pointer(m.arena[base.Index]), m.lanes()
		o := m.memory(p)
		m.span = column.Span{
			Data: o.data, Bases: o.bases[:lanes], Offsets: m.arena.Words(offsets.Index, lanes), Active: m.active,
			Bias: uint32(min(max(p.Offset(), -largestTerm), largestTerm)), Size: o.size, Element: size,
		}
		switch {
		case !stores:
			unit.Gather(&m.span, m.arena, elements)
		case o.writable:
			unit.Scatter(&m.span, m.arena, elements)
		}
		return true
	})
}
