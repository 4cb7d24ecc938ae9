package lanes

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/simd/column"
)

// A home is where a Var lies, or a value that has no Var's place. Positions count instructions in the
// order of [ir.Walk].
type home struct {
	column.Operand
	// end is the last position at which it matters.
	end int
}

// A life is the span of a value.
type life struct {
	home               *home
	def, lastUse, uses int
}

// storage gives each value a place in the arena, and uses a column again once its value is dead.
type storage struct {
	lanes, size int
	// full says that some places overlap, for lack of room.
	full  bool
	lives []life
	vars  []*home
	// ends has the last position in each If, Block and Loop.
	ends map[*ir.Instr]int

	free     [column.Bits + 1][]column.Operand
	expiring map[int][]column.Operand
}

func newStorage(k *ir.Kernel, v *variance, lanes int) *storage {
	s := &storage{
		lanes: lanes, lives: make([]life, k.Values), vars: make([]*home, k.Vars),
		ends: map[*ir.Instr]int{}, expiring: map[int][]column.Operand{},
	}
	s.findEnds(k.Body, 0)
	s.findLives(k.Body, 0, nil, v)
	return s
}

func (s *storage) findEnds(list []*ir.Instr, position int) int {
	for _, in := range list {
		position++
		if in.Op == ir.If || in.Op == ir.Block || in.Op == ir.Loop {
			// One more position lies past the last instruction inside.
			position = s.findEnds(in.Else, s.findEnds(in.Body, position)) + 1
			s.ends[in] = position
		}
	}
	return position
}

// A span is the positions of a loop.
type span struct{ start, end int }

func (s *storage) findLives(list []*ir.Instr, position int, loops []span, v *variance) int {
	for _, in := range list {
		position++
		for _, arg := range in.Args {
			s.use(&s.lives[arg.ID], position, loops)
		}
		for _, result := range in.Results {
			s.lives[result.ID] = life{home: &home{end: position}, def: position}
		}
		switch in.Op {
		case ir.Get:
			s.vars[in.Var.ID] = s.lives[in.Results[0].ID].home
			if v.joins[in.Var.ID] == nil {
				s.vars[in.Var.ID].end = loops[len(loops)-1].end
			}
		case ir.Loop:
			position = s.findLives(in.Body, position, append(loops, span{position, s.ends[in]}), v) + 1
			s.computeInPlace(in, v)
		case ir.If, ir.Block:
			position = s.findLives(in.Else, s.findLives(in.Body, position, loops, v), loops, v) + 1
		}
	}
	return position
}

// use keeps a value alive up to a position, and through each loop that it is older than.
func (s *storage) use(l *life, position int, loops []span) {
	for i := len(loops) - 1; i >= 0 && loops[i].start > l.def; i-- {
		position = loops[i].end
	}
	l.uses++
	l.lastUse = max(l.lastUse, position)
	l.home.end = max(l.home.end, position)
}

// computeInPlace lets the next value of a column that a loop carries take the place of the last.
func (s *storage) computeInPlace(loop *ir.Instr, v *variance) {
	current := map[*ir.Var]*life{}
	for _, in := range loop.Body {
		switch {
		case in.Op == ir.Get && v.joins[in.Var.ID] == nil:
			current[in.Var] = &s.lives[in.Results[0].ID]
		case in.Op == ir.Set && current[in.Var] != nil:
			last, value := current[in.Var], in.Args[0]
			next := &s.lives[value.ID]
			isFree := value.Def.Op.Pure() && next.home.end < s.ends[loop]
			if isFree && v.varies(value) && next.def > last.def && next.def >= last.lastUse {
				next.home = last.home
			}
		}
	}
}

func kindOf(t ir.Type, varies bool) column.Kind {
	switch {
	case !varies:
		return column.Uniform
	case t.Bits() == 64:
		return column.Longs
	}
	return column.Words
}

// mostArena bounds the bytes of a block's values.
const mostArena = 1 << 30

// reserve returns a place that nothing else ever has.
func (s *storage) reserve(kind column.Kind) column.Operand {
	size := kind.Size(s.lanes)
	if kind == column.Words || kind == column.Longs {
		// An odd number of strips spreads the columns over the sets of the cache.
		const line = 8
		size = kind.Size((s.lanes/column.Strip | 1) * column.Strip)
		s.size = (s.size + line - 1) / line * line
	}
	if s.size+size > mostArena/8 {
		s.full = true
		return column.Operand{Kind: kind}
	}
	s.size += size
	return column.Operand{Kind: kind, Index: int32(s.size - size)}
}

// take returns a place until a position has passed.
func (s *storage) take(kind column.Kind, end int) column.Operand {
	if kind == column.Uniform {
		return s.reserve(kind)
	}
	if len(s.free[kind]) == 0 {
		s.free[kind] = append(s.free[kind], s.reserve(kind))
	}
	last := len(s.free[kind]) - 1
	o := s.free[kind][last]
	s.free[kind] = s.free[kind][:last]
	s.expiring[end] = append(s.expiring[end], o)
	return o
}

// expire frees the places that end at a position.
func (s *storage) expire(position int) {
	for _, o := range s.expiring[position] {
		s.free[o.Kind] = append(s.free[o.Kind], o)
	}
	delete(s.expiring, position)
}

// settle returns a home's place, which it takes at the first call.
func (s *storage) settle(h *home, kind column.Kind) column.Operand {
	if h.Kind == 0 {
		h.Operand = s.take(kind, h.end)
	}
	return h.Operand
}
