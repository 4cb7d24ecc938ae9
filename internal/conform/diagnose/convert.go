package diagnose

import (
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
)

// This file suspects how a read converts stored codes.

// snapped moves each failing result into its allowed range, if it is no farther off than step.
func (t trial) snapped(step func(ch formats.Channel, value float64) float64) trial {
	channels, swizzle := t.codec().Channels(), t.codec().Swizzle()
	return t.withResults(func(i int, got formats.Color) formats.Color {
		if !t.fails(i) {
			return got
		}
		v, ranges := got.Floats(), t.explain(i).Ranges
		for _, ch := range channels {
			for k, from := range swizzle {
				inside := num.Clamp(float64(v[k]), ranges[k].Lo, ranges[k].Hi)
				if off := math.Abs(inside - float64(v[k])); from == ch.Component && off > 0 && off <= step(ch, inside) {
					v[k] = float32((ranges[k].Lo + ranges[k].Hi) / 2)
				}
			}
		}
		return formats.FloatColor(v)
	})
}

func nearlyRight(t trial, offer offer) {
	if t.Image.Format.Class() != formats.ClassFloat {
		return
	}
	offer(Rounding, "values are off by a step or two of the format, or of a half float", t.snapped(func(ch formats.Channel, value float64) float64 {
		halfSteps := math.Abs(value) * 0x1p-9
		switch ch.Encoding {
		case formats.EncodingHalf, formats.EncodingFloat:
			// A half's denormals may have been flushed.
			return max(halfSteps, min(math.Abs(value), 0x1p-14))
		case formats.EncodingSRGB:
			return 2 * srgbStep(value)
		}
		return max(halfSteps, 2/float64(ch.Max()))
	}))
}

func unclampedSnorm(t trial, offer offer) {
	ch := t.codec().Channels()[0]
	if ch.Encoding != formats.EncodingSnorm {
		return
	}
	lowest := float32(-1 - 1/float64(ch.Max()))
	offer(Saturation, "the lowest SNORM code reads as less than -1", t.withResults(func(_ int, got formats.Color) formats.Color {
		v := got.Floats()
		for k := range v {
			if lowest-0x1p-22 <= v[k] && v[k] < -1 {
				v[k] = -1
			}
		}
		return formats.FloatColor(v)
	}))
}

func otherChannelType(t trial, offer offer) {
	format := t.Image.Format
	for _, other := range formats.All() {
		if other.Order == format.Order && other != format && other.ElementSize() == format.ElementSize() &&
			(other.Class() == formats.ClassFloat) == (format.Class() == formats.ClassFloat) {
			offer(ChannelType, fmt.Sprintf("the texels are taken for type %v", other.Type), t.withFormat(other))
		}
	}
	if word := t.codec().Channels()[0].Bits / 8; word >= 2 && format.ElementSize()%word == 0 && len(t.Image.Data) <= maxRewrite {
		offer(ChannelType, "each channel's bytes are swapped", t.with(func(c *cases.Case) {
			c.Image.Data = slices.Clone(c.Image.Data)
			for chunk := range slices.Chunk(c.Image.Data, word) {
				slices.Reverse(chunk)
			}
		}))
	}
}

const constant = "every texel reads as one value, whatever the image holds"

// constantResult needs many reads with one result, which should have had many.
func constantResult(t trial, offer offer) {
	if t.singleTexels() || slices.ContainsFunc(t.Results, func(c formats.Color) bool { return c != t.Results[0] }) {
		return
	}
	wanted := map[formats.Color]bool{}
	patched := t.withResults(func(i int, _ formats.Color) formats.Color {
		model, _ := t.trace(i)
		wanted[model] = true
		return model
	})
	if len(wanted) >= conclusive && len(t.result.Failed) == len(t.Results) {
		offer(ConstantResult, constant, patched)
	}
}

// singleTexels reports whether each slice is one texel, so that a wrong slice gives a constant result.
func (t trial) singleTexels() bool { return t.Image.Width == 1 && t.Image.Height <= 1 }

// constantImage suspects a driver that lists a format but has no code for it.
func constantImage(t trial, offer offer) {
	i := slices.MinFunc(t.result.Failed, func(a, b int) int { return int(1024 * (t.borderWeight(a) - t.borderWeight(b))) })
	d, color, inside := t.Image.Tight(), t.Results[i], 1-t.borderWeight(i)
	if d.Format.Class() == formats.ClassFloat {
		v := color.Floats()
		for k := range v {
			v[k] /= inside
		}
		color = formats.FloatColor(v)
		if d.Format.Type == formats.HalfFloat && inside < 1 {
			d.Format.Type = formats.Float
		}
	}
	// A few reads that agree prove nothing.
	if len(t.result.Failed) < significant || t.singleTexels() || inside == 0 || len(t.Image.Data) > maxRewrite {
		return
	}
	for _, channelType := range []formats.ChannelType{d.Format.Type, formats.Float} {
		d.Format.Type = channelType
		if img, err := image.New(d); err == nil && d.Format.Class() == t.Image.Format.Class() {
			img.Fill(color)
			offer(ConstantResult, constant,
				t.with(func(c *cases.Case) { c.Image.Descriptor, c.Image.Data = d, img.Bytes() }))
		}
	}
}
