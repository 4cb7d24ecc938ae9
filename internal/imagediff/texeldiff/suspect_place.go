package texeldiff

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/image"
)

// moved returns what remains if got's texel p is want's texel from(p). to is the inverse of from.
// It looks at where the failing texels went too, or a mark that vanished would seem to have moved.
func (d *diagnosis) moved(from, to func(image.Point) image.Point) float64 {
	undo := func(s *sample) (float64, bool) {
		p := from(s.Point)
		if !inside(d.size, p) {
			return 0, false
		}
		return d.distance(d.wantAt(p), s.got), true
	}
	// The samples that are added below may double the difference.
	if d.samples.leavesMore(2*mostLeft*mostLeft, undo) {
		return math.Inf(1)
	}
	samples := slices.Clone(d.samples.items)
	for i := range d.samples.items {
		s := &d.samples.items[i]
		if p := to(s.Point); s.beyond && inside(d.size, p) {
			samples = append(samples, d.sample(p))
		}
	}
	return newSampleSet(samples).left(undo)
}

func (d *diagnosis) flips() []Suspect {
	last := plus(d.size, image.Point{X: -1, Y: -1, Z: -1})
	var found []Suspect
	for _, flip := range []struct {
		text string
		move func(p image.Point) image.Point
	}{
		{"flipped vertically, upside down", func(p image.Point) image.Point { p.Y = last.Y - p.Y; return p }},
		{"flipped horizontally, left to right", func(p image.Point) image.Point { p.X = last.X - p.X; return p }},
		{"flipped both ways, a half turn", func(p image.Point) image.Point { p.X, p.Y = last.X-p.X, last.Y-p.Y; return p }},
		{"with its slices in reverse order", func(p image.Point) image.Point { p.Z = last.Z - p.Z; return p }},
		{"transposed, with x and y swapped", func(p image.Point) image.Point { p.X, p.Y = p.Y, p.X; return p }},
		{"transposed, with x and z swapped", func(p image.Point) image.Point { p.X, p.Z = p.Z, p.X; return p }},
		{"transposed, with y and z swapped", func(p image.Point) image.Point { p.Y, p.Z = p.Z, p.Y; return p }},
	} {
		found = append(found, suspect("flip", d.moved(flip.move, flip.move), "got is want %s", flip.text)...)
	}
	return best(found)
}

// shift looks for a move by whole texels, and failing that for one by a fraction.
func (d *diagnosis) shift() []Suspect {
	const farthest = 8
	if d.failing < 2 {
		return nil // One texel at the edge may always have moved out.
	}
	reach := image.Point{X: min(farthest, (d.size.X-1)/2), Y: min(farthest, (d.size.Y-1)/2)}
	moves := offsets(reach)
	if d.size.Z > 1 {
		moves = append(moves, offsets(image.Point{X: min(reach.X, 1), Y: min(reach.Y, 1), Z: min(2, (d.size.Z-1)/2)})...)
	}
	squaredLength := func(p image.Point) int { return p.X*p.X + p.Y*p.Y + p.Z*p.Z }
	slices.SortStableFunc(moves, func(a, b image.Point) int { return squaredLength(a) - squaredLength(b) })
	var whole []Suspect
	for _, move := range moves {
		left := d.moved(func(p image.Point) image.Point { return plus(p, negated(move)) }, func(p image.Point) image.Point { return plus(p, move) })
		if left > mostLeft {
			continue
		}
		hint := ""
		if move.Z == 0 && squaredLength(move) <= 8 && d.Want.Type.Axes() > 1 {
			hint = "; in an enlarged image, half a texel of the source can do that"
		}
		by := d.vector([3]float64{float64(move.X), float64(move.Y), float64(move.Z)})
		whole = best(append(whole, suspect("shift", left, "got is want shifted by %s%s", by, hint)...))
		if left <= exactLeft {
			break
		}
	}
	if whole != nil && whole[0].left < mostLeft/2 {
		return whole
	}
	if fraction := d.fractionalShift(); fraction != nil {
		return fraction
	}
	return whole
}

// vector writes a shift with as many axes as the level has.
func (d *diagnosis) vector(v [3]float64) string {
	axes := 1
	if d.size.Z > 1 {
		axes = 3
	} else if d.size.Y > 1 {
		axes = 2
	}
	words := make([]string, axes)
	for i := range words {
		words[i] = fmt.Sprint(math.Round(v[i]*20)/20 + 0) // Adding 0 drops the sign of a zero.
	}
	return "(" + strings.Join(words, ", ") + ") texels"
}

// pitch looks for one image's rows in the other's bytes, a wrong distance apart.
func (d *diagnosis) pitch() []Suspect {
	// A sparse difference fits many pitches.
	if 8*d.failing < volume(d.size) {
		return nil
	}
	return best(slices.Concat(
		d.pitchIn(d.got, func(s *sample) color { return s.want }, "got holds want's %ss %d bytes apart, but is described with a %[1]s pitch of %[3]d"),
		d.pitchIn(d.want, func(s *sample) color { return s.got }, "got's %ss were read from want's bytes with a %[1]s pitch of %[2]d, which should be %d")))
}

func (d *diagnosis) pitchIn(stored *side, other func(*sample) color, format string) (found []Suspect) {
	level, data := stored.levels[d.level], stored.img.Bytes()
	pixels, element := stored.codec.Group()
	// The first row is the same at every pitch, so the last ones are looked at first.
	samples := newSampleSet(slices.Clone(d.everywhere))
	slices.Reverse(samples.items)
	isFlat := variety(samples.items, func(a, b *sample) float64 { return d.distance(other(a), other(b)) }) < samples.error/10
	if pixels > 1 || isFlat {
		return nil
	}
	try := func(what string, rowPitch, slicePitch, pitch, described int) {
		// Past this, too few rows lie within the bytes.
		if pitch/4 > described {
			return
		}
		left := samples.left(func(s *sample) (float64, bool) {
			at := int64(level.Offset) + int64(s.Z)*int64(slicePitch) + int64(s.Y)*int64(rowPitch) + int64(s.X*element)
			if (s.X+1)*element > rowPitch || at+int64(element) > int64(len(data)) {
				return 0, false
			}
			return d.distance(other(s), stored.decode(data[at:], 0)), true
		})
		found = append(found, suspect("pitch", left, format, what, pitch, described)...)
	}
	step := element
	if element&(element-1) != 0 {
		step = 1 // Rows of RGB are padded to a multiple of 4 bytes.
	}
	for _, pitch := range likelyPitches(level.RowPitch, level.RowBytes, step, 256) {
		if d.size.Y > 1 && pitch <= math.MaxInt/d.size.Y {
			try("row", pitch, pitch*d.size.Y, pitch, level.RowPitch)
		}
	}
	for _, pitch := range likelyPitches(level.SlicePitch, level.RowPitch*d.size.Y, level.RowPitch, 8) {
		if d.size.Z > 1 {
			try("slice", level.RowPitch, pitch, pitch, level.SlicePitch)
		}
	}
	return found
}

// likelyPitches lists the pitches within so many steps of the tight one, and its alignments, but for the described one.
func likelyPitches(described, tight, step, steps int) []int {
	pitches := []int{tight, 2 * tight}
	for i := 1; i <= steps; i++ {
		pitches = append(pitches, tight+i*step, tight-i*step)
	}
	for alignment := 4; alignment <= 1<<16; alignment *= 2 {
		pitches = append(pitches, ceilDiv(tight, alignment)*alignment)
	}
	slices.Sort(pitches)
	return slices.DeleteFunc(slices.Compact(pitches), func(pitch int) bool { return pitch == described || pitch < max(tight/2, 1) })
}
