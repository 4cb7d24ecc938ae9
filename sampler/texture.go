package sampler

import (
	"errors"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/simd"
	"github.com/climage/climage/internal/simd/planar"
)

// Coord is a read's coordinates: one for each axis, or a direction for cubes, and then the
// layer. The rest are ignored.
type Coord [4]float32

// Texture is an image bound to a sampler. It reads the image's bytes as they are at the time of
// each read, and is safe for concurrent use.
//
// Reads return a color of the format's class. Integer classes are never blended.
//
// [Bind] makes one. The reads of a nil or zero Texture panic.
type Texture struct {
	// sampler is the state in effect, which the image's type and class may have overridden.
	sampler    Sampler
	arithmetic Arithmetic
	image      *image.Image
	imageType  image.Type
	data       []byte
	codec      *formats.Codec
	levels     []image.Level

	axes, coords, layers int
	cube, flush          bool

	path    datapath
	decoder decoder
	// surface serves single bilinear reads away from the edges, and blocks serves batches.
	surface simd.Surface
	blocks  *planar.Reader
}

// A datapath does the reads at float coordinates. Bind chooses one.
type datapath interface {
	read(c Coord, lod LOD) formats.Color
	trace(taps []Tap, c Coord, lod LOD) (formats.Color, []Tap)
}

// A decoder returns pixel x of a row, unfiltered.
type decoder interface {
	Decode(row []byte, x int) formats.Color
}

// Bind joins an image and a sampler, with the reference's arithmetic.
func Bind(img *image.Image, s Sampler) (*Texture, error) { return Arithmetic{}.Bind(img, s) }

// Bind joins an image and a sampler, with the arithmetic a.
func (a Arithmetic) Bind(img *image.Image, s Sampler) (*Texture, error) {
	if img == nil || img.Layout().Codec() == nil {
		return nil, errors.New("cannot bind a sampler to a nil image, or to the zero Image")
	}
	if err := errors.Join(s.Validate(), a.validate()); err != nil {
		return nil, err
	}
	d, layout := img.Descriptor(), img.Layout()
	t := &Texture{
		sampler: s.inEffect(d), arithmetic: a, image: img, imageType: d.Type, data: img.Bytes(), codec: layout.Codec(),
		axes: d.Type.Axes(), coords: d.Type.Coords(), layers: d.ArraySize, cube: d.Type.IsCube(),
		decoder: a.decoder(layout.Codec()), flush: a.FlushDenormals && d.Format.Type == formats.Float,
	}
	for i := range layout.Levels() {
		t.levels = append(t.levels, layout.Level(i))
	}
	t.choosePaths(s)
	return t, nil
}

// inEffect returns s as it applies to an image.
func (s Sampler) inEffect(d image.Descriptor) Sampler {
	s = s.WithDefaults()
	// OpenCL leaves a linear read of integers undefined (OpenCL C 6.15.15.2).
	if d.Format.Class() != formats.ClassFloat {
		s.Filter, s.MipFilter = Nearest, Nearest
	}
	s.Normalized = s.Normalized || d.Type.IsCube()
	s.Seamless = s.Seamless && d.Type.IsCube()
	switch {
	case s.Seamless && s.Filter == Linear:
		// A tap must be free to leave the face, so that it can be taken from the next.
		s.Addressing = Clamp
	case s.Seamless:
		s.Addressing = ClampToEdge
	}
	return s
}

// Read samples level 0.
func (t *Texture) Read(c Coord) formats.Color {
	if u, v, inner := t.surface.Position(c[0], c[1]); inner {
		return t.surface.Read(u, v)
	}
	return t.path.read(c, LOD{})
}

// ReadLOD samples at a level of detail.
func (t *Texture) ReadLOD(c Coord, lod LOD) formats.Color {
	if lod.kind == lodBase {
		return t.Read(c)
	}
	return t.path.read(c, lod)
}

// ReadInt reads level 0 at integer coordinates, which are the indices themselves. Of the sampler,
// only the addressing mode counts. Cubes take x, y and 6·layer + face.
func (t *Texture) ReadInt(c [3]int) formats.Color {
	return t.unfiltered(t.point(c))
}

// unfiltered returns a texel of level 0 or, outside the image, the border color.
func (t *Texture) unfiltered(p image.Point) formats.Color {
	v := &t.levels[0]
	if !v.Contains(p) {
		return t.codec.Border()
	}
	color := t.decoder.Decode(t.data[v.Row(p.Y, p.Z):], p.X)
	if t.flush {
		return float4Of(&color).flushed().color()
	}
	return color
}

// point applies the addressing mode, and the layer's clamp, to integer coordinates.
func (t *Texture) point(c [3]int) image.Point {
	p, size, mode := t.imageType.Point(c), t.levels[0].Size, t.sampler.Addressing
	if t.levels[0].Contains(p) {
		return p
	}
	p.X = mode.wrap(p.X, size.X)
	p.Y = mode.wrap(p.Y, size.Y)
	if t.axes < 3 {
		mode = ClampToEdge
	}
	p.Z = mode.wrap(p.Z, size.Z)
	return p
}

// Fetch is a samplerless read of level 0 (OpenCL C 6.15.15.3). Outside the image, where OpenCL
// defines no result, it returns the border color and false.
// It panics if img is nil or the zero Image.
func Fetch(img *image.Image, c [3]int) (color formats.Color, inside bool) {
	return Arithmetic{}.Fetch(img, c)
}

// Fetch is a samplerless read with the arithmetic a. It keeps denormals.
func (a Arithmetic) Fetch(img *image.Image, c [3]int) (color formats.Color, inside bool) {
	p, level := img.Descriptor().Type.Point(c), image.Level{Size: img.Size()}
	if !level.Contains(p) {
		return img.Layout().Codec().Border(), false
	}
	return a.decoder(img.Layout().Codec()).Decode(img.Row(p.Y, p.Z), p.X), true
}
