package formats

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// Codec reads and writes the texels of one legal format. It is safe for concurrent use.
//
// Its methods take a row and a pixel's index in it, because RAW pixels share bytes. Like any
// indexing, they panic if the row is too short.
type Codec struct {
	format   Format
	channels []Channel
	swizzle  [4]int
	// defaults holds the 0 or 1 of each component that no channel gives.
	defaults, border Color
	size, word       int
	group            int
	direct           direct
}

// Codes holds an element's stored codes, each at the index of its [Channel.Component].
type Codes [4]uint32

var codecs = func() map[Format]*Codec {
	m := map[Format]*Codec{}
	for _, f := range All() {
		m[f] = newCodec(f)
	}
	return m
}()

func newCodec(f Format) *Codec {
	const components = "rgba"
	order, channelType := orderTable[f.Order], typeTable[f.Type]
	c := &Codec{format: f, size: channelType.word, word: channelType.word, group: max(channelType.group, 1)}

	for i, field := range channelType.packed {
		c.channels = append(c.channels, Channel{i, channelType.encoding, field.offset, field.bits})
	}
	if channelType.packed == nil {
		c.size *= len(order.stored)
		for slot, letter := range order.stored {
			ch := Channel{strings.IndexRune(components, letter), channelType.encoding, 8*c.word*(slot+1) - channelType.bits, channelType.bits}
			if order.srgb && letter != 'a' {
				ch.Encoding = EncodingSRGB
			}
			if letter != 'x' {
				c.channels = append(c.channels, ch)
			}
		}
	}

	one := uint32(1)
	if f.Class() == ClassFloat {
		one = math.Float32bits(1)
	}
	for i, letter := range order.read {
		c.swizzle[i] = strings.IndexRune(components, letter)
		if letter == '1' {
			c.defaults[i] = one
		}
	}
	if order.opaqueBorder {
		c.border[3] = one
	}
	c.direct = newDirect(c)
	return c
}

// Format returns the codec's format.
func (c *Codec) Format() Format { return c.format }

// Channels lists the stored fields. Padding is left out, as is a stencil, which no kernel can reach.
func (c *Codec) Channels() []Channel { return slices.Clone(c.channels) }

// Swizzle gives, for each component that a read returns, the [Channel.Component] that it comes
// from, or −1 where it is a constant 0 or 1.
func (c *Codec) Swizzle() [4]int { return c.swizzle }

// Border returns the color of a tap outside the image under CLAMP.
func (c *Codec) Border() Color { return c.border }

// Group returns the fewest pixels that fill whole bytes, and how many bytes: 4 and 5 for RAW10,
// 2 and 3 for RAW12, and 1 and the element size for the rest.
func (c *Codec) Group() (pixels, bytes int) {
	if c.group > 1 {
		return c.group, c.group + 1
	}
	return 1, c.size
}

// Decode returns the color that a read of pixel x gives.
func (c *Codec) Decode(row []byte, x int) Color {
	r, g, b, a := c.components(row, x)
	return Color{r, g, b, a}
}

// decode is the definition of a read.
func (c *Codec) decode(row []byte, x int) Color {
	var stored Color
	for _, ch := range c.channels {
		stored[ch.Component] = ch.Decode(c.load(row, x, ch))
	}
	color := c.defaults
	for i, from := range c.swizzle {
		if from >= 0 {
			color[i] = stored[from]
		}
	}
	return color
}

// Encode stores a color at pixel x, as a device with the arithmetic a does.
func (c *Codec) Encode(row []byte, x int, color Color, a Arithmetic) {
	if c.direct.plainWrite {
		c.encodeDirect(row, x, &color, a)
		return
	}
	c.encode(row, x, color, a)
}

// encode is the definition of a write.
func (c *Codec) encode(row []byte, x int, color Color, a Arithmetic) {
	var codes Codes
	for _, ch := range c.channels {
		codes[ch.Component] = ch.Encode(color[ch.Component], a)
	}
	c.SetCodes(row, x, codes)
}

// Codes returns the stored codes of pixel x, without padding bits and not sign-extended.
func (c *Codec) Codes(row []byte, x int) Codes {
	var codes Codes
	for _, ch := range c.channels {
		codes[ch.Component] = c.load(row, x, ch)
	}
	return codes
}

// SetCodes stores codes at pixel x, each cut to its channel's width. Padding becomes 0, and a stencil stays.
func (c *Codec) SetCodes(row []byte, x int, codes Codes) {
	if c.group > 1 {
		high, low, shift, lowBits := c.locateRaw(x)
		mask := byte(1<<lowBits-1) << shift
		row[high] = byte(codes[0] >> lowBits)
		row[low] = row[low]&^mask | byte(codes[0])<<shift&mask
		return
	}
	element := row[x*c.size:][:c.size]
	if c.format.Order == DepthStencil {
		clear(element[c.channels[0].Offset/8 : 4])
	} else {
		clear(element)
	}
	for _, ch := range c.channels {
		field := uint64(codes[ch.Component]&ch.mask()) << (ch.Offset & 7)
		for i := ch.Offset >> 3; field != 0; i, field = i+1, field>>8 {
			element[i] |= byte(field)
		}
	}
}

func (c *Codec) load(row []byte, x int, ch Channel) uint32 {
	if c.group > 1 {
		high, low, shift, lowBits := c.locateRaw(x)
		return uint32(row[high])<<lowBits | uint32(row[low]>>shift)&(1<<lowBits-1)
	}
	start := ch.Offset >> 3 &^ (c.word - 1)
	b := row[x*c.size+start:]
	var word uint32
	switch c.word {
	case 1:
		word = uint32(b[0])
	case 2:
		word = uint32(binary.LittleEndian.Uint16(b))
	default:
		word = binary.LittleEndian.Uint32(b)
	}
	return word >> (uint(ch.Offset-8*start) & 31) & ch.mask()
}

// locateRaw finds a RAW pixel: a byte of high bits each, then one byte with the group's low bits.
func (c *Codec) locateRaw(x int) (high, low, shift, lowBits int) {
	start, k := x/c.group*(c.group+1), x%c.group
	lowBits = 8 / c.group
	return start + k, start + c.group, k * lowBits, lowBits
}
