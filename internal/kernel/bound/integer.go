package bound

import (
	"math"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// An integer that only goes to an output has a range. Any other has one value, and where that could
// be another is a decision.

func (x bounded) isRange() bool { return x.low != nil }

func (x bounded) ends() (low, high *ir.Value) {
	if x.isRange() {
		return x.low, x.high
	}
	return x.value, x.value
}

// extremes has the minimum and the maximum that go with each order.
var extremes = map[ir.Op][2]ir.Op{
	ir.LtS: {ir.MinS, ir.MaxS}, ir.LeS: {ir.MinS, ir.MaxS}, ir.LtU: {ir.MinU, ir.MaxU}, ir.LeU: {ir.MinU, ir.MaxU},
}

// nameExtreme replaces a minimum or a maximum of integers that was written out, since only the
// operation itself takes a range.
func nameExtreme(b *ir.Builder, in *ir.Instr) ([]*ir.Value, bool) {
	if in.Op != ir.Select {
		return nil, false
	}
	order, yes, no := in.Args[0].Def, in.Args[1], in.Args[2]
	ops, isOrder := extremes[order.Op]
	for i, op := range ops {
		if isOrder && order.Args[i] == yes && order.Args[1-i] == no {
			return []*ir.Value{b.Op(op, yes, no)}, true
		}
	}
	return nil, false
}

// integer takes each operation that has no rule of its own.
func (r *rewriter) integer(in *ir.Instr) {
	results, args := r.keep(in), r.ofAll(in.Args)
	if in.Flags&(ir.Signed24|ir.Unsigned24) != 0 {
		r.checkFactors(in, args)
	}
	if !slices.ContainsFunc(args, bounded.isRange) {
		return
	}
	lows, highs := make([]*ir.Value, len(args)), make([]*ir.Value, len(args))
	for i, arg := range args {
		lows[i], highs[i] = arg.ends()
	}
	if in.Op == ir.Sub {
		lows[1], highs[1] = highs[1], lows[1]
	}
	x := bounded{value: results[0], low: r.apply(in, lows...)[0], high: r.apply(in, highs...)[0]}
	wraps := r.Op(ir.Or, r.Test(ir.LtS, x.value, x.low), r.Test(ir.LtS, x.high, x.value))
	if in.Op == ir.And {
		width := r.Op(ir.Add, r.Op(ir.Sub, highs[0], lows[0]), r.Op(ir.Sub, highs[1], lows[1]))
		wraps = r.Op(ir.Or, wraps, r.Test(ir.Ne, width, r.Op(ir.Sub, x.high, x.low)))
	}
	r.giveUp(wraps, Note{Reason: OutOfRange})
	x.low, x.high = r.Op(ir.Select, wraps, x.value, x.low), r.Op(ir.Select, wraps, x.value, x.high)
	r.known[in.Results[0].ID] = x
}

// checkFactors gives up on a mul24 or a mad24 whose factors pass 24 bits, since the device then chooses the result.
func (r *rewriter) checkFactors(in *ir.Instr, factors []bounded) {
	const span = 1 << 24
	for _, x := range valuesOf(factors) {
		if in.Flags&ir.Signed24 != 0 {
			x = r.with(ir.Add, x, span/2)
		}
		r.outsideDomain(r.Test(ir.LeU, r.Int(x.Type, span), x), "mul24 or mad24")
	}
}

func (r *rewriter) chooseRange(in *ir.Instr, result *ir.Value) {
	condition, yes, no := r.of(in.Args[0]).value, r.of(in.Args[1]), r.of(in.Args[2])
	if !yes.isRange() && !no.isRange() {
		return
	}
	yesLow, yesHigh := yes.ends()
	noLow, noHigh := no.ends()
	r.known[in.Results[0].ID] = bounded{
		value: result, low: r.Op(ir.Select, condition, yesLow, noLow), high: r.Op(ir.Select, condition, yesHigh, noHigh),
	}
}

func (r *rewriter) convert(in *ir.Instr) {
	x, to := r.of(in.Args[0]), in.Results[0].Type
	switch {
	case !to.IsFloat():
		r.toInteger(in, x)
	case x.value.Type == ir.F32 && x.radius != nil:
		r.give(in, r.keep(in)[0], r.To(to, ir.Convert, x.radius))
	default:
		r.monotone(in, x)
	}
}

func (r *rewriter) toInteger(in *ir.Instr, x bounded) {
	result := r.keep(in)[0]
	least, most := x.value, x.value
	if x.radius != nil {
		least, most = r.span(x)
	}
	if in.Flags&ir.Saturate == 0 {
		r.giveUp(r.Not(r.fits(in, least, most)), Note{Reason: OutOfRange})
	} else if x.radius != nil {
		r.giveUp(r.Not(r.below(x.radius, math.Inf(1))), Note{Reason: Rounding})
	}
	if x.radius == nil {
		return
	}
	low, high := r.apply(in, least)[0], r.apply(in, most)[0]
	if !r.isRigid(in.Results[0]) {
		r.known[in.Results[0].ID] = bounded{value: result, low: low, high: high}
		return
	}
	width := r.Op(ir.Sub, high, low)
	r.giveUp(r.Test(ir.LtU, r.Int(width.Type, 1), width), Note{Reason: Rounding})
	flip := r.decide(r.Test(ir.Ne, low, high), Note{Reason: Rounding})
	r.give(in, r.flipped(flip, result, func() *ir.Value { return r.Op(ir.Select, r.Test(ir.Eq, result, low), high, low) }), nil)
}

// fits reports whether a range of floats lies within a conversion's type. OpenCL leaves the rest to the device.
func (r *rewriter) fits(in *ir.Instr, least, most *ir.Value) *ir.Value {
	bits := in.Results[0].Type.Bits()
	switch {
	case in.Flags&ir.ToByte != 0:
		bits = 8
	case in.Flags&ir.ToShort != 0:
		bits = 16
	}
	lowest, limit := -math.Ldexp(1, bits-1), math.Ldexp(1, bits-1)
	if in.Flags&ir.Unsigned != 0 {
		lowest, limit = 0, 2*limit
	}
	round := [...]ir.Op{ir.ToNearestEven: ir.Rint, ir.TowardZero: ir.Trunc, ir.TowardPositive: ir.Ceil, ir.TowardNegative: ir.Floor}[in.Imm]
	return r.Op(ir.And, r.Test(ir.FLe, r.like(least, lowest), r.Op(round, least)), r.below(r.Op(round, most), limit))
}

// reinterpret goes between a float and its bits, which have the same order as long as the sign stays.
func (r *rewriter) reinterpret(in *ir.Instr) {
	result, x := r.keep(in)[0], r.of(in.Args[0])
	switch {
	case x.isRange():
		r.give(in, result, r.largest(r.distance(r.apply(in, x.low)[0], result), r.distance(r.apply(in, x.high)[0], result)))
	case x.radius == nil:
	case in.Op != ir.Bitcast || r.isRigid(in.Results[0]):
		r.giveUp(r.Not(r.isZero(x.radius)), Note{Reason: Reinterpretation})
	default:
		r.giveUp(r.Not(r.below(x.radius, math.Inf(1))), Note{Reason: Reinterpretation})
		low, high := r.span(x)
		low, high = r.apply(in, low)[0], r.apply(in, high)[0]
		exact := r.isZero(x.radius) // The ends of −0 are not both −0.
		r.known[in.Results[0].ID] = bounded{
			value: result,
			low:   r.Op(ir.Select, exact, result, r.Op(ir.MinS, low, high)), high: r.Op(ir.Select, exact, result, r.Op(ir.MaxS, low, high)),
		}
	}
}
