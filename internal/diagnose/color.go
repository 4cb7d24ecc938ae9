package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/cases"
	"github.com/climage/climage/internal/judge"
	"github.com/climage/climage/internal/num"
	"github.com/climage/climage/internal/text"
	"github.com/climage/climage/sampler"
)

// This file suspects the values that reads return: channels, borders and conversions.

// permutations lists every reordering of four components but the identity, those that move fewest first.
var permutations = func() (all [][4]int) {
	for code := range 256 {
		p := [4]int{code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6}
		if 1<<p[0]|1<<p[1]|1<<p[2]|1<<p[3] == 15 && moved(p) > 0 {
			all = append(all, p)
		}
	}
	slices.SortStableFunc(all, func(a, b [4]int) int { return moved(a) - moved(b) })
	return all
}()

func moved(p [4]int) (n int) {
	for k, from := range p {
		if from != k {
			n++
		}
	}
	return n
}

func spell(p [4]int) string {
	return string([]byte{"rgba"[p[0]], "rgba"[p[1]], "rgba"[p[2]], "rgba"[p[3]]})
}

func (t trial) withResults(f func(i int, c formats.Color) formats.Color) trial {
	return t.with(func(c *cases.Case) { c.Results = mapped(c.Results, f) })
}

func (t trial) withFormat(f formats.Format) trial {
	return t.with(func(c *cases.Case) { c.Image.Format = f })
}

func permutedResults(t trial, offer offer) {
	for _, p := range permutations {
		if !offer(ChannelOrder, "rgba comes back as "+spell(p), t.withResults(func(_ int, got formats.Color) (c formats.Color) {
			for k, from := range p {
				c[from] = got[k]
			}
			return c
		})) {
			return
		}
	}
}

// otherOrder covers what a permutation cannot: R for A, say, where the constants differ too.
func otherOrder(t trial, offer offer) {
	format := t.Image.Format
	for _, order := range []formats.Order{formats.R, formats.A, formats.Luminance, formats.Intensity, formats.RG, formats.RA} {
		other := formats.Format{Order: order, Type: format.Type}
		if order != format.Order && other.ElementSize() == format.ElementSize() {
			offer(ChannelOrder, fmt.Sprintf("the texels are taken for order %v", order), t.withFormat(other))
		}
	}
}

func missingChannelInside(t trial, offer offer) {
	if t.failsInside() {
		missingChannel(t, offer)
	}
}

func missingChannel(t trial, offer offer) {
	class, swizzle := t.Image.Format.Class(), t.codec().Swizzle()
	var wrong [4]string
	patched := t.withResults(func(i int, got formats.Color) formats.Color {
		model, _ := t.trace(i)
		for k, from := range swizzle {
			if from >= 0 {
				continue
			}
			is, want := judge.Numbers(got, class)[k], judge.Numbers(model, class)[k]
			if t.fails(i) && !(math.Abs(is-want) < 1e-5) && (wrong[k] == "" || t.borderWeight(i) == 0) {
				wrong[k] = mismatch(k, is, math.Round(want))
			}
			got[k] = model[k]
		}
		return got
	})
	if words := slices.DeleteFunc(wrong[:], func(s string) bool { return s == "" }); len(words) > 0 {
		offer(MissingChannel, "where the format lacks the channel, "+text.List(words), patched)
	}
}

// mismatch names a value only if it is 0 or 1, so that like failures get the same words.
func mismatch(component int, is, want float64) string {
	if rounded := math.Round(is); math.Abs(is-rounded) < 1e-5 && (rounded == 0 || rounded == 1) {
		return fmt.Sprintf("%s is %g and should be %g", judge.ComponentName(component), math.Abs(rounded), want)
	}
	return fmt.Sprintf("%s is not %g", judge.ComponentName(component), want)
}

// otherBorder tries every border of zeros and ones.
func otherBorder(t trial, offer offer) {
	if s, ok := t.sampled(); !ok || s.Addressing != sampler.Clamp || t.border != nil {
		return
	}
	want := judge.Numbers(t.codec().Border(), t.Image.Format.Class())
	for flips := 1; flips < 16; flips++ {
		var border [4]judge.Range
		var words []string
		for k, v := range want {
			// Alpha is the lowest bit, since it is the likeliest.
			if flips>>(3-k)&1 == 1 {
				words = append(words, mismatch(k, 1-v, v))
				v = 1 - v
			}
			border[k] = judge.Range{Lo: v, Hi: v}
		}
		rewritten := t
		rewritten.border = &border
		if !offer(BorderColor, "border "+strings.Join(words, ", "), rewritten) {
			return
		}
	}
}

func anyBorder(t trial, offer offer) {
	// Unless some read inside the image is right, nothing points at the border.
	s, ok := t.sampled()
	if !ok || s.Addressing != sampler.Clamp || t.result.Samples.Exact+t.result.Samples.Permitted == 0 {
		return
	}
	offer(BorderColor, "reads that touch the border are wrong, and the others right", t.withResults(func(i int, got formats.Color) formats.Color {
		if t.borderWeight(i) > 0 {
			got, _ = t.trace(i)
		}
		return got
	}))
}

var linearOrders = map[formats.Order]formats.Order{
	formats.SRGB: formats.RGB, formats.SRGBx: formats.RGBx, formats.SRGBA: formats.RGBA, formats.SBGRA: formats.BGRA,
}

// srgbSkipped serves writes and fills too.
func srgbSkipped(t trial, offer offer) {
	for srgb, linear := range linearOrders {
		switch t.Image.Format.Order {
		case srgb:
			offer(SRGBDecode, "the sRGB curve is left out", t.withFormat(formats.Format{Order: linear, Type: formats.UnormInt8}))
		case linear:
			if t.Image.Format.Type == formats.UnormInt8 {
				offer(SRGBDecode, "the sRGB curve is applied to a linear format", t.withFormat(formats.Format{Order: srgb, Type: formats.UnormInt8}))
			}
		}
	}
}

func srgbAfterFilter(t trial, offer offer) {
	linear, ok := linearOrders[t.Image.Format.Order]
	if !ok {
		return
	}
	encoded := func(t trial, from, to int) trial {
		return t.withResults(func(_ int, got formats.Color) formats.Color {
			v := got.Floats()
			for k := from; k < to; k++ {
				v[k] = float32(judge.SRGBCode(float64(v[k])) / 255)
			}
			return formats.FloatColor(v)
		})
	}
	// Going back through the curve adds rounding of its own.
	for _, claim := range []struct {
		summary   string
		rewritten trial
	}{
		{"sRGB is decoded after filtering, not before", encoded(t.withFormat(formats.Format{Order: linear, Type: formats.UnormInt8}), 0, 3)},
		{"alpha goes through the sRGB curve too", encoded(t, 3, 4)},
	} {
		offer(SRGBDecode, claim.summary, claim.rewritten.judged().snapped(func(formats.Channel, float64) float64 { return 1.0 / 255 }))
	}
}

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
	offer(Rounding, "values are off by less than two steps of the format", t.snapped(func(ch formats.Channel, value float64) float64 {
		switch ch.Encoding {
		case formats.EncodingHalf, formats.EncodingFloat:
			// A float may have gone through a half, and a half's denormals may have been flushed.
			return max(math.Abs(value)*0x1p-9, min(math.Abs(value), 0x1p-14))
		case formats.EncodingSRGB:
			return 2 / (judge.SRGBCode(value+1e-4) - judge.SRGBCode(value)) * 1e-4
		}
		return 2 / float64(ch.Max())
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

// constantImage suspects a driver that lists a format but has no code for it.
func constantImage(t trial, offer offer) {
	i := slices.MinFunc(t.result.Failed, func(a, b int) int { return int(1024 * (t.borderWeight(a) - t.borderWeight(b))) })
	d, color, inside := t.Image.Tight(), t.Results[i], 1-t.borderWeight(i)
	if d.Format.Class() == formats.ClassFloat {
		v := color.Floats()
		for k := range v {
			v[k] /= inside
		}
		if color = formats.FloatColor(v); d.Format.Type == formats.HalfFloat && inside < 1 {
			d.Format.Type = formats.Float
		}
	}
	// A few reads that agree prove nothing, unless no other is right.
	if len(t.result.Failed) < 3 || inside == 0 || len(t.Image.Data) > maxRewrite {
		return
	}
	for _, channelType := range []formats.ChannelType{d.Format.Type, formats.Float} {
		d.Format.Type = channelType
		if img, err := image.New(d); err == nil && d.Format.Class() == t.Image.Format.Class() {
			img.Fill(color, formats.Arithmetic{})
			offer(ConstantResult, "every texel reads as one value, whatever the image holds",
				t.with(func(c *cases.Case) { c.Image.Descriptor, c.Image.Data = d, img.Bytes() }))
		}
	}
}
