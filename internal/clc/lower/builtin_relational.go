package lower

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

var relations = map[string]typed.Op{
	"isequal": typed.Eq, "isnotequal": typed.Ne, "isless": typed.Lt, "islessequal": typed.Le,
	"isgreater": typed.Gt, "isgreaterequal": typed.Ge,
}

var leastNormal = [...]float64{types.Half: 0x1p-14, types.Float: 0x1p-126, types.Double: 0x1p-1022}

func (l *lowerer) relational(c call) value {
	k := c.kind(0)
	switch c.Name {
	case "any":
		return l.reduceTopBits(c, ir.Or)
	case "all":
		return l.reduceTopBits(c, ir.And)
	case "bitselect":
		return c.byComponent(func(x []*ir.Value) *ir.Value {
			a, b, mask := l.bitsOf(x[0], k), l.bitsOf(x[1], k), l.bitsOf(x[2], k)
			return l.fromBits(l.Op(ir.Or, l.Op(ir.And, a, l.complement(mask)), l.Op(ir.And, b, mask)), k)
		})
	case "select":
		return c.byComponent(func(x []*ir.Value) *ir.Value {
			if c.Type().Kind == types.Vector {
				return l.Op(ir.Select, l.topBit(x[2], c.kind(2)), x[1], x[0])
			}
			return l.Op(ir.Select, l.truth(x[2]), x[1], x[0])
		})
	}
	return c.byComponent(func(x []*ir.Value) *ir.Value { return l.answer(l.floatTest(c.Name, k, x), c.Type()) })
}

func (l *lowerer) reduceTopBits(c call, op ir.Op) value {
	parts := c.args[0].parts
	result := l.topBit(parts[0], c.kind(0))
	for _, x := range parts[1:] {
		result = l.Op(op, result, l.topBit(x, c.kind(0)))
	}
	return scalar(l.answer(result, c.Type()))
}

func (l *lowerer) floatTest(name string, k types.Kind, x []*ir.Value) *ir.Value {
	magnitude := func(op ir.Op, limit float64) *ir.Value {
		return l.Test(op, l.Op(ir.FAbs, x[0]), l.Float(x[0].Type, limit))
	}
	switch name {
	case "islessgreater":
		return l.Op(ir.Or, l.Test(ir.FLt, x[0], x[1]), l.Test(ir.FLt, x[1], x[0]))
	case "isfinite":
		return magnitude(ir.FLt, math.Inf(1))
	case "isinf":
		return magnitude(ir.FEq, math.Inf(1))
	case "isnan":
		return l.Test(ir.FNe, x[0], x[0])
	case "isnormal":
		return l.Op(ir.And, magnitude(ir.FLt, math.Inf(1)), l.Not(magnitude(ir.FLt, leastNormal[k])))
	case "isordered":
		return l.Op(ir.And, l.Test(ir.FEq, x[0], x[0]), l.Test(ir.FEq, x[1], x[1]))
	case "isunordered":
		return l.Op(ir.Or, l.Test(ir.FNe, x[0], x[0]), l.Test(ir.FNe, x[1], x[1]))
	case "signbit":
		return l.Test(ir.FLt, l.Op(ir.CopySign, l.Float(x[0].Type, 1), x[0]), l.Float(x[0].Type, 0))
	}
	return l.relation(relations[name], k, x[0], x[1])
}

// shuffle lowers shuffle and shuffle2, which ignore the bits of a mask that no component needs.
func (l *lowerer) shuffle(c call) value {
	last := len(c.args) - 1
	from, masks := allParts(c.args[:last]), c.args[last].parts
	return vector(len(masks), func(i int) *ir.Value {
		known, isKnown := masks[i].Constant()
		if isKnown {
			return from[known%uint64(len(from))]
		}
		return l.pick(from, masks[i])
	})
}

// pick selects one of a power of two of values, by one bit of the index at a time.
func (l *lowerer) pick(from []*ir.Value, index *ir.Value) *ir.Value {
	for bit := int64(1); len(from) > 1; bit <<= 1 {
		isOdd := l.truth(l.Op(ir.And, index, l.Int(index.Type, bit)))
		from = vector(len(from)/2, func(i int) *ir.Value { return l.Op(ir.Select, isOdd, from[2*i+1], from[2*i]) }).parts
	}
	return from[0]
}
