package imagefile

import (
	"bufio"
	"errors"
	"fmt"
	stdimage "image"
	"image/color"
	"image/jpeg"
	"io"
	"slices"

	"golang.org/x/image/bmp"
	"golang.org/x/image/webp"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
)

// A library is one of Go's decoders of 8-bit pictures.
type library struct {
	name   string
	config func(io.Reader) (stdimage.Config, error)
	decode func(io.Reader) (stdimage.Image, error)
	// pixelsPerByte is the most that a byte of the file can stand for.
	pixelsPerByte int64
}

// decodeWith checks a picture's size before the library allocates it.
func (s *source) decodeWith(l library) (stdimage.Image, error) {
	explain := func(err error) error {
		_, unsupported := errors.AsType[jpeg.UnsupportedError](err)
		if unsupported || errors.Is(err, bmp.ErrUnsupported) {
			return fmt.Errorf("this variant of %s cannot be read (%w); %s", l.name, err, byMagick)
		}
		return raster.Damagedf("the %s file is cut short or damaged: %w", l.name, err)
	}
	config, err := l.config(bufio.NewReader(s.From(0)))
	if err != nil {
		return nil, explain(err)
	}
	if config.ColorModel == color.CMYKModel {
		return nil, errors.New("a JPEG file in CMYK has no OpenCL form; ImageMagick converts it: magick FILE -colorspace sRGB FILE.png")
	}
	// Whether it has alpha, or a palette with colors, is known only once it is decoded.
	least := pictureOf(formats.RGB, stdimage.Pt(config.Width, config.Height))
	if _, isPalette := config.ColorModel.(color.Palette); isPalette || config.ColorModel == color.GrayModel {
		least.Format.Order = formats.Luminance
	}
	if _, err := s.admit(least); err != nil {
		return nil, err
	}
	if raster.Product(config.Width, config.Height)/l.pixelsPerByte > s.Size {
		return nil, raster.Damagedf("the file is cut short: its %d bytes cannot hold %d×%d pixels", s.Size, config.Width, config.Height)
	}
	decoded, err := l.decode(bufio.NewReaderSize(s.From(0), 64<<10))
	if err != nil {
		return nil, explain(err)
	}
	return decoded, nil
}

func pictureOf(order formats.Order, size stdimage.Point) image.Descriptor {
	return image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: order, Type: formats.UnormInt8}, Width: size.X, Height: size.Y}
}

// fileOf takes over a decoder's pixels. Alpha is kept unless it is 1 all over.
func (s *source) fileOf(kind Kind, decoded stdimage.Image) (*File, error) {
	size := decoded.Bounds().Size()
	order, pix := formats.RGB, []byte(nil)
	switch m := decoded.(type) {
	case *stdimage.Gray:
		order = formats.Luminance
		for y := range size.Y {
			pix = append(pix, m.Pix[y*m.Stride:][:size.X]...)
		}
	case *stdimage.Paletted:
		if !slices.ContainsFunc(m.Palette, isColored) {
			order = formats.Luminance
		}
		pix = lookUp(m, pictureOf(order, size).Format.ElementSize())
	case *stdimage.RGBA:
		pix = dropAlpha(m.Pix, 1)
	case *stdimage.NRGBA:
		order, pix = formats.RGBA, m.Pix
		if m.Opaque() {
			order, pix = formats.RGB, dropAlpha(m.Pix, 1)
		}
	}
	if _, err := s.admit(pictureOf(order, size)); err != nil {
		return nil, err
	}
	img, err := image.Wrap(pictureOf(order, size), pix)
	return &File{Image: img, Kind: kind, GuessedType: true, GuessedFormat: true}, err
}

func isColored(c color.Color) bool {
	r, g, b, _ := c.RGBA()
	return r != g || g != b
}

func (s *source) readBMP() (*File, error) {
	const offsetAt, infoSizeAt, widthAt, heightAt, bitsAt, plainInfoSize = 10, 14, 18, 22, 28, 40
	if err := s.Need(0, infoSizeAt+plainInfoSize); err != nil {
		return nil, err
	}
	start, bits := int64(le.Uint32(s.head[offsetAt:])), int(le.Uint16(s.head[bitsAt:]))
	width, height := int64(le.Uint32(s.head[widthAt:])), int64(int32(le.Uint32(s.head[heightAt:])))
	l := library{name: "BMP", config: bmp.DecodeConfig, pixelsPerByte: 8}
	l.decode = func(r io.Reader) (stdimage.Image, error) {
		if err := s.Need(start, width*int64(bits)/8*max(height, -height)); err != nil {
			return nil, err
		}
		return bmp.Decode(r)
	}
	decoded, err := s.decodeWith(l)
	if err != nil {
		return nil, err
	}
	if m, ok := decoded.(*stdimage.NRGBA); ok {
		if err := s.restoreAlpha(m, start, height > 0); err != nil {
			return nil, err
		}
	}
	return s.fileOf(BMP, decoded)
}

// restoreAlpha reads each pixel's fourth byte, which package bmp drops under the oldest header. Writers that mean
// no alpha leave zeros there, and OpenCV and Pillow put alpha there.
func (s *source) restoreAlpha(m *stdimage.NRGBA, start int64, bottomUp bool) error {
	stored, err := s.Bytes(start, int64(len(m.Pix)))
	var seen byte
	for i := 3; i < len(stored); i += 4 {
		seen |= stored[i]
	}
	for y := 0; seen != 0 && y < m.Rect.Dy(); y++ {
		from := y
		if bottomUp {
			from = m.Rect.Dy() - 1 - y
		}
		for x := 3; x < m.Stride; x += 4 {
			m.Pix[y*m.Stride+x] = stored[from*m.Stride+x]
		}
	}
	return err
}

func (s *source) readJPEG() (*File, error) {
	// A block of 8×8 takes at least a bit.
	decoded, err := s.decodeWith(library{"JPEG", jpeg.DecodeConfig, jpeg.Decode, 8 * 8 * 8})
	if err != nil {
		return nil, err
	}
	if m, ok := decoded.(*stdimage.YCbCr); ok {
		decoded = toRGB(m, color.YCbCrToRGB)
	}
	f, err := s.fileOf(JPEG, decoded)
	if err == nil {
		f.notice("JPEG's decoders may differ by a few codes")
	}
	return f, err
}

func (s *source) readWebP() (*File, error) {
	const sizeAt, chunkAt, flagsAt, animated = 4, 12, 20, 1 << 1
	if err := s.Need(8, max(int64(le.Uint32(s.head[sizeAt:])), flagsAt)); err != nil {
		return nil, err
	}
	// Without loss, a few bytes hold any picture of one color. With it, a block of 16×16 takes at least a bit.
	l := library{"WebP", webp.DecodeConfig, webp.Decode, (1 << 28) / flagsAt}
	switch chunk := string(s.head[chunkAt:][:4]); {
	case chunk == "VP8X" && s.head[flagsAt]&animated != 0:
		return nil, errors.New("an animated WebP file has no OpenCL form")
	case chunk == "VP8 ":
		l.pixelsPerByte = 16 * 16 * 8
	}
	decoded, err := s.decodeWith(l)
	if err != nil {
		return nil, err
	}
	switch m := decoded.(type) {
	case *stdimage.YCbCr:
		decoded = toRGB(m, videoToRGB)
	case *stdimage.NYCbCrA:
		colors := toRGB(&m.YCbCr, videoToRGB)
		for y := range m.Rect.Dy() {
			raster.Spread(colors.Pix[y*colors.Stride+3:], m.A[y*m.AStride:][:m.Rect.Dx()], 1, 4)
		}
		decoded = colors
	}
	return s.fileOf(WebP, decoded)
}
