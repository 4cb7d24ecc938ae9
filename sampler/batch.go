package sampler

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/simd"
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
	done := 0
	if t.fast.blocks != nil {
		done = t.fast.blocks.Read(dst, coords, total)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = t.readOne(coords[i*t.coords:][:t.coords])
	}
}

func (t *Texture) readOne(coords []float32) formats.Color {
	var c Coord
	copy(c[:], coords)
	return t.readBase(&c, nil)
}

// blockReader returns what reads the texture a block at a time, or nil if nothing can.
func (t *Texture) blockReader(stages *simd.Stages) *simd.Reader {
	var h100 simd.LocateFunc
	switch {
	case t.h100 != nil && t.h100.slots[0].Encoding != formats.EncodingSRGB:
		h100 = t.h100.locateBlock
	case !t.direct():
		return nil
	}
	level := &t.levels[0]
	_, size := t.codec.Group()
	described := simd.Texture{
		Codec: t.codec, Data: t.data[:level.Row(level.Size.Y-1, level.Size.Z-1)+level.RowBytes],
		Size: [3]int{level.Size.X, level.Size.Y, level.Size.Z}, Stride: [3]int{size, level.RowPitch, level.SlicePitch},
		Axes: t.axes, Layers: t.layers, Cube: t.cube, LaterTies: t.arithmetic.CubeTies == PreferZ,
		Mode: blockModes[t.sampler.Addressing-None], Normalized: t.sampler.Normalized, Linear: t.sampler.Filter == Linear,
		H100: h100, Single: t.readOne, Seamless: t.sampler.Seamless && t.sampler.Filter == Linear,
	}
	return simd.NewReader(stages, described)
}

var blockModes = [...]simd.Mode{
	0: simd.Border, ClampToEdge - None: simd.Edge, Clamp - None: simd.Border, Repeat - None: simd.Repeat, MirroredRepeat - None: simd.Mirror,
}

func init() {
	simd.Rebind = func(texture any, stages *simd.Stages) any { return texture.(*Texture).withStages(stages) }
	simd.SurfaceOf = func(texture any) *simd.Surface { return &texture.(*Texture).fast.surface }
}

func (t *Texture) withStages(stages *simd.Stages) *Texture {
	other := *t
	other.choosePaths(stages)
	return &other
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
