package sampler

import (
	"fmt"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/parallel"
)

// batchGrain is enough reads to pay for a goroutine.
const batchGrain = 4096

// ReadBatch does one [Texture.Read] for each element of dst, on all cores. T must match the
// format's class. Each read takes the next [image.Type.Coords] values of coords: 2 for a 2D image.
func ReadBatch[T float32 | int32 | uint32](t *Texture, dst [][4]T, coords []float32) error {
	if format := t.codec.Format(); classOf[T]() != format.Class() {
		return fmt.Errorf("%v is read by read_image%v, so the results cannot be %T", format, format.Class(), T(0))
	}
	if len(coords) != len(dst)*t.coords {
		return fmt.Errorf("%d reads of %v take %d coordinates each, but there are %d in all", len(dst), t.image, t.coords, len(coords))
	}
	colors := unsafe.Slice((*formats.Color)(unsafe.Pointer(unsafe.SliceData(dst))), len(dst))
	if len(dst) <= batchGrain {
		t.readMany(colors, coords)
		return nil
	}
	parallel.For(len(dst), batchGrain, func(lo, hi int) {
		t.readMany(colors[lo:hi], coords[lo*t.coords:hi*t.coords])
	})
	return nil
}

func (t *Texture) readMany(dst []formats.Color, coords []float32) {
	for i := range dst {
		var c Coord
		copy(c[:t.coords], coords[i*t.coords:])
		dst[i] = t.Read(c)
	}
}

func classOf[T float32 | int32 | uint32]() formats.Class {
	switch any(T(0)).(type) {
	case float32:
		return formats.ClassFloat
	case int32:
		return formats.ClassInt
	}
	return formats.ClassUint
}
