package simd

import (
	"math"

	"github.com/climage/climage/internal/base/num"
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

func filterWordsx1(dst []uint32, taps []byte, _ []float32, _ int, _ bool, _ *lookahead) {
	copy(dst, View[uint32](taps))
}

func filterWordsx2(dst []uint32, taps []byte, weights []float32, laneBits int, _ bool, _ *lookahead) {
	n, t := len(dst), View[float32](taps)
	t0, t1 := t[:n], t[n:][:n]
	for i := range dst {
		a := weights[i>>(laneBits&3)]
		dst[i] = quiet(mix(t0[i], t1[i], 1-a, a))
	}
}

// quarters returns four runs of n taps, in the order that a blend along x and then y takes them.
func quarters[Tap any](taps []byte, n int) (a, b, c, d []Tap) {
	t := View[Tap](taps)
	return t[:n], t[2*n:][:n], t[n:][:n], t[3*n:][:n]
}

func filterWordsx4(dst []uint32, taps []byte, weights []float32, laneBits int, _ bool, _ *lookahead) {
	if laneBits < 2 {
		a, b, c, d := quarters[float32](taps, len(dst))
		for i := range dst {
			x, y := weights[i>>(laneBits&1)], weights[plane+i>>(laneBits&1)]
			dst[i] = quiet(mix(mix(a[i], b[i], 1-x, x), mix(c[i], d[i], 1-x, x), 1-y, y))
		}
		return
	}
	out := View[[4]uint32](dst)
	xs, ys := weights[:len(out)], weights[plane:][:len(out)]
	as, bs, cs, ds := quarters[[4]float32](taps, len(out))
	for i := range out {
		x, y, a, b, c, d, o := xs[i], ys[i], &as[i], &bs[i], &cs[i], &ds[i], &out[i]
		nx, ny := 1-x, 1-y
		o[0] = quiet(mix(mix(a[0], b[0], nx, x), mix(c[0], d[0], nx, x), ny, y))
		o[1] = quiet(mix(mix(a[1], b[1], nx, x), mix(c[1], d[1], nx, x), ny, y))
		o[2] = quiet(mix(mix(a[2], b[2], nx, x), mix(c[2], d[2], nx, x), ny, y))
		o[3] = quiet(mix(mix(a[3], b[3], nx, x), mix(c[3], d[3], nx, x), ny, y))
	}
}

// filterWordsx8 folds x in place, and leaves y and z to filterWordsx4.
func filterWordsx8(dst []uint32, taps []byte, weights []float32, laneBits int, _ bool, _ *lookahead) {
	n, t := len(dst), View[float32](taps)
	far := t[4*n:][:4*n]
	a, b, c, d := quarters[float32](taps, n)
	e, f, g, h := quarters[float32](View[byte](far), n)
	for i := range dst {
		x := weights[i>>(laneBits&3)]
		nx := 1 - x
		a[i], b[i], c[i], d[i] = mix(a[i], e[i], nx, x), mix(b[i], f[i], nx, x), mix(c[i], g[i], nx, x), mix(d[i], h[i], nx, x)
	}
	filterWordsx4(dst, taps, weights[plane:], laneBits, false, nil)
}

var unorm8Values = func() (values [256]float32) {
	for code := range values {
		values[code] = float32(code) / math.MaxUint8
	}
	return values
}()

func filterUnorm8x4(dst []uint32, taps []byte, weights []float32, laneBits int, _ bool, _ *lookahead) {
	v := &unorm8Values
	if laneBits < 2 {
		out := View[float32](dst)
		a, b, c, d := quarters[byte](taps, len(out))
		for i := range out {
			x, y := weights[i>>(laneBits&1)], weights[plane+i>>(laneBits&1)]
			out[i] = mix(mix(v[a[i]], v[b[i]], 1-x, x), mix(v[c[i]], v[d[i]], 1-x, x), 1-y, y)
		}
		return
	}
	out := View[[4]float32](dst)
	xs, ys := weights[:len(out)], weights[plane:][:len(out)]
	as, bs, cs, ds := quarters[[4]byte](taps, len(out))
	for i := range out {
		x, y, a, b, c, d, o := xs[i], ys[i], &as[i], &bs[i], &cs[i], &ds[i], &out[i]
		nx, ny := 1-x, 1-y
		o[0] = mix(mix(v[a[0]], v[b[0]], nx, x), mix(v[c[0]], v[d[0]], nx, x), ny, y)
		o[1] = mix(mix(v[a[1]], v[b[1]], nx, x), mix(v[c[1]], v[d[1]], nx, x), ny, y)
		o[2] = mix(mix(v[a[2]], v[b[2]], nx, x), mix(v[c[2]], v[d[2]], nx, x), ny, y)
		o[3] = mix(mix(v[a[3]], v[b[3]], nx, x), mix(v[c[3]], v[d[3]], nx, x), ny, y)
	}
}
