package report

import (
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/climage/climage/internal/base/junit"
)

// WriteJUnit writes each case as a test. It needs Keep. Known failures are skips, and a run that
// cannot be trusted has one more test, in error, so that it never shows as green.
func (r *Report) WriteJUnit(w io.Writer) error {
	s := junit.Suite{Name: r.Title(), Time: time.Duration(r.Seconds * float64(time.Second))}
	for i := range r.Cases {
		e := &r.Cases[i]
		test := junit.Test{Name: e.ID, Class: strings.TrimRight("climage."+e.Op+"."+e.Type, ".")}
		if len(r.Sources) > 1 && e.File != "" {
			test.Class = e.File
		}
		note := &junit.Note{Message: e.Message()}
		if e.Verdict.Fails() {
			note.Detail = strings.Join(r.Detail(e), "\n")
		}
		switch {
		case e.Fails():
			note.Type, test.Failure = cmp.Or(string(e.Cause), string(e.Baseline)), note
		case e.Verdict.Fails():
			note.Message, test.Skipped = "known failure: "+note.Message, note
		case !e.Verdict.Passes():
			test.Skipped = note
		}
		s.Tests = append(s.Tests, test)
	}
	if err := r.Err(); err != nil {
		s.Tests = append(s.Tests, junit.Test{Name: "the run", Class: "climage", Error: &junit.Note{Message: err.Error()}})
	}
	return junit.Write(w, s)
}

// Title names the devices or files that were judged.
func (r *Run) Title() string {
	names := make([]string, len(r.Sources))
	for i, s := range r.Sources {
		names[i] = cmp.Or(s.Device, s.File)
	}
	return strings.Join(names, "; ")
}
