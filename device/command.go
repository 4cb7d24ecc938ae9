package device

import (
	"cmp"
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/num"
)

// ReadImage copies a region's bytes to host, where the region's first texel goes to the first
// byte. The pitches are the host's, and 0 means tight. Bytes between its rows are left alone.
//
// slicePitch must be 0 for 1D and 2D images. A 1D array's layers step by it, or by rowPitch if it is 0.
func (d *Device) ReadImage(img *Image, r Region, rowPitch, slicePitch int, host any) error {
	return d.transferImage("ReadImage", img, reading, r, rowPitch, slicePitch, host)
}

// WriteImage is [Device.ReadImage] the other way.
func (d *Device) WriteImage(img *Image, r Region, rowPitch, slicePitch int, host any) error {
	return d.transferImage("WriteImage", img, writing, r, rowPitch, slicePitch, host)
}

func (d *Device) transferImage(call string, img *Image, how direction, r Region, rowPitch, slicePitch int, host any) error {
	part, err := d.imagePart(call, img, how, r)
	if err != nil {
		return err
	}
	outside, err := hostSpan(part.pixels.Descriptor().Type, part.shape, rowPitch, slicePitch)
	if err != nil {
		return fmt.Errorf("%s: %w", call, err)
	}
	return d.transfer(call, part, host, outside)
}

// hostSpan lays a shape out at the host's pitches, with no data yet.
func hostSpan(t image.Type, s shape, rowPitch, slicePitch int) (span, error) {
	rowPitch = cmp.Or(rowPitch, s.rowBytes)
	height := s.rows
	if t == image.Type1DArray {
		height = 1
	}
	sliceBytes, ok := num.Mul(rowPitch, height)
	switch {
	case rowPitch < s.rowBytes:
		return span{}, clerr.Errorf(ErrInvalidValue, "row pitch %d is less than the %d bytes of a row of the region", rowPitch, s.rowBytes)
	case !ok:
		return span{}, clerr.Errorf(ErrInvalidValue, "row pitch %d × height %d overflows", rowPitch, height)
	case slicePitch != 0 && !sliced(t):
		return span{}, clerr.Errorf(ErrInvalidValue, "slice pitch is %d, but must be 0 for a %s image", slicePitch, t.Short())
	case slicePitch != 0 && slicePitch < sliceBytes:
		return span{}, clerr.Errorf(ErrInvalidValue, "slice pitch %d is less than row pitch %d × height %d = %d", slicePitch, rowPitch, height, sliceBytes)
	}
	outside := span{shape: s}
	outside.setPitches(t, rowPitch, cmp.Or(slicePitch, sliceBytes))
	if _, ok := outside.reach(); !ok {
		return span{}, clerr.Errorf(ErrInvalidValue, "the region's size at row pitch %d and slice pitch %d overflows", rowPitch, slicePitch)
	}
	return outside, nil
}

// FillImage stores one color in a region, converted as a kernel's write would be. The color is of
// the format's class and linear, and a depth is its first component. It holds bits: make a float
// color with [formats.FloatColor].
func (d *Device) FillImage(img *Image, r Region, color formats.Color) error {
	const call = "FillImage"
	part, err := d.imagePart(call, img, writing, r)
	if err != nil {
		return err
	}
	codec := part.pixels.Layout().Codec()
	group, groupBytes := codec.Group()
	pattern := make([]byte, groupBytes)
	color, arithmetic := d.profile.fill(img.Descriptor(), color)
	for x := range group {
		codec.Encode(pattern, x, color, arithmetic)
	}
	return d.fill(call, part, pattern)
}

func (d *Device) fill(call string, part operand, pattern []byte) error {
	return d.submit(func() error {
		if err := d.admit(call, part); err != nil {
			return err
		}
		part.fill(pattern)
		part.wrote()
		return nil
	})
}

// CopyImage copies the bytes of a region of src to origin in a level of dst. The images have the
// same format, and may differ in type. Within one image the two boxes must not overlap.
func (d *Device) CopyImage(src *Image, r Region, dst *Image, origin Pos, level int) error {
	const call = "CopyImage"
	from, err := d.imagePart(call+"'s source", src, reading, r)
	if err != nil {
		return err
	}
	to, err := d.imagePart(call+"'s destination", dst, writing, Region{origin, r.Size, level})
	switch {
	case err != nil:
		return err
	case to.pixels.Format() != from.pixels.Format():
		return clerr.Errorf(ErrImageFormatMismatch, "%s: the source is %v, but the destination is %v", call, from.pixels.Format(), to.pixels.Format())
	case to.object == from.object && to.region.overlaps(r):
		return clerr.Errorf(ErrMemCopyOverlap, "%s: boxes of size %v at %v and at %v of one image overlap", call, r.Size, r.Origin, origin)
	}
	return d.copy(call, to, from)
}

// CopyImageToBuffer copies a region's bytes, packed tight, to the buffer from offset on.
func (d *Device) CopyImageToBuffer(src *Image, r Region, dst *Buffer, offset int) error {
	const call = "CopyImageToBuffer"
	from, to, err := d.imageAndBuffer(call, src, reading, r, dst, offset)
	if err != nil {
		return err
	}
	return d.copy(call, to, from)
}

// CopyBufferToImage is [Device.CopyImageToBuffer] the other way.
func (d *Device) CopyBufferToImage(src *Buffer, offset int, dst *Image, r Region) error {
	const call = "CopyBufferToImage"
	to, from, err := d.imageAndBuffer(call, dst, writing, r, src, offset)
	if err != nil {
		return err
	}
	return d.copy(call, to, from)
}

func (d *Device) imageAndBuffer(call string, img *Image, how direction, r Region, buf *Buffer, offset int) (texels, packed operand, err error) {
	texels, err = d.imagePart(call, img, how, r)
	if err != nil {
		return texels, packed, err
	}
	if texels.pixels.Descriptor().Type == image.Type1DBuffer && texels.parent == Memory(buf) {
		return texels, packed, clerr.Errorf(ErrInvalidMemObject, "%s: the 1d_buffer image lies over that very buffer", call)
	}
	packed, err = d.bufferPart(call, buf, !how, offset, texels.shape)
	return texels, packed, err
}

func (d *Device) copy(call string, to, from operand) error {
	return d.submit(func() error { return d.copyNow(call, to, from) })
}

func (d *Device) copyNow(call string, to, from operand) error {
	if err := cmp.Or(d.admit(call, from), d.admit(call, to), d.admitPair(call, to, from)); err != nil {
		return err
	}
	// As in memory, a copy of what was never written is no fault until something reads it.
	blank := from.partsIn(&from.store.blanks)
	to.copyFrom(from.span)
	to.wrote()
	for _, run := range blank {
		to.store.blanks.Add(to.start(run.row)+run.lo, to.start(run.row)+run.hi)
	}
	return nil
}
