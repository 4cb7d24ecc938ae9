package sampler

import (
	"math"
	"math/bits"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/num"
)

// selectLevel returns the first level to read, and the weight of the next.
func (u *h100Unit) selectLevel(c *Coord, lod *LOD) (level int, next int32) {
	lambda := toFixed(lod.level, h100WeightBits)
	if lod.kind == lodGradients {
		dx, dy, _ := u.steps(c, lod)
		lambda = longestStep(dx, dy).log2()
	}
	s := &u.t.sampler
	if s.ClampLOD {
		lambda = num.Clamp(lambda, toFixed(s.MinLOD, h100WeightBits), toFixed(s.MaxLOD, h100WeightBits))
	}
	lambda = num.Clamp(lambda, 0, int64(len(u.levels)-1)*h100One)
	if s.MipFilter == Nearest {
		return int((lambda + h100One/2) >> h100WeightBits), 0
	}
	return int(lambda >> h100WeightBits), int32(lambda & (h100One - 1))
}

// step is a gradient in texels of level 0.
type step [3]shortFloat

// steps returns a read's gradients, and whether the way that the GPU finds them is known.
func (u *h100Unit) steps(c *Coord, lod *LOD) (dx, dy step, known bool) {
	dx, knownX := u.step(c, &lod.dx)
	dy, knownY := u.step(c, &lod.dy)
	return dx, dy, knownX && knownY
}

func (u *h100Unit) step(c, gradient *Coord) (s step, known bool) {
	t := u.t
	known = true
	if t.axes < 3 && !t.cube {
		s = step{widen(gradient[0]), widen(gradient[1])}
	} else {
		// The instruction takes no gradients with three components. The driver has a neighbouring
		// thread read at the coordinate plus the gradient, and the unit subtracts the two.
		from, to := [3]float32(c[:3]), [3]float32{c[0] + gradient[0], c[1] + gradient[1], c[2] + gradient[2]}
		if t.cube {
			from, to, known = onOneFace(from, to)
		}
		for axis := range s {
			known = known && num.Finite(from[axis]) && num.Finite(to[axis])
			s[axis] = widen(to[axis]).add(widen(-from[axis]), 24)
		}
	}
	size := t.levels[0].Size
	for axis, n := range [3]int{size.X, size.Y, size.Z} {
		if axis >= t.axes {
			n = 0
		}
		s[axis] = s[axis].times(n)
	}
	return s, known
}

// onOneFace returns where two directions lie on the face of the first, in widths from its centre.
// If the second meets another face, it is unfolded around the edge, which is only near to what
// the GPU does, and same is false.
func onOneFace(a, b [3]float32) (from, to [3]float32, same bool) {
	a, b = h100Normalize(a), h100Normalize(b)
	face, other := h100Face(a), h100Face(b)
	frame, beyond := &frames[face], frames[other].major
	switch {
	case other == face:
	case other == face^1:
		b[frame.s.axis] = math.MaxFloat32
	default:
		b[beyond.axis] = (2 - along(b, frame.major)) * float32(beyond.sign)
	}
	flat := func(v [3]float32) [3]float32 { return [3]float32{along(v, frame.s) / 2, along(v, frame.t) / 2} }
	proper := func(v [3]float32, f image.Face) bool { return along(v, frames[f].major) > 0.5 }
	return flat(a), flat(b), other == face && proper(a, face) && proper(b, face)
}

// longestStep returns the longest of the two gradients and of their two diagonals, which are
// scaled by about 1/√2. A vector whose components are a ≥ b ≥ c counts as a + 11b/32 + c/4 long.
func longestStep(dx, dy step) shortFloat {
	var longest shortFloat
	for _, s := range [2]step{dx, dy} {
		a, b, c := s.sorted()
		longest = longest.max(a.add(b.scale(11, 4, 5).add(c.scale(1, 0, 2), shortBits), shortBits))
	}
	for _, sign := range [2]int64{1, -1} {
		var diagonal step
		for axis := range diagonal {
			diagonal[axis] = dx[axis].add(shortFloat{sign * dy[axis].m, dy[axis].e}, shortBits)
		}
		a, b, c := diagonal.sorted()
		longest = longest.max(a.scale(11, 4, 4).add(b.scale(121, 32, 9).add(c.scale(11, 4, 6), shortBits), shortBits))
	}
	return longest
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

// shortBits is the precision in which the H100 finds a level of detail.
const shortBits = 10

// shortFloat is the number m·2^e. Numbers that meet in an operation have equally many bits in m,
// unless they are 0.
type shortFloat struct {
	m int64
	e int
}

// cutFloat returns m·2^e, cut toward zero to a precision.
func cutFloat(m int64, e, precision int) shortFloat {
	if m == 0 {
		return shortFloat{}
	}
	length := bits.Len64(uint64(max(m, -m)))
	return shortFloat{cutBits(m<<precision, length), e + length - precision}
}

// widen returns x with 24 bits. A NaN or a denormal gives 0, and an infinity is only large.
func widen(x float32) shortFloat {
	e := int(math.Float32bits(x)>>23&0xFF) - 150
	return shortFloat{toFixed(x, -e), e}
}

// add returns x + y from an adder with one guard bit.
func (x shortFloat) add(y shortFloat, precision int) shortFloat {
	switch {
	case x.m == 0:
		return y
	case y.m == 0:
		return x
	}
	e := max(x.e, y.e)
	return cutFloat(cutBits(2*x.m, e-x.e)+cutBits(2*y.m, e-y.e), e-1, precision)
}

// scale returns x·factor/2^shift, with a bias added to the product before it is cut.
func (x shortFloat) scale(factor, bias int64, shift int) shortFloat {
	if x.m == 0 {
		return x
	}
	return cutFloat(x.m*factor+bias, x.e-shift, shortBits)
}

// times returns x·n from a multiplier that leaves out the partial products below bit 6, and adds
// a constant to make up for them.
func (x shortFloat) times(n int) shortFloat {
	a, b := cutFloat(max(x.m, -x.m), x.e, shortBits), cutFloat(int64(n), 0, shortBits)
	if a.m == 0 || b.m == 0 {
		return shortFloat{}
	}
	product := int64(7)
	for i := range shortBits {
		product += b.m >> i & 1 * (a.m << i >> 6)
	}
	if x.m < 0 {
		product = -product
	}
	return cutFloat(product, a.e+b.e+6, shortBits)
}

// less compares numbers that are not negative.
func (x shortFloat) less(y shortFloat) bool {
	if x.m == 0 || y.m == 0 || x.e == y.e {
		return x.m < y.m
	}
	return x.e < y.e
}

func (x shortFloat) max(y shortFloat) shortFloat {
	if x.less(y) {
		return y
	}
	return x
}

// log2 returns the logarithm in 1/256ths.
func (x shortFloat) log2() int64 {
	if x.m == 0 {
		return math.MinInt64
	}
	return int64(x.e+shortBits-1)*h100One + int64(h100Logarithms[uint8(x.m>>1)])
}
