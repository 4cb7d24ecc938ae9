package kerneljudge

import (
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/testkit/drivertest"
	"github.com/climage/climage/internal/testkit/kerneltest"
)

// A runner gives a kernel's outputs on some device.
type runner func(t *testing.T, k kerneltest.Kernel) map[int]*launch.Memory

func onProfile(p device.Profile) runner {
	return func(t *testing.T, k kerneltest.Kernel) map[int]*launch.Memory {
		t.Helper()
		l, outputs := k.Launch(t, p)
		result, err := l.OnReference(t.Context(), []device.Option{device.WithProfile(p), device.WithoutSanitizer()}, outputs...)
		if err != nil {
			t.Fatal(err)
		}
		return result.Outputs
	}
}

func judged(t *testing.T, k kerneltest.Kernel, got map[int]*launch.Memory) *Output {
	t.Helper()
	l, outputs := k.Launch(t, device.Reference())
	last := outputs[len(outputs)-1]
	all, err := Judge(t.Context(), l, Options{Got: map[int]*launch.Memory{last: got[last]}, Profile: device.Reference()})
	if err != nil {
		t.Fatal(err)
	}
	return all[0]
}

// admitsAndCatches judges each kernel as a device runs it, and then with each bug planted.
func admitsAndCatches(t *testing.T, run runner) {
	for _, k := range kerneltest.All() {
		t.Run(k.Name, func(t *testing.T) {
			o := judged(t, k, run(t, k))
			t.Logf("%d exact, %d permitted, %d undecided %v; %v, %v", o.Exact, o.Permitted, o.Undecided, o.Doubts, o.Cause, o.Tolerance)
			if o.Failed > 0 || o.Undecided*100 > 3*len(o.Verdicts) {
				t.Errorf("of %d values %d are undecided and %d failed: %v", len(o.Verdicts), o.Undecided, o.Failed, o.Failures)
			}
			for _, bug := range k.Bugs(t) {
				o := judged(t, k, run(t, bug))
				t.Logf("%s: %d failed of %d", bug.Name, o.Failed, len(o.Verdicts))
				if o.Failed == 0 {
					t.Errorf("%s passes: %d exact, %d permitted, %d undecided %v", bug.Name, o.Exact, o.Permitted, o.Undecided, o.Doubts)
				}
			}
		})
	}
}

func TestKernelsWithAGPUsArithmetic(t *testing.T) { admitsAndCatches(t, onProfile(device.H100())) }

func TestKernelsOnADriver(t *testing.T) {
	d := drivertest.Open(t)
	admitsAndCatches(t, func(t *testing.T, k kerneltest.Kernel) map[int]*launch.Memory {
		t.Helper()
		l, _ := k.Launch(t, device.Reference())
		result, err := l.OnDriver(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		return result.Outputs
	})
}

func TestTheSurveyHasTheReferencesBits(t *testing.T) {
	for _, k := range kerneltest.All() {
		if o := judged(t, k, onProfile(device.Reference())(t, k)); o.Exact != len(o.Verdicts) || o.Cause != nil {
			t.Errorf("%s: %d of %d values are exact", k.Name, o.Exact, len(o.Verdicts))
		}
	}
}
