package simd

import (
	"math"
	"sort"
	"sync"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
)

func encodeUnorm8(dst []byte, src []uint32)  { quantize(dst, src, 0, math.MaxUint8) }
func encodeSnorm8(dst []byte, src []uint32)  { quantize(dst, src, math.MinInt8, math.MaxInt8) }
func encodeUnorm16(dst []byte, src []uint32) { quantize(View[uint16](dst), src, 0, math.MaxUint16) }

func encodeSnorm16(dst []byte, src []uint32) {
	quantize(View[uint16](dst), src, math.MinInt16, math.MaxInt16)
}

func quantize[Code uint8 | uint16](dst []Code, src []uint32, lowest, top float32) {
	dst = dst[:len(src)]
	for i, v := range View[float32](src)[:len(dst)] {
		dst[i] = Code(num.Quantize(v, lowest, top))
	}
}

func encodeUint8(dst []byte, src []uint32)  { saturate(dst, src, 0, math.MaxUint8) }
func encodeUint16(dst []byte, src []uint32) { saturate(View[uint16](dst), src, 0, math.MaxUint16) }
func encodeInt8(dst []byte, src []uint32) {
	saturate(dst, View[int32](src), math.MinInt8, math.MaxInt8)
}

func encodeInt16(dst []byte, src []uint32) {
	saturate(View[uint16](dst), View[int32](src), math.MinInt16, math.MaxInt16)
}

func saturate[Code uint8 | uint16, Value int32 | uint32](dst []Code, src []Value, lowest, top Value) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = Code(min(max(v, lowest), top))
	}
}

func encodeHalf(dst []byte, src []uint32) {
	to := View[uint16](dst)[:len(src)]
	for i, v := range View[float32](src)[:len(to)] {
		to[i] = num.HalfNearest(v)
	}
}

// The floats from 2⁻¹³, which stores as 0, to 1 fall into buckets by their top 16 bits. The sRGB
// curve climbs by less than one code across any of them.
const (
	srgbFirst = (127 - 13) << 7
	srgbLast  = 127 << 7
)

// Buckets holds each bucket's first code << 16, plus what makes the low 16 bits of a float carry
// into it where the next code starts.
type Buckets [srgbLast - srgbFirst + 1]uint32

// SRGBBuckets returns the table that encodes sRGB.
var SRGBBuckets = sync.OnceValue(func() *Buckets {
	ch := formats.Channel{Encoding: formats.EncodingSRGB, Bits: 8}
	table := new(Buckets)
	for i := range table {
		start := uint32(srgbFirst+i) << 16
		code := ch.Encode(start, formats.Arithmetic{})
		step := sort.Search(1<<16, func(low int) bool { return ch.Encode(start+uint32(low), formats.Arithmetic{}) > code })
		table[i] = code<<16 + uint32(1<<16-step)
	}
	return table
})

// Encode returns the code that stores v.
func (b *Buckets) Encode(v float32) byte {
	bits := math.Float32bits(num.Saturate(v, 0, 1))
	bits = uint32(max(int32(bits), srgbFirst<<16))
	return byte((b[bits>>16-srgbFirst] + bits&0xFFFF) >> 16)
}

func encodeSRGB8(dst []byte, src []uint32) {
	curve := SRGBBuckets()
	from := View[[4]float32](src)
	to := View[[4]byte](dst)[:len(from)]
	for i := range from {
		s := &from[i]
		to[i] = [4]byte{curve.Encode(s[0]), curve.Encode(s[1]), curve.Encode(s[2]), byte(num.Quantize(s[3], 0, math.MaxUint8))}
	}
}
