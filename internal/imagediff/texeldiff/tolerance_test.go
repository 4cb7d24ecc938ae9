package texeldiff

import (
	"math"
	"testing"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/testkit/imagetest"
)

// hundred returns 100 floats of 4, of which the first are replaced.
func hundred(t *testing.T, first ...float32) *image.Image {
	t.Helper()
	return imagetest.Paint(t, imagetest.Flat(t, "R/FLOAT", 100, 1), func(p image.Point) [4]float32 {
		if p.X < len(first) {
			return [4]float32{first[p.X]}
		}
		return [4]float32{4}
	})
}

func TestBoundsOnOutliersAndOnTheWholeImage(t *testing.T) {
	nan := float32(math.NaN())
	// Errors of 3 and 4 give an RMSE of 0.5, which is 18.06 dB below a peak of 4.
	for _, c := range []struct {
		got       []float32
		tolerance Tolerance
		pass      bool
	}{
		{[]float32{5}, Tolerance{Rel: 0.25}, true},
		{[]float32{5}, Tolerance{Rel: 0.24}, false},
		{[]float32{3}, Tolerance{Rel: 0.25}, true},
		{[]float32{3}, Tolerance{Rel: 0.25, Symmetric: true}, false},
		{[]float32{7, 0}, Tolerance{OutlierPercent: 2}, true},
		{[]float32{7, 0}, Tolerance{OutlierPercent: 1.99}, false},
		{[]float32{7, 0}, Tolerance{OutlierPercent: 2, Hard: 4}, true},
		{[]float32{7, 0}, Tolerance{OutlierPercent: 2, Hard: 3.9}, false},
		{[]float32{7, 0}, Tolerance{ULPs: 1, Outliers: 2, Hard: 4}, true},
		{[]float32{nan}, Tolerance{Outliers: 1}, true},
		{[]float32{nan}, Tolerance{Outliers: 1, Hard: 1e30}, false},
		{[]float32{5}, Tolerance{Hard: 2}, false},
		{[]float32{7, 0}, Tolerance{RMSE: 0.5}, true},
		{[]float32{7, 0}, Tolerance{RMSE: 0.49}, false},
		{[]float32{7, 0}, Tolerance{PSNR: 18}, true},
		{[]float32{7, 0}, Tolerance{PSNR: 18.1}, false},
		{[]float32{7, 0}, Tolerance{PSNR: 18, Hard: 3}, false},
		{[]float32{7, 0}, Tolerance{PSNR: 18, Abs: 3}, false},
		{[]float32{7, 0}, Tolerance{RMSE: 0.1, Abs: 4}, false},
		{[]float32{nan}, Tolerance{RMSE: 1e30}, false},
	} {
		if result := compared(t, hundred(t), hundred(t, c.got...), c.tolerance); result.Pass() != c.pass {
			t.Errorf("%v under %s: %s", c.got, c.tolerance.Flags(), result.Summary())
		}
	}
	for _, bad := range []Tolerance{{Rel: 1}, {OutlierPercent: 100}, {Hard: -1}, {PSNR: math.Inf(1)}, {Bits: true, RMSE: 1}} {
		if bad.Validate() == nil {
			t.Errorf("%+v is accepted", bad)
		}
	}
}

func TestAVolumeHasOneScaleAndAWorstSlice(t *testing.T) {
	d := image.Descriptor{Type: image.Type3D, Format: imagetest.Format(t, "R/FLOAT"), Width: 4, Height: 4, Depth: 5}
	want := imagetest.Paint(t, d, func(p image.Point) [4]float32 { return [4]float32{100 * float32(p.Z)} })
	got := changed(t, want, func(p image.Point, _ int, v float32) float32 { return v + []float32{0, 1, 0, 9, 2}[p.Z] })
	c := compared(t, want, got, Tolerance{})
	if worst := Worst(c.Slices(), 1)[0]; worst.Z != 3 || c.Scales().Color != (Scale{0, 400}) {
		t.Errorf("the worst is %+v, on a scale of %v", worst, c.Scales())
	}
	if gray, _, _, _ := c.View(c.Slices()[2], 1, c.Scales()).Want.At(0, 0).RGBA(); gray>>8 != 127 {
		t.Errorf("200 is drawn as %d", gray>>8)
	}
}
