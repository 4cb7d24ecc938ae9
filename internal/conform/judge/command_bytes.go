package judge

import (
	"bytes"
	"cmp"
	"fmt"
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
)

// This file compares the bytes that a command left with those that it had to.

// checkUnchanged judges what is recorded of the memory of a refused command.
func checkUnchanged(r *Result, c *cases.Case) error {
	switch {
	case c.Bytes != nil:
		before, err := c.Target().Copy()
		if err != nil {
			return err
		}
		return checkImage(r, c, before.Bytes(), box{})
	case c.HostBytes != nil && c.Op != cases.OpMapRead:
		return checkHost(r, c, c.Host.Data, rows{})
	}
	return nil
}

// texelJudge compares rows of texels.
type texelJudge struct {
	storeJudge
	codec *formats.Codec
}

func newTexelJudge(c *cases.Case) (texelJudge, error) {
	codec, err := c.Target().Format.Codec()
	if err != nil {
		return texelJudge{}, err
	}
	return texelJudge{storeJudge{c, codec.Channels()}, codec}, nil
}

// A rowPair is a row as the device left it, and as it had to. what describes a texel of it.
type rowPair struct {
	got, want []byte
	what      func(x int) string
}

// eachRun visits the texels [lo, hi) of a row, but only the first of several with the same bytes, so that a large
// fill costs little more than a comparison.
func (j texelJudge) eachRun(row rowPair, lo, hi int, visit func(x, n int)) {
	pixels, size := j.codec.Group()
	repeats := func(x int) bool {
		at := x * size
		return bytes.Equal(row.got[at:at+size], row.got[at-size:at]) && bytes.Equal(row.want[at:at+size], row.want[at-size:at])
	}
	for x := lo; x < hi; {
		end := x + 1
		for pixels == 1 && end < hi && repeats(end) {
			end++
		}
		visit(x, end-x)
		x = end
	}
}

// checkImage judges each texel in the written box. One outside it counts only if it changed.
func checkImage(r *Result, c *cases.Case, want []byte, written box) error {
	layout, err := image.NewLayout(c.Target().Descriptor)
	if err != nil {
		return err
	}
	j, err := newTexelJudge(c)
	if err != nil {
		return err
	}
	for level := range layout.Levels() {
		size := extentsOf(&layout, level)
		all := rowsOf(&layout, box{level: level, size: size})
		for i, start := range all.starts {
			y, z := i%size[1], i/size[1]
			row := rowPair{c.Bytes[start:][:all.length], want[start:][:all.length], func(x int) string {
				return describeTexel(c, level, [3]int{x, y, z})
			}}
			if !written.contains(level, [3]int{written.origin[0], y, z}) {
				j.kept(r, row, 0, size[0])
				continue
			}
			lo, hi := written.origin[0], written.origin[0]+written.size[0]
			j.kept(r, row, 0, lo)
			if c.Op == cases.OpFill {
				j.filled(r, row, lo, hi)
			} else {
				j.moved(r, row, lo, hi)
			}
			j.kept(r, row, hi, size[0])
		}
	}
	return nil
}

func describeTexel(c *cases.Case, level int, at [3]int) string {
	what := "texel " + formatInts(at[:levelEntry(c.Target().Type)])
	if c.Target().MipLevels > 1 {
		what += fmt.Sprintf(" of level %d", level)
	}
	if c.Op == cases.OpFill {
		return fmt.Sprintf("%s after a %s with %s", what, describeCall(c), FormatColor(c.Values[0], c.Image.Format.Class()))
	}
	return what + " after a " + describeCall(c)
}

func (j texelJudge) filled(r *Result, row rowPair, lo, hi int) {
	color := j.c.Values[0]
	j.eachRun(row, lo, hi, func(x, n int) {
		codes := j.codec.Codes(row.got, x)
		r.addRun(n, j.verdict(color, codes), func() Sample { return j.explain(row.what(x), color, codes) })
	})
}

func (j texelJudge) kept(r *Result, row rowPair, lo, hi int) {
	if bytes.Equal(row.got, row.want) {
		return
	}
	j.eachRun(row, lo, hi, func(x, n int) {
		switch is, was := j.codec.Codes(row.got, x), j.codec.Codes(row.want, x); {
		case is == was:
		case sameButForFloatModes(j.channels, is, was):
			r.Relaxed = true // The image went to the device and back by transfers.
		default:
			r.addRun(n, Violation, func() Sample {
				return j.sample(Violation, row.what(x), is, was, "the command does not write this texel, so it must keep its codes")
			})
		}
	})
}

func (j texelJudge) moved(r *Result, row rowPair, lo, hi int) {
	if bytes.Equal(row.got, row.want) {
		r.addRun(hi-lo, Exact, nil)
		return
	}
	pixels, size := j.codec.Group()
	j.eachRun(row, lo, hi, func(x, n int) {
		is, was := j.codec.Codes(row.got, x), j.codec.Codes(row.want, x)
		verdict, rule := Violation, "a transfer moves each texel of the region unchanged"
		switch {
		case is == was && (pixels > 1 || bytes.Equal(row.got[x*size:][:size], row.want[x*size:][:size])):
			verdict = Exact
		case is == was:
			verdict, rule = Permitted, "a texel's padding bits are undefined (I4)"
		case j.c.Op == cases.OpCopy && j.sameValues(is, was):
			verdict, rule = Permitted, "SNORM's two lowest codes both stand for −1, and a copy may trade them (A11)"
		case sameButForFloatModes(j.channels, is, was):
			verdict, rule = Permitted, "no rule keeps a transfer from changing a NaN or flushing a denormal (I3)"
			r.Relaxed = true
		}
		r.addRun(n, verdict, func() Sample { return j.sample(verdict, row.what(x), is, was, rule) })
	})
}

func (j texelJudge) sameValues(a, b formats.Codes) bool {
	for _, ch := range j.channels {
		x, y := a[ch.Component], b[ch.Component]
		bothMinusOne := ch.Encoding == formats.EncodingSnorm && ch.Decode(x) == ch.Decode(y)
		if x != y && !bothMinusOne {
			return false
		}
	}
	return true
}

// sameButForFloatModes reports whether a texel differs only in NaNs that are still NaNs, and denormals that are now zero.
func sameButForFloatModes(channels []formats.Channel, is, was formats.Codes) bool {
	for _, ch := range channels {
		now, before := is[ch.Component], was[ch.Component]
		flushed := isDenormal(ch, before) && math.Float32frombits(ch.Decode(now)) == 0
		if now != before && !flushed && (!isNaN(ch, now) || !isNaN(ch, before)) {
			return false
		}
	}
	return true
}

func isDenormal(ch formats.Channel, code uint32) bool {
	switch ch.Encoding {
	case formats.EncodingHalf:
		return num.FlushHalfDenormal(uint16(code)) != uint16(code)
	case formats.EncodingFloat:
		return num.FlushDenormal(code) != code
	}
	return false
}

func (j texelJudge) sample(v Verdict, what string, got, want formats.Codes, rule string) Sample {
	s := Sample{Index: -1, Verdict: v, What: what, Got: formatCodes(j.channels, got), Allowed: formatCodes(j.channels, want), Rule: rule}
	if v == Violation {
		s.Section = cite(cmp.Or(storageSection(&j.c.Image), storageSection(j.c.Target())), opSections[j.c.Op])
	}
	return s
}

// checkHost judges the texels that a command brought to the host, and the gaps between them.
func checkHost(r *Result, c *cases.Case, want []byte, texels rows) error {
	if len(c.HostBytes) != len(want) {
		return fmt.Errorf("host_bytes has %d bytes, but must have %d", len(c.HostBytes), len(want))
	}
	j, err := newTexelJudge(c)
	if err != nil {
		return err
	}
	end := 0
	for i, start := range texels.starts {
		checkGap(r, c, want, end, start, texels)
		row := rowPair{c.HostBytes[start:][:texels.length], want[start:][:texels.length], func(x int) string {
			at := []int{x, i % c.Region[1], i / c.Region[1]}[:levelEntry(c.Image.Type)]
			return fmt.Sprintf("texel %s of the region, in the row at byte %d of the host's memory, after a %s", formatInts(at), start, describeCall(c))
		}}
		j.moved(r, row, 0, c.Region[0])
		end = start + texels.length
	}
	checkGap(r, c, want, end, max(end, texels.padded), texels)
	checkGap(r, c, want, max(end, texels.padded), len(want), texels)
	return nil
}

// checkGap fails once if any of the host's bytes [lo, hi) changed.
func checkGap(r *Result, c *cases.Case, before []byte, lo, hi int, texels rows) {
	for i := lo; i < hi; i++ {
		if c.HostBytes[i] == before[i] {
			continue
		}
		sample := Sample{
			Verdict: Violation, What: fmt.Sprintf("byte %d of the host's memory after a %s", i, describeCall(c)),
			Got: fmt.Sprintf("0x%02X", c.HostBytes[i]), Allowed: fmt.Sprintf("0x%02X", before[i]),
			Rule: "the command brings no texel to this byte, so it must keep its value", Section: opSections[c.Op],
		}
		if i < texels.padded {
			sample.withdraw("the specification does not say what becomes of the gaps that a pitch leaves")
		}
		r.addSample(sample)
		return
	}
}
