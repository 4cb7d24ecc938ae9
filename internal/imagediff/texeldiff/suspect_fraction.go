package texeldiff

import (
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
)

// A blend explains got − want as a weighted sum of how want's neighbors differ from want. That covers any
// small filter: a shift leans to one side, while a blur is symmetric.
type blend struct {
	taps []image.Point
	// reach is 1 along each axis that has taps.
	reach [3]int
	// Each equation has a term for each tap, and then the difference. products has the sum over all equations
	// of each term times each other, which is all that least squares needs.
	products  [][]float64
	equations int
}

func (d *diagnosis) newBlend() *blend {
	axes := d.Want.Type.Axes()
	var reach [3]int
	for axis, extent := range []int{d.size.X, d.size.Y, d.size.Z}[:axes] {
		reach[axis] = min(extent-1, 1)
	}
	b := &blend{reach: reach, taps: offsets(image.Point{X: reach[0], Y: reach[1], Z: reach[2]})}
	// The edge follows an addressing mode that we do not know. A small image cannot spare it, so there we clamp.
	const roomy = 8
	clamp := func(i, extent int) int {
		if extent < roomy {
			return num.Clamp(i, 0, extent-1)
		}
		return i
	}
	b.products = squareMatrix(len(b.taps) + 1)
	seen := make(map[image.Point]bool, len(d.samples.items))
	var around []color
	for i := range d.samples.items {
		s := &d.samples.items[i]
		if seen[s.Point] {
			continue
		}
		seen[s.Point] = true
		around = around[:0]
		for _, tap := range b.taps {
			p := plus(s.Point, tap)
			p = image.Point{X: clamp(p.X, d.size.X), Y: clamp(p.Y, d.size.Y), Z: clamp(p.Z, d.size.Z)}
			if inside(d.size, p) {
				around = append(around, d.wantAt(p))
			}
		}
		if len(around) == len(b.taps) {
			around = append(around, s.got)
			b.add(s.want, around)
		}
	}
	for i, row := range b.products {
		for j := range i {
			b.products[j][i] = row[j]
		}
	}
	return b
}

func squareMatrix(n int) [][]float64 { return slices.Collect(slices.Chunk(make([]float64, n*n), n)) }

// add takes an equation for each component, into the lower half of the products.
func (b *blend) add(center color, others []color) {
	var buffer [3 * 3 * 3]float64
	terms := buffer[:len(others)]
	for c := range center {
		size := 0.0
		for i := range others {
			terms[i] = others[i][c] - center[c]
			size += math.Abs(terms[i])
		}
		if size == 0 || !num.Finite(size) {
			continue
		}
		b.equations++
		for i, row := range b.products {
			for j, term := range terms[:i+1] {
				row[j] += terms[i] * term
			}
		}
	}
}

// left returns the sum of squares that remains with the given weights.
func (b *blend) left(weights []float64) float64 {
	difference := b.products[len(b.taps)]
	sum := difference[len(b.taps)]
	for i, w := range weights {
		sum -= 2 * w * difference[i]
		for j, v := range weights {
			sum += w * v * b.products[i][j]
		}
	}
	return max(sum, 0)
}

// fit returns the weights that leave least. With symmetric set, opposite taps get the same weight.
func (b *blend) fit(symmetric bool) []float64 {
	n := len(b.taps)
	partner := func(i int) int {
		if symmetric && i < n {
			return n - 1 - i
		}
		return i
	}
	normal := squareMatrix(n + 1)[:n]
	trace := 0.0
	for i, row := range normal {
		own, opposite := b.products[i], b.products[partner(i)]
		for j := range row {
			row[j] = (own[j] + own[partner(j)] + opposite[j] + opposite[partner(j)]) / 4
		}
		trace += row[i]
	}
	// A ridge picks the smallest weights where many fit, as on a ramp, and makes elimination safe without pivots.
	for i, row := range normal {
		row[i] += 1e-7*trace + math.SmallestNonzeroFloat32
	}
	for i, pivot := range normal {
		for j, row := range normal {
			factor := row[i] / pivot[i]
			for k := 0; j != i && k <= n; k++ {
				row[k] -= factor * pivot[k]
			}
		}
	}
	weights := make([]float64, n)
	for i, row := range normal {
		weights[i] = row[n] / row[i]
	}
	return weights
}

// shift returns how far the weights move an image. Their center of mass overshoots on fine detail, so within a
// texel it is only the start of a search for the linear interpolation that fits best.
func (b *blend) shift(weights []float64) (shift [3]float64) {
	for i, tap := range b.taps {
		for axis, step := range []int{tap.X, tap.Y, tap.Z} {
			shift[axis] -= weights[i] * float64(step)
		}
	}
	least := b.left(b.linear(shift))
	for improved := longest(shift) < 1; improved; {
		improved = false
		for move := range 2 * len(shift) {
			next := shift
			axis, direction := move/2, []float64{1, -1}[move%2]
			next[axis] += 0.025 * direction * float64(b.reach[axis])
			if left := b.left(b.linear(next)); left < 0.9999*least && longest(next) <= 1 {
				shift, least, improved = next, left, true
			}
		}
	}
	return shift
}

// linear returns the weights with which a linear filter shifts an image by up to a texel.
func (b *blend) linear(shift [3]float64) []float64 {
	weight := func(step int, shift float64) float64 { return max(0, 1-math.Abs(float64(step)+shift)) }
	weights := make([]float64, len(b.taps))
	for i, tap := range b.taps {
		weights[i] = weight(tap.X, shift[0]) * weight(tap.Y, shift[1]) * weight(tap.Z, shift[2])
	}
	return weights
}

func longest(v [3]float64) float64 { return max(math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])) }

// looksAlike reports whether got could be want at all, moved: it has numbers where want has, and about as much
// contrast. Some blend of want's neighbors comes close to any garbage, if want is a ramp.
func (d *diagnosis) looksAlike() bool {
	const widestRatio = 16
	want := variety(d.everywhere, func(a, b *sample) float64 { return distance(a.want, b.want, 0) })
	got := variety(d.everywhere, func(a, b *sample) float64 { return distance(a.got, b.got, 0) })
	return 4*d.NonFinite <= d.Beyond && got <= widestRatio*want && want <= widestRatio*got
}

// isWidespread reports whether got differs at many of the places where a shift would show.
func (d *diagnosis) isWidespread() bool {
	var sloped, differing int
	for i := range d.everywhere {
		s := &d.everywhere[i]
		varies := func(step image.Point) bool {
			return inside(d.size, plus(s.Point, step)) && !sameColor(d.wantAt(plus(s.Point, step)), s.want)
		}
		if varies(image.Point{X: 1}) || varies(image.Point{Y: 1}) || varies(image.Point{Z: 1}) {
			sloped++
			if s.error > 0 {
				differing++
			}
		}
	}
	return 4*differing >= sloped
}

func (d *diagnosis) fractionalShift() []Suspect {
	const (
		// Of noise that was reduced at a shifted position, neighbors can explain half at best.
		mostUnexplained = 0.75
		leastShift      = 0.1
		// significance is the F statistic by which leaning to one side must beat a symmetric blend.
		significance = 10
	)
	if d.failing < min(fewestToFit, volume(d.size)/2) || !d.looksAlike() || !d.isWidespread() {
		return nil
	}
	b := d.newBlend()
	spare := b.equations - len(b.taps)
	if len(b.taps) == 0 || spare < len(b.taps)/2 {
		return nil
	}
	weights := b.fit(false)
	before, after, symmetric := b.left(nil), b.left(weights), b.left(b.fit(true))
	shift := b.shift(weights)
	farthest := longest(shift)
	leans := (symmetric-after)/float64(len(b.taps)/2) > significance*after/float64(spare)
	explains := after < mostUnexplained*before
	// Past one texel the neighbors only extrapolate, which needs a smooth image and then fits it closely.
	isPlausible := farthest >= leastShift && (farthest <= 1.25 || farthest <= 4 && after < before/4)
	if !explains || !leans || !isPlausible {
		return nil
	}
	s := Suspect{Name: "half-texel-shift", left: math.Sqrt(after / before)}
	s.Text = fmt.Sprintf("got is want shifted by about %s, which explains %.0f%% of the difference: ", d.vector(shift), 100*(1-after/before))
	if math.Abs(farthest-0.5) <= 0.1 {
		s.Text += "a half-texel shift. Texel centers lie at +0.5"
	} else {
		s.Text += "a half-texel shift in a source of another size can do that. Texel centers lie at +0.5"
	}
	return []Suspect{s}
}
