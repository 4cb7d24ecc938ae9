package formats

import "github.com/climage/climage/internal/base/num"

// H100 returns the arithmetic with which an NVIDIA H100 stores colors, bit for bit.
//
// No kernel can write sRGB on that device, so sRGB channels are stored as its driver fills them.
func H100() Arithmetic { return Arithmetic{HalfTowardZero: true, h100: true} }

// KnownExact reports whether a was measured to store a real device's bits in a format, for every
// color. That is never so for the reference, or for plain choices. For [H100] it is so for the
// formats that NVIDIA's OpenCL or CUDA offers, which are also those that its texture unit reads.
func (a Arithmetic) KnownExact(f Format) bool {
	if a != H100() || !f.legal() || typeTable[f.Type].only != nil {
		return false
	}
	switch f.Order {
	case R, RG, RGBA, Depth, SRGBA:
		return true
	case A, RA:
		return f.Type != SnormInt8
	case Intensity, Luminance:
		return f.Type != SnormInt8 && f.Class() == ClassFloat
	case BGRA, ARGB:
		return f.ElementSize() == 4 || f.Type == SnormInt16
	}
	return false
}

// quantizeH100 cuts the magnitude to 4 more fraction bits than the code has, multiplies, and
// rounds ties toward zero. So 0.5 gives 127, and the lowest SNORM code is never stored.
func (ch Channel) quantizeH100(f float32) uint32 {
	fraction, lowest := ch.Bits+4, 0.0
	if ch.Encoding == EncodingSnorm {
		fraction, lowest = fraction-1, -1
	}
	one := int64(1) << fraction
	fixed := int64(num.Saturate(float64(f), lowest, 1) * float64(one))
	code := (max(fixed, -fixed)*int64(ch.Max()) + one/2 - 1) >> fraction
	if fixed < 0 {
		code = -code
	}
	return uint32(code) & ch.mask()
}

// halfNaNH100 keeps the sign and the top of the payload, so a signalling NaN stays one.
func halfNaNH100(bits uint32) uint16 {
	const infinity = 0x7C00
	sign, payload := bits>>31, bits>>(23-10)&(1<<10-1)
	return uint16(sign<<15 | infinity | max(payload, 1))
}
