// Package compiler rewrites a kernel so that it computes what NVIDIA's OpenCL compiler makes of it
// for an H100, bit for bit, and says where that is not known.
//
// The last bits of a float depend on what the compiler takes for a constant, and on which products
// it fuses with sums. So the package builds a graph of values as that compiler's optimizer sees
// them, places them in basic blocks, and applies the rules of its three stages: the front end, the
// code generator and the assembler. Where the optimizer follows heuristics, the decisions are taken
// under several policies, and an instruction on which those disagree is in doubt.
//
// The result keeps every access, branch and integer operation, so the sanitizer finds what it does
// in the original, and changes no result.
package compiler

import "github.com/climage/climage/internal/clc/ir"

// Kernel is a kernel as the GPU computes it. Its code has calls that [Routine] finds.
type Kernel struct {
	Code *ir.Kernel
	// Doubts has one for the number of each [ir.Note] in the code.
	Doubts []Doubt
}

// A Doubt is a place where the GPU's bits are not known.
type Doubt struct {
	Site *ir.Site
	// Why is a clause, such as "pow is computed by NVIDIA's library".
	Why string
	// OfGroups is set if the doubt holds only in a launch that leaves the work-group's size open.
	OfGroups bool
}

// Compile leaves k alone.
func Compile(k *ir.Kernel) Kernel {
	likely := analyze(k, likelyUnrolling)
	for _, limit := range []int{leastUnrolling, mostUnrolling} {
		if likely.dependsOn(limit) {
			likely.compare(analyze(k, limit))
		}
	}
	return emit(likely)
}

// analyze builds a kernel's graph, with loops unrolled up to a size, and decides on it.
func analyze(k *ir.Kernel, unrolling int) *graph {
	inMemory := map[int]bool{}
	for {
		g := build(k, unrolling, inMemory)
		g.findUsers()
		if !g.findEscapes(inMemory) {
			g.decide()
			return g
		}
	}
}
