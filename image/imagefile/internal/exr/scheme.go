package exr

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/climage/climage/image/imagefile/internal/raster"
)

// A scheme is a way to compress a chunk.
type scheme struct {
	name string
	// lines is how many make a chunk of a file without tiles.
	lines int
	// ratio is the most bytes that one compressed byte can stand for.
	ratio int64
	// expand fills dst with the chunk's lines. It is nil for a scheme that is not read.
	expand func(e *expander, dst, compressed []byte, c chunk) error
}

const (
	uncompressed = 0
	zip          = 3
)

// schemes are in the order of their numbers.
var schemes = []*scheme{
	uncompressed: {"no", 1, 1, func(*expander, []byte, []byte, chunk) error { return raster.Damagedf("it is too short") }},
	{"RLE", 1, 64, (*expander).expandRLE},
	{"ZIPS", 1, raster.MaxDeflateRatio, (*expander).expandZIP},
	zip: {"ZIP", 16, raster.MaxDeflateRatio, (*expander).expandZIP},
	// A code of one bit and a count of eight repeat 255 words.
	{"PIZ", 32, 512, (*expander).expandPIZ},
	{name: "lossy PXR24"}, {name: "lossy B44"}, {name: "lossy B44A"}, {name: "lossy DWAA"}, {name: "lossy DWAB"},
	{name: "HTJ2K"}, {name: "HTJ2K"},
}

func schemeOf(number uint8) (*scheme, error) {
	s := &scheme{name: fmt.Sprint("scheme ", number)}
	if int(number) < len(schemes) {
		s = schemes[number]
	}
	if s.expand == nil {
		return nil, fmt.Errorf("an OpenEXR file with %s compression cannot be read; OpenImageIO converts it: oiiotool FILE --compression zip -o NEW.exr", s.name)
	}
	return s, nil
}

// An expander decompresses chunks on one goroutine, and keeps its buffers between them.
type expander struct {
	channels []channel
	zlib     raster.Inflater
	scratch  []byte
	words    []uint16
	// values and huffman are PIZ's.
	values  []uint16
	huffman *huffman
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (e *expander) expandZIP(dst, compressed []byte, _ chunk) error {
	r, err := e.zlib.Open(bytes.NewReader(compressed))
	if err != nil {
		return err
	}
	e.scratch = resize(e.scratch, len(dst))
	if err := raster.ReadAll(e.scratch, r); err != nil {
		return err
	}
	unpredict(dst, e.scratch)
	return nil
}

func (e *expander) expandRLE(dst, compressed []byte, _ chunk) error {
	out := e.scratch[:0]
	for len(compressed) >= 2 && len(out) < len(dst) {
		count := int(int8(compressed[0]))
		if count < 0 {
			end := min(1-count, len(compressed))
			out = append(out, compressed[1:end]...)
			compressed = compressed[end:]
			continue
		}
		for range count + 1 {
			out = append(out, compressed[1])
		}
		compressed = compressed[2:]
	}
	e.scratch = out
	if len(out) != len(dst) || len(compressed) > 0 {
		return raster.Damagedf("its runs do not add up to its %d bytes", len(dst))
	}
	unpredict(dst, out)
	return nil
}

// ZIP and RLE store all the bytes at even offsets and then the others, each as its distance from the one before.
const predictorBias = 128

func unpredict(dst, stored []byte) {
	previous, next := byte(predictorBias), 0
	for start := range 2 {
		for i := start; i < len(dst); i += 2 {
			previous += stored[next] - predictorBias
			dst[i] = previous
			next++
		}
	}
}

func predict(dst, lines []byte) {
	previous, next := byte(predictorBias), 0
	for start := range 2 {
		for i := start; i < len(lines); i += 2 {
			dst[next] = lines[i] - previous + predictorBias
			previous = lines[i]
			next++
		}
	}
}
