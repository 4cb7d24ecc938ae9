package imagefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/internal/base/text"
)

// dumpName matches the files of Intel's OpenCL intercept layer. Those of its replay script end at "_Image".
var dumpName = regexp.MustCompile(`(?i)^Enqueue_\d+_Kernel_.*_Arg_(\d+)_Image(?:_\d+_(\d+)x(\d+)x(\d+)_(\d+)bpp)?\.raw$`)

// A dump is what such a name says. Dumps are tight, whatever pitches the image had on its device.
type dump struct {
	folder, metadata string
	region           [3]int
	bits             int
}

func parseDumpName(path string) (dump, bool) {
	match := dumpName.FindStringSubmatch(filepath.Base(path))
	if match == nil {
		return dump{}, false
	}
	var n [5]int
	for i := range n {
		n[i], _ = strconv.Atoi(match[i+1]) // What is absent is 0, and what is too large stays so.
	}
	return dump{filepath.Dir(path), fmt.Sprintf("Image_MetaData_%d.txt", n[0]), [3]int(n[1:4]), n[4]}, true
}

// metadataPaths lists where the metadata may be. A replay keeps its dumps in Pre, Post and Test, below it.
func (p dump) metadataPaths() []string {
	return []string{filepath.Join(p.folder, p.metadata), filepath.Join(p.folder, "..", p.metadata)}
}

// describe takes the format and type from the dump's metadata, or else from given.
func (p dump) describe(given image.Descriptor) (image.Descriptor, error) {
	for _, path := range p.metadataPaths() {
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var d image.Descriptor
		if err == nil {
			d, err = p.readMetadata(file)
			_ = file.Close()
		}
		if err != nil {
			return d, fmt.Errorf("%s: %w", p.metadata, err)
		}
		return d, nil
	}
	if p.bits == 0 || given.Format == (formats.Format{}) {
		return given, fmt.Errorf("no %s lies beside this dump or one folder up, so give its format", p.metadata)
	}
	implied := image.Type2D
	if p.region[2] > 1 {
		implied = image.Type3D
	}
	return p.descriptor(cmp.Or(given.Type, implied), given.Format)
}

func (p dump) readMetadata(r io.Reader) (d image.Descriptor, err error) {
	content, err := io.ReadAll(io.LimitReader(text.Decode(r), maxDescription))
	if err != nil {
		return d, err
	}
	// The region, the element size, two pitches, the channel type, the order and the image type.
	var n [9]uint64
	fields := strings.Fields(string(content))
	if len(fields) != len(n) {
		return d, fmt.Errorf("it has %s, and should have %d", text.Count(len(fields), "number"), len(n))
	}
	for i, field := range fields {
		n[i], err = strconv.ParseUint(field, 10, 64)
		if err != nil {
			return d, fmt.Errorf("line %d: %s is not a whole number", i+1, text.Quote(field))
		}
	}
	region, bits := [3]int{raster.Extent(n[0]), raster.Extent(n[1]), raster.Extent(n[2])}, 8*int(min(n[3], 1<<20))
	if p.bits != 0 && (region != p.region || bits != p.bits) {
		return d, fmt.Errorf("it describes %d×%d×%d texels of %d bits, which is not what the dump's name says", n[0], n[1], n[2], bits)
	}
	p.region, p.bits = region, bits
	return p.descriptor(image.Type(raster.Extent(n[8])), formats.Format{Order: formats.Order(raster.Extent(n[7])), Type: formats.ChannelType(raster.Extent(n[6]))})
}

func (p dump) descriptor(t image.Type, f formats.Format) (image.Descriptor, error) {
	d := image.Descriptor{Type: t, Format: f, Width: p.region[0], Height: p.region[1], Depth: p.region[2], ArraySize: p.region[2]}
	if t == image.Type1DArray {
		d.ArraySize = p.region[1]
	}
	if err := f.Validate(); err != nil {
		return d, err
	}
	if bits := 8 * f.ElementSize(); bits != p.bits {
		return d, fmt.Errorf("the dump has %d bits a texel, but %v has %d", p.bits, f, bits)
	}
	return d, nil
}
