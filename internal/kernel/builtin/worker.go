package builtin

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/imageio"
	"github.com/climage/climage/internal/sanitize"
)

// Lanes is a set of lanes: lane i is bit i%64 of word i/64.
type Lanes []uint64

// Has reports whether a lane is in the set.
func (s Lanes) Has(lane int32) bool { return int(lane/64) < len(s) && s[lane/64]>>(lane%64)&1 != 0 }

func (s Lanes) add(lane int32) { s[lane/64] |= 1 << (lane % 64) }

// appendLanes lists the lanes of word i of a set.
func appendLanes(list []int32, i int, word uint64) []int32 {
	for ; word != 0; word &= word - 1 {
		list = append(list, int32(64*i+bits.TrailingZeros64(word)))
	}
	return list
}

// Column holds the bits of a value for each lane, in U32 or in U64 as its type is wide.
type Column struct {
	U32 []uint32
	U64 []uint64
	// Unset holds the lanes whose value was never set, and is nil if there are none.
	Unset Lanes
}

func (c *Column) at(lane int32) uint64 {
	if c.U64 != nil {
		return c.U64[lane]
	}
	return uint64(c.U32[lane])
}

func (c *Column) set(lane int32, value uint64) {
	switch {
	case c.U64 != nil:
		c.U64[lane] = value
	case c.U32 != nil:
		c.U32[lane] = uint32(value)
	}
}

// Worker carries out the instructions that touch images and memory, for the blocks of one goroutine.
type Worker struct {
	launch *Launch
	// capacity is the most lanes in a block.
	capacity int
	// check is nil without the sanitizer.
	check      *sanitize.Block
	operations map[*ir.Instr]*operation
	// memories goes by an object's number, and pictures by the parameter. Each is made at its first use.
	memories []*memory
	pictures []*sanitize.Binding

	// The rest is scratch.
	access                       imageio.Access
	columns                      [][]uint32
	color                        [4][]uint32
	everyLane, active, offending []int32
	pending, inside              []int32
	offsets                      []int
	unset                        []Lanes
	transfer                     transfer
	chosen                       Lanes
}

// operation is an instruction as the sanitizer knows it.
type operation struct {
	call sanitize.Call
	site sanitize.Site
}

// NewWorker returns a worker for blocks of at most so many lanes.
func (l *Launch) NewWorker(lanes int) *Worker {
	w := &Worker{launch: l, capacity: lanes}
	if l.run != nil {
		w.check, w.operations = l.run.NewBlock(lanes), map[*ir.Instr]*operation{}
		w.pictures = make([]*sanitize.Binding, len(l.args))
	}
	return w
}

// Begin starts a block of some consecutive groups, which lie in the lanes one after the other.
func (w *Worker) Begin(firstGroup int64, _ int) {
	for _, m := range w.memories {
		if m != nil && m.own {
			clear(m.data)
		}
	}
	if w.check != nil {
		w.check.Begin(firstGroup)
	}
}

// Do carries out a ReadImage, WriteImage, Load, Store, Atomic, Unset, CheckIndex, Barrier or Fence.
// It returns false if the worker is to stop: see [Launch.Schedule].
//
// A result with neither U32 nor U64 is not wanted. Results overlap no argument, their inactive
// lanes get any value, and their Unset lasts until the next call.
func (w *Worker) Do(in *ir.Instr, active Lanes, args, results []Column) (ok bool) {
	for i := range results {
		results[i].Unset = nil
	}
	if w.check != nil && w.check.Void() {
		return false
	}
	switch in.Op {
	case ir.ReadImage:
		return w.readImage(in, active, args, results)
	case ir.WriteImage:
		return w.writeImage(in, active, args)
	case ir.Load, ir.Store, ir.Atomic:
		return w.accessMemory(in, active, args, results)
	}
	if w.check != nil {
		w.notify(in, active, args)
	}
	return true
}

// notify takes the instructions that only serve the sanitizer.
func (w *Worker) notify(in *ir.Instr, active Lanes, args []Column) {
	lanes := w.list(active)
	if len(lanes) == 0 {
		return
	}
	w.start(in, nil)
	switch in.Op {
	case ir.Barrier:
		w.checkSet(in.Args, lanes, args, sanitize.AsArgument)
		w.check.Barrier(lanes, args[0].U32, func(lanes []int32) int { return firstDiffering(lanes, args) })
	case ir.Fence:
		w.check.Fence(lanes, args[0].U32)
	case ir.CheckIndex:
		for _, lane := range lanes {
			if index := args[0].U64[lane]; index >= in.Imm && !args[0].Unset.Has(lane) {
				w.check.BadIndex(lane, in.Name, int64(index), in.Imm)
			}
		}
	case ir.Unset:
		m := w.memory(ir.Pointer(args[0].U64[lanes[0]]).Object())
		for _, lane := range lanes {
			m.binding.MarkUnset(m.base(lane), m.size)
		}
	}
}

// firstDiffering returns the index of a lane whose values are not those of the first, or −1.
func firstDiffering(lanes []int32, columns []Column) int {
	for i := range columns {
		c := &columns[i]
		first := c.at(lanes[0])
		if k := slices.IndexFunc(lanes, func(lane int32) bool { return c.at(lane) != first }); k >= 0 {
			return k
		}
	}
	return -1
}

// list returns the lanes of a set, until the next call.
func (w *Worker) list(set Lanes) []int32 {
	if w.everyLane == nil {
		w.everyLane = make([]int32, 64*w.words())
		for i := range w.everyLane {
			w.everyLane[i] = int32(i)
		}
	}
	full := 0
	for full < len(set) && set[full] == ^uint64(0) {
		full++
	}
	if !slices.ContainsFunc(set[full:], isNonzero) {
		return w.everyLane[:64*full]
	}
	list := w.active[:0]
	for i, word := range set {
		if word == ^uint64(0) {
			list = append(list, w.everyLane[64*i:][:64]...)
		} else {
			list = appendLanes(list, i, word)
		}
	}
	w.active = list
	return list
}

func (w *Worker) words() int { return (w.capacity + 63) / 64 }

var (
	operationNames = map[ir.Op]string{
		ir.Load: "load", ir.Store: "store", ir.CheckIndex: "indexing", ir.If: "branch", ir.Print: "printf",
		ir.Add: "addition", ir.Sub: "subtraction", ir.Mul: "multiplication",
		ir.DivS: "division", ir.DivU: "division", ir.RemS: "remainder", ir.RemU: "remainder",
	}
	classes = [...]struct {
		suffix string
		class  formats.Class
	}{
		ir.ClassF: {"f", formats.ClassFloat}, ir.ClassH: {"h", formats.ClassFloat},
		ir.ClassI: {"i", formats.ClassInt}, ir.ClassUI: {"ui", formats.ClassUint},
	}
)

func callOf(in *ir.Instr) sanitize.Call {
	switch name, plain := operationNames[in.Op]; {
	case plain:
		return sanitize.Call{Name: name}
	case in.Image == nil && in.Name == "":
		return sanitize.Call{Name: in.Op.String()}
	case in.Image == nil:
		return sanitize.Call{Name: in.Name}
	}
	class := classes[in.Image.Class]
	call := sanitize.Call{Name: in.Op.String() + class.suffix, Class: class.class, Half: in.Image.Class == ir.ClassH, Coords: sanitize.IntegerCoordinates}
	if in.Args[0].Type == ir.F32 {
		call.Coords = sanitize.FloatCoordinates
	}
	return call
}

func (w *Worker) operation(in *ir.Instr) *operation {
	op := w.operations[in]
	if op == nil {
		op = &operation{callOf(in), w.launch.kernel.numbers[in.Site]}
		w.operations[in] = op
	}
	return op
}

// start tells the sanitizer of an instruction.
func (w *Worker) start(in *ir.Instr, on *sanitize.Binding) {
	op := w.operation(in)
	w.check.Start(&op.call, on, op.site)
}

func (w *Worker) bind(n *namedObject) *sanitize.Binding {
	b := w.check.Bind(n.object)
	b.Name, b.Handle, b.Written = n.name, n.handle, n.written
	return b
}

// Arithmetic reports lanes in which an operation on integers has overflowed or divided by zero.
func (w *Worker) Arithmetic(in *ir.Instr, lanes Lanes, args []Column) {
	w.start(in, nil)
	for _, lane := range w.list(lanes) {
		w.check.Arithmetic(lane, in.Op, in.Args[0].Type, args[0].at(lane), args[1].at(lane))
	}
}

// UsedUnset reports lanes in which an unset value decides an If, or is printed. variable is the one
// that it comes from, or "" if that is not known.
func (w *Worker) UsedUnset(in *ir.Instr, lanes Lanes, variable string) {
	use := sanitize.AsCondition
	if in.Op != ir.If {
		use = sanitize.AsArgument
	}
	if list := w.list(lanes); len(list) > 0 {
		w.start(in, nil)
		w.check.UsedUnset(list, use, func() (string, bool) {
			if variable != "" {
				return variable, true
			}
			return w.launch.kernel.unsetOrigin(in.Args)
		})
	}
}

// checkSet finds the lanes in which some arguments are unset. values starts with what each column holds.
func (w *Worker) checkSet(values []*ir.Value, lanes []int32, args []Column, use sanitize.Use) {
	var unset Lanes
	for i := range args {
		if args[i].Unset != nil && unset == nil {
			w.chosen = append(w.chosen[:0], make(Lanes, w.words())...)
			unset = w.chosen
		}
		for n, word := range args[i].Unset[:min(len(args[i].Unset), len(unset))] {
			unset[n] |= word
		}
	}
	if !slices.ContainsFunc(unset, isNonzero) {
		return
	}
	w.offending = slices.DeleteFunc(append(w.offending[:0], lanes...), func(lane int32) bool { return !unset.Has(lane) })
	if len(w.offending) == 0 {
		return
	}
	w.check.UsedUnset(w.offending, use, func() (string, bool) {
		first := slices.IndexFunc(args, func(c Column) bool { return c.Unset.Has(w.offending[0]) })
		return w.launch.kernel.unsetOrigin(values[first : first+1])
	})
}

func isNonzero(word uint64) bool { return word != 0 }

// unsetOrigin names the variables with no first value that some values are computed from.
func (k *Kernel) unsetOrigin(values []*ir.Value) (variables string, sure bool) {
	const farEnough = 200
	var names []string
	queue := slices.Clone(values)
	for visited := 0; len(queue) > 0 && visited < farEnough; visited++ {
		in := queue[0].Def
		queue = queue[1:]
		switch {
		case in.Op == ir.Undef && in.Name != "":
			return in.Name, true
		case in.Op == ir.Get && k.undefined[in.Var.Name] && !slices.Contains(names, in.Var.Name):
			names = append(names, in.Var.Name)
		case in.Op.Pure():
			queue = append(queue, in.Args...)
		}
	}
	return strings.Join(names, " or "), false
}
