package verify

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/baseline"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/suite"
)

// Outputs names the files that a ledger writes. An empty path is none, and "-" is Stdout.
type Outputs struct {
	JSON, JUnit, HTML, Baseline string
	Stdout                      io.Writer
}

// Ledger gathers one run's judgements into a report, holds them to a baseline and writes the files.
type Ledger struct {
	*report.Report

	known *baseline.Baseline
	// seen holds the ids of the baseline's passes that the run has had.
	seen    map[string]bool
	started time.Time

	jsonFile, junitFile, htmlFile, baselineFile *output
	json                                        *report.JSONWriter
	next                                        *baseline.Baseline
}

// Start creates the files, so that an unwritable path is known before any work. known may be nil.
// The caller defers Abort.
func Start(run report.Run, known *baseline.Baseline, o Outputs) (*Ledger, error) {
	l := &Ledger{Report: report.New(run), known: known, seen: map[string]bool{}, started: time.Now()}
	l.Keep = o.JUnit != "" || o.HTML != ""
	var errs [4]error
	l.jsonFile, errs[0] = createOutput(o.JSON, o.Stdout)
	l.junitFile, errs[1] = createOutput(o.JUnit, o.Stdout)
	l.htmlFile, errs[2] = createOutput(o.HTML, o.Stdout)
	l.baselineFile, errs[3] = createOutput(o.Baseline, o.Stdout)
	if err := errors.Join(errs[:]...); err != nil {
		l.Abort()
		return nil, err
	}
	if l.jsonFile != nil {
		l.json = report.NewJSONWriter(l.jsonFile)
	}
	if l.baselineFile != nil {
		l.next = baseline.New()
	}
	if known != nil {
		l.Baseline = known.Name
	}
	if known != nil && l.next != nil {
		l.next.Flaky = known.Flaky
	}
	return l, nil
}

// Abort discards the files that Finish has not written.
func (l *Ledger) Abort() {
	for _, f := range []*output{l.jsonFile, l.junitFile, l.htmlFile, l.baselineFile} {
		f.Abort()
	}
}

// CheckBaseline returns an error if the baseline is not one for the run.
func (l *Ledger) CheckBaseline() error {
	if l.known == nil {
		return nil
	}
	return l.known.Suits(&l.Run)
}

// Add counts a case, and returns it with its standing in the baseline.
func (l *Ledger) Add(e report.Entry, minimal json.RawMessage) report.Entry {
	if l.known != nil {
		e.Baseline = l.known.Standing(&e)
		if l.known.Lists(e.ID) {
			l.seen[e.ID] = true
		}
	}
	l.Report.Add(e, minimal)
	if l.json != nil {
		l.json.Add(&e)
	}
	if l.next != nil {
		l.next.Add(&e)
	}
	return e
}

// Gone returns the baseline's passes that all the selections pick and that the run has not had.
func (l *Ledger) Gone(selections ...suite.Selection) []report.Entry {
	if l.known == nil {
		return nil
	}
	return l.known.Gone(func(id string) bool { return !l.seen[id] && picked(id, selections) })
}

func picked(id string, selections []suite.Selection) bool {
	return !slices.ContainsFunc(selections, func(s suite.Selection) bool { return !s.Picks(id) })
}

// Settle is for a run that came to its end. It counts the cases that Gone returns, and a new
// baseline keeps what the old one says of the cases that the selections leave out.
func (l *Ledger) Settle(selections ...suite.Selection) {
	for _, e := range l.Gone(selections...) {
		l.Add(e, nil)
	}
	if l.known != nil && l.next != nil {
		l.next.Inherit(l.known, func(id string) bool { return !picked(id, selections) })
	}
}

// Finish ends the run, early if stopped is not nil, and writes the files. It returns their errors alone.
func (l *Ledger) Finish(stopped error) error {
	l.Seconds += time.Since(l.started).Seconds()
	if errors.Is(stopped, ErrInterrupted) {
		stopped = fmt.Errorf("%w after %s", stopped, text.Count(l.Total(), "case"))
	}
	if stopped != nil {
		l.Incomplete = stopped.Error()
	}
	// Reports of no case are written too: an earlier run's must not stay to pass for this one's.
	errs := []error{
		l.jsonFile.Commit(func(io.Writer) error { return l.json.Close(l.Report) }),
		l.junitFile.Commit(l.WriteJUnit),
		l.htmlFile.Commit(l.WriteHTML),
	}
	if l.next != nil && l.Err() == nil {
		l.next.Describe(&l.Run)
		errs = append(errs, l.baselineFile.Commit(l.next.Write))
	}
	return errors.Join(errs...)
}

// LoadBaseline reads a baseline file. No path gives no baseline.
func LoadBaseline(path string, maxBytes int) (*baseline.Baseline, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot open the baseline %s: %w", path, inner.Err)
	}
	defer func() { _ = file.Close() }()
	return baseline.Read(file, path, maxBytes)
}
