package device_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

var (
	rgba8   = formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}
	srgba8  = formats.Format{Order: formats.SRGBA, Type: formats.UnormInt8}
	rgba32f = formats.Format{Order: formats.RGBA, Type: formats.Float}
	r32f    = formats.Format{Order: formats.R, Type: formats.Float}
	r8ui    = formats.Format{Order: formats.R, Type: formats.UnsignedInt8}
	raw10   = formats.Format{Order: formats.R, Type: formats.UnsignedIntRaw10}

	nearest    = sampler.Sampler{Addressing: sampler.ClampToEdge}
	linear     = sampler.Sampler{Addressing: sampler.ClampToEdge, Filter: sampler.Linear}
	normalized = sampler.Sampler{Normalized: true, Addressing: sampler.ClampToEdge}
)

const input = device.ReadOnly | device.CopyHostPtr

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// refused demands an error that matches target, and has the words.
func refused(t *testing.T, err, target error, words string) {
	t.Helper()
	if !errors.Is(err, target) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v\nwant %v, with %q", err, target, words)
	}
}

func flat(f formats.Format, width, height int) image.Descriptor {
	return image.Descriptor{Type: image.Type2D, Format: f, Width: width, Height: height}
}

// describe gives every extent a value, of which the type takes those that it has.
func describe(t image.Type, f formats.Format, width, height, slices int) image.Descriptor {
	return image.Descriptor{Type: t, Format: f, Width: width, Height: height, Depth: slices, ArraySize: slices}
}

func with[T any](v T, change func(*T)) T {
	change(&v)
	return v
}

func mipmapped(d image.Descriptor, levels int) image.Descriptor {
	d.MipLevels = levels
	return d
}

func pitched(d image.Descriptor, row, slice int) image.Descriptor {
	d.RowPitch, d.SlicePitch = row, slice
	return d
}

func counting(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(i + 1)
	}
	return b
}

func xyz(x, y, z int) device.Pos { return device.Pos{X: x, Y: y, Z: z} }

func contents(img *device.Image) []byte { return must(img.Snapshot()).Bytes() }

func once(t *testing.T, dev *device.Device, kernel func(*device.Item)) error {
	return dev.Run(t.Context(), device.Range(1), kernel)
}
