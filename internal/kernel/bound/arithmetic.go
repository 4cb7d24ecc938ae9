package bound

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
)

// The bounds of "Relative Error as ULPs", with half an ulp for the reference's own rounding.
const (
	divisionULPs = 2.5 + 0.5
	rootULPs     = 3 + 0.5
)

func (r *rewriter) mayFuse(in *ir.Instr) bool {
	return in.Flags&ir.Contract != 0 || r.Kernel.Options.MadEnable || r.Kernel.Options.UnsafeMath
}

// constantOf returns a float constant's value.
func constantOf(x *ir.Value) (float64, bool) {
	bits, isConstant := x.Constant()
	if x.Type == ir.F32 {
		return float64(math.Float32frombits(uint32(bits))), isConstant
	}
	return math.Float64frombits(bits), isConstant
}

func isUnit(x *ir.Value) bool {
	value, isConstant := constantOf(x)
	return isConstant && math.Abs(value) == 1
}

// productOf returns the product that x is but for its sign or its type, if a device may leave that
// unrounded. Compilers fuse across statements too, and see through all of these.
func (r *rewriter) productOf(x *ir.Value) *ir.Instr {
	in := x.Def
	switch {
	case in.Op == ir.FNeg, in.Op == ir.FAbs, in.Op == ir.Convert && in.Args[0].Type == ir.F32:
		return r.productOf(in.Args[0])
	case in.Op != ir.FMul:
		return nil
	case isUnit(in.Args[0]):
		return r.productOf(in.Args[1])
	case isUnit(in.Args[1]):
		return r.productOf(in.Args[0])
	case r.mayFuse(in):
		return in
	}
	return nil
}

// carried returns the radius of x where it is kept for later. If x is a product, a sum that is out
// of sight may take it unrounded.
func (r *rewriter) carried(x *ir.Value) *ir.Value {
	product := r.productOf(x)
	if product == nil || !x.Type.IsFloat() {
		return r.of(x).radius
	}
	a, b, rounded := r.of(product.Args[0]).value, r.of(product.Args[1]).value, r.of(product.Results[0]).value
	residue := r.abs(r.Op(ir.FMA, a, b, r.Op(ir.FNeg, rounded)))
	if residue.Type != x.Type {
		residue = r.To(x.Type, ir.Convert, residue)
	}
	return r.sum(r.of(x).radius, r.granted(Note{Reason: Contraction}, residue))
}

func (r *rewriter) add(in *ir.Instr) {
	result := r.keep(in)[0]
	var radii [2]*ir.Value
	var fusion *ir.Value
	for i, term := range in.Args {
		if r.productOf(term) == term.Def {
			radii[i] = r.of(term).radius
			fusion = r.fold(ir.FMax, fusion, r.distance(r.fuse(in, i), result))
		} else {
			radii[i] = r.carried(term)
		}
	}
	inherited := r.sum(radii[0], radii[1])
	radius := r.rounded(in, result, inherited)
	if saved := r.cancelled(in); saved != nil {
		radius = r.abs(r.Op(ir.FSub, radius, saved))
	}
	if r.Kernel.Options.UnsafeMath {
		terms := r.sum(r.abs(r.of(in.Args[0]).value), r.abs(r.of(in.Args[1]).value))
		radius = r.sum(radius, r.granted(Note{Reason: Reassociation}, r.scaled(terms, 2*epsilon(in))))
	}
	r.give(in, result, r.sum(radius, r.granted(Note{Reason: Contraction}, fusion)))
}

// fuse returns a sum's result if its term i, a product, is not rounded.
func (r *rewriter) fuse(in *ir.Instr, i int) *ir.Value {
	factors := valuesOf(r.ofAll(in.Args[i].Def.Args))
	other := r.of(in.Args[1-i]).value
	switch {
	case in.Op == ir.FAdd:
	case i == 0:
		other = r.Op(ir.FNeg, other)
	default:
		factors[0] = r.Op(ir.FNeg, factors[0])
	}
	return r.Op(ir.FMA, factors[0], factors[1], other)
}

// product returns the radius of the unrounded x × y.
func (r *rewriter) product(x, y bounded) *ir.Value {
	if x.radius == nil || y.radius == nil {
		return r.sum(r.times(x.radius, y.value), r.times(y.radius, x.value))
	}
	return r.sum(r.Op(ir.FMul, x.radius, r.reach(y)), r.times(y.radius, x.value))
}

func (r *rewriter) multiply(in *ir.Instr) {
	result := r.keep(in)[0]
	radius := r.rounded(in, result, r.product(r.of(in.Args[0]), r.of(in.Args[1])))
	if !keepsScale(in.Args[0]) && !keepsScale(in.Args[1]) {
		radius = r.sum(radius, r.flushed(result))
	}
	if r.Kernel.Options.UnsafeMath {
		radius = r.sum(radius, r.granted(Note{Reason: Reassociation}, r.scaled(r.abs(result), epsilon(in))))
	}
	r.give(in, result, radius)
}

// keepsScale reports whether a factor is too large to make a denormal of what is not tiny.
func keepsScale(factor *ir.Value) bool {
	value, isConstant := constantOf(factor)
	isWhole := factor.Def.Op == ir.Convert && !factor.Def.Args[0].Type.IsFloat()
	return isWhole || isConstant && (value == 0 || math.Abs(value) >= 0x1p-20)
}

func (r *rewriter) fused(in *ir.Instr) {
	result, args := r.keep(in)[0], r.ofAll(in.Args)
	radius := r.rounded(in, result, r.sum(r.product(args[0], args[1]), args[2].radius))
	if r.Kernel.Options.UnsafeMath {
		terms := r.sum(r.abs(r.Op(ir.FMul, args[0].value, args[1].value)), r.abs(args[2].value))
		radius = r.sum(radius, r.granted(Note{Reason: Reassociation}, r.scaled(terms, 2*epsilon(in))))
	}
	r.give(in, result, r.sum(radius, r.flushed(result)))
}

// isCorrectlyRounded reports whether a division or a square root is.
func (r *rewriter) isCorrectlyRounded(in *ir.Instr) bool {
	options := r.Kernel.Options
	return in.Flags&ir.Half == 0 && !options.UnsafeMath && (in.Results[0].Type == ir.F64 || options.CorrectDivideSqrt)
}

func (r *rewriter) divide(in *ir.Instr) {
	result := r.keep(in)[0]
	radius := r.quotient(r.of(in.Args[0]), r.of(in.Args[1]), result)
	if r.isCorrectlyRounded(in) {
		radius = r.rounded(in, result, radius)
	} else {
		radius = r.within(in, divisionULPs, Note{Reason: Division}, bounded{value: result, radius: radius})
	}
	r.give(in, result, r.sum(radius, r.flushed(result)))
}

// quotient returns the radius of the unrounded x / y.
func (r *rewriter) quotient(x, y bounded, result *ir.Value) *ir.Value {
	spread := r.sum(x.radius, r.times(y.radius, result))
	if spread == nil {
		return nil
	}
	least := r.abs(y.value)
	if y.radius != nil {
		least = r.Op(ir.FMax, r.Op(ir.FSub, least, y.radius), r.like(least, 0))
		r.remark(r.isZero(least), Note{Reason: Unbounded, Name: "a division"})
	}
	return r.Op(ir.FDiv, spread, least)
}

func (r *rewriter) root(in *ir.Instr) {
	result := r.squareRoot(in, r.of(in.Args[0]))
	if r.isCorrectlyRounded(in) {
		r.give(in, result.value, r.rounded(in, result.value, result.radius))
	} else {
		r.give(in, result.value, r.within(in, rootULPs, Note{Reason: Division, Name: "sqrt"}, result))
	}
}

// squareRoot returns the root with the radius that x gives it.
func (r *rewriter) squareRoot(in *ir.Instr, x bounded) bounded {
	if x.radius == nil {
		return bounded{value: r.apply(in, x.value)[0]}
	}
	value, low, _ := r.side(x, 0, "sqrt")
	result := r.apply(in, value)[0]
	slope := r.Op(ir.FDiv, x.radius, r.sum(result, r.Op(ir.Sqrt, low)))
	return bounded{value: result, radius: r.Op(ir.FMin, slope, r.Op(ir.Sqrt, x.radius))}
}

func (r *rewriter) sign(in *ir.Instr) { r.give(in, r.keep(in)[0], r.of(in.Args[0]).radius) }

func (r *rewriter) copySign(in *ir.Instr) {
	x, y := r.of(in.Args[0]), r.of(in.Args[1])
	result := r.keep(in)[0]
	if y.radius != nil {
		flip := r.decide(r.touches(y.value, y.radius), Note{Reason: Comparison})
		result = r.flipped(flip, result, func() *ir.Value { return r.Op(ir.FNeg, result) })
	}
	r.give(in, result, x.radius)
}

func (r *rewriter) extreme(in *ir.Instr) {
	result, x, y := r.keep(in)[0], r.of(in.Args[0]), r.of(in.Args[1])
	if r.NonFinite {
		// The same operation serves min, max and clamp, which are undefined for a NaN.
		isNaN := r.Op(ir.Or, r.Test(ir.FNe, x.value, x.value), r.Test(ir.FNe, y.value, y.value))
		r.outsideDomain(isNaN, "min, max or clamp")
	}
	r.give(in, result, r.extremeRadius(result, x, y))
}

// extremeRadius returns the radius of the lesser or the greater of two floats. The one that lost
// counts only as far as its range reaches past the one that won.
func (r *rewriter) extremeRadius(result *ir.Value, both ...bounded) (radius *ir.Value) {
	for _, x := range both {
		if x.radius == nil {
			continue
		}
		zero := r.like(result, 0)
		gap := r.Op(ir.FMax, r.distance(result, x.value), zero)
		radius = r.fold(ir.FMax, r.orZero(radius, result.Type), r.Op(ir.FSub, r.ordered(x.radius), gap))
	}
	return radius
}

// roundHalf follows arithmetic on halves, or is a conversion, which is correctly rounded.
func (r *rewriter) roundHalf(in *ir.Instr) {
	x := r.of(in.Args[0])
	if in.Args[0].Def.Flags&ir.Half == 0 {
		r.monotone(in, x)
		return
	}
	// A device may round toward zero, flush a denormal, or keep a float's digits until later.
	result := r.keep(in)[0]
	size := r.abs(result)
	lost := r.sum(r.scaled(r.reach(x), halfEpsilon), r.Op(ir.Select, r.below(size, minNormalHalf), r.sum(size, r.like(size, 0x1p-24)), r.like(size, 0)))
	exact := r.isZero(r.sum(r.distance(result, x.value), x.radius, r.Op(ir.Select, r.below(size, minNormalHalf), size, r.like(size, 0))))
	r.give(in, result, r.sum(x.radius, r.granted(Note{Reason: HalfRounding}, r.unless(exact, lost))))
}

// monotone bounds a correctly rounded conversion between floats by that of its range's ends.
func (r *rewriter) monotone(in *ir.Instr, x bounded) {
	result := r.keep(in)[0]
	if x.radius == nil {
		return
	}
	low, high := r.span(x)
	r.give(in, result, r.largest(r.distance(r.apply(in, low)[0], result), r.distance(r.apply(in, high)[0], result)))
}
