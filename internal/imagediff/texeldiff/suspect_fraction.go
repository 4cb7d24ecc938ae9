package texeldiff

import (
	"fmt"
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
)

// A blend explains got − want as a weighted sum of how want's neighbors differ from want. That covers any
// small filter: a shift leans to one side, while a blur is symmetric.
type blend struct {
	taps []image.Point
	// Each equation has a term for each tap, and then the difference.
	equations [][]float64
}

func (q *inquiry) newBlend() *blend {
	axes := q.Want.Type.Axes()
	var reach [3]int
	for axis, extent := range []int{q.size.X, q.size.Y, q.size.Z}[:axes] {
		reach[axis] = min(extent-1, 1)
	}
	b := &blend{taps: offsets(image.Point{X: reach[0], Y: reach[1], Z: reach[2]})}
	// The edge follows an addressing mode that we do not know. A small image cannot spare it, so there we clamp.
	const roomy = 8
	clamp := func(i, extent int) int {
		if extent < roomy {
			return num.Clamp(i, 0, extent-1)
		}
		return i
	}
	seen := map[image.Point]bool{}
	for _, s := range q.samples {
		var around []color
		for _, tap := range b.taps {
			p := plus(s.Point, tap)
			if p = (image.Point{X: clamp(p.X, q.size.X), Y: clamp(p.Y, q.size.Y), Z: clamp(p.Z, q.size.Z)}); inside(q.size, p) {
				around = append(around, q.want.at(q.level, p))
			}
		}
		if len(around) == len(b.taps) && !seen[s.Point] {
			seen[s.Point] = true
			b.add(s, around)
		}
	}
	return b
}

func (b *blend) add(s sample, around []color) {
	for i, center := range s.want {
		equation, size := make([]float64, 0, len(around)+1), 0.0
		for _, c := range append(around, s.got) {
			equation = append(equation, c[i]-center)
			size += math.Abs(c[i] - center)
		}
		if size > 0 && num.Finite(size) {
			b.equations = append(b.equations, equation)
		}
	}
}

// left returns the sum of squares that remains with the given weights.
func (b *blend) left(weights []float64) (sum float64) {
	for _, equation := range b.equations {
		rest := equation[len(b.taps)]
		for i, w := range weights {
			rest -= w * equation[i]
		}
		sum += rest * rest
	}
	return sum
}

// fit returns the weights that leave least. With symmetric set, opposite taps get the same weight.
func (b *blend) fit(symmetric bool) []float64 {
	n := len(b.taps)
	normal := make([][]float64, n)
	for i := range normal {
		normal[i] = make([]float64, n+1)
	}
	terms, trace := make([]float64, n+1), 0.0
	for _, equation := range b.equations {
		copy(terms, equation)
		for i := 0; symmetric && i < n; i++ {
			terms[i] = (equation[i] + equation[n-1-i]) / 2
		}
		for i, row := range normal {
			trace += terms[i] * terms[i]
			for j, term := range terms {
				row[j] += terms[i] * term
			}
		}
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
			next[move/2] += 0.025 * float64(1-move%2*2)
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

func (q *inquiry) fractionalShift() []Suspect {
	const (
		// Of noise that was reduced at a shifted position, neighbors can explain half at best.
		mostUnexplained = 0.75
		leastShift      = 0.1
		// significance is the F statistic by which leaning to one side must beat a symmetric blend.
		significance = 10
	)
	b := q.newBlend()
	spare := len(b.equations) - len(b.taps)
	if len(b.taps) == 0 || spare < len(b.taps)/2 || q.failing < min(fewestToFit, volume(q.size)/2) {
		return nil
	}
	weights := b.fit(false)
	before, after, symmetric := b.left(nil), b.left(weights), b.left(b.fit(true))
	shift := b.shift(weights)
	farthest := longest(shift)
	leans := (symmetric-after)/float64(len(b.taps)/2) > significance*after/float64(spare)
	if !(after < mostUnexplained*before && leans && farthest >= leastShift && farthest <= 4) {
		return nil
	}
	s := Suspect{Name: "half-texel-shift", left: math.Sqrt(after / before)}
	s.Text = fmt.Sprintf("got is want shifted by about %s, which explains %.0f%% of the difference: ", q.vector(shift), 100*(1-after/before))
	if math.Abs(farthest-0.5) <= 0.1 {
		s.Text += "a half-texel shift. Texel centers lie at +0.5"
	} else {
		s.Text += "a half-texel shift in a source of another size can do that. Texel centers lie at +0.5"
	}
	return []Suspect{s}
}
