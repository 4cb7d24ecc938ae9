package opt

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// A simplifier copies a kernel in one pass. On the way it replaces each Get by the value that was
// Set, folds, shares equal values, and moves what it can out of loops and branches.
type simplifier struct {
	old, out *ir.Kernel
	evaluate Evaluator
	unrolls  bool
	// faithful is set by [Faithful].
	faithful bool
	// again says that another pass would find more to do.
	again bool

	// values has the new value of each old one, and homes the scope of each new one.
	values []*ir.Value
	homes  []*scope
	top    *scope
	scope  *scope
	site   *ir.Site
	known  map[expression]*ir.Instr

	variables
	regions map[*ir.Instr]*region
	// before holds the Sets that go before each Break.
	before map[*ir.Instr][]*ir.Instr
}

// A scope is a list that is being built.
type scope struct {
	list   []*ir.Instr
	parent *scope
	depth  int
	// loop is the innermost scope, up to this one, that is a loop's body.
	loop   *scope
	closed bool
}

// An expression is all that a pure instruction's results depend on.
type expression struct {
	imm   uint64
	args  [3]int32
	image int32
	op    ir.Op
	t     ir.Type
	flags ir.Flags
	name  string
}

func newSimplifier(k *ir.Kernel, evaluate Evaluator) *simplifier {
	out := *k
	out.Values, out.Vars = 0, 0
	top := new(scope)
	return &simplifier{
		old: k, out: &out, evaluate: evaluate, values: make([]*ir.Value, k.Values), top: top, scope: top,
		known: map[expression]*ir.Instr{}, variables: variablesOf(k),
		regions: map[*ir.Instr]*region{}, before: map[*ir.Instr][]*ir.Instr{},
	}
}

func (s *simplifier) run() *ir.Kernel {
	s.list(s.old.Body)
	s.out.Body = s.withSets(s.top.list)
	return s.out
}

func (s *simplifier) withSets(list []*ir.Instr) []*ir.Instr {
	for _, in := range list {
		in.Body, in.Else = s.withSets(in.Body), s.withSets(in.Else)
	}
	if len(list) == 0 || list[len(list)-1].Op != ir.Break {
		return list
	}
	last := len(list) - 1
	return slices.Insert(list, last, s.before[list[last]]...)
}

// list copies instructions into the current scope, and reports whether their end can be reached.
func (s *simplifier) list(list []*ir.Instr) bool {
	for _, in := range list {
		s.site = in.Site
		goesOn := true
		switch in.Op {
		case ir.Get:
			s.values[in.Results[0].ID] = s.orZero(s.current[in.Var.ID], in.Var.Type)
		case ir.Set:
			s.assign(in.Var, s.values[in.Args[0].ID])
		case ir.If:
			goesOn = s.branch(in)
		case ir.Block:
			goesOn = s.block(in, 1)
		case ir.Loop:
			goesOn = s.loop(in)
		case ir.Break:
			s.leave(s.regions[in.Target])
			return false
		default:
			s.instr(in)
		}
		if !goesOn {
			return false
		}
	}
	return true
}

func (s *simplifier) instr(old *ir.Instr) {
	if old.Op == ir.Const || old.Op == ir.Undef && !s.faithful {
		s.values[old.Results[0].ID] = s.constant(old.Results[0].Type, old.Imm)
		return
	}
	in := old.Copy(s.values)
	var results []*ir.Value
	if in.Op.Pure() {
		results = s.pure(in)
	} else {
		results = s.effect(in)
	}
	for i, result := range old.Results {
		s.values[result.ID] = results[i]
	}
}

// place appends an instruction to a scope, and numbers its results.
func (s *simplifier) place(in *ir.Instr, home *scope) []*ir.Value {
	home.list = append(home.list, in)
	for _, result := range in.Results {
		result.ID = s.out.Values
		s.out.Values++
		s.homes = append(s.homes, home)
	}
	return in.Results
}

func (s *simplifier) visible(v *ir.Value) bool { return !s.homes[v.ID].closed }

func (s *simplifier) newInstr(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Instr {
	in := &ir.Instr{Op: op, Args: args, Site: s.site}
	in.Results = []*ir.Value{{Type: t, Def: in}}
	return in
}

func (s *simplifier) constant(t ir.Type, bits uint64) *ir.Value {
	key := expression{op: ir.Const, t: t, imm: bits & t.Mask()}
	in := s.known[key]
	if in == nil {
		in = s.newInstr(ir.Const, t)
		in.Imm = key.imm
		s.known[key] = in
		s.place(in, s.top)
	}
	return in.Results[0]
}

// orZero stands in for a variable that no Set has reached, which no work-item reads.
func (s *simplifier) orZero(v *ir.Value, t ir.Type) *ir.Value {
	if v == nil {
		return s.constant(t, 0)
	}
	return v
}

// to gives the result of an operation, and op that of one whose type is its last argument's.
func (s *simplifier) to(t ir.Type, op ir.Op, args ...*ir.Value) *ir.Value {
	return s.pure(s.newInstr(op, t, args...))[0]
}

func (s *simplifier) op(op ir.Op, args ...*ir.Value) *ir.Value {
	return s.to(args[len(args)-1].Type, op, args...)
}

// with gives the result of an operation on x and a constant.
func (s *simplifier) with(op ir.Op, x *ir.Value, bits uint64) *ir.Value {
	return s.op(op, x, s.constant(x.Type, bits))
}

// pure returns the results of a pure instruction, which it places only if it must.
func (s *simplifier) pure(in *ir.Instr) []*ir.Value {
	if folded := s.evaluated(in); folded != nil {
		return folded
	}
	// The judge must see the factors of a mul24, which a shift in its place would hide.
	if !s.faithful || in.Flags&(ir.Signed24|ir.Unsigned24) == 0 {
		if simpler := s.fold(in); simpler != nil {
			return []*ir.Value{simpler}
		}
	}
	in.Flags &^= ir.Term | ir.InVector
	if !s.faithful {
		in.Flags &^= ir.NoOverflow | ir.Contract | ir.Saturate | ir.ToByte | ir.ToShort | ir.Signed24 | ir.Unsigned24
	}
	key := expression{op: in.Op, t: in.Results[0].Type, imm: in.Imm, flags: in.Flags}
	switch {
	case len(in.Args) > len(key.args):
		return s.place(in, s.scope)
	case in.Op == ir.Call || in.Op == ir.Undef:
		key.name = in.Name
	case in.Op == ir.QueryImage:
		key.image = int32(in.Image.Image)
	}
	depth := 0
	for i, arg := range in.Args {
		key.args[i] = int32(arg.ID)
		depth = max(depth, s.homes[arg.ID].depth)
	}
	if same := s.known[key]; same != nil && s.visible(same.Results[0]) {
		return same.Results
	}
	s.known[key] = in
	home := s.scope
	for home.loop != nil && home.loop.depth > depth {
		home = home.loop.parent
	}
	return s.place(in, home)
}

// evaluated returns the results of an instruction whose arguments are all constants, or nil.
func (s *simplifier) evaluated(in *ir.Instr) []*ir.Value {
	var args [3]uint64
	if len(in.Args) > len(args) {
		return nil
	}
	for i, arg := range in.Args {
		if arg.Def.Op != ir.Const {
			return nil
		}
		args[i] = arg.Def.Imm
	}
	var results []*ir.Value
	for i, result := range in.Results {
		f := s.evaluate(in, i)
		if f == nil {
			return nil
		}
		results = append(results, s.constant(result.Type, f(args[0], args[1], args[2])))
	}
	return results
}

// effect places an instruction that is not pure, unless it is sure to find nothing and change nothing.
func (s *simplifier) effect(in *ir.Instr) []*ir.Value {
	switch in.Op {
	case ir.Check, ir.Note:
		if is(in.Args[0], 0) {
			return nil
		}
	case ir.CheckIndex:
		if index, constant := in.Args[0].Constant(); constant && index < in.Imm && addressIsSet(in) {
			return nil
		}
	case ir.Load:
		if loaded := s.loadConstant(in); loaded != nil {
			return loaded
		}
	}
	return s.place(in, s.scope)
}
