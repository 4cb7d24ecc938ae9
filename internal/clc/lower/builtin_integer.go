package lower

import (
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// integers emits functions of integers of one kind.
type integers struct {
	*lowerer
	kind types.Kind
}

var integerFunctions = map[string]func(integers, []*ir.Value) *ir.Value{
	"abs": integers.abs, "abs_diff": integers.absDiff,
	"add_sat": integers.addSat, "sub_sat": integers.subSat, "mad_sat": integers.madSat,
	"hadd": integers.hadd, "rhadd": integers.rhadd,
	"min": integers.min, "max": integers.max, "clamp": integers.clamp,
	"clz": integers.clz, "ctz": integers.ctz, "popcount": integers.popcount, "rotate": integers.rotate,
	"mul_hi": integers.mulHi, "mad_hi": integers.madHi, "mul24": integers.mul24, "mad24": integers.mad24,
	"upsample": integers.upsample,
}

func (l *lowerer) integer(c call) value {
	f := integerFunctions[c.Name]
	return c.byComponent(func(x []*ir.Value) *ir.Value { return f(integers{l, c.kind(0)}, x) })
}

func (n integers) number(x int64) *ir.Value { return n.Int(typeOf(n.kind), x) }

func (n integers) halved(x *ir.Value) *ir.Value {
	return n.shifted(operators[typed.Shr].of(n.kind), x, 1)
}

func (n integers) isNegative(x *ir.Value) *ir.Value { return n.Test(ir.LtS, x, n.number(0)) }

// limitFor returns the lowest integer if x is negative, and else the highest.
func (n integers) limitFor(x *ir.Value) *ir.Value {
	lowest, highest := limits(n.kind)
	return n.Op(ir.Select, n.isNegative(x), n.number(lowest), n.Bits(x.Type, highest))
}

func (n integers) min(x []*ir.Value) *ir.Value { return n.Op(minimum.of(n.kind), x[0], x[1]) }

func (n integers) max(x []*ir.Value) *ir.Value { return n.Op(maximum.of(n.kind), x[0], x[1]) }

func (n integers) clamp(x []*ir.Value) *ir.Value { return n.Op(minimum.of(n.kind), n.max(x), x[2]) }

func (n integers) abs(x []*ir.Value) *ir.Value {
	if !n.kind.IsSigned() {
		return x[0]
	}
	return n.Op(ir.MaxS, x[0], n.Op(ir.Sub, n.number(0), x[0]))
}

func (n integers) absDiff(x []*ir.Value) *ir.Value { return n.Op(ir.Sub, n.max(x), n.min(x)) }

func (n integers) addSat(x []*ir.Value) *ir.Value {
	sum := n.Op(ir.Add, x[0], x[1])
	switch {
	case isNarrow(n.kind):
		return n.saturated(sum, types.Int, n.kind)
	case !n.kind.IsSigned():
		return n.Op(ir.Select, n.Test(ir.LtU, sum, x[0]), n.number(-1), sum)
	}
	signDiffersFromBoth := n.isNegative(n.Op(ir.And, n.Op(ir.Xor, sum, x[0]), n.Op(ir.Xor, sum, x[1])))
	return n.Op(ir.Select, signDiffersFromBoth, n.limitFor(x[0]), sum)
}

func (n integers) subSat(x []*ir.Value) *ir.Value {
	if !n.kind.IsSigned() {
		return n.Op(ir.Sub, n.max(x), x[1])
	}
	difference := n.Op(ir.Sub, x[0], x[1])
	if isNarrow(n.kind) {
		return n.saturated(difference, types.Int, n.kind)
	}
	firstDiffersFromBoth := n.isNegative(n.Op(ir.And, n.Op(ir.Xor, x[0], x[1]), n.Op(ir.Xor, x[0], difference)))
	return n.Op(ir.Select, firstDiffersFromBoth, n.limitFor(x[0]), difference)
}

// madSat adds in twice the width, as a high and a low part.
func (n integers) madSat(x []*ir.Value) *ir.Value {
	product := n.Op(ir.Mul, x[0], x[1])
	low := n.Op(ir.Add, product, x[2])
	if isNarrow(n.kind) && n.kind.IsSigned() {
		return n.saturated(low, types.Int, n.kind)
	}
	if isNarrow(n.kind) {
		return n.saturated(low, types.UInt, n.kind)
	}
	high := n.Op(ir.Add, n.mulHi(x), n.choose(n.Test(ir.LtU, low, product), low.Type, 1, 0))
	if !n.kind.IsSigned() {
		return n.Op(ir.Select, n.Test(ir.Eq, high, n.number(0)), low, n.number(-1))
	}
	high = n.Op(ir.Add, high, n.shifted(ir.ShrS, x[2], n.kind.Bits()-1))
	fits := n.Test(ir.Eq, high, n.shifted(ir.ShrS, low, n.kind.Bits()-1))
	return n.Op(ir.Select, fits, low, n.limitFor(high))
}

// hadd cannot overflow: x + y is twice the bits that they share, plus those that they do not.
func (n integers) hadd(x []*ir.Value) *ir.Value {
	return n.Op(ir.Add, n.Op(ir.And, x[0], x[1]), n.halved(n.Op(ir.Xor, x[0], x[1])))
}

func (n integers) rhadd(x []*ir.Value) *ir.Value {
	return n.Op(ir.Sub, n.Op(ir.Or, x[0], x[1]), n.halved(n.Op(ir.Xor, x[0], x[1])))
}

func (n integers) clz(x []*ir.Value) *ir.Value {
	spare := int64(x[0].Type.Bits()) - int64(n.kind.Bits())
	return n.Op(ir.Sub, n.Op(ir.LeadingZeros, n.bitsOf(x[0], n.kind)), n.number(spare))
}

func (n integers) ctz(x []*ir.Value) *ir.Value {
	return n.Op(ir.MinU, n.Op(ir.TrailingZeros, x[0]), n.number(int64(n.kind.Bits())))
}

func (n integers) popcount(x []*ir.Value) *ir.Value { return n.Op(ir.PopCount, n.bitsOf(x[0], n.kind)) }

func (n integers) rotate(x []*ir.Value) *ir.Value {
	bits := n.bitsOf(x[0], n.kind)
	mask := n.number(int64(n.kind.Bits() - 1))
	left := n.Op(ir.And, x[1], mask)
	right := n.Op(ir.And, n.Op(ir.Sub, n.number(0), x[1]), mask)
	return n.fit(n.Op(ir.Or, n.Op(ir.Shl, bits, left), n.Op(ir.ShrU, bits, right)), n.kind)
}

func (n integers) mulHi(x []*ir.Value) *ir.Value {
	if isNarrow(n.kind) {
		return n.shifted(operators[typed.Shr].of(n.kind), n.Op(ir.Mul, x[0], x[1]), n.kind.Bits())
	}
	return n.Op(family{signed: ir.MulHighS, unsigned: ir.MulHighU}.of(n.kind), x[0], x[1])
}

func (n integers) madHi(x []*ir.Value) *ir.Value {
	return n.fit(n.Op(ir.Add, n.mulHi(x), x[2]), n.kind)
}

// product24 takes all 32 bits. What it gives for operands past 24 bits is the device's choice.
func (n integers) product24(x []*ir.Value) *ir.Value {
	product := n.Op(ir.Mul, x[0], x[1])
	product.Def.Flags = ir.Unsigned24
	if n.kind.IsSigned() {
		product.Def.Flags = ir.Signed24
	}
	return product
}

func (n integers) mul24(x []*ir.Value) *ir.Value {
	product := n.product24(x)
	product.Def.Name = "mul24"
	return product
}

func (n integers) mad24(x []*ir.Value) *ir.Value { return n.Op(ir.Add, n.product24(x), x[2]) }

func (n integers) upsample(x []*ir.Value) *ir.Value {
	wide := n.kind + types.Short - types.Char // The kinds of each size are a pair.
	high := n.shifted(ir.Shl, n.resized(x[0], n.kind, wide), n.kind.Bits())
	return n.Op(ir.Or, high, n.resized(x[1], n.kind.Unsigned(), wide))
}
