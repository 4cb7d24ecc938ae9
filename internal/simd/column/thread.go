package column

// A call is one step of the assembly: a routine, and the byte offsets of its operands.
type call struct {
	routine uintptr
	args    [3]uint32
	dst     uint32
}

// The routines that come before those of the operations.
const (
	endRoutine = iota
	loadRoutine
	broadcastRoutine
	storeRoutine
)

// thread turns instructions into calls.
//
// A chained operation finds one argument in the registers and leaves its result there. It has a
// routine for each choice of that argument, and of which others are uniform. Any other operation
// goes from memory to memory, and has a routine for each choice of uniform arguments.
func (u *Unit) thread(instrs []Instr) []call {
	code := make([]call, 0, 2*len(instrs)+1)
	emit := func(routine int, dst Operand, args ...Operand) {
		c := call{routine: u.routines[routine], dst: 8 * uint32(dst.Index)}
		for i, arg := range args {
			c.args[i] = 8 * uint32(arg.Index)
		}
		code = append(code, c)
	}
	stored := mustStore(instrs)
	var held Operand
	for i, in := range instrs {
		op := &infos[in.Op]
		args := in.Args[:len(op.args)]
		if !op.chained || in.Op == Unpack {
			emit(op.first+uniforms(args), in.Dst, args...)
		} else {
			first := chainedArgument(args, held)
			switch {
			case args[first] == held:
			case args[first].Kind == Uniform:
				emit(broadcastRoutine, Operand{}, args[first])
			default:
				emit(loadRoutine, Operand{}, args[first])
			}
			if op.commutes {
				args[0], args[first], first = args[first], args[0], 0
			}
			others := append(args[:first:first], args[first+1:]...)
			if in.Op != Copy {
				emit(op.first+first<<len(others)+uniforms(others), in.Dst, others...)
			}
		}
		held = Operand{}
		if op.chained && op.result == Words {
			held = in.Dst
			if stored[i] {
				emit(storeRoutine, in.Dst)
			}
		}
	}
	emit(endRoutine, Operand{})
	return code
}

// uniforms has a bit for each argument that is uniform.
func uniforms(args []Operand) int {
	set := 0
	for i, arg := range args {
		if arg.Kind == Uniform {
			set |= 1 << i
		}
	}
	return set
}

// chainedArgument chooses the argument that is in the registers already, or else the first column.
func chainedArgument(args []Operand, held Operand) int {
	choice := 0
	for i := len(args) - 1; i >= 0; i-- {
		if args[i] == held {
			return i
		}
		if args[i].Kind != Uniform {
			choice = i
		}
	}
	return choice
}

// mustStore says which results are read from memory.
func mustStore(instrs []Instr) []bool {
	stored := make([]bool, len(instrs))
	readLater := map[Operand]bool{}
	for i := len(instrs) - 1; i >= 0; i-- {
		in := &instrs[i]
		stored[i] = !in.Temporary || readLater[in.Dst]
		delete(readLater, in.Dst)
		var held Operand
		if i > 0 && infos[instrs[i-1].Op].chained && infos[in.Op].chained && instrs[i-1].Dst.Kind == Words {
			held = instrs[i-1].Dst
		}
		for _, arg := range in.Args[:len(infos[in.Op].args)] {
			if arg == held {
				held = Operand{}
			} else if arg.Kind == Words {
				readLater[arg] = true
			}
		}
	}
	return stored
}
