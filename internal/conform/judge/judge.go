package judge

import (
	"errors"
	"fmt"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
)

// ErrNoOutcome is the error for a case that holds nothing to judge.
var ErrNoOutcome = errors.New("the case holds no results to judge")

// Case judges the outcome that a case holds.
func Case(c *cases.Case, tolerance Tolerance) (Result, error) {
	r, err := judgeOutcome(c, tolerance)
	r.withdraw(exemption(c))
	return r, err
}

func judgeOutcome(c *cases.Case, tolerance Tolerance) (Result, error) {
	if err := c.Validate(); err != nil {
		return Result{}, err
	}
	switch {
	case c.Status != "":
		return Result{Verdict: Verdict(c.Status), Rule: c.Reason}, nil
	case c.Empty():
		return Result{}, ErrNoOutcome
	case declinesView(c):
		return Result{Verdict: Skipped, Rule: c.Error.Error() + ": the device is not known to have images over images"}, nil
	case c.Op == cases.OpKernelQuery && c.Refused():
		return refusedKernel(c), nil
	case !c.Op.IsKernel():
		return command(c, tolerance)
	case c.Refused():
		return refusedKernel(c), nil
	case c.Op == cases.OpRead && c.Results == nil, c.Op == cases.OpWrite && c.Bytes == nil:
		return Result{}, ErrNoOutcome
	case c.Accesses() == 0:
		return Result{Verdict: Undefined, Rule: "the case has no coordinates, so there is nothing to check"}, nil
	case c.Op == cases.OpWrite:
		j, err := newWriteJudge(c)
		if err != nil {
			return Result{}, err
		}
		return j.judge(), nil
	}
	j, err := newReadJudge(c, tolerance)
	if err != nil {
		return Result{}, err
	}
	return j.judge(), nil
}

// declinesView reports whether a device that need not have images over images refused to create one.
func declinesView(c *cases.Case) bool {
	if !c.Refused() || c.Standard.HasViews() || c.Image.ParentOrder == 0 && c.Target().ParentOrder == 0 {
		return false
	}
	inSetUp := c.Reason != "" || c.Op.IsKernel() || c.Op == cases.OpKernelQuery
	return (inSetUp || c.Op == cases.OpCreate) && (*c.Error == clerr.InvalidOperation || *c.Error == clerr.InvalidImageDescriptor)
}

// refusedKernel judges a case whose image, sampler, build or launch the driver refused.
func refusedKernel(c *cases.Case) (r Result) {
	if rule := undefinedSampler(c); rule != "" && c.Op == cases.OpRead {
		r = undefinedCall(rule)
		r.Relaxed = isNewRule(rule)
		return r
	}
	sample := Sample{
		Verdict: Violation, What: "the calls that run the " + string(c.Op), Got: c.Error.Error(), Allowed: clerr.Success.Error(),
		Rule: strings.TrimSuffix("a valid call was refused: "+c.Reason, ": "), Section: refusalSection(c),
	}
	switch *c.Error {
	case clerr.MemObjectAllocationFailure, clerr.OutOfResources, clerr.OutOfHostMemory:
		// It still fails, since GPUs report a kernel's fault so.
		sample.withdraw("the specification lets a device run out of memory or resources")
	case clerr.ImageFormatNotSupported, clerr.InvalidImageSize:
		// Our runners try only what a device lists, and give a reason.
		if c.Reason == "" {
			sample.withdraw("the case does not show that the device lists the format and allows the size")
		}
	}
	r.addSample(sample)
	return r
}

// Quick is Case for a diagnosis, which judges hundreds of rewritten cases: it explains no read. A border, unless
// nil, replaces the format's border color.
func Quick(c *cases.Case, tolerance Tolerance, border *[4]Range) (Result, error) {
	if c.Op != cases.OpRead || len(c.Results) == 0 || c.Validate() != nil {
		return Case(c, tolerance)
	}
	j, err := newReadJudge(c, tolerance)
	if err != nil {
		return Result{}, err
	}
	j.loosest = nil // A diagnosis asks only what fails.
	if border != nil {
		j.borders = []ranges{*border}
	}
	var r Result
	s := search{readJudge: j}
	for i, got := range c.Results {
		r.add(i, s.verdict(i, got), func() Sample { return Sample{} })
	}
	return r, nil
}

// Explain explains access i of a read or write case. Of a read with no results, it explains the model's.
func Explain(c *cases.Case, i int, tolerance Tolerance) (Sample, error) {
	sample, err := explainAccess(c, i, tolerance)
	sample.withdraw(exemption(c))
	return sample, err
}

func explainAccess(c *cases.Case, i int, tolerance Tolerance) (Sample, error) {
	if err := c.Validate(); err != nil {
		return Sample{}, err
	}
	switch {
	case !c.Op.IsKernel():
		return Sample{}, fmt.Errorf("a %s case has no reads or writes to explain", c.Op)
	case i < 0 || i >= c.Accesses():
		return Sample{}, fmt.Errorf("there is no %s %d: the case has %s, counted from 0", c.Op, i, text.Count(c.Accesses(), string(c.Op)))
	case c.Op == cases.OpWrite && c.Bytes == nil:
		return Sample{}, ErrNoOutcome
	case c.Op == cases.OpWrite:
		j, err := newWriteJudge(c)
		if err != nil {
			return Sample{}, err
		}
		return j.explain(i), nil
	}
	j, err := newReadJudge(c, tolerance)
	if err != nil {
		return Sample{}, err
	}
	var got formats.Color
	if c.Results != nil {
		got = c.Results[i]
	} else {
		got = j.model(i)
	}
	return j.explain(i, got), nil
}
