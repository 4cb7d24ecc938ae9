package imagefile

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	stdimage "image"
	"image/color"
	"image/png"
	"io"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	// pngHeaderEnd is where the IHDR chunk ends.
	pngHeaderEnd = 33
	maxTag       = 256
)

// pngColors gives each color type's samples in the file, and the order that it is read as.
var pngColors = map[byte]struct {
	samples int64
	order   formats.Order
}{0: {1, formats.Luminance}, 2: {3, formats.RGB}, 3: {1, formats.RGB}, 4: {2, formats.RGBA}, 6: {4, formats.RGBA}}

// pngChunks is what we need to know that package png does not tell.
type pngChunks struct {
	compressed  int64
	transparent bool
	// colors counts the palette's entries.
	colors int
	tag    string
}

func (s *source) scanPNG() (chunks pngChunks, err error) {
	r := bufio.NewReader(s.From(pngHeaderEnd))
	for offset := int64(pngHeaderEnd); ; {
		var head [8]byte
		if _, err := io.ReadFull(r, head[:]); err != nil {
			return chunks, raster.Damagedf("the file is cut short: it has no IEND chunk")
		}
		n := int64(binary.BigEndian.Uint32(head[:]))
		if err := s.Need(offset, n+12); err != nil {
			return chunks, err
		}
		switch string(head[4:]) {
		case "IDAT":
			chunks.compressed += n
		case "PLTE":
			chunks.colors = int(n / 3)
		case "tRNS":
			chunks.transparent = true
		case "tEXt":
			content, _ := r.Peek(int(min(n, maxTag))) // The file is long enough.
			if value, ok := strings.CutPrefix(string(content), tagKey+"\x00"); ok {
				chunks.tag = value
			}
		case "acTL":
			return chunks, errors.New("an animated PNG has no OpenCL form")
		case "IEND":
			return chunks, nil
		}
		offset += n + 12
		if n+4 <= int64(r.Buffered()) {
			_, _ = r.Discard(int(n + 4))
		} else {
			r.Reset(s.From(offset))
		}
	}
}

func (s *source) readPNG() (*File, error) {
	if err := s.Need(0, pngHeaderEnd); err != nil {
		return nil, err
	}
	depth := s.head[24]
	colorType, known := pngColors[s.head[25]]
	if string(s.head[12:16]) == "CgBI" {
		return nil, errors.New("the file is Apple's variant of PNG, which cannot be read; pngcrush -revert-iphone-optimizations converts it")
	}
	intact := crc32.ChecksumIEEE(s.head[12:pngHeaderEnd-4]) == binary.BigEndian.Uint32(s.head[pngHeaderEnd-4:])
	if string(s.head[12:16]) != "IHDR" || !known {
		return nil, raster.Damagedf("the PNG's header is damaged")
	}
	d := image.Descriptor{
		Type: image.Type2D, Format: formats.Format{Order: colorType.order, Type: formats.UnormInt8},
		Width: raster.Extent(binary.BigEndian.Uint32(s.head[16:])), Height: raster.Extent(binary.BigEndian.Uint32(s.head[20:])),
	}
	if depth == 16 {
		d.Format.Type = formats.UnormInt16
	}
	chunks, scanErr := s.scanPNG()
	if chunks.transparent {
		d.Format.Order = formats.RGBA
	}
	_, err := s.admit(d)
	switch {
	case err != nil && !intact:
		return nil, raster.Damagedf("the PNG's header fails its checksum, and says that %w", err)
	case err != nil || scanErr != nil:
		return nil, cmp.Or(err, scanErr)
	}
	least := int64(d.Width) * int64(d.Height) / 8 * colorType.samples * int64(min(depth, 16))
	if least/raster.MaxDeflateRatio > chunks.compressed {
		return nil, raster.Damagedf("the file is cut short: %d compressed bytes cannot hold %v", chunks.compressed, d)
	}
	decoded, err := png.Decode(bufio.NewReaderSize(s.From(0), 64<<10))
	if _, unsupported := errors.AsType[png.UnsupportedError](err); unsupported && intact {
		return nil, err
	} else if err != nil {
		return nil, raster.Damaged(err)
	}
	img, err := fromPNG(decoded, d, chunks.colors)
	if err != nil {
		return nil, err
	}
	return applyPNGTag(img, chunks.tag)
}

// fromPNG takes over the decoder's pixels. They never pass through color.Color's RGBA, which premultiplies.
func fromPNG(decoded stdimage.Image, d image.Descriptor, colors int) (*image.Image, error) {
	var pix []byte
	switch m := decoded.(type) {
	case *stdimage.Gray:
		pix = m.Pix
	case *stdimage.Gray16:
		pix = m.Pix
	case *stdimage.NRGBA:
		pix = m.Pix
	case *stdimage.NRGBA64:
		pix = m.Pix
	case *stdimage.RGBA:
		pix = dropAlpha(m.Pix, 1)
	case *stdimage.RGBA64:
		pix = dropAlpha(m.Pix, 2)
	case *stdimage.Paletted:
		if index := int(slices.Max(m.Pix)); index >= colors {
			return nil, raster.Damagedf("a pixel has index %d, in a palette of %d colors", index, colors)
		}
		pix = lookUp(m, d.Format.ElementSize())
	}
	if d.Format.Type == formats.UnormInt16 {
		raster.SwapBytes(pix, 2)
	}
	return image.Wrap(d, pix)
}

func dropAlpha(pix []byte, word int) []byte {
	kept := pix[:0]
	for i := 0; i < len(pix); i += 4 * word {
		kept = append(kept, pix[i:i+3*word]...)
	}
	return kept
}

func lookUp(m *stdimage.Paletted, channels int) []byte {
	var table [256][4]byte
	for i, entry := range m.Palette {
		c := color.NRGBAModel.Convert(entry).(color.NRGBA) // An entry with alpha is an NRGBA already.
		table[i] = [4]byte{c.R, c.G, c.B, c.A}
	}
	pix := make([]byte, 0, len(m.Pix)*channels)
	for _, index := range m.Pix {
		pix = append(pix, table[index][:channels]...)
	}
	return pix
}

// pngFormat returns the format of the PNG that holds f, and how f's components go into it.
func pngFormat(f formats.Format) (formats.Format, swizzle, error) {
	channelType, err := pictureType(f)
	switch stored := components(f); {
	case len(stored) == 1:
		return formats.Format{Order: formats.Luminance, Type: channelType}, gather(f), err
	case slices.Contains(stored, 3):
		return formats.Format{Order: formats.RGBA, Type: channelType}, reading(f), err
	}
	return formats.Format{Order: formats.RGB, Type: channelType}, reading(f), err
}

func applyPNGTag(img *image.Image, text string) (*File, error) {
	t, err := parseTag(text)
	if err != nil {
		return nil, err
	}
	untagged := &File{Image: img, Kind: PNG, GuessedType: true, GuessedFormat: true}
	if t == (tag{}) {
		return untagged, nil
	}
	stored, pick, unfit := pngFormat(t.format)
	typed := retype(img, t.imageType)
	if fits := unfit == nil && stored == img.Format() && typed != nil; !fits || !zeroWherePicked(img, pick) {
		untagged.notice("its tag says %s %v, which no longer fits it and is ignored", t.imageType.Short(), t.format)
		return untagged, nil
	}
	back := identity
	if stored.Order == formats.Luminance {
		back = scatter(t.format)
	}
	img, err = recode(typed, t.format, back, true)
	return &File{Image: img, Kind: PNG}, err
}

// zeroWherePicked reports whether the channels that were written as zeros still are, so that they can be dropped.
func zeroWherePicked(img *image.Image, pick swizzle) bool {
	pix, element := img.Bytes(), img.Format().ElementSize()
	for _, ch := range img.Layout().Codec().Channels() {
		for i := ch.Offset / 8; pick[ch.Component] == pickZero && i < len(pix); i += element {
			if pix[i] != 0 || pix[i+ch.Bits/8-1] != 0 {
				return false
			}
		}
	}
	return true
}
