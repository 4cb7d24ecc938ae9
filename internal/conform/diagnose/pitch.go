package diagnose

import (
	"iter"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// This file suspects the pitches of reads. placement.go uses its pitchChoices for all that is stored.

// maxRewrite is the largest image, in bytes, that hypotheses copy.
const maxRewrite = 4 << 20

// pitches is one way to step through rows and slices.
type pitches struct {
	summary              string
	rowPitch, slicePitch int
}

const (
	otherRows   = "rows are stepped by the wrong pitch"
	otherSlices = "slices or layers are stepped by the wrong pitch"
)

// A pitchChoices lists ways to get a level's pitches wrong, the same ones in the same order for every level.
type pitchChoices func(l image.Level, element int) []pitches

func tightPitches(l image.Level, _ int) []pitches {
	const slices = "the slice pitch is ignored, and slices are taken to be tight"
	rows := "the row pitch is ignored, and rows are taken to be tight"
	if l.Size.Y == 1 {
		rows = slices
	}
	return []pitches{{slices, l.RowPitch, l.RowPitch * l.Size.Y}, {rows, l.RowBytes, l.RowBytes * l.Size.Y}, {rows, l.RowBytes, l.SlicePitch}}
}

func usualPitches(l image.Level, element int) []pitches {
	rp, sp, tight, height := l.RowPitch, l.SlicePitch, l.RowBytes, l.Size.Y
	all := append(tightPitches(l, element), []pitches{
		{otherSlices, rp, tight * height}, {otherSlices, rp, sp + rp}, {otherSlices, rp, sp - rp}, {otherSlices, rp, rp}, {otherSlices, rp, 2 * sp},
		{otherSlices, rp, sp + element}, {otherSlices, rp, sp - element}, {otherSlices, rp, sp / element}, {otherSlices, rp, sp * element},
		{otherRows, rp / element, sp / element}, {otherRows, rp * element, sp * element}, {otherRows, sp, rp},
	}...)
	rows := []int{rp + element, rp - element, rp + 1, rp / element, l.Size.X, rp * element, 2 * rp, height * element}
	for alignment := 4; alignment <= 512; alignment *= 2 {
		rows = append(rows, (tight+alignment-1)/alignment*alignment, (rp+alignment-1)/alignment*alignment)
	}
	for _, row := range rows {
		all = append(all, pitches{otherRows, row, row * height}, pitches{otherRows, row, sp})
	}
	return all
}

// unusualPitches has every pitch within a few texels or rows of the right one.
func unusualPitches(l image.Level, element int) (all []pitches) {
	for off := 2; off <= 16; off++ {
		for _, k := range []int{off, -off} {
			row := l.RowPitch + k*element
			all = append(all,
				pitches{otherRows, row, row * l.Size.Y}, pitches{otherRows, row, l.SlicePitch},
				pitches{otherSlices, l.RowPitch, l.SlicePitch + k*l.RowPitch}, pitches{otherSlices, l.RowPitch, l.SlicePitch + k*element})
		}
	}
	return all
}

// distinct yields the pitchChoices of a level that differ from its own and from each other, with their places in the list.
func (list pitchChoices) distinct(l image.Level, element int) iter.Seq2[int, pitches] {
	// A pitch that never moves a texel is the same as the right one.
	effect := func(s pitches) [2]int {
		return [2]int{s.rowPitch * min(l.Size.Y-1, 1), s.slicePitch * min(l.Size.Z-1, 1)}
	}
	return func(yield func(int, pitches) bool) {
		seen := map[[2]int]bool{effect(pitches{"", l.RowPitch, l.SlicePitch}): true}
		for k, s := range list(l, element) {
			if key := effect(s); !seen[key] && s.rowPitch > 0 && s.slicePitch > 0 {
				seen[key] = true
				if !yield(k, s) {
					return
				}
			}
		}
	}
}

// start returns where a device that steps wrongly looks for a row.
func (s pitches) start(l *image.Level, y, z int) int64 {
	return int64(l.Offset) + int64(y)*int64(s.rowPitch) + int64(z)*int64(s.slicePitch)
}

// restep copies each row of a level from where the pitches finds it in data. What lies past the end is left alone.
func (s pitches) restep(out, data []byte, l *image.Level) {
	for z := range l.Size.Z {
		for y := range l.Size.Y {
			if from := s.start(l, y, z); 0 <= from && from < int64(len(data)) {
				copy(out[l.Row(y, z):][:l.RowBytes], data[from:])
			}
		}
	}
}

// restepped is restep for an image of one level.
func (s pitches) restepped(data []byte, l *image.Level) []byte {
	out := make([]byte, len(data))
	s.restep(out, data, l)
	return out
}

func readPitch(t trial, offer offer)    { eachPitch(t, offer, usualPitches) }
func unusualPitch(t trial, offer offer) { eachPitch(t, offer, unusualPitches) }

// eachPitch offers the image as a device sees it under each pitches.
func eachPitch(t trial, offer offer, list pitchChoices) {
	layout, err := image.NewLayout(t.Image.Descriptor)
	if err != nil || layout.ByteSize() > maxRewrite || t.Image.Data == nil {
		return
	}
	element, size := t.Image.Format.ElementSize(), len(t.Image.Data)
	var levels []image.Level
	var steps [][]pitches
	for i := range layout.Levels() {
		levels = append(levels, layout.Level(i))
		steps = append(steps, list(layout.Level(i), element))
	}
	for k, s := range list.distinct(levels[0], element) {
		data := make([]byte, size)
		for i := range levels {
			steps[i][k].restep(data, t.Image.Data, &levels[i])
		}
		pastTheEnd := func(tap sampler.Tap) bool {
			l := &levels[tap.Level]
			return steps[tap.Level][k].start(l, tap.Point.Y, tap.Point.Z)+int64(l.RowBytes) > int64(size)
		}
		rewritten := t.with(func(c *cases.Case) { c.Image.Data = data })
		// What lies past the end may be anything, but would hardly be right.
		if !offer(Pitch, s.summary, rewritten.unsureOf(func(i int) bool { return t.fails(i) && t.touches(i, pastTheEnd) })) {
			return
		}
	}
}

// anyPitch rests on this: whatever the pitches, the first row and the first slice start in the right place.
func anyPitch(t trial, offer offer) {
	for _, claim := range []struct {
		summary string
		stepped func(tap sampler.Tap) bool
	}{
		{"only the first slice or layer is read rightly", func(tap sampler.Tap) bool { return tap.Point.Z > 0 }},
		{"only the first row of a slice is read rightly", func(tap sampler.Tap) bool { return tap.Point.Y > 0 }},
		{"only the first row is read rightly", func(tap sampler.Tap) bool { return tap.Point.Y > 0 || tap.Point.Z > 0 }},
	} {
		suspected, first := 0, 0
		for i := range t.Accesses() {
			if t.touches(i, claim.stepped) {
				suspected++
			} else if t.touches(i, func(sampler.Tap) bool { return true }) {
				first++
			}
		}
		if failed := len(t.result.Failed); first > 0 && failed >= significant && 4*failed >= 3*suspected {
			offerWrongOnly(t, offer, Pitch, claim.summary, func(i int) bool { return t.touches(i, claim.stepped) })
		}
	}
}
