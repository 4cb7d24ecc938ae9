package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/sampler"
)

func goKernelWorkloads() []workload {
	return []workload{
		{"kernel-read", "bilinear-rgba8 as a Go kernel, with coordinates and results in slices", "work-items", readKernel},
		{"kernel-rotate", "a Go kernel that rotates one RGBA/UNORM_INT8 image into another", "work-items", rotateKernel},
	}
}

// onBothDevices makes an entry without the sanitizer and one with it.
func onBothDevices(enter func(engine string, dev *device.Device) (*entry, error)) ([]*entry, error) {
	plain, err := enter(engineDefault, device.New(device.WithoutSanitizer()))
	if err != nil {
		return nil, err
	}
	sanitized, err := enter(engineSanitized, device.New())
	return []*entry{plain, sanitized}, err
}

func upload(dev *device.Device, access device.Flags, img *image.Image) (*device.Image, error) {
	return dev.CreateImage(access|device.CopyHostPtr, img.Descriptor(), img.Bytes())
}

func readKernel(size int) (contest, error) {
	s, err := bilinear.scene(size)
	if err != nil {
		return contest{}, err
	}
	own, err := onBothDevices(func(engine string, dev *device.Device) (*entry, error) {
		src, err := upload(dev, device.ReadOnly, s.image)
		linear, coords, results := s.sampler(), s.coords, s.results
		return timed(engine, len(results), func() error {
			return dev.Run(context.Background(), device.Range(len(results)), func(it *device.Item) {
				i := it.Pos().X
				results[i] = it.ReadF(src, linear, sampler.Coord{coords[2*i], coords[2*i+1]})
			})
		}, func() error { return s.verify(s.reference, 0) }), err
	})
	return contest{own, s.enter}, err
}

// rotation takes a texel of an image to normalized coordinates, turned about the centre.
type rotation struct{ sin, cos, x, y float32 }

func newRotation(size int) rotation {
	corner := rotated(nil, 0.5/float64(size)-0.5, 0.5/float64(size)-0.5)
	return rotation{float32(sin10 / float64(size)), float32(cos10 / float64(size)), corner[0], corner[1]}
}

func (r rotation) at(x, y int) (s, t float32) {
	// The conversions keep the products apart from the sums, as the pragma does for the drivers.
	return r.x + float32(float32(x)*r.cos) - float32(float32(y)*r.sin), r.y + float32(float32(x)*r.sin) + float32(float32(y)*r.cos)
}

func (r rotation) source() string {
	return declare(bilinear.sampler()) + fmt.Sprintf(`
#pragma OPENCL FP_CONTRACT OFF
kernel void run(read_only image2d_t src, write_only image2d_t dst) {
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	const float sine = %xf, cosine = %xf;
	write_imagef(dst, p, read_imagef(src, s, (float2)(%xf + p.x*cosine - p.y*sine, %xf + p.x*sine + p.y*cosine)));
}`, r.sin, r.cos, r.x, r.y)
}

var rotateKernel = transfer{
	to: rgba8, from: rgba8,
	want: func(src *image.Image) (func(image.Point) formats.Color, error) {
		t, err := sampler.Bind(src, bilinear.sampler())
		r := newRotation(src.Size().X)
		return func(p image.Point) formats.Color {
			x, y := r.at(p.X, p.Y)
			return t.Read(sampler.Coord{x, y})
		}, err
	},
	own: func(t *pair) ([]*entry, error) {
		size, linear := t.src.Size().X, bilinear.sampler()
		r := newRotation(size)
		return onBothDevices(func(engine string, dev *device.Device) (*entry, error) {
			return t.deviceEntry(engine, dev, func(dst, src *device.Image) error {
				return dev.Run(context.Background(), device.Range(size, size), func(it *device.Item) {
					p := it.Pos()
					x, y := r.at(p.X, p.Y)
					it.WriteF(dst, p, it.ReadF(src, linear, sampler.Coord{x, y}))
				})
			})
		})
	},
	job: func(ctx context.Context, d rival, t *pair) (*driver.Job, error) {
		return t.kernelJob(ctx, d, newRotation(t.src.Size().X).source())
	},
}.prepare

// deviceEntry times work on a device's copies of the two images.
func (t *pair) deviceEntry(engine string, dev *device.Device, work func(dst, src *device.Image) error) (*entry, error) {
	src, srcErr := upload(dev, device.ReadOnly, t.src)
	dst, dstErr := upload(dev, device.WriteOnly, t.dst)
	e := t.entry(engine, func() error { return work(dst, src) })
	verify := e.verify
	e.verify = func() error {
		if err := dev.ReadImage(dst, dst.Region(0), 0, 0, t.dst.Bytes()); err != nil {
			return err
		}
		return verify()
	}
	return e, errors.Join(srcErr, dstErr)
}
