package judge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
)

// Expectation is what a correct device makes of a host command. It is worked out here, and not by
// package device, so that a fault there cannot agree with itself.
type Expectation struct {
	// Errors lists the codes that the call may return. It holds Success if the call may succeed.
	Errors []clerr.Code
	// Undefined is the rule under which the call has no defined outcome, or "".
	Undefined string

	// The rest is what a call that succeeds leaves. A fill's Bytes are the reference's.
	Bytes, HostBytes []byte
	// Info leaves out the queries whose answers are free.
	Info map[string]Range
	// Formats are those that the list must hold.
	Formats []formats.Format

	// Invalid is set if the call breaks a rule, whether or not it must then be refused.
	Invalid bool

	standard cases.Standard
	// section is the one that describes the call.
	section string
	// faults are the rules that the call breaks. lax names one more, under which a success has no defined outcome.
	faults []fault
	lax    string
	// answers holds the reference's answer to each query of Info.
	answers map[string]int64
	// excuses gives the codes by which a device may say that it lacks what the call needs.
	excuses map[clerr.Code]string
	// written is the box of Bytes that the command writes, and host where a region lies in HostBytes.
	written box
	host    rows
}

// A force is how firmly the specification of the device's version demands an error.
type force int

const (
	unlisted force = iota // it lists none
	doubtful              // that turns on what is not known, or on how it is read
	listed
)

// A ground is a force with the section that lists the error, or else with the reason why none is cited.
type ground struct {
	force force
	words string
}

func demanded(section string) ground { return ground{listed, section} }

// A fault is a rule that a call breaks.
type fault struct {
	ground
	why string
}

// Expect works out what a host command must do.
func Expect(c *cases.Case, tolerance Tolerance) (Expectation, error) {
	if err := c.Validate(); err != nil {
		return Expectation{}, err
	}
	e := Expectation{standard: c.Standard, section: opSections[c.Op], excuses: map[clerr.Code]string{}}
	var err error
	switch c.Op {
	case cases.OpRead, cases.OpWrite:
		err = fmt.Errorf("a %s case is no host command", c.Op)
	case cases.OpCreate:
		e.expectCreate(&c.Image)
	case cases.OpFormats:
		err = e.expectFormats(c)
	case cases.OpQuery:
		e.needImage(&c.Image)
		e.expectInfo(&c.Image, tolerance)
	case cases.OpKernelQuery:
		e.expectKernelInfo(&c.Image)
	default:
		err = e.expectTransfer(c)
	}
	if err != nil {
		return Expectation{}, err
	}
	return e, e.settle(c)
}

// refuse notes a rule that the call breaks. Where several apply, the code of any one will do.
func (e *Expectation) refuse(why string, codes ...clerr.Code) {
	e.refuseBy(demanded(e.section), why, codes...)
}

// refuseBy is refuse for a rule that the call's own section does not list in every version.
func (e *Expectation) refuseBy(g ground, why string, codes ...clerr.Code) {
	e.faults = append(e.faults, fault{g, why})
	e.allow(codes...)
}

// firmest returns the first of the faults with the greatest force. There must be one.
func (e *Expectation) firmest() fault {
	return slices.MaxFunc(e.faults, func(a, b fault) int { return cmp.Compare(a.force, b.force) })
}

// mayRefuse notes a rule that the call breaks, but for which the specification lists no error.
func (e *Expectation) mayRefuse(why string, codes ...clerr.Code) {
	e.lax = why
	e.allow(codes...)
}

func (e *Expectation) allow(codes ...clerr.Code) {
	for _, code := range codes {
		if !slices.Contains(e.Errors, code) {
			e.Errors = append(e.Errors, code)
		}
	}
}

func (e *Expectation) excuse(why string, codes ...clerr.Code) {
	for _, code := range codes {
		e.excuses[code] = why
	}
}

// settle adds the codes that the case's author expects, who may know the device's limits.
func (e *Expectation) settle(c *cases.Case) error {
	if c.MustFail() && e.faults == nil {
		e.faults = []fault{e.authorsFault(c)}
	}
	if len(c.Expect) > 0 {
		clear(e.excuses)
	}
	e.excuse("the device is out of memory or resources", clerr.MemObjectAllocationFailure, clerr.OutOfResources, clerr.OutOfHostMemory)
	e.Invalid = e.faults != nil
	maySucceed := !e.Invalid || e.firmest().force == unlisted
	switch {
	case c.MustFail():
	case maySucceed:
		e.allow(clerr.Success)
	case len(c.Expect) > 0:
		return errors.New("expect: the call cannot succeed, since " + e.firmest().why)
	}
	e.allow(c.Expect...)
	if e.Invalid {
		e.Undefined, e.Bytes, e.HostBytes, e.Info, e.Formats = "", nil, nil, nil, nil
	}
	return nil
}

// authorsFault stands for what is wrong with a call that its author expects to fail, and that breaks no rule known
// here. The author is trusted about the device's limits and alignments, and no further.
func (e *Expectation) authorsFault(c *cases.Case) fault {
	m, creates := &c.Image, c.Op == cases.OpCreate
	tooLarge := slices.Contains(c.Expect, clerr.InvalidImageSize) && !withinMinimumLimits(m.Descriptor)
	misaligned := slices.Contains(c.Expect, clerr.InvalidImageFormatDescriptor) && m.FromBuffer
	const alignment = "a pitch is not a multiple of the device's alignment"
	switch {
	case e.lax != "":
		return fault{ground{unlisted, "the specification lists no error for that"}, e.lax}
	case creates && tooLarge:
		return fault{demanded(sectionCreate), "the image is larger than the device allows"}
	case creates && misaligned && e.standard.Extensions == nil:
		return fault{ground{doubtful, "the alignment is another under " + cases.ExtRequirements + notStated + "extensions"}, alignment}
	case creates && misaligned:
		return fault{demanded(cite(sectionDescriptor, sectionCreate)), alignment}
	}
	return fault{ground{unlisted, "no rule of the specification is known to demand that"}, "the case expects it to fail"}
}

func command(c *cases.Case, tolerance Tolerance) (Result, error) {
	r, err := judgeCall(c, tolerance)
	transfer := c.Op == cases.OpHostRead || c.Op == cases.OpHostWrite
	twoReadings := transfer && c.Image.Type == image.Type1DArray && c.Host.SlicePitch != 0
	if err != nil || !r.Verdict.Fails() || !twoReadings {
		return r, err
	}
	// Layers sit in region[1], which the row pitch steps, but the text gives them the slice pitch.
	byRows := *c
	byRows.Host.SlicePitch = 0
	if other, err := judgeCall(&byRows, tolerance); err == nil && other.Verdict.Passes() {
		return Result{
			Verdict: Permitted, Samples: Counts{Permitted: other.Samples.Exact + other.Samples.Permitted},
			Rule: "the host's row pitch steps a 1D array's layers, which is one reading of the specification (A16)",
		}, nil
	}
	return r, nil
}

func judgeCall(c *cases.Case, tolerance Tolerance) (Result, error) {
	e, err := Expect(c, tolerance)
	if err != nil {
		return Result{}, err
	}
	code := clerr.Success
	if c.Error != nil {
		code = *c.Error
	}
	var r Result
	switch allowed := slices.Contains(e.Errors, code); {
	case e.Undefined != "":
		return undefinedCall(e.Undefined), nil
	case c.Reason == "" && allowed && code != clerr.Success:
		r.add(-1, Exact, nil)
		err = checkUnchanged(&r, c)
		r.withdraw("the specification does not say what a refused command leaves")
	case e.excuses[code] != "":
		return Result{Verdict: Skipped, Rule: fmt.Sprintf("%v: %s", code, e.excuses[code])}, nil
	case c.Error == nil && !allowed:
		// Whether the call was refused is not recorded, but a change shows that it was not.
		err = checkUnchanged(&r, c)
		if f := e.firmest(); f.force != listed {
			r.withdraw(f.words)
		}
	case !allowed || c.Reason != "" && code != clerr.Success:
		r.addSample(e.explainCode(c, code))
	case e.Invalid:
		f := e.firmest()
		r.addSample(Sample{Verdict: Permitted, Rule: "an invalid call may succeed where " + f.words})
		r.Relaxed = true
	case e.lax != "":
		return undefinedCall(e.lax + ", and the specification lists no error for that"), nil
	default:
		err = e.checkAnswer(&r, c)
	}
	if err == nil && r.Verdict == "" {
		return Result{}, ErrNoOutcome
	}
	return r, err
}

func undefinedCall(rule string) Result {
	return Result{Verdict: Undefined, Rule: rule, Samples: Counts{Undefined: 1}}
}

// checkAnswer judges a call that rightly succeeded. Success alone counts only where it is the question.
func (e *Expectation) checkAnswer(r *Result, c *cases.Case) error {
	switch {
	case e.Bytes != nil && c.Bytes != nil:
		return checkImage(r, c, e.Bytes, e.written)
	case e.HostBytes != nil && c.HostBytes != nil:
		return checkHost(r, c, e.HostBytes, e.host)
	case e.Info != nil && c.Info != nil:
		e.checkInfo(r, c)
	case c.Op == cases.OpFormats && c.Formats != nil:
		e.checkFormats(r, c)
	case c.Error != nil && (c.Op == cases.OpCreate || len(c.Expect) > 0):
		r.add(-1, Exact, nil)
	}
	return nil
}

func (e *Expectation) explainCode(c *cases.Case, got clerr.Code) Sample {
	names := make([]string, len(e.Errors))
	for i, code := range e.Errors {
		names[i] = code.Error()
	}
	sample := Sample{Index: -1, Verdict: Violation, What: describeCall(c), Got: got.Error(), Allowed: strings.Join(names, " or ")}
	switch {
	case c.Reason != "" && got != clerr.Success:
		// The code is that of a call made to set the case up, even if it is the one expected of the command.
		sample.Allowed, sample.Rule = clerr.Success.Error(), "a valid call beside the command was refused: "+c.Reason
		sample.Section = refusalSection(c)
	case e.Invalid:
		var whys []string
		for _, f := range e.faults {
			whys = append(whys, f.why)
		}
		f := e.firmest()
		if f.force == listed {
			sample.Rule, sample.Section = "the call must be refused, since "+strings.Join(whys, "; and "), f.words
		} else {
			sample.Rule = "the call is invalid, since " + strings.Join(whys, "; and ")
			sample.withdraw(f.words)
		}
	default:
		sample.Rule, sample.Section = "the call is valid, so it must succeed", e.section
		sample.withdraw(e.lax)
	}
	return sample
}

func describeCall(c *cases.Case) string {
	switch c.Op {
	case cases.OpFormats:
		return fmt.Sprintf("formats of %s images", c.Image.Type.Short())
	case cases.OpCreate, cases.OpQuery, cases.OpKernelQuery:
		return fmt.Sprintf("%s of %v", c.Op, c.Image.Descriptor)
	}
	return fmt.Sprintf("%s of region %s at %s", c.Op, formatInts(c.Region[:]), formatInts(originOf(&c.Image, c.Origin)))
}
