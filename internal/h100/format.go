package h100

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"

	"github.com/climage/climage/formats"
)

// A Format is a format as the H100 sees it: up to four equal slots, and a swizzle.
type Format struct {
	// slots describes the stored channels, from the lowest address.
	slots []formats.Channel
	// size is the bytes of an element, and width those of a slot.
	size, width int
	// from gives the slot of each component, or −1 where it is the constant that fixed holds.
	from  [4]int
	fixed formats.Color
}

// offered holds the formats that NVIDIA's OpenCL or CUDA offers.
var offered = func() map[formats.Format]*Format {
	all := map[formats.Format]*Format{}
	for _, f := range formats.All() {
		if !formats.H100().KnownExact(f) {
			continue
		}
		codec, _ := f.Codec() // All lists legal formats.
		slots := codec.Channels()
		format := &Format{slots: slots, size: f.ElementSize(), width: slots[0].Bits / 8, fixed: codec.Border()}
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
func (f *Format) code(data []byte, at, slot int) uint32 {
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

func (f *Format) swizzle(stored *formats.Color) formats.Color {
	color := f.fixed
	for i, slot := range &f.from {
		if slot >= 0 {
			color[i] = stored[slot&3]
		}
	}
	return color
}

// FormatOf returns nil for a format that the GPU lacks.
func FormatOf(f formats.Format) *Format { return offered[f] }

// Decode returns pixel x of a row, unfiltered.
func (f *Format) Decode(row []byte, x int) formats.Color { return f.decode(row, x*f.size) }

// decode returns a texel that bypasses the blender.
func (f *Format) decode(data []byte, at int) formats.Color {
	var stored formats.Color
	for slot, ch := range f.slots {
		switch code := f.code(data, at, slot); {
		case ch.Encoding == formats.EncodingSRGB:
			stored[slot] = DecodeSRGB(uint8(code))
		case ch.Encoding == formats.EncodingHalf && float16.Frombits(uint16(code)).IsNaN():
			stored[slot] = widenNaN(code)
		default:
			stored[slot] = ch.Decode(code)
		}
	}
	return f.swizzle(&stored)
}

// widenNaN moves the sign and the payload of a half, so a signalling NaN stays one.
func widenNaN(half uint32) uint32 {
	sign, payload := half>>15, half&(1<<10-1)
	return sign<<31 | exponentField | payload<<(23-10)
}

// SRGB returns what a code stands for: significand·2^(exponent−18).
func SRGB(code uint8) (significand, exponent uint8) {
	return srgbSignificands[code], srgbExponents[code/8]
}

// DecodeSRGB returns the bits of the float that a code stands for.
func DecodeSRGB(code uint8) uint32 {
	significand, exponent := SRGB(code)
	return srgbs.pack(int64(significand)*one, int(exponent))
}

// blend returns the weighted sum of a footprint's texels.
func (f *Format) blend(data []byte, taps *footprint) formats.Color {
	var stored formats.Color
	for slot := range f.slots {
		switch ch := &f.slots[slot]; ch.Encoding {
		case formats.EncodingFloat:
			stored[slot] = singles.blend(f, data, taps, slot)
		case formats.EncodingHalf:
			stored[slot] = halves.blend(f, data, taps, slot)
		case formats.EncodingSRGB:
			stored[slot] = srgbs.blend(f, data, taps, slot)
		default:
			stored[slot] = f.blendNormalized(data, taps, slot)
		}
	}
	return f.swizzle(&stored)
}

// WidenSnorm8 turns a weighted sum of 8-bit codes into a 16-bit code. Shifts and adds stand in for
// a factor of 32767/(127·256).
func WidenSnorm8(sum int32) int32 { return sum + (sum>>4+sum>>12+4)>>3 }

// blendNormalized sums a slot's codes exactly, and rounds the sum to a 16-bit code.
func (f *Format) blendNormalized(data []byte, taps *footprint, slot int) uint32 {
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
		return math.Float32bits(float32((sum+one/2)>>WeightBits) / math.MaxUint16)
	}
	code := (sum + one/2) >> WeightBits
	if f.width == 1 {
		code = WidenSnorm8(sum)
	}
	// The lowest code lies below −1, and is clamped only now.
	return math.Float32bits(float32(max(code, -math.MaxInt16)) / math.MaxInt16)
}
