package main

import (
	"context"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/driver"
)

//go:embed kernels/*.cl
var sources embed.FS

// A filter is a kernel of the folder kernels. It takes a source, a target, and then its args, and has
// a work-item for each texel of the target.
type filter struct {
	name, about string
	// divisor is how many times narrower than --size the target is. It keeps the slow ones short.
	divisor int
	// from describes the source, given the side of the target.
	from func(side int) image.Descriptor
	to   formats.Format
	// args holds float32s, int32s and buffers of float32s.
	args  []any
	group []int
	want  func(s *scenery, x, y int) vector
}

func scaled(f formats.Format, times, over int) func(int) image.Descriptor {
	return func(side int) image.Descriptor { return square(f, side*times/over) }
}

const (
	turn, blurRadius        = 0.3, 3
	sigmaSpace, sigmaColor  = 2, 0.4
	volumeSide, rayStep     = 128, 1.0 / 32
	angles, maskSide, tiles = 90, 5, 16
)

var filters = []filter{
	{"resize", "bilinear, to 2/3", 1, scaled(rgba8, 3, 2), rgba8, nil, nil, (*scenery).resize},
	{"rotation", "bilinear, with a border", 1, scaled(rgba8, 1, 1), rgba8, []any{float32(turn)}, nil, (*scenery).rotation},
	{"bicubic", "16 taps, to 4/3", 2, scaled(rgba8, 3, 4), rgba8, nil, nil, (*scenery).bicubic},
	{"gaussian", "7×7 taps", 2, scaled(rgba8, 1, 1), rgba8, []any{bell, int32(blurRadius)}, nil, (*scenery).gaussian},
	{"sobel", "8 taps", 2, scaled(rgba8, 1, 1), rgba8, nil, nil, (*scenery).sobel},
	{"color", "sRGB to L*a*b*, with pow and cbrt", 2, scaled(rgba8, 1, 1), rgba32f, nil, nil, (*scenery).color},
	{"tiled", "5×5 taps from local memory", 2, scaled(rgba8, 1, 1), rgba8, []any{ramp}, []int{tiles, tiles}, (*scenery).tiled},
	{"median", "3×3 taps", 2, scaled(rgba8, 1, 1), rgba8, nil, nil, (*scenery).median},
	{
		"bilateral", "7×7 taps of floats, each with an exp", 4, scaled(rgba32f, 1, 1), rgba32f,
		[]any{int32(blurRadius), float32(sigmaSpace), float32(sigmaColor)}, nil, (*scenery).bilateral,
	},
	{"raycast", "up to 110 trilinear reads of a 128³ volume", 4, volume, rgba8, []any{float32(rayStep)}, nil, (*scenery).raycast},
	{"backproject", "90 linear reads of a sinogram", 4, sinogram, r32f, []any{directions}, nil, (*scenery).backproject},
}

func volume(side int) image.Descriptor {
	side = min(side, volumeSide)
	return image.Descriptor{Type: image.Type3D, Format: r32f, Width: side, Height: side, Depth: side}
}

func sinogram(side int) image.Descriptor {
	return image.Descriptor{Type: image.Type2D, Format: r32f, Width: side * 3 / 2, Height: angles}
}

func table(n int, entry func(i int) float64) []float32 {
	all := make([]float32, n)
	for i := range all {
		all[i] = float32(entry(i))
	}
	return all
}

var (
	bell       = table(2*blurRadius+1, func(i int) float64 { return 0.27 * math.Exp(-float64((i-blurRadius)*(i-blurRadius))/4.5) })
	ramp       = table(maskSide*maskSide, func(i int) float64 { return float64(i-4) / 200 })
	directions = table(2*angles, func(i int) float64 { return math.Cos(math.Pi * (float64(i/2)/angles - float64(i%2)/2)) })
)

func openCLWorkloads() (all []workload) {
	for _, f := range filters {
		all = append(all, workload{"cl-" + f.name, f.about, "work-items", f.prepare})
	}
	return all
}

func (f filter) source() string {
	text, _ := sources.ReadFile("kernels/" + f.name + ".cl") // A missing one fails to build.
	return string(text)
}

// side returns the width and height of the target, in whole tiles.
func (f filter) side(size int) int { return max(size/f.divisor/tiles, 1) * tiles }

// A task is a filter with its images.
type task struct {
	filter
	src, dst *image.Image
}

func (f filter) task(side int) (*task, error) {
	src, srcErr := noise(f.from(side))
	dst, dstErr := image.New(square(f.to, side))
	return &task{f, src, dst}, errors.Join(srcErr, dstErr)
}

func (t *task) items() int { return t.dst.Size().X * t.dst.Size().Y }

// referenceSlack admits a code's rounding, and a float's rounding of a coordinate in the thousands.
const referenceSlack = 1.0 / 255

// verify holds some thousand texels to the filter's formula, and then spoils them all for the next engine.
func (t *task) verify(slack float64) error {
	defer clear(t.dst.Bytes())
	s := &scenery{t.src, t.dst.Size()}
	for i, step := 0, t.items()/2000|1; i < t.items(); i += step {
		p := image.Point{X: i % s.size.X, Y: i / s.size.X}
		var want [4]float32
		for c, value := range t.want(s, p.X, p.Y) {
			if t.to == rgba8 {
				value = min(max(value, 0), 1)
			}
			want[c] = float32(value)
		}
		if err := near(i, t.dst.At(p).Floats(), want, slack); err != nil {
			return err
		}
	}
	return nil
}

func (f filter) prepare(size int) (contest, error) {
	t, err := f.task(f.side(size))
	if err != nil {
		return contest{}, err
	}
	plain, plainErr := t.onDevice(engineDefault, referenceSlack, device.WithoutSanitizer())
	sanitized, sanitizedErr := t.onDevice(engineSanitized, referenceSlack)
	h100, h100Err := t.onDevice(engineH100, driverSlack, device.WithoutSanitizer(), device.WithProfile(device.H100()))
	return contest{[]*entry{plain, sanitized, h100}, func(ctx context.Context, d rival) (*entry, error) {
		if !d.slow {
			return t.onDriver(ctx, d, f.source())
		}
		small, err := f.task(f.side(size / (2 * slowSide)))
		if err != nil {
			return nil, err
		}
		return small.onDriver(ctx, d, f.source())
	}}, errors.Join(plainErr, sanitizedErr, h100Err)
}

// A launcher is a task on one of climage's devices.
type launcher struct {
	*task
	device *device.Device
	target *device.Image
	args   []any
}

func (t *task) launcher(options ...device.Option) (*launcher, error) {
	dev := device.New(options...)
	src, srcErr := upload(dev, device.ReadOnly, t.src)
	dst, dstErr := upload(dev, device.WriteOnly, t.dst)
	l := &launcher{t, dev, dst, []any{src, dst}}
	for _, arg := range t.args {
		if floats, isBuffer := arg.([]float32); isBuffer {
			buffer, err := dev.CreateBuffer(device.ReadOnly|device.CopyHostPtr, 4*len(floats), bytesOf(floats))
			if err != nil {
				return nil, err
			}
			arg = buffer
		}
		l.args = append(l.args, arg)
	}
	return l, errors.Join(srcErr, dstErr)
}

func (l *launcher) build(source string) (*device.Program, error) {
	return l.device.Build(l.name+".cl", source, "")
}

func (l *launcher) launch(p *device.Program) error {
	r := device.Range(l.dst.Size().X, l.dst.Size().Y)
	if l.group != nil {
		r = r.Group(l.group...)
	}
	return l.device.Launch(context.Background(), p, l.name, r, l.args...)
}

func (l *launcher) fetch() error {
	return l.device.ReadImage(l.target, l.target.Region(0), 0, 0, l.dst.Bytes())
}

func (t *task) onDevice(engine string, slack float64, options ...device.Option) (*entry, error) {
	l, err := t.launcher(options...)
	if err != nil {
		return nil, err
	}
	p, err := l.build(t.source())
	return timed(engine, t.items(), func() error { return l.launch(p) }, func() error {
		return errors.Join(l.fetch(), t.verify(slack))
	}), err
}

func (t *task) job(ctx context.Context, d rival, source string) (*driver.Job, error) {
	args := []driver.Arg{driver.ReadImage(t.src), driver.WriteImage(t.dst)}
	for _, arg := range t.args {
		data, err := binary.Append(nil, binary.LittleEndian, arg)
		if err != nil {
			return nil, fmt.Errorf("argument %v: %w", arg, err)
		}
		pass := driver.Value
		if _, isBuffer := arg.([]float32); isBuffer {
			pass = driver.Input
		}
		args = append(args, pass(data))
	}
	size := t.dst.Size()
	return d.Prepare(ctx, driver.Kernel{Source: source, Name: t.name, Global: []int{size.X, size.Y}, Local: t.group, Args: args})
}

func (t *task) onDriver(ctx context.Context, d rival, source string) (*entry, error) {
	job, err := t.job(ctx, d, source)
	if err != nil {
		return nil, err
	}
	return d.entry(ctx, job, t.items(), func() error { return t.verify(driverSlack) }), nil
}
