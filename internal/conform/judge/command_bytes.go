package judge

import (
	"bytes"
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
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

// texelJudge compares texels, each given by its row and its place in it.
type texelJudge struct {
	c        *cases.Case
	codec    *formats.Codec
	channels []formats.Channel
}

func newTexelJudge(c *cases.Case) (texelJudge, error) {
	codec, err := c.Target().Format.Codec()
	if err != nil {
		return texelJudge{}, err
	}
	return texelJudge{c, codec, codec.Channels()}, nil
}

// checkImage judges each texel in the written box. One outside it counts only if it changed.
func checkImage(r *Result, c *cases.Case, want []byte, written box) error {
	layout, err := image.NewLayout(c.Target().Descriptor)
	if err != nil {
		return err
	}
	j := texelJudge{c, layout.Codec(), layout.Codec().Channels()}
	for level := range layout.Levels() {
		size := extentsOf(&layout, level)
		all := rowsOf(&layout, box{level: level, size: size})
		for i, start := range all.starts {
			at := [3]int{written.origin[0], i % size[1], i / size[1]}
			got, want := c.Bytes[start:][:all.length], want[start:][:all.length]
			if !written.contains(level, at) && bytes.Equal(got, want) {
				continue
			}
			for at[0] = range size[0] {
				what := func() string { return describeTexel(c, level, at) }
				switch {
				case !written.contains(level, at):
					j.kept(r, got, want, at[0], what)
				case c.Op == cases.OpFill:
					codes := j.codec.Codes(got, at[0])
					r.add(-1, storeVerdict(j.channels, c.Values[0], codes), func() Sample { return explainStore(what(), j.channels, c.Values[0], codes) })
				default:
					j.moved(r, got, want, at[0], what)
				}
			}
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

func (j texelJudge) kept(r *Result, got, want []byte, x int, what func() string) {
	if is, was := j.codec.Codes(got, x), j.codec.Codes(want, x); is != was {
		r.add(-1, Violation, func() Sample {
			return j.sample(Violation, what(), is, was, "the command does not write this texel, so it must keep its codes")
		})
	}
}

func (j texelJudge) moved(r *Result, got, want []byte, x int, what func() string) {
	is, was := j.codec.Codes(got, x), j.codec.Codes(want, x)
	verdict, rule := Violation, "a transfer moves each texel of the region unchanged"
	switch pixels, size := j.codec.Group(); {
	case is == was && (pixels > 1 || bytes.Equal(got[x*size:][:size], want[x*size:][:size])):
		verdict = Exact
	case is == was:
		verdict, rule = Permitted, "a texel's padding bits are undefined (I4)"
	case j.c.Op == cases.OpCopy && j.sameValues(is, was):
		verdict, rule = Permitted, "SNORM's two lowest codes both stand for −1, and a copy may trade them (A11)"
	}
	r.add(-1, verdict, func() Sample { return j.sample(verdict, what(), is, was, rule) })
}

func (j texelJudge) sameValues(a, b formats.Codes) bool {
	for _, ch := range j.channels {
		if x, y := a[ch.Component], b[ch.Component]; x != y && (ch.Encoding != formats.EncodingSnorm || ch.Decode(x) != ch.Decode(y)) {
			return false
		}
	}
	return true
}

func (j texelJudge) sample(v Verdict, what string, got, want formats.Codes, rule string) Sample {
	return Sample{Index: -1, Verdict: v, What: what, Got: formatCodes(j.channels, got), Allowed: formatCodes(j.channels, want), Rule: rule}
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
		checkGap(r, c, want, end, start)
		for x := range c.Region[0] {
			j.moved(r, c.HostBytes[start:], want[start:], x, func() string {
				at := []int{x, i % c.Region[1], i / c.Region[1]}[:levelEntry(c.Image.Type)]
				return fmt.Sprintf("texel %s of the region, in the row at byte %d of the host's memory, after a %s", formatInts(at), start, describeCall(c))
			})
		}
		end = start + texels.length
	}
	checkGap(r, c, want, end, len(want))
	return nil
}

// checkGap fails once if any of the host's bytes [lo, hi) changed.
func checkGap(r *Result, c *cases.Case, before []byte, lo, hi int) {
	for i := lo; i < hi; i++ {
		if c.HostBytes[i] == before[i] {
			continue
		}
		r.add(-1, Violation, func() Sample {
			return Sample{
				Index: -1, Verdict: Violation, What: fmt.Sprintf("byte %d of the host's memory after a %s", i, describeCall(c)),
				Got: fmt.Sprintf("0x%02X", c.HostBytes[i]), Allowed: fmt.Sprintf("0x%02X", before[i]),
				Rule: "the command brings no texel to this byte, so it must keep its value",
			}
		})
		return
	}
}
