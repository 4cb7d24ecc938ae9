// Package imageio reads and writes images for columns of work-items.
package imageio

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// Access holds the operands of a read or a write by N lanes. Each column that is used has the bits
// of at least N values, which may be any.
type Access struct {
	N int
	// Active has bit i%64 of word i/64 set if lane i takes part, or is nil if all do. A read may give
	// the other lanes any color.
	Active []uint64
	// Coords has a column for each axis, and then the layer.
	Coords [3][]uint32
	// Color is what a write stores, or receives what a read gives. A read skips a component that is
	// nil, and its columns overlap no others.
	Color [4][]uint32
}

func (a *Access) active(lane int) bool { return a.Active == nil || a.Active[lane/64]>>(lane%64)&1 != 0 }

// A Reader reads one image through one sampler. It is safe for concurrent use.
type Reader struct {
	texture    *sampler.Texture
	image      *image.Image
	arithmetic sampler.Arithmetic
	coords     int
}

// NewReader binds an image that is no cube.
func NewReader(img *image.Image, s sampler.Sampler, a sampler.Arithmetic) (*Reader, error) {
	texture, err := a.Bind(img, s)
	if err != nil {
		return nil, err
	}
	return &Reader{texture, img, a, img.Descriptor().Type.Coords()}, nil
}

func floatsAt(columns [][]uint32, lane int) (c sampler.Coord) {
	for i, column := range columns {
		c[i] = math.Float32frombits(column[lane])
	}
	return c
}

func intsAt(columns [][]uint32, lane int) (c [3]int) {
	for i, column := range columns {
		c[i] = int(int32(column[lane]))
	}
	return c
}

func (a *Access) readEach(read func(lane int) formats.Color) {
	for lane := range a.N {
		if !a.active(lane) {
			continue
		}
		for i, component := range read(lane) {
			if a.Color[i] != nil {
				a.Color[i][lane] = component
			}
		}
	}
}

// Read is [sampler.Texture.Read].
func (r *Reader) Read(a *Access) {
	a.readEach(func(lane int) formats.Color { return r.texture.Read(floatsAt(a.Coords[:r.coords], lane)) })
}

// ReadInt is [sampler.Texture.ReadInt].
func (r *Reader) ReadInt(a *Access) {
	a.readEach(func(lane int) formats.Color { return r.texture.ReadInt(intsAt(a.Coords[:r.coords], lane)) })
}

// Fetch is [sampler.Arithmetic.Fetch], which ignores the sampler.
func (r *Reader) Fetch(a *Access) {
	a.readEach(func(lane int) formats.Color {
		color, _ := r.arithmetic.Fetch(r.image, intsAt(a.Coords[:r.coords], lane))
		return color
	})
}

// ReadLevel is [sampler.Texture.ReadLOD] at explicit levels, which are floats.
func (r *Reader) ReadLevel(a *Access, levels []uint32) {
	a.readEach(func(lane int) formats.Color {
		return r.texture.ReadLOD(floatsAt(a.Coords[:r.coords], lane), sampler.AtLevel(math.Float32frombits(levels[lane])))
	})
}

// ReadGradients is [sampler.Texture.ReadLOD] by gradients, which have a column for each axis.
func (r *Reader) ReadGradients(a *Access, dx, dy [][]uint32) {
	a.readEach(func(lane int) formats.Color {
		return r.texture.ReadLOD(floatsAt(a.Coords[:r.coords], lane), sampler.Gradients(floatsAt(dx, lane), floatsAt(dy, lane)))
	})
}

// A Writer writes one mip level of an image. It is safe for concurrent use on different texels,
// unless pixels share bytes.
type Writer struct {
	image      *image.Image
	level      image.Level
	arithmetic formats.Arithmetic
}

// NewWriter returns a writer, which stores nothing if the image lacks the level.
func NewWriter(img *image.Image, level int, a formats.Arithmetic) *Writer {
	return &Writer{img, img.Layout().Level(level), a}
}

// Write stores colors at integer coordinates, in the order of the lanes. It skips those outside the image.
func (w *Writer) Write(a *Access) {
	imageType := w.image.Descriptor().Type
	for lane := range a.N {
		p := imageType.Point(intsAt(a.Coords[:imageType.Coords()], lane))
		if a.active(lane) && w.level.Contains(p) {
			color := formats.Color{a.Color[0][lane], a.Color[1][lane], a.Color[2][lane], a.Color[3][lane]}
			w.image.Layout().Codec().Encode(w.image.Bytes()[w.level.Row(p.Y, p.Z):], p.X, color, w.arithmetic)
		}
	}
}
