package judge

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
)

// storeBound is how far, in codes, a stored normalized value may lie from the unrounded one.
const storeBound = 0.6

// storeVerdict judges the codes that a write or a fill of color left in one texel.
func storeVerdict(channels []formats.Channel, color formats.Color, got formats.Codes) Verdict {
	verdict := Exact
	for _, ch := range channels {
		switch value, code := color[ch.Component], got[ch.Component]; {
		case !mayStore(ch, value, code):
			return Violation
		case code != modelCode(ch, value):
			verdict = Permitted
		}
	}
	return verdict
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

// explainStore explains the verdict on the codes that a write or a fill left in one texel.
func explainStore(what string, channels []formats.Channel, color formats.Color, got formats.Codes) Sample {
	sample := Sample{Index: -1, Verdict: storeVerdict(channels, color, got), What: what, Got: formatCodes(channels, got)}
	// The rule shown is that of the channel which decided the verdict.
	decisive, decided := channels[0], Exact
	sample.Allowed = formatChannels(channels, func(ch formats.Channel) string {
		if v := storeVerdict([]formats.Channel{ch}, color, got); decided.worse(v) != decided {
			decisive, decided = ch, v
		}
		return allowedCodes(ch, color[ch.Component])
	})
	sample.Rule = storeRule(decisive, color[decisive.Component])
	if sample.Verdict.Fails() {
		sample.Rule = ComponentName(decisive.Component) + " is off; " + sample.Rule
	}
	return sample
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
	channels = slices.SortedFunc(slices.Values(channels), func(a, b formats.Channel) int { return a.Component - b.Component })
	return "codes " + formatTuple(channels, func(ch formats.Channel) string { return ComponentName(ch.Component)[:1] + " " + format(ch) })
}

func formatCode(ch formats.Channel, code uint32) string {
	if ch.Encoding == formats.EncodingHalf || ch.Encoding == formats.EncodingFloat {
		return fmt.Sprintf("0x%0*X", ch.Bits/4, code)
	}
	return fmt.Sprint(ch.Integer(code))
}
