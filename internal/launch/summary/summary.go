// Package summary writes the reports of climage kernel and climage sample.
package summary

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"

	"github.com/climage/climage/internal/base/junit"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/gallery"
	"github.com/climage/climage/internal/launch/findings"
)

// Version is that of the JSON reports.
const Version = 1

// Status is how a run ended.
type Status string

// The statuses.
const (
	Pass  Status = "pass"
	Fail  Status = "fail"
	Error Status = "error"
)

// Report is what one run found. Its tags are those of the JSON report.
type Report struct {
	// Command is "kernel" or "sample".
	Command string `json:"-"`
	// Subject says what ran, in words.
	Subject string `json:"subject"`
	Kernel  string `json:"kernel,omitempty"`
	Device  string `json:"device"`
	// Against is the real driver whose outputs were judged, if any.
	Against string `json:"against,omitempty"`
	Global  []int  `json:"global,omitempty"`
	Local   []int  `json:"local,omitempty"`
	// Sanitized is set if the sanitizer watched the run.
	Sanitized bool `json:"sanitized"`

	Findings []findings.Finding `json:"findings"`
	Outputs  []*Output          `json:"outputs"`
	Notes    []string           `json:"notes,omitempty"`
	// Printed is the start of what the kernel printed.
	Printed string `json:"printed,omitempty"`
	// Incomplete says why the job could not be done.
	Incomplete string `json:"incomplete,omitempty"`
}

// Blank returns the JSON of a command that has found nothing.
func Blank(command string) string {
	return fmt.Sprintf(`{"climage_%s":%d,"findings":[],"outputs":[]}`, command, Version)
}

// Status returns how the run ended. A finding or a failure counts for more than an output that is mostly undecided.
func (r *Report) Status() Status {
	has := func(s Status) bool {
		return slices.ContainsFunc(r.Outputs, func(o *Output) bool { return o.Status() == s })
	}
	switch {
	case r.Incomplete != "":
		return Error
	case len(r.Findings) > 0 || has(Fail):
		return Fail
	case has(Error):
		return Error
	}
	return Pass
}

// Headline says what ran and what the sanitizer made of it.
func (r *Report) Headline() string {
	verdict := "no findings"
	switch {
	case len(r.Findings) > 0:
		verdict = text.Count(len(r.Findings), "finding")
	case r.Incomplete != "" && len(r.Outputs) == 0:
		verdict = "not finished"
	case r.Command == "sample":
		return fmt.Sprintf("%s, on %s", r.Subject, r.Device)
	case !r.Sanitized:
		verdict = "ran without the sanitizer"
	}
	return fmt.Sprintf("%s, on %s: %s", r.Subject, r.Device, verdict)
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	p := text.NewPrinter(w)
	for _, f := range r.Findings {
		f.Print(p)
	}
	p.Linef("%s", r.Headline())
	if r.Against != "" && len(r.Outputs) > 0 {
		p.Linef("on %s:", r.Against)
	}
	for _, o := range r.Outputs {
		o.Print(p)
	}
	return p.Flush()
}

// WriteJSON writes the report for a program.
func (r *Report) WriteJSON(w io.Writer) error {
	whole := struct {
		Kernel int    `json:"climage_kernel,omitempty"`
		Sample int    `json:"climage_sample,omitempty"`
		Status Status `json:"status"`
		Report
	}{Status: r.Status(), Report: *r}
	if r.Command == "sample" {
		whole.Sample = Version
	} else {
		whole.Kernel = Version
	}
	whole.Findings = append([]findings.Finding{}, r.Findings...)
	whole.Outputs = append([]*Output{}, r.Outputs...)
	e := json.NewEncoder(w)
	e.SetIndent("", " ")
	return e.Encode(whole)
}

// WriteJUnit writes a test for the run, or one for each of its findings, and one for each output.
func (r *Report) WriteJUnit(w io.Writer) error {
	suite := junit.Suite{Name: "climage " + r.Command}
	class := text.Printable(r.Kernel)
	if class == "" {
		class = r.Command
	}
	run := junit.Test{Name: "the run", Class: class}
	if r.Incomplete != "" {
		run.Error = &junit.Note{Message: text.PrintableLines(r.Incomplete)}
	}
	if r.Incomplete != "" || len(r.Findings) == 0 {
		suite.Tests = append(suite.Tests, run)
	}
	for _, f := range r.Findings {
		suite.Tests = append(suite.Tests, f.Test())
	}
	for _, o := range r.Outputs {
		suite.Tests = append(suite.Tests, o.Test(class))
	}
	return junit.Write(w, suite)
}

//go:embed page.html
var page string

// WriteHTML writes one page that needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	data := struct {
		*Report
		Style               template.CSS
		Galleries           []template.HTML
		Incomplete, Printed string
	}{Report: r, Style: gallery.Style(), Incomplete: text.PrintableLines(r.Incomplete), Printed: text.PrintableLines(r.Printed)}
	for i, o := range r.Outputs {
		var pictures template.HTML
		if o.Comparison != nil {
			pictures = gallery.Render(o.Comparison, gallery.Options{Size: gallery.Full, ID: "output" + strconv.Itoa(i)})
		}
		data.Galleries = append(data.Galleries, pictures)
	}
	return findings.Page(page).Execute(w, data)
}
