package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/junit"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/launch/summary"
)

// Against is how a real driver did on the run's launches.
type Against struct {
	Device string `json:"device"`
	// Kernels is sorted by name.
	Kernels []*Verdict `json:"kernels"`
}

// Verdict is how the driver did on the kernels of one name.
type Verdict struct {
	Name string `json:"name"`
	// These count launches. Idle ones write nothing, and Reason is why the first Unchecked one is so.
	Passed    int64  `json:"passed"`
	Failed    int64  `json:"failed"`
	Crashed   int64  `json:"crashed"`
	Unchecked int64  `json:"unchecked"`
	Idle      int64  `json:"idle"`
	Reason    string `json:"reason,omitempty"`
	// Values counts the texels and elements of all launches that were judged.
	Values struct {
		Exact     int64 `json:"exact"`
		Permitted int64 `json:"permitted"`
		Undecided int64 `json:"undecided"`
		Failed    int64 `json:"failed"`
	} `json:"values"`
	FirstBad *BadLaunch `json:"first_bad,omitempty"`
}

// BadLaunch is one in which the driver crashed, or left what no correct device could.
type BadLaunch struct {
	Number  int64             `json:"launch"`
	Outputs []*summary.Output `json:"outputs,omitempty"`
	Crash   string            `json:"crash,omitempty"`
	// Folder holds its files, and Replay is the shell's line that judges it again.
	Folder string `json:"folder,omitempty"`
	Replay string `json:"replay,omitempty"`
}

// Of returns the verdict on a kernel, which is empty at first.
func (a *Against) Of(kernel string) *Verdict {
	i, found := slices.BinarySearchFunc(a.Kernels, kernel, func(v *Verdict, name string) int { return cmp.Compare(v.Name, name) })
	if !found {
		a.Kernels = slices.Insert(a.Kernels, i, &Verdict{Name: kernel})
	}
	return a.Kernels[i]
}

// LeaveUnchecked counts a launch that could not be judged.
func (v *Verdict) LeaveUnchecked(reason string) {
	v.Unchecked++
	v.Reason = cmp.Or(v.Reason, reason)
}

// Add counts a launch by the outputs that it wrote, and reports whether any failed.
func (v *Verdict) Add(outputs []*summary.Output) (failed bool) {
	var undecided *summary.Output
	for _, o := range outputs {
		v.Values.Exact += o.Exact
		v.Values.Permitted += o.Permitted
		v.Values.Undecided += o.Undecided
		v.Values.Failed += o.Failed
		failed = failed || o.Status() == summary.Fail
		if o.Status() == summary.Error {
			undecided = o
		}
	}
	switch {
	case failed:
		v.Failed++
	case undecided != nil:
		v.LeaveUnchecked(strings.Join(append([]string{undecided.Headline()}, undecided.Lines()...), "\n"))
	case len(outputs) == 0:
		v.Idle++
	default:
		v.Passed++
	}
	return failed
}

// Launches counts all of the kernel's.
func (v *Verdict) Launches() int64 { return v.Passed + v.Failed + v.Crashed + v.Unchecked + v.Idle }

// Status is Error if some launch is unchecked and none is bad.
func (v *Verdict) Status() summary.Status {
	switch {
	case v.FirstBad != nil:
		return summary.Fail
	case v.Unchecked > 0:
		return summary.Error
	}
	return summary.Pass
}

// Headline says what is amiss with a kernel that did not pass.
func (v *Verdict) Headline() string {
	var parts []string
	for _, part := range []struct {
		count int64
		words string
	}{{v.Failed, "wrong in"}, {v.Crashed, "crashed in"}, {v.Unchecked, "not checked in"}} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", part.words, part.count))
		}
	}
	return fmt.Sprintf("kernel %s on the driver: %s of %s", v.Name, text.List(parts), countLaunches(v.Launches()))
}

// Lines returns what follows the headline, safe to print.
func (v *Verdict) Lines() []string {
	bad := v.FirstBad
	if bad == nil {
		return printableLines(v.Reason)
	}
	var lines []string
	if bad.Crash != "" {
		lines = printableLines(fmt.Sprintf("launch %d: %s", bad.Number, bad.Crash))
	}
	for _, o := range bad.Outputs {
		if o.Status() != summary.Fail {
			continue
		}
		lines = append(lines, text.Printable(fmt.Sprintf("launch %d: %s", bad.Number, o.Headline())))
		for _, line := range o.Lines() {
			lines = append(lines, "    "+line)
		}
	}
	if bad.Replay != "" {
		lines = append(lines, "replay: "+text.Printable(bad.Replay))
	}
	return lines
}

func printableLines(message string) []string {
	return strings.Split(text.PrintableLines(message), "\n")
}

func (v *Verdict) test() junit.Test {
	test := junit.Test{Name: "on the driver", Class: v.Name}
	note := &junit.Note{Message: v.Headline(), Detail: strings.Join(v.Lines(), "\n")}
	switch {
	case v.FirstBad != nil:
		test.Failure = note
	case v.Unchecked > 0:
		test.Skipped = note
	case v.Passed == 0:
		test.Skipped = &junit.Note{Message: "it wrote nothing"}
	}
	return test
}

// totals adds up the launches and values of all kernels.
func (a *Against) totals() (sum Verdict) {
	for _, v := range a.Kernels {
		sum.Passed += v.Passed
		sum.Failed += v.Failed
		sum.Crashed += v.Crashed
		sum.Unchecked += v.Unchecked
		sum.Values.Exact += v.Values.Exact
		sum.Values.Permitted += v.Values.Permitted
		sum.Values.Undecided += v.Values.Undecided
		sum.Values.Failed += v.Values.Failed
	}
	return sum
}

// badKernels is 0 if there is no driver.
func (a *Against) badKernels() (n int) {
	if a == nil {
		return 0
	}
	for _, v := range a.Kernels {
		if v.FirstBad != nil {
			n++
		}
	}
	return n
}

// trouble says that too little was checked on the driver to call it right, or is "".
func (a *Against) trouble() string {
	if a == nil {
		return ""
	}
	sum := a.totals()
	switch judged := sum.Passed + sum.Failed + sum.Crashed; {
	case judged == 0:
		return "no launch was checked on the driver"
	case sum.Unchecked > judged:
		return "most launches could not be checked on the driver"
	}
	return ""
}

// Summary returns the totals in one line.
func (a *Against) Summary() string {
	sum := a.totals()
	return fmt.Sprintf("on %s: %s passed, %d failed, %d crashed, %d not checked; values: %d exact, %d permitted, %d undecided, %d failed",
		a.Device, countLaunches(sum.Passed), sum.Failed, sum.Crashed, sum.Unchecked,
		sum.Values.Exact, sum.Values.Permitted, sum.Values.Undecided, sum.Values.Failed)
}
