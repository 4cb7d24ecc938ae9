package lanes

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/simd/column"
)

// effect generates an instruction that is neither pure nor control flow.
func (g *generator) effect(in *ir.Instr) {
	switch {
	case in.Op == ir.Check:
		g.check(in)
	case in.Op == ir.Note:
		g.note(in)
	case in.Op == ir.Print:
		g.print(in)
	case in.Op == ir.Load && !g.varies(in.Results[0]):
		g.uniformLoad(in)
	case in.Flags&splitFlag != 0:
		g.splitAccess(in)
	default:
		g.delegate(in)
	}
}

// wanted returns the places of results, and no place for one that nothing uses.
func (g *generator) wanted(results []*ir.Value) []column.Operand {
	all := make([]column.Operand, len(results))
	for i, v := range results {
		if g.lives[v.ID].uses > 0 {
			all[i] = g.result(v)
		}
	}
	return all
}

// delegate hands an instruction to package builtin.
func (g *generator) delegate(in *ir.Instr) {
	origin := in
	if in.Flags&ir.Shadowed != 0 {
		origin = g.checks.origins[in.Site]
	}
	args, results := g.asColumns(in.Args[:len(origin.Args)]), g.wanted(in.Results[:len(origin.Results)])
	shadows := g.wanted(in.Results[len(results):])

	// Package builtin takes and gives the lanes that are unset as sets.
	unsetArgs, unsetResults := make([]column.Operand, len(in.Args)-len(args)), make([]column.Operand, len(shadows))
	for i, shadow := range in.Args[len(args):] {
		if bits, constant := shadow.Constant(); !constant || bits != 0 {
			unset := g.take(column.Words, g.position)
			g.emit(column.Ne, unset, g.operand(shadow), g.constant(0))
			unsetArgs[i] = g.pack(unset, g.position)
		}
	}
	for i, shadow := range shadows {
		if shadow.Kind != 0 {
			unsetResults[i] = g.take(column.Bits, g.position)
		}
	}
	g.add(func(m *machine) bool {
		lanes := m.lanes()
		m.args, m.results = m.columns(m.args, args, lanes), m.columns(m.results, results, lanes)
		for i, o := range unsetArgs {
			if o.Kind != 0 && m.mask(o).keep(m.active) {
				m.args[i].Unset = builtin.Lanes(m.mask(o))
			}
		}
		m.halted = !m.worker.Do(origin, builtin.Lanes(m.active[:lanes/column.Strip]), m.args, m.results)
		for i, o := range unsetResults {
			if o.Kind != 0 {
				clear(m.mask(o))
				copy(m.mask(o), m.results[i].Unset)
			}
		}
		if origin.Op == ir.Barrier {
			m.output.epoch++
		}
		return !m.halted
	})
	for i, o := range unsetResults {
		if o.Kind != 0 {
			g.emit(column.Unpack, shadows[i], o)
		}
	}
}

// columns fills a buffer with the first lanes of some operands.
func (m *machine) columns(buffer []builtin.Column, operands []column.Operand, lanes int) []builtin.Column {
	buffer = slices.Grow(buffer[:0], len(operands))[:len(operands)]
	for i, o := range operands {
		c := &buffer[i]
		c.U32, c.U64 = m.column(o, lanes)
		c.Unset = nil
	}
	return buffer
}

func (g *generator) check(in *ir.Instr) {
	origin, names := g.checks.origins[in.Site], g.checks.names
	found, details := g.pack(g.operand(in.Args[0]), g.position), g.operands(in.Args[1:])
	g.add(func(m *machine) bool {
		lanes := m.mask(found)
		switch {
		case !lanes.keep(m.active):
		case origin.Op == ir.If || origin.Op == ir.Print:
			m.usedUnset(origin, lanes, details[0], names)
		default:
			m.badArithmetic(origin, lanes, details)
		}
		return true
	})
}

func (g *generator) note(in *ir.Instr) {
	holds := g.pack(g.operand(in.Args[0]), g.position)
	g.add(func(m *machine) bool {
		if noted := &m.noted[in.Imm]; !noted.Load() && m.mask(holds).keep(m.active) {
			noted.Store(true)
		}
		return true
	})
}

func (m *machine) usedUnset(in *ir.Instr, lanes mask, shadow column.Operand, names []string) {
	name := ""
	for lane := range lanes.lanes {
		if number := m.at(shadow, lane); number < uint64(len(names)) {
			name = names[number]
		}
		break
	}
	m.worker.UsedUnset(in, builtin.Lanes(lanes), name)
}

func (m *machine) badArithmetic(in *ir.Instr, lanes mask, operands []column.Operand) {
	args := make([]builtin.Column, len(operands))
	for i, o := range operands {
		args[i].U64 = make([]uint64, len(lanes)*column.Strip)
		for lane := range lanes.lanes {
			args[i].U64[lane] = m.at(o, lane)
		}
	}
	m.worker.Arithmetic(in, builtin.Lanes(lanes), args)
}
