package planar

import (
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/h100"
	"github.com/climage/climage/internal/simd"
)

// ReadLevel samples an image that is no cube at explicit levels of detail, which are floats.
func (r *Reader) ReadLevel(a *Access, lambdas []uint32, single func(lane int)) {
	if r.levels == nil {
		a.singly(0, single)
		return
	}
	a.inBlocks(func(s *scratch, lo, hi int) { r.readLevels(s, a, lo, lambdas[lo:hi]) }, single)
}

// ReadGradients samples it at the levels that gradients ask for. Each has a column for each axis.
func (r *Reader) ReadGradients(a *Access, dx, dy [][]uint32, single func(lane int)) {
	if r.levels == nil {
		a.singly(0, single)
		return
	}
	a.inBlocks(func(s *scratch, lo, hi int) {
		lambdas := s.lambdas[:hi-lo]
		r.findLambdas(simd.View[float32](lambdas), a.Coords[:r.axes], dx[:r.axes], dy[:r.axes], lo)
		r.readLevels(s, a, lo, lambdas)
	}, single)
}

// findLambdas finds the levels of detail of the lanes from lo on.
func (r *Reader) findLambdas(lambdas []float32, coords, dx, dy [][]uint32, lo int) {
	// The H100 takes a gradient in 3D as a difference of coordinates.
	byGradientAlone := r.unit == nil || r.axes < 3
	for i := range lambdas {
		lane := lo + i
		switch {
		case i > 0 && byGradientAlone && repeats(dx, lane) && repeats(dy, lane):
			lambdas[i] = lambdas[i-1]
		case r.unit != nil:
			c, alongX, alongY := Floats(coords, lane), Floats(dx, lane), Floats(dy, lane)
			lambdas[i] = r.unit.Lambda(&c, &alongX, &alongY)
		default:
			lambdas[i] = float32(num.Log2(max(r.stepSquared(dx, lane), r.stepSquared(dy, lane))) / 2)
		}
	}
}

// Floats returns one lane of up to four columns.
func Floats(columns [][]uint32, lane int) (c h100.Coord) {
	for i, column := range columns {
		c[i] = math.Float32frombits(column[lane])
	}
	return c
}

// repeats reports whether a lane of some columns is like the one before.
func repeats(columns [][]uint32, lane int) bool {
	for _, column := range columns {
		if column[lane] != column[lane-1] {
			return false
		}
	}
	return true
}

// stepSquared returns the squared length of a gradient, in texels of level 0.
func (r *Reader) stepSquared(gradient [][]uint32, lane int) (sum float64) {
	for k, column := range gradient {
		texels := float64(math.Float32frombits(column[lane])) * float64(r.levels[0].axes[k].size)
		sum += float64(texels * texels)
	}
	return sum
}

// selectLevel returns the first level to read, and the weight of the next as the filter takes it.
func (r *Reader) selectLevel(lambda float32) (level int, next uint32) {
	if r.unit != nil {
		level, share := r.unit.SelectLevel(lambda)
		return level, uint32(share)
	}
	s, last := &r.sampler, float32(len(r.levels)-1)
	lambda = num.Saturate(lambda, 0, last)
	if s.ClampLOD {
		lambda = num.Clamp(num.Clamp(lambda, s.MinLOD, s.MaxLOD), 0, last)
	}
	level = int(lambda)
	fraction := lambda - float32(level)
	switch {
	case s.MipLinear && fraction > 0:
		return level, math.Float32bits(fraction)
	case fraction > 0.5:
		return level + 1, 0
	}
	return level, 0
}

// A group is the lanes that read the same levels: twice the first, and 1 more if also the next.
type group = uint8

const groups = 2 * 32

// readLevels reads the block at lane lo, a group at a time.
func (r *Reader) readLevels(s *scratch, a *Access, lo int, lambdas []uint32) {
	var groupOf [block]group
	var counts [groups]uint16
	for i, lambda := range lambdas {
		if i > 0 && lambda == lambdas[i-1] {
			groupOf[i], s.next[i] = groupOf[i-1], s.next[i-1]
		} else {
			level, next := r.selectLevel(math.Float32frombits(lambda))
			groupOf[i], s.next[i] = group(2*level)+group(min(next, 1)), next
		}
		counts[groupOf[i]]++
	}
	n := len(lambdas)
	coords, color := cut(&s.from, a.Coords[:r.coords], lo, lo+n), cut(&s.to, a.Color[:], lo, lo+n)
	if int(counts[groupOf[0]]) == n {
		r.readGroup(s, color, groupOf[0], coords, s.next[:n])
		return
	}

	// A counting sort lists the lanes by group.
	var lanes [block]uint16
	var ends [groups]uint16
	for g := 1; g < groups; g++ {
		ends[g] = ends[g-1] + counts[g-1]
	}
	for lane, g := range groupOf[:n] {
		lanes[ends[g]] = uint16(lane)
		ends[g]++
	}
	for g, end := range &ends {
		if counts[g] > 0 {
			r.readGathered(s, color, group(g), coords[:r.coords], lanes[end-counts[g]:end])
		}
	}
}

// readGathered reads some lanes of a block, all of one group.
func (r *Reader) readGathered(s *scratch, color *columns, g group, coords [][]uint32, lanes []uint16) {
	n := (len(lanes) + vector - 1) &^ (vector - 1)
	gather := func(dst *plane, src []uint32) []uint32 {
		for i := range n {
			dst[i] = src[lanes[min(i, len(lanes)-1)]]
		}
		return dst[:n]
	}
	var gathered, results columns
	for k, column := range coords {
		gathered[k] = gather(&s.coords[k], column)
	}
	for i, column := range color {
		if column != nil {
			results[i] = s.results[i][:n]
		}
	}

	left := s.left
	s.left = laneSet{}
	r.readGroup(s, &results, g, &gathered, gather(&s.gatheredNext, s.next[:]))
	for i, column := range color {
		for k := 0; k < len(lanes) && column != nil; k++ {
			column[lanes[k]] = results[i][k]
		}
	}
	for k := 0; k < len(lanes) && s.left != (laneSet{}); k++ {
		if s.left.has(k) {
			left.add(int(lanes[k]))
		}
	}
	s.left = left
}

// readGroup reads lanes that are all of one group. next has the weights of the second level.
func (r *Reader) readGroup(s *scratch, color *columns, g group, coords *columns, next []uint32) {
	levels := r.levels[g/2:][:1+g%2]
	for i := range levels {
		levels[i].locate(r.stages, s, &s.located[i], coords)
	}
	switch {
	case r.unit != nil && r.sampler.MipLinear && len(r.levels) > 1:
		r.blendLevelsH100(s, color, levels, next)
	case len(levels) == 1:
		r.sample(s, color, &levels[0], &s.located[0])
	default:
		r.blendLevels(s, color, levels, next)
	}
}

func (r *Reader) blendLevels(s *scratch, color *columns, levels []grid, next []uint32) {
	for level := range levels {
		var own columns
		for i, column := range color {
			if column != nil {
				own[i] = s.colors[4*level+i][:len(next)]
			}
		}
		r.sample(s, &own, &levels[level], &s.located[level])
	}
	fractions := &s.located[0].fractions
	copy(fractions[0][:], next)
	for i, column := range color {
		if column != nil {
			r.stages.filter[fromWord][1](column, s.colors[i:], 4, fractions, nil)
		}
	}
}

// blendLevelsH100 passes the taps through the blender even if one has all the weight, as the GPU does.
func (r *Reader) blendLevelsH100(s *scratch, color *columns, levels []grid, next []uint32) {
	first := s.colors[0][:len(next)]
	for i, share := range next {
		first[i] = weightOne - share
	}
	quads := 0
	for level, share := range [][]uint32{first, next}[:len(levels)] {
		quads = r.addQuads(s, quads, &levels[level], &s.located[level], share)
	}
	r.blendQuads(s, color, quads)
	r.format.fillConstants(color)
}
