// Package tiff reads and writes TIFF and BigTIFF files as arrays of plain numbers. Pages are the slices of a volume.
// It follows TIFF 6.0 and Adobe's Technical Note 3, on floats.
package tiff

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/climage/climage/image/imagefile/internal/raster"
)

// A tag names a field of a directory.
type tag uint16

const (
	tagSubfileType     tag = 254
	tagWidth           tag = 256
	tagHeight          tag = 257
	tagBitsPerSample   tag = 258
	tagCompression     tag = 259
	tagPhotometric     tag = 262
	tagFillOrder       tag = 266
	tagDescription     tag = 270
	tagStripOffsets    tag = 273
	tagOrientation     tag = 274
	tagSamplesPerPixel tag = 277
	tagRowsPerStrip    tag = 278
	tagStripByteCounts tag = 279
	tagPlanar          tag = 284
	tagPredictor       tag = 317
	tagColorMap        tag = 320
	tagTileWidth       tag = 322
	tagTileHeight      tag = 323
	tagTileOffsets     tag = 324
	tagTileByteCounts  tag = 325
	tagSubDirectories  tag = 330
	tagExtraSamples    tag = 338
	tagSampleFormat    tag = 339
	tagImageDepth      tag = 32997
)

// The types of field that hold whole numbers or text.
const (
	typeByte  = 1
	typeASCII = 2
	typeShort = 3
	typeLong  = 4
	typeLong8 = 16
)

// typeSizes has signed types too, which some writers use for sizes.
var typeSizes = map[uint64]int64{typeByte: 1, typeASCII: 1, typeShort: 2, typeLong: 4, typeLong8: 8, 6: 1, 7: 1, 8: 2, 9: 4, 17: 8}

// A flavor gives the sizes in which TIFF and BigTIFF differ.
type flavor struct {
	version uint16
	// header is the size of the file's header, which ends in an offset. count is that of a directory's count.
	header, offset, count int64
}

var (
	classic = flavor{version: 42, header: 8, offset: 4, count: 2}
	big     = flavor{version: 43, header: 16, offset: 8, count: 8}
)

// entrySize adds up a tag, a type, a count and a value.
func (f flavor) entrySize() int64 { return 4 + 2*f.offset }

// A file is one that is being read.
type file struct {
	raster.Source
	flavor
	bigEndian bool
	// allowance is how many more bytes of directories may be read. Those that overlap could take for ever.
	allowance int64
}

func (f *file) number(b []byte) uint64 {
	var word [8]byte
	copy(word[:], b)
	if f.bigEndian {
		slices.Reverse(word[:len(b)])
	}
	return binary.LittleEndian.Uint64(word[:])
}

func (f *file) metadata(offset, n int64) ([]byte, error) {
	if err := f.Need(offset, n); err != nil {
		return nil, err
	}
	f.allowance -= n
	if f.allowance < 0 {
		return nil, raster.Damagedf("its directories overlap")
	}
	return f.Bytes(offset, n)
}

// openFile reads the header, and returns the offset of the first directory.
func openFile(s raster.Source) (f *file, first int64, err error) {
	start, err := s.Bytes(0, 4)
	if err != nil {
		return nil, 0, err
	}
	f = &file{Source: s, flavor: classic, bigEndian: start[0] == 'M', allowance: 2*s.Size + 1<<20}
	if f.number(start[2:]) == uint64(big.version) {
		f.flavor = big
	}
	header, err := s.Bytes(0, f.header)
	if err != nil {
		return nil, 0, err
	}
	return f, int64(f.number(header[f.header-f.offset:])), nil
}

// A directory describes one page. Its methods note the first fault, and return zero values after it.
type directory struct {
	*file
	entries []byte
	next    int64
	err     error
}

func (f *file) directoryAt(offset int64) (*directory, error) {
	count, err := f.metadata(offset, f.count)
	if err != nil {
		return nil, err
	}
	size := raster.Product(raster.Extent(f.number(count)), int(f.entrySize()))
	body, err := f.metadata(offset+f.count, size+f.offset)
	if err != nil {
		return nil, err
	}
	return &directory{file: f, entries: body[:size], next: int64(f.number(body[size:]))}, nil
}

// entry returns a field's type, count and value, or nil.
func (d *directory) entry(t tag) []byte {
	for entry := range slices.Chunk(d.entries, int(d.entrySize())) {
		if tag(d.number(entry[:2])) == t {
			return entry[2:]
		}
	}
	return nil
}

func (d *directory) has(t tag) bool { return d.entry(t) != nil }

// content returns the bytes of up to so many of a field's values, and the size of each.
func (d *directory) content(t tag, most int) (content []byte, size int) {
	entry := d.entry(t)
	if entry == nil || d.err != nil {
		return nil, 1
	}
	each, known := typeSizes[d.number(entry[:2])]
	if !known {
		d.err = raster.Damagedf("tag %d has type %d, which holds no whole numbers", t, d.number(entry[:2]))
		return nil, 1
	}
	count := int64(raster.Extent(d.number(entry[2 : 2+d.offset])))
	wanted, value := each*min(count, int64(most)), entry[2+d.offset:]
	if each*count <= d.offset {
		return value[:wanted], int(each)
	}
	content, err := d.metadata(int64(d.number(value)), wanted)
	if err != nil {
		d.err = fmt.Errorf("tag %d: %w", t, err)
	}
	return content, int(each)
}

// list returns up to so many of a field's numbers.
func (d *directory) list(t tag, most int) []int64 {
	content, size := d.content(t, most)
	values := make([]int64, 0, len(content)/size)
	for b := range slices.Chunk(content, size) {
		values = append(values, int64(d.number(b)))
	}
	return values
}

// value returns a field's first number, or the default.
func (d *directory) value(t tag, fallback int) int {
	values := d.list(t, 1)
	if len(values) == 0 {
		return fallback
	}
	return raster.Extent(uint64(values[0]))
}
