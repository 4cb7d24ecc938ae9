package bound

import (
	"math"
	"slices"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/sampler"
)

// A box holds the texels that some device may take for a read: on each axis the first and the last,
// as floats, before addressing.
type box struct {
	first, last []*ir.Value
}

// boxOf returns the box of a read whose filter reaches so many texels to each side.
func (r *rewriter) boxOf(l *lookup, support float64) (b box) {
	var outside *ir.Value
	for _, a := range l.axes {
		reach := r.orZero(a.reach, ir.F32)
		if support != 0 {
			reach = r.sum(reach, r.like(reach, support))
		}
		first, last := r.Op(ir.Floor, r.Op(ir.FSub, a.at, reach)), r.Op(ir.Floor, r.Op(ir.FAdd, a.at, reach))
		b.first, b.last = append(b.first, first), append(b.last, last)
		if l.sampler.Addressing == sampler.None && a.reach != nil {
			outside = r.fold(ir.Or, outside, r.below(first, 0), r.Not(r.below(last, a.size)))
		}
	}
	if outside != nil {
		r.giveUp(outside, Note{Reason: UndefinedRead})
	}
	return b
}

// coordinate returns that of the middle of a texel on axis d, as the read's own sampler takes it.
func (r *rewriter) coordinate(l *lookup, d int, texel *ir.Value) *ir.Value {
	middle := r.sum(texel, r.like(texel, 0.5))
	if l.sampler.Normalized {
		return r.scaled(middle, 1/l.axes[d].size)
	}
	return middle
}

// A hull is the least and the greatest of each component of some texels.
type hull struct {
	low, high []*ir.Var
}

func (r *rewriter) newHull(color []*ir.Value) (h hull) {
	for i, value := range color {
		h.low, h.high = append(h.low, r.NewVar(ir.F32, "")), append(h.high, r.NewVar(ir.F32, ""))
		r.Set(h.low[i], value)
		r.Set(h.high[i], value)
	}
	return h
}

var addressBits = map[sampler.Addressing]uint32{
	sampler.None: ir.AddressClampToEdge, sampler.ClampToEdge: ir.AddressClampToEdge, sampler.Clamp: ir.AddressClamp,
	sampler.Repeat: ir.AddressRepeat, sampler.MirroredRepeat: ir.AddressMirroredRepeat,
}

// addTap reads one texel under the read's addressing, and adds it to a hull.
func (r *rewriter) addTap(h hull, l *lookup, texel []*ir.Value) {
	in, call := *l.in, *l.in.Image
	in.Image = &call
	call.Sampler = &ir.Sampler{Bits: addressBits[l.sampler.Addressing] | ir.FilterNearest}
	if l.sampler.Normalized {
		call.Sampler.Bits |= ir.NormalizedCoords
	}
	coords := slices.Clone(l.coords)
	for d := range texel {
		coords[d] = r.coordinate(l, d, texel[d])
	}
	for i, value := range r.apply(&in, coords...) {
		if r.NonFinite {
			value = r.ordered(value)
		}
		r.Set(h.low[i], r.Op(ir.FMin, r.Get(h.low[i]), value))
		r.Set(h.high[i], r.Op(ir.FMax, r.Get(h.high[i]), value))
	}
}

// maxTaps is the size of the largest box that is read. Of a larger one nothing is known.
const maxTaps = 64

// addBox adds all the texels of a box to a hull.
func (r *rewriter) addBox(h hull, l *lookup, b box, n Note) {
	one := r.Float(ir.F32, 1)
	taps, furthest := one, one
	at := make([]*ir.Var, len(b.first))
	for d := range at {
		taps = r.Op(ir.FMul, taps, r.sum(r.Op(ir.FSub, b.last[d], b.first[d]), one))
		furthest = r.largest(furthest, r.abs(b.first[d]))
		at[d] = r.NewVar(ir.F32, "")
		r.Set(at[d], b.first[d])
	}
	const countable = 1 << 23
	small := r.Op(ir.And, r.below(taps, maxTaps+1), r.below(furthest, countable))
	r.remark(r.Not(small), n)
	r.If(small, func() {
		r.Region(ir.Loop, func(loop *ir.Instr) { r.BreakIf(r.nextTap(h, l, b, at), loop) })
	}, func() {
		for _, high := range h.high {
			r.Set(high, r.Float(ir.F32, math.Inf(1)))
		}
	})
}

// nextTap adds a texel and steps to the next, as an odometer does. It reports whether that was the last.
func (r *rewriter) nextTap(h hull, l *lookup, b box, at []*ir.Var) *ir.Value {
	texel := make([]*ir.Value, len(at))
	for d, v := range at {
		texel[d] = r.Get(v)
	}
	r.addTap(h, l, texel)
	carry := r.Bits(ir.Bool, 1)
	for d, v := range at {
		wraps := r.Test(ir.FLe, b.last[d], texel[d])
		next := r.Op(ir.Select, wraps, b.first[d], r.sum(texel[d], r.like(texel[d], 1)))
		r.Set(v, r.Op(ir.Select, carry, next, texel[d]))
		carry = r.Op(ir.And, carry, wraps)
	}
	return carry
}
