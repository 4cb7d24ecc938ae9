package compiler

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// A choice is how a sum or a quotient is computed.
type choice uint8

const (
	asWritten choice = iota
	// fusesFirst and fusesSecond take that argument's factors.
	fusesFirst
	fusesSecond
	// asRsqrt computes 1/sqrt(x) in one instruction.
	asRsqrt
)

// A fuser decides for one layout.
type fuser struct {
	*layout
	choices []choice
	ranks   []int
	sums    []*node
}

// decide makes the likely choices, and doubts those that another policy makes otherwise.
func (g *graph) decide() {
	if g.kernel.Options.Unoptimized {
		return
	}
	choices := g.place(likely).fuse()
	for _, n := range g.nodes {
		n.choice = choices[n.id]
	}
	for _, p := range others {
		choices = g.place(p).fuse()
		for _, n := range g.nodes {
			if n.outcome(choices[n.id]) != n.outcome(n.choice) {
				n.doubt = doubtOfChoice(n)
			} else if choices[n.id] != n.choice {
				n.args[max(choices[n.id], n.choice)-fusesFirst].unsigned().fragile = true
			}
		}
	}
	g.doubtRewrites()
}

// outcome returns a choice, or asWritten if it gives the same result.
func (n *node) outcome(c choice) choice {
	if (c == fusesFirst || c == fusesSecond) && n.args[c-fusesFirst].unsigned().isExactProduct() {
		return asWritten
	}
	return c
}

// isExactProduct reports whether a product needs no rounding, short of underflow.
func (n *node) isExactProduct() bool {
	if n.op == ir.FDiv {
		return n.args[0].isPowerOfTwo()
	}
	return slices.ContainsFunc(n.args, func(factor *node) bool { return factor.isPowerOfTwo() || factor.isConstant() && factor.value() == 0 })
}

func (l *layout) fuse() []choice {
	f := &fuser{layout: l, choices: make([]choice, l.ids+1), ranks: l.ranks()}
	for _, n := range l.nodes {
		if n.isSum() {
			f.sums = append(f.sums, n)
		}
		if n.isInverseRoot() && l.together(generator, n.args[1], n) {
			f.choices[n.id] = asRsqrt
		}
	}
	f.inGenerator()
	f.inAssembler()
	return f.choices
}

func (n *node) isReciprocal() bool {
	return n.op == ir.FDiv && n.form&intrinsic == 0 && n.args[0].is(1)
}

func (n *node) isInverseRoot() bool {
	return n.isReciprocal() && n.args[1].name == sqrtApprox && n.flags&ir.InVector == 0
}

// operands returns the indices of a sum's arguments, in the order that the optimizer leaves them in.
func (f *fuser) operands(sum *node) [2]int {
	if sum.op == ir.FAdd && !f.keepsOrder && f.ranks[sum.args[1].id] < f.ranks[sum.args[0].id] {
		return [2]int{1, 0}
	}
	return [2]int{0, 1}
}

// hasFused reports whether a sum takes the factors of a product, and not the product.
func (f *fuser) hasFused(sum, product *node) bool {
	c := f.choices[sum.id]
	return sum.isSum() && c != asWritten && sum.args[c-fusesFirst].unsigned() == product && sum.args[0] != sum.args[1]
}

// inGenerator fuses a multiplication whose uses are all additions in its block, if those are few.
// It leaves subtractions and divisions alone.
func (f *fuser) inGenerator() {
	sums := slices.Clone(f.sums)
	if !f.forward {
		slices.Reverse(sums)
	}
	for _, sum := range sums {
		for _, i := range f.operands(sum) {
			if f.isAddition(sum) && f.generatorTakes(sum.args[i]) {
				f.choices[sum.id] = fusesFirst + choice(i)
				break
			}
		}
	}
}

// isAddition reports whether the generator sees an addition. It makes one of a subtraction whose
// second argument it can negate for free, in a constant factor.
func (f *fuser) isAddition(n *node) bool {
	const depth = 6
	return n.op == ir.FAdd || n.op == ir.FSub && f.negatesFreely(n.args[1], n, depth)
}

func (f *fuser) negatesFreely(n, user *node, depth int) bool {
	if n.isConstant() {
		inBlock := func(other *node) bool { return other != user && f.home(other) == f.home(user) }
		return n.isKnown() && (f.negation == ofAny || f.negation == ofUnshared && !slices.ContainsFunc(n.users, inBlock))
	}
	if n.op != ir.FMul && n.op != ir.FDiv || n.form&intrinsic != 0 || depth == 0 || len(n.users) > 1 || !f.together(generator, n, user) {
		return false
	}
	return f.negatesFreely(n.args[0], n, depth-1) || f.negatesFreely(n.args[1], n, depth-1)
}

func (f *fuser) generatorTakes(product *node) bool {
	const mostUses = 4
	if product.op != ir.FMul || !product.isProduct() || len(product.users) > mostUses {
		return false
	}
	for _, user := range product.users {
		open := f.isAddition(user) && f.choices[user.id] == asWritten && f.together(generator, product, user)
		if !open && !f.hasFused(user, product) {
			return false
		}
	}
	return true
}

// staysProduct reports whether the assembler gets a multiplication. The generator doubles by adding,
// and a reciprocal that flushes needs no scaling.
func (n *node) staysProduct() bool {
	if n.op == ir.FDiv {
		return n.isProduct() && (!n.isReciprocal() || n.form&flushes == 0)
	}
	return n.isProduct() && !n.args[1].is(2)
}

// factors returns those factors of a product that are values of the source.
func (n *node) factors() []*node {
	if n.op == ir.FDiv && !n.args[1].isConstant() {
		return nil
	}
	return n.args
}

// needsNoRegister reports whether a value is a constant or a kernel's argument, which an instruction can name.
func (f *fuser) needsNoRegister(n *node) bool {
	return n.isConstant() || f.isArgument(n)
}

func (g *graph) isArgument(n *node) bool {
	if n.op != ir.Load || len(n.args) == 0 {
		return false
	}
	object, _ := g.objectAt(n.args[0])
	return object != nil && object.Param != 0
}

// assemblerUses counts the uses of a product that are left, or returns 0 unless all are sums. Those
// must be in its block, unless fusing takes no more registers than keeping the product would.
func (f *fuser) assemblerUses(product *node) (uses int) {
	if !product.staysProduct() || f.choices[product.id] == asRsqrt {
		return 0
	}
	travels := slices.ContainsFunc(product.factors(), f.needsNoRegister)
	for _, user := range usersThroughSigns(product) {
		if f.hasFused(user, product) {
			continue
		}
		open := user.isSum() && f.choices[user.id] == asWritten && user.args[0].unsigned() != user.args[1].unsigned()
		if !open || user.form&flushes != product.form&flushes || !travels && !f.together(assembler, product, user) {
			return 0
		}
		uses++
	}
	return uses
}

func usersThroughSigns(n *node) (users []*node) {
	for _, user := range n.users {
		if user.op == ir.FNeg {
			users = append(users, user.users...)
		} else {
			users = append(users, user)
		}
	}
	return users
}

// inAssembler fuses the products with one use first. The others follow in the order of their sums,
// and of two in one sum that with fewer uses wins. A product that has lost once is not fused again.
func (f *fuser) inAssembler() {
	uses := map[*node]int{}
	for _, n := range f.nodes {
		if n.isProduct() {
			uses[n] = f.assemblerUses(n)
		}
	}
	for _, mostUses := range []int{1, len(f.nodes)} {
		for _, sum := range f.sums {
			if f.choices[sum.id] != asWritten {
				continue
			}
			fewest := mostUses + 1
			for _, i := range f.operands(sum) {
				if count := uses[sum.args[i].unsigned()]; 0 < count && count < fewest {
					f.choices[sum.id], fewest = fusesFirst+choice(i), count
				}
			}
			if c := f.choices[sum.id]; c != asWritten {
				uses[sum.args[fusesSecond-c].unsigned()] = 0
			}
		}
	}
}
