package simd

import (
	"math"

	"github.com/climage/climage/internal/base/num"
)

// Mode is what a coordinate outside the image reads.
type Mode uint8

// The modes.
const (
	Edge Mode = iota
	Border
	Repeat
	Mirror
	layer // rounded to nearest-even, and clamped
	modes
)

// farthest is the largest position kept, as in package sampler.
const farthest = 0x1.8p30

func split1(planes, coords []float32) { copy(planes, coords) }

func split2(planes, coords []float32) {
	reads := View[[2]float32](coords)
	xs, ys := planes[:len(reads)], planes[plane:][:len(reads)]
	for i := range reads {
		xs[i], ys[i] = reads[i][0], reads[i][1]
	}
}

func split3(planes, coords []float32) {
	reads := View[[3]float32](coords)
	xs, ys, zs := planes[:len(reads)], planes[plane:][:len(reads)], planes[2*plane:][:len(reads)]
	for i := range reads {
		xs[i], ys[i], zs[i] = reads[i][0], reads[i][1], reads[i][2]
	}
}

func split4(planes, coords []float32) {
	for i, v := range coords {
		planes[i%4*plane+i/4] = v
	}
}

func project(planes []float32, n int, tieMask int32) {
	xs, ys, zs := planes[:n], planes[plane:][:n], planes[2*plane:][:n]
	beats := func(a, b float32) bool {
		a, b = abs(a), abs(b)
		return a > b || a == b && tieMask != 0
	}
	for i, x := range xs {
		y, z := ys[i], zs[i]
		face, major, s, t := float32(0), x, -z, -y
		if beats(y, major) {
			face, major, s, t = 2, y, x, z
		}
		if beats(z, major) {
			face, major, s, t = 4, z, x, -y
		}
		if major < 0 {
			if face == 2 {
				t = -t
			} else {
				s = -s
			}
			face, major = face+1, -major
		}
		xs[i], ys[i], zs[i] = (s/major+1)/2, (t/major+1)/2, face
	}
}

// fraction and reflect bring coordinates into [0, 1], in place.
func fraction(s []float32) []float32 {
	for i, v := range s {
		if !withinUnit(v) {
			s[i] = v - num.Floor(v)
		}
	}
	return s
}

func reflect(s []float32) []float32 {
	for i, v := range s {
		if !withinUnit(v) {
			s[i] = abs(v - float32(2*num.Rint(v/2)))
		}
	}
	return s
}

// withinUnit reports whether v lies in [+0, 1).
func withinUnit(v float32) bool { return math.Float32bits(v) < math.Float32bits(1) }

// cell returns the floor of a position that fits 32 bits.
func cell(u float32) int32 {
	k := int32(u)
	if float32(k) > u {
		k--
	}
	return k
}

func hold(u float32) float32 { return num.Saturate(u, -farthest, farthest) }

// offset applies the mode to an index, and returns a byte offset or −1.
func (m Mode) offset(i, size, stride int32) int32 {
	switch {
	case uint32(i) < uint32(size):
	case m == Border:
		return -1
	case m != Repeat:
		i = min(max(i, 0), size-1)
	case i < 0:
		i += size
	default:
		i -= size
	}
	return i * stride
}

// join adds two offsets. The sum is negative if either is.
func join(a, b int32) int32 { return (a + b) | (a|b)>>31 }

func (m Mode) nearest(at []int32, s []float32, size, stride int32, scale float32) {
	at, end := at[:len(s)], math.Float32bits(float32(size))
	for i, v := range s {
		// As bits, negative numbers and NaNs lie past the end too.
		if u := v * scale; math.Float32bits(u) < end {
			at[i] = join(at[i], int32(u)*stride)
		} else {
			at[i] = join(at[i], m.offset(cell(hold(u)), size, stride))
		}
	}
}

func (m Mode) linear(at []int32, s []float32, size, stride int32, scale float32, weights []float32) {
	var pairs [Block][2]int32
	m.straddle(pairs[:len(s)], s, size, stride, scale, weights)
	Double(at, pairs[:len(s)])
}

// straddle finds the offsets of the two texels around each coordinate, and the second's weight.
func (m Mode) straddle(pairs [][2]int32, s []float32, size, stride int32, scale float32, weights []float32) {
	pairs, weights, end := pairs[:len(s)], weights[:len(s)], math.Float32bits(float32(size-1))
	for i, v := range s {
		if u := float32(v*scale) - 0.5; math.Float32bits(u) < end {
			k := int32(u)
			pairs[i][0], pairs[i][1], weights[i] = k*stride, k*stride+stride, u-float32(k)
			continue
		}
		u := hold(float32(v*scale)) - 0.5
		k := cell(u)
		pairs[i][0], pairs[i][1], weights[i] = m.offset(k, size, stride), m.offset(k+1, size, stride), u-float32(k)
	}
}

// Double adds the first offset of each pair to every run in at, and writes the sums with the
// second just past its end.
func Double(at []int32, pairs [][2]int32) {
	n, next := len(pairs), at[len(at):2*len(at)]
	for start := 0; start < len(at); start += n {
		near, far := at[start:][:n], next[start:][:n]
		for i, base := range near {
			near[i], far[i] = join(base, pairs[i][0]), join(base, pairs[i][1])
		}
	}
}

func nearestEdge(at []int32, s []float32, size, stride int32, scale float32) {
	Edge.nearest(at, s, size, stride, scale)
}

func nearestBorder(at []int32, s []float32, size, stride int32, scale float32) {
	Border.nearest(at, s, size, stride, scale)
}

func nearestRepeat(at []int32, s []float32, size, stride int32, scale float32) {
	Repeat.nearest(at, fraction(s), size, stride, scale)
}

func nearestMirror(at []int32, s []float32, size, stride int32, scale float32) {
	Mirror.nearest(at, reflect(s), size, stride, scale)
}

func nearestLayer(at []int32, s []float32, size, stride int32, scale float32) {
	for i, v := range s {
		s[i] = num.Rint(v)
	}
	layer.nearest(at, s, size, stride, scale)
}

func linearEdge(at []int32, s []float32, size, stride int32, scale float32, weights []float32) {
	Edge.linear(at, s, size, stride, scale, weights)
}

func linearBorder(at []int32, s []float32, size, stride int32, scale float32, weights []float32) {
	Border.linear(at, s, size, stride, scale, weights)
}

func linearRepeat(at []int32, s []float32, size, stride int32, scale float32, weights []float32) {
	Repeat.linear(at, fraction(s), size, stride, scale, weights)
}

func linearMirror(at []int32, s []float32, size, stride int32, scale float32, weights []float32) {
	Mirror.linear(at, reflect(s), size, stride, scale, weights)
}
