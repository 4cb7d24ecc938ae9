package simd

import (
	"math"
	"math/bits"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/climage/climage/formats"
)

// kind is a way to store a stream of components.
type kind uint8

const (
	// other is left to the format's codec, a texel at a time.
	other kind = iota
	unorm8
	snorm8
	uint8s
	int8s
	srgb8 // with a linear fourth lane
	unorm16
	snorm16
	uint16s
	int16s
	half
	words // 32-bit floats and integers, which need no conversion
	packed16
	packed32
	kinds
)

var plainKinds = map[formats.Channel]kind{
	{Encoding: formats.EncodingUnorm, Bits: 8}: unorm8, {Encoding: formats.EncodingUnorm, Bits: 16}: unorm16,
	{Encoding: formats.EncodingSnorm, Bits: 8}: snorm8, {Encoding: formats.EncodingSnorm, Bits: 16}: snorm16,
	{Encoding: formats.EncodingUnsigned, Bits: 8}: uint8s, {Encoding: formats.EncodingUnsigned, Bits: 16}: uint16s,
	{Encoding: formats.EncodingSigned, Bits: 8}: int8s, {Encoding: formats.EncodingSigned, Bits: 16}: int16s,
	{Encoding: formats.EncodingSRGB, Bits: 8}: srgb8, {Encoding: formats.EncodingHalf, Bits: 16}: half,
	{Encoding: formats.EncodingFloat, Bits: 32}: words, {Encoding: formats.EncodingUnsigned, Bits: 32}: words,
	{Encoding: formats.EncodingSigned, Bits: 32}: words,
}

// A format is a [formats.Codec] as the stages see it. Decoded, a texel is 1, 2 or 4 words, its
// lanes, in the order in which they are stored.
type format struct {
	codec       *formats.Codec
	kind        kind
	size, lanes int
	table       []uint32
	// lane gives the lane of each component of a color, or −1 where it is the constant in fixed.
	lane  [4]int
	fixed formats.Color
	// component gives the component that a write stores in each lane. It is nil if a write also has
	// padding or a stencil to see to.
	component []int
}

var described sync.Map // from *formats.Codec to *format

func describe(codec *formats.Codec) *format {
	f, ok := described.Load(codec)
	if !ok {
		f, _ = described.LoadOrStore(codec, newFormat(codec))
	}
	return f.(*format)
}

// byCodec returns the form of any format in which the lanes are a whole color.
func byCodec(codec *formats.Codec) *format {
	_, size := codec.Group()
	return &format{codec: codec, size: size, lanes: 4, lane: [4]int{0, 1, 2, 3}}
}

func newFormat(codec *formats.Codec) *format {
	f, channels := byCodec(codec), codec.Channels()
	first := formats.Channel{Encoding: channels[0].Encoding, Bits: channels[0].Bits}
	laneOf := func(ch formats.Channel) int { return ch.Offset / ch.Bits }
	switch plain := plainKinds[first]; {
	case cpu.IsBigEndian || bits.OnesCount(uint(f.size)) != 1:
		return f
	case plain != other:
		f.kind, f.lanes, f.table = plain, 8*f.size/first.Bits, byteTable(first)
		if len(channels) == f.lanes {
			for _, ch := range channels {
				f.component = append(f.component, ch.Component)
			}
		}
	case first.Encoding == formats.EncodingUnorm && first.Bits <= 16 && f.size <= 4:
		f.kind, f.table = packed16, packedTable(channels)
		if f.size == 4 {
			f.kind = packed32
		}
		laneOf = func(ch formats.Channel) int { return ch.Component }
	default:
		return f
	}
	f.fixed = codec.Decode(make([]byte, f.size), 0)
	for i, from := range codec.Swizzle() {
		f.lane[i] = -1
		for _, ch := range channels {
			if ch.Component == from {
				f.lane[i] = laneOf(ch)
			}
		}
	}
	return f
}

// byteTable returns the values of an 8-bit channel's codes, followed by those of a UNORM channel's.
func byteTable(ch formats.Channel) (table []uint32) {
	if ch.Bits != 8 {
		return nil
	}
	for _, ch := range []formats.Channel{ch, {Encoding: formats.EncodingUnorm, Bits: 8}} {
		for code := range uint32(256) {
			table = append(table, ch.Decode(code))
		}
	}
	return table
}

// packedTable returns four shifts, four masks, and the high and low parts of the masks' reciprocals.
func packedTable(channels []formats.Channel) []uint32 {
	table := make([]uint32, 16)
	for _, ch := range channels {
		reciprocal := 1 / float64(ch.Max())
		high := float32(reciprocal)
		column := table[ch.Component:]
		column[0], column[4] = uint32(ch.Offset), ch.Max()
		column[8], column[12] = math.Float32bits(high), math.Float32bits(float32(reciprocal-float64(high)))
	}
	return table
}

// decode returns the lanes of the texels in src: src itself if it holds them already, or else dst.
func (f *format) decode(s *Stages, dst []uint32, src []byte) []uint32 {
	switch f.kind {
	case words:
		return View[uint32](src)
	case other:
		colors := View[formats.Color](dst)
		for x := range colors {
			colors[x] = f.codec.Decode(src, x)
		}
	default:
		s.decode[f.kind](dst, src, f.table)
	}
	return dst
}

// A shuffler takes the lanes of one format to a list of components.
type shuffler struct {
	dstLanes, srcLanes int
	identity           bool
	pattern            pattern
}

var rgba = []int{0, 1, 2, 3}

func (f *format) shuffler(components []int) shuffler {
	s := shuffler{dstLanes: len(components), srcLanes: f.lanes, identity: len(components) == f.lanes}
	for i := range vector {
		texel, lane := i/s.dstLanes, i%s.dstLanes
		from := f.lane[components[lane]]
		s.identity = s.identity && from == lane
		if from < 0 {
			s.pattern[2][i] = f.fixed[components[lane]]
		} else {
			s.pattern[0][i], s.pattern[1][i] = uint32(texel*f.lanes+from), math.MaxUint32
		}
	}
	return s
}

func (s *shuffler) run(stages *Stages, dst, src []uint32, n int) {
	stages.shuffle(dst, src, n, s.dstLanes, s.srcLanes, &s.pattern)
}
