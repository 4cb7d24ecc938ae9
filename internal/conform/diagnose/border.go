package diagnose

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/sampler"
)

// This file suspects the border color.

func borderOf(color [4]float64, margin float64) *[4]judge.Range {
	var border [4]judge.Range
	for k, v := range color {
		border[k] = judge.Range{Lo: v - margin, Hi: v + margin}
	}
	return &border
}

func (t trial) hasBorder() bool {
	s, ok := t.sampled()
	return ok && s.Addressing == sampler.Clamp && t.border == nil
}

// otherBorder tries every border of zeros and ones.
func otherBorder(t trial, offer offer) {
	for flips := 1; flips < 16 && t.hasBorder(); flips++ {
		border := judge.Numbers(t.codec().Border(), t.Image.Format.Class())
		var words []string
		for k, v := range border {
			// Alpha is the lowest bit, since it is the likeliest.
			if flips>>(3-k)&1 == 1 {
				border[k] = 1 - v
				words = append(words, mismatch(k, 1-v, v))
			}
		}
		rewritten := t
		rewritten.border = borderOf(border, 0)
		if !offer(BorderColor, "border "+strings.Join(words, ", "), rewritten) {
			return
		}
	}
}

// someBorder works the color out from the read that takes most of it.
func someBorder(t trial, offer offer) {
	if !t.hasBorder() || len(t.result.Failed) < significant {
		return
	}
	i := slices.MaxFunc(t.result.Failed, func(a, b int) int { return cmp.Compare(t.borderWeight(a), t.borderWeight(b)) })
	class, share := t.Image.Format.Class(), float64(t.borderWeight(i))
	if share < 0.25 {
		return
	}
	model, _ := t.trace(i)
	border, size := judge.Numbers(t.codec().Border(), class), 0.0
	for k := range border {
		border[k] += (judge.Numbers(t.Results[i], class)[k] - judge.Numbers(model, class)[k]) / share
		size = max(size, math.Abs(border[k]))
	}
	// A share below 1 is known only to the tolerance.
	t.border = borderOf(border, size*(1-share)/32)
	offer(BorderColor, "the border has another color", t)
}

func anyBorder(t trial, offer offer) {
	if t.hasBorder() {
		offerWrongOnly(t, offer, BorderColor, "reads that touch the border are wrong, and the others right", t.pastAnEdge())
	}
}
