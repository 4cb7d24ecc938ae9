package sampler

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/num"
	"github.com/climage/climage/internal/simd"
)

// quadRuns is one slice's quad for each read of a block.
type quadRuns[Code any] struct {
	taps    [4][]Code
	weights [][4]int32
}

// slicesOf deals the runs of a block out to one quad, or to two in a 3D image.
func slicesOf[Code any](taps []byte, words, axes int, weights *[2][simd.Block][4]int32, n int) (quads [2]quadRuns[Code]) {
	codes := simd.View[Code](taps)
	for run := range 8 {
		// Where an axis is missing, the same taps stand in with no weight.
		quads[run/4].taps[run%4] = codes[run%(1<<axes)*words:][:words]
	}
	quads[0].weights = weights[0][:n]
	if axes == 3 {
		quads[1].weights = weights[1][:n]
	}
	return quads
}

// Blend is [h100Format.blend] for a block.
func (u *h100Unit) Blend(dst []uint32, taps []byte, fractions *[3][simd.Block]int32) (complete bool) {
	n, axes := len(dst)/len(u.slots), u.t.axes
	var weights [2][simd.Block][4]int32
	if axes == 1 {
		clear(fractions[1][:n])
	}
	var q quad
	for i := range n {
		near := int32(h100One)
		if axes == 3 {
			near -= fractions[2][i]
			q.weigh(h100One-near, fractions[0][i], fractions[1][i])
			weights[1][i] = q.weight
		}
		q.weigh(near, fractions[0][i], fractions[1][i])
		weights[0][i] = q.weight
	}

	switch ch := u.slots[0]; {
	case ch.Encoding == formats.EncodingFloat:
		return singleBlender.blend(dst, slicesOf[uint32](taps, len(dst), axes, &weights, n))
	case ch.Encoding == formats.EncodingHalf:
		return halfBlender.blend(dst, slicesOf[uint32](taps, len(dst), axes, &weights, n))
	case ch.Encoding == formats.EncodingUnorm && ch.Bits == 8:
		sumCodes(dst, slicesOf[uint8](taps, len(dst), axes, &weights, n))
	case ch.Encoding == formats.EncodingUnorm:
		sumCodes(dst, slicesOf[uint16](taps, len(dst), axes, &weights, n))
	case ch.Bits == 8:
		sumCodes(dst, slicesOf[int8](taps, len(dst), axes, &weights, n))
	default:
		sumCodes(dst, slicesOf[int16](taps, len(dst), axes, &weights, n))
	}
	u.normalizeSums(dst)
	return true
}

func sumCodes[Code uint8 | int8 | uint16 | int16](sums []uint32, quads [2]quadRuns[Code]) {
	clear(sums)
	lanes := len(sums) / len(quads[0].weights)
	for _, q := range quads {
		a, b, c, d := q.taps[0][:len(sums)], q.taps[1][:len(sums)], q.taps[2][:len(sums)], q.taps[3][:len(sums)]
		for i := range len(q.weights) * lanes {
			w := &q.weights[i>>(lanes/2&3)]
			sums[i] += uint32(w[0]*int32(a[i]) + w[1]*int32(b[i]) + w[2]*int32(c[i]) + w[3]*int32(d[i]))
		}
	}
}

// normalizeSums is the end of [h100Format.blendNormalized].
func (f *h100Format) normalizeSums(sums []uint32) {
	if f.slots[0].Encoding == formats.EncodingUnorm {
		factor := uint32(math.MaxUint16) / f.slots[0].Max()
		for i, sum := range sums {
			sums[i] = math.Float32bits(float32(int32((sum*factor+h100One/2)>>h100WeightBits)) / math.MaxUint16)
		}
		return
	}
	for i, sum := range simd.View[int32](sums) {
		code := (sum + h100One/2) >> h100WeightBits
		if f.width == 1 {
			code = sum + (sum>>4+sum>>12+4)>>3
		}
		sums[i] = math.Float32bits(float32(max(code, -math.MaxInt16)) / math.MaxInt16)
	}
}

// A floatBlender is an [h100Float] whose taps come as float32. It lets the CPU's own conversions
// do the cutting, and leaves infinities, NaNs, −0 and tiny floats to the scalar path.
type floatBlender struct {
	// A tap keeps kept bits below the leading one of the largest, whose exponent field counts as
	// lowest if it is less.
	kept, lowest int32
	precision    uint
	// Results below normal are multiples of finest.
	normal, finest float64
}

var (
	singleBlender = floatBlender{kept: 23 + guardBits, precision: 24}
	halfBlender   = floatBlender{kept: 10 + guardBits, lowest: 127 - 14, precision: 11, normal: 0x1p-14, finest: 0x1p-24}
)

const (
	exponentField = 0xFF << 23
	// Under a largest tap with an exponent field below this, a denormal could matter.
	tinyExponent = 64
)

// quadSum is a weighted sum of taps that were cut to an exponent field. That is 255 or more if
// the sum cannot be used, and 0 if every tap with a weight is zero.
type quadSum struct {
	sum      int64
	exponent int32
}

func (k *floatBlender) blend(dst []uint32, quads [2]quadRuns[uint32]) (complete bool) {
	var store [2][4 * simd.Block]quadSum
	near, far := store[0][:len(dst)], store[1][:len(dst)]
	k.sums(near, &quads[0])
	if quads[1].weights != nil {
		k.sums(far, &quads[1])
		for i, b := range far {
			a := near[i]
			scale := max(a.exponent, b.exponent) &^ 3
			near[i] = quadSum{a.sum<<3>>min(scale+3-a.exponent, 63) + b.sum<<3>>min(scale+3-b.exponent, 63), scale}
		}
	}
	complete = true
	first, half := quads[0].taps[0][:len(dst)], uint64(1)<<((52-k.precision)&63)
	for i, q := range near {
		// The first tap always counts, so only if it is negative can the result be −0.
		if q.exponent >= 0xFF || q.sum == 0 && int32(first[i]) < 0 {
			dst[i], complete = num.QuietNaN, false
			continue
		}
		v := float64(q.sum) * power(q.exponent-127-k.kept-h100WeightBits)
		if math.Abs(v) < k.normal {
			v = math.Round(v/k.finest) * k.finest
		}
		dst[i] = math.Float32bits(float32(math.Float64frombits((math.Float64bits(v) + half) & -(2 * half))))
	}
	return complete
}

// sums is [h100Float.sum] for every lane of a block.
func (k *floatBlender) sums(sums []quadSum, q *quadRuns[uint32]) {
	const unusable = 0x100
	laneBits, kept, lowest := len(sums)/len(q.weights)/2&3, k.kept, k.lowest
	as, bs, cs, ds := q.taps[0][:len(sums)], q.taps[1][:len(sums)], q.taps[2][:len(sums)], q.taps[3][:len(sums)]
	for i := range sums {
		w, a, b, c, d := &q.weights[i>>laneBits], as[i], bs[i], cs[i], ds[i]
		exponent := max(a&exponentField, b&exponentField, c&exponentField, d&exponentField)
		if exponent == exponentField {
			sums[i] = quadSum{0, unusable}
			continue
		}
		if w[0]*w[1]*w[2]*w[3] == 0 {
			a, b, c, d = a&counts(w[0]), b&counts(w[1]), c&counts(w[2]), d&counts(w[3])
			exponent = max(a&exponentField, b&exponentField, c&exponentField, d&exponentField)
		}
		e := max(int32(exponent>>23), lowest)
		if e < tinyExponent {
			// Denormals count as zeros.
			if sums[i] = (quadSum{}); e != 0 {
				sums[i].exponent = unusable
			}
			continue
		}
		scale := math.Float32frombits(uint32(2*127+kept-e) << 23)
		cut := func(tap uint32) int64 { return int64(math.Float32frombits(tap) * scale) }
		sums[i] = quadSum{int64(w[0])*cut(a) + int64(w[1])*cut(b) + int64(w[2])*cut(c) + int64(w[3])*cut(d), e}
	}
}

// counts returns all ones if a weight is not 0.
func counts(weight int32) uint32 { return uint32(-weight >> 31) }

// power returns 2ⁿ.
func power(n int32) float64 { return math.Float64frombits(uint64(1023+n) << 52) }
