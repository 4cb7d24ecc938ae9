// Package explain lays out one read, write or command for a person: what the model makes of it,
// what is allowed and why.
package explain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/model"
)

// Options says what to explain a case with.
type Options struct {
	// Profile gives the model's result and taps, and Tolerance what is allowed.
	Profile   device.Profile
	Tolerance judge.Tolerance
	// Index is the read or write to explain. Nil picks the one with the worst verdict.
	Index *int
}

// page gathers an explanation, so that an error prints none of it.
type page struct {
	strings.Builder
	Options
	// c is the case as given, and modelled the same with the profile's outcome.
	c, modelled *cases.Case
	// result and diagnosis are those of the subject.
	result    judge.Result
	diagnosis diagnose.Diagnosis
}

// Write explains a valid case. It returns the verdict on the result that it shows, or "" if the case holds none.
func Write(ctx context.Context, w io.Writer, c *cases.Case, o Options) (judge.Verdict, error) {
	p := page{Options: o, c: c, modelled: new(*c)}
	var err error
	p.modelled.Outcome, err = model.New(o.Profile).Run(ctx, c)
	if err != nil {
		return "", err
	}
	if p.modelled.Status != "" {
		return "", fmt.Errorf("the profile %s cannot run it: %s", o.Profile.Name, p.modelled.Reason)
	}
	p.line("case", c.ID)
	if c.Op != cases.OpFormats {
		p.line("image", c.Image.String())
	}
	if c.Sampler != nil {
		p.line("sampler", c.Sampler.String())
	}
	explain := p.command
	if c.Op.IsKernel() {
		explain = p.access
	}
	verdict, err := explain()
	if err != nil {
		return "", err
	}
	if c.Status != "" {
		verdict = judge.Verdict(c.Status)
		p.line("verdict", string(verdict)+": "+c.Reason)
	}
	_, err = io.WriteString(w, p.String())
	return verdict, err
}

func (p *page) line(label, words string) {
	if words != "" {
		fmt.Fprintf(p, "%-8s %s\n", label, text.Printable(words))
	}
}

func (p *page) recorded() bool { return p.c.Status == "" && !p.c.Empty() }

// subject returns the case whose outcome is judged: the recorded one, or else the model's.
func (p *page) subject() *cases.Case {
	if p.recorded() {
		return p.c
	}
	return p.modelled
}

func (p *page) examine() (err error) {
	p.result, err = judge.Case(p.subject(), p.Tolerance)
	if err == nil {
		p.diagnosis = diagnose.Case(p.subject(), p.result, p.Tolerance)
	}
	return err
}

func (p *page) command() (judge.Verdict, error) {
	switch {
	case p.Index != nil:
		return "", fmt.Errorf("a %s case has no reads or writes to choose from", p.c.Op)
	case p.c.Status != "":
		return "", nil
	}
	if p.modelled.Error != nil {
		p.line("model", p.modelled.Error.Error())
	}
	if !p.recorded() {
		return "", nil
	}
	if err := p.examine(); err != nil {
		return "", err
	}
	result := p.result
	if len(result.Failures) == 0 {
		p.line("rule", result.Rule)
		p.line("verdict", string(result.Verdict))
		return result.Verdict, nil
	}
	p.line("what", result.Failures[0].What)
	p.judgement(result.Failures[0])
	return result.Verdict, nil
}

func (p *page) access() (judge.Verdict, error) {
	if p.c.Accesses() == 0 {
		return "", errors.New("it has no coordinates")
	}
	if err := p.examine(); err != nil {
		return "", err
	}
	sample, err := p.choose()
	if err != nil {
		return "", err
	}
	if sample.Index < 0 {
		p.line("what", sample.What)
	} else {
		p.line("what", fmt.Sprintf("%s, index %d of %s", sample.What, sample.Index, text.Count(p.c.Accesses(), string(p.c.Op))))
		if err := p.model(sample.Index); err != nil {
			return "", err
		}
	}
	if !p.recorded() {
		p.line("allowed", sample.Allowed)
		p.line("rule", sample.Rule)
		return "", nil
	}
	p.judgement(sample)
	return sample.Verdict, nil
}

func (p *page) choose() (judge.Sample, error) {
	c := p.subject()
	switch {
	case p.Index != nil && !c.Refused():
		return judge.Explain(c, *p.Index, p.Tolerance)
	case len(p.result.Failures) > 0:
		return p.diagnosis.Focus(c, p.result, p.Tolerance).Failures[0], nil
	}
	return judge.Explain(c, p.result.Decisive, p.Tolerance)
}

func (p *page) judgement(sample judge.Sample) {
	p.line("got", sample.Got)
	p.line("allowed", sample.Allowed)
	p.line("rule", sample.Rule)
	p.line("verdict", string(sample.Verdict))
	p.line("breaks", sample.Section)
	if d := p.diagnosis; sample.Verdict.Fails() {
		p.line("cause", fmt.Sprintf("%s: %s", d.Cause, d.Summary))
		if d.Mixed {
			p.line("", "the case shows another fault as well")
		}
	}
}

// model shows what the profile makes of access i.
func (p *page) model(i int) error {
	sample, err := judge.Explain(p.modelled, i, p.Tolerance)
	if err != nil {
		return err
	}
	taps, err := p.taps(i, sample)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "taps     kind\tlevel\ttexel\tbyte\tweight\tcolor")
	for _, tap := range taps {
		offset := "-"
		if tap.Offset >= 0 {
			offset = fmt.Sprint(tap.Offset)
		}
		fmt.Fprintf(table, "         %v\t%d\t%v\t%s\t%g\t%s\n", tap.Kind, tap.Level, tap.Point, offset, float32(tap.Weight),
			judge.FormatColor(tap.Color, p.c.Image.Format.Class()))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	p.line("model", fmt.Sprintf("%s under the profile %s", sample.Got, p.Profile.Name))
	return nil
}

// taps returns the profile's own taps of a read at float coordinates, and otherwise the judge's one.
func (p *page) taps(i int, sample judge.Sample) ([]judge.Tap, error) {
	if p.c.Coords == nil {
		return sample.Taps, nil
	}
	img, err := p.c.Image.View()
	if err != nil {
		return nil, err
	}
	texture, err := p.Profile.Reads.Bind(img, *p.c.Sampler)
	if err != nil {
		return nil, err
	}
	_, traced := texture.Trace(nil, p.c.Coords[i], p.c.LOD(i))
	taps := make([]judge.Tap, len(traced))
	for k, tap := range traced {
		taps[k] = judge.Tap{Kind: tap.Kind, Level: tap.Level, Point: tap.Point, Offset: tap.Offset, Weight: float64(tap.Weight), Color: tap.Color}
	}
	return taps, nil
}
