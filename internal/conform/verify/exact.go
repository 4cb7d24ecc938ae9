package verify

import (
	"context"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/sampler"
)

// exact is the demand for a profile's very bits.
type exact struct {
	profile device.Profile
	model   *model.Runner
}

// Exact returns the criteria that demand the bits of the named profile.
func Exact(name string) (Criteria, error) {
	p, err := device.LookupProfile(name)
	if err != nil {
		return Criteria{}, err
	}
	// Only the arithmetic is demanded. A device may have more formats, or wider limits.
	wide := device.Reference()
	wide.Reads, wide.Writes = p.Reads, p.Writes
	return Criteria{Tolerance: judge.Default(), exact: &exact{p, model.New(wide)}}, nil
}

// judge judges again a case that the default tolerance has judged. A fault that the tolerance
// finds keeps its diagnosis.
func (e *exact) judge(c *cases.Case, tolerated judge.Result, diagnosis diagnose.Diagnosis) (judge.Result, diagnose.Diagnosis, error) {
	if c.Status != "" || !c.Op.IsKernel() && c.Op != cases.OpFill {
		return tolerated, diagnosis, nil
	}
	demand, err := e.demand(c)
	if err != nil {
		return tolerated, diagnosis, err
	}
	result, err := demand.Judge(c, judge.Default(), tolerated)
	switch {
	case !result.Verdict.Fails():
		diagnosis = diagnose.Diagnosis{}
	case !tolerated.Verdict.Fails():
		diagnosis = diagnose.Diagnosis{Cause: diagnose.Inexact, Summary: "the results are allowed, but are not the profile's bits"}
	}
	return result, diagnosis, err
}

func (e *exact) demand(c *cases.Case) (d *judge.Demand, err error) {
	d = &judge.Demand{Profile: e.profile.Name}
	d.Outcome, err = e.model.Run(context.Background(), c)
	if err == nil && e.profile.Reads == sampler.H100() {
		d.Known, err = model.KnownExact(c, e.profile.Reads, e.profile.Writes)
	}
	return d, err
}
