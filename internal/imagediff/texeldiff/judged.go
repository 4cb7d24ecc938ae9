package texeldiff

import (
	"fmt"

	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
)

// A Verdict is what a judge outside this package has found of one texel.
type Verdict uint8

// The verdicts.
const (
	Exact Verdict = iota
	Permitted
	Undecided
	Failed
)

// Judged compares two images whose texels have their verdicts already: one for each texel, with x running fastest
// and the levels one after another. The failed ones count as beyond the tolerance, and so give the worst texels, the
// regions and the suspects. Pictures show the undecided ones in a color of their own.
func Judged(want, got *image.Image, verdicts []Verdict) (*Comparison, error) {
	c := prepare(&imagefile.File{Image: want}, &imagefile.File{Image: got}, Tolerance{})
	if c.Mismatch != "" {
		return c, nil
	}
	texels := 0
	for _, level := range c.want.levels {
		texels += volume(level.Size)
	}
	if len(verdicts) != texels {
		return nil, fmt.Errorf("there are %d verdicts for the %d texels of %v", len(verdicts), texels, want)
	}
	for _, verdict := range verdicts {
		if verdict == Undecided {
			c.Undecided++
		}
	}
	for _, level := range c.want.levels {
		n := volume(level.Size)
		c.verdicts = append(c.verdicts, verdicts[:n])
		verdicts = verdicts[n:]
	}
	c.Judged = true
	c.compare()
	return c, nil
}

// overrule puts verdicts in the place of the tolerance's. A failed texel keeps the size of its error.
func overrule(scores []float64, verdicts []Verdict) {
	for i := range scores {
		switch verdicts[i] {
		case Exact:
			scores[i] = 0
		case Permitted:
			scores[i] = admitted
		case Undecided:
			scores[i] = undecided
		default:
			scores[i] = max(scores[i], leastBeyond)
		}
	}
}
