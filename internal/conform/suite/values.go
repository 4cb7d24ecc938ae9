package suite

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
)

// texel returns codes that differ from each other and from those of other texels, as far as their
// bits allow. Floats are finite, and of like size so that no tap drowns the rest.
func (m *maker) texel() (codes formats.Codes) {
	for _, ch := range m.on.codec.Channels() {
		switch {
		case ch.Encoding == formats.EncodingFloat || ch.Encoding == formats.EncodingHalf:
			codes[ch.Component] = ch.Encode(math.Float32bits(m.moderate()), formats.Arithmetic{})
		case ch.Bits <= 8:
			codes[ch.Component] = m.deal(ch.Bits)
		default:
			codes[ch.Component] = m.rand.Uint32()
		}
	}
	return codes
}

// moderate returns a float of either sign in [1/4, 4), with all its bits in use.
func (m *maker) moderate() float32 {
	return math.Float32frombits(m.rand.Uint32()&0x807FFFFF | uint32(m.between(125, 128))<<23)
}

func (m *maker) deal(bits int) uint32 {
	if m.decks == nil {
		m.decks = map[int][]int{}
	}
	deck := m.decks[bits]
	if len(deck) == 0 {
		deck = m.rand.Perm(1 << bits)
	}
	m.decks[bits] = deck[1:]
	return uint32(deck[0])
}

// edgeCodes lists the stored codes where decoding goes wrong: all of a narrow channel's.
func edgeCodes(ch formats.Channel) []uint32 {
	switch {
	case ch.Encoding == formats.EncodingHalf:
		return []uint32{0, 0x8000, 1, 0x8001, 0x3FF, 0x400, 0x3C00, 0xBC00, 0x3C01, 0x7BFF, 0xFBFF, 0x7C00, 0xFC00, 0x7E00, 0x7C01}
	case ch.Encoding == formats.EncodingFloat:
		return []uint32{
			0, 0x80000000, 1, 0x80000001, 0x7FFFFF, 0x800000, 0x3F800000, 0xBF800000, 0x3F800001,
			0x7F7FFFFF, 0xFF7FFFFF, 0x7F800000, 0xFF800000, 0x7FC00001,
		}
	case ch.Bits <= 8:
		return everyCode(ch)
	}
	half := uint32(1) << (ch.Bits - 1)
	return []uint32{0, 1, 2, 255, 256, half - 2, half - 1, half, half + 1, half + 2, 2*half - 2, 2*half - 1, 1<<24 + 1}
}

func everyCode(ch formats.Channel) []uint32 {
	codes := make([]uint32, 1<<min(ch.Bits, 16))
	for i := range codes {
		codes[i] = uint32(i)
	}
	return codes
}

// color returns a color whose components are each drawn for the channel that stores them.
// Those that the format drops get values too, which must not show.
func (m *maker) color(draw func(*maker, formats.Channel) uint32) (color formats.Color) {
	channels := m.on.codec.Channels()
	for i := range color {
		ch := channels[0]
		for _, own := range channels {
			if own.Component == i {
				ch = own
			}
		}
		color[i] = draw(m, ch)
	}
	return color
}

// inRange draws a value that the channel holds after rounding. Most lie where one rounding differs
// from another: on a tie, an ulp from it, or just past the 0.6 of a code that OpenCL allows.
func inRange(m *maker, ch formats.Channel) uint32 {
	switch ch.Encoding {
	case formats.EncodingUnsigned:
		return m.rand.Uint32() >> (32 - ch.Bits)
	case formats.EncodingSigned:
		return uint32(int32(m.rand.Uint32()) >> (32 - ch.Bits))
	case formats.EncodingFloat:
		return math.Float32bits(m.moderate())
	case formats.EncodingHalf:
		// A half has 13 bits less than a float.
		return math.Float32bits(m.moderate())&^0x1FFF | pick[uint32](m, 0, 1, 0x800, 0xFFF, 0x1000, 0x1001, 0x1800, 0x1FFF)
	}
	lowest := 0
	if ch.Encoding == formats.EncodingSnorm {
		lowest = -int(ch.Max())
	}
	code := m.between(lowest, int(ch.Max())-1)
	below, above := decoded(ch, code), decoded(ch, code+1)
	share := pick(m, 0, 0.25, 0.375, 0.5, 0.5, 0.625, 0.75, 0.9375)
	return math.Float32bits(nudge(float32(below+float64(share*(above-below))), pick(m, 0, 0, -1, 1)))
}

func decoded(ch formats.Channel, code int) float64 {
	return float64(math.Float32frombits(ch.Decode(uint32(code) & (1<<ch.Bits - 1))))
}

// outOfRange draws a finite value at or past an end of the channel's range.
func outOfRange(m *maker, ch formats.Channel) uint32 {
	top := ch.Max()
	switch ch.Encoding {
	case formats.EncodingUnsigned:
		return pick(m, 0, top-1, top, top+1, top+2, 2*top+3, 1<<31-1, 1<<31, math.MaxUint32)
	case formats.EncodingSigned:
		// ^n is −n − 1.
		return pick(m, top-1, top, top+1, 2*top+3, math.MaxInt32, ^(top - 1), ^top, ^(top + 1), ^(2*top + 3), 1<<31)
	case formats.EncodingHalf:
		return m.signed(pick[float32](m, 0, 65504, 65519.996, 65520, 65536, 1e6, math.MaxFloat32, 0x1p-14))
	case formats.EncodingFloat:
		return m.signed(pick[float32](m, 0, 1, 2, 65536, 1<<24+2, math.MaxFloat32, num.MinNormal))
	}
	return m.signed(pick(m, 0, 1, nudge(1, -1), nudge(1, 1), 1.004, 1.5, 2, 257, 1e6))
}

// special draws from the values that float code forgets: NaN, infinities and the very small.
func special(m *maker, _ formats.Channel) uint32 {
	const nan, infinity, denormal = num.QuietNaN, 0x7F800000, 0x12345
	bits := math.Float32bits
	sign := m.rand.Uint32() & (1 << 31)
	return sign | pick(m, nan, infinity, denormal, 0, bits(num.MinNormal), bits(0x1p-25), bits(0x1.8p-24), bits(0x1p-20), bits(0x1.FFCp-15), bits(0.25))
}

// huge draws a finite value whose product with a channel's largest code fits no int32.
func huge(m *maker, _ formats.Channel) uint32 {
	return m.signed(pick[float32](m, 1<<24, 1<<31, 1<<32, 1e20, math.MaxFloat32))
}

func (m *maker) signed(f float32) uint32 { return math.Float32bits(f) | m.rand.Uint32()&(1<<31) }

// nudge moves x by one ulp in the direction given, if any. From 0 it moves by a small normal
// number, since a device may take a denormal for 0.
func nudge(x float32, direction int) float32 {
	switch {
	case direction == 0:
		return x
	case x == 0:
		return float32(direction) * 0x1p-30
	}
	return math.Nextafter32(x, float32(math.Inf(direction)))
}
