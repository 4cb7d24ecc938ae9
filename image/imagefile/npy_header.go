package imagefile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
)

const (
	npySignature = "\x93NUMPY"
	maxNPYHeader = 64 << 10
)

// npyTypes gives the channel type that each of NumPy's is read as.
var npyTypes = map[string]formats.ChannelType{
	"b1": formats.UnsignedInt8,
	"u1": formats.UnsignedInt8, "u2": formats.UnsignedInt16, "u4": formats.UnsignedInt32, "u8": formats.UnsignedInt32,
	"i1": formats.SignedInt8, "i2": formats.SignedInt16, "i4": formats.SignedInt32, "i8": formats.SignedInt32,
	"f2": formats.HalfFloat, "f4": formats.Float, "f8": formats.Float,
}

type npyHeader struct {
	// dtype is a key of npyTypes.
	dtype              string
	bigEndian, fortran bool
	shape              []int
	// start is the offset of the data.
	start int64
}

func (h *npyHeader) itemSize() int { return int(h.dtype[1] - '0') }

// The header is a Python dictionary of three keys, in any order and with either kind of quote.
var (
	npyDescr   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^()]*)\)`)
)

func (s *source) readNPYHeader() (*npyHeader, error) {
	if err := s.need(0, 12); err != nil {
		return nil, err
	}
	offset, n := int64(10), int64(le.Uint16(s.head[8:]))
	switch major := s.head[6]; {
	case major == 2 || major == 3:
		offset, n = 12, int64(le.Uint32(s.head[8:]))
	case major != 1:
		return nil, fmt.Errorf("it is version %d of .npy, and versions 1 to 3 can be read", major)
	}
	if n > maxNPYHeader {
		return nil, fmt.Errorf("a header of %d bytes is not that of an image", n)
	}
	dictionary, err := s.bytes(offset, n)
	if err != nil {
		return nil, err
	}
	h, err := parseNPYHeader(string(dictionary))
	if err == nil {
		h.start = offset + n
	}
	return h, err
}

func parseNPYHeader(s string) (*npyHeader, error) {
	descr, fortran, shape := npyDescr.FindStringSubmatch(s), npyFortran.FindStringSubmatch(s), npyShape.FindStringSubmatch(s)
	if descr == nil || fortran == nil || shape == nil {
		return nil, fmt.Errorf("the header should have descr, fortran_order and shape: %s", text.Quote(strings.TrimSpace(s)))
	}
	h := &npyHeader{dtype: strings.TrimLeft(descr[1], "<>|="), bigEndian: strings.HasPrefix(descr[1], ">"), fortran: fortran[1] == "True"}
	if _, ok := npyTypes[h.dtype]; !ok {
		name := "records"
		if h.dtype != "" {
			kinds := map[byte]string{'c': "complex numbers ", 'O': "Python objects ", 'U': "strings ", 'S': "strings ", 'f': "long doubles "}
			name = kinds[h.dtype[0]] + "(dtype " + text.Quote(descr[1]) + ")"
		}
		return nil, fmt.Errorf("an array of %s has no OpenCL form", name)
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		n, err := strconv.ParseUint(strings.TrimSuffix(word, "L"), 10, 64)
		if err != nil || n > math.MaxInt32 {
			return nil, fmt.Errorf("the shape has an axis of %s, which no image has", text.Quote(word))
		}
		h.shape = append(h.shape, int(n))
	}
	return h, nil
}

func shapeString(shape []int) string {
	words := make([]string, len(shape))
	for i, n := range shape {
		words[i] = strconv.Itoa(n)
	}
	if len(words) == 1 {
		return "(" + words[0] + ",)"
	}
	return "(" + strings.Join(words, ", ") + ")"
}

// arrayAxes counts the axes of an array that holds one channel of an image of type t.
func arrayAxes(t image.Type) int {
	axes := t.Axes()
	if t.IsArray() {
		axes++
	}
	if t.IsCube() {
		axes++
	}
	return axes
}

// descriptor reads the shape as an image. The type and the number of channels are 0 unless the user gave them.
func (h *npyHeader) descriptor(t image.Type, channels int) (d image.Descriptor, err error) {
	axes := h.shape
	if len(axes) == 0 {
		return d, errors.New("it holds a scalar, which is no image")
	}
	last := axes[len(axes)-1]
	hasChannels := len(axes) >= 3 && last <= 4
	if t != 0 {
		hasChannels = len(axes) == arrayAxes(t)+1
	} else if channels != 0 {
		hasChannels = channels > 1 || len(axes) >= 3 && last == 1
	}
	found := 1
	if hasChannels {
		axes, found = axes[:len(axes)-1], last
	}
	if t == 0 && len(axes) >= 1 && len(axes) <= 4 {
		t = [...]image.Type{image.Type1D, image.Type2D, image.Type3D, image.TypeCubeArray}[len(axes)-1]
	}
	switch n := len(axes); {
	case t == 0 || n != arrayAxes(t) || t.IsCube() && axes[n-3] != image.Faces || found < 1 || found > 4:
		return d, fmt.Errorf("shape %s is not that of an image: up to three axes, or 6 faces, and then 1 to 4 channels", shapeString(h.shape))
	case channels != 0 && found != channels:
		return d, fmt.Errorf("shape %s has %s, but the format given has %d", shapeString(h.shape), text.Count(found, "channel"), channels)
	}
	d = image.Descriptor{Type: t, Format: formats.Format{Order: plainOrders[found], Type: npyTypes[h.dtype]}}
	for i, to := range []*int{&d.Width, &d.Height, &d.Depth}[:t.Axes()] {
		*to = axes[len(axes)-1-i]
	}
	if t.IsArray() {
		d.ArraySize = axes[0]
	}
	return d, nil
}
