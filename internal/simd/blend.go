package simd

import (
	"math"

	"github.com/climage/climage/internal/num"
)

// mix returns b·t0 + a·t1. The conversions stop the compiler from fusing a product into the sum.
func mix(t0, t1, b, a float32) float32 { return float32(b*t0) + float32(a*t1) }

// quiet settles the bits of a NaN. One survives every blend, so only the last needs this.
func quiet(v float32) uint32 {
	if v != v {
		return num.QuietNaN
	}
	return math.Float32bits(v)
}

func blend1(dst, taps []uint32, weights []float32, laneBits int) {
	n, t := len(dst), view[float32](taps)
	t0, t1 := t[:n], t[n:][:n]
	for i := range dst {
		a := weights[i>>(laneBits&3)]
		dst[i] = quiet(mix(t0[i], t1[i], 1-a, a))
	}
}

func blend2(dst, taps []uint32, weights []float32, laneBits int) {
	n, t := len(dst), view[float32](taps)
	t00, t01, t10, t11 := t[:n], t[n:][:n], t[2*n:][:n], t[3*n:][:n]
	xs, ys := weights[:n>>laneBits], weights[plane:][:n>>laneBits]
	if laneBits == 2 {
		for j, x := range xs {
			y := ys[j]
			nx, ny, i := 1-x, 1-y, 4*j
			d, a, b, c, e := (*[4]uint32)(dst[i:]), (*[4]float32)(t00[i:]), (*[4]float32)(t10[i:]), (*[4]float32)(t01[i:]), (*[4]float32)(t11[i:])
			d[0] = quiet(mix(mix(a[0], b[0], nx, x), mix(c[0], e[0], nx, x), ny, y))
			d[1] = quiet(mix(mix(a[1], b[1], nx, x), mix(c[1], e[1], nx, x), ny, y))
			d[2] = quiet(mix(mix(a[2], b[2], nx, x), mix(c[2], e[2], nx, x), ny, y))
			d[3] = quiet(mix(mix(a[3], b[3], nx, x), mix(c[3], e[3], nx, x), ny, y))
		}
		return
	}
	for i := range dst {
		x, y := xs[i>>(laneBits&3)], ys[i>>(laneBits&3)]
		dst[i] = quiet(mix(mix(t00[i], t10[i], 1-x, x), mix(t01[i], t11[i], 1-x, x), 1-y, y))
	}
}

// blend3 folds x in place, and leaves y and z to blend2.
func blend3(dst, taps []uint32, weights []float32, laneBits int) {
	n, t := len(dst), view[float32](taps)
	for run := range 4 {
		t0, t1 := t[run*n:][:n], t[(run+4)*n:][:n]
		for i := range t0 {
			a := weights[i>>(laneBits&3)]
			t0[i] = mix(t0[i], t1[i], 1-a, a)
		}
	}
	blend2(dst, taps, weights[plane:], laneBits)
}
