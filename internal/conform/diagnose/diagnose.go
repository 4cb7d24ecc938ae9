// Package diagnose names the cause of a failing case.
//
// A hypothesis rewrites the case into the one that a faulty device really ran: with its
// coordinates shifted, say, or its rows at another pitch. If the judge accepts the device's
// results for the rewritten case, the hypothesis is the diagnosis. So a fault is recognised
// through any rounding that the tolerance admits.
package diagnose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
)

// Diagnosis is the cause of a failing case.
type Diagnosis struct {
	Cause Cause
	// Summary is the same for like failures, so it names no format, sampler or coordinate.
	Summary string
	// Mixed is set if the case shows another fault as well.
	Mixed bool
	// explained lists, in rising order, failing accesses that the fault accounts for. It need not list all.
	explained []int
}

// A suspect offers hypotheses about a failing trial. It stops once offer returns false.
type suspect func(t trial, offer offer)

type offer func(cause Cause, summary string, rewritten trial) bool

// A hypotheses is the suspects for one operation. Where two fit, the earlier is the likelier or the narrower.
type hypotheses struct {
	// An exact suspect predicts every value. A narrow one leaves each some freedom, such as that of its layer,
	// and a broad one only says which samples are wrong, so it would cover many faults.
	exact, narrow, broad []suspect
}

// Case diagnoses a case that was judged to fail. For any other it returns the zero Diagnosis.
func Case(c *cases.Case, result judge.Result, tolerance judge.Tolerance) Diagnosis {
	t := trial{Case: c, tolerance: tolerance, result: result}
	switch {
	case !result.Verdict.Fails():
		return Diagnosis{}
	case result.Verdict == judge.Crash:
		return Diagnosis{Cause: Crash, Summary: death(c.Reason)}
	case result.Verdict == judge.Timeout:
		return Diagnosis{Cause: Timeout, Summary: "the driver hung"}
	case c.Refused():
		// A harness may dump its buffer after a refused kernel too.
		return command(t)
	case c.Op == cases.OpRead && c.Results != nil:
		tried := subset(c.Accesses(), result)
		t.Case = c.Only(tried...)
		d := readSuspects.search(t.alone().judged())
		d.explained = mapped(d.explained, func(_, i int) int { return tried[i] })
		return d
	case c.Op == cases.OpWrite && c.Bytes != nil:
		return writeSuspects.searchStores(t)
	}
	return command(t)
}

var signalName = regexp.MustCompile(`^driver process was killed by (SIG[A-Z0-9]+)`)

// death keeps apart the crashes that are likely to have different causes.
func death(reason string) string {
	switch match := signalName.FindStringSubmatch(reason); {
	case match != nil:
		return "the driver died of " + match[1]
	case strings.HasPrefix(reason, "driver process sent a garbled"):
		return "the driver garbled its process's reply"
	}
	return "the driver died"
}

// search tries one fault, then two at once, and only then the broad claims.
func (l hypotheses) search(t trial) Diagnosis {
	first, rest := best(t, l.exact)
	if rest.settles(t) {
		return first
	}
	if narrow, after := best(t, l.narrow); after.solves(t) && after.beats(rest, t) {
		return narrow
	}
	if rest.solves(t) {
		return first
	}
	first.Mixed = true
	if rest.gain(t) >= 2 && rest.result.Samples.Failed > 0 {
		if second, after := best(rest, slices.Concat(l.exact, l.narrow)); after.solves(rest) && 2*after.gain(t) >= t.result.Samples.Failed {
			second.Mixed = true
			if after.gain(rest) > rest.gain(t) {
				return second
			}
			return first
		}
	}
	mostly := 2*rest.gain(t) >= t.result.Samples.Failed
	if mostly && rest.gain(t) >= conclusive {
		return first
	}
	if broad, after := best(t, l.broad); after.solves(t) {
		return broad
	}
	if mostly && rest.gain(t) >= significant {
		return first
	}
	return Diagnosis{Cause: Unknown, Summary: "no known fault gives these results"}
}

// A wrong hypothesis seldom puts a significant number of samples right by chance, and next to never a conclusive one.
const significant, conclusive = 3, 8

// best returns the first hypothesis that settles t or, failing that, the one that explains it best.
func best(t trial, suspects []suspect) (diagnosis Diagnosis, rest trial) {
	rest = t
	for _, suspect := range suspects {
		suspect(t, func(cause Cause, summary string, rewritten trial) bool {
			if rest.settles(t) {
				return false
			}
			rewritten = rewritten.judged()
			if rewritten.beats(rest, t) {
				diagnosis, rest = Diagnosis{Cause: cause, Summary: summary}, rewritten
			}
			return !rest.settles(t)
		})
		if rest.settles(t) {
			break
		}
	}
	for _, i := range t.result.Failed {
		if t.Op.IsKernel() && i >= 0 && rest.passes(i) {
			diagnosis.explained = append(diagnosis.explained, i)
		}
	}
	return diagnosis, rest
}

// subsetSize is how many failing reads, and how many others, each hypothesis is tried on.
const subsetSize = 32

// subset picks reads evenly from those that fail and those that pass.
func subset(n int, result judge.Result) []int {
	var passed, picked []int
	for i := range n {
		if !holds(result.Failed, i) && !holds(result.UndefinedAt, i) {
			passed = append(passed, i)
		}
	}
	for _, from := range [][]int{result.Failed, passed} {
		for k := range min(len(from), subsetSize) {
			picked = append(picked, from[k*len(from)/min(len(from), subsetSize)])
		}
	}
	slices.Sort(picked)
	return picked
}
