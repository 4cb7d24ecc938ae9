package planar

import (
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/simd"
)

// integer returns the channel's code in a word, sign-extended if it has a sign.
func (c *channel) integer(word uint32) int32 {
	code := word >> (c.shift & 31) & c.mask
	return int32(code - 2*(code&c.sign))
}

func decodeWord(dst, words []uint32, _ *channel) { copy(dst, words) }

func decodeInteger(dst, words []uint32, c *channel) {
	for i, word := range words[:len(dst)] {
		dst[i] = uint32(c.integer(word))
	}
}

func decodeQuotient(dst, words []uint32, c *channel) {
	for i, word := range words[:len(dst)] {
		dst[i] = math.Float32bits(float32(max(c.integer(word), -c.top)) / float32(c.top))
	}
}

func decodeTable(dst, words []uint32, c *channel) {
	table, shift := (*[1 << 8]uint32)(c.table), c.shift&31
	for i, word := range words[:len(dst)] {
		dst[i] = table[uint8(word>>shift)]
	}
}

func decodeHalf(dst, words []uint32, c *channel) {
	values, shift := simd.HalfValues(), c.shift&31
	for i, word := range words[:len(dst)] {
		dst[i] = values[uint16(word>>shift)]
	}
}

func decodeRawHalf(dst, words []uint32, c *channel) {
	const quietHalf, quiet = 1 << 9, 1 << 22
	decodeHalf(dst, words, c)
	for i, v := range floats(dst) {
		if v != v && words[i]>>c.shift&quietHalf == 0 {
			dst[i] &^= quiet
		}
	}
}

// placed returns a code in the channel's field of a word.
func (c *channel) placed(code uint32) uint32 { return code & c.mask << (c.shift & 31) }

func encodeNormalized(dst, before, src []uint32, c *channel) {
	lowest, top := float32(c.lowest), float32(c.top)
	for i, v := range floats(src[:len(dst)]) {
		dst[i] = before[i] | c.placed(num.Quantize(v, lowest, top))
	}
}

func encodeUnsigned(dst, before, src []uint32, c *channel) {
	for i, v := range src[:len(dst)] {
		dst[i] = before[i] | c.placed(min(v, c.mask))
	}
}

func encodeSigned(dst, before, src []uint32, c *channel) {
	for i, v := range src[:len(dst)] {
		dst[i] = before[i] | c.placed(uint32(num.Clamp(int32(v), c.lowest, c.top)))
	}
}

func encodeSRGB(dst, before, src []uint32, c *channel) {
	buckets := simd.SRGBBuckets()
	for i, v := range floats(src[:len(dst)]) {
		dst[i] = before[i] | uint32(buckets.Encode(v))<<c.shift
	}
}

// mix returns (1−a)·t0 + a·t1. The conversions stop the compiler from fusing a product into the sum.
func mix(t0, t1, a float32) float32 { return float32((1-a)*t0) + float32(a*t1) }

// quad returns n lanes of the first four taps.
func quad(taps []plane, step, n int) (a, b, c, d []uint32) {
	return taps[0][:n], taps[step][:n], taps[2*step][:n], taps[3*step][:n]
}

func filterWordx2(dst []uint32, taps []plane, step int, fractions *[3]plane, _ *channel) {
	f := math.Float32frombits
	a, b, xs := taps[0][:len(dst)], taps[step][:len(dst)], fractions[0][:len(dst)]
	for i := range dst {
		dst[i] = num.Quiet(mix(f(a[i]), f(b[i]), f(xs[i])))
	}
}

func filterWordx4(dst []uint32, taps []plane, step int, fractions *[3]plane, _ *channel) {
	a, b, c, d := quad(taps, step, len(dst))
	xs, ys, f := floats(fractions[0][:len(dst)]), floats(fractions[1][:len(dst)]), math.Float32frombits
	for i := range dst {
		dst[i] = num.Quiet(bilerp(f(a[i]), f(b[i]), f(c[i]), f(d[i]), xs[i], ys[i]))
	}
}

func filterWordx8(dst []uint32, taps []plane, step int, fractions *[3]plane, _ *channel) {
	var far plane
	filterWordx4(dst, taps, step, fractions, nil)
	filterWordx4(far[:len(dst)], taps[4*step:], step, fractions, nil)
	zs := fractions[2][:len(dst)]
	for i, near := range dst {
		dst[i] = num.Quiet(mix(math.Float32frombits(near), math.Float32frombits(far[i]), math.Float32frombits(zs[i])))
	}
}

func filterTablex4(dst []uint32, taps []plane, step int, fractions *[3]plane, ch *channel) {
	v, shift := (*[1 << 8]float32)(floats(ch.table)), ch.shift&31
	a, b, c, d := quad(taps, step, len(dst))
	xs, ys := floats(fractions[0][:len(dst)]), floats(fractions[1][:len(dst)])
	for i := range dst {
		dst[i] = math.Float32bits(bilerp(v[uint8(a[i]>>shift)], v[uint8(b[i]>>shift)], v[uint8(c[i]>>shift)], v[uint8(d[i]>>shift)], xs[i], ys[i]))
	}
}
