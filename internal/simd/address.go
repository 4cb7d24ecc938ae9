package simd

import "github.com/climage/climage/internal/num"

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
func split2(planes, coords []float32) { split(planes, coords, 2) }
func split3(planes, coords []float32) { split(planes, coords, 3) }
func split4(planes, coords []float32) { split(planes, coords, 4) }

func split(planes, coords []float32, stride int) {
	for axis := range stride {
		dst := planes[axis*plane:][:len(coords)/stride]
		for i := range dst {
			dst[i] = coords[i*stride+axis]
		}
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
		s[i] = v - num.Floor(v)
	}
	return s
}

func reflect(s []float32) []float32 {
	for i, v := range s {
		s[i] = abs(v - float32(2*num.Rint(v/2)))
	}
	return s
}

// cell returns the floor of a position, as an index and as a float.
func cell(u float32) (int32, float32) {
	k := int32(u)
	if float32(k) > u {
		k--
	}
	return k, float32(k)
}

func position(s, scale float32) float32 { return num.Saturate(float32(s*scale), -farthest, farthest) }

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
	for ; len(at) > 0; at = at[len(s):] {
		run := at[:len(s)]
		for i, v := range s {
			k, _ := cell(position(v, scale))
			run[i] = join(run[i], m.offset(k, size, stride))
		}
	}
}

func (m Mode) linear(at []int32, s []float32, size, stride int32, scale float32, weights []float32) {
	var first, second [block]int32
	n := len(s)
	lo, hi, weights := first[:n], second[:n], weights[:n]
	for i, v := range s {
		u := position(v, scale) - 0.5
		k, floor := cell(u)
		weights[i] = u - floor
		if uint32(k) < uint32(size-1) {
			lo[i], hi[i] = k*stride, (k+1)*stride
		} else {
			lo[i], hi[i] = m.offset(k, size, stride), m.offset(k+1, size, stride)
		}
	}
	next := at[len(at) : 2*len(at)]
	for start := 0; start < len(at); start += n {
		near, far := at[start:][:n], next[start:][:n]
		for i, base := range near {
			near[i], far[i] = join(base, lo[i]), join(base, hi[i])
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
