package texeldiff

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/grid"
)

const (
	// samplesPerKind texels are drawn from those beyond the tolerance, and as many from all.
	samplesPerKind = 512
	// mostDecoded is the size up to which suspects look at each texel so often that all are decoded first.
	mostDecoded = 4096
)

type color = [4]float64

type sample struct {
	image.Point
	want, got color
	beyond    bool
	// error is the squared distance from want to got.
	error float64
}

// A sampleSet is samples with their totals.
type sampleSet struct {
	items   []sample
	failing int
	error   float64
}

func newSampleSet(items []sample) sampleSet {
	set := sampleSet{items: items}
	for i := range items {
		set.error += items[i].error
		if items[i].beyond {
			set.failing++
		}
	}
	return set
}

// A diagnosis tries suspects on samples of one level.
type diagnosis struct {
	*Comparison
	level int
	size  image.Point
	// failing counts the level's texels beyond the tolerance.
	failing int
	// samples has the failures, which are drawn from those texels, and then the everywhere, drawn from all.
	samples              sampleSet
	failures, everywhere []sample
	// spans has each component's largest finite magnitude in the samples of want. span is the largest, or 1.
	// A NaN is taken to be that far off.
	spans color
	span  float64
	// decoded has all of want's texels, if they are few.
	decoded []color
}

// newDiagnosis takes the largest level that has texels beyond the tolerance.
func newDiagnosis(c *Comparison) *diagnosis {
	d := &diagnosis{Comparison: c, level: -1}
	for d.failing == 0 {
		d.level++
		d.size = c.want.levels[d.level].Size
		d.failing, _, _ = c.beyond[d.level].span(0, volume(d.size))
	}
	if volume(d.size) <= mostDecoded {
		d.decoded = make([]color, 0, volume(d.size))
		for p := range grid.Points(d.size) {
			d.decoded = append(d.decoded, c.want.at(d.level, p))
		}
	}
	random := newRandom()
	failures := c.beyond[d.level].nth(spread(random, d.failing))
	drawn := slices.Concat(failures, spread(random, volume(d.size)))
	for _, index := range drawn {
		for i, v := range d.wantAt(grid.At(index, d.size)) {
			if num.Finite(v) {
				raise(&d.spans[i], math.Abs(v))
			}
		}
	}
	d.span = cmp.Or(slices.Max(d.spans[:]), 1)
	samples := make([]sample, len(drawn))
	for i, index := range drawn {
		samples[i] = d.sample(grid.At(index, d.size))
	}
	d.samples = newSampleSet(samples)
	d.failures, d.everywhere = samples[:len(failures)], samples[len(failures):]
	return d
}

// newRandom gives the same samples on every run.
func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// spread draws up to samplesPerKind numbers below n, in rising order and evenly, but not in step with any pattern.
func spread(random *rand.Rand, n int) []int {
	drawn := make([]int, min(n, samplesPerKind))
	edge := func(i int) int64 { return int64(i) * int64(n) / int64(len(drawn)) }
	for i := range drawn {
		drawn[i] = int(edge(i) + random.Int64N(edge(i+1)-edge(i)))
	}
	return drawn
}

func (d *diagnosis) wantAt(p image.Point) color {
	if d.decoded != nil {
		return d.decoded[indexOf(d.size, p)]
	}
	return d.want.at(d.level, p)
}

func (d *diagnosis) sample(p image.Point) sample {
	s := sample{Point: p, want: d.wantAt(p), got: d.got.at(d.level, p), beyond: d.beyond[d.level].has(indexOf(d.size, p))}
	s.error = d.distance(s.want, s.got)
	return s
}

// same reports whether two values are equal, or both NaN.
func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func sameColor(a, b color) bool {
	return same(a[0], b[0]) && same(a[1], b[1]) && same(a[2], b[2]) && same(a[3], b[3])
}

// square returns the square of the distance between two values. One that is not finite is far from any other.
func square(a, b, far float64) float64 {
	switch d := a - b; {
	case num.Finite(d):
		return d * d
	case same(a, b):
		return 0
	}
	return far * far
}

func distance(a, b color, far float64) float64 {
	return square(a[0], b[0], far) + square(a[1], b[1], far) + square(a[2], b[2], far) + square(a[3], b[3], far)
}

func (d *diagnosis) square(a, b float64) float64 { return square(a, b, d.span) }
func (d *diagnosis) distance(a, b color) float64 { return distance(a, b, d.span) }

// A residual gives the squared distance that remains at a sample if a suspect is right, or reports that the
// suspect says nothing about it.
type residual func(*sample) (rest float64, ok bool)

// left returns the share of the difference that remains, or infinity if that is above mostLeft. The suspect must speak
// of a third of the failing samples. Most guesses are wrong, and the first few samples show that.
func (set sampleSet) left(undo residual) float64 {
	var before, after float64
	covered := 0
	for i := range set.items {
		s := &set.items[i]
		rest, ok := undo(s)
		if !ok {
			continue
		}
		before += s.error
		after += rest
		if after > mostLeft*mostLeft*set.error {
			return math.Inf(1)
		}
		if s.beyond {
			covered++
		}
	}
	if before == 0 || 3*covered < set.failing {
		return math.Inf(1)
	}
	return math.Sqrt(after / before)
}

// leavesMore reports whether more than a share of the squared difference remains.
func (set sampleSet) leavesMore(share float64, undo residual) bool {
	allowed := share * set.error
	for i := range set.items {
		if rest, ok := undo(&set.items[i]); ok {
			allowed -= rest
		}
		if allowed < 0 {
			return true
		}
	}
	return false
}

// variety sums the squared distances between values that lie far apart among the samples.
func variety(samples []sample, between func(a, b *sample) float64) (sum float64) {
	for i := range samples {
		sum += between(&samples[i], &samples[(i+len(samples)/3)%len(samples)])
	}
	return sum
}

// A box is a part of the level, from Min up to but not including Max.
type box struct{ Min, Max image.Point }

func (b box) size() image.Point { return plus(b.Max, negated(b.Min)) }

// clean reports whether a box has no texel beyond the tolerance.
func (d *diagnosis) clean(b box) bool {
	size := b.size()
	for row := range size.Y * size.Z {
		start := indexOf(d.size, plus(b.Min, image.Point{Y: row % size.Y, Z: row / size.Y}))
		if n, _, _ := d.beyond[d.level].span(start, start+size.X); n > 0 {
			return false
		}
	}
	return true
}
