package diagnose

import (
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/judge"
	"github.com/climage/climage/sampler"
)

// Where two hypotheses fit, the earlier is the likelier or the narrower.
var (
	readSuspects = []suspect{
		missingChannelInside, otherAddressing, otherBorder, permutedResults, otherOrder, srgbSkipped, srgbAfterFilter,
		otherFilter, halfTexel, otherLayerRule, readPitch, otherSeams, otherMipRule, otherCoordinates,
		truncatedCoordinates, otherChannelType, constantImage,
	}
	readLastResorts = []suspect{
		nearlyRight, anyLayer, anyFace, anyLevel, missingChannel, anyBorder, coarseFilter, anyAddressing,
	}
)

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

func (t trial) failsInside() bool {
	return slices.ContainsFunc(t.result.Failed, func(i int) bool { return t.borderWeight(i) == 0 })
}

// sampled returns the sampler with its defaults, and whether there is one.
func (t trial) sampled() (sampler.Sampler, bool) {
	if t.Sampler == nil {
		return sampler.Sampler{}, false
	}
	return t.Sampler.WithDefaults(), true
}

func (t trial) codec() *formats.Codec {
	codec, _ := t.Image.Format.Codec() // The case is valid.
	return codec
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
			case rewrite.fails(i):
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
