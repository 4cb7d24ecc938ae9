package lanes

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/simd/column"
)

// A step that reports that no lane goes on leaves the active lanes undefined.

// structure generates an If, a Block or a Loop, which is followed by the rest of its list.
func (g *generator) structure(in *ir.Instr, rest []*ir.Instr) {
	for _, next := range rest {
		if next.Op != ir.Get {
			break
		}
		g.variable(next.Var)
		g.unwritten[next.Var] = true
	}
	g.loopsAround[in] = g.loops
	var s step
	switch in.Op {
	case ir.If:
		s = g.branch(in)
	case ir.Block:
		s = g.block(in)
	default:
		s = g.loop(in)
	}
	g.steps = append(g.steps, s)
	g.position++
}

func (g *generator) variable(v *ir.Var) column.Operand {
	return g.settle(g.storage.vars[v.ID], kindOf(v.Type, g.variance.vars[v.ID]))
}

func (g *generator) set(in *ir.Instr) {
	dst, src := g.variable(in.Var), g.operand(in.Args[0])
	// The first Set may overwrite every lane, unless lanes reach it at different times.
	join := g.joins[in.Var.ID]
	first := g.unwritten[in.Var] && g.loops == g.loopsAround[join]
	g.unwritten[in.Var] = false
	switch {
	case dst == src:
	case dst.Kind == column.Uniform:
		g.add(func(m *machine) bool {
			m.arena[dst.Index] = m.arena[src.Index]
			return true
		})
	case first || !g.divergent[join]:
		g.copy(dst, src)
	default:
		if !g.unpacked {
			g.emit(column.Unpack, g.activeWords, g.program.active)
			g.unpacked = true
		}
		g.emit(columnOps[ir.Select][in.Var.Type.Bits()/64], dst, g.activeWords, src, dst)
	}
}

// pack returns the lanes in which a Bool holds, as a set that lasts until a position.
func (g *generator) pack(condition column.Operand, end int) column.Operand {
	set := g.take(column.Bits, end)
	g.emit(column.Pack, set, condition)
	return set
}

func (g *generator) branch(in *ir.Instr) step {
	condition := g.operand(in.Args[0])
	if condition.Kind != column.Uniform {
		condition = g.pack(condition, g.ends[in])
	}
	g.flush()
	g.expire(g.position)
	yes, no := g.list(in.Body), g.list(in.Else)
	if condition.Kind == column.Uniform {
		return func(m *machine) bool {
			if m.arena[condition.Index] != 0 {
				return yes.run(m)
			}
			return no.run(m)
		}
	}
	return func(m *machine) bool {
		// other holds the lanes that wait: first those that take the second arm, and then those that
		// have come through the first.
		active, other := m.active, m.mask(condition)
		var someYes, someNo uint64
		for i, all := range active {
			taken := all & other[i]
			active[i], other[i] = taken, all&^taken
			someYes, someNo = someYes|taken, someNo|all&^taken
		}
		firstGoOn := someYes != 0 && yes.run(m)
		if someNo == 0 || m.halted {
			return firstGoOn
		}
		for i := range active {
			active[i], other[i] = other[i], active[i]
		}
		secondGoOn := no.run(m)
		switch {
		case !firstGoOn || m.halted:
			return secondGoOn
		case secondGoOn:
			active.add(other)
		default:
			copy(active, other)
		}
		return true
	}
}

// region generates the body of a Block or a Loop, and returns the place of the lanes that have left it.
func (g *generator) region(in *ir.Instr) (body steps, left column.Operand) {
	g.flush()
	g.exits[in] = g.take(column.Bits, g.ends[in])
	return g.list(in.Body), g.exits[in]
}

func (g *generator) leave(in *ir.Instr) {
	left := g.exits[in.Target]
	g.add(func(m *machine) bool {
		m.mask(left).add(m.active)
		return false
	})
}

// resume makes the lanes that have left a region the active ones, and reports whether there are any.
func (m *machine) resume(left mask) bool {
	var some uint64
	for i, word := range left {
		m.active[i] = word
		some |= word
	}
	return some != 0 && !m.halted
}

func (g *generator) block(in *ir.Instr) step {
	body, exit := g.region(in)
	return func(m *machine) bool {
		left := m.mask(exit)
		clear(left)
		if body.run(m) {
			left.add(m.active)
		}
		return m.resume(left)
	}
}

func (g *generator) loop(in *ir.Instr) step {
	g.loops++
	body, exit := g.region(in)
	g.loops--
	site := in.Site
	return func(m *machine) bool {
		left := m.mask(exit)
		clear(left)
		for body.run(m) {
			if m.cancelled.Load() {
				m.stop(site, true)
				break
			}
		}
		return m.resume(left)
	}
}

func (s mask) add(other mask) {
	for i := range s {
		s[i] |= other[i]
	}
}
