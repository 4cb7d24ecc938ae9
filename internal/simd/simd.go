// Package simd reads and converts texels a block at a time, with the bits of the scalar paths in
// packages formats and sampler.
//
// The work is cut into stages, each a short loop over a block that stays in the first-level
// cache. No stage knows of more than one choice (an addressing mode, an element size, an
// encoding), so a few dozen loops cover every image type, sampler and format.
package simd

//go:generate go run -C gen . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg simd

const (
	// vector is the number of words that a stage takes at once. Every count is a multiple of it.
	vector = 8
	// Block is the most reads that pass through a stage in one call.
	Block = 128
	// plane is the distance between the blocks of two axes. It leaves room to load a whole vector
	// at a block's last word.
	plane = Block + vector
)

// Stages is one implementation of every stage. The assembly checks no bounds, so this package
// alone calls it.
type Stages struct {
	name string

	// split[k] deals coordinates, k for each read, out to k planes.
	split [5]func(planes, coords []float32)
	// project turns n directions in planes 0 to 2 into s, t and the face. tieMask is −1 if ties go
	// to the later axis, and 0 if not.
	project func(planes []float32, n int, tieMask int32)
	// nearest adds one axis to the byte offset of each read. A negative offset stands for the border.
	nearest [modes]func(at []int32, s []float32, size, stride int32, scale float32)
	// linear takes a run of len(s) offsets for each tap so far. It also writes as many again just
	// past the end of at, and their weights.
	linear [modes]func(at []int32, s []float32, size, stride int32, scale float32, weights []float32)
	// fetch[k] copies elements of k bytes side by side, with zeros for the border.
	fetch [17]func(dst, data []byte, at []int32)
	// decode fills dst with the components that stored codes stand for, and encode is its inverse.
	decode [kinds]func(dst []uint32, src []byte, table []uint32)
	encode [kinds]func(dst []byte, src []uint32)
	// filter[kind][k] decodes 2^k runs of taps and blends them into dst. The highest bit of a run's
	// number goes with the first plane of weights. A tap has 1<<laneBits lanes. Kinds that have no
	// filter are decoded first, to words.
	filter [kinds][4]func(dst []uint32, taps []byte, weights []float32, laneBits int, bypass bool, ahead *lookahead)
	// single, unless nil, is [Surface.Read] for texels of four lanes.
	single [kinds]singleStage
	// h100[kind][k] blends k+1 quads as the H100 does. Halves come to it as float32.
	h100 [kinds][2]h100Stage
	// shuffle rearranges n texels by a [pattern]. Where a side has fewer lanes than the other, it
	// needs a vector of room past its end.
	shuffle func(dst, src []uint32, n, dstLanes, srcLanes int, p *pattern)

	// stream, unless nil, copies to aligned memory past the caches, as a filter does if told to bypass
	// them. Other cores are sure to see such stores only after fence.
	stream func(dst, src []byte)
	fence  func()
}

// A lookahead holds addresses for a filter to prefetch by: the image, the offsets of the next
// block's first and last taps, and coordinates still to come. Last is their count for each read.
type lookahead = [5]uintptr

// bypassBytes is the least output that is written past the caches, which it would only flush.
const bypassBytes = 16 << 20

// bypasses reports whether to write dst, a part of so many bytes in all, past the caches.
func (s *Stages) bypasses(dst []byte, total int) bool {
	return s.stream != nil && total >= bypassBytes && address(dst)%(4*vector) == 0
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

// Package sampler sets these, which take a *sampler.Texture, so that it need export nothing for their sake.
var (
	// Rebind returns a copy of the texture that uses the given stages, for a benchmark to compare.
	Rebind func(texture any, s *Stages) any
	// SurfaceOf returns the texture's surface.
	SurfaceOf func(texture any) *Surface
)

var portable = Stages{
	name:    "portable",
	split:   [...]func(planes, coords []float32){1: split1, split2, split3, split4},
	project: project,
	nearest: [...]func([]int32, []float32, int32, int32, float32){
		Edge: nearestEdge, Border: nearestBorder, Repeat: nearestRepeat, Mirror: nearestMirror, layer: nearestLayer,
	},
	linear: [modes]func([]int32, []float32, int32, int32, float32, []float32){
		Edge: linearEdge, Border: linearBorder, Repeat: linearRepeat, Mirror: linearMirror,
	},
	fetch: [...]func(dst, data []byte, at []int32){
		1: fetch[uint8], 2: fetch[uint16], 4: fetch[uint32], 8: fetch[uint64], 16: fetch[sixteen],
	},
	decode: [kinds]func([]uint32, []byte, []uint32){
		unorm8: decodeBytes, snorm8: decodeBytes, uint8s: decodeBytes, int8s: decodeBytes, srgb8: decodeSRGB8,
		unorm16: decodeUnorm16, snorm16: decodeSnorm16, uint16s: decodeUint16, int16s: decodeInt16, half: decodeHalf,
		packed16: decodePacked16, packed32: decodePacked32,
	},
	encode: [kinds]func([]byte, []uint32){
		unorm8: encodeUnorm8, snorm8: encodeSnorm8, uint8s: encodeUint8, int8s: encodeInt8, srgb8: encodeSRGB8,
		unorm16: encodeUnorm16, snorm16: encodeSnorm16, uint16s: encodeUint16, int16s: encodeInt16, half: encodeHalf,
	},
	filter: [kinds][4]func([]uint32, []byte, []float32, int, bool, *lookahead){
		unorm8: {2: filterUnorm8x4},
		words:  {filterWordsx1, filterWordsx2, filterWordsx4, filterWordsx8},
	},
	single: [kinds]singleStage{unorm8: singleUnorm8, words: singleWords},
	h100: [kinds][2]h100Stage{
		unorm8: bothQuadCounts(h100Unorm8), snorm8: bothQuadCounts(h100Snorm8), half: bothQuadCounts(h100Halves.blend),
		unorm16: bothQuadCounts(h100Unorm16), snorm16: bothQuadCounts(h100Snorm16), words: bothQuadCounts(h100Singles.blend),
	},
	shuffle: shuffle,
}
