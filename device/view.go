package device

import (
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
)

// CreateImageFrom creates an image that shares the storage of a buffer, or of a 2D image.
//
// Over a buffer, the descriptor's pitches must meet the profile's alignment. Over an image, the
// descriptor is the parent's but for the channel order: sRGB for linear or the reverse, or DEPTH
// for R. Flags that are not given are inherited.
func (d *Device) CreateImageFrom(flags Flags, desc image.Descriptor, parent Memory) (*Image, error) {
	// In OpenCL the parent is a field of the descriptor, and a bad one has that code.
	under, err := usable("CreateImageFrom", parent, ErrInvalidImageDescriptor)
	if err != nil {
		return nil, err
	}
	if under.device != d {
		return nil, clerr.Errorf(ErrInvalidContext, "the parent, %v, belongs to another device", parent)
	}
	if err := d.checkCreation(flags); err != nil {
		return nil, err
	}
	flags, err = flags.inherit(under.flags)
	if err != nil {
		return nil, err
	}
	if under.pixels != nil && desc.RowPitch == 0 && desc.Width == under.pixels.Size().X {
		desc.RowPitch = under.pixels.Descriptor().RowPitch
	}
	layout, err := d.layout(flags, desc)
	switch {
	case err != nil:
	case layout.Levels() > 1:
		err = clerr.Errorf(ErrInvalidImageDescriptor, "%d mip levels, but an image over another object has one", layout.Levels())
	case under.pixels == nil:
		err = d.checkOverBuffer(&layout, under)
	default:
		err = d.checkView(layout.Descriptor(), under.pixels.Descriptor())
	}
	if err != nil {
		return nil, err
	}
	return under.newChild(parent, flags, 0, layout.ByteSize()).asImage(desc, nil)
}

func (d *Device) checkOverBuffer(layout *image.Layout, buffer *object) error {
	desc, limits := layout.Descriptor(), d.profile.Limits
	if desc.Type != image.Type1DBuffer && !d.has(ExtImageFromBuffer) {
		if desc.Type != image.Type2D {
			return clerr.Errorf(ErrInvalidImageDescriptor, "a %s image over a buffer needs %s, which profile %q lacks", desc.Type.Short(), ExtImageFromBuffer, d.profile.Name)
		}
		if !d.has(Ext2DFromBuffer) {
			return clerr.Errorf(ErrInvalidOperation, "a 2d image over a buffer needs %s, which profile %q lacks", Ext2DFromBuffer, d.profile.Name)
		}
	}
	if layout.ByteSize() > buffer.size {
		return clerr.Errorf(ErrInvalidImageSize, "%v takes %d bytes, but the buffer has %d", desc, layout.ByteSize(), buffer.size)
	}
	if desc.Type == image.Type1DBuffer {
		return nil
	}
	group, pixel := layout.Codec().Group()
	if group > 1 {
		pixel = 1 // RAW pixels have no size of their own.
	}
	if pitch, pixels := layout.Level(0).RowPitch, max(limits.PitchAlignment, 1); desc.Type != image.Type1D && pitch/pixel%pixels != 0 {
		return clerr.Errorf(ErrInvalidImageFormatDescriptor, "row pitch %d is not a multiple of the pitch alignment, %d pixels of %d bytes", pitch, pixels, pixel)
	}
	if pixel%3 == 0 {
		pixel /= 3 // Addresses align to powers of two, so three channels count as one.
	}
	if pixels := max(limits.BaseAlignment, 1); buffer.store.onHost {
		if off := misalignment(buffer.data(), pixels*pixel); off != 0 {
			return clerr.Errorf(ErrInvalidImageFormatDescriptor,
				"the buffer's host memory starts %d bytes past a multiple of the base alignment, %d pixels of %d bytes", off, pixels, pixel)
		}
	}
	return nil
}

// viewOrders gives, for a parent's order, the other order that a view of it may have.
var viewOrders = map[formats.Order]formats.Order{
	formats.RGBA: formats.SRGBA, formats.BGRA: formats.SBGRA, formats.RGB: formats.SRGB, formats.RGBx: formats.SRGBx,
	formats.SRGBA: formats.RGBA, formats.SBGRA: formats.BGRA, formats.SRGB: formats.RGB, formats.SRGBx: formats.RGBx,
	formats.R: formats.Depth,
}

func (d *Device) checkView(view, parent image.Descriptor) error {
	if view.Type != image.Type2D || parent.Type != image.Type2D {
		return clerr.Errorf(ErrInvalidImageDescriptor, "an image over an image and its parent must both be 2d, not %s and %s", view.Type.Short(), parent.Type.Short())
	}
	same := view
	same.Format.Order = parent.Format.Order
	if same != parent {
		return clerr.Errorf(ErrInvalidImageFormatDescriptor, "%v differs from its parent, %v, in more than the channel order", view, parent)
	}
	switch order := parent.Format.Order; {
	case view.Format.Order == viewOrders[order]:
	case view.Format.Order != order:
		return clerr.Errorf(ErrInvalidImageFormatDescriptor, "%v cannot be viewed as %v: a view trades sRGB and linear, or takes R as DEPTH", order, view.Format.Order)
	case !d.hasViews():
		return clerr.Errorf(ErrInvalidImageFormatDescriptor,
			"the view has its parent's order, %v: OpenCL lists no such pair, and profile %q has none of the orders that views are for", order, d.profile.Name)
	}
	return nil
}

// hasViews reports whether the profile lists an sRGB or a depth format. Drivers that do also take a
// view in its parent's own order, although "Compatible Image Channel Orders" has no such pair.
func (d *Device) hasViews() bool {
	return slices.ContainsFunc(d.profile.Formats[Use{image.Type2D, ReadOnly}], func(f formats.Format) bool {
		return slices.Contains([]formats.Order{formats.SRGBA, formats.SBGRA, formats.SRGB, formats.SRGBx, formats.Depth}, f.Order)
	})
}
