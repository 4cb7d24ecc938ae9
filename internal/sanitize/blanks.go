package sanitize

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

// Blanks knows which bytes of some storage were never written. The zero value has none, and takes
// no memory. Commands on separate regions may share a word, hence the atomics.
type Blanks struct {
	size  int64
	count atomic.Int64
	// written has a bit for each byte. It is nil if the sanitizer does not keep track.
	written func() []uint64
}

const wordBits = 64

// Init keeps track of size bytes, which are all blank or all written. Blank bytes must hold zeros.
func (b *Blanks) Init(size int, blank bool) {
	b.size = int64(size)
	b.written = sync.OnceValue(func() []uint64 {
		words := make([]uint64, size/wordBits+1)
		if !blank {
			for i := range words {
				words[i] = ^uint64(0)
			}
		}
		return words
	})
	if blank {
		b.count.Store(b.size)
	}
}

// Any reports whether some byte is blank.
func (b *Blanks) Any() bool { return b != nil && b.count.Load() != 0 }

func (b *Blanks) all() bool { return b.Any() && b.count.Load() == b.size }

// mask returns the bits of [lo, hi) in lo's word, and where the next word starts.
func mask(lo, hi int) (uint64, int) {
	n := min(hi-lo, wordBits-lo%wordBits)
	return ^uint64(0) >> (wordBits - n) << (lo % wordBits), lo + n
}

// Set marks the bytes [lo, hi).
func (b *Blanks) Set(lo, hi int, blank bool) {
	if b.written == nil || !blank && !b.Any() {
		return
	}
	words, change := b.written(), int64(0)
	for lo < hi {
		word := &words[lo/wordBits]
		m, next := mask(lo, hi)
		switch {
		case blank:
			change += int64(bits.OnesCount64(m & atomic.AndUint64(word, ^m)))
		case m == ^uint64(0):
			change -= int64(bits.OnesCount64(^atomic.SwapUint64(word, m)))
		default:
			change -= int64(bits.OnesCount64(m &^ atomic.OrUint64(word, m)))
		}
		lo = next
	}
	b.count.Add(change)
}

// Find returns the first byte of [lo, hi) that is blank, or that is not, or else hi.
// Some byte of the storage must be blank.
func (b *Blanks) Find(lo, hi int, blank bool) int {
	words := b.written()
	for lo < hi {
		word := atomic.LoadUint64(&words[lo/wordBits])
		if blank {
			word = ^word
		}
		m, next := mask(lo, hi)
		if word&m != 0 {
			return lo/wordBits*wordBits + bits.TrailingZeros64(word&m)
		}
		lo = next
	}
	return hi
}

// touches reports whether any of the n bytes at offset is blank.
func (b *Blanks) touches(offset, n int) bool {
	return b.Any() && b.Find(offset, offset+n, true) < offset+n
}
