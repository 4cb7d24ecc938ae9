package texeldiff

import (
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/grid"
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
	s := newSide(img, false)
	var stored []int
	for i, c := range s.components {
		if c.Encoding != 0 && c.Component == i {
			stored, ranges = append(stored, i), append(ranges, Range{Name: componentNames[i : i+1]})
		}
	}
	var values [runLength]float64
	for level, geometry := range s.levels {
		for at := 0; at < volume(geometry.Size); {
			p := grid.At(at, geometry.Size)
			n := min(runLength, geometry.Size.X-p.X)
			at += n
			for i, component := range stored {
				s.read(values[:n], s.row(level, p), p.X, component)
				ranges[i].add(values[:n])
			}
		}
	}
	for i := range ranges {
		ranges[i].Mean /= float64(max(ranges[i].finite, 1))
	}
	return ranges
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
