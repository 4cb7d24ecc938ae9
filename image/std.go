package image

import (
	"errors"
	"fmt"
	stdimage "image"
	"image/color"

	"github.com/climage/climage/formats"
)

// FromStd copies a standard image into a 2D image that keeps its stored codes, color under
// alpha 0 included. Premultiplied codes stay premultiplied.
//
// Gray images become LUMINANCE, alpha images A, and all others RGBA. The channel type is
// UNORM_INT16 for 16-bit images and for types that this package does not know, and otherwise
// UNORM_INT8. [Convert] gives any other format.
func FromStd(src stdimage.Image) (*Image, error) {
	if src == nil {
		return nil, errors.New("the standard image is nil")
	}
	bounds := src.Bounds()
	format := stdFormat(src)
	m, err := New(Descriptor{Type: Type2D, Format: format, Width: bounds.Dx(), Height: bounds.Dy()})
	if err != nil {
		return nil, err
	}
	for y := range bounds.Dy() {
		row := m.Row(y, 0)
		for x := range bounds.Dx() {
			codes := stdCodes(src.At(bounds.Min.X+x, bounds.Min.Y+y))
			if format.Type == formats.UnormInt8 {
				codes = formats.Codes{codes[0] >> 8, codes[1] >> 8, codes[2] >> 8, codes[3] >> 8}
			}
			m.layout.codec.SetCodes(row, x, codes)
		}
	}
	return m, nil
}

func stdFormat(src stdimage.Image) formats.Format {
	switch src.(type) {
	case *stdimage.Gray:
		return formats.Format{Order: formats.Luminance, Type: formats.UnormInt8}
	case *stdimage.Gray16:
		return formats.Format{Order: formats.Luminance, Type: formats.UnormInt16}
	case *stdimage.Alpha:
		return formats.Format{Order: formats.A, Type: formats.UnormInt8}
	case *stdimage.Alpha16:
		return formats.Format{Order: formats.A, Type: formats.UnormInt16}
	case *stdimage.NRGBA, *stdimage.RGBA, *stdimage.Paletted, *stdimage.YCbCr, *stdimage.NYCbCrA, *stdimage.CMYK:
		return formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}
	}
	return formats.Format{Order: formats.RGBA, Type: formats.UnormInt16}
}

// stdCodes returns 16-bit codes. Color.RGBA premultiplies, so straight colors go around it.
func stdCodes(c color.Color) formats.Codes {
	const widen = 0x101
	switch c := c.(type) {
	case color.NRGBA:
		return formats.Codes{uint32(c.R) * widen, uint32(c.G) * widen, uint32(c.B) * widen, uint32(c.A) * widen}
	case color.NRGBA64:
		return formats.Codes{uint32(c.R), uint32(c.G), uint32(c.B), uint32(c.A)}
	case color.NYCbCrA:
		r, g, b, _ := c.YCbCr.RGBA()
		return formats.Codes{r, g, b, uint32(c.A) * widen}
	}
	r, g, b, a := c.RGBA()
	return formats.Codes{r, g, b, a}
}

// Std copies level 0 of an image of one slice into a standard image with the same codes: Gray,
// Alpha or NRGBA, or their 16-bit forms. It refuses channels other than unsigned 8 and 16 bits;
// [Convert] those first.
func (m *Image) Std() (stdimage.Image, error) {
	size, codec := m.Size(), m.layout.codec
	if size.Z != 1 {
		return nil, fmt.Errorf("%v has %d slices, and a standard image has one: take a Layer or a Face first", m, size.Z)
	}
	channels := codec.Channels()
	for _, ch := range channels {
		unsigned := ch.Encoding == formats.EncodingUnorm || ch.Encoding == formats.EncodingSRGB || ch.Encoding == formats.EncodingUnsigned
		if !unsigned || ch.Bits != 8 && ch.Bits != 16 {
			return nil, fmt.Errorf("no standard image keeps the codes of %v: Convert it to UNORM_INT8 or UNORM_INT16 first", m.Format())
		}
	}
	wide := channels[0].Bits == 16
	dst, pix, components := newStd(stdimage.Rect(0, 0, size.X, size.Y), channels, wide)
	for y := range size.Y {
		for x := range size.X {
			codes := codec.Codes(m.Row(y, 0), x)
			if codec.Swizzle()[3] < 0 {
				codes[3] = channels[0].Max()
			}
			for _, i := range components {
				if wide {
					pix = append(pix, byte(codes[i]>>8))
				}
				pix = append(pix, byte(codes[i]))
			}
		}
	}
	return dst, nil
}

// newStd returns an image, its pixels as an empty slice to append to, and the components that it stores.
func newStd(r stdimage.Rectangle, channels []formats.Channel, wide bool) (stdimage.Image, []byte, []int) {
	single, alpha := len(channels) == 1, channels[0].Component == 3
	switch {
	case single && alpha && wide:
		m := stdimage.NewAlpha16(r)
		return m, m.Pix[:0], []int{3}
	case single && alpha:
		m := stdimage.NewAlpha(r)
		return m, m.Pix[:0], []int{3}
	case single && wide:
		m := stdimage.NewGray16(r)
		return m, m.Pix[:0], []int{0}
	case single:
		m := stdimage.NewGray(r)
		return m, m.Pix[:0], []int{0}
	case wide:
		m := stdimage.NewNRGBA64(r)
		return m, m.Pix[:0], []int{0, 1, 2, 3}
	}
	m := stdimage.NewNRGBA(r)
	return m, m.Pix[:0], []int{0, 1, 2, 3}
}
