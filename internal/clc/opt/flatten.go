package opt

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// flatten turns breaks from a Block into branches where it can, as in "if (c) return a; return b;",
// and dissolves each Block that then has none. It changes the list in place.
func flatten(list []*ir.Instr) []*ir.Instr {
	f := flattener{breaks: map[*ir.Instr]int{}}
	return f.list(list)
}

type flattener struct {
	breaks map[*ir.Instr]int
}

func (f flattener) list(list []*ir.Instr) []*ir.Instr {
	out := make([]*ir.Instr, 0, len(list))
	for _, in := range list {
		switch in.Op {
		case ir.Break:
			f.breaks[in.Target]++
		case ir.If, ir.Loop:
			in.Body, in.Else = f.list(in.Body), f.list(in.Else)
		case ir.Block:
			in.Body = f.tail(f.list(in.Body), in, deepest)
		}
		if in.Op == ir.Block && f.breaks[in] == 0 {
			out = append(out, in.Body...)
		} else {
			out = append(out, in)
		}
		if len(out) > 0 && out[len(out)-1].Op == ir.Break {
			break
		}
	}
	return out
}

// deepest bounds the branches that a long row of early returns is nested into. Each copies the rest of the row.
const deepest = 16

// tail removes breaks from a list whose end is the block's end.
func (f flattener) tail(list []*ir.Instr, block *ir.Instr, depth int) []*ir.Instr {
	if f.breaks[block] == 0 || depth == 0 {
		return list
	}
	for i, in := range list {
		if in.Op == ir.Break && in.Target == block {
			f.breaks[block]--
			return list[:i]
		}
		if in.Op != ir.If {
			continue
		}
		rest := list[i+1:]
		switch {
		case leaves(in.Body, block):
			in.Else = slices.Concat(in.Else, rest)
		case leaves(in.Else, block):
			in.Body = slices.Concat(in.Body, rest)
		case len(rest) > 0:
			continue
		}
		in.Body, in.Else = f.tail(in.Body, block, depth-1), f.tail(in.Else, block, depth-1)
		return list[:i+1]
	}
	return list
}

// leaves reports whether every way through a list ends with a break from the block.
func leaves(list []*ir.Instr, block *ir.Instr) bool {
	if len(list) == 0 {
		return false
	}
	last := list[len(list)-1]
	if last.Op == ir.If {
		return leaves(last.Body, block) && leaves(last.Else, block)
	}
	return last.Op == ir.Break && last.Target == block
}
