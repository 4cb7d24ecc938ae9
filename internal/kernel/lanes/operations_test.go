package lanes

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/simd/column"
)

// limits has the bits at which some operation changes its ways.
var limits = map[ir.Type][]uint64{
	ir.Bool: {0, 1},
	ir.I32:  {0, 1, 2, 3, 7, 16, 31, 32, 33, 1<<24 + 1, 1<<31 - 1, 1 << 31, 1<<31 + 1, 1<<32 - 2, 1<<32 - 1, 0x7C01, 0xFE00},
	ir.I64:  {0, 1, 5, 63, 64, 1<<31 - 1, 1 << 31, 1 << 32, 1<<53 + 1, 1<<63 - 1, 1 << 63, 1<<64 - 1, 1<<64 - 1<<31},
	ir.F32: {
		0, 1, 1 << 31, 0x007FFFFF, 0x33000001, 0x3EFFFFFF, 0x4AFFFFFF, 0x4B000001,
		0x3F000000, 0x3F800000, 0xBF000000, 0x3FC00000, 0x40200000, 0x40800000, 0x477FF000,
		0x4EFFFFFF, 0x4F000000, 0xCF000000, 0x4F800000, 0x7F7FFFFF, 0x7F800000, 0xFF800000, 0x7FC00001, 0xFF812345,
	},
	ir.F64: {
		0, 1, 1 << 63, 0x3FE << 52, 0x3FF << 52, 0xBFF8 << 48, 0x3FF0000010000000, 0x41E << 52, 0x47F << 52, 0x7FF << 52, 0xFFF << 52,
		0x7FF8000000000001, 0xFFF1234500000000,
	},
}

func awkward(r *rand.Rand, t ir.Type) uint64 {
	switch choice := r.IntN(4); {
	case choice == 0:
		return r.Uint64() & t.Mask()
	case choice == 1 && t == ir.F32:
		return uint64(math.Float32bits(float32(r.NormFloat64() * 100)))
	case choice == 1 && t == ir.F64:
		return math.Float64bits(r.NormFloat64() * 100)
	}
	return limits[t][r.IntN(len(limits[t]))]
}

// A form is an instruction with the types of its result and its arguments.
type form struct {
	ir.Instr
	result ir.Type
	args   []ir.Type
}

func everyForm() (all []form) {
	add := func(first, last ir.Op, result ir.Type, args ...ir.Type) {
		for op := first; op <= last; op++ {
			all = append(all, form{ir.Instr{Op: op}, result, args})
		}
	}
	rounded := func(op ir.Op, flags ir.Flags, to, from ir.Type) {
		for mode := range ir.TowardNegative + 1 {
			all = append(all, form{ir.Instr{Op: op, Imm: mode, Flags: flags}, to, []ir.Type{from}})
		}
	}
	integers, floats := []ir.Type{ir.I32, ir.I64}, []ir.Type{ir.F32, ir.F64}
	for i, t := range integers {
		f := floats[i]
		add(ir.Add, ir.MaxU, t, t, t)
		add(ir.LeadingZeros, ir.PopCount, t, t)
		add(ir.Eq, ir.LeU, ir.Bool, t, t)
		add(ir.FAdd, ir.FDiv, f, f, f)
		add(ir.FMA, ir.FMA, f, f, f, f)
		add(ir.Sqrt, ir.Sqrt, f, f)
		add(ir.FMin, ir.FMax, f, f, f)
		add(ir.Floor, ir.FAbs, f, f)
		add(ir.CopySign, ir.CopySign, f, f, f)
		add(ir.FEq, ir.FLe, ir.Bool, f, f)
		add(ir.Select, ir.Select, t, ir.Bool, t, t)
		add(ir.Bitcast, ir.Bitcast, t, f)
		rounded(ir.RoundHalf, 0, ir.F32, f)
		rounded(ir.Convert, 0, floats[1-i], f)
		for _, other := range floats {
			for _, flags := range []ir.Flags{0, ir.Unsigned} {
				rounded(ir.Convert, flags, t, other)
				rounded(ir.Convert, flags, other, t)
			}
		}
	}
	add(ir.And, ir.Xor, ir.Bool, ir.Bool, ir.Bool)
	add(ir.Select, ir.Select, ir.Bool, ir.Bool, ir.Bool, ir.Bool)
	add(ir.ExtendS, ir.ExtendU, ir.I64, ir.I32)
	add(ir.Narrow, ir.Narrow, ir.I32, ir.I64)
	add(ir.HalfToBits, ir.HalfToBits, ir.I32, ir.F32)
	add(ir.HalfFromBits, ir.HalfFromBits, ir.F32, ir.I32)
	return append(all,
		form{ir.Instr{Op: ir.Advance, Imm: 12}, ir.I64, []ir.Type{ir.I64, ir.I64}},
		form{ir.Instr{Op: ir.Call, Name: "round"}, ir.F32, []ir.Type{ir.F32}},
	)
}

var elemOf = [...]ir.Elem{ir.Bool: ir.Int32, ir.I32: ir.Int32, ir.I64: ir.Int64, ir.F32: ir.Float32, ir.F64: ir.Float64}

// Each work-item has a row of slots of 8 bytes: the arguments, and then the results.
const (
	argumentSlots = 3
	rowBytes      = 8 * (argumentSlots + 24)
)

// kernel computes the form many times, with each argument a column, a uniform value or a constant.
func (f form) kernel(r *rand.Rand) *ir.Kernel {
	b := ir.Builder{Kernel: &ir.Kernel{Params: []ir.Parameter{{Kind: ir.PointerParam, Space: ir.Global}}}}
	advance := func(p, n *ir.Value, size int) *ir.Value {
		return b.Value(ir.I64, &ir.Instr{Op: ir.Advance, Args: []*ir.Value{p, n}, Imm: uint64(size)})
	}
	rows := b.To(ir.I64, ir.Param)
	own := advance(rows, b.To(ir.I64, ir.GlobalID), rowBytes)
	access := func(op ir.Op, t ir.Type, row *ir.Value, slot int, values ...*ir.Value) *ir.Instr {
		address := advance(row, b.Int(ir.I64, int64(slot)), 8)
		return &ir.Instr{Op: op, Args: append([]*ir.Value{address}, values...), Access: &ir.Access{Space: ir.Global, Elem: elemOf[t]}}
	}
	load := func(t ir.Type, row *ir.Value, slot int) *ir.Value {
		x := b.Value(elemOf[t].Type(), access(ir.Load, t, row, slot))
		if t == ir.Bool {
			return b.Test(ir.Ne, x, b.Int(ir.I32, 0))
		}
		return x
	}
	for slot := argumentSlots; slot < rowBytes/8; slot++ {
		in := f.Instr
		for i, t := range f.args {
			switch choice := r.IntN(4); {
			case choice < 2 || slot == argumentSlots:
				in.Args = append(in.Args, load(t, own, i))
			case choice == 2:
				in.Args = append(in.Args, load(t, advance(rows, b.Int(ir.I64, int64(slot)), rowBytes), i))
			default:
				in.Args = append(in.Args, b.Bits(t, awkward(r, t)))
			}
		}
		result := b.Value(f.result, &in)
		if f.result == ir.Bool {
			result = b.Op(ir.Select, result, b.Int(ir.I32, 5), b.Int(ir.I32, 6))
		}
		b.Emit(access(ir.Store, f.result, own, slot, result))
	}
	b.Kernel.Body = b.List
	return b.Kernel
}

func TestEveryOperationGivesItsScalarBitsInEveryUnit(t *testing.T) {
	const items, guardRows = 100, 40
	r := rand.New(rand.NewPCG(1, 2))
	for _, f := range everyForm() {
		k, start := f.kernel(r), slices.Repeat([]byte{0xA5}, (items+guardRows)*rowBytes)
		for item := range items {
			for i, t := range f.args {
				binary.LittleEndian.PutUint64(start[item*rowBytes+8*i:], awkward(r, t))
			}
		}
		after := func(run func(*builtin.Launch)) []byte {
			rows := slices.Clone(start)
			run(launchOf(t, k, line1D(items, 1), false, builtin.Buffer(rows)))
			return rows
		}
		want := after(interpret)
		for _, unit := range column.All() {
			kernel := New(k, nil)
			kernel.unit = unit
			what := fmt.Sprintf("%v #%d, flags %d, from %v to %v, %v", f.Op, f.Imm, f.Flags, f.args, f.result, unit)
			compareWords(t, what, after(runner(t, kernel, 1)), want)
		}
	}
}
