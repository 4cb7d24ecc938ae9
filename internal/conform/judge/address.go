package judge

import (
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/sampler"
)

// interval is one choice that a device may make on one axis.
type interval struct {
	// index holds the taps. One outside the image is the border, or lies past a cube's seam.
	index [2]int
	// weight is the range of the second tap's weight, and at its value at the very coordinate.
	weight Range
	at     float64
	// nominal marks the interval that the coordinate itself lies in.
	nominal bool
}

// position returns the coordinate s in texels, on an axis of n, and the magnitude of the float32
// numbers which lead to it.
func (j *readJudge) position(s, n float64) (u, magnitude float64) {
	u, magnitude = s, n
	switch {
	case j.mode == sampler.Repeat:
		u = (s - math.Floor(s)) * n
	case j.mode == sampler.MirroredRepeat:
		u = math.Abs(s-2*math.RoundToEven(s/2)) * n
	case j.cube:
		u = s * n
	default:
		if j.normalized {
			u = float64(float32(s * n))
		}
		// Farther out nothing changes.
		u = num.Clamp(u, -n-2, 2*n+2)
		magnitude = math.Abs(u) + 1
	}
	return u, magnitude
}

// intervals appends every interval within the tolerance of the coordinate s, on an axis of the given extent.
func (j *readJudge) intervals(intervals []interval, s, offset float64, extent int) []interval {
	n := float64(extent)
	u, magnitude := j.position(s, n)
	u += offset

	reach := j.tolerance.reach(n, j.normalized, j.linear) + 2*epsilon*magnitude
	lo, hi := u-reach, u+reach
	if j.exact {
		lo, hi = u, u
		if -num.MinNormal < u && u < 0 {
			hi = 0 // A device may flush a denormal coordinate.
		}
	}
	if j.linear {
		lo, u, hi = lo-0.5, u-0.5, hi-0.5
	}
	for k := math.Floor(lo); k <= hi; k++ {
		i := int(num.Clamp(k, -n-1, n+0x1p20)) // The clamp keeps i+1 within a 32-bit int.
		intervals = append(intervals, interval{
			index:   [2]int{j.wrap(i, extent), j.wrap(i+1, extent)},
			weight:  Range{num.Clamp(lo-k, 0, 1), num.Clamp(hi-k, 0, 1)},
			at:      num.Clamp(u-k, 0, 1),
			nominal: k <= u && u < k+1,
		})
	}
	return intervals
}

func (j *readJudge) wrap(i, n int) int {
	if 0 <= i && i < n {
		return i
	}
	switch j.mode {
	case sampler.Repeat:
		return (i%n + n) % n
	case sampler.ClampToEdge, sampler.MirroredRepeat:
		return num.Clamp(i, 0, n-1)
	}
	return num.Clamp(i, -1, n)
}

// layerOf rounds ties to even. No tolerance applies, since a layer is never scaled or filtered.
func layerOf(coordinate float64, layers int) int {
	return int(num.Clamp(math.RoundToEven(coordinate), 0, float64(layers-1)))
}
