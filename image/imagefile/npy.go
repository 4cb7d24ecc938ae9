package imagefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/npy"
)

type npyHeader struct{ *npy.Header }

func (h npyHeader) sample() raster.Sample {
	return raster.Sample{Class: raster.Class(h.Class), Bytes: h.Bytes}
}

// readNPYHeader leaves r at the data.
func readNPYHeader(r io.Reader) (npyHeader, error) {
	h, err := npy.ReadHeader(r)
	if errors.Is(err, npy.ErrDamaged) {
		err = raster.Damaged(err)
	}
	return npyHeader{h}, err
}

func (s *source) readNPY() (*File, error) {
	r := bufio.NewReader(s.From(0))
	h, err := readNPYHeader(r)
	if err != nil {
		return nil, err
	}
	return s.readArray(h, s.Size, func(dst []byte, offset int64) error { return s.Fill(dst, h.Start+offset) })
}

// readArray reads the array that follows a header, in a stream of so many bytes. fill is asked for the data in order.
func (s *source) readArray(h npyHeader, size int64, fill func(dst []byte, offset int64) error) (*File, error) {
	f := &File{Kind: NPY, GuessedType: s.NPYType == 0, GuessedFormat: s.NPYFormat == formats.Format{}}
	channels := 0
	if !f.GuessedFormat {
		if err := s.NPYFormat.Validate(); err != nil {
			return nil, err
		}
		channels = len(components(s.NPYFormat))
	}
	order := h.axisOrder(s.NPYChannelsFirst, s.NPYType)
	d, err := h.descriptor(order, s.NPYType, channels)
	if err != nil {
		return nil, err
	}
	layout, err := s.admit(d)
	if err != nil {
		return nil, fmt.Errorf("shape %s: %w", npy.FormatShape(h.Shape), err)
	}
	needed := raster.Product(append([]int{h.Bytes}, h.Shape...)...)
	if err := (raster.Source{Size: size}).Need(h.Start, needed); err != nil {
		return nil, err
	}
	if extra := size - h.Start - needed; extra > 0 {
		return nil, fmt.Errorf("%d bytes follow the array of shape %s", extra, npy.FormatShape(h.Shape))
	}
	if err := f.setSamples(layout, h.sample(), func(dst []byte) error { return h.ReadItems(dst, order, fill) }); err != nil {
		return nil, err
	}
	f.shape = h.shapeIn(order)
	if !f.GuessedFormat {
		f.Image, err = s.asGiven(f.Image)
	}
	if err == nil && f.Float64 != nil && 4*len(f.Float64) != len(f.Image.Bytes()) {
		return nil, fmt.Errorf("its float64 values cannot be taken as %v, which has padding", s.NPYFormat)
	}
	return f, err
}

// asGiven takes an array's channels as those of the format that the user gave, in their stored order.
func (s *source) asGiven(img *image.Image) (*image.Image, error) {
	own, to := img.Format(), s.NPYFormat
	d := img.Descriptor()
	d.Format = to
	if _, err := s.admit(d); err != nil {
		return nil, err
	}
	var pick swizzle
	for i, ch := range codecOf(to).Channels() {
		pick[ch.Component] = i
	}
	toFloats := to.Type == formats.Float || to.Type == formats.HalfFloat
	halfBits := own.Type == formats.UnsignedInt16 && to.Type == formats.HalfFloat
	switch {
	case own.Type == to.Type:
		return recode(img, to, pick, true)
	case own.Class() != formats.ClassFloat && !toFloats, halfBits:
		return asCodes(img, to, pick, true)
	}
	return nil, fmt.Errorf("it holds %v, which cannot be taken as %v", own.Type, to.Type)
}

// npyShapeOf returns a shape that is read back with the image's size and channels.
func npyShapeOf(img *image.Image) []int {
	size, channels := img.Size(), len(components(img.Format()))
	axes := arrayAxes(img.Descriptor().Type)
	var shape []int
	switch {
	case axes == 1 && channels == 1:
		shape = []int{size.X}
	case axes <= 2:
		shape = []int{pictureRows(img), size.X}
	case axes == 3:
		shape = []int{size.Z, size.Y, size.X}
	default:
		shape = []int{size.Z / image.Faces, image.Faces, size.Y, size.X}
	}
	if channels > 1 || endsInChannels(shape) {
		shape = append(shape, channels)
	}
	return shape
}

func (e Encoder) planNPY(img *image.Image) func(io.Writer) error {
	a := e.arrayOf(img)
	shape := npyShapeOf(img)
	if e.isSource(img) && e.Source.shape != nil {
		shape = e.Source.shape
	}
	header := npy.AppendHeader(nil, byte(a.Class), a.Bytes, shape)
	return func(w io.Writer) error {
		if _, err := w.Write(header); err != nil {
			return err
		}
		return a.Write(w)
	}
}
