// Package imagetest makes images for tests of files and comparisons.
package imagetest

import (
	"math/rand/v2"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/grid"
)

// Format parses ORDER/TYPE.
func Format(t testing.TB, name string) formats.Format {
	t.Helper()
	f, err := formats.Parse(name)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// Flat describes a 2D image.
func Flat(t testing.TB, format string, width, height int) image.Descriptor {
	t.Helper()
	return image.Descriptor{Type: image.Type2D, Format: Format(t, format), Width: width, Height: height}
}

// Wrap returns an image of the given bytes, or of zeros if there are none.
func Wrap(t testing.TB, d image.Descriptor, data ...byte) *image.Image {
	t.Helper()
	img, err := image.New(d)
	if len(data) > 0 {
		img, err = image.Wrap(d, data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// Noise returns an image whose bytes, padding included, are random.
func Noise(t testing.TB, d image.Descriptor, seed byte) *image.Image {
	t.Helper()
	img := Wrap(t, d)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(img.Bytes()) // It cannot fail.
	return img
}

// Paint returns an image of ClassFloat with the given color at each texel of level 0.
func Paint(t testing.TB, d image.Descriptor, color func(image.Point) [4]float32) *image.Image {
	t.Helper()
	img := Wrap(t, d)
	Each(img, func(p image.Point) { img.Set(p, formats.FloatColor(color(p))) })
	return img
}

// Each visits the texels of level 0.
func Each(img *image.Image, visit func(image.Point)) {
	for p := range grid.Points(img.Size()) {
		visit(p)
	}
}
