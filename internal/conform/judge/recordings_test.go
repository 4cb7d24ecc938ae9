package judge_test

import (
	"testing"

	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/testkit/casetest"
)

// The counts of PoCL's wrong cases come with the recordings.
func TestRealDrivers(t *testing.T) {
	for name, want := range map[string]struct{ cases, wrong int }{
		"khronos-reference": {1604, 0}, "intel-cpu-2026.2": {1272, 0}, "oclgrind-21.10": {1436, 0},
		"h100-opencl": {1167, 0}, "h100-opencl-dense": {53, 0}, "h100-cuda-cube": {72, 0},
		"pocl-3.1": {752, 227}, "pocl-7.1": {872, 152},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			passed, failed := 0, 0
			for _, c := range casetest.Recording(t, name) {
				switch r := judged(t, c, judge.Default()); {
				case r.Verdict.Passes():
					passed++
				case r.Verdict.Fails():
					failed++
					expectGrounds(t, c.ID, r)
					if want.wrong == 0 {
						t.Errorf("%s: %v", c.ID, r.Failures[0])
					}
				}
			}
			if passed != want.cases-want.wrong || failed != want.wrong {
				t.Errorf("%d passed and %d failed, want %d and %d", passed, failed, want.cases-want.wrong, want.wrong)
			}
		})
	}
}

// llvmpipe filters UNORM_INT8 in 8 bits, which the Khronos rule allows and ours does not.
func TestTheTolerancesDifferOnRusticl(t *testing.T) {
	outside := 0
	for _, c := range casetest.Recording(t, "rusticl-22.3") {
		if r := judged(t, c, tolerance(t, "cts")); !r.Verdict.Passes() {
			t.Errorf("%s is %s under the Khronos rule: %v", c.ID, r.Verdict, r.Failures)
		}
		switch r := judged(t, c, judge.Default()); r.Verdict {
		case judge.OutsideTolerance:
			outside++
		case judge.Violation:
			t.Errorf("%s: %v", c.ID, r.Failures[0])
		}
	}
	if outside == 0 {
		t.Error("the default tolerance admits results that are 1.5 codes off")
	}
}
