package expand

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
)

func twoVectors(args []*ir.Value) (p, q []*ir.Value) { return args[:len(args)/2], args[len(args)/2:] }

func each(p []*ir.Value, f func(*ir.Value) *ir.Value) []*ir.Value {
	results := make([]*ir.Value, len(p))
	for i, x := range p {
		results[i] = f(x)
	}
	return results
}

func sumOfProducts(b *ir.Builder, p, q []*ir.Value) *ir.Value {
	sum := b.Op(ir.FMul, p[0], q[0])
	for i := 1; i < len(p); i++ {
		sum = b.Op(ir.FAdd, sum, b.Op(ir.FMul, p[i], q[i]))
	}
	return sum
}

func dot(b *ir.Builder, args []*ir.Value) *ir.Value {
	p, q := twoVectors(args)
	return sumOfProducts(b, p, q)
}

func cross(b *ir.Builder, args []*ir.Value) []*ir.Value {
	p, q := twoVectors(args)
	var results []*ir.Value
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		results = append(results, b.Op(ir.FSub, b.Op(ir.FMul, p[j], q[k]), b.Op(ir.FMul, p[k], q[j])))
	}
	if len(p) == 4 {
		results = append(results, b.Float(p[0].Type, 0))
	}
	return results
}

func ofDifference(f scalarFormula) scalarFormula {
	return func(b *ir.Builder, args []*ir.Value) *ir.Value {
		p, q := twoVectors(args)
		difference := make([]*ir.Value, len(p))
		for i := range p {
			difference[i] = b.Op(ir.FSub, p[i], q[i])
		}
		return f(b, difference)
	}
}

func fastLength(b *ir.Builder, p []*ir.Value) *ir.Value { return b.Op(ir.Sqrt, sumOfProducts(b, p, p)) }

// fastNormalize leaves a vector alone whose squares sum to zero.
func fastNormalize(b *ir.Builder, p []*ir.Value) []*ir.Value {
	t := p[0].Type
	length := fastLength(b, p)
	divisor := b.Op(ir.Select, b.Test(ir.FEq, length, b.Float(t, 0)), b.Float(t, 1), length)
	return each(p, func(x *ir.Value) *ir.Value { return b.Op(ir.FDiv, x, divisor) })
}

// scales holds the least sum of squares that has lost nothing to underflow, and the powers of two
// that bring a vector's squares into range from below and from above.
var scales = map[ir.Type]struct{ least, up, down float64 }{
	ir.F32: {0x1p-100, 0x1p100, 0x1p-66},
	ir.F64: {0x1p-968, 0x1p600, 0x1p-514},
}

// inRange gives the results of plain, unless the squares of p overflow or underflow. It then gives
// those of scaled, which is told what to multiply p by. That is rare, so it lies behind a branch.
func inRange(b *ir.Builder, p, plain []*ir.Value, scaled func(factor *ir.Value) []*ir.Value) []*ir.Value {
	t := p[0].Type
	results := make([]*ir.Var, len(plain))
	for i, x := range plain {
		results[i] = b.NewVar(t, "")
		b.Set(results[i], x)
	}
	sum := sumOfProducts(b, p, p)
	small := b.Test(ir.FLt, sum, b.Float(t, scales[t].least))
	large := b.Test(ir.FEq, sum, b.Float(t, math.Inf(1)))
	b.If(b.Op(ir.Or, small, large), func() {
		factor := b.Op(ir.Select, small, b.Float(t, scales[t].up), b.Float(t, scales[t].down))
		for i, x := range scaled(factor) {
			b.Set(results[i], x)
		}
	}, nil)
	values := make([]*ir.Value, len(results))
	for i, v := range results {
		values[i] = b.Get(v)
	}
	return values
}

func scale(b *ir.Builder, p []*ir.Value, factor *ir.Value) []*ir.Value {
	return each(p, func(x *ir.Value) *ir.Value { return b.Op(ir.FMul, x, factor) })
}

func length(b *ir.Builder, p []*ir.Value) *ir.Value {
	if len(p) == 1 {
		return b.Op(ir.FAbs, p[0])
	}
	return inRange(b, p, []*ir.Value{fastLength(b, p)}, func(factor *ir.Value) []*ir.Value {
		return []*ir.Value{b.Op(ir.FDiv, fastLength(b, scale(b, p, factor)), factor)}
	})[0]
}

func normalize(b *ir.Builder, p []*ir.Value) []*ir.Value {
	return inRange(b, p, fastNormalize(b, p), func(factor *ir.Value) []*ir.Value {
		return fastNormalize(b, withoutInfinities(b, scale(b, p, factor)))
	})
}

// withoutInfinities turns a vector that has infinite components into one of ±1 there and ±0
// elsewhere, as "Edge Case Behavior" asks of normalize.
func withoutInfinities(b *ir.Builder, p []*ir.Value) []*ir.Value {
	t := p[0].Type
	infinite := each(p, func(x *ir.Value) *ir.Value { return b.Test(ir.FEq, b.Op(ir.FAbs, x), b.Float(t, math.Inf(1))) })
	some := infinite[0]
	for _, is := range infinite[1:] {
		some = b.Op(ir.Or, some, is)
	}
	results := make([]*ir.Value, len(p))
	for i, x := range p {
		unit := b.Op(ir.CopySign, b.Op(ir.Select, infinite[i], b.Float(t, 1), b.Float(t, 0)), x)
		results[i] = b.Op(ir.Select, some, unit, x)
	}
	return results
}
