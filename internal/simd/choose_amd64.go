//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// HasAVX2 reports whether the build has assembly, and the CPU what that needs: AVX2, FMA and F16C.
func HasAVX2() bool {
	const f16c = 1 << 29 // which package cpu does not report
	return cpu.X86.HasAVX2 && cpu.X86.HasFMA && featureBits()&f16c != 0
}

var best = func() *Stages {
	if HasAVX2() {
		return &avx2
	}
	return &portable
}()

var avx2 = Stages{
	name: "avx2",
	decode: [kinds]func([]uint32, []byte, []uint32){
		unorm8: decodeUnorm8AVX2, snorm8: decodeSnorm8AVX2, uint8s: decodeUint8AVX2, int8s: decodeInt8AVX2, srgb8: decodeSRGB8AVX2,
		unorm16: decodeUnorm16AVX2, snorm16: decodeSnorm16AVX2, uint16s: decodeUint16AVX2, int16s: decodeInt16AVX2, half: decodeHalfAVX2,
		packed16: decodePacked16AVX2, packed32: decodePacked32AVX2,
	},
	encode: [kinds]func([]byte, []uint32){
		unorm8: encodeUnorm8AVX2, snorm8: encodeSnorm8AVX2, uint8s: encodeUint8AVX2, int8s: encodeInt8AVX2, srgb8: encodeSRGB8,
		unorm16: encodeUnorm16AVX2, snorm16: encodeSnorm16AVX2, uint16s: encodeUint16AVX2, int16s: encodeInt16AVX2, half: encodeHalfAVX2,
	},
	stream: streamAVX2,
	fence:  fenceAVX2,
	single: [kinds]singleStage{
		unorm8: singleUnorm8AVX2, half: singleHalfAVX2, words: singleWordsAVX2,
	},
	shuffle: shuffleAVX2,
}
