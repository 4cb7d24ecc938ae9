package seeded

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
)

var (
	perFault = flag.Int("cases", 3, "how many failing cases of each fault to diagnose")
	seed     = flag.Uint64("seed", 1, "picks those cases, and draws the random ones")
	only     = flag.String("faults", "", "plant only the faults whose cause or name matches this expression")
)

// leastRight is the share of diagnoses that must name the planted cause. The rest is for cases in which two
// faults give the same results.
const leastRight = 0.97

func TestDefaultSuite(t *testing.T)   { plant(t, suiteCases(t), true) }
func TestRandomCases(t *testing.T)    { plant(t, randomCases(t), false) }
func TestRecordedInputs(t *testing.T) { plant(t, recordedCases(t), false) }

// A tally is what came of one fault.
type tally struct {
	failed, right int
	// named is set if any case got the planted cause, counted or not.
	named  bool
	misses []string
	err    error
}

func plant(t *testing.T, inputs []*cases.Case, mustCatch bool) {
	inputs = within(inputs)
	picks := regexp.MustCompile(*only)
	all := slices.DeleteFunc(allFaults(), func(f fault) bool { return !picks.MatchString(string(f.cause) + " " + f.name) })
	tallies := make([]tally, len(all))
	parallel.For(len(all), 1, func(i, _ int) { tallies[i] = all[i].try(t, inputs, uint64(i)) })

	var sum tally
	caught := 0
	for i, got := range tallies {
		f := all[i]
		switch {
		case got.err != nil:
			t.Errorf("%s: %v", f.name, got.err)
		case got.failed == 0 && mustCatch:
			t.Errorf("%s: no case fails", f.name)
		case got.failed >= 3 && !got.named:
			t.Errorf("%s: never diagnosed as %s", f.name, f.cause)
		}
		if len(got.misses) > 0 {
			t.Logf("%s (%s): %d of %d right\n%s", f.name, f.cause, got.right, got.failed, got.misses[:min(len(got.misses), 3)])
		}
		caught, sum.failed, sum.right = caught+min(got.failed, 1), sum.failed+got.failed, sum.right+got.right
	}
	share := float64(sum.right) / float64(sum.failed)
	t.Logf("%d of %d faults show; %d of %d failing cases (%.1f %%) get the planted cause", caught, len(all), sum.right, sum.failed, 100*share)
	if !(share >= leastRight) {
		t.Errorf("the share must be at least %v", leastRight)
	}
}

// try runs the inputs in a random order until enough have failed, and one of them has shown its cause.
func (f fault) try(t *testing.T, inputs []*cases.Case, stream uint64) (got tally) {
	for _, i := range rand.New(rand.NewPCG(*seed, stream)).Perm(len(inputs)) {
		if got.failed == *perFault && got.named {
			break
		}
		if !f.on(inputs[i]) {
			continue
		}
		c, result, err := judged(t, f, inputs[i])
		if err != nil {
			return tally{err: fmt.Errorf("%s: %w", c.ID, err)}
		}
		if !result.Verdict.Fails() {
			continue
		}
		d := diagnose.Case(c, result, judge.Default())
		got.named = got.named || d.Cause == f.cause
		if got.failed == *perFault {
			continue
		}
		got.failed++
		if d.Cause == f.cause {
			got.right++
		} else {
			got.misses = append(got.misses, fmt.Sprintf("%s (%v; %v; %d wrong): %s: %s\n", c.ID, c.Image.Descriptor, c.Sampler, len(result.Failed), d.Cause, d.Summary))
		}
	}
	return got
}

func judged(t *testing.T, r cases.Runner, input *cases.Case) (c *cases.Case, result judge.Result, err error) {
	c = new(*input)
	c.Outcome, err = r.Run(t.Context(), c)
	if err == nil {
		result, err = judge.Case(c, judge.Default())
	}
	return c, result, err
}

// Otherwise a fault could be caught for a mistake that was never planted.
func TestSoundToyPasses(t *testing.T) {
	for _, inputs := range [][]*cases.Case{suiteCases(t), randomCases(t)} {
		sound := fault{on: func(*cases.Case) bool { return true }, Runner: &toy{}}
		if got := sound.try(t, within(inputs), 0); got.failed > 0 || got.err != nil {
			t.Errorf("%v %v", got.misses, got.err)
		}
	}
}

// within drops what the toy cannot run, and the cases at a device's limits, which would take most of the time.
func within(inputs []*cases.Case) []*cases.Case {
	return slices.DeleteFunc(inputs, func(c *cases.Case) bool {
		large := len(c.Image.Data) > 64<<10 || c.Accesses() > 2048 || c.Op != cases.OpCreate && c.Image.Width > 4096
		return large || c.Gradients != nil
	})
}
