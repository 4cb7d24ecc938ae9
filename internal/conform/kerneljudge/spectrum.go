package kerneljudge

import "math"

// wideShare is the radius, as a share of a value or of its output's scale, from which to be within it shows nothing.
const wideShare = 1.0 / 8

// A spectrum sorts an output's values by their magnitudes, a binade to a band.
type spectrum struct {
	// known counts the values that are larger than their radii make useless.
	known [bands]int64
	// widest is the largest radius that is not wide.
	widest  [bands]float64
	largest float64
}

// bands go by a float's exponent. The last is for what is not finite.
const bands = 256

func bandOf(magnitude float64) uint8 { return uint8(math.Float32bits(float32(magnitude)) >> 23) }

// bottomOf returns the least magnitude in a band.
func bottomOf(band int) float64 { return float64(math.Float32frombits(uint32(band) << 23)) }

// add takes a value of an output that has the given scale.
func (s *spectrum) add(magnitude, radius, scale float64) {
	band := bandOf(magnitude)
	isKnown := radius < wideShare*magnitude
	if isKnown {
		s.known[band]++
	}
	if radius > s.widest[band] && (isKnown || radius <= wideShare*scale) {
		s.widest[band] = radius
	}
	if magnitude > s.largest && band < bands-1 {
		s.largest = magnitude
	}
}

func (s *spectrum) merge(other *spectrum) {
	for band := range bands - 1 {
		s.known[band] += other.known[band]
		s.widest[band] = max(s.widest[band], other.widest[band])
	}
	s.largest = max(s.largest, other.largest)
}

// scale returns a magnitude that nine in ten of the known values stay below. The largest would not
// do, since one bright texel would then make any range look narrow.
func (s *spectrum) scale() float64 {
	var all, below int64
	for _, n := range s.known {
		all += n
	}
	for band, n := range s.known {
		below += n
		if 10*below >= 9*all {
			return min(bottomOf(band+1), s.largest)
		}
	}
	return s.largest
}

// widestBelow returns the largest radius in the bands before one.
func (s *spectrum) widestBelow(end int) (radius float64) {
	for _, widest := range s.widest[:end] {
		radius = max(radius, widest)
	}
	return radius
}

// tolerance returns an absolute bound for the small values and a relative one for the large, divided
// where they admit least. step is what a store may add, as a share of the value.
func (s *spectrum) tolerance(step float64) (best Tolerance) {
	// One figure is easier to read than two, so two must admit four times less, on average.
	const gain = 2
	best.Limit = s.widestBelow(bands) + step*s.largest
	least, relative := s.meanBits(best)-gain, 0.0
	for band := int(bandOf(s.largest)); band > 0; band-- {
		relative = max(relative, s.widest[band]/bottomOf(band))
		t := Tolerance{Limit: s.widestBelow(band) + step*bottomOf(band), Share: relative + step}
		if bits := s.meanBits(t); bits < least && t.Share < wideShare {
			best, least = t, bits
		}
	}
	return best
}

// meanBits returns the mean logarithm of what a tolerance admits in the known values.
func (s *spectrum) meanBits(t Tolerance) float64 {
	var sum, all int64
	for band, n := range s.known {
		_, exponent := math.Frexp(max(t.Limit, t.Share*bottomOf(band), math.SmallestNonzeroFloat64))
		sum, all = sum+n*int64(exponent), all+n
	}
	return float64(sum) / float64(max(all, 1))
}
