package sampler

import (
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
)

// Ties says which face a direction takes when two of its components are equally large.
type Ties uint8

// The tie rules.
const (
	PreferZ Ties = iota // z, then y, then x: the reference, NVIDIA's GPUs and Vulkan's advice
	PreferX             // x, then y, then z
)

var tieNames = text.Enum[Ties]{Kind: "tie rule", Names: map[Ties]string{PreferZ: "zyx", PreferX: "xyz"}}

// String lists the axes from the most preferred: "zyx" or "xyz".
func (r Ties) String() string { return tieNames.String(r) }

// signedAxis is one of ±x, ±y and ±z.
type signedAxis struct{ axis, sign int }

// frames gives, for each face, the direction that it looks in and those in which s and t grow.
var frames = [image.Faces]struct{ major, s, t signedAxis }{
	image.PositiveX: {signedAxis{0, +1}, signedAxis{2, -1}, signedAxis{1, -1}},
	image.NegativeX: {signedAxis{0, -1}, signedAxis{2, +1}, signedAxis{1, -1}},
	image.PositiveY: {signedAxis{1, +1}, signedAxis{0, +1}, signedAxis{2, +1}},
	image.NegativeY: {signedAxis{1, -1}, signedAxis{0, +1}, signedAxis{2, -1}},
	image.PositiveZ: {signedAxis{2, +1}, signedAxis{0, +1}, signedAxis{1, -1}},
	image.NegativeZ: {signedAxis{2, -1}, signedAxis{0, -1}, signedAxis{1, -1}},
}

type component interface{ int | float32 | float64 }

// along returns the part of v along a signed axis.
func along[T component](v [3]T, a signedAxis) T {
	if a.sign < 0 {
		return -v[a.axis]
	}
	return v[a.axis]
}

// compose returns the vector with the given parts in a face's frame.
func compose[T component](f image.Face, major, s, t T) (v [3]T) {
	frame := frames[f]
	v[frame.major.axis] = major * T(frame.major.sign)
	v[frame.s.axis] = s * T(frame.s.sign)
	v[frame.t.axis] = t * T(frame.t.sign)
	return v
}

// faceOf returns the face of v's largest component.
func faceOf[T component](v [3]T, ties Ties) image.Face {
	major := 0
	for axis := 1; axis < 3; axis++ {
		m, best := max(v[axis], -v[axis]), max(v[major], -v[major])
		if m > best || m == best && ties == PreferZ {
			major = axis
		}
	}
	if v[major] < 0 {
		return image.Face(2*major + 1)
	}
	return image.Face(2 * major)
}

// Project returns the face that a direction points at, and the normalized coordinates on it.
// They may be NaN for a zero or non-finite direction, which is undefined.
func (r Ties) Project(direction [3]float32) (face image.Face, s, t float32) {
	face = faceOf(direction, r)
	frame := &frames[face]
	m := along(direction, frame.major)
	return face, float32((along(direction, frame.s)/m + 1) / 2), float32((along(direction, frame.t)/m + 1) / 2)
}

// Direction is the inverse of [Ties.Project]. Its largest component is ±1 for s and t in [0, 1].
// An invalid face gives the zero direction.
func Direction(face image.Face, s, t float32) [3]float32 {
	if face < 0 || face >= image.Faces {
		return [3]float32{}
	}
	return compose(face, 1, float32(2*s)-1, float32(2*t)-1)
}

// projectStep returns how far s and t move for a small change of the direction: the quotient rule.
func (r Ties) projectStep(direction [3]float32, step [3]float64) (ds, dt float64) {
	frame := &frames[faceOf(direction, r)]
	m, dm := float64(along(direction, frame.major)), along(step, frame.major)
	derive := func(a signedAxis) float64 {
		return (float64(along(step, a)*m) - float64(float64(along(direction, a))*dm)) / (2 * m * m)
	}
	return derive(frame.s), derive(frame.t)
}

// crossSeam moves a tap that lies one texel past the edge of its n×n face to the neighbouring
// face. It reports false for a tap past two edges, where there is no texel.
func crossSeam(p image.Point, n int) (image.Point, bool) {
	pastS, pastT := uint(p.X) >= uint(n), uint(p.Y) >= uint(n)
	if pastS == pastT {
		return p, !pastS
	}
	// In half texels from the cube's centre, texel centres are whole numbers up to ±(n−1). With
	// the old face pulled in to n−1, the axis that was overstepped is the largest.
	face := p.Z % image.Faces
	v := compose(image.Face(face), n-1, 2*p.X+1-n, 2*p.Y+1-n)
	next := faceOf(v, PreferZ)
	frame := &frames[next]
	return image.Point{X: (along(v, frame.s) + n - 1) / 2, Y: (along(v, frame.t) + n - 1) / 2, Z: p.Z - face + int(next)}, true
}
