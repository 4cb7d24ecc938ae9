package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/simd"
)

// slowSide is how many times narrower and lower an interpreter's images are.
const slowSide = 16

// A transfer is work that writes every texel of one image, perhaps from those of another.
type transfer struct {
	to, from formats.Format
	// want returns what gives the texel that belongs at each place.
	want func(src *image.Image) (func(image.Point) formats.Color, error)
	own  func(t *pair) ([]*entry, error)
	job  func(ctx context.Context, d rival, t *pair) (*driver.Job, error)
}

// A pair is a transfer with its images.
type pair struct {
	transfer
	dst, src *image.Image
}

var fillColor = formats.FloatColor([4]float32{0.2, 0.4, 0.6, 1})

func transferWorkloads() []workload {
	return []workload{
		conversion("convert-rgba8-rgba32f", rgba32f, rgba8),
		conversion("convert-rgba32f-rgba8", rgba8, rgba32f),
		{"copy-rgba8", "a whole image, against clEnqueueCopyImage", "texels", copying.prepare},
		{"fill-rgba8", "a whole image, against clEnqueueFillImage", "texels", filling.prepare},
	}
}

func sameTexels(src *image.Image) (func(image.Point) formats.Color, error) { return src.At, nil }

var copying = transfer{
	to: rgba8, from: rgba8, want: sameTexels,
	own: func(t *pair) ([]*entry, error) {
		dev := device.New()
		command, err := t.deviceEntry(engineDevice, dev, func(dst, src *device.Image) error {
			return dev.CopyImage(src, src.Region(0), dst, device.Pos{}, 0)
		})
		return []*entry{t.entry(engineDefault, func() error { return image.Copy(t.dst, t.src) }), command, t.goCopy()}, err
	},
	job: func(ctx context.Context, d rival, t *pair) (*driver.Job, error) {
		return d.PrepareCopy(ctx, t.src, t.dst)
	},
}

var filling = transfer{
	to: rgba8, from: rgba8,
	want: func(*image.Image) (func(image.Point) formats.Color, error) {
		return func(image.Point) formats.Color { return fillColor }, nil
	},
	own: func(t *pair) ([]*entry, error) {
		dev := device.New()
		command, err := t.deviceEntry(engineDevice, dev, func(dst, _ *device.Image) error { return dev.FillImage(dst, dst.Region(0), fillColor) })
		return []*entry{t.entry(engineDefault, func() error { t.dst.Fill(fillColor); return nil }), command, t.goCopy()}, err
	},
	job: func(ctx context.Context, d rival, t *pair) (*driver.Job, error) {
		return d.PrepareFill(ctx, t.dst, fillColor)
	},
}

const convertKernel = `
kernel void run(read_only image2d_t src, write_only image2d_t dst) {
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(dst, p, read_imagef(src, p));
}`

func conversion(name string, to, from formats.Format) workload {
	converting := transfer{
		to: to, from: from, want: sameTexels,
		own: func(t *pair) ([]*entry, error) {
			return []*entry{t.entry(engineDefault, func() error { return image.Convert(t.dst, t.src) }), t.entry(enginePortable, t.convertPortably)}, nil
		},
		job: func(ctx context.Context, d rival, t *pair) (*driver.Job, error) {
			return t.kernelJob(ctx, d, convertKernel)
		},
	}
	return workload{name, fmt.Sprintf("%v to %v, against a kernel that reads and writes", from, to), "texels", converting.prepare}
}

func (t *pair) convertPortably() error {
	c := simd.NewConverter(simd.Portable(), t.dst.Layout().Codec(), t.src.Layout().Codec(), len(t.dst.Bytes()))
	parallel.For(t.texels(), 1<<14, func(lo, hi int) {
		c.Convert(t.dst.Bytes()[lo*t.to.ElementSize():], t.src.Bytes()[lo*t.from.ElementSize():], hi-lo)
	})
	return nil
}

// kernelJob runs a kernel that takes the two images once for each texel.
func (t *pair) kernelJob(ctx context.Context, d rival, source string) (*driver.Job, error) {
	size := t.dst.Size()
	return d.Prepare(ctx, driver.Kernel{
		Source: source, Name: "run", Global: []int{size.X, size.Y}, Args: []driver.Arg{driver.ReadImage(t.src), driver.WriteImage(t.dst)},
	})
}

func (t transfer) images(size int) (*pair, error) {
	src, err := noise(square(t.from, size))
	if err != nil {
		return nil, err
	}
	dst, err := image.New(square(t.to, size))
	return &pair{t, dst, src}, err
}

func (t transfer) prepare(size int) (contest, error) {
	full, err := t.images(size)
	if err != nil {
		return contest{}, err
	}
	own, err := t.own(full)
	if err != nil {
		return contest{}, err
	}
	return contest{own, func(ctx context.Context, d rival) (*entry, error) {
		p := full
		if d.slow {
			p, err = t.images(size / slowSide)
			if err != nil {
				return nil, err
			}
		}
		job, err := t.job(ctx, d, p)
		if err != nil {
			return nil, err
		}
		return d.entry(ctx, job, p.texels(), func() error { return p.verify(driverSlack) }), nil
	}}, nil
}

func (t *pair) texels() int { return t.dst.Size().X * t.dst.Size().Y }

// verify checks every texel, and then spoils them all for the next engine.
func (t *pair) verify(slack float64) error {
	defer clear(t.dst.Bytes())
	want, err := t.want(t.src)
	if err != nil {
		return err
	}
	return nearImage(t.dst, want, slack)
}

func (t *pair) entry(engine string, work func() error) *entry {
	const halfACode = 0.501 / 255
	return timed(engine, t.texels(), work, func() error { return t.verify(halfACode) })
}

// goCopy moves as many bytes with the built-in copy.
func (t *pair) goCopy() *entry {
	dst, src := t.dst.Bytes(), t.src.Bytes()
	return timed(engineCopy, t.texels(), func() error { copy(dst, src); return nil }, func() error {
		defer clear(dst)
		if !bytes.Equal(dst, src) {
			return errors.New("the copy differs")
		}
		return nil
	})
}
