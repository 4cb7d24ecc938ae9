// Package exr reads and writes flat OpenEXR images of one part and one level, as arrays of plain numbers.
// It follows "OpenEXR File Layout".
package exr

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

const (
	// Signature starts every file.
	Signature = "\x76\x2F\x31\x01"
	version   = 2

	flagTiled     = 1 << 9
	flagLongNames = 1 << 10
	flagDeep      = 1 << 11
	flagMultipart = 1 << 12

	maxAttributes  = 1 << 16
	maxChannelList = 1 << 20
)

var le = binary.LittleEndian

// pixelTypes has the sample for each of a channel's pixel types.
var pixelTypes = []raster.Sample{{Class: raster.Unsigned, Bytes: 4}, {Class: raster.Float, Bytes: 2}, {Class: raster.Float, Bytes: 4}}

type channel struct {
	name string
	raster.Sample
	// position is its place in a pixel of the array.
	position int
}

// A box includes both corners.
type box struct{ MinX, MinY, MaxX, MaxY int32 }

func (b box) width() int  { return raster.Extent(int64(b.MaxX) - int64(b.MinX) + 1) }
func (b box) height() int { return raster.Extent(int64(b.MaxY) - int64(b.MinY) + 1) }

func (b box) String() string {
	return fmt.Sprintf("%d×%d at (%d, %d)", b.width(), b.height(), b.MinX, b.MinY)
}

type tiling struct {
	Width, Height uint32
	Mode          uint8
}

type header struct {
	// channels are in the order of the file, which is that of their names.
	channels      []channel
	scheme        *scheme
	data, display box
	isTiled       bool
	tiles         tiling
	// end is the offset of the table of chunks.
	end int64
}

// attributeSizes gives the attributes that are read, with the most bytes that each may have.
var attributeSizes = map[string]int64{"channels": maxChannelList, "compression": 1, "dataWindow": 16, "displayWindow": 16, "tiles": 9}

// readAttributes returns the values that bear on reading, and where the header ends.
func readAttributes(s raster.Source, offset int64) (values map[string][]byte, end int64, err error) {
	values = map[string][]byte{}
	r := bufio.NewReaderSize(nil, 1024)
	for range maxAttributes {
		r.Reset(s.From(offset))
		name, err := r.ReadSlice(0)
		if err == nil && len(name) == 1 {
			return values, offset + 1, nil
		}
		key := strings.TrimSuffix(string(name), "\x00")
		typeName, typeErr := r.ReadSlice(0)
		var size [4]byte
		_, sizeErr := io.ReadFull(r, size[:])
		if cmp.Or(err, typeErr, sizeErr) != nil {
			return nil, 0, raster.Damagedf("its header is cut short or damaged at offset %d", offset)
		}
		offset += int64(len(name) + len(typeName) + len(size))
		n := int64(le.Uint32(size[:]))
		if err := s.Need(offset, n); err != nil {
			return nil, 0, err
		}
		if most, wanted := attributeSizes[key]; wanted {
			values[key], err = s.Bytes(offset, min(n, most))
		}
		if err != nil {
			return nil, 0, err
		}
		offset += n
	}
	return nil, 0, fmt.Errorf("its header has more than the limit of %d attributes", maxAttributes)
}

func checkVersion(field uint32) error {
	const number = 0xFF
	switch {
	case field&number != version || field&^(number|flagTiled|flagLongNames|flagDeep|flagMultipart) != 0:
		return fmt.Errorf("its OpenEXR version field is %#x, and only version %d can be read", field, version)
	case field&flagDeep != 0:
		return errors.New("a deep OpenEXR file has no OpenCL form; OpenImageIO flattens it: oiiotool FILE --flatten -o NEW.exr")
	case field&flagMultipart != 0:
		return errors.New("a multi-part OpenEXR file cannot be read; OpenImageIO picks a part: oiiotool FILE --subimage 0 -o NEW.exr")
	}
	return nil
}

func readHeader(s raster.Source) (*header, error) {
	start, err := s.Bytes(0, 8)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(le.Uint32(start[4:])); err != nil {
		return nil, err
	}
	h := &header{isTiled: le.Uint32(start[4:])&flagTiled != 0}
	values, end, err := readAttributes(s, int64(len(start)))
	if err != nil {
		return nil, err
	}
	h.end = end
	var compression uint8
	err = cmp.Or(decode(values, "compression", &compression), decode(values, "dataWindow", &h.data), decode(values, "displayWindow", &h.display))
	if err == nil && h.isTiled {
		err = decode(values, "tiles", &h.tiles)
	}
	if err == nil {
		h.scheme, err = schemeOf(compression)
	}
	if err == nil {
		h.channels, err = parseChannels(values["channels"])
	}
	return h, cmp.Or(err, h.checkGeometry())
}

func decode[T uint8 | box | tiling](values map[string][]byte, name string, into *T) error {
	if _, err := binary.Decode(values[name], le, into); err != nil {
		return raster.Damagedf("its header lacks the attribute %s", name)
	}
	return nil
}

func (h *header) checkGeometry() error {
	const levelMode = 0x0F
	switch {
	case h.data.MaxX < h.data.MinX || h.data.MaxY < h.data.MinY:
		return raster.Damagedf("its data window is empty")
	case h.isTiled && (h.tiles.Width == 0 || h.tiles.Height == 0):
		return raster.Damagedf("its tiles are %d×%d", h.tiles.Width, h.tiles.Height)
	case h.tiles.Mode&levelMode != 0:
		return errors.New("an OpenEXR file with mip or rip levels cannot be read; OpenImageIO keeps the first: oiiotool FILE --unmip -o NEW.exr")
	}
	return nil
}

// channelRecord follows a channel's name in the list.
type channelRecord struct {
	Type                 uint32
	_                    [4]byte
	XSampling, YSampling uint32
}

func parseChannels(list []byte) (channels []channel, err error) {
	const most = 4
	var names []string
	for len(list) == 0 || list[0] != 0 {
		name, rest, _ := bytes.Cut(list, []byte{0})
		var record channelRecord
		n, err := binary.Decode(rest, le, &record)
		switch {
		case err != nil || record.Type >= uint32(len(pixelTypes)):
			return nil, raster.Damagedf("its list of channels is damaged")
		case record.XSampling != 1 || record.YSampling != 1:
			return nil, fmt.Errorf("an OpenEXR file with a subsampled channel, %s, has no OpenCL form; "+
				"OpenCV converts luminance and chroma: imwrite(NEW, imread(FILE, IMREAD_UNCHANGED))", text.Quote(string(name)))
		}
		channels = append(channels, channel{name: string(name), Sample: pixelTypes[record.Type]})
		names = append(names, string(name))
		list = rest[n:]
	}
	switch {
	case len(channels) == 0:
		return nil, raster.Damagedf("it has no channel")
	case len(channels) > most:
		return nil, fmt.Errorf("an OpenEXR file with %d channels, %s, has no OpenCL form; OpenImageIO picks up to %d: oiiotool FILE --ch R,G,B,A -o NEW.exr",
			len(channels), text.Quote(strings.Join(names, ", ")), most)
	case slices.ContainsFunc(channels, func(c channel) bool { return c.Class != channels[0].Class }):
		return nil, errors.New("an OpenEXR file with both integer and float channels has no OpenCL form; OpenImageIO picks some: oiiotool FILE --ch R,G,B -o NEW.exr")
	}
	for i := range channels {
		for j := range channels {
			if cmp.Or(compareChannels(channels[j].name, channels[i].name), j-i) < 0 {
				channels[i].position++
			}
		}
	}
	return channels, nil
}

// compareChannels orders channels by layer, and within one as colors and vectors are written: R, G, B, A and X, Y, Z.
func compareChannels(a, b string) int {
	split := func(name string) (layer string, rank int) {
		dot := strings.LastIndex(name, ".") + 1
		for rank, spellings := range []string{"r red", "g green", "b blue", "x", "y", "a alpha", "z"} {
			if slices.Contains(strings.Fields(spellings), strings.ToLower(name[dot:])) {
				return name[:dot], rank
			}
		}
		return name[:dot], len(name) + 1<<8 // Of two numbered channels, the shorter comes first.
	}
	layerA, rankA := split(a)
	layerB, rankB := split(b)
	return cmp.Or(strings.Compare(layerA, layerB), rankA-rankB)
}
