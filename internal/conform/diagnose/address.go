package diagnose

import (
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/sampler"
)

// This file suspects what becomes of a coordinate outside the image.

var modes = []sampler.Addressing{sampler.ClampToEdge, sampler.Clamp, sampler.Repeat, sampler.MirroredRepeat}

func (t trial) withMode(mode sampler.Addressing) trial {
	if mode == sampler.Repeat || mode == sampler.MirroredRepeat {
		t = t.normalized() // They are defined for nothing else.
	}
	return t.withSampler(func(s *sampler.Sampler) { s.Addressing = mode })
}

func otherAddressing(t trial, offer offer) {
	s, ok := t.sampled()
	for _, mode := range modes {
		if ok && mode != s.Addressing {
			offer(WrongAddressing, fmt.Sprintf("the sampler acts as %v", mode), t.withMode(mode))
		}
	}
}

// otherAxisModes suspects that the mode reaches only some axes. Hardware has a register for each.
func otherAxisModes(t trial, offer offer) {
	s, ok := t.sampled()
	axes := t.Image.Type.Axes()
	if !ok || s.Addressing == sampler.None || s.Seamless {
		return
	}
	for wrong := 1; wrong < 1<<axes-1; wrong++ {
		for _, mode := range modes {
			perAxis := slices.Repeat([]sampler.Addressing{s.Addressing}, axes)
			var names []string
			for axis := range perAxis {
				if wrong>>axis&1 == 1 {
					perAxis[axis] = mode
					names = append(names, "xyz"[axis:axis+1])
				}
			}
			summary := fmt.Sprintf("along %s the sampler acts as %v", text.List(names), mode)
			if mode != s.Addressing && !offer(WrongAddressing, summary, t.withModes(perAxis)) {
				return
			}
		}
	}
}

// withModes gives each axis a mode. The sampler takes the one that no coordinate within the image can stand for,
// and the coordinates of the other axes are folded into it.
func (t trial) withModes(perAxis []sampler.Addressing) trial {
	base := sampler.ClampToEdge
	for _, mode := range []sampler.Addressing{sampler.Repeat, sampler.Clamp} {
		if slices.Contains(perAxis, mode) {
			base = mode
		}
	}
	return t.withPositions(func(axis int, u, n float64) float64 {
		switch perAxis[axis] {
		case base:
			return u
		case sampler.Repeat:
			u = wrap(u, n)
		case sampler.MirroredRepeat:
			u = mirror(u, n)
		}
		return num.Clamp(u, 0.5, n-0.5)
	}).withMode(base)
}

func wrap(u, n float64) float64 { return u - n*math.Floor(u/n) }

func mirror(u, n float64) float64 { return n - math.Abs(wrap(u, 2*n)-n) }

// otherFolding suspects the repeating modes of rules that other APIs or C's operators have.
func otherFolding(t trial, offer offer) {
	s, _ := t.sampled()
	if s.Addressing != sampler.Repeat && s.Addressing != sampler.MirroredRepeat {
		return
	}
	// fold takes a position that counts from the first texel's centre.
	try := func(summary string, mode sampler.Addressing, fold func(i, n float64) float64) {
		offer(WrongAddressing, summary, t.withPositions(func(_ int, u, n float64) float64 {
			if s.Filter == sampler.Nearest {
				return fold(math.Floor(u), n) + 0.5
			}
			return fold(u-0.5, n) + 0.5
		}).withMode(mode))
	}
	try("the mirror does not repeat the edge texel", sampler.ClampToEdge, func(i, n float64) float64 { return mirror(i, max(n-1, 0.5)) })
	try("the image is mirrored only once", sampler.ClampToEdge, func(i, _ float64) float64 { return math.Abs(i+0.5) - 0.5 })
	try("the filter does not blend across the seam", sampler.ClampToEdge, func(i, n float64) float64 { return wrap(i+0.5, n) - 0.5 })
	try("negative coordinates lose their sign", s.Addressing, func(i, _ float64) float64 { return math.Abs(i) })
	try("negative coordinates do not repeat", s.Addressing, func(i, _ float64) float64 { return max(i, 0) })
}

func truncatedCoordinates(t trial, offer offer) {
	if s, ok := t.sampled(); ok && s.Filter == sampler.Nearest && s.Addressing == sampler.Clamp {
		offer(WrongAddressing, "negative coordinates are rounded toward zero, not down",
			t.withPositions(func(_ int, u, _ float64) float64 { return math.Trunc(u) + 0.5 }))
	}
}

func anyAddressing(t trial, offer offer) {
	if t.Sampler != nil {
		offerWrongOnly(t, offer, WrongAddressing, "reads that reach past an edge are wrong, and the others right", t.pastAnEdge())
	}
}
