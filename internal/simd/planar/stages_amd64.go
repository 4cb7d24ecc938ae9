//go:build !purego

package planar

import (
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/h100"
	"github.com/climage/climage/internal/simd"
)

var best = func() *Stages {
	if simd.HasAVX2() {
		return &avx2
	}
	return &portable
}()

var avx2 = Stages{
	name:        "avx2",
	split:       [...]func(*[4]plane, []float32){1: split1, split2AVX2, split3AVX2, split4AVX2},
	project:     projectAVX2,
	projectH100: func(planes *[4]plane, n int) { projectH100AVX2(planes, n, &h100.Parabolas) },
	position: [...]func([]uint32, *plane, *plane, *axis){
		scaled: positionScaledAVX2, repeated: positionRepeatedAVX2, mirrored: positionMirroredAVX2, rounded: positionRoundedAVX2,
		fixed: positionFixedAVX2, fixedPeriodic: positionFixedPeriodicAVX2,
	},
	place: [...]func(_, _, _, _ []uint32, _ *[3]axis) bool{1: place1AVX2, place2AVX2, place3AVX2},
	wrap: [...]func(_, _, _ []uint32, _ int32, _ *axis){
		toEdge: wrapToEdgeAVX2, toBorder: wrapToBorderAVX2, around: wrapAroundAVX2, back: wrapBackAVX2,
	},
	mask: maskAVX2,
	fetch: [...]moveStage{
		1: fetch1AVX2, 2: fetch2AVX2, 3: fetchBytes(3), 4: fetch4AVX2, 6: fetchBytes(6), 8: fetch8AVX2, 12: fetchBytes(12), 16: fetch16AVX2,
	},
	store: [...]moveStage{1: store1AVX2, 2: store2AVX2, 4: store4AVX2, 8: store8AVX2, 16: store16AVX2},
	decode: [...]func(_, _ []uint32, _ *channel){
		fromWord: decodeWord, fromInteger: decodeIntegerAVX2, fromUnorm8: decodeUnorm8AVX2, fromUnorm: decodeUnormAVX2,
		fromQuotient: decodeQuotientAVX2, fromHalf: decodeHalfAVX2, fromRawHalf: decodeRawHalfAVX2, fromTable: decodeTableAVX2,
	},
	encode: [encodings]func(_, _, _ []uint32, _ *channel){
		toUnorm8: encodeUnormAVX2, toUnorm: encodeUnormAVX2, toSnorm: encodeSnormAVX2, toUnsigned: encodeUnsignedAVX2,
		toSigned: encodeSignedAVX2, toSRGB: encodeSRGBAVX2, toHalf: encodeHalfAVX2,
		toUnormH100: encodeUnormH100AVX2, toSnormH100: encodeSnormH100AVX2, toHalfH100: encodeHalfH100AVX2,
	},
	filter: [decodings][4]func([]uint32, []plane, int, *[3]plane, *channel){
		fromWord:   {1: filterWordx2AVX2, filterWordx4AVX2, filterWordx8AVX2},
		fromUnorm8: {2: filterUnorm8x4AVX2, filterUnorm8x8AVX2},
		fromUnorm:  {2: filterUnormx4AVX2, filterUnormx8AVX2},
		fromHalf:   {2: filterHalfx4AVX2, filterHalfx8AVX2},
	},
	read: [decodings]func(_ []uint32, _ []byte, _ *columns, _, _ []uint32){
		fromWord: readWordAVX2, fromUnorm8: readUnorm8AVX2, fromHalf: readHalfAVX2,
	},
	write: [encodings]moveStage{toUnorm8: writeUnorm8AVX2},
	bilinear: [decodings]bilinearStage{
		fromWord: bilinearWordAVX2, fromUnorm8: bilinearUnorm8AVX2, fromHalf: bilinearHalfAVX2,
	},
	bilinearH100: [blenders]bilinearStage{singles: bilinearWordH100AVX2, unorm8s: bilinearUnorm8H100AVX2, halves: bilinearHalfH100AVX2},
	deal:         dealAVX2,
	blend: [...]func([]uint32, []plane, int, []plane, *channel) bool{
		unorm8s: blendUnorm8AVX2, unorm16s: blendUnorm16AVX2, snorm8s: blendSnorm8AVX2, snorm16s: blendSnorm16AVX2,
		singles: blendSinglesAVX2, halves: blendHalvesAVX2, srgbs: blendSRGBsAVX2,
	},
	interleave: func(dst []formats.Color, color *columns, bypass bool) {
		interleaveAVX2(simd.View[uint32](dst), color, bypass)
	},
	fence:    fenceAVX2,
	prefetch: prefetchAVX2,
}
