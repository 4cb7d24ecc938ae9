// Package planar reads and writes images for many lanes at once, with the bits of the scalar
// definitions in packages formats, sampler and h100. It serves both kernels and batches.
//
// Each coordinate and each component is a column, with a word for each lane. The work is cut into
// stages, each a short loop over a block of lanes that stays in the first-level cache. No stage
// knows of more than one choice, such as an addressing mode, an element size or an encoding, so a
// few dozen loops cover every image type, sampler and format.
//
// What the stages do not cover goes back to the caller, who passes a function that does one lane.
package planar

import (
	"math/bits"
	"sync"
)

//go:generate go run -C ../gen . -out ../planar/avx2_amd64.s -stubs ../planar/avx2_amd64.go -pkg planar

// Access holds the operands of a read or a write by N lanes. Each column that is used has the bits
// of at least N values, which may be any.
type Access struct {
	N int
	// Active has bit i%64 of word i/64 set if lane i takes part, or is nil if all do. A read may give
	// the other lanes any color.
	Active []uint64
	// Coords has a column for each axis, and then the layer.
	Coords [3][]uint32
	// Color is what a write stores, or receives what a read gives. A read skips a component that is
	// nil, and its columns overlap no others.
	Color [4][]uint32
}

// maskLanes is the number of lanes in a word of a mask.
const maskLanes = 64

// maskAt returns the word of the mask that holds a lane.
func (a *Access) maskAt(lane int) uint64 {
	if a.Active == nil {
		return 1<<maskLanes - 1
	}
	return a.Active[lane/maskLanes]
}

// singly calls single for each active lane from the given one on.
func (a *Access) singly(from int, single func(lane int)) {
	for lane := from; lane < a.N; lane++ {
		if a.maskAt(lane)>>(lane%maskLanes)&1 != 0 {
			single(lane)
		}
	}
}

// inBlocks calls run for blocks that cover the active lanes, in order. single gets the lanes that a
// block leaves, and those past the last whole vector.
func (a *Access) inBlocks(run func(s *scratch, lo, hi int), single func(lane int)) {
	whole := a.N &^ (vector - 1)
	s := scratches.Get().(*scratch)
	for lo := 0; lo < whole; {
		hi := lo
		for hi < whole && hi-lo < block && a.maskAt(hi) != 0 {
			hi += maskLanes
		}
		if hi == lo {
			lo += maskLanes
			continue
		}
		run(s, lo, min(hi, whole))
		if s.left != (laneSet{}) {
			s.left.drain(a, lo, single)
		}
		lo = hi
	}
	scratches.Put(s)
	a.singly(whole, single)
}

// A laneSet has a bit for each lane of a block.
type laneSet [block / maskLanes]uint64

func (l *laneSet) add(lane int)      { l[lane/maskLanes] |= 1 << (lane % maskLanes) }
func (l *laneSet) has(lane int) bool { return l[lane/maskLanes]>>(lane%maskLanes)&1 != 0 }

// drain empties the set of a block that starts at lane lo, and calls single for its active lanes.
func (l *laneSet) drain(a *Access, lo int, single func(lane int)) {
	for i, word := range l {
		if word == 0 {
			continue
		}
		first := lo + i*maskLanes
		for word &= a.maskAt(first); word != 0; word &= word - 1 {
			single(first + bits.TrailingZeros64(word))
		}
	}
	*l = laneSet{}
}

// The most taps of a level and of a read, and the most words of an element.
const (
	levelTaps = 8
	readTaps  = 2 * levelTaps
	maxWords  = 4
)

// scratch holds a block between stages. Its planes come first, so that they are aligned.
type scratch struct {
	// taps has the words of the first tap, then those of the next, and so on. decoded has one
	// channel of each tap.
	taps    [readTaps * maxWords]plane
	decoded [readTaps]plane
	weights [readTaps]plane
	shares  [4]plane
	index   [3]plane
	// coords and results stand in for the caller's columns, where those must be rearranged.
	coords, results [4]plane
	// colors has those of two levels.
	colors [2 * 4]plane
	// lambdas and next are the levels of detail, and the weights of the second level.
	lambdas, next, gatheredNext plane
	located                     [2]footprint
	// These are the operands of the block at hand. They are kept here so that a stage can be given a
	// pointer, which is far cheaper than a copy.
	from, to, words columns
	// left holds the lanes that the stages could not do.
	left laneSet
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// zeros is never written.
var zeros plane

func filled(word uint32) *plane {
	p := new(plane)
	for i := range p {
		p[i] = word
	}
	return p
}

// columns has the lanes of each component, coordinate or word. One that is not used may be nil.
type columns = [4][]uint32

// cut makes dst the lanes from lo to hi of each column that src has.
func cut(dst *columns, src [][]uint32, lo, hi int) *columns {
	for i, column := range src {
		if column != nil {
			column = column[lo:hi]
		}
		dst[i] = column
	}
	return dst
}

// firstLanes makes dst the first n lanes of up to four planes.
func firstLanes(dst *columns, planes []plane, n int) *columns {
	for i := range planes {
		dst[i] = planes[i][:n]
	}
	return dst
}
