package device_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/x448/float16"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// inBothModes runs a test with the sanitizer and without, which take different paths.
func inBothModes(t *testing.T, test func(program), options ...device.Option) {
	t.Run("sanitized", func(t *testing.T) { test(program{Device: device.New(options...), t: t}) })
	t.Run("plain", func(t *testing.T) {
		test(program{Device: device.New(append(options, device.WithoutSanitizer())...), t: t})
	})
}

func TestEachWorkItemRunsOnce(t *testing.T) {
	inBothModes(t, func(p program) {
		var runs [5][31][67]atomic.Int32
		check(p.t, p.Run(t.Context(), device.Range(67, 31, 5).Offset(10, 20, 30), func(it *device.Item) {
			if at := it.Pos(); it.Size() == xyz(67, 31, 5) {
				runs[at.Z-30][at.Y-20][at.X-10].Add(1)
			}
		}))
		each([3]int{67, 31, 5}, func(at [3]int) {
			if n := runs[at[2]][at[1]][at[0]].Load(); n != 1 {
				p.t.Fatalf("%v ran %d times", at, n)
			}
		})
	}, device.WithWorkers(3))
}

func TestErrorsOfARun(t *testing.T) {
	inBothModes(t, func(p program) {
		over := func(r device.NDRange) error { return p.Run(t.Context(), r, func(*device.Item) {}) }
		allRefused(p.t, map[string]refusal{
			"no dimensions": {over(device.Range()), -53, "not 0"},
			"four":          {over(device.Range(1, 1, 1, 1)), -53, "not 4"},
			"empty":         {over(device.Range(4, 0)), -63, "[4 0]"},
			"overflow":      {over(device.Range(1<<30, 1<<30, 1<<30)), -63, "2^62"},
			"offset's size": {over(device.Range(4, 4).Offset(1)), -56, "dimensions"},
			"negative":      {over(device.Range(4).Offset(-1)), -56, "negative"},
			"far":           {over(device.Range(4).Offset(math.MaxInt - 2)), -56, "overflows"},
			"no kernel":     {p.run(1, nil), -48, "nil"},
			"no image":      {p.fetch(nil, origin), -38, "FetchF by work-item (0, 0, 0)"},
			"foreign image": {p.fetch(p.on(device.Reference()).row(0), origin), -34, "another device"},
			"bad sampler":   {p.sample(p.row(0), sampler.Sampler{Filter: 7}), -41, "sanitizer_test.go"},
		})
	})
}

func TestBuiltIns(t *testing.T) {
	inBothModes(t, func(p program) {
		t, c, step := p.t, sampler.Coord{0.75}, sampler.Coord{1}
		// Each image is 2 texels wide with 2 levels. Kernels fill in texel 1, and level 1.
		create := func(channelType formats.ChannelType) *device.Image {
			return must(p.CreateImage(0, mipmapped(describe(image.Type1D, formats.Format{Order: formats.RG, Type: channelType}, 2, 0, 0), 2), nil))
		}
		f, i, ui, h, one := create(formats.Float), create(formats.SignedInt8), create(formats.UnsignedInt16), create(formats.UnormInt8), xyz(1, 0, 0)
		check(t, p.run(1, func(it *device.Item) {
			it.WriteF(f, one, [4]float32{1.5, -2, 9, 9})
			it.WriteI(i, one, [4]int32{-200, 5, 9, 9})
			it.WriteUI(ui, one, [4]uint32{70000, 6, 9, 9})
			it.WriteH(h, one, [4]float16.Float16{0x3400, 0x3C00})
			it.WriteLevelF(f, origin, 1, [4]float32{7})
			it.WriteLevelI(i, origin, 1, [4]int32{-7})
			it.WriteLevelUI(ui, origin, 1, [4]uint32{8})
		}))
		// 0.25 is stored as 64, and 64/255 is the half 0x3404.
		wantF, wantI, wantUI, wantH := [4]float32{1.5, -2, 0, 1}, [4]int32{-128, 5, 0, 1}, [4]uint32{65535, 6, 0, 1}, [4]float16.Float16{0x3404, 0x3C00, 0, 0x3C00}
		check(t, p.run(1, func(it *device.Item) {
			equal(t, []any{it.FetchF(f, one), it.FetchI(i, one), it.FetchUI(ui, one), it.FetchH(h, one)}, []any{wantF, wantI, wantUI, wantH})
		}))
		// OpenCL wants normalized coordinates on a mipmapped image, which is all that is wrong here.
		err := p.run(1, func(it *device.Item) {
			far := xyz(5, 0, 0)
			equal(t, []any{it.ReadPosF(f, nearest, far), it.ReadPosI(i, nearest, far), it.ReadPosUI(ui, nearest, far), it.ReadPosH(h, nearest, far)},
				[]any{wantF, wantI, wantUI, wantH})
		})
		if !errors.Is(err, device.RuleUnnormalizedMip) {
			check(t, err)
		}
		check(t, p.run(1, func(it *device.Item) {
			s := normalized
			equal(t, []any{it.ReadF(f, s, c), it.ReadI(i, s, c), it.ReadUI(ui, s, c), it.ReadH(h, s, c)}, []any{wantF, wantI, wantUI, wantH})
			coarse := []any{[4]float32{7, 0, 0, 1}, [4]int32{-7, 0, 0, 1}, [4]uint32{8, 0, 0, 1}}
			equal(t, []any{it.ReadLevelF(f, s, c, 1), it.ReadLevelI(i, s, c, 1), it.ReadLevelUI(ui, s, c, 1)}, coarse)
			equal(t, []any{it.ReadGradF(f, s, c, step, step), it.ReadGradI(i, s, c, step, step), it.ReadGradUI(ui, s, c, step, step)}, coarse)
		}))

		volume, layers := p.zeros(0, describe(image.Type3D, rgba8, 4, 3, 2)), p.zeros(0, describe(image.Type2DArray, r32f, 4, 3, 5))
		check(t, p.run(1, func(it *device.Item) {
			equal(t, []any{it.Width(volume), it.Height(volume), it.Depth(volume), it.Dim(volume), it.Format(volume)}, []any{4, 3, 2, xyz(4, 3, 2), rgba8})
			equal(t, []any{it.Dim(layers), it.ArraySize(layers), it.MipLevels(f)}, []any{xyz(4, 3, 0), 5, 2})
		}))
	})
}

func TestAWorkItemSeesItsOwnWrites(t *testing.T) {
	inBothModes(t, func(p program) {
		// Each work-item sums up a row in place, with more accesses than the sanitizer holds at once.
		const n = 20000
		host, totals := make([]uint32, 3*n), make([]uint32, 3)
		img := must(p.CreateImage(device.UseHostPtr, flat(formats.Format{Order: formats.R, Type: formats.UnsignedInt32}, n, 3), host))
		buf := must(p.CreateBuffer(device.UseHostPtr, 12, totals))
		check(p.t, p.run(3, func(it *device.Item) {
			y := it.Pos().X
			for x := 1; x < n; x++ {
				it.WriteUI(img, xyz(x, y, 0), [4]uint32{it.FetchUI(img, xyz(x-1, y, 0))[0] + uint32(y)})
				it.Fence()
			}
			device.Store(it, buf, y, it.FetchUI(img, xyz(100, y, 0))[0])
			device.Store(it, buf, y, device.Load[uint32](it, buf, y)+1)
		}))
		equal(p.t, [3]uint32{host[n-1], host[2*n-1], host[3*n-1]}, [3]uint32{0, n - 1, 2 * (n - 1)})
		equal(p.t, totals, []uint32{1, 101, 201})
	}, device.WithWorkers(3))
}

func TestPixelsThatShareAByteDoNotRace(t *testing.T) {
	inBothModes(t, func(p program) {
		img := must(p.CreateImage(0, flat(raw10, 1028, 3), nil))
		check(p.t, p.Run(t.Context(), device.Range(1028, 3), func(it *device.Item) {
			it.WriteUI(img, it.Pos(), [4]uint32{uint32(5 * (it.Pos().X % 4))})
		}))
		equal(p.t, contents(img), bytes.Repeat([]byte{0, 1, 2, 3, 0b11_10_01_00}, 257*3))
	}, device.WithWorkers(7))
}

func TestNothingDependsOnTheWorkers(t *testing.T) {
	outcome := func(workers int) (string, []byte) {
		p := program{Device: device.New(device.WithWorkers(workers)), t: t}
		img := must(p.CreateImage(device.CopyHostPtr, flat(r8ui, 64, 64), counting(4096)))
		// The kernel races with itself, and where it goes next depends on what it read.
		err := p.Run(t.Context(), device.Range(100, 70), func(it *device.Item) {
			at := it.Pos()
			v := int(it.FetchUI(img, at)[0])
			it.WriteUI(img, xyz((v+at.Y)%66, at.X%64, 0), [4]uint32{uint32(at.Y)})
		})
		for _, rule := range []device.Rule{device.RuleReadOutside, device.RuleWriteOutside, device.RuleStaleRead, device.RuleWriteRace} {
			refused(t, err, rule, "times")
		}
		return err.Error(), contents(img)
	}
	report, texels := outcome(1)
	for _, workers := range []int{2, 3, 16, 200} {
		gotReport, gotTexels := outcome(workers)
		equal(t, gotReport, report)
		equal(t, gotTexels, texels)
	}
}

func TestUndefinedUseStaysInsideTheImage(t *testing.T) {
	ints := []int{math.MinInt, -1, 0, 1, 2, 3, 12, math.MaxInt}
	floats := []float32{nan, inf, -inf, -3e38, 0, 1, 2.5, 3e9}
	inBothModes(t, func(p program) {
		for _, kind := range []image.Type{image.Type1DArray, image.Type2D, image.Type3D, image.TypeCubeArray} {
			// Only the texels start as zeros, so any other value in a read has come from padding.
			host, desc := bytes.Repeat([]byte{0xEE}, 256), pitched(describe(kind, r8ui, 2, 2, 2), 3, 9)
			img := must(p.CreateImage(device.UseHostPtr, desc, host[64:]))
			check(p.t, p.FillImage(img, img.Region(0), formats.Color{}))
			before := bytes.Clone(host)
			err := p.Run(t.Context(), device.Range(8, 8, 8), func(it *device.Item) {
				n := it.Pos()
				at, c := xyz(ints[n.X], ints[n.Y], ints[n.Z]), sampler.Coord{floats[n.X], floats[n.Y], floats[n.Z], floats[n.X]}
				it.WriteUI(img, at, [4]uint32{})
				it.WriteLevelUI(img, origin, ints[n.X]|1, [4]uint32{1})
				seen := it.FetchUI(img, at)[0]
				for mode := sampler.None; mode <= sampler.MirroredRepeat; mode++ {
					s := sampler.Sampler{Normalized: n.Y%2 == 0, Addressing: mode, Filter: sampler.Linear}
					seen |= it.ReadUI(img, s, c)[0] | it.ReadPosUI(img, s, at)[0] | it.ReadGradUI(img, s, c, c, c)[0]
				}
				if seen != 0 {
					p.t.Errorf("%v: a read at %v or %v gives %#x", kind, at, c, seen)
				}
			})
			if _, found := errors.AsType[*device.Report](err); !found {
				check(p.t, err)
			}
			equal(p.t, host, before)
		}
	}, device.WithWorkers(1))
}

// leavesNoGoroutine fails the test if it ends with more goroutines than it had.
func leavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	t.Cleanup(func() {
		for wait := 0; runtime.NumGoroutine() > before; wait++ {
			if wait == 5000 {
				t.Fatalf("%d goroutines are left of %d", runtime.NumGoroutine(), before)
			}
			time.Sleep(time.Millisecond)
		}
	})
}

func explode() { panic(io.ErrUnexpectedEOF) }

func TestAPanicIsTheFirstWorkItems(t *testing.T) {
	inBothModes(t, func(p program) {
		leavesNoGoroutine(p.t)
		img := must(p.CreateImage(0, flat(rgba8, 300, 300), nil))
		err := p.Run(t.Context(), device.Range(300, 300), func(it *device.Item) {
			it.WriteF(img, it.Pos(), white)
			if it.Pos().Y >= 100 && it.Pos().X >= 7 {
				explode()
			}
		})
		failure, ok := errors.AsType[*device.PanicError](err)
		if !ok || failure.Item != xyz(7, 100, 0) || !strings.Contains(failure.Stack, "explode") {
			p.t.Fatalf("got %v", err)
		}
		refused(p.t, err, io.ErrUnexpectedEOF, "work-item (7, 100, 0) panicked")

		err = p.run(100, func(*device.Item) { runtime.Goexit() })
		if err == nil || !strings.Contains(err.Error(), "work-item (0, 0, 0) ended its goroutine") {
			p.t.Errorf("got %v", err)
		}
	}, device.WithWorkers(8))
}

func TestAContextStopsARun(t *testing.T) {
	inBothModes(t, func(p program) {
		leavesNoGoroutine(p.t)
		img := p.row(0)
		for _, kernel := range []func(*device.Item){
			func(*device.Item) {},
			func(it *device.Item) {
				for {
					it.FetchF(img, origin)
				}
			},
		} {
			ctx, cancel := context.WithCancel(t.Context())
			err := p.Run(ctx, device.Range(1<<30, 1<<30), func(it *device.Item) { cancel(); kernel(it) })
			refused(p.t, err, context.Canceled, "stopped")
			err = p.Run(ctx, device.Range(1), func(*device.Item) { p.t.Error("a work-item ran though the context had ended") })
			refused(p.t, err, context.Canceled, "stopped")
		}
	}, device.WithWorkers(4))
}

func TestOneDeviceServesParallelTests(t *testing.T) {
	dev := device.New()
	shared := must(dev.CreateImage(device.CopyHostPtr, flat(r8ui, 16, 16), counting(256)))
	rows := must(dev.CreateImage(0, flat(r8ui, 16, 16), nil))
	for y := range 16 {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			width := 16 + y%2 // Every other test has a mistake, which no other may hear of.
			err := dev.Run(t.Context(), device.Range(width, 1).Offset(0, y), func(it *device.Item) {
				it.WriteUI(rows, it.Pos(), it.ReadPosUI(shared, nearest, it.Pos()))
			})
			equal(t, errors.Is(err, device.RuleWriteOutside), width > 16)
			got := make([]byte, 16)
			check(t, dev.ReadImage(rows, device.Rect(0, y, 16, 1), 0, 0, got))
			equal(t, got, counting(256)[16*y:][:16])
		})
	}
}

func TestNoAccessAllocates(t *testing.T) {
	inBothModes(t, func(p program) {
		src, chain, buf := p.zeros(device.ReadOnly, square), p.chain(), roomyBuffer(p.Device)
		dst := p.zeros(0, flat(r16f, 1, 1))
		allocations := func(accesses int) float64 {
			return testing.AllocsPerRun(1, func() {
				check(p.t, p.run(1, func(it *device.Item) {
					for range accesses {
						it.ReadF(src, sampler.Sampler{Addressing: sampler.None, Filter: sampler.Linear}, sampler.Coord{1, 1})
						it.ReadPosF(src, nearest, origin)
						it.ReadGradF(chain, normalized, sampler.Coord{}, sampler.Coord{}, sampler.Coord{})
						it.WriteH(dst, origin, it.FetchH(src, origin))
						device.Store(it, buf, 0, device.Load[float32](it, buf, 1))
					}
				}))
			})
		}
		if few, many := allocations(10), allocations(1000); many > few+50 {
			p.t.Errorf("10 rounds of accesses allocate %v times, and 1000 rounds %v times", few, many)
		}
	})
}
