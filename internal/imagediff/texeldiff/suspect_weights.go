package texeldiff

import (
	"cmp"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
)

// A GPU keeps a linear filter's weights in 8 bits. So each read is made at a place that is off by up to 1/256 of a
// source texel, and its error is that distance times the source's slope. Only the output is at hand, and its own
// slope stands in for the source's.

const (
	// windowSize is how many texels each way are examined.
	windowSize = 40
	weightStep = 1.0 / 256
	// farthestSlide is the most that the place may seem to be off, in texels of an output that may be enlarged.
	farthestSlide = 1.0 / 100
)

// A stencil is one value's error, with the shape of want around it along x and y.
type stencil struct {
	// at counts from the window's corner.
	at           [2]int
	error        float64
	slope, curve [2]float64
}

func (s *stencil) contrast() float64 { return s.slope[0]*s.slope[0] + s.slope[1]*s.slope[1] }

func (d *diagnosis) filterWeights() []Suspect {
	// Each of two weights may be off by 1/256, and a reduced image has less range than its source.
	const largestShare = 1.0 / 100
	isCommon := 8*d.Differing >= d.Texels
	if d.Want.Format.Class() != formats.ClassFloat || d.NonFinite > 0 || !isCommon || d.largestError() > largestShare*d.valueRange() {
		return nil
	}
	window := d.window(d.failures[len(d.failures)/2].Point)
	if len(window) < 100 || isBiased(window) || !slidesByLines(leveled(window)) && !slidesAtRandom(window) {
		return nil
	}
	return []Suspect{{
		Name: "filter-weights", Benign: true, AdmittedBy: Tolerance{Abs: roundUp(d.largestError())},
		Text: "the errors are small and follow the image's slopes, so one side likely has a GPU's 8-bit weights in a linear filter. " +
			"To make sure, run the same filter under the profile nvidia-h100, and compare with that",
	}}
}

// valueRange returns the widest range of a component in the samples of want.
func (d *diagnosis) valueRange() (widest float64) {
	for i := range d.spans {
		var r Range
		for k := range d.samples.items {
			r.add(d.samples.items[k].want[i : i+1])
		}
		widest = max(widest, r.Max-r.Min)
	}
	return widest
}

// window returns the stencils around a texel, in its slice.
func (d *diagnosis) window(center image.Point) (stencils []stencil) {
	width, height := min(windowSize, d.size.X-2), min(windowSize, d.size.Y-2)
	if width < 1 || height < 1 {
		return nil
	}
	corner := image.Point{
		X: num.Clamp(center.X-width/2, 1, d.size.X-1-width),
		Y: num.Clamp(center.Y-height/2, 1, d.size.Y-1-height),
		Z: center.Z,
	}
	stencils = make([]stencil, 0, width*height*len(d.Channels))
	for i := range width * height {
		x, y := i%width, i/width
		p := plus(corner, image.Point{X: x, Y: y})
		want, got := d.wantAt(p), d.got.at(d.level, p)
		var before, after [2]color
		for axis, step := range []image.Point{{X: 1}, {Y: 1}} {
			before[axis] = d.wantAt(plus(p, negated(step)))
			after[axis] = d.wantAt(plus(p, step))
		}
		for c := range want {
			s := stencil{at: [2]int{x, y}, error: got[c] - want[c]}
			for axis := range s.slope {
				s.slope[axis] = (after[axis][c] - before[axis][c]) / 2
				s.curve[axis] = (after[axis][c]+before[axis][c])/2 - want[c]
			}
			if size := math.Abs(s.error) + s.contrast(); size > 0 && num.Finite(size) {
				stencils = append(stencils, s)
			}
		}
	}
	return stencils
}

// isBiased reports whether the errors mostly have one sign.
func isBiased(window []stencil) bool {
	var sum, sizes float64
	for i := range window {
		sum += window[i].error
		sizes += math.Abs(window[i].error)
	}
	return math.Abs(sum) > sizes/2
}

// leveled scales down the stencils at strong edges. A few of those would decide every fit.
func leveled(window []stencil) []stencil {
	sizes := make([]float64, len(window))
	for i := range window {
		s := &window[i]
		sizes[i] = s.contrast() + s.curve[0]*s.curve[0] + s.curve[1]*s.curve[1]
	}
	median := slices.Sorted(slices.Values(sizes))[len(sizes)/2]
	window = slices.Clone(window)
	for i := range window {
		if sizes[i] <= median {
			continue
		}
		s, factor := &window[i], math.Sqrt(median/sizes[i])
		s.error *= factor
		for axis := range s.slope {
			s.slope[axis] *= factor
			s.curve[axis] *= factor
		}
	}
	return window
}

// A fit finds the factor that best turns a term into the error, by least squares.
type fit struct{ termSquares, products float64 }

func (f *fit) add(term, value float64) {
	f.termSquares += term * term
	f.products += term * value
}

func (f fit) factor() float64 {
	if f.termSquares == 0 {
		return 0
	}
	return f.products / f.termSquares
}

// explained returns the sum of squared errors that the fit accounts for.
func (f fit) explained() float64 { return f.products * f.factor() }

// lineFits has a fit for each of a window's columns, rows or diagonals.
type lineFits [windowSize]fit

func (l *lineFits) sums() (explained, termSquares float64) {
	for _, f := range l {
		explained += f.explained()
		termSquares += f.termSquares
	}
	return explained, termSquares
}

// leans reports whether one factor for all lines explains much of what their own do, as with a shift or another filter.
// Rounding errs both ways.
func (l *lineFits) leans() bool {
	var common fit
	for _, f := range l {
		common.termSquares += f.termSquares
		common.products += f.products
	}
	explained, _ := l.sums()
	return common.explained() > explained/4
}

// jumps reports whether the factor changes abruptly from line to line, as rounding makes it, and a shift, a blur
// or a gain does not.
func (l *lineFits) jumps() bool {
	var steps, sizes float64
	for i, f := range l[1:] {
		weight := min(f.termSquares, l[i].termSquares)
		a, b := l[i].factor(), f.factor()
		steps += weight * (a - b) * (a - b)
		sizes += weight * (a*a + b*b) / 2
	}
	return steps > 0.3*sizes
}

// slidesByLines reports whether each column, or each row, has an error of its own in its place, as in a resize.
func slidesByLines(window []stencil) bool {
	const overChance = 2.5
	for axis := range 2 {
		lines := 1
		for i := range window {
			lines = max(lines, window[i].at[axis]+1)
		}
		// The same fits along the diagonals show what chance explains.
		var slopes, curves [3]lineFits
		for i := range window {
			s := &window[i]
			x, y := s.at[0], s.at[1]
			for k, line := range [3]int{s.at[axis], (x + y) % lines, (x + lines - y%lines) % lines} {
				slopes[k][line].add(s.slope[axis], s.error)
				curves[k][line].add(s.curve[axis], s.error)
			}
		}
		if slopes[0].leans() || curves[0].leans() {
			continue
		}
		holds := func(fits *[3]lineFits) bool {
			explained, termSquares := fits[0].sums()
			rising, _ := fits[1].sums()
			falling, _ := fits[2].sums()
			isSmall := explained <= farthestSlide*farthestSlide*termSquares
			return explained > overChance*max(rising, falling) && isSmall && fits[0].jumps()
		}
		bySlope, slopeSquares := slopes[0].sums()
		byCurve, curveSquares := curves[0].sums()
		// In a smooth image, errors that follow the curvature come from another filter. In a rough one, a texel's
		// own value is the only clue to the source's slope.
		isRough := curveSquares > slopeSquares
		// Where slope and curvature vary alike along a line, only the size of the slide can tell.
		isTinySlide := bySlope > 0.9*byCurve && bySlope <= weightStep*weightStep*slopeSquares
		if holds(&slopes) && (isRough || bySlope > byCurve || isTinySlide) || isRough && holds(&curves) {
			return true
		}
	}
	return false
}

// slidesAtRandom reports whether the errors grow with the slope but have signs of their own, as in a rotation.
func slidesAtRandom(window []stencil) bool {
	var errors, contrasts float64
	var overall [4]fit
	for i := range window {
		s := &window[i]
		errors += s.error * s.error
		contrasts += s.contrast()
		for k, term := range [4]float64{s.slope[0], s.slope[1], s.curve[0], s.curve[1]} {
			overall[k].add(term, s.error)
		}
	}
	isSystematic := slices.ContainsFunc(overall[:], func(f fit) bool { return f.explained() > errors/10 })
	if isSystematic || errors > farthestSlide*farthestSlide*contrasts || !changesSignOften(window) {
		return false
	}
	slices.SortFunc(window, func(a, b stencil) int { return cmp.Compare(a.contrast(), b.contrast()) })
	var flat, steep float64
	for i := range len(window) / 4 {
		low, high := window[i].error, window[len(window)-1-i].error
		flat += low * low
		steep += high * high
	}
	return steep > 6*flat
}

// changesSignOften reports whether a texel's error says little of the next one's. A texel has up to four stencils.
func changesSignOften(window []stencil) bool {
	var next fit
	previous := &window[0]
	for i := range window {
		if s := &window[i]; s.at != previous.at {
			next.add(previous.error, s.error)
			previous = s
		}
	}
	return next.factor() < 0.5
}
