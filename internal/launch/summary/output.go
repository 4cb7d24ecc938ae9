package summary

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/junit"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/launch/findings"
)

// ShownFailures is how many failures of an output are explained.
const ShownFailures = 3

// Output is the verdict on what some device left in an image or a buffer. Its tags are those of the JSON reports.
type Output struct {
	Name string `json:"name"`
	// Unit is what the counts count: "texel" or "element".
	Unit      string `json:"unit"`
	Exact     int64  `json:"exact"`
	Permitted int64  `json:"permitted"`
	Undecided int64  `json:"undecided"`
	Failed    int64  `json:"failed"`
	// Unwritten is set if the kernel writes nothing there, so that nothing of the kernel was checked.
	Unwritten bool `json:"unwritten,omitempty"`
	// Untouched counts those of the exact values that the kernel does not write. They show nothing of its work.
	Untouched int64 `json:"untouched,omitempty"`

	// Failures has up to [ShownFailures] of the worst.
	Failures []Failure `json:"failures,omitempty"`
	// Suspects are common mistakes that would explain them.
	Suspects []string `json:"suspects,omitempty"`
	// Causes says where permitted differences come from, and Open what leaves values undecided.
	Causes []Remark `json:"causes,omitempty"`
	Open   []Remark `json:"open,omitempty"`
	// Tolerance holds the flags of climage diff under which a golden would admit the differences.
	Tolerance string `json:"tolerance,omitempty"`

	// Comparison is nil for a buffer.
	Comparison *texeldiff.Comparison `json:"-"`
}

// Line is a line of a kernel's source, or no line if Line is 0.
type Line struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Source string `json:"source,omitempty"`
}

// Place returns "blur.cl:12".
func (l Line) Place() string { return findings.Place(l.File, l.Line, 0) }

// Failure is one texel or element that no correct device could have left.
type Failure struct {
	// At says which: "texel (3, 4)".
	At      string `json:"at"`
	Got     string `json:"got"`
	Allowed string `json:"allowed"`
	// Origin says what made the value: "stored by work-item (3, 4, 0)".
	Origin string `json:"origin,omitempty"`
	Item   []int  `json:"item,omitempty"`
	Line
}

// Remark tells of something that happens at a line.
type Remark struct {
	Text string `json:"text"`
	// Count is how many values it bears on, if that is known.
	Count int64 `json:"count,omitempty"`
	Line
}

// Compare gives the output of an image its pictures, and the suspects for what failed.
func (o *Output) Compare(want, got *image.Image, verdicts []texeldiff.Verdict) (err error) {
	o.Comparison, err = texeldiff.Judged(want, got, verdicts)
	if err != nil || o.Failed == 0 {
		return err
	}
	for _, suspect := range o.Comparison.Suspects {
		// What is harmless between two images cannot explain a value that no correct device gives.
		if !suspect.Benign {
			o.Suspects = append(o.Suspects, suspect.Name+": "+suspect.Text)
		}
	}
	return nil
}

// RoundUp rounds a tolerance up to two digits.
func RoundUp(x float64) float64 {
	const lastDigit = 1.05                                                             // Rounding to two digits takes off less than this adds.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x*lastDigit, 'e', 1, 64), 64) // It was just written.
	return rounded
}

func (o *Output) total() int64 { return o.Exact + o.Permitted + o.Undecided + o.Failed }

// Status is Fail if any value failed, and else Error if none is written, or if more than half are
// undecided once the untouched ones are left aside.
func (o *Output) Status() Status {
	switch {
	case o.Failed > 0:
		return Fail
	case 2*o.Undecided > o.total()-o.Untouched || o.Unwritten:
		return Error
	}
	return Pass
}

// Headline gives the verdict and the counts.
func (o *Output) Headline() string {
	verdict := map[Status]string{Pass: "passes", Fail: "FAILS", Error: "is mostly undecided"}[o.Status()]
	if o.Unwritten && o.Failed == 0 {
		verdict = "is not written by the kernel"
	}
	return fmt.Sprintf("%s %s: of %s, %d exact, %d permitted, %d undecided, %d failed",
		o.Name, verdict, text.Count(o.total(), o.Unit), o.Exact, o.Permitted, o.Undecided, o.Failed)
}

// Lines returns what follows the headline, safe to print.
func (o *Output) Lines() []string {
	var lines []string
	var shown Line
	add := func(at Line, format string, args ...any) {
		line := fmt.Sprintf(format, args...)
		if at.Line != 0 {
			line += " at " + at.Place()
		}
		lines = append(lines, text.Printable(line))
		if at.Source != "" && at != shown {
			lines = append(lines, fmt.Sprintf("    %d | %s", at.Line, text.Printable(at.Source)))
		}
		if at.Line != 0 {
			shown = at
		}
	}
	for _, f := range o.Failures {
		add(f.Line, "%s", strings.TrimSuffix(f.At+", "+f.Origin, ", "))
		add(Line{}, "    got     %s", f.Got)
		add(Line{}, "    allowed %s", f.Allowed)
	}
	for _, suspect := range o.Suspects {
		add(Line{}, "suspect: %s", suspect)
	}
	for _, cause := range o.Causes {
		add(cause.Line, "permitted: %s", cause.Text)
	}
	for _, open := range o.Open {
		add(open.Line, "undecided, %s: %s", text.Count(open.Count, o.Unit), open.Text)
	}
	if o.Untouched > 0 && !o.Unwritten {
		add(Line{}, "untouched, %s: the kernel does not write them, and they count as exact", text.Count(o.Untouched, o.Unit))
	}
	if o.Tolerance != "" {
		add(Line{}, "tolerance for a golden: %s", o.Tolerance)
	}
	return lines
}

// Print writes the verdict for a terminal.
func (o *Output) Print(p text.Printer) {
	p.Linef("%s", o.Headline())
	for _, line := range o.Lines() {
		p.Linef("    %s", line)
	}
}

// Test returns the verdict as a test of a class.
func (o *Output) Test(class string) junit.Test {
	test := junit.Test{Name: o.Name, Class: class}
	note := &junit.Note{Message: o.Headline(), Detail: strings.Join(o.Lines(), "\n")}
	switch o.Status() {
	case Fail:
		test.Failure = note
	case Error:
		test.Error = note
	case Pass:
	}
	return test
}
