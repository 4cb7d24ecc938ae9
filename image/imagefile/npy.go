package imagefile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

func (s *source) readNPY() (*File, error) {
	h, err := s.readNPYHeader()
	if err != nil {
		return nil, err
	}
	f := &File{Kind: NPY, GuessedType: s.NPYType == 0, GuessedFormat: s.NPYFormat == formats.Format{}}
	channels := 0
	if !f.GuessedFormat {
		if err := s.NPYFormat.Validate(); err != nil {
			return nil, err
		}
		channels = len(components(s.NPYFormat))
	}
	d, err := h.descriptor(s.NPYType, channels)
	if err != nil {
		return nil, err
	}
	layout, err := s.admit(d)
	if err != nil {
		return nil, fmt.Errorf("shape %s: %w", shapeString(h.shape), err)
	}
	word := min(h.itemSize(), 4)
	size := int64(layout.ByteSize()/word) * int64(h.itemSize())
	if err := s.need(h.start, size); err != nil {
		return nil, err
	}
	if extra := s.size - h.start - size; extra > 0 {
		return nil, fmt.Errorf("%d bytes follow the array of shape %s", extra, shapeString(h.shape))
	}
	f.Image = allocate(layout)
	if err := s.readItems(f, h); err != nil {
		return nil, err
	}
	if !f.GuessedFormat {
		f.Image, err = s.asGiven(f.Image)
	}
	return f, err
}

// readItems streams the data into the image, so that float64 and Fortran order need no second copy.
func (s *source) readItems(f *File, h *npyHeader) error {
	data, item := f.Image.Bytes(), h.itemSize()
	word := min(item, 4)
	if item == word && !h.fortran {
		err := s.fill(data, h.start)
		if h.bigEndian {
			swapBytes(data, word)
		}
		return err
	}
	count, narrow, place := len(data)/word, narrower{dtype: h.dtype}, newTransposer(h.shape, word)
	buffer := make([]byte, min(count, chunkSize/item)*item)
	for done := 0; done < count; done += len(buffer) / item {
		buffer = buffer[:min(count-done, len(buffer)/item)*item]
		if err := s.fill(buffer, h.start+int64(done)*int64(item)); err != nil {
			return err
		}
		items := buffer
		if h.bigEndian {
			swapBytes(items, item)
		}
		if item > word {
			items = narrow.items(items)
		}
		if h.fortran {
			place.items(data, items)
		} else {
			copy(data[done*word:], items)
		}
	}
	if item > word {
		return narrow.finish(f)
	}
	return nil
}

// A narrower turns 64-bit items into 32-bit ones, and remembers what that cost.
type narrower struct {
	dtype           string
	rounded         int64
	overflowed      int64
	lowest, highest int64
}

func (n *narrower) items(b []byte) []byte {
	for i := range len(b) / 8 {
		bits := le.Uint64(b[8*i:])
		switch n.dtype[0] {
		case 'f':
			bits = uint64(math.Float32bits(n.float(math.Float64frombits(bits))))
		case 'u':
			n.highest = max(n.highest, int64(min(bits, math.MaxInt64)))
		default:
			n.lowest, n.highest = min(n.lowest, int64(bits)), max(n.highest, int64(bits))
		}
		le.PutUint32(b[4*i:], uint32(bits))
	}
	return b[:len(b)/2]
}

func (n *narrower) float(wide float64) float32 {
	// From here on a value rounds to infinity, and Go leaves its conversion to the CPU.
	const overflow = 0x1.ffffffp127
	if math.Abs(wide) >= overflow && !math.IsInf(wide, 0) {
		n.overflowed++
		return float32(math.Copysign(math.Inf(1), wide))
	}
	if float64(float32(wide)) != wide && !math.IsNaN(wide) {
		n.rounded++
	}
	return float32(wide)
}

func (n *narrower) finish(f *File) (err error) {
	switch {
	case n.dtype == "f8" && n.overflowed > 0:
		f.notice("float64 is rounded to float32, which changed %d of its values and made %d infinite", n.rounded+n.overflowed, n.overflowed)
	case n.dtype == "f8":
		f.notice("float64 is rounded to float32, which changed %d of its values", n.rounded)
	case n.lowest >= math.MinInt32 && n.highest <= math.MaxInt32:
	case n.lowest >= 0 && n.highest <= math.MaxUint32:
		f.Image, err = recode(f.Image, formats.Format{Order: f.Image.Format().Order, Type: formats.UnsignedInt32}, identity, true)
	default:
		err = errors.New("its 64-bit integers (int64 or uint64) do not fit 32 bits, so they have no OpenCL form")
	}
	return err
}

// A transposer places items that come with the first axis running fastest.
type transposer struct {
	shape, strides, index []int
	word, offset          int
}

func newTransposer(shape []int, word int) *transposer {
	t := &transposer{shape: shape, strides: make([]int, len(shape)), index: make([]int, len(shape)), word: word}
	for axis, stride := len(shape)-1, word; axis >= 0; axis-- {
		t.strides[axis] = stride
		stride *= shape[axis]
	}
	return t
}

func (t *transposer) items(data, items []byte) {
	for i := 0; i < len(items); i += t.word {
		copy(data[t.offset:], items[i:i+t.word])
		for axis := range t.shape {
			t.index[axis]++
			if t.offset += t.strides[axis]; t.index[axis] < t.shape[axis] {
				break
			}
			t.offset -= t.shape[axis] * t.strides[axis]
			t.index[axis] = 0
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
	switch floats := to.Type == formats.Float || to.Type == formats.HalfFloat; {
	case own.Type == to.Type:
		return recode(img, to, pick, true)
	case own.Class() != formats.ClassFloat && !floats, own.Type == formats.UnsignedInt16 && to.Type == formats.HalfFloat:
		return asCodes(img, to, pick, true)
	}
	return nil, fmt.Errorf("it holds %v, which cannot be taken as %v", own.Type, to.Type)
}

// npyType returns the narrowest of NumPy's types that holds a format's codes.
func npyType(f formats.Format) string {
	ch := firstChannel(f)
	size := 4
	if ch.Bits <= 16 {
		size = (ch.Bits + 7) / 8
	}
	letter := 'u'
	switch ch.Encoding {
	case formats.EncodingHalf, formats.EncodingFloat:
		letter = 'f'
	case formats.EncodingSigned, formats.EncodingSnorm:
		letter = 'i'
	}
	return fmt.Sprintf("%c%d", letter, size)
}

// npyShapeOf returns a shape that is read back with the image's size and channels.
func npyShapeOf(img *image.Image) []int {
	size, t, channels := img.Size(), img.Descriptor().Type, len(components(img.Format()))
	switch axes := arrayAxes(t); {
	case axes == 1 && channels == 1:
		return []int{size.X}
	case axes == 2 && channels == 1:
		return []int{pictureRows(img), size.X}
	case axes <= 2:
		return []int{pictureRows(img), size.X, channels}
	case axes == 3:
		return []int{size.Z, size.Y, size.X, channels}
	}
	return []int{size.Z / image.Faces, image.Faces, size.Y, size.X, channels}
}

func planNPY(img *image.Image) func(io.Writer) error {
	f := img.Format()
	dtype, byteOrder := npyType(f), "<"
	if dtype[1] == '1' {
		byteOrder = "|"
	}
	dictionary := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': False, 'shape': %s, }", byteOrder, dtype, shapeString(npyShapeOf(img)))
	// The data starts at a multiple of 64, after 10 bytes, the dictionary and a line feed.
	dictionary += strings.Repeat(" ", -(len(dictionary)+11)&63) + "\n"
	header := append(le.AppendUint16([]byte(npySignature+"\x01\x00"), uint16(len(dictionary))), dictionary...)
	rows := rowWriter{format: formats.Format{Order: plainOrders[len(components(f))], Type: npyTypes[dtype]}, pick: gather(f)}
	return func(w io.Writer) error {
		if _, err := w.Write(header); err != nil {
			return err
		}
		return rows.write(w, img)
	}
}
