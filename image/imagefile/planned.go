package imagefile

import (
	"errors"
	"io"
	"os"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/image/imagefile/internal/exr"
	"github.com/climage/climage/image/imagefile/internal/raster"
	"github.com/climage/climage/image/imagefile/internal/textheader"
	"github.com/climage/climage/image/imagefile/internal/tiff"
)

// TIFF, OpenEXR, MetaImage and NRRD have packages of their own, which know arrays of numbers and nothing of OpenCL.

var syntaxes = map[Kind]*textheader.Syntax{MetaImage: textheader.MetaImage, NRRD: textheader.NRRD}

func (s *source) readTIFF() (*File, error) { return s.readWith(TIFF, tiff.Open) }
func (s *source) readEXR() (*File, error)  { return s.readWith(EXR, exr.Open) }

func (s *source) readMetaImage() (*File, error) { return s.readTextHeader(MetaImage) }
func (s *source) readNRRD() (*File, error)      { return s.readTextHeader(NRRD) }

func (s *source) readTextHeader(kind Kind) (*File, error) {
	h, err := syntaxes[kind].Parse(s.Source)
	if err != nil {
		return nil, err
	}
	return s.readPlan(&File{Kind: kind, header: h}, h.Plan(s.Source, s.path))
}

// textHeaderAt returns the header of a MetaImage or NRRD file, or nil if the file is neither or is damaged.
func textHeaderAt(path string) *textheader.Header {
	head := headOf(path)
	for _, syntax := range syntaxes {
		if !syntax.Start.Match(head) {
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			return nil
		}
		var s source
		s.attachFile(file)
		h, err := syntax.Parse(s.Source)
		_ = file.Close()
		if err == nil {
			return h
		}
	}
	return nil
}

func (s *source) readWith(kind Kind, open func(raster.Source) (*raster.Plan, error)) (*File, error) {
	plan, err := open(s.Source)
	if err != nil {
		return nil, err
	}
	return s.readPlan(&File{Kind: kind}, plan)
}

// pictureTypes gives the channel type that a picture's samples are read as, if that is not an array's.
var pictureTypes = map[string]formats.ChannelType{"u1": formats.UnormInt8, "u2": formats.UnormInt16}

func (s *source) readPlan(f *File, plan *raster.Plan) (*File, error) {
	f.GuessedType, f.GuessedFormat = true, true
	d := image.Descriptor{Type: typesByAxes[len(plan.Extents)], Format: formats.Format{Order: plainOrders[plan.Channels], Type: sampleTypes[plan.String()]}}
	for i, to := range []*int{&d.Width, &d.Height, &d.Depth}[:len(plan.Extents)] {
		*to = plan.Extents[i]
	}
	if normalized, ok := pictureTypes[plan.String()]; ok && plan.IsPicture {
		d.Format.Type = normalized
		if plan.Channels == 1 {
			d.Format.Order = formats.Luminance
		}
	}
	layout, err := s.admit(d)
	if err != nil {
		return nil, err
	}
	if err := plan.Check(); err != nil {
		return nil, err
	}
	f.Notices = plan.Notices
	return f, f.setSamples(layout, plan.Sample, plan.Read)
}

// rasterOf returns an image as an array of up to three axes, in which a 1D array has a row for each layer.
func (e Encoder) rasterOf(img *image.Image) raster.Array {
	a := e.arrayOf(img)
	size := img.Size()
	switch arrayAxes(img.Descriptor().Type) {
	case 1:
		a.Extents = []int{size.X}
	case 2:
		a.Extents = []int{size.X, pictureRows(img)}
	default:
		a.Extents = []int{size.X, size.Y, size.Z}
	}
	return a
}

func (e Encoder) planTIFF(img *image.Image) (func(io.Writer) error, error) {
	a := e.rasterOf(img)
	// A picture's sample is a fraction of all its bits.
	for _, ch := range codecOf(img.Format()).Channels() {
		if a.Bytes <= 2 && ch.Bits != 8*a.Bytes {
			return nil, errors.New("its channels have 8, 16 or 32 bits")
		}
	}
	return func(w io.Writer) error { return tiff.Write(w, a, e.Compression == Zlib) }, tiff.Check(a.Shape)
}

func (e Encoder) planEXR(img *image.Image) (func(io.Writer) error, error) {
	e.Source = nil // It has no room for float64.
	a := e.rasterOf(img)
	return func(w io.Writer) error { return exr.Write(w, a, e.Compression == Zlib) }, exr.Check(a.Shape)
}

func (e Encoder) planTextHeader(img *image.Image) (func(io.Writer) error, error) {
	w := e.textHeaderWriter(img)
	return w.Encode, textheader.Check(w.Shape)
}

func (e Encoder) textHeaderWriter(img *image.Image) textheader.Writer {
	w := textheader.Writer{Syntax: syntaxes[e.Kind], Array: e.rasterOf(img), Compress: e.Compression == Zlib}
	if e.isSource(img) {
		w.Model = e.Source.header
	}
	return w
}
