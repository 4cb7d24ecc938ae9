package imagefile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

const (
	ktxSignature  = "\xABKTX 20\xBB\r\n\x1A\n"
	ktxHeaderSize = 80
	ktxLevelSize  = 24
	maxKeyValues  = 16 << 20
)

type ktxHeader struct {
	Signature                                  [12]byte
	Format, TypeSize                           uint32
	Width, Height, Depth                       uint32
	Layers, Faces, Levels                      uint32
	Scheme                                     Compression
	DFDOffset, DFDLength, KVDOffset, KVDLength uint32
	SGDOffset, SGDLength                       uint64
}

type ktxLevel struct{ Offset, Length, Uncompressed int64 }

func (s *source) unmarshal(offset int64, into any) error {
	b, err := s.Bytes(offset, int64(binary.Size(into)))
	if err == nil {
		_, err = binary.Decode(b, le, into)
	}
	return err
}

func (s *source) readKTX2() (*File, error) {
	var h ktxHeader
	if err := s.unmarshal(0, &h); err != nil {
		return nil, err
	}
	switch h.Scheme {
	case Uncompressed, Zstd, Zlib:
	case 1:
		return nil, errors.New("BasisLZ supercompression has no OpenCL form")
	default:
		return nil, fmt.Errorf("supercompression scheme %d cannot be read: zstd and zlib can", h.Scheme)
	}
	keys, err := s.keyValues(&h)
	if err != nil {
		return nil, err
	}
	r, err := interpretKTX(&h, keys)
	if err != nil {
		return nil, err
	}
	final := r.stored
	final.Format = r.format
	if _, err := s.admit(final); err != nil {
		return nil, err
	}
	f := &File{Kind: KTX2}
	f.Image, err = s.readLevels(h.Scheme, r.stored)
	if err != nil {
		return nil, err
	}
	if orientation := keys["KTXorientation"]; strings.ContainsAny(orientation, "lu") {
		f.notice("its orientation, %s, is not applied: texels keep their stored coordinates", text.Quote(orientation))
	}
	if firstChannel(r.format).Bits < firstChannel(r.stored.Format).Bits {
		f.Image, err = asCodes(f.Image, r.format, r.pick, true)
	} else {
		f.Image, err = recode(f.Image, r.format, r.pick, true)
	}
	return f, err
}

// keyValues returns the metadata that bears on reading.
func (s *source) keyValues(h *ktxHeader) (map[string]string, error) {
	if h.KVDLength > maxKeyValues {
		return nil, fmt.Errorf("it has %d bytes of metadata, more than the limit of %d", h.KVDLength, maxKeyValues)
	}
	if err := s.Need(int64(h.DFDOffset), int64(h.DFDLength)); err != nil {
		return nil, err
	}
	b, err := s.Bytes(int64(h.KVDOffset), int64(h.KVDLength))
	keys := map[string]string{}
	for err == nil && len(b) >= 4 {
		n := raster.Extent(le.Uint32(b))
		if n > len(b)-4 {
			return nil, raster.Damagedf("its key/value data is damaged")
		}
		key, value, _ := bytes.Cut(b[4:4+n], []byte{0})
		if name := string(key); name == tagKey || name == "KTXswizzle" || name == "KTXorientation" {
			keys[name] = string(bytes.TrimRight(value, "\x00"))
		}
		b = b[min(4+(n+3)&^3, len(b)):]
	}
	return keys, err
}

// A ktxReading is how the levels are stored, and how their codes become those of the image.
type ktxReading struct {
	stored image.Descriptor
	format formats.Format
	pick   swizzle
}

func interpretKTX(h *ktxHeader, keys map[string]string) (r ktxReading, err error) {
	r.stored, err = h.descriptor()
	if err != nil {
		return r, err
	}
	t, err := parseTag(keys[tagKey])
	if err != nil {
		return r, err
	}
	if t.imageType == image.Type1DBuffer && r.stored.Type == image.Type1D {
		r.stored.Type = t.imageType
	}
	// The tag, or else a swizzle such as "rrr1", may name a format that Vulkan lacks.
	letters := keys["KTXswizzle"]
	candidates := []formats.Format{t.format}
	if letters != "" {
		candidates = append(candidates, formats.All()...)
	}
	for _, f := range candidates {
		if f == (formats.Format{}) {
			continue
		}
		if c := carrierOf(f, r.stored.Type); c.number == h.Format && c.swizzle == letters {
			r.stored.Format, r.format, r.pick = c.layout, f, c.back
			return r, nil
		}
	}
	i := slices.IndexFunc(vkFormats, func(v vkFormat) bool { return v.number == h.Format && !v.padded })
	if i < 0 {
		return r, fmt.Errorf("%s has no OpenCL form", vkName(h.Format))
	}
	r.stored.Format = vkFormats[i].layout
	r.format, r.pick, err = swizzled(vkFormats[i], letters)
	return r, err
}

// swizzled returns a format that holds what sampling through a swizzle gives.
func swizzled(v vkFormat, letters string) (formats.Format, swizzle, error) {
	read := reading(v.layout)
	if v.swapped {
		read[0], read[2] = read[2], read[0]
	}
	if letters == "" || isDepth(v.layout) {
		return v.layout, read, nil
	}
	if len(letters) != 4 || strings.Trim(letters, swizzleLetters) != "" {
		return v.layout, read, fmt.Errorf("KTXswizzle is %s, and should be four of %s", text.Quote(letters), swizzleLetters)
	}
	var pick swizzle
	for i := range pick {
		pick[i] = strings.IndexByte(swizzleLetters, letters[i])
		if pick[i] < pickZero {
			pick[i] = read[pick[i]]
		}
	}
	to := formats.Format{Order: formats.RGBA, Type: v.layout.Type}
	if pick == read {
		return v.layout, pick, nil
	}
	// Codes keep their meaning only between channels of one encoding and width.
	moved := slices.Contains(pick[:3], 3) || pick[3] < 3
	srgb := firstChannel(v.layout).Encoding == formats.EncodingSRGB
	if srgb {
		to.Order = formats.SRGBA
	}
	if to.Validate() != nil || srgb && moved {
		return to, pick, fmt.Errorf("%s with KTXswizzle %s has no OpenCL form", vkName(v.number), letters)
	}
	return to, pick, nil
}

func isDepth(f formats.Format) bool {
	return f.Order == formats.Depth || f.Order == formats.DepthStencil
}

func (h *ktxHeader) descriptor() (image.Descriptor, error) {
	d := image.Descriptor{
		Width: raster.Extent(h.Width), Height: raster.Extent(h.Height), Depth: raster.Extent(h.Depth),
		ArraySize: raster.Extent(h.Layers), MipLevels: raster.Extent(h.Levels),
	}
	d.Type = impliedType(d)
	switch {
	case h.Depth != 0 && h.Layers != 0:
		return d, errors.New("an array of 3D images has no OpenCL form")
	case h.Faces == image.Faces && d.Type == image.Type2D:
		d.Type = image.TypeCube
	case h.Faces == image.Faces && d.Type == image.Type2DArray:
		d.Type = image.TypeCubeArray
	case h.Faces != 1:
		return d, fmt.Errorf("a %s image cannot have %d faces", d.Type.Short(), h.Faces)
	}
	return d, nil
}

func (s *source) readLevels(scheme Compression, d image.Descriptor) (*image.Image, error) {
	layout, err := s.admit(d)
	if err != nil {
		return nil, err
	}
	index := make([]ktxLevel, layout.Levels())
	if err := s.unmarshal(ktxHeaderSize, index); err != nil {
		return nil, err
	}
	ratio := map[Compression]int64{Uncompressed: 1, Zlib: raster.MaxDeflateRatio, Zstd: raster.MaxZstdRatio}[scheme]
	for i, entry := range index {
		level := layout.Level(i)
		size := int64(level.SlicePitch * level.Size.Z)
		if entry.Uncompressed != size || scheme == Uncompressed && entry.Length != size {
			return nil, raster.Damagedf("level %d has %d bytes, but that of %v takes %d", i, uint64(entry.Uncompressed), d, size)
		}
		if err := s.Need(entry.Offset, entry.Length); err != nil {
			return nil, fmt.Errorf("level %d: %w", i, err)
		}
		if entry.Offset < int64(ktxHeaderSize+ktxLevelSize*len(index)) || size/ratio > entry.Length {
			return nil, raster.Damagedf("level %d: %d bytes at offset %d cannot hold its %d", i, entry.Length, entry.Offset, size)
		}
	}
	img := allocate(layout)
	for i, entry := range index {
		data := img.Bytes()[layout.Level(i).Offset:][:entry.Uncompressed]
		if scheme == Uncompressed {
			err = s.Fill(data, entry.Offset)
		} else {
			err = inflate(data, bufio.NewReaderSize(io.NewSectionReader(s.Data, entry.Offset, entry.Length), 64<<10), scheme)
		}
		if err != nil {
			return nil, fmt.Errorf("level %d: %w", i, err)
		}
	}
	return img, nil
}

// inflate fills data from a stream that must end there.
func inflate(data []byte, compressed io.Reader, scheme Compression) (err error) {
	var r io.ReadCloser
	if scheme == Zlib {
		r, err = zlib.NewReader(compressed)
	} else {
		var decoder *zstd.Decoder
		decoder, err = zstd.NewReader(compressed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(uint64(max(len(data), raster.ZstdWindow))))
		r = decoder.IOReadCloser()
	}
	if err != nil {
		return raster.Damaged(err)
	}
	defer func() { _ = r.Close() }()
	err = raster.ReadAll(data, r)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return fmt.Errorf("its zstd window is larger than the %d MiB that can be read", raster.ZstdWindow>>20)
	}
	return err
}
