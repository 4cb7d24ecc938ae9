// Package raster is what the readers and writers of image files share: arrays of plain numbers, files of known
// size, and the mark of an error that means damage.
package raster

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/climage/climage/internal/base/parallel"
)

// A Class is a kind of number, with NumPy's letter for it.
type Class byte

// The classes.
const (
	Unsigned Class = 'u'
	Signed   Class = 'i'
	Float    Class = 'f'
)

// A Sample is the type of one channel of one pixel.
type Sample struct {
	Class Class
	Bytes int
}

// String returns NumPy's name, such as "f4".
func (s Sample) String() string { return fmt.Sprintf("%c%d", s.Class, s.Bytes) }

// A Shape describes an array whose little-endian samples run through the channels, then x, y and z.
type Shape struct {
	Sample
	Channels int
	// Extents has the width, and then the height and the depth if there are such axes.
	Extents []int
}

// Extent returns the size along an axis, which is 1 if the array lacks it.
func (s Shape) Extent(axis int) int {
	if axis >= len(s.Extents) {
		return 1
	}
	return s.Extents[axis]
}

// Size returns the array's bytes, or the largest int64 if they overflow.
func (s Shape) Size() int64 { return Product(append([]int{s.Bytes, s.Channels}, s.Extents...)...) }

// Product multiplies sizes. It returns the largest int64 if they overflow, or if one is negative.
func Product(factors ...int) int64 {
	product := uint64(1)
	for _, factor := range factors {
		high, low := bits.Mul64(product, uint64(factor))
		if high != 0 || low > math.MaxInt64 {
			return math.MaxInt64
		}
		product = low
	}
	return int64(product)
}

// Extent narrows a number from a header. One that is too large for any image stays so.
func Extent[T uint32 | uint64 | int64](n T) int { return int(min(n, math.MaxInt32)) }

// SwapBytes reverses each word of b.
func SwapBytes(b []byte, word int) {
	if word == 1 {
		return
	}
	parallel.For(len(b)/word, 1<<20, func(lo, hi int) {
		for i := lo * word; i < hi*word; i += word {
			slices.Reverse(b[i : i+word])
		}
	})
}
