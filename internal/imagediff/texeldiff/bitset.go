package texeldiff

import "math/bits"

type bitset []uint64

func (b bitset) set(i int)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) has(i int) bool { return b[i>>6]>>(i&63)&1 != 0 }

// span counts the bits that are set in [lo, hi), and finds the first and last of them.
func (b bitset) span(lo, hi int) (n, first, last int) {
	for lo < hi {
		width := min(64-lo&63, hi-lo)
		if word := b[lo>>6] >> (lo & 63) & (1<<width - 1); word != 0 {
			if n == 0 {
				first = lo + bits.TrailingZeros64(word)
			}
			n += bits.OnesCount64(word)
			last = lo + bits.Len64(word) - 1
		}
		lo += width
	}
	return n, first, last
}

// nth returns the set bits whose ranks are given in rising order.
func (b bitset) nth(ranks []int) (found []int) {
	passed := 0
	for i, word := range b {
		n := bits.OnesCount64(word)
		for ; len(ranks) > 0 && ranks[0] < passed+n; ranks = ranks[1:] {
			rest := word
			for range ranks[0] - passed {
				rest &= rest - 1
			}
			found = append(found, i*64+bits.TrailingZeros64(rest))
		}
		passed += n
	}
	return found
}
