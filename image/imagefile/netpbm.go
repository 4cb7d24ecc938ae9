package imagefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
)

// netpbmStart matches PGM, PPM and PFM. An editor may put a byte order mark before the forms that are text.
var netpbmStart = regexp.MustCompile(`^(\x{FEFF}?P[23]|P[56fF])(\s*#|\s+[0-9]|\s{8})`)

// tokens reads the words of a Netpbm file, between blanks and comments.
type tokens struct {
	*bufio.Reader
	// offset is just past the one blank that ended the last word, and last is that blank.
	offset int64
	last   byte
	word   []byte
}

func isBlank(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

func (t *tokens) next() []byte {
	const longest = 64
	t.word = t.word[:0]
	for comment := false; len(t.word) < longest; {
		c, err := t.ReadByte()
		if err != nil {
			break
		}
		t.offset, t.last = t.offset+1, c
		endsLine := c == '\n' || c == '\r'
		comment = c == '#' || comment && !endsLine
		switch {
		case comment:
		case !isBlank(c):
			t.word = append(t.word, c)
		case len(t.word) > 0:
			return t.word
		}
	}
	return t.word
}

func (t *tokens) number(what string, lowest, highest uint64) (uint64, error) {
	word := t.next()
	if len(word) == 0 {
		return 0, raster.Damagedf("the file is cut short before %s", what)
	}
	n, err := strconv.ParseUint(string(word), 10, 64)
	if err != nil || n < lowest || n > highest {
		return 0, raster.Damagedf("%s is %s, and should be from %d to %d", what, text.Quote(string(word)), lowest, highest)
	}
	return n, nil
}

func (s *source) readNetpbm() (*File, error) {
	t := &tokens{Reader: bufio.NewReaderSize(s.From(0), 64<<10)}
	word := t.next()
	magic := word[len(word)-1]
	d := image.Descriptor{Type: image.Type2D, Format: formats.Format{Order: formats.RGB}}
	for i, to := range []*int{&d.Width, &d.Height} {
		n, err := t.number([]string{"the width", "the height"}[i], 1, math.MaxInt32)
		if err != nil {
			return nil, err
		}
		*to = int(n)
	}
	f := &File{Kind: PPM, GuessedType: true, GuessedFormat: true}
	var err error
	switch magic {
	case 'f':
		d.Format.Order = formats.R
		fallthrough
	case 'F':
		f.Kind, err = PFM, s.readPFM(f, d, t)
	case '2', '5':
		f.Kind, d.Format.Order = PGM, formats.Luminance
		fallthrough
	default:
		err = s.readSamples(f, d, t, magic < '5')
	}
	return f, err
}

// rasterStart returns where n bytes of raster start.
func (s *source) rasterStart(f *File, t *tokens, n int64) (int64, error) {
	start := t.offset
	if next, _ := t.Peek(1); t.last == '\r' && string(next) == "\n" && s.Size > start+n {
		start++
	}
	if err := s.Need(start, n); err != nil {
		return 0, err
	}
	return start, s.checkTail(f, start+n)
}

// checkTail notes what follows the last pixel. It refuses a second image, which a comparison would miss.
func (s *source) checkTail(f *File, end int64) error {
	extra := s.Size - end
	tail, err := s.Bytes(end, min(extra, headSize))
	rest := bytes.TrimLeft(tail, " \t\r\n")
	switch {
	case err != nil:
		return err
	case netpbmStart.Match(rest):
		return fmt.Errorf("the file has %s more, which are another image; Netpbm's pamsplit gives each a file", text.Count(extra, "byte"))
	case len(rest) > 0 || extra > int64(len("\r\n")):
		f.notice("its last pixel is followed by %s, which the header does not count", text.Count(extra, "byte"))
	}
	return nil
}

func (s *source) readPFM(f *File, d image.Descriptor, t *tokens) error {
	word := string(t.next())
	scale, err := strconv.ParseFloat(word, 64)
	if err != nil || scale == 0 || !num.Finite(scale) {
		return raster.Damagedf("the scale is %s, and should be a number whose sign gives the byte order", text.Quote(word))
	}
	if math.Abs(scale) != 1 {
		f.notice("its scale, %v, is not applied", math.Abs(scale))
	}
	d.Format.Type = formats.Float
	layout, err := s.admit(d)
	if err != nil {
		return err
	}
	start, err := s.rasterStart(f, t, int64(layout.ByteSize()))
	if err != nil {
		return err
	}
	f.Image = allocate(layout)
	r := bufio.NewReaderSize(s.From(start), 64<<10)
	for y := d.Height - 1; y >= 0; y-- {
		if _, err := io.ReadFull(r, f.Image.Row(y, 0)); err != nil {
			return err
		}
	}
	if scale > 0 {
		raster.SwapBytes(f.Image.Bytes(), 4)
	}
	return nil
}

// grayTypes hold the codes of a PGM with such a largest sample.
var grayTypes = map[uint32]formats.ChannelType{1023: formats.UnormInt10X6, 4095: formats.UnormInt12X4, 16383: formats.UnormInt14X2}

// sampleFormat returns a format in which sample/maxval is exact, if there is one, and what gives a sample's code.
func sampleFormat(order formats.Order, maxval uint32) (formats.Format, func(uint32) uint32) {
	switch gray, ok := grayTypes[maxval]; {
	case math.MaxUint8%maxval == 0:
		return formats.Format{Order: order, Type: formats.UnormInt8}, func(n uint32) uint32 { return n * (math.MaxUint8 / maxval) }
	case math.MaxUint16%maxval == 0:
		return formats.Format{Order: order, Type: formats.UnormInt16}, func(n uint32) uint32 { return n * (math.MaxUint16 / maxval) }
	case ok && order == formats.Luminance:
		return formats.Format{Order: formats.R, Type: gray}, func(n uint32) uint32 { return n }
	}
	return formats.Format{Order: order, Type: formats.Float}, func(n uint32) uint32 { return math.Float32bits(float32(n) / float32(maxval)) }
}

func (s *source) readSamples(f *File, d image.Descriptor, t *tokens, ascii bool) error {
	maxval, err := t.number("the largest sample", 1, math.MaxUint16)
	if err != nil {
		return err
	}
	var code func(uint32) uint32
	d.Format, code = sampleFormat(d.Format.Order, uint32(maxval))
	layout, err := s.admit(d)
	if err != nil {
		return err
	}
	whole := maxval == math.MaxUint8 || maxval == math.MaxUint16
	if !whole {
		f.notice("its samples, which run to %d, are read as fractions of that in %v", maxval, d.Format.Type)
	}
	samples := int64(d.Width) * int64(d.Height) * int64(len(components(d.Format)))
	if ascii {
		if err := s.Need(t.offset, 2*samples-1); err != nil {
			return err
		}
		f.Image = allocate(layout)
		err := setCodes(f.Image, code, func() (uint64, error) { return t.number("a sample", 0, maxval) })
		if err != nil {
			return err
		}
		end := t.offset
		switch next := t.next(); {
		case len(next) == 0:
			return nil
		case next[0] >= '0' && next[0] <= '9':
			return fmt.Errorf("there are more than the %d samples that its header says", samples)
		}
		return s.checkTail(f, end)
	}
	word := 1 + int(min(maxval>>8, 1))
	start, err := s.rasterStart(f, t, samples*int64(word))
	if err != nil {
		return err
	}
	f.Image = allocate(layout)
	if !whole {
		return setCodes(f.Image, code, binarySamples(bufio.NewReader(s.From(start)), word, maxval))
	}
	err = s.Fill(f.Image.Bytes(), start)
	raster.SwapBytes(f.Image.Bytes(), word)
	return err
}

func binarySamples(r io.ByteReader, word int, maxval uint64) func() (uint64, error) {
	return func() (n uint64, err error) {
		for range word {
			c, err := r.ReadByte()
			if err != nil {
				return 0, err
			}
			n = n<<8 | uint64(c)
		}
		if n > maxval {
			err = raster.Damagedf("a sample is %d, and should be from 0 to %d", n, maxval)
		}
		return n, err
	}
}

func setCodes(img *image.Image, code func(uint32) uint32, next func() (uint64, error)) error {
	channels, size := len(components(img.Format())), img.Size()
	for i := range size.X * size.Y {
		var codes formats.Codes
		for c := range channels {
			n, err := next()
			if err != nil {
				return fmt.Errorf("pixel (%d, %d): %w", i%size.X, i/size.X, err)
			}
			codes[c] = code(uint32(n))
		}
		img.Layout().Codec().SetCodes(img.Bytes(), i, codes)
	}
	return nil
}

func planNetpbm(img *image.Image, kind Kind) (func(io.Writer) error, error) {
	f := img.Format()
	rows, stored := rowWriter{format: formats.Format{Order: formats.RGB}, pick: reading(f)}, components(f)
	gray := len(stored) == 1
	switch {
	case gray && kind == PPM:
		return nil, errors.New("it has three channels (pgm has one)")
	case gray:
		rows.format.Order, rows.pick = formats.R, gather(f)
	case kind == PGM:
		return nil, errors.New("it has one channel")
	case slices.Contains(stored, 3):
		return nil, errors.New("it has no alpha")
	}
	var magic, last string
	if kind == PFM {
		if f.Type != formats.Float {
			return nil, errors.New("its channels are FLOAT")
		}
		rows.format.Type, rows.bottomUp = formats.Float, true
		magic, last = map[bool]string{true: "Pf", false: "PF"}[gray], "-1.0"
	} else {
		var err error
		rows.format.Type, err = pictureType(f)
		if err != nil {
			return nil, err
		}
		rows.bigEndian = true
		magic, last = map[bool]string{true: "P5", false: "P6"}[gray], fmt.Sprint(firstChannel(rows.format).Max())
	}
	return func(w io.Writer) error {
		if _, err := fmt.Fprintf(w, "%s\n%d %d\n%s\n", magic, img.Size().X, pictureRows(img), last); err != nil {
			return err
		}
		return rows.write(w, img)
	}, nil
}
