package judge

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// ComponentName returns "red", "green", "blue" or "alpha".
func ComponentName(k int) string { return [...]string{"red", "green", "blue", "alpha"}[k] }

// explain repeats the search for read i, and puts what it finds into words.
func (j *readJudge) explain(i int, got formats.Color) Sample {
	s := search{readJudge: j, explaining: true}
	sample := Sample{Index: i, Verdict: s.verdict(i, got), What: j.describe(i), Got: FormatColor(got, j.class)}
	for part := range s.best.parts {
		share := 1 - s.best.nextLevel
		if part == 1 {
			share = s.best.nextLevel
		}
		sample.Taps = j.appendTaps(sample.Taps, &s.best.parts[part], share)
	}
	if sample.Verdict == Undefined {
		sample.Allowed, sample.Rule = "anything", s.undefined
		return sample
	}

	sample.Ranges, sample.Rule = s.best.allowed, j.rule()
	var allowed, wrong []string
	var firstWrong int
	for k, r := range sample.Ranges {
		if j.class == formats.ClassFloat {
			r = r.inFloat32()
		}
		allowed = append(allowed, r.format(j.class))
		if r.miss(s.got[k]) != 0 {
			if wrong == nil {
				firstWrong = k
			}
			wrong = append(wrong, ComponentName(k))
		}
	}
	sample.Allowed = "(" + strings.Join(allowed, ", ") + ")"
	switch {
	case sample.Verdict == Violation:
		sample.Rule, sample.Section = j.breach(i, &s, firstWrong)
	case sample.Verdict.Fails() && j.exact && !j.texels.unboundedType():
		sample.Rule += "; but " + j.whyLoose
	}
	switch {
	case sample.Verdict.Fails() && len(wrong) == 1:
		sample.Rule = wrong[0] + " is off; " + sample.Rule
	case sample.Verdict.Fails():
		sample.Rule = text.List(wrong) + " are off; " + sample.Rule
	case s.best.altBorder:
		sample.Rule = "A2: a known conflict; the specification and the Khronos tests disagree on the border's alpha in this order"
	}
	return sample
}

// breach says and cites what fixes component k of an unnormalized nearest read. A wrong value does not tell whether
// the texel or its conversion is wrong, so both are cited unless it is near the right one.
func (j *readJudge) breach(i int, s *search, k int) (rule, section string) {
	ch := j.texels.channels[k]
	switch {
	case s.best.parts[0].border:
		return "outside the image, CLAMP gives the border color of the channel order", cite(sectionBorder, j.layerSection(i))
	case ch.Encoding == 0:
		return "a color that the format lacks reads as 0, and a lacking alpha as 1", sectionChannels
	}
	conversion := conversionSection(ch, cases.OpRead, j.c.Half)
	switch {
	case j.texels.unboundedType():
		conversion = sectionRead
	case j.texels.ulps == embeddedULPs, j.c.Image.Format.Type == formats.UnormInt101010A2:
		conversion = cite(conversion, sectionEmbedded)
	}
	const near = 0x1p-16
	if j.class == formats.ClassFloat && s.best.allowed[k].miss(s.got[k]) <= near*math.Abs(s.got[k]) {
		return j.rule(), conversion
	}
	rule, layer := j.rule(), j.layerSection(i)
	if layer != "" {
		rule = "the layer is rounded to nearest-even and clamped; " + rule
	}
	return rule, cite(storageSection(&j.c.Image), layer, sectionAddressing, conversion)
}

// layerSection returns the section on choosing a layer if read i has one to round or to clamp, or "".
func (j *readJudge) layerSection(i int) string {
	if j.layers == 0 {
		return ""
	}
	var layer float64
	if j.c.Coords != nil {
		layer = float64(j.c.Coords[i][j.layerCoord])
	} else {
		layer = float64(j.c.IntCoords[i][j.layerCoord])
	}
	if layer == float64(layerOf(layer, j.layers)) {
		return ""
	}
	return sectionLayer
}

func (j *readJudge) describe(i int) string {
	c := j.c
	if c.IntCoords != nil {
		return "read at " + formatInts(c.IntCoords[i][:min(j.coords, 3)])
	}
	what := "read at " + formatFloats(c.Coords[i][:j.coords])
	if c.LODs != nil {
		what += ", level " + formatFloat(float64(c.LODs[i]))
	}
	if c.Gradients != nil {
		n := j.coords - min(j.layers, 1)
		what += ", gradients " + formatFloats(c.Gradients[i][0][:n]) + " and " + formatFloats(c.Gradients[i][1][:n])
	}
	return what
}

// rule says what bounds the case's reads.
func (j *readJudge) rule() string {
	t := j.tolerance
	switch filtered := j.linear || j.c.Sampler != nil && j.c.Sampler.MipFilter == sampler.Linear && !j.exact; {
	case t.cts && j.exact:
		return "the Khronos tests allow an unnormalized nearest read a relative error of a few ulp"
	case t.cts && filtered:
		return "the Khronos tests allow a linear read 1/128 of the largest tap, or one code"
	case t.cts:
		return "the Khronos tests allow a normalized nearest read 0.1 texel of position, and 1/128 of the texel's value"
	case j.exact:
		return "the specification fixes the texel, and " + j.conversionRule()
	case t.Position == 0:
		return "the specification sets no bound (I1); the " + t.Name + " tolerance allows float32's rounding alone"
	case filtered:
		return fmt.Sprintf("the specification sets no bound on filtering (I1); the %s tolerance allows 1/%g texel of position and 8-bit weights",
			t.Name, 1/t.Position)
	}
	return fmt.Sprintf("the specification sets no bound on normalized coordinates (I1); the %s tolerance allows 1/%g texel of position",
		t.Name, 1/t.Position)
}

func (j *readJudge) conversionRule() string {
	if j.texels.unboundedType() {
		return "has no bound on converting this channel type (A8); the tolerance is that of the other normalized types"
	}
	switch j.texels.codec.Channels()[0].Encoding {
	case formats.EncodingUnorm, formats.EncodingSnorm:
		unit := "ulp"
		if j.c.Half {
			unit = "ulp of a half"
		}
		return fmt.Sprintf("a normalized code converts within %g %s, exactly at 0 and ±1 (I2)", j.texels.ulps, unit)
	case formats.EncodingSRGB:
		return "an sRGB code decodes within half a code, exactly at 0 and 255 (I2)"
	case formats.EncodingFloat:
		return "a float keeps its value, unless it is denormal (I3)"
	}
	return "its value is read exactly"
}

func (j *readJudge) appendTaps(taps []Tap, c *candidate, share float64) []Tap {
	codec := j.texels.codec
	for i := range 1 << j.blended {
		tap := Tap{Level: c.level, Offset: -1, Weight: share * c.weight(i, j.blended), Color: codec.Border()}
		tap.Point, tap.Kind = j.locate(c, i)
		if tap.Kind == sampler.TapTexel {
			tap.Offset, _ = j.image.Layout().Offset(c.level, tap.Point)
			tap.Color = codec.Decode(j.texels.data[j.texels.levels[c.level].Row(tap.Point.Y, tap.Point.Z):], tap.Point.X)
		}
		taps = append(taps, tap)
	}
	return withCornerMean(taps, len(taps)-1<<j.blended)
}

// withCornerMean gives a corner among taps[from:] the mean of the other three.
func withCornerMean(taps []Tap, from int) []Tap {
	var sum [4]float32
	corner := -1
	for i := from; i < len(taps); i++ {
		if taps[i].Kind == sampler.TapCorner {
			corner = i
			continue
		}
		for k, v := range taps[i].Color.Floats() {
			sum[k] += v / 3
		}
	}
	if corner >= 0 {
		taps[corner].Color = formats.FloatColor(sum)
	}
	return taps
}

// inFloat32 shrinks r to the float32 values in it, so that its printed ends are allowed too.
func (r Range) inFloat32() Range {
	lo, hi := float32(r.Lo), float32(r.Hi)
	if float64(lo) < r.Lo {
		lo = math.Nextafter32(lo, float32(math.Inf(1)))
	}
	if float64(hi) > r.Hi {
		hi = math.Nextafter32(hi, float32(math.Inf(-1)))
	}
	return Range{float64(lo), float64(hi)}
}

func (r Range) format(class formats.Class) string {
	switch {
	case class != formats.ClassFloat:
		return strconv.FormatFloat(r.Lo, 'f', -1, 64)
	case r.Lo != r.Lo:
		return "any NaN"
	case r.Lo == r.Hi:
		return formatFloat(r.Lo)
	}
	return formatFloat(r.Lo) + " to " + formatFloat(r.Hi)
}

// FormatColor writes a color as "(r, g, b, a)".
func FormatColor(c formats.Color, class formats.Class) string {
	if class == formats.ClassFloat {
		floats := c.Floats()
		return formatFloats(floats[:])
	}
	v := Numbers(c, class)
	return fmt.Sprintf("(%.0f, %.0f, %.0f, %.0f)", v[0], v[1], v[2], v[3])
}

func formatFloat(f float64) string { return strconv.FormatFloat(f, 'g', -1, 32) }

func formatFloats(values []float32) string {
	return formatTuple(values, func(f float32) string { return formatFloat(float64(f)) })
}

func formatInts(values []int) string { return formatTuple(values, strconv.Itoa) }

func formatTuple[T any](values []T, format func(T) string) string {
	return "(" + text.Join(values, format) + ")"
}
