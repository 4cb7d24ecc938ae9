// Package judge decides whether what a device returned is what a correct device may return.
//
// It works in float64 with addressing code of its own, so that a fault in package sampler cannot
// agree with itself. docs/reference/judge.md gives the rules and the tolerances.
package judge

import (
	"fmt"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// Verdict is the judgement of a sample or a case.
type Verdict string

// The verdicts.
const (
	Exact            Verdict = "exact"             // the model's own bits
	Permitted        Verdict = "permitted"         // other bits that are allowed
	Undefined        Verdict = "undefined"         // the input has no defined answer
	OutsideTolerance Verdict = "outside-tolerance" // wrong by our rules, where the specification has none
	Violation        Verdict = "violation"         // breaks the specification of the device's version and profile
	Skipped          Verdict = "skipped"
	Crash            Verdict = "crash"
	Timeout          Verdict = "timeout"
)

// byRank runs from no verdict, through the least said against a device, to the most.
var byRank = [...]Verdict{"", Skipped, Undefined, Exact, Permitted, OutsideTolerance, Violation, Timeout, Crash}

// rank is a verdict in one byte.
type rank uint8

func (v Verdict) rank() rank {
	return rank(max(slices.Index(byRank[:], v), 0))
}

func (r rank) verdict() Verdict { return byRank[r] }

// Verdicts lists every verdict, from the least said against a device to the most.
func Verdicts() []Verdict { return slices.Clone(byRank[1:]) }

// Fails reports whether the verdict fails a run.
func (v Verdict) Fails() bool {
	return v == OutsideTolerance || v == Violation || v == Crash || v == Timeout
}

// Passes reports whether something was checked and found right.
func (v Verdict) Passes() bool { return v == Exact || v == Permitted }

// Checked reports whether the verdict is a pass or a failure, as a skip and undefined input are not.
func (v Verdict) Checked() bool { return v.Passes() || v.Fails() }

// worse returns the verdict that a case with both takes.
func (v Verdict) worse(other Verdict) Verdict {
	return max(v.rank(), other.rank()).verdict()
}

// Result is the judgement of one case.
type Result struct {
	Verdict Verdict
	// Samples counts the reads, writes, texels or answers that had each verdict.
	Samples Counts
	// Rule says why the case is permitted, undefined or skipped, or how it died or failed.
	Rule string
	// Section says where the specification demands what a violation breaks.
	Section string
	// Relaxed marks a verdict that rests on a rule which the baselines of the suite's first revision were made without.
	Relaxed bool
	// Decisive is the index of the first sample with the case's verdict.
	Decisive int
	// UndefinedRule is the rule of the first undefined sample, whatever the case's verdict.
	UndefinedRule string
	// Failures holds the first few failing samples, the worst first, and Failed the index of every failing access.
	Failures []Sample
	Failed   []int
	// UndefinedAt holds the index of every undefined sample.
	UndefinedAt []int
}

// Counts counts samples by verdict.
type Counts struct{ Exact, Permitted, Undefined, Failed int }

// Sample explains the verdict of one read, write or texel, or of a command's error code or answer.
type Sample struct {
	// Index is the access's place in the case, or −1.
	Index   int
	Verdict Verdict
	// What was done, what came back, what was allowed and why, all in words.
	What, Got, Allowed, Rule string
	// Section says where the specification demands what a violation breaks.
	Section string

	// Ranges holds, for a read, the components that the nearest candidate allows, and Taps its taps.
	Ranges [4]Range
	Taps   []Tap
}

// Range is a closed interval. An end that is NaN means that the value must be a NaN.
type Range struct{ Lo, Hi float64 }

// Tap is one of the values that a candidate blends.
type Tap struct {
	Kind  sampler.TapKind
	Level int
	Point image.Point
	// Offset is the texel's place in the image's bytes, or −1.
	Offset int
	// Weight is the tap's share of the result at the very coordinate given.
	Weight float64
	Color  formats.Color
}

// String explains the sample on one line.
func (s Sample) String() string {
	return fmt.Sprintf("%s: got %s, allowed %s: %s", s.What, s.Got, s.Allowed, s.Rule)
}

// maxFailures is how many failing samples a Result explains.
const maxFailures = 3

// add counts one sample. explain is called only if its words are needed.
func (r *Result) add(index int, v Verdict, explain func() Sample) {
	if v == Undefined && r.Samples.Undefined == 0 {
		r.UndefinedRule = explain().Rule
	}
	r.Samples.add(v, 1)
	switch {
	case v == Undefined:
		r.UndefinedAt = append(r.UndefinedAt, index)
	case index >= 0 && v.Fails():
		r.Failed = append(r.Failed, index)
	}

	switch worse := v != r.Verdict && r.Verdict.worse(v) == v; {
	case worse && v == Exact:
		r.Verdict, r.Rule, r.Decisive = v, "", index
	case worse:
		sample := explain()
		r.Verdict, r.Rule, r.Section, r.Decisive = v, sample.Rule, sample.Section, index
		if v.Fails() {
			r.Failures = slices.Insert(r.Failures[:min(len(r.Failures), maxFailures-1)], 0, sample)
		}
	case v.Fails() && len(r.Failures) < maxFailures:
		r.Failures = append(r.Failures, explain())
	}
}

// addRun counts n like samples of a command, and explains the first.
func (r *Result) addRun(n int, v Verdict, explain func() Sample) {
	r.add(-1, v, explain)
	r.Samples.add(v, n-1)
}

// addSample counts a sample of a command.
func (r *Result) addSample(s Sample) {
	s.Index = -1
	r.add(-1, s.Verdict, func() Sample { return s })
}

func (c *Counts) add(v Verdict, n int) {
	switch v {
	case Exact:
		c.Exact += n
	case Permitted:
		c.Permitted += n
	case Undefined:
		c.Undefined += n
	default:
		c.Failed += n
	}
}
