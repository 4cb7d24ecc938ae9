package device_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/x448/float16"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

func buildKernel(t *testing.T, d *device.Device, source string) *device.Program {
	t.Helper()
	p, err := d.Build("k.cl", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"+source, "")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// launchForFloats runs kernel k, whose first parameter takes n floats, and returns those.
func launchForFloats(t *testing.T, d *device.Device, source string, n int, r device.NDRange, args ...any) ([]float32, error) {
	t.Helper()
	out := make([]float32, n)
	buffer, err := d.CreateBuffer(device.CopyHostPtr, 4*n, out)
	if err != nil {
		t.Fatal(err)
	}
	if err := d.Launch(t.Context(), buildKernel(t, d, source), "k", r, append([]any{buffer}, args...)...); err != nil {
		return nil, err
	}
	return out, d.ReadBuffer(buffer, 0, out)
}

func TestLaunchLaysValuesOutAsOpenCLDoes(t *testing.T) {
	type options struct {
		flag  int8
		_     [15]byte
		color [3]float32
		steps [2]int
	}
	got, err := launchForFloats(t, device.New(), `
		typedef struct { char flag; float3 color; short steps[2]; } options;
		kernel void k(global float *out, options o, uchar a, float b, half c, long3 d, uint e, global int *none) {
			float all[] = {o.flag, o.color.z, o.steps[1], a, b, c, d.z, e, none == 0};
			for (int i = 0; i < 9; i++) out[i] = all[i];
		}`, 9, device.Range(1),
		options{flag: -1, color: [3]float32{0, 0, 2}, steps: [2]int{0, -3}}, 255, 0.5, float16.Fromfloat32(6), [4]int64{0, 0, 7}, []byte{8, 0, 0, 0}, nil)
	if want := []float32{-1, 2, -3, 255, 0.5, 6, 7, 8, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestLaunchChecksEachArgument(t *testing.T) {
	d := device.New(device.WithProfile(device.H100()))
	desc := image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: formats.R, Type: formats.Float}, Width: 1, Height: 1}
	readOnly, imageErr := d.CreateImage(device.ReadOnly, desc, nil)
	large, largeErr := d.CreateBuffer(0, 64<<10+1, nil)
	foreign, foreignErr := device.New().CreateBuffer(0, 4, nil)
	if err := errors.Join(imageErr, largeErr, foreignErr); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		parameter string
		arg       any
		want      device.Code
	}{
		{"int", float32(1), device.ErrInvalidArgValue},
		{"int", 1.0, device.ErrInvalidArgValue},
		{"int", uint32(1), device.ErrInvalidArgValue},
		{"int", true, device.ErrInvalidArgValue},
		{"int", nil, device.ErrInvalidArgSize},
		{"float", int32(1), device.ErrInvalidArgValue},
		{"float", 1e39, device.ErrInvalidArgValue},
		{"ushort", float16.Fromfloat32(1), device.ErrInvalidArgValue},
		{"char", 128, device.ErrInvalidArgValue},
		{"char", -128, 0},
		{"ulong", -1, device.ErrInvalidArgValue},
		{"int", []byte{1, 2}, device.ErrInvalidArgSize},
		{"float4", [2]float32{}, device.ErrInvalidArgSize},
		{"float", large, device.ErrInvalidArgValue},
		{"sampler_t", 0, device.ErrInvalidSampler},
		{"sampler_t", sampler.Sampler{}, 0},
		{"sampler_t", sampler.Sampler{Filter: 1}, device.ErrInvalidSampler},
		{"image2d_t", readOnly, 0},
		{"image2d_t", large, device.ErrInvalidMemObject},
		{"image2d_t", (*device.Image)(nil), device.ErrInvalidMemObject},
		{"image3d_t", readOnly, device.ErrInvalidMemObject},
		{"write_only image2d_t", readOnly, device.ErrInvalidArgValue},
		{"global int *", readOnly, device.ErrInvalidMemObject},
		{"global int *", []int32{1}, device.ErrInvalidMemObject},
		{"global int *", foreign, device.ErrInvalidContext},
		{"global int *", large, 0},
		{"constant int *", large, device.ErrOutOfResources},
		{"local int *", 4, device.ErrInvalidArgValue},
		{"local int *", device.LocalBytes(0), device.ErrInvalidArgSize},
		{"local int *", device.LocalBytes(48<<10 - 8), 0},
		{"local int *", device.LocalBytes(48<<10 - 7), device.ErrOutOfResources},
		{"struct { char c[32765]; }", make([]byte, 32765), device.ErrOutOfResources},
		{"int a, int", 1, device.ErrInvalidKernelArgs},
	} {
		p := buildKernel(t, d, "kernel void k("+c.parameter+" x) { local int own[2]; }")
		err := d.Launch(t.Context(), p, "k", device.Range(1), c.arg)
		if got, _ := errors.AsType[device.Code](err); got != c.want || got == 0 && err != nil {
			t.Errorf("%T for %s gives %v, want %v", c.arg, c.parameter, err, c.want)
		}
	}
}

func TestLaunchDividesTheRange(t *testing.T) {
	const sizes = "kernel void k(global float *out) { if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0) for (int i = 0; i < 3; i++) out[i] = get_local_size(i); }"
	const required = "__attribute__((reqd_work_group_size(2, 3, 1))) " + sizes
	for _, c := range []struct {
		source string
		r      device.NDRange
		want   []float32
		code   device.Code
	}{
		{sizes, device.Range(8, 6).Group(4, 2), []float32{4, 2, 1}, 0},
		{sizes, device.Range(257), []float32{1, 1, 1}, 0},
		{required, device.Range(8, 6), []float32{2, 3, 1}, 0},
		{required, device.Range(8, 6).Group(4, 2), nil, device.ErrInvalidWorkGroupSize},
		{required, device.Range(8), nil, device.ErrInvalidWorkGroupSize},
		{sizes, device.Range(8, 6).Group(3, 2), nil, device.ErrInvalidWorkGroupSize},
		{sizes, device.Range(8, 6).Group(4), nil, device.ErrInvalidWorkGroupSize},
		{sizes, device.Range(8).Group(0), nil, device.ErrInvalidWorkGroupSize},
		{sizes, device.Range(64, 32).Group(64, 32), nil, device.ErrInvalidWorkGroupSize},
		{sizes, device.Range(1, 1, 128).Group(1, 1, 128), nil, device.ErrInvalidWorkItemSize},
		{sizes, device.Range(), nil, device.ErrInvalidWorkDimension},
	} {
		got, err := launchForFloats(t, device.New(device.WithProfile(device.H100())), c.source, 3, c.r)
		if code, _ := errors.AsType[device.Code](err); code != c.code || !slices.Equal(got, c.want) {
			t.Errorf("%v gives %v and %v, want %v and %v", c.r, got, err, c.want, c.code)
		}
	}
}

func TestAProfileDecidesWhatCompiles(t *testing.T) {
	const doubles, both = "kernel void k(double x) {}", "kernel void k(read_write image2d_t x) {}"
	for _, c := range []struct {
		profile         device.Profile
		source, options string
		want            device.Code
	}{
		{device.H100(), doubles, "", 0},
		{device.Minimum(), doubles, "", device.ErrBuildProgramFailure},
		{device.H100(), "kernel void k(global half *x) { x[0] = 1; }", "", device.ErrBuildProgramFailure},
		{device.Reference(), both, "-cl-std=CL3.0", 0},
		{device.Reference(), both, "", device.ErrBuildProgramFailure},
		{device.Minimum(), both, "-cl-std=CL3.0", device.ErrBuildProgramFailure},
		{device.Profile{Name: "bare"}, both, "-cl-std=CL3.0", 0},
		{device.Reference(), doubles, "-O3", device.ErrInvalidBuildOptions},
	} {
		_, err := device.New(device.WithProfile(c.profile)).Build("k.cl", c.source, c.options)
		if got, _ := errors.AsType[device.Code](err); got != c.want {
			t.Errorf("%s on %s gives %v, want %v", c.source, c.profile.Name, err, c.want)
		}
	}
}

func TestAProgramRunsOnLikeDevicesOnly(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "k.cl"), []byte("#warning old\n#include \"k.h\""), 0o644),
		os.WriteFile(filepath.Join(dir, "k.h"), []byte("kernel void blur(void) {}"), 0o644),
	); err != nil {
		t.Fatal(err)
	}
	p, err := device.New().BuildFile(filepath.Join(dir, "k.cl"), "")
	if err != nil || !slices.Equal(p.Kernels(), []string{"blur"}) || !strings.Contains(p.Log(), "warning: old") {
		t.Fatalf("got %v and %v", p, err)
	}
	if err := device.New(device.WithoutSanitizer()).Launch(t.Context(), p, "blur", device.Range(1)); err != nil {
		t.Error(err)
	}
	if err := device.New().Launch(t.Context(), p, "blurr", device.Range(1)); !errors.Is(err, device.ErrInvalidKernelName) {
		t.Errorf("a misspelled name gives %v", err)
	}
	for _, p := range []*device.Program{p, nil, {}} {
		if err := device.New(device.WithProfile(device.Minimum())).Launch(t.Context(), p, "blur", device.Range(1)); !errors.Is(err, device.ErrInvalidProgram) {
			t.Errorf("got %v, want ErrInvalidProgram", err)
		}
	}
}

func TestAnEndlessKernelSaysWhereItWas(t *testing.T) {
	d := device.New()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	err := d.Launch(ctx, buildKernel(t, d, "kernel void k(int n) {\nwhile (n) {} }"), "k", device.Range(1), 1)
	if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "k.cl:3") {
		t.Errorf("got %v", err)
	}
}
