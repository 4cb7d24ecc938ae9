package texeldiff

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
)

// A side reads one of the two images as float64, which holds every channel type's values exactly.
type side struct {
	img        *image.Image
	codec      *formats.Codec
	components [4]component
	// levels shows a 1D array as one slice with a row for each layer, as pictures and suspects want it.
	levels []image.Level
	// float64s, if there are any, take the place of the image's FLOAT values: one for each four of its bytes.
	float64s []float64
}

// A component is where r, g, b or a comes from: a channel, or a constant if its Encoding is 0.
type component struct {
	formats.Channel
	constant float64
	decoding
	// table has the value of each code, if that is worth building.
	table []float64
}

// A decoding is how codes become values, where that is not quite as a kernel reads them.
type decoding struct {
	// byCode keeps SNORM's lowest code apart from the next.
	byCode bool
	// inDoubles does not round a normalized value to float32, so that it can equal a float64.
	inDoubles bool
}

func newComponents(codec *formats.Codec, how decoding) (components [4]component) {
	components[3].constant = 1
	for _, ch := range codec.Channels() {
		for i, from := range codec.Swizzle() {
			if from == ch.Component {
				components[i] = component{Channel: ch, decoding: how}
			}
		}
	}
	return components
}

func newSide(f *imagefile.File, how decoding) *side {
	img := f.Image
	s := &side{img: img, codec: img.Layout().Codec()}
	if img.Format().Type == formats.Float && 4*len(f.Float64) == len(img.Bytes()) {
		s.float64s = f.Float64
	}
	s.components = newComponents(s.codec, how)
	for i := range img.Layout().Levels() {
		level := img.Layout().Level(i)
		if img.Descriptor().Type == image.Type1DArray {
			level.Size, level.RowPitch = image.Point{X: level.Size.X, Y: level.Size.Z, Z: 1}, level.SlicePitch
		}
		s.levels = append(s.levels, level)
	}
	for i := range s.components {
		c := &s.components[i]
		if c.Encoding == 0 || c.Bits > 16 || volume(img.Size()) < 1<<c.Bits {
			continue
		}
		if twin := slices.IndexFunc(s.components[:i], func(d component) bool { return d.Encoding == c.Encoding && d.Bits == c.Bits }); twin >= 0 {
			c.table = s.components[twin].table
			continue
		}
		c.table = make([]float64, 1<<c.Bits)
		for code := range c.table {
			c.table[code] = c.value(uint32(code))
		}
	}
	return s
}

func volume(size image.Point) int { return size.X * size.Y * size.Z }

func (c *component) value(code uint32) float64 {
	switch {
	case c.Encoding == 0:
		return c.constant
	case c.Encoding == formats.EncodingSigned || c.Encoding == formats.EncodingUnsigned:
		return float64(c.Integer(code))
	case c.inDoubles && (c.Encoding == formats.EncodingUnorm || c.Encoding == formats.EncodingSnorm):
		quotient := float64(c.Integer(code)) / float64(c.Max())
		if c.byCode {
			return quotient
		}
		return max(quotient, -1)
	case c.Encoding == formats.EncodingSnorm && c.byCode:
		return float64(float32(c.Integer(code)) / float32(c.Max()))
	}
	v := widen(c.Decode(code))
	if math.IsNaN(v) {
		return nanOf(code)
	}
	return v
}

// widen converts the bits of a float32.
func widen(bits uint32) float64 {
	if bits&^signBit > infinityBits {
		return nanOf(bits)
	}
	return float64(math.Float32frombits(bits))
}

// nanOf returns a NaN that keeps a code, since a conversion would quiet a signalling one.
func nanOf(code uint32) float64 { return math.Float64frombits(0x7FF8<<48 | uint64(code)) }

// codeOfNaN undoes [nanOf].
func codeOfNaN(v float64) uint32 { return uint32(math.Float64bits(v)) }

// row returns the bytes from the start of a row on.
func (s *side) row(level int, p image.Point) []byte {
	return s.img.Bytes()[s.levels[level].Row(p.Y, p.Z):]
}

// run returns the bytes of n texels from p on.
func (s *side) run(level int, p image.Point, n int) []byte {
	pixels, size := s.codec.Group()
	return s.row(level, p)[p.X/pixels*size : (p.X+n+pixels-1)/pixels*size]
}

func (s *side) isFloat32(component int) bool {
	return s.components[component].Encoding == formats.EncodingFloat && s.float64s == nil
}

// floats gathers n values of a FLOAT component, and returns the bits of the largest magnitude.
func (s *side) floats(dst *floatRun, level int, p image.Point, n, component int) uint32 {
	_, size := s.codec.Group()
	return dst.gather(s.row(level, p)[p.X*size+s.components[component].Offset/8:], size, n)
}

func (s *side) at(level int, p image.Point) (values [4]float64) {
	if s.float64s == nil {
		return s.decode(s.row(level, p), p.X)
	}
	for i := range values {
		s.read(values[i:i+1], level, p, i)
	}
	return values
}

// double returns a float64 value. A NaN that a float32 can hold becomes the one that [widen] makes of that.
func double(v float64) float64 {
	if math.IsNaN(v) && math.Float64bits(float64(float32(v))) == math.Float64bits(v) {
		return widen(math.Float32bits(float32(v)))
	}
	return v
}

func (s *side) decode(row []byte, x int) (values [4]float64) {
	codes := s.codec.Codes(row, x)
	for i := range values {
		values[i] = s.components[i].value(codes[s.components[i].Component])
	}
	return values
}

// read fills dst with one component of the texels from p on. It gives the values of at, faster.
func (s *side) read(dst []float64, level int, p image.Point, index int) {
	c := &s.components[index]
	row, x := s.row(level, p), p.X
	pixels, size := s.codec.Group()
	at, plain := x*size+c.Offset/8, pixels == 1 && c.Offset%8 == 0
	switch {
	case c.Encoding == 0:
		for i := range dst {
			dst[i] = c.constant
		}
	case s.float64s != nil:
		values := s.float64s[(s.levels[level].Row(p.Y, p.Z)+at)/4:]
		for i := range dst {
			dst[i] = double(values[i*size/4])
		}
	case c.Encoding == formats.EncodingFloat:
		for i := range dst {
			dst[i] = widen(binary.LittleEndian.Uint32(row[at+i*size:]))
		}
	case plain && c.Bits == 8 && c.table != nil:
		table := (*[256]float64)(c.table)
		for i := range dst {
			dst[i] = table[row[at+i*size]]
		}
	case plain && c.Bits == 16 && c.table != nil:
		for i := range dst {
			dst[i] = c.table[binary.LittleEndian.Uint16(row[at+i*size:])]
		}
	case c.Bits == 32:
		for i := range dst {
			dst[i] = float64(c.Integer(binary.LittleEndian.Uint32(row[at+i*size:])))
		}
	default:
		for i := range dst {
			dst[i] = c.value(s.codec.Codes(row, x+i)[c.Component])
		}
	}
}
