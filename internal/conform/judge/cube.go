package judge

import (
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
)

type vector [3]float64

func (v vector) largest() float64 { return max(math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])) }

// divisible reports whether a device that flushes denormals can divide a direction by its largest component.
func (v vector) divisible() bool {
	return num.MinNormal <= v.largest() && v.largest() <= 1/num.MinNormal
}

// onFace returns v's parts along a face's s and t, and toward the face.
func (v vector) onFace(face image.Face) (sc, tc, m float64) {
	x, y, z := v[0], v[1], v[2]
	switch face {
	case image.PositiveX:
		return -z, -y, x
	case image.NegativeX:
		return z, -y, -x
	case image.PositiveY:
		return x, z, y
	case image.NegativeY:
		return x, -z, -y
	case image.PositiveZ:
		return x, -y, z
	}
	return -x, -y, -z
}

// fromFace undoes onFace. That map is a rotation or a reflection, so its inverse is its transpose.
func fromFace(face image.Face, sc, tc, m float64) (v vector) {
	for axis := range v {
		var unit vector
		unit[axis] = 1
		s, t, toward := unit.onFace(face)
		v[axis] = s*sc + t*tc + toward*m
	}
	return v
}

// project returns v's normalized coordinates on a face, and whether they lie on it, or past its
// edges by at most margin.
func (v vector) project(face image.Face, margin float64) (s, t float64, ok bool) {
	sc, tc, m := v.onFace(face)
	limit := m * (1 + 2*margin)
	return (sc/m + 1) / 2, (tc/m + 1) / 2, m > 0 && math.Abs(sc) <= limit && math.Abs(tc) <= limit
}

// acrossSeam returns the texel that a tap past one edge of its n×n face points at.
func acrossSeam(p image.Point, n int) image.Point {
	size := float64(n)
	face := image.Face(p.Z % image.Faces)
	v := fromFace(face, (2*float64(p.X)+1)/size-1, (2*float64(p.Y)+1)/size-1, 1)
	for next := range image.Face(image.Faces) {
		if s, t, ok := v.project(next, 0); ok {
			return image.Point{X: num.Clamp(int(s*size), 0, n-1), Y: num.Clamp(int(t*size), 0, n-1), Z: p.Z - int(face) + int(next)}
		}
	}
	return p // Unreachable: every direction has a face.
}
