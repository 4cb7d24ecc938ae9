// Package scalar defines each pure operation of the IR on the bits of one work-item's values. The
// bits are the same on every CPU, and every faster path must give them.
//
// A value narrower than 64 bits has zeros above it, and a Bool is 0 or 1.
package scalar

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/mathlib"
)

// A Func computes an operation. It ignores the arguments that the operation lacks.
type Func = func(x, y, z uint64) uint64

// A Routine computes a Call or a conversion, for one lane or for many. [mathlib.Routine] is one.
type Routine interface {
	Eval(x, y, z uint64) (first, second uint64)
	Run(*mathlib.Call)
}

// Routines finds the routine of a Call that a profile has added. It returns nil for any other.
type Routines func(*ir.Instr) Routine

// Find returns the routine of a Call or a conversion, or nil. r may be nil.
func (r Routines) Find(in *ir.Instr) Routine {
	if r != nil && in.Op == ir.Call {
		if routine := r(in); routine != nil {
			return routine
		}
	}
	if routine := mathlib.Of(in); routine != nil {
		return routine
	}
	return nil
}

// Of returns the function that gives one result of an instruction, or nil if that does not follow
// from its arguments alone. r may be nil.
func (r Routines) Of(in *ir.Instr, result int) Func {
	if !in.Op.Pure() || len(in.Args) == 0 {
		return nil
	}
	if in.Op == ir.Advance {
		size := in.Imm
		return func(p, n, _ uint64) uint64 { return uint64(ir.Pointer(p).Add(int64(n * size))) }
	}
	if f := For(in.Op, in.Args[0].Type); f != nil {
		return f
	}
	routine := r.Find(in)
	if routine == nil {
		return nil
	}
	return func(x, y, z uint64) uint64 {
		first, second := routine.Eval(x, y, z)
		if result == 0 {
			return first
		}
		return second
	}
}

// Of is [Routines.Of] in the reference's arithmetic.
func Of(in *ir.Instr, result int) Func { return Routines(nil).Of(in, result) }

// For returns the function of an operation whose first argument has the type t. It returns nil for
// one that the rest of an instruction bears on.
func For(op ir.Op, t ir.Type) Func {
	if f := anyType[op]; f != nil {
		return f
	}
	return byType[t][op]
}

// A table has a function for some of the pure operations.
type table [ir.Get]Func

var byType = [...]*table{
	ir.Bool: integers[int32, uint32](), ir.I32: integers[int32, uint32](), ir.I64: integers[int64, uint64](),
	ir.F32: singles(), ir.F64: doubles(),
}

var anyType = table{
	ir.And:     func(x, y, _ uint64) uint64 { return x & y },
	ir.Or:      func(x, y, _ uint64) uint64 { return x | y },
	ir.Xor:     func(x, y, _ uint64) uint64 { return x ^ y },
	ir.Eq:      func(x, y, _ uint64) uint64 { return truth(x == y) },
	ir.Ne:      func(x, y, _ uint64) uint64 { return truth(x != y) },
	ir.LtU:     func(x, y, _ uint64) uint64 { return truth(x < y) },
	ir.LeU:     func(x, y, _ uint64) uint64 { return truth(x <= y) },
	ir.MinU:    func(x, y, _ uint64) uint64 { return min(x, y) },
	ir.MaxU:    func(x, y, _ uint64) uint64 { return max(x, y) },
	ir.ExtendS: func(x, _, _ uint64) uint64 { return uint64(int32(x)) },
	ir.ExtendU: func(x, _, _ uint64) uint64 { return x },
	ir.Narrow:  func(x, _, _ uint64) uint64 { return uint64(uint32(x)) },
	ir.Bitcast: func(x, _, _ uint64) uint64 { return x },
	ir.Select: func(condition, yes, no uint64) uint64 {
		if condition != 0 {
			return yes
		}
		return no
	},
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
