// Package diagnose names the cause of a failing case.
//
// A hypothesis rewrites the case into the one that a faulty device really ran: with its
// coordinates shifted, say, or its rows at another pitch. If the judge accepts the device's
// results for the rewritten case, the hypothesis is the diagnosis. So a fault is recognised
// through any rounding that the tolerance admits.
package diagnose

import (
	"slices"

	"github.com/climage/climage/internal/cases"
	"github.com/climage/climage/internal/judge"
)

// Diagnosis is the cause of a failing case.
type Diagnosis struct {
	Cause Cause
	// Summary is the same for like failures, so it names no format, sampler or coordinate.
	Summary string
}

// trial is a case as a hypothesis would have it.
type trial struct {
	*cases.Case
	tolerance judge.Tolerance
	// border replaces the format's border color, if it is set.
	border *[4]judge.Range
	// result is the judgement of the trial.
	result judge.Result
}

// A suspect offers hypotheses about a failing trial. It stops once offer returns false.
type suspect func(t trial, offer offer)

type offer func(cause Cause, summary string, rewritten trial) bool

// Case diagnoses a case that was judged to fail. For any other it returns the zero Diagnosis.
func Case(c *cases.Case, result judge.Result, tolerance judge.Tolerance) Diagnosis {
	t := trial{Case: c, tolerance: tolerance, result: result}
	switch {
	case !result.Verdict.Fails():
		return Diagnosis{}
	case result.Verdict == judge.Crash:
		return Diagnosis{Crash, "the driver died"}
	case result.Verdict == judge.Timeout:
		return Diagnosis{Timeout, "the driver hung"}
	case c.Op == cases.OpRead && c.Results != nil:
		t.Case = c.Only(subset(c.Accesses(), result.Failed)...)
		return search(t.judged(), readSuspects, readLastResorts)
	case c.Op == cases.OpWrite && c.Bytes != nil:
		return search(t, writeSuspects, storeLastResorts)
	}
	return command(t)
}

// search tries the suspects, which make exact claims, alone and then in pairs. Only then does it
// turn to the last resorts, whose looser claims would cover many faults.
func search(t trial, suspects, lastResorts []suspect) Diagnosis {
	first, rest := best(t, suspects)
	if rest.solves(t) {
		return first
	}
	partial := first.Cause != "" && rest.result.Samples.Failed*2 <= t.result.Samples.Failed
	if loose, after := best(t, lastResorts); after.solves(t) && !(partial && rest.gain(t) >= convincing) {
		return loose
	}
	if first.Cause != "" && rest.gain(t) >= 2 {
		if second, after := best(rest, suspects); after.solves(t) {
			if after.gain(rest) > rest.gain(t) {
				return second
			}
			return first
		}
	}
	if partial && rest.gain(t) >= 3 {
		return first
	}
	return Diagnosis{Unknown, "no known fault gives these results"}
}

// convincing is more samples than a wrong hypothesis puts right by chance.
const convincing = 8

// best returns the first hypothesis that solves t or, failing that, the one that puts most right.
func best(t trial, suspects []suspect) (diagnosis Diagnosis, rest trial) {
	rest = t
	for _, suspect := range suspects {
		suspect(t, func(cause Cause, summary string, rewritten trial) bool {
			if rest.solves(t) {
				return false
			}
			if rewritten = rewritten.judged(); rewritten.gain(rest) > 0 || rewritten.solves(t) {
				diagnosis, rest = Diagnosis{cause, summary}, rewritten
			}
			return !rest.solves(t)
		})
		if rest.solves(t) {
			break
		}
	}
	return diagnosis, rest
}

// judged returns t with its result. A rewrite that is no valid case puts nothing right.
func (t trial) judged() trial {
	var err error
	if t.border != nil {
		t.result, err = judge.WithBorder(t.Case, t.tolerance, *t.border)
	} else {
		t.result, err = judge.Case(t.Case, t.tolerance)
	}
	if err != nil {
		t.result = judge.Result{}
	}
	return t
}

// gain counts the samples that t has right and before had wrong, less the other way round.
func (t trial) gain(before trial) int {
	now, was := t.result.Samples, before.result.Samples
	if !t.result.Verdict.Passes() && !t.result.Verdict.Fails() {
		return -1
	}
	return was.Failed - now.Failed - max(now.Undefined-was.Undefined, 0)
}

// solves reports whether nothing fails in t, and not merely because it became undefined.
func (t trial) solves(before trial) bool { return t.result.Verdict.Passes() && t.gain(before) > 0 }

// with returns t with a copy of its case changed by edit, which must replace slices, not write to them.
func (t trial) with(edit func(c *cases.Case)) trial {
	c := *t.Case
	edit(&c)
	t.Case = &c
	return t
}

func (t trial) fails(i int) bool {
	_, found := slices.BinarySearch(t.result.Failed, i)
	return found
}

// subsetSize is how many failing reads, and how many others, each hypothesis is tried on.
const subsetSize = 32

// subset picks reads evenly from those that fail and those that do not.
func subset(n int, failed []int) []int {
	var picked []int
	for k := range min(len(failed), subsetSize) {
		picked = append(picked, failed[k*len(failed)/min(len(failed), subsetSize)])
	}
	others := n - len(failed)
	for i, seen := 0, 0; i < n; i++ {
		if _, fails := slices.BinarySearch(failed, i); !fails {
			if seen%((others-1)/subsetSize+1) == 0 {
				picked = append(picked, i)
			}
			seen++
		}
	}
	slices.Sort(picked)
	return picked
}

func mapped[T any](items []T, f func(i int, item T) T) []T {
	if items == nil {
		return nil
	}
	out := make([]T, len(items))
	for i, item := range items {
		out[i] = f(i, item)
	}
	return out
}
