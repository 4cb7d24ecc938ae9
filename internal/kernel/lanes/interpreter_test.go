package lanes

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/climage/climage/internal/clc/expand"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/kernel/scalar"
)

// An interpreter is a second way to run IR that has no images: one work-item at a time, as the
// package ir describes it, with nothing optimized.
type interpreter struct {
	launch       *builtin.Launch
	id           [3]int
	memory       [][]byte
	values, vars []uint64
	functions    map[*ir.Value]scalar.Func
	barrier      func(struct{}) bool
}

func interpret(launch *builtin.Launch) {
	k, r := ir.Rewrite(launch.Kernel, expand.Call), &launch.Range
	functions := map[*ir.Value]scalar.Func{}
	fresh := func(memory [][]byte, space ir.Space) [][]byte {
		memory = slices.Clone(memory)
		for i, region := range launch.Regions() {
			if region.Space == space {
				memory[i] = make([]byte, region.Size)
			}
		}
		return memory
	}
	var shared [][]byte
	for _, region := range launch.Regions() {
		shared = append(shared, region.Data)
	}
	for group := range r.Groups() {
		memory := fresh(shared, ir.Local)
		var items []func() (struct{}, bool)
		for item := range int64(r.GroupItems()) {
			next, _ := iter.Pull(func(barrier func(struct{}) bool) {
				w := interpreter{
					launch, r.Pos(group*int64(r.GroupItems()) + item), fresh(memory, ir.Private),
					make([]uint64, k.Values), make([]uint64, k.Vars), functions, barrier,
				}
				w.list(k.Body)
			})
			items = append(items, next)
		}
		for len(items) > 0 {
			items = slices.DeleteFunc(items, func(next func() (struct{}, bool)) bool {
				_, waits := next()
				return !waits
			})
		}
	}
}

// list returns the target of the Break that ended it, or nil.
func (w *interpreter) list(list []*ir.Instr) (left *ir.Instr) {
	for _, in := range list {
		switch in.Op {
		case ir.Break:
			left = in.Target
		case ir.If:
			left = w.list([2][]*ir.Instr{in.Else, in.Body}[w.values[in.Args[0].ID]])
		case ir.Block:
			left = w.list(in.Body)
		case ir.Loop:
			for left == nil {
				left = w.list(in.Body)
			}
		default:
			w.instr(in)
		}
		if left == in {
			left = nil
		}
		if left != nil {
			return left
		}
	}
	return nil
}

func (w *interpreter) instr(in *ir.Instr) {
	var args [3]uint64
	for i, arg := range in.Args[:min(len(in.Args), len(args))] {
		args[i] = w.values[arg.ID]
	}
	switch {
	case in.Op == ir.Set:
		w.vars[in.Var.ID] = args[0]
	case in.Op == ir.Unset || in.Op == ir.CheckIndex || in.Op == ir.Fence:
	case in.Op == ir.Barrier:
		w.barrier(struct{}{})
	case in.Access != nil:
		w.access(in, args)
	case len(in.Args) == 0:
		w.values[in.Results[0].ID] = w.leaf(in)
	default:
		for i, result := range in.Results {
			if w.functions[result] == nil {
				w.functions[result] = scalar.Of(in, i)
			}
			w.values[result.ID] = w.functions[result](args[0], args[1], args[2])
		}
	}
}

func (w *interpreter) leaf(in *ir.Instr) uint64 {
	switch in.Op {
	case ir.Const, ir.Undef:
		return in.Imm
	case ir.Get:
		return w.vars[in.Var.ID]
	case ir.Param:
		return uint64(w.launch.Pointer(int(in.Imm)))
	}
	r, d := &w.launch.Range, in.Imm
	return uint64([...]int{
		ir.GlobalID: w.id[d], ir.LocalID: (w.id[d] - r.Offset[d]) % r.Group[d], ir.GroupID: (w.id[d] - r.Offset[d]) / r.Group[d],
		ir.GlobalSize: r.Size[d], ir.LocalSize: r.Group[d], ir.NumGroups: r.Size[d] / r.Group[d],
		ir.GlobalOffset: r.Offset[d], ir.WorkDim: r.Dims,
	}[in.Op])
}

func (w *interpreter) access(in *ir.Instr, args [3]uint64) {
	p, elem := ir.Pointer(args[0]), in.Access.Elem
	size := elem.Size()
	data := make([]byte, size*max(len(in.Results), len(in.Args)-1))
	if in.Op == ir.Atomic {
		data = data[:size]
	}
	if p.Object() < len(w.memory) && p.Offset() >= 0 && p.Offset()+int64(len(data)) <= int64(len(w.memory[p.Object()])) {
		data = w.memory[p.Object()][p.Offset():]
	}
	half := func(op ir.Op, from *ir.Value, bits uint64) uint64 {
		if elem != ir.Float16 {
			return bits
		}
		return scalar.Of(&ir.Instr{Op: op, Args: []*ir.Value{from}}, 0)(bits, 0, 0)
	}
	store := func(i int, bits uint64) { copy(data[i*size:][:size], binary.LittleEndian.AppendUint64(nil, bits)) }
	for i, result := range in.Results {
		var bytes [8]byte
		copy(bytes[:], data[i*size:][:size])
		bits := binary.LittleEndian.Uint64(bytes[:])
		if elem == ir.Int8 || elem == ir.Int16 {
			bits = uint64(uint32(int32(bits) << (32 - 8*size) >> (32 - 8*size)))
		}
		w.values[result.ID] = half(ir.HalfFromBits, result, bits)
	}
	if in.Op == ir.Atomic {
		store(0, atomicResult(in, w.values[in.Results[0].ID], args[1], args[2]))
		return
	}
	for i, arg := range in.Args[1:] {
		store(i, half(ir.HalfToBits, arg, w.values[arg.ID]))
	}
}

func atomicResult(in *ir.Instr, old, x, y uint64) uint64 {
	minimum, maximum := ir.MinS, ir.MaxS
	if in.Flags&ir.Unsigned != 0 {
		minimum, maximum = ir.MinU, ir.MaxU
	}
	switch {
	case in.Imm == ir.AtomicExchange:
		return x
	case in.Imm == ir.AtomicCompareExchange && old == x:
		return y
	case in.Imm >= ir.AtomicCompareExchange:
		return old
	}
	return scalar.For([...]ir.Op{
		ir.AtomicAdd: ir.Add, ir.AtomicSub: ir.Sub, ir.AtomicMin: minimum, ir.AtomicMax: maximum,
		ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or, ir.AtomicXor: ir.Xor,
	}[in.Imm], in.Access.Elem.Type())(old, x, 0)
}
