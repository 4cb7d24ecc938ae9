package judge

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
)

// Stored returns the least and the most that a correct device may store for a component with the
// given bits: codes in a channel of integer codes, and else values.
func Stored(ch formats.Channel, component uint32) Range {
	f := math.Float32frombits(component)
	switch ch.Encoding {
	case formats.EncodingFloat:
		flushed := math.Float32frombits(num.FlushDenormal(component))
		return Range{float64(f), float64(f)}.join(Range{float64(flushed), float64(flushed)})
	case formats.EncodingHalf:
		nearest, least := num.FromHalf(num.HalfNearest(f)), num.FromHalf(num.FlushHalfDenormal(num.HalfTowardZero(f)))
		return Range{float64(nearest), float64(nearest)}.join(Range{float64(least), float64(least)})
	}
	return codeRange(ch, component)
}
