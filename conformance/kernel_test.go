package conformance_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/conformance"
	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/testkit/drivertest"
	"github.com/climage/climage/sampler"
)

const everyArgument = `
kernel void shade(read_only image2d_t src, sampler_t s, write_only image2d_t dst,
                  global float *sums, float4 gain, int shift, local float *scratch)
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = gain * read_imagef(src, s, p + (int2)(shift, 0));
    write_imagef(dst, p, c);
    scratch[0] = c.x;
    sums[2 * p.y + p.x] += scratch[0];
    if (p.x + p.y == 0)
        printf("gain %d\n", (int)gain.x);
}`

func shade(selector string) conformance.Kernel {
	return conformance.Kernel{Device: selector, Source: everyArgument, Name: "shade", Global: []int{2, 2}, Local: []int{1, 1}}
}

// onBoth runs a test with the reference device, and with a real driver.
func onBoth(t *testing.T, test func(*testing.T, conformance.Kernel)) {
	t.Helper()
	t.Run("reference", func(t *testing.T) { test(t, shade("reference")) })
	t.Run("driver", func(t *testing.T) { test(t, shade(drivertest.Info(t).Selector)) })
}

// paddedImage holds 1 to 6 in red, in rows of three.
func paddedImage(t *testing.T) *image.Image {
	t.Helper()
	img, err := image.New(image.Descriptor{
		Type: image.Type2D, Format: formats.Format{Order: formats.RGBA, Type: formats.Float}, Width: 3, Height: 2, RowPitch: 64,
	})
	if err != nil {
		t.Fatal(err)
	}
	for i := range 6 {
		img.Set(image.Point{X: i % 3, Y: i / 3}, formats.FloatColor([4]float32{float32(i + 1)}))
	}
	return img
}

func shadeArgs(src, dst *image.Image, sums []float32) []conformance.Arg {
	return []conformance.Arg{
		conformance.ReadOnly(src), conformance.SamplerArg(sampler.Sampler{Addressing: sampler.ClampToEdge}), conformance.WriteOnly(dst),
		conformance.Buffer(sums), conformance.Scalar([4]float32{10}), conformance.Scalar(int32(1)), conformance.LocalMemory(4),
	}
}

func TestKernelTakesEveryKindOfArgument(t *testing.T) { onBoth(t, testTakesEveryKindOfArgument) }

func testTakesEveryKindOfArgument(t *testing.T, k conformance.Kernel) {
	dst, sums := paddedImage(t), []float32{0.5, 0, 0, 0}
	var printed strings.Builder
	k.Output = &printed
	if err := k.Run(t.Context(), shadeArgs(paddedImage(t), dst, sums)...); err != nil {
		t.Fatal(err)
	}
	var reds []float32
	for i := range 6 {
		reds = append(reds, dst.At(image.Point{X: i % 3, Y: i / 3}).Floats()[0])
	}
	if !slices.Equal(reds, []float32{20, 30, 3, 50, 60, 6}) || !slices.Equal(sums, []float32{20.5, 30, 50, 60}) {
		t.Errorf("the image holds %v and the buffer %v", reds, sums)
	}
	if !strings.Contains(printed.String(), "gain 10") {
		t.Errorf("the kernel printed %q", &printed)
	}
}

func TestKernelBuildErrorHoldsTheLog(t *testing.T) { onBoth(t, testBuildErrorHoldsTheLog) }

func testBuildErrorHoldsTheLog(t *testing.T, k conformance.Kernel) {
	k.Source = "kernel void shade(void) { int i = misspelled_name; }"
	err := k.Run(t.Context())
	if refused, ok := errors.AsType[*conformance.BuildError](err); !ok || !strings.Contains(refused.Log, "misspelled_name") ||
		!strings.Contains(err.Error(), "misspelled_name") {
		t.Errorf("got %v, want a BuildError with the compiler's words", err)
	}
}

func TestKernelMisuseIsNamed(t *testing.T) {
	for phrase, change := range map[string]func(*conformance.Kernel, []conformance.Arg) []conformance.Arg{
		`no kernel "shadow", only ["shade"]`: func(k *conformance.Kernel, a []conformance.Arg) []conformance.Arg { k.Name = "shadow"; return a },
		"global size":                        func(k *conformance.Kernel, a []conformance.Arg) []conformance.Arg { k.Global = nil; return a },
		"takes 7 arguments":                  func(_ *conformance.Kernel, a []conformance.Arg) []conformance.Arg { return a[:6] },
		"argument 1 is the zero Arg":         func(_ *conformance.Kernel, a []conformance.Arg) []conformance.Arg { a[1] = conformance.Arg{}; return a },
		"takes an image2d_t":                 func(_ *conformance.Kernel, a []conformance.Arg) []conformance.Arg { a[0] = a[3]; return a },
		"(image2d_t dst) is write_only, and was given a read_only image": func(_ *conformance.Kernel, a []conformance.Arg) []conformance.Arg { a[2] = a[0]; return a },
		"(image2d_t src) is read_only, and was given a write_only image": func(_ *conformance.Kernel, a []conformance.Arg) []conformance.Arg { a[0] = a[2]; return a },
		"argument 2: the image is nil": func(_ *conformance.Kernel, a []conformance.Arg) []conformance.Arg {
			a[2] = conformance.WriteOnly(nil)
			return a
		},
	} {
		k := shade(drivertest.Info(t).Selector)
		args := change(&k, shadeArgs(paddedImage(t), paddedImage(t), make([]float32, 4)))
		if err := k.Run(t.Context(), args...); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want an error with %q", err, phrase)
		}
	}
}

func TestKernelCrashIsAnError(t *testing.T) {
	k := shade(drivertest.Info(t).Selector)
	k.ICD = drivertest.Faulty(t)
	wide, err := image.New(image.Descriptor{Type: image.Type2D, Format: paddedImage(t).Format(), Width: drivertest.WidthCrash, Height: 1})
	if err != nil {
		t.Fatal(err)
	}
	if err := k.Run(t.Context(), shadeArgs(wide, paddedImage(t), make([]float32, 4))...); err == nil || !strings.Contains(err.Error(), "SIGSEGV") {
		t.Errorf("got %v, want the signal", err)
	}
}

func TestKernelWithoutItsDevice(t *testing.T) {
	k := conformance.Kernel{Device: "opencl:no such device", Global: []int{1}}
	if err := k.Run(t.Context()); !errors.Is(err, conformance.ErrNoDevice) {
		t.Errorf("got %v, want ErrNoDevice", err)
	}
}

func TestKernelReadsAndWritesOneImage(t *testing.T) { onBoth(t, testReadsAndWritesOneImage) }

func testReadsAndWritesOneImage(t *testing.T, k conformance.Kernel) {
	img := paddedImage(t)
	k.Options, k.Name = "-cl-std=CL3.0", "twice"
	k.Source = `kernel void twice(read_write image2d_t img) {
		int2 p = (int2)(get_global_id(0), get_global_id(1));
		write_imagef(img, p, 2 * read_imagef(img, p));
	}`
	if err := k.Run(t.Context(), conformance.ReadWrite(img)); err != nil {
		t.Fatal(err)
	}
	for i, want := range []float32{2, 4, 3, 8, 10, 6} {
		if got := img.At(image.Point{X: i % 3, Y: i / 3}).Floats()[0]; got != want {
			t.Errorf("texel %d holds %g, want %g", i, got, want)
		}
	}
}

func TestKernelRefusesNumbersOfAnotherKind(t *testing.T) { onBoth(t, testRefusesNumbersOfAnotherKind) }

func testRefusesNumbersOfAnotherKind(t *testing.T, k conformance.Kernel) {
	k.Source = "typedef int count; kernel void shade(int a, count b, float2 c, global float *d) {}"
	right := []conformance.Arg{conformance.Scalar(uint32(1)), conformance.Scalar(int32(1)), conformance.Scalar([2]float32{}), conformance.Buffer([]uint8{0, 0, 0, 0})}
	if err := k.Run(t.Context(), right...); err != nil {
		t.Fatal(err)
	}
	for i, wrong := range []conformance.Arg{
		conformance.Scalar(float32(1)), conformance.Scalar(float32(1)), conformance.Scalar(float64(1)), conformance.Buffer([]float64{1}),
	} {
		args := slices.Clone(right)
		args[i] = wrong
		if err := k.Run(t.Context(), args...); err == nil || !strings.Contains(err.Error(), "s, and was given ") {
			t.Errorf("argument %d gives %v", i, err)
		}
	}
}

func TestKernelMisuseIsNamedOnTheReference(t *testing.T) {
	img := paddedImage(t)
	for want, arg := range map[string]conformance.Arg{
		"is read_only, and was given a write_only image": conformance.WriteOnly(img),
		"takes an image2d_t":                             conformance.Buffer([]float32{1}),
		"the image is nil":                               conformance.ReadOnly(nil),
		"the zero Arg":                                   {},
	} {
		args := shadeArgs(img, paddedImage(t), make([]float32, 4))
		args[0] = arg
		if err := shade("reference").Run(t.Context(), args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

const overrun = `kernel void shade(global int *out) {
	out[get_global_id(0)] = 7;
}`

func TestKernelFindingsAreErrors(t *testing.T) {
	k, out := conformance.Kernel{Device: "reference:nvidia-h100", Source: overrun, Name: "shade", Global: []int{3}}, make([]int32, 2)
	report, ok := errors.AsType[*device.Report](k.Run(t.Context(), conformance.Buffer(out)))
	if !ok || len(report.Findings) != 1 || report.Findings[0].Rule != device.RuleWriteOutside || report.Findings[0].Line != 2 || out[1] != 7 {
		t.Errorf("got %v and %v", report, out)
	}
	k.Allow = []device.Rule{device.RuleWriteOutside}
	if err := k.Run(t.Context(), conformance.Buffer(out)); err != nil {
		t.Error(err)
	}
}

func TestKernelReturnsWhatOclgrindReports(t *testing.T) {
	const library = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
	if _, err := os.Stat(library); err != nil {
		drivertest.Missing(t, "Oclgrind is not installed: %v", err)
	}
	k := conformance.Kernel{ICD: library, Source: overrun, Name: "shade", Global: []int{3}}
	if err := k.Run(t.Context(), conformance.Buffer(make([]int32, 2))); err == nil || !strings.Contains(err.Error(), "Invalid write") {
		t.Errorf("got %v, want Oclgrind's report", err)
	}
	if err := k.Run(t.Context(), conformance.Buffer(make([]int32, 3))); err != nil {
		t.Error(err)
	}
}

func TestJudgePassesACorrectDevice(t *testing.T) { onBoth(t, testJudgePassesACorrectDevice) }

func testJudgePassesACorrectDevice(t *testing.T, k conformance.Kernel) {
	dst, sums := paddedImage(t), []float32{0.5, 0, 0, 0}
	judgements, err := k.Judge(t.Context(), shadeArgs(paddedImage(t), dst, sums)...)
	if err != nil || len(judgements) != 2 || judgements[1].Name != "sums" || judgements[1].Exact != 4 || sums[0] != 20.5 {
		t.Errorf("got %v, %v and %v", judgements, err, sums)
	}
}

func TestJudgeHoldsGivenResultsToTheKernelsBound(t *testing.T) {
	k := conformance.Kernel{Source: "kernel void third(global float *x) {\n*x /= 3; }", Name: "third", Global: []int{1}}
	for got, want := range map[float32]conformance.Judgement{1.0 / 3: {Exact: 1}, 0.33333331: {Permitted: 1}, 0.3334: {Failed: 1}} {
		x := []float32{1}
		j, err := k.Judge(t.Context(), conformance.Buffer(x).Got([]float32{got}))
		if len(j) != 1 || j[0].Exact != want.Exact || j[0].Permitted != want.Permitted || j[0].Failed != want.Failed || x[0] != 1 {
			t.Errorf("%v gives %v and %v", got, j, err)
		}
		if (err != nil) != (want.Failed > 0) || err != nil && !strings.Contains(err.Error(), "Source:2") {
			t.Errorf("%v gives the error %v", got, err)
		}
	}
	if _, err := k.Judge(t.Context(), conformance.Buffer([]float32{1}).Got([]float32{1, 2})); err == nil {
		t.Error("a result of another size was accepted")
	}
	k.Device = "reference"
	if _, err := k.Judge(t.Context(), conformance.Buffer([]float32{1}).Got(nil)); err == nil {
		t.Error("a result of nil passed")
	}
	k.Source, k.Device = "kernel void third(global float *x) {}", "reference"
	if _, err := k.Judge(t.Context(), conformance.Buffer([]float32{1})); err == nil {
		t.Error("a kernel that writes nothing passed")
	}
}
