package lanes

import (
	"math"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/opt"
	"github.com/climage/climage/internal/simd/column"
)

// columnOps has the operation on words, and that on longs.
var columnOps = [ir.Get][2]column.Op{
	ir.Add: {column.Add, column.Add64}, ir.Sub: {column.Sub, column.Sub64}, ir.Mul: {column.Mul, column.Mul64},
	ir.MulHighS: {column.MulHighS}, ir.MulHighU: {column.MulHighU}, ir.DivS: {column.DivS}, ir.DivU: {column.DivU},
	ir.And: {column.And, column.And64}, ir.Or: {column.Or, column.Or64}, ir.Xor: {column.Xor, column.Xor64},
	ir.Shl: {column.Shl, column.Shl64}, ir.ShrS: {column.ShrS, column.ShrS64}, ir.ShrU: {column.ShrU, column.ShrU64},
	ir.MinS: {column.MinS}, ir.MinU: {column.MinU}, ir.MaxS: {column.MaxS}, ir.MaxU: {column.MaxU},

	ir.FAdd: {column.FAdd, column.FAdd64}, ir.FSub: {column.FSub, column.FSub64}, ir.FMul: {column.FMul, column.FMul64},
	ir.FDiv: {column.FDiv, column.FDiv64}, ir.FMA: {column.FMA, column.FMA64}, ir.Sqrt: {column.Sqrt, column.Sqrt64},
	ir.FMin: {column.FMin, column.FMin64}, ir.FMax: {column.FMax, column.FMax64},
	ir.Floor: {column.Floor, column.Floor64}, ir.Ceil: {column.Ceil, column.Ceil64},
	ir.Trunc: {column.Trunc, column.Trunc64}, ir.Rint: {column.Rint, column.Rint64},

	ir.Eq: {column.Eq, column.Eq64}, ir.Ne: {column.Ne, column.Ne64}, ir.LtS: {column.LtS, column.LtS64},
	ir.LtU: {column.LtU, column.LtU64}, ir.LeS: {column.LeS, column.LeS64}, ir.LeU: {column.LeU, column.LeU64},
	ir.FEq: {column.FEq, column.FEq64}, ir.FNe: {column.FNe, column.FNe64},
	ir.FLt: {column.FLt, column.FLt64}, ir.FLe: {column.FLe, column.FLe64},

	ir.Select: {column.Select, column.Select64}, ir.Bitcast: {column.Copy, column.Copy64},
	ir.ExtendS: {column.ExtendS}, ir.ExtendU: {column.ExtendU}, ir.Narrow: {1: column.Narrow},
}

// A conversion is a Convert or a RoundHalf.
type conversion struct {
	op       ir.Op
	from, to ir.Type
	mode     ir.Rounding
	flags    ir.Flags
}

var conversionOps = map[conversion]column.Op{
	{ir.Convert, ir.I32, ir.F32, ir.ToNearestEven, 0}:           column.FromInt,
	{ir.Convert, ir.I32, ir.F32, ir.ToNearestEven, ir.Unsigned}: column.FromUint,
	{ir.Convert, ir.F32, ir.I32, ir.TowardZero, 0}:              column.ToInt,
	{ir.Convert, ir.F32, ir.I32, ir.TowardZero, ir.Unsigned}:    column.ToUint,
	{ir.Convert, ir.F32, ir.F64, ir.ToNearestEven, 0}:           column.Widen,
	{ir.Convert, ir.F64, ir.F32, ir.ToNearestEven, 0}:           column.Shorten,
	{ir.Convert, ir.I32, ir.F64, ir.ToNearestEven, 0}:           column.FromInt64,
	{ir.RoundHalf, ir.F32, ir.F32, ir.ToNearestEven, 0}:         column.RoundHalf,
	{ir.RoundHalf, ir.F32, ir.F32, ir.ToNearestEven, ir.Half}:   column.RoundHalf,
}

// columnOp returns the operation that computes a legal pure instruction, or 0.
func columnOp(in *ir.Instr) column.Op {
	last := in.Args[len(in.Args)-1].Type
	if in.Op == ir.Convert || in.Op == ir.RoundHalf {
		return conversionOps[conversion{in.Op, last, in.Results[0].Type, in.Imm, in.Flags & (ir.Unsigned | ir.Half)}]
	}
	return columnOps[in.Op][last.Bits()/64]
}

type legalizer struct {
	ir.Builder
	variant
	variance *variance
	// splits has the two parts of each pointer that has the form which [splitAddresses] gives.
	splits map[*ir.Value][]*ir.Value
	// replaced has what stands for a value, by its ID.
	replaced []*ir.Value
}

// legalize writes the operations on columns in terms of those that package column has. It changes k.
func legalize(k *ir.Kernel, v variant) {
	l := &legalizer{
		Builder: ir.Builder{Kernel: k}, variant: v, variance: varianceOf(k),
		splits: map[*ir.Value][]*ir.Value{}, replaced: make([]*ir.Value, k.Values),
	}
	k.Body = l.list(k.Body)
}

func (l *legalizer) list(list []*ir.Instr) []*ir.Instr {
	return l.Nested(func() {
		for i, in := range list {
			l.Site = in.Site
			if in.Op == ir.Set && (i == 0 || list[i-1].Op != ir.Set) {
				l.copyGets(list[i:])
			}
			l.instr(in)
		}
	})
}

// copyGets prepares a run of Sets, which must all read before any writes. A Get has its Var's place.
func (l *legalizer) copyGets(sets []*ir.Instr) {
	written := map[*ir.Var]bool{}
	for _, in := range sets {
		if in.Op != ir.Set {
			return
		}
		if from := in.Args[0].Def; from.Op == ir.Get && written[from.Var] {
			in.Args[0] = l.Op(ir.Bitcast, in.Args[0])
		}
		written[in.Var] = true
	}
}

func (l *legalizer) instr(in *ir.Instr) {
	old := slices.Clone(in.Args)
	for i, arg := range old {
		if arg.ID < len(l.replaced) && l.replaced[arg.ID] != nil {
			in.Args[i] = l.replaced[arg.ID]
		}
	}
	in.Body, in.Else = l.list(in.Body), l.list(in.Else)
	switch {
	case in.Op == ir.Unset && !l.sanitized:
	case (in.Op == ir.Load || in.Op == ir.Store) && in.Flags&ir.Shadowed == 0:
		l.access(in, old[0])
	case in.Op.Pure() && len(old) > 0 && l.variance.varies(in.Results[0]):
		if in.Op == ir.Advance && in.Imm == 1 && !l.variance.varies(old[0]) && old[1].Def.Op == ir.ExtendS {
			l.splits[in.Results[0]] = []*ir.Value{in.Args[0], old[1].Def.Args[0]}
		}
		l.replaced[in.Results[0].ID] = l.pure(in)
	default:
		l.Emit(in)
	}
}

// pure returns the value that stands for the instruction's first result.
func (l *legalizer) pure(in *ir.Instr) *ir.Value {
	x, y := in.Args[0], in.Args[len(in.Args)-1]
	t := x.Type
	sign := uint64(1) << (t.Bits() - 1)
	switch in.Op {
	case ir.FNeg:
		return l.To(t, ir.Xor, x, l.Bits(t, sign))
	case ir.FAbs:
		return l.To(t, ir.And, x, l.Bits(t, ^sign))
	case ir.CopySign:
		return l.Op(ir.Or, l.Op(ir.And, x, l.Bits(t, ^sign)), l.Op(ir.And, y, l.Bits(t, sign)))
	case ir.Shl, ir.ShrS, ir.ShrU:
		in.Args[1] = l.shiftCount(y)
	case ir.RemS, ir.RemU:
		if t == ir.I32 {
			quotient := l.Op(map[ir.Op]ir.Op{ir.RemS: ir.DivS, ir.RemU: ir.DivU}[in.Op], x, y)
			return l.Op(ir.Select, l.Test(ir.Eq, y, l.Int(t, 0)), y, l.Op(ir.Sub, x, l.Op(ir.Mul, quotient, y)))
		}
	case ir.MinS, ir.MinU, ir.MaxS, ir.MaxU:
		if t == ir.I64 {
			return l.extreme(in.Op, x, y)
		}
	case ir.Advance:
		const offset = 1<<ir.OffsetBits - 1
		moved := l.Op(ir.Add, x, l.Op(ir.Mul, y, l.Bits(t, in.Imm)))
		return l.Op(ir.Or, l.Op(ir.And, x, l.Int(t, ^offset)), l.Op(ir.And, moved, l.Int(t, offset)))
	case ir.Call:
		if in.Name == "round" && t == ir.F32 {
			// The float below a half carries just the ties and what lies past them.
			half := l.Op(ir.Or, l.Op(ir.And, x, l.Bits(t, sign)), l.Float(t, float64(math.Nextafter32(0.5, 0))))
			return l.Op(ir.Trunc, l.Op(ir.FAdd, x, half))
		}
	case ir.Convert:
		if t == ir.F32 && in.Results[0].Type == ir.I32 && in.Imm != ir.TowardZero {
			in.Args[0], in.Imm = l.Op(toWhole[in.Imm], x), ir.TowardZero
		}
	}
	return l.Emit(in)[0]
}

var toWhole = [...]ir.Op{ir.ToNearestEven: ir.Rint, ir.TowardPositive: ir.Ceil, ir.TowardNegative: ir.Floor}

func (l *legalizer) shiftCount(count *ir.Value) *ir.Value {
	largest := uint64(count.Type.Bits() - 1)
	if bits, constant := count.Constant(); constant {
		return l.Bits(count.Type, bits&largest)
	}
	return l.Op(ir.And, count, l.Bits(count.Type, largest))
}

func (l *legalizer) extreme(op ir.Op, x, y *ir.Value) *ir.Value {
	less := l.Test(ir.LtS, x, y)
	if op == ir.MinU || op == ir.MaxU {
		less = l.Test(ir.LtU, x, y)
	}
	if op == ir.MaxS || op == ir.MaxU {
		x, y = y, x
	}
	return l.Op(ir.Select, less, x, y)
}

// access makes a Load or a Store move bare bits, whole words if it can, and at a split address if it has one.
func (l *legalizer) access(in *ir.Instr, pointer *ir.Value) {
	uniform := in.Op == ir.Load && !l.variance.varies(in.Results[0])
	elem, values, results := in.Access.Elem, in.Args[1:], in.Results
	size, perValue := elem.Size(), 1
	if size < 4 {
		bare := [...]ir.Elem{1: ir.Uint8, 2: ir.Uint16}[size]
		if (len(values)+len(results))*size%4 == 0 {
			bare, perValue = ir.Int32, 4/size
		}
		in.Access = &ir.Access{Space: in.Access.Space, Elem: bare, Align: in.Access.Align}
		values = l.pack(values, elem, perValue)
	}
	address := in.Args[:1]
	switch {
	case uniform || !l.narrow:
	case !l.variance.varies(pointer):
		address, in.Flags = []*ir.Value{address[0], l.Int(ir.I32, 0)}, in.Flags|splitFlag
	case l.splits[pointer] != nil:
		address, in.Flags = l.splits[pointer], in.Flags|splitFlag
	}
	in.Args = slices.Concat(address, values)
	if size >= 4 {
		l.Emit(in)
		return
	}
	in.Results = nil
	loaded := l.Emit(in, slices.Repeat([]ir.Type{ir.I32}, len(results)/perValue)...)
	for i, result := range results {
		bits := loaded[i/perValue]
		if i%perValue > 0 {
			bits = l.Op(ir.ShrU, bits, l.Int(ir.I32, int64(i%perValue*8*size)))
		}
		l.replaced[result.ID] = opt.Widen(&l.Builder, elem, bits)
	}
}

// pack puts the bits of so many elements into each word.
func (l *legalizer) pack(values []*ir.Value, elem ir.Elem, perWord int) (words []*ir.Value) {
	width := 8 * elem.Size()
	for i, x := range values {
		if elem == ir.Float16 {
			x = l.To(ir.I32, ir.HalfToBits, x)
		}
		if i%perWord < perWord-1 {
			x = l.Op(ir.And, x, l.Bits(ir.I32, 1<<width-1))
		}
		if i%perWord == 0 {
			words = append(words, x)
			continue
		}
		words[i/perWord] = l.Op(ir.Or, words[i/perWord], l.Op(ir.Shl, x, l.Int(ir.I32, int64(i%perWord*width))))
	}
	return words
}
