package device_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// kernel runs the kernel k of some source.
func (p program) kernel(source string, r device.NDRange, args ...any) error {
	return p.Launch(p.t.Context(), must(p.Build("k.cl", source, "-cl-std=CL3.0")), "k", r, args...)
}

func floatsOf(p program, buf *device.Buffer, n int) []float32 {
	got := make([]float32, n)
	check(p.t, p.ReadBuffer(buf, 0, got))
	return got
}

func TestLevelsInOpenCLC(t *testing.T) {
	inBothModes(t, func(p program) {
		img, out := must(p.CreateImage(0, mipmapped(flat(r32f, 4, 4), 3), nil)), must(p.CreateBuffer(0, 16, nil))
		check(p.t, p.kernel(`#pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable
			kernel void k(write_only image2d_t dst) {
				int2 p = (int2)(get_global_id(0), get_global_id(1));
				int level = get_global_id(2);
				if (all(p < 4 >> level)) write_imagef(dst, p, level, (float4)(10 << level));
			}`, device.Range(4, 4, 3), img))
		check(p.t, p.kernel(`#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable
			kernel void k(read_only image2d_t src, sampler_t s, global float4 *out) {
				float2 c = 0.5f;
				*out = (float4)(read_imagef(src, s, c).x, read_imagef(src, s, c, 1.5f).x,
					read_imagef(src, s, c, (float2)(0.5f, 0), (float2)(0)).x, get_image_num_mip_levels(src));
			}`, device.Range(1), img, sampler.Sampler{Normalized: true, MipFilter: sampler.Linear}, out))
		equal(p.t, floatsOf(p, out, 4), []float32{10, 30, 20, 3})
	})
}

func TestHalvesAndLayersInOpenCLC(t *testing.T) {
	inBothModes(t, func(p program) {
		r8 := formats.Format{Order: formats.R, Type: formats.UnormInt8}
		src := must(p.CreateImage(input, describe(image.Type1DArray, r8, 1, 0, 2), []byte{255, 64}))
		out := must(p.CreateBuffer(0, 8, nil))
		check(p.t, p.kernel(`#pragma OPENCL EXTENSION cl_khr_fp16 : enable
			kernel void k(read_only image1d_array_t src, global float *out) {
				out[get_global_id(0)] = read_imageh(src, (int2)(0, get_global_id(0))).x;
			}`, device.Range(2), src, out))
		// 64/255 is the half 0x3404.
		equal(p.t, floatsOf(p, out, 2), []float32{1, 0.25 + 4.0/4096})
	})
}

func TestPixelsThatShareAByteInOpenCLC(t *testing.T) {
	inBothModes(t, func(p program) {
		const n = 2048
		img := must(p.CreateImage(0, flat(raw10, n, 1), nil))
		check(p.t, p.kernel(`kernel void k(write_only image2d_t dst) {
			int x = get_global_id(0) * 257 % get_global_size(0);
			write_imageui(dst, (int2)(x, 0), (uint4)(x % 1024));
		}`, device.Range(n), img))
		got := must(img.Snapshot())
		for x := range n {
			equal(p.t, got.At(image.Point{X: x})[0], uint32(x%1024))
		}
	})
}

func TestOneBufferMayBeSourceAndTarget(t *testing.T) {
	p := program{Device: device.New(), t: t}
	const source = "kernel void k(global const float *in, global float *out, int by) { out[get_global_id(0)] = 2 * in[get_global_id(0) ^ by]; }"
	buf := must(p.CreateBuffer(device.CopyHostPtr, 8, []float32{1, 2}))
	check(t, p.kernel(source, device.Range(2), buf, buf, 0))
	equal(t, floatsOf(p, buf, 2), []float32{2, 4})
	refused(t, p.kernel(source, device.Range(2), buf, buf, 1), device.RuleStaleRead, "in (also passed as out)")
}

func TestAStoppedKernelKeepsItsFindings(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p := program{Device: device.New(device.WithPrintf(canceller(cancel))), t: t}
	built := must(p.Build("k.cl", `kernel void k(global int *data) {
		for (uint i = 0; data[i] == 0; i++) printf("%4000d", 1);
	}`, ""))
	err := p.Launch(ctx, built, "k", device.Range(1), must(p.CreateBuffer(device.CopyHostPtr, 4, make([]byte, 4))))
	if !errors.Is(err, context.Canceled) || !errors.Is(err, device.RuleReadOutside) || !strings.Contains(err.Error(), "loop at k.cl:2") {
		t.Errorf("got %v", err)
	}
}

// canceller ends a context once a kernel has printed.
type canceller context.CancelFunc

func (c canceller) Write(text []byte) (int, error) {
	c()
	return len(text), nil
}
