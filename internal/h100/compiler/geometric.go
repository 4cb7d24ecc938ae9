package compiler

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
)

func twoVectors(args []*node) (p, q []*node) { return args[:len(args)/2], args[len(args)/2:] }

// sumOfProducts rounds one of the first two products, and fuses the others with the sum in order.
func (b *builder) sumOfProducts(p, q []*node, rounded int) *node {
	sum := b.product(p[rounded], q[rounded])
	for i := range p {
		if i != rounded {
			sum = b.fused(p[i], q[i], sum)
		}
	}
	return sum
}

func (b *builder) dot(args []*node) *node {
	p, q := twoVectors(args)
	return b.sumOfProducts(p, q, min(1, len(p)-1))
}

func (b *builder) cross(args []*node) []*node {
	p, q := twoVectors(args)
	var results []*node
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		results = append(results, b.fused(p[j], q[k], b.negative(b.product(p[k], q[j]))))
	}
	if len(p) == 4 {
		results = append(results, b.float(p[0].t, 0))
	}
	return results
}

func ofDifference(f func(*builder, []*node) *node) formula {
	return scalarOf(func(b *builder, args []*node) *node {
		p, q := twoVectors(args)
		difference := make([]*node, len(p))
		for i := range p {
			difference[i] = b.difference(p[i], q[i])
		}
		return f(b, difference)
	})
}

func (b *builder) abs(x *node) *node { return b.opaque(ir.FAbs, x) }

func (b *builder) equals(x *node, value float64) *node { return b.test(ir.FEq, x, b.float(x.t, value)) }

func (b *builder) logic(op ir.Op, conditions []*node) *node {
	all := conditions[0]
	for _, condition := range conditions[1:] {
		all = b.op(op, all, condition)
	}
	return all
}

func (b *builder) fastLength(p []*node) *node {
	if len(p) == 1 {
		return b.abs(p[0])
	}
	return b.sqrt(b.sumOfProducts(p, p, 1))
}

func (b *builder) unit(x *node) *node { return b.opaque(ir.CopySign, b.float(x.t, 1), x) }

func (b *builder) fastNormalize(p []*node) []*node {
	zero := b.logic(ir.And, each(p, func(x *node) *node { return b.equals(x, 0) }))
	if len(p) == 1 {
		return []*node{b.choose(zero, p[0], b.unit(p[0]))}
	}
	factor := b.approximation(rsqrtApprox, b.plain(ir.F32), b.sumOfProducts(p, p, 1))
	return each(p, func(x *node) *node { return b.splitting(generator, b.choose(zero, x, b.product(x, factor))) })
}

// relativeSquares returns the largest of some magnitudes, and the sum of their squares in units of its square.
func (b *builder) relativeSquares(sizes []*node, rounded int) (largest, sum *node) {
	if len(sizes) == 2 {
		firstLarger := b.test(ir.FLt, sizes[1], sizes[0])
		largest = b.choose(firstLarger, sizes[0], sizes[1])
		ratio := b.quotient(b.choose(firstLarger, sizes[1], sizes[0]), largest)
		return largest, b.fused(ratio, ratio, b.float(ir.F32, 1))
	}
	largest = sizes[0]
	for _, size := range sizes[1:] {
		largest = b.choose(b.test(ir.FLt, largest, size), size, largest)
	}
	ratios := each(sizes, func(size *node) *node { return b.quotient(size, largest) })
	return largest, b.sumOfProducts(ratios, ratios, rounded)
}

func (b *builder) length(p []*node) *node {
	sizes := each(p, b.abs)
	if len(p) == 1 {
		return sizes[0]
	}
	infinity := b.float(ir.F32, math.Inf(1))
	largest, sum := b.relativeSquares(sizes, 0)
	length := b.product(largest, b.roundedSqrt(sum))
	infinite := b.logic(ir.Or, each(sizes, func(size *node) *node { return b.test(ir.FEq, size, infinity) }))
	if len(p) == 2 {
		return b.choose(infinite, infinity, b.choose(b.equals(largest, 0), b.sum(sizes[0], sizes[1]), length))
	}
	return b.splitting(generator, b.choose(b.equals(largest, 0), b.float(ir.F32, 0), b.choose(infinite, infinity, length)))
}

func (b *builder) normalize(p []*node) []*node {
	zero, one := b.float(ir.F32, 0), b.float(ir.F32, 1)
	if len(p) == 1 {
		return []*node{b.choose(b.equals(p[0], 0), zero, b.unit(p[0]))}
	}
	largest, sum := b.relativeSquares(each(p, b.abs), 1)
	isZero, isInfinite := b.equals(largest, 0), b.equals(largest, math.Inf(1))
	var root *node
	if len(p) == 2 {
		root = b.approximation(sqrtApprox, 0, sum)
	} else {
		root = b.roundedSqrt(sum)
		// With a NaN anywhere, all is NaN.
		ordered := b.logic(ir.And, each(p, func(x *node) *node { return b.test(ir.FEq, x, x) }))
		isZero, isInfinite = b.op(ir.And, isZero, ordered), b.op(ir.And, isInfinite, ordered)
	}
	// A length that overflows is divided by in two steps.
	length := b.choose(isInfinite, largest, b.product(largest, root))
	overflows := b.op(ir.Xor, b.equals(length, math.Inf(1)), isInfinite)
	first, second := b.choose(overflows, root, length), b.choose(overflows, largest, one)
	return each(p, func(x *node) *node {
		return b.splitting(generator, b.choose(isZero, zero, b.quotient(b.quotient(x, first), second)))
	})
}

// hypot rounds the smaller square, and fuses the larger. A power of two keeps both in range.
func (b *builder) hypot(x, y *node) *node {
	x, y = b.abs(x), b.abs(y)
	// A NaN counts as the larger.
	firstLarger := b.op(ir.Or, b.test(ir.FLt, y, x), b.test(ir.FNe, x, x))
	large, small := b.choose(firstLarger, x, y), b.choose(firstLarger, y, x)
	number := func(value float64) *node { return b.float(ir.F32, value) }
	isHuge, isTiny := b.test(ir.FLt, number(0x1p30), large), b.test(ir.FLt, large, number(0x1p-30))
	byRange := func(huge, tiny float64) *node {
		return b.choose(isHuge, number(huge), b.choose(isTiny, number(tiny), number(1)))
	}
	scale := byRange(0x1p-66, 0x1p90)
	scaled := []*node{b.product(large, scale), b.product(small, scale)}
	length := b.product(b.sqrt(b.sumOfProducts(scaled, scaled, 1)), byRange(0x1p66, 0x1p-90))
	return b.choose(b.equals(small, math.Inf(1)), small, b.choose(b.equals(small, 0), large, length))
}
