package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/parallel"
	"github.com/climage/climage/internal/simd"
)

// slowSide is how many times narrower and lower an interpreter's images are.
const slowSide = 16

// A transfer is work that writes every texel of one image, perhaps from those of another.
type transfer struct {
	to, from formats.Format
	// want gives the texel that belongs at p.
	want func(src *image.Image, p image.Point) formats.Color
	own  func(t *pair) []*entry
	job  func(ctx context.Context, d rival, t *pair) (*driver.Job, error)
}

// A pair is a transfer with its images.
type pair struct {
	transfer
	dst, src *image.Image
}

var fillColor = formats.FloatColor([4]float32{0.2, 0.4, 0.6, 1})

func transferWorkloads() []workload {
	copying := transfer{rgba8, rgba8, (*image.Image).At,
		func(t *pair) []*entry {
			return []*entry{t.entry(engineDefault, func() error { return image.Copy(t.dst, t.src) }), t.goCopy()}
		},
		func(ctx context.Context, d rival, t *pair) (*driver.Job, error) {
			return d.PrepareCopy(ctx, t.src, t.dst)
		},
	}
	filling := transfer{rgba8, rgba8, func(*image.Image, image.Point) formats.Color { return fillColor },
		func(t *pair) []*entry {
			return []*entry{t.entry(engineDefault, func() error { t.dst.Fill(fillColor, formats.Arithmetic{}); return nil }), t.goCopy()}
		},
		func(ctx context.Context, d rival, t *pair) (*driver.Job, error) {
			return d.PrepareFill(ctx, t.dst, fillColor)
		},
	}
	return []workload{
		conversion("convert-rgba8-rgba32f", rgba32f, rgba8),
		conversion("convert-rgba32f-rgba8", rgba8, rgba32f),
		{"copy-rgba8", "a whole image, against clEnqueueCopyImage", "texels", copying.prepare},
		{"fill-rgba8", "a whole image, against clEnqueueFillImage", "texels", filling.prepare},
	}
}

const convertKernel = `
kernel void run(read_only image2d_t src, write_only image2d_t dst) {
	int2 p = (int2)(get_global_id(0), get_global_id(1));
	write_imagef(dst, p, read_imagef(src, p));
}`

func conversion(name string, to, from formats.Format) workload {
	return workload{name, fmt.Sprintf("%v to %v, against a kernel that reads and writes", from, to), "texels", transfer{to, from, (*image.Image).At,
		func(t *pair) []*entry {
			return []*entry{t.entry(engineDefault, func() error { return image.Convert(t.dst, t.src) }), t.entry(enginePortable, t.convertPortably)}
		},
		func(ctx context.Context, d rival, t *pair) (*driver.Job, error) {
			return t.kernelJob(ctx, d, convertKernel)
		},
	}.prepare}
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
	return contest{t.own(full), func(ctx context.Context, d rival) (*entry, error) {
		p := full
		if d.slow {
			if p, err = t.images(size / slowSide); err != nil {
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
	return nearImage(t.dst, func(p image.Point) formats.Color { return t.want(t.src, p) }, slack)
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
