package judge_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/testkit/casetest"
	"github.com/climage/climage/sampler"
)

func TestAllowedReadsAgreeWithTheVerdicts(t *testing.T) {
	source, rng := casetest.NewSource(7), rand.New(rand.NewPCG(7, 7))
	var counts judge.Counts
	for range 400 {
		c := source.Read(16)
		var err error
		c.Outcome, err = model.Kernel(c, sampler.Arithmetic{WeightBits: 8}, formats.Arithmetic{})
		if err != nil {
			t.Fatal(err)
		}
		for i := range c.Results {
			c.Results[i][rng.IntN(4)] ^= 1 << rng.IntN(24) >> 1
		}
		result, _ := judge.Case(c, judge.Default())
		allowed, err := judge.AllowedReads(c, judge.Default())
		if err != nil {
			t.Fatal(err)
		}
		for i, candidates := range allowed {
			got := judge.Numbers(c.Results[i], c.Image.Format.Class())
			within := slices.ContainsFunc(candidates, func(color [4]judge.Range) bool {
				for k, r := range color {
					if got[k] < r.Lo || got[k] > r.Hi || math.IsNaN(got[k]) != math.IsNaN(r.Lo) {
						return false
					}
				}
				return true
			})
			if !slices.Contains(result.UndefinedAt, i) && within == slices.Contains(result.Failed, i) {
				t.Fatalf("%s, read %d: %v within %v is %v, against the judge", c.ID, i, got, candidates, within)
			}
		}
		counts.Failed, counts.Permitted = counts.Failed+result.Samples.Failed, counts.Permitted+result.Samples.Permitted
	}
	if counts.Failed < 500 || counts.Permitted < 500 {
		t.Errorf("too few reads lie on either side: %+v", counts)
	}
}
