// Package words packs a kernel's inputs and unpacks its results, as little-endian 32-bit words.
package words

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/climage/climage/formats"
)

// VectorSize is the size of four words: a coordinate or a color.
const VectorSize = 16

// sentinel fills results beforehand, so that one which a kernel never stored cannot pass as 0.
const sentinel = 0xDEADBEEF

// Unwritten returns memory for n results.
func Unwritten(n int) []byte {
	return bytes.Repeat(binary.LittleEndian.AppendUint32(nil, sentinel), 4*n)
}

// AppendFloats appends the bits of floats.
func AppendFloats(b []byte, values ...float32) []byte {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(v))
	}
	return b
}

// AppendInts appends integer coordinates as a vector. One that is too large for a kernel stays out of range.
func AppendInts(b []byte, coord [3]int) []byte {
	for _, v := range [4]int{coord[0], coord[1], coord[2]} {
		b = binary.LittleEndian.AppendUint32(b, uint32(min(max(v, math.MinInt32), math.MaxInt32)))
	}
	return b
}

// OfColors returns the bits of colors.
func OfColors(colors []formats.Color) []byte {
	b := make([]byte, 0, VectorSize*len(colors))
	for _, color := range colors {
		for _, word := range color {
			b = binary.LittleEndian.AppendUint32(b, word)
		}
	}
	return b
}

// Colors undoes OfColors.
func Colors(b []byte) []formats.Color {
	colors := make([]formats.Color, len(b)/VectorSize)
	for i := range 4 * len(colors) {
		colors[i/4][i%4] = binary.LittleEndian.Uint32(b[4*i:])
	}
	return colors
}
