package judge

import (
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// place is where a read falls once its face and layer are chosen.
type place struct {
	coord vector
	slice int
	// zOffset moves the read along z, in texels.
	zOffset float64
	border  *ranges
	// direction and face are set for cubes.
	direction vector
	face      image.Face
}

// candidate is one choice of interval on every axis of one level, with the values that it allows.
type candidate struct {
	level     int
	intervals [3]interval
	// blend bounds the filter's exact result, and hull the taps themselves.
	blend, hull ranges
	// nominal marks the candidate that the coordinates themselves lie in.
	nominal bool
	// border is set if a tap lies outside the image, and weighted if that tap has any weight at the very coordinates.
	border, weighted bool
}

// weight returns the share of tap i at the very coordinates, where the filter blends over some axes.
func (c *candidate) weight(i, axes int) float64 {
	weight := 1.0
	for axis, in := range c.intervals[:axes] {
		if i>>axis&1 == 0 {
			weight *= 1 - in.at
		} else {
			weight *= in.at
		}
	}
	return weight
}

// candidates appends every candidate of a read on one level.
func (s *search) candidates(list []candidate, at *place, level int) []candidate {
	size := s.texels.levels[level].Size
	extents, offsets := [3]int{size.X, size.Y, size.Z}, [3]float64{2: at.zOffset}
	for axis := range s.intervalsOn {
		intervals := s.intervalsOn[axis][:0]
		if axis < s.axes {
			intervals = s.intervals(intervals, at.coord[axis], offsets[axis], extents[axis])
		} else {
			intervals = append(intervals, interval{index: [2]int{at.slice * (axis - 1)}, nominal: true})
		}
		s.intervalsOn[axis] = intervals
	}
	for _, z := range s.intervalsOn[2] {
		for _, y := range s.intervalsOn[1] {
			for _, x := range s.intervalsOn[0] {
				list = append(list, candidate{level: level, intervals: [3]interval{x, y, z}, nominal: x.nominal && y.nominal && z.nominal})
				s.bound(&list[len(list)-1], at.border)
			}
		}
	}
	return list
}

// locate says where tap i of a candidate comes from. Bit k of i picks its index on axis k.
func (j *readJudge) locate(c *candidate, i int) (image.Point, sampler.TapKind) {
	p := image.Point{X: c.intervals[0].index[i&1], Y: c.intervals[1].index[i>>1&1], Z: c.intervals[2].index[i>>2&1]}
	level := &j.texels.levels[c.level]
	switch n := level.Size.X; {
	case level.Contains(p):
		return p, sampler.TapTexel
	case !j.seamless:
		return p, sampler.TapBorder
	case (p.X < 0 || p.X >= n) && (p.Y < 0 || p.Y >= n):
		return p, sampler.TapCorner
	default:
		return acrossSeam(p, n), sampler.TapTexel
	}
}

// bound fills in the values that a candidate allows.
func (s *search) bound(c *candidate, border *ranges) {
	taps := s.taps[:1<<s.blended]
	corner := -1
	for i := range taps {
		switch p, kind := s.locate(c, i); kind {
		case sampler.TapTexel:
			s.texels.read(&taps[i], c.level, p)
		case sampler.TapBorder:
			taps[i], c.border = *border, true
			c.weighted = c.weighted || c.weight(i, s.blended) > 0
		default:
			corner = i
		}
	}
	if corner >= 0 {
		// Only three texels meet at a cube's corner, and the fourth tap may be any mix of them.
		for k := range taps[corner] {
			taps[corner][k] = taps[corner^1][k].join(taps[corner^2][k]).join(taps[corner^3][k])
		}
	}
	c.hull = taps[0]
	for i := 1; i < len(taps); i++ {
		for k := range c.hull {
			c.hull[k] = c.hull[k].join(taps[i][k])
		}
	}
	c.blend = c.hull
	if s.blended > 0 {
		extremes(&c.blend, taps, c.intervals[:s.blended])
	}
}

// extremes bounds the blend of taps over the box of the intervals' weights. The blend is linear in
// each weight, so its extremes lie at the corners of the box.
func extremes(out *ranges, taps []ranges, intervals []interval) {
	last := len(intervals) - 1
	weight := intervals[last].weight
	if last == 0 {
		blendBetween(out, &taps[0], &taps[1], weight)
		return
	}
	var folded [4]ranges
	var other ranges
	half := len(taps) / 2
	for end, w := range [2]float64{weight.Lo, weight.Hi} {
		for i := range half {
			for k := range folded[i] {
				folded[i][k] = lerp(taps[i][k], taps[half+i][k], w)
			}
		}
		if end == 0 {
			extremes(out, folded[:half], intervals[:last])
		} else {
			extremes(&other, folded[:half], intervals[:last])
		}
	}
	for k := range out {
		out[k] = out[k].join(other[k])
	}
}

// blendBetween bounds the blend of a and b over a range of b's weight.
func blendBetween(out, a, b *ranges, weight Range) {
	for k := range out {
		out[k] = lerp(a[k], b[k], weight.Lo).join(lerp(a[k], b[k], weight.Hi))
	}
}

func lerp(a, b Range, w float64) Range { return Range{(1-w)*a.Lo + w*b.Lo, (1-w)*a.Hi + w*b.Hi} }
