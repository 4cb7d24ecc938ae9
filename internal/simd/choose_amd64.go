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
	name:    "avx2",
	split:   [...]func(planes, coords []float32){1: split1, split2AVX2, split3AVX2, split4AVX2},
	project: projectAVX2,
	nearest: [...]func([]int32, []float32, int32, int32, float32){
		Edge: nearestEdgeAVX2, Border: nearestBorderAVX2, Repeat: nearestRepeatAVX2, Mirror: nearestMirrorAVX2, layer: nearestLayerAVX2,
	},
	linear: [modes]func([]int32, []float32, int32, int32, float32, []float32){
		Edge: linearEdgeAVX2, Border: linearBorderAVX2, Repeat: linearRepeatAVX2, Mirror: linearMirrorAVX2,
	},
	fetch: [...]func(dst, data []byte, at []int32){
		1: fetch1AVX2, 2: fetch2AVX2, 4: fetch4AVX2, 8: fetch8AVX2, 16: fetch16AVX2,
	},
	decode: [kinds]func([]uint32, []byte, []uint32){
		unorm8: decodeUnorm8AVX2, snorm8: decodeSnorm8AVX2, uint8s: decodeUint8AVX2, int8s: decodeInt8AVX2, srgb8: decodeSRGB8AVX2,
		unorm16: decodeUnorm16AVX2, snorm16: decodeSnorm16AVX2, uint16s: decodeUint16AVX2, int16s: decodeInt16AVX2, half: decodeHalfAVX2,
		packed16: decodePacked16AVX2, packed32: decodePacked32AVX2,
	},
	encode: [kinds]func([]byte, []uint32){
		unorm8: encodeUnorm8AVX2, snorm8: encodeSnorm8AVX2, uint8s: encodeUint8AVX2, int8s: encodeInt8AVX2, srgb8: encodeSRGB8,
		unorm16: encodeUnorm16AVX2, snorm16: encodeSnorm16AVX2, uint16s: encodeUint16AVX2, int16s: encodeInt16AVX2, half: encodeHalfAVX2,
	},
	filter: [kinds][4]func([]uint32, []byte, []float32, int, bool, *lookahead){
		unorm8: {filterUnorm8x1AVX2, filterUnorm8x2AVX2, filterUnorm8x4AVX2, filterUnorm8x8AVX2},
		half:   {filterHalfx1AVX2, filterHalfx2AVX2, filterHalfx4AVX2, filterHalfx8AVX2},
		words:  {filterWordsx1AVX2, filterWordsx2AVX2, filterWordsx4AVX2, filterWordsx8AVX2},
	},
	stream: streamAVX2,
	fence:  fenceAVX2,
	single: [kinds]singleStage{
		unorm8: singleUnorm8AVX2, half: singleHalfAVX2, words: singleWordsAVX2,
	},
	h100: [kinds][2]h100Stage{
		unorm8:  {h100Unorm8x4AVX2, h100Unorm8x8AVX2},
		snorm8:  {h100Snorm8x4AVX2, h100Snorm8x8AVX2},
		unorm16: {h100Unorm16x4AVX2, h100Unorm16x8AVX2},
		snorm16: {h100Snorm16x4AVX2, h100Snorm16x8AVX2},
		half:    {h100Halvesx4AVX2, h100Halvesx8AVX2},
		words:   {h100Singlesx4AVX2, h100Singlesx8AVX2},
	},
	shuffle: shuffleAVX2,
}
