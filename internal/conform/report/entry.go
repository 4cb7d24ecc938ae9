package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
)

// Entry is the judgement of one case. It holds none of the case's data, so it is small.
type Entry struct {
	ID      string        `json:"id"`
	Verdict judge.Verdict `json:"verdict"`
	// Cause and Summary are the diagnosis of a failing case.
	Cause   diagnose.Cause `json:"cause,omitempty"`
	Summary string         `json:"summary,omitempty"`
	// Mixed marks a case that shows another fault as well.
	Mixed bool `json:"mixed,omitempty"`
	// Reason says why the case is permitted, undefined or skipped, or how it died or failed.
	Reason string `json:"reason,omitempty"`
	// Section says where the specification demands what a violation breaks.
	Section string `json:"section,omitempty"`
	// Relaxed marks a verdict that is milder than the one in a baseline of the suite's first revision may be.
	Relaxed bool `json:"relaxed,omitempty"`
	// Undefined names the rule under which some samples of a case that was checked have no answer.
	Undefined string   `json:"undefined,omitempty"`
	Baseline  Standing `json:"baseline,omitempty"`
	// File and Line say where a recorded case is.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Traits
	Samples Samples `json:"samples,omitzero"`
	// Setup describes a failing case's image and sampler, and Failures a few failing samples, the first of
	// which shows the cause.
	Setup    string    `json:"setup,omitempty"`
	Failures []Failure `json:"failures,omitempty"`
}

// Standing is how a case stands to a baseline. The zero value is a case that it has nothing to say of.
type Standing string

// The standings. The last three fail a run.
const (
	Known          Standing = "known"
	Flaky          Standing = "flaky"
	Added          Standing = "added" // it fails, and is newer than the baseline
	NewFailure     Standing = "new-failure"
	UnexpectedPass Standing = "unexpected-pass"
	LostPass       Standing = "lost-pass"
)

// Traits are what like failures may have in common. Those that do not apply are empty.
type Traits struct {
	Op          string `json:"op,omitempty"`
	Type        string `json:"type,omitempty"`
	Order       string `json:"order,omitempty"`
	ChannelType string `json:"channel_type,omitempty"`
	Addressing  string `json:"addressing,omitempty"`
	Filter      string `json:"filter,omitempty"`
	// Coords is "normalized", "unnormalized" or "integer".
	Coords string `json:"coords,omitempty"`
	// Invalid marks a call that is meant to be refused.
	Invalid bool `json:"invalid,omitempty"`
}

// Samples counts reads, writes, texels or answers by verdict.
type Samples struct {
	Exact     int `json:"exact,omitempty"`
	Permitted int `json:"permitted,omitempty"`
	Undefined int `json:"undefined,omitempty"`
	Failed    int `json:"failed,omitempty"`
}

func (s Samples) total() int { return s.Exact + s.Permitted + s.Undefined + s.Failed }

// Failure explains one failing sample in words.
type Failure struct {
	// Index is the access's place in the case, or −1.
	Index   int    `json:"index"`
	What    string `json:"what"`
	Got     string `json:"got"`
	Allowed string `json:"allowed"`
	Rule    string `json:"rule"`
	Section string `json:"section,omitempty"`
	Taps    []Tap  `json:"taps,omitempty"`
}

// Tap is one of the values that the nearest allowed result blends.
type Tap struct {
	Kind  string `json:"kind"`
	Level int    `json:"level"`
	At    [3]int `json:"at"`
	// Offset is the texel's place in the image's bytes, or −1.
	Offset int     `json:"offset"`
	Weight float32 `json:"weight"`
	Color  string  `json:"color"`
}

// NewEntry describes a judged case.
func NewEntry(c *cases.Case, result judge.Result, diagnosis diagnose.Diagnosis) Entry {
	e := Entry{
		ID: c.ID, Verdict: result.Verdict, Cause: diagnosis.Cause, Summary: diagnosis.Summary, Mixed: diagnosis.Mixed, Reason: result.Rule,
		Section: result.Section, Relaxed: result.Relaxed, Line: c.Line, Traits: traitsOf(c), Samples: Samples(result.Samples),
	}
	if e.Verdict != judge.Undefined {
		e.Undefined = result.UndefinedRule
	}
	if !e.Verdict.Fails() {
		return e
	}
	e.Setup = setupOf(c)
	for _, s := range result.Failures {
		f := Failure{Index: s.Index, What: s.What, Got: s.Got, Allowed: s.Allowed, Rule: s.Rule, Section: s.Section}
		for _, t := range s.Taps {
			f.Taps = append(f.Taps, Tap{
				t.Kind.String(), t.Level, [3]int{t.Point.X, t.Point.Y, t.Point.Z}, t.Offset, float32(t.Weight),
				judge.FormatColor(t.Color, c.Image.Format.Class()),
			})
		}
		e.Failures = append(e.Failures, f)
	}
	return e
}

func traitsOf(c *cases.Case) Traits {
	t := Traits{Op: string(c.Op), Invalid: c.MustFail()}
	if slices.Contains(image.Types(), c.Image.Type) {
		t.Type = c.Image.Type.Short()
	}
	if f := c.Image.Format; c.Op != cases.OpFormats && f.Validate() == nil {
		t.Order, t.ChannelType = f.Order.String(), f.Type.String()
	}
	if c.Sampler != nil {
		s := c.Sampler.WithDefaults()
		t.Addressing, t.Filter = s.Addressing.String(), s.Filter.String()
	}
	switch {
	case c.Op != cases.OpRead:
	case c.IntCoords != nil || c.Sampler == nil:
		t.Coords = "integer"
	case c.Sampler.Normalized:
		t.Coords = "normalized"
	default:
		t.Coords = "unnormalized"
	}
	return t
}

func setupOf(c *cases.Case) string {
	if c.Op == cases.OpFormats {
		return c.Image.Type.Short() + " under OpenCL " + c.Version
	}
	parts := []string{c.Image.String()}
	if c.Image.FromBuffer {
		parts[0] += ", over a buffer"
	}
	if c.Image.ParentOrder != 0 {
		parts[0] += ", over an image of order " + c.Image.ParentOrder.String()
	}
	if c.Image.Flags&device.Immutable != 0 {
		parts[0] += ", immutable"
	}
	if c.Image.Flags&device.UseHostPtr != 0 {
		parts[0] += ", over the host's memory"
	}
	if c.Image.Flags&device.KernelReadAndWrite != 0 {
		parts[0] += ", read_write"
	}
	switch {
	case c.Sampler != nil && c.InSource:
		parts = append(parts, c.Sampler.String()+", declared in source")
	case c.Sampler != nil:
		parts = append(parts, c.Sampler.String())
	case c.Op == cases.OpRead:
		parts = append(parts, "no sampler")
	default:
		parts = append(parts, argumentsOf(c)...)
	}
	if c.Half {
		parts = append(parts, string(c.Op)+"_imageh")
	}
	return strings.Join(parts, "; ")
}

// argumentsOf gives those of a command's arguments that the judge's words for it leave out.
func argumentsOf(c *cases.Case) (parts []string) {
	if c.Op == cases.OpCopy {
		at, target := c.DstOrigin[:max(min(c.Target().Type.Coords()+1, 4), 3)], "the same image"
		if c.Dst != nil {
			target = c.Dst.String()
		}
		parts = append(parts, "to ("+text.Join(at, strconv.Itoa)+") in "+target)
	}
	if h := c.Host; h.RowPitch != 0 || h.SlicePitch != 0 {
		parts = append(parts, fmt.Sprintf("the host's row pitch %d and slice pitch %d", h.RowPitch, h.SlicePitch))
	}
	if c.Host.Offset != 0 {
		parts = append(parts, fmt.Sprintf("buffer offset %d", c.Host.Offset))
	}
	return parts
}

// Excused reports whether a baseline keeps the case from failing the run.
func (e *Entry) Excused() bool {
	return e.Baseline == Known || e.Baseline == Flaky || e.Baseline == Added
}

// Fails reports whether the case fails the run.
func (e *Entry) Fails() bool {
	return e.Verdict.Fails() && !e.Excused() || e.Baseline == UnexpectedPass || e.Baseline == LostPass
}

// Message says on one line what became of the case.
func (e *Entry) Message() string {
	switch {
	case e.Baseline == UnexpectedPass:
		return "unexpected pass: the baseline lists it as a failure"
	case e.Baseline == LostPass:
		return fmt.Sprintf("it passes in the baseline and is now %s: %s", e.Verdict, e.Reason)
	case e.Verdict.Fails() && string(e.Cause) != string(e.Verdict):
		return fmt.Sprintf("%s, %s: %s", e.Verdict, e.Cause, e.Summary)
	case e.Verdict.Fails():
		return fmt.Sprintf("%s: %s", e.Verdict, e.Summary)
	case e.Reason != "":
		return fmt.Sprintf("%s: %s", e.Verdict, e.Reason)
	}
	return string(e.Verdict)
}
