package judge

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
)

// storeBound is how far, in codes, a stored normalized value may lie from the unrounded one.
const storeBound = 0.6

// storeJudge judges the codes that a case's writes or its fill leave in a texel.
type storeJudge struct {
	c        *cases.Case
	channels []formats.Channel
}

func (j storeJudge) verdict(color formats.Color, got formats.Codes) Verdict {
	verdict := Exact
	for _, ch := range j.channels {
		if v := j.channelVerdict(ch, color, got[ch.Component]); v != Exact {
			verdict = verdict.worse(v)
		}
	}
	return verdict
}

func (j storeJudge) channelVerdict(ch formats.Channel, color formats.Color, code uint32) Verdict {
	value := color[ch.Component]
	switch allowed := mayStore(ch, value, code); {
	case allowed && code == modelCode(ch, value):
		return Exact
	case allowed:
		return Permitted
	case j.leftOpen(ch, color, code) != "":
		return OutsideTolerance
	}
	return Violation
}

// leftOpen says why the specification does not forbid a code that our rules do, or returns "".
func (j storeJudge) leftOpen(ch formats.Channel, color formats.Color, code uint32) string {
	format, value := j.c.Image.Format, color[ch.Component]
	switch magnitude := math.Abs(float64(math.Float32frombits(value))); {
	case slices.Contains(typesWithoutWriteRule, format.Type):
		return "the specification has no rule for storing this channel type (A8, A13)"
	case (format.Order == formats.Luminance || format.Order == formats.Intensity) && amongComponents(ch, color, code):
		return "the specification does not say which component this order stores (A6)"
	case j.c.Half && ch.Encoding == formats.EncodingSRGB:
		return "the specification gives the sRGB conversion for write_imagef alone"
	case j.c.Half && magnitude < minNormalHalf && mayStore(ch, 0, code):
		return "a device need not have denormal halves"
	case j.c.Op != cases.OpFill || fillCitesConversion(j.c.Standard) || !isConversionDetail(ch, value, code):
		return ""
	case j.c.Standard.Version == 0:
		return "only OpenCL 2.1 and older hold a fill to the rules of a write (A19)" + notStated + "version"
	}
	return "from OpenCL 2.2 on the specification does not say how a fill rounds or saturates (A19)"
}

var typesWithoutWriteRule = append([]formats.ChannelType{formats.UnormInt101010A2, formats.UnsignedIntRaw10, formats.UnsignedIntRaw12}, unboundedTypes...)

func fillCitesConversion(s cases.Standard) bool { return 0 < s.Version && s.Version < 22 }

// amongComponents reports whether the code lies between those of the color's least and greatest component.
func amongComponents(ch formats.Channel, color formats.Color, code uint32) bool {
	number := func(code uint32) float64 {
		if ch.Encoding == formats.EncodingSigned || ch.Encoding == formats.EncodingUnsigned {
			return float64(ch.Integer(code))
		}
		return float64(math.Float32frombits(ch.Decode(code)))
	}
	span := Range{math.Inf(1), math.Inf(-1)}
	for _, value := range color {
		if mayStore(ch, value, code) {
			return true
		}
		v := number(modelCode(ch, value))
		span = span.join(Range{v, v})
	}
	return span.miss(number(code)) == 0
}

// isConversionDetail reports whether a code differs from the allowed ones only in how a value is rounded,
// saturated or taken through the sRGB curve. Any conversion at all must get the rest right.
func isConversionDetail(ch formats.Channel, value, code uint32) bool {
	f := math.Float32frombits(value)
	switch ch.Encoding {
	case formats.EncodingFloat:
		return !num.Finite(f)
	case formats.EncodingSigned, formats.EncodingUnsigned:
		return ch.Decode(modelCode(ch, value)) != value
	case formats.EncodingHalf:
		const largestHalf = 65504
		inRange := math.Abs(float64(f)) <= largestHalf
		steps := int(code) - int(num.HalfNearest(f))
		return !inRange || -1 <= steps && steps <= 1
	case formats.EncodingSRGB:
		linear := ch
		linear.Encoding = formats.EncodingUnorm
		if isConversionDetail(linear, value, code) {
			return true
		}
	}
	lowest := float32(0)
	if ch.Encoding == formats.EncodingSnorm {
		lowest = -1
	}
	inRange := lowest <= f && f <= 1
	return !inRange || codeRange(ch, value).miss(float64(ch.Integer(code))) <= 1
}

// modelCode drops a NaN's payload as a case file does, so that a recording judges as its run did.
func modelCode(ch formats.Channel, value uint32) uint32 {
	if f := math.Float32frombits(value); f != f && ch.Encoding != formats.EncodingSigned && ch.Encoding != formats.EncodingUnsigned {
		value = num.QuietNaN
	}
	return ch.Encode(value, formats.Arithmetic{})
}

// mayStore reports whether a correct device may store code for a component with the given bits.
func mayStore(ch formats.Channel, value, code uint32) bool {
	f := math.Float32frombits(value)
	switch ch.Encoding {
	case formats.EncodingHalf:
		return slices.ContainsFunc(halfChoices(f), func(h uint16) bool { return sameFloat(num.FromHalf(h), num.FromHalf(uint16(code))) })
	case formats.EncodingFloat:
		got := math.Float32frombits(code)
		return sameFloat(got, f) || got == 0 && math.Abs(float64(f)) < num.MinNormal
	}
	return codeRange(ch, value).miss(float64(ch.Integer(code))) == 0
}

func sameFloat(a, b float32) bool { return a == b || a != a && b != b }

// halfChoices lists both roundings, and zero if one of them is denormal.
func halfChoices(f float32) []uint16 {
	towardZero := num.HalfTowardZero(f)
	return slices.Compact([]uint16{num.HalfNearest(f), towardZero, num.FlushHalfDenormal(towardZero)})
}

// codeRange returns the codes that a channel of integer codes may store.
func codeRange(ch formats.Channel, value uint32) Range {
	top, lowest := float64(ch.Max()), 0.0
	if ch.Encoding == formats.EncodingSigned || ch.Encoding == formats.EncodingSnorm {
		lowest = -top - 1
	}
	f := float64(math.Float32frombits(value))
	switch {
	case ch.Encoding == formats.EncodingSigned:
		f = num.Clamp(float64(int32(value)), lowest, top)
		return Range{f, f}
	case ch.Encoding == formats.EncodingUnsigned:
		f = min(float64(value), top)
		return Range{f, f}
	case !num.Finite(f):
		return Range{lowest, top}
	case ch.Encoding == formats.EncodingSRGB:
		f = SRGBCode(num.Clamp(f, 0, 1))
	default:
		f = num.Clamp(f*top, max(lowest, -top), top)
	}
	r := Range{math.Ceil(f - storeBound), math.Floor(f + storeBound)}
	if r.Lo == -top {
		r.Lo = lowest // Both stand for −1 (A11).
	}
	return r
}

// explain explains the verdict on the codes that a write or a fill left in one texel.
func (j storeJudge) explain(what string, color formats.Color, got formats.Codes) Sample {
	sample := Sample{Index: -1, Verdict: j.verdict(color, got), What: what, Got: formatCodes(j.channels, got)}
	sample.Allowed = formatChannels(j.channels, func(ch formats.Channel) string { return allowedCodes(ch, color[ch.Component]) })
	// The rule shown is that of the first channel with the texel's verdict.
	decides := func(ch formats.Channel) bool { return j.channelVerdict(ch, color, got[ch.Component]) == sample.Verdict }
	channels := byComponent(j.channels)
	ch := channels[slices.IndexFunc(channels, decides)]
	value, code := color[ch.Component], got[ch.Component]
	sample.Rule = storeRule(ch, value)
	if sample.Verdict.Fails() {
		sample.Rule = ComponentName(ch.Component) + " is off; " + sample.Rule
	}
	switch sample.Verdict {
	case OutsideTolerance:
		sample.Rule += "; but " + j.leftOpen(ch, color, code)
	case Violation:
		sample.Section = j.section(ch, value, code)
	}
	return sample
}

// section cites what fixes a stored code. One that is far off may have gone to another texel.
func (j storeJudge) section(ch formats.Channel, value, code uint32) string {
	conversion := conversionSection(ch, cases.OpWrite, j.c.Half)
	switch detail, fill := isConversionDetail(ch, value, code), j.c.Op == cases.OpFill; {
	case fill && detail:
		return cite(sectionFillOld, conversion)
	case fill:
		return cite(storageSection(&j.c.Image), sectionFill)
	case detail:
		return conversion
	}
	return cite(storageSection(&j.c.Image), sectionWrite, conversion)
}

func allowedCodes(ch formats.Channel, value uint32) string {
	f := math.Float32frombits(value)
	var words []string
	switch floats := ch.Encoding == formats.EncodingHalf || ch.Encoding == formats.EncodingFloat; {
	case floats && f != f:
		return "any NaN"
	case ch.Encoding == formats.EncodingHalf:
		for _, h := range halfChoices(f) {
			words = append(words, formatCode(ch, uint32(h)))
		}
	case floats:
		for _, bits := range slices.Compact([]uint32{value, num.FlushDenormal(value)}) {
			words = append(words, formatCode(ch, bits))
		}
	default:
		r := codeRange(ch, value)
		if r.Hi-r.Lo > 1 {
			return fmt.Sprintf("%d to %d", int64(r.Lo), int64(r.Hi))
		}
		words = slices.Compact([]string{fmt.Sprint(int64(r.Lo)), fmt.Sprint(int64(r.Hi))})
	}
	return strings.Join(words, " or ")
}

func storeRule(ch formats.Channel, value uint32) string {
	switch ch.Encoding {
	case formats.EncodingSigned, formats.EncodingUnsigned:
		return "an integer is stored exactly, saturated to the channel's range"
	case formats.EncodingHalf:
		return "a half is rounded to nearest-even or toward zero, a denormal may flush, and a NaN stays a NaN (I3)"
	case formats.EncodingFloat:
		return "a float keeps its value, but a denormal may flush and a NaN may change (I3)"
	}
	if !num.Finite(math.Float32frombits(value)) {
		return "the device chooses what a NaN or an infinity stores in a normalized channel (I2)"
	}
	return "a normalized value is saturated, and stored within 0.6 of a code (I2)"
}

// formatCodes writes a texel's stored codes: "codes (r 64, a 255)".
func formatCodes(channels []formats.Channel, codes formats.Codes) string {
	return formatChannels(channels, func(ch formats.Channel) string { return formatCode(ch, codes[ch.Component]) })
}

func formatChannels(channels []formats.Channel, format func(formats.Channel) string) string {
	return "codes " + formatTuple(byComponent(channels), func(ch formats.Channel) string { return ComponentName(ch.Component)[:1] + " " + format(ch) })
}

func byComponent(channels []formats.Channel) []formats.Channel {
	return slices.SortedFunc(slices.Values(channels), func(a, b formats.Channel) int { return a.Component - b.Component })
}

func formatCode(ch formats.Channel, code uint32) string {
	if ch.Encoding == formats.EncodingHalf || ch.Encoding == formats.EncodingFloat {
		return fmt.Sprintf("0x%0*X", ch.Bits/4, code)
	}
	return fmt.Sprint(ch.Integer(code))
}
