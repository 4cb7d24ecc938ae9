package bound

import (
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/sampler"
)

// A lookup is a read with float coordinates.
type lookup struct {
	in      *ir.Instr
	sampler sampler.Sampler
	coords  []*ir.Value
	axes    []axis
}

// An axis is a coordinate in texels, of which texel i spans i to i+1.
type axis struct {
	size float64
	at   *ir.Value
	// radius is the coordinate's own, and reach adds what the sampler may be off by. Either may be nil.
	radius, reach *ir.Value
}

func (r *rewriter) read(in *ir.Instr) {
	r.readBack(in)
	switch {
	case in.Image.Detail != ir.BaseLevel:
		r.giveUp(r.Bits(ir.Bool, 1), Note{Reason: LevelOfDetail})
		fallthrough
	case in.Args[0].Type == ir.I32:
		r.converted(in, r.keep(in), nil)
		return
	}
	l := r.lookup(in)
	if l.sampler.Filter == sampler.Linear && in.Results[0].Type.IsFloat() {
		r.linearRead(l)
	} else {
		r.nearestRead(l)
	}
}

func (r *rewriter) lookup(in *ir.Instr) *lookup {
	args, layout := r.ofAll(in.Args), r.Args[in.Image.Image].Layout
	l := &lookup{in: in, sampler: r.Sampler(in.Image), coords: valuesOf(args)}
	size := layout.Level(0).Size
	for d, x := range args[:layout.Descriptor().Type.Axes()] {
		a := axis{size: float64([...]int{size.X, size.Y, size.Z}[d]), at: x.value, radius: x.radius, reach: x.radius}
		tolerance := r.Filter.Position
		if l.sampler.Normalized {
			a.at, a.radius = r.scaled(a.at, a.size), r.scaled(a.radius, a.size)
			tolerance += r.Filter.Extent * a.size
		}
		if l.sampler.Normalized || l.sampler.Filter == sampler.Linear {
			rounding := r.scaled(r.sum(r.abs(a.at), r.like(a.at, 1)), 2*floatEpsilon)
			a.reach = r.sum(a.radius, r.granted(Note{Reason: FilterRounding}, rounding), r.granted(Note{Reason: FilterWeights}, r.like(a.at, tolerance)))
		}
		l.axes = append(l.axes, a)
	}
	if layer := len(l.axes); layer < len(args) && args[layer].radius != nil {
		chosen := r.whole(args[layer], func(x *ir.Value) *ir.Value { return r.Op(ir.Rint, x) })
		r.giveUp(r.Not(r.isZero(chosen.radius)), Note{Reason: NearestTexel})
		l.coords[layer] = chosen.value
	}
	return l
}

// channels returns the channel behind each component of a read. A constant has the zero Channel.
func (r *rewriter) channels(in *ir.Instr) (channels [colorComponents]formats.Channel) {
	codec := r.Args[in.Image.Image].Layout.Codec()
	for i, from := range codec.Swizzle() {
		for _, ch := range codec.Channels() {
			if ch.Component == from {
				channels[i] = ch
			}
		}
	}
	return channels
}

// converted gives a read's results, with the error of their conversion on top of some radii, or of none.
func (r *rewriter) converted(in *ir.Instr, color, radii []*ir.Value) {
	for i, ch := range r.channels(in) {
		x := bounded{value: color[i]}
		if radii != nil {
			x.radius = radii[i]
		}
		if x.value.Type.IsFloat() {
			radius := r.conversionError(in, ch, r.reach(x))
			if ch.Encoding != formats.EncodingHalf && ch.Encoding != formats.EncodingFloat && radius != nil {
				// "Conversion Rules" demands that the ends be exact.
				radius = r.unless(r.Test(ir.FEq, r.abs(x.value), r.like(x.value, 1)), radius)
			}
			x.radius = r.sum(x.radius, r.granted(Note{Reason: Conversion, Name: in.Name}, radius))
		}
		if r.Tiny && ch.Encoding == formats.EncodingFloat {
			x.radius = r.sum(x.radius, r.flushed(x.value))
		}
		r.known[in.Results[i].ID] = x
	}
}

// srgbStep returns at least the difference between the values of two sRGB codes near a value.
func (r *rewriter) srgbStep(value *ir.Value) *ir.Value {
	const linearPart, curve = 1 / (255 * 12.92), 2.4 / 1.055 / 255
	return r.unless(r.isZero(value), r.sum(r.scaled(r.Op(ir.Sqrt, value), curve), r.like(value, linearPart)))
}

// conversionError returns how far a device's value for a texel of some magnitude may be from the reference's.
func (r *rewriter) conversionError(in *ir.Instr, ch formats.Channel, size *ir.Value) (radius *ir.Value) {
	switch ch.Encoding {
	case formats.EncodingUnorm, formats.EncodingSnorm:
		radius = r.scaled(size, (1.5+0.5)*floatEpsilon)
	case formats.EncodingSRGB:
		radius = r.scaled(r.srgbStep(size), 0.5)
	}
	if in.Image.Class == ir.ClassH && ch.Encoding != 0 && ch.Encoding != formats.EncodingHalf {
		radius = r.sum(radius, r.scaled(size, 2*halfEpsilon), r.Op(ir.FMin, size, r.like(size, minNormalHalf)))
	}
	return radius
}

func (r *rewriter) nearestRead(l *lookup) {
	var wide *ir.Value
	for _, a := range l.axes {
		if a.radius != nil {
			wide = r.fold(ir.Or, wide, r.Not(r.below(a.radius, wideRadius)))
		}
	}
	b := r.boxOf(l, 0)
	for d, a := range l.axes {
		if a.reach == nil {
			continue
		}
		open := r.Test(ir.FLt, b.first[d], b.last[d])
		if wide != nil {
			open = r.Op(ir.And, open, r.Not(wide))
		}
		flip := r.decide(open, Note{Reason: NearestTexel})
		if r.probe {
			// Which of the two the reference takes hangs on its rounding, so a probe names both.
			l.coords[d] = r.Op(ir.Select, open, r.coordinate(l, d, r.Op(ir.Select, flip, b.first[d], b.last[d])), l.coords[d])
		}
	}
	color := r.apply(l.in, l.coords...)
	switch {
	case wide == nil:
		r.converted(l.in, color, nil)
	case !color[0].Type.IsFloat():
		r.giveUp(wide, Note{Reason: NearestTexel})
		r.converted(l.in, color, nil)
	default:
		r.converted(l.in, color, r.neighbours(l, b, wide, color))
	}
}

// neighbours returns how far the texels of a box lie from a color, where the condition holds.
func (r *rewriter) neighbours(l *lookup, b box, condition *ir.Value, color []*ir.Value) []*ir.Value {
	h := r.newHull(color)
	r.If(condition, func() { r.addBox(h, l, b, Note{Reason: NearestTexel}) }, nil)
	radii := make([]*ir.Value, len(color))
	for i, value := range color {
		radii[i] = r.unless(r.Not(condition), r.largest(r.distance(r.Get(h.low[i]), value), r.distance(r.Get(h.high[i]), value)))
	}
	return radii
}

// linearRead bounds a filtered read as the judge of single reads does, by the range of its taps.
func (r *rewriter) linearRead(l *lookup) {
	color, b := r.apply(l.in, l.coords...), r.boxOf(l, 0.5)
	taps := 1 << len(l.axes)
	h := r.newHull(color)
	for tap := range taps {
		at := slices.Clone(b.first)
		for d := range at {
			if tap>>d&1 != 0 {
				at[d] = b.last[d]
			}
		}
		r.addTap(h, l, at)
	}
	var straddles, share *ir.Value
	for d, a := range l.axes {
		straddles = r.fold(ir.Or, straddles, r.Not(r.below(r.Op(ir.FSub, b.last[d], b.first[d]), 2)))
		share = r.sum(share, a.reach)
	}
	r.If(straddles, func() { r.addBox(h, l, b, Note{Reason: Unbounded, Name: l.in.Name}) }, nil)
	// Errors in weights that still sum to 1 cancel around the middle of the taps' range.
	weights := r.granted(Note{Reason: FilterWeights}, r.like(share, float64(taps)*r.Filter.Weight/2))
	share = r.Op(ir.FMin, r.sum(share, weights), r.like(share, 1))

	for i, ch := range r.channels(l.in) {
		low, high := r.Get(h.low[i]), r.Get(h.high[i])
		size := r.Op(ir.FMax, high, r.Op(ir.FNeg, low))
		rounding := r.scaled(size, 2*float64(taps+2)*floatEpsilon)
		if r.Tiny && ch.Encoding == formats.EncodingFloat {
			rounding = r.sum(rounding, r.Op(ir.FMin, size, r.like(size, float64(taps+1)*num.MinNormal)))
		}
		r.known[l.in.Results[i].ID] = bounded{value: color[i], radius: r.sum(
			r.Op(ir.FMul, r.Op(ir.FSub, high, low), share),
			r.granted(Note{Reason: FilterRounding}, rounding),
			r.granted(Note{Reason: Conversion, Name: l.in.Name}, r.conversionError(l.in, ch, size)),
			r.granted(Note{Reason: FilterWeights}, r.narrowResult(ch, size)),
		)}
	}
}

// narrowResult returns what a filter loses if it returns a 16-bit code or a half, as it may for an
// image that is no finer.
func (r *rewriter) narrowResult(ch formats.Channel, size *ir.Value) *ir.Value {
	switch {
	case ch.Encoding == formats.EncodingHalf:
		return r.scaled(r.Op(ir.FMax, size, r.like(size, minNormalHalf)), halfEpsilon)
	case ch.Encoding == formats.EncodingSRGB:
		return r.srgbStep(size)
	case ch.Encoding == formats.EncodingSnorm:
		return r.like(size, 1.0/math.MaxInt16)
	case ch.Encoding == formats.EncodingUnorm && ch.Bits <= 16:
		return r.like(size, 1.0/math.MaxUint16)
	}
	return nil
}
