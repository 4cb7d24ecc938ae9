package lower

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/typed"
)

func (l *lowerer) list(list []typed.Stmt) {
	if !l.labelsIn(list...).empty() {
		l.labeledList(list)
		return
	}
	for _, s := range list {
		l.stmt(s)
		if len(l.List) > 0 && l.List[len(l.List)-1].Op == ir.Break {
			return
		}
	}
}

func (l *lowerer) stmt(s typed.Stmt) {
	outer := l.enter(s.Pos())
	switch s := s.(type) {
	case *typed.Block:
		l.list(s.List)
	case *typed.Declare:
		l.declare(s.Var, s.Init)
	case *typed.Eval:
		l.expr(s.X)
	case *typed.If:
		l.branch(s)
	case *typed.Loop:
		l.loop(s)
	case *typed.Switch:
		l.switchOn(s)
	case *typed.Break:
		l.leave(l.broken)
	case *typed.Continue:
		l.leave(l.continued)
	case *typed.Return:
		if s.Value != nil {
			l.storeResult(l.result, s.Value)
		}
		l.leave(l.returned)
	case *typed.Label:
		l.Set(l.sought, l.Int(ir.I32, 0))
	case *typed.Goto:
		l.jump(s.Target)
	}
	l.exit(outer)
}

// storeResult computes e into p, which a void has no need of.
func (l *lowerer) storeResult(p place, e typed.Expr) {
	x := l.expr(e)
	if p.pointer != nil || p.registers != nil {
		l.store(p, x)
	}
}

func (l *lowerer) branch(s *typed.If) {
	taken := l.unlessSeeking(l.labelsIn(s),
		func() *ir.Value { return l.scalar(s.Cond) },
		func() *ir.Value { return l.seeks(l.labelsIn(s.Then)) })
	l.If(taken, func() { l.list(s.Then.List) }, func() {
		if s.Else != nil {
			l.list(s.Else.List)
		}
	})
}

func (l *lowerer) loop(s *typed.Loop) {
	broken, continued := l.broken, l.continued
	l.Region(ir.Loop, func(loop *ir.Instr) {
		loop.Imm = uint64(s.Unroll)
		test := func(inside labels) {
			if s.Cond == nil {
				return
			}
			goOn := l.unlessSeeking(inside,
				func() *ir.Value { return l.scalar(s.Cond) },
				func() *ir.Value { return l.Bits(ir.Bool, 1) })
			l.BreakIf(l.Not(goOn), loop)
		}
		l.broken = &exit{block: loop}
		if !s.BodyFirst {
			test(l.labelsIn(s))
		}
		l.block(func(end *exit) {
			l.continued = end
			l.list(s.Body.List)
		})
		l.continued = continued
		if s.Post != nil {
			l.expr(s.Post)
		}
		if s.BodyFirst {
			test(labels{})
		}
	})
	l.broken = broken
}

// switchOn finds the number of the clause to enter, and runs each clause whose number is no less.
func (l *lowerer) switchOn(s *typed.Switch) {
	inside := l.labelsIn(s)
	start := l.NewVar(ir.I32, "")
	l.Set(start, l.unlessSeeking(inside,
		func() *ir.Value { return l.firstClause(s) },
		func() *ir.Value { return l.Int(ir.I32, 0) }))
	if !l.fn.HasLabels {
		l.forgetSkipped(s)
	}
	broken := l.broken
	l.block(func(end *exit) {
		l.broken = end
		clause := func(i int) {
			reached := l.Test(ir.LeS, l.Get(start), l.Int(ir.I32, int64(i)))
			l.If(reached, func() {
				if !inside.empty() {
					l.Set(start, l.Int(ir.I32, 0)) // A goto may lead back to an earlier clause.
				}
				l.list(s.Clauses[i].Body)
			}, nil)
		}
		var held []labels
		for _, c := range s.Clauses {
			held = append(held, l.labelsIn(c.Body...))
		}
		l.sequence(held, clause)
	})
	l.broken = broken
}

func (l *lowerer) firstClause(s *typed.Switch) *ir.Value {
	tag := l.scalar(s.Tag)
	first := l.Int(ir.I32, int64(len(s.Clauses)))
	for i, c := range s.Clauses {
		if c.Default {
			first = l.Int(ir.I32, int64(i))
		}
	}
	for i, c := range s.Clauses {
		for _, values := range c.Cases {
			l.visit(s.Pos())
			first = l.Op(ir.Select, l.within(tag, values.Low, values.High), l.Int(ir.I32, int64(i)), first)
		}
	}
	return first
}

// within tests whether low ≤ x ≤ high, in the order of signed or of unsigned integers.
func (l *lowerer) within(x *ir.Value, low, high uint64) *ir.Value {
	if low == high {
		return l.Test(ir.Eq, x, l.Bits(x.Type, low))
	}
	return l.Test(ir.LeU, l.Op(ir.Sub, x, l.Bits(x.Type, low)), l.Bits(x.Type, high-low))
}

// forgetSkipped makes the variables unset whose declarations a switch can jump over.
func (l *lowerer) forgetSkipped(s *typed.Switch) {
	var forget func(list []typed.Stmt)
	forget = func(list []typed.Stmt) {
		for _, s := range list {
			switch s := s.(type) {
			case *typed.Block: // A declaration of several variables may be one.
				forget(s.List)
			case *typed.Declare:
				l.forgetRegisters(s.Var)
			}
		}
	}
	for _, c := range s.Clauses {
		forget(c.Body)
	}
}

func (l *lowerer) forgetRegisters(v *typed.Var) {
	if inRegisters(v) {
		l.forget(l.variable(v), v.Name)
	}
}
