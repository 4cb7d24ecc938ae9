package summary

import (
	"context"
	"fmt"
	"slices"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/kerneljudge"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/launch/findings"
)

// Judge judges what some device left in a launch's memory, and puts each verdict into words.
func Judge(ctx context.Context, l *launch.Launch, options kerneljudge.Options) ([]*Output, error) {
	judged, err := kerneljudge.Judge(ctx, l, options)
	if err != nil {
		return nil, err
	}
	outputs := make([]*Output, len(judged))
	for i, j := range judged {
		outputs[i] = Of(l, j)
		if got := options.Got[j.Param].Image; got != nil {
			err = outputs[i].Compare(j.Reference.Image, got, j.Verdicts)
		}
		if err != nil {
			return nil, err
		}
	}
	return outputs, nil
}

// Touched drops the outputs that neither the kernel nor the device wrote.
func Touched(outputs []*Output) []*Output {
	return slices.DeleteFunc(outputs, func(o *Output) bool { return o.Unwritten && o.Failed == 0 })
}

// Of puts a verdict into words. The result has no pictures and no suspects: see [Output.Compare].
func Of(l *launch.Launch, j *kerneljudge.Output) *Output {
	line := func(at kerneljudge.Place) Line {
		return Line{at.File, at.Line, findings.Excerpt(l.Kernel.SourceLine(at.File, at.Line), 0)}
	}
	o := &Output{
		Name: j.Name, Unit: "element", Unwritten: !j.Written, Untouched: int64(j.Untouched),
		Exact: int64(j.Exact), Permitted: int64(j.Permitted), Undecided: int64(j.Undecided), Failed: int64(j.Failed),
	}
	if j.Reference.Image != nil {
		o.Unit = "texel"
	}
	for _, f := range j.Failures[:min(len(j.Failures), ShownFailures)] {
		failure := Failure{At: f.Where, Got: f.Got, Allowed: f.Want, Origin: "which the kernel does not write", Item: f.Item, Line: line(f.Stored)}
		if f.Low != f.High {
			failure.Allowed = fmt.Sprintf("%s to %s; the reference gives %s", f.Low, f.High, f.Want)
		}
		if f.Item != nil {
			failure.Origin = "stored by work-item (" + text.Join(f.Item, func(n int) string { return fmt.Sprint(n) }) + ")"
		}
		o.Failures = append(o.Failures, failure)
	}
	for _, d := range j.Doubts {
		o.Open = append(o.Open, Remark{d.Why, int64(d.Count), line(d.Place)})
	}
	if o.Status() != Pass {
		return o
	}
	if j.Cause != nil {
		o.Causes = []Remark{{Text: fmt.Sprintf("the largest difference, %s, comes from %s", difference(j.Cause.Difference, j.Tolerance.Codes), j.Cause.What), Line: line(j.Cause.Place)}}
	}
	tolerance := texeldiff.Tolerance{Outliers: int64(j.Tolerance.Outliers)}
	if j.Tolerance.Codes {
		tolerance.Codes = int64(j.Tolerance.Limit)
	} else {
		tolerance.Abs, tolerance.Rel = RoundUp(j.Tolerance.Limit), RoundUp(j.Tolerance.Share)
	}
	if tolerance.Validate() == nil {
		o.Tolerance = tolerance.Flags()
	}
	return o
}

func difference(d float64, inCodes bool) string {
	if inCodes {
		return text.Count(int64(d), "code")
	}
	return fmt.Sprintf("%.2g", d)
}
