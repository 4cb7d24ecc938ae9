package diagnose

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
)

// This file suspects a conversion that is left out.

// readUnconverted converts the results as the device should have converted the codes.
func readUnconverted(t trial, offer offer) {
	const summary = "the code came back unconverted"
	channels, swizzle := t.codec().Channels(), t.codec().Swizzle()
	converted := func(convert func(ch formats.Channel, bits uint32) uint32) trial {
		return t.withResults(func(_ int, got formats.Color) formats.Color {
			for k, from := range swizzle {
				for _, ch := range channels {
					if ch.Component == from {
						got[k] = convert(ch, got[k])
					}
				}
			}
			return got
		})
	}
	if t.Image.Format.Class() != formats.ClassFloat {
		offer(ChannelType, "the integer came back as a float", converted(func(_ formats.Channel, bits uint32) uint32 {
			return uint32(wholeNumber(bits))
		}))
		return
	}
	offer(ChannelType, summary, converted(func(ch formats.Channel, bits uint32) uint32 { return decodeIfCode(ch, int64(int32(bits))) }))
	offer(ChannelType, summary, converted(func(ch formats.Channel, bits uint32) uint32 {
		if ch.Encoding != formats.EncodingUnorm && ch.Encoding != formats.EncodingSnorm {
			return decodeIfCode(ch, wholeNumber(bits))
		}
		// A filter may have blended the codes.
		return math.Float32bits(max(math.Float32frombits(bits)/float32(ch.Max()), -1))
	}))
}

// wholeNumber returns the float with the given bits if it is whole, and otherwise a number that is no code.
func wholeNumber(bits uint32) int64 {
	const noCode = 1<<33 + 1<<31 - 7
	f := float64(math.Float32frombits(bits))
	if f != math.Trunc(f) || math.Abs(f) > 1<<32 {
		return noCode
	}
	return int64(f)
}

// decodeIfCode decodes a number that fits the channel, signed or not, and gives a NaN for any other.
func decodeIfCode(ch formats.Channel, n int64) uint32 {
	if n < -1<<(ch.Bits-1) || n >= 1<<ch.Bits {
		return num.QuietNaN
	}
	return ch.Decode(uint32(n & (1<<ch.Bits - 1)))
}

func storedUnconverted(t trial, offer offer) {
	offer(ChannelType, "the value is stored unconverted", t.correcting(func(ch formats.Channel, value, got, _ uint32) bool {
		if ch.Encoding == formats.EncodingSigned || ch.Encoding == formats.EncodingUnsigned {
			return false
		}
		lowBits := value & (1<<ch.Bits - 1)
		unscaled := math.Abs(float64(ch.Integer(got))-float64(math.Float32frombits(value))) < 1
		return got == lowBits || unscaled
	}))
}
