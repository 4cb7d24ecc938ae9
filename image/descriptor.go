package image

import (
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/text"
)

// Descriptor says what an image is, as cl_image_desc and cl_image_format do together.
// Extents that the type lacks are ignored.
type Descriptor struct {
	Type   Type
	Format formats.Format
	// Width, Height and Depth count pixels. A cube's Height is its Width, and may be left 0.
	Width, Height, Depth int
	// ArraySize counts layers. For a cube array it counts cubes.
	ArraySize int
	// RowPitch and SlicePitch count bytes, and 0 means tight. Layers and faces step by
	// SlicePitch, in a 1D array too.
	RowPitch, SlicePitch int
	// MipLevels counts levels, and 0 means one. A mip chain is tight, its largest level first.
	MipLevels int
}

// Tight returns d without its pitches.
func (d Descriptor) Tight() Descriptor {
	d.RowPitch, d.SlicePitch = 0, 0
	return d
}

// String describes the image in a few words: "2d_array RGBA/FLOAT 8×4, 3 layers, row pitch 256".
func (d Descriptor) String() string {
	s := fmt.Sprintf("%s %v %d", d.Type.Short(), d.Format, d.Width)
	if d.Type.IsCube() && d.Height == 0 {
		d.Height = d.Width
	}
	if d.Type.Axes() >= 2 {
		s += fmt.Sprintf("×%d", d.Height)
	}
	if d.Type.Axes() == 3 {
		s += fmt.Sprintf("×%d", d.Depth)
	}
	if d.Type.IsArray() {
		s += ", " + text.Count(d.ArraySize, "layer")
	}
	if d.MipLevels > 1 {
		s += fmt.Sprintf(", %d levels", d.MipLevels)
	}
	if d.RowPitch != 0 {
		s += fmt.Sprintf(", row pitch %d", d.RowPitch)
	}
	if d.SlicePitch != 0 {
		s += fmt.Sprintf(", slice pitch %d", d.SlicePitch)
	}
	return s
}

// Point is a texel's place in one level, or the size of a box. Z counts slices: the depth in a
// 3D image, the layer in an array (in a 1D array too, where Y is 0), and 6·layer + face in cubes.
type Point struct{ X, Y, Z int }

// String returns "(x, y, z)".
func (p Point) String() string { return fmt.Sprintf("(%d, %d, %d)", p.X, p.Y, p.Z) }
