package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/launch/findings"
	"github.com/climage/climage/internal/launch/summary"
)

// Version is that of the JSON.
const Version = 1

// Report is the result of a run. Its tags are those of the JSON.
type Report struct {
	Command   []string `json:"command"`
	Profile   string   `json:"profile"`
	Sanitizer bool     `json:"sanitizer"`
	// ExitCode is the program's, and Signal is the name of the signal that killed it.
	ExitCode int    `json:"exit_code"`
	Signal   string `json:"signal,omitempty"`

	Processes     int64    `json:"processes"`
	Launches      int64    `json:"launches"`
	ImageCommands int64    `json:"image_commands"`
	Kernels       []Kernel `json:"kernels"`
	Dumped        int      `json:"dumped,omitempty"`

	Findings []findings.Finding `json:"findings"`
	// RefusedCalls counts all, and Refusals lists the first kinds. They fail the run only if it is Strict.
	RefusedCalls int64     `json:"refused_calls"`
	Refusals     []Refusal `json:"refusals"`
	Strict       bool      `json:"strict,omitempty"`

	// Against is nil unless a real driver ran the launches too.
	Against *Against `json:"against,omitempty"`

	Notes  []string `json:"notes"`
	Errors []string `json:"errors"`
}

// Kernel is all the kernels of one name.
type Kernel struct {
	Name     string `json:"name"`
	Launches int64  `json:"launches"`
}

// Found reports whether there is anything to hold against the program's use of OpenCL, or against the driver.
func (r *Report) Found() bool {
	return len(r.Findings) > 0 || r.Strict && r.RefusedCalls > 0 || r.Against.badKernels() > 0
}

// Trouble lists why the job was not done, or not all of it.
func (r *Report) Trouble() []string {
	idle := r.Launches == 0 && r.ImageCommands == 0
	tooLittle := r.Against.trouble()
	switch {
	case idle && r.Processes == 0:
		tooLittle = "the program never called the OpenCL platform, so nothing was checked"
	case r.Launches == 0 && r.missedAKernel():
		tooLittle = "the program tried to run a kernel, but was refused, and none ran"
	case idle:
		tooLittle = "the program ran no kernel and no image command, so nothing was checked"
	case tooLittle == "":
		return r.Errors
	}
	return append([]string{tooLittle}, r.Errors...)
}

func (r *Report) missedAKernel() bool { return slices.ContainsFunc(r.Refusals, Refusal.costsAKernel) }

// Status is Fail for a program that failed too.
func (r *Report) Status() summary.Status {
	switch {
	case r.ExitCode != 0 || r.Found():
		return summary.Fail
	case len(r.Trouble()) > 0:
		return summary.Error
	}
	return summary.Pass
}

// Ending says how the program failed, or is "".
func (r *Report) Ending() string {
	switch {
	case r.Signal != "":
		return "the program was killed by " + r.Signal
	case r.ExitCode != 0:
		return fmt.Sprintf("the program exited with status %d", r.ExitCode)
	}
	return ""
}

// Summary returns the run's totals in one line.
func (r *Report) Summary() string {
	work := fmt.Sprintf("%s of %s and %s", countLaunches(r.Launches), text.Count(len(r.Kernels), "kernel"), text.Count(r.ImageCommands, "image command"))
	if r.Processes > 1 {
		work += fmt.Sprintf(", by %d processes", r.Processes)
	}
	parts := []string{text.Count(len(r.Findings), "finding") + " in " + work}
	if !r.Sanitizer {
		parts[0] = work + ", with the sanitizer off"
	}
	if bad := r.Against.badKernels(); bad > 0 {
		parts = append(parts, "the driver fails on "+text.Count(bad, "kernel"))
	}
	if r.RefusedCalls > 0 {
		refused := text.Count(r.RefusedCalls, "refused call")
		if r.missedAKernel() {
			refused += ", so that some kernel did not run"
		}
		parts = append(parts, refused)
	}
	if r.Dumped > 0 {
		parts = append(parts, text.Count(r.Dumped, "image")+" saved")
	}
	if ending := r.Ending(); ending != "" {
		parts = append(parts, ending)
	}
	return strings.Join(parts, "; ")
}

func countLaunches(n int64) string {
	if n == 1 {
		return "1 launch"
	}
	return fmt.Sprintf("%d launches", n)
}
