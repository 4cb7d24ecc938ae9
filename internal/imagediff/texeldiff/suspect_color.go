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
func (q *inquiry) recolored(f func(color) color) float64 {
	return q.left(q.samples, func(s sample) (a, b color, ok bool) { return f(s.want), s.got, true })
}

func (q *inquiry) channelOrder() []Suspect {
	var found []Suspect
	// Counting up tries the orders that move alpha last.
	for n := range 256 {
		from := [4]int{n & 3, (n>>2 + 1) & 3, (n>>4 + 2) & 3, (n>>6 + 3) & 3}
		if n == 0 || 1<<from[0]|1<<from[1]|1<<from[2]|1<<from[3] != 0b1111 {
			continue
		}
		var order string
		for _, i := range from {
			order += componentNames[i : i+1]
		}
		left := q.recolored(func(c color) color { return color{c[from[0]], c[from[1]], c[from[2]], c[from[3]]} })
		found = append(found, suspect("channel-order", left, "channels are swapped: got's rgba are want's %s", order)...)
	}
	return best(found)
}

func (q *inquiry) srgb() []Suspect {
	if q.Want.Format.Class() != formats.ClassFloat || q.failing < 2 {
		return nil
	}
	curve := func(f func(float64) float64) float64 {
		return q.recolored(func(c color) color { return color{f(c[0]), f(c[1]), f(c[2]), c[3]} })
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

func (q *inquiry) premultiplied() []Suspect {
	if q.Want.Format.Class() != formats.ClassFloat || !q.rules[3].used || q.failing < 2 {
		return nil
	}
	multiply := func(c color) color { return color{c[0] * c[3], c[1] * c[3], c[2] * c[3], c[3]} }
	reverse := q.left(q.samples, func(s sample) (a, b color, ok bool) { return s.want, multiply(s.got), true })
	return best(slices.Concat(
		suspect("premultiplied", q.recolored(multiply), "got's colors are multiplied by alpha, and want's are not"),
		suspect("premultiplied", reverse, "want's colors are multiplied by alpha, and got's are not")))
}

func (q *inquiry) byteOrder() []Suspect {
	word := q.got.codec.Channels()[0].Bits / 8
	if bits := q.got.codec.Channels()[0].Bits; bits != 16 && bits != 32 {
		return nil
	}
	swapped := func(s sample) (a, b color, ok bool) {
		texel := slices.Clone(q.got.run(q.level, s.Point, 1))
		for channel := range slices.Chunk(texel, word) {
			slices.Reverse(channel)
		}
		return s.want, q.got.decode(texel, 0), true
	}
	// A round float's bytes, reversed, are nearly 0.
	if !slices.ContainsFunc(q.samples, func(s sample) bool { return s.beyond && q.distance(s.want, q.got.decode(make([]byte, 16), 0)) > 0 }) {
		return nil
	}
	// Swapped floats are so far off that anything would seem to help, so only a close match counts.
	for _, s := range q.samples {
		if a, b, _ := swapped(s); q.distance(a, b) > 1e-4*q.span*q.span {
			return nil
		}
	}
	return suspect("byte-order", q.left(q.samples, swapped), "the bytes of each channel are reversed: one file is big-endian")
}

// scale fits got = gain·want + offset in each channel that differs. A gain of 0 is a channel that was not written.
func (q *inquiry) scale() []Suspect {
	gain, offset, constant := color{1, 1, 1, 1}, color{}, true
	var parts []string
	for i := range gain {
		if !slices.ContainsFunc(q.samples, func(s sample) bool { return s.beyond && q.square(s.want[i], s.got[i]) > 0 }) {
			continue
		}
		name, first := componentNames[i:i+1], q.samples[0].got[i]
		if !slices.ContainsFunc(q.samples, func(s sample) bool { return q.square(first, s.got[i]) > 0 }) {
			gain[i], offset[i] = 0, first
			parts = append(parts, fmt.Sprintf("%s is %.4g", name, first))
			continue
		}
		constant = false
		if gain[i], offset[i] = q.line(i); !q.follows(i, gain[i], offset[i]) {
			return nil
		}
		parts = append(parts, fmt.Sprintf("%s is %.3g·want%+.3g", name, gain[i], offset[i]))
	}
	left := q.recolored(func(c color) color {
		for i := range c {
			if c[i] = c[i]*gain[i] + offset[i]; gain[i] == 0 {
				c[i] = offset[i]
			}
		}
		return c
	})
	switch {
	case constant && 2*q.failing > volume(q.size) && volume(q.size) > 1:
		return suspect("missing-channel", left, "all over got, %s: it was not written, or a format lacks it", text.List(parts))
	case constant || q.failing < fewestToFit:
		return nil
	}
	return suspect("scale", left, "got is scaled or offset: %s", strings.Join(parts, ", "))
}

// line fits a straight line through one component's samples, by least squares.
func (q *inquiry) line(i int) (gain, offset float64) {
	var n, meanX, meanY, xx, xy float64
	for _, s := range q.samples {
		if x, y := s.want[i], s.got[i]; num.Finite(x) && num.Finite(y) {
			n++
			dx := x - meanX
			meanX, meanY = meanX+dx/n, meanY+(y-meanY)/n
			xx, xy = xx+dx*(x-meanX), xy+dx*(y-meanY)
		}
	}
	if gain = 1; xx > 0 {
		gain = xy / xx
	}
	if offset = meanY - gain*meanX; math.Abs(offset) < 1e-6*math.Abs(meanY) {
		offset = 0
	}
	return gain, offset
}

// follows reports whether a line explains most of how one component of got varies. Where got is nearly flat,
// a flat line leaves little of the difference, and yet has nothing to do with want.
func (q *inquiry) follows(i int, gain, offset float64) bool {
	var variety, rest float64
	for k, s := range q.samples {
		variety += q.square(s.got[i], q.samples[(k+len(q.samples)/3)%len(q.samples)].got[i])
		rest += q.square(s.got[i], gain*s.want[i]+offset)
	}
	return rest <= variety/8
}
