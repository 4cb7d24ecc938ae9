package opt

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// A region is a Block or a Loop that is being built.
type region struct {
	old, in *ir.Instr
	// trail is the length of the trail at its start.
	trail int
	// Each Break comes with the changes on the way to it.
	breaks []*ir.Instr
	paths  [][]binding
}

// nested builds a scope inside the current one.
func (s *simplifier) nested(isLoop bool, build func() bool) (inner *scope, goesOn bool) {
	outer := s.scope
	inner = &scope{parent: outer, depth: outer.depth + 1, loop: outer.loop}
	if isLoop {
		inner.loop = inner
	}
	s.scope = inner
	goesOn = build()
	inner.closed = true
	s.scope = outer
	return inner, goesOn
}

// adopt moves the instructions of a finished scope to the current one.
func (s *simplifier) adopt(inner *scope) {
	for _, in := range inner.list {
		for _, result := range in.Results {
			s.homes[result.ID] = s.scope
		}
	}
	s.scope.list = append(s.scope.list, inner.list...)
	inner.list = nil
}

func (s *simplifier) newVar(like *ir.Var) *ir.Var {
	s.out.Vars++
	return &ir.Var{ID: s.out.Vars - 1, Type: like.Type, Name: like.Name}
}

func (s *simplifier) set(v *ir.Var, value *ir.Value) *ir.Instr {
	return &ir.Instr{Op: ir.Set, Var: v, Args: []*ir.Value{value}, Site: s.site}
}

func (s *simplifier) get(v *ir.Var) *ir.Value {
	in := s.newInstr(ir.Get, v.Type)
	in.Var = v
	return s.place(in, s.scope)[0]
}

// join gives the Vars their values after paths have met, and returns the Sets that must end each path.
func (s *simplifier) join(paths [][]binding) [][]*ir.Instr {
	sets := make([][]*ir.Instr, len(paths))
	for _, m := range s.meetings(paths) {
		first := m.values[0]
		differs := slices.ContainsFunc(m.values, func(v *ir.Value) bool { return v != first })
		if !differs && (first == nil || s.visible(first)) {
			s.assign(m.v, first)
			continue
		}
		v := s.newVar(m.v)
		for path, value := range m.values {
			sets[path] = append(sets[path], s.set(v, s.orZero(value, v.Type)))
		}
		s.assign(m.v, s.get(v))
	}
	return sets
}

// An arm is one side of a branch.
type arm struct {
	*scope
	goesOn  bool
	changes []binding
}

func (s *simplifier) branch(old *ir.Instr) bool {
	condition, lists := s.values[old.Args[0].ID], [2][]*ir.Instr{old.Body, old.Else}
	if bits, constant := condition.Constant(); constant {
		return s.list(lists[1-bits])
	}
	if opposite := negated(condition); opposite != nil {
		condition, lists = opposite, [2][]*ir.Instr{old.Else, old.Body}
	}
	var arms [2]arm
	start := len(s.trail)
	for i, list := range lists {
		arms[i].scope, arms[i].goesOn = s.nested(false, func() bool { return s.list(list) })
		arms[i].changes = s.changes(start, old)
		s.rewind(start)
	}
	s.site = old.Site
	yes, no := arms[0], arms[1]
	paths := [][]binding{yes.changes, no.changes}
	if yes.goesOn && no.goesOn && cost(yes.list)+cost(no.list) <= branchCost {
		s.adopt(yes.scope)
		s.adopt(no.scope)
		for _, m := range s.meetings(paths) {
			s.assign(m.v, s.op(ir.Select, condition, s.orZero(m.values[0], m.v.Type), s.orZero(m.values[1], m.v.Type)))
		}
		return true
	}

	in := &ir.Instr{Op: ir.If, Args: []*ir.Value{condition}, Site: old.Site}
	s.place(in, s.scope)
	for i, a := range arms {
		if a.goesOn && !arms[1-i].goesOn {
			// Whoever gets past the branch has taken this arm.
			s.adopt(a.scope)
			for _, b := range a.changes {
				s.assign(b.v, b.value)
			}
		}
	}
	in.Body, in.Else = yes.list, no.list
	if yes.goesOn && no.goesOn {
		sets := s.join(paths)
		in.Body, in.Else = append(in.Body, sets[0]...), append(in.Else, sets[1]...)
	}
	return yes.goesOn || no.goesOn
}

// branchCost is the number of additions that take as long as a branch on which lanes part.
const branchCost = 16

// cost is what it takes to run a list for work-items that do not reach it.
func cost(list []*ir.Instr) int {
	total := 0
	for _, in := range list {
		switch in.Op {
		case ir.FDiv, ir.Sqrt, ir.DivS, ir.DivU, ir.RemS, ir.RemU:
			total += 10
		case ir.Call:
			return branchCost + 1
		default:
			total++
		}
		if !in.Op.Pure() {
			return branchCost + 1
		}
	}
	return total
}

func (s *simplifier) open(old *ir.Instr, op ir.Op) *region {
	r := &region{old: old, in: &ir.Instr{Op: op, Site: old.Site}, trail: len(s.trail)}
	s.regions[old] = r
	return r
}

func (s *simplifier) leave(r *region) {
	in := &ir.Instr{Op: ir.Break, Target: r.in, Site: s.site}
	s.place(in, s.scope)
	r.breaks = append(r.breaks, in)
	r.paths = append(r.paths, s.changes(r.trail, r.old))
}

// finish places a region that only its breaks leave, and reports whether it has any.
func (s *simplifier) finish(r *region, body *scope) bool {
	s.rewind(r.trail)
	s.site = r.in.Site
	r.in.Body = body.list
	s.place(r.in, s.scope)
	for i, sets := range s.join(r.paths) {
		s.before[r.breaks[i]] = sets
	}
	return len(r.breaks) > 0
}

// block copies a Block, or a Loop that ends within so many turns.
func (s *simplifier) block(old *ir.Instr, turns int) bool {
	r := s.open(old, ir.Block)
	body, _ := s.nested(false, func() bool {
		for range turns {
			if !s.list(old.Body) {
				return false
			}
		}
		s.leave(r)
		return false
	})
	last := len(body.list) - 1
	if len(r.breaks) != 1 || body.list[last] != r.breaks[0] {
		return s.finish(r, body)
	}
	body.list = body.list[:last]
	s.adopt(body)
	return true
}

func (s *simplifier) loop(old *ir.Instr) bool {
	if turns := s.turnsToUnroll(old); turns > 0 {
		s.again = true
		return s.block(old, turns)
	}
	s.again = s.again || !s.unrolls
	type carried struct {
		old, v       *ir.Var
		first, value *ir.Value
	}
	var all []carried
	s.searches++
	ir.Walk(old.Body, func(in *ir.Instr) {
		if in.Op == ir.Set && s.current[in.Var.ID] != nil && s.firstMeeting(in.Var) {
			c := carried{old: in.Var, v: s.newVar(in.Var), first: s.current[in.Var.ID]}
			s.place(s.set(c.v, c.first), s.scope)
			all = append(all, c)
		}
	})
	r := s.open(old, ir.Loop)
	body, _ := s.nested(true, func() bool {
		for i, c := range all {
			all[i].value = s.get(c.v)
			s.assign(c.old, all[i].value)
		}
		if !s.list(old.Body) {
			return false
		}
		for _, c := range all {
			next := s.current[c.old.ID]
			switch {
			case s.lastUse[c.old.ID] < s.ends[old]:
			case next == c.value || next == c.first:
				s.again = true
			default:
				s.place(s.set(c.v, next), s.scope)
			}
		}
		return false
	})
	return s.finish(r, body)
}
