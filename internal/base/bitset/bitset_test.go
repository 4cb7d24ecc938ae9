package bitset_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/internal/base/bitset"
)

func TestSetAgreesWithAListOfBools(t *testing.T) {
	const size = 300
	random := rand.New(rand.NewPCG(1, 2))
	span := func() (lo, hi int) {
		lo = random.IntN(size)
		return lo, lo + random.IntN(size-lo+1)
	}
	for _, full := range []bool{false, true} {
		var set bitset.Set
		set.Init(size, full)
		want := slices.Repeat([]bool{full}, size)
		for range 2000 {
			lo, hi := span()
			member := random.IntN(2) == 0
			if member {
				set.Add(lo, hi)
			} else {
				set.Remove(lo, hi)
			}
			copy(want[lo:hi], slices.Repeat([]bool{member}, size))
			if set.Any() != slices.Contains(want, true) || set.Full() == slices.Contains(want, false) {
				t.Fatalf("Any is %v and Full is %v for %v", set.Any(), set.Full(), want)
			}
			lo, hi = span()
			first := lo + slices.Index(append(slices.Clone(want[lo:hi]), member), member)
			if set.Any() && set.Find(lo, hi, member) != first {
				t.Fatalf("Find(%d, %d, %v) = %d, want %d", lo, hi, member, set.Find(lo, hi, member), first)
			}
		}
	}
}
