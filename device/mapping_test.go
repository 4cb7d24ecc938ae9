package device_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
)

func TestAMapSpansItsPadding(t *testing.T) {
	p := program{Device: device.New(device.WithPaddedMaps()), t: t}
	for imageType, size := range map[image.Type]func(*device.Mapping) int{
		image.Type1D:      func(m *device.Mapping) int { return m.RowPitch },
		image.Type2D:      func(m *device.Mapping) int { return 3 * m.RowPitch },
		image.Type1DArray: func(m *device.Mapping) int { return 2 * m.SlicePitch },
		image.Type3D:      func(m *device.Mapping) int { return 2 * m.SlicePitch },
	} {
		img := must(p.CreateImage(device.CopyHostPtr, describe(imageType, rgba8, 5, 3, 2), counting(120)))
		m := must(p.MapImage(img, device.MapWrite, img.Region(0)))
		equal(t, len(m.Data), size(m))
		clear(m.Data)
		check(t, p.Unmap(m))
		equal(t, slices.Max(contents(img)), 0)
	}

	onHost := must(p.CreateImage(device.UseHostPtr, pitched(flat(rgba8, 3, 2), 16, 0), counting(32)))
	equal(t, len(must(p.MapImage(onHost, device.MapRead, onHost.Region(0))).Data), 32)
	// What follows this row is not padding, but a texel outside the region.
	equal(t, len(must(p.MapImage(onHost, device.MapRead, device.Rect(0, 0, 2, 1))).Data), 8)
}

// Comparing each mapping with all the others would take this test a minute.
func TestManyOpenMappings(t *testing.T) {
	const n = 50000
	dev := device.New()
	img := must(dev.CreateImage(device.CopyHostPtr, flat(r8ui, 250, 2*n/250), make([]byte, 2*n)))
	open := make([]*device.Mapping, n)
	for i := range open {
		open[i] = must(dev.MapImage(img, []device.MapFlags{device.MapRead, device.MapWrite}[i%2], device.Rect(i%250, i/250*2, 1, 2)))
	}
	equal(t, must(img.Info()).MapCount, n)
	refused(t, errorOf(dev.MapImage(img, device.MapWrite, device.Rect(100, 301, 1, 1))), device.ErrInvalidOperation, "overlap")
	for _, m := range open {
		check(t, dev.Unmap(m))
	}
	equal(t, must(img.Info()).MapCount, 0)
}

func TestAMapIsRefusedJustWhenItOverlaps(t *testing.T) {
	type box struct {
		x, y, w, h int
		flags      device.MapFlags
		mapping    *device.Mapping
	}
	p, random := program{Device: device.New(), t: t}, rand.New(rand.NewPCG(3, 4))
	img := p.zeros(0, flat(r8ui, 32, 32))
	var open []box
	for range 5000 {
		if len(open) > 60 {
			i := random.IntN(len(open))
			check(t, p.Unmap(open[i].mapping))
			open = slices.Delete(open, i, i+1)
		}
		a := box{x: random.IntN(28), y: random.IntN(28), w: 1 + random.IntN(4), h: 1 + random.IntN(4), flags: device.MapFlags(1 + random.IntN(2))}
		want := slices.ContainsFunc(open, func(b box) bool {
			return (a.flags|b.flags)&device.MapWrite != 0 && a.x < b.x+b.w && b.x < a.x+a.w && a.y < b.y+b.h && b.y < a.y+a.h
		})
		var err error
		a.mapping, err = p.MapImage(img, a.flags, device.Rect(a.x, a.y, a.w, a.h))
		if errors.Is(err, device.ErrInvalidOperation) != want {
			t.Fatalf("mapping %v beside %v gives %v", a, open, err)
		}
		if err == nil {
			open = append(open, a)
		}
	}
}
