package device_test

import (
	"bytes"
	"runtime"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
)

// allocatesAtMost counts garbage too, of which there is half as much again under the race detector.
func allocatesAtMost(t *testing.T, most uint64, work func() error) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	check(t, work())
	runtime.ReadMemStats(&after)
	if got := after.TotalAlloc - before.TotalAlloc; got > most {
		t.Errorf("%d bytes were allocated, and %d should do", got, most)
	}
}

func TestTheFaceOfAVolumeTakesLittleShadow(t *testing.T) {
	const width, n = 1024, 128
	dev := device.New(device.WithWorkers(2))
	volume := must(dev.CreateImage(device.WriteOnly, describe(image.Type3D, r8ui, width, n, n), nil))
	allocatesAtMost(t, width*n*n, func() error {
		return dev.Run(t.Context(), device.Range(1, n, n), func(it *device.Item) { it.WriteUI(volume, it.Pos(), [4]uint32{1}) })
	})
}

func TestOneWorkItemMayStoreMuch(t *testing.T) {
	const n = 1 << 19
	dev := device.New()
	buf := must(dev.CreateBuffer(0, 4*n, nil))
	allocatesAtMost(t, 100*n, func() error {
		return once(t, dev, func(it *device.Item) {
			for i := range n {
				device.Store(it, buf, i, float32(i))
			}
			device.Store(it, buf, 0, device.Load[float32](it, buf, 77))
		})
	})
	got := make([]float32, 2)
	check(t, dev.ReadBuffer(buf, 0, got))
	equal(t, got, []float32{77, 1})
}

// Scattered stores of several sizes give sparse pages of shadow, which are split and turn dense. The
// last work-item's race makes several workers undo all that.
func TestScatteredStoresReachMemory(t *testing.T) {
	const items, size = 6000, 1 << 20
	place := func(i int) int { return i * i % 65521 * 16 }
	want := counting(size)
	for i := range items {
		for k := range 1 + 3*(i%2) {
			want[place(i)+k]++
		}
	}
	want[0] = 77

	dev := device.New(device.WithWorkers(3))
	built := must(dev.Build("k.cl", `kernel void k(global uchar *data) {
		int i = get_global_id(0);
		global uchar *p = data + i * i % 65521 * 16;
		if (i % 2) *(global uchar4 *)p += (uchar4)(1); else *p += 1;
		if (i == get_global_size(0) - 1) *data = 77;
	}`, ""))
	for name, run := range map[string]func(*device.Buffer) error{
		"OpenCL C": func(buf *device.Buffer) error { return dev.Launch(t.Context(), built, "k", device.Range(items), buf) },
		"Go": func(buf *device.Buffer) error {
			return dev.Run(t.Context(), device.Range(items), func(it *device.Item) {
				i := it.Pos().X
				if at := place(i); i%2 == 0 {
					device.Store(it, buf, at, device.Load[uint8](it, buf, at)+1)
				} else {
					device.Store(it, buf, at/4, device.Load[uint32](it, buf, at/4)+0x01010101)
				}
				if i == items-1 {
					device.Store[uint8](it, buf, 0, 77)
				}
			})
		},
	} {
		buf := must(dev.CreateBuffer(device.CopyHostPtr, size, counting(size)))
		refused(t, run(buf), device.RuleWriteRace, "work-item (0, 0, 0)")
		if !bytes.Equal(must(buf.Snapshot()), want) {
			t.Errorf("%s leaves other bytes", name)
		}
	}
}
