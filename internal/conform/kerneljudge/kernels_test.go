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

func admits(t *testing.T, k kerneltest.Kernel, run runner) {
	t.Helper()
	o := judged(t, k, run(t, k))
	t.Logf("%s: %d exact, %d permitted, %d undecided", k.Name, o.Exact, o.Permitted, o.Undecided)
	if o.Failed > 0 || o.Undecided*100 > 3*len(o.Verdicts) {
		t.Errorf("%s: of %d values %d are undecided and %d failed: %+v", k.Name, len(o.Verdicts), o.Undecided, o.Failed, o.Failures)
	}
}

func TestAGPUPassesAndItsPlantedBugsDoNot(t *testing.T) {
	t.Parallel()
	run := onProfile(device.H100())
	for _, k := range kerneltest.All() {
		admits(t, k, run)
		for _, bug := range k.Bugs(t) {
			if o := judged(t, k, run(t, bug)); o.Failed == 0 {
				t.Errorf("%s passes: %d exact, %d permitted, %d undecided", bug.Name, o.Exact, o.Permitted, o.Undecided)
			}
		}
	}
}

func TestADriverPasses(t *testing.T) {
	t.Parallel()
	d := drivertest.Open(t)
	for _, k := range kerneltest.All() {
		admits(t, k, func(t *testing.T, k kerneltest.Kernel) map[int]*launch.Memory {
			t.Helper()
			l, _ := k.Launch(t, device.Reference())
			result, err := l.OnDriver(t.Context(), d)
			if err != nil {
				t.Fatal(err)
			}
			return result.Outputs
		})
	}
}

func TestTheSurveyHasTheReferencesBits(t *testing.T) {
	for _, k := range kerneltest.All() {
		if o := judged(t, k, onProfile(device.Reference())(t, k)); o.Exact != len(o.Verdicts) || o.Cause != nil {
			t.Errorf("%s: %d of %d values are exact", k.Name, o.Exact, len(o.Verdicts))
		}
	}
}
