package device_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

var corner = device.Rect(0, 0, 1, 1)

// whileMapped maps a corner of an image over a buffer, and in the correct program unmaps it again.
func whileMapped(flags device.MapFlags, use func(program, *device.Buffer, *device.Image) error) func(program) error {
	return func(p program) error {
		buf, img := p.aliased()
		m := must(p.MapImage(img, flags, corner))
		if !p.bad {
			check(p.t, p.Unmap(m))
		}
		return use(p, buf, img)
	}
}

// neighbours makes two images on one slice, which overlap in the program with the mistake.
func neighbours(use func(p program, a, b *device.Image) error) func(program) error {
	return func(p program) error {
		host := make([]byte, 128)
		return use(p, must(p.CreateImage(device.UseHostPtr, square, host)), must(p.CreateImage(device.UseHostPtr, square, host[pick(p, 64, 60):])))
	}
}

func afterRelease(use func(program, *device.Image) error) func(program) error {
	return func(p program) error {
		img := p.zeros(0, square)
		check(p.t, pick(p, must(img.CloneWith(nil)), img).Release())
		return use(p, img)
	}
}

func (p program) read(img *device.Image, r device.Region) error {
	return commands["read"].run(p.Device, img, r)
}

var hostMistakes = []mistake{
	{device.RuleAlias, "copy", func(p program) error {
		buf, img := p.aliased()
		return p.CopyImageToBuffer(img, corner, pick(p, roomyBuffer(p.Device), buf), 0)
	}},
	{device.RuleOutsideMapping, "the padding, mapped for reading", func(p program) error {
		m := must(p.MapImage(p.zeros(0, square), pick(p, device.MapWrite, device.MapRead), device.Rect(0, 0, 4, 2)))
		m.Data[len(m.Data)-1] = 1
		return p.Unmap(m)
	}},
	{device.RuleOutsideMapping, "mapped for reading", func(p program) error {
		m := must(p.MapImage(p.zeros(0, square), pick(p, 0, device.MapRead), corner))
		m.Data[0] = 1
		return p.Unmap(m)
	}},
	{device.RuleMapped, "another part", whileMapped(device.MapWrite, func(p program, _ *device.Buffer, img *device.Image) error {
		return p.read(img, device.Rect(3, 3, 1, 1))
	})},
	{device.RuleMapped, "the parent", whileMapped(device.MapRead, func(p program, buf *device.Buffer, img *device.Image) error {
		check(p.t, errors.Join(p.read(img, corner), p.fetch(img, origin))) // Reading goes with a map for reading.
		return p.WriteBuffer(buf, 200, []byte{1})
	})},
	{device.RuleMapped, "kernel reads", whileMapped(0, func(p program, _ *device.Buffer, img *device.Image) error { return p.fetch(img, origin) })},
	{device.RuleMapped, "kernel writes", whileMapped(device.MapRead, func(p program, _ *device.Buffer, img *device.Image) error {
		return p.write(img, origin)
	})},
	{device.RuleOwnMemory, "another place", func(p program) error {
		host := make([]byte, 64)
		return p.ReadImage(must(p.CreateImage(device.UseHostPtr, square, host)), device.Rect(1, 1, 2, 2), 16, 0, host[pick(p, 20, 0):])
	}},
	{device.RuleHostOverlap, "copy", neighbours(func(p program, a, b *device.Image) error { return p.CopyImage(a, corner, b, origin, 0) })},
	{device.RuleHostOverlap, "kernel", neighbours(func(p program, a, b *device.Image) error {
		return p.run(1, func(it *device.Item) { it.FetchF(a, origin); it.FetchF(b, origin) })
	})},
	{device.RuleHostOverlap, "command after kernel", neighbours(func(p program, a, b *device.Image) error {
		check(p.t, p.write(a, origin))
		runtime.GC()
		return p.read(b, corner)
	})},
	{device.RuleHostOverlap, "kernel after command", neighbours(func(p program, a, b *device.Image) error {
		check(p.t, p.FillImage(b, corner, formats.Color{}))
		return p.fetch(a, origin)
	})},
	{device.RuleHostPointer, "no padding after the last row", func(p program) error {
		return errorOf(p.CreateImage(device.UseHostPtr, pitched(square, 20, 0), make([]byte, pick(p, 80, 76))))
	}},
	{device.RuleHostPointer, "short transfer", func(p program) error {
		return p.ReadImage(p.zeros(0, square), device.Rect(0, 0, 4, 4), 20, 0, make([]byte, pick(p, 76, 75)))
	}},
	{device.RuleHostPointer, "misaligned at creation", func(p program) error {
		return errorOf(p.CreateImage(device.CopyHostPtr, flat(rgba32f, 2, 2), make([]float32, 32)[pick(p, 4, 1):]))
	}},
	{device.RuleHostPointer, "RGB aligns to a channel", func(p program) error {
		img := p.zeros(0, flat(formats.Format{Order: formats.RGB, Type: formats.UnormInt16}, 2, 2))
		return p.WriteImage(img, corner, 0, 0, make([]byte, 64)[pick(p, 2, 1):])
	}},
	{device.RuleHostType, "float64 at creation", func(p program) error {
		return errorOf(p.CreateImage(device.CopyHostPtr, flat(r32f, 2, 2), pick[any](p, make([]float32, 4), make([]float64, 4))))
	}},
	{device.RuleHostType, "float32 for codes", func(p program) error {
		return p.ReadImage(p.zeros(0, square), corner, 0, 0, pick[any](p, make([]uint32, 16), make([][4]float32, 16)))
	}},
	{device.RuleNeverWritten, "read", halfWritten(rgba8, func(p program, img *device.Image) error { return p.read(img, device.Rect(0, 0, pick(p, 4, 5), 1)) })},
	{device.RuleNeverWritten, "map", halfWritten(rgba8, func(p program, img *device.Image) error {
		return mapped(pick(p, device.MapRead|device.MapWrite, device.MapRead))(p.Device, img, img.Region(0))
	})},
	{device.RuleNeverWritten, "copied on", halfWritten(rgba8, func(p program, img *device.Image) error {
		buf, dst := roomyBuffer(p.Device), p.zeros(0, square)
		check(p.t, p.CopyImageToBuffer(img, img.Region(0), buf, 3))
		check(p.t, p.CopyBufferToImage(buf, 3, dst, device.Rect(1, 0, 2, 4)))
		return p.fetch(dst, pick(p, xyz(2, 1, 0), xyz(1, 2, 0)))
	})},
	{device.RuleNeverWritten, "a level", func(p program) error {
		img := must(p.CreateImage(0, mipmapped(square, 2), nil))
		for level := range pick(p, 2, 1) {
			check(p.t, commands["write"].run(p.Device, img, img.Region(level)))
		}
		return errorOf(img.Snapshot())
	}},
	{device.RuleReleased, "command", afterRelease(func(p program, img *device.Image) error { return p.read(img, corner) })},
	{device.RuleReleased, "kernel", afterRelease(func(p program, img *device.Image) error { return p.write(img, origin) })},
	{device.RuleReleased, "twice", afterRelease(func(_ program, img *device.Image) error { return img.Release() })},
}

func TestAReadCountsTheTexelsNeverWritten(t *testing.T) {
	p := program{Device: device.New(), t: t}
	img, host := must(p.CreateImage(0, describe(image.Type3D, rgba8, 40, 2, 2), nil)), counting(640)
	check(t, p.FillImage(img, device.Region{Size: xyz(37, 2, 2)}, formats.Color{}))
	check(t, p.FillImage(img, device.Rect(37, 0, 3, 1), formats.Color{}))
	report, ok := errors.AsType[*device.Report](p.ReadImage(img, device.Region{Origin: xyz(1, 0, 0), Size: xyz(39, 2, 2)}, 0, 0, host))
	if !ok {
		t.Fatal("no finding")
	}
	equal(t, report.Findings[0].Coords, []float64{37, 1, 0})
	equal(t, report.Findings[0].Count, 9)
	equal(t, host, counting(640))
}

func TestRulesCanBeSwitchedOff(t *testing.T) {
	for _, option := range []device.Option{device.WithoutSanitizer(), device.WithoutRules(device.RuleNeverWritten, device.RuleMapped, device.RuleReleased)} {
		p := program{Device: device.New(option), t: t}
		img := must(p.CreateImage(0, square, nil))
		must(p.MapImage(img, device.MapWrite, corner))
		check(t, errors.Join(p.fetch(img, origin), p.read(img, corner), img.Release()))
		// What OpenCL has a code for is still refused.
		refused(t, p.fetch(img, origin), device.ErrInvalidMemObject, "released")
		refused(t, p.read(img, corner), device.ErrInvalidMemObject, "released")
	}
}

func TestWithoutTheSanitizerItCostsNoMemory(t *testing.T) {
	const n = 512
	dev := device.New(device.WithoutSanitizer())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	img := must(dev.CreateImage(0, flat(r32f, n, n), nil))
	check(t, dev.Run(t.Context(), device.Range(n, n), func(it *device.Item) { it.WriteF(img, it.Pos(), it.FetchF(img, it.Pos())) }))
	runtime.ReadMemStats(&after)
	// One bit for each byte would be 128 KiB.
	if extra := after.TotalAlloc - before.TotalAlloc - 4*n*n; extra > 64<<10 {
		t.Errorf("%d bytes were allocated beside the image", extra)
	}
}
