package golden_test

import (
	_ "embed"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/climage/climage/conformance"
	"github.com/climage/climage/conformance/golden"
	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/testkit/drivertest"
	"github.com/climage/climage/sampler"
)

// This file has the examples of docs/testing.md and docs/goldens.md.

//go:embed testdata/resize.cl
var source string

var (
	rgba8    = formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}
	large    = image.Descriptor{Type: image.Type2D, Format: rgba8, Width: 96, Height: 64}
	small    = image.Descriptor{Type: image.Type2D, Format: rgba8, Width: 60, Height: 40}
	bilinear = sampler.Sampler{Normalized: true, Addressing: sampler.ClampToEdge, Filter: sampler.Linear}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rings has detail in every direction, so that a shift shows.
func rings() *image.Image {
	img := must(image.New(large))
	for y := range large.Height {
		for x := range large.Width {
			dx, dy := x-40, y-28
			wave := float32(math.Abs(float64((dx*dx+dy*dy)%512-256)) / 256)
			img.Set(image.Point{X: x, Y: y}, formats.FloatColor([4]float32{wave, float32(x) / 96, float32(y) / 64, 1}))
		}
	}
	return img
}

func TestResize(t *testing.T) {
	source := must(os.ReadFile("testdata/resize.cl"))
	picture := must(imagefile.Read("testdata/rings.png"))

	// Few devices have RGB images, so the picture becomes RGBA.
	rgba := formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}
	src := must(image.New(image.Descriptor{Type: image.Type2D, Format: rgba, Width: 96, Height: 64}))
	dst := must(image.New(image.Descriptor{Type: image.Type2D, Format: rgba, Width: 60, Height: 40}))
	if err := image.Convert(src, picture); err != nil {
		t.Fatal(err)
	}

	linear := sampler.Sampler{Normalized: true, Addressing: sampler.ClampToEdge, Filter: sampler.Linear}
	kernel := conformance.Kernel{Device: "reference", Source: string(source), Name: "resize", Global: []int{60, 40}}
	err := kernel.Run(t.Context(), conformance.ReadOnly(src), conformance.WriteOnly(dst), conformance.SamplerArg(linear))
	if err != nil {
		t.Fatal(err)
	}
	golden.Match(t, dst, "testdata/resized.png", golden.Codes(1))
}

func resizeInGo(t *testing.T, dev *device.Device) *device.Image {
	src := must(dev.CreateImage(device.ReadOnly|device.CopyHostPtr, large, rings().Bytes()))
	dst := must(dev.CreateImage(device.WriteOnly, small, nil))
	err := dev.Run(t.Context(), device.Range(small.Width, small.Height), func(it *device.Item) {
		p, size := it.Pos(), it.Dim(dst)
		at := sampler.Coord{(float32(p.X) + 0.5) / float32(size.X), (float32(p.Y) + 0.5) / float32(size.Y)}
		it.WriteF(dst, p, it.ReadF(src, bilinear, at))
	})
	if err != nil {
		t.Fatal(err)
	}
	return dst
}

func TestResizeTwin(t *testing.T) {
	golden.Match(t, resizeInGo(t, device.New()), "testdata/resized.png")
}

func TestResizeAsOnAnH100(t *testing.T) {
	h100 := device.New(device.WithProfile(device.H100()))
	golden.Match(t, resizeInGo(t, h100), "testdata/resized.png", golden.Codes(1))
}

func resizeOnPoCL(t *testing.T, source string) *image.Image {
	needPoCL(t)
	dst := must(image.New(small))
	kernel := conformance.Kernel{Device: "opencl:pocl", Source: source, Name: "resize", Global: []int{small.Width, small.Height}}
	err := kernel.Run(t.Context(), conformance.ReadOnly(rings()), conformance.WriteOnly(dst), conformance.SamplerArg(bilinear))
	if err != nil {
		t.Fatal(err)
	}
	return dst
}

func TestResizeKernel(t *testing.T) {
	golden.Match(t, resizeOnPoCL(t, source), "testdata/resized.png", golden.Codes(1))
}

func needPoCL(t *testing.T) {
	t.Helper()
	if !drivertest.IsPoCL(drivertest.Info(t)) {
		drivertest.Missing(t, "PoCL is not installed")
	}
}

func TestResizeWithAHalfTexelBug(t *testing.T) {
	dst := resizeOnPoCL(t, strings.Replace(source, " + 0.5f", "", 1))
	message := golden.Failure(t, func(t testing.TB) { golden.Match(t, dst, "testdata/resized.png", golden.Codes(1)) })
	if !strings.Contains(message, "suspect half-texel-shift: got is want shifted by about (0.5, 0.5) texels") {
		t.Errorf("the message does not name the bug:\n%s", message)
	}
	t.Log(message)
}

func TestUnwrittenTexelsAreReportedAtTheTestsLine(t *testing.T) {
	dst := must(device.New(device.Option{}).CreateImage(device.WriteOnly, small, nil))
	if diff := golden.Diff(rings(), dst); !strings.Contains(diff, "\nresize_test.go:") {
		t.Error(diff)
	}
}
