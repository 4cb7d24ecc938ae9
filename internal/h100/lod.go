package h100

import (
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/sampling"
)

// SelectLevel returns the first level to read at a level of detail, and the weight of the next.
func (u *Unit) SelectLevel(lambda float32) (level int, next int32) {
	fixed, s := toFixed(lambda, WeightBits), &u.sampler
	if s.ClampLOD {
		fixed = num.Clamp(fixed, toFixed(s.MinLOD, WeightBits), toFixed(s.MaxLOD, WeightBits))
	}
	fixed = num.Clamp(fixed, 0, int64(len(u.levels)-1)*one)
	if !s.MipLinear {
		return int((fixed + one/2) >> WeightBits), 0
	}
	return int(fixed >> WeightBits), int32(fixed & (one - 1))
}

// step is a gradient in texels of level 0.
type step [3]shortFloat

// endless is a length that selects the last level.
var endless = shortFloat{1 << (shortBits - 1), 128}

// Lambda returns the level of detail that two gradients at c ask for.
func (u *Unit) Lambda(c, alongX, alongY *Coord) float32 {
	dx, xCrosses := u.step(c, alongX)
	dy, yCrosses := u.step(c, alongY)
	longest := dx.length().max(dy.length())
	// Steps onto other faces of a cube share no frame, so they have no diagonals.
	if !xCrosses && !yCrosses {
		longest = longest.max(diagonal(dx, dy, 1)).max(diagonal(dx, dy, -1))
	}
	return float32(longest.log2()) / one
}

// step returns a gradient in texels, and whether it crosses onto another face.
func (u *Unit) step(c, gradient *Coord) (s step, crosses bool) {
	size := u.levels[0].Size
	// The instruction takes no gradients with three components. The driver has a neighbouring
	// thread read at the coordinate plus the gradient, and the unit subtracts the two.
	from, to := [3]float32(c[:3]), [3]float32{c[0] + gradient[0], c[1] + gradient[1], c[2] + gradient[2]}
	switch {
	case u.cube:
		return cubeStep(normalize(from), normalize(to), size.X)
	case u.axes == 3:
		return step{difference(from[0], to[0], size.X), difference(from[1], to[1], size.Y), difference(from[2], to[2], size.Z)}, false
	case u.axes == 2:
		s[1] = widen(gradient[1]).times(size.Y)
	}
	s[0] = widen(gradient[0]).times(size.X)
	return s, false
}

// difference returns (to − from)·n. The subtractor takes any number from 2^97 up for an overflow.
func difference(from, to float32, n int) shortFloat {
	if max(from, -from) >= 0x1p97 {
		return endless
	}
	return widen(to).add(widen(-from), 24).times(n)
}

// cubeStep returns the step between two normalized directions on a cube of width n. Around an
// edge, it is the sum of the ways to that edge on the two faces.
func cubeStep(from, to [3]float32, n int) (s step, crosses bool) {
	face, other := faceOf(from), faceOf(to)
	if other == face^1 {
		return step{endless}, true
	}
	frame, beyond := &sampling.Frames[face], sampling.Frames[other].Major
	for i, a := range [2]sampling.SignedAxis{frame.S, frame.T} {
		s[i] = difference(from[a.Axis], to[a.Axis], n)
		if other != face && a.Axis == beyond.Axis {
			s[i] = difference(sampling.Along(from, beyond), 1, n).add(difference(sampling.Along(to, frame.Major), 1, n), shortBits)
		}
		s[i].e-- // A face is 2 wide.
	}
	return s, other != face
}

// length counts a vector whose components are a ≥ b ≥ c as a + 11b/32 + c/4 long.
func (s step) length() shortFloat {
	a, b, c := s.sorted()
	return a.add(b.scale(11, 4, 5).add(c.scale(1, 0, 2), shortBits), shortBits)
}

// diagonal returns the length of dx ± dy, times 11/16 for 1/√2.
func diagonal(dx, dy step, sign int64) shortFloat {
	for axis := range dx {
		dx[axis] = dx[axis].add(shortFloat{sign * dy[axis].m, dy[axis].e}, shortBits)
	}
	a, b, c := dx.sorted()
	return a.scale(11, 4, 4).add(b.scale(121, 32, 9).add(c.scale(11, 4, 6), shortBits), shortBits)
}

// sorted returns the magnitudes of the components, the largest first.
func (s step) sorted() (a, b, c shortFloat) {
	for i := range s {
		s[i].m = max(s[i].m, -s[i].m)
	}
	for _, i := range [3]int{0, 1, 0} {
		if s[i].less(s[i+1]) {
			s[i], s[i+1] = s[i+1], s[i]
		}
	}
	return s[0], s[1], s[2]
}
