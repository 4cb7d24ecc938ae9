package judge

import (
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/grid"
)

// Demand is what a profile makes of a case.
type Demand struct {
	Profile string
	cases.Outcome
	// Known is set for the profile of a real device. It reports whether access i, or a fill, is in
	// a class that was measured on it. Such bits are demanded even where OpenCL defines none.
	Known func(i int) bool
}

// Judge judges again a case that [Case] has judged: now reads, writes and fills must have the
// profile's very bits. Where those are not known to be the real device's, other bits that the
// tolerance admits neither pass nor fail. All NaNs are alike, since a case file keeps no payloads.
func (d *Demand) Judge(c *cases.Case, tolerance Tolerance, tolerated Result) (Result, error) {
	r, err := d.judge(c, tolerance, tolerated)
	r.withdraw(exemption(c))
	return r, err
}

func (d *Demand) judge(c *cases.Case, tolerance Tolerance, tolerated Result) (Result, error) {
	switch {
	case c.Status != "", c.Refused():
	case c.Op == cases.OpFill && tolerated.Verdict != Undefined && c.Bytes != nil && d.Bytes != nil:
		return d.fill(c, tolerated)
	case c.Accesses() == 0:
	case c.Op == cases.OpRead:
		return d.reads(c, tolerance)
	case c.Op == cases.OpWrite:
		return d.writes(c)
	}
	return tolerated, nil
}

// verdict judges access i, given the tolerance's verdict and whether it has the profile's bits.
func (d *Demand) verdict(i int, tolerated Verdict, same bool) Verdict {
	known := d.Known != nil && d.Known(i)
	switch {
	case tolerated == Undefined && !known:
		return Undefined
	case same:
		return Exact
	case tolerated.Fails():
		return tolerated
	case d.Known != nil && !known:
		return Undefined
	}
	return OutsideTolerance
}

// reword turns the tolerance's explanation of a sample into that of the verdict v.
func (d *Demand) reword(s Sample, v Verdict, want string) Sample {
	switch v {
	case s.Verdict:
	case Undefined:
		s.Rule = d.Profile + " is not known to be exact here; the results are not its bits, and are within the tolerance"
	default:
		s.Allowed, s.Rule = want, "the exact bits of "+d.Profile+" are demanded"
	}
	s.Verdict = v
	if v != Violation {
		s.Section = ""
	}
	return s
}

func (d *Demand) reads(c *cases.Case, tolerance Tolerance) (r Result, err error) {
	j, err := newReadJudge(c, tolerance)
	if err != nil {
		return r, err
	}
	verdicts := make([]rank, len(c.Results))
	parallel.For(len(verdicts), readGrain, func(lo, hi int) {
		s := search{readJudge: j}
		for i, got := range c.Results[lo:hi] {
			verdicts[lo+i] = d.verdict(lo+i, s.verdict(lo+i, got), sameColor(got, d.Results[lo+i], j.class)).rank()
		}
	})
	for i, v := range verdicts {
		r.add(i, v.verdict(), func() Sample {
			return d.reword(j.explain(i, c.Results[i]), v.verdict(), FormatColor(d.Results[i], j.class))
		})
	}
	r.Relaxed = isNewRule(j.undefinedAlways)
	return r, nil
}

func (d *Demand) writes(c *cases.Case) (r Result, err error) {
	j, err := newWriteJudge(c)
	if err != nil {
		return r, err
	}
	want, err := image.Wrap(c.Image.Descriptor, d.Bytes)
	if err != nil {
		return r, err
	}
	for i := range c.IntCoords {
		tolerated, _ := j.verdict(i)
		if tolerated == Undefined {
			r.add(i, Undefined, func() Sample { return j.explain(i) })
			continue
		}
		id, _ := j.target(i)
		same := sameCodes(j.channels, codesAt(j.after, id), codesAt(want, id))
		if !same && !tolerated.Fails() && len(j.writers[id]) > 1 {
			r.add(i, Undefined, func() Sample { return Sample{Rule: ruleRivals} })
			continue
		}
		v := d.verdict(i, tolerated, same)
		r.add(i, v, func() Sample { return d.reword(j.explain(i), v, formatCodes(j.channels, codesAt(want, id))) })
	}
	if len(j.strays) == 0 && c.Image.Flags&device.ReadOnly == 0 {
		j.checkUntouched(&r)
	}
	return r, nil
}

// fill judges, as one sample, a fill that succeeded on the device and under the profile.
func (d *Demand) fill(c *cases.Case, tolerated Result) (r Result, err error) {
	got, err := image.Wrap(c.Image.Descriptor, c.Bytes)
	if err != nil {
		return r, err
	}
	want, err := image.Wrap(c.Image.Descriptor, d.Bytes)
	if err != nil {
		return r, err
	}
	channels := got.Layout().Codec().Channels()
	id, differs := firstDifference(got, want)
	if differs && tolerated.Verdict.Fails() {
		return tolerated, nil
	}
	v := d.verdict(0, Permitted, !differs)
	r.add(-1, v, func() Sample {
		what := fmt.Sprintf("fill of %s, at texel %v", FormatColor(c.Values[0], c.Image.Format.Class()), id.Point)
		return d.reword(Sample{Index: -1, What: what, Got: formatCodes(channels, codesAt(got, id))}, v, formatCodes(channels, codesAt(want, id)))
	})
	return r, nil
}

// firstDifference compares two images of one layout.
func firstDifference(a, b *image.Image) (id texelID, found bool) {
	layout := a.Layout()
	channels := layout.Codec().Channels()
	for id.level = range layout.Levels() {
		for id.Point = range grid.Points(layout.Level(id.level).Size) {
			if !sameCodes(channels, codesAt(a, id), codesAt(b, id)) {
				return id, true
			}
		}
	}
	return texelID{}, false
}

func sameCodes(channels []formats.Channel, a, b formats.Codes) bool {
	return !slices.ContainsFunc(channels, func(ch formats.Channel) bool {
		x, y := a[ch.Component], b[ch.Component]
		return x != y && (!isNaN(ch, x) || !isNaN(ch, y))
	})
}

func isNaN(ch formats.Channel, code uint32) bool {
	f := math.Float32frombits(code)
	if ch.Encoding == formats.EncodingHalf {
		f = num.FromHalf(uint16(code))
	}
	return f != f && (ch.Encoding == formats.EncodingHalf || ch.Encoding == formats.EncodingFloat)
}
