package parallel

import (
	"slices"
	"testing"
)

func TestForVisitsEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 7, 8, 9, 1000} {
		for _, grain := range []int{0, 1, 8, 5000} {
			visits := make([]int, n)
			For(n, grain, func(lo, hi int) {
				for i := lo; i < hi; i++ {
					visits[i]++
				}
			})
			if !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
				t.Errorf("%d in pieces of %d: %v", n, grain, visits)
			}
		}
	}
}
