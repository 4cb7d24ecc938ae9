package compiler

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/internal/clc/ir"
)

// The reasons why the GPU's bits are not known.
const (
	doubtOfFusion    = "NVIDIA's compiler may or may not fuse this sum with a product"
	doubtOfConstants = "NVIDIA's compiler may or may not compute this ahead from constants, which rounds differently"
	doubtOfSize      = "the loop is too large to follow NVIDIA's compiler in unrolling it"
	doubtOfUnderflow = "a product underflows or overflows, and NVIDIA's compiler may or may not round it before its next use"
	doubtOfZero      = "NVIDIA's compiler may or may not turn this comparison into fmin or fmax, which changes the sign of a zero"
	doubtOfRsqrt     = "NVIDIA's compiler may or may not join this division with the operation before it"
	doubtOfDoubles   = "NVIDIA's compiler may or may not compute this in floats"
	doubtOfRange     = "a float is converted to an integer that cannot hold it"
	doubtOfExtremes  = "the function gets or gives an infinity, a NaN or a denormal"
	doubtOfDenormal  = "a denormal arrives, and under -cl-denorms-are-zero only some instructions flush it"
	doubtOfNaN       = "the bits of this NaN are not known"
	doubtOfRelaxed   = "-cl-fast-relaxed-math and -cl-unsafe-math-optimizations let NVIDIA's compiler reorder arithmetic"
	doubtOfAtomics   = "the result depends on the order of atomic operations"
	doubtOfGroups    = "the kernel looks at its work-group, whose size the launch leaves to the driver"
)

func doubtOfLibrary(in *ir.Instr) string {
	if in.Flags&ir.Half != 0 {
		return "the GPU's OpenCL has no arithmetic on halves"
	}
	name := in.Name
	if in.Args[0].Type == ir.F64 {
		name += " of doubles"
	}
	return fmt.Sprintf("%s is code of NVIDIA's library, which is not modelled", name)
}

func doubtOfChoice(n *node) string {
	if n.isSum() {
		return doubtOfFusion
	}
	return doubtOfRsqrt
}

// note raises a doubt for the work-items that get here and for which a condition holds.
func (b *builder) note(why string, condition *node) {
	if condition.isConstant() && condition.imm == 0 {
		return
	}
	n := b.newNode(b.block, operation{op: ir.Note}, condition)
	n.doubt = why
	b.roots = append(b.roots, n)
	b.compute(n)
}

// aside runs what only serves a note, which takes no part in the size of a loop.
func (b *builder) aside(build func()) {
	size := b.size
	build()
	b.size = size
}

// withDoubt raises a doubt if the kernel uses a value.
func (b *builder) withDoubt(n *node, why string) *node {
	if n.isConstant() {
		b.note(why, b.constant(ir.Bool, 1))
	} else {
		n.doubt = why
	}
	return n
}

// unsureConstant stands for a NaN or a denormal that comes from constants.
func (b *builder) unsureConstant(o operation, n *node) *node {
	if o.op == ir.Bitcast || o.op == ir.Select {
		return n
	}
	return b.withDoubt(n, doubtOfConstants)
}

// remark records that the current instruction gives other bits here than if its arguments varied.
func (b *builder) remark() {
	b.roots = append(b.roots, b.newNode(b.block, operation{op: ir.Note}))
}

// foldedExactly is a quotient or a root of constants, which the optimizer rounds correctly.
func (b *builder) foldedExactly(o operation, args ...*node) *node {
	n := b.folded(o, args)
	if o.t == ir.F32 && !b.CorrectDivideSqrt && approximated(o.op, args) != n.imm {
		b.remark()
	}
	return n
}

// approximated returns the quotient or the root that the GPU computes from constants.
func approximated(op ir.Op, args []*node) uint64 {
	if op == ir.Sqrt {
		return uint64(sqrtOf(uint32(args[0].imm)))
	}
	scale, reciprocal := fullReciprocal(uint32(args[1].imm))
	scaled := float32(float32(args[0].value()) * math.Float32frombits(scale))
	return uint64(math.Float32bits(scaled * math.Float32frombits(reciprocal)))
}

// dividesDifferently reports whether the GPU's reciprocal of a constant is not the assembler's.
func dividesDifferently(divisor uint64) bool {
	_, computed := fullReciprocal(uint32(divisor))
	_, rounded := constantReciprocal(0, math.Float32frombits(uint32(divisor)))
	return computed != math.Float32bits(rounded)
}

func (b *builder) remarkOnDivisor(divisor *node) {
	if dividesDifferently(divisor.imm) {
		b.remark()
	}
}

// foldedApproximation gives the correctly rounded result for a constant, as some stage computes it.
func (b *builder) foldedApproximation(o operation, x *node) *node {
	exact := o
	exact.name = "native_" + strings.TrimSuffix(o.name, approximateSuffix)
	n := b.folded(exact, []*node{x})
	if onGPU, _ := evaluate(o, []*node{x}); onGPU != n.imm {
		return b.withDoubt(n, doubtOfConstants)
	}
	return n
}

// doubtRange watches a conversion to an integer. The GPU saturates as the reference does, but not
// to 8 or 16 bits without _sat, and it gives other numbers for a NaN where 64 bits take part.
func (b *builder) doubtRange(in *ir.Instr, x *node) {
	bits := map[ir.Flags]int{ir.ToByte: 8, ir.ToShort: 16}[in.Flags&(ir.ToByte|ir.ToShort)]
	b.aside(func() {
		if x.t == ir.F64 || in.Results[0].Type == ir.I64 {
			b.note(doubtOfRange, b.test(ir.FNe, x, x))
		}
		if bits == 0 {
			return
		}
		low, past := -math.Ldexp(1, bits-1), math.Ldexp(1, bits-1)
		if in.Flags&ir.Unsigned != 0 {
			low, past = math.Inf(-1), 2*past
		}
		if in.Imm != ir.TowardZero {
			past-- // It may round up.
		}
		b.note(doubtOfRange, b.op(ir.Or, b.test(ir.FLt, x, b.float(x.t, low)), b.test(ir.FLe, b.float(x.t, past), x)))
	})
}

// doubtExtremes watches a function that is exact for ordinary numbers.
func (b *builder) doubtExtremes(args, results []*node) {
	if b.in.Name == "round" {
		return
	}
	b.aside(func() {
		for _, x := range slices.Concat(args, results) {
			if x.t.IsFloat() {
				size := b.abs(x)
				ordinary := b.op(ir.And, b.test(ir.FLe, b.float(x.t, leastNormal), size), b.test(ir.FLt, size, b.float(x.t, math.Inf(1))))
				isZero := b.pure(operation{op: ir.FEq, t: ir.Bool}, x, b.float(x.t, 0))
				b.note(doubtOfExtremes, b.op(ir.Xor, b.op(ir.Or, ordinary, isZero), b.constant(ir.Bool, 1)))
			}
		}
	})
}

func doubtAtomic(in *ir.Instr, effect *node, results []*node) {
	if in.Imm == ir.AtomicExchange || in.Imm == ir.AtomicCompareExchange {
		effect.doubt = doubtOfAtomics
	}
	for _, old := range results {
		old.doubt = doubtOfAtomics
	}
}

// dependsOn reports whether another limit would unroll other loops.
func (g *graph) dependsOn(unrolling int) bool {
	if unrolling < likelyUnrolling {
		return g.largestUnrolled > unrolling
	}
	return g.refused
}

// The bits of an instruction's summary, beside one for each choice.
const (
	remarked = 1 << (asRsqrt + 1 + iota)
	// leftUnfused marks a sum with a product that it might have fused.
	leftUnfused
	anyChoice = 1<<fusesFirst | 1<<fusesSecond | 1<<asRsqrt
)

// summaries says what became of all the copies of each instruction of the source.
func (g *graph) summaries() map[*ir.Instr]uint8 {
	all := map[*ir.Instr]uint8{}
	isRounded := func(n *node) bool { return n.unsigned().isProduct() && !n.unsigned().isExactProduct() }
	for _, n := range g.nodes {
		switch outcome := n.outcome(n.choice); {
		case n.op == ir.Note && n.doubt == "":
			all[n.origin] |= remarked
		case outcome != asWritten:
			all[n.origin] |= 1 << outcome
		case n.isSum() && slices.ContainsFunc(n.args, isRounded):
			all[n.origin] |= leftUnfused
		}
	}
	return all
}

// compare doubts the instructions that come out otherwise, or are in doubt, with other loops unrolled.
func (g *graph) compare(other *graph) {
	ours, theirs := g.summaries(), other.summaries()
	for _, all := range []map[*ir.Instr]uint8{ours, theirs} {
		for in := range all {
			switch differs := ours[in] ^ theirs[in]; {
			case (ours[in]|theirs[in])&remarked != 0 && differs&remarked != 0:
				g.unsure[in] = doubtOfConstants
			case (ours[in]|theirs[in])&anyChoice != 0 && differs != 0:
				g.unsure[in] = doubtOfFusion
			}
		}
	}
	for _, n := range other.nodes {
		if n.doubt == doubtOfFusion || n.doubt == doubtOfRsqrt {
			g.unsure[n.origin] = n.doubt
		}
	}
}
