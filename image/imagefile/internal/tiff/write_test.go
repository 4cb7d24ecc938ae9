package tiff

import (
	"bytes"
	"io"
	"testing"

	"github.com/climage/climage/image/imagefile/internal/raster"
)

// Only a file past 4 GiB is written as a BigTIFF, so the flavor is forced here. Each page has two unequal strips.
func TestBothFlavorsComeBack(t *testing.T) {
	shape := raster.Shape{Sample: raster.Sample{Class: raster.Signed, Bytes: 1}, Channels: 3, Extents: []int{stripBytes/3/2 - 1, 3, 2}}
	samples := make([]byte, shape.Size())
	for i := range samples {
		samples[i] = byte(i % 251)
	}
	write := func(w io.Writer) error {
		_, err := w.Write(samples)
		return err
	}
	for _, flavor := range []flavor{classic, big} {
		w := newWriter(raster.Array{Shape: shape, Write: write}, true)
		w.flavor = flavor
		var file bytes.Buffer
		if w.compress() != nil || w.write(&file) != nil || file.Bytes()[2] != byte(flavor.version) {
			t.Fatalf("version %d was not written", flavor.version)
		}
		plan, err := Open(raster.Source{Data: bytes.NewReader(file.Bytes()), Size: int64(file.Len())})
		got := make([]byte, len(samples))
		if err != nil || plan.Check() != nil || plan.Read(got) != nil || !bytes.Equal(got, samples) {
			t.Errorf("version %d came back changed: %v", flavor.version, err)
		}
	}
}
