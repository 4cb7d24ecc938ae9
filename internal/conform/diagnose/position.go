package diagnose

import (
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/sampler"
)

// This file suspects where in the image a read falls.

// withFloatCoords turns integer coordinates into the centres of their texels.
func (t trial) withFloatCoords() trial {
	if t.IntCoords == nil || t.Image.Type.IsCube() {
		return t
	}
	return t.with(func(c *cases.Case) {
		c.Coords = make([]sampler.Coord, len(c.IntCoords))
		for i, indices := range c.IntCoords {
			for k, index := range indices {
				c.Coords[i][k] = float32(index)
				if k < c.Image.Type.Axes() {
					c.Coords[i][k] += 0.5
				}
			}
		}
		c.IntCoords = nil
		if c.Sampler == nil {
			c.Sampler = &sampler.Sampler{Addressing: sampler.ClampToEdge}
		}
	})
}

// A position is where a read falls, in texels of the finer level that it takes.
type position struct {
	at, extent [3]float64
	face       image.Face
	// blends is set if it takes the next level as well.
	blends bool
}

// position needs float coordinates.
func (t trial) position(i int) (p position) {
	coord, extents := t.Coords[i], [3]int{t.Image.Width, t.Image.Height, t.Image.Depth}
	if t.Image.Type.IsCube() {
		p.face, coord[0], coord[1] = sampler.PreferZ.Project([3]float32(coord[:3]))
		extents[1] = extents[0]
	}
	level, blends := t.levelOf(i)
	for axis := range t.Image.Type.Axes() {
		p.at[axis], p.extent[axis] = float64(coord[axis]), float64(max(extents[axis]>>level, 1))
		if t.scales() {
			p.at[axis] *= p.extent[axis]
		}
	}
	p.blends = blends
	return p
}

// scales reports whether coordinates are scaled by the extent.
func (t trial) scales() bool {
	return t.Image.Type.IsCube() || t.Sampler != nil && t.Sampler.Normalized
}

// withPositions moves every read. move takes and gives texels.
func (t trial) withPositions(move func(axis int, u, n float64) float64) trial {
	t = t.withFloatCoords()
	// A direction cannot say "past the edge of this face", nor one coordinate suit two levels.
	lost := make([]bool, t.Accesses())
	return t.with(func(c *cases.Case) {
		c.Coords = mapped(c.Coords, func(i int, coord sampler.Coord) sampler.Coord {
			p := t.position(i)
			for axis := range c.Image.Type.Axes() {
				u := move(axis, p.at[axis], p.extent[axis])
				if t.scales() {
					u /= p.extent[axis]
				}
				coord[axis] = float32(u)
			}
			lost[i] = p.blends
			if c.Image.Type.IsCube() {
				const edge = 0x1p-12
				s, v := num.Clamp(coord[0], edge, 1-edge), num.Clamp(coord[1], edge, 1-edge)
				lost[i] = lost[i] || s != coord[0] || v != coord[1]
				*(*[3]float32)(coord[:3]) = sampler.Direction(p.face, s, v)
			}
			return coord
		})
	}).unsureOf(func(i int) bool { return lost[i] })
}

// pastAnEdge picks the reads that have a tap outside the image or the face, or may have within the tolerance.
func (t trial) pastAnEdge() func(i int) bool {
	reach := 1.0 / 128
	if s, _ := t.sampled(); s.Filter == sampler.Linear {
		reach += 0.5
	}
	floats := t.withFloatCoords()
	return func(i int) bool {
		if floats.Coords == nil {
			return t.borderWeight(i) > 0
		}
		p, reach := floats.position(i), reach
		if p.blends {
			reach *= 3 // A texel of the next level spans up to three.
		}
		for axis := range t.Image.Type.Axes() {
			if p.at[axis] < reach || p.at[axis] > p.extent[axis]-reach {
				return true
			}
		}
		return false
	}
}

// levelOf returns the finer level that read i takes, and whether it takes the next as well.
func (t trial) levelOf(i int) (level int, blends bool) {
	if t.LODs == nil && t.Gradients == nil {
		return 0, false
	}
	_, taps := t.trace(i)
	if len(taps) == 0 {
		return 0, false
	}
	return taps[0].Level, taps[0].Level != taps[len(taps)-1].Level
}

// signs lists the ways to move some of the axes: all together, then each alone, and then the rest.
func signs(axes int) [][3]float64 {
	var all [][3]float64
	for code := 1; code < [...]int{1, 3, 9, 27}[axes]; code++ {
		sign := [...]float64{0, 1, -1}
		all = append(all, [3]float64{sign[code%3], sign[code/3%3], sign[code/9]})
	}
	rank := func(s [3]float64) int {
		if math.Abs(s[0]+s[1]+s[2]) == float64(axes) {
			return 0
		}
		return int(math.Abs(s[0]) + math.Abs(s[1]) + math.Abs(s[2]))
	}
	slices.SortStableFunc(all, func(a, b [3]float64) int { return rank(a) - rank(b) })
	return all
}

// likelySigns is those of signs that move all axes together, or one alone.
func likelySigns(axes int) [][3]float64 {
	all := signs(axes)
	return all[:min(len(all), 2+2*axes)]
}

func (t trial) shifted(by float64, sign [3]float64) trial {
	return t.withPositions(func(axis int, u, _ float64) float64 { return u + by*sign[axis] })
}

func (t trial) describeShift(by float64, sign [3]float64) string {
	axes := sign[:t.Image.Type.Axes()]
	if slices.Min(axes) == slices.Max(axes) {
		return fmt.Sprintf("coordinates are off by %+g texel", by*sign[0])
	}
	var words []string
	for axis, s := range axes {
		if s != 0 {
			words = append(words, fmt.Sprintf("%+g texel along %c", by*s, "xyz"[axis]))
		}
	}
	return "coordinates are off by " + text.List(words)
}

func halfTexel(t trial, offer offer) {
	for _, sign := range signs(t.Image.Type.Axes()) {
		if t.Coords == nil || !offer(HalfTexelShift, t.describeShift(0.5, sign), t.shifted(0.5, sign)) {
			return
		}
	}
}

// smallShift tries every sixteenth of a texel, with a tolerance that covers the shifts between.
func smallShift(t trial, offer offer) {
	const step, summary = 1.0 / 16, "coordinates are off by less than half a texel"
	if t.Coords == nil {
		return
	}
	for _, sign := range likelySigns(t.Image.Type.Axes()) {
		for by := step; by < 0.5; by += step {
			// The specification leaves an unnormalized nearest read no tolerance.
			rewritten := t.shifted(by, sign).normalized()
			rewritten.tolerance = judge.Default()
			rewritten.tolerance.Position += step / 2
			if !offer(Coordinates, summary, rewritten) {
				return
			}
		}
	}
}

// normalized returns the same reads through a normalized sampler.
func (t trial) normalized() trial {
	if t.scales() {
		return t
	}
	return t.withPositions(func(_ int, u, n float64) float64 { return u / n }).withSampler(func(s *sampler.Sampler) { s.Normalized = true })
}

func otherCoordinates(t trial, offer offer) {
	for _, sign := range likelySigns(t.Image.Type.Axes()) {
		offer(Coordinates, t.describeShift(1, sign), t.shifted(1, sign))
	}
	for flipped := range t.Image.Type.Axes() {
		offer(Coordinates, "xyz"[flipped:flipped+1]+" runs backwards", t.withPositions(func(axis int, u, n float64) float64 {
			if axis == flipped {
				return n - u
			}
			return u
		}))
	}
	if t.Image.Type.Axes() >= 2 {
		offer(Coordinates, "x and y are swapped", t.withFloatCoords().with(func(c *cases.Case) {
			c.Coords = mapped(c.Coords, func(_ int, v sampler.Coord) sampler.Coord { return sampler.Coord{v[1], v[0], v[2], v[3]} })
		}))
	}
	if t.Coords != nil {
		otherScale(t, offer)
	}
}

func otherScale(t trial, offer offer) {
	if !t.scales() {
		offer(Coordinates, "unnormalized coordinates are taken to be normalized", t.withSampler(func(s *sampler.Sampler) { s.Normalized = true }))
		return
	}
	const lessOne = "normalized coordinates are scaled by the extent less one"
	offer(Coordinates, "normalized coordinates are not scaled", t.withPositions(func(_ int, u, n float64) float64 { return u / n }))
	offer(Coordinates, lessOne, t.withPositions(func(_ int, u, n float64) float64 { return u / n * (n - 1) }))
	offer(Coordinates, lessOne, t.withPositions(func(_ int, u, n float64) float64 { return u/n*(n-1) + 0.5 }))
}
