package device_test

import (
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/sampler"
)

func BenchmarkBilinearKernel(b *testing.B) {
	const n = 2048
	bilinear := sampler.Sampler{Normalized: true, Addressing: sampler.ClampToEdge, Filter: sampler.Linear}
	for name, dev := range map[string]*device.Device{"sanitized": device.New(), "plain": device.New(device.WithoutSanitizer())} {
		b.Run(name, func(b *testing.B) {
			src := must(dev.CreateImage(device.ReadOnly|device.CopyHostPtr, flat(rgba8, n, n), make([]byte, 4*n*n)))
			dst := must(dev.CreateImage(device.WriteOnly, flat(rgba32f, n, n), nil))
			for b.Loop() {
				check(b, dev.Run(b.Context(), device.Range(n, n), func(it *device.Item) {
					x, y := float32(it.Pos().X)/n, float32(it.Pos().Y)/n
					it.WriteF(dst, it.Pos(), it.ReadF(src, bilinear, sampler.Coord{0.98*x - 0.17*y, 0.17*x + 0.98*y}))
				}))
			}
			b.ReportMetric(float64(b.N)*n*n/1e6/b.Elapsed().Seconds(), "Mitems/s")
		})
	}
}

func BenchmarkCommands(b *testing.B) {
	const n = 4096
	dev, from, to := device.New(), counting(4*n*n), counting(4*n*n)
	src := must(dev.CreateImage(device.CopyHostPtr, flat(rgba8, n, n), from))
	dst := must(dev.CreateImage(0, flat(rgba8, n, n), nil))
	for name, command := range map[string]func(*testing.B){
		"builtin": func(*testing.B) { copy(to, from) },
		"copy":    func(b *testing.B) { check(b, dev.CopyImage(src, src.Region(0), dst, device.Pos{}, 0)) },
		"fill": func(b *testing.B) {
			check(b, dev.FillImage(dst, dst.Region(0), formats.FloatColor([4]float32{0, 0.5, 1, 1})))
		},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(4 * n * n)
			for b.Loop() {
				command(b)
			}
		})
	}
}
