package h100

import (
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/sampling"
)

// CoordBits is the most fraction bits that the H100 keeps of any coordinate.
const CoordBits = 23

// A float32's last bit is worth 2^(exponent − lastBitBias).
const (
	signBit       = 1 << 31
	exponentField = 0xFF << 23
	leadingOne    = 1 << 23
	fractionField = leadingOne - 1
	lastBitBias   = 127 + 23
)

func exponentOf(bits uint32) int { return int(bits & exponentField >> 23) }

// toFixed returns ⌊s·2^fraction⌋. A NaN or a denormal gives 0. A huge or infinite s gives a
// huge multiple of 2^31, which lies outside every image and which the repeating modes take for 0.
func toFixed(s float32, fraction int) int64 {
	const headroom = 31
	bits := math.Float32bits(s)
	exponent := exponentOf(bits)
	if exponent == 0 || s != s {
		return 0
	}
	significand := negateIf(int64(bits&fractionField|leadingOne), int64(int32(bits)))
	return significand << headroom >> num.Clamp(lastBitBias+headroom-fraction-exponent, 0, 63)
}

// negateIf returns −x if like is negative, and else x. It has no branch to mispredict.
func negateIf(x, like int64) int64 {
	// Flipping every bit and adding 1 negates.
	ones := like >> 63
	return (x ^ ones) - ones
}

// An Axis turns the coordinates on one axis of one level into texels.
type Axis struct {
	// Mode is the one that the GPU applies, which is never None.
	Mode sampling.Mode
	// Kept is the number of fraction bits that it keeps of a normalized coordinate.
	Kept int

	n int
	// A coordinate is held within [low, high], cut by mask, and multiplied by scale to give texels.
	low, high, mask, scale int64
	linear                 bool
}

// span is what one axis adds to a read: two indices, and the weight of the second.
// An index outside the image stands for the border.
type span struct {
	index    [2]int
	fraction int32
}

func (s *span) inside(n int) bool { return uint(s.index[0]) < uint(n) && uint(s.index[1]) < uint(n) }

// newAxes sets up the axes of a level of the given size.
func newAxes(d image.Descriptor, size image.Point, s sampling.State) (axes [3]Axis) {
	const unit = 1 << CoordBits
	mode := s.Mode
	switch {
	case mode == sampling.None && s.Normalized:
		mode = sampling.Repeat
	case mode != sampling.Border && !s.Normalized:
		mode = sampling.Edge
	}
	kept := precision(d, size)
	for i, n := range [3]int{size.X, size.Y, size.Z} {
		a := Axis{Mode: mode, Kept: kept[i], n: n, low: -unit, high: int64(n+1) * unit, mask: -1, scale: 1, linear: s.Linear}
		if s.Normalized {
			a.high, a.mask, a.scale = 2*unit, -1<<(CoordBits-kept[i]), int64(n)
		}
		switch mode {
		case sampling.Repeat:
			a.low, a.high, a.mask = math.MinInt64, math.MaxInt64, a.mask&(unit-1)
		case sampling.Mirror:
			a.low, a.high, a.mask = math.MinInt64, math.MaxInt64, a.mask&(2*unit-1)
		}
		axes[i] = a
	}
	return axes
}

// precision returns how many fraction bits each axis keeps of a normalized coordinate. Large
// levels get more, so that 8 bits remain within a texel.
func precision(d image.Descriptor, size image.Point) [3]int {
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

// span finds the texels that a coordinate with CoordBits fraction bits selects.
func (a *Axis) span(coord int64) span {
	const dropped = CoordBits - WeightBits
	texels := (num.Clamp(coord, a.low, a.high) & a.mask) * a.scale
	position := texels >> CoordBits << WeightBits
	if a.linear {
		position = (texels+1<<(dropped-1))>>dropped - one/2
	}
	if a.Mode == sampling.Edge {
		// The position is clamped, not the indices, so no weight is split between two taps of one texel.
		position = min(max(position, 0), int64(a.n-1)*one)
	}
	i := int(position >> WeightBits)
	s := span{[2]int{i, i + 1}, int32(position & (one - 1))}
	if uint(i) >= uint(a.n-1) {
		s.index = [2]int{a.wrap(i), a.wrap(i + 1)}
	}
	if !a.linear {
		s.index[1] = s.index[0]
	}
	return s
}

// wrap applies the mode to an index.
func (a *Axis) wrap(i int) int {
	switch a.Mode {
	case sampling.Mirror:
		// Only the indices are mirrored. The fraction runs forward in the mirror image too.
		return max(min(i, a.n-1-(i-a.n)), 0)
	case sampling.Repeat:
		return (i%a.n + a.n) % a.n
	case sampling.Edge:
		return num.Clamp(i, 0, a.n-1)
	}
	return num.Clamp(i, -1, a.n)
}
