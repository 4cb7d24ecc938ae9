package mathlib

import (
	"math/bits"

	"github.com/climage/climage/internal/clc/ir"
)

// A Routine computes one function in one precision, or one conversion.
type Routine struct {
	// longArgs and longResults say which values take 64 bits.
	longArgs, longResults []bool
	scalar                scalar
	vector                vectorForm
	// parts, unless nil, give one result each.
	parts []*Routine
}

// A scalar computes one lane, from bits to bits. A value of 32 bits has zeros above it.
type scalar func(x, y, z uint64) (first, second uint64)

// A vectorForm is the quick form of a function of floats, for whole vectors.
type vectorForm struct {
	// run, unless nil, stops at the first vector with lanes that it does not compute. It returns where
	// that starts, and a bit for each such lane, whose place in dst it has left as it was.
	run func(dst, x, y []uint32, parameter float64) (start int, left uint32)
	// parameter is the base of an exponential or a logarithm, or the phase of a sine.
	parameter float64
}

const vectorLanes = 8

// A Column has one value for each lane: in Longs for an I64 or an F64, and else in Words.
type Column struct {
	Words []uint32
	Longs []uint64
}

// A Call has the operands of a routine for N lanes. Each column that the routine uses has at least
// N values, which may be any bits. A result may be the very column of an argument, but may not
// otherwise overlap one.
type Call struct {
	N       int
	Args    [3]Column
	Results [2]Column
}

// Of returns the routine of a Call, a Convert, a RoundHalf, a HalfToBits or a HalfFromBits. It
// returns nil for any other instruction, and for a call of what is no math function.
func Of(in *ir.Instr) *Routine {
	switch in.Op {
	case ir.Call:
		if f := Lookup(in.Name); f != nil {
			return f.In(PrecisionOf(in))
		}
	case ir.Convert, ir.RoundHalf:
		return conversionOf(in).routine()
	case ir.HalfToBits:
		return halfToBits
	case ir.HalfFromBits:
		return halfFromBits
	}
	return nil
}

// PrecisionOf returns the precision of a Call.
func PrecisionOf(in *ir.Instr) Precision {
	switch {
	case in.Flags&ir.Half != 0:
		return Half
	case in.Args[0].Type == ir.F64 || in.Results[0].Type == ir.F64:
		return Double
	}
	return Float
}

// Eval computes one lane, from the bits of the arguments to those of the results. A value of 32 bits
// has zeros above it, and arguments that the routine lacks are ignored.
func (r *Routine) Eval(x, y, z uint64) (first, second uint64) { return r.scalar(x, y, z) }

// Run computes all lanes of a call, with the bits of [Routine.Eval]. It does not allocate.
func (r *Routine) Run(c *Call) {
	if r.parts != nil {
		r.runParts(c)
		return
	}
	whole := 0
	if r.vector.run != nil {
		whole = c.N &^ (vectorLanes - 1)
		r.runVectors(c.Results[0].Words[:whole], c.Args[0].Words[:whole], c.Args[len(r.longArgs)-1].Words[:whole])
	}
	r.runLanes(c, whole, c.N)
}

// runParts takes last the result that overwrites the argument, if one does.
func (r *Routine) runParts(c *Call) {
	order := [2]int{0, 1}
	if c.N > 0 && &c.Results[0].Words[0] == &c.Args[0].Words[0] {
		order = [2]int{1, 0}
	}
	for _, i := range order {
		r.parts[i].Run(&Call{N: c.N, Args: c.Args, Results: [2]Column{c.Results[i]}})
	}
}

func (r *Routine) runVectors(dst, x, y []uint32) {
	for done := 0; done < len(dst); done += vectorLanes {
		start, left := r.vector.run(dst[done:], x[done:], y[done:], r.vector.parameter)
		done += start
		for ; left != 0; left &= left - 1 {
			lane := done + bits.TrailingZeros32(left)
			result, _ := r.scalar(uint64(x[lane]), uint64(y[lane]), 0)
			dst[lane] = uint32(result)
		}
	}
}

func (r *Routine) runLanes(c *Call, start, end int) {
	var args [3]uint64
	var results [2]uint64
	for lane := start; lane < end; lane++ {
		for i, long := range r.longArgs {
			if long {
				args[i] = c.Args[i].Longs[lane]
			} else {
				args[i] = uint64(c.Args[i].Words[lane])
			}
		}
		results[0], results[1] = r.scalar(args[0], args[1], args[2])
		for i, long := range r.longResults {
			if long {
				c.Results[i].Longs[lane] = results[i]
			} else {
				c.Results[i].Words[lane] = uint32(results[i])
			}
		}
	}
}
