package bound

import (
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/clc/ir"
)

// This file has the arithmetic of radii, in which nil stands for 0.

const (
	halfEpsilon   = 0x1p-10
	floatEpsilon  = 0x1p-23
	doubleEpsilon = 0x1p-52
	minNormalHalf = 0x1p-14
)

// epsilon returns the largest ulp of an instruction's first result, as a share of that result.
func epsilon(in *ir.Instr) float64 {
	switch {
	case in.Flags&ir.Half != 0:
		return halfEpsilon
	case in.Results[0].Type == ir.F64:
		return doubleEpsilon
	}
	return floatEpsilon
}

func (r *rewriter) like(x *ir.Value, number float64) *ir.Value { return r.Float(x.Type, number) }

func (r *rewriter) abs(x *ir.Value) *ir.Value { return r.Op(ir.FAbs, x) }

func (r *rewriter) distance(x, y *ir.Value) *ir.Value { return r.abs(r.Op(ir.FSub, x, y)) }

func (r *rewriter) below(x *ir.Value, limit float64) *ir.Value {
	return r.Test(ir.FLt, x, r.like(x, limit))
}

func (r *rewriter) isZero(x *ir.Value) *ir.Value { return r.Test(ir.FEq, x, r.like(x, 0)) }

func (r *rewriter) orZero(x *ir.Value, t ir.Type) *ir.Value {
	if x == nil {
		return r.Bits(t, 0)
	}
	return x
}

// fold combines the terms that are not nil.
func (r *rewriter) fold(op ir.Op, terms ...*ir.Value) (result *ir.Value) {
	for _, term := range terms {
		switch {
		case result == nil:
			result = term
		case term != nil:
			result = r.Op(op, result, term)
		}
	}
	return result
}

func (r *rewriter) sum(terms ...*ir.Value) *ir.Value { return r.fold(ir.FAdd, terms...) }

// largest keeps a NaN, as an infinity.
func (r *rewriter) largest(terms ...*ir.Value) (result *ir.Value) {
	for _, term := range terms {
		if term != nil {
			result = r.fold(ir.FMax, result, r.ordered(term))
		}
	}
	return result
}

// ordered turns a NaN into an infinity, since FMin and FMax would drop it.
func (r *rewriter) ordered(x *ir.Value) *ir.Value { return r.Op(ir.FMin, x, r.like(x, math.Inf(1))) }

func (r *rewriter) scaled(x *ir.Value, factor float64) *ir.Value {
	if x == nil || factor == 1 {
		return x
	}
	return r.Op(ir.FMul, x, r.like(x, factor))
}

// times returns radius × |factor|.
func (r *rewriter) times(radius, factor *ir.Value) *ir.Value {
	if radius == nil {
		return nil
	}
	return r.Op(ir.FMul, radius, r.abs(factor))
}

// unless returns 0 where the condition holds.
func (r *rewriter) unless(condition, radius *ir.Value) *ir.Value {
	return r.Op(ir.Select, condition, r.like(radius, 0), radius)
}

// reach returns the most that x's magnitude may be.
func (r *rewriter) reach(x bounded) *ir.Value { return r.sum(r.abs(x.value), x.radius) }

// span returns the ends of an inexact float's range. Their rounding loses no float within it.
func (r *rewriter) span(x bounded) (low, high *ir.Value) {
	return r.Op(ir.FSub, x.value, x.radius), r.Op(ir.FAdd, x.value, x.radius)
}

// rounded adds what a correctly rounded operation does to the radius that its operands give it: half
// an ulp on each device, or nothing if they start from the same operands.
func (r *rewriter) rounded(in *ir.Instr, result, inherited *ir.Value) *ir.Value {
	if inherited == nil {
		return nil
	}
	const anyToHuge = 0x1p64
	ulp := r.scaled(r.abs(result), epsilon(in))
	return r.sum(inherited, r.Op(ir.FMin, ulp, r.scaled(inherited, anyToHuge)))
}

// within adds so many ulps to the radius that the operands give a result.
func (r *rewriter) within(in *ir.Instr, ulps float64, n Note, result bounded) *ir.Value {
	return r.sum(result.radius, r.granted(n, r.scaled(r.reach(result), ulps*epsilon(in))))
}

// flushed returns what a device that has no denormals may lose of x, or of a sum with x.
func (r *rewriter) flushed(x *ir.Value) *ir.Value {
	if x.Type != ir.F32 && !r.Kernel.Options.FlushDenormals {
		return nil
	}
	size := r.abs(x)
	lost := r.Op(ir.FMin, size, r.like(x, 2*num.MinNormal))
	return r.granted(Note{Reason: Denormal}, r.Op(ir.Select, r.below(size, TinyFloat), lost, r.like(x, 0)))
}

// granted returns the share of a radius that a freedom adds. A probe may withhold it.
func (r *rewriter) granted(n Note, share *ir.Value) *ir.Value {
	if share == nil {
		return nil
	}
	note := r.note(n)
	if !r.probe {
		return share
	}
	reason, t := r.Int(ir.I32, int64(n.Reason)), r.tally
	elsewhere := r.Op(ir.And, r.Test(ir.Ne, t.only, r.Int(ir.I32, 0)), r.Test(ir.Ne, t.only, r.Int(ir.I32, int64(note))))
	withheld := r.Op(ir.Or, r.Test(ir.LtU, t.freedoms, reason), r.Op(ir.And, r.Test(ir.Eq, t.freedoms, reason), elsewhere))
	return r.unless(withheld, share)
}
