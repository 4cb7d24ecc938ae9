package planar

import (
	"math"
	"math/bits"
	"sync"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/h100"
	"github.com/climage/climage/internal/simd"
)

// A decoding is a way from a channel's codes to components.
type decoding uint8

const (
	fromWord decoding = iota // 32-bit floats and integers, which need no conversion
	fromInteger
	fromUnorm8
	fromUnorm    // of up to 16 bits
	fromQuotient // any other normalized code
	fromHalf
	fromRawHalf // the H100's, which leaves a signalling NaN as it is
	fromTable
	decodings
)

// An encoding is a way back.
type encoding uint8

const (
	toWord encoding = iota
	toUnorm8
	toUnorm
	toSnorm
	toUnsigned
	toSigned
	toSRGB
	toHalf
	toUnormH100
	toSnormH100
	toHalfH100
	// byDefinition has no stage. Like any encoding that lacks one, it is left to package formats.
	byDefinition
	encodings
)

// A blender is the H100's filter for one kind of channel.
type blender uint8

const (
	unorm8s blender = iota
	unorm16s
	snorm8s
	snorm16s
	singles
	halves
	srgbs
	blenders
)

// A field is a stored channel, in one of an element's words.
type field struct {
	channel
	stored   formats.Channel
	word     int
	decoding decoding
	encoding encoding
	// blender takes the channel's words, or what blendInput decodes them to if that is not nil.
	blender    blender
	blendInput *field
	// buckets is the channel with the table that encodes sRGB, in place of the one that decodes it.
	buckets *channel
}

// A format is a [formats.Codec] as the stages see it, under one arithmetic.
type format struct {
	// size is the bytes of an element, and words the number of words that they take.
	size, words int
	fields      []field
	// source gives the field that each component is read from. Where that is nil, constant has it.
	source   [4]*field
	constant [4]*plane
	// alike is set if an element is four channels of one kind, and inColorOrder if they are r, g, b and a.
	alike, inColorOrder bool
	// zeroBorder is set if an element of zeros reads as the border color.
	zeroBorder bool
}

type formatKey struct {
	codec *formats.Codec
	h100  bool
}

var described sync.Map // from formatKey to *format

// describe returns nil for a format whose pixels share bytes.
func describe(codec *formats.Codec, onH100 bool) *format {
	if group, _ := codec.Group(); group > 1 {
		return nil
	}
	key := formatKey{codec, onH100}
	f, ok := described.Load(key)
	if !ok {
		f, _ = described.LoadOrStore(key, newFormat(codec, onH100))
	}
	return f.(*format)
}

func newFormat(codec *formats.Codec, onH100 bool) *format {
	_, size := codec.Group()
	blank := codec.Decode(make([]byte, size), 0)
	f := &format{size: size, words: (size + 3) / 4, zeroBorder: blank == codec.Border(), inColorOrder: codec.Format().Order == formats.RGBA}
	for _, ch := range codec.Channels() {
		stored := newField(ch)
		if onH100 {
			stored.adaptToH100()
		}
		f.fields = append(f.fields, stored)
	}
	f.alike = len(f.fields) == 4 && f.fields[0].decoding == f.fields[3].decoding && f.fields[0].stored.Bits == 2*size
	for i, component := range codec.Swizzle() {
		for k := range f.fields {
			if f.fields[k].stored.Component == component {
				f.source[i] = &f.fields[k]
			}
		}
		if f.source[i] == nil {
			f.constant[i] = filled(blank[i])
		}
	}
	return f
}

// fillConstants gives the components that no field holds.
func (f *format) fillConstants(color *columns) {
	for i, constant := range &f.constant {
		if constant != nil && color[i] != nil {
			copy(color[i], constant[:])
		}
	}
}

func newField(ch formats.Channel) field {
	f := field{stored: ch, word: ch.Offset / 32, channel: newChannel(ch)}
	switch wide := ch.Bits == 32; {
	case wide:
	case ch.Encoding == formats.EncodingUnsigned:
		f.decoding, f.encoding = fromInteger, toUnsigned
	case ch.Encoding == formats.EncodingSigned:
		f.decoding, f.encoding = fromInteger, toSigned
	case ch.Encoding == formats.EncodingHalf:
		f.decoding, f.encoding = fromHalf, toHalf
	case ch.Encoding == formats.EncodingSnorm:
		f.decoding, f.encoding = fromQuotient, toSnorm
	case ch.Encoding == formats.EncodingSRGB:
		f.decoding, f.encoding, f.table = fromTable, toSRGB, tabulate(ch.Decode)
		f.buckets = &channel{shift: f.shift, table: simd.SRGBBuckets()[:]}
	case ch.Bits == 8:
		f.decoding, f.encoding, f.table = fromUnorm8, toUnorm8, tabulate(ch.Decode)
	case ch.Bits <= 16:
		f.decoding, f.encoding = fromUnorm, toUnorm
	default:
		f.decoding, f.encoding = fromQuotient, byDefinition
	}
	return f
}

func newChannel(ch formats.Channel) channel {
	reciprocal := 1 / float64(ch.Max())
	c := channel{
		shift: uint32(ch.Offset % 32), mask: math.MaxUint32 >> (32 - ch.Bits), top: int32(ch.Max()), topBits: uint32(bits.Len32(ch.Max())),
		high: float32(reciprocal), low: float32(reciprocal - float64(float32(reciprocal))), pick: picker(ch),
	}
	if c.mask != ch.Max() {
		c.sign, c.lowest = ch.Max()+1, -c.top-1
	}
	return c
}

// picker returns the shuffle that packs halves side by side, and moves a SNORM code to the top of
// its word and any other to the bottom.
func picker(ch formats.Channel) (pick [4 * vector]uint8) {
	const cleared, half = 0x80, 4 * vector / 2
	for i := range pick {
		pick[i] = cleared
	}
	width := ch.Bits / 8
	for word := range half / 4 {
		to := 4 * word
		switch ch.Encoding {
		case formats.EncodingHalf:
			to = width * word
		case formats.EncodingSnorm:
			to += 4 - width
		}
		for b := range width {
			from := uint8(4*word + ch.Offset%32/8 + b)
			pick[to+b], pick[half+to+b] = from, from
		}
	}
	return pick
}

func tabulate(value func(code uint32) uint32) []uint32 {
	table := make([]uint32, 1<<8)
	for code := range table {
		table[code] = value(uint32(code))
	}
	return table
}

func (f *field) adaptToH100() {
	wide := blender(f.stored.Bits / 16)
	switch f.stored.Encoding {
	case formats.EncodingUnorm:
		f.encoding, f.blender = toUnormH100, unorm8s+wide
	case formats.EncodingSnorm:
		f.encoding, f.blender = toSnormH100, snorm8s+wide
	case formats.EncodingFloat:
		f.blender = singles
	case formats.EncodingHalf:
		f.blendInput = new(*f)
		f.decoding, f.encoding, f.blender = fromRawHalf, toHalfH100, halves
	case formats.EncodingSRGB:
		f.blendInput = new(*f)
		f.blendInput.table = tabulate(srgbTap)
		f.table = tabulate(func(code uint32) uint32 { return h100.DecodeSRGB(uint8(code)) })
		f.encoding, f.blender, f.buckets = byDefinition, srgbs, nil
	}
}
