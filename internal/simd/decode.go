package simd

import (
	"math"
	"sync"

	"github.com/climage/climage/internal/base/num"
)

func decodeBytes(dst []uint32, src []byte, table []uint32) {
	t := (*[256]uint32)(table)
	lookUp(dst, src, t, t)
}

// decodeSRGB8 takes the curve's table, and then alpha's.
func decodeSRGB8(dst []uint32, src []byte, table []uint32) {
	lookUp(dst, src, (*[256]uint32)(table), (*[256]uint32)(table[256:]))
}

func lookUp(dst []uint32, src []byte, table, fourth *[256]uint32) {
	to := View[[4]uint32](dst)
	from := View[[4]byte](src)[:len(to)]
	for i := range to {
		d, s := &to[i], &from[i]
		d[0], d[1], d[2], d[3] = table[s[0]], table[s[1]], table[s[2]], fourth[s[3]]
	}
}

// The float64 product rounds to the float32 quotient, since a quotient of 16-bit numbers lies far
// from any tie, and it is faster than dividing.
func decodeUnorm16(dst []uint32, src []byte, _ []uint32) {
	for i, code := range View[uint16](src)[:len(dst)] {
		dst[i] = math.Float32bits(float32(float64(code) * (1.0 / math.MaxUint16)))
	}
}

func decodeSnorm16(dst []uint32, src []byte, _ []uint32) {
	for i, code := range View[int16](src)[:len(dst)] {
		dst[i] = math.Float32bits(float32(float64(max(code, -math.MaxInt16)) * (1.0 / math.MaxInt16)))
	}
}

func decodeUint16(dst []uint32, src []byte, _ []uint32) { widen(dst, View[uint16](src)) }
func decodeInt16(dst []uint32, src []byte, _ []uint32)  { widen(dst, View[int16](src)) }

func widen[Code uint16 | int16](dst []uint32, src []Code) {
	for i, code := range src[:len(dst)] {
		dst[i] = uint32(code)
	}
}

// HalfValues returns the bits of the float that each half stands for.
var HalfValues = sync.OnceValue(func() *[1 << 16]uint32 {
	values := new([1 << 16]uint32)
	for code := range values {
		values[code] = num.WidenHalf(uint16(code))
	}
	return values
})

func decodeHalf(dst []uint32, src []byte, _ []uint32) {
	values, to := HalfValues(), View[[4]uint32](dst)
	from := View[[4]uint16](src)[:len(to)]
	for i := range to {
		d, s := &to[i], &from[i]
		d[0], d[1], d[2], d[3] = values[s[0]], values[s[1]], values[s[2]], values[s[3]]
	}
}

func decodePacked16(dst []uint32, src []byte, table []uint32) { unpack(dst, View[uint16](src), table) }
func decodePacked32(dst []uint32, src []byte, table []uint32) { unpack(dst, View[uint32](src), table) }

// unpack takes the table of [packedTable].
func unpack[Word uint16 | uint32](dst []uint32, src []Word, table []uint32) {
	to := View[[4]uint32](dst)
	for lane := range 4 {
		shift, mask := table[lane]&31, table[4+lane]
		reciprocal := 1 / float64(max(mask, 1))
		for i, word := range src[:len(to)] {
			to[i][lane] = math.Float32bits(float32(float64(uint32(word)>>shift&mask) * reciprocal))
		}
	}
}
