package textheader

import (
	"bufio"
	"compress/bzip2"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"unicode"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

var (
	uint8Sample, int8Sample      = raster.Sample{Class: raster.Unsigned, Bytes: 1}, raster.Sample{Class: raster.Signed, Bytes: 1}
	uint16Sample, int16Sample    = raster.Sample{Class: raster.Unsigned, Bytes: 2}, raster.Sample{Class: raster.Signed, Bytes: 2}
	uint32Sample, int32Sample    = raster.Sample{Class: raster.Unsigned, Bytes: 4}, raster.Sample{Class: raster.Signed, Bytes: 4}
	uint64Sample, int64Sample    = raster.Sample{Class: raster.Unsigned, Bytes: 8}, raster.Sample{Class: raster.Signed, Bytes: 8}
	float32Sample, float64Sample = raster.Sample{Class: raster.Float, Bytes: 4}, raster.Sample{Class: raster.Float, Bytes: 8}
)

// An encoding is how samples are stored.
type encoding int

const (
	rawEncoding encoding = iota
	textEncoding
	hexEncoding
	zlibEncoding
	gzipEncoding
	bzip2Encoding
)

func (e encoding) isCompressed() bool { return e >= zlibEncoding }

// leastBytes returns how many bytes of a file it takes to store so many of samples.
func (h *Header) leastBytes(n int64) int64 {
	// A block of bzip2 takes at least 30 bytes, and holds up to 46 MB.
	const maxBzip2Ratio = 1_600_000
	switch h.encoding {
	case textEncoding:
		return 2*(n/int64(h.Bytes)) - 1
	case hexEncoding:
		return 2 * n
	case zlibEncoding, gzipEncoding:
		return n / raster.MaxDeflateRatio
	case bzip2Encoding:
		return n / maxBzip2Ratio
	}
	return n
}

// decode fills dst from a stream that is not raw.
func (h *Header) decode(dst []byte, stored *bufio.Reader) (err error) {
	var r io.Reader
	start, _ := stored.Peek(2) // What is too short fails later.
	switch {
	case h.encoding == textEncoding:
		return h.scan(dst, stored)
	case h.encoding == hexEncoding:
		r = hex.NewDecoder(transform.NewReader(stored, runes.Remove(runes.In(unicode.White_Space))))
	case h.encoding == bzip2Encoding:
		r = bzip2.NewReader(stored)
	case string(start) == "\x1F\x8B":
		// MetaIO takes either of deflate's two wrappers.
		r, err = gzip.NewReader(stored)
	default:
		r, err = zlib.NewReader(stored)
	}
	if err == nil && h.skipsDecoded() {
		_, err = io.CopyN(io.Discard, r, h.skipBytes)
	}
	if err != nil {
		return raster.Damagedf("its compressed data is damaged: %w", err)
	}
	return raster.ReadAll(dst, r)
}

// skipsDecoded reports whether the bytes to skip lie within the compressed stream, as they do in NRRD.
func (h *Header) skipsDecoded() bool {
	return h.encoding == gzipEncoding || h.encoding == bzip2Encoding
}

// scan reads numbers between blanks or commas.
func (h *Header) scan(dst []byte, stored io.Reader) error {
	commasToBlanks := runes.Map(func(r rune) rune {
		if r == ',' {
			return ' '
		}
		return r
	})
	scanner := bufio.NewScanner(transform.NewReader(text.Decode(stored), commasToBlanks))
	scanner.Split(bufio.ScanWords)
	count := len(dst) / h.Bytes
	for i := range count {
		if !scanner.Scan() {
			return raster.Damagedf("the file is cut short: it has %d of its %d samples", i, count)
		}
		bits, err := parseSample(scanner.Text(), h.Sample)
		if err != nil {
			return fmt.Errorf("sample %d is %s, which is no number of its type: %w", i, text.Quote(scanner.Text()), errors.Unwrap(err))
		}
		var word [8]byte
		binary.LittleEndian.PutUint64(word[:], bits)
		copy(dst[i*h.Bytes:], word[:h.Bytes])
	}
	if scanner.Scan() {
		return fmt.Errorf("there are more than the %d samples that its header says", count)
	}
	return nil
}

func parseSample(word string, s raster.Sample) (bits uint64, err error) {
	switch s.Class {
	case raster.Unsigned:
		return strconv.ParseUint(word, 10, 8*s.Bytes)
	case raster.Signed:
		n, err := strconv.ParseInt(word, 10, 8*s.Bytes)
		return uint64(n), err
	}
	if word == "-nan" {
		word = "nan" // As C's printf may write it.
	}
	value, err := strconv.ParseFloat(word, 8*s.Bytes)
	if s.Bytes == 4 {
		return uint64(math.Float32bits(float32(value))), err
	}
	return math.Float64bits(value), err
}
