// Package conformance runs climage's conformance suite, and kernels of your own, on real OpenCL
// and CUDA drivers from a Go test.
//
// A driver is loaded in a child process, so its crash or hang costs one case. That process is the
// running program started again: nothing need be installed but the driver, and a test needs no TestMain.
package conformance

import (
	"cmp"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/suite"
	"github.com/climage/climage/internal/conform/verify"
	"github.com/climage/climage/internal/driver"
)

// Suite is the run that "climage conform" makes, and its fields are that command's flags.
// The zero value is the default suite on the only OpenCL device.
type Suite struct {
	// Device is "opencl:TEXT" or "cuda:TEXT", for the device whose platform or device name holds TEXT
	// in any letter case, or "reference" or "reference:PROFILE". If it is empty, there must be exactly
	// one OpenCL device.
	Device string
	// ICD, if set, is an OpenCL driver to load in place of the registered ones: a library or an .icd file.
	ICD string
	// Timeout limits one case. 0 means 30 seconds.
	Timeout time.Duration

	// Patterns picks the cases whose whole id matches one; * matches anything. With none, all run.
	Patterns []string
	// Shard is "i/n", to run only that part of the cases.
	Shard string
	// Thorough chooses the thorough depth.
	Thorough bool
	// Seed draws the cases' texels and coordinates. 0 means 1, the command's default.
	Seed uint64

	// Tolerance is "default", "cts" or "strict". Empty means "default".
	Tolerance string
	// Baseline is the path of a file that "climage conform --write-baseline" wrote. Its known failures
	// are skipped; a new failure, an unexpected pass and a pass that is no longer checked each fail.
	Baseline string

	// JSON, JUnit and HTML are paths for reports of the cases that ran.
	JSON, JUnit, HTML string
}

// Run runs each case as a subtest named by its id, so that go test -run picks cases too.
// An undefined or unsupported case is skipped. The test fails if there is no such device, or if
// the cases that ran checked nothing.
func (s Suite) Run(t *testing.T) {
	t.Helper()
	if err := s.run(t); err != nil {
		t.Fatal(driver.PrintableLines(err.Error()))
	}
}

// tester is a suite in the course of a test.
type tester struct {
	target   *verify.Target
	criteria verify.Criteria
	ledger   *verify.Ledger
	// stopped is why no further case can run.
	stopped error
}

func (s Suite) run(t *testing.T) error {
	t.Helper()
	options, criteria, err := s.settings()
	if err != nil {
		return err
	}
	known, err := verify.LoadBaseline(s.Baseline, report.DefaultMaxBytes)
	if err != nil {
		return err
	}
	target, err := verify.Open(t.Context(), cmp.Or(s.Device, driver.OpenCL+":"), s.driverOptions(t))
	if err != nil {
		return err
	}
	defer target.Close()
	plan, err := suite.New(target.Device(), options)
	if err != nil {
		return err
	}
	run := report.Run{Sources: []report.Source{target.Source(options, criteria)}, Tolerance: criteria.Name(), Suite: plan}
	ledger, err := verify.Start(run, known, verify.Outputs{JSON: s.JSON, JUnit: s.JUnit, HTML: s.HTML})
	if err != nil {
		return err
	}
	defer ledger.Abort()
	if err := ledger.CheckBaseline(); err != nil {
		return err
	}
	t.Log(text.Printable(run.Sources[0].String()))
	return (&tester{target: target, criteria: criteria, ledger: ledger}).runPlan(t, plan)
}

func (s Suite) settings() (o suite.Options, k verify.Criteria, err error) {
	o = suite.Options{Seed: cmp.Or(s.Seed, suite.DefaultSeed), Thorough: s.Thorough, Selection: suite.Selection{Patterns: s.Patterns}}
	k.Tolerance, err = judge.ParseTolerance(cmp.Or(s.Tolerance, judge.Default().Name))
	if err == nil && s.Shard != "" {
		o.Shard, err = suite.ParseShard(s.Shard)
	}
	return o, k, err
}

func (s Suite) driverOptions(t *testing.T) driver.Options {
	o := driver.Options{Timeout: s.Timeout, Notify: func(message string) { t.Log(message) }}
	if s.ICD != "" {
		o.ICDs = []string{s.ICD}
	}
	return o
}

func (r *tester) runPlan(t *testing.T, plan *suite.Plan) error {
	t.Helper()
	planned := map[string]bool{}
	for _, spec := range plan.Specs {
		planned[spec.ID] = true
		if r.stopped == nil {
			t.Run(spec.ID, func(t *testing.T) { r.runCase(t, spec) })
		}
	}
	filtered := r.stopped == nil && r.ledger.Total() < len(plan.Specs)
	for _, e := range r.ledger.Gone(plan.Selection) {
		if !planned[e.ID] {
			t.Run(e.ID, func(t *testing.T) { r.conclude(t, r.ledger.Add(e, nil)) })
		}
	}
	if filtered {
		// The report of a part must not be merged as that of a whole shard.
		r.ledger.Suite = nil
	}
	if err := r.ledger.Finish(r.stopped); err != nil || filtered && r.ledger.Total() == 0 {
		return errors.Join(r.stopped, err)
	}
	var summary strings.Builder
	_ = r.ledger.WriteText(&summary, false) // A builder cannot fail.
	t.Log(summary.String())
	return r.ledger.Err()
}

func (r *tester) runCase(t *testing.T, spec suite.Spec) {
	var judged verify.Judged
	c, err := verify.Run(t.Context(), r.target, spec)
	if err == nil {
		judged, err = r.criteria.Judge(c)
	}
	r.stopped = err
	if err != nil {
		t.Fatal(driver.PrintableLines(err.Error()))
	}
	r.conclude(t, r.ledger.Add(judged.Entry, judged.Minimal))
}

func (r *tester) conclude(t *testing.T, e report.Entry) {
	message := e.Message()
	switch {
	case e.Fails() && e.Verdict.Fails():
		t.Error(driver.PrintableLines(strings.Join(append([]string{message}, r.ledger.Detail(&e)...), "\n")))
	case e.Fails():
		t.Error(text.Printable(message))
	case e.Verdict.Fails():
		t.Skip("known failure: " + text.Printable(message))
	case !e.Verdict.Passes():
		t.Skip(text.Printable(message))
	}
}
