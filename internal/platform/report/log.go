// Package report gathers what happens in a run of a program, and writes its reports.
package report

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/launch/findings"
)

// Log takes what the platform sees, from any goroutine.
type Log struct {
	// live gets refusals as they happen, next to the program's own words on them.
	live io.Writer

	mu       sync.Mutex
	seen     Report
	findings findings.List
	launches map[string]int64
	// refusals holds indexes into those of seen.
	refusals map[Refusal]int
}

// NewLog returns an empty log.
func NewLog(live io.Writer) *Log {
	return &Log{live: live, launches: map[string]int64{}, refusals: map[Refusal]int{}}
}

// Refusal is the calls at one place that got one error code for one reason. Its numbers are the first's.
type Refusal struct {
	Call   string `json:"call"`
	Code   string `json:"code"`
	Reason string `json:"reason"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Count  int64  `json:"count"`
}

// Headline says which call was refused, and where.
func (r Refusal) Headline() string {
	return fmt.Sprintf("%s: %s returned %s", findings.Place(r.File, r.Line, 0), r.Call, r.Code)
}

// costsAKernel reports whether the program wanted to run a kernel, which then went unchecked.
func (r Refusal) costsAKernel() bool {
	return slices.Contains([]string{
		"clBuildProgram", "clCompileProgram", "clLinkProgram", "clCreateKernel", "clEnqueueNDRangeKernel", "clEnqueueTask",
	}, r.Call)
}

// maxListed bounds each list of messages, so that a program cannot fill memory or the terminal.
const maxListed = 200

var number = regexp.MustCompile(`\b(0x[0-9a-f]+|\d+)\b`)

// Refuse logs a refused call, and prints it unless one like it came before.
func (l *Log) Refuse(r Refusal) {
	key := r
	key.Reason = number.ReplaceAllString(r.Reason, "")
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen.RefusedCalls++
	if i, known := l.refusals[key]; known {
		l.seen.Refusals[i].Count++
		return
	}
	if len(l.refusals) < maxListed {
		r.Count = 1
		l.refusals[key] = len(l.seen.Refusals)
		l.seen.Refusals = append(l.seen.Refusals, r)
		l.print(r.Headline() + ": " + r.Reason)
	}
}

func (l *Log) print(message string) {
	fmt.Fprintln(l.live, "climage: "+strings.ReplaceAll(text.PrintableLines(message), "\n", "\n    "))
}

// Find logs a finding.
func (l *Log) Find(f findings.Finding) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.findings.Add(f)
}

// HasFindings reports whether there has been a finding.
func (l *Log) HasFindings() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.findings.All()) > 0
}

// Note logs what a person should know, but changes no verdict.
func (l *Log) Note(message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	addOnce(&l.seen.Notes, message)
}

// Trouble logs that a part of the job could not be done, so that the run cannot pass.
func (l *Log) Trouble(message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	addOnce(&l.seen.Errors, message)
}

func addOnce(list *[]string, message string) {
	if len(*list) < maxListed && !slices.Contains(*list, message) {
		*list = append(*list, message)
	}
}

// CountProcess counts a process that has made a call.
func (l *Log) CountProcess() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen.Processes++
}

// CountImageCommand counts a read, write, copy, fill or map of an image.
func (l *Log) CountImageCommand() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen.ImageCommands++
}

// CountLaunch counts a launch, and returns how many there have been of kernels with that name.
func (l *Log) CountLaunch(kernel string) int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen.Launches++
	l.launches[kernel]++
	return l.launches[kernel]
}

// Report returns what has been logged. Its lists are never nil.
func (l *Log) Report() *Report {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := l.seen
	r.Findings, r.Kernels = l.findings.All(), []Kernel{}
	r.Refusals, r.Notes, r.Errors = append([]Refusal{}, r.Refusals...), append([]string{}, r.Notes...), append([]string{}, r.Errors...)
	for name, launches := range l.launches {
		r.Kernels = append(r.Kernels, Kernel{Name: name, Launches: launches})
	}
	slices.SortFunc(r.Kernels, func(a, b Kernel) int { return cmp.Compare(a.Name, b.Name) })
	return &r
}
