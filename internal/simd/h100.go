package simd

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
)

// The H100 blends quads, which are 2×2 taps of one slice, with weights that count 1/256ths.
const (
	weightBits = 8
	weightOne  = 1 << weightBits
)

// TapWeights holds a plane of weights for each run of taps.
type TapWeights [8][plane]int32

// A LocateFunc is the H100's addressing. For the reads of a block it writes a run of byte offsets
// for each tap, with −1 for the border. A linear read has one quad, or two in a 3D image.
type LocateFunc func(at []int32, weights *TapWeights, coords []float32)

// filterH100 is [Reader.filter] for the H100. Its stages give a NaN for a read that they leave to Single.
func (r *Reader) filterH100(s *scratch, dst []formats.Color, taps []byte, at *footprints, coords []float32, bypass bool) {
	f, out := r.format, View[uint32](dst)
	// Widening a half quiets a NaN, which the H100 does not.
	complete := f.kind != half
	if r.Linear {
		if f.kind == half {
			taps = View[byte](f.decode(r.stages, s.taps[:len(at.at)*f.lanes], taps))
		}
		blend := r.stages.h100[f.kind][len(at.at)/len(dst)/8]
		complete = blend(s.taps[:len(dst)*f.lanes], taps, View[int32](at.weights[:]), f.laneBits())
		r.emit(s, out, bypass && complete)
	} else {
		r.filter(s, out, taps, at.weights[:], bypass && complete)
	}
	for i := 0; i < len(dst) && !complete; i++ {
		if isNaN(&dst[i]) {
			dst[i] = r.Single(coords[i*r.coords:][:r.coords])
		}
	}
}

func isNaN(c *formats.Color) bool {
	return max(c[0]<<1, c[1]<<1, c[2]<<1, c[3]<<1) > exponentField<<1
}

type h100Stage = func(dst []uint32, taps []byte, weights []int32, laneBits int) (complete bool)

// bothQuadCounts lists a stage that finds the number of quads by itself.
func bothQuadCounts(stage h100Stage) [2]h100Stage { return [2]h100Stage{stage, stage} }

// quad returns the four runs of quad q, of n codes each, and their weights.
func quad[Code any](taps []byte, weights []int32, q, n int) (runs [4][]Code, w *[4][plane]int32) {
	for i := range runs {
		runs[i] = View[Code](taps)[(4*q+i)*n:][:n]
	}
	return runs, (*[4][plane]int32)(View[[plane]int32](weights)[4*q:])
}

// sumCodes adds up weighted codes exactly.
func sumCodes[Code uint8 | int8 | uint16 | int16](dst []uint32, taps []byte, weights []int32, laneBits int) []int32 {
	sums := View[int32](dst)
	clear(sums)
	for q := range len(View[Code](taps)) / len(dst) / 4 {
		runs, w := quad[Code](taps, weights, q, len(sums))
		a, b, c, d := runs[0][:len(sums)], runs[1][:len(sums)], runs[2][:len(sums)], runs[3][:len(sums)]
		for i := range sums {
			read := i >> (laneBits & 3) & (Block - 1)
			sums[i] += w[0][read]*int32(a[i]) + w[1][read]*int32(b[i]) + w[2][read]*int32(c[i]) + w[3][read]*int32(d[i])
		}
	}
	return sums
}

// Each of these four rounds its sums to 16-bit codes.

func h100Unorm8(dst []uint32, taps []byte, weights []int32, laneBits int) bool {
	for i, sum := range sumCodes[uint8](dst, taps, weights, laneBits) {
		dst[i] = math.Float32bits(float32(unweigh(sum*0x101)) / math.MaxUint16)
	}
	return true
}

func h100Unorm16(dst []uint32, taps []byte, weights []int32, laneBits int) bool {
	for i, sum := range sumCodes[uint16](dst, taps, weights, laneBits) {
		dst[i] = math.Float32bits(float32(unweigh(sum)) / math.MaxUint16)
	}
	return true
}

func h100Snorm8(dst []uint32, taps []byte, weights []int32, laneBits int) bool {
	for i, sum := range sumCodes[int8](dst, taps, weights, laneBits) {
		dst[i] = fromSnorm16(sum + (sum>>4+sum>>12+4)>>3)
	}
	return true
}

func h100Snorm16(dst []uint32, taps []byte, weights []int32, laneBits int) bool {
	for i, sum := range sumCodes[int16](dst, taps, weights, laneBits) {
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
}

var (
	h100Singles = blockFloat{kept: 23 + 4, precision: 24}
	h100Halves  = blockFloat{kept: 10 + 4, lowest: 127 - 14, precision: 11, normal: 0x1p-14, finest: 0x1p-24}
)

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

func (k *blockFloat) blend(dst []uint32, taps []byte, weights []int32, laneBits int) (complete bool) {
	var store [2][4 * Block]quadSum
	near, far := store[0][:len(dst)], store[1][:len(dst)]
	k.sums(near, taps, weights, 0, laneBits)
	if len(View[uint32](taps)) > 4*len(dst) {
		k.sums(far, taps, weights, 1, laneBits)
		// The accumulator's exponent moves in steps of 4, and what is shifted out of it is floored.
		for i, b := range far {
			a := near[i]
			scale := max(a.exponent, b.exponent) &^ 3
			near[i] = quadSum{a.sum<<3>>min(uint32(scale+3-a.exponent), 63) + b.sum<<3>>min(uint32(scale+3-b.exponent), 63), scale}
		}
	}
	complete = true
	first, half := View[int32](taps)[:len(dst)], uint64(1)<<((52-k.precision)&63)
	for i, q := range near {
		// The first tap always counts, so only if it is negative can the result be −0.
		if q.exponent == unusable || q.sum == 0 && first[i] < 0 {
			dst[i], complete = num.QuietNaN, false
			continue
		}
		v := float64(q.sum) * math.Float64frombits(uint64(1023+q.exponent-127-k.kept-weightBits)<<52)
		if math.Abs(v) < k.normal {
			v = math.Round(v/k.finest) * k.finest
		}
		// Ties round away from zero.
		dst[i] = math.Float32bits(float32(math.Float64frombits((math.Float64bits(v) + half) & -(2 * half))))
	}
	return complete
}

// sums cuts the taps of quad q toward zero, to the exponent of the largest that has a weight.
func (k *blockFloat) sums(sums []quadSum, taps []byte, weights []int32, q, laneBits int) {
	runs, w := quad[uint32](taps, weights, q, len(sums))
	as, bs, cs, ds := runs[0][:len(sums)], runs[1][:len(sums)], runs[2][:len(sums)], runs[3][:len(sums)]
	for i := range sums {
		read, a, b, c, d := i>>(laneBits&3)&(Block-1), as[i], bs[i], cs[i], ds[i]
		exponent := max(a&exponentField, b&exponentField, c&exponentField, d&exponentField)
		if exponent == exponentField {
			sums[i] = quadSum{0, unusable}
			continue
		}
		if w[0][read]*w[1][read]*w[2][read]*w[3][read] == 0 {
			a, b, c, d = a&counts(w[0][read]), b&counts(w[1][read]), c&counts(w[2][read]), d&counts(w[3][read])
			exponent = max(a&exponentField, b&exponentField, c&exponentField, d&exponentField)
		}
		e := max(int32(exponent>>23), k.lowest)
		if e < tinyExponent {
			// Denormals count as zeros.
			if sums[i] = (quadSum{}); e != 0 {
				sums[i].exponent = unusable
			}
			continue
		}
		scale := math.Float32frombits(uint32(2*127+k.kept-e) << 23)
		cut := func(tap uint32) int64 { return int64(math.Float32frombits(tap) * scale) }
		sums[i] = quadSum{int64(w[0][read])*cut(a) + int64(w[1][read])*cut(b) + int64(w[2][read])*cut(c) + int64(w[3][read])*cut(d), e}
	}
}

// counts returns all ones if a weight is not 0.
func counts(weight int32) uint32 { return uint32(-weight >> 31) }
