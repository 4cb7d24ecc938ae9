// Package filediff compares image files, or folders of them, with their goldens, and reports on that.
package filediff

import (
	"bytes"
	"io"
	"os"
	"runtime/debug"
	"unicode"

	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// Status is how one pair came out. Reports carry these words.
type Status string

// The statuses.
const (
	Match         Status = "match"
	Mismatch      Status = "mismatch"
	MissingActual Status = "missing-actual"
	MissingGolden Status = "missing-golden"
	Updated       Status = "updated"
	Error         Status = "error"
)

var statuses = []Status{Match, Updated, Mismatch, MissingActual, MissingGolden, Error}

// Passes reports whether the status leaves a run green.
func (s Status) Passes() bool { return s == Match || s == Updated }

// An Entry is a pair with its outcome.
type Entry struct {
	Pair
	Status Status
	// Result is nil unless both images were read.
	Result *texeldiff.Result
	// Err is the cause of an Error, or what was wrong with a golden that was Updated unread.
	Err     error
	Notices []string
	// Rule names the rule that gave the pair its Tolerance, or is "".
	Rule      string
	Tolerance texeldiff.Tolerance
}

// NewEntry returns the entry for a comparison.
func NewEntry(pair Pair, c *texeldiff.Comparison) Entry {
	e := Entry{Pair: pair, Status: Match, Result: new(c.Result), Notices: c.Notices}
	if !c.Pass() {
		e.Status = Mismatch
	}
	return e
}

// Summary gives the status's grounds in one line.
func (e *Entry) Summary() string {
	switch {
	case e.Status == Error:
		return e.Err.Error()
	case e.Status == MissingActual:
		return "there is a golden, but no " + e.Got
	case e.Status == MissingGolden:
		return "there is no golden " + e.Want
	case e.Err != nil:
		return "replaced a damaged golden: " + e.Err.Error()
	case e.Result == nil:
		return "wrote " + e.Want
	case e.Status == Updated:
		return "wrote " + e.Want + ": " + e.Result.Summary()
	case e.Rule != "" && e.Result.Differing > 0:
		return e.Result.Summary() + ", by " + e.Rule
	}
	return e.Result.Summary()
}

// A Job is how pairs are compared.
type Job struct {
	Open func(path string) (*imagefile.File, error)
	// Tolerance is for the pairs that no rule of Tolerances matches.
	Tolerance  texeldiff.Tolerance
	Tolerances *Tolerances
	// Update writes each actual image that does not match as its golden.
	Update bool
	// Draw is given each comparison that was made, while its images are at hand.
	Draw func(*Entry, *texeldiff.Comparison) error
}

// Run compares one pair. name is the golden's, as patterns see it.
func (j *Job) Run(pair Pair, name string) Entry {
	e := Entry{Pair: pair}
	e.Tolerance, e.Rule = j.Tolerances.For(name, j.Tolerance)
	if err := j.run(&e); err != nil {
		e.Status = Error
		e.Err = err
	}
	// The next pair's images must not be added to these.
	const large = 1 << 20
	if e.Result == nil && e.Status == Updated || e.Result != nil && e.Result.Texels > large {
		debug.FreeOSMemory()
	}
	return e
}

func (j *Job) run(e *Entry) error {
	switch {
	case e.NoGot:
		e.Status = MissingActual
		return nil
	case e.NoWant && !j.Update:
		e.Status = MissingGolden
		return nil
	}
	want, err := j.Open(e.Want)
	if err != nil && j.Update {
		e.Err, err = Replaceable(e.Want, err)
	}
	if err != nil {
		return err
	}
	got, err := j.Open(e.Got)
	if err != nil {
		return err
	}
	if want == nil {
		e.Notices = texeldiff.WithoutRounding(got)
		return e.accept(got, 0)
	}
	c, err := texeldiff.Files(want, got, e.Tolerance)
	if err != nil {
		return err
	}
	compared := NewEntry(e.Pair, c)
	e.Status, e.Result, e.Notices = compared.Status, compared.Result, compared.Notices
	if sameFile(e.Want, e.Got) {
		e.Notices = append(e.Notices, "want and got are one and the same file")
	}
	if err := j.Draw(e, c); err != nil {
		return err
	}
	if j.Update && e.Status == Mismatch {
		return e.accept(c.Actual(), want.Kind)
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// IsSameText reports whether both files hold the same text, and nothing says that they should be images.
// Then it loses nothing to skip them.
func (p Pair) IsSameText() bool {
	const most = 64 << 20
	if _, err := imagefile.KindOf(p.Want); err == nil || isDescribed(p.Want) || isDescribed(p.Got) {
		return false
	}
	var contents [2][]byte
	for i, path := range []string{p.Want, p.Got} {
		info, err := os.Stat(path)
		if err != nil || info.Size() > most {
			return false
		}
		contents[i], err = os.ReadFile(path)
		if err != nil {
			return false
		}
	}
	head, _ := io.ReadAll(io.LimitReader(text.Decode(bytes.NewReader(contents[0])), 1024)) // Memory can be read.
	isBinary := bytes.ContainsFunc(head, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	isPointer := bytes.HasPrefix(head, []byte("version https://git-lfs"))
	return !isBinary && !isPointer && bytes.Equal(contents[0], contents[1])
}
