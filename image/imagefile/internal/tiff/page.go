package tiff

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/image/imagefile/internal/raster"
)

const (
	whiteIsZero = 0
	blackIsZero = 1
	rgb         = 2
	palette     = 3

	noPredictor      = 1
	integerPredictor = 2
	floatPredictor   = 3

	separatePlanes = 2
	mostSamples    = 4

	byOIIO = "OpenImageIO converts it: oiiotool -a FILE --compression zip -o NEW.tif"
)

var unreadColors = map[int]string{
	4: "a transparency mask", 5: "CMYK", 6: "YCbCr", 8: "CIELAB", 9: "ICCLab", 10: "ITULab",
	32803: "a camera's color filter array", 32844: "LogL", 32845: "LogLuv", 34892: "a camera's linear raw data",
}

// classes gives the kind of number for each SampleFormat. 4 is "undefined".
var classes = map[int]raster.Class{1: raster.Unsigned, 2: raster.Signed, 3: raster.Float, 4: raster.Unsigned}

// A page is one image of a file.
type page struct {
	width, height, samples, bits int
	class                        raster.Class
	photometric                  int
	// colors has the palette's red, green and blue samples for each index.
	colors [][3]byte

	scheme    *scheme
	predictor int
	// reversed is set if each byte's bits come lowest first.
	reversed bool

	// A chunk is a strip or a tile. They run across, then down, and then through the planes.
	chunkWidth, chunkHeight, planes int
	isTiled                         bool
	offsets, counts                 []int64
}

// shape returns what the page is read as.
func (p *page) shape() raster.Shape {
	s := raster.Shape{Sample: raster.Sample{Class: p.class, Bytes: p.word()}, Channels: p.samples, Extents: []int{p.width, p.height}}
	if p.colors != nil {
		s.Channels = 3
	}
	return s
}

// word is the size of a sample, once those of less than a byte are unpacked.
func (p *page) word() int { return max(p.bits/8, 1) }

func (p *page) String() string {
	s := p.shape()
	return fmt.Sprintf("%d×%d with %d × %v", p.width, p.height, s.Channels, s.Sample)
}

func (d *directory) page() (*page, error) {
	p := &page{
		width: d.value(tagWidth, 0), height: d.value(tagHeight, 0), samples: d.value(tagSamplesPerPixel, 1),
		photometric: d.value(tagPhotometric, blackIsZero), predictor: d.value(tagPredictor, noPredictor),
		reversed: d.value(tagFillOrder, 1) == 2,
	}
	for _, step := range []func(*directory) error{p.readScheme, p.readSamples, p.readColors, p.readChunks} {
		err := step(d)
		if d.err != nil || err != nil {
			return nil, cmp.Or(d.err, err)
		}
	}
	return p, nil
}

func (p *page) readScheme(d *directory) error {
	number := d.value(tagCompression, uncompressed)
	p.scheme = schemes[number]
	if p.scheme == nil {
		name := cmp.Or(unreadSchemes[number], fmt.Sprint("scheme ", number))
		return fmt.Errorf("a TIFF file with %s compression cannot be read; %s", name, byOIIO)
	}
	if !p.scheme.predicts {
		p.predictor = noPredictor
	}
	if p.predictor < noPredictor || p.predictor > floatPredictor {
		return fmt.Errorf("a TIFF file with predictor %d cannot be read; %s", p.predictor, byOIIO)
	}
	return nil
}

func (p *page) readSamples(d *directory) error {
	switch name, unread := unreadColors[p.photometric]; {
	case p.width == 0 || p.height == 0 || p.samples == 0:
		return raster.Damagedf("it has %d×%d pixels of %d samples", p.width, p.height, p.samples)
	case unread || p.photometric > palette:
		name = cmp.Or(name, fmt.Sprint("photometric interpretation ", p.photometric))
		return fmt.Errorf("a TIFF file in %s has no OpenCL form; ImageMagick converts it: magick FILE -colorspace sRGB NEW.tif", name)
	case p.samples > mostSamples:
		return fmt.Errorf("a TIFF file with %d samples a pixel has no OpenCL form; OpenImageIO picks up to 4: oiiotool -a FILE --ch 0,1,2,3 -o NEW.tif", p.samples)
	case d.value(tagImageDepth, 1) != 1:
		return errors.New("a TIFF file with SGI's ImageDepth cannot be read; tifffile makes pages of it: imwrite(NEW, imread(FILE))")
	}
	bits, formats := slices.Compact(d.list(tagBitsPerSample, p.samples)), slices.Compact(d.list(tagSampleFormat, p.samples))
	if len(bits) > 1 || len(formats) > 1 {
		return fmt.Errorf("a TIFF file whose channels differ in type cannot be read; %s", byOIIO)
	}
	format := d.value(tagSampleFormat, 1)
	p.bits, p.class = d.value(tagBitsPerSample, 1), classes[format]
	depths := map[raster.Class][]int{raster.Unsigned: {1, 2, 4, 8, 16, 32, 64}, raster.Signed: {8, 16, 32, 64}, raster.Float: {16, 32, 64}}
	switch {
	case p.class == 0:
		return fmt.Errorf("a TIFF file of complex numbers or the like (sample format %d) has no OpenCL form", format)
	case !slices.Contains(depths[p.class], p.bits):
		return fmt.Errorf("a TIFF file with %d-bit samples cannot be read; OpenImageIO converts it: oiiotool -a FILE -d float -o NEW.tif", p.bits)
	case p.predictor != noPredictor && p.bits < 8:
		return fmt.Errorf("a TIFF file with a predictor on %d-bit samples cannot be read; %s", p.bits, byOIIO)
	}
	return nil
}

func (p *page) readColors(d *directory) error {
	isPlainGray := p.class == raster.Unsigned && p.samples == 1 && p.bits <= 16
	switch {
	case p.photometric == whiteIsZero && !isPlainGray:
		return errors.New("a TIFF file in which white is zero can be read only with one unsigned channel of up to 16 bits; " +
			"libtiff marks it as plain gray: tiffset -s 262 1 FILE")
	case p.photometric != palette:
		return nil
	case !isPlainGray || p.bits > 8:
		return fmt.Errorf("a TIFF file with a palette and more than one index of up to 8 bits cannot be read; %s", byOIIO)
	}
	n := 1 << p.bits
	entries := d.list(tagColorMap, 3*n)
	if len(entries) != 3*n {
		return raster.Damagedf("its palette has %d samples, and needs %d", len(entries), 3*n)
	}
	// Writers widen an 8-bit color by repeating it, or with zeros.
	isRepeated := !slices.ContainsFunc(entries, func(e int64) bool { return e%0x101 != 0 })
	isShifted := !slices.ContainsFunc(entries, func(e int64) bool { return e%0x100 != 0 })
	if !isRepeated && !isShifted {
		return errors.New("a TIFF file with a palette of 16-bit colors cannot be read; ImageMagick converts it: magick FILE -type TrueColor NEW.tif")
	}
	p.colors = make([][3]byte, n)
	for i, entry := range entries {
		p.colors[i%n][i/n] = byte(entry >> 8)
	}
	return nil
}

func (p *page) readChunks(d *directory) error {
	p.planes = 1
	if d.value(tagPlanar, 1) == separatePlanes {
		p.planes = p.samples
	}
	p.isTiled = d.has(tagTileWidth)
	p.chunkWidth, p.chunkHeight = p.width, min(cmp.Or(d.value(tagRowsPerStrip, 0), math.MaxInt32), p.height)
	if p.isTiled {
		p.chunkWidth, p.chunkHeight = d.value(tagTileWidth, 0), d.value(tagTileHeight, 0)
	}
	// A tile may overhang a small image, but its bytes must be in proportion to the image's.
	const roomyTile = 4096
	switch {
	case p.chunkWidth == 0 || p.chunkHeight == 0:
		return raster.Damagedf("its tiles are %d×%d", p.chunkWidth, p.chunkHeight)
	case p.chunkWidth/2 > max(p.width, roomyTile) || p.chunkHeight/2 > max(p.height, roomyTile):
		return fmt.Errorf("its tiles of %d×%d are out of proportion to its %d×%d pixels", p.chunkWidth, p.chunkHeight, p.width, p.height)
	}
	// Some writers put tiles under the tags for strips.
	offsets, counts := tagStripOffsets, tagStripByteCounts
	if d.has(tagTileOffsets) {
		offsets, counts = tagTileOffsets, tagTileByteCounts
	}
	n := raster.Extent(raster.Product(p.across(), p.down(), p.planes))
	p.offsets, p.counts = d.list(offsets, n), d.list(counts, n)
	if !d.has(counts) && p.scheme == schemes[uncompressed] {
		for i := range p.offsets {
			p.counts = append(p.counts, p.chunkSize(i))
		}
	}
	if len(p.offsets) != n || len(p.counts) != n {
		return raster.Damagedf("%v needs %d strips or tiles, and it lists %d", p, n, min(len(p.offsets), len(p.counts)))
	}
	return nil
}

func (p *page) across() int { return raster.CeilDiv(p.width, p.chunkWidth) }
func (p *page) down() int   { return raster.CeilDiv(p.height, p.chunkHeight) }

// place returns the plane and the corner of a chunk.
func (p *page) place(chunk int) (plane, x, y int) {
	row := chunk / p.across()
	return row / p.down(), chunk % p.across() * p.chunkWidth, row % p.down() * p.chunkHeight
}

// rowSamples counts those in one row of a chunk.
func (p *page) rowSamples() int64 { return int64(p.chunkWidth) * int64(p.samples/p.planes) }

func (p *page) rowBytes() int64 { return (p.rowSamples()*int64(p.bits) + 7) / 8 }

// chunkSize returns the bytes in a chunk's rows that lie within the image.
func (p *page) chunkSize(chunk int) int64 {
	_, _, y := p.place(chunk)
	rows := int64(min(p.chunkHeight, p.height-y))
	return min(p.rowBytes(), math.MaxInt64/rows) * rows
}
