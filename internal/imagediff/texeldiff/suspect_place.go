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
func (q *inquiry) moved(from, to func(image.Point) image.Point) float64 {
	undo := func(s sample) (a, b color, ok bool) {
		p := from(s.Point)
		if !inside(q.size, p) {
			return a, b, false
		}
		return q.want.at(q.level, p), s.got, true
	}
	// Most guesses are wrong, and a few samples show that.
	const glance = 16
	var few []sample
	for i := range min(glance, len(q.samples)) {
		few = append(few, q.samples[i*len(q.samples)/min(glance, len(q.samples))])
	}
	if left := q.left(few, undo); left > 0.7 && !math.IsInf(left, 1) {
		return left
	}
	samples := slices.Clone(q.samples)
	for _, s := range q.samples {
		if p := to(s.Point); s.beyond && inside(q.size, p) {
			samples = append(samples, q.sample(p))
		}
	}
	return q.left(samples, undo)
}

func (q *inquiry) flips() []Suspect {
	last := plus(q.size, image.Point{X: -1, Y: -1, Z: -1})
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
		found = append(found, suspect("flip", q.moved(flip.move, flip.move), "got is want %s", flip.text)...)
	}
	return best(found)
}

// shift looks for a move by whole texels, and failing that for one by a fraction.
func (q *inquiry) shift() []Suspect {
	const farthest = 8
	if q.failing < 2 {
		return nil // One texel at the edge may always have moved out.
	}
	reach := image.Point{X: min(farthest, (q.size.X-1)/2), Y: min(farthest, (q.size.Y-1)/2)}
	moves := offsets(reach)
	if q.size.Z > 1 {
		moves = append(moves, offsets(image.Point{X: min(reach.X, 1), Y: min(reach.Y, 1), Z: min(2, (q.size.Z-1)/2)})...)
	}
	length := func(p image.Point) int { return p.X*p.X + p.Y*p.Y + p.Z*p.Z }
	slices.SortStableFunc(moves, func(a, b image.Point) int { return length(a) - length(b) })
	var whole []Suspect
	for _, move := range moves {
		left := q.moved(func(p image.Point) image.Point { return plus(p, negated(move)) }, func(p image.Point) image.Point { return plus(p, move) })
		hint := ""
		if move.Z == 0 && length(move) <= 8 && q.Want.Type.Axes() > 1 {
			hint = "; in an enlarged image, half a texel of the source can do that"
		}
		whole = append(whole, suspect("shift", left, "got is want shifted by %s%s", q.vector([3]float64{float64(move.X), float64(move.Y), float64(move.Z)}), hint)...)
		if left <= exactLeft {
			return whole[len(whole)-1:]
		}
	}
	if whole = best(whole); whole != nil && whole[0].left < mostLeft/2 {
		return whole
	}
	if fraction := q.fractionalShift(); fraction != nil {
		return fraction
	}
	return whole
}

// vector writes a shift with as many axes as the level has.
func (q *inquiry) vector(v [3]float64) string {
	axes := 1
	if q.size.Z > 1 {
		axes = 3
	} else if q.size.Y > 1 {
		axes = 2
	}
	words := make([]string, axes)
	for i := range words {
		words[i] = fmt.Sprint(math.Round(v[i]*20)/20 + 0) // Adding 0 drops the sign of a zero.
	}
	return "(" + strings.Join(words, ", ") + ") texels"
}

// pitch looks for one image's rows in the other's bytes, a wrong distance apart.
func (q *inquiry) pitch() []Suspect {
	// On samples drawn from all texels, since a sparse difference fits many pitches.
	samples := q.samples[min(q.failing, samplesPerKind):]
	if 8*q.failing < volume(q.size) {
		return nil
	}
	return best(slices.Concat(
		q.pitchIn(q.got, samples, func(s sample) color { return s.want }, "got holds want's %ss %d bytes apart, but is described with a %[1]s pitch of %[3]d"),
		q.pitchIn(q.want, samples, func(s sample) color { return s.got }, "got's %ss were read from want's bytes with a %[1]s pitch of %[2]d, which should be %d")))
}

func (q *inquiry) pitchIn(stored *side, samples []sample, other func(sample) color, format string) (found []Suspect) {
	level, data := stored.levels[q.level], stored.img.Bytes()
	pixels, element := stored.codec.Group()
	// A flat image is the same at every pitch.
	var variety, before float64
	for i, s := range samples {
		variety += q.distance(other(s), other(samples[(i+len(samples)/3)%len(samples)]))
		before += q.distance(s.want, s.got)
	}
	if pixels > 1 || variety < before/10 {
		return nil
	}
	try := func(what string, rowPitch, slicePitch, pitch, described int) {
		undo := func(s sample) (a, b color, ok bool) {
			at := int64(level.Offset) + int64(s.Z)*int64(slicePitch) + int64(s.Y)*int64(rowPitch) + int64(s.X*element)
			if (s.X+1)*element > rowPitch || at+int64(element) > int64(len(data)) {
				return a, b, false
			}
			return other(s), stored.decode(data[at:], 0), true
		}
		// Samples rise with the address, and the first third must be covered.
		var few []sample
		for i := 1; i <= 8; i++ {
			few = append(few, samples[i*(len(samples)-1)/24])
		}
		if left := q.left(few, undo); left <= 0.7 || math.IsInf(left, 1) && len(samples) < samplesPerKind || what == "slice" {
			found = append(found, suspect("pitch", q.left(samples, undo), format, what, pitch, described)...)
		}
	}
	step := element
	if element&(element-1) != 0 {
		step = 1 // Rows of RGB are padded to a multiple of 4 bytes.
	}
	for _, pitch := range likelyPitches(level.RowPitch, level.RowBytes, step, 256) {
		if q.size.Y > 1 && pitch <= math.MaxInt/q.size.Y {
			try("row", pitch, pitch*q.size.Y, pitch, level.RowPitch)
		}
	}
	for _, pitch := range likelyPitches(level.SlicePitch, level.RowPitch*q.size.Y, level.RowPitch, 8) {
		if q.size.Z > 1 {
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
