// Package imagefile reads and writes images without loss: raw bytes with a description, the dumps of
// Intel's OpenCL intercept layer, PNG, TIFF, OpenEXR, MetaImage, NRRD, KTX2, NumPy's .npy, PFM, PGM and PPM.
// It also reads NumPy's .npz, BMP, JPEG and WebP.
//
// A file is known by its content, never by its extension. What has no OpenCL form is refused when read, and
// what a kind of file cannot hold is refused when written. Raw files hold every image.
package imagefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/image/imagefile/internal/textheader"
	"github.com/climage/climage/internal/base/atomicfile"
)

// DefaultMaxBytes admits a 16384² RGBA float image with all its mip levels.
const DefaultMaxBytes int64 = 8 << 30

var (
	// ErrTooLarge is wrapped by the error for an image past [Options.MaxBytes].
	ErrTooLarge = errors.New("is past the limit")
	// ErrUnknown is wrapped by the error for a file of no known kind that nothing describes.
	ErrUnknown = errors.New("not an image file of a known kind")
	// ErrDamaged is matched by the error for a file that is cut short or corrupt, and by none for a sound file that
	// this package or these options cannot read.
	ErrDamaged = raster.ErrDamaged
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
	// Float64 is nil unless the file holds float64 values that Image's FLOAT cannot. Then it has them all, one for
	// each four of Image's bytes.
	Float64 []float64

	// shape is that of a NumPy array, and header that of a MetaImage or NRRD file.
	shape  []int
	header *textheader.Header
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
	// NPYChannelsFirst reads the shapes (C, H, W), (N, C, H, W) and (C, D, H, W), as PyTorch has them. An array
	// that has more than 4 in the place of C is read as usual.
	NPYChannelsFirst bool
	// NPZArray names the array to read from a .npz file that has several.
	NPZArray string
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
	s.path = path
	read := readerFor(s.head)
	if !beside.exists {
		if read == nil {
			return s.readUndescribed()
		}
		return s.readSigned(read)
	}
	// Texels can look like a signature, and another tool's NAME.json like a description: take what fits.
	var f *File
	err = beside.err
	if err == nil {
		f, err = s.readRaw(beside)
		err = s.unlessUnread(err)
	}
	if err != nil && read != nil {
		signed, signedErr := read(s)
		// A description that does not fit says nothing of the health of a file that has a signature.
		if signedErr == nil || beside.err != nil || errors.Is(err, ErrDamaged) {
			return signed, signedErr
		}
	}
	return f, err
}

// readSigned reads a file by its signature. Some are so short that raw texels can start with them, so a file that
// fails, and that the options describe, is read as those say.
func (s *source) readSigned(read func(*source) (*File, error)) (*File, error) {
	f, err := read(s)
	if kind, _ := KindOf(s.path); err != nil && (kind == 0 || kind == Raw) {
		if raw, rawErr := s.readUndescribed(); rawErr == nil {
			return raw, nil
		}
	}
	return f, err
}
