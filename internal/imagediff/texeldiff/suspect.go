package texeldiff

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/grid"
)

// A Suspect is a common fault that would explain the difference. It never changes the verdict.
type Suspect struct {
	// Name is one of those that the docs list.
	Name string
	Text string

	// left is the share of the difference that remains once the fault is undone, as a ratio of root mean squares.
	left float64
}

const (
	// samplesPerKind texels are drawn from those beyond the tolerance, and as many from all.
	samplesPerKind = 512
	// A suspect may leave mostLeft of the difference. With exactLeft, it leaves nothing but rounding.
	mostLeft  = 0.15
	exactLeft = 0.02
	// fewestToFit differing texels are needed before a model with free parameters means anything.
	fewestToFit = 12
)

type color = [4]float64

type sample struct {
	image.Point
	want, got color
	beyond    bool
}

// An inquiry tries suspects on samples of one level.
type inquiry struct {
	*Comparison
	level int
	size  image.Point
	// samples starts with those drawn from the texels beyond the tolerance, of which there are failing.
	samples []sample
	failing int
	// span is the largest finite magnitude in the samples of want, or 1. A NaN is taken to be that far off.
	span float64
}

func (c *Comparison) findSuspects() {
	q := newInquiry(c)
	var found []Suspect
	for _, try := range []func() []Suspect{q.channelOrder, q.flips, q.shift, q.pitch, q.srgb, q.premultiplied, q.byteOrder, q.scale} {
		found = append(found, try()...)
	}
	if slices.ContainsFunc(found, func(s Suspect) bool { return s.Name == "srgb" }) {
		// Over a narrow range the curve is nearly a line.
		found = slices.DeleteFunc(found, func(s Suspect) bool { return s.Name == "scale" && s.left > exactLeft/10 })
	}
	slices.SortStableFunc(found, func(a, b Suspect) int { return cmp.Compare(max(a.left, exactLeft), max(b.left, exactLeft)) })
	rounding := q.rounding()
	for _, s := range found {
		if s.left <= exactLeft || rounding == nil && found[0].left > exactLeft && s.left <= 2*found[0].left {
			c.Suspects = append(c.Suspects, s)
		}
	}
	c.Suspects = slices.Concat(rounding, c.Suspects, q.border())
}

// newInquiry takes the largest level that has texels beyond the tolerance.
func newInquiry(c *Comparison) *inquiry {
	q := &inquiry{Comparison: c}
	for ; ; q.level++ {
		q.size = c.want.levels[q.level].Size
		if q.failing, _, _ = c.beyond[q.level].span(0, volume(q.size)); q.failing > 0 {
			break
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, i := range append(c.beyond[q.level].nth(spread(random, q.failing)), spread(random, volume(q.size))...) {
		s := q.sample(grid.At(i, q.size))
		q.samples = append(q.samples, s)
		for _, v := range s.want {
			if num.Finite(v) {
				raise(&q.span, math.Abs(v))
			}
		}
	}
	q.span = cmp.Or(q.span, 1)
	return q
}

// spread draws up to samplesPerKind numbers below n, in rising order and evenly, but not in step with any pattern.
func spread(random *rand.Rand, n int) []int {
	drawn := make([]int, min(n, samplesPerKind))
	edge := func(i int) int64 { return int64(i) * int64(n) / int64(len(drawn)) }
	for i := range drawn {
		drawn[i] = int(edge(i) + random.Int64N(edge(i+1)-edge(i)))
	}
	return drawn
}

func (q *inquiry) sample(p image.Point) sample {
	return sample{p, q.want.at(q.level, p), q.got.at(q.level, p), q.beyond[q.level].has(indexOf(q.size, p))}
}

// square returns the square of the distance between two values.
func (q *inquiry) square(a, b float64) float64 {
	switch d := a - b; {
	case a == b || math.IsNaN(a) && math.IsNaN(b):
		return 0
	case num.Finite(d):
		return d * d
	}
	return q.span * q.span
}

func (q *inquiry) distance(a, b color) float64 {
	return q.square(a[0], b[0]) + q.square(a[1], b[1]) + q.square(a[2], b[2]) + q.square(a[3], b[3])
}

// An undoing gives two colors that are equal if a suspect is right, or reports that it says nothing about a sample.
type undoing func(sample) (a, b color, ok bool)

// left returns the share of the difference that remains after undo, which must speak of a third of the failing samples.
func (q *inquiry) left(samples []sample, undo undoing) float64 {
	var before, after float64
	var failing, covered int
	for _, s := range samples {
		a, b, ok := undo(s)
		if s.beyond {
			failing++
		}
		if ok && s.beyond {
			covered++
		}
		if ok {
			before, after = before+q.distance(s.want, s.got), after+q.distance(a, b)
		}
	}
	if before == 0 || 3*covered < failing {
		return math.Inf(1)
	}
	return math.Sqrt(after / before)
}

// suspect returns a list of one suspect, or of none if it leaves too much.
func suspect(name string, left float64, format string, args ...any) []Suspect {
	if !(left <= mostLeft) {
		return nil
	}
	return []Suspect{{name, fmt.Sprintf(format, args...), left}}
}

// best keeps the first of the suspects that leave least.
func best(suspects []Suspect) []Suspect {
	if len(suspects) == 0 {
		return nil
	}
	return []Suspect{slices.MinFunc(suspects, func(a, b Suspect) int { return cmp.Compare(a.left, b.left) })}
}

// rounding holds if no value is off by more than a conversion or a few float operations would make it.
func (q *inquiry) rounding() []Suspect {
	const fewULPs, cancellation = 16, 0x1p-20
	var bias, size float64
	bound := ""
	for _, ch := range q.Channels {
		bias, size = bias+ch.Bias, size+ch.MeanAbs
		switch {
		case ch.NonFinite > 0:
			return nil
		case ch.MaxAbs == 0:
		case ch.HasCodes && ch.MaxCodes <= 1:
			bound = "1 code"
		case ch.HasULPs && (ch.MaxULPs <= 2 || ch.MaxULPs <= fewULPs && ch.MaxAbs <= q.span*0x1p-18):
			bound = cmp.Or(bound, "a few ulps")
		case ch.HasULPs && ch.MaxAbs <= q.span*cancellation:
			bound = "a few ulps of the image's largest value"
		default:
			return nil
		}
	}
	direction := ""
	switch {
	case size == 0:
		return nil
	case bias <= -0.99*size:
		direction = ", and got is always the lower, as truncation makes it"
	case bias >= 0.99*size:
		direction = ", and got is always the higher"
	}
	return suspect("rounding", 0, "no value is off by more than %s%s", bound, direction)
}

// border holds if the texels beyond the tolerance all lie near an edge, and are too many for that to be chance.
func (q *inquiry) border() []Suspect {
	const widest = 8
	axes := q.Want.Type.Axes()
	for width := 1; width <= widest; width++ {
		var margin [3]int
		for axis, extent := range []int{q.size.X, q.size.Y, q.size.Z}[:axes] {
			if extent > 2*width {
				margin[axis] = width
			}
		}
		inner := image.Point{X: q.size.X - 2*margin[0], Y: q.size.Y - 2*margin[1], Z: q.size.Z - 2*margin[2]}
		share := 1 - float64(volume(inner))/float64(volume(q.size))
		if share == 0 || width > 1 && share > 0.5 {
			return nil
		}
		if !q.clean(image.Point{X: margin[0], Y: margin[1], Z: margin[2]}, inner) {
			continue
		}
		if wholeEdge := q.failing >= max(2, min(q.size.X, q.size.Y)); !wholeEdge && (q.failing < 3 || math.Pow(share, float64(q.failing)) > 0.01) {
			return nil
		}
		return suspect("border", 0, "only the border differs, %s deep: check the addressing mode and the border color", text.Count(width, "texel"))
	}
	return nil
}

// clean reports whether a box has no texel beyond the tolerance.
func (q *inquiry) clean(origin, size image.Point) bool {
	for row := range size.Y * size.Z {
		start := indexOf(q.size, plus(origin, image.Point{Y: row % size.Y, Z: row / size.Y}))
		if n, _, _ := q.beyond[q.level].span(start, start+size.X); n > 0 {
			return false
		}
	}
	return true
}
