package tiff

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/climage/climage/image/imagefile/internal/raster"
)

// stripBytes is about the size of a strip before compression.
const stripBytes = 256 << 10

var sampleFormats = map[raster.Class]int64{raster.Unsigned: 1, raster.Signed: 2, raster.Float: 3}

// A writer lays out a little-endian file: the header, all strips, and then the directories.
type writer struct {
	raster.Array
	flavor
	compression  int64
	rowsPerStrip int
	// counts has the size of each strip of each page, and strips their bytes if they are compressed.
	counts []int64
	strips [][]byte
}

// Check refuses an array that could not be read back.
func Check(s raster.Shape) error {
	if s.Extent(2) > maxPages {
		return fmt.Errorf("it has up to %d pages", maxPages)
	}
	return nil
}

// Write writes an array with a page for each slice. It becomes a BigTIFF if it needs to.
func Write(out io.Writer, a raster.Array, compress bool) error {
	w := newWriter(a, compress)
	if compress {
		if err := w.compress(); err != nil {
			return err
		}
	}
	if w.dataEnd()+int64(a.Extent(2))*int64(len(w.directory(0, 0, 0))) > math.MaxUint32 {
		w.flavor = big
	}
	return w.write(out)
}

func newWriter(a raster.Array, compress bool) *writer {
	rowBytes, height := a.Extent(0)*a.Channels*a.Bytes, a.Extent(1)
	w := &writer{Array: a, flavor: classic, compression: uncompressed, rowsPerStrip: min(max(stripBytes/rowBytes, 1), height)}
	if compress {
		w.compression = deflate
	}
	for range a.Extent(2) {
		for y := 0; y < height; y += w.rowsPerStrip {
			w.counts = append(w.counts, int64(min(w.rowsPerStrip, height-y)*rowBytes))
		}
	}
	return w
}

func (w *writer) compress() error {
	var deflater raster.Deflater
	chunker := &raster.Chunker{Size: int(w.counts[0])}
	chunker.Emit = func(strip []byte) error {
		i := len(w.strips)
		w.strips = append(w.strips, deflater.Deflate(strip))
		w.counts[i] = int64(len(w.strips[i]))
		if i+1 < len(w.counts) {
			chunker.Size = int(w.counts[i+1])
		}
		return nil
	}
	return w.Write(chunker)
}

func (w *writer) dataEnd() int64 { return w.header + sum(w.counts) }

func sum(values []int64) (total int64) {
	for _, v := range values {
		total += v
	}
	return total
}

func appendNumber(b []byte, size, value int64) []byte {
	return binary.LittleEndian.AppendUint64(b, uint64(value))[:len(b)+int(size)]
}

func (w *writer) write(to io.Writer) error {
	// A directory starts at an even offset.
	padding := w.dataEnd() % 2
	at := w.dataEnd() + padding
	header := appendNumber([]byte("II"), 2, int64(w.version))
	if w.flavor == big {
		header = appendNumber(header, 4, big.offset)
	}
	out := bufio.NewWriter(to)
	_, _ = out.Write(appendNumber(header, w.offset, at)) // Flush reports a failure.
	for _, strip := range w.strips {
		_, _ = out.Write(strip)
	}
	if w.strips == nil {
		if err := w.Write(out); err != nil {
			return err
		}
	}
	_, _ = out.Write(make([]byte, padding))
	data := w.header
	for z := range w.Extent(2) {
		directory := w.directory(z, data, at)
		_, _ = out.Write(directory)
		at += int64(len(directory))
		data += sum(w.countsOf(z))
	}
	return out.Flush()
}

func (w *writer) countsOf(z int) []int64 {
	n := len(w.counts) / w.Extent(2)
	return w.counts[z*n:][:n]
}

type field struct {
	tag
	kind   uint64
	values []int64
}

// fields describes the page whose strips start at the offset data, in the order of the tags.
func (w *writer) fields(z int, data int64) []field {
	const unassociatedAlpha, unspecified = 2, 0
	var offsets []int64
	for _, count := range w.countsOf(z) {
		offsets = append(offsets, data)
		data += count
	}
	offsetType := uint64(typeLong)
	if w.flavor == big {
		offsetType = typeLong8
	}
	photometric := int64(blackIsZero)
	if w.Channels >= 3 {
		photometric = rgb
	}
	extra := map[int][]int64{2: {unspecified}, 4: {unassociatedAlpha}}[w.Channels]
	fields := []field{
		{tagWidth, typeLong, []int64{int64(w.Extent(0))}},
		{tagHeight, typeLong, []int64{int64(w.Extent(1))}},
		{tagBitsPerSample, typeShort, slices.Repeat([]int64{8 * int64(w.Bytes)}, w.Channels)},
		{tagCompression, typeShort, []int64{w.compression}},
		{tagPhotometric, typeShort, []int64{photometric}},
		{tagStripOffsets, offsetType, offsets},
		{tagSamplesPerPixel, typeShort, []int64{int64(w.Channels)}},
		{tagRowsPerStrip, typeLong, []int64{int64(w.rowsPerStrip)}},
		{tagStripByteCounts, offsetType, w.countsOf(z)},
		{tagPlanar, typeShort, []int64{1}},
		{tagExtraSamples, typeShort, extra},
		{tagSampleFormat, typeShort, slices.Repeat([]int64{sampleFormats[w.Class]}, w.Channels)},
	}
	return slices.DeleteFunc(fields, func(f field) bool { return f.values == nil })
}

// directory returns the bytes of a page's directory at an offset, with the values that do not fit its entries.
func (w *writer) directory(z int, data, at int64) []byte {
	fields := w.fields(z, data)
	end := at + w.count + int64(len(fields))*w.entrySize() + w.offset
	b := appendNumber(nil, w.count, int64(len(fields)))
	var outside []byte
	for _, f := range fields {
		var value []byte
		for _, v := range f.values {
			value = appendNumber(value, typeSizes[f.kind], v)
		}
		if int64(len(value)) > w.offset {
			place := end + int64(len(outside))
			outside = append(outside, value...)
			value = appendNumber(nil, w.offset, place)
		}
		b = appendNumber(b, 2, int64(f.tag))
		b = appendNumber(b, 2, int64(f.kind))
		b = appendNumber(b, w.offset, int64(len(f.values)))
		b = append(b, value...)
		b = append(b, make([]byte, int(w.offset)-len(value))...)
	}
	next := end + int64(len(outside))
	if z == w.Extent(2)-1 {
		next = 0
	}
	return append(appendNumber(b, w.offset, next), outside...)
}
