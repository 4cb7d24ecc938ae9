package column

import "slices"

// A call is one step of the assembly: a routine, and the byte offsets of its operands.
type call struct {
	routine uintptr
	args    [3]uint32
	dst     uint32
}

// stopRoutine ends the calls.
const stopRoutine = 0

// A pair is two operations, of which the first gives one argument of the second.
type pair struct {
	first, second Op
	place         int
}

// thread turns instructions into calls. An operation, or a pair that is fused, has a routine for each
// choice of uniform arguments.
func (u *Unit) thread(instrs []Instr) []call {
	code := make([]call, 0, len(instrs)+1)
	for i := 0; i < len(instrs); i++ {
		in := instrs[i]
		first, args := infos[in.Op].first, in.Args[:len(infos[in.Op].args)]
		if fused, other, ok := fuse(instrs[i:]); ok {
			i++
			first, args, in = fused, []Operand{args[0], args[1], other}, instrs[i]
		}
		c := call{dst: 8 * uint32(in.Dst.Index)}
		for n, arg := range args {
			c.args[n] = 8 * uint32(arg.Index)
			if arg.Kind == Uniform {
				first += 1 << n
			}
		}
		c.routine = u.routines[first]
		code = append(code, c)
	}
	return append(code, call{routine: u.routines[stopRoutine]})
}

// fuse returns the first routine of the pair that the instructions start with, and its third argument.
func fuse(instrs []Instr) (first int, other Operand, ok bool) {
	if len(instrs) < 2 || !instrs[0].Temporary {
		return 0, other, false
	}
	next := &instrs[1]
	place := slices.Index(next.Args[:2], instrs[0].Dst)
	if place < 0 || next.Args[0] == next.Args[1] {
		return 0, other, false
	}
	other = next.Args[1-place]
	if infos[next.Op].commutes {
		place = 0
	}
	first, ok = pairs[pair{instrs[0].Op, next.Op, place}]
	return first, other, ok
}
