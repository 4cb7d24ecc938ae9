package platform

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
)

// requirementsExtension is what cl_ext_image_from_buffer depends on.
const requirementsExtension = "cl_ext_image_requirements_info"

// The queries of clGetImageRequirementsInfoEXT.
const (
	requiredRowAlignment   = 0x1290
	requiredSliceAlignment = 0x1291
	requiredBaseAlignment  = 0x1292
	requiredSize           = 0x12B2
	allowedWidth           = 0x12B3
	allowedHeight          = 0x12B4
	allowedDepth           = 0x12B5
	allowedLayers          = 0x12B6
)

// typesWith gives the image types that have the extent which a query asks about.
var typesWith = map[uint32][]image.Type{
	allowedWidth:  {image.Type1D, image.Type1DBuffer, image.Type1DArray, image.Type2D, image.Type2DArray, image.Type3D},
	allowedHeight: {image.Type2D, image.Type2DArray, image.Type3D},
	allowedDepth:  {image.Type3D},
	allowedLayers: {image.Type1DArray, image.Type2DArray},
}

// getImageRequirements answers for every format or descriptor where one is NULL.
func (c *call) getImageRequirements(x *clContext, list address, flags device.Flags, formatAt, descAt address, q query) error {
	if _, err := c.loadProperties(list, clerr.InvalidProperty); err != nil {
		return err
	}
	if _, err := x.device.SupportedFormats(flags, image.Type2D); err != nil {
		return err
	}
	desc, err := c.loadPartialDescriptor(formatAt, descAt)
	switch {
	case err != nil:
		return err
	case typesWith[q.Name] != nil:
		return c.answerExtent(q, desc.Type)
	case q.Name == requiredSize && (formatAt == 0 || descAt == 0):
		return isNull("image_format or image_desc")
	}
	var size int
	if formatAt != 0 && descAt != 0 {
		layout, err := image.NewLayout(desc)
		if err != nil {
			return clerr.Replace(err, clerr.InvalidImageSize, clerr.InvalidImageDescriptor)
		}
		size = layout.ByteSize()
	}
	pitch, base := c.alignments(desc)
	return c.answer(q, answers{
		requiredSize:           words(size),
		requiredRowAlignment:   words(pitch),
		requiredSliceAlignment: words(pitch),
		requiredBaseAlignment:  words(base),
	})
}

// alignments returns the bytes that the device demands of the pitches and the host address of an image
// over a buffer, and no more, since a program may count on a refusal. What desc leaves at 0 may be anything.
func (p *Platform) alignments(desc image.Descriptor) (pitch, base int) {
	const widestTexel = 16
	texel := cmp.Or(desc.Format.ElementSize(), widestTexel)
	// Alignments are powers of two, so three channels count as one.
	unit := 1 << bits.TrailingZeros(uint(texel))
	if isRaw(desc.Format) {
		unit = 1
	}
	limits := p.options.Profile.Limits
	pitch = max(limits.PitchAlignment, 1) * unit
	if desc.Type == image.Type1DBuffer {
		return pitch, 1
	}
	return pitch, max(limits.BaseAlignment, 1) * unit
}

// overBuffer gives a refusal the code that OpenCL has for a misaligned pitch over a buffer. To the
// device, a pitch that splits a texel is a bad descriptor wherever the image lies.
func (p *Platform) overBuffer(desc image.Descriptor, refusal error) error {
	pitch, _ := p.alignments(desc)
	if desc.RowPitch%pitch == 0 && desc.SlicePitch%pitch == 0 {
		return refusal
	}
	return clerr.Replace(refusal, clerr.InvalidImageDescriptor, clerr.InvalidImageFormatDescriptor)
}

// loadPartialDescriptor leaves 0 for what is not given.
func (c *call) loadPartialDescriptor(formatAt, descAt address) (desc image.Descriptor, err error) {
	if descAt != 0 {
		desc = loadArray[imageDesc](c, descAt, 1, "image_desc")[0].descriptor()
	}
	if desc.Type != 0 {
		err = checkType(desc.Type, clerr.InvalidImageDescriptor)
	}
	if err != nil || formatAt == 0 {
		return desc, err
	}
	desc.Format, err = c.loadFormat(formatAt)
	if err != nil {
		return desc, err
	}
	return desc, desc.Format.Validate()
}

// answerExtent gives the least of the limits of all types if t is 0.
func (c *call) answerExtent(q query, t image.Type) error {
	types := typesWith[q.Name]
	if t != 0 && !slices.Contains(types, t) {
		return clerr.Errorf(clerr.InvalidImageDescriptor, "%s images lack the extent that %#x asks about", t.Short(), q.Name)
	}
	if t != 0 {
		types = []image.Type{t}
	}
	l := c.options.Profile.Limits
	var limits []int
	for _, t := range types {
		extents := map[uint32]int{allowedWidth: l.Width2D, allowedHeight: l.Height2D, allowedDepth: l.Depth3D, allowedLayers: l.ArraySize}
		switch t {
		case image.Type3D:
			extents[allowedWidth], extents[allowedHeight] = l.Width3D, l.Height3D
		case image.Type1DBuffer:
			extents[allowedWidth] = l.BufferWidth
		}
		limits = append(limits, extents[q.Name])
	}
	return c.answer(q, answers{q.Name: uints(slices.Min(limits))})
}
