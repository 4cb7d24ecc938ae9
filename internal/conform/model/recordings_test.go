package model_test

import (
	"math"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/grid"
	"github.com/climage/climage/internal/testkit/casetest"
)

func reference(t *testing.T, c *cases.Case) cases.Outcome {
	t.Helper()
	outcome, err := model.New(device.Reference()).Run(t.Context(), c)
	if err != nil || outcome.Status != "" {
		t.Fatalf("%s: %v %s", c.ID, err, outcome.Reason)
	}
	return outcome
}

// worstRead returns the largest difference between the model's reads and the recorded ones.
func worstRead(t *testing.T, c *cases.Case) (worst float64) {
	t.Helper()
	for i, got := range reference(t, c).Results {
		want := c.Results[i]
		for k := range got {
			switch {
			case got[k] == want[k]:
			case c.Image.Format.Class() != formats.ClassFloat:
				return math.Inf(1)
			default:
				worst = max(worst, math.Abs(float64(got.Floats()[k])-float64(want.Floats()[k])))
			}
		}
	}
	return worst
}

func TestAgreesWithTheKhronosReference(t *testing.T) {
	all, largest := casetest.Recording(t, "khronos-reference"), 0.0
	for _, c := range all {
		if c.Op == cases.OpWrite {
			sameBytes(t, c)
			continue
		}
		worst := worstRead(t, c)
		largest = max(largest, worst)
		if !(worst <= 2e-5) {
			t.Errorf("%s is off by %g", c.ID, worst)
		}
	}
	t.Logf("%d cases; floats are off by at most %g", len(all), largest)
}

// sameBytes lets the Khronos code store −M where the specification has −M−1.
func sameBytes(t *testing.T, c *cases.Case) {
	t.Helper()
	got := reference(t, c).Bytes
	word := map[formats.ChannelType]int{formats.SnormInt8: 1, formats.SnormInt16: 2}[c.Image.Format.Type]
	for i, want := range c.Bytes {
		lowest := word == 1 && got[i] == 0x80 || word == 2 && i%2 == 0 && got[i] == 0 && got[i+1] == 0x80
		if got[i] != want && (!lowest || want != got[i]+1) {
			t.Errorf("%s: byte %d is %#x, want %#x", c.ID, i, got[i], want)
		}
	}
}

func TestAgreesWithAnH100OnCubes(t *testing.T) {
	all, largest := casetest.Recording(t, "h100-cuda-cube"), 0.0
	for _, c := range all {
		share := worstRead(t, c) / texelRange(t, c)
		largest = max(largest, share)
		if !(share <= 0.01) {
			t.Errorf("%s is off by %g of its texels' range", c.ID, share)
		}
	}
	t.Logf("%d cases, off by at most %.2f %% of the texels' range", len(all), 100*largest)
}

func texelRange(t *testing.T, c *cases.Case) float64 {
	t.Helper()
	img, err := c.Image.View()
	if err != nil {
		t.Fatal(err)
	}
	lo, hi, n := float32(math.MaxFloat32), float32(-math.MaxFloat32), img.Size()
	for i := range n.X * n.Y * n.Z {
		for _, v := range img.At(grid.At(i, n)).Floats() {
			lo, hi = min(lo, v), max(hi, v)
		}
	}
	return float64(hi - lo)
}
