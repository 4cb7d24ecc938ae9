package formats

import (
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
)

// Encoding says what a channel's stored code means.
type Encoding uint8

// The encodings.
const (
	EncodingUnorm    Encoding = iota + 1 // code/Max, in [0, 1]
	EncodingSnorm                        // a two's complement code/Max, in [−1, 1]
	EncodingSRGB                         // 8 bits on the sRGB curve
	EncodingHalf                         // IEEE binary16
	EncodingFloat                        // IEEE binary32
	EncodingSigned                       // a two's complement integer
	EncodingUnsigned                     // an unsigned integer
)

var encodingNames = text.Enum[Encoding]{Kind: "encoding", Names: map[Encoding]string{
	EncodingUnorm: "unorm", EncodingSnorm: "snorm", EncodingSRGB: "srgb", EncodingHalf: "half",
	EncodingFloat: "float", EncodingSigned: "int", EncodingUnsigned: "uint",
}}

// String returns a short name, such as "unorm".
func (e Encoding) String() string { return encodingNames.String(e) }

func (e Encoding) class() Class {
	switch e {
	case 0:
		return 0
	case EncodingSigned:
		return ClassInt
	case EncodingUnsigned:
		return ClassUint
	}
	return ClassFloat
}

// Channel is one stored field of an element.
type Channel struct {
	// Component is the index in a [Color] that a write stores here.
	Component int
	Encoding  Encoding
	// The field is Bits wide, and starts at bit Offset of the little-endian element.
	// A RAW channel is split over two bytes, so its Offset means nothing.
	Offset, Bits int
}

// Max returns the largest code of an integer channel, which stands for 1 in a normalized one.
func (ch Channel) Max() uint32 {
	if ch.Encoding == EncodingSnorm || ch.Encoding == EncodingSigned {
		return ch.mask() >> 1
	}
	return ch.mask()
}

// Integer returns a code as a number: sign-extended if the channel is SNORM or signed.
func (ch Channel) Integer(code uint32) int64 {
	if ch.Encoding == EncodingSnorm || ch.Encoding == EncodingSigned {
		unused := uint(32-ch.Bits) & 31
		return int64(int32(code<<unused) >> unused)
	}
	return int64(code)
}

// Decode converts a stored code to the bits of a color component.
func (ch Channel) Decode(code uint32) uint32 {
	switch ch.Encoding {
	case EncodingUnorm, EncodingSnorm:
		// A quotient, since multiplying by the reciprocal gives other bits for half of the codes.
		return math.Float32bits(max(-1, float32(ch.Integer(code))/float32(ch.Max())))
	case EncodingSRGB:
		return srgbDecoded[uint8(code)]
	case EncodingHalf:
		return math.Float32bits(num.FromHalf(uint16(code)))
	}
	return uint32(ch.Integer(code))
}

// Encode converts the bits of a color component to a stored code, as a device with the
// arithmetic a does. It saturates, and a NaN gives 0 in a normalized channel.
func (ch Channel) Encode(component uint32, a Arithmetic) uint32 {
	f := math.Float32frombits(component)
	top := int64(ch.Max())
	switch ch.Encoding {
	case EncodingUnorm:
		return ch.quantize(f, 0, a)
	case EncodingSnorm:
		return ch.quantize(f, -top-1, a)
	case EncodingSRGB:
		if a.h100 {
			return encodeSRGB(f, &h100FillThresholds)
		}
		return encodeSRGB(f, &srgbThresholds)
	case EncodingHalf:
		return uint32(a.half(f))
	case EncodingFloat:
		return a.float(component)
	case EncodingSigned:
		return uint32(num.Clamp(int64(int32(component)), -top-1, top)) & ch.mask()
	}
	return min(component, ch.Max())
}

func (ch Channel) quantize(f float32, lowest int64, a Arithmetic) uint32 {
	if a.h100 {
		return ch.quantizeH100(f)
	}
	top := float64(ch.Max())
	scaled := float64(f) * top
	if ch.Bits <= 16 {
		// The specification takes the product in float32, which is too coarse for 24 bits.
		scaled = float64(f * float32(top))
	}
	return uint32(int32(math.RoundToEven(num.Saturate(scaled, float64(lowest), top)))) & ch.mask()
}

func (ch Channel) mask() uint32 { return math.MaxUint32 >> (uint(32-ch.Bits) & 31) }
