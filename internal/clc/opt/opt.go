// Package opt makes a kernel cheaper to run, and leaves every bit of its results alone.
//
// It knows of no finding but what an [ir.Check] or an [ir.Shadowed] instruction reports. It keeps
// those, for the same work-items and in the same order.
//
// In what it returns, each Var stands for one place where paths meet, and has one Get. That either
// follows an If, a Block or a Loop, each of whose ways out ends with a Set, or starts a Loop, with a
// Set before the loop and one at the end of its body.
package opt

import "github.com/climage/climage/internal/clc/ir"

// An Evaluator returns the function that gives a result of a pure instruction from the bits of its
// arguments, or nil if there is none.
type Evaluator func(in *ir.Instr, result int) func(x, y, z uint64) uint64

// maxRounds is enough to unroll loops, turn their arrays into variables, and clean up after that.
const maxRounds = 5

// Kernel returns an optimized kernel, and spoils k. A work-item function that gives an I32 is taken
// to be no less than 0.
func Kernel(k *ir.Kernel, evaluate Evaluator) *ir.Kernel { return optimize(k, evaluate, false) }

// Faithful is [Kernel] for a pass that models what a device may do differently, and leaves k alone.
// It keeps each Undef, each flag, and each operation that OpenCL lets a device compute in more than
// one way, even on constants: FDiv, Sqrt, Call, and whatever is marked Contract or Half.
func Faithful(k *ir.Kernel, evaluate Evaluator) *ir.Kernel {
	copied := ir.Rewrite(k, func(*ir.Builder, *ir.Instr) ([]*ir.Value, bool) { return nil, false })
	return optimize(copied, func(in *ir.Instr, result int) func(x, y, z uint64) uint64 {
		if hasFreedom(in) {
			return nil
		}
		return evaluate(in, result)
	}, true)
}

func hasFreedom(in *ir.Instr) bool {
	return in.Op == ir.FDiv || in.Op == ir.Sqrt || in.Op == ir.Call || in.Flags&(ir.Contract|ir.Half) != 0
}

func optimize(k *ir.Kernel, evaluate Evaluator, faithful bool) *ir.Kernel {
	for round := range maxRounds {
		k.Body = flatten(k.Body)
		s := newSimplifier(k, evaluate)
		// The size of a loop is not known before the first round.
		s.unrolls, s.faithful = round > 0, faithful
		k = s.run()
		sweep(k)
		if round == maxRounds-1 {
			break
		}
		counted := countBytes(k)
		promoted := promote(k)
		if !counted && !promoted && !s.again {
			break
		}
	}
	return k
}
