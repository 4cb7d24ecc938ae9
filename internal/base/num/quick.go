package num

import "math"

// WidenHalf returns the bits of [FromHalf](h), and is small enough to be inlined.
func WidenHalf(h uint16) uint32 {
	const rebias = (127 - 15) << 23
	magnitude := uint32(h & 0x7FFF)
	wide := magnitude<<13 + rebias
	switch {
	case magnitude < 0x400:
		wide = math.Float32bits(float32(magnitude) * 0x1p-24)
	case magnitude > 0x7C00:
		wide |= QuietNaN
	case magnitude == 0x7C00:
		wide += rebias
	}
	return wide | uint32(h>>15)<<31
}

// Quantize returns f·top, taken in float32, held within [lowest, top] and rounded to nearest-even,
// in two's complement. A NaN gives 0. The limits must lie within ±2²².
func Quantize(f, lowest, top float32) uint32 {
	// Floats of this size are whole numbers, so the sum rounds and leaves the code in its low bits.
	const magic, magicBits = 0x1.8p23, 0x4B400000
	return math.Float32bits(Saturate(float32(f*top), lowest, top)+magic) - magicBits
}
