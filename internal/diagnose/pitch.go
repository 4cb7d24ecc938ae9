package diagnose

import (
	"iter"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/cases"
)

// maxRewrite is the largest image, in bytes, that hypotheses copy.
const maxRewrite = 4 << 20

// stepping is one way to step through rows and slices.
type stepping struct {
	summary              string
	rowPitch, slicePitch int
}

// steppings yields the usual ways to get a level's pitches wrong.
func steppings(level image.Level, elementSize int) iter.Seq[stepping] {
	return func(yield func(stepping) bool) {
		const (
			tightRows = "the row pitch is ignored, and rows are taken to be tight"
			otherRows = "rows are stepped by the wrong pitch"
			slices    = "slices or layers are stepped by the wrong pitch"
		)
		rp, sp, tight, height := level.RowPitch, level.SlicePitch, level.RowBytes, level.Size.Y
		all := []stepping{
			{tightRows, tight, tight * height}, {tightRows, tight, sp},
			{"the slice pitch is ignored, and slices are taken to be tight", rp, rp * height},
			{slices, rp, tight * height}, {slices, rp, sp + rp}, {slices, rp, sp - rp}, {slices, rp, rp},
			{slices, rp, sp + elementSize}, {slices, rp, sp - elementSize}, {slices, rp, 2 * sp},
		}
		rows := []int{rp + elementSize, rp - elementSize, rp + 2*elementSize, rp + 1, rp / elementSize, rp * elementSize, 2 * rp, height * elementSize}
		for alignment := 4; alignment <= 512; alignment *= 2 {
			rows = append(rows, (tight+alignment-1)/alignment*alignment, (rp+alignment-1)/alignment*alignment)
		}
		for _, row := range rows {
			all = append(all, stepping{otherRows, row, row * height}, stepping{otherRows, row, sp})
		}

		// A pitch that never moves a texel is the same as the right one.
		effect := func(s stepping) [2]int {
			return [2]int{s.rowPitch * min(height-1, 1), s.slicePitch * min(level.Size.Z-1, 1)}
		}
		seen := map[[2]int]bool{effect(stepping{"", rp, sp}): true}
		for _, s := range all {
			if key := effect(s); !seen[key] && s.rowPitch > 0 && s.slicePitch > 0 {
				if seen[key] = true; !yield(s) {
					return
				}
			}
		}
	}
}

// restepped returns data as a device that steps through it wrongly sees it, laid out by the level.
// Rows past the end of data are zeros.
func restepped(data []byte, level image.Level, s stepping) []byte {
	out := make([]byte, len(data))
	for z := range level.Size.Z {
		for y := range level.Size.Y {
			if from := int64(y)*int64(s.rowPitch) + int64(z)*int64(s.slicePitch); from < int64(len(data)) {
				copy(out[level.Row(y, z):][:level.RowBytes], data[from:])
			}
		}
	}
	return out
}

// eachStepping offers a rewrite for each wrong stepping of an image of one level.
func eachStepping(m *cases.Image, offer offer, rewrite func(level image.Level, s stepping) trial) {
	layout, err := image.NewLayout(m.Descriptor)
	if err != nil || layout.Levels() > 1 || layout.ByteSize() > maxRewrite {
		return
	}
	level := layout.Level(0)
	for s := range steppings(level, m.Format.ElementSize()) {
		if !offer(Pitch, s.summary, rewrite(level, s)) {
			return
		}
	}
}

func readPitch(t trial, offer offer) {
	eachStepping(&t.Image, offer, func(level image.Level, s stepping) trial {
		return t.with(func(c *cases.Case) { c.Image.Data = restepped(c.Image.Data, level, s) })
	})
}

// storePitch suspects that texels were stored at other pitches than the image was read back at.
func storePitch(t trial, offer offer) {
	if t.Bytes == nil {
		return
	}
	eachStepping(t.Target(), offer, func(level image.Level, s stepping) trial {
		return t.withTarget(func(m *cases.Image) {
			if m.Data != nil {
				m.Data = restepped(m.Data, level, s)
			}
		}).with(func(c *cases.Case) { c.Bytes = restepped(c.Bytes, level, s) })
	})
}

func (t trial) withTarget(edit func(m *cases.Image)) trial {
	return t.with(func(c *cases.Case) {
		if c.Dst != nil {
			c.Dst = new(*c.Dst)
		}
		edit(c.Target())
	})
}
