package judge

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
)

// ctsSRGBBound is in codes, and the tests apply it to alpha too, on alpha's scale of 0 to 1.
const ctsSRGBBound = 0.6

// ctsLinear3DOffset is a second try, in texels along z, that a loop bound in the tests gives to
// normalized linear reads of 3D images.
const ctsLinear3DOffset = 0.1

// ctsRange returns what the Khronos conformance tests, in their ordinary builds, accept for one
// component of a read whose reference lies in blend and whose taps span hull.
func (j *readJudge) ctsRange(blend, hull Range, component int) Range {
	format := j.c.Image.Format
	if format.Class() != formats.ClassFloat {
		return blend
	}
	if j.texels.channels[0].Encoding == formats.EncodingSRGB {
		if component == 3 {
			return Range{blend.Lo - ctsSRGBBound, blend.Hi + ctsSRGBBound}
		}
		return Range{srgbDecode(SRGBCode(blend.Lo) - ctsSRGBBound), srgbDecode(SRGBCode(blend.Hi) + ctsSRGBBound)}
	}

	relative := 0x1p-7 + 2*epsilon
	switch floats := format.Type == formats.Float || format.Type == formats.HalfFloat; {
	case j.exact && floats:
		relative = 2 * epsilon
	case j.exact:
		relative = 4 * epsilon
	}
	largest := max(hull.Hi, -hull.Lo)
	if !num.Finite(largest) {
		return blend
	}
	slack := max(relative*largest, num.MinNormal)
	if j.linear {
		slack = max(slack, ctsAbsolute(format))
	}
	if format.Type == formats.Float {
		slack += 4 * num.MinNormal // The tests try again with denormals flushed.
	}
	return Range{blend.Lo - slack, blend.Hi + slack}
}

// ctsAbsolute returns the absolute error that the tests allow a linear read.
func ctsAbsolute(format formats.Format) float64 {
	switch format.Type {
	case formats.Float, formats.HalfFloat, formats.UnormInt101010, formats.UnormInt101010A2, formats.UnormIntA2101010:
		return 0
	}
	codec, _ := format.Codec() // The case is valid.
	return 1 / float64(codec.Channels()[0].Max())
}
