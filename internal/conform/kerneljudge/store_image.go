package kerneljudge

import (
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/sanitize"
)

// texels is the store of an image. The memories that it is given are tight.
type texels struct {
	layout *image.Layout
	codec  *formats.Codec
	// bytes is the size of a texel, or 0 if texels share bytes.
	bytes    int
	isFloat  bool
	channels []formats.Channel
	// slots has the place of each channel's component among the stored ones.
	slots      []int
	components int
}

func newTexels(tight *image.Image, components []int) *texels {
	layout := tight.Layout()
	t := &texels{
		layout: layout, codec: layout.Codec(), channels: layout.Codec().Channels(), components: len(components),
		isFloat: tight.Format().Class() == formats.ClassFloat,
	}
	if pixels, bytes := t.codec.Group(); pixels == 1 {
		t.bytes = bytes
	}
	for _, ch := range t.channels {
		t.slots = append(t.slots, slices.Index(components, ch.Component))
	}
	return t
}

// locate returns the level and the place of a cell.
func (t *texels) locate(cell int) (level int, p image.Point) {
	for ; ; level++ {
		size := t.layout.Level(level).Size
		p = image.Point{X: cell % size.X, Y: cell / size.X % size.Y, Z: cell / size.X / size.Y}
		if p.Z < size.Z {
			return level, p
		}
		cell -= size.X * size.Y * size.Z
	}
}

func (t *texels) codes(m memory, cell int) formats.Codes {
	if t.bytes != 0 {
		return t.codec.Codes(m.Image.Bytes(), cell)
	}
	i, p := t.locate(cell)
	level := t.layout.Level(i)
	return t.codec.Codes(m.Image.Bytes()[level.Row(p.Y, p.Z):], p.X)
}

func (t *texels) equal(a, b memory, cell, end int) int {
	if t.bytes == 0 {
		return 0
	}
	return commonPrefix(a.Image.Bytes()[cell*t.bytes:end*t.bytes], b.Image.Bytes()[cell*t.bytes:]) / t.bytes
}

func (t *texels) width(*written, int) int { return 1 }

func (t *texels) compare(readings []reading, got memory, w *written, cell int) []reading {
	gotCodes, wantCodes := t.codes(got, cell), t.codes(w.memory, cell)
	for i := range t.channels {
		ch := &t.channels[i]
		gotCode, wantCode := gotCodes[ch.Component], wantCodes[ch.Component]
		if gotCode == wantCode {
			continue
		}
		readings = append(readings, reading{})
		r := &readings[len(readings)-1]
		r.component, r.got, r.want = ch.Component, number(ch, gotCode), number(ch, wantCode)
		if w.writers != nil && w.writers[cell] != 0 {
			entry := cell*t.components + t.slots[i]
			r.allowed, r.radius = t.allowed(ch, view[uint32](w.centers)[entry], view[uint32](w.radii)[entry])
		} else {
			r.allowed = judge.Range{Lo: r.want, Hi: r.want}
		}
		r.inside = r.admits()
		if ch.Encoding == formats.EncodingFloat || ch.Encoding == formats.EncodingHalf {
			r.digits = 32
		}
	}
	return readings
}

func number(ch *formats.Channel, code uint32) float64 {
	switch ch.Encoding {
	case formats.EncodingFloat:
		return float64(math.Float32frombits(code))
	case formats.EncodingHalf:
		return float64(num.FromHalf(uint16(code)))
	}
	return float64(ch.Integer(code))
}

// allowed returns what a channel may hold, from the entries of its component in the planes.
func (t *texels) allowed(ch *formats.Channel, center, radius uint32) (judge.Range, float64) {
	if !t.isFloat {
		allowed := judge.Range{Lo: judge.Stored(*ch, center).Lo, Hi: judge.Stored(*ch, center+radius).Hi}
		if allowed.Lo > allowed.Hi {
			return allowed, math.Inf(1)
		}
		return allowed, (allowed.Hi - allowed.Lo) / 2
	}
	c, r := math.Float32frombits(center), math.Float32frombits(radius)
	if ch.Encoding == formats.EncodingFloat {
		return floatRange(c, r), float64(r)
	}
	allowed := judge.Range{Lo: judge.Stored(*ch, math.Float32bits(c-r)).Lo, Hi: judge.Stored(*ch, math.Float32bits(c+r)).Hi}
	if ch.Encoding != formats.EncodingHalf && !num.Finite(c) {
		return allowed, math.Inf(1) // The device chooses what that stores.
	}
	return allowed, float64(r)
}

// floatRange admits a flushed denormal too, and the last bit of one.
func floatRange(center, radius float32) judge.Range {
	slack := float64(radius)
	if radius != 0 || max(center, -center) < num.MinNormal && center != 0 {
		slack += num.MinNormal
	}
	return judge.Range{Lo: float64(float32(float64(center) - slack)), Hi: float64(float32(float64(center) + slack))}
}

func (t *texels) measure(s *spectrum, w *written, from, to int, scale float64) {
	from, to = from*t.components, to*t.components
	centers, radii := view[uint32](w.centers)[from:to], view[uint32](w.radii)[from:to]
	if !t.isFloat {
		for i, center := range centers {
			s.add(min(math.Abs(float64(int32(center))), float64(t.channels[0].Max())), float64(radii[i]), scale)
		}
		return
	}
	most := ^uint32(0)
	if e := t.channels[0].Encoding; e != formats.EncodingFloat && e != formats.EncodingHalf {
		most = math.Float32bits(1)
	}
	for i, center := range centers {
		s.add(float64(math.Float32frombits(min(center&^signBit, most))), float64(math.Float32frombits(radii[i])), scale)
	}
}

func (t *texels) tolerance(s *spectrum) Tolerance {
	// A store may be 0.6 of a code off, and the reference's own is 0.5. sRGB is steepest at black.
	const stores, steepest = 0.6 + 0.5, 12.92
	top, radius := 0.0, s.widestBelow(bands)
	for _, ch := range t.channels {
		top = max(top, float64(ch.Max()))
	}
	switch t.channels[0].Encoding {
	case formats.EncodingFloat:
		return s.tolerance(0)
	case formats.EncodingHalf:
		const step, flushed = 0x1p-10, 0x1p-14
		tolerance := s.tolerance(step)
		tolerance.Limit += flushed
		return tolerance
	case formats.EncodingSRGB:
		return Tolerance{Limit: math.Floor(radius*steepest*top + stores), Codes: true}
	case formats.EncodingUnorm, formats.EncodingSnorm:
		return Tolerance{Limit: math.Floor(radius*top + stores), Codes: true}
	}
	return Tolerance{Limit: radius, Codes: true}
}

func (t *texels) where(cell, component int) string {
	level, p := t.locate(cell)
	kind := t.layout.Descriptor().Type
	coords := [3]int{p.X, p.Y, p.Z}
	if kind == image.Type1DArray {
		coords[1] = p.Z
	}
	where := "texel " + sanitize.FormatCoords(sanitize.IntCoords(coords, kind))
	if t.layout.Levels() > 1 {
		where += fmt.Sprintf(" of level %d", level)
	}
	return where + ", " + judge.ComponentName(component)
}
