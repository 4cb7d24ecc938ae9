package device

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
)

// CreateImage creates an image with storage of its own, or on host memory.
//
// With [UseHostPtr] or [CopyHostPtr], host holds the texels at the descriptor's pitches. Otherwise
// host is nil and the pitches are 0, as they must be for a mipmapped image.
func (d *Device) CreateImage(flags Flags, desc image.Descriptor, host any) (*Image, error) {
	return d.createImage("CreateImage", flags, desc, host, ErrInvalidImageDescriptor)
}

// CreateImage2D is OpenCL 1.0's constructor. A bad pitch gives [ErrInvalidImageSize].
func (d *Device) CreateImage2D(flags Flags, format formats.Format, width, height, rowPitch int, host any) (*Image, error) {
	desc := image.Descriptor{Type: image.Type2D, Format: format, Width: width, Height: height, RowPitch: rowPitch}
	return d.createImage("CreateImage2D", flags, desc, host, ErrInvalidImageSize)
}

// CreateImage3D is OpenCL 1.0's constructor. A bad pitch, or a depth below 2, gives [ErrInvalidImageSize].
func (d *Device) CreateImage3D(flags Flags, format formats.Format, width, height, depth, rowPitch, slicePitch int, host any) (*Image, error) {
	if depth < 2 {
		return nil, clerr.Errorf(ErrInvalidImageSize, "depth is %d, and CreateImage3D needs at least 2", depth)
	}
	desc := image.Descriptor{
		Type: image.Type3D, Format: format, Width: width, Height: height, Depth: depth, RowPitch: rowPitch, SlicePitch: slicePitch,
	}
	return d.createImage("CreateImage3D", flags, desc, host, ErrInvalidImageSize)
}

// createImage refuses a bad descriptor with the code malformed.
func (d *Device) createImage(call string, flags Flags, desc image.Descriptor, host any, malformed Code) (*Image, error) {
	data, err := d.initialData(flags, host)
	if err != nil {
		return nil, err
	}
	layout, err := d.layout(flags, desc)
	switch {
	case err != nil:
		return nil, clerr.Replace(err, ErrInvalidImageDescriptor, malformed)
	case desc.Type == image.Type1DBuffer:
		return nil, clerr.Errorf(malformed, "a 1d_buffer image needs a buffer: use CreateImageFrom")
	case data == nil && (desc.RowPitch != 0 || desc.SlicePitch != 0):
		return nil, clerr.Errorf(malformed, "with no host memory the pitches must be 0, not %d and %d", desc.RowPitch, desc.SlicePitch)
	case data != nil && layout.Levels() > 1:
		return nil, clerr.Errorf(malformed, "an image of %d mip levels cannot have %v: create it empty, and write each level", layout.Levels(), flags&hostData)
	}
	if most := d.profile.Limits.AllocBytes; int64(layout.ByteSize()) > most {
		return nil, clerr.Errorf(ErrMemObjectAllocationFailure, "%v takes %d bytes, more than the %d of profile %q", desc, layout.ByteSize(), most, d.profile.Name)
	}
	data, err = stageInitial(host, data, layout.ByteSize())
	if err != nil {
		return nil, err
	}
	if data != nil {
		if err := cmp.Or(d.checkHostType(call, nil, desc.Format, host), d.checkInitialData(call, &layout, data)); err != nil {
			return nil, err
		}
	}
	return d.newObject(flags, layout.ByteSize(), host, data).asImage(desc, host)
}

func (o *object) asImage(desc image.Descriptor, host any) (*Image, error) {
	pixels, err := image.Wrap(desc, o.data())
	if err != nil {
		return nil, err
	}
	o.pixels, o.mipLevels = pixels, desc.MipLevels
	return newImage(o, host), nil
}

func (d *Device) checkInitialData(call string, layout *image.Layout, data []byte) error {
	if desc := layout.Descriptor(); len(data) < layout.ByteSize() {
		short := Finding{
			Rule: RuleHostPointer, Call: call,
			Detail: fmt.Sprintf("the host memory has %d bytes, but %v takes %d", len(data), desc, layout.ByteSize()),
		}
		if _, err := image.Wrap(desc, data); err != nil {
			return d.refuse(ErrInvalidHostPtr, short)
		}
		short.Detail += ": a driver may touch the padding after the last texel"
		if err := d.report(short); err != nil {
			return err
		}
	}
	return d.checkAlignment(call, nil, layout.Codec(), data)
}

// layout checks a descriptor against the specification and the profile.
func (d *Device) layout(flags Flags, desc image.Descriptor) (image.Layout, error) {
	layout, err := image.NewLayout(desc)
	if err != nil {
		return layout, err
	}
	// A READ_WRITE image may never meet a kernel that writes it, so the sanitizer judges its use.
	wanted := map[Flags]Flags{ReadOnly: forReading, WriteOnly: forWriting, ReadWrite: forReading | forWriting}[flags.access()]
	switch name := d.profile.Name; {
	case len(d.profile.Formats[Use{desc.Type, ReadOnly}]) == 0 && !d.lists(desc, wanted):
		return layout, clerr.Errorf(ErrInvalidOperation, "profile %q has no %s images", name, desc.Type.Short())
	case !d.lists(desc, wanted):
		return layout, clerr.Errorf(ErrImageFormatNotSupported, "profile %q does not list %v for %v %s images%s",
			name, desc.Format, flags.access(), desc.Type.Short(), d.otherOrders(desc, wanted))
	case desc.MipLevels != 0 && !d.has(ExtMipmaps):
		return layout, clerr.Errorf(ErrInvalidImageDescriptor, "the count of mip levels must be 0, not %d, since profile %q lacks %s", desc.MipLevels, name, ExtMipmaps)
	case layout.Levels() > 1 && isDepth(desc.Format):
		return layout, clerr.Errorf(ErrInvalidImageDescriptor, "%d mip levels, but a depth image has one", desc.MipLevels)
	}
	return layout, d.checkLimits(layout.Descriptor())
}

// otherOrders ends a message with the orders in which the profile does list a descriptor's channel type.
func (d *Device) otherOrders(desc image.Descriptor, accesses Flags) string {
	listed := slices.DeleteFunc(formats.All(), func(f formats.Format) bool { return !d.lists(image.Descriptor{Type: desc.Type, Format: f}, accesses) })
	if len(listed) == 0 {
		return ", nor any other format"
	}
	var orders []string
	for _, f := range listed {
		if f.Type == desc.Format.Type {
			orders = append(orders, f.Order.String())
		}
	}
	if orders == nil {
		return ""
	}
	return fmt.Sprintf("; it has %v in %s", desc.Format.Type, text.List(orders))
}

func isDepth(f formats.Format) bool {
	return f.Order == formats.Depth || f.Order == formats.DepthStencil
}

// checkLimits takes a canonical descriptor, whose unused extents are 0.
func (d *Device) checkLimits(desc image.Descriptor) error {
	l := d.profile.Limits
	width, height := l.Width2D, l.Height2D
	switch desc.Type {
	case image.Type3D:
		width, height = l.Width3D, l.Height3D
	case image.Type1DBuffer:
		width = l.BufferWidth
	}
	within := func(name string, n, most int) error {
		if n <= max(most, 0) {
			return nil
		}
		return clerr.Errorf(ErrInvalidImageSize, "%s %d is more than %d, the limit for %s images in profile %q", name, n, most, desc.Type.Short(), d.profile.Name)
	}
	return cmp.Or(within("width", desc.Width, width), within("height", desc.Height, height),
		within("depth", desc.Depth, l.Depth3D), within("array size", desc.ArraySize, l.ArraySize))
}
