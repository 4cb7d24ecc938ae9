// Package baseline holds a run to what an earlier one gave, so that only news fails it.
//
// A baseline lists the passes as well as the failures. A device that drops a format is not given
// that format's cases at all, and nothing else would show that they are gone.
package baseline

import (
	"fmt"
	"maps"
	"slices"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/suite"
)

// Baseline is what each checked case of a run gave.
type Baseline struct {
	// Name is what reports call the baseline.
	Name string
	// Device and Driver are for people: a baseline may be held against any device.
	Device, Driver string
	// Tolerance, Depth and Seed must be the run's too. Those that are empty are not known.
	Tolerance, Depth, Seed string
	// Revision is that of the suite whose cases are listed.
	Revision int
	// Flaky holds patterns of ids whose verdict may be anything.
	Flaky []string

	failures map[string]failure
	passes   map[string]bool
	// loose lets a known failure pass as well.
	loose bool
}

type failure struct {
	verdict judge.Verdict
	cause   diagnose.Cause
}

// New returns an empty baseline.
func New() *Baseline {
	return &Baseline{Revision: suite.Revision, failures: map[string]failure{}, passes: map[string]bool{}}
}

// Add notes what a case gave. Of two cases with one id, a failure stands.
func (b *Baseline) Add(e *report.Entry) {
	_, failed := b.failures[e.ID]
	switch {
	case b.isFlaky(e.ID):
	case e.Verdict.Fails():
		b.failures[e.ID] = failure{e.Verdict, e.Cause}
		delete(b.passes, e.ID)
	case e.Verdict.Passes() && !failed:
		b.passes[e.ID] = true
	}
}

// Inherit takes over what another baseline says of the ids that keep accepts. If that is anything, the run was of
// a part of the suite, and the newer cases in the rest are still not listed.
func (b *Baseline) Inherit(from *Baseline, keep func(id string) bool) {
	for id, f := range from.failures {
		if keep(id) {
			b.failures[id] = f
			b.Revision = min(b.Revision, from.Revision)
		}
	}
	for id := range from.passes {
		if keep(id) {
			b.passes[id] = true
			b.Revision = min(b.Revision, from.Revision)
		}
	}
}

// Describe notes the run that the cases came from.
func (b *Baseline) Describe(run *report.Run) {
	b.Device, b.Tolerance = run.Title(), run.Tolerance
	if len(run.Sources) > 0 {
		b.Driver = run.Sources[0].Driver
	}
	if run.Suite != nil {
		b.Depth, b.Seed = run.Suite.Depth(), fmt.Sprint(run.Suite.Seed)
		b.Revision = min(b.Revision, max(run.Suite.Revision, 1))
	}
}

// Suits returns an error if the run has other cases or other bounds than the baseline's had.
func (b *Baseline) Suits(run *report.Run) error {
	var now Baseline
	now.Describe(run)
	for _, fact := range [][3]string{{"tolerance", b.Tolerance, now.Tolerance}, {"depth", b.Depth, now.Depth}, {"seed", b.Seed, now.Seed}} {
		if fact[1] != "" && fact[2] != "" && fact[1] != fact[2] {
			return fmt.Errorf("%s was made with the %s %s, and this run has %s; each needs a baseline of its own",
				b.Name, fact[0], text.Quote(fact[1]), text.Quote(fact[2]))
		}
	}
	return nil
}

// Loosen lets each known failure pass as well, for a run under other criteria than the baseline's.
func (b *Baseline) Loosen() { b.loose = true }

func (b *Baseline) isFlaky(id string) bool {
	return slices.ContainsFunc(b.Flaky, func(pattern string) bool { return suite.Match(pattern, id) })
}

// Standing says how a case stands to the baseline. A known failure may change its cause or its verdict, since the
// judge may improve, but a wrong result that becomes a crash or a hang is news.
func (b *Baseline) Standing(e *report.Entry) report.Standing {
	was, listed := b.failures[e.ID]
	relaxedSince := e.Relaxed && b.Revision == 1
	switch {
	case b.isFlaky(e.ID):
		return report.Flaky
	case e.Verdict.Fails() && listed && (died(was.verdict) || !died(e.Verdict)):
		return report.Known
	case e.Verdict.Fails() && !listed && !b.passes[e.ID] && suite.RevisionOf(e.ID) > b.Revision:
		return report.Added
	case e.Verdict.Fails():
		return report.NewFailure
	case listed && (relaxedSince || b.loose):
		return report.Known
	case e.Verdict.Passes() && listed:
		return report.UnexpectedPass
	case !e.Verdict.Passes() && b.passes[e.ID] && !relaxedSince:
		return report.LostPass
	}
	return ""
}

func died(v judge.Verdict) bool { return v == judge.Crash || v == judge.Timeout }

// Lists reports whether the baseline has the case as a pass.
func (b *Baseline) Lists(id string) bool { return b.passes[id] }

// Gone returns, as skipped cases, the passes that a run should have had and did not.
func (b *Baseline) Gone(absent func(id string) bool) (gone []report.Entry) {
	for _, id := range slices.Sorted(maps.Keys(b.passes)) {
		if absent(id) && !b.isFlaky(id) {
			gone = append(gone, report.Entry{ID: id, Verdict: judge.Skipped, Baseline: report.LostPass, Reason: "the run no longer has this case"})
		}
	}
	return gone
}
