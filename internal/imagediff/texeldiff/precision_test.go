package texeldiff

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/testkit/imagetest"
	"github.com/climage/climage/sampler"
)

func TestPairsThatGotAWrongSuspect(t *testing.T) {
	for name, phrase := range map[string]string{
		"garbage":  "bit-cast: got holds want's values as integers",
		"doubled":  "r is 2·want, g is 2·want, b is 2·want, a is 2",
		"reversed": "x and z are swapped",
		"strips":   "unwritten: in the last 3 columns and the last 2 rows",
	} {
		var files [2]*imagefile.File
		for i, side := range sideNames {
			var err error
			files[i], err = imagefile.Options{}.Open(filepath.Join("testdata", name+"-"+side+".npy"))
			if err != nil {
				t.Fatal(err)
			}
		}
		c, _ := Files(files[0], files[1], Tolerance{})
		if found := c.Summary() + c.Details(); !strings.Contains(found, phrase) || len(c.Suspects) > 1 {
			t.Errorf("%s: %s", name, found)
		}
	}
}

// A separable image's slope and curvature vary alike along each line.
func separable(p image.Point) [4]float32 {
	return [4]float32{float32(0.5 + 0.4*math.Sin(float64(p.X)/7)*math.Cos(float64(p.Y)/5))}
}

// resampled reads a 64² source through a linear filter, at the places that a mapping gives for each texel's center.
func resampled(t *testing.T, a sampler.Arithmetic, source painter, size int, at func(x, y float32) sampler.Coord) *image.Image {
	t.Helper()
	texture, err := a.Bind(imagetest.Paint(t, imagetest.Flat(t, "RGBA/FLOAT", 64, 64), source),
		sampler.Sampler{Addressing: sampler.ClampToEdge, Filter: sampler.Linear})
	if err != nil {
		t.Fatal(err)
	}
	scale := 64 / float32(size)
	return imagetest.Paint(t, imagetest.Flat(t, "RGBA/FLOAT", size, size), func(p image.Point) [4]float32 {
		return texture.Read(at((float32(p.X)+0.5)*scale, (float32(p.Y)+0.5)*scale)).Floats()
	})
}

func inPlace(x, y float32) sampler.Coord { return sampler.Coord{x, y} }
func turned(x, y float32) sampler.Coord  { return sampler.Coord{0.9*x + 0.21*y - 3, 0.9*y - 0.21*x + 9} }

// wantBenign checks that the one suspect is harmless, and that its tolerance admits the pair.
func wantBenign(t *testing.T, name string, want, got *image.Image) {
	t.Helper()
	found := compared(t, want, got, Tolerance{}).Suspects
	if len(found) != 1 || found[0].Name != name || !found[0].Benign || !compared(t, want, got, found[0].AdmittedBy).Pass() {
		t.Errorf("%v: want %s, got %+v", got, name, found)
	}
}

func TestAGPUsFilterWeightsAreNoBug(t *testing.T) {
	for name, source := range map[string]painter{"waves": waves, "noise": noise, "separable": separable} {
		for _, size := range []int{41, 50, 109} {
			t.Run(name, func(t *testing.T) {
				wantBenign(t, "filter-weights", resampled(t, sampler.Arithmetic{}, source, size, inPlace), resampled(t, sampler.H100(), source, size, inPlace))
			})
		}
	}
	wantBenign(t, "filter-weights", resampled(t, sampler.Arithmetic{}, waves, 64, turned), resampled(t, sampler.H100(), waves, 64, turned))
}

func changed(t *testing.T, img *image.Image, change func(p image.Point, component int, v float32) float32) *image.Image {
	t.Helper()
	return imagetest.Paint(t, img.Descriptor(), func(p image.Point) [4]float32 {
		color := img.At(p).Floats()
		for i, v := range color {
			color[i] = change(p, i, v)
		}
		return color
	})
}

func TestSmallBugsAreNotExcused(t *testing.T) {
	for i, source := range []painter{waves, noise, separable} {
		want := resampled(t, sampler.Arithmetic{}, source, 50, inPlace)
		for name, got := range map[string]*image.Image{
			"a gain":        changed(t, want, func(_ image.Point, _ int, v float32) float32 { return v * 255 / 256 }),
			"noise":         changed(t, want, func(p image.Point, i int, v float32) float32 { return v + (noise(p)[i]-0.5)/500 }),
			"a slight move": resampled(t, sampler.Arithmetic{}, source, 50, func(x, y float32) sampler.Coord { return inPlace(x+0.008, y) }),
			"a hole": changed(t, want, func(p image.Point, _ int, v float32) float32 {
				return v * float32(min(max(p.X/10*(p.X/10-2)+1, p.Y/10*(p.Y/10-2)+1), 1))
			}),
		} {
			for _, s := range compared(t, want, got, Tolerance{}).Suspects {
				if s.Benign || s.Name != "scale" {
					t.Errorf("%s in image %d: %+v", name, i, s)
				}
			}
		}
	}
}

func TestHalfPrecisionIsNoBug(t *testing.T) {
	for _, scale := range []float32{1, 3000, 1e-4} {
		want := changed(t, imagetest.Paint(t, imagetest.Flat(t, "RGBA/FLOAT", 20, 20), waves), func(_ image.Point, _ int, v float32) float32 { return (v - 0.3) * scale })
		got := changed(t, want, func(_ image.Point, _ int, v float32) float32 { return num.FromHalf(num.HalfNearest(v)) })
		wantBenign(t, "half-precision", want, got)
		wantBenign(t, "half-precision", got, want)
	}
}

func TestTheLargestErrorsAreListedBesideThoseOfMostULPs(t *testing.T) {
	d := imagetest.Flat(t, "R/FLOAT", 20, 1)
	want := imagetest.Paint(t, d, func(p image.Point) [4]float32 { return [4]float32{float32(p.X / 19)} })
	got := changed(t, want, func(_ image.Point, _ int, v float32) float32 { return v + 0.0002 + 0.0018*v })
	if c := compared(t, want, got, Tolerance{ULPs: 4}); c.Worst[0].Point.X == 19 || c.Largest[0].Point.X != 19 || !strings.Contains(c.Details(), "largest errors") {
		t.Error(c.Details())
	}
}

func TestVerdictsTakeThePlaceOfATolerance(t *testing.T) {
	d := imagetest.Flat(t, "R/UNORM_INT8", 4, 1)
	want, got := imagetest.Wrap(t, d, 1, 2, 3, 4), imagetest.Wrap(t, d, 1, 90, 3, 5)
	c, err := Judged(want, got, []Verdict{Exact, Permitted, Undecided, Failed})
	if err != nil || c.Pass() || c.Summary() != "1 of 4 texels failed, and 1 are undecided" || len(c.Worst) != 1 || c.Worst[0].Point.X != 3 {
		t.Fatalf("%+v, %v", c, err)
	}
	if heat := c.Heat(c.Slices()[0], 1); !slices.Equal(heat.Pix, []byte{heatEqual, heatAdmitted, heatUndecided, heatMost}) {
		t.Errorf("the heat map is %v", heat.Pix)
	}
	if _, err := Judged(want, got, []Verdict{Exact}); err == nil {
		t.Error("too few verdicts are accepted")
	}
}

func BenchmarkSuspects16(b *testing.B) {
	d := imagetest.Flat(b, "RGBA/FLOAT", 16, 16)
	want, got := imagetest.Paint(b, d, waves), imagetest.Paint(b, d, noise)
	for b.Loop() {
		compared(b, want, got, Tolerance{})
	}
}
