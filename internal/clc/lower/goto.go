package lower

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/typed"
)

// jumps is what a function with a goto needs.
//
// A goto names the label that it seeks, and leaves its statement in the innermost list that holds the
// label. While a work-item seeks, it skips each statement but the one that holds its label. A jump
// back has a loop around just the statements that it spans. So work-items meet again as soon as they
// can, which a barrier after the label relies on.
type jumps struct {
	// sought is the number of a label, or 0.
	sought  *ir.Var
	numbers map[*typed.Label]uint64
	lists   []*openList
}

// labels are those numbered from first to last. Any statement's labels are such a range.
type labels struct{ first, last uint64 }

func (r labels) empty() bool { return r.first == 0 }

func (r labels) holds(n uint64) bool { return r.first <= n && n <= r.last }

func (r labels) and(next labels) labels {
	if r.empty() {
		return next
	}
	return labels{r.first, max(r.last, next.last)}
}

// An openList is a list with labels, one of whose statements is being lowered.
type openList struct {
	labels labels
	end    *exit
	// earliest is the lowest label that the statement jumps to.
	earliest uint64
}

func (l *lowerer) startJumps() {
	l.numbers = map[*typed.Label]uint64{}
	l.sought = l.NewVar(ir.I32, "")
	l.Set(l.sought, l.Int(ir.I32, 0))
	for _, v := range l.fn.Locals {
		l.forgetRegisters(v)
	}
}

// labelsIn numbers the labels of the statements, and returns them.
func (l *lowerer) labelsIn(list ...typed.Stmt) labels {
	var all labels
	if !l.fn.HasLabels {
		return all
	}
	for _, s := range list {
		l.visited++
		switch s := s.(type) {
		case *typed.Label:
			if l.numbers[s] == 0 {
				l.numbers[s] = uint64(len(l.numbers) + 1)
			}
			all = all.and(labels{l.numbers[s], l.numbers[s]})
		case *typed.Block:
			if s != nil {
				all = all.and(l.labelsIn(s.List...))
			}
		case *typed.If:
			all = all.and(l.labelsIn(s.Then, s.Else))
		case *typed.Loop:
			all = all.and(l.labelsIn(s.Body))
		case *typed.Switch:
			for _, c := range s.Clauses {
				all = all.and(l.labelsIn(c.Body...))
			}
		}
	}
	return all
}

func (l *lowerer) jump(target *typed.Label) {
	n := l.numbers[target]
	l.Set(l.sought, l.Bits(ir.I32, n))
	for _, list := range slices.Backward(l.lists) {
		if list.labels.holds(n) {
			list.earliest = min(list.earliest, n)
			l.leave(list.end)
			return
		}
	}
	panic("lower: a goto into a statement expression")
}

func (l *lowerer) seeks(r labels) *ir.Value {
	if r.empty() {
		return l.Bits(ir.Bool, 0)
	}
	return l.within(l.Get(l.sought), r.first, r.last)
}

func (l *lowerer) seeksNothing() *ir.Value { return l.Test(ir.Eq, l.Get(l.sought), l.Int(ir.I32, 0)) }

// unlessSeeking computes what steers a statement with the given labels: by usual, or by seeking for a
// work-item that is on its way to one of them.
func (l *lowerer) unlessSeeking(inside labels, usual, seeking func() *ir.Value) *ir.Value {
	if inside.empty() {
		return usual()
	}
	x := seeking()
	result := l.NewVar(x.Type, "")
	l.Set(result, x)
	l.If(l.seeksNothing(), func() { l.Set(result, usual()) }, nil)
	return l.Get(result)
}

func (l *lowerer) labeledList(list []typed.Stmt) {
	held := make([]labels, len(list))
	for i, s := range list {
		held[i] = l.labelsIn(s)
	}
	l.sequence(held, func(i int) { l.stmt(list[i]) })
}

// A stretch is one statement, or several that have been put in a loop.
type stretch struct {
	labels labels
	code   []*ir.Instr
}

// sequence emits statements that follow one another, given the labels that each holds.
func (l *lowerer) sequence(held []labels, emit func(i int)) {
	list := new(openList)
	for _, r := range held {
		list.labels = list.labels.and(r)
	}
	if list.labels.empty() {
		for i := range held {
			emit(i)
		}
		return
	}
	l.lists = append(l.lists, list)
	var done []stretch
	for i, r := range held {
		list.earliest = list.labels.last + 1
		code := l.Nested(func() {
			l.If(l.Op(ir.Or, l.seeksNothing(), l.seeks(r)), func() {
				l.block(func(end *exit) {
					list.end = end
					emit(i)
				})
			}, nil)
		})
		done = append(done, stretch{r, code})
		if list.earliest <= list.labels.last {
			done = l.loopBack(done, list.earliest)
		}
	}
	l.lists = l.lists[:len(l.lists)-1]
	for _, s := range done {
		l.List = append(l.List, s.code...)
	}
}

// loopBack puts the stretches from the one that holds a label onward in a loop, if one holds it.
func (l *lowerer) loopBack(done []stretch, label uint64) []stretch {
	l.visited += len(done)
	first := slices.IndexFunc(done, func(s stretch) bool { return s.labels.holds(label) })
	if first < 0 {
		return done
	}
	var whole stretch
	whole.code = l.Nested(func() {
		l.Region(ir.Loop, func(loop *ir.Instr) {
			for _, s := range done[first:] {
				whole.labels = whole.labels.and(s.labels)
				l.List = append(l.List, s.code...)
			}
			l.BreakIf(l.Not(l.seeks(whole.labels)), loop)
		})
	})
	return append(done[:first], whole)
}
