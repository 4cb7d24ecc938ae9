package diagnose

import (
	"fmt"
	"math"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/sampler"
)

// This file suspects how taps are blended.

func otherFilter(t trial, offer offer) {
	if s, ok := t.sampled(); ok && t.Coords != nil {
		other := sampler.Nearest + sampler.Linear - s.Filter
		if rewritten := t.withSampler(func(s *sampler.Sampler) { s.Filter = other }); rewritten.nearer(t) {
			offer(WrongFilter, fmt.Sprintf("the sampler acts as %v", other), rewritten)
		}
	}
}

// nearer reports whether t predicts most failing reads better than before does. A filter brings a tolerance
// with it, and would otherwise explain any small error.
func (t trial) nearer(before trial) bool {
	class := t.Image.Format.Class()
	off := func(t trial, i int) (sum float64) {
		model, _ := t.trace(i)
		for k, v := range judge.Numbers(model, class) {
			sum += math.Abs(v - judge.Numbers(t.Results[i], class)[k])
		}
		return sum
	}
	better := 0
	for _, i := range before.result.Failed {
		if 2*off(t, i) < off(before, i) {
			better++
		}
	}
	return 2*better >= len(before.result.Failed)
}

// otherWeights moves each read to where the right weights are the wrong ones.
func otherWeights(t trial, offer offer) {
	if s, _ := t.sampled(); s.Filter != sampler.Linear || t.Coords == nil {
		return
	}
	try := func(summary string, wrong func(weight float64) float64) bool {
		return offer(FilterWeights, summary, t.withPositions(func(_ int, u, _ float64) float64 {
			cell := math.Floor(u - 0.5)
			return cell + 0.5 + wrong(u-0.5-cell)
		}))
	}
	try("the two taps' weights are swapped", func(a float64) float64 { return 1 - a })
	try("the taps are averaged, whatever their weights", func(float64) float64 { return 0.5 })
	for bits := 1; bits < 8; bits++ {
		steps := float64(int(1) << bits)
		summary := "weights have only " + text.Count(bits, "bit")
		if !try(summary, func(a float64) float64 { return math.Round(a*steps) / steps }) ||
			!try(summary, func(a float64) float64 { return math.Floor(a*steps) / steps }) {
			return
		}
	}
}

func coarseFilter(t trial, offer offer) {
	cause := Coordinates
	if s, _ := t.sampled(); s.Filter == sampler.Linear {
		cause = FilterWeights
	}
	t.tolerance = judge.Default()
	t.tolerance.Position = 1.0 / 8
	offer(cause, "positions or weights are off by up to 1/8 texel", t)
}
