package judge

import (
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/sampler"
)

// levelChoice is one level, or its blend with the next.
type levelChoice struct {
	level int
	// weight is the range of the next level's weight, and at its value for the report.
	weight Range
	at     float64
}

// levelChoices appends every choice of levels that a device may make for read i.
func (j *readJudge) levelChoices(choices []levelChoice, i int, at *place) []levelChoice {
	if j.c.LODs == nil && j.c.Gradients == nil {
		return append(choices, levelChoice{})
	}
	var lambda Range
	if j.c.LODs != nil {
		lod := float64(j.c.LODs[i])
		lambda = Range{lod, lod}
	} else {
		lambda = j.gradientLOD(i, at)
	}
	last := float64(len(j.texels.levels) - 1)
	s := j.c.Sampler
	hold := func(lod float64) float64 {
		if s.ClampLOD {
			lod = num.Clamp(lod, float64(s.MinLOD), float64(s.MaxLOD))
		}
		return num.Clamp(lod, 0, last)
	}
	// A whole level needs no fraction bits, so it gets no tolerance.
	reach := j.tolerance.LOD + 64*epsilon
	if j.c.LODs == nil {
		lambda = Range{lambda.Lo - reach, lambda.Hi + reach}
	}
	lambda = Range{hold(lambda.Lo), hold(lambda.Hi)}
	middle := (lambda.Lo + lambda.Hi) / 2
	if lambda.Lo != math.Floor(lambda.Lo) {
		lambda.Lo = max(lambda.Lo-reach, math.Floor(lambda.Lo))
	}
	if lambda.Hi != math.Ceil(lambda.Hi) {
		lambda.Hi = min(lambda.Hi+reach, math.Ceil(lambda.Hi))
	}

	if s.MipFilter != sampler.Linear || lambda.Lo == lambda.Hi {
		for level := math.Ceil(lambda.Lo - 0.5); level <= lambda.Hi+0.5; level++ {
			choices = append(choices, levelChoice{level: int(max(level, 0))})
		}
		return choices
	}
	for level := math.Floor(lambda.Lo); level < lambda.Hi; level++ {
		weight := Range{max(lambda.Lo-level, 0), min(lambda.Hi-level, 1)}
		choices = append(choices, levelChoice{int(level), weight, num.Clamp(middle-level, 0, 1)})
	}
	return choices
}

// gradientLOD bounds the level of detail of read i. OpenCL gives no formula. Vulkan lets a
// gradient's length be anything from its largest component to √2 times the sum of them all.
func (j *readJudge) gradientLOD(i int, at *place) Range {
	var longest Range
	for _, g := range j.c.Gradients[i] {
		length := j.gradientLength(vector{float64(g[0]), float64(g[1]), float64(g[2])}, at)
		longest = Range{max(longest.Lo, length.Lo), max(longest.Hi, length.Hi)}
	}
	return Range{math.Log2(longest.Lo), math.Log2(math.Sqrt2 * longest.Hi)}
}

// gradientLength spans the largest component of a gradient, in texels, and the sum of them all.
// A texture unit may take the gradient as it does between pixels: as the difference of two
// float32 coordinates, which on a cube lie on its surface.
func (j *readJudge) gradientLength(g vector, at *place) Range {
	size := j.texels.levels[0].Size
	if !j.cube {
		extents := vector{float64(size.X), float64(size.Y), float64(size.Z)}
		clear(extents[j.axes:])
		return lengthRange(g, at.coord, extents)
	}
	from, n := at.direction, float64(size.X)/2
	to := vector{from[0] + g[0], from[1] + g[1], from[2] + g[2]}
	if !to.divisible() {
		return Range{0, math.Inf(1)}
	}
	sc, tc, m := from.onFace(at.face)
	dsc, dtc, dm := g.onFace(at.face)
	derivative := vector{(dsc - sc*dm/m) / m, (dtc - tc*dm/m) / m}
	var difference vector
	for axis := range difference {
		difference[axis] = to[axis]/to.largest() - from[axis]/from.largest()
	}
	// Each direction is rounded twice more when it is divided.
	extents := vector{n, n, n}
	return lengthRange(derivative, vector{}, extents).join(lengthRange(difference, vector{4, 4, 4}, extents))
}

// lengthRange bounds the largest component and the sum of a step, scaled by the extents, whose
// ends have been rounded to float32 at the magnitudes in from.
func lengthRange(step, from, extents vector) (length Range) {
	for axis, n := range extents {
		part, rounding := math.Abs(step[axis]), epsilon*math.Abs(from[axis])
		length = Range{max(length.Lo, (part-rounding)*n), length.Hi + (part+rounding)*n}
	}
	return length
}
