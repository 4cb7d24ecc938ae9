package judge

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
)

// maxRivals bounds the writes that are tried as the source of one texel.
const maxRivals = 256

const ruleRivals = "several work-items write one texel, so any of them may win"

// texelID names a texel of a mip chain.
type texelID struct {
	level int
	image.Point
}

// writeJudge holds what all writes of one case share.
type writeJudge struct {
	c             *cases.Case
	before, after *image.Image
	channels      []formats.Channel
	// writers lists the writes to each texel, and strays those outside the image.
	writers map[texelID][]int
	strays  []int
}

func newWriteJudge(c *cases.Case) (*writeJudge, error) {
	before, err := c.Image.View()
	if err != nil {
		return nil, err
	}
	after, err := image.Wrap(c.Image.Descriptor, c.Bytes)
	if err != nil {
		return nil, err
	}
	j := &writeJudge{c: c, before: before, after: after, channels: after.Layout().Codec().Channels(), writers: map[texelID][]int{}}
	for i := range c.IntCoords {
		if id, inside := j.target(i); inside {
			j.writers[id] = append(j.writers[id], i)
		} else {
			j.strays = append(j.strays, i)
		}
	}
	return j, nil
}

func (j *writeJudge) target(i int) (texelID, bool) {
	id := texelID{j.c.WriteLevel(i), j.c.Image.Type.Point(j.c.IntCoords[i])}
	_, inside := j.after.Layout().Offset(id.level, id.Point)
	return id, inside
}

func codesAt(img *image.Image, id texelID) formats.Codes {
	level := img.Layout().Level(id.level)
	return img.Layout().Codec().Codes(img.Bytes()[level.Row(id.Y, id.Z):], id.X)
}

func (j *writeJudge) judge() Result {
	var r Result
	for i := range j.c.IntCoords {
		verdict, _ := j.verdict(i)
		r.add(i, verdict, func() Sample { return j.explain(i) })
	}
	// A write outside the image may land anywhere, so only without one must the rest stay.
	if len(j.strays) == 0 && j.c.Image.Flags&device.ReadOnly == 0 {
		j.checkUntouched(&r)
	}
	return r
}

// verdict judges write i. It also returns the rule, if that is not the one for storing its color.
func (j *writeJudge) verdict(i int) (Verdict, string) {
	id, inside := j.target(i)
	switch {
	case j.c.Image.Flags&device.ReadOnly != 0:
		return Undefined, ruleWrongAccess
	case !inside:
		return Undefined, ruleOutsideWrite
	}
	got := codesAt(j.after, id)
	verdict := storeJudge{j.c, j.channels}.verdict(j.c.Values[i], got)
	if !verdict.Fails() {
		return verdict, ""
	}
	switch rivals := j.writers[id]; {
	case len(rivals) > maxRivals, len(rivals) > 1 && j.explainedBy(rivals, got):
		return Undefined, ruleRivals
	case len(j.strays) > maxRivals, j.explainedBy(j.strays, got):
		return Undefined, ruleOutsideWrite
	}
	return verdict, ""
}

// explainedBy reports whether each channel holds what one of the writes may store.
func (j *writeJudge) explainedBy(writes []int, got formats.Codes) bool {
	for _, ch := range j.channels {
		if !slices.ContainsFunc(writes, func(i int) bool { return mayStore(ch, j.c.Values[i][ch.Component], got[ch.Component]) }) {
			return false
		}
	}
	return true
}

func (j *writeJudge) explain(i int) Sample {
	c := j.c
	what := fmt.Sprintf("write of %s at %s", FormatColor(c.Values[i], c.Image.Format.Class()), formatInts(c.IntCoords[i][:min(c.Image.Type.Coords(), 3)]))
	if c.LODs != nil {
		what += fmt.Sprintf(", level %d", c.WriteLevel(i))
	}
	sample := Sample{What: what, Got: "nothing"}
	if id, inside := j.target(i); inside {
		sample = storeJudge{c, j.channels}.explain(what, c.Values[i], codesAt(j.after, id))
		offset, _ := j.after.Layout().Offset(id.level, id.Point)
		sample.Taps = []Tap{{Level: id.level, Point: id.Point, Offset: offset, Weight: 1, Color: c.Values[i]}}
	}
	sample.Index = i
	if verdict, rule := j.verdict(i); verdict == Undefined {
		sample.Verdict, sample.Allowed, sample.Rule, sample.Section = verdict, "anything", rule, ""
	}
	return sample
}

// checkUntouched fails each texel that changed though nothing wrote it. The rest are not counted,
// since leaving a texel alone shows nothing about a write.
func (j *writeJudge) checkUntouched(r *Result) {
	layout := j.after.Layout()
	for l := range layout.Levels() {
		level := layout.Level(l)
		for row := range level.Size.Y * level.Size.Z {
			id := texelID{l, image.Point{Y: row % level.Size.Y, Z: row / level.Size.Y}}
			start := level.Row(id.Y, id.Z)
			if bytes.Equal(j.before.Bytes()[start:][:level.RowBytes], j.after.Bytes()[start:][:level.RowBytes]) {
				continue
			}
			for id.X = range level.Size.X {
				was, is := codesAt(j.before, id), codesAt(j.after, id)
				switch {
				case was == is || j.writers[id] != nil:
				case sameButForFloatModes(j.channels, is, was):
					r.Relaxed = true
				default:
					r.add(-1, Violation, func() Sample { return j.explainChange(id, was, is) })
				}
			}
		}
	}
}

func (j *writeJudge) explainChange(id texelID, was, is formats.Codes) Sample {
	what := fmt.Sprintf("texel %v", id.Point)
	if id.level > 0 {
		what += fmt.Sprintf(" of level %d", id.level)
	}
	return Sample{
		Index: -1, Verdict: Violation, What: what, Got: formatCodes(j.channels, is), Allowed: formatCodes(j.channels, was),
		Rule: "nothing wrote this texel, so it must keep its codes", Section: cite(storageSection(&j.c.Image), sectionWrite),
	}
}
