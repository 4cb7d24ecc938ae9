package diagnose

import (
	"slices"

	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
)

// Focus returns the result with a sample that the diagnosis explains at the head of its Failures. In a case
// with two faults, the first sample to fail may show only the other one.
func (d Diagnosis) Focus(c *cases.Case, result judge.Result, tolerance judge.Tolerance) judge.Result {
	if len(d.explained) == 0 || len(result.Failures) == 0 || holds(d.explained, result.Failures[0].Index) {
		return result
	}
	sample, err := judge.Explain(c, d.explained[0], tolerance)
	if err != nil || sample.Verdict != result.Verdict {
		return result
	}
	others := slices.DeleteFunc(slices.Clone(result.Failures), func(s judge.Sample) bool { return s.Index == sample.Index })
	result.Failures = append([]judge.Sample{sample}, others...)[:len(result.Failures)]
	return result
}

// Minimal cuts a failing kernel case down to the access at the head of the result's Failures, with what
// the device gave for it. The image stays whole, since a smaller one may not show the fault.
// Any other case comes back as it is.
func Minimal(c *cases.Case, result judge.Result) *cases.Case {
	if !c.Op.IsKernel() || len(result.Failures) == 0 || result.Failures[0].Index < 0 {
		return c
	}
	i := result.Failures[0].Index
	part := c.Only(i)
	if c.Op == cases.OpRead {
		return part
	}
	img, err := c.Image.Copy()
	if err != nil {
		return c
	}
	level, p := img.Layout().Level(c.WriteLevel(i)), c.Image.Type.Point(c.IntCoords[i])
	codec, row := img.Layout().Codec(), level.Row(p.Y, p.Z)
	codec.SetCodes(img.Bytes()[row:], p.X, codec.Codes(c.Bytes[row:], p.X))
	part.Bytes = img.Bytes()
	return part
}
