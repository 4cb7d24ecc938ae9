// Package report gathers the judgements of a run, and writes them as text, JSON, JUnit XML and HTML.
package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/measure"
	"github.com/climage/climage/internal/conform/suite"
)

// ExactPrefix and a profile's name after it are the tolerance of a run that demands its very bits.
const ExactPrefix = "exact:"

// Run says what was judged, and how.
type Run struct {
	Sources   []Source `json:"sources"`
	Tolerance string   `json:"tolerance"`
	// Suite is nil if the cases are not known to come from the suite.
	Suite *suite.Plan `json:"suite,omitempty"`
	// Baseline names the baseline that the cases were held to, if any.
	Baseline string  `json:"baseline,omitempty"`
	Seconds  float64 `json:"seconds"`
	// Incomplete says why the run ended early, if it did.
	Incomplete string `json:"incomplete,omitempty"`
}

// Source is a device that was run, or a recording of one.
type Source struct {
	File    string `json:"file,omitempty"`
	BuiltIn bool   `json:"built_in,omitempty"`
	Device  string `json:"device,omitempty"`
	Driver  string `json:"driver,omitempty"`
	// Standard is the version and profile of OpenCL that the device is held to, if those are known.
	Standard string `json:"standard,omitempty"`
	// Arithmetic holds the choices that the device was measured to make.
	Arithmetic measure.Choices `json:"arithmetic,omitempty"`
	// Rerun is a command that, with an id after it, judges that case alone. Repro, likewise, writes it as C.
	Rerun []string `json:"rerun,omitempty"`
	Repro []string `json:"repro,omitempty"`
}

// String names the source in a line.
func (s Source) String() string {
	device := s.Device
	if s.Driver != "" {
		device = strings.TrimPrefix(device+", driver "+s.Driver, ", ")
	}
	switch {
	case s.BuiltIn:
		return "Built-in recording of " + device + "; no device is run without --device"
	case s.File == "":
		return device
	case device == "":
		return s.File
	}
	return s.File + ": " + device
}

// Report is a run's judgements. Unless Keep is set, its size does not grow with the number of cases.
type Report struct {
	Run
	// Keep makes Add keep each entry in Cases, which JUnit, HTML and a full listing need.
	Keep  bool
	Cases []Entry

	verdicts  map[judge.Verdict]int
	standings map[Standing]int
	samples   Samples
	// reasons counts the cases that do not fail, and surprises holds the first of each standing that does.
	reasons   map[judge.Verdict]map[string]int
	surprises map[Standing][]Entry
	groups    map[groupKey]*Group
	// checked holds, for each kind of call, the traits of all cases that passed or failed.
	checked  map[call]*traitSets
	findings int
	// binding counts the cases whose verdicts could fail the run: they were checked, and are not flaky.
	binding int
}

// New starts an empty report.
func New(run Run) *Report {
	return &Report{
		Run: run, verdicts: map[judge.Verdict]int{}, standings: map[Standing]int{}, reasons: map[judge.Verdict]map[string]int{},
		surprises: map[Standing][]Entry{}, groups: map[groupKey]*Group{}, checked: map[call]*traitSets{},
	}
}

const (
	// maxReasons bounds the reasons that are told apart, since a recording may give each skip its own.
	maxReasons = 1000
	// maxSurprises is how many unexpected passes, and lost ones, a short report names.
	maxSurprises = 5
)

// Add counts one case. minimal is a failing case cut down, as a case file holds it, or nil.
func (r *Report) Add(e Entry, minimal json.RawMessage) {
	if r.Keep {
		r.Cases = append(r.Cases, e)
	}
	r.verdicts[e.Verdict]++
	r.standings[e.Baseline]++
	r.samples = Samples{
		r.samples.Exact + e.Samples.Exact, r.samples.Permitted + e.Samples.Permitted,
		r.samples.Undefined + e.Samples.Undefined, r.samples.Failed + e.Samples.Failed,
	}
	if e.Fails() {
		r.findings++
	}
	if e.Verdict.Checked() {
		if e.Baseline != Flaky {
			r.binding++
		}
		obtain(r.checked, call{e.Op, e.Invalid}).add(e.Traits)
	}
	switch {
	case e.Verdict.Fails():
		obtain(r.groups, keyOf(&e)).add(e, minimal)
	case e.Fails() && len(r.surprises[e.Baseline]) < maxSurprises:
		r.surprises[e.Baseline] = append(r.surprises[e.Baseline], e)
	}
	if !e.Verdict.Fails() && e.Verdict != judge.Exact {
		r.addReason(e.Verdict, e.Reason)
	}
	if e.Undefined != "" {
		r.addReason(partlyUndefined, e.Undefined)
	}
}

func (r *Report) addReason(v judge.Verdict, reason string) {
	if r.reasons[v] == nil {
		r.reasons[v] = map[string]int{}
	}
	if counts := r.reasons[v]; len(counts) < maxReasons || counts[reason] > 0 {
		counts[reason]++
	}
}

func obtain[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

// Total returns the number of cases.
func (r *Report) Total() (n int) {
	for _, count := range r.verdicts {
		n += count
	}
	return n
}

// Findings returns the number of cases that fail the run.
func (r *Report) Findings() int { return r.findings }

// Err says why the run cannot be trusted: it ended early, or checked nothing. Otherwise it is nil.
func (r *Report) Err() error {
	skipped, undefined := r.verdicts[judge.Skipped], r.verdicts[judge.Undefined]
	switch {
	case r.Incomplete != "":
		return errors.New(r.Incomplete)
	case r.Total() == 0:
		return errors.New("nothing was checked: there are no cases")
	case r.Total() == skipped+undefined:
		return fmt.Errorf("nothing was checked: of %s, %d skipped and %d undefined", text.Count(r.Total(), "case"), skipped, undefined)
	case r.binding == 0 && r.findings == 0:
		return errors.New("nothing was checked: the baseline calls every case that has a result flaky")
	}
	return nil
}

// Status returns "pass", "fail" or "error", for the exit statuses 0, 1 and 2.
func (r *Report) Status() string {
	switch {
	case r.Err() != nil:
		return "error"
	case r.findings > 0:
		return "fail"
	}
	return "pass"
}

// Reason is why some cases are permitted, undefined or skipped.
type Reason struct {
	Verdict judge.Verdict `json:"verdict"`
	Count   int           `json:"count"`
	Text    string        `json:"reason"`
}

// excuses lists the verdicts that come with reasons and do not fail.
var excuses = []judge.Verdict{judge.Permitted, judge.Undefined, judge.Skipped}

// partlyUndefined stands among the reasons for the cases that have some undefined samples. It is no case's verdict.
const partlyUndefined judge.Verdict = "partly undefined"

// reasonsFor lists a verdict's reasons, the commonest first.
func (r *Report) reasonsFor(v judge.Verdict) (all []Reason) {
	for _, reason := range slices.Sorted(maps.Keys(r.reasons[v])) {
		all = append(all, Reason{v, r.reasons[v][reason], cmp.Or(reason, "no reason is given")})
	}
	slices.SortStableFunc(all, func(a, b Reason) int { return b.Count - a.Count })
	return all
}

// Reasons lists why cases are permitted, undefined, skipped or partly undefined.
func (r *Report) Reasons() (all []Reason) {
	for _, v := range excuses {
		all = append(all, r.reasonsFor(v)...)
	}
	return append(all, r.reasonsFor(partlyUndefined)...)
}

// Settings says on one line how the run was made.
func (r *Run) Settings() string {
	parts := []string{cmp.Or(r.Tolerance, "unknown") + " tolerance"}
	if profile, ok := strings.CutPrefix(r.Tolerance, ExactPrefix); ok {
		parts[0] = "exact bits of " + profile
	}
	if s := r.Suite; s != nil {
		parts = append(parts, s.Depth()+" depth", fmt.Sprintf("seed %d", s.Seed))
		if s.Shard.Count > 0 {
			parts = append(parts, "shard "+s.Shard.String())
		}
		if len(s.Patterns) > 0 {
			parts = append(parts, "only "+strings.Join(s.Patterns, " "))
		}
	}
	if r.Baseline != "" {
		parts = append(parts, "baseline "+r.Baseline)
	}
	return strings.Join(parts, ", ")
}
