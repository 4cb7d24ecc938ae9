package diagnose

import (
	"math"

	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// This file suspects the choice of level.

func otherMipRule(t trial, offer offer) {
	if t.LODs == nil && t.Gradients == nil {
		return
	}
	offer(MipLevel, "the level of detail is ignored", t.with(func(c *cases.Case) { c.LODs, c.Gradients = nil, nil }))
	if rewritten := t.withSampler(func(s *sampler.Sampler) { s.MipFilter = sampler.Nearest + sampler.Linear - s.MipFilter }); rewritten.nearer(t) {
		offer(MipLevel, "the other mip filter is used", rewritten)
	}
	offer(MipLevel, "the sampler's clamps on the level are ignored", t.withSampler(func(s *sampler.Sampler) { s.ClampLOD, s.MinLOD, s.MaxLOD = false, 0, 0 }))
	for _, scale := range []float32{2, 0.5} {
		offer(MipLevel, "the level is off by one", t.with(func(c *cases.Case) {
			c.LODs = mapped(c.LODs, func(_ int, lod float32) float32 { return lod + float32(math.Log2(float64(scale))) })
			c.Gradients = mapped(c.Gradients, func(_ int, g [2]sampler.Coord) [2]sampler.Coord {
				for k := range 3 {
					g[0][k], g[1][k] = g[0][k]*scale, g[1][k]*scale
				}
				return g
			})
		}))
	}
}

func anyLevel(t trial, offer offer) {
	if t.LODs == nil && t.Gradients == nil {
		return
	}
	at := func(lod func(i int) float32) trial {
		return t.withSampler(func(s *sampler.Sampler) { s.ClampLOD, s.MinLOD, s.MaxLOD = false, 0, 0 }).with(func(c *cases.Case) {
			c.Gradients, c.LODs = nil, mapped(make([]float32, len(c.Coords)), func(i int, _ float32) float32 { return lod(i) })
		})
	}
	var rewrites []trial
	for eighths := range 8*max(t.Image.MipLevels, 1) - 7 {
		rewrites = append(rewrites, at(func(int) float32 { return float32(eighths) / 8 }))
	}
	// The reads that were right are put aside, since they have no explicit level to keep.
	failing := at(func(int) float32 { return 0 }).unsureOf(t.passes)
	anyOf(failing, offer, MipLevel, "another level, or blend of levels, is read", rewrites)
}
