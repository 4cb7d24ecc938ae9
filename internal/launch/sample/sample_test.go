package sample

import (
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/internal/launch/summary"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func noise(random *rand.Rand, format string) *image.Image {
	img := must(image.New(image.Descriptor{Type: image.Type2D, Format: must(formats.Parse(format)), Width: 9, Height: 7}))
	for i := range 9 * 7 {
		img.Set(image.Point{X: i % 9, Y: i / 9}, formats.FloatColor([4]float32{random.Float32(), random.Float32(), random.Float32(), random.Float32()}))
	}
	return img
}

// The H100's profile has a real GPU's bits, and shares no code with the judge.
func TestAGPUPassesAndAShiftFails(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, from := range []string{"RGBA/UNORM_INT8", "R/UNORM_INT16", "RG/HALF_FLOAT", "RGBA/FLOAT", "sRGBA/UNORM_INT8"} {
		for _, to := range []string{"BGRA/UNORM_INT8", "R/SNORM_INT16", "RGBA/HALF_FLOAT", "RGBA/FLOAT"} {
			for _, words := range []string{"unnormalized,clamp,linear", "normalized,mirrored_repeat,linear", "unnormalized,clamp_to_edge,nearest"} {
				src, s := noise(random, from), must(launch.ParseSampler(words))
				run := func(profile device.Profile, shift float64, got *image.Image) (*image.Image, *summary.Output) {
					grid := must(Affine(src.Descriptor(), s.Normalized, []int{12, 10}, []float64{0.71, 0.13, shift - 1, -0.13, 0.71, 1}))
					grid.Shape.Format = must(formats.Parse(to))
					dst, job := must(image.New(grid.Shape)), Job{src, s, grid, profile, judge.Default()}
					return dst, must(job.Run(t.Context(), dst, got))
				}
				onGPU, _ := run(device.H100(), 0, nil)
				if _, o := run(device.Reference(), 0, onGPU); o.Failed+o.Undecided > 0 {
					t.Errorf("%s to %s, %s: %s %v", from, to, words, o.Headline(), o.Lines())
				}
				if _, o := run(device.Reference(), 0.125, onGPU); o.Failed == 0 {
					t.Errorf("%s to %s, %s: a shift of 1/8 texel passes", from, to, words)
				}
			}
		}
	}
}
