package texeldiff

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
)

// recolored returns what remains if got is want with f applied to each texel.
func (d *diagnosis) recolored(f func(color) color) float64 {
	return d.samples.left(func(s *sample) (float64, bool) { return d.distance(f(s.want), s.got), true })
}

// channelOrders lists the permutations of rgba but for that one. Those that move alpha come last.
var channelOrders = strings.Fields(`bgra grba rbga gbra brga argb abgr gbar bgar
	agbr rabg rgab ragb rbag grab gabr garb brag bagr barg arbg agrb abrg`)

func (d *diagnosis) channelOrder() []Suspect {
	var found []Suspect
	for _, order := range channelOrders {
		var from [4]int
		for i := range from {
			from[i] = strings.IndexByte(componentNames, order[i])
		}
		left := d.recolored(func(c color) color { return color{c[from[0]], c[from[1]], c[from[2]], c[from[3]]} })
		found = append(found, suspect("channel-order", left, "channels are swapped: got's rgba are want's %s", order)...)
	}
	return best(found)
}

func (d *diagnosis) srgb() []Suspect {
	if d.Want.Format.Class() != formats.ClassFloat || d.failing < 2 {
		return nil
	}
	curve := func(f func(float64) float64) float64 {
		return d.recolored(func(c color) color { return color{f(c[0]), f(c[1]), f(c[2]), c[3]} })
	}
	encoded := curve(func(v float64) float64 { return srgbCode(v) / 255 })
	decoded := curve(func(v float64) float64 {
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	})
	return best(slices.Concat(
		suspect("srgb", encoded, "got is want encoded as sRGB: a decoding is missing, or there is an encoding too many"),
		suspect("srgb", decoded, "got is want decoded from sRGB: an encoding is missing, or there is a decoding too many")))
}

func (d *diagnosis) premultiplied() []Suspect {
	if d.Want.Format.Class() != formats.ClassFloat || !d.rules[3].used || d.failing < 2 {
		return nil
	}
	multiply := func(c color) color { return color{c[0] * c[3], c[1] * c[3], c[2] * c[3], c[3]} }
	reverse := d.samples.left(func(s *sample) (float64, bool) { return d.distance(s.want, multiply(s.got)), true })
	return best(slices.Concat(
		suspect("premultiplied", d.recolored(multiply), "got's colors are multiplied by alpha, and want's are not"),
		suspect("premultiplied", reverse, "want's colors are multiplied by alpha, and got's are not")))
}

func (d *diagnosis) byteOrder() []Suspect {
	bits := d.got.codec.Channels()[0].Bits
	if bits != 16 && bits != 32 {
		return nil
	}
	swapped := func(s *sample) (float64, bool) {
		texel := slices.Clone(d.got.run(d.level, s.Point, 1))
		for channel := range slices.Chunk(texel, bits/8) {
			slices.Reverse(channel)
		}
		return d.distance(s.want, d.got.decode(texel, 0)), true
	}
	// A round float's bytes, reversed, are nearly 0.
	zero := d.got.decode(make([]byte, 16), 0)
	if !slices.ContainsFunc(d.failures, func(s sample) bool { return !sameColor(s.want, zero) }) {
		return nil
	}
	// Swapped floats are so far off that anything would seem to help, so only a close match counts.
	for i := range d.samples.items {
		if rest, _ := swapped(&d.samples.items[i]); rest > 1e-4*d.span*d.span {
			return nil
		}
	}
	return suspect("byte-order", d.samples.left(swapped), "the bytes of each channel are reversed: one file is big-endian")
}

// scale holds if got = gain·want + offset in each channel that differs. A gain of 0 is a channel that was not written.
func (d *diagnosis) scale() []Suspect {
	parts, left, isConstant := d.fitLines(d.samples)
	switch {
	case left <= mostLeft && isConstant && 2*d.failing > volume(d.size) && volume(d.size) > 1:
		return suspect("missing-channel", left, "all over got, %s: it was not written, or a format lacks it", text.List(parts))
	case d.failing < fewestToFit:
		return nil
	case left <= mostLeft && !isConstant:
		return suspect("scale", left, "got is scaled or offset: %s", strings.Join(parts, ", "))
	}
	// Where neither image was drawn on, an offset does not show.
	blank := d.got.decode(make([]byte, 16), 0)
	drawn := slices.DeleteFunc(slices.Clone(d.samples.items), func(s sample) bool { return s.want == blank && s.got == blank })
	if len(drawn) == len(d.samples.items) || len(drawn) < fewestToFit {
		return nil
	}
	parts, left, isConstant = d.fitLines(newSampleSet(drawn))
	if isConstant {
		return nil
	}
	return suspect("scale", left, "got is scaled or offset where it is not blank: %s", strings.Join(parts, ", "))
}

// fitLines fits a line to each component that differs, and describes them. isConstant is set if all are flat.
func (d *diagnosis) fitLines(set sampleSet) (parts []string, left float64, isConstant bool) {
	lines := [4]line{{gain: 1}, {gain: 1}, {gain: 1}, {gain: 1}}
	isConstant = true
	for i := range lines {
		if !slices.ContainsFunc(d.failures, func(s sample) bool { return !same(s.want[i], s.got[i]) }) {
			continue
		}
		first := set.items[0].got[i]
		lines[i] = line{offset: first}
		if slices.ContainsFunc(set.items, func(s sample) bool { return !same(first, s.got[i]) }) {
			isConstant = false
			lines[i] = fitLine(set.items, i)
			if !d.follows(set.items, i, lines[i]) {
				return nil, math.Inf(1), false
			}
		}
		parts = append(parts, fmt.Sprintf("%c is %v", componentNames[i], lines[i]))
	}
	left = set.left(func(s *sample) (rest float64, ok bool) {
		for i, l := range lines {
			rest += d.square(l.at(s.want[i]), s.got[i])
		}
		return rest, true
	})
	return parts, left, isConstant
}

type line struct{ gain, offset float64 }

func (l line) at(x float64) float64 {
	if l.gain == 0 {
		return l.offset // Also where x is NaN.
	}
	return l.gain*x + l.offset
}

func (l line) String() string {
	// A gain near 1 needs more digits to show at all.
	digits := 3
	if math.Abs(l.gain-1) < 0.05 {
		digits = 6
	}
	switch {
	case l.gain == 0:
		return fmt.Sprintf("%.4g", l.offset)
	case l.offset == 0:
		return fmt.Sprintf("%.*g·want", digits, l.gain)
	}
	return fmt.Sprintf("%.*g·want%+.3g", digits, l.gain, l.offset)
}

// fitLine fits a straight line through one component's samples, by least squares.
func fitLine(samples []sample, i int) line {
	var n, meanX, meanY, xx, xy float64
	for k := range samples {
		x, y := samples[k].want[i], samples[k].got[i]
		if !num.Finite(x) || !num.Finite(y) {
			continue
		}
		n++
		dx := x - meanX
		meanX += dx / n
		meanY += (y - meanY) / n
		xx += dx * (x - meanX)
		xy += dx * (y - meanY)
	}
	l := line{gain: 1}
	if xx > 0 {
		l.gain = xy / xx
	}
	if offset := meanY - l.gain*meanX; math.Abs(offset) >= 1e-6*math.Abs(meanY) {
		l.offset = offset
	}
	return l
}

// follows reports whether a line explains most of how one component of got varies. Where got is nearly flat,
// a flat line leaves little of the difference, and yet has nothing to do with want.
func (d *diagnosis) follows(samples []sample, i int, l line) bool {
	rest := 0.0
	for k := range samples {
		rest += d.square(samples[k].got[i], l.at(samples[k].want[i]))
	}
	return rest <= variety(samples, func(a, b *sample) float64 { return d.square(a.got[i], b.got[i]) })/8
}
