package judge

import (
	"math"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// The rules under which an access has no defined answer.
const (
	ruleLinearInteger    = "U2: an integer image is read with a LINEAR filter"
	ruleIntegerCoords    = "U3: integer coordinates need an unnormalized NEAREST sampler that does not repeat"
	ruleUnnormalized     = "U4: REPEAT and MIRRORED_REPEAT need normalized coordinates"
	ruleOutsideNone      = "U5: under addressing mode NONE a tap with some weight lies outside the image"
	ruleNonFiniteCoord   = "U6: a coordinate is NaN or infinite, before or after scaling"
	ruleZeroDirection    = "U6: a cube's direction is zero"
	ruleNonFiniteTap     = "U7: a filter blends a NaN or infinite texel"
	ruleOutsideFetch     = "U8: a samplerless read lies outside the image"
	ruleOutsideWrite     = "U9: a write lies outside the image"
	ruleUnnormalizedMip  = "U10: a read with a level of detail needs normalized coordinates"
	ruleUnnormalizedBase = "U10: a sampler for a mipmapped image needs normalized coordinates"
	ruleHalfOfFloat      = "U1: read_imageh reads a FLOAT image"
	ruleEmbeddedLinear   = "U24: an embedded device before OpenCL 2.0 need not filter FLOAT or HALF_FLOAT"
	ruleWrongAccess      = "U13: a kernel reads a WRITE_ONLY image or writes a READ_ONLY one"
	ruleDirectionRange   = "I3: a cube's direction or its reciprocal is denormal, so the device may flush it to zero"
	ruleHugeCoord        = "I8: a coordinate does not fit a 32-bit integer, so the device chooses the result"
)

// undefinedSampler returns the rule that every read of the case breaks, or "".
func undefinedSampler(c *cases.Case) string {
	if c.Image.Flags&device.WriteOnly != 0 {
		return ruleWrongAccess
	}
	channelType := c.Image.Format.Type
	if c.Half && channelType == formats.Float {
		return ruleHalfOfFloat
	}
	if c.Sampler == nil {
		return ""
	}
	oldEmbedded := c.Standard.Profile == cases.EmbeddedProfile && 0 < c.Standard.Version && c.Standard.Version < 20
	s := c.Sampler
	repeats := s.Addressing == sampler.Repeat || s.Addressing == sampler.MirroredRepeat
	mipmapped := c.LODs != nil || c.Gradients != nil
	switch {
	case c.Image.Format.Class() != formats.ClassFloat && (s.Filter == sampler.Linear || mipmapped && s.MipFilter == sampler.Linear):
		return ruleLinearInteger
	case c.IntCoords != nil && (s.Normalized || s.Filter == sampler.Linear || repeats):
		return ruleIntegerCoords
	case oldEmbedded && s.Filter == sampler.Linear && (channelType == formats.Float || channelType == formats.HalfFloat):
		return ruleEmbeddedLinear
	case s.Normalized || c.Image.Type.IsCube():
		return ""
	case repeats:
		return ruleUnnormalized
	case mipmapped:
		return ruleUnnormalizedMip
	case c.Image.MipLevels > 1:
		return ruleUnnormalizedBase
	}
	return ""
}

// isNewRule reports whether a read that is undefined by the rule is [Result.Relaxed].
func isNewRule(rule string) bool { return rule == ruleUnnormalizedBase || rule == ruleEmbeddedLinear }

// undefinedInput returns the rule that read i breaks whatever its taps are, or "".
func (j *readJudge) undefinedInput(i int) string {
	c := j.c
	switch {
	case j.undefinedAlways != "":
		return j.undefinedAlways
	case c.Sampler == nil && !j.texels.levels[0].Contains(c.Image.Type.Point(c.IntCoords[i])):
		return ruleOutsideFetch
	case c.IntCoords != nil:
		return ""
	case c.LODs != nil && !num.Finite(c.LODs[i]),
		c.Gradients != nil && (!finite(c.Gradients[i][0][:]) || !finite(c.Gradients[i][1][:])):
		return ruleNonFiniteCoord
	}

	coord := c.Coords[i]
	if j.cube && coord[0] == 0 && coord[1] == 0 && coord[2] == 0 {
		return ruleZeroDirection
	}
	size := j.texels.levels[0].Size
	rule := ""
	for k, v := range coord[:j.coords] {
		layer := j.layers > 0 && k == j.layerCoord
		reduced := !layer && (j.cube || j.mode == sampler.Repeat || j.mode == sampler.MirroredRepeat)
		if !layer && !reduced && j.normalized {
			v *= float32([...]int{size.X, size.Y, size.Z}[k])
		}
		if !num.Finite(v) {
			return ruleNonFiniteCoord
		}
		if !reduced && (v < math.MinInt32 || v >= -math.MinInt32) {
			rule = ruleHugeCoord
		}
	}
	if j.cube && !(vector{float64(coord[0]), float64(coord[1]), float64(coord[2])}).divisible() {
		return ruleDirectionRange
	}
	return rule
}

func finite(values []float32) bool {
	for _, v := range values {
		if !num.Finite(v) {
			return false
		}
	}
	return true
}
