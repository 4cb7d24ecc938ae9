package image_test

import (
	"bytes"
	stdimage "image"
	"image/color"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

func TestStandardImagesKeepTheirCodes(t *testing.T) {
	one := stdimage.Rect(0, 0, 1, 1)
	for _, c := range []struct {
		std    stdimage.Image
		format string
		stored []byte
	}{
		{&stdimage.NRGBA{Pix: []byte{10, 20, 30, 0}, Stride: 4, Rect: one}, "RGBA/UNORM_INT8", []byte{10, 20, 30, 0}},
		{&stdimage.NRGBA64{Pix: []byte{1, 2, 3, 4, 5, 6, 0, 7}, Stride: 8, Rect: one}, "RGBA/UNORM_INT16", []byte{2, 1, 4, 3, 6, 5, 7, 0}},
		{&stdimage.Gray{Pix: []byte{77}, Stride: 1, Rect: one}, "LUMINANCE/UNORM_INT8", []byte{77}},
		{&stdimage.Gray16{Pix: []byte{1, 2}, Stride: 2, Rect: one}, "LUMINANCE/UNORM_INT16", []byte{2, 1}},
		{&stdimage.Alpha{Pix: []byte{77}, Stride: 1, Rect: one}, "A/UNORM_INT8", []byte{77}},
		{&stdimage.Alpha16{Pix: []byte{1, 2}, Stride: 2, Rect: one}, "A/UNORM_INT16", []byte{2, 1}},
	} {
		m := must(image.FromStd(c.std))
		if m.Format().String() != c.format || !bytes.Equal(m.Bytes(), c.stored) {
			t.Errorf("%T became %v holding %v, want %s holding %v", c.std, m, m.Bytes(), c.format, c.stored)
		}
		if diff := cmp.Diff(c.std, must(m.Std())); diff != "" {
			t.Errorf("%T came back changed (-want +got):\n%s", c.std, diff)
		}
	}
}

func TestFromStdFollowsBoundsAndPalettes(t *testing.T) {
	src := stdimage.NewPaletted(stdimage.Rect(-2, 5, 2, 8), color.Palette{color.Black, color.NRGBA{200, 100, 50, 0}})
	src.SetColorIndex(0, 6, 1)
	m := must(image.FromStd(src.SubImage(stdimage.Rect(-1, 6, 1, 7))))
	if want := []byte{0, 0, 0, 255, 200, 100, 50, 0}; !bytes.Equal(m.Bytes(), want) {
		t.Errorf("got %v, want %v", m.Bytes(), want)
	}
}

func TestStdReordersChannelsAndRefusesLoss(t *testing.T) {
	d := image.Descriptor{Type: image.Type1D, Format: formats.Format{Order: formats.BGRA, Type: formats.UnormInt8}, Width: 1}
	if got := must(must(image.Wrap(d, []byte{1, 2, 3, 4})).Std()).At(0, 0); got != (color.NRGBA{3, 2, 1, 4}) {
		t.Errorf("BGRA became %v", got)
	}
	d.Format = formats.Format{Order: formats.RG, Type: formats.UnormInt8}
	if got := must(must(image.Wrap(d, []byte{1, 2})).Std()).At(0, 0); got != (color.NRGBA{1, 2, 0, 255}) {
		t.Errorf("RG became %v", got)
	}
	d.Format.Type = formats.Float
	for _, d := range []image.Descriptor{d, {Type: image.TypeCube, Format: rgba8, Width: 1}} {
		if _, err := must(image.New(d)).Std(); err == nil {
			t.Errorf("%v became a standard image", d)
		}
	}
}
