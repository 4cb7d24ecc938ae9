package filediff

import (
	"fmt"
	"io"
	"strings"

	"github.com/climage/climage/internal/base/junit"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// Report is the outcome of one run.
type Report struct {
	Want, Got string
	Tolerance texeldiff.Tolerance
	Entries   []Entry
	Skipped   []Skip
	Album     Album
	// Incomplete says why the job could not be done, or is "".
	Incomplete string
}

// Count returns how many entries have a status.
func (r *Report) Count(s Status) (n int) {
	for i := range r.Entries {
		if r.Entries[i].Status == s {
			n++
		}
	}
	return n
}

// Outcome is "pass", "fail" or "error". A run that checked nothing is an error.
func (r *Report) Outcome() string {
	switch {
	case len(r.Entries) == 0 || r.Count(Error) > 0:
		return "error"
	case r.Count(Match)+r.Count(Updated) < len(r.Entries):
		return "fail"
	}
	return "pass"
}

// Totals counts the entries by status: "3 files: 2 match, 1 mismatch".
func (r *Report) Totals() string {
	var counts []string
	for _, s := range statuses {
		if n := r.Count(s); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, s))
		}
	}
	totals := strings.TrimSuffix(text.Count(len(r.Entries), "file")+": "+strings.Join(counts, ", "), ": ")
	if len(r.Skipped) > 0 {
		totals += fmt.Sprintf("; %d skipped", len(r.Skipped))
	}
	return totals
}

// Details describes both images and how they differ, in lines that each end in a line feed.
func (e *Entry) Details() string {
	if e.Result == nil {
		return ""
	}
	return fmt.Sprintf("want %s: %v\ngot  %s: %v\n%s", text.Printable(e.Want), e.Result.Want, text.Printable(e.Got), e.Result.Got, e.Result.Details())
}

// WriteText writes a line for the entry, and below it its details if they are asked for or it is a mismatch.
func (e *Entry) WriteText(w io.Writer, details bool) {
	fmt.Fprintln(w, text.Printable(fmt.Sprintf("%s %s: %s", e.Status, e.Name, e.Summary())))
	if details || e.Status == Mismatch {
		for line := range strings.Lines(e.Details()) {
			fmt.Fprint(w, "  ", line)
		}
	}
}

const junitClass = "climage.diff"

// WriteJUnit writes a test for each entry, and a skipped one for each file that was not compared.
func (r *Report) WriteJUnit(w io.Writer) error {
	suite := junit.Suite{Name: "climage diff"}
	for _, e := range r.Entries {
		test := junit.Test{Name: e.Name, Class: junitClass}
		note := &junit.Note{Message: e.Summary(), Type: string(e.Status), Detail: e.Details()}
		if e.Status == Error {
			test.Error = note
		} else if !e.Status.Passes() {
			test.Failure = note
		}
		suite.Tests = append(suite.Tests, test)
	}
	if len(suite.Tests) == 0 {
		suite.Tests = []junit.Test{{Name: r.Want, Class: junitClass, Error: &junit.Note{Message: "nothing was compared"}}}
	}
	for _, skip := range r.Skipped {
		suite.Tests = append(suite.Tests, junit.Test{Name: skip.Path, Class: junitClass, Skipped: &junit.Note{Message: skip.Reason}})
	}
	return junit.Write(w, suite)
}
