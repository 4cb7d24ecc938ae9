package judge

import (
	"fmt"
	"math/bits"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
)

// Versions of the specification differ on the codes for a bad size, and name none for some other
// faults of a descriptor (A14).
var (
	badSize       = []clerr.Code{clerr.InvalidImageSize, clerr.InvalidImageDescriptor}
	badDescriptor = []clerr.Code{clerr.InvalidImageDescriptor, clerr.InvalidImageSize, clerr.InvalidValue}
)

// badFlags says why no memory object can have the flags, or returns "".
func badFlags(f device.Flags) string {
	several := func(group device.Flags) bool { return bits.OnesCount64(uint64(f&group)) > 1 }
	switch {
	case several(cases.KernelAccess):
		return "at most one of READ_WRITE, WRITE_ONLY and READ_ONLY may be given"
	case several(cases.HostAccess):
		return "at most one of HOST_WRITE_ONLY, HOST_READ_ONLY and HOST_NO_ACCESS may be given"
	case f&device.UseHostPtr != 0 && several(cases.HostPointer):
		return "USE_HOST_PTR excludes ALLOC_HOST_PTR and COPY_HOST_PTR"
	case f&device.Immutable != 0 && f&(device.ReadWrite|device.WriteOnly|device.HostWriteOnly) != 0:
		return "IMMUTABLE_EXT excludes READ_WRITE, WRITE_ONLY and HOST_WRITE_ONLY"
	case f&^creationFlags != 0:
		return fmt.Sprintf("the flags %#x hold one that is not for creating an image", uint64(f))
	}
	return ""
}

const creationFlags = cases.KernelAccess | cases.HostPointer | cases.HostAccess | device.Immutable

// vendorsOwn is the ground for refusing a number that an extension unknown here may define.
var vendorsOwn = ground{doubtful, "an extension may give that number a meaning"}

// firstVendorEnum lies past the orders and types that Khronos defines.
const firstVendorEnum = 0x2000

func (e *Expectation) checkFlags(f device.Flags) {
	switch why := badFlags(f); {
	case why == "":
	case badFlags(f&creationFlags) == "":
		e.refuseBy(vendorsOwn, why, clerr.InvalidValue)
	default:
		e.refuse(why, clerr.InvalidValue)
	}
}

// descriptorError is the ground for refusing a descriptor that is invalid in more than its extents.
func (e *Expectation) descriptorError() ground {
	const until = "the specification has listed no error for that since revision 3.0.19"
	switch version := e.standard.Version; {
	case version == 0:
		return ground{doubtful, until + notStated + "version"}
	case version < 30:
		return demanded(sectionCreateOld)
	}
	return ground{unlisted, until}
}

// needImage notes what may keep a device from creating an image that a command is to use.
func (e *Expectation) needImage(m *cases.Image) {
	if why := badFlags(m.Flags &^ device.KernelReadAndWrite); why != "" {
		e.Undefined = "no device creates the case's image: " + why
	}
	e.excuse("the device lacks the format", clerr.ImageFormatNotSupported)
	if !withinMinimumLimits(m.Descriptor) {
		e.excuse("the image is larger than a device has to allow", clerr.InvalidImageSize)
	}
}

// withinMinimumLimits reports whether every device with images takes the extents, embedded ones too.
func withinMinimumLimits(d image.Descriptor) bool {
	return max(d.Width, d.Height, d.Depth) <= 2048 && d.ArraySize <= 256
}

func (e *Expectation) expectCreate(m *cases.Image) {
	e.checkFlags(m.Flags)
	d := m.Descriptor
	if err := d.Format.Validate(); err != nil {
		g := demanded(sectionCreate)
		if d.Format.Order >= firstVendorEnum || d.Format.Type >= firstVendorEnum {
			g = vendorsOwn
		}
		e.refuseBy(g, clerr.Reason(err), clerr.InvalidImageFormatDescriptor, clerr.ImageFormatNotSupported)
		// The extents can be wrong as well.
		d, d.Format = d.Tight(), formats.Format{Order: formats.R, Type: formats.UnormInt8}
	}
	layout, err := image.NewLayout(d)
	switch {
	case clerr.Of(err) == clerr.InvalidImageSize:
		e.refuse(clerr.Reason(err), badSize...)
	case err != nil:
		e.refuseBy(e.descriptorError(), clerr.Reason(err), badDescriptor...)
	}
	if (m.OverBuffer() || m.ParentOrder != 0) && m.Flags&cases.HostPointer != 0 {
		e.refuse("an image over another object inherits the flags for its host pointer, and may not be given any", clerr.InvalidValue, clerr.InvalidHostPtr)
	}
	switch {
	case m.OverBuffer():
		e.expectOverBuffer(m, layout.ByteSize())
	case m.ParentOrder != 0:
		e.expectOverImage(m)
	default:
		e.expectOverHost(m, layout.ByteSize())
	}
	e.excuseCreate(m)
}

func (e *Expectation) expectOverBuffer(m *cases.Image, size int) {
	if m.MipLevels > 1 {
		e.refuseBy(e.descriptorError(), "an image over a buffer has one level", badDescriptor...)
	}
	if n := len(m.Data); n > 0 && n < size {
		g := e.descriptorError()
		if e.standard.Has(device.ExtImageFromBuffer) {
			g = demanded(sectionCreate)
		}
		e.refuseBy(g, fmt.Sprintf("the image takes %d bytes and its buffer has %d", size, n), badDescriptor...)
	}
}

func (e *Expectation) expectOverImage(m *cases.Image) {
	if err := m.CheckParent(); err != nil {
		e.refuseBy(e.descriptorError(), clerr.Reason(err), clerr.InvalidImageFormatDescriptor, clerr.InvalidImageDescriptor)
	}
}

func (e *Expectation) expectOverHost(m *cases.Image, size int) {
	switch wanted := m.Flags&cases.HostData != 0; {
	case wanted && m.Data == nil:
		e.refuse("USE_HOST_PTR and COPY_HOST_PTR need a host pointer", clerr.InvalidHostPtr)
	case !wanted && m.Data != nil:
		e.refuse("a host pointer needs USE_HOST_PTR or COPY_HOST_PTR", clerr.InvalidHostPtr)
	case wanted && len(m.Data) < size:
		e.Undefined = shortHost(len(m.Data), float64(size))
	}
	if m.Flags&device.Immutable != 0 && m.Flags&cases.HostData == 0 {
		e.refuse("an IMMUTABLE_EXT image needs its contents at creation", clerr.InvalidValue)
	}
	if m.Data == nil && (m.RowPitch != 0 || m.SlicePitch != 0) {
		e.refuseBy(e.descriptorError(), "with no host pointer the pitches must be 0", badDescriptor...)
	}
	if m.MipLevels > 1 && m.Flags&cases.HostData != 0 {
		e.refuseBy(ground{unlisted, "the specification lists no error for that"}, "a mipmapped image takes no host pointer", badDescriptor...)
		e.allow(clerr.InvalidHostPtr)
	}
}

// excuseCreate notes what the image needs that a device may lack.
func (e *Expectation) excuseCreate(m *cases.Image) {
	e.excuse("the device lacks the format", clerr.ImageFormatNotSupported, clerr.InvalidImageFormatDescriptor)
	if m.Format == (formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}) && m.Type != image.Type3D {
		clear(e.excuses) // Every device has that one.
	}
	if !withinMinimumLimits(m.Descriptor) {
		e.excuse("the image is larger than a device has to allow", badSize...)
	}
	if m.Flags&device.Immutable != 0 && !e.standard.Has(device.ExtImmutable) {
		e.excuse("the device lacks immutable images", clerr.InvalidValue)
	}
	if m.MipLevels != 0 || m.Type.IsCube() {
		e.excuse("the device lacks this kind of image", clerr.InvalidImageDescriptor, clerr.InvalidValue, clerr.InvalidOperation)
	}
	if m.FromBuffer && m.Type != image.Type1DBuffer {
		e.excuse("the device lacks such images over buffers, or needs another alignment",
			clerr.InvalidOperation, clerr.InvalidImageDescriptor, clerr.InvalidImageFormatDescriptor)
	}
	if m.MipLevels > 1 && (m.Format.Order == formats.Depth || m.Format.Order == formats.DepthStencil) {
		e.mayRefuse("a depth image has one level (A21)", badDescriptor...)
	}
}

func shortHost(has int, needs float64) string {
	return fmt.Sprintf("U23: the host memory has %d bytes, and the call covers %.0f", has, needs)
}
