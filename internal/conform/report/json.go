package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/climage/climage/internal/base/jsonread"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/judge"
)

// Version is the newest version of the JSON report.
const Version = 1

// summary is what follows the cases in a JSON report.
type summary struct {
	Run
	Status   string                `json:"status"`
	Findings int                   `json:"findings"`
	Counts   map[judge.Verdict]int `json:"counts"`
	Groups   []Group               `json:"groups"`
	Reasons  []Reason              `json:"reasons,omitempty"`
}

// JSONWriter writes a JSON report one case at a time, each on a line. Its first error comes back from Close.
type JSONWriter struct {
	w       io.Writer
	started bool
	err     error
}

// NewJSONWriter writes nothing until it is first used.
func NewJSONWriter(w io.Writer) *JSONWriter { return &JSONWriter{w: w} }

func (j *JSONWriter) printf(format string, args ...any) {
	if j.err == nil {
		_, j.err = fmt.Fprintf(j.w, format, args...)
	}
}

// start begins the document, and reports whether it had not begun.
func (j *JSONWriter) start() bool {
	if j.started {
		return false
	}
	j.started = true
	j.printf(`{"climage_report":%d,"cases":[`, Version)
	return true
}

// Add writes one case.
func (j *JSONWriter) Add(e *Entry) {
	if !j.start() {
		j.printf(",")
	}
	line, err := json.Marshal(e)
	j.printf("\n%s", line)
	j.err = errors.Join(j.err, err)
}

// Close ends the document with what the report says of the cases.
func (j *JSONWriter) Close(r *Report) error {
	j.start()
	rest, err := json.Marshal(summary{r.Run, r.Status(), r.findings, r.verdicts, r.Groups(), r.Reasons()})
	if err != nil {
		return err
	}
	j.printf("\n],\n%s\n", rest[1:])
	return j.err
}

// Stored is a JSON report that was read back.
type Stored struct {
	Name    string  `json:"-"`
	Version int     `json:"climage_report"`
	Cases   []Entry `json:"cases"`
	summary
}

// DefaultMaxBytes bounds a report or a baseline that is read back. It holds the thorough suite several times over.
const DefaultMaxBytes = 256 << 20

// TooLarge returns the error for a report of more than maxBytes.
func TooLarge(maxBytes int) error {
	return fmt.Errorf("the report %w of %d MiB", jsonread.ErrTooLarge, maxBytes>>20)
}

// Read reads a JSON report. Errors start with name.
func Read(in io.Reader, name string, maxBytes int) (*Stored, error) {
	s := &Stored{Name: name}
	limited := &io.LimitedReader{R: in, N: int64(maxBytes) + 1}
	decoder := json.NewDecoder(text.Decode(limited))
	err := decoder.Decode(s)
	switch {
	case limited.N == 0:
		err = TooLarge(maxBytes)
	case s.Version > Version:
		err = text.NewerVersion(s.Version, Version)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the report is empty or cut short")
	case err != nil:
		err = fmt.Errorf("not a JSON report of climage: %w", err)
	case s.Version < 1:
		err = errors.New(`not a JSON report of climage: the key "climage_report" is missing`)
	case decoder.More():
		err = errors.New("more follows the report; name several files apart instead of joining them")
	default:
		err = s.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil
}

func (s *Stored) validate() error {
	counts := map[judge.Verdict]int{}
	for _, e := range s.Cases {
		if !slices.Contains(verdictOrder, e.Verdict) {
			return fmt.Errorf("case %s: unknown verdict %s", text.Quote(e.ID), text.Quote(string(e.Verdict)))
		}
		counts[e.Verdict]++
	}
	for _, v := range verdictOrder {
		if counts[v] != s.Counts[v] {
			return fmt.Errorf("the report counts %d cases as %s, but lists %d", s.Counts[v], v, counts[v])
		}
	}
	return nil
}

// Minimal returns the minimal case of an entry that is its group's example, or nil.
func (s *Stored) Minimal(e *Entry) json.RawMessage {
	for i := range s.Groups {
		if g := &s.Groups[i]; g.Example.ID == e.ID {
			return g.Minimal
		}
	}
	return nil
}
