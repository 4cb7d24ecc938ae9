package lanes

import (
	"math/bits"
	"sync"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/kernel/mathlib"
	"github.com/climage/climage/internal/simd/column"
)

// A program is a compiled kernel.
type program struct {
	site *ir.Site
	// The prologue computes what is the same for a whole launch, and the body runs a block.
	prologue, body steps
	// size is that of the arena, which starts with the constants in place.
	size      int
	constants map[uint64]column.Operand
	active    column.Operand
	ids       []*id
	arenas    sync.Pool
	err       error
}

// An id is a work-item function that differs within a launch: the sum of a part that belongs to the
// block, and perhaps of one that belongs to the lane.
type id struct {
	op          ir.Op
	dimension   int
	block, lane column.Operand
}

// A step does something for the active lanes, and reports whether any go on to the next step.
type step func(*machine) bool

type steps []step

func (list steps) run(m *machine) bool {
	for _, s := range list {
		if !s(m) {
			return false
		}
	}
	return true
}

// A machine is one worker's state.
type machine struct {
	*run
	worker *builtin.Worker
	arena  column.Arena
	// active has a word for each strip of the block, and first is its first cell.
	active mask
	first  [3]int
	// halted ends the worker's run, and stopped says where it was if it was cancelled.
	halted  bool
	stopped *Stopped

	memories []memory
	output   output

	// The rest is scratch.
	args, results []builtin.Column
	call          mathlib.Call
}

func (r *run) newMachine() *machine {
	p := r.program
	m := &machine{run: r, worker: r.launch.NewWorker(wholeStrips(r.layout.items()))}
	if used, ok := p.arenas.Get().(*column.Arena); ok {
		m.arena = *used
	} else {
		m.arena = column.NewArena(p.size)
		for bits, o := range p.constants {
			m.arena[o.Index] = bits
		}
	}
	for _, id := range p.ids {
		parts, _ := m.column(id.lane, r.layout.items())
		for lane := range parts {
			cell, local := r.layout.along(id.dimension, lane)
			parts[lane] = uint32(r.idOf(id.op, id.dimension, cell, local))
		}
	}
	p.prologue.run(m)
	return m
}

func (m *machine) release() { m.program.arenas.Put(new(m.arena)) }

// idOf returns an id, without the global offset.
func (r *run) idOf(op ir.Op, d, cell, local int) int {
	switch op {
	case ir.GroupID:
		return cell
	case ir.LocalID:
		return local
	}
	return cell*r.layout.cell[d] + local
}

// fixed returns the result of an instruction that has no arguments and is the same for a whole launch.
func (r *run) fixed(in *ir.Instr) uint64 {
	extent := &r.launch.Range
	switch in.Op {
	case ir.Param:
		return uint64(r.launch.Pointer(int(in.Imm)))
	case ir.QueryImage:
		return uint64(r.launch.Query(in))
	case ir.GlobalSize:
		return uint64(extent.Size[in.Imm])
	case ir.LocalSize:
		return uint64(extent.Group[in.Imm])
	case ir.NumGroups:
		return uint64(extent.Size[in.Imm] / extent.Group[in.Imm])
	case ir.GlobalOffset:
		return uint64(extent.Offset[in.Imm])
	case ir.WorkDim:
		return uint64(extent.Dims)
	}
	return 0
}

func (m *machine) runBlock(n int64) {
	first, cells := m.layout.block(n)
	items := cells * volume(m.layout.cell)
	m.first = first
	m.active = mask(m.arena[m.program.active.Index:][:wholeStrips(items)/column.Strip])
	m.active.fill(items)
	if m.cancelled.Load() {
		m.stop(m.program.site, false)
		return
	}
	for _, id := range m.program.ids {
		part := m.idOf(id.op, id.dimension, first[id.dimension], 0)
		if id.op == ir.GlobalID {
			part += m.launch.Range.Offset[id.dimension]
		}
		m.arena[id.block.Index] = uint64(part)
	}
	m.worker.Begin(m.layout.number(first), cells)
	m.program.body.run(m)
	m.flushOutput()
}

// stop notes where the first active lane is.
func (m *machine) stop(site *ir.Site, inLoop bool) {
	m.halted, m.stopped = true, &Stopped{Site: site, inLoop: inLoop}
	for lane := range m.active.lanes {
		for d := range m.first {
			cell, local := m.layout.along(d, lane)
			m.stopped.Item[d] = m.launch.Range.Offset[d] + m.idOf(ir.GlobalID, d, m.first[d]+cell, local)
		}
		break
	}
}

func (m *machine) mask(o column.Operand) mask { return mask(m.arena[o.Index:][:len(m.active)]) }

// lanes returns the number of lanes up to the end of the last strip that has an active one.
func (m *machine) lanes() int {
	strips := len(m.active)
	for m.active[strips-1] == 0 {
		strips--
	}
	return strips * column.Strip
}

// column returns the first lanes of an operand, or no column if it is not one.
func (m *machine) column(o column.Operand, lanes int) (words []uint32, longs []uint64) {
	switch o.Kind {
	case column.Words:
		return m.arena.Words(o.Index, lanes), nil
	case column.Longs:
		return nil, m.arena[o.Index:][:lanes]
	}
	return nil, nil
}

// at returns a lane's bits, with a Bool as 32 of them.
func (m *machine) at(o column.Operand, lane int) uint64 {
	switch o.Kind {
	case column.Words:
		return uint64(m.arena.Words(o.Index, lane+1)[lane])
	case column.Longs:
		return m.arena[int(o.Index)+lane]
	}
	return m.arena[o.Index]
}

func (m *machine) set(o column.Operand, lane int, value uint64) {
	if o.Kind == column.Words {
		m.arena.Words(o.Index, lane+1)[lane] = uint32(value)
	} else {
		m.arena[int(o.Index)+lane] = value
	}
}

// A mask is a set of lanes, as [builtin.Lanes] is.
type mask []uint64

// fill makes the set that of the first lanes, which end in its last word.
func (s mask) fill(lanes int) {
	for i := range s {
		s[i] = ^uint64(0)
	}
	s[len(s)-1] >>= len(s)*column.Strip - lanes
}

func (s mask) lanes(yield func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(i*column.Strip + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// keep removes the lanes that are not in another set, and reports whether any are left.
func (s mask) keep(other mask) bool {
	var left uint64
	for i := range s {
		s[i] &= other[i]
		left |= s[i]
	}
	return left != 0
}

// runs yields the first lane and the end of each run of strips that have lanes in the set.
func (s mask) runs(yield func(start, end int) bool) {
	for i := 0; i < len(s); i++ {
		start := i
		for i < len(s) && s[i] != 0 {
			i++
		}
		if i > start && !yield(start*column.Strip, i*column.Strip) {
			return
		}
	}
}

// part returns some lanes of a column.
func (m *machine) part(o column.Operand, start, end int) (c mathlib.Column) {
	o.Index += int32(o.Kind.Size(start))
	c.Words, c.Longs = m.column(o, end-start)
	return c
}
