package planar

import (
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/h100"
	"github.com/climage/climage/internal/simd"
)

const (
	weightBits = h100.WeightBits
	weightOne  = 1 << weightBits
)

func projectH100(planes *[4]plane, n int) {
	xs, ys, zs := floats(planes[0][:n]), floats(planes[1][:n]), floats(planes[2][:n])
	for i := range xs {
		face, s, t := h100.Project([3]float32{xs[i], ys[i], zs[i]})
		xs[i], ys[i], zs[i] = float32(s)/(1<<h100.CoordBits), float32(t)/(1<<h100.CoordBits), float32(face)
	}
}

func deal(share []uint32, a, b *plane, weights *[4]plane) {
	for i, whole := range share {
		w0, w1, w2, w3 := h100.Deal(int32(whole), int32(a[i]), int32(b[i]))
		weights[0][i], weights[1][i], weights[2][i], weights[3][i] = uint32(w0), uint32(w1), uint32(w2), uint32(w3)
	}
}

// sumCodes adds up weighted codes exactly.
func sumCodes(dst []uint32, taps []plane, step int, weights []plane, ch *channel) []int32 {
	sums, field := simd.View[int32](dst), channel{shift: ch.shift, mask: ch.mask, sign: ch.sign}
	clear(sums)
	for first := 0; first < len(weights); first += 4 {
		a, b, c, d := quad(taps[first*step:], step, len(sums))
		wa, wb, wc, wd := quad(weights[first:], 1, len(sums))
		for i := range sums {
			sums[i] += int32(wa[i])*field.integer(a[i]) + int32(wb[i])*field.integer(b[i]) +
				int32(wc[i])*field.integer(c[i]) + int32(wd[i])*field.integer(d[i])
		}
	}
	return sums
}

// Each of these four rounds its sums to 16-bit codes.

func blendUnorm8(dst []uint32, taps []plane, step int, weights []plane, c *channel) bool {
	for i, sum := range sumCodes(dst, taps, step, weights, c) {
		dst[i] = math.Float32bits(float32(unweigh(sum*0x101)) / math.MaxUint16)
	}
	return true
}

func blendUnorm16(dst []uint32, taps []plane, step int, weights []plane, c *channel) bool {
	for i, sum := range sumCodes(dst, taps, step, weights, c) {
		dst[i] = math.Float32bits(float32(unweigh(sum)) / math.MaxUint16)
	}
	return true
}

func blendSnorm8(dst []uint32, taps []plane, step int, weights []plane, c *channel) bool {
	for i, sum := range sumCodes(dst, taps, step, weights, c) {
		dst[i] = fromSnorm16(h100.WidenSnorm8(sum))
	}
	return true
}

func blendSnorm16(dst []uint32, taps []plane, step int, weights []plane, c *channel) bool {
	for i, sum := range sumCodes(dst, taps, step, weights, c) {
		dst[i] = fromSnorm16(unweigh(sum))
	}
	return true
}

func unweigh(sum int32) int32 { return (sum + weightOne/2) >> weightBits }

func fromSnorm16(code int32) uint32 {
	return math.Float32bits(float32(max(code, -math.MaxInt16)) / math.MaxInt16)
}

// A blockFloat blends in block floating point, from taps that come as float32. It lets the CPU's
// own conversions do the cutting, and leaves out infinities, NaNs, −0 and tiny floats.
type blockFloat struct {
	// A tap keeps kept bits below the leading one of the largest, whose exponent field counts as
	// lowest if it is less.
	kept, lowest int32
	precision    uint
	// Results below normal are multiples of finest.
	normal, finest float64
	// unnormalized is set for the taps of [srgbTap].
	unnormalized bool
}

var (
	singleFloats = blockFloat{kept: 23 + 4, precision: 24}
	halfFloats   = blockFloat{kept: 10 + 4, lowest: 127 - 14, precision: 11, normal: 0x1p-14, finest: 0x1p-24}
	srgbFloats   = blockFloat{kept: 8, lowest: srgbBias, precision: 11, unnormalized: true}
)

// srgbBias is a multiple of the accumulator's step of 4.
const srgbBias = 116

// srgbTap returns a float that has an sRGB code's own exponent, and its significand as the
// fraction. Less the leading one, that is half of what the code stands for.
func srgbTap(code uint32) uint32 {
	significand, exponent := h100.SRGB(uint8(code))
	return (uint32(exponent)+srgbBias)<<23 | uint32(significand)<<15
}

const (
	exponentField = 0xFF << 23
	// Under a largest tap with an exponent field below tinyExponent, a denormal could matter.
	tinyExponent = 64
	unusable     = 0x100
)

// quadSum is a weighted sum of taps that were cut to an exponent field, or to none that is usable.
type quadSum struct {
	sum      int64
	exponent int32
}

// at returns the sum in the units of another exponent, floored. That may be up to 3 less.
func (q quadSum) at(exponent int32) int64 {
	return q.sum << 3 >> min(uint32(exponent+3-q.exponent), 63)
}

func (k *blockFloat) blend(dst []uint32, taps []plane, step int, weights []plane, _ *channel) (complete bool) {
	var store [3][block]quadSum
	totals, near, far := store[0][:len(dst)], store[1][:len(dst)], store[2][:len(dst)]
	if len(weights) == 4 {
		k.sums(totals, taps, step, weights)
	}
	// Two levels of one quad each add up as two slices do.
	for first := 0; first+8 <= len(weights); first += 8 {
		k.sums(near, taps[first*step:], step, weights[first:])
		k.sums(far, taps[(first+4)*step:], step, weights[first+4:])
		for i, total := range totals {
			scale := max(total.exponent, near[i].exponent, far[i].exponent) &^ 3
			totals[i] = quadSum{total.at(scale) + near[i].at(scale) + far[i].at(scale), scale}
		}
	}
	unit := 1023 - 127 - k.kept - weightBits
	if k.unnormalized {
		unit++
	}
	complete = true
	for i, q := range totals {
		if q.exponent == unusable || q.sum == 0 && mayBeNegativeZero(taps, step, len(weights), i) {
			dst[i], complete = num.QuietNaN, false
			continue
		}
		dst[i] = k.round(float64(q.sum) * math.Float64frombits(uint64(q.exponent+unit)<<52))
	}
	return complete
}

// mayBeNegativeZero looks at the first tap of each quad, which always counts.
func mayBeNegativeZero(taps []plane, step, count, lane int) bool {
	for first := 0; first < count; first += 4 {
		if int32(taps[first*step][lane]) < 0 {
			return true
		}
	}
	return false
}

// round keeps the result's precision, with ties away from zero.
func (k *blockFloat) round(v float64) uint32 {
	if math.Abs(v) < k.normal {
		v = math.Round(v/k.finest) * k.finest
	}
	half := uint64(1) << ((52 - k.precision) & 63)
	return math.Float32bits(float32(math.Float64frombits((math.Float64bits(v) + half) &^ (2*half - 1))))
}

// sums cuts the taps of the first quad toward zero, to the exponent of the largest that has a weight.
func (k *blockFloat) sums(sums []quadSum, taps []plane, step int, weights []plane) {
	as, bs, cs, ds := quad(taps, step, len(sums))
	wa, wb, wc, wd := quad(weights, 1, len(sums))
	for i := range sums {
		a, b, c, d := as[i], bs[i], cs[i], ds[i]
		exponent := max(a&exponentField, b&exponentField, c&exponentField, d&exponentField)
		if exponent == exponentField {
			sums[i] = quadSum{0, unusable}
			continue
		}
		if wa[i]*wb[i]*wc[i]*wd[i] == 0 {
			a, b, c, d = a*min(wa[i], 1), b*min(wb[i], 1), c*min(wc[i], 1), d*min(wd[i], 1)
			exponent = max(a&exponentField, b&exponentField, c&exponentField, d&exponentField)
		}
		e := max(int32(exponent>>23), k.lowest)
		switch {
		case e == 0:
			sums[i] = quadSum{} // Denormals count as zeros.
		case e < tinyExponent:
			sums[i] = quadSum{0, unusable}
		default:
			scale := math.Float32frombits(uint32(2*127+k.kept-e) << 23)
			sum := int64(wa[i])*k.cut(a, scale) + int64(wb[i])*k.cut(b, scale) + int64(wc[i])*k.cut(c, scale) + int64(wd[i])*k.cut(d, scale)
			sums[i] = quadSum{sum, e}
		}
	}
}

func (k *blockFloat) cut(tap uint32, scale float32) int64 {
	v := math.Float32frombits(tap)
	if k.unnormalized {
		v -= math.Float32frombits(tap & exponentField)
	}
	return int64(v * scale)
}
