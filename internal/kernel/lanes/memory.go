package lanes

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/simd/column"
)

// Without the sanitizer, most loads and stores have a uniform pointer to one object, and so can skip
// the work that package builtin does for each lane.

// memory is an object as one worker has it.
type memory struct {
	span     column.Span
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
	if o.span.Bases == nil {
		data, bases := m.worker.Memory(number)
		o.span = column.Span{Data: data, Bases: make([]uint32, wholeStrips(m.layout.items())), Size: regions[number].Size}
		o.writable = regions[number].Space != ir.Constant
		for lane, base := range bases {
			o.span.Bases[lane] = uint32(base)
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
	for _, value := range in.Results {
		elements = append(elements, g.result(value))
	}
	size, unit := in.Access.Elem.Size(), g.kernel.unit
	g.add(func(m *machine) bool {
		p, lanes := ir.Pointer(m.arena[base.Index]), m.lanes()
		o := m.memory(p)
		s := &o.span
		s.Offsets, s.Active, s.Element = m.arena.Words(offsets.Index, lanes), m.active, size
		s.Bias = uint32(min(max(p.Offset(), -largestTerm), largestTerm))
		switch {
		case !stores:
			unit.Gather(s, m.arena, elements)
		case o.writable:
			unit.Scatter(s, m.arena, elements)
		}
		return true
	})
}
