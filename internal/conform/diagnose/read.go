package diagnose

import (
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/sampler"
)

var readSuspects = hypotheses{
	exact: []suspect{
		permutedResults, missingChannelInside, otherAddressing, otherBorder, otherOrder, permutedTexels,
		srgbSkipped, srgbAfterFilter, otherCurve, otherFilter, otherLayerRule, constantResult, halfTexel, readPitch, otherSeams, otherMipRule,
		otherAxisModes, otherFolding, truncatedCoordinates, unclampedSnorm, readUnconverted, constantImage,
	},
	narrow: []suspect{
		nearlyRight, unclampedLayer, anyLayer, anyFace, anyLevel, missingChannel, someBorder,
		otherWeights, otherCoordinates, smallShift, unusualPitch, otherChannelType,
	},
	broad: []suspect{coarseFilter, anyBorder, anyAddressing, anyPitch},
}

// trace returns the reference's color for read i, and its taps.
func (t trial) trace(i int) (formats.Color, []sampler.Tap) {
	s := sampler.Sampler{Addressing: sampler.None}
	if t.Sampler != nil {
		s = *t.Sampler
	}
	img, err := t.Image.View()
	if err != nil {
		return formats.Color{}, nil
	}
	texture, err := sampler.Bind(img, s)
	if err != nil {
		return formats.Color{}, nil
	}
	if t.IntCoords != nil {
		tap := texture.TraceInt(t.IntCoords[i])
		return tap.Color, []sampler.Tap{tap}
	}
	return texture.Trace(nil, t.Coords[i], t.LOD(i))
}

// touches reports whether read i gives any weight to a texel that the test picks.
func (t trial) touches(i int, test func(tap sampler.Tap) bool) bool {
	_, taps := t.trace(i)
	return slices.ContainsFunc(taps, func(tap sampler.Tap) bool { return tap.Kind == sampler.TapTexel && tap.Weight > 0 && test(tap) })
}

// borderWeight returns the border's share of read i.
func (t trial) borderWeight(i int) (weight float32) {
	_, taps := t.trace(i)
	for _, tap := range taps {
		if tap.Kind == sampler.TapBorder {
			weight += tap.Weight
		}
	}
	return weight
}

// offerWrongOnly offers the claim that the suspected reads are wrong in some way, and no others. It is not made unless
// another read is right, since nothing would then point at these.
func offerWrongOnly(t trial, offer offer, cause Cause, summary string, suspected func(i int) bool) {
	cleared := false
	patched := t.withResults(func(i int, got formats.Color) formats.Color {
		if !suspected(i) {
			cleared = cleared || t.passes(i)
		} else if t.fails(i) {
			got, _ = t.trace(i)
		}
		return got
	})
	if cleared {
		offer(cause, summary, patched)
	}
}

// anyOf offers the claim that each failing read is right under one of several rewrites, which
// change coordinates or levels alone.
func anyOf(t trial, offer offer, cause Cause, summary string, rewrites []trial) {
	mixed := *t.Case
	mixed.Coords, mixed.IntCoords, mixed.LODs = slices.Clone(t.Coords), slices.Clone(t.IntCoords), slices.Clone(t.LODs)
	for _, rewrite := range rewrites {
		rewrite = rewrite.judged()
		if rewrite.result.Verdict == "" {
			continue
		}
		for _, i := range t.result.Failed {
			switch {
			case !rewrite.passes(i):
			case mixed.IntCoords != nil:
				mixed.IntCoords[i] = rewrite.IntCoords[i]
			case mixed.LODs != nil:
				mixed.Coords[i], mixed.LODs[i] = rewrite.Coords[i], rewrite.LODs[i]
			default:
				mixed.Coords[i] = rewrite.Coords[i]
			}
		}
	}
	t.Case = &mixed
	offer(cause, summary, t)
}

// explain returns what the judge allows for read i.
func (t trial) explain(i int) judge.Sample {
	sample, _ := judge.Explain(t.Case, i, t.tolerance) // The case is valid.
	return sample
}

// withTexels turns the image into one of RGBA floats, each texel changed by f.
func (t trial) withTexels(f func(v [4]float32) [4]float32) (trial, bool) {
	d := t.Image.Tight()
	d.Format = formats.Format{Order: formats.RGBA, Type: formats.Float}
	if len(t.Image.Data) > maxRewrite/16 || t.Image.Format.Class() != formats.ClassFloat {
		return t, false
	}
	from, errFrom := t.Image.View()
	to, errTo := image.New(d)
	if errFrom != nil || errTo != nil || image.Convert(to, from) != nil {
		return t, false
	}
	codec := to.Layout().Codec()
	for texel := range slices.Chunk(to.Bytes(), d.Format.ElementSize()) {
		codec.Encode(texel, 0, formats.FloatColor(f(codec.Decode(texel, 0).Floats())), formats.Arithmetic{})
	}
	if t.border == nil {
		t.border = borderOf(judge.Numbers(t.codec().Border(), formats.ClassFloat), 0)
	}
	return t.with(func(c *cases.Case) { c.Image.Descriptor, c.Image.Data = d, to.Bytes() }), true
}
