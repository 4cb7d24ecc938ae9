package imagefile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

const (
	npySignature = "\x93NUMPY"
	maxNPYHeader = 64 << 10
)

type npyHeader struct {
	raster.Sample
	bigEndian, fortran bool
	shape              []int
	// start is the offset of the data.
	start int64
}

// The header is a Python dictionary of three keys, in any order and with either kind of quote.
var (
	npyDescr   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^()]*)\)`)
)

// readNPYHeader leaves r at the data.
func readNPYHeader(r io.Reader) (*npyHeader, error) {
	cutShort := func(err error) error { return raster.Damagedf("the file is cut short in its header: %w", err) }
	var start [8]byte
	if _, err := io.ReadFull(r, start[:]); err != nil {
		return nil, cutShort(err)
	}
	if string(start[:len(npySignature)]) != npySignature {
		return nil, raster.Damagedf("the array lacks NumPy's signature")
	}
	major := start[6]
	lengthSize, known := map[byte]int{1: 2, 2: 4, 3: 4}[major]
	if !known {
		return nil, fmt.Errorf("it is version %d of .npy, and versions 1 to 3 can be read", major)
	}
	var length [4]byte
	if _, err := io.ReadFull(r, length[:lengthSize]); err != nil {
		return nil, cutShort(err)
	}
	n := le.Uint32(length[:])
	if n > maxNPYHeader {
		return nil, fmt.Errorf("a header of %d bytes is not that of an image", n)
	}
	dictionary := make([]byte, n)
	if _, err := io.ReadFull(r, dictionary); err != nil {
		return nil, cutShort(err)
	}
	h, err := parseNPYHeader(string(dictionary))
	if err == nil {
		h.start = int64(len(start) + lengthSize + len(dictionary))
	}
	return h, err
}

// npyStrangers names the types that no image has, by their letters.
var npyStrangers = map[byte]string{'c': "complex numbers ", 'O': "Python objects ", 'U': "strings ", 'S': "strings ", 'f': "long doubles "}

func parseDType(descr string) (raster.Sample, error) {
	dtype := strings.TrimLeft(descr, "<>|=")
	if dtype == "b1" {
		dtype = "u1"
	}
	switch _, known := sampleTypes[dtype]; {
	case known:
		return raster.Sample{Class: raster.Class(dtype[0]), Bytes: int(dtype[1] - '0')}, nil
	case dtype == "":
		return raster.Sample{}, errors.New("an array of records has no OpenCL form")
	}
	return raster.Sample{}, fmt.Errorf("an array of %s(dtype %s) has no OpenCL form", npyStrangers[dtype[0]], text.Quote(descr))
}

func parseNPYHeader(s string) (*npyHeader, error) {
	descr, fortran, shape := npyDescr.FindStringSubmatch(s), npyFortran.FindStringSubmatch(s), npyShape.FindStringSubmatch(s)
	if descr == nil || fortran == nil || shape == nil {
		return nil, raster.Damagedf("the header should have descr, fortran_order and shape: %s", text.Quote(strings.TrimSpace(s)))
	}
	sample, err := parseDType(descr[1])
	if err != nil {
		return nil, err
	}
	h := &npyHeader{Sample: sample, bigEndian: strings.HasPrefix(descr[1], ">"), fortran: fortran[1] == "True"}
	for word := range strings.FieldsSeq(strings.ReplaceAll(shape[1], ",", " ")) {
		n, err := strconv.ParseUint(strings.TrimSuffix(word, "L"), 10, 64)
		if err != nil || n > math.MaxInt32 {
			return nil, fmt.Errorf("the shape has an axis of %s, which no image has", text.Quote(word))
		}
		h.shape = append(h.shape, int(n))
	}
	return h, nil
}
