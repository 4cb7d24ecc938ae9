package lanes

import (
	"cmp"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// longestRun bounds the depth of the scheduler's recursion.
const longestRun = 4096

// A scheduler orders each run of pure instructions so that a result is used by the very next one,
// with which it may be fused. It drops those that nothing uses.
type scheduler struct {
	used []bool
	// waiting holds the instructions of the current run that are not yet placed.
	waiting map[*ir.Instr]waiter
	placed  []*ir.Instr
}

type waiter struct {
	// depth is the longest chain that leads to it, and feeds says that another of the run uses it.
	depth int
	feeds bool
}

func schedule(k *ir.Kernel) {
	s := scheduler{used: make([]bool, k.Values), waiting: map[*ir.Instr]waiter{}}
	k.Body = s.list(k.Body)
}

func (s *scheduler) list(list []*ir.Instr) []*ir.Instr {
	for i, in := range slices.Backward(list) {
		if in.Op.Pure() && !slices.ContainsFunc(in.Results, func(v *ir.Value) bool { return s.used[v.ID] }) {
			list[i] = nil
			continue
		}
		in.Else, in.Body = s.list(in.Else), s.list(in.Body)
		for _, arg := range in.Args {
			s.used[arg.ID] = true
		}
	}
	list = slices.DeleteFunc(list, func(in *ir.Instr) bool { return in == nil })
	for start := 0; start < len(list); start++ {
		end := start
		for end < len(list) && end-start < longestRun && list[end].Op.Pure() {
			end++
		}
		s.order(list[start:end])
		start = end
	}
	return list
}

func (s *scheduler) order(run []*ir.Instr) {
	for _, in := range run {
		depth := 0
		for _, arg := range in.Args {
			if from, waits := s.waiting[arg.Def]; waits {
				depth = max(depth, from.depth)
				s.waiting[arg.Def] = waiter{from.depth, true}
			}
		}
		s.waiting[in] = waiter{depth: depth + 1}
	}
	s.placed = s.placed[:0]
	for _, in := range run {
		if !s.waiting[in].feeds {
			s.place(in)
		}
	}
	copy(run, s.placed)
}

// place puts an instruction after its arguments. The deepest goes first, which keeps the fewest alive.
func (s *scheduler) place(in *ir.Instr) {
	if _, waits := s.waiting[in]; !waits {
		return
	}
	delete(s.waiting, in)
	args := slices.Clone(in.Args)
	slices.SortStableFunc(args, func(a, b *ir.Value) int { return cmp.Compare(s.waiting[b.Def].depth, s.waiting[a.Def].depth) })
	for _, arg := range args {
		s.place(arg.Def)
	}
	s.placed = append(s.placed, in)
}
