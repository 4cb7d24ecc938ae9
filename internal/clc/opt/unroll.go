package opt

import "github.com/climage/climage/internal/clc/ir"

// The most instructions that unrolling may make of a loop, of one that it could rid of a private
// array, and of a kernel.
const (
	smallLoop  = 300
	arrayLoop  = 6000
	fullKernel = 40000
)

// turnsToUnroll returns the number of times that a loop's body starts at most, or 0 to keep the loop.
func (s *simplifier) turnsToUnroll(loop *ir.Instr) int {
	if !s.unrolls {
		return 0
	}
	size, limit := 1, smallLoop
	ir.Walk(loop.Body, func(in *ir.Instr) {
		if in.Op != ir.Get && in.Op != ir.Set {
			size++
		}
		if in.Op == ir.Advance && s.isPrivate(in.Args[0]) {
			limit = arrayLoop
		}
	})
	limit = min(limit, fullKernel-s.out.Values)
	r := rehearsal{s: s, values: map[*ir.Value]maybe{}, vars: map[*ir.Var]maybe{}}
	for turn := 1; (turn-1)*size <= limit; turn++ {
		if r.leaves(loop.Body) {
			return turn
		}
		if !r.decided {
			break
		}
	}
	return 0
}

func (s *simplifier) isPrivate(pointer *ir.Value) bool {
	o, _ := objectAt(s.old, pointer)
	return o != nil && o.Space == ir.Private
}

// A rehearsal runs a loop with the constants that are known at its start.
type rehearsal struct {
	s      *simplifier
	values map[*ir.Value]maybe
	vars   map[*ir.Var]maybe
	// decided says that some branch had a known condition, so that a later turn may leave by it.
	decided bool
}

type maybe struct {
	bits  uint64
	known bool
}

func constantOf(v *ir.Value) maybe {
	if v == nil {
		return maybe{}
	}
	bits, known := v.Constant()
	return maybe{bits, known}
}

func (r *rehearsal) value(v *ir.Value) maybe {
	if inside, ok := r.values[v]; ok {
		return inside
	}
	return constantOf(r.s.values[v.ID])
}

// leaves reports whether a list is sure to break from the loop or from something outside it.
func (r *rehearsal) leaves(list []*ir.Instr) bool {
	for _, in := range list {
		switch in.Op {
		case ir.Break:
			return true
		case ir.Get:
			value, assigned := r.vars[in.Var]
			if !assigned {
				value = constantOf(r.s.current[in.Var.ID])
			}
			r.values[in.Results[0]] = value
		case ir.Set:
			r.vars[in.Var] = r.value(in.Args[0])
		case ir.If:
			condition := r.value(in.Args[0])
			r.decided = r.decided || condition.known
			if !condition.known {
				r.forget(in)
			} else if r.leaves([2][]*ir.Instr{in.Else, in.Body}[condition.bits]) {
				return true
			}
		case ir.Block, ir.Loop:
			r.forget(in)
		default:
			r.compute(in)
		}
	}
	return false
}

func (r *rehearsal) forget(holder *ir.Instr) {
	ir.Walk([]*ir.Instr{holder}, func(in *ir.Instr) {
		if in.Op == ir.Set {
			r.vars[in.Var] = maybe{}
		}
	})
}

func (r *rehearsal) compute(in *ir.Instr) {
	var args [3]uint64
	known := len(in.Args) <= len(args)
	for i := 0; known && i < len(in.Args); i++ {
		arg := r.value(in.Args[i])
		args[i], known = arg.bits, arg.known
	}
	for i, result := range in.Results {
		r.values[result] = constantOf(result)
		if !known {
			continue
		}
		if f := r.s.evaluate(in, i); f != nil {
			r.values[result] = maybe{f(args[0], args[1], args[2]), true}
		}
	}
}
