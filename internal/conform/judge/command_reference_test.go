package judge_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/conform/suite"
)

// The judge and the device work commands out apart, so each checks the other.

func commandSpecs(t *testing.T, runner cases.Runner) (specs []suite.Spec) {
	plan, err := suite.New(runner.Device(), suite.Options{Seed: 5, Selection: suite.Selection{Patterns: []string{"*/RGBA/UNORM_INT8/*", "*RAW10*"}}})
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range plan.Specs {
		if !strings.HasPrefix(spec.ID, "read/") && !strings.HasPrefix(spec.ID, "write/") {
			specs = append(specs, spec)
		}
	}
	return specs
}

func TestTheReferencePassesEveryCommandAndNoChangedOne(t *testing.T) {
	runner, seen := model.New(device.Reference()), map[cases.Op]bool{}
	for _, spec := range commandSpecs(t, runner) {
		c := spec.Case()
		c.Standard = runner.Device().Standard()
		var err error
		c.Outcome, err = runner.Run(t.Context(), c)
		if err != nil {
			t.Fatalf("%s: %v", c.ID, err)
		}
		if r := judged(t, c, judge.Default()); r.Verdict != judge.Exact {
			t.Errorf("%s is %s: %s", c.ID, r.Verdict, r.Rule)
		}
		if strings.HasSuffix(c.ID, "/special") {
			continue // A NaN may be stored as anything.
		}
		seen[c.Op] = true
		r, err := judge.Case(spoil(c), judge.Default())
		if !r.Verdict.Fails() || len(r.Failures) == 0 {
			t.Errorf("%s with a changed outcome is %s: %v", c.ID, r.Verdict, err)
		}
		expectGrounds(t, c.ID, r)
	}
	if len(seen) != 11 {
		t.Errorf("only %v were tried", seen)
	}
}

func spoil(c *cases.Case) *cases.Case {
	switch {
	case c.Bytes != nil:
		c.Bytes[0] ^= 0x40
	case c.HostBytes != nil:
		c.HostBytes[len(c.HostBytes)-1] ^= 0x40
	case c.Info != nil:
		c.Info["width"]++
	default:
		c.Error = new(clerr.InvalidContext)
	}
	return c
}

func TestTheJudgeAdmitsTheReferenceOnOddArguments(t *testing.T) {
	runner, random := model.New(device.Reference()), rand.New(rand.NewPCG(1, 2))
	specs, verdicts := commandSpecs(t, runner), map[judge.Verdict]int{}
	for range 8000 {
		c := specs[random.IntN(len(specs))].Case()
		c.Expect = nil
		numbers := []*int{
			&c.Origin[random.IntN(4)], &c.DstOrigin[random.IntN(4)], &c.Region[random.IntN(3)],
			&c.Host.RowPitch, &c.Host.SlicePitch, &c.Host.Offset,
		}
		if m := &c.Image; c.Op == cases.OpCreate {
			numbers = []*int{&m.Width, &m.Height, &m.Depth, &m.ArraySize, &m.RowPitch, &m.SlicePitch, &m.MipLevels}
		}
		n := numbers[random.IntN(len(numbers))]
		*n = []int{*n - 1, *n + 1, *n + 4, 0, 1, 2, -1, math.MaxInt, math.MinInt}[random.IntN(9)]
		if random.IntN(4) == 0 {
			c.Image.Flags ^= 1 << random.IntN(10)
		}
		var err error
		c.Outcome, err = runner.Run(t.Context(), c)
		if err != nil {
			continue // The case itself is no longer valid.
		}
		r := judged(t, c, judge.Default())
		verdicts[r.Verdict]++
		if r.Verdict.Fails() {
			t.Errorf("%s with flags %v on %v: %v", c.ID, c.Image.Flags, c.Image.Descriptor, r.Failures[0])
		}
	}
	if verdicts[judge.Exact] < 5000 {
		t.Errorf("too few cases were checked: %v", verdicts)
	}
}
