package texeldiff

import (
	"cmp"
	stdimage "image"
	"math"
	"slices"

	"github.com/climage/climage/internal/base/parallel"
)

// A Slice is one picture's worth of an image: a slice, layer or face of one level, or all layers of a 1D array.
type Slice struct {
	Level, Z      int
	Width, Height int
	// Beyond counts its texels beyond the tolerance, and Undecided those that a judge left so.
	Beyond, Undecided int

	// nonFinite and squares tell how bad those that are beyond are.
	nonFinite int
	squares   float64
}

// Slices lists all slices, in their order.
func (c *Comparison) Slices() []Slice {
	var list []Slice
	for level := range c.beyond {
		size := c.want.levels[level].Size
		for z := range size.Z {
			list = append(list, Slice{Level: level, Z: z, Width: size.X, Height: size.Y})
		}
	}
	rules := c.absoluteRules()
	first := c.want.levels[0].Size
	parallel.For(len(list), pieceLength/(first.X*first.Y), func(lo, hi int) {
		scan := &scanner{c: c, rules: rules}
		for i := lo; i < hi; i++ {
			list[i].measure(scan, len(list) > 1)
		}
	})
	return list
}

func (s *Slice) measure(scan *scanner, ranked bool) {
	lo, hi := s.Z*s.Width*s.Height, (s.Z+1)*s.Width*s.Height
	s.Beyond, _, _ = scan.c.beyond[s.Level].span(lo, hi)
	if (s.Beyond == 0 || !ranked) && scan.c.Undecided == 0 {
		return
	}
	scan.each(s.Level, lo, hi, func(_ int, scores []float64) {
		for _, score := range scores {
			switch {
			case score == undecided:
				s.Undecided++
			case score > math.MaxFloat64:
				s.nonFinite++
			case score >= leastBeyond:
				s.squares += score * score
			}
		}
	})
}

// Worst keeps up to n of the slices, in their order. The worst has the most NaNs and infinities beyond the tolerance,
// or else the largest sum of squared errors there.
func Worst(list []Slice, n int) []Slice {
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(a, b Slice) int {
		return cmp.Or(b.nonFinite-a.nonFinite, cmp.Compare(b.squares, a.squares), b.Beyond-a.Beyond, b.Undecided-a.Undecided)
	})
	list = list[:min(n, len(list))]
	slices.SortFunc(list, func(a, b Slice) int { return cmp.Or(a.Level-b.Level, a.Z-b.Z) })
	return list
}

// Reduction returns how many texels each way a pixel must stand for, so that a slice fits so many pixels.
func (s Slice) Reduction(pixels int) int { return ceilDiv(max(s.Width, s.Height), pixels) }

// Bounds returns those of a picture of the slice.
func (s Slice) Bounds(reduction int) stdimage.Rectangle {
	return stdimage.Rect(0, 0, ceilDiv(s.Width, reduction), ceilDiv(s.Height, reduction))
}
