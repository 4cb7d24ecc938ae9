package textheader

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

// MetaImage is ITK's and VTK's format, as their library MetaIO reads it.
var MetaImage = &Syntax{
	Start:             regexp.MustCompile(`(?i)^\x{FEFF}?([^\x00-\x08\n]*\n)*?[ \t]*(ObjectType|NDims|DimSize)[ \t]*=`),
	DetachedExtension: ".mhd",

	parse: parseMetaImage, format: formatMetaImage, compressed: zlibEncoding, compressedExtension: ".zraw",
}

// metaTypes has MET_LONG last, which is 32 bits on every platform, so that MET_INT is what gets written.
var metaTypes = []struct {
	name string
	raster.Sample
}{
	{"MET_UCHAR", uint8Sample}, {"MET_CHAR", int8Sample}, {"MET_USHORT", uint16Sample}, {"MET_SHORT", int16Sample},
	{"MET_UINT", uint32Sample}, {"MET_INT", int32Sample}, {"MET_ULONG_LONG", uint64Sample}, {"MET_LONG_LONG", int64Sample},
	{"MET_FLOAT", float32Sample}, {"MET_DOUBLE", float64Sample}, {"MET_ULONG", uint32Sample}, {"MET_LONG", int32Sample},
}

// metaKept are the keys that place an image in space, or say what it shows.
var metaKept = strings.Fields(`elementspacing elementsize offset origin position transformmatrix rotation orientation
	centerofrotation anatomicalorientation modality comment name`)

// metaUsed are the keys that bear on reading. Any other may come twice.
var metaUsed = strings.Fields(`objecttype ndims dimsize elementtype elementnumberofchannels binarydata binarydatabyteordermsb
	elementbyteordermsb compresseddata headersize elementdatafile`)

var metaBooleans = map[string]bool{"true": true, "t": true, "1": true, "false": false, "f": false, "0": false}

// readMetaFields reads up to ElementDataFile, which ends the header.
func readMetaFields(h *Header, l *lines) error {
	for l.get("ElementDataFile").line == 0 {
		line, more := l.next()
		key, value, isField := strings.Cut(line, "=")
		switch {
		case !more || !isField && l.atEnd():
			return raster.Damagedf("its header is cut short: it has no ElementDataFile")
		case line == "" || line[0] == '#' || strings.HasPrefix(line, "//"):
		case !isField:
			return fmt.Errorf("line %d: %s is not of the form Key = value", l.number, text.Quote(line))
		case slices.Contains(metaKept, fold(key)):
			h.kept = append(h.kept, line)
		case slices.Contains(metaUsed, fold(key)):
			l.add(key, value)
		}
		if object := l.get("ObjectType"); object.line != 0 && fold(object.value) != "image" && !l.atEnd() {
			return fmt.Errorf("it is a MetaIO object of type %s, which is no image", text.Quote(object.value))
		}
	}
	return nil
}

func parseMetaImage(h *Header, l *lines) error {
	if err := readMetaFields(h, l); err != nil {
		return err
	}
	types := map[string]raster.Sample{}
	for _, t := range metaTypes {
		types[fold(t.name)] = t.Sample
		types[fold(t.name+"_ARRAY")] = t.Sample
	}
	h.Sample = choice(l, l.need("ElementType"), types, "a type of number, such as MET_USHORT or MET_FLOAT")
	h.Channels = raster.Extent(l.integer(l.get("ElementNumberOfChannels"), 1, 1))
	h.skipBytes = l.integer(l.get("HeaderSize"), fromEnd, 0)
	isTrue := func(f field) bool { return choice(l, f, metaBooleans, "True or False") }
	h.bigEndian = isTrue(cmp.Or(l.get("BinaryDataByteOrderMSB"), l.get("ElementByteOrderMSB")))
	switch binary := l.get("BinaryData"); {
	case binary.line != 0 && !isTrue(binary):
		h.encoding = textEncoding
	case isTrue(l.get("CompressedData")):
		h.encoding = zlibEncoding
	}
	sizes := l.sizes(l.need("DimSize"), l.need("NDims"))
	if err := cmp.Or(l.err, h.setExtents(sizes)); err != nil {
		return err
	}
	if len(sizes) != len(h.Extents) {
		h.kept = nil
	}
	if data := l.get("ElementDataFile"); fold(data.value) != "local" {
		return h.readFiles(l, data)
	}
	if h.skipBytes > 0 {
		// It counts from the start of the file.
		h.skipBytes = max(h.skipBytes-l.offset, 0)
	}
	return nil
}

func formatMetaImage(h *Header, compressedSize int) string {
	lines := []string{"ObjectType = Image", fmt.Sprint("NDims = ", len(h.Extents)), "BinaryData = True", "BinaryDataByteOrderMSB = False"}
	if h.encoding == rawEncoding {
		lines = append(lines, "CompressedData = False")
	} else {
		lines = append(lines, "CompressedData = True", fmt.Sprint("CompressedDataSize = ", compressedSize))
	}
	lines = append(lines, h.kept...)
	lines = append(lines, "DimSize = "+words(h.Extents))
	if h.Channels > 1 {
		lines = append(lines, fmt.Sprint("ElementNumberOfChannels = ", h.Channels))
	}
	for _, t := range metaTypes {
		if t.Sample == h.Sample {
			lines = append(lines, "ElementType = "+t.name)
			break
		}
	}
	data := "LOCAL"
	if h.Files != nil {
		data = h.Files[0]
	}
	return strings.Join(append(lines, "ElementDataFile = "+data), "\n") + "\n"
}
