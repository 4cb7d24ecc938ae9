package imagefile

import (
	"errors"
	"fmt"
	"io"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/atomicfile"
)

// Compression is a scheme, with the number that KTX2 gives it.
type Compression uint32

// The schemes.
const (
	Uncompressed Compression = 0
	Zstd         Compression = 2
	Zlib         Compression = 3
)

// An Encoder writes files. Row and slice padding is never written.
type Encoder struct {
	// Kind may be 0 in [Encoder.Write], for the kind that the path's extension names.
	Kind Kind
	// Compression may be Zstd for KTX2, and Zlib for that, TIFF, EXR, MetaImage and NRRD.
	Compression Compression
	// Untagged leaves the image's OpenCL type and format out of a PNG, for an image whose own were guessed.
	Untagged bool
	// Source, if set, is the file whose Image is written. What else it has is kept where the kind has room for it:
	// float64 values, an array's shape, and a volume's spacing and origin.
	Source *File
}

// Write writes an image in the kind of file that the path's extension names: see [Encoder.Write].
func Write(path string, img *image.Image) error { return Encoder{}.Write(path, img) }

// Write replaces the file at path, and beside it a raw file's description, or the data of a .mhd or .nhdr header.
// If it fails, what was there stays.
func (e Encoder) Write(path string, img *image.Image) (err error) {
	if e.Kind == 0 {
		e.Kind, err = KindOf(path)
	}
	var write func(io.Writer) error
	if err == nil {
		write, err = e.plan(img)
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot write %s: %w", path, err)
	case e.Kind == Raw:
		return writeDescribed(path, img.Descriptor().Tight(), write)
	case syntaxes[e.Kind] != nil:
		return e.textHeaderWriter(img).Save(path, textHeaderAt(path))
	}
	return atomicfile.Write(path, write)
}

// Encode writes a file to w. For [Raw] that is the texels alone. A refusal comes before any byte.
func (e Encoder) Encode(w io.Writer, img *image.Image) error {
	write, err := e.plan(img)
	if err != nil {
		return err
	}
	return write(w)
}

// plan checks that the file can hold the image, and returns what writes it.
func (e Encoder) plan(img *image.Image) (write func(io.Writer) error, err error) {
	switch {
	case img == nil || img.Layout().Codec() == nil:
		return nil, errors.New("there is no image")
	case !e.Kind.isWritten():
		return nil, unwritten(e.Kind.String())
	case e.Kind == KTX2:
		return planKTX2(img, e.Compression)
	case e.Compression != Uncompressed && (e.Compression != Zlib || e.Kind < TIFF):
		return nil, fmt.Errorf("only ktx2 takes any compression scheme, and tif, exr, mha and nrrd take zlib; this is %v", e.Kind)
	case e.Kind == Raw:
		return func(w io.Writer) error { return writeTexels(w, img) }, nil
	case img.Layout().Levels() > 1:
		err = errors.New("it has no mip levels")
	case img.Format().Order == formats.DepthStencil:
		err = errors.New("it has no stencil")
	case e.Kind == NPY:
		write = e.planNPY(img)
	case e.Kind == TIFF:
		write, err = e.planTIFF(img)
	case e.Kind == EXR:
		write, err = e.planEXR(img)
	case syntaxes[e.Kind] != nil:
		write, err = e.planTextHeader(img)
	case img.Size().Z > 1 && img.Descriptor().Type != image.Type1DArray:
		err = errors.New("it has one slice")
	case e.Kind == PNG:
		write, err = planPNG(img, !e.Untagged)
	default:
		write, err = planNetpbm(img, e.Kind)
	}
	if err != nil {
		return nil, fmt.Errorf("%v cannot hold %v, since %w; ktx2 and raw can", e.Kind, img, err)
	}
	return write, nil
}

// pictureType returns the channel type with which a picture keeps a format's codes.
func pictureType(f formats.Format) (formats.ChannelType, error) {
	switch f.Type {
	case formats.UnormInt8, formats.UnsignedInt8:
		return formats.UnormInt8, nil
	case formats.UnormInt16, formats.UnsignedInt16:
		return formats.UnormInt16, nil
	}
	return 0, errors.New("its channels are unsigned 8- or 16-bit codes")
}

// pictureRows counts the rows of a picture of the image, in which a 1D array has a row for each layer.
func pictureRows(img *image.Image) int { return img.Size().Y * img.Size().Z }
