package planar

import "github.com/climage/climage/formats"

// Stages is one implementation of every stage. The assembly checks no bounds, so this package
// alone calls it. The length of a stage's first column is the number of lanes.
type Stages struct {
	name string

	// split[k] deals coordinates, k for each read, out to k planes.
	split [5]func(planes *[4]plane, coords []float32)
	// project turns the directions in three planes into s, t and the face. tieMask is −1 if ties
	// go to the later axis, and 0 if not.
	project     func(planes *[4]plane, n int, tieMask int32)
	projectH100 func(planes *[4]plane, n int)
	// position turns coordinates into the index of the first tap, and the weight of the second.
	position [positions]func(s []uint32, index, fraction *plane, a *axis)
	// place[k] turns k indices into byte offsets. They count only if it reports that all are inner.
	place [4]func(at, x, y, z []uint32, axes *[3]axis) (inner bool)
	// wrap adds the offset of index+step to those before. The border is a negative offset.
	wrap [wraps]func(at, before, index []uint32, step int32, a *axis)
	// mask turns the offsets of the lanes that are not active into the border.
	mask func(at []uint32, active []uint64)

	// fetch[k] copies elements of k bytes into a column for each word, with zeros for the border.
	// store[k] is its inverse. It goes in the order of the lanes, and skips the border.
	fetch, store [17]moveStage
	// decode and encode convert one channel. The codes are added to the fields before.
	decode [decodings]func(dst, words []uint32, c *channel)
	encode [encodings]func(dst, before, src []uint32, c *channel)
	// filter[d][k] decodes and blends 2^k taps, which lie step planes apart. Bit j of a tap's number
	// picks its index on axis j. A decoding that has none is decoded first, to words.
	filter [decodings][4]func(dst []uint32, taps []plane, step int, fractions *[3]plane, c *channel)

	// These each do the work of several stages, for texels of four like channels. Any may be nil.
	// read fetches and decodes, and write encodes and stores. bilinear fetches and filters an inner
	// footprint whose rows are pitch bytes apart. The two that read prefetch at the offsets ahead, and
	// if stream is not nil they write whole texels there, past the caches, in place of words.
	read     [decodings]func(at []uint32, data []byte, words *columns, stream, ahead []uint32)
	bilinear [decodings]bilinearStage
	write    [encodings]moveStage
	// bilinearH100 is bilinear with the weights of a quad in place of two fractions.
	bilinearH100 [blenders]bilinearStage

	// deal is [h100.Deal], and blend the H100's blender for a quad of taps for every four weights.
	// That gives a NaN in each lane that it leaves to the scalar path, and reports if there is none.
	deal  func(share []uint32, a, b *plane, weights *[4]plane)
	blend [blenders]func(dst []uint32, taps []plane, step int, weights []plane, c *channel) (complete bool)

	// interleave joins columns into colors. If told to bypass the caches it needs aligned memory, and
	// other cores are sure to see its stores only after fence, which is nil if it cannot.
	interleave func(dst []formats.Color, color *columns, bypass bool)
	fence      func()
	// prefetch asks for the bytes at the offsets.
	prefetch func(at []uint32, data []byte)
}

type moveStage = func(at []uint32, data []byte, words *columns)

// A bilinearStage reports false if its results do not count, since it could not do every lane.
type bilinearStage = func(at []uint32, data []byte, words *columns, stream, ahead []uint32, pitch int, weights []plane) (complete bool)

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
	name:        "portable",
	split:       [...]func(*[4]plane, []float32){1: split1, split2, split3, split4},
	project:     project,
	projectH100: projectH100,
	position: [...]func([]uint32, *plane, *plane, *axis){
		scaled: positionScaled, repeated: positionRepeated, mirrored: positionMirrored, rounded: positionRounded,
		fixed: positionFixed, fixedPeriodic: positionFixedPeriodic,
	},
	place: [...]func(_, _, _, _ []uint32, _ *[3]axis) bool{1: place1, place2, place3},
	wrap: [...]func(_, _, _ []uint32, _ int32, _ *axis){
		toEdge: toEdge.apply, toBorder: toBorder.apply, around: around.apply, back: back.apply,
	},
	mask: mask,
	fetch: [...]moveStage{
		1: fetch1, 2: fetch2, 3: fetchBytes(3), 4: fetch4, 6: fetchBytes(6), 8: fetch8, 12: fetchBytes(12), 16: fetch16,
	},
	store: [...]moveStage{1: store1, 2: store2, 4: storeWords(1), 8: storeWords(2), 16: storeWords(4)},
	decode: [...]func(_, _ []uint32, _ *channel){
		fromWord: decodeWord, fromInteger: decodeInteger, fromUnorm8: decodeTable, fromUnorm: decodeQuotient,
		fromQuotient: decodeQuotient, fromHalf: decodeHalf, fromRawHalf: decodeRawHalf, fromTable: decodeTable,
	},
	encode: [encodings]func(_, _, _ []uint32, _ *channel){
		toUnorm8: encodeNormalized, toUnorm: encodeNormalized, toSnorm: encodeNormalized,
		toUnsigned: encodeUnsigned, toSigned: encodeSigned, toSRGB: encodeSRGB,
	},
	filter: [decodings][4]func([]uint32, []plane, int, *[3]plane, *channel){
		fromWord:   {1: filterWordx2, filterWordx4, filterWordx8},
		fromUnorm8: {2: filterTablex4},
		fromTable:  {2: filterTablex4},
	},
	read:     [decodings]func(_ []uint32, _ []byte, _ *columns, _, _ []uint32){fromWord: readWord, fromUnorm8: readUnorm8},
	bilinear: [decodings]bilinearStage{fromWord: bilinearWord, fromUnorm8: bilinearUnorm8, fromHalf: bilinearHalf},
	deal:     deal,
	blend: [...]func([]uint32, []plane, int, []plane, *channel) bool{
		unorm8s: blendUnorm8, unorm16s: blendUnorm16, snorm8s: blendSnorm8, snorm16s: blendSnorm16,
		singles: singleFloats.blend, halves: halfFloats.blend, srgbs: srgbFloats.blend,
	},
	interleave: interleave,
	prefetch:   func([]uint32, []byte) {},
}
