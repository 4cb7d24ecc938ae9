package formats

import (
	"math"
	"slices"
)

// The tables are kept as bits because math.Pow differs between CPUs.
//go:generate go run srgb_gen.go

func encodeSRGB(f float32, thresholds *[255]uint32) uint32 {
	if !(f > 0) {
		return 0
	}
	// Positive floats sort as their bits do.
	code, atThreshold := slices.BinarySearch(thresholds[:], math.Float32bits(f))
	if atThreshold {
		code++
	}
	return uint32(code)
}
