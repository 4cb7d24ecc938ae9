package image

import "github.com/climage/climage/internal/base/clerr"

// Level returns a view of mip level i, as an image of one level.
func (m *Image) Level(i int) (*Image, error) {
	if i < 0 || i >= m.layout.Levels() {
		return nil, clerr.Errorf(clerr.InvalidMipLevel, "level %d is outside 0 to %d", i, m.layout.Levels()-1)
	}
	return m.level(i), nil
}

func (m *Image) level(i int) *Image {
	level := m.layout.Level(i)
	return m.view(m.layout.desc.Type, level, Point{}, level.Size)
}

// Layer returns a view of layer i of an array's level 0: a 1D image, a 2D image or a cube.
// Of a 3D image it returns slice i, as a 2D image.
func (m *Image) Layer(i int) (*Image, error) {
	d := m.layout.desc
	layer, layers := d.Type.info().layer, d.ArraySize
	if d.Type == Type3D {
		layer, layers = Type2D, d.Depth
	}
	if layer == 0 {
		return nil, clerr.Errorf(clerr.InvalidValue, "a %s image has no layers", d.Type.Short())
	}
	if i < 0 || i >= layers {
		return nil, clerr.Errorf(clerr.InvalidValue, "layer %d is outside 0 to %d", i, layers-1)
	}
	size := m.Size()
	size.Z /= layers
	return m.view(layer, m.layout.base, Point{Z: i * size.Z}, size), nil
}

// Face returns a view of one face of a cube's level 0, as a 2D image.
// For a cube array, take a [Image.Layer] first.
func (m *Image) Face(f Face) (*Image, error) {
	if t := m.layout.desc.Type; t != TypeCube {
		return nil, clerr.Errorf(clerr.InvalidValue, "only a cube has faces, and this is a %s image", t.Short())
	}
	if !faceNames.Valid(f) {
		return nil, clerr.Errorf(clerr.InvalidValue, "%v", f)
	}
	size := m.Size()
	size.Z = 1
	return m.view(Type2D, m.layout.base, Point{Z: int(f)}, size), nil
}

// Box returns a view of a box of level 0. It has the image's type, but a box of faces is a 2D array.
func (m *Image) Box(origin, size Point) (*Image, error) {
	whole := m.Size()
	for _, axis := range [...]struct {
		name                string
		origin, size, whole int
	}{{"x", origin.X, size.X, whole.X}, {"y", origin.Y, size.Y, whole.Y}, {"slice", origin.Z, size.Z, whole.Z}} {
		if axis.origin < 0 || axis.size < 1 || axis.size > axis.whole-axis.origin {
			return nil, clerr.Errorf(clerr.InvalidValue, "a box from %s %d of size %d does not lie within the image's %d",
				axis.name, axis.origin, axis.size, axis.whole)
		}
	}
	if group, _ := m.layout.codec.Group(); origin.X%group != 0 || size.X%group != 0 {
		return nil, clerr.Errorf(clerr.InvalidValue, "x %d and width %d must be multiples of %d, since %v packs that many pixels together",
			origin.X, size.X, group, m.Format().Type)
	}
	t := m.layout.desc.Type
	if t.IsCube() {
		t = Type2DArray
	}
	return m.view(t, m.layout.base, origin, size), nil
}

// view takes a box that lies within the level.
func (m *Image) view(t Type, level Level, origin, size Point) *Image {
	d := Descriptor{
		Type: t, Format: m.Format(), Width: size.X, Height: size.Y, Depth: size.Z, ArraySize: size.Z,
		RowPitch: level.RowPitch, SlicePitch: level.SlicePitch,
	}
	if t == TypeCubeArray {
		d.ArraySize /= Faces
	}
	layout, _ := NewLayout(d) // A part of a valid layout is valid.
	start := level.Row(origin.Y, origin.Z) + m.layout.bytes(origin.X)
	end := start + layout.base.end()
	return &Image{layout, m.data[start:end:end]}
}
