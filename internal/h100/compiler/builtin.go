package compiler

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
)

// A formula gives a built-in function's results.
type formula func(b *builder, x []*node) []*node

func unary(f func(b *builder, x *node) *node) formula {
	return func(b *builder, x []*node) []*node { return []*node{f(b, x[0])} }
}

func binary(f func(b *builder, x, y *node) *node) formula {
	return func(b *builder, x []*node) []*node { return []*node{f(b, x[0], x[1])} }
}

func scalarOf(f func(b *builder, x []*node) *node) formula {
	return func(b *builder, x []*node) []*node { return []*node{f(b, x)} }
}

// anyPrecision has the functions whose formula is the same for floats and doubles.
var anyPrecision = map[string]formula{
	"mad":   scalarOf(func(b *builder, x []*node) *node { return b.opaque(ir.FMA, x...) }),
	"mix":   scalarOf((*builder).mix),
	"step":  binary((*builder).step),
	"sign":  unary((*builder).sign),
	"fdim":  binary((*builder).fdim),
	"dot":   scalarOf((*builder).dot),
	"cross": (*builder).cross,
}

var ofFloats = map[string]formula{
	"native_sqrt":   instruction(sqrtApprox),
	"native_rsqrt":  instruction(rsqrtApprox),
	"native_exp2":   instruction(exp2Approx),
	"native_log2":   instruction(log2Approx),
	"half_sqrt":     unary((*builder).sqrt),
	"rsqrt":         flushing(rsqrtApprox),
	"half_rsqrt":    flushing(rsqrtApprox),
	"exp2":          flushing(exp2Approx),
	"half_exp2":     flushing(exp2Approx),
	"native_sin":    flushing(sinApprox),
	"native_cos":    flushing(cosApprox),
	"native_tan":    unary((*builder).nativeTan),
	"native_exp":    exponential(math.Log2E),
	"native_exp10":  exponential(math.Ln10 / math.Ln2),
	"native_log":    logarithm(math.Ln2),
	"native_log10":  logarithm(math.Ln2 / math.Ln10),
	"native_powr":   binary((*builder).nativePowr),
	"native_divide": binary((*builder).nativeDivide),
	"native_recip":  unary((*builder).nativeRecip),
	"half_recip":    unary((*builder).nativeRecip),
	"half_divide":   binary((*builder).quotient),
	"degrees":       times(180 / float64(float32(math.Pi))),
	"radians":       times(math.Pi / 180),
	"smoothstep":    scalarOf((*builder).smoothstep),
	"fract":         (*builder).fract,

	"hypot":          binary((*builder).hypot),
	"length":         scalarOf((*builder).length),
	"distance":       ofDifference((*builder).length),
	"fast_length":    scalarOf((*builder).fastLength),
	"fast_distance":  ofDifference((*builder).fastLength),
	"normalize":      (*builder).normalize,
	"fast_normalize": (*builder).fastNormalize,
}

// exactFunctions have one right result for ordinary arguments, and say whether their code branches.
var exactFunctions = map[string]bool{
	"round": false, "modf": false, "fmod": true, "remainder": true, "frexp": true, "ldexp": true,
	"logb": true, "ilogb": true, "maxmag": true, "minmag": true, "nextafter": true,
}

// call returns the results of a built-in function, or of an operation on halves.
func (b *builder) call(in *ir.Instr, args []*node) []*node {
	f := anyPrecision[in.Name]
	if f == nil && args[0].t == ir.F32 {
		f = ofFloats[in.Name]
	}
	if in.Name == "pown" && args[0].t == ir.F32 && args[1].isKnown() && !b.Unoptimized {
		f = smallPowers[args[1].imm]
	}
	if f == nil || in.Flags&ir.Half != 0 {
		return b.library(in, args)
	}
	return b.arguments(args, func(args []*node) []*node { return f(b, args) })
}

// arguments applies a built-in function. In a kernel that is not optimized it is a real call, which
// hides its arguments from it.
func (b *builder) arguments(args []*node, apply func([]*node) []*node) []*node {
	if !b.Unoptimized {
		return apply(args)
	}
	return apply(each(args, b.hidden))
}

// hidden returns a value of which the compiler knows nothing.
func (b *builder) hidden(n *node) *node {
	hidden := b.add(operation{op: copied, t: n.t}, n)
	b.compute(hidden)
	return hidden
}

// copied is the operation of a node that has its argument's value.
const copied = ir.Set

func each(nodes []*node, f func(*node) *node) []*node {
	results := make([]*node, len(nodes))
	for i, n := range nodes {
		results[i] = f(n)
	}
	return results
}

// library computes a function as the reference does.
func (b *builder) library(in *ir.Instr, args []*node) []*node {
	branches, exact := exactFunctions[in.Name]
	results := make([]*node, len(in.Results))
	for i := range results {
		o := operationOf(in, i)
		if !allConstant(args) {
			o.form = intrinsic
		}
		results[i] = b.pure(o, args...)
		if branches || !exact {
			b.splitting(generator, results[i])
		}
		if !exact {
			results[i] = b.withDoubt(results[i], doubtOfLibrary(in))
		}
	}
	if exact {
		b.doubtExtremes(args, results)
	}
	return results
}

var smallPowers = map[uint64]formula{
	2: unary(func(b *builder, x *node) *node { return b.splitting(generator, b.roundedProduct(x, x)) }),
	3: unary(func(b *builder, x *node) *node {
		return b.splitting(generator, b.roundedProduct(b.roundedProduct(x, x), x))
	}),
}

func (b *builder) mix(x []*node) *node {
	return b.sum(x[0], b.roundedProduct(b.difference(x[1], x[0]), x[2]))
}

func (b *builder) clamp(x *node, low, high float64) *node {
	return b.opaque(ir.FMin, b.opaque(ir.FMax, x, b.float(x.t, low)), b.float(x.t, high))
}

func (b *builder) smoothstep(x []*node) *node {
	t := b.clamp(b.quotient(b.difference(x[2], x[0]), b.difference(x[1], x[0])), 0, 1)
	slope := b.difference(b.float(t.t, 3), b.roundedProduct(b.float(t.t, 2), t))
	return b.roundedProduct(b.roundedProduct(t, t), slope)
}

func (b *builder) step(edge, x *node) *node {
	return b.choose(b.test(ir.FLt, x, edge), b.float(x.t, 0), b.float(x.t, 1))
}

// sign gives +0 for −0 too.
func (b *builder) sign(x *node) *node {
	zero := b.float(x.t, 0)
	otherwise := b.choose(b.test(ir.FLt, x, zero), b.float(x.t, -1), zero)
	return b.splitting(generator, b.choose(b.test(ir.FLt, zero, x), b.float(x.t, 1), otherwise))
}

func times(factor float64) formula {
	return unary(func(b *builder, x *node) *node { return b.roundedProduct(b.float(x.t, factor), x) })
}

func (b *builder) fdim(x, y *node) *node {
	return b.choose(b.test(ir.FLe, x, y), b.float(x.t, 0), b.difference(x, y))
}

func (b *builder) fract(args []*node) []*node {
	x := args[0]
	whole := b.pure(operation{op: ir.Floor, t: x.t, form: intrinsic | b.plain(x.t)}, x)
	part := b.clamp(b.difference(x, whole), 0, 1-0x1p-24)
	return []*node{b.choose(b.test(ir.FEq, x, x), part, x), whole}
}

// approximation returns the result of an instruction of the special function unit.
func (b *builder) approximation(name string, f form, x *node) *node {
	o := operation{op: ir.Call, t: ir.F32, name: name, form: f | intrinsic}
	if x.isConstant() {
		return b.foldedApproximation(o, x)
	}
	return b.pure(o, x)
}

func instruction(name string) formula {
	return unary(func(b *builder, x *node) *node { return b.approximation(name, 0, x) })
}

// flushing is an instruction that follows -cl-denorms-are-zero.
func flushing(name string) formula {
	return unary(func(b *builder, x *node) *node { return b.approximation(name, b.plain(x.t), x) })
}

func exponential(log2OfBase float64) formula {
	return unary(func(b *builder, x *node) *node {
		return b.approximation(exp2Approx, b.plain(x.t), b.product(x, b.float(x.t, log2OfBase)))
	})
}

func logarithm(logOfTwo float64) formula {
	return unary(func(b *builder, x *node) *node {
		return b.product(b.approximation(log2Approx, b.plain(x.t), x), b.float(x.t, logOfTwo))
	})
}

func (b *builder) nativeTan(x *node) *node {
	f := b.plain(x.t)
	return b.approximateQuotient(f|intrinsic|unscaled, b.approximation(sinApprox, f, x), b.approximation(cosApprox, f, x))
}

func (b *builder) nativePowr(x, y *node) *node {
	return b.approximation(exp2Approx, 0, b.roundedProduct(b.approximation(log2Approx, 0, x), y))
}

func (b *builder) nativeDivide(x, y *node) *node {
	return b.approximateQuotient(intrinsic|unscaled, x, y)
}

func (b *builder) nativeRecip(x *node) *node { return b.nativeDivide(b.float(x.t, 1), x) }
