package platform

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
)

// cl_ext_image_from_buffer has an image refused, with one code, if it misses an alignment that the device has named.
func TestTheAlignmentsThatAreAnsweredAreThoseEnforced(t *testing.T) {
	const side, bufferBytes = 4, 1024
	for _, format := range []formats.Format{
		{Order: formats.R, Type: formats.UnormInt8},
		{Order: formats.RGB, Type: formats.UnormShort565},
		{Order: formats.SRGB, Type: formats.UnormInt8},
		{Order: formats.RGBA, Type: formats.Float},
	} {
		for _, imageType := range []image.Type{image.Type1D, image.Type1DBuffer, image.Type1DArray, image.Type2D, image.Type2DArray, image.Type3D} {
			h := newHost(t, smallDevice())
			tight := imageDesc{Type: imageType, Width: side, Height: side, Depth: side, ArraySize: side}
			required := func(name uint64) uint64 {
				return binary.LittleEndian.Uint64(h.info("clGetImageRequirementsInfoEXT", h.context, 0, 0, h.put(format), h.put(tight), name))
			}
			expect := func(what string, aligned bool, desc imageDesc, offset uint64) {
				desc.Parent = address(h.create("clCreateBuffer", h.context, uint64(device.UseHostPtr), bufferBytes, h.room(2*bufferBytes)+offset))
				want := clerr.InvalidImageFormatDescriptor
				if aligned {
					want = clerr.Success
				}
				if _, got := h.attempt("clCreateImage", h.context, 0, h.put(format), h.put(desc), 0); got != want {
					t.Errorf("%s %v with %s gives %v, want %v", imageType.Short(), format, what, got, want)
				}
			}
			base := required(requiredBaseAlignment)
			expect("an aligned address", true, tight, base)
			expect("half that alignment", base == 1, tight, base/2)

			rows, slices := tight, tight
			rows.RowPitch = uint64(side*format.ElementSize() + 1)
			slices.SlicePitch = uint64(side*side*format.ElementSize() + 1)
			if imageType.Coords() > 1 && required(requiredRowAlignment) > 1 {
				expect("an odd row pitch", false, rows, 0)
			}
			if imageType.Coords() > 2 && required(requiredSliceAlignment) > 1 {
				expect("an odd slice pitch", false, slices, 0)
			}
		}
	}
}

// OpenCL C has image2d_depth_t and image2d_array_depth_t, and no other depth type.
func TestDepthIsListedOnlyWhereAKernelCanTakeIt(t *testing.T) {
	const room = 1000
	depth := formatBytes(formats.Format{Order: formats.Depth, Type: formats.Float})
	for imageType, want := range map[image.Type]bool{
		image.Type1D: false, image.Type1DBuffer: false, image.Type1DArray: false, image.Type2D: true, image.Type2DArray: true, image.Type3D: false,
	} {
		h := newHost(t, smallDevice())
		list := h.room(room * len(depth))
		h.do("clGetSupportedImageFormats", h.context, uint64(device.ReadOnly), uint64(imageType), room, list, 0)
		listed := slices.Collect(slices.Chunk(h.at(list, room*len(depth)), len(depth)))
		if got := slices.ContainsFunc(listed, func(f []byte) bool { return bytes.Equal(f, depth) }); got != want {
			t.Errorf("DEPTH is listed for %s images: %v, want %v", imageType.Short(), got, want)
		}
	}
}
