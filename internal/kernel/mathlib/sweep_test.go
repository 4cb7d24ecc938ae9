package mathlib

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/internal/base/num"
)

var sweep = flag.Int("sweep", 1<<9, "arguments for each function in half and in float; 65536 take every half")

// spread returns the i-th of n values that lie evenly among all bits of a precision.
func spread(rng *rand.Rand, p Precision, i, n int) float64 {
	bits := uint32((uint64(i)<<32 + uint64(rng.Uint32())) / uint64(n))
	if p == Half {
		return float64(num.FromHalf(uint16(bits >> 16)))
	}
	return float64(math.Float32frombits(bits))
}

// plainULPsOff is ulpsOff for a true value that a double holds well enough.
func plainULPsOff(got, want float64, p Precision) float64 {
	f := testFormats[p]
	switch {
	case math.IsNaN(got) && math.IsNaN(want):
		return 0
	case math.IsNaN(got) || math.IsNaN(want) || math.Signbit(got) != math.Signbit(want):
		return math.Inf(1)
	}
	end := math.Ldexp(1, f.highest+1)
	exponent := num.Clamp(math.Ilogb(want), f.lowest, f.highest)
	return math.Ldexp(math.Abs(num.Clamp(got, -end, end)-num.Clamp(want, -end, end)), f.digits-1-exponent)
}

// The doubles are held to precise results, which are too slow for more than a few arguments. They
// share nothing with the quick forms, so here they stand in for the truth over the whole range.
func TestHalvesAndFloatsAreWithinTheirBoundOfTheDoubles(t *testing.T) {
	dependOnPrecision := []string{"fract", "mad", "nan", "nextafter"}
	for _, name := range Names() {
		f := Lookup(name)
		if f.In(Double) == nil || f.Results[0] != Real || slices.Contains(dependOnPrecision, name) {
			continue
		}
		for _, p := range []Precision{Half, Float} {
			rng, worst := rand.New(rand.NewPCG(uint64(p), 3)), 0.0
			for i := range *sweep {
				args := anyArguments(rng, f, p)
				args[0] = spread(rng, p, i, *sweep)
				got, want := evaluate(f, p, args[:]...)[0], evaluate(f, Double, args[:]...)[0]
				worst = max(worst, plainULPsOff(got, want, p))
				if worst > ownBound(name, p) {
					t.Fatalf("%s%v in precision %d is %v, and in double %v", name, args[:len(f.Args)], p, got, want)
				}
			}
			t.Logf("%s in precision %d: at most %.3f ulps", name, p, worst)
		}
	}
}
