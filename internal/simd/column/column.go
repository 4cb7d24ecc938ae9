// Package column does arithmetic on columns, which hold one value for each of many lanes.
//
// A [Program] is a list of operations without branches. The assembly jumps from one ready-made loop
// to the next, so no code is made at run time. A loop does one operation, or a common pair of them.
package column

import (
	"fmt"
	"unsafe"
)

//go:generate go run ./gen

// Strip is the fewest lanes that are computed at once. The lanes of a column are a multiple of it.
const Strip = 64

// A Kind is a way to hold an operand.
type Kind uint8

// The kinds. A truth is a word of all ones or all zeros.
const (
	// Uniform is one value for all lanes, in the low bits of 8 bytes.
	Uniform Kind = iota + 1
	// Words has 32 bits for each lane, Longs 64, and Bits one.
	Words
	Longs
	Bits
)

// Size returns the number of an [Arena]'s elements that an operand of so many lanes takes.
func (k Kind) Size(lanes int) int {
	return [...]int{Uniform: 1, Words: lanes / 2, Longs: lanes, Bits: lanes / 64}[k]
}

// An Operand is a place in an arena. Two of them are the same, or do not overlap.
type Operand struct {
	Kind  Kind
	Index int32
}

// An Arena is the memory that programs work in.
type Arena []uint64

// NewArena returns an arena of zeros that starts a cache line.
func NewArena(size int) Arena {
	// The portable code sees a uniform value as the start of a strip.
	const line, room = 8, 64
	memory := make([]uint64, size+room+line)
	skip := int(-uintptr(unsafe.Pointer(&memory[0])) / 8 % line)
	return memory[skip:][: size : size+room]
}

// Words returns the first lanes of a column.
func (a Arena) Words(index int32, lanes int) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(a[index:int(index)+(lanes+1)/2]))), lanes)
}

// An Op is an operation. The table in folder gen defines each, in Go and in assembly.
type Op uint8

// An Instr is an operation and its operands. An argument has the kind that the operation takes, or is
// Uniform. The result may take the place of an argument.
type Instr struct {
	Op   Op
	Dst  Operand
	Args [3]Operand
	// Temporary says that this result has one reader. If that is the next instruction, it need not be stored.
	Temporary bool
}

// info describes an operation.
type info struct {
	name   string
	result Kind
	args   []Kind
	// commutes says that the arguments may swap.
	commutes bool
	// first is the number of the operation's first routine in assembly.
	first    int
	portable func(d, x, y, z strip)
}

func (op Op) String() string { return infos[op].name }

// Kinds returns the kinds of the operation's result and arguments.
func (op Op) Kinds() (result Kind, args []Kind) { return infos[op].result, infos[op].args }

// A Unit is one implementation of every operation.
type Unit struct {
	name string
	// routines has the address of each routine, and run jumps to the first of some code. Both are nil
	// in the portable unit.
	routines        *[routineCount]uintptr
	run             func(code *call, arena *uint64, start, end int)
	gather, scatter movers
}

var portable = Unit{name: "portable", gather: portableGather, scatter: portableScatter}

// String returns "portable" or "avx2".
func (u *Unit) String() string { return u.name }

// Best returns the fastest unit that this build has for this CPU.
func Best() *Unit { return units[len(units)-1] }

// All returns every unit that can run here.
func All() []*Unit { return units }

// A Program is ready to run. It is safe for concurrent use, on different arenas.
type Program struct {
	unit   *Unit
	instrs []Instr
	code   []call
	// The assembly checks no bounds, so a program knows its most lanes and the size of arena they need.
	lanes, size int
}

// Assemble prepares instructions for columns of so many lanes. It panics if one is malformed.
func (u *Unit) Assemble(instrs []Instr, lanes int) *Program {
	p := &Program{unit: u, lanes: lanes}
	place := func(in Instr, o Operand, fits bool) {
		if !fits || o.Index < 0 || lanes%Strip != 0 {
			panic(fmt.Sprintf("column: malformed instruction %v for %d lanes", in, lanes))
		}
		p.size = max(p.size, int(o.Index)+o.Kind.Size(lanes))
	}
	for _, in := range instrs {
		result, args := in.Op.Kinds()
		place(in, in.Dst, in.Dst.Kind == result)
		for i, kind := range args {
			place(in, in.Args[i], in.Args[i].Kind == kind || in.Args[i].Kind == Uniform && kind != Bits)
		}
	}
	if u.run == nil {
		p.instrs = instrs
	} else {
		p.code = u.thread(instrs)
	}
	return p
}

// Run computes the lanes from start to end, which are multiples of [Strip].
func (p *Program) Run(a Arena, start, end int) {
	if start < 0 || start >= end || end > p.lanes || (start|end)%Strip != 0 || len(a) < p.size {
		panic("column: the lanes or the arena do not fit the program")
	}
	if p.code == nil {
		runPortable(p.instrs, a, start, end)
		return
	}
	p.unit.run(&p.code[0], unsafe.SliceData(a), start, end)
}
