package num

import (
	"math"

	"github.com/x448/float16"
)

// FromHalf widens the bits of a half float.
func FromHalf(h uint16) float32 { return float16.Frombits(h).Float32() }

// HalfNearest rounds f to the nearest half float, ties to even.
func HalfNearest(f float32) uint16 { return float16.Fromfloat32(f).Bits() }

// HalfTowardZero rounds f to a half float toward zero, so no finite value becomes infinite.
func HalfTowardZero(f float32) uint16 {
	h := HalfNearest(f)
	if math.Abs(float64(FromHalf(h))) > math.Abs(float64(f)) {
		return h - 1
	}
	return h
}

// FlushHalfDenormal turns a denormal half float into a zero of the same sign.
func FlushHalfDenormal(h uint16) uint16 {
	if h&0x7C00 == 0 {
		return h & 0x8000
	}
	return h
}

// The fields of a half.
const (
	halfSign     = 0x8000
	halfInfinity = 0x7C00
	halfFraction = 0x3FF
	halfWidening = 24 - 11
)

// UnpackHalf returns the bits of the float that holds a half. Like [PackHalf] it moves a NaN's payload
// as it is, so that a half that is only copied keeps its bits.
func UnpackHalf(h uint16) uint32 {
	const infinity = 0x7F800000
	if h&halfInfinity == halfInfinity {
		return uint32(h&halfSign)<<16 | infinity | uint32(h&halfFraction)<<halfWidening
	}
	return WidenHalf(h)
}

// PackHalf undoes [UnpackHalf].
func PackHalf(bits uint32) uint16 {
	h := HalfNearest(math.Float32frombits(bits))
	payload := uint16(bits >> halfWidening & halfFraction)
	if h&^halfSign > halfInfinity && payload != 0 {
		return h&^halfFraction | payload
	}
	return h
}
