package image

import (
	"math/bits"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/num"
)

// maxExtent keeps every index, and the border beside it, within a kernel's int.
const maxExtent = 1 << 30

// Layout is a validated [Descriptor]: where each texel lies, with no storage.
// No offset inside it overflows an int.
type Layout struct {
	desc  Descriptor
	codec *formats.Codec
	base  Level
	size  int
}

// Level is the geometry of one mip level.
type Level struct {
	// Size is the width, the height and the number of slices, each at least 1.
	Size Point
	// The row (y, z) starts at byte Offset + y·RowPitch + z·SlicePitch of the image, and its
	// texels take RowBytes bytes.
	Offset, RowPitch, SlicePitch, RowBytes int
}

// Contains reports whether p is a texel of the level.
func (l *Level) Contains(p Point) bool {
	return uint(p.X) < uint(l.Size.X) && uint(p.Y) < uint(l.Size.Y) && uint(p.Z) < uint(l.Size.Z)
}

// Row returns the byte offset of a row.
func (l *Level) Row(y, z int) int { return l.Offset + y*l.RowPitch + z*l.SlicePitch }

// end returns the offset just past the level's last texel.
func (l *Level) end() int { return l.Row(l.Size.Y-1, l.Size.Z-1) + l.RowBytes }

// NewLayout validates d. It allocates only to report an error, which wraps OpenCL's error code.
func NewLayout(d Descriptor) (Layout, error) {
	codec, err := d.Format.Codec()
	if err != nil {
		return Layout{}, err
	}
	d, err = checkExtents(d)
	if err != nil {
		return Layout{}, err
	}
	if group, _ := codec.Group(); d.Width%group != 0 {
		return Layout{}, clerr.Errorf(clerr.InvalidImageSize, "width %d is not a multiple of %d, as %v needs", d.Width, group, d.Format.Type)
	}
	l := Layout{desc: d, codec: codec}
	if err := l.setPitches(); err != nil {
		return Layout{}, err
	}
	if err := l.addLevels(); err != nil {
		return Layout{}, err
	}
	return l, nil
}

// checkExtents returns d with the extents that its type lacks set to 0.
func checkExtents(d Descriptor) (Descriptor, error) {
	if !typeNames.Valid(d.Type) {
		return d, clerr.Errorf(clerr.InvalidImageDescriptor, "%v", d.Type)
	}
	if d.Type.IsCube() && d.Height == 0 {
		d.Height = d.Width
	}
	extents := [...]int{d.Width, d.Height, d.Depth, d.ArraySize}
	for i, name := range [...]string{"width", "height", "depth", "array size"} {
		n := extents[i]
		switch used := i < d.Type.Axes() || i == 3 && d.Type.IsArray(); {
		case !used:
			extents[i] = 0
		case n < 1:
			return d, clerr.Errorf(clerr.InvalidImageSize, "%s is %d, and a %s image needs at least 1", name, n, d.Type.Short())
		case n > maxExtent:
			return d, clerr.Errorf(clerr.InvalidImageSize, "%s %d is more than the limit of %d", name, n, maxExtent)
		}
	}
	d.Height, d.Depth, d.ArraySize = extents[1], extents[2], extents[3]
	if d.Type.IsCube() && d.Height != d.Width {
		return d, clerr.Errorf(clerr.InvalidImageSize, "a cube's faces must be square, not %d×%d", d.Width, d.Height)
	}
	return d, nil
}

func (l *Layout) setPitches() error {
	d := &l.desc
	group, groupBytes := l.codec.Group()
	rowBytes, ok := num.Mul(d.Width/group, groupBytes)
	if !ok {
		return l.overflow()
	}
	rowPitch := d.RowPitch
	switch {
	case rowPitch == 0 || rowPitch == rowBytes:
		rowPitch, d.RowPitch = rowBytes, 0
	case rowPitch < rowBytes && group > 1:
		return badDescriptor("row pitch %d is less than the %d bytes that %d packed pixels take", rowPitch, rowBytes, d.Width)
	case rowPitch < rowBytes:
		return badDescriptor("row pitch %d is less than width %d × %d bytes = %d", rowPitch, d.Width, groupBytes, rowBytes)
	case group == 1 && rowPitch%groupBytes != 0:
		return badDescriptor("row pitch %d is not a multiple of the element size, %d bytes", rowPitch, groupBytes)
	}

	height := max(d.Height, 1)
	sliceBytes, ok := num.Mul(rowPitch, height)
	if !ok {
		return l.overflow()
	}
	slicePitch := d.SlicePitch
	switch sliced := d.Type == Type3D || d.Type.IsArray() || d.Type.IsCube(); {
	case !sliced || slicePitch == 0 || slicePitch == sliceBytes:
		slicePitch, d.SlicePitch = sliceBytes, 0
	case slicePitch < sliceBytes:
		return badDescriptor("slice pitch %d is less than row pitch %d × height %d = %d", slicePitch, rowPitch, height, sliceBytes)
	case slicePitch%rowPitch != 0:
		return badDescriptor("slice pitch %d is not a multiple of row pitch %d", slicePitch, rowPitch)
	}

	slices := max(d.Depth, d.ArraySize, 1)
	if d.Type.IsCube() {
		slices, ok = num.Mul(slices, Faces)
		if !ok {
			return l.overflow()
		}
	}
	l.size, ok = num.Mul(slicePitch, slices)
	if !ok {
		return l.overflow()
	}
	l.base = Level{Size: Point{d.Width, height, slices}, RowPitch: rowPitch, SlicePitch: slicePitch, RowBytes: rowBytes}
	return nil
}

func (l *Layout) addLevels() error {
	d := &l.desc
	if d.MipLevels == 0 || d.MipLevels == 1 {
		d.MipLevels = 0
		return nil
	}
	group, _ := l.codec.Group()
	largest := max(d.Width, d.Height, d.Depth)
	switch most := bits.Len(uint(largest)); {
	case d.MipLevels < 0 || d.MipLevels > most:
		return badDescriptor("%d mip levels, but an extent of %d has 1 to %d", d.MipLevels, largest, most)
	case d.Type == Type1DBuffer:
		return badDescriptor("%d mip levels, but a 1d_buffer image has one", d.MipLevels)
	case group > 1:
		return badDescriptor("%d mip levels, but a %v image has one", d.MipLevels, d.Format.Type)
	case d.RowPitch != 0 || d.SlicePitch != 0:
		return badDescriptor("a mip chain is tight, so it cannot have row pitch %d and slice pitch %d", d.RowPitch, d.SlicePitch)
	}
	level := l.base
	for range d.MipLevels - 1 {
		level = l.next(level)
		var ok bool
		l.size, ok = num.Add(l.size, level.SlicePitch*level.Size.Z)
		if !ok {
			return l.overflow()
		}
	}
	return nil
}

// next returns the level after v.
func (l *Layout) next(v Level) Level {
	size := Point{max(v.Size.X/2, 1), max(v.Size.Y/2, 1), v.Size.Z}
	if l.desc.Type == Type3D {
		size.Z = max(size.Z/2, 1)
	}
	row := l.bytes(size.X)
	return Level{Size: size, Offset: v.Offset + v.SlicePitch*v.Size.Z, RowPitch: row, SlicePitch: row * size.Y, RowBytes: row}
}

// bytes returns the offset in a row of the group that holds pixel x.
func (l *Layout) bytes(x int) int {
	group, groupBytes := l.codec.Group()
	if group == 1 {
		return x * groupBytes
	}
	return x / group * groupBytes
}

func (l *Layout) overflow() error {
	return clerr.Errorf(clerr.InvalidImageSize, "the size in bytes of %v overflows %d bits", l.desc, bits.UintSize-1)
}

func badDescriptor(format string, args ...any) error {
	return clerr.Errorf(clerr.InvalidImageDescriptor, format, args...)
}

// Descriptor returns the descriptor in its canonical form, so that equal layouts have equal
// descriptors: unused extents, tight pitches and a level count of one are all 0.
// [Layout.Level] has the pitches in bytes.
func (l *Layout) Descriptor() Descriptor { return l.desc }

// Codec returns the codec of the format.
func (l *Layout) Codec() *formats.Codec { return l.codec }

// ByteSize returns the size of the whole image: every level, with the padding of every row and slice.
func (l *Layout) ByteSize() int { return l.size }

// Levels returns the number of mip levels, which is at least 1.
func (l *Layout) Levels() int { return max(l.desc.MipLevels, 1) }

// Level returns the geometry of mip level i. A level that does not exist is empty.
func (l *Layout) Level(i int) Level {
	if i < 0 || i >= l.Levels() {
		return Level{}
	}
	level := l.base
	for range i {
		level = l.next(level)
	}
	return level
}

// Offset returns the byte offset of a texel, or of the group that holds a RAW pixel.
// It reports false if there is no such texel.
func (l *Layout) Offset(level int, p Point) (int, bool) {
	v := &l.base
	if level != 0 {
		v = new(l.Level(level))
	}
	if !v.Contains(p) {
		return 0, false
	}
	return v.Row(p.Y, p.Z) + l.bytes(p.X), true
}
