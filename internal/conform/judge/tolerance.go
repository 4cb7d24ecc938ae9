package judge

import (
	"fmt"
	"math"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
)

// epsilon is the spacing of float32 just above 1.
const epsilon = 0x1p-23

// Tolerance is what the judge grants where the specification sets no bound: the addressing and
// filtering of every sampler but unnormalized nearest. It comes on top of float32's own rounding
// and the specification's bounds on conversion, which are always granted.
type Tolerance struct {
	Name string
	// Position is how far a coordinate may be off, in texels. A normalized one may also be off
	// by Extent, a share of the axis.
	Position, Extent float64
	// Weight is how far each tap's weight may be off once it has been rounded again.
	Weight float64
	// Narrow lets a filter return a 16-bit code or a half, if the image is no finer, and blend
	// sRGB in steps of one code at the largest tap.
	Narrow bool
	// LOD is how far a fractional level of detail may be off.
	LOD float64

	// cts puts the Khronos conformance tests' rule in place of all but LOD.
	cts bool
}

// Default admits a texture unit with 8-bit weights. No figure in it is fitted.
func Default() Tolerance {
	return Tolerance{
		Name:     "default",
		Position: 0x1p-8,  // one step of an 8-bit fraction, so that it may be cut as well as rounded
		Extent:   0x1p-21, // one step of a normalized coordinate with 21 fraction bits
		Weight:   0x1p-9,  // half a step of an 8-bit weight
		Narrow:   true,
		LOD:      0x1p-4, // one step of the 4 fraction bits that Vulkan demands
	}
}

// Tolerances lists the tolerances that can be chosen by name.
func Tolerances() []Tolerance {
	// The conformance tests use whole levels only, so they have no rule for the rest.
	return []Tolerance{Default(), {Name: "cts", LOD: Default().LOD, cts: true}, {Name: "strict"}}
}

// ParseTolerance returns the tolerance with the given name.
func ParseTolerance(name string) (Tolerance, error) {
	var names []string
	for _, t := range Tolerances() {
		if strings.EqualFold(name, t.Name) {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Tolerance{}, fmt.Errorf("unknown tolerance %s; the tolerances are %s", text.Quote(name), text.List(names))
}

// reach returns how far a coordinate may be off on an axis of n texels, leaving out float32's rounding.
func (t Tolerance) reach(n float64, normalized, linear bool) float64 {
	switch {
	case t.cts && normalized && !linear:
		return 0.1
	case normalized:
		return t.Position + t.Extent*n
	}
	return t.Position
}

// widen adds the slack of a filtered read to the range of its blend. hull spans the values of
// its count taps, which come from the channel ch.
func (t *Tolerance) widen(blend, hull Range, count int, ch formats.Channel) Range {
	largest := max(hull.Hi, -hull.Lo)
	// No weight, product or partial sum of float32 arithmetic exceeds the largest tap.
	slack := float64(count+2) * epsilon * largest
	// Errors in weights that still sum to 1 cancel around the middle of the taps' range.
	slack += float64(count) * t.Weight * (hull.Hi - hull.Lo) / 2

	switch {
	case ch.Encoding == formats.EncodingFloat:
		slack += float64(count+1) * num.MinNormal // Each product, and the result, may flush.
	case !t.Narrow || ch.Encoding == 0:
	case ch.Encoding == formats.EncodingHalf:
		slack += max(binade(largest), minNormalHalf) * 0x1p-10
	case ch.Encoding == formats.EncodingSRGB:
		slack += largest - srgbDecode(SRGBCode(largest)-1)
	case ch.Encoding == formats.EncodingSnorm:
		slack += 1.0 / math.MaxInt16
	case ch.Bits <= 16:
		slack += 1.0 / math.MaxUint16
	}
	blend = Range{blend.Lo - slack, blend.Hi + slack}
	if blend.Hi > math.MaxFloat32 {
		blend.Hi = math.Inf(1)
	}
	if blend.Lo < -math.MaxFloat32 {
		blend.Lo = math.Inf(-1)
	}
	return blend
}

// binade returns the largest power of two that is at most |x|, or 0.
func binade(x float64) float64 { return math.Float64frombits(math.Float64bits(x) & (0x7FF << 52)) }
