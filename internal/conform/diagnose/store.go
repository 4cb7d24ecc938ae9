package diagnose

import (
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
)

// This file suspects what writes and fills store.

var writeSuspects = hypotheses{
	exact:  []suspect{lostWrite, wrapped, permutedValues, srgbSkipped},
	narrow: []suspect{misplaced, nearlyStored, unsaturated, levelIgnored, otherChannelType, storedUnconverted, someLostWrites},
}

func permutedValues(t trial, offer offer) {
	for _, p := range permutations {
		if !offer(ChannelOrder, "rgba is stored as "+spell(p), t.with(func(c *cases.Case) {
			c.Values = mapped(c.Values, func(_ int, v formats.Color) formats.Color { return formats.Color{v[p[0]], v[p[1]], v[p[2]], v[p[3]]} })
		})) {
			return
		}
	}
}

func levelIgnored(t trial, offer offer) {
	if t.LODs != nil {
		offer(MipLevel, "the level is ignored", t.with(func(c *cases.Case) { c.LODs = nil }))
	}
}

// store is one texel that a write or a fill sets.
type store struct {
	level int
	point image.Point
	color formats.Color
}

// stores lists what the case stores inside its image.
func (t trial) stores(layout *image.Layout) []store {
	var all []store
	add := func(s store) {
		if _, inside := layout.Offset(s.level, s.point); inside {
			all = append(all, s)
		}
	}
	for i, coord := range t.IntCoords {
		add(store{t.WriteLevel(i), t.Image.Type.Point(coord), t.Values[i]})
	}
	if t.Op == cases.OpFill {
		level, origin, size := t.Image.Box(t.Origin, t.Region)
		whole := layout.Level(level).Size
		for z := range min(size.Z, whole.Z) {
			for y := range min(size.Y, whole.Y) {
				for x := range min(size.X, whole.X) {
					add(store{level, image.Point{X: origin.X + x, Y: origin.Y + y, Z: origin.Z + z}, t.Values[0]})
				}
			}
		}
	}
	return all
}

// correcting puts right each stored code that accept accepts. It is given the component that was
// stored, the code that it left and the code that was there before.
func (t trial) correcting(accept func(ch formats.Channel, value, got, was uint32) bool) trial {
	before, err := t.Image.View()
	if err != nil || t.Bytes == nil || len(t.Bytes) > maxRewrite {
		return t
	}
	layout, channels := before.Layout(), t.codec().Channels()
	return t.with(func(c *cases.Case) {
		c.Bytes = slices.Clone(c.Bytes)
		for _, s := range t.stores(layout) {
			level := layout.Level(s.level)
			row := level.Row(s.point.Y, s.point.Z)
			codes, was := layout.Codec().Codes(c.Bytes[row:], s.point.X), layout.Codec().Codes(before.Bytes()[row:], s.point.X)
			for _, ch := range channels {
				if k := ch.Component; accept(ch, s.color[k], codes[k], was[k]) {
					codes[k] = ch.Encode(s.color[k], formats.Arithmetic{})
				}
			}
			layout.Codec().SetCodes(c.Bytes[row:], s.point.X, codes)
		}
	})
}

func lostWrite(t trial, offer offer) {
	// Excusing single codes would hide a truncation to the 0 that was there, so all must be unchanged.
	unchanged, zero := true, true
	patched := t.correcting(func(_ formats.Channel, _, got, was uint32) bool {
		unchanged, zero = unchanged && got == was, zero && got == 0
		return true
	})
	if unchanged || zero {
		offer(LostWrite, "the color is not stored", patched)
	}
}

func someLostWrites(t trial, offer offer) {
	offer(LostWrite, "some colors are not stored", t.correcting(func(_ formats.Channel, _, got, was uint32) bool { return got == was }))
}

func nearlyStored(t trial, offer offer) {
	truncated := true
	patched := t.correcting(func(ch formats.Channel, value, got, _ uint32) bool {
		want := ch.Encode(value, formats.Arithmetic{})
		off := ch.Integer(got) - ch.Integer(want)
		switch ch.Encoding {
		case formats.EncodingSigned, formats.EncodingUnsigned:
			return false
		case formats.EncodingFloat:
			return math.Abs(float64(off)) <= 1<<13 // It may have gone through a half.
		}
		if off > 0 && ch.Integer(want) >= 0 {
			truncated = false
		}
		return off != 0 && -2 <= off && off <= 2
	})
	if truncated {
		offer(Rounding, "values are truncated, not rounded", patched)
	} else {
		offer(Rounding, "stored codes are off by one or two", patched)
	}
}

// wrapped suspects what C's conversions do to a number that does not fit.
func wrapped(t trial, offer offer) {
	offer(Saturation, notSaturated, t.correcting(func(ch formats.Channel, value, got, _ uint32) bool {
		switch f := float64(math.Float32frombits(value)); ch.Encoding {
		case formats.EncodingSigned, formats.EncodingUnsigned:
		case formats.EncodingUnorm, formats.EncodingSnorm:
			value = uint32(int64(num.Clamp(math.RoundToEven(f*float64(ch.Max())), -1<<40, 1<<40)))
		default:
			return false
		}
		return got == value&(1<<ch.Bits-1)
	}))
	offer(Saturation, "unsigned values of 2³¹ or more are taken to be negative", t.correcting(func(ch formats.Channel, value, got, _ uint32) bool {
		return ch.Encoding == formats.EncodingUnsigned && int32(value) < 0 && got == 0
	}))
}

const notSaturated = "values past the format's range are not saturated"

func unsaturated(t trial, offer offer) {
	offer(Saturation, notSaturated, t.correcting(func(ch formats.Channel, value, _, _ uint32) bool {
		f := math.Float32frombits(value)
		switch ch.Encoding {
		case formats.EncodingUnorm, formats.EncodingSRGB:
			return f != num.Clamp(f, 0, 1)
		case formats.EncodingSnorm:
			return f != num.Clamp(f, -1, 1)
		case formats.EncodingHalf:
			return f != num.Clamp(f, -65504, 65504)
		}
		return ch.Decode(ch.Encode(value, formats.Arithmetic{})) != value
	}))
}
