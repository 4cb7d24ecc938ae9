package repro

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/suite"
)

// A Finder picks the case to reproduce.
type Finder struct {
	// Runner, unless nil, runs each case. Otherwise the outcome that a case holds is judged.
	Runner    cases.Runner
	Tolerance judge.Tolerance
	// Whole keeps every access of a read or a write, in place of one that fails.
	Whole bool
}

// Found is a case with its judgement. That has no verdict if the case has no outcome.
type Found struct {
	Case      *cases.Case
	Result    judge.Result
	Diagnosis diagnose.Diagnosis
}

// InSuite is Find over the runner's suite. It turns to the thorough suite for an id that the default one lacks.
func (f Finder) InSuite(ctx context.Context, pattern string, seed uint64) (Found, error) {
	o := suite.Options{Seed: seed, Selection: suite.Selection{Patterns: []string{pattern}}}
	plan, err := suite.New(f.Runner.Device(), o)
	o.Thorough = true
	if err != nil {
		plan, err = suite.New(f.Runner.Device(), o)
	}
	if err != nil {
		return Found{}, err
	}
	return f.Find(ctx, pattern, func(yield func(*cases.Case, error) bool) {
		for _, spec := range plan.Specs {
			if !yield(spec.Case(), nil) {
				return
			}
		}
	})
}

// Find returns the case whose id is the pattern itself, failing or not, or else the first failing one that matches.
func (f Finder) Find(ctx context.Context, pattern string, all iter.Seq2[*cases.Case, error]) (Found, error) {
	matched := 0
	unmatched := suite.NewUnmatched([]string{pattern})
	for c, err := range all {
		if err != nil {
			return Found{}, err
		}
		unmatched.See(c.ID)
		if !suite.Match(pattern, c.ID) {
			continue
		}
		matched++
		found, err := f.judge(ctx, c)
		switch {
		case err != nil:
			return Found{}, err
		case found.Result.Verdict.Fails():
			return f.shrink(ctx, found)
		case c.ID == pattern:
			return found, nil
		}
	}
	if matched == 0 {
		return Found{}, unmatched.Err()
	}
	return Found{}, fmt.Errorf("%s matches %s, and none fails", text.Quote(pattern), text.Count(matched, "case"))
}

func (f Finder) judge(ctx context.Context, c *cases.Case) (found Found, err error) {
	found.Case = new(*c)
	if f.Runner != nil {
		found.Case.Standard = f.Runner.Device().Standard()
		found.Case.Outcome, err = f.Runner.Run(ctx, c)
		if err != nil {
			return found, err
		}
	}
	found.Result, err = judge.Case(found.Case, f.Tolerance)
	if errors.Is(err, judge.ErrNoOutcome) {
		err = nil
	}
	return found, err
}

// shrink diagnoses a failing case, and cuts it down unless the fault then no longer shows.
func (f Finder) shrink(ctx context.Context, whole Found) (Found, error) {
	whole.Diagnosis = diagnose.Case(whole.Case, whole.Result, f.Tolerance)
	if f.Whole {
		return whole, nil
	}
	minimal := diagnose.Minimal(whole.Case, whole.Diagnosis.Focus(whole.Case, whole.Result, f.Tolerance))
	if minimal == whole.Case {
		return whole, nil
	}
	part, err := f.judge(ctx, minimal)
	if err != nil || !part.Result.Verdict.Fails() {
		return whole, err
	}
	part.Diagnosis = whole.Diagnosis
	return part, nil
}

// Notes says what is known of the case, for the head of its program. The device is the one that ran it.
func (f Found) Notes(device string) []string {
	notes := []string{"Operation: " + string(f.Case.Op) + ", " + f.Case.Image.String()}
	if f.Case.Op == cases.OpFormats {
		notes[0] = "Operation: formats, " + f.Case.Image.Type.Short()
	}
	if s := f.Case.Sampler; s != nil {
		notes = append(notes, "Sampler: "+s.String())
	}
	if !f.Result.Verdict.Fails() {
		return notes
	}
	if device != "" {
		notes = append(notes, "Fails on: "+device)
	}
	notes = append(notes, fmt.Sprintf("Verdict: %s: %s", f.Result.Verdict, f.Result.Rule))
	if f.Result.Section != "" {
		notes = append(notes, "Breaks: "+f.Result.Section)
	}
	if d := f.Diagnosis; d.Summary != "" {
		notes = append(notes, fmt.Sprintf("Cause: %s: %s", d.Cause, d.Summary))
	}
	return notes
}
