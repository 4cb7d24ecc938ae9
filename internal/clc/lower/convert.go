package lower

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// A conversion is how each component changes.
type conversion struct {
	from, to types.Kind
	rounding typed.Rounding
	saturate bool
}

var roundings = [...]ir.Rounding{
	typed.DefaultRounding: ir.ToNearestEven, typed.ToNearestEven: ir.ToNearestEven, typed.TowardZero: ir.TowardZero,
	typed.TowardPositive: ir.TowardPositive, typed.TowardNegative: ir.TowardNegative,
}

func (l *lowerer) convert(e *typed.Convert) value {
	x := l.expr(e.X)
	if e.Type().Kind == types.Void {
		return value{}
	}
	c := conversion{from: asNumber(e.X.Type().Scalar()), to: asNumber(e.Type().Scalar()), rounding: e.Rounding, saturate: e.Saturate}
	if c.from == c.to {
		return x
	}
	return vector(len(x.parts), func(i int) *ir.Value { return l.converted(x.parts[i], c) })
}

func asNumber(k types.Kind) types.Kind {
	if k == types.Pointer || k == types.Event {
		return types.ULong
	}
	return k
}

func (l *lowerer) converted(x *ir.Value, c conversion) *ir.Value {
	switch {
	case c.to == types.Bool:
		return l.truth(x)
	case c.from == types.Bool && c.to.IsFloat():
		return l.Op(ir.Select, x, l.Float(typeOf(c.to), 1), l.Float(typeOf(c.to), 0))
	case c.from == types.Bool:
		return l.choose(x, typeOf(c.to), 1, 0)
	case c.to.IsFloat():
		return l.toFloat(x, c)
	case c.from.IsFloat():
		return l.floatToInteger(x, c)
	case c.saturate:
		x = l.saturated(x, c.from, c.to)
	}
	return l.resized(x, c.from, c.to)
}

func signFlags(k types.Kind) ir.Flags {
	if k.IsInteger() && !k.IsSigned() {
		return ir.Unsigned
	}
	return 0
}

func (l *lowerer) toFloat(x *ir.Value, c conversion) *ir.Value {
	convert := func(t ir.Type) *ir.Value {
		flags := signFlags(c.from)
		if isNarrow(c.from) {
			flags = 0 // It is the same number as a signed I32, which converts faster.
		}
		return l.Value(t, &ir.Instr{Op: ir.Convert, Args: []*ir.Value{x}, Imm: roundings[c.rounding], Flags: flags})
	}
	if c.to != types.Half {
		if x.Type == typeOf(c.to) {
			return x
		}
		return convert(typeOf(c.to))
	}
	if c.from.IsInteger() {
		// A float holds every integer that is finite as a half, so this rounds only once.
		x = convert(ir.F32)
	}
	return l.Value(ir.F32, &ir.Instr{Op: ir.RoundHalf, Args: []*ir.Value{x}, Imm: roundings[c.rounding]})
}

func (l *lowerer) floatToInteger(x *ir.Value, c conversion) *ir.Value {
	in := &ir.Instr{Op: ir.Convert, Args: []*ir.Value{x}, Imm: roundings[c.rounding], Flags: signFlags(c.to)}
	if c.rounding == typed.DefaultRounding {
		in.Imm = ir.TowardZero
	}
	if !c.saturate {
		in.Flags |= map[int64]ir.Flags{1: ir.ToByte, 2: ir.ToShort}[c.to.Size()]
		return l.fit(l.Value(typeOf(c.to), in), c.to)
	}
	in.Flags |= ir.Saturate
	if !isNarrow(c.to) {
		return l.Value(typeOf(c.to), in)
	}
	in.Flags &^= ir.Unsigned
	return l.saturated(l.Value(ir.I32, in), types.Int, c.to)
}

// limits returns the range of an integer kind.
func limits(k types.Kind) (lowest int64, highest uint64) {
	if k.IsSigned() {
		return -1 << (k.Bits() - 1), 1<<(k.Bits()-1) - 1
	}
	return 0, 1<<k.Bits() - 1
}

// saturated clamps an integer of kind from to the range of the kind to.
func (l *lowerer) saturated(x *ir.Value, from, to types.Kind) *ir.Value {
	fromLowest, fromHighest := limits(from)
	lowest, highest := limits(to)
	if fromLowest < lowest {
		x = l.Op(ir.MaxS, x, l.Int(x.Type, lowest))
	}
	if fromHighest > highest {
		x = l.Op(minimum.of(from), x, l.Bits(x.Type, highest))
	}
	return x
}

// resized converts between integers, modulo the range of the kind to.
func (l *lowerer) resized(x *ir.Value, from, to types.Kind) *ir.Value {
	switch wide := typeOf(to) == ir.I64; {
	case x.Type == ir.I64 && !wide:
		x = l.To(ir.I32, ir.Narrow, x)
	case x.Type == ir.I32 && wide && from.IsSigned():
		return l.To(ir.I64, ir.ExtendS, x)
	case x.Type == ir.I32 && wide:
		return l.To(ir.I64, ir.ExtendU, x)
	}
	fromLowest, fromHighest := limits(from)
	lowest, highest := limits(to)
	if lowest <= fromLowest && fromHighest <= highest {
		return x
	}
	return l.fit(x, to)
}

// bitsOf returns the bits of a number of kind k, as the unsigned integer of its size.
func (l *lowerer) bitsOf(x *ir.Value, k types.Kind) *ir.Value {
	switch {
	case k == types.Half:
		return l.To(ir.I32, ir.HalfToBits, x)
	case k.IsFloat():
		return l.To(typeOf(k.Signed()), ir.Bitcast, x)
	}
	return l.resized(x, k, k.Unsigned())
}

// fromBits undoes bitsOf.
func (l *lowerer) fromBits(x *ir.Value, k types.Kind) *ir.Value {
	switch {
	case k == types.Half:
		return l.To(ir.F32, ir.HalfFromBits, x)
	case k.IsFloat():
		return l.To(typeOf(k), ir.Bitcast, x)
	}
	return l.resized(x, k.Unsigned(), k)
}

func (l *lowerer) reinterpret(x value, fromType, toType *types.Type) value {
	from, to := asNumber(fromType.Scalar()), asNumber(toType.Scalar())
	fromWord, toWord := from.Signed().Unsigned(), to.Signed().Unsigned()
	word := func(i int) *ir.Value {
		if i >= len(x.parts) {
			return l.Bits(typeOf(fromWord), 0)
		}
		return l.bitsOf(x.parts[i], from)
	}
	return vector(toType.Width(), func(i int) *ir.Value {
		if from == to && i < len(x.parts) {
			return x.parts[i]
		}
		if from.Size() >= to.Size() {
			ratio := int(from.Size() / to.Size())
			whole := l.shifted(ir.ShrU, word(i/ratio), uint(i%ratio)*to.Bits())
			return l.fromBits(l.resized(whole, fromWord, toWord), to)
		}
		ratio := int(to.Size() / from.Size())
		whole := l.resized(word(i*ratio), fromWord, toWord)
		for j := 1; j < ratio; j++ {
			piece := l.resized(word(i*ratio+j), fromWord, toWord)
			whole = l.Op(ir.Or, whole, l.shifted(ir.Shl, piece, uint(j)*from.Bits()))
		}
		return l.fromBits(whole, to)
	})
}

func (l *lowerer) shifted(op ir.Op, x *ir.Value, count uint) *ir.Value {
	if count == 0 {
		return x
	}
	return l.Op(op, x, l.Bits(x.Type, uint64(count)))
}
