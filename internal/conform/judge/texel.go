package judge

import (
	"math"
	"slices"
	"sync"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
)

// minNormalHalf is the smallest normal half float.
const minNormalHalf = 0x1p-14

// The specification's bounds, in ulp, on converting a normalized code.
const normalizedULPs, embeddedULPs = 1.5, 2

// Channel types by what the specification says of their conversion.
var (
	// Those of embeddedTypes have the wider bound on an embedded device.
	embeddedTypes = []formats.ChannelType{
		formats.UnormInt8, formats.SnormInt8, formats.UnormInt16, formats.SnormInt16, formats.UnormInt101010, formats.UnormInt101010A2,
	}
	// Those of unboundedTypes have neither a formula nor a bound (A8).
	unboundedTypes = []formats.ChannelType{formats.UnormShort565, formats.UnormShort555, formats.UnormInt24, formats.UnormIntA2101010}
)

// ranges holds what r, g, b and a may be.
type ranges [4]Range

// texels gives the values that a correct device may take an image's texels for.
type texels struct {
	data   []byte
	codec  *formats.Codec
	levels []image.Level
	// channels holds the channel behind each component of a read. A constant has the zero Channel.
	channels  [4]formats.Channel
	constants ranges
	// ulps bounds the conversion of a normalized code, unless unbounded lets it give anything from 0 to 1.
	ulps      float64
	unbounded bool
	// ideal leaves out the bounds on conversion.
	ideal bool
	// deepSnorm lets the lowest SNORM code be blended at its face value, below −1.
	deepSnorm bool
}

func newTexels(img *image.Image) texels {
	layout := img.Layout()
	t := texels{data: img.Bytes(), codec: layout.Codec(), ulps: normalizedULPs}
	for i := range layout.Levels() {
		t.levels = append(t.levels, layout.Level(i))
	}
	for _, ch := range t.codec.Channels() {
		for i, from := range t.codec.Swizzle() {
			if from == ch.Component {
				t.channels[i] = ch
			}
		}
	}
	t.constants[3] = Range{1, 1}
	return t
}

// read gives the ranges of a texel that lies within its level.
func (t *texels) read(out *ranges, level int, p image.Point) {
	codes := t.codec.Codes(t.data[t.levels[level].Row(p.Y, p.Z):], p.X)
	for i := range out {
		if ch := &t.channels[i]; ch.Encoding == 0 {
			out[i] = t.constants[i]
		} else {
			out[i] = t.convert(ch, codes[ch.Component&3])
		}
	}
}

func (t *texels) convert(ch *formats.Channel, code uint32) Range {
	if t.unbounded {
		return Range{0, 1}
	}
	var v float64
	switch ch.Encoding {
	case formats.EncodingUnorm, formats.EncodingSnorm:
		v = float64(ch.Integer(code)) / float64(ch.Max())
		switch {
		case v < -1 && t.deepSnorm:
			return Range{v, -1}
		case v <= -1:
			v = -1
		case v != 0 && v != 1 && !t.ideal:
			bound := t.ulps * epsilon * binade(v)
			return Range{v - bound, v + bound}
		}
	case formats.EncodingSRGB:
		if !t.ideal {
			return srgbRanges()[uint8(code)]
		}
		v = srgbDecode(float64(code))
	case formats.EncodingHalf:
		v = float64(num.FromHalf(uint16(code)))
	case formats.EncodingFloat:
		v = float64(math.Float32frombits(code))
	default:
		v = float64(ch.Integer(code))
	}
	return Range{v, v}
}

// inHalf widens what read_imagef may return for a channel to what read_imageh may. largest is the magnitude of
// the largest tap. A device need not have denormal halves.
func inHalf(r Range, largest float64, ch formats.Channel, filtered bool) Range {
	isEnd := r.Lo == r.Hi && (r.Lo == 0 || math.Abs(r.Lo) == 1)
	if filtered || ch.Encoding != formats.EncodingHalf && !isEnd {
		bound := normalizedULPs * 0x1p-10 * max(binade(largest), minNormalHalf)
		r = Range{r.Lo - bound, r.Hi + bound}
	}
	if r.Lo < minNormalHalf && r.Hi > -minNormalHalf {
		r = r.join(Range{})
	}
	return r
}

// srgbRanges holds the values that encode to within half a code of each code. The ends are exact.
var srgbRanges = sync.OnceValue(func() *[256]Range {
	table := [256]Range{255: {1, 1}}
	for code := 1; code < 255; code++ {
		table[code] = Range{srgbDecode(float64(code) - 0.5), srgbDecode(float64(code) + 0.5)}
	}
	return &table
})

// srgbDecode takes a code, which may be fractional, to its linear value.
func srgbDecode(code float64) float64 {
	x := code / 255
	if x <= 0.04045 {
		return x / 12.92
	}
	return math.Pow((x+0.055)/1.055, 2.4)
}

// SRGBCode takes a linear value to its code, unrounded.
func SRGBCode(y float64) float64 {
	if y < 0.0031308 {
		return 255 * 12.92 * y
	}
	return 255 * (1.055*math.Pow(y, 1/2.4) - 0.055)
}

// Numbers returns a color's components as numbers, which is exact for every class.
func Numbers(c formats.Color, class formats.Class) (v [4]float64) {
	for i, bits := range c {
		switch class {
		case formats.ClassInt:
			v[i] = float64(int32(bits))
		case formats.ClassUint:
			v[i] = float64(bits)
		default:
			v[i] = float64(math.Float32frombits(bits))
		}
	}
	return v
}

func exactly(v [4]float64) ranges {
	return ranges{{v[0], v[0]}, {v[1], v[1]}, {v[2], v[2]}, {v[3], v[3]}}
}

// miss returns how far v lies outside r: 0 inside it, and +Inf if just one of them is NaN.
func (r Range) miss(v float64) float64 {
	switch {
	case r.Lo <= v && v <= r.Hi, v != v && r.Lo != r.Lo:
		return 0
	case v < r.Lo:
		return r.Lo - v
	case v > r.Hi:
		return v - r.Hi
	}
	return math.Inf(1)
}

// join returns the smallest range that holds both. A NaN in either spreads.
func (r Range) join(other Range) Range {
	// The built-in min and max cost several times as much, for the sake of the sign of zero.
	if other.Lo < r.Lo || other.Lo != other.Lo {
		r.Lo = other.Lo
	}
	if other.Hi > r.Hi {
		r.Hi = other.Hi
	}
	return r
}

func (r Range) finite() bool { return num.Finite(r.Lo) && num.Finite(r.Hi) }

func (t *texels) unboundedType() bool { return slices.Contains(unboundedTypes, t.codec.Format().Type) }
