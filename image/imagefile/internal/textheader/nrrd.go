package textheader

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

// NRRD is Teem's format, by its "Definition of NRRD File Format".
var NRRD = &Syntax{
	Start:             regexp.MustCompile(`^\x{FEFF}?NRRD00`),
	DetachedExtension: ".nhdr",

	parse: parseNRRD, format: formatNRRD, compressed: gzipEncoding, compressedExtension: ".raw.gz",
}

var nrrdVersion = regexp.MustCompile(`^NRRD(000[1-5]|00\.01)$`)

// nrrdTypes has the spellings of each type without their blanks. The first is written.
var nrrdTypes = map[raster.Sample]string{
	int8Sample:    "int8 int8_t signedchar",
	uint8Sample:   "uint8 uint8_t uchar unsignedchar",
	int16Sample:   "int16 int16_t short shortint signedshort signedshortint",
	uint16Sample:  "uint16 uint16_t ushort unsignedshort unsignedshortint",
	int32Sample:   "int32 int32_t int signedint",
	uint32Sample:  "uint32 uint32_t uint unsignedint",
	int64Sample:   "int64 int64_t longlong longlongint signedlonglong signedlonglongint",
	uint64Sample:  "uint64 uint64_t ulonglong unsignedlonglong unsignedlonglongint",
	float32Sample: "float",
	float64Sample: "double",
}

var nrrdEncodings = map[string]encoding{
	"raw": rawEncoding, "txt": textEncoding, "text": textEncoding, "ascii": textEncoding, "hex": hexEncoding,
	"gz": gzipEncoding, "gzip": gzipEncoding, "bz2": bzip2Encoding, "bzip2": bzip2Encoding,
}

var (
	// nrrdKept are the fields that place an image in space, or say what it shows.
	nrrdKept = strings.Fields(`content space spacedimension spacedirections spaceorigin spaceunits spacings thicknesses
		axismins axismaxs centers centerings labels units measurementframe sampleunits`)
	// nrrdOthers are the rest. A misspelled field could change what the bytes mean, so no other is admitted.
	nrrdOthers = strings.Fields(`dimension sizes type encoding endian kinds datafile lineskip byteskip
		blocksize number min max oldmin oldmax`)
)

// readNRRDFields reads up to the blank line that ends the header, or up to a list of data files.
func readNRRDFields(h *Header, l *lines) error {
	if magic, _ := l.next(); !nrrdVersion.MatchString(magic) && len(magic) >= len("NRRD0001") {
		return fmt.Errorf("it starts with %s, and NRRD0001 to NRRD0005 can be read", text.Quote(magic))
	}
	for !listedNames.MatchString(l.get("data file").value) {
		line, more := l.next()
		key, value, isField := strings.Cut(line, ":")
		isEnded := line == "" && more || l.get("data file").line != 0 || fold(key) == "datafile"
		switch {
		case l.atEnd() && !isEnded:
			return raster.Damagedf("its header is cut short: no blank line ends it, and it names no data file")
		case line == "":
			return nil
		case line[0] == '#':
		case strings.HasPrefix(value, "="):
			h.kept = append(h.kept, line)
		case isField && slices.Contains(nrrdKept, fold(key)):
			h.kept = append(h.kept, line)
			l.add(key, value)
		case isField && slices.Contains(nrrdOthers, fold(key)):
			l.add(key, value)
		default:
			return fmt.Errorf("line %d: %s is not a field of NRRD", l.number, text.Quote(line))
		}
	}
	return nil
}

func parseNRRD(h *Header, l *lines) error {
	if err := readNRRDFields(h, l); err != nil {
		return err
	}
	types := map[string]raster.Sample{}
	for sample, spellings := range nrrdTypes {
		for name := range strings.FieldsSeq(spellings) {
			types[name] = sample
		}
	}
	h.Sample = choice(l, l.need("type"), types, "a type of number, such as uint16 or float")
	h.encoding = choice(l, l.need("encoding"), nrrdEncodings, "raw, ascii, hex, gzip or bzip2")
	if h.Bytes > 1 && h.encoding != textEncoding {
		h.bigEndian = choice(l, l.need("endian"), map[string]bool{"little": false, "big": true}, "little or big")
	}
	h.skipLines = l.integer(l.get("line skip"), 0, 0)
	h.skipBytes = l.integer(l.get("byte skip"), fromEnd, 0)
	sizes := l.sizes(l.need("sizes"), l.need("dimension"))
	if l.err != nil {
		return l.err
	}
	h.Channels = 1
	axis, err := channelAxis(l, sizes)
	if axis >= 0 {
		h.Channels, h.channelRun = sizes[axis], raster.Extent(raster.Product(sizes[:axis]...))
		sizes = slices.Delete(sizes, axis, axis+1)
	}
	if err := cmp.Or(err, h.setExtents(sizes)); err != nil {
		return err
	}
	// What is said of each axis holds only while they stay as they are.
	if writtenAxis := min(h.Channels-2, 0); axis != writtenAxis || len(sizes) != len(h.Extents) {
		h.kept = nil
	}
	if data := l.get("data file"); data.line != 0 {
		return h.readFiles(l, data)
	}
	return nil
}

var direction = regexp.MustCompile(`none|\([^)]*\)`)

// channelAxis returns the axis that is not one of space, or −1. If the header does not say, it is
// a first axis of up to four elements before two more, as the last one is in a NumPy array.
func channelAxis(l *lines, sizes []int) (int, error) {
	kinds, directions := strings.Fields(strings.ToLower(l.get("kinds").value)), direction.FindAllString(l.get("space directions").value, -1)
	if len(kinds) > 0 && len(kinds) != len(sizes) {
		return -1, fmt.Errorf("line %d: it has %s for %d axes", l.get("kinds").line, text.Count(len(kinds), "kind"), len(sizes))
	}
	isStated := false
	var candidates []int
	for axis, size := range sizes {
		kind := "???"
		if len(kinds) > 0 {
			kind = kinds[axis]
		}
		isUnknown := kind == "???" || kind == "none"
		isDomain := kind == "domain" || kind == "space" || kind == "time"
		if isUnknown && len(directions) == len(sizes) {
			isUnknown, isDomain = false, directions[axis] != "none"
		}
		isStated = isStated || !isUnknown
		// A list of images can be a volume's slices.
		isSlices := kind == "list" && len(sizes) <= 3 && (axis > 0 || size > mostChannels)
		if !isUnknown && !isDomain && !isSlices {
			candidates = append(candidates, axis)
		}
	}
	switch {
	case len(candidates) > 1:
		return -1, errors.New("more than one of its axes holds channels, which has no OpenCL form")
	case len(candidates) == 1 && len(sizes) > 1:
		return candidates[0], nil
	case !isStated && len(sizes) >= 3 && sizes[0] <= mostChannels:
		return 0, nil
	}
	return -1, nil
}

func formatNRRD(h *Header, _ int) string {
	sizes, kinds := h.Extents, slices.Repeat([]string{"domain"}, len(h.Extents))
	if h.Channels > 1 {
		sizes, kinds = slices.Concat([]int{h.Channels}, sizes), slices.Concat([]string{"vector"}, kinds)
	}
	lines := []string{"NRRD0005", "type: " + strings.Fields(nrrdTypes[h.Sample])[0], fmt.Sprint("dimension: ", len(sizes)), "sizes: " + words(sizes)}
	lines = append(lines, h.kept...)
	lines = append(lines, "kinds: "+strings.Join(kinds, " "), "endian: little")
	if h.encoding == rawEncoding {
		lines = append(lines, "encoding: raw")
	} else {
		lines = append(lines, "encoding: gzip")
	}
	last := ""
	if h.Files != nil {
		last = "data file: " + h.Files[0]
	}
	return strings.Join(append(lines, last), "\n") + "\n"
}
