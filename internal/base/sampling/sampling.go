// Package sampling holds what every datapath of a read shares: a sampler's state, the choice of a
// layer, and a cube's geometry.
package sampling

import "github.com/climage/climage/internal/base/num"

// A Mode is an addressing mode: its number in OpenCL, less that of None.
type Mode uint8

// The modes.
const (
	None Mode = iota
	Edge
	Border
	Repeat
	Mirror
)

// State is a sampler and its arithmetic.
type State struct {
	Mode                          Mode
	Normalized, Linear, MipLinear bool
	// ClampLOD holds the level of detail within [MinLOD, MaxLOD].
	ClampLOD       bool
	MinLOD, MaxLOD float32
	// Seamless is set only for a cube. LaterTies is the rule of [FaceOf].
	Seamless, LaterTies bool
	// These say how the arithmetic differs from the reference's.
	H100, CoarseWeights, FlushDenormals bool
}

// Farthest is the largest position kept. It lies outside every image, and fits a 32-bit int.
const Farthest = 0x1.8p30

// Layer returns the layer that a coordinate selects (OpenCL C 8.4). It is never normalized, wrapped or filtered.
func Layer(coordinate float32, layers int) int {
	return min(int(num.Saturate(num.Rint(coordinate), 0, Farthest)), layers-1)
}
