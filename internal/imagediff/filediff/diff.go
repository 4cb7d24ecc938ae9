// Package filediff compares image files, or folders of them, with their goldens, and reports on that.
package filediff

import (
	"errors"
	"fmt"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/atomicfile"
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
	Result  *texeldiff.Result
	Err     error
	Notices []string

	gallery *gallery
}

// NewEntry returns the entry for a comparison. With pictures, a page can show its images.
func NewEntry(pair Pair, c *texeldiff.Comparison, pictures bool) Entry {
	e := Entry{Pair: pair, Status: Match, Result: new(c.Result), Notices: c.Notices}
	if !c.Pass() {
		e.Status = Mismatch
	}
	if pictures {
		e.gallery = newGallery(c)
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
	case e.Result == nil:
		return "wrote " + e.Want
	case e.Status == Updated:
		return "wrote " + e.Want + ": " + e.Result.Summary()
	}
	return e.Result.Summary()
}

// A Job is how pairs are compared.
type Job struct {
	Open      func(path string) (*imagefile.File, error)
	Tolerance texeldiff.Tolerance
	// Update writes each actual image that does not match as its golden.
	Update bool
	// Pictures and HeatMap are asked about each comparison that was made. Either may be nil.
	Pictures func(*texeldiff.Comparison) bool
	HeatMap  func(Pair, *texeldiff.Comparison) error
}

// Run compares one pair.
func (j *Job) Run(pair Pair) Entry {
	e, err := j.run(pair)
	if err != nil {
		e.Pair, e.Status, e.Err = pair, Error, err
	}
	// The next pair's images must not be added to these.
	const large = 1 << 20
	if e.Result == nil && e.Status == Updated || e.Result != nil && e.Result.Texels > large {
		debug.FreeOSMemory()
	}
	return e
}

func (j *Job) run(pair Pair) (e Entry, err error) {
	switch {
	case pair.NoGot:
		return Entry{Pair: pair, Status: MissingActual}, nil
	case pair.NoWant && !j.Update:
		return Entry{Pair: pair, Status: MissingGolden}, nil
	}
	want, wantErr := j.Open(pair.Want)
	if wantErr != nil && (!j.Update || !Replaceable(pair.Want, wantErr)) {
		return e, wantErr
	}
	got, err := j.Open(pair.Got)
	if err != nil {
		return e, err
	}
	if want == nil {
		return Entry{Pair: pair, Status: Updated, Notices: got.Notices}, accept(pair, got, got.Image, 0)
	}
	c, err := texeldiff.Files(want, got, j.Tolerance)
	if err != nil {
		return e, err
	}
	e = NewEntry(pair, c, j.Pictures != nil && j.Pictures(c))
	if sameFile(pair.Want, pair.Got) {
		e.Notices = append(e.Notices, "want and got are one and the same file")
	}
	if j.HeatMap != nil {
		if err := j.HeatMap(pair, c); err != nil {
			return e, err
		}
	}
	if j.Update && e.Status == Mismatch {
		e.Status = Updated
		return e, accept(pair, got, c.Actual(), want.Kind)
	}
	return e, nil
}

// Replaceable reports whether an update may write a golden that cannot be read: it is missing, or it is damaged
// and has the name of an image.
func Replaceable(path string, err error) bool {
	_, unnamed := imagefile.KindOf(path)
	return errors.Is(err, fs.ErrNotExist) || unnamed == nil && !errors.Is(err, imagefile.ErrTooLarge) && !errors.Is(err, fs.ErrPermission)
}

// accept writes got as the golden. That keeps its kind, or gets the one that its name or got has.
func accept(pair Pair, got *imagefile.File, img *image.Image, kind imagefile.Kind) (err error) {
	if kind == 0 {
		if kind, err = imagefile.KindOf(pair.Want); err != nil {
			kind = got.Kind
		}
	}
	if err := os.MkdirAll(filepath.Dir(pair.Want), 0o777); err != nil {
		return err
	}
	if info, err := os.Stat(pair.Got); err != nil || !info.Mode().IsRegular() || kind != got.Kind || kind == imagefile.Raw {
		return imagefile.Encoder{Kind: kind, Untagged: got.GuessedFormat}.Write(pair.Want, img)
	}
	// A copy keeps what we do not read, such as float64's low bits.
	actual, err := os.Open(pair.Got)
	if err != nil {
		return err
	}
	defer func() { _ = actual.Close() }()
	return atomicfile.Write(pair.Want, func(w io.Writer) error {
		_, err := io.Copy(w, actual)
		return err
	})
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// WriteHeatMap writes a comparison's heat map as a PNG.
func WriteHeatMap(w io.Writer, c *texeldiff.Comparison) error {
	if c.Mismatch != "" {
		return fmt.Errorf("there is no heat map, since %s", c.Mismatch)
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, c.HeatMap())
}

// IsHeatMap reports whether the file at path is one that [WriteHeatMap] wrote.
func IsHeatMap(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	config, err := png.DecodeConfig(file)
	return err == nil && texeldiff.IsHeatPalette(config.ColorModel)
}
