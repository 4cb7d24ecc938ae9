package imagefile

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
)

func (s *source) readNPY() (*File, error) {
	r := bufio.NewReader(s.From(0))
	h, err := readNPYHeader(r)
	if err != nil {
		return nil, err
	}
	return s.readArray(h, s.Size, func(dst []byte, offset int64) error { return s.Fill(dst, h.start+offset) })
}

// readArray reads the array that follows a header, in a stream of so many bytes. fill is asked for the data in order.
func (s *source) readArray(h *npyHeader, size int64, fill func(dst []byte, offset int64) error) (*File, error) {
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
		return nil, fmt.Errorf("shape %s: %w", shapeString(h.shape), err)
	}
	needed := raster.Product(append([]int{h.Bytes}, h.shape...)...)
	if err := (raster.Source{Size: size}).Need(h.start, needed); err != nil {
		return nil, err
	}
	if extra := size - h.start - needed; extra > 0 {
		return nil, fmt.Errorf("%d bytes follow the array of shape %s", extra, shapeString(h.shape))
	}
	if err := f.setSamples(layout, h.Sample, func(dst []byte) error { return h.readItems(dst, order, fill) }); err != nil {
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

// readItems streams the data into dst, whose axes are those of the array in the given order.
func (h *npyHeader) readItems(dst []byte, order []int, fill func([]byte, int64) error) error {
	if !h.fortran && slices.IsSorted(order) {
		if err := fill(dst, 0); err != nil {
			return err
		}
	} else {
		place := newTransposer(h, order)
		buffer := make([]byte, min(len(dst), chunkSize))
		for done := 0; done < len(dst); done += len(buffer) {
			buffer = buffer[:min(len(dst)-done, len(buffer))]
			if err := fill(buffer, int64(done)); err != nil {
				return err
			}
			place.items(dst, buffer)
		}
	}
	if h.bigEndian {
		raster.SwapBytes(dst, h.Bytes)
	}
	return nil
}

// A transposer places items that come with their axes in another order.
type transposer struct {
	// axes starts with the one that runs fastest in the file.
	axes         []transposedAxis
	word, offset int
}

type transposedAxis struct{ extent, stride, index int }

func newTransposer(h *npyHeader, order []int) *transposer {
	t := &transposer{axes: make([]transposedAxis, len(h.shape)), word: h.Bytes}
	for axis, extent := range h.shape {
		t.axes[axis].extent = extent
	}
	stride := h.Bytes
	for _, axis := range slices.Backward(order) {
		t.axes[axis].stride = stride
		stride *= h.shape[axis]
	}
	if !h.fortran {
		slices.Reverse(t.axes)
	}
	return t
}

func (t *transposer) items(data, items []byte) {
	for item := range slices.Chunk(items, t.word) {
		copy(data[t.offset:], item)
		for i := range t.axes {
			axis := &t.axes[i]
			axis.index++
			t.offset += axis.stride
			if axis.index < axis.extent {
				break
			}
			t.offset -= axis.extent * axis.stride
			axis.index = 0
		}
	}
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

func (e Encoder) planNPY(img *image.Image) (func(io.Writer) error, error) {
	a := e.arrayOf(img)
	shape := npyShapeOf(img)
	if e.isSource(img) && e.Source.shape != nil {
		shape = e.Source.shape
	}
	byteOrder := "<"
	if a.Bytes == 1 {
		byteOrder = "|"
	}
	dictionary := fmt.Sprintf("{'descr': '%s%v', 'fortran_order': False, 'shape': %s, }", byteOrder, a.Sample, shapeString(shape))
	// The data starts at a multiple of 64, after 10 bytes, the dictionary and a line feed.
	const alignment, around = 64, 11
	padding := (alignment - (len(dictionary)+around)%alignment) % alignment
	dictionary += strings.Repeat(" ", padding) + "\n"
	header := append(le.AppendUint16([]byte(npySignature+"\x01\x00"), uint16(len(dictionary))), dictionary...)
	return func(w io.Writer) error {
		if _, err := w.Write(header); err != nil {
			return err
		}
		return a.Write(w)
	}, nil
}
