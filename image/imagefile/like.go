package imagefile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// Like returns the file with what it does not state taken from d, the descriptor of an image that it is to be
// compared with. The result may share the file's bytes, and no stored code changes.
//
//   - A guessed type becomes d's, if the sizes agree. Rows can be a 1D array's layers.
//   - One or two guessed channels become d's, if it has as many: gray can be R, A or DEPTH.
//   - An array's integers become codes of d's channel type. It is an error if one does not fit.
//   - A picture's codes become integers or sRGB, if d's are.
func (f *File) Like(d image.Descriptor) (*File, error) {
	if f == nil || f.Image == nil {
		return nil, errors.New("the file has no image")
	}
	layout, err := image.NewLayout(d)
	if err != nil {
		return nil, err
	}
	like := *f
	like.Notices = slices.Clone(f.Notices)
	if (f.GuessedType || f.GuessedFormat) && f.Image.Descriptor() != f.Image.Descriptor().Tight() {
		like.Image = f.Image.Clone()
	}
	if f.GuessedType {
		if img := retype(like.Image, d.Type); img != nil && img.Size() == layout.Level(0).Size {
			like.Image = img
		}
	}
	if !f.GuessedFormat {
		return &like, nil
	}
	if f.Image.Format().Class() != formats.ClassFloat {
		err = like.takeCodes(d.Format)
	} else {
		err = like.takeEncoding(d.Format)
	}
	if err == nil {
		err = like.takeOrder(d.Format)
	}
	if err != nil {
		return nil, err
	}
	return &like, nil
}

// retype returns a tight image's bytes as an image of type t, or nil if they are not one.
func retype(img *image.Image, t image.Type) *image.Image {
	if img.Descriptor().Type == t {
		return img
	}
	size := img.Size()
	if t == image.Type1DArray && size.Z == 1 {
		size.Y, size.Z = 1, size.Y
	}
	d := image.Descriptor{Type: t, Format: img.Format(), Width: size.X, Height: size.Y, Depth: size.Z, ArraySize: size.Z,
		MipLevels: img.Descriptor().MipLevels}
	if t.IsCube() {
		d.ArraySize /= image.Faces
	}
	other, err := image.Wrap(d, img.Bytes())
	if err != nil || other.Size() != size {
		return nil
	}
	return other
}

func (f *File) takeOrder(other formats.Format) (err error) {
	own := f.Image.Format()
	if n := len(components(own)); n > 2 || n != len(components(other)) {
		return nil
	}
	to := formats.Format{Order: other.Order, Type: own.Type}
	if to.Validate() != nil || to.Order == formats.DepthStencil {
		to.Order = plainOrders[len(components(own))]
	}
	if to != own && to.Validate() == nil {
		f.Image, err = recode(f.Image, to, scatter(to), false)
	}
	return err
}

// unsignedTwins pairs the channel types of pictures with the integer types that have their bits.
var unsignedTwins = map[formats.ChannelType]formats.ChannelType{
	formats.UnormInt8: formats.UnsignedInt8, formats.UnormInt16: formats.UnsignedInt16,
	formats.UnormInt10X6: formats.UnsignedInt10X6, formats.UnormInt12X4: formats.UnsignedInt12X4,
	formats.UnormInt14X2: formats.UnsignedInt14X2,
}

func (f *File) takeEncoding(other formats.Format) (err error) {
	own := f.Image.Format()
	switch twin, ok := unsignedTwins[own.Type]; {
	case ok && other.Class() != formats.ClassFloat:
		f.Image, err = recode(f.Image, formats.Format{Order: own.Order, Type: twin}, identity, false)
	case own.Type == formats.UnormInt8 && firstChannel(other).Encoding == formats.EncodingSRGB:
		f.notice("its codes are read as sRGB, like those of the other image")
		f.Image, err = recode(f.Image, srgbTwin(own), reading(own), false)
	}
	return err
}

func srgbTwin(f formats.Format) formats.Format {
	if len(components(f)) == 4 {
		return formats.Format{Order: formats.SRGBA, Type: formats.UnormInt8}
	}
	return formats.Format{Order: formats.SRGB, Type: formats.UnormInt8}
}

// takeCodes makes plain integers the codes of another format's channel type.
func (f *File) takeCodes(other formats.Format) error {
	own := f.Image.Format()
	to := formats.Format{Order: own.Order, Type: other.Type}
	switch encoding := firstChannel(other).Encoding; {
	case encoding == formats.EncodingHalf && own.Type == formats.UnsignedInt16:
		f.notice("its 16-bit integers are read as the bits of half floats")
	case encoding == formats.EncodingHalf || encoding == formats.EncodingFloat:
		return nil
	case encoding == formats.EncodingSRGB:
		to = srgbTwin(own)
	case to.Validate() != nil:
		to.Order = other.Order
	}
	if len(components(to)) < len(components(own)) {
		return nil
	}
	img, err := asCodes(f.Image, to, reading(own), false)
	if err == nil {
		f.Image = img
	} else if other.Class() != formats.ClassFloat {
		return nil // Integers of any size compare as numbers.
	}
	return err
}

// asCodes recodes an image of plain integers, and checks that each is a code of the new format.
func asCodes(img *image.Image, to formats.Format, pick swizzle, owned bool) (*image.Image, error) {
	own := firstChannel(img.Format())
	widened := false
	for _, ch := range codecOf(to).Channels() {
		if pick[ch.Component] >= pickZero {
			continue
		}
		if err := checkCodes(img, pick[ch.Component], ch, to); err != nil {
			return nil, err
		}
		widened = widened || ch.Bits > own.Bits && own.Encoding == formats.EncodingSigned
	}
	if widened {
		// Negative codes need their sign extended first.
		d := img.Descriptor()
		d.Format.Type = formats.SignedInt32
		wide, err := image.New(d)
		if err == nil {
			err = image.Convert(wide, img)
		}
		if err != nil {
			return nil, err
		}
		img, owned = wide, true
	}
	return recode(img, to, pick, owned)
}

func codeRange(ch formats.Channel) (lowest, highest int64) {
	if ch.Encoding == formats.EncodingSigned || ch.Encoding == formats.EncodingSnorm {
		lowest = -int64(ch.Max()) - 1
	}
	return lowest, int64(ch.Max())
}

func checkCodes(img *image.Image, component int, ch formats.Channel, to formats.Format) error {
	own, codec, size := firstChannel(img.Format()), img.Layout().Codec(), img.Size()
	lowest, highest := codeRange(ch)
	if least, most := codeRange(own); least >= lowest && most <= highest {
		return nil
	}
	for i := range size.Y * size.Z {
		row := img.Row(i%size.Y, i/size.Y)
		for x := range size.X {
			if n := own.Integer(codec.Codes(row, x)[component]); n < lowest || n > highest {
				return fmt.Errorf("texel %v holds %d, but the codes of %v run from %d to %d",
					image.Point{X: x, Y: i % size.Y, Z: i / size.Y}, n, to, lowest, highest)
			}
		}
	}
	return nil
}
