package device

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

// blanks has a bit for each byte of a store that was never written. The zero value has none, and
// takes no memory. Commands on separate regions may share a word, hence the atomics.
type blanks struct {
	count atomic.Int64
	// words is nil if the sanitizer does not keep track.
	words func() []uint64
}

const wordBits = 64

// init keeps track of size bytes, which are all blank or all written.
func (b *blanks) init(size int, blank bool) {
	b.words = sync.OnceValue(func() []uint64 {
		words := make([]uint64, size/wordBits+1)
		if blank {
			for i := range words {
				words[i] = ^uint64(0)
			}
		}
		return words
	})
	if blank {
		b.count.Store(int64(size))
	}
}

func (b *blanks) any() bool { return b.count.Load() != 0 }

// mask returns the bits of [lo, hi) in lo's word, and where the next word starts.
func mask(lo, hi int) (uint64, int) {
	n := min(hi-lo, wordBits-lo%wordBits)
	return ^uint64(0) >> (wordBits - n) << (lo % wordBits), lo + n
}

// set marks the bytes [lo, hi).
func (b *blanks) set(lo, hi int, blank bool) {
	if b.words == nil || !blank && !b.any() {
		return
	}
	words, change := b.words(), int64(0)
	for lo < hi {
		word := &words[lo/wordBits]
		var m uint64
		if m, lo = mask(lo, hi); blank {
			change += int64(bits.OnesCount64(m &^ atomic.OrUint64(word, m)))
		} else if atomic.LoadUint64(word)&m != 0 {
			change -= int64(bits.OnesCount64(m & atomic.AndUint64(word, ^m)))
		}
	}
	b.count.Add(change)
}

// find returns the first byte of [lo, hi) that is blank, or that is not, or else hi.
// Some byte of the store must be blank.
func (b *blanks) find(lo, hi int, blank bool) int {
	words := b.words()
	for lo < hi {
		word := atomic.LoadUint64(&words[lo/wordBits])
		if !blank {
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
func (b *blanks) touches(offset, n int) bool {
	return b.any() && b.find(offset, offset+n, true) < offset+n
}

// blankRun is the bytes [lo, hi) of one row of a span.
type blankRun struct{ row, lo, hi int }

// within lists the blank bytes of a span, in order.
func (b *blanks) within(s *span) (runs []blankRun) {
	if !b.any() {
		return nil
	}
	for row, start := range s.starts() {
		end := start + s.rowBytes
		for lo := b.find(start, end, true); lo < end; {
			hi := b.find(lo, end, false)
			runs = append(runs, blankRun{row, lo - start, hi - start})
			lo = b.find(hi, end, true)
		}
	}
	return runs
}
