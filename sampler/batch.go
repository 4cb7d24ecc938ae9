package sampler

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/parallel"
)

// batchGrain is enough reads to pay for a goroutine.
const batchGrain = 16384

// ReadBatch does one [Texture.Read] for each element of dst, on all cores. T must match the
// format's class. Each read takes the next [image.Type.Coords] values of coords: 2 for a 2D image.
// The results have the bits of single reads, and must not overlap coords or the image.
func ReadBatch[T float32 | int32 | uint32](t *Texture, dst [][4]T, coords []float32) error {
	if t == nil || t.codec == nil {
		return errors.New("the texture is nil, or Bind did not make it")
	}
	if format := t.codec.Format(); classOf[T]() != format.Class() {
		return fmt.Errorf("%v is read by read_image%v, so the results cannot be %T", format, format.Class(), T(0))
	}
	if len(coords) != len(dst)*t.coords {
		return fmt.Errorf("%d reads of %v take %d coordinates each, but there are %d in all", len(dst), t.image, t.coords, len(coords))
	}
	colors := unsafe.Slice((*formats.Color)(unsafe.Pointer(unsafe.SliceData(dst))), len(dst))
	if len(dst) <= batchGrain {
		t.readMany(colors, coords, len(dst))
		return nil
	}
	parallel.For(len(dst), batchGrain, func(lo, hi int) {
		t.readMany(colors[lo:hi], coords[lo*t.coords:hi*t.coords], len(dst))
	})
	return nil
}

// readMany does a part of a batch of total reads.
func (t *Texture) readMany(dst []formats.Color, coords []float32, total int) {
	t.blocks.ReadBatch(dst, coords, total, func(i int) {
		var c Coord
		copy(c[:], coords[i*t.coords:][:t.coords])
		dst[i] = t.Read(c)
	})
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
