package image_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
)

// numbered returns an image of one byte a texel, each byte holding its own offset.
func numbered(d image.Descriptor) *image.Image {
	d.Format = r8
	m := must(image.New(d))
	for i := range m.Bytes() {
		m.Bytes()[i] = byte(i)
	}
	return m
}

func TestWrapSharesTheCallersBytes(t *testing.T) {
	d := image.Descriptor{Type: image.Type2D, Format: r8, Width: 2, Height: 2, RowPitch: 4}
	data := []byte{1, 2, 99, 99, 3, 4} // The last row needs no padding.
	m := must(image.Wrap(d, data))
	m.Set(image.Point{X: 1, Y: 1}, formats.Color{7})
	if got := m.At(image.Point{Y: 1}); got != (formats.Color{3, 0, 0, 1}) || !bytes.Equal(data, []byte{1, 2, 99, 99, 3, 7}) {
		t.Errorf("read %v, and left %v", got, data)
	}
	if _, err := image.Wrap(d, data[:5]); !errors.Is(err, clerr.InvalidHostPtr) {
		t.Errorf("short data: %v", err)
	}
}

func TestNewRefusesWhatCannotBeAllocated(t *testing.T) {
	if _, err := image.New(image.Descriptor{Type: image.Type3D, Format: rgba8, Width: 1 << 15, Height: 1 << 15, Depth: 1 << 15}); err == nil {
		t.Error("128 TiB were accepted")
	}
}

func TestViews(t *testing.T) {
	volume := numbered(image.Descriptor{Type: image.Type3D, Width: 3, Height: 2, Depth: 3, RowPitch: 4, SlicePitch: 12})
	lines := numbered(image.Descriptor{Type: image.Type1DArray, Width: 2, ArraySize: 3, RowPitch: 3, SlicePitch: 6})
	cubes := numbered(image.Descriptor{Type: image.TypeCubeArray, Width: 2, ArraySize: 2, MipLevels: 2})
	for name, c := range map[string]struct {
		view   *image.Image
		kind   image.Type
		texels []byte
	}{
		"slice":         {must(volume.Layer(1)), image.Type2D, []byte{12, 13, 14, 16, 17, 18}},
		"box":           {must(volume.Box(image.Point{X: 1, Y: 1, Z: 1}, image.Point{X: 2, Y: 1, Z: 2})), image.Type3D, []byte{17, 18, 29, 30}},
		"layer":         {must(lines.Layer(2)), image.Type1D, []byte{12, 13}},
		"box of layers": {must(lines.Box(image.Point{X: 1, Z: 1}, image.Point{X: 1, Y: 1, Z: 2})), image.Type1DArray, []byte{7, 13}},
		"face":          {must(must(cubes.Layer(1)).Face(image.PositiveY)), image.Type2D, []byte{32, 33, 34, 35}},
		"level":         {must(must(cubes.Level(1)).Layer(1)), image.TypeCube, []byte{54, 55, 56, 57, 58, 59}},
		"box of faces":  {must(cubes.Box(image.Point{X: 1, Z: 5}, image.Point{X: 1, Y: 1, Z: 2})), image.Type2DArray, []byte{21, 25}},
	} {
		if diff := cmp.Diff(c.texels, c.view.Clone().Bytes()); diff != "" || c.view.Descriptor().Type != c.kind {
			t.Errorf("%s is %v, want a %v (-want +got):\n%s", name, c.view, c.kind, diff)
		}
	}

	must(volume.Layer(2)).Set(image.Point{X: 1}, formats.Color{200})
	if got := volume.Bytes()[25]; got != 200 {
		t.Errorf("a write to a view left %d in its image", got)
	}
}

func TestViewsOutsideTheImageAreRefused(t *testing.T) {
	flat := numbered(image.Descriptor{Type: image.Type2D, Width: 4, Height: 4})
	cube := numbered(image.Descriptor{Type: image.TypeCube, Width: 1})
	packed := must(image.New(image.Descriptor{Type: image.Type2D, Format: raw10, Width: 8, Height: 1}))
	one := image.Point{X: 1, Y: 1, Z: 1}
	for name, view := range map[string]func() (*image.Image, error){
		"level 1":          func() (*image.Image, error) { return flat.Level(1) },
		"a layer in 2D":    func() (*image.Image, error) { return flat.Layer(0) },
		"a face in 2D":     func() (*image.Image, error) { return flat.Face(0) },
		"face 6":           func() (*image.Image, error) { return cube.Face(6) },
		"an empty box":     func() (*image.Image, error) { return flat.Box(image.Point{}, image.Point{X: 1, Y: 1}) },
		"a box past x":     func() (*image.Image, error) { return flat.Box(image.Point{X: 4}, one) },
		"a box before y":   func() (*image.Image, error) { return flat.Box(image.Point{Y: -1}, one) },
		"part of a packet": func() (*image.Image, error) { return packed.Box(image.Point{}, one) },
	} {
		if _, err := view(); clerr.Of(err) == clerr.Success {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestFillCopyAndConvertLeavePaddingAlone(t *testing.T) {
	d := image.Descriptor{Type: image.Type2D, Format: rgba8, Width: 1, Height: 2, RowPitch: 8}
	check := func(what string, m *image.Image, texel ...byte) {
		t.Helper()
		if want := bytes.Repeat(append(texel, 9, 9, 9, 9), 2); !bytes.Equal(m.Bytes(), want) {
			t.Errorf("%s gave %v, want %v", what, m.Bytes(), want)
		}
	}
	nines := func() *image.Image { return must(image.Wrap(d, bytes.Repeat([]byte{9}, 16))) }

	filled := nines()
	filled.Fill(formats.Color{0x7FC00000, 0x40000000, 0xBF800000, 0x3E800000}) // NaN, 2, −1, 0.25
	check("Fill", filled, 0, 255, 0, 64)

	copied := nines()
	if err := image.Copy(copied, filled.Clone()); err != nil {
		t.Fatal(err)
	}
	check("Copy", copied, 0, 255, 0, 64)

	d.Format.Order = formats.ARGB
	converted := nines()
	if err := image.Convert(converted, filled); err != nil {
		t.Fatal(err)
	}
	check("Convert", converted, 64, 0, 255, 0)

	if err := image.Copy(converted, filled); !errors.Is(err, clerr.ImageFormatMismatch) {
		t.Errorf("a copy between formats: %v", err)
	}
	if err := image.Convert(must(filled.Box(image.Point{}, image.Point{X: 1, Y: 1, Z: 1})), converted); !errors.Is(err, clerr.InvalidValue) {
		t.Errorf("a conversion between sizes: %v", err)
	}
}

func TestWrapSharesATypedSlice(t *testing.T) {
	d := image.Descriptor{Type: image.Type1D, Format: formats.Format{Order: formats.RG, Type: formats.Float}, Width: 2}
	texels := [][2]float32{{1, 2}, {3, 4}}
	m := must(image.Wrap(d, texels))
	m.Set(image.Point{}, formats.FloatColor([4]float32{5, 6}))
	if got := m.At(image.Point{X: 1}).Floats(); got != [4]float32{3, 4, 0, 1} || texels[0] != [2]float32{5, 6} {
		t.Errorf("read %v, and the slice holds %v", got, texels)
	}
	_, doubles := image.Wrap(d, make([]float64, 4))
	_, ints := image.Wrap(d, make([]int, 4))
	_, pointers := image.Wrap(d, make([]struct{ p [1]*byte }, 4))
	_, short := image.Wrap(d, make([]float32, 3))
	d.Format.Type = formats.HalfFloat
	_, singles := image.Wrap(d, texels)
	for i, err := range []error{doubles, ints, pointers, short, singles} {
		if !errors.Is(err, clerr.InvalidHostPtr) {
			t.Errorf("slice %d: got %v", i, err)
		}
	}
}

func TestTransfersRefuseANilOrZeroImage(t *testing.T) {
	m := numbered(image.Descriptor{Type: image.Type1D, Width: 1})
	for _, bad := range []*image.Image{nil, {}} {
		for i, err := range []error{image.Copy(bad, m), image.Copy(m, bad), image.Convert(bad, bad), image.Convert(m, bad)} {
			if !errors.Is(err, clerr.InvalidMemObject) {
				t.Errorf("call %d: got %v", i, err)
			}
		}
	}
}
