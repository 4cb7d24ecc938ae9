package exr

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/base/text"
)

// A chunk is a block of lines or a tile. Each of its lines has all samples of one channel, and then the next's.
type chunk struct {
	x, y, width, height int
	// offset and size are those of its stored data.
	offset, size int64
}

type reader struct {
	raster.Plan
	*header
	source raster.Source
	chunks []chunk
}

// Open reads a file's header. The array is the data window.
func Open(source raster.Source) (*raster.Plan, error) {
	h, err := readHeader(source)
	if err != nil {
		return nil, err
	}
	r := &reader{header: h, source: source}
	r.Shape = raster.Shape{Sample: h.channels[0].Sample, Channels: len(h.channels), Extents: []int{h.data.width(), h.data.height()}}
	names := make([]string, len(h.channels))
	for _, ch := range h.channels {
		r.Bytes = max(r.Bytes, ch.Bytes)
		names[ch.position] = ch.name
	}
	if len(names) > 1 && !slices.Equal(names, channelNames[len(names)]) {
		r.Notice("its channels are read in the order %s", text.Quote(strings.Join(names, ", ")))
	}
	if h.data != h.display || h.data.MinX != 0 || h.data.MinY != 0 {
		r.Notice("its data window, %v, is read as the image; the display window is %v", h.data, h.display)
	}
	r.Check, r.Read = r.check, r.read
	return &r.Plan, nil
}

// plainSize returns the bytes of a chunk that is not compressed.
func (h *header) plainSize(c chunk) int64 {
	pixel := 0
	for _, ch := range h.channels {
		pixel += ch.Bytes
	}
	return raster.Product(c.width, c.height, pixel)
}

// check reads the table of chunks, and the few bytes before each.
func (r *reader) check() error {
	width, height := r.data.width(), r.data.height()
	each := chunk{width: width, height: r.scheme.lines}
	if r.isTiled {
		each = chunk{width: raster.Extent(r.tiles.Width), height: raster.Extent(r.tiles.Height)}
	}
	across, down := raster.CeilDiv(width, each.width), raster.CeilDiv(height, each.height)
	if whole := r.plainSize(chunk{width: width, height: height}); whole/r.scheme.ratio > r.source.Size {
		return raster.Damagedf("the file is cut short: its %d bytes cannot hold %d×%d pixels", r.source.Size, width, height)
	}
	table, err := r.source.Bytes(r.end, raster.Product(across, down, 8))
	if err != nil {
		return err
	}
	for i := range across * down {
		c := chunk{x: i % across * each.width, y: i / across * each.height, offset: int64(le.Uint64(table[8*i:]))}
		c.width, c.height = min(each.width, width-c.x), min(each.height, height-c.y)
		label := []uint32{uint32(r.data.MinY) + uint32(c.y)}
		if r.isTiled {
			label = []uint32{uint32(i % across), uint32(i / across), 0, 0}
		}
		if err := r.locate(&c, label); err != nil {
			return c.explain(err)
		}
		r.chunks = append(r.chunks, c)
	}
	return nil
}

// locate moves a chunk's offset past its label, which says where it belongs, and its size.
func (r *reader) locate(c *chunk, label []uint32) error {
	if c.offset < r.end {
		return raster.Damagedf("it is missing, as in a file whose writing was not finished")
	}
	start, err := r.source.Bytes(c.offset, int64(4*len(label)+4))
	if err != nil {
		return err
	}
	for i, want := range label {
		if le.Uint32(start[4*i:]) != want {
			return raster.Damagedf("the table's offset leads to another")
		}
	}
	c.offset += int64(len(start))
	c.size = int64(le.Uint32(start[4*len(label):]))
	if plain := r.plainSize(*c); c.size > plain || plain/r.scheme.ratio > c.size {
		return raster.Damagedf("it has %d bytes, which do not fit its %d", c.size, plain)
	}
	return r.source.Need(c.offset, c.size)
}

func (c chunk) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the block of pixels at (%d, %d): %w", c.x, c.y, err)
}

func (r *reader) read(dst []byte) error {
	return raster.InParallel(len(r.chunks), r.plainSize(r.chunks[0]), func() func(int) error {
		e := &expander{channels: r.channels}
		var stored, expanded []byte
		return func(i int) error {
			c := r.chunks[i]
			stored = resize(stored, int(c.size))
			lines, err := stored, r.source.Fill(stored, c.offset)
			// A chunk that compression would not shrink is stored as it is.
			if err == nil && c.size < r.plainSize(c) {
				expanded = resize(expanded, int(r.plainSize(c)))
				lines, err = expanded, r.scheme.expand(e, expanded, stored, c)
			}
			if err == nil {
				r.place(dst, lines, c)
			}
			return c.explain(err)
		}
	})
}

// place interleaves a chunk's channels into the array.
func (r *reader) place(dst, lines []byte, c chunk) {
	pixel := r.Channels * r.Bytes
	for y := c.y; y < c.y+c.height; y++ {
		row := dst[(y*r.Extent(0)+c.x)*pixel:]
		for _, ch := range r.channels {
			to, samples := row[ch.position*r.Bytes:], lines[:c.width*ch.Bytes]
			lines = lines[len(samples):]
			if ch.Bytes == r.Bytes {
				raster.Spread(to, samples, ch.Bytes, pixel)
				continue
			}
			// Beside floats, halves are widened, which keeps their values.
			for x := range c.width {
				le.PutUint32(to[x*pixel:], math.Float32bits(num.FromHalf(le.Uint16(samples[2*x:]))))
			}
		}
	}
}
