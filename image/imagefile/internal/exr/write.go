package exr

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/climage/climage/image/imagefile/internal/raster"
)

// channelNames has the names for so many channels, in the order of a pixel.
var channelNames = [][]string{1: {"Y"}, 2: {"R", "G"}, 3: {"R", "G", "B"}, 4: {"R", "G", "B", "A"}}

// Check refuses an array that a file cannot hold.
func Check(s raster.Shape) error {
	switch {
	case !slices.Contains(pixelTypes, s.Sample):
		return errors.New("its channels are HALF_FLOAT, FLOAT or UNSIGNED_INT32")
	case s.Extent(2) > 1:
		return errors.New("it has one slice")
	case raster.Product(s.Extent(0), s.Channels, s.Bytes, schemes[zip].lines) > math.MaxInt32:
		return errors.New("its blocks of lines take up to 2 GiB")
	}
	return nil
}

// Write writes an array as scan lines, with ZIP compression or none.
func Write(to io.Writer, a raster.Array, compress bool) error {
	compression := uint8(uncompressed)
	if compress {
		compression = zip
	}
	lines, pixel := schemes[compression].lines, a.Channels*a.Bytes
	// The table of offsets comes before the chunks, so they wait in memory.
	var chunks [][]byte
	var deflater raster.Deflater
	chunker := &raster.Chunker{Size: lines * a.Extent(0) * pixel, Emit: func(rows []byte) error {
		stored := separate(rows, a.Shape)
		if compress {
			predict(rows, stored)
			if small := deflater.Deflate(rows); len(small) < len(stored) {
				stored = small
			}
		}
		chunks = append(chunks, stored)
		return nil
	}}
	if err := errors.Join(a.Write(chunker), chunker.Flush()); err != nil {
		return err
	}
	const label = 8
	head := appendHeader(nil, a.Shape, compression)
	offset := uint64(len(head) + 8*len(chunks))
	for _, stored := range chunks {
		head = le.AppendUint64(head, offset)
		offset += label + uint64(len(stored))
	}
	out := bufio.NewWriter(to)
	_, _ = out.Write(head) // Flush reports a failure.
	for i, stored := range chunks {
		_, _ = out.Write(le.AppendUint32(le.AppendUint32(nil, uint32(i*lines)), uint32(len(stored))))
		_, _ = out.Write(stored)
	}
	return out.Flush()
}

// separate puts each row's channels one after another. By name, they come in the reverse of a pixel's order.
func separate(rows []byte, s raster.Shape) []byte {
	lines, pixel := make([]byte, 0, len(rows)), s.Channels*s.Bytes
	for row := range slices.Chunk(rows, s.Extent(0)*pixel) {
		for position := s.Channels - 1; position >= 0; position-- {
			for at := position * s.Bytes; at < len(row); at += pixel {
				lines = append(lines, row[at:at+s.Bytes]...)
			}
		}
	}
	return lines
}

func encoded[T box | channelRecord | float32 | [2]float32](value T) []byte {
	b, _ := binary.Append(nil, le, value) // These types have a fixed size.
	return b
}

func appendHeader(b []byte, s raster.Shape, compression uint8) []byte {
	var channels []byte
	for _, name := range slices.Backward(channelNames[s.Channels]) {
		channels = append(channels, name+"\x00"...)
		channels = append(channels, encoded(channelRecord{Type: uint32(slices.Index(pixelTypes, s.Sample)), XSampling: 1, YSampling: 1})...)
	}
	const increasingY = 0
	window := encoded(box{MaxX: int32(s.Extent(0) - 1), MaxY: int32(s.Extent(1) - 1)})
	b = le.AppendUint32(append(b, Signature...), version)
	for _, attribute := range []struct {
		name, kind string
		value      []byte
	}{
		{"channels", "chlist", append(channels, 0)},
		{"compression", "compression", []byte{compression}},
		{"dataWindow", "box2i", window},
		{"displayWindow", "box2i", window},
		{"lineOrder", "lineOrder", []byte{increasingY}},
		{"pixelAspectRatio", "float", encoded(float32(1))},
		{"screenWindowCenter", "v2f", encoded([2]float32{})},
		{"screenWindowWidth", "float", encoded(float32(1))},
	} {
		b = append(b, attribute.name+"\x00"+attribute.kind+"\x00"...)
		b = append(le.AppendUint32(b, uint32(len(attribute.value))), attribute.value...)
	}
	return append(b, 0)
}
