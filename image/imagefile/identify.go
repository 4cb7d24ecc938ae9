package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/climage/climage/image/imagefile/internal/exr"
	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/image/imagefile/internal/textheader"
	"github.com/climage/climage/internal/base/npy"
)

// IsImage reports whether the file at path is meant as an image, without decoding it: it has an image's extension
// or signature, or a description beside it. It need not be of a kind that can be read.
func IsImage(path string) bool {
	if _, err := KindOf(path); err == nil || describedBeside(path).exists {
		return true
	}
	head := headOf(path)
	return readerFor(head) != nil || unreadKindFor(head).isImage
}

// Companions lists the other files that are read with the one at path: a raw file's description, or the data that
// a header names. They need not exist.
func Companions(path string) []string {
	if h := textHeaderAt(path); h != nil {
		return h.DataPaths(path)
	}
	if readerFor(headOf(path)) != nil {
		return nil
	}
	companions := []string{path + ".json", path + ".JSON"}
	if dump, ok := parseDumpName(path); ok {
		companions = append(companions, dump.metadataPaths()...)
	}
	return companions
}

// headOf returns the start of a regular file. Reading anything else could block, or use it up.
func headOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, headSize)) // What cannot be read has no signature.
	return head
}

// A reader reads the files whose start it matches.
type reader struct {
	matches func(head []byte) bool
	read    func(*source) (*File, error)
}

func startsWith(signatures ...string) func([]byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(signatures, func(s string) bool { return bytes.HasPrefix(head, []byte(s)) })
	}
}

// isBMP looks at the size of the second header too, since two letters could start anything.
func isBMP(head []byte) bool {
	return len(head) >= 18 && string(head[:2]) == "BM" && slices.Contains([]uint32{12, 40, 52, 56, 64, 108, 124}, le.Uint32(head[14:]))
}

func isWebP(head []byte) bool {
	return len(head) >= 12 && string(head[:4]) == "RIFF" && string(head[8:12]) == "WEBP"
}

// readerFor returns what reads a file that starts with head, or nil.
func readerFor(head []byte) func(*source) (*File, error) {
	for _, r := range []reader{
		{startsWith(pngSignature), (*source).readPNG},
		{npy.Is, (*source).readNPY},
		{startsWith(ktxSignature), (*source).readKTX2},
		{startsWith("II*\x00", "MM\x00*", "II+\x00", "MM\x00+"), (*source).readTIFF},
		{startsWith(exr.Signature), (*source).readEXR},
		{startsWith(zipSignature), (*source).readNPZ},
		{startsWith("\xFF\xD8\xFF"), (*source).readJPEG},
		{isBMP, (*source).readBMP},
		{isWebP, (*source).readWebP},
		{netpbmStart.Match, (*source).readNetpbm},
		{textheader.NRRD.Start.Match, (*source).readNRRD},
		{textheader.MetaImage.Start.Match, (*source).readMetaImage},
	} {
		if r.matches(head) {
			return r.read
		}
	}
	return nil
}

// An unreadKind is a kind of file that people take for one that we read.
type unreadKind struct {
	name string
	// signature matches the start of the file, with a character for each byte.
	signature *regexp.Regexp
	// remedy is how to get a file that can be read.
	remedy  string
	isImage bool
}

const (
	byOIIO   = "OpenImageIO converts it: oiiotool FILE -o FILE.tif"
	byMagick = "ImageMagick converts it: magick FILE FILE.png"
	byITK    = "SimpleITK converts it: WriteImage(ReadImage(FILE), \"FILE.mha\")"
)

var unreadKinds = []unreadKind{
	{"a Git LFS pointer", regexp.MustCompile(`^version https://git-lfs`), "git lfs pull fetches the file itself", true},
	{"KTX 1", regexp.MustCompile(`^\xABKTX 11`), "KTX-Software converts it: ktx2ktx2 FILE", true},
	{"DDS", regexp.MustCompile(`^DDS \|\x00`), byOIIO, true},
	{"Radiance HDR", regexp.MustCompile(`^#\?(RADIANCE|RGBE)`), byOIIO, true},
	{"GIF", regexp.MustCompile(`^GIF8[79]a`), byMagick, true},
	{"PBM", regexp.MustCompile(`^P[14](\s*#|\s+[0-9])`), byMagick, true},
	{"PAM", regexp.MustCompile(`^P7\r?\n`), byMagick, true},
	{"JPEG 2000", regexp.MustCompile(`^(\x00\x00\x00\x0CjP  |\xFF\x4F\xFF\x51)`), byOIIO, true},
	{"JPEG XL", regexp.MustCompile(`^\x00\x00\x00\x0CJXL `), "libjxl converts it: djxl FILE FILE.png", true},
	{"AVIF or HEIF", regexp.MustCompile(`(?s)^....ftyp(avi[fs]|hei[cx]|mif1)`), byMagick, true},
	{"QOI", regexp.MustCompile(`^qoif`), byMagick, true},
	{"Photoshop's PSD", regexp.MustCompile(`^8BPS\x00`), byOIIO, true},
	{"DPX", regexp.MustCompile(`^(SDPX|XPDS)`), byOIIO, true},
	{"FITS", regexp.MustCompile(`^SIMPLE  =`), byOIIO, true},
	{"DICOM", regexp.MustCompile(`(?s)^.{128}DICM`), byITK, true},
	{"NIfTI", regexp.MustCompile(`(?s)^(.{344}n[+i]1\x00|.{4}n[+i]2\x00\r\n)`), byITK, true},
	{"a legacy VTK file", regexp.MustCompile(`^# vtk DataFile`), byITK, true},
	{"HDF5", regexp.MustCompile(`^\x89HDF\r\n`), "read its array with h5py, and save that with numpy.save", true},
	{"a MATLAB file", regexp.MustCompile(`^MATLAB \d`), "read its array with scipy.io.loadmat, and save that with numpy.save", true},
	{"gzip", regexp.MustCompile(`^\x1F\x8B\x08`), "unpack it with gunzip", false},
	{"zstd", regexp.MustCompile(`^\x28\xB5\x2F\xFD`), "unpack it with unzstd", false},
	{"xz", regexp.MustCompile(`^\xFD7zXZ\x00`), "unpack it with unxz", false},
}

// unreadKindFor returns the kind of a file that starts with head. It has no name if there is none.
func unreadKindFor(head []byte) unreadKind {
	latin1, _ := charmap.ISO8859_1.NewDecoder().Bytes(head) // Every byte is a character.
	for _, s := range unreadKinds {
		if s.signature.Match(latin1) {
			return s
		}
	}
	return unreadKind{}
}

func (s unreadKind) refusal() error {
	return fmt.Errorf("the file is %s, which cannot be read; %s", s.name, s.remedy)
}

// unknown explains a file that has no reader and no description.
func (s *source) unknown() error {
	kind, _ := KindOf(s.path) // No kind promises a signature.
	other := unreadKindFor(s.head)
	switch {
	case s.Size == 0 && kind != 0:
		return raster.Damagedf("the file is empty")
	case s.Size == 0:
		return errors.New("the file is empty")
	case other.name != "":
		return other.refusal()
	case strings.EqualFold(filepath.Ext(s.path), ".tga"):
		return unreadKind{name: "Targa", remedy: byOIIO}.refusal() // It has no signature.
	case bytes.HasPrefix(s.head, []byte(pngSignature[:4])):
		return raster.Damagedf("the file is a PNG that was damaged, as a change of line endings does")
	case kind != 0 && kind != Raw:
		return raster.Damagedf("%w, although its name says %v, and nothing describes it", ErrUnknown, kind)
	}
	return fmt.Errorf("%w, and nothing describes its %d bytes: put a description in a file of the same name plus .json, "+
		"or give its format and size", ErrUnknown, s.Size)
}
