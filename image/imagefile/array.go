package imagefile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
)

// sampleTypes gives the channel type that each of NumPy's is read as.
var sampleTypes = map[string]formats.ChannelType{
	"u1": formats.UnsignedInt8, "u2": formats.UnsignedInt16, "u4": formats.UnsignedInt32, "u8": formats.UnsignedInt32,
	"i1": formats.SignedInt8, "i2": formats.SignedInt16, "i4": formats.SignedInt32, "i8": formats.SignedInt32,
	"f2": formats.HalfFloat, "f4": formats.Float, "f8": formats.Float,
}

// sampleOf returns the narrowest plain number that holds a format's codes.
func sampleOf(f formats.Format) raster.Sample {
	ch := firstChannel(f)
	s := raster.Sample{Class: raster.Unsigned, Bytes: 4}
	if ch.Bits <= 16 {
		s.Bytes = (ch.Bits + 7) / 8
	}
	switch ch.Encoding {
	case formats.EncodingHalf, formats.EncodingFloat:
		s.Class = raster.Float
	case formats.EncodingSigned, formats.EncodingSnorm:
		s.Class = raster.Signed
	}
	return s
}

// setSamples makes the file's image of what read gives. Samples of 64 bits are narrowed to the layout's 32.
func (f *File) setSamples(layout *image.Layout, sample raster.Sample, read func(dst []byte) error) error {
	if sample.Bytes < 8 {
		f.Image = allocate(layout)
		return read(f.Image.Bytes())
	}
	if layout.ByteSize() > math.MaxInt/4 {
		return errors.New("its 64-bit numbers do not fit this machine's address space")
	}
	words := make([]float64, layout.ByteSize()/4)
	wide := bytesOf(words)
	if err := read(wide); err != nil {
		return err
	}
	f.Image = allocate(layout)
	if sample.Class == raster.Float {
		f.narrowFloats(words)
		return nil
	}
	return f.narrowIntegers(wide, sample.Class)
}

// bytesOf returns the memory of values. Like package image, it takes the machine to be little-endian.
func bytesOf(values []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 8*len(values))
}

func (f *File) narrowFloats(values []float64) {
	// From here on a value rounds to infinity, and Go leaves its conversion to the CPU.
	const overflow = 0x1.ffffffp127
	var changed, overflowed int64
	data := f.Image.Bytes()
	for i, value := range values {
		narrow := float32(value)
		if math.Abs(value) >= overflow && !math.IsInf(value, 0) {
			narrow = float32(math.Copysign(math.Inf(1), value))
			overflowed++
		}
		if math.Float64bits(float64(narrow)) != math.Float64bits(value) {
			changed++
		}
		binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(narrow))
	}
	if changed > 0 {
		f.Float64 = values
	}
	if overflowed > 0 {
		f.notice(roundedNotice+"%d of its values and made %d infinite", changed, overflowed)
	} else {
		f.notice(roundedNotice+"%d of its values", changed)
	}
}

const roundedNotice = "float64 is rounded to float32, which changed "

func (f *File) narrowIntegers(wide []byte, class raster.Class) (err error) {
	var lowest, highest int64
	data := f.Image.Bytes()
	for i := range len(wide) / 8 {
		bits := le.Uint64(wide[8*i:])
		value := int64(bits)
		if class == raster.Unsigned {
			value = int64(min(bits, math.MaxInt64))
		}
		lowest = min(lowest, value)
		highest = max(highest, value)
		le.PutUint32(data[4*i:], uint32(bits))
	}
	switch {
	case lowest >= math.MinInt32 && highest <= math.MaxInt32:
	case lowest >= 0 && highest <= math.MaxUint32:
		f.Image, err = recode(f.Image, formats.Format{Order: f.Image.Format().Order, Type: formats.UnsignedInt32}, identity, true)
	default:
		err = errors.New("its 64-bit integers (int64 or uint64) do not fit 32 bits, so they have no OpenCL form")
	}
	return err
}

// arrayOf returns level 0 of an image as plain numbers, with its stored channels in the order r, g, b, a and no
// extents yet. It keeps the float64 values that the encoder's source has for the image.
func (e Encoder) arrayOf(img *image.Image) raster.Array {
	f := img.Format()
	a := raster.Array{Shape: raster.Shape{Sample: sampleOf(f), Channels: len(components(f))}}
	if e.hasFloat64(img) {
		a.Bytes = 8
		a.Write = func(w io.Writer) error { return writeFloat64(w, e.Source.Float64, codecOf(f)) }
		return a
	}
	rows := rowWriter{format: formats.Format{Order: plainOrders[a.Channels], Type: sampleTypes[a.String()]}, pick: gather(f)}
	a.Write = func(w io.Writer) error { return rows.write(w, img) }
	return a
}

// isSource reports whether an image is the whole of the encoder's source.
func (e Encoder) isSource(img *image.Image) bool { return e.Source != nil && e.Source.Image == img }

func (e Encoder) hasFloat64(img *image.Image) bool { return e.isSource(img) && e.Source.Float64 != nil }

func writeFloat64(w io.Writer, values []float64, codec *formats.Codec) error {
	channels := codec.Channels()
	slices.SortFunc(channels, func(a, b formats.Channel) int { return a.Component - b.Component })
	_, element := codec.Group()
	out := bufio.NewWriter(w)
	for texel := range slices.Chunk(values, element/4) {
		for _, ch := range channels {
			_, _ = out.Write(bytesOf(texel[ch.Offset/32:][:1])) // Flush reports a failure.
		}
	}
	return out.Flush()
}
