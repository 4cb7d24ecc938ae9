package seeded

import (
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// span is the taps of one axis, and the second one's weight.
type span struct {
	taps   [2]int
	weight float64
}

func (r *reader) span(axis int, u float64, n int) span {
	if r.Normalized || r.c.Image.Type.IsCube() {
		u *= float64(n)
	}
	if r.position != nil && r.c.Coords != nil {
		u = r.position(r, axis, u, float64(n))
	}
	mode := r.Addressing
	if r.mode != nil && r.c.Sampler != nil {
		mode = r.mode(axis, mode)
	}
	if mode == sampler.Repeat || mode == sampler.MirroredRepeat {
		u = math.Mod(u, 2*float64(n))
	}
	var s span
	if r.Filter == sampler.Linear {
		u -= 0.5
		s.weight = u - math.Floor(u)
		if r.weight != nil {
			s.weight = r.weight(s.weight)
		}
	}
	for k := range s.taps {
		switch i := whole(u) + k; {
		case r.Seamless && r.Filter == sampler.Linear:
			s.taps[k] = i
		case r.Seamless:
			s.taps[k] = address(sampler.ClampToEdge, i, n)
		case r.index != nil:
			s.taps[k] = r.index(mode, i, n, address(mode, i, n))
		default:
			s.taps[k] = address(mode, i, n)
		}
	}
	return s
}

// address works on whole indices, as a texture unit does.
func address(mode sampler.Addressing, i, n int) int {
	switch mode {
	case sampler.ClampToEdge:
		return max(0, min(i, n-1))
	case sampler.Repeat:
		return (i%n + n) % n
	case sampler.MirroredRepeat:
		i = address(sampler.Repeat, i, 2*n)
		return min(i, 2*n-1-i)
	}
	return i
}

func (r *reader) filter(l *image.Level, at [4]float64, slice int) color {
	axes := r.c.Image.Type.Axes()
	spans := [3]span{2: {taps: [2]int{slice}}}
	for axis, n := range []int{l.Size.X, l.Size.Y, l.Size.Z}[:axes] {
		spans[axis] = r.span(axis, at[axis], n)
	}
	if r.Filter != sampler.Linear {
		return r.fetch(l, image.Point{X: spans[0].taps[0], Y: spans[1].taps[0], Z: spans[2].taps[0]})
	}
	var sum, plain color
	cornerWeight := 0.0
	for tap := range 1 << axes {
		p, w := image.Point{X: spans[0].taps[tap&1], Y: spans[1].taps[tap>>1&1], Z: spans[2].taps[tap>>2]}, 1.0
		for axis, s := range spans[:axes] {
			w *= [2]float64{1 - s.weight, s.weight}[tap>>axis&1]
		}
		if r.Seamless && !l.Contains(p) && p.Z >= 0 && p.Z < l.Size.Z {
			if n := l.Size.X; (p.X < 0 || p.X >= n) && (p.Y < 0 || p.Y >= n) {
				cornerWeight = w
				continue
			}
			p = neighbour(p, l.Size.X)
		}
		for k, v := range r.fetch(l, p) {
			sum[k], plain[k] = sum[k]+w*v, plain[k]+v
		}
	}
	for k := range sum {
		if cornerWeight > 0 {
			sum[k] += cornerWeight * plain[k] / 3
		}
	}
	return sum
}

// project follows the table of CUDA's programming guide.
func project(d [4]float64) (face image.Face, s, t float64) {
	x, y, z := d[0], d[1], d[2]
	m := max(math.Abs(x), math.Abs(y), math.Abs(z))
	switch m {
	case z:
		face, s, t = image.PositiveZ, x, -y
	case -z:
		face, s, t = image.NegativeZ, -x, -y
	case y:
		face, s, t = image.PositiveY, x, z
	case -y:
		face, s, t = image.NegativeY, x, -z
	case x:
		face, s, t = image.PositiveX, -z, -y
	default:
		face, s, t = image.NegativeX, z, -y
	}
	return face, (s/m + 1) / 2, (t/m + 1) / 2
}

// neighbour finds the texel that lies just over a face's edge.
func neighbour(p image.Point, n int) image.Point {
	centre := func(i int) float32 { return max(-1e-4, min((float32(i)+0.5)/float32(n), 1+1e-4)) }
	d := sampler.Direction(image.Face(p.Z%6), centre(p.X), centre(p.Y))
	face, s, t := project([4]float64{float64(d[0]), float64(d[1]), float64(d[2])})
	cell := func(u float64) int { return address(sampler.ClampToEdge, whole(u*float64(n)), n) }
	return image.Point{X: cell(s), Y: cell(t), Z: p.Z - p.Z%6 + int(face)}
}
