package sanitize

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/sampler"
)

// Texture is an image bound to a sampler.
type Texture struct {
	Sampler sampler.Sampler
	// Reference shows the taps of the specification, whatever the profile's arithmetic. Exact is
	// set if the reads have that arithmetic too, in which a tap that is not finite spoils the result
	// whatever its weight.
	Reference *sampler.Texture
	Exact     bool
}

// Detail is a read's level of detail.
type Detail struct {
	sampler.LOD
	given [2]sampler.Coord
}

// AtLevel is [sampler.AtLevel].
func AtLevel(lod float32) Detail { return Detail{sampler.AtLevel(lod), [2]sampler.Coord{{lod}}} }

// ByGradients is [sampler.Gradients].
func ByGradients(dx, dy sampler.Coord) Detail {
	return Detail{sampler.Gradients(dx, dy), [2]sampler.Coord{dx, dy}}
}

func repeats(s *sampler.Sampler) bool {
	return s.Addressing == sampler.Repeat || s.Addressing == sampler.MirroredRepeat
}

// filters reports whether a read blends texels or levels.
func filters(s *sampler.Sampler, withLevel bool) bool {
	return s.Filter == sampler.Linear || withLevel && s.MipFilter == sampler.Linear
}

// blendsFloats reports whether a read blends texels that may be NaN or infinite.
func (g *geometry) blendsFloats(s *sampler.Sampler, withLevel bool) bool {
	return (g.desc.Format.Type == formats.Float || g.desc.Format.Type == formats.HalfFloat) && filters(s, withLevel)
}

// useSampler checks what n reads through a sampler must obey, whatever their coordinates.
func (c *Checker) useSampler(s *sampler.Sampler, withLevel bool, n int) {
	b, call := c.now.on, c.now.call
	describe := func() string { return "the sampler is " + s.String() }
	// A direction is not scaled, so for a cube it does not matter what the sampler says.
	normalized := s.Normalized || b.desc.Type.IsCube()
	if normalized {
		c.use(sampledNormalized, n)
	} else {
		c.use(sampledUnnormalized, n)
	}
	if b.desc.Type == image.Type1DBuffer {
		c.flagAll(Unsupported, n, func() string { return "a 1d_buffer image is read with no sampler" })
	}
	if call.Class != formats.ClassFloat && filters(s, withLevel) {
		c.flagAll(LinearInteger, n, describe)
	}
	if !normalized && (withLevel || len(b.levels) > 1) {
		c.flagAll(UnnormalizedMip, n, describe)
	}
	switch {
	case call.Coords == IntegerCoordinates && (s.Normalized || repeats(s) || s.Filter == sampler.Linear):
		c.flagAll(IntegerCoords, n, describe)
	case repeats(s) && !normalized:
		c.flagAll(Repeat, n, describe)
	}
}

// checkPos checks where the current access, a read with integer coordinates, falls.
func (c *Checker) checkPos(t *Texture) {
	if t.Sampler.Addressing == sampler.None || c.now.on.Blanks.Any() {
		c.taps = append(c.taps[:0], t.Reference.TraceInt(c.now.pos))
		c.checkTaps(t, false)
	}
}

// checkCoord is checkPos for float coordinates. finite is set if its taps surely are.
func (c *Checker) checkCoord(t *Texture, lod *Detail, finite bool) {
	b, s := c.now.on, &t.Sampler
	if why := b.notFinite(s, &c.now.coord, lod); why != "" {
		c.flag(NonFiniteCoord, func() string { return why })
		return
	}
	blends := b.blendsFloats(s, lod != nil)
	maySpoil := blends && !finite
	if !maySpoil && s.Addressing != sampler.None && !b.Blanks.Any() {
		return
	}
	var level sampler.LOD
	if lod != nil {
		level = lod.LOD
	}
	_, c.taps = t.Reference.Trace(c.taps[:0], c.now.coord, level)
	c.checkTaps(t, blends)
}

// notFinite says which of a read's numbers is NaN or infinite, or returns "".
func (g *geometry) notFinite(s *sampler.Sampler, coord *sampler.Coord, lod *Detail) string {
	t, size := g.desc.Type, &g.levels[0].Size
	axes := t.Axes()
	switch {
	case !allFinite(coord[:t.Coords()]):
		return "a coordinate is NaN or infinite"
	case t.IsCube() && coord[0] == 0 && coord[1] == 0 && coord[2] == 0:
		return "the direction is zero"
	case t.IsCube():
		axes = 3
	case s.Normalized && !repeats(s):
		scaled := [...]float32{coord[0] * float32(size.X), coord[1] * float32(size.Y), coord[2] * float32(size.Z)}
		if !allFinite(scaled[:axes]) {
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

// scanFinite looks at every word of an image of floats or halves, padding included.
func (o *Object) scanFinite() bool {
	// Adding one to an exponent of all ones carries into the sign.
	exponents, ones := uint64(0x7F800000_7F800000), uint64(0x00800000_00800000)
	if o.desc.Format.Type == formats.HalfFloat {
		exponents, ones = 0x7C00_7C00_7C00_7C00, 0x0400_0400_0400_0400
	}
	var carries uint64
	data := o.Data
	for ; len(data) >= 8; data = data[8:] {
		carries |= binary.LittleEndian.Uint64(data)&exponents + ones
	}
	var tail [8]byte
	copy(tail[:], data)
	carries |= binary.LittleEndian.Uint64(tail[:])&exponents + ones
	return carries&^exponents == 0
}

// checkTaps counts each rule once for a read. blends is set if its taps are floats that are blended.
func (c *Checker) checkTaps(t *Texture, blends bool) {
	b := c.now.on
	var outside, spoiled, blank *sampler.Tap
	for i := range slices.Backward(c.taps) {
		tap := &c.taps[i]
		unit, _ := b.unit(tap.Point, tap.Level)
		// A float that was never written may be a NaN, which no weight cancels.
		counts := tap.Weight != 0 || blends
		switch {
		case tap.Kind == sampler.TapBorder && t.Sampler.Addressing == sampler.None:
			if outside == nil || tap.Weight != 0 || outside.Weight == 0 {
				outside = tap
			}
		case tap.Kind != sampler.TapTexel:
		case counts && b.isBlank(unit):
			blank = tap
		case blends && !finiteColor(&tap.Color):
			spoiled = tap
		}
	}
	if outside != nil {
		rule := AddressNone
		if outside.Weight == 0 {
			rule = WeightlessTap
		}
		c.flag(rule, func() string { return b.describeTap(outside) + " lies outside the image" })
	}
	if spoiled != nil {
		c.flag(NonFiniteTexel, func() string { return fmt.Sprintf("%s holds %v", b.describeTap(spoiled), spoiled.Color.Floats()) })
	}
	if blank != nil {
		c.flag(NeverWritten, func() string { return "nothing has written " + b.describeTap(blank) })
	}
}

func (g *geometry) describeTap(tap *sampler.Tap) string {
	words := "the tap at " + formatPoint(tap.Point, g.desc.Type)
	if len(g.levels) > 1 {
		words += fmt.Sprintf(" of level %d", tap.Level)
	}
	return fmt.Sprintf("%s with weight %g", words, tap.Weight)
}
