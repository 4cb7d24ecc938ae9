package sampler

import (
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
)

// coordBits is the most fraction bits that the H100 keeps of any coordinate.
const coordBits = 23

// toFixed returns ⌊s·2^fraction⌋. A NaN or a denormal gives 0. A huge or infinite s gives a
// huge multiple of 2^31, which lies outside every image and which the repeating modes take for 0.
func toFixed(s float32, fraction int) int64 {
	bits := math.Float32bits(s)
	exponent := int(bits >> 23 & 0xFF)
	if exponent == 0 || s != s {
		return 0
	}
	sign := int64(int32(bits) >> 31)
	significand := int64(bits&(1<<23-1)|1<<23) ^ sign - sign
	return significand << 31 >> (num.Clamp(150+31-fraction-exponent, 0, 63) & 63)
}

// h100Axis turns the coordinates on one axis of one level into texels.
type h100Axis struct {
	n    int
	mode Addressing
	// A coordinate is held within [low, high], cut by mask, and multiplied by scale to give texels.
	low, high, mask, scale int64
	linear                 bool
}

// h100Span is what one axis adds to a read: two indices, and the weight of the second.
// An index outside the image stands for the border.
type h100Span struct {
	index    [2]int
	fraction int32
}

// h100Axes sets up the axes of a level of the given size.
func h100Axes(d image.Descriptor, size image.Point, s Sampler) (axes [3]h100Axis) {
	const unit = 1 << coordBits
	mode := s.Addressing
	switch {
	case mode == None && s.Normalized:
		mode = Repeat
	case mode != Clamp && !s.Normalized:
		mode = ClampToEdge
	}
	kept := h100Precision(d, size)
	for i, n := range [3]int{size.X, size.Y, size.Z} {
		a := h100Axis{n: n, mode: mode, low: -unit, high: int64(n+1) * unit, mask: -1, scale: 1, linear: s.Filter == Linear}
		if s.Normalized {
			a.high, a.mask, a.scale = 2*unit, -1<<(coordBits-kept[i]), int64(n)
		}
		switch mode {
		case Repeat:
			a.low, a.high, a.mask = math.MinInt64, math.MaxInt64, a.mask&(unit-1)
		case MirroredRepeat:
			a.low, a.high, a.mask = math.MinInt64, math.MaxInt64, a.mask&(2*unit-1)
		}
		axes[i] = a
	}
	return axes
}

// h100Precision returns how many fraction bits each axis keeps of a normalized coordinate. Large
// levels get more, so that 8 bits remain within a texel.
func h100Precision(d image.Descriptor, size image.Point) [3]int {
	const deepest = 2300
	widest, across := 16384, 21
	if d.Type == image.Type2D && d.MipLevels <= 1 {
		widest = 65536
	}
	deep := d.Type == image.Type3D && size.Z > deepest
	switch n := max(size.X, size.Y); {
	case n > widest:
		across = 23
	case n > 8192 || deep:
		across = 22
	}
	if deep {
		return [3]int{across, across, 22}
	}
	return [3]int{across, across, 21}
}

// span finds the texels that a coordinate with coordBits fraction bits selects.
func (a *h100Axis) span(coord int64) h100Span {
	const dropped = coordBits - h100WeightBits
	texels := min(max(coord, a.low), a.high) & a.mask * a.scale
	position := texels >> coordBits << h100WeightBits
	if a.linear {
		position = (texels+1<<(dropped-1))>>dropped - h100One/2
	}
	if a.mode == ClampToEdge {
		// The position is clamped, not the indices, so no weight is split between two taps of one texel.
		position = min(max(position, 0), int64(a.n-1)*h100One)
	}
	i := int(position >> h100WeightBits)
	span := h100Span{[2]int{i, i + 1}, int32(position & (h100One - 1))}
	if uint(i) >= uint(a.n-1) {
		span.index = [2]int{a.wrap(i), a.wrap(i + 1)}
	}
	if !a.linear {
		span.index[1] = span.index[0]
	}
	return span
}

// wrap applies the mode to an index.
func (a *h100Axis) wrap(i int) int {
	if a.mode == MirroredRepeat {
		// Only the indices are mirrored. The fraction runs forward in the mirror image too.
		return max(min(i, a.n-1-(i-a.n)), 0)
	}
	return a.mode.wrap(i, a.n)
}
