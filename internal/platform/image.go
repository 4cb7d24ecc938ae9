package platform

import (
	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
)

// imageDesc is a cl_image_desc.
type imageDesc struct {
	Type                                                  image.Type
	_                                                     uint32
	Width, Height, Depth, ArraySize, RowPitch, SlicePitch uint64
	MipLevels, Samples                                    uint32
	Parent                                                address
}

func (d imageDesc) descriptor() image.Descriptor {
	return image.Descriptor{
		Type: d.Type, Width: toSize(d.Width), Height: toSize(d.Height), Depth: toSize(d.Depth), ArraySize: toSize(d.ArraySize),
		RowPitch: toSize(d.RowPitch), SlicePitch: toSize(d.SlicePitch), MipLevels: toSize(uint64(d.MipLevels)),
	}
}

// checkType refuses cubes, which the model has and OpenCL's API has not.
func checkType(t image.Type, code clerr.Code) error {
	if t.Axes() == 0 || t.IsCube() {
		return clerr.Errorf(code, "%#x is no image type", uint32(t))
	}
	return nil
}

func (c *call) loadFormat(at address) (formats.Format, error) {
	if at == 0 {
		return formats.Format{}, clerr.Errorf(clerr.InvalidImageFormatDescriptor, "image_format is NULL")
	}
	return loadArray[formats.Format](c, at, 1, "image_format")[0], nil
}

// sizeOf returns 0 for a descriptor that the device will refuse.
func sizeOf(desc image.Descriptor) int {
	layout, err := image.NewLayout(desc)
	if err != nil {
		return 0
	}
	return layout.ByteSize()
}

func (c *call) createImage(x *clContext, flags device.Flags, formatAt, descAt, ptr address) (*clMem, error) {
	format, err := c.loadFormat(formatAt)
	if err != nil {
		return nil, err
	}
	if descAt == 0 {
		return nil, clerr.Errorf(clerr.InvalidImageDescriptor, "image_desc is NULL")
	}
	given := loadArray[imageDesc](c, descAt, 1, "image_desc")[0]
	if err := checkType(given.Type, clerr.InvalidImageDescriptor); err != nil {
		return nil, err
	}
	if given.Samples != 0 {
		return nil, clerr.Errorf(clerr.InvalidImageDescriptor, "num_samples is %d, and must be 0", given.Samples)
	}
	desc := given.descriptor()
	desc.Format = format
	if given.Parent != 0 {
		return c.createImageFrom(x, flags, desc, given.Parent, ptr)
	}
	return c.createMemory(x, sizeOf(desc), ptr, func(d *device.Device, m *clMem, host hostmem.Remote) (err error) {
		m.image, err = d.CreateImage(flags, desc, host)
		return err
	})
}

func (c *call) createImageFrom(x *clContext, flags device.Flags, desc image.Descriptor, handle, ptr address) (*clMem, error) {
	parent, err := lookUp[*clMem](c, handle)
	if err != nil {
		return nil, clerr.Replace(err, clerr.InvalidMemObject, clerr.InvalidImageDescriptor)
	}
	return c.createView(x, parent, func(d *device.Device, m *clMem, _ hostmem.Remote) (err error) {
		m.image, err = d.CreateImageFrom(flags, desc, parent.object())
		if err == nil && ptr != 0 {
			return clerr.Errorf(clerr.InvalidHostPtr, "an image over another object takes no host_ptr")
		}
		if parent.buffer != nil {
			return c.overBuffer(desc, err)
		}
		return err
	})
}

func (c *call) createImageWithProperties(x *clContext, list address, flags device.Flags, format, desc, ptr address) (*clMem, error) {
	return c.withProperties(list, func() (*clMem, error) { return c.createImage(x, flags, format, desc, ptr) })
}

func (c *call) createImage2D(x *clContext, flags device.Flags, formatAt address, width, height, rowPitch int, ptr address) (*clMem, error) {
	format, err := c.loadFormat(formatAt)
	if err != nil {
		return nil, err
	}
	size := sizeOf(image.Descriptor{Type: image.Type2D, Format: format, Width: width, Height: height, RowPitch: rowPitch})
	return c.createMemory(x, size, ptr, func(d *device.Device, m *clMem, host hostmem.Remote) (err error) {
		m.image, err = d.CreateImage2D(flags, format, width, height, rowPitch, host)
		return err
	})
}

func (c *call) createImage3D(x *clContext, flags device.Flags, formatAt address, width, height, depth int, p pitches, ptr address) (*clMem, error) {
	format, err := c.loadFormat(formatAt)
	if err != nil {
		return nil, err
	}
	size := sizeOf(image.Descriptor{Type: image.Type3D, Format: format, Width: width, Height: height, Depth: depth, RowPitch: p.Row, SlicePitch: p.Slice})
	return c.createMemory(x, size, ptr, func(d *device.Device, m *clMem, host hostmem.Remote) (err error) {
		m.image, err = d.CreateImage3D(flags, format, width, height, depth, p.Row, p.Slice, host)
		return err
	})
}

func (c *call) getImageFormats(x *clContext, flags device.Flags, t image.Type, l listing) error {
	if err := checkType(t, clerr.InvalidValue); err != nil {
		return err
	}
	supported, err := x.device.SupportedFormats(flags, t)
	if err != nil {
		return err
	}
	var values []byte
	for _, f := range supported {
		if !isUnlisted(f, t) {
			values = append(values, formatBytes(f)...)
		}
	}
	return c.list(l, values, len(formatBytes(formats.Format{})))
}

// isUnlisted is for formats that would trip a program which walks the list. No command takes a stencil,
// kernels take depth images in two dimensions only, and programs know of the packed RAW formats by their extension.
func isUnlisted(f formats.Format, t image.Type) bool {
	return f.Order == formats.DepthStencil || f.Order == formats.Depth && t.Axes() != 2 || isRaw(f)
}

func isRaw(f formats.Format) bool {
	return f.Type == formats.UnsignedIntRaw10 || f.Type == formats.UnsignedIntRaw12
}

func formatBytes(f formats.Format) []byte { return uints(uint32(f.Order), uint32(f.Type)) }

func (c *call) getImageInfo(m *clMem, q query) error {
	if err := m.isImage(); err != nil {
		return err
	}
	info, err := m.image.Info()
	if err != nil {
		return err
	}
	var buffer address
	if info.Buffer != nil {
		buffer = m.parent.handle
	}
	return c.answer(q, answers{
		0x1110: formatBytes(info.Format), // FORMAT
		0x1111: words(info.ElementSize),  // ELEMENT_SIZE
		0x1112: words(info.RowPitch),     // ROW_PITCH
		0x1113: words(info.SlicePitch),   // SLICE_PITCH
		0x1114: words(info.Width),        // WIDTH
		0x1115: words(info.Height),       // HEIGHT
		0x1116: words(info.Depth),        // DEPTH
		0x1117: words(info.ArraySize),    // ARRAY_SIZE
		0x1118: words(buffer),            // BUFFER
		0x1119: uints(info.MipLevels),    // NUM_MIP_LEVELS
		0x111A: uints(info.Samples),      // NUM_SAMPLES
	})
}
