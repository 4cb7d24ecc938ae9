package device_test

import (
	"runtime"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
)

// allocatesAtMost counts garbage too.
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
	allocatesAtMost(t, width*n*n/2, func() error {
		return dev.Run(t.Context(), device.Range(1, n, n), func(it *device.Item) { it.WriteUI(volume, it.Pos(), [4]uint32{1}) })
	})
}

func TestOneWorkItemMayStoreMuch(t *testing.T) {
	const n = 1 << 19
	dev := device.New()
	buf := must(dev.CreateBuffer(0, 4*n, nil))
	allocatesAtMost(t, 64*n, func() error {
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
