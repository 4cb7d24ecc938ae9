package compiler

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// A policy is one reading of the optimizer's heuristics.
type policy struct {
	// speculation is the most operations in an arm of a branch that becomes a selection.
	speculation int
	// speculatesLoads counts a load as such an operation, as if its address were known to be good.
	speculatesLoads bool
	sinking         sinking
	// hoistsLoads and hoistsIntrinsics move those out of loops too, where they do not vary.
	hoistsLoads, hoistsIntrinsics bool
	// callRank is how much each load or call outranks the one before, when operands are put in order.
	callRank int
	// keepsOrder leaves operands as the source has them, as happens where ranks arise only after unrolling.
	keepsOrder bool
	negation   negation
	// forward has the generator go through a block from its start.
	forward bool
}

// sinking says how far a value moves down to the block that has all its uses.
type sinking uint8

const (
	// intoArms moves one with a single use into an arm of a branch, and sharedIntoArms any.
	intoArms sinking = 1 << iota
	sharedIntoArms
	// pastJoins moves it past whole branches and loops, and pastCalls past functions that branch.
	pastJoins
	pastCalls
)

// negation says which constants the generator negates to turn a subtraction into an addition.
type negation uint8

const (
	ofNone negation = iota
	// ofUnshared is those with one use in their block.
	ofUnshared
	ofAny
)

var (
	likely = policy{speculation: 4, sinking: intoArms | pastCalls, hoistsLoads: true, hoistsIntrinsics: true, callRank: 1, negation: ofUnshared}
	others = []policy{
		{speculation: 1, callRank: 0, negation: ofNone, forward: true},
		{speculation: 4, sinking: intoArms, keepsOrder: true, negation: ofUnshared},
		{
			speculation: 8, speculatesLoads: true, sinking: intoArms | sharedIntoArms | pastJoins | pastCalls,
			hoistsLoads: true, hoistsIntrinsics: true, callRank: 100, negation: ofAny,
		},
	}
)

// A layout has the basic block of each live node under a policy.
type layout struct {
	*graph
	policy
	// homes has a block for the id of each node, and merged the block that each has become a part of.
	homes  []*block
	merged map[*block]*block
	// splitters has the nodes of each basic block at which a stage ends it.
	splitters map[*block][]*node
}

func (g *graph) place(p policy) *layout {
	l := &layout{graph: g, policy: p, homes: make([]*block, g.ids+1), merged: map[*block]*block{}, splitters: map[*block][]*node{}}
	for _, n := range g.nodes {
		l.homes[n.id] = n.block
	}
	l.hoist()
	l.speculate()
	l.sink()
	for _, n := range g.nodes {
		if n.splits != 0 {
			l.splitters[l.home(n)] = append(l.splitters[l.home(n)], n)
		}
	}
	return l
}

// basic returns the first block of the basic block that holds b.
func (l *layout) basic(b *block) *block {
	switch {
	case l.merged[b] != nil:
		l.merged[b] = l.basic(l.merged[b])
	case b.continues:
		l.merged[b] = l.basic(b.preds[0])
	default:
		return b
	}
	return l.merged[b]
}

func (l *layout) home(n *node) *block { return l.basic(l.homes[n.id]) }

// together reports whether a stage sees two nodes in one basic block.
func (l *layout) together(s stage, first, second *node) bool {
	passed := func(n *node) bool {
		sinks := l.sinking&pastJoins != 0 || n.splits == generator && l.sinking&pastCalls != 0
		return sinks && n.id < first.users[0].id
	}
	between := func(n *node) bool { return n.splits <= s && !passed(n) && first.id < n.id && n.id < second.id }
	return l.home(first) == l.home(second) && !slices.ContainsFunc(l.splitters[l.home(first)], between)
}

func (n *node) isMovable() bool {
	return n.op.Pure() && !n.isConstant() && n.op != ir.Undef && n.splits != generator
}

// hoist moves what does not vary in a loop to before it.
func (l *layout) hoist() {
	for _, n := range l.nodes {
		moves := n.isMovable() && (n.form&intrinsic == 0 || l.hoistsIntrinsics) || n.op == ir.Load && l.hoistsLoads
		if !moves {
			continue
		}
		for around := n.block.loop; around != nil; around = around.outer {
			varies := func(arg *node) bool { return !arg.isConstant() && around.holds(l.homes[arg.id]) }
			if slices.ContainsFunc(n.args, varies) {
				break
			}
			l.homes[n.id] = around.preheader
		}
	}
}

// cost is what running a node for nothing costs.
func (l *layout) cost(n *node) int {
	const prohibitive = 1000
	switch {
	case n.op == ir.Note || n.op >= ir.If || n.op == ir.Undef || n.op == ir.Bitcast || n.op == ir.Param:
		return 0
	case n.op == phi || n.op == ir.Load && l.speculatesLoads:
		return 1
	case !n.isMovable() || n.op == ir.FDiv || n.form&intrinsic != 0:
		return prohibitive
	}
	return 1
}

// speculate turns branches with cheap arms into selections, which joins their blocks.
func (l *layout) speculate() {
	costs, blocks := map[*block]int{}, make([]*block, l.blocks)
	var add func(b *block)
	add = func(b *block) {
		if blocks[b.id] == nil {
			blocks[b.id] = b
			for _, pred := range b.preds {
				add(pred)
			}
		}
	}
	for _, n := range l.nodes {
		if !n.isConstant() {
			add(n.block)
			costs[l.home(n)] += l.cost(n)
		}
	}
	for _, join := range blocks {
		if join != nil && len(join.preds) > 1 && (join.loop == nil || join.loop.header != join) {
			l.selectAt(join, costs)
		}
	}
}

// selectAt merges the cheap arms that end at a block with the blocks that branch to them.
func (l *layout) selectAt(join *block, costs map[*block]int) {
	merge := func(b, into *block) {
		l.merged[b] = into
		costs[into] += costs[b]
	}
	// headOf returns the block that branches to a cheap arm, or nil.
	headOf := func(arm *block) *block {
		if len(arm.preds) != 1 || arm.guard == nil || arm.guard.block != arm.preds[0] || costs[arm] > l.speculation {
			return nil
		}
		return l.basic(arm.preds[0])
	}
	var ways []*block
	for _, pred := range slices.Backward(join.preds) {
		way := l.basic(pred)
		for len(ways) > 0 && headOf(way) != nil && headOf(way) == headOf(ways[len(ways)-1]) {
			head := headOf(way)
			merge(way, head)
			merge(ways[len(ways)-1], head)
			way, ways = head, ways[:len(ways)-1]
		}
		ways = append(ways, way)
	}
	if len(ways) == 1 && ways[0].loop == join.loop {
		merge(join, ways[0])
	}
}

// sink moves values down to their uses, the last first.
func (l *layout) sink() {
	for _, n := range slices.Backward(l.nodes) {
		if !n.isMovable() {
			continue
		}
		if to := l.usedIn(n); to != nil && to != l.home(n) && l.sinks(n, to) {
			l.homes[n.id] = to
		}
	}
}

// usedIn returns the basic block that has all uses of a node, or nil.
func (l *layout) usedIn(n *node) (all *block) {
	for _, user := range n.users {
		at := l.home(user)
		if user.op == phi {
			at = l.basic(user.block.preds[slices.Index(user.args, n)])
		}
		if all != nil && at != all {
			return nil
		}
		all = at
	}
	return all
}

func (l *layout) sinks(n *node, to *block) bool {
	from := l.home(n)
	switch {
	case !to.loop.holds(from):
		return false
	case to.loop != from.loop:
		return true
	case len(to.preds) > 1:
		return l.sinking&pastJoins != 0
	case len(n.users) > 1:
		return l.sinking&sharedIntoArms != 0
	}
	return l.sinking&intoArms != 0
}

// ranks orders the values as the optimizer does, which puts the lower operand of a sum first. A load
// or a call outranks all before it, and any other value its arguments.
func (l *layout) ranks() []int {
	const perBlock = 1 << 16
	ranks, latest := make([]int, l.ids+1), map[*block]int{}
	for _, n := range l.nodes {
		if n.isConstant() {
			continue
		}
		at := l.basic(n.block)
		switch {
		case n.op == phi && at == n.block:
			ranks[n.id] = (at.id + 1) * perBlock
		case l.isArgument(n):
			ranks[n.id] = ir.Pointer(n.args[0].imm).Object() * l.callRank
		case n.op != phi && (!n.isMovable() || n.form&intrinsic != 0) && n.t != 0 && n.op != ir.ReadImage, n.op == ir.ReadImage && n.t == 0:
			latest[at] += l.callRank
			ranks[n.id] = (at.id+1)*perBlock + latest[at]
		default:
			for _, arg := range n.args {
				ranks[n.id] = max(ranks[n.id], ranks[arg.id])
			}
			if n.op != ir.FNeg {
				ranks[n.id]++
			}
		}
	}
	return ranks
}
