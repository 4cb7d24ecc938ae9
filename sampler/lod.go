package sampler

import (
	"math"

	"github.com/climage/climage/internal/base/num"
)

// LOD is the level of detail that a read asks for. The zero value reads level 0, whatever the
// sampler's clamps, as a built-in with no level argument does.
type LOD struct {
	kind   lodKind
	level  float32
	dx, dy Coord
}

type lodKind uint8

const (
	lodBase lodKind = iota
	lodExplicit
	lodGradients
)

// AtLevel asks for an explicit level of detail, which may be fractional.
func AtLevel(level float32) LOD { return LOD{kind: lodExplicit, level: level} }

// Gradients asks for the level at which the longer of two steps spans one texel. The steps are
// in normalized coordinates or, for cubes, changes of the direction.
func Gradients(dx, dy Coord) LOD { return LOD{kind: lodGradients, dx: dx, dy: dy} }

// selectLevel returns the first level to read, and the weight of the next. cl_khr_mipmap_image
// (OpenCL C 6.15.15.2) gives the clamps and the two mip filters. It has no formula for gradients,
// so that is OpenGL's.
func (t *Texture) selectLevel(c *Coord, lod *LOD) (level int, weight float32) {
	if lod.kind == lodBase {
		return 0, 0
	}
	lambda := lod.level
	if lod.kind == lodGradients {
		// Half the logarithm of the square saves a root.
		lambda = float32(num.Log2(max(t.stepSquared(c, lod.dx), t.stepSquared(c, lod.dy))) / 2)
	}
	last := float32(len(t.levels) - 1)
	lambda = num.Saturate(lambda, 0, last)
	if s := &t.sampler; s.ClampLOD {
		lambda = num.Clamp(num.Clamp(lambda, s.MinLOD, s.MaxLOD), 0, last)
	}
	if t.sampler.MipFilter == Nearest {
		// A tie goes to the finer level, as in OpenGL and Vulkan.
		return int(math.Ceil(float64(lambda)+0.5)) - 1, 0
	}
	return t.arithmetic.split(lambda)
}

// stepSquared returns the squared length of a gradient, in texels of level 0.
func (t *Texture) stepSquared(c *Coord, gradient Coord) float64 {
	step := [3]float64{float64(gradient[0]), float64(gradient[1]), float64(gradient[2])}
	if t.cube {
		step[0], step[1] = t.arithmetic.CubeTies.projectStep([3]float32(c[:3]), step)
	}
	size := t.levels[0].Size
	sum := 0.0
	for axis, n := range []int{size.X, size.Y, size.Z}[:t.axes] {
		texels := step[axis] * float64(n)
		sum += float64(texels * texels)
	}
	return sum
}
