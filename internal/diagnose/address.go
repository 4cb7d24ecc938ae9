package diagnose

import (
	"fmt"
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/cases"
	"github.com/climage/climage/internal/judge"
	"github.com/climage/climage/internal/num"
	"github.com/climage/climage/sampler"
)

// This file suspects which texels a read takes.

func (t trial) extent(axis int) float32 {
	return float32([...]int{t.Image.Width, t.Image.Height, t.Image.Depth}[axis])
}

func (t trial) withSampler(edit func(s *sampler.Sampler)) trial {
	return t.with(func(c *cases.Case) {
		s := c.Sampler.WithDefaults()
		edit(&s)
		c.Sampler = &s
	})
}

// withFloatCoords turns integer coordinates into the centres of their texels.
func (t trial) withFloatCoords() trial {
	if t.IntCoords == nil || t.Image.Type.IsCube() {
		return t
	}
	return t.with(func(c *cases.Case) {
		c.Coords = make([]sampler.Coord, len(c.IntCoords))
		for i, indices := range c.IntCoords {
			for k, index := range indices {
				if c.Coords[i][k] = float32(index); k < c.Image.Type.Axes() {
					c.Coords[i][k] += 0.5
				}
			}
		}
		if c.IntCoords = nil; c.Sampler == nil {
			c.Sampler = &sampler.Sampler{Addressing: sampler.ClampToEdge}
		}
	})
}

// withPositions moves every read. move takes and gives texels, on the level that is read.
func (t trial) withPositions(move func(axis int, u, n float64) float64) trial {
	t = t.withFloatCoords()
	cube := t.Image.Type.IsCube()
	return t.with(func(c *cases.Case) {
		c.Coords = mapped(c.Coords, func(i int, coord sampler.Coord) sampler.Coord {
			level := 0
			if c.LODs != nil || c.Gradients != nil {
				if _, taps := t.trace(i); len(taps) > 0 {
					level = taps[0].Level
				}
			}
			face, s, v := sampler.PreferZ.Project([3]float32(coord[:3]))
			at := coord
			if cube {
				at = sampler.Coord{s, v}
			}
			for axis := range c.Image.Type.Axes() {
				n := float64(max(int(t.extent(axis))>>level, 1))
				if cube {
					n = float64(max(c.Image.Width>>level, 1))
				}
				scale := 1.0
				if cube || c.Sampler.Normalized {
					scale = n
				}
				at[axis] = float32(move(axis, float64(at[axis])*scale, n) / scale)
			}
			if cube {
				// A direction cannot say "past the edge of this face".
				direction := sampler.Direction(face, num.Clamp(at[0], 0, 1), num.Clamp(at[1], 0, 1))
				return sampler.Coord{direction[0], direction[1], direction[2], coord[3]}
			}
			return at
		})
	})
}

// shifts offers a shift either way, on all axes and then on each alone.
func shifts(t trial, offer offer, cause Cause, by float64) {
	for only := -1; only < t.Image.Type.Axes(); only++ {
		for _, shift := range []float64{by, -by} {
			summary := fmt.Sprintf("coordinates are off by %+g texel", shift)
			if only >= 0 {
				summary += " along " + "xyz"[only:only+1]
			}
			if !offer(cause, summary, t.withPositions(func(axis int, u, _ float64) float64 {
				if only < 0 || axis == only {
					u += shift
				}
				return u
			})) {
				return
			}
		}
	}
}

func halfTexel(t trial, offer offer) {
	if t.Coords != nil {
		shifts(t, offer, HalfTexelShift, 0.5)
	}
}

func otherCoordinates(t trial, offer offer) {
	if t.Image.Type.IsCube() {
		return
	}
	shifts(t, offer, Coordinates, 1)
	for flipped := range t.Image.Type.Axes() {
		offer(Coordinates, "xyz"[flipped:flipped+1]+" runs backwards", t.withPositions(func(axis int, u, n float64) float64 {
			if axis == flipped {
				return n - u
			}
			return u
		}))
	}
	if floats := t.withFloatCoords(); t.Image.Type.Axes() >= 2 {
		offer(Coordinates, "x and y are swapped", floats.with(func(c *cases.Case) {
			c.Coords = mapped(c.Coords, func(_ int, v sampler.Coord) sampler.Coord { return sampler.Coord{v[1], v[0], v[2], v[3]} })
		}))
	}
	s, ok := t.sampled()
	if !ok || t.Coords == nil {
		return
	}
	offer(Coordinates, "the sampler's choice of normalized coordinates is reversed", t.withSampler(func(s *sampler.Sampler) { s.Normalized = !s.Normalized }))
	if s.Normalized {
		const summary = "normalized coordinates are scaled by the extent less one"
		offer(Coordinates, summary, t.withPositions(func(_ int, u, n float64) float64 { return u / n * (n - 1) }))
		offer(Coordinates, summary, t.withPositions(func(_ int, u, n float64) float64 { return u/n*(n-1) + 0.5 }))
	}
}

func truncatedCoordinates(t trial, offer offer) {
	if s, ok := t.sampled(); ok && s.Filter == sampler.Nearest && s.Addressing == sampler.Clamp {
		offer(WrongAddressing, "negative coordinates are rounded toward zero, not down",
			t.withPositions(func(_ int, u, _ float64) float64 { return math.Trunc(u) + 0.5 }))
	}
}

func otherAddressing(t trial, offer offer) {
	s, ok := t.sampled()
	if !ok {
		return
	}
	for _, mode := range []sampler.Addressing{sampler.ClampToEdge, sampler.Clamp, sampler.Repeat, sampler.MirroredRepeat} {
		rewritten := t
		if (mode == sampler.Repeat || mode == sampler.MirroredRepeat) && !s.Normalized && !t.Image.Type.IsCube() {
			// These modes are defined for normalized coordinates alone.
			rewritten = t.withPositions(func(_ int, u, n float64) float64 { return u / n }).
				withSampler(func(s *sampler.Sampler) { s.Normalized = true })
		}
		if mode != s.Addressing {
			offer(WrongAddressing, fmt.Sprintf("the sampler acts as %v", mode), rewritten.withSampler(func(s *sampler.Sampler) { s.Addressing = mode }))
		}
	}
}

// anyAddressing claims that only reads which need the addressing mode are wrong.
func anyAddressing(t trial, offer offer) {
	if _, ok := t.sampled(); !ok {
		return
	}
	bordered := t.withSampler(func(s *sampler.Sampler) { s.Addressing = sampler.Clamp })
	rightInside := 0
	patched := t.withResults(func(i int, got formats.Color) formats.Color {
		if bordered.borderWeight(i) > 0 {
			got, _ = t.trace(i)
		} else {
			rightInside++
		}
		return got
	})
	if rightInside > 0 {
		offer(WrongAddressing, "reads that reach past an edge are wrong, and the others right", patched)
	}
}

func otherFilter(t trial, offer offer) {
	if s, ok := t.sampled(); ok && t.Coords != nil {
		other := sampler.Nearest + sampler.Linear - s.Filter
		offer(WrongFilter, fmt.Sprintf("the sampler acts as %v", other), t.withSampler(func(s *sampler.Sampler) { s.Filter = other }))
	}
}

func coarseFilter(t trial, offer offer) {
	t.tolerance = judge.Default()
	t.tolerance.Position = 1.0 / 8
	offer(FilterPrecision, "positions or weights are off by up to 1/8 texel", t)
}

func (t trial) withLayers(choose func(layer float64) float64) trial {
	at := t.Image.Type.Coords() - 1
	return t.with(func(c *cases.Case) {
		c.Coords = mapped(c.Coords, func(_ int, coord sampler.Coord) sampler.Coord {
			coord[at] = float32(choose(float64(coord[at])))
			return coord
		})
		c.IntCoords = mapped(c.IntCoords, func(_ int, coord [3]int) [3]int {
			coord[min(at, 2)] = int(choose(float64(coord[min(at, 2)])))
			return coord
		})
	})
}

func otherLayerRule(t trial, offer offer) {
	if !t.Image.Type.IsArray() {
		return
	}
	n := float64(t.Image.ArraySize)
	const scaled = "the layer is scaled as if it were normalized"
	for _, rule := range []struct {
		summary string
		choose  func(float64) float64
	}{
		{"a layer halfway between two is rounded up, not to even", func(l float64) float64 { return math.Floor(l + 0.5) }},
		{"a layer halfway between two is rounded down, not to even", func(l float64) float64 { return math.Ceil(l - 0.5) }},
		{"the layer is truncated, not rounded", math.Floor},
		{"the layer is rounded up", math.Ceil},
		{"the layer wraps around, and is not clamped", func(l float64) float64 { l = math.RoundToEven(l); return l - n*math.Floor(l/n) }},
		{scaled, func(l float64) float64 { return l * n }},
		{scaled, func(l float64) float64 { return math.Floor(l*n + 0.5) }},
		{scaled, func(l float64) float64 { return math.Floor(l * n) }},
		{scaled, func(l float64) float64 { return l * (n - 1) }},
		{"the layer is ignored", func(float64) float64 { return 0 }},
	} {
		offer(LayerIndex, rule.summary, t.withLayers(rule.choose))
	}
}

func anyLayer(t trial, offer offer) {
	if !t.Image.Type.IsArray() {
		return
	}
	var rewrites []trial
	for layer := range min(t.Image.ArraySize, 32) {
		rewrites = append(rewrites, t.withLayers(func(float64) float64 { return float64(layer) }))
	}
	anyOf(t, offer, LayerIndex, "another layer is read", rewrites)
}

func otherSeams(t trial, offer offer) {
	if s, ok := t.sampled(); ok && t.Image.Type.IsCube() {
		summary := "the filter crosses to the next face, though the sampler is not seamless"
		if s.Seamless {
			summary = "the filter stays on one face, though the sampler is seamless"
		}
		offer(CubeSeam, summary, t.withSampler(func(s *sampler.Sampler) { s.Seamless = !s.Seamless }))
		offer(CubeSeam, summary, t.withSampler(func(s *sampler.Sampler) { s.Seamless, s.Addressing = !s.Seamless, sampler.ClampToEdge }))
	}
}

// anyFace tries the cube's 48 symmetries, which give every face in every orientation.
func anyFace(t trial, offer offer) {
	if !t.Image.Type.IsCube() || t.Coords == nil {
		return
	}
	var rewrites []trial
	for _, axes := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		for signs := range 8 {
			rewrites = append(rewrites, t.with(func(c *cases.Case) {
				c.Coords = mapped(c.Coords, func(_ int, v sampler.Coord) sampler.Coord {
					turned := v
					for k, from := range axes {
						turned[k] = v[from] * float32(1-2*(signs>>k&1))
					}
					return turned
				})
			}))
		}
	}
	const summary = "another face is read, or the face is turned or mirrored"
	anyOf(t, offer, CubeFace, summary, rewrites)
	// Where the faces are stored wrongly, taps across a seam fit no single symmetry.
	if s, _ := t.sampled(); s.Seamless && s.Filter == sampler.Linear {
		perFace := t.withSampler(func(s *sampler.Sampler) { s.Seamless, s.Addressing = false, sampler.Clamp })
		var within []int
		for _, i := range t.result.Failed {
			if perFace.borderWeight(i) == 0 {
				within = append(within, i)
			}
		}
		if len(within) > 0 && len(within) < len(t.result.Failed) {
			t.Case = t.Only(within...)
			anyFace(t.judged(), offer)
		}
	}
}

func otherMipRule(t trial, offer offer) {
	if t.LODs == nil && t.Gradients == nil {
		return
	}
	offer(MipLevel, "the level of detail is ignored", t.with(func(c *cases.Case) { c.LODs, c.Gradients = nil, nil }))
	offer(MipLevel, "the other mip filter is used", t.withSampler(func(s *sampler.Sampler) { s.MipFilter = sampler.Nearest + sampler.Linear - s.MipFilter }))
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
	failing := at(func(int) float32 { return 0 })
	failing.result = t.result
	anyOf(failing, func(cause Cause, summary string, mixed trial) bool {
		mixed.Case = mixed.Only(t.result.Failed...)
		return offer(cause, summary, mixed)
	}, MipLevel, "another level, or blend of levels, is read", rewrites)
}
