package h100

import (
	"math"
	"math/bits"
)

// blockFloat describes a kind of texel that is blended in block floating point.
type blockFloat struct {
	// The stored fields. An sRGB code has none, and is looked up.
	fractionBits, exponentBits uint
	// A weighted sum of significands with the exponent e counts units of 2^(e−bias).
	bias int
	// A result keeps this many bits, and none below 2^finest.
	precision, finest int
	nan               uint32
}

// guardBits is how many bits below the largest tap's last one the other taps keep.
const guardBits = 4

var (
	singles = blockFloat{23, 8, 127 + 23 + guardBits + WeightBits, 24, math.MinInt16, 0x7FFFFFFF}
	halves  = blockFloat{10, 5, 15 + 10 + guardBits + WeightBits, 11, -24, 0x7FFFE000}
	srgbs   = blockFloat{0, 0, 18 + WeightBits, 11, -24, 0}
)

// unpack returns a code's signed significand, with its guard bits, and its exponent.
func (k *blockFloat) unpack(code uint32) (significand int64, exponent int) {
	if k.exponentBits == 0 {
		m, e := SRGB(uint8(code))
		return int64(m), int(e)
	}
	exponent = int(code >> k.fractionBits & (1<<k.exponentBits - 1))
	significand = int64(code & (1<<k.fractionBits - 1))
	switch {
	case exponent != 0:
		significand |= 1 << k.fractionBits
	case k == &singles:
		significand = 0
	}
	if k.negative(code) {
		significand = -significand
	}
	return significand << guardBits, max(exponent, 1)
}

func (k *blockFloat) negative(code uint32) bool { return code>>(k.fractionBits+k.exponentBits) != 0 }

// blend returns the weighted sum of one slot.
func (k *blockFloat) blend(f *Format, data []byte, taps *footprint, slot int) uint32 {
	var total int64
	var scale, highest int
	for _, level := range [2][]quad{taps.quads[:taps.split], taps.quads[taps.split:taps.count]} {
		var sums [2]int64
		var exponents [2]int
		for i := range level {
			var seen int
			sums[i], exponents[i], seen = k.sum(f, data, &level[i], slot)
			highest = max(highest, seen)
		}
		// The accumulator's exponent moves in steps of 4, and what is shifted out of it is floored.
		next := max(scale, exponents[0]&^3, exponents[1]&^3)
		total >>= next - scale
		scale = next
		for i := range level {
			total += sums[i] << 3 >> (scale + 3 - exponents[i])
		}
	}
	mayBeSpecial := total == 0 || highest == 1<<k.exponentBits-1
	if k.exponentBits != 0 && mayBeSpecial {
		if result, ok := k.special(f, data, taps, slot); ok {
			return result
		}
	}
	return k.pack(total, scale)
}

// sum cuts a quad's taps toward zero to the exponent of the largest one that has a weight, and
// adds them up exactly. It also returns the highest exponent of all four.
func (k *blockFloat) sum(f *Format, data []byte, q *quad, slot int) (sum int64, exponent, highest int) {
	var significands [4]int64
	var exponents [4]int
	for i, at := range &q.at {
		significands[i], exponents[i] = k.unpack(f.code(data, at, slot))
		highest = max(highest, exponents[i])
		if q.weight[i] != 0 {
			exponent = max(exponent, exponents[i])
		}
	}
	for i, significand := range &significands {
		sum += int64(q.weight[i]) * cutBits(significand, exponent-exponents[i])
	}
	return sum, exponent, highest
}

// cutBits shifts x right by n, toward zero. A negative n gives 0.
func cutBits(x int64, n int) int64 {
	return negateIf(int64(uint64(negateIf(x, x))>>uint(n)), x)
}

// special returns the result if the live taps hold a NaN or an infinity, or are all −0.
func (k *blockFloat) special(f *Format, data []byte, taps *footprint, slot int) (result uint32, ok bool) {
	const sign, infinity = signBit, exponentField
	var up, down bool
	negativeZero := true
	for _, q := range taps.quads[:taps.count] {
		for i, at := range q.at {
			if q.live>>i&1 == 0 {
				continue
			}
			code := f.code(data, at, slot)
			significand, exponent := k.unpack(code)
			negativeZero = negativeZero && significand == 0 && k.negative(code)
			if exponent == 1<<k.exponentBits-1 {
				nan := code&(1<<k.fractionBits-1) != 0
				up, down = up || nan || significand > 0, down || nan || significand < 0
			}
		}
	}
	switch {
	case up && down:
		return k.nan, true
	case up:
		return infinity, true
	case down:
		return sign | infinity, true
	}
	return sign, negativeZero
}

// pack rounds a sum to the result's precision, ties away from zero, and returns it as a float32.
func (k *blockFloat) pack(sum int64, exponent int) uint32 {
	sign := uint32(sum>>63) << 31
	magnitude, unit := uint64(max(sum, -sum)), exponent-k.bias
	if dropped := max(bits.Len64(magnitude)-k.precision, k.finest-unit); dropped > 0 {
		magnitude = (magnitude>>(dropped-1) + 1) >> 1
		unit += dropped
	}
	length := bits.Len64(magnitude)
	field := unit + length + 126
	if magnitude == 0 || field <= 0 {
		return sign
	}
	significand := uint32(magnitude << (64 - length) >> (64 - 24))
	return sign | uint32(field)<<23 | significand&fractionField
}
