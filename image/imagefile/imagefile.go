// Package imagefile reads and writes images without loss: raw bytes with a description, the dumps of
// Intel's OpenCL intercept layer, PNG, NumPy's .npy, PFM, PGM, PPM and KTX2.
//
// A file is known by its content, never by its extension. What has no OpenCL form is refused when read, and
// what a kind of file cannot hold is refused when written. Raw files hold every image.
package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/atomicfile"
)

// DefaultMaxBytes admits a 16384² RGBA float image with all its mip levels.
const DefaultMaxBytes int64 = 8 << 30

var (
	// ErrTooLarge is wrapped by the error for an image past [Options.MaxBytes].
	ErrTooLarge = errors.New("is past the limit")
	// ErrUnknown is wrapped by the error for a file of no known kind that nothing describes.
	ErrUnknown = errors.New("not a PNG, .npy, PFM, PGM, PPM or KTX2 file")
)

// File is an image as a file holds it.
type File struct {
	Image *image.Image
	Kind  Kind
	// GuessedType and GuessedFormat are set where the file does not state what OpenCL would call it: an array
	// may be a volume or a cube, and its bytes normalized or not. See [File.Like].
	GuessedType, GuessedFormat bool
	// Notices tell what a person should know about the reading, such as that float64 was rounded.
	Notices []string
}

func (f *File) notice(format string, args ...any) {
	f.Notices = append(f.Notices, fmt.Sprintf(format, args...))
}

// Options control reading. The zero value is ready for use.
type Options struct {
	// MaxBytes limits an image's decoded size, and is checked before allocating. 0 means [DefaultMaxBytes].
	MaxBytes int64
	// Raw describes a file that has no signature and no description beside it. A Type of 0 follows from
	// the extents. A dump whose name gives its size needs only the Format.
	Raw image.Descriptor
	// NPYType and NPYFormat, if set, say what a .npy file's axes and numbers stand for. The last axis then
	// holds the channels in the format's stored order.
	NPYType   image.Type
	NPYFormat formats.Format
}

// Read reads the image at path with the default options.
func Read(path string) (*image.Image, error) {
	f, err := Options{}.Open(path)
	if err != nil {
		return nil, err
	}
	return f.Image, nil
}

// Open reads the file at path. A raw file NAME is described by NAME.json, if that exists.
func (o Options) Open(path string) (*File, error) {
	var beside description
	r, err := atomicfile.OpenPair(path, func() { beside = describedBeside(path) })
	if err != nil {
		if inner, ok := errors.AsType[*fs.PathError](err); ok {
			err = inner.Err
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	defer func() { _ = r.Close() }()
	f, err := o.decode(r, path, beside)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Decode reads a file from r, to its end.
func (o Options) Decode(r io.Reader) (*File, error) { return o.decode(r, "", description{}) }

func (o Options) decode(r io.Reader, path string, beside description) (*File, error) {
	if o.MaxBytes < 0 {
		return nil, fmt.Errorf("the limit on size, %d bytes, is negative", o.MaxBytes)
	}
	s, err := newSource(r, o)
	if err != nil {
		return nil, err
	}
	defer s.close()
	read := readerFor(s.head)
	if !beside.exists {
		if read == nil {
			return s.readUndescribed(path)
		}
		return read(s)
	}
	// Texels can look like a signature, and another tool's NAME.json like a description: take what fits.
	var f *File
	err = beside.err
	if err == nil {
		f, err = s.readRaw(beside.Descriptor)
	}
	if err != nil && read != nil {
		if f, other := read(s); other == nil {
			return f, nil
		}
	}
	return f, err
}

// IsImage reports whether the file at path is meant as an image, without decoding it: it has an image's extension
// or signature, or a description beside it. It need not be of a kind that can be read.
func IsImage(path string) bool {
	if isImageName(path) || describedBeside(path).exists {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, headSize)) // What cannot be read has no signature.
	return readerFor(head) != nil || strangerFor(head) != ""
}

func isImageName(path string) bool {
	_, err := KindOf(path)
	return err == nil
}

// readerFor returns the reader for a file that starts with head, or nil.
func readerFor(head []byte) func(*source) (*File, error) {
	switch {
	case bytes.HasPrefix(head, []byte(pngSignature)):
		return (*source).readPNG
	case bytes.HasPrefix(head, []byte(npySignature)):
		return (*source).readNPY
	case bytes.HasPrefix(head, []byte(ktxSignature)):
		return (*source).readKTX2
	case netpbmStart.Match(head):
		return (*source).readNetpbm
	}
	return nil
}

// strangers are files that people take for ones that we read.
var strangers = []struct{ signature, name string }{
	{"version https://git-lfs", "a Git LFS pointer (run git lfs pull)"},
	{"\x89PNG", "a PNG damaged by a change of line endings"},
	{"\xABKTX 11", "KTX 1"},
	{"\xFF\xD8\xFF", "JPEG"},
	{"GIF8", "GIF"},
	{"II*\x00", "TIFF"},
	{"MM\x00*", "TIFF"},
	{"DDS ", "DDS"},
	{"\x76\x2F\x31\x01", "OpenEXR"},
	{"PK\x03\x04", "a zip or .npz archive"},
	{"\x1F\x8B\x08", "gzip"},
	{"P1\n", "PBM"},
	{"P4\n", "PBM"},
	{"P7\n", "PAM"},
}

// strangerFor names the kind of a file that starts with head, or returns "".
func strangerFor(head []byte) string {
	for _, stranger := range strangers {
		if bytes.HasPrefix(head, []byte(stranger.signature)) {
			return stranger.name
		}
	}
	return ""
}

func (s *source) unknown() error {
	if s.size == 0 {
		return errors.New("the file is empty")
	}
	if name := strangerFor(s.head); name != "" {
		return fmt.Errorf("the file looks like %s, which cannot be read", name)
	}
	return fmt.Errorf("%w, and nothing describes its %d bytes: put a description in a file of the same name plus .json, "+
		"or give its format and size", ErrUnknown, s.size)
}
