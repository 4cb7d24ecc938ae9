// Package simd converts rows of texels a block at a time, with the bits of package formats. Package
// planar does reads and writes, and package column arithmetic.
//
// The work is cut into stages, each a short loop over a block that stays in the first-level cache.
package simd

import "unsafe"

//go:generate go run -C gen . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg simd

const (
	// vector is the number of words that a stage takes at once. Every count is a multiple of it.
	vector = 8
	// Block is the most texels that pass through a stage in one call.
	Block = 128
)

// Stages is one implementation of every stage. The assembly checks no bounds, so this package
// alone calls it.
type Stages struct {
	name string

	// decode fills dst with the components that stored codes stand for, and encode is its inverse.
	decode [kinds]func(dst []uint32, src []byte, table []uint32)
	encode [kinds]func(dst []byte, src []uint32)
	// single, unless nil, is [Surface.Read] for texels of four lanes.
	single [kinds]singleStage
	// shuffle rearranges n texels by a [pattern]. Where a side has fewer lanes than the other, it
	// needs a vector of room past its end.
	shuffle func(dst, src []uint32, n, dstLanes, srcLanes int, p *pattern)

	// stream, unless nil, copies to aligned memory past the caches. Other cores are sure to see such
	// stores only after fence.
	stream func(dst, src []byte)
	fence  func()
}

// bypassBytes is the least output that is written past the caches, which it would only flush.
const bypassBytes = 16 << 20

// WorthBypassing reports whether to write past the caches at dst, in an output of so many bytes in all.
func WorthBypassing(dst unsafe.Pointer, total int) bool {
	return total >= bypassBytes && uintptr(dst)%(4*vector) == 0
}

// String returns "portable" or "avx2".
func (s *Stages) String() string { return s.name }

// Portable returns the stages that are written in Go.
func Portable() *Stages { return &portable }

// Best returns the fastest stages that this build has for this CPU.
func Best() *Stages { return best }

// All returns every implementation that can run here.
func All() []*Stages {
	if best == &portable {
		return []*Stages{best}
	}
	return []*Stages{&portable, best}
}

var portable = Stages{
	name: "portable",
	decode: [kinds]func([]uint32, []byte, []uint32){
		unorm8: decodeBytes, snorm8: decodeBytes, uint8s: decodeBytes, int8s: decodeBytes, srgb8: decodeSRGB8,
		unorm16: decodeUnorm16, snorm16: decodeSnorm16, uint16s: decodeUint16, int16s: decodeInt16, half: decodeHalf,
		packed16: decodePacked16, packed32: decodePacked32,
	},
	encode: [kinds]func([]byte, []uint32){
		unorm8: encodeUnorm8, snorm8: encodeSnorm8, uint8s: encodeUint8, int8s: encodeInt8, srgb8: encodeSRGB8,
		unorm16: encodeUnorm16, snorm16: encodeSnorm16, uint16s: encodeUint16, int16s: encodeInt16, half: encodeHalf,
	},
	single:  [kinds]singleStage{unorm8: singleUnorm8, words: singleWords},
	shuffle: shuffle,
}
