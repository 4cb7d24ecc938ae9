package compiler

import (
	"cmp"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// phi is the operation of a node that has an argument for each way into its block.
const phi = ir.Get

// A node is a value, an effect or the condition of a branch.
type node struct {
	operation
	args []*node
	// id grows in the order of the source. A constant has no block and no origin.
	id     int
	block  *block
	origin *ir.Instr

	// computed says that the rewritten kernel computes the value from its arguments. Any other is
	// taken from the source's instruction, and kept in a variable if it is needed.
	computed, needed bool
	// late marks a constant that only the assembler knows.
	late bool
	// splits is the first stage that ends a basic block at the node, if any does.
	splits stage
	// base and offset say that an integer is base + offset, and wraps that this may have overflowed.
	base   *node
	offset uint64
	wraps  bool
	// signMoved marks a sum that took in a negation. The optimizer may have put that elsewhere.
	signMoved bool
	// seen marks a store that some load may have read.
	seen bool

	live bool
	// users has an entry for each use by a live node.
	users  []*node
	choice choice
	// doubt says why the GPU's value is not known. That of a Note holds only where its argument does.
	doubt string
	// fragile marks a product that is known only while it neither underflows nor overflows.
	fragile bool
}

// An operation is what a node does with its arguments. The first fields are those of an [ir.Instr].
type operation struct {
	op     ir.Op
	t      ir.Type
	imm    uint64
	flags  ir.Flags
	name   string
	result int
	form   form
}

// form qualifies an operation.
type form uint8

const (
	// intrinsic is what the optimizer can neither simplify nor fuse, nor run on the chance that it is needed.
	intrinsic form = 1 << iota
	// flushes takes denormals for zeros, in and out.
	flushes
	// approximate is a division by the reciprocal, and unscaled one that lets that underflow.
	approximate
	unscaled
)

// A stage is a part of NVIDIA's compiler.
type stage uint8

const (
	generator stage = iota + 1
	assembler
)

func (n *node) isConstant() bool { return n.op == ir.Const }

// isKnown reports whether the optimizer knows the node's value.
func (n *node) isKnown() bool { return n.isConstant() && !n.late }

func (n *node) isSum() bool { return n.op == ir.FAdd || n.op == ir.FSub }

// isProduct reports whether the node ends in a multiplication that may be fused.
func (n *node) isProduct() bool {
	return n.op == ir.FMul && n.form&intrinsic == 0 || n.op == ir.FDiv && n.form&approximate != 0
}

// unsigned returns the node that n is, but for its sign.
func (n *node) unsigned() *node {
	if n.op == ir.FNeg {
		return n.args[0]
	}
	return n
}

// A block is a stretch of the source with no branch.
type block struct {
	id    int
	preds []*block
	// dominator is the nearest block that every way here passes, and depth the number of such blocks.
	dominator *block
	depth     int
	loop      *loop
	// guard is the innermost branch, Block or Loop that decides whether the block runs.
	guard *node
	// continues says that it is one basic block with its only predecessor.
	continues bool
	defs      map[slot]*node
}

func (b *block) dominates(other *block) bool {
	for other.depth > b.depth {
		other = other.dominator
	}
	return other == b
}

func commonDominator(a, b *block) *block {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.dominator
	}
	return a
}

// A loop is one that is not unrolled.
type loop struct {
	outer             *loop
	preheader, header *block
	// changed holds what its body is known to set, and assumed what was read as if it did not.
	changed, assumed map[slot]bool
	// open holds the phis that wait for the end of the body, and closed says that it has come.
	open   []binding
	closed bool
}

// holds reports whether b is in the loop. The nil loop is the whole kernel.
func (l *loop) holds(b *block) bool {
	inner := b.loop
	for inner != nil && inner != l {
		inner = inner.outer
	}
	return inner == l
}

// A step is an instruction of the source, or else a node to compute.
type step struct {
	in            *ir.Instr
	args, results []*node
	// replaced says that the results stand for the instruction, and unrolled that a loop's body has all its turns.
	replaced, unrolled bool
	body, other        []*step
	node               *node
}

// A graph is a kernel with its calls inlined, its variables dissolved and some loops unrolled.
type graph struct {
	kernel *ir.Kernel
	steps  []*step
	// roots are the effects.
	roots []*node
	// nodes holds the live ones, in order, and ids and blocks count all that were made.
	nodes       []*node
	ids, blocks int
	// unsure has the doubt of each instruction whose result depends on which loops are unrolled.
	unsure map[*ir.Instr]string
	// narrowed has each operation on doubles that was redone in floats, and the result.
	narrowed [][2]*node
	// largestUnrolled is the size of the largest loop that was unrolled, and refused says that one was too large.
	largestUnrolled int
	refused         bool
}

// findUsers finds the nodes that bear on an effect.
func (g *graph) findUsers() {
	reach := func(n *node) {
		if n != nil && !n.live {
			n.live = true
			g.nodes = append(g.nodes, n)
		}
	}
	for _, root := range g.roots {
		reach(root)
	}
	for i := 0; i < len(g.nodes); i++ { //nolint:intrange // The list grows meanwhile.
		n := g.nodes[i]
		if n.op == ir.Note || n.isConstant() {
			continue
		}
		reach(n.block.guard)
		for i, arg := range n.args {
			reach(arg)
			arg.users = append(arg.users, n)
			if n.op == phi {
				reach(n.block.preds[i].guard)
			}
		}
	}
	byID := func(a, b *node) int { return cmp.Compare(a.id, b.id) }
	slices.SortFunc(g.nodes, byID)
	for _, n := range g.nodes {
		slices.SortFunc(n.users, byID)
	}
}

// findEscapes adds the private objects whose address is still in use, so that they cannot be held in
// registers. It reports whether any is new.
func (g *graph) findEscapes(inMemory map[int]bool) bool {
	known := len(inMemory)
	for _, n := range g.nodes {
		if object, _ := g.objectAt(n); object != nil && object.Space == ir.Private {
			inMemory[ir.Pointer(n.imm).Object()] = true
		}
	}
	return len(inMemory) > known
}

// objectAt returns the object that a constant points to, if any, and the offset in it.
func (g *graph) objectAt(n *node) (*ir.Object, int64) {
	p := ir.Pointer(n.imm)
	if !n.isConstant() || n.t != ir.I64 || p.Object() < 1 || p.Object() > len(g.kernel.Objects) {
		return nil, 0
	}
	return g.kernel.Objects[p.Object()-1], p.Offset()
}
