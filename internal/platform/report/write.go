package report

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/climage/climage/internal/base/junit"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/gallery"
	"github.com/climage/climage/internal/launch/findings"
	"github.com/climage/climage/internal/launch/summary"
)

// WriteText writes the report for a terminal. Refusals were printed as they came.
func (r *Report) WriteText(w io.Writer) error {
	p := text.NewPrinter(w)
	for _, f := range r.Findings {
		f.Print(p)
	}
	if r.Against != nil {
		r.Against.print(p)
	}
	for _, note := range r.Notes {
		printLines(p, "climage: note: ", note)
	}
	for _, trouble := range r.Trouble() {
		printLines(p, "climage: ", trouble)
	}
	p.Linef("climage: %s: %s", r.Status(), r.Summary())
	return p.Flush()
}

func (a *Against) print(p text.Printer) {
	for _, v := range a.Kernels {
		if v.Status() == summary.Pass {
			continue
		}
		p.Linef("%s", v.Headline())
		for _, line := range v.Lines() {
			p.Linef("    %s", line)
		}
	}
	p.Linef("climage: %s", a.Summary())
}

func printLines(p text.Printer, prefix, message string) {
	for line := range strings.SplitSeq(message, "\n") {
		p.Linef("%s%s", prefix, line)
		prefix = "    "
	}
}

// WriteJSON writes the report as JSON.
func (r *Report) WriteJSON(w io.Writer) error {
	whole := *r
	whole.Errors = r.Trouble()
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(struct {
		Version int            `json:"climage_run"`
		Status  summary.Status `json:"status"`
		Report
	}{Version, r.Status(), whole})
}

// WriteJUnit writes a test for the program, for each finding, for each kernel that has none, and for each on the driver.
func (r *Report) WriteJUnit(w io.Writer) error {
	program := junit.Test{Name: "the program", Class: "climage"}
	if ending := r.Ending(); ending != "" {
		program.Failure = &junit.Note{Message: ending}
	} else if trouble := r.Trouble(); len(trouble) > 0 {
		program.Error = &junit.Note{Message: trouble[0], Detail: strings.Join(trouble, "\n")}
	}
	tests := []junit.Test{program}
	for _, f := range r.Findings {
		tests = append(tests, f.Test())
	}
	for _, k := range r.Kernels {
		if r.Sanitizer && !slices.ContainsFunc(r.Findings, func(f findings.Finding) bool { return f.Kernel == k.Name }) {
			tests = append(tests, junit.Test{Name: "no findings", Class: k.Name})
		}
	}
	for _, refusal := range r.Refusals {
		note := &junit.Note{Message: refusal.Reason}
		if r.Strict {
			tests = append(tests, junit.Test{Name: refusal.Headline(), Class: "host", Failure: note})
		} else if refusal.costsAKernel() {
			tests = append(tests, junit.Test{Name: refusal.Headline(), Class: "host", Skipped: note})
		}
	}
	if r.Against != nil {
		for _, v := range r.Against.Kernels {
			tests = append(tests, v.test())
		}
	}
	return junit.Write(w, junit.Suite{Name: "climage run", Tests: tests})
}

//go:embed page.html
var pageText string

var page = sync.OnceValue(func() *template.Template { return findings.Page(pageText) })

// WriteHTML writes the report as one page.
func (r *Report) WriteHTML(w io.Writer) error { return page().Execute(w, r) }

// Title returns the program's command line.
func (r *Report) Title() string { return "climage run: " + strings.Join(r.Command, " ") }

// Lines returns the lines of a refusal's reason, which may be a compiler's log.
func (r Refusal) Lines() []string { return printableLines(r.Reason) }

// Style returns the rules for the pictures of bad launches.
func (*Against) Style() template.CSS { return gallery.Style() }

// Pictures shows where the failed texels of the kernel's first bad launch lie. id must differ between kernels.
func (v *Verdict) Pictures(id int) (pictures template.HTML) {
	if v.FirstBad == nil {
		return ""
	}
	for i, o := range v.FirstBad.Outputs {
		if o.Failed > 0 && o.Comparison != nil {
			pictures += gallery.Render(o.Comparison, gallery.Options{Size: gallery.Full, ID: fmt.Sprintf("kernel%doutput%d", id, i)})
		}
	}
	return pictures
}
