package sampler

import (
	"math"
	"math/bits"

	"github.com/climage/climage/internal/base/num"
)

// selectLevel returns the first level to read, and the weight of the next.
func (u *h100Unit) selectLevel(c *Coord, lod *LOD) (level int, next int32) {
	lambda := toFixed(lod.level, h100WeightBits)
	if lod.kind == lodGradients {
		lambda = u.gradientLevel(c, lod)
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

// endless is a length that selects the last level.
var endless = shortFloat{1 << (shortBits - 1), 128}

// gradientLevel returns the level of detail that two gradients ask for, in 1/256ths.
func (u *h100Unit) gradientLevel(c *Coord, lod *LOD) int64 {
	dx, xCrosses := u.step(c, &lod.dx)
	dy, yCrosses := u.step(c, &lod.dy)
	longest := dx.length().max(dy.length())
	// Steps onto other faces of a cube share no frame, so they have no diagonals.
	if !xCrosses && !yCrosses {
		longest = longest.max(diagonal(dx, dy, 1)).max(diagonal(dx, dy, -1))
	}
	return longest.log2()
}

// step returns a gradient in texels, and whether it crosses onto another face.
func (u *h100Unit) step(c, gradient *Coord) (s step, crosses bool) {
	size := u.t.levels[0].Size
	// The instruction takes no gradients with three components. The driver has a neighbouring
	// thread read at the coordinate plus the gradient, and the unit subtracts the two.
	from, to := [3]float32(c[:3]), [3]float32{c[0] + gradient[0], c[1] + gradient[1], c[2] + gradient[2]}
	switch {
	case u.t.cube:
		return cubeStep(h100Normalize(from), h100Normalize(to), size.X)
	case u.t.axes == 3:
		return step{difference(from[0], to[0], size.X), difference(from[1], to[1], size.Y), difference(from[2], to[2], size.Z)}, false
	case u.t.axes == 2:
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
	face, other := h100Face(from), h100Face(to)
	if other == face^1 {
		return step{endless}, true
	}
	frame, beyond := &frames[face], frames[other].major
	for i, a := range [2]signedAxis{frame.s, frame.t} {
		s[i] = difference(from[a.axis], to[a.axis], n)
		if other != face && a.axis == beyond.axis {
			s[i] = difference(along(from, beyond), 1, n).add(difference(along(to, frame.major), 1, n), shortBits)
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
