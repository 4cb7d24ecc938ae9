package verify

import (
	"errors"
	"io"
	"strings"

	"github.com/climage/climage/internal/conform/cases"
)

// Recorder writes a run's cases to a file that appears whole or not at all. A nil one records nothing.
type Recorder struct {
	output   *output
	compress bool
	writer   *cases.Writer
	count    int
}

// NewRecorder creates the file at path, which is compressed if it ends in .gz. An empty path gives nil.
// The caller defers Abort.
func NewRecorder(path string, stdout io.Writer) (*Recorder, error) {
	out, err := createOutput(path, stdout)
	if out == nil {
		return nil, err
	}
	return &Recorder{output: out, compress: strings.HasSuffix(strings.ToLower(path), ".gz")}, nil
}

// Begin writes the header.
func (r *Recorder) Begin(h cases.Header) {
	if r != nil {
		r.writer = cases.NewWriter(r.output, h, r.compress)
	}
}

// Write adds a case.
func (r *Recorder) Write(c *cases.Case) error {
	if r == nil {
		return nil
	}
	if err := r.writer.Write(c); err != nil {
		r.count = 0
		return r.output.Commit(func(io.Writer) error { return err })
	}
	r.count++
	return nil
}

// Finish puts the file in place. That of a run that stopped early is marked, so that it is never taken for a whole
// one, and does not replace an older recording: the error then says where it is.
func (r *Recorder) Finish(stopped error) error {
	if r == nil || r.count == 0 {
		return nil
	}
	if stopped == nil {
		return r.output.Commit(func(io.Writer) error { return r.writer.Close() })
	}
	beside := ""
	if r.output.file != nil {
		beside = r.output.file.Spare(".partial")
	}
	err := r.output.Commit(func(io.Writer) error { return r.writer.CloseInterrupted() })
	if err == nil && beside != "" {
		return errors.New("the older recording is kept, and the cases so far are in " + beside)
	}
	return err
}

// Abort discards the file unless it was finished.
func (r *Recorder) Abort() {
	if r != nil {
		r.output.Abort()
	}
}
