package opt

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// needed reports whether an instruction matters even if nothing uses its results. A loop may never end.
func needed(in *ir.Instr) bool {
	switch in.Op {
	case ir.Load, ir.ReadImage:
		return in.Flags&ir.Shadowed != 0
	case ir.Get, ir.Set, ir.If, ir.Block:
		return false
	}
	return !in.Op.Pure()
}

// A node is an instruction in the sweep.
type node struct {
	in *ir.Instr
	// parent is the index of the instruction that holds it, or −1.
	parent int
	live   bool
}

// sweep removes what has no bearing on the kernel's effects.
func sweep(k *ir.Kernel) {
	nodes := make([]node, 0, k.Values)
	defs, sets := make([]int, k.Values), make([][]int, k.Vars)
	var work []int
	var collect func(list []*ir.Instr, parent int)
	collect = func(list []*ir.Instr, parent int) {
		for _, in := range list {
			self := len(nodes)
			nodes = append(nodes, node{in: in, parent: parent})
			for _, result := range in.Results {
				defs[result.ID] = self
			}
			if in.Op == ir.Set {
				sets[in.Var.ID] = append(sets[in.Var.ID], self)
			}
			if needed(in) {
				work = append(work, self)
			}
			collect(in.Body, self)
			collect(in.Else, self)
		}
	}
	collect(k.Body, -1)

	for len(work) > 0 {
		next := work[len(work)-1]
		work = work[:len(work)-1]
		if next < 0 || nodes[next].live {
			continue
		}
		n := &nodes[next]
		n.live = true
		work = append(work, n.parent)
		for _, arg := range n.in.Args {
			work = append(work, defs[arg.ID])
		}
		if n.in.Op == ir.Get {
			work = append(work, sets[n.in.Var.ID]...)
		}
	}

	var prune func(list []*ir.Instr) []*ir.Instr
	prune = func(list []*ir.Instr) []*ir.Instr {
		for i, in := range list {
			if !nodes[0].live {
				list[i] = nil
			}
			nodes = nodes[1:]
			in.Body = prune(in.Body)
			in.Else = prune(in.Else)
		}
		return slices.DeleteFunc(list, func(in *ir.Instr) bool { return in == nil })
	}
	k.Body = prune(k.Body)
}
