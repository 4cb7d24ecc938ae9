// Package bitset holds sets of a storage's bytes, which are changed and searched a range at a time.
package bitset

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

// Set is a set of offsets, and is safe for concurrent use. The zero value is empty, and stays so.
type Set struct {
	size  int64
	count atomic.Int64
	// flipped has a bit for each offset that is not as it began, so that the system need not
	// supply the pages that are never changed. start is a word as it began.
	flipped func() []uint64
	start   uint64
}

const (
	wordBits = 64
	allOnes  = ^uint64(0)
)

// Init makes room for the offsets below size, of which the set then has all or none.
func (s *Set) Init(size int, full bool) {
	s.size = int64(size)
	s.flipped = sync.OnceValue(func() []uint64 { return make([]uint64, size/wordBits+1) })
	if full {
		s.start = allOnes
		s.count.Store(s.size)
	}
}

// Any reports whether the set has a member. A nil one has none.
func (s *Set) Any() bool { return s != nil && s.count.Load() != 0 }

// Full reports whether the set has every offset.
func (s *Set) Full() bool { return s.Any() && s.count.Load() == s.size }

// mask returns the bits of [lo, hi) in lo's word, and where the next word starts.
func mask(lo, hi int) (uint64, int) {
	n := min(hi-lo, wordBits-lo%wordBits)
	return allOnes >> (wordBits - n) << (lo % wordBits), lo + n
}

// Add puts [lo, hi) into the set.
func (s *Set) Add(lo, hi int) {
	if s.flipped != nil {
		s.count.Add(s.flip(lo, hi, s.start == 0))
	}
}

// Remove takes [lo, hi) out of the set.
func (s *Set) Remove(lo, hi int) {
	if s.Any() {
		s.count.Add(-s.flip(lo, hi, s.start != 0))
	}
}

// flip sets or clears the bits of [lo, hi), and counts those that changed.
func (s *Set) flip(lo, hi int, on bool) (changed int64) {
	words := s.flipped()
	for lo < hi {
		word := &words[lo/wordBits]
		m, next := mask(lo, hi)
		switch {
		case !on:
			m &= atomic.AndUint64(word, ^m)
		case m == allOnes:
			m &^= atomic.SwapUint64(word, m)
		default:
			m &^= atomic.OrUint64(word, m)
		}
		changed += int64(bits.OnesCount64(m))
		lo = next
	}
	return changed
}

// Find returns the first offset of [lo, hi) that is a member, or that is none, or else hi.
// The set must have a member.
func (s *Set) Find(lo, hi int, member bool) int {
	words, invert := s.flipped(), s.start
	if !member {
		invert = ^invert
	}
	for lo < hi {
		m, next := mask(lo, hi)
		if found := (atomic.LoadUint64(&words[lo/wordBits]) ^ invert) & m; found != 0 {
			return lo/wordBits*wordBits + bits.TrailingZeros64(found)
		}
		lo = next
	}
	return hi
}

// Touches reports whether the set has any of the n offsets from lo on.
func (s *Set) Touches(lo, n int) bool { return s.Any() && s.Find(lo, lo+n, true) < lo+n }
