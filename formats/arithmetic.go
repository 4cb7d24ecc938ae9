package formats

import (
	"math"

	"github.com/climage/climage/internal/base/num"
)

// Arithmetic holds the choices that OpenCL leaves to a device when it stores a color.
// The zero value is the reference: nearest-even, with denormals kept.
type Arithmetic struct {
	// HalfTowardZero rounds to HALF_FLOAT toward zero.
	HalfTowardZero bool
	// FlushHalfDenormals and FlushFloatDenormals store a zero in place of a denormal.
	FlushHalfDenormals, FlushFloatDenormals bool

	h100 bool
}

func (a Arithmetic) half(f float32) uint16 {
	if a.h100 && f != f {
		return halfNaNH100(math.Float32bits(f))
	}
	h := num.HalfNearest(f)
	if a.HalfTowardZero {
		h = num.HalfTowardZero(f)
	}
	if a.FlushHalfDenormals {
		return num.FlushHalfDenormal(h)
	}
	return h
}

func (a Arithmetic) float(bits uint32) uint32 {
	if a.FlushFloatDenormals {
		return num.FlushDenormal(bits)
	}
	return bits
}
