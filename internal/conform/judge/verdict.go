// Package judge decides whether what a device returned is what a correct device may return.
//
// It works in float64 with addressing code of its own, so that a fault in package sampler cannot
// agree with itself. docs/verdicts.md gives the rules and derives the tolerances.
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
	OutsideTolerance Verdict = "outside-tolerance" // beyond our bound, where the specification sets none
	Violation        Verdict = "violation"         // breaks a rule of the specification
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
	// Decisive is the index of the first sample with the case's verdict.
	Decisive int
	// UndefinedRule is the rule of the first undefined sample, whatever the case's verdict.
	UndefinedRule string
	// Failures holds the first few failing samples, and Failed the index of every one.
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
	switch v {
	case Exact:
		r.Samples.Exact++
	case Permitted:
		r.Samples.Permitted++
	case Undefined:
		r.UndefinedAt = append(r.UndefinedAt, index)
		r.Samples.Undefined++
		if r.Samples.Undefined == 1 {
			r.UndefinedRule = explain().Rule
		}
	default:
		r.Samples.Failed++
		r.Failed = append(r.Failed, index)
	}
	if v == r.Verdict && (!v.Fails() || len(r.Failures) == maxFailures) || v == Exact && r.Verdict == Permitted {
		return
	}
	worse := r.Verdict.worse(v) != r.Verdict
	if worse {
		r.Verdict, r.Rule, r.Decisive = v, "", index
	}
	if v == Exact || !worse && !v.Fails() {
		return
	}
	sample := explain()
	if worse {
		r.Rule = sample.Rule
	}
	if v.Fails() && len(r.Failures) < maxFailures {
		r.Failures = append(r.Failures, sample)
	}
}
