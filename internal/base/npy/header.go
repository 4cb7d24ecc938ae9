package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/internal/base/text"
)

// Signature starts every file.
const Signature = "\x93NUMPY"

const maxHeader = 64 << 10

// ErrDamaged is matched by the error for a header that is cut short or corrupt.
var ErrDamaged = errors.New("the array is damaged")

type damage struct{ error }

func (damage) Is(target error) bool { return target == ErrDamaged }
func (d damage) Unwrap() error      { return d.error }

// Header describes an array.
type Header struct {
	// Class is NumPy's letter for the numbers, u, i or f, and Bytes the size of one.
	Class byte
	Bytes int
	Shape []int

	BigEndian, Fortran bool
	// Start is the offset of the data.
	Start int64
}

// The header is a Python dictionary of three keys, in any order and with either kind of quote.
var (
	descrKey   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	fortranKey = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeKey   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^()]*)\)`)
)

// ReadHeader leaves r at the data.
func ReadHeader(r io.Reader) (*Header, error) {
	cutShort := func(err error) error { return damage{fmt.Errorf("the file is cut short in its header: %w", err)} }
	var start [8]byte
	if _, err := io.ReadFull(r, start[:]); err != nil {
		return nil, cutShort(err)
	}
	if !Is(start[:]) {
		return nil, damage{errors.New("the array lacks NumPy's signature")}
	}
	major := start[len(Signature)]
	lengthSize, known := map[byte]int{1: 2, 2: 4, 3: 4}[major]
	if !known {
		return nil, fmt.Errorf("it is version %d of .npy, and versions 1 to 3 can be read", major)
	}
	var length [4]byte
	if _, err := io.ReadFull(r, length[:lengthSize]); err != nil {
		return nil, cutShort(err)
	}
	n := binary.LittleEndian.Uint32(length[:])
	if n > maxHeader {
		return nil, fmt.Errorf("a header of %d bytes is not that of an image", n)
	}
	dictionary := make([]byte, n)
	if _, err := io.ReadFull(r, dictionary); err != nil {
		return nil, cutShort(err)
	}
	h, err := parseHeader(string(dictionary))
	if err == nil {
		h.Start = int64(len(start) + lengthSize + len(dictionary))
	}
	return h, err
}

var dtypes = []string{"u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"}

// strangers names the types that OpenCL lacks, by their letters.
var strangers = map[byte]string{'c': "complex numbers ", 'O': "Python objects ", 'U': "strings ", 'S': "strings ", 'f': "long doubles "}

func parseHeader(s string) (*Header, error) {
	descr, fortran, shape := descrKey.FindStringSubmatch(s), fortranKey.FindStringSubmatch(s), shapeKey.FindStringSubmatch(s)
	if descr == nil || fortran == nil || shape == nil {
		return nil, damage{fmt.Errorf("the header should have descr, fortran_order and shape: %s", text.Quote(strings.TrimSpace(s)))}
	}
	dtype := strings.TrimLeft(descr[1], "<>|=")
	switch {
	case dtype == "b1":
		dtype = "u1"
	case dtype == "":
		return nil, errors.New("an array of records has no OpenCL form")
	case !slices.Contains(dtypes, dtype):
		return nil, fmt.Errorf("an array of %s(dtype %s) has no OpenCL form", strangers[dtype[0]], text.Quote(descr[1]))
	}
	h := &Header{Class: dtype[0], Bytes: int(dtype[1] - '0'), BigEndian: strings.HasPrefix(descr[1], ">"), Fortran: fortran[1] == "True"}
	for word := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		n, err := strconv.ParseUint(strings.TrimSuffix(word, "L"), 10, 64)
		if err != nil || n > math.MaxInt32 {
			return nil, fmt.Errorf("the shape has an axis of %s, which no image has", text.Quote(word))
		}
		h.Shape = append(h.Shape, int(n))
	}
	return h, nil
}

// FormatShape writes a shape as Python does.
func FormatShape(shape []int) string {
	if len(shape) == 1 {
		return fmt.Sprintf("(%d,)", shape[0])
	}
	return "(" + text.Join(shape, strconv.Itoa) + ")"
}

// AppendHeader appends what comes before little-endian numbers in C's order.
func AppendHeader(b []byte, class byte, bytes int, shape []int) []byte {
	byteOrder := "<"
	if bytes == 1 {
		byteOrder = "|"
	}
	dictionary := fmt.Sprintf("{'descr': '%s%c%d', 'fortran_order': False, 'shape': %s, }", byteOrder, class, bytes, FormatShape(shape))
	// The data starts at a multiple of 64, after 10 bytes, the dictionary and a line feed.
	const alignment, around = 64, 11
	padding := (alignment - (len(dictionary)+around)%alignment) % alignment
	dictionary += strings.Repeat(" ", padding) + "\n"
	return append(binary.LittleEndian.AppendUint16(append(b, Signature+"\x01\x00"...), uint16(len(dictionary))), dictionary...)
}
