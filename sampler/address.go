package sampler

import (
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/sampling"
)

// This file follows OpenCL C 8.2, "Addressing and Filter Modes". Each axis is addressed alone.

// span is what one axis adds to a read: two indices, and the weight of the second.
// An index outside the image stands for the border.
type span struct {
	first, second int
	weight        float32
}

// position returns u, the coordinate s in texels, on an axis of n texels. A NaN gives 0.
//
//	REPEAT           u = (s − floor(s))·n
//	MIRRORED_REPEAT  u = |s − 2·rint(s/2)|·n
//	the others       u = s, or s·n if normalized
func (t *Texture) position(s float32, n int) float32 {
	switch t.sampler.Addressing {
	case Repeat:
		s = (s - num.Floor(s)) * float32(n)
	case MirroredRepeat:
		s -= float32(2 * num.Rint(s/2))
		s = max(s, -s) * float32(n)
	default:
		if t.sampler.Normalized {
			s *= float32(n)
		}
	}
	return num.Saturate(float32(s), -sampling.Farthest, sampling.Farthest)
}

// address finds the texels that the coordinate s selects on an axis of n texels.
//
//	NEAREST  i = wrap(floor(u))
//	LINEAR   i0 = wrap(floor(u − 0.5)), i1 = wrap(floor(u − 0.5) + 1), a = frac(u − 0.5)
func (t *Texture) address(s float32, n int) span {
	u, mode := t.position(s, n), t.sampler.Addressing
	if t.sampler.Filter == Nearest {
		return span{first: mode.wrap(int(num.Floor(u)), n)}
	}
	k, weight := t.arithmetic.split(u - 0.5)
	return span{mode.wrap(k, n), mode.wrap(k+1, n), weight}
}

// wrap applies the mode to an index on an axis of n texels. It is the specification's address_mode.
func (a Addressing) wrap(i, n int) int {
	switch {
	case uint(i) < uint(n):
		return i
	case a == Repeat:
		// Rounding can leave u at n itself, so the nearest filter needs this too.
		return (i%n + n) % n
	case a == ClampToEdge || a == MirroredRepeat:
		return num.Clamp(i, 0, n-1)
	}
	return num.Clamp(i, -1, n)
}

// layer returns the layer that a coordinate selects (OpenCL C 8.4), or 0 if the image has none.
func (t *Texture) layer(c *Coord) int {
	if t.layers == 0 {
		return 0
	}
	return sampling.Layer(c[t.coords-1], t.layers)
}
