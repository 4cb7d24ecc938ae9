// Package image stores OpenCL images: 1D, 2D and 3D, arrays, cubes and mip chains, in any format
// and at any legal pitch.
//
// A [Descriptor] says what an image is, a [Layout] says where its texels lie, and an [Image] adds
// the bytes. Every type is addressed in one way, as slices of rows of texels: see [Point].
package image

import (
	"cmp"
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
)

// maxOwned is the most that New allocates. Go cannot recover from a failed allocation.
const maxOwned = 16 << 30

// Image is a layout with its bytes. Views share the bytes of the image that they come from.
// Concurrent use is as safe as it is for a slice.
//
// [New], [Wrap] and [FromStd] make one. The methods of a nil or zero Image may panic.
type Image struct {
	layout Layout
	data   []byte
}

// New returns an image of zeros. It refuses more than 16 GiB; [Wrap] has no limit.
func New(d Descriptor) (*Image, error) {
	layout, err := NewLayout(d)
	if err != nil {
		return nil, err
	}
	if int64(layout.size) > maxOwned {
		return nil, clerr.Errorf(clerr.MemObjectAllocationFailure, "%v takes %d bytes, more than the limit of %d", d, layout.size, int64(maxOwned))
	}
	return &Image{layout, make([]byte, layout.size)}, nil
}

// Wrap returns an image that shares the memory of host, which must reach at least to the end of
// the last texel.
//
// T is a fixed-size number, or an array or struct of them: byte, uint16, float16.Float16,
// [4]float32. Nothing is converted, so float32 is for FLOAT alone, and float64 is refused.
func Wrap[T any](d Descriptor, host []T) (*Image, error) {
	layout, err := NewLayout(d)
	if err != nil {
		return nil, err
	}
	data, err := hostmem.Bytes(host)
	err = cmp.Or(err, hostmem.CheckFloats(host, d.Format, d.Format.Type == formats.Float))
	if err != nil {
		return nil, clerr.Errorf(clerr.InvalidHostPtr, "%v", err)
	}
	last := layout.Level(layout.Levels() - 1)
	if len(data) < last.end() {
		return nil, clerr.Errorf(clerr.InvalidHostPtr, "data has %d bytes, but %v needs %d", len(data), d, last.end())
	}
	n := min(len(data), layout.size)
	return &Image{layout, data[:n:n]}, nil
}

// Layout returns where the texels lie in [Image.Bytes].
func (m *Image) Layout() *Layout { return &m.layout }

// Descriptor returns the canonical descriptor: see [Layout.Descriptor].
func (m *Image) Descriptor() Descriptor { return m.layout.desc }

// Format returns the image's format.
func (m *Image) Format() formats.Format { return m.layout.desc.Format }

// Size returns the width, height and number of slices of level 0, each at least 1.
func (m *Image) Size() Point { return m.layout.base.Size }

// Bytes returns the storage itself, from the first texel on, with its padding. That of a view
// ends with its last texel.
func (m *Image) Bytes() []byte { return m.data }

// String describes the image as [Descriptor.String] does.
func (m *Image) String() string { return m.layout.desc.String() }

// Row returns the bytes of one row of level 0, without padding. Like indexing, it panics if
// there is no such row.
func (m *Image) Row(y, z int) []byte { return m.row(Point{0, y, z}) }

// At returns the color that a read of texel p of level 0 gives. Like indexing, it panics if
// there is no such texel.
func (m *Image) At(p Point) formats.Color { return m.layout.codec.Decode(m.row(p), p.X) }

// Set stores a color at texel p of level 0, with the reference's arithmetic. Like indexing, it
// panics if there is no such texel.
func (m *Image) Set(p Point, c formats.Color) {
	m.layout.codec.Encode(m.row(p), p.X, c, formats.Arithmetic{})
}

func (m *Image) row(p Point) []byte {
	level := &m.layout.base
	if !level.Contains(p) {
		panic(fmt.Sprintf("image: texel %v is outside %v", p, m))
	}
	start := level.Row(p.Y, p.Z)
	return m.data[start : start+level.RowBytes : start+level.RowBytes]
}

// Clone returns a tight copy of the image, with all its levels.
func (m *Image) Clone() *Image {
	layout, _ := NewLayout(m.layout.desc.Tight()) // Dropping pitches keeps a layout valid.
	clone := &Image{layout, make([]byte, layout.size)}
	copyLevels(clone, m)
	return clone
}
