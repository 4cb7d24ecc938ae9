package device

import (
	"fmt"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/sampler"
)

// useSampler checks what every read through a sampler must obey.
func (c *checker) useSampler(s *sampler.Sampler, mipmapped bool) {
	t, call, describe := c.now.on.desc.Type, c.now.call, func() string { return "the sampler is " + s.String() }
	// A direction is not scaled, so for a cube it does not matter what the sampler says.
	normalized := s.Normalized || t.IsCube()
	if normalized {
		c.use(sampledNormalized)
	} else {
		c.use(sampledUnnormalized)
	}
	if t == image.Type1DBuffer {
		c.flag(RuleUnsupported, func() string { return "a 1d_buffer image is read with no sampler" })
	}
	if call.class != formats.ClassFloat && (s.Filter == sampler.Linear || mipmapped && s.MipFilter == sampler.Linear) {
		c.flag(RuleLinearInteger, describe)
	}
	if mipmapped && !normalized {
		c.flag(RuleUnnormalizedMip, describe)
	}
	switch repeats := s.Addressing == sampler.Repeat || s.Addressing == sampler.MirroredRepeat; {
	case call.coords == integerCoords && (s.Normalized || repeats || s.Filter == sampler.Linear):
		c.flag(RuleIntegerCoords, describe)
	case repeats && !normalized:
		c.flag(RuleRepeat, describe)
	}
}

func (c *checker) sampledAt(t *texture, p Pos) {
	c.now.pos = p
	c.useSampler(&t.sampler, false)
	if t.sampler.Addressing == sampler.None || c.now.on.store.blanks.any() {
		c.taps = append(c.taps[:0], t.reference.TraceInt(p.array()))
		c.checkTaps(t, false)
	}
}

func (c *checker) sampled(t *texture, coord *sampler.Coord, lod *detail, result *formats.Color) {
	b, s := c.now.on, &t.sampler
	c.now.coord = *coord
	c.useSampler(s, lod != nil)
	if why := b.notFinite(s, coord, lod); why != "" {
		c.flag(RuleNonFiniteCoord, func() string { return why })
		return
	}
	floats := b.desc.Format.Type == formats.Float || b.desc.Format.Type == formats.HalfFloat
	blends := floats && (s.Filter == sampler.Linear || lod != nil && s.MipFilter == sampler.Linear)
	// In the reference's arithmetic, a tap that is not finite spoils the result whatever its weight.
	suspect := blends && (t.reference != t.Texture || !finiteColor(result))
	if !suspect && s.Addressing != sampler.None && !b.store.blanks.any() {
		return
	}
	var level sampler.LOD
	if lod != nil {
		level = lod.LOD
	}
	_, c.taps = t.reference.Trace(c.taps[:0], *coord, level)
	c.checkTaps(t, blends)
}

// notFinite says which of a read's numbers is NaN or infinite, or returns "".
func (b *binding) notFinite(s *sampler.Sampler, coord *sampler.Coord, lod *detail) string {
	t, size := b.desc.Type, &b.levels[0].Size
	axes := t.Axes()
	switch {
	case !allFinite(coord[:t.Coords()]):
		return "a coordinate is NaN or infinite"
	case t.IsCube() && coord[0] == 0 && coord[1] == 0 && coord[2] == 0:
		return "the direction is zero"
	case t.IsCube():
		axes = 3
	case s.Normalized && s.Addressing != sampler.Repeat && s.Addressing != sampler.MirroredRepeat:
		if scaled := [...]float32{coord[0] * float32(size.X), coord[1] * float32(size.Y), coord[2] * float32(size.Z)}; !allFinite(scaled[:axes]) {
			return "a coordinate is infinite once it is scaled to texels"
		}
	}
	if lod != nil && (!allFinite(lod.given[0][:axes]) || !allFinite(lod.given[1][:axes])) {
		return "the level of detail or a gradient is NaN or infinite"
	}
	return ""
}

func allFinite(values []float32) bool {
	for _, v := range values {
		if !num.Finite(v) {
			return false
		}
	}
	return true
}

func finiteColor(c *formats.Color) bool {
	values := c.Floats()
	return allFinite(values[:])
}

// checkTaps counts each rule once for a read. blends is set if its taps are floats that are blended.
func (c *checker) checkTaps(t *texture, blends bool) {
	b := c.now.on
	var outside, spoiled, blank *sampler.Tap
	for i := range slices.Backward(c.taps) {
		switch tap := &c.taps[i]; {
		case tap.Kind == sampler.TapBorder && t.sampler.Addressing == sampler.None && (outside == nil || tap.Weight != 0 || outside.Weight == 0):
			outside = tap
		case tap.Kind != sampler.TapTexel:
		// A float that was never written may be a NaN, which no weight cancels.
		case (tap.Weight != 0 || blends) && b.isBlank(b.levels[tap.Level].Row(tap.Point.Y, tap.Point.Z), tap.Point.X):
			blank = tap
		case blends && !finiteColor(&tap.Color):
			spoiled = tap
		}
	}
	if outside != nil {
		c.flag(RuleAddressNone, func() string { return b.describeTap(outside) + " lies outside the image" })
	}
	if spoiled != nil {
		c.flag(RuleNonFiniteTexel, func() string { return fmt.Sprintf("%s holds %v", b.describeTap(spoiled), spoiled.Color.Floats()) })
	}
	if blank != nil {
		c.flag(RuleNeverWritten, func() string { return "nothing has written " + b.describeTap(blank) })
	}
}

func (b *binding) describeTap(tap *sampler.Tap) string {
	at := Pos(tap.Point)
	if b.desc.Type == image.Type1DArray {
		at.Y = at.Z
	}
	words := "the tap at " + formatCoords(intCoords(at, b.desc.Type))
	if len(b.levels) > 1 {
		words += fmt.Sprintf(" of level %d", tap.Level)
	}
	return fmt.Sprintf("%s with weight %g", words, tap.Weight)
}

// isBlank reports whether any of a texel was never written.
func (b *binding) isBlank(row, x int) bool {
	group, size := b.codec.Group()
	if b.packed {
		return b.store.blanks.touches(row+x/group*size+x%group, 1) // A RAW pixel's high bits.
	}
	return b.store.blanks.touches(row+x*size, size)
}
