package formats

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/climage/climage/internal/base/num"
)

// direct converts the texels of a format whose channels each fill a word, with no loop and no
// branch on the channel. It gives the bits of [Codec.decode] and [Codec.encode].
type direct struct {
	// word and encoding are those of every channel, but that sRGB counts as UNORM. The word is 0
	// in a format that has no direct path.
	word     int
	encoding Encoding
	// A component is the word at byte offset[i] of the element, converted and masked by keep[i].
	offset [4]int
	keep   Color
	// tables converts the words of an 8-bit format.
	tables [4]*[256]uint32
	// plainWrite is set if a write fills the whole element, and needs no sRGB curve.
	plainWrite bool
	// quad is the channel type, if such a write stores four channels.
	quad ChannelType
}

var byteTables = sync.OnceValue(func() (tables [EncodingUnsigned + 1]*[256]uint32) {
	for _, e := range []Encoding{EncodingUnorm, EncodingSnorm, EncodingSRGB, EncodingSigned, EncodingUnsigned} {
		tables[e] = new([256]uint32)
		for code := range uint32(256) {
			tables[e][code] = Channel{Encoding: e, Bits: 8}.Decode(code)
		}
	}
	return tables
})

func newDirect(c *Codec) direct {
	d := direct{word: c.word, encoding: typeTable[c.format.Type].encoding, plainWrite: len(c.channels)*c.word == c.size}
	for i := range d.tables {
		d.tables[i] = byteTables()[EncodingUnsigned]
	}
	for _, ch := range c.channels {
		if ch.Bits != 8*c.word {
			return direct{}
		}
		d.plainWrite = d.plainWrite && ch.Encoding != EncodingSRGB
		for i, from := range c.swizzle {
			if from == ch.Component {
				d.offset[i], d.keep[i], d.tables[i] = ch.Offset/8, math.MaxUint32, byteTables()[ch.Encoding]
			}
		}
	}
	if d.plainWrite && len(c.channels) == 4 {
		d.quad = c.format.Type
	}
	return d
}

// components returns a color in four values, since an array would travel through memory.
func (c *Codec) components(row []byte, x int) (r, g, b, a uint32) {
	d, le := &c.direct, binary.LittleEndian
	at := x * c.size
	ri, gi, bi, ai := at+d.offset[0], at+d.offset[1], at+d.offset[2], at+d.offset[3]
	switch d.word {
	case 1:
		r, g, b, a = d.tables[0][row[ri]], d.tables[1][row[gi]], d.tables[2][row[bi]], d.tables[3][row[ai]]
	case 2:
		r, g, b, a = d.widen(le.Uint16(row[ri:]), le.Uint16(row[gi:]), le.Uint16(row[bi:]), le.Uint16(row[ai:]))
	case 4:
		r, g, b, a = le.Uint32(row[ri:]), le.Uint32(row[gi:]), le.Uint32(row[bi:]), le.Uint32(row[ai:])
	default:
		color := c.decode(row, x)
		return color[0], color[1], color[2], color[3]
	}
	return r&d.keep[0] | c.defaults[0], g&d.keep[1] | c.defaults[1], b&d.keep[2] | c.defaults[2], a&d.keep[3] | c.defaults[3]
}

func (d *direct) widen(r, g, b, a uint16) (_, _, _, _ uint32) {
	switch d.encoding {
	case EncodingHalf:
		return num.WidenHalf(r), num.WidenHalf(g), num.WidenHalf(b), num.WidenHalf(a)
	case EncodingUnorm:
		return fromUnorm16(r), fromUnorm16(g), fromUnorm16(b), fromUnorm16(a)
	case EncodingSnorm:
		return fromSnorm16(r), fromSnorm16(g), fromSnorm16(b), fromSnorm16(a)
	case EncodingSigned:
		return uint32(int16(r)), uint32(int16(g)), uint32(int16(b)), uint32(int16(a))
	}
	return uint32(r), uint32(g), uint32(b), uint32(a)
}

func fromUnorm16(code uint16) uint32 { return math.Float32bits(float32(code) / math.MaxUint16) }

func fromSnorm16(code uint16) uint32 {
	return math.Float32bits(float32(max(int16(code), -math.MaxInt16)) / math.MaxInt16)
}

func toUnorm8(bits uint32) byte {
	// As bits, the floats past 1 are followed by the NaNs and the negative ones, which give 0.
	const one, infinity = 0x3F800000, 0x7F800000
	if bits > infinity {
		return 0
	}
	// Floats of this size are whole numbers, so the sum rounds and leaves the code in its low bits.
	const rounder = 0x1p23
	scaled := float32(math.Float32frombits(min(bits, one)) * math.MaxUint8)
	return byte(math.Float32bits(scaled + rounder))
}

// encodeDirect needs plainWrite.
func (c *Codec) encodeDirect(row []byte, x int, color *Color, a Arithmetic) {
	element := row[x*c.size:][:c.size]
	// Four channels lie where a read finds them.
	switch at, le := &c.direct.offset, binary.LittleEndian; {
	case c.direct.quad == Float && !a.FlushFloatDenormals:
		e := (*[16]byte)(element)
		le.PutUint32(e[at[0]&12:], color[0])
		le.PutUint32(e[at[1]&12:], color[1])
		le.PutUint32(e[at[2]&12:], color[2])
		le.PutUint32(e[at[3]&12:], color[3])
		return
	case c.direct.quad == UnormInt8 && !a.h100:
		e := (*[4]byte)(element)
		e[at[0]&3], e[at[1]&3], e[at[2]&3], e[at[3]&3] = toUnorm8(color[0]), toUnorm8(color[1]), toUnorm8(color[2]), toUnorm8(color[3])
		return
	}
	top, reference := float32(c.channels[0].Max()), a == Arithmetic{}
	for slot := range c.channels {
		ch := &c.channels[slot]
		code := color[ch.Component&3]
		switch {
		case !reference:
			code = ch.Encode(code, a)
		case ch.Encoding == EncodingUnorm:
			code = num.Quantize(math.Float32frombits(code), 0, top)
		case ch.Encoding != EncodingFloat:
			code = ch.Encode(code, a)
		}
		switch c.word {
		case 1:
			element[slot] = byte(code)
		case 2:
			binary.LittleEndian.PutUint16(element[2*slot:], uint16(code))
		default:
			binary.LittleEndian.PutUint32(element[4*slot:], code)
		}
	}
}
