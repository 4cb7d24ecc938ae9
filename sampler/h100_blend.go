package sampler

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/climage/climage/formats"
)

// h100Format is a format as the H100 sees it: up to four equal slots, and a swizzle.
type h100Format struct {
	// slots describes the stored channels, from the lowest address.
	slots []formats.Channel
	// size is the bytes of an element, and width those of a slot.
	size, width int
	// from gives the slot of each component, or −1 where it is the constant that fixed holds.
	from  [4]int
	fixed formats.Color
}

// h100Formats holds the formats that NVIDIA's OpenCL or CUDA offers.
var h100Formats = func() map[formats.Format]*h100Format {
	all := map[formats.Format]*h100Format{}
	for _, f := range formats.All() {
		if !formats.H100().KnownExact(f) {
			continue
		}
		codec, _ := f.Codec() // All lists legal formats.
		slots := codec.Channels()
		format := &h100Format{slots: slots, size: f.ElementSize(), width: slots[0].Bits / 8, fixed: codec.Border()}
		for i, component := range codec.Swizzle() {
			format.from[i] = -1
			for slot, ch := range slots {
				if ch.Component == component {
					format.from[i] = slot
				}
			}
		}
		all[f] = format
	}
	return all
}()

// code returns a slot of the element at a byte offset, or 0 for the border.
func (f *h100Format) code(data []byte, at, slot int) uint32 {
	switch {
	case at < 0:
		return 0
	case f.width == 1:
		return uint32(data[at+slot])
	case f.width == 2:
		return uint32(binary.LittleEndian.Uint16(data[at+2*slot:]))
	}
	return binary.LittleEndian.Uint32(data[at+4*slot:])
}

func (f *h100Format) swizzle(stored *formats.Color) formats.Color {
	color := f.fixed
	for i, slot := range &f.from {
		if slot >= 0 {
			color[i] = stored[slot&3]
		}
	}
	return color
}

// decode returns pixel x of a row, unfiltered.
func (a Arithmetic) decode(codec *formats.Codec, row []byte, x int) formats.Color {
	if a.h100 {
		if f := h100Formats[codec.Format()]; f != nil {
			return f.decode(row, x*f.size)
		}
	}
	return codec.Decode(row, x)
}

// decode returns a texel that bypasses the blender.
func (f *h100Format) decode(data []byte, at int) formats.Color {
	var stored formats.Color
	for slot, ch := range f.slots {
		switch code := f.code(data, at, slot); {
		case ch.Encoding == formats.EncodingSRGB:
			significand, exponent := h100SRGB.unpack(code)
			stored[slot] = h100SRGB.pack(significand*h100One, exponent)
		case ch.Encoding == formats.EncodingHalf && code&0x7FFF > 0x7C00:
			// A signalling NaN stays one.
			stored[slot] = code>>15<<31 | 0xFF<<23 | code&0x3FF<<13
		default:
			stored[slot] = ch.Decode(code)
		}
	}
	return f.swizzle(&stored)
}

// blend returns the weighted sum of a footprint's texels.
func (f *h100Format) blend(data []byte, taps *footprint) formats.Color {
	var stored formats.Color
	for slot := range f.slots {
		switch ch := &f.slots[slot]; ch.Encoding {
		case formats.EncodingFloat:
			stored[slot] = h100Single.blend(f, data, taps, slot)
		case formats.EncodingHalf:
			stored[slot] = h100Half.blend(f, data, taps, slot)
		case formats.EncodingSRGB:
			stored[slot] = h100SRGB.blend(f, data, taps, slot)
		default:
			stored[slot] = f.blendNormalized(data, taps, slot)
		}
	}
	return f.swizzle(&stored)
}

// blendNormalized sums a slot's codes exactly, and rounds the sum to a 16-bit code.
func (f *h100Format) blendNormalized(data []byte, taps *footprint, slot int) uint32 {
	ch := &f.slots[slot]
	var sum int32
	for i := range taps.count {
		q := &taps.quads[i]
		for tap, at := range &q.at {
			sum += q.weight[tap] * int32(ch.Integer(f.code(data, at, slot)))
		}
	}
	if ch.Encoding == formats.EncodingUnorm {
		if f.width == 1 {
			sum *= 0x101
		}
		return math.Float32bits(float32((sum+h100One/2)>>h100WeightBits) / math.MaxUint16)
	}
	code := (sum + h100One/2) >> h100WeightBits
	if f.width == 1 {
		// Shifts and adds stand in for a factor of 32767/(127·256).
		code = sum + (sum>>4+sum>>12+4)>>3
	}
	// The lowest code lies below −1, and is clamped only now.
	return math.Float32bits(float32(max(code, -math.MaxInt16)) / math.MaxInt16)
}

// h100Float describes a kind of texel that is blended in block floating point.
type h100Float struct {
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
	h100Single = h100Float{23, 8, 127 + 23 + guardBits + h100WeightBits, 24, math.MinInt16, 0x7FFFFFFF}
	h100Half   = h100Float{10, 5, 15 + 10 + guardBits + h100WeightBits, 11, -24, 0x7FFFE000}
	h100SRGB   = h100Float{0, 0, 18 + h100WeightBits, 11, -24, 0}
)

// unpack returns a code's signed significand, with its guard bits, and its exponent.
func (k *h100Float) unpack(code uint32) (significand int64, exponent int) {
	if k.exponentBits == 0 {
		return int64(h100SRGBSignificands[uint8(code)]), int(h100SRGBExponents[uint8(code)/8])
	}
	exponent = int(code >> k.fractionBits & (1<<k.exponentBits - 1))
	significand = int64(code & (1<<k.fractionBits - 1))
	switch {
	case exponent != 0:
		significand |= 1 << k.fractionBits
	case k == &h100Single:
		significand = 0
	}
	if k.negative(code) {
		significand = -significand
	}
	return significand << guardBits, max(exponent, 1)
}

func (k *h100Float) negative(code uint32) bool { return code>>(k.fractionBits+k.exponentBits) != 0 }

// blend returns the weighted sum of one slot.
func (k *h100Float) blend(f *h100Format, data []byte, taps *footprint, slot int) uint32 {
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
	if k.exponentBits != 0 && (total == 0 || highest == 1<<k.exponentBits-1) {
		if result, ok := k.special(f, data, taps, slot); ok {
			return result
		}
	}
	return k.pack(total, scale)
}

// sum cuts a quad's taps toward zero to the exponent of the largest one that has a weight, and
// adds them up exactly. It also returns the highest exponent of all four.
func (k *h100Float) sum(f *h100Format, data []byte, q *quad, slot int) (sum int64, exponent, highest int) {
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
	sign := x >> 63
	return int64(uint64(x^sign-sign)>>uint(n)) ^ sign - sign
}

// special returns the result if the live taps hold a NaN or an infinity, or are all −0.
func (k *h100Float) special(f *h100Format, data []byte, taps *footprint, slot int) (result uint32, ok bool) {
	const sign, infinity = 1 << 31, 0xFF << 23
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
func (k *h100Float) pack(sum int64, exponent int) uint32 {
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
	return sign | uint32(field)<<23 | uint32(magnitude<<(64-length)>>40)&(1<<23-1)
}
