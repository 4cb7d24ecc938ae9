package mathlib

import "github.com/climage/climage/internal/clc/ir"

// A Routine computes one function in one precision, or one conversion.
type Routine struct {
	// longArgs and longResults say which values take 64 bits.
	longArgs, longResults []bool
	scalar                scalar
	// blocks, if set, computes whole blocks of lanes from start on for as long as it can, and
	// returns the first lane that it left.
	blocks func(c *Call, start int) int
}

// A scalar computes one lane, from bits to bits. A value of 32 bits has zeros above it.
type scalar func(x, y, z uint64) (first, second uint64)

// blockLanes is the number of lanes in a block.
const blockLanes = 8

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
	if r.blocks == nil {
		r.runLanes(c, 0, c.N)
		return
	}
	for start := 0; start < c.N; start += blockLanes {
		start = r.blocks(c, start)
		r.runLanes(c, start, min(start+blockLanes, c.N))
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
