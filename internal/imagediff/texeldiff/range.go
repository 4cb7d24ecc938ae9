package texeldiff

import (
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
)

// Range sums up one stored channel over all levels. Min, Max and Mean are of its finite values, or 0 if it has none.
type Range struct {
	Name       string  `json:"name"`
	Min        float64 `json:"min"`
	Max        float64 `json:"max"`
	Mean       float64 `json:"mean"`
	NaNs       int64   `json:"nan"`
	Infinities int64   `json:"inf"`

	finite int64
}

// Ranges returns the range of each channel that an image stores.
func Ranges(img *image.Image) (ranges []Range) {
	s := newSide(&imagefile.File{Image: img}, decoding{})
	for i, c := range s.components {
		if c.Encoding != 0 && c.Component == i {
			ranges = append(ranges, s.rangeOf(i))
		}
	}
	return ranges
}

// rangeOf sums up some components together.
func (s *side) rangeOf(components ...int) Range {
	r := Range{Name: componentNames[components[0]:][:1]}
	var values [runLength]float64
	for level, geometry := range s.levels {
		eachRun(geometry.Size, 0, volume(geometry.Size), func(_ int, p image.Point, n int) {
			for _, component := range components {
				s.read(values[:n], level, p, component)
				r.add(values[:n])
			}
		})
	}
	r.Mean /= float64(max(r.finite, 1))
	return r
}

// add leaves the sum in Mean.
func (r *Range) add(values []float64) {
	for _, v := range values {
		switch {
		case math.IsNaN(v):
			r.NaNs++
			continue
		case math.IsInf(v, 0):
			r.Infinities++
			continue
		case r.finite == 0:
			r.Min, r.Max = v, v
		case v < r.Min:
			r.Min = v
		case v > r.Max:
			r.Max = v
		}
		r.finite++
		r.Mean += v
	}
}
