package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// carrierOf is [carrierFor], but that KTX2 allows no depth format in 3D.
func carrierOf(f formats.Format, t image.Type) carrier {
	if f.Order == formats.Depth && t == image.Type3D {
		f.Order = formats.R
	}
	return carrierFor(f)
}

func planKTX2(img *image.Image, scheme Compression) (func(io.Writer) error, error) {
	d := img.Descriptor()
	if scheme != Uncompressed && scheme != Zstd && scheme != Zlib {
		return nil, fmt.Errorf("%d is not a compression scheme that can be written", scheme)
	}
	if d.Format.Order == formats.DepthStencil && d.Type == image.Type3D {
		return nil, errors.New("ktx2 cannot hold a 3D image with a stencil; raw can")
	}
	k := &ktxWriter{img: img, scheme: scheme, carrier: carrierOf(d.Format, d.Type)}
	return k.write, nil
}

type ktxWriter struct {
	carrier
	img    *image.Image
	scheme Compression
}

func (k *ktxWriter) write(w io.Writer) error {
	levels := k.img.Layout().Levels()
	dfd, kvd := k.descriptor(), k.keyValues()
	h := k.header(len(dfd), len(kvd))

	// The smallest level comes first. The index needs compressed lengths, so those levels wait in memory.
	index, packed := make([]ktxLevel, levels), make([]bytes.Buffer, levels)
	start := int64(h.KVDOffset + h.KVDLength)
	offset, element := start, int64(k.layout.ElementSize())
	for i := levels - 1; i >= 0; i-- {
		size := k.img.Layout().Level(i).Size
		n := int64(size.X) * int64(size.Y) * int64(size.Z) * element
		for k.scheme == Uncompressed && (offset%4 != 0 || offset%element != 0) {
			offset++
		}
		index[i] = ktxLevel{Offset: offset, Length: n, Uncompressed: n}
		if k.scheme != Uncompressed {
			if err := k.compress(&packed[i], i, n); err != nil {
				return err
			}
			index[i].Length = int64(packed[i].Len())
		}
		offset += index[i].Length
	}

	head, _ := binary.Append(nil, le, h) // Both types have a fixed size.
	head, _ = binary.Append(head, le, index)
	_, err := w.Write(slices.Concat(head, dfd, kvd))
	for i := levels - 1; i >= 0 && err == nil; i-- {
		if k.scheme != Uncompressed {
			_, err = packed[i].WriteTo(w)
		} else {
			_, err = w.Write(make([]byte, index[i].Offset-start))
			if err == nil {
				err = k.level(w, i)
			}
		}
		start = index[i].Offset + index[i].Length
	}
	return err
}

func (k *ktxWriter) header(dfdLength, kvdLength int) *ktxHeader {
	d := k.img.Descriptor()
	h := &ktxHeader{
		Signature: [12]byte([]byte(ktxSignature)), Format: k.number, TypeSize: uint32(k.typeSize()),
		Width: uint32(d.Width), Height: uint32(d.Height), Depth: uint32(d.Depth),
		Layers: uint32(d.ArraySize), Faces: 1, Levels: uint32(k.img.Layout().Levels()), Scheme: k.scheme,
		DFDLength: uint32(dfdLength), KVDLength: uint32(kvdLength),
	}
	if d.Type.IsCube() {
		h.Faces = image.Faces
	}
	h.DFDOffset = ktxHeaderSize + ktxLevelSize*h.Levels
	h.KVDOffset = h.DFDOffset + h.DFDLength
	return h
}

// typeSize is the size of the words that a big-endian machine would swap.
func (k *ktxWriter) typeSize() int {
	switch k.layout.Type {
	case formats.UnormShort565, formats.UnormShort555, formats.UnormInt101010, formats.UnormIntA2101010, formats.UnormInt24:
		return k.layout.ElementSize()
	}
	return (firstChannel(k.layout).Bits + 7) / 8
}

func (k *ktxWriter) level(w io.Writer, i int) error {
	level, _ := k.img.Level(i) // The level exists.
	return rowWriter{format: k.layout, pick: k.pick}.write(w, level)
}

func (k *ktxWriter) compress(packed *bytes.Buffer, level int, size int64) error {
	var w io.WriteCloser = zlib.NewWriter(packed)
	if k.scheme == Zstd {
		encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true))
		if err != nil {
			return err
		}
		encoder.ResetContentSize(packed, size)
		w = encoder
	}
	return errors.Join(k.level(w, level), w.Close())
}

// keyValues returns the metadata, sorted by key.
func (k *ktxWriter) keyValues() (kvd []byte) {
	for _, pair := range [][2]string{{"KTXswizzle", k.swizzle}, {"KTXwriter", "climage"}, {tagKey, tagOf(k.img)}} {
		if entry := pair[0] + "\x00" + pair[1] + "\x00"; pair[1] != "" {
			kvd = append(le.AppendUint32(kvd, uint32(len(entry))), entry...)
			kvd = append(kvd, make([]byte, -len(kvd)&3)...)
		}
	}
	return kvd
}

// Numbers from the Khronos Data Format Specification.
const (
	dfdVersion     = 2
	modelRGBSDA    = 1
	primariesBT709 = 1
	transferLinear = 1
	transferSRGB   = 2

	channelStencil = 13
	channelDepth   = 14
	channelAlpha   = 15
	sampleLinear   = 0x10
	sampleSigned   = 0x40
	sampleFloat    = 0x80
)

// descriptor returns the data format descriptor: one basic block, with its samples from the lowest bit up.
func (k *ktxWriter) descriptor() []byte {
	samples := k.samples()
	primaries, transfer := byte(primariesBT709), byte(transferLinear)
	if k.layout.Class() != formats.ClassFloat || isDepth(k.layout) {
		primaries, transfer = 0, 0
	} else if firstChannel(k.layout).Encoding == formats.EncodingSRGB {
		transfer = transferSRGB
	}
	block := 24 + 16*len(samples)
	b := le.AppendUint32(nil, uint32(4+block))
	b = le.AppendUint32(b, 0) // Khronos's basic type.
	b = le.AppendUint16(le.AppendUint16(b, dfdVersion), uint16(block))
	b = append(b, modelRGBSDA, primaries, transfer, 0)
	b = le.AppendUint32(b, 0) // A block is one texel.
	b = le.AppendUint64(b, uint64(k.layout.ElementSize()))
	for _, ch := range samples {
		qualifiers, lower, upper := sampleRange(ch)
		if ch.Component == channelAlpha && transfer == transferSRGB {
			qualifiers |= sampleLinear
		}
		b = append(le.AppendUint16(b, uint16(ch.Offset)), byte(ch.Bits-1), byte(ch.Component)|qualifiers, 0, 0, 0, 0)
		b = le.AppendUint32(le.AppendUint32(b, lower), upper)
	}
	return b
}

// samples returns the channels that Vulkan sees, with the descriptor's channel numbers for components.
func (k *ktxWriter) samples() []formats.Channel {
	samples := codecOf(k.layout).Channels()
	for i, ch := range samples {
		if isDepth(k.layout) {
			samples[i].Component = channelDepth
		} else if ch.Component == 3 {
			samples[i].Component = channelAlpha
		}
	}
	if used := 3 * samples[0].Bits; k.padded {
		samples = append(samples, formats.Channel{Component: channelAlpha, Encoding: formats.EncodingUnorm, Offset: used, Bits: 8*k.layout.ElementSize() - used})
	}
	if k.layout.Order == formats.DepthStencil {
		stencil := formats.Channel{Component: channelStencil, Encoding: formats.EncodingUnsigned, Bits: 8}
		if k.layout.Type == formats.Float {
			stencil.Offset = 32
		}
		samples = append(samples, stencil)
	}
	slices.SortFunc(samples, func(a, b formats.Channel) int { return a.Offset - b.Offset })
	return samples
}

// sampleRange returns the codes that stand for 1, and for −1 or 0.
func sampleRange(ch formats.Channel) (qualifiers byte, lower, upper uint32) {
	switch ch.Encoding {
	case formats.EncodingHalf, formats.EncodingFloat:
		return sampleFloat | sampleSigned, math.Float32bits(-1), math.Float32bits(1)
	case formats.EncodingSnorm:
		return sampleSigned, -ch.Max(), ch.Max()
	case formats.EncodingSigned:
		return sampleSigned, math.MaxUint32, 1
	case formats.EncodingUnsigned:
		return 0, 0, 1
	}
	return 0, 0, ch.Max()
}
