package device

import (
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
)

// Pos is integer coordinates, or a size, laid out as OpenCL does: the layer follows the last axis,
// so it is Y in a 1D array and Z in a 2D array. In cubes Z is 6·layer + face.
type Pos struct{ X, Y, Z int }

// String returns "(x, y, z)".
func (p Pos) String() string { return image.Point(p).String() }

func (p Pos) array() [3]int { return [3]int{p.X, p.Y, p.Z} }

// Region is a box of texels in one mip level. On an axis that the image lacks, Origin is 0 and
// Size is 1. [Image.Region] gives a whole level.
type Region struct {
	Origin, Size Pos
	Level        int
}

// Rect returns a region of a 2D image's level 0.
func Rect(x, y, width, height int) Region {
	return Region{Origin: Pos{x, y, 0}, Size: Pos{width, height, 1}}
}

func (r Region) overlaps(other Region) bool {
	a, m, b, n := r.Origin.array(), r.Size.array(), other.Origin.array(), other.Size.array()
	for i := range a {
		if a[i]+m[i] <= b[i] || b[i]+n[i] <= a[i] {
			return false
		}
	}
	return r.Level == other.Level
}

// extents returns the size of a level of an image.
func (o *object) extents(level int) Pos {
	size := o.pixels.Layout().Level(level).Size
	if o.pixels.Descriptor().Type == image.Type1DArray {
		return Pos{size.X, size.Z, size.Y}
	}
	return Pos(size)
}

// direction is what a command does to an object.
type direction bool

const (
	reading direction = false
	writing direction = true
)

// operand is the part of a memory object that a command uses.
type operand struct {
	memory Memory
	*object
	span
	how direction
	// region is empty in a buffer.
	region Region
}

// imagePart checks all that commands demand of an image and a region.
func (d *Device) imagePart(call string, img *Image, how direction, r Region) (operand, error) {
	o, err := d.own(call, img)
	if err != nil {
		return operand{}, err
	}
	if o.pixels.Format().Order == formats.DepthStencil {
		return operand{}, clerr.Errorf(ErrInvalidOperation, "%s: no command takes a %v image", call, formats.DepthStencil)
	}
	part, err := locate(call, img, how, r)
	if err != nil {
		return operand{}, err
	}
	return part, part.mutable()
}

// locate finds the bytes of a region of a live image.
func locate(call string, img *Image, how direction, r Region) (operand, error) {
	o := img.handle.object
	layout, desc := o.pixels.Layout(), o.pixels.Descriptor()
	if r.Level < 0 || r.Level >= layout.Levels() {
		return operand{}, clerr.Errorf(ErrInvalidMipLevel, "%s: level %d is outside 0 to %d", call, r.Level, layout.Levels()-1)
	}
	if fault := r.misfit(desc.Type, o.extents(r.Level)); fault != "" {
		return operand{}, clerr.Errorf(ErrInvalidValue, "%s: %s", call, fault)
	}
	group, groupBytes := layout.Codec().Group()
	if r.Origin.X%group != 0 || r.Size.X%group != 0 {
		return operand{}, clerr.Errorf(ErrInvalidValue, "%s: x %d and width %d must be multiples of %d, since %v packs that many pixels together",
			call, r.Origin.X, r.Size.X, group, desc.Format.Type)
	}
	level := layout.Level(r.Level)
	s := span{data: o.store.data, shape: shape{r.Size.X / group * groupBytes, r.Size.Y, r.Size.Z}}
	s.offset, _ = layout.Offset(r.Level, desc.Type.Point(r.Origin.array()))
	s.offset += o.origin
	s.setPitches(desc.Type, level.RowPitch, level.SlicePitch)
	return operand{img, o, s, how, r}, nil
}

// misfit says why the region does not lie within a level of the given size, or returns "".
func (r Region) misfit(t image.Type, whole Pos) string {
	for i, axis := range [...]string{"X", "Y", "Z"} {
		switch origin, size, n := r.Origin.array()[i], r.Size.array()[i], whole.array()[i]; {
		case i >= t.Coords() && (origin != 0 || size != 1):
			return fmt.Sprintf("a %s image has no %s, so there the origin must be 0 and the size 1, not %d and %d", t.Short(), axis, origin, size)
		case size < 1:
			return fmt.Sprintf("the region's size in %s is %d, and must be at least 1", axis, size)
		case origin < 0 || size > n-origin:
			return fmt.Sprintf("origin %d and size %d in %s do not lie within the %d of level %d", origin, size, axis, n, r.Level)
		}
	}
	return ""
}

func (p operand) mutable() error {
	if p.how == writing && p.flags&Immutable != 0 {
		return clerr.Errorf(ErrInvalidOperation, "nothing may write %v", p.memory)
	}
	return nil
}

// hostMay checks the flags for host access, which only reads, writes and maps obey.
func (p operand) hostMay() error {
	verb, forbidding := "read", HostWriteOnly|HostNoAccess
	if p.how == writing {
		verb, forbidding = "write", HostReadOnly|HostNoAccess
	}
	if p.flags&forbidding != 0 {
		return clerr.Errorf(ErrInvalidOperation, "the host may not %s %v", verb, p.memory)
	}
	return nil
}
