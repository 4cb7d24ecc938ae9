package compiler

import (
	"math"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// doubtRewrites finds the patterns that the optimizer may rewrite in ways that the graph does not follow.
func (g *graph) doubtRewrites() {
	twins := map[expression][]*node{}
	for _, n := range g.nodes {
		switch {
		case n.op == phi || n.op == ir.Select:
			doubtMeeting(n)
		case n.isProduct():
			e := expressionOf(n.operation, n.args)
			twins[e] = append(twins[e], n)
			doubtSigns(n)
			doubtArms(n)
			doubtRepeatedBranches(n)
			findScaling(n)
		case n.isSum() && n.signMoved && mayBeFused(n.args[0], nil) && mayBeFused(n.args[1], nil):
			n.doubt = doubtOfFusion
		case n.op == ir.Store:
			doubtOverwritten(n)
		}
		if n.isReciprocal() && n.form&flushes != 0 && n.choice != asRsqrt && (n.args[1].op == ir.Call || n.args[1].isReciprocal()) {
			n.doubt = doubtOfRsqrt
		}
		if n.form&approximate != 0 || n.name == sqrtApprox {
			doubtConstants(n)
		}
	}
	// A product that is computed in several branches may be computed once.
	for _, products := range twins {
		if len(products) > 1 {
			for _, product := range products {
				doubtSums(product, isFused)
			}
		}
	}
	// Doubles that are used again stay doubles.
	for _, pair := range g.narrowed {
		if wide, narrow := pair[0], pair[1]; wide.live && narrow.isProduct() {
			narrow.doubt = doubtOfDoubles
		}
	}
}

func isFused(sum *node) bool { return sum.outcome(sum.choice) != asWritten }

func always(*node) bool { return true }

// doubtSums doubts some of the sums that use a value.
func doubtSums(n *node, which func(sum *node) bool) {
	for _, user := range usersThroughSigns(n) {
		if user.isSum() && which(user) {
			user.doubt = doubtOfFusion
		}
	}
}

// alternatives returns what a phi or a selection chooses from.
func (n *node) alternatives() []*node {
	if n.op == ir.Select {
		return n.args[1:]
	}
	return n.args
}

func (n *node) isCarried() bool {
	return n.op == phi && n.block.loop != nil && n.block.loop.header == n.block
}

// mayBeFused reports whether a rounded product has no use but in sums and in one other node.
func mayBeFused(n, other *node) bool {
	n = n.unsigned()
	blocks := func(user *node) bool { return !user.isSum() && user != other }
	return n.isProduct() && !n.isExactProduct() && !slices.ContainsFunc(usersThroughSigns(n), blocks)
}

// doubtMeeting looks at a choice between values, across which the optimizer moves operations.
func doubtMeeting(n *node) {
	values := n.alternatives()
	hasProduct := slices.ContainsFunc(values, func(value *node) bool { return mayBeFused(value, n) })
	if n.isCarried() {
		// Where several turns are laid end to end, one's product meets the next one's sum.
		onlySums := !slices.ContainsFunc(usersThroughSigns(n), func(user *node) bool { return !user.isSum() && user.op != phi })
		if len(values) > 1 && mayBeFused(values[1], n) && onlySums {
			doubtSums(n, always)
			doubtSums(values[1].unsigned(), always)
		}
		return
	}
	if hasProduct && n.op == phi && slices.ContainsFunc(n.block.preds, (*block).isRetested) {
		doubtSums(n, func(sum *node) bool { return sum.block.isRetested() })
	}
	if hasProduct && n.op == phi {
		doubtSums(n, func(sum *node) bool { return sum.block == n.block && sum.endsArm() })
	}
	if len(n.users) == 1 && slices.ContainsFunc(values, (*node).isConstant) {
		// An operation with a constant moves into the arms.
		user := n.users[0]
		switch withConstant := slices.ContainsFunc(user.args, (*node).isConstant); {
		case user.isSum() && withConstant && hasProduct:
			user.doubt = doubtOfFusion
		case user.isProduct() && withConstant:
			doubtSums(user, isFused)
		}
	}
	for i, x := range values {
		for _, y := range values[:i] {
			doubtAlike(n, x, y)
		}
	}
}

// endsArm reports whether a value goes on to a meeting of branches. The generator copies a short
// block that ends an arm into the blocks before it.
func (n *node) endsArm() bool {
	return slices.ContainsFunc(n.users, func(user *node) bool { return user.op == phi && !user.isCarried() })
}

// doubtAlike looks at two alternatives. If they are one operation with a common argument, that may follow the choice.
func doubtAlike(meeting, x, y *node) {
	x, y = x.unsigned(), y.unsigned()
	alike := x.op == y.op || x.isSum() && y.isSum()
	if x == y || len(x.users) != 1 || len(y.users) != 1 || !alike {
		return
	}
	if !slices.ContainsFunc(x.args, func(arg *node) bool { return slices.Contains(y.args, arg) }) {
		return
	}
	switch {
	case x.isSum():
		for _, sum := range []*node{x, y} {
			if slices.ContainsFunc(sum.args, func(arg *node) bool { return mayBeFused(arg, nil) }) {
				sum.doubt = doubtOfFusion
			}
		}
	case x.isProduct():
		doubtSums(meeting, always)
		for _, n := range []*node{x, y} {
			if n.choice == asRsqrt || n.op == ir.FDiv && x.args[1] != y.args[1] && n.args[1].isConstant() && dividesDifferently(n.args[1].imm) {
				n.doubt = doubtOfConstants
			}
		}
	}
}

// doubtArms looks at a product whose sums lie in different arms, whose ends may become one.
func doubtArms(n *node) {
	sums := usersThroughSigns(n)
	isApart := func(sum *node) bool {
		return !sum.block.dominates(sums[0].block) && !sums[0].block.dominates(sum.block)
	}
	if mayBeFused(n, nil) && slices.ContainsFunc(sums, isApart) {
		doubtSums(n, func(sum *node) bool { return !isFused(sum) })
	}
}

// isRetested reports whether a block lies under a branch whose condition another branch has too. The
// optimizer may then lead the ways straight from one to the other, and find that some values go unused.
func (b *block) isRetested() bool {
	for guard := b.guard; guard != nil; guard = guard.block.guard {
		isOther := func(user *node) bool { return user != guard && user.op == ir.If }
		if guard.op == ir.If && slices.ContainsFunc(guard.args[0].users, isOther) {
			return true
		}
	}
	return false
}

// doubtRepeatedBranches looks at a product that is kept from being fused only by uses under such branches.
func doubtRepeatedBranches(n *node) {
	users := usersThroughSigns(n)
	isWeak := func(user *node) bool { return user.block != n.block && user.block.isRetested() }
	isFirm := func(user *node) bool { return !user.isSum() && user.op != phi && !isWeak(user) }
	if !n.isExactProduct() && slices.ContainsFunc(users, isWeak) && !slices.ContainsFunc(users, isFirm) {
		doubtSums(n, func(sum *node) bool { return !isFused(sum) })
	}
}

// doubtOverwritten looks at a store of products to a place that is written again. The optimizer may drop it.
func doubtOverwritten(store *node) {
	address := store.args[0]
	isLater := func(user *node) bool {
		return user.op == ir.Store && user.id > store.id && store.block.dominates(user.block)
	}
	for _, value := range store.args[1:] {
		if !mayBeFused(value, store) || !slices.ContainsFunc(address.users, isLater) {
			continue
		}
		doubtSums(value.unsigned(), always)
		for _, load := range address.users {
			if load.op == ir.Load && load.id > store.id {
				doubtSums(load, always)
			}
		}
	}
}

// findScaling marks a product that the assembler may multiply by a small power of two in the same instruction.
func findScaling(n *node) {
	if len(n.users) != 1 || n.t != ir.F32 {
		return
	}
	isScale := func(factor *node) bool {
		return factor.isPowerOfTwo() && 0.125 <= math.Abs(factor.value()) && math.Abs(factor.value()) <= 8
	}
	user := n.users[0]
	if user.op == ir.FMul && slices.ContainsFunc(user.args, isScale) && !user.isAlwaysFused() {
		n.fragile = true
	}
}

func (n *node) isAlwaysFused() bool {
	keeps := func(user *node) bool {
		return user.choice != fusesFirst && user.choice != fusesSecond || user.args[user.choice-fusesFirst].unsigned() != n
	}
	return !slices.ContainsFunc(usersThroughSigns(n), keeps)
}

// doubtSigns looks at a product whose sign or whose factor of 1 the compiler may move or drop.
func doubtSigns(n *node) {
	if n.isInverseRoot() && slices.ContainsFunc(n.users, func(user *node) bool { return user.op == ir.FNeg }) {
		n.doubt = doubtOfRsqrt
	}
	for _, user := range n.users {
		// A negation may move into a product of its own.
		if user.op == ir.FNeg && !n.isExactProduct() {
			doubtSums(user, func(sum *node) bool { return !isFused(sum) })
		}
	}
	if !mayBeFused(n, n.users[0]) {
		return
	}
	isUnit := func(factor *node) bool { return factor.isConstant() && (factor.value() == 1 || factor.value() == -1) }
	for _, user := range n.users {
		if (user.op == ir.FMul || user.op == ir.FDiv) && slices.ContainsFunc(user.args[1:], isUnit) || user.op == ir.FMul && isUnit(user.args[0]) {
			doubtSums(user, always)
		}
	}
}

// possible returns constants that a value is on some path, where the optimizer may see that.
func possible(n *node, depth int) (constants []*node) {
	switch {
	case n.isConstant():
		return []*node{n}
	case depth == 0 || n.isCarried():
	case n.op == phi || n.op == ir.Select:
		for _, value := range n.alternatives() {
			constants = append(constants, possible(value, depth-1)...)
		}
	case n.op.Pure() && n.form&intrinsic == 0:
		varying := slices.IndexFunc(n.args, func(arg *node) bool { return !arg.isConstant() })
		if varying < 0 {
			break
		}
		for _, c := range possible(n.args[varying], depth-1) {
			args := slices.Clone(n.args)
			args[varying] = c
			if bits, ok := evaluate(n.operation, args); ok {
				constants = append(constants, &node{operation: operation{op: ir.Const, t: n.t, imm: bits}})
			}
		}
	}
	const most = 16
	return constants[:min(len(constants), most)]
}

// doubtConstants looks at an approximate division or root whose arguments are constants on some path.
func doubtConstants(n *node) {
	const depth = 5
	last := n.args[len(n.args)-1]
	for _, c := range possible(last, depth) {
		var differs bool
		switch {
		case n.op == ir.Call:
			differs = foldsDifferently(ir.Sqrt, c)
		case !last.isConstant() && dividesDifferently(c.imm):
			differs = true
		default:
			differs = slices.ContainsFunc(possible(n.args[0], depth), func(x *node) bool { return foldsDifferently(ir.FDiv, x, c) })
		}
		if differs {
			n.doubt = doubtOfConstants
		}
	}
}

func foldsDifferently(op ir.Op, args ...*node) bool {
	exact, _ := evaluate(operation{op: op, t: ir.F32}, args)
	return exact != approximated(op, args)
}
