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

	// faults says why the call must be refused, and lax why it need not be, though it is wrong.
	faults []string
	lax    string
	// excuses gives the codes by which a device may say that it lacks what the call needs.
	excuses map[clerr.Code]string
	// written is the box of Bytes that the command writes, and host where a region lies in HostBytes.
	written box
	host    rows
}

// Expect works out what a host command must do.
func Expect(c *cases.Case) (Expectation, error) {
	if err := c.Validate(); err != nil {
		return Expectation{}, err
	}
	e := Expectation{excuses: map[clerr.Code]string{}}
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
		e.Info = expectInfo(&c.Image)
	default:
		err = e.expectTransfer(c)
	}
	if err != nil {
		return Expectation{}, err
	}
	return e, e.settle(c.Expect)
}

// refuse notes a rule that the call breaks. Where several apply, the code of any one will do.
func (e *Expectation) refuse(why string, codes ...clerr.Code) {
	e.faults = append(e.faults, why)
	e.allow(codes...)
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
func (e *Expectation) settle(expected []clerr.Code) error {
	succeeds, lack := len(expected) == 0 || slices.Contains(expected, clerr.Success), ""
	if len(expected) > 0 {
		lack = e.excuses[expected[0]]
		if lack != "" {
			lack = ": " + lack
		}
		clear(e.excuses)
	}
	e.excuse("the device is out of memory or resources", clerr.MemObjectAllocationFailure, clerr.OutOfResources, clerr.OutOfHostMemory)
	switch {
	case e.faults != nil && len(expected) > 0 && succeeds:
		return errors.New("expect: the call cannot succeed, since " + e.faults[0])
	case e.faults == nil && succeeds:
		e.allow(clerr.Success)
	case e.faults == nil:
		e.faults = []string{cmp.Or(e.lax, "the case expects it to fail"+lack)}
	}
	e.allow(expected...)
	if e.faults != nil {
		e.Undefined, e.Bytes, e.HostBytes, e.Info, e.Formats = "", nil, nil, nil, nil
	}
	return nil
}

func command(c *cases.Case) (Result, error) {
	r, err := judgeCall(c)
	transfer := c.Op == cases.OpHostRead || c.Op == cases.OpHostWrite
	if err != nil || !r.Verdict.Fails() || !transfer || c.Image.Type != image.Type1DArray || c.Host.SlicePitch == 0 {
		return r, err
	}
	// Layers sit in region[1], which the row pitch steps, but the text gives them the slice pitch.
	byRows := *c
	byRows.Host.SlicePitch = 0
	if other, err := judgeCall(&byRows); err == nil && other.Verdict.Passes() {
		return Result{
			Verdict: Permitted, Samples: Counts{Permitted: other.Samples.Exact + other.Samples.Permitted},
			Rule: "the host's row pitch steps a 1D array's layers, which is one reading of the specification (A16)",
		}, nil
	}
	return r, nil
}

func judgeCall(c *cases.Case) (Result, error) {
	e, err := Expect(c)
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
	case e.excuses[code] != "":
		return Result{Verdict: Skipped, Rule: fmt.Sprintf("%v: %s", code, e.excuses[code])}, nil
	case c.Error == nil && !allowed:
		// Whether the call was refused is not recorded, but a change shows that it was not.
		err = checkUnchanged(&r, c)
	case !allowed || c.Reason != "" && code != clerr.Success:
		r.add(-1, Violation, func() Sample { return e.explainCode(c, code) })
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
	case c.Op == cases.OpQuery && c.Info != nil:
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
	case e.faults != nil:
		sample.Rule = "the call must be refused, since " + strings.Join(e.faults, "; and ")
	default:
		sample.Rule = "the call is valid, so it must succeed"
	}
	return sample
}

func describeCall(c *cases.Case) string {
	switch c.Op {
	case cases.OpFormats:
		return fmt.Sprintf("formats of %s images", c.Image.Type.Short())
	case cases.OpCreate, cases.OpQuery:
		return fmt.Sprintf("%s of %v", c.Op, c.Image.Descriptor)
	}
	return fmt.Sprintf("%s of region %s at %s", c.Op, formatInts(c.Region[:]), formatInts(originOf(&c.Image, c.Origin)))
}
