package verify

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/climage/climage/internal/baseline"
	"github.com/climage/climage/internal/report"
	"github.com/climage/climage/internal/suite"
)

// Outputs names the files that a session writes. An empty path is none, and "-" is Stdout.
type Outputs struct {
	JSON, JUnit, HTML, Baseline string
	Stdout                      io.Writer
}

// Session gathers one run's judgements into a report, holds them to a baseline and writes the files.
type Session struct {
	*report.Report

	known *baseline.Baseline
	// seen holds the ids of the baseline's passes that the run has had.
	seen    map[string]bool
	started time.Time

	jsonFile, junitFile, htmlFile, baselineFile *Output
	json                                        *report.JSONWriter
	next                                        *baseline.Baseline
}

// Start creates the files, so that an unwritable path is known before any work. known may be nil.
// The caller defers Abort.
func Start(run report.Run, known *baseline.Baseline, o Outputs) (*Session, error) {
	s := &Session{Report: report.New(run), known: known, seen: map[string]bool{}, started: time.Now()}
	s.Keep = o.JUnit != "" || o.HTML != ""
	var errs [4]error
	s.jsonFile, errs[0] = Create(o.JSON, o.Stdout)
	s.junitFile, errs[1] = Create(o.JUnit, o.Stdout)
	s.htmlFile, errs[2] = Create(o.HTML, o.Stdout)
	s.baselineFile, errs[3] = Create(o.Baseline, o.Stdout)
	if err := errors.Join(errs[:]...); err != nil {
		s.Abort()
		return nil, err
	}
	if s.jsonFile != nil {
		s.json = report.NewJSONWriter(s.jsonFile)
	}
	if s.baselineFile != nil {
		s.next = baseline.New()
	}
	if known != nil {
		s.Baseline = known.Name
	}
	if known != nil && s.next != nil {
		s.next.Flaky = known.Flaky
	}
	return s, nil
}

// Abort discards the files that Finish has not written.
func (s *Session) Abort() {
	for _, f := range []*Output{s.jsonFile, s.junitFile, s.htmlFile, s.baselineFile} {
		f.Abort()
	}
}

// CheckBaseline returns an error if the baseline is not one for the run.
func (s *Session) CheckBaseline() error {
	if s.known == nil {
		return nil
	}
	return s.known.Suits(&s.Run)
}

// Add counts a case, and returns it with its standing in the baseline.
func (s *Session) Add(e report.Entry, minimal json.RawMessage) report.Entry {
	if s.known != nil {
		if e.Baseline = s.known.Standing(&e); s.known.Lists(e.ID) {
			s.seen[e.ID] = true
		}
	}
	s.Report.Add(e, minimal)
	if s.json != nil {
		s.json.Add(&e)
	}
	if s.next != nil {
		s.next.Add(&e)
	}
	return e
}

// Gone returns the baseline's passes that all the selections pick and that the run has not had.
func (s *Session) Gone(selections ...suite.Selection) []report.Entry {
	if s.known == nil {
		return nil
	}
	return s.known.Gone(func(id string) bool {
		for _, selection := range selections {
			if !selection.Picks(id) {
				return false
			}
		}
		return !s.seen[id]
	})
}

// AddGone counts the cases that Gone returns. It is for a run that came to its end.
func (s *Session) AddGone(selections ...suite.Selection) {
	for _, e := range s.Gone(selections...) {
		s.Add(e, nil)
	}
}

// Finish ends the run, early if stopped is not nil, and writes the files. It returns their errors alone.
func (s *Session) Finish(stopped error) error {
	s.Seconds += time.Since(s.started).Seconds()
	if errors.Is(stopped, ErrInterrupted) {
		stopped = fmt.Errorf("%w after %d cases", stopped, s.Total())
	}
	if stopped != nil {
		s.Incomplete = stopped.Error()
	}
	// A shard may be empty, and merging needs its report all the same.
	if s.Total() == 0 && (stopped != nil || s.Suite == nil) {
		return nil
	}
	errs := []error{
		s.jsonFile.Commit(func(io.Writer) error { return s.json.Close(s.Report) }),
		s.junitFile.Commit(s.WriteJUnit),
		s.htmlFile.Commit(s.WriteHTML),
	}
	if s.next != nil && s.Err() == nil {
		s.next.Describe(&s.Run)
		errs = append(errs, s.baselineFile.Commit(s.next.Write))
	}
	return errors.Join(errs...)
}

// LoadBaseline reads a baseline file. No path gives no baseline.
func LoadBaseline(path string) (*baseline.Baseline, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot open the baseline %s: %w", path, inner.Err)
	}
	defer func() { _ = file.Close() }()
	return baseline.Read(file, path)
}
