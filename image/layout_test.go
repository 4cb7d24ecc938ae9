package image_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
)

var (
	r8    = formats.Format{Order: formats.R, Type: formats.UnsignedInt8}
	rgba8 = formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}
	raw10 = formats.Format{Order: formats.R, Type: formats.UnsignedIntRaw10}
)

func TestOffsetsAndSizes(t *testing.T) {
	for _, c := range []struct {
		d            image.Descriptor
		level        int
		p            image.Point
		offset, size int
	}{
		{image.Descriptor{Type: image.Type1D, Width: 5, Height: 9, Depth: 9, ArraySize: 9}, 0, image.Point{X: 4}, 16, 20},
		{image.Descriptor{Type: image.Type1DBuffer, Width: 5, RowPitch: 32}, 0, image.Point{X: 1}, 4, 32},
		{image.Descriptor{Type: image.Type1DArray, Width: 5, ArraySize: 3, RowPitch: 24}, 0, image.Point{X: 1, Z: 2}, 52, 72},
		{image.Descriptor{Type: image.Type1DArray, Width: 5, ArraySize: 3, RowPitch: 24, SlicePitch: 48}, 0, image.Point{X: 1, Z: 2}, 100, 144},
		{image.Descriptor{Type: image.Type2D, Width: 3, Height: 2, RowPitch: 16}, 0, image.Point{X: 2, Y: 1}, 24, 32},
		{image.Descriptor{Type: image.Type2DArray, Width: 3, Height: 2, ArraySize: 2}, 0, image.Point{X: 2, Y: 1, Z: 1}, 44, 48},
		{image.Descriptor{Type: image.Type3D, Width: 3, Height: 2, Depth: 4, RowPitch: 16, SlicePitch: 48}, 0, image.Point{X: 1, Y: 1, Z: 3}, 164, 192},
		{image.Descriptor{Type: image.TypeCube, Width: 2}, 0, image.Point{Y: 1, Z: int(image.NegativeZ)}, 88, 96},
		{image.Descriptor{Type: image.TypeCubeArray, Width: 2, ArraySize: 2}, 0, image.Point{Z: 7}, 112, 192},
		// The levels are 5×3, 2×1 and 1×1.
		{image.Descriptor{Type: image.Type2D, Width: 5, Height: 3, MipLevels: 3}, 2, image.Point{}, 68, 72},
		// Depth halves with the level, and layers do not.
		{image.Descriptor{Type: image.Type3D, Width: 2, Height: 2, Depth: 4, MipLevels: 3}, 1, image.Point{Z: 1}, 68, 76},
		{image.Descriptor{Type: image.Type2DArray, Width: 2, Height: 2, ArraySize: 4, MipLevels: 2}, 1, image.Point{Z: 3}, 76, 80},
		{image.Descriptor{Type: image.Type2D, Format: raw10, Width: 8, Height: 2, RowPitch: 11}, 0, image.Point{X: 6, Y: 1}, 16, 22},
	} {
		if c.d.Format == (formats.Format{}) {
			c.d.Format = rgba8
		}
		layout := must(image.NewLayout(c.d))
		if offset, ok := layout.Offset(c.level, c.p); !ok || offset != c.offset || layout.ByteSize() != c.size {
			t.Errorf("%v: %v lies at %d of %d bytes, want %d of %d", c.d, c.p, offset, layout.ByteSize(), c.offset, c.size)
		}
		size := layout.Level(c.level).Size
		for _, outside := range []image.Point{{X: -1}, {X: size.X}, {Y: size.Y}, {Z: size.Z}} {
			if _, ok := layout.Offset(c.level, outside); ok {
				t.Errorf("%v has a texel at %v", c.d, outside)
			}
		}
		if _, ok := layout.Offset(layout.Levels(), image.Point{}); ok {
			t.Errorf("%v has a level past its last", c.d)
		}
	}
}

func TestBadDescriptors(t *testing.T) {
	const huge = 1 << 30
	size, descriptor := clerr.InvalidImageSize, clerr.InvalidImageDescriptor
	for _, c := range []struct {
		d     image.Descriptor
		code  clerr.Code
		words string
	}{
		{image.Descriptor{Type: 0x10F0, Width: 1}, descriptor, "invalid image type 0x10F0"},
		{image.Descriptor{Type: image.Type2D, Width: 4}, size, "height is 0"},
		{image.Descriptor{Type: image.Type1DArray, Width: 4, ArraySize: -1}, size, "array size is -1"},
		{image.Descriptor{Type: image.Type1D, Width: huge + 1}, size, "more than the limit"},
		{image.Descriptor{Type: image.TypeCube, Width: 4, Height: 2}, size, "square"},
		{image.Descriptor{Type: image.Type3D, Width: huge, Height: huge, Depth: huge}, size, "overflows"},
		{image.Descriptor{Type: image.TypeCubeArray, Width: 1 << 15, ArraySize: huge}, size, "overflows"},
		{image.Descriptor{Type: image.Type2D, Width: 1, Height: 3, RowPitch: math.MaxInt - 3}, size, "overflows"},
		{image.Descriptor{Type: image.Type2D, Width: 8, Height: 1, RowPitch: 30}, descriptor, "row pitch 30 is less than width 8 × 4 bytes"},
		{image.Descriptor{Type: image.Type2D, Width: 8, Height: 1, RowPitch: -32}, descriptor, "row pitch -32"},
		{image.Descriptor{Type: image.Type2D, Width: 8, Height: 1, RowPitch: 34}, descriptor, "not a multiple of the element size"},
		{image.Descriptor{Type: image.Type3D, Width: 2, Height: 2, Depth: 2, SlicePitch: 8}, descriptor, "slice pitch 8 is less"},
		{image.Descriptor{Type: image.Type3D, Width: 2, Height: 2, Depth: 2, SlicePitch: 20}, descriptor, "not a multiple of row pitch 8"},
		{image.Descriptor{Type: image.Type2DArray, Width: 7, Height: 2, ArraySize: 64, MipLevels: 4}, descriptor, "has 1 to 3"},
		{image.Descriptor{Type: image.Type1DBuffer, Width: 4, MipLevels: 2}, descriptor, "has one"},
		{image.Descriptor{Type: image.Type2D, Width: 4, Height: 4, MipLevels: 2, RowPitch: 32}, descriptor, "tight"},
		{image.Descriptor{Type: image.Type2D, Format: raw10, Width: 6, Height: 1}, size, "multiple of 4"},
		{image.Descriptor{Type: image.Type2D, Format: raw10, Width: 8, Height: 1, RowPitch: 9}, descriptor, "10 bytes"},
	} {
		if c.d.Format == (formats.Format{}) {
			c.d.Format = rgba8
		}
		if _, err := image.NewLayout(c.d); !errors.Is(err, c.code) || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%v: got %v, want %v and %q", c.d, err, c.code, c.words)
		}
	}
}

func TestEqualLayoutsHaveEqualDescriptors(t *testing.T) {
	plain := image.Descriptor{Type: image.Type2D, Format: rgba8, Width: 3, Height: 2}
	spelled := plain
	spelled.RowPitch, spelled.Depth, spelled.MipLevels = 12, 1, 1
	if layout := must(image.NewLayout(spelled)); layout.Descriptor() != plain || layout.Levels() != 1 {
		t.Errorf("got %+v, want %+v", layout.Descriptor(), plain)
	}
}

func TestPitchMathDoesNotAllocate(t *testing.T) {
	d := image.Descriptor{Type: image.Type3D, Format: rgba8, Width: 64, Height: 64, Depth: 64, MipLevels: 7}
	if n := testing.AllocsPerRun(10, func() {
		layout, _ := image.NewLayout(d)
		layout.Offset(3, image.Point{X: 1})
	}); n != 0 {
		t.Errorf("%g allocations", n)
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string]image.Type{
		"2D": 0x10F1, "CL_MEM_OBJECT_IMAGE3D": 0x10F2, "2d_array": 0x10F3, "image1d": 0x10F4, "4341": 0x10F5, "1d_buffer": 0x10F6,
	} {
		if got := must(image.ParseType(name)); got != want {
			t.Errorf("%s parses as %v, want %v", name, got, want)
		}
	}
	for i, name := range strings.Fields("PositiveX NegativeX PositiveY NegativeY PositiveZ NegativeZ") {
		if got := must(image.ParseFace("cudaGraphicsCubeFace" + name)); got != image.Face(i) || got.String() != name {
			t.Errorf("%s parses as %d, which prints as %v", name, got, got)
		}
	}
	if got := image.Face(6).String(); got != "invalid cube face 0x6" {
		t.Errorf("face 6 prints as %q", got)
	}
}

func FuzzLayout(f *testing.F) {
	f.Add(uint8(5), uint8(40), 3, 2, 4, 0, 0, 0, 2)
	f.Add(uint8(7), uint8(3), 1<<15, 0, 0, 1<<20, 0, 0, 0)
	types, all := image.Types(), formats.All()
	f.Fuzz(func(t *testing.T, kind, format uint8, w, h, depth, layers, rowPitch, slicePitch, levels int) {
		layout, err := image.NewLayout(image.Descriptor{
			Type: types[int(kind)%len(types)], Format: all[int(format)%len(all)],
			Width: w, Height: h, Depth: depth, ArraySize: layers, RowPitch: rowPitch, SlicePitch: slicePitch, MipLevels: levels,
		})
		if err != nil {
			return
		}
		end := 0
		for i := range layout.Levels() {
			level := layout.Level(i)
			last := level.Row(level.Size.Y-1, level.Size.Z-1)
			if level.Offset < end || last < level.Offset || last > layout.ByteSize()-level.RowBytes {
				t.Fatalf("%v: level %d is %+v, in %d bytes", layout.Descriptor(), i, level, layout.ByteSize())
			}
			end = last + level.RowBytes
		}
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
