package judge

import (
	"math"

	"github.com/climage/climage/internal/num"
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

// gradientLOD bounds the level of detail of read i. OpenCL gives no formula. OpenGL and Vulkan
// let a gradient's length be anything from its largest component to the sum of them all.
func (j *readJudge) gradientLOD(i int, at *place) Range {
	size := j.texels.levels[0].Size
	var length Range
	for _, g := range j.c.Gradients[i] {
		step := vector{float64(g[0]), float64(g[1]), float64(g[2])}
		if j.cube {
			sc, tc, m := at.direction.onFace(at.face)
			dsc, dtc, dm := step.onFace(at.face)
			step = vector{(dsc - sc*dm/m) / (2 * m), (dtc - tc*dm/m) / (2 * m)}
		}
		sum := 0.0
		for axis, n := range []int{size.X, size.Y, size.Z}[:j.axes] {
			texels := math.Abs(step[axis]) * float64(n)
			length.Lo, sum = max(length.Lo, texels), sum+texels
		}
		length.Hi = max(length.Hi, sum)
	}
	return Range{math.Log2(length.Lo), math.Log2(length.Hi)}
}
