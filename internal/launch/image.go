package launch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// imageWords is an image as a command line gives it: FILE,SIZE,ORDER/TYPE,levels=N, of which any may be left out.
type imageWords struct {
	path   string
	size   []int
	format formats.Format
	levels int
}

var sizePattern = regexp.MustCompile(`^[0-9]+([xX×][0-9]+)*$`)

// splitImage reads the words from the right, since a file's name may have commas.
func splitImage(value string) (w imageWords, err error) {
	for rest := value; rest != ""; {
		comma := strings.LastIndex(rest, ",")
		word := strings.TrimSpace(rest[comma+1:])
		levels, hasLevels := strings.CutPrefix(word, "levels=")
		switch {
		case w.size == nil && sizePattern.MatchString(word) && !exists(rest):
			w.size, err = ParseSizes(word, 1)
		case comma < 0 || exists(rest):
			w.path = rest
			return w, nil
		case hasLevels:
			w.levels, err = strconv.Atoi(levels)
		case w.format == formats.Format{} && !strings.Contains(word, "."):
			w.format, err = formats.Parse(word)
		default:
			w.path = rest
			return w, nil
		}
		if err != nil {
			return w, err
		}
		rest = rest[:max(comma, 0)]
	}
	return w, nil
}

// PathOf returns the file that an argument's value may name.
func PathOf(value string) string {
	w, _ := splitImage(value) // A faulty value is refused when it is read.
	return cmp.Or(w.path, value)
}

// sizeForm says how the size of a type of image is written.
func sizeForm(t image.Type) string {
	axes := []string{"W", "H", "D"}[:t.Axes()]
	if t.IsArray() {
		axes = append(axes, "LAYERS")
	}
	return strings.Join(axes, "x")
}

// extentsOf returns the numbers of [sizeForm].
func extentsOf(d image.Descriptor) []int {
	size := []int{d.Width, d.Height, d.Depth}[:d.Type.Axes()]
	if d.Type.IsArray() {
		size = append(size, d.ArraySize)
	}
	return size
}

// descriptor returns what the words say of an image of type t. With a t of 0, the size decides.
func (w imageWords) descriptor(t image.Type) (image.Descriptor, error) {
	d := image.Descriptor{Type: t, Format: w.format, MipLevels: w.levels}
	if w.size == nil {
		return d, nil
	}
	d.Type = cmp.Or(t, []image.Type{image.Type1D, image.Type2D, image.Type3D}[len(w.size)-1])
	extents := []*int{&d.Width, &d.Height, &d.Depth}[:d.Type.Axes()]
	if d.Type.IsArray() {
		extents = append(extents, &d.ArraySize)
	}
	if len(w.size) != len(extents) || w.format == (formats.Format{}) {
		return d, fmt.Errorf("a %s image with no file to describe it is written %s,ORDER/TYPE", d.Type.Short(), sizeForm(d.Type))
	}
	for i, n := range w.size {
		*extents[i] = n
	}
	return d, nil
}

// Image reads an image of type t, or with a t of 0 of the type that its file has.
func (r *Loader) Image(value string, t image.Type) (*image.Image, error) {
	m, err := r.image(value, t, false)
	if err != nil {
		return nil, err
	}
	return m.Image, nil
}

func (r *Loader) image(value string, t image.Type, depth bool) (*Memory, error) {
	w, err := splitImage(value)
	if err != nil {
		return nil, err
	}
	d, err := w.descriptor(t)
	switch {
	case err != nil:
		return nil, err
	case w.path == "" && w.size == nil:
		return nil, fmt.Errorf("%s has neither a file nor a size", text.Quote(value))
	case w.path == "":
		img, err := r.NewImage(d)
		return &Memory{Image: img, Blank: true}, err
	}
	file, err := r.open(w, d)
	if err != nil {
		return nil, err
	}
	d.Format = cmp.Or(w.format, usualFormat(file, depth))
	img, lost, err := r.adapt(file, d)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", w.path, err)
	}
	if lost != "" {
		r.notef("%s: %v cannot hold all of its values: %s", w.path, d.Format, lost)
	}
	if w.format == (formats.Format{}) && file.GuessedFormat && d.Format.Class() != formats.ClassFloat {
		r.notef("%s is read as %v; if its integers are normalized, name the format, as in %[1]s,%[3]v/UNORM_INT8", w.path, d.Format, d.Format.Order)
	}
	return &Memory{Image: img}, nil
}

// NewImage returns an image of zeros, unless it is past the limit.
func (r *Loader) NewImage(d image.Descriptor) (*image.Image, error) {
	layout, err := image.NewLayout(d)
	if err != nil {
		return nil, err
	}
	if int64(layout.ByteSize()) > r.MaxBytes {
		return nil, fmt.Errorf("%v %w of %d bytes", d, ErrTooLarge, r.MaxBytes)
	}
	return image.New(d)
}

// open reads a file that is to have the type and the format of d, as far as those are set.
func (r *Loader) open(w imageWords, d image.Descriptor) (*imagefile.File, error) {
	options := imagefile.Options{MaxBytes: r.MaxBytes, NPYType: d.Type, NPYFormat: w.format, Raw: d}
	if d.Width == 0 {
		options.Raw = image.Descriptor{Format: w.format}
	}
	file, firstErr := options.Open(w.path)
	// An array may have other channels or numbers than the format, which are then converted, or the shape of a picture.
	for _, t := range []image.Type{d.Type, 0} {
		if file == nil && isNPY(w.path) {
			file, _ = imagefile.Options{MaxBytes: r.MaxBytes, NPYType: t}.Open(w.path)
		}
	}
	switch {
	case file == nil && errors.Is(firstErr, imagefile.ErrUnknown):
		return nil, fmt.Errorf("%w, as in %s,%s,ORDER/TYPE", firstErr, w.path, sizeForm(cmp.Or(d.Type, image.Type2D)))
	case file == nil && d.Width == 0 && r.lacksOnlyASize(w):
		return nil, fmt.Errorf("%s: raw bytes need their size too, as in %[1]s,%s,%v", w.path, sizeForm(cmp.Or(d.Type, image.Type2D)), w.format)
	case file == nil:
		return nil, firstErr
	case d.Width != 0:
		file = unflattened(file, d)
	}
	for _, notice := range file.Notices {
		r.notef("%s: %s", w.path, notice)
	}
	return file, nil
}

// lacksOnlyASize reports whether a file that was given a format has no signature and no description.
func (r *Loader) lacksOnlyASize(w imageWords) bool {
	_, err := imagefile.Options{MaxBytes: r.MaxBytes}.Open(w.path)
	return errors.Is(err, imagefile.ErrUnknown)
}

// unflattened takes an array of one axis as the raw bytes of the image that d describes, if its numbers
// are that format's or plain bytes. It returns any other file as it is.
func unflattened(file *imagefile.File, d image.Descriptor) *imagefile.File {
	have, size := file.Image.Format(), file.Image.Size()
	isFloat := func(t formats.ChannelType) bool { return t == formats.Float || t == formats.HalfFloat }
	sameNumbers := have.Type == d.Format.Type || have.Type == formats.UnsignedInt8 || !isFloat(have.Type) && !isFloat(d.Format.Type)
	if file.Kind != imagefile.NPY || have.Order != formats.R || size.Y*size.Z != 1 || size.X == d.Width || !sameNumbers {
		return file
	}
	img, err := image.Wrap(d, file.Image.Bytes())
	if err != nil || img.Layout().ByteSize() != len(file.Image.Bytes()) {
		return file
	}
	return &imagefile.File{Image: img, Kind: file.Kind, Notices: file.Notices, Float64: file.Float64}
}

// usualFormat returns the format that a host program would give the file's texels.
func usualFormat(file *imagefile.File, depth bool) formats.Format {
	f := file.Image.Format()
	gray := f.Order == formats.Luminance || f.Order == formats.R
	switch {
	case !file.GuessedFormat:
	case gray && depth:
		f.Order = formats.Depth
	case gray:
		f.Order = formats.R
	case f.Order == formats.RGB:
		f.Order = formats.RGBA
	}
	return f
}

// adapt gives a file's image the format of want, and its type, size and levels if those are set. lost tells of values
// that this changed.
func (r *Loader) adapt(file *imagefile.File, want image.Descriptor) (img *image.Image, lost string, err error) {
	d := withType(file.Image, cmp.Or(want.Type, file.Image.Descriptor().Type))
	d.Format = want.Format
	file, err = file.Like(d)
	if err != nil {
		return nil, "", err
	}
	have := file.Image.Descriptor()
	asBuffer := have.Type == image.Type1D && d.Type == image.Type1DBuffer
	if have.Type != d.Type && !asBuffer {
		return nil, "", fmt.Errorf("it holds %v, and not a %s image", have, d.Type.Short())
	}
	if want.Width != 0 && !sameExtents(d, want) {
		return nil, "", fmt.Errorf("it holds %v, and not %v", have, want)
	}
	if have == d {
		return file.Image, "", nil
	}
	img, err = r.NewImage(d)
	switch {
	case err != nil:
		return nil, "", err
	case have.Format == d.Format:
		return img, "", image.Copy(img, file.Image)
	}
	if err := image.Convert(img, file.Image); err != nil {
		return nil, "", err
	}
	if result, _ := texeldiff.Images(file.Image, img, texeldiff.Tolerance{}); !result.Pass() { // No tolerance is a valid one.
		lost = result.Summary()
	}
	return img, lost, nil
}

// withType returns the tight descriptor of an image's texels as another type.
func withType(img *image.Image, t image.Type) image.Descriptor {
	d, size := img.Descriptor().Tight(), img.Size()
	if d.Type == t {
		return d
	}
	layers := size.Z
	switch {
	case t == image.Type1DArray:
		layers *= size.Y
	case t.IsCube():
		layers /= image.Faces
	}
	return canonical(image.Descriptor{Type: t, Format: d.Format, Width: size.X, Height: size.Y, Depth: size.Z, ArraySize: layers, MipLevels: d.MipLevels})
}

func canonical(d image.Descriptor) image.Descriptor {
	layout, err := image.NewLayout(d)
	if err != nil {
		return d
	}
	return layout.Descriptor()
}

func sameExtents(a, b image.Descriptor) bool {
	return slices.Equal(extentsOf(a), extentsOf(b)) && max(a.MipLevels, 1) == max(b.MipLevels, 1)
}
