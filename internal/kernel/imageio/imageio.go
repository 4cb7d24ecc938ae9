// Package imageio reads and writes images for columns of work-items. Package planar does what it
// can a block at a time, and the scalar definitions do the rest.
package imageio

import (
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/sampling"
	"github.com/climage/climage/internal/simd/planar"
	"github.com/climage/climage/sampler"
)

// Access holds the operands of a read or a write.
type Access = planar.Access

// A Reader reads one image through one sampler. It is safe for concurrent use.
type Reader struct {
	blocks     *planar.Reader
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
	return &Reader{planar.NewReader(planar.Best(), img, StateOf(s, a)), texture, img, a, img.Descriptor().Type.Coords()}, nil
}

// StateOf returns a sampler and its arithmetic as package planar takes them, with no seamless filter.
func StateOf(s sampler.Sampler, a sampler.Arithmetic) sampling.State {
	s = s.WithDefaults()
	return sampling.State{
		Mode: sampling.Mode(s.Addressing - sampler.None), Normalized: s.Normalized, LaterTies: a.CubeTies == sampler.PreferZ,
		Linear: s.Filter == sampler.Linear, MipLinear: s.MipFilter == sampler.Linear, ClampLOD: s.ClampLOD, MinLOD: s.MinLOD, MaxLOD: s.MaxLOD,
		H100: a == sampler.H100(), CoarseWeights: a.WeightBits != 0, FlushDenormals: a.FlushDenormals,
	}
}

func intsAt(columns [][]uint32, lane int) (c [3]int) {
	for i, column := range columns {
		c[i] = int(int32(column[lane]))
	}
	return c
}

func setColor(a *Access, lane int, color formats.Color) {
	for i, column := range &a.Color {
		if column != nil {
			column[lane] = color[i]
		}
	}
}

func (r *Reader) sample(a *Access, lane int, lod sampler.LOD) {
	setColor(a, lane, r.texture.ReadLOD(planar.Floats(a.Coords[:r.coords], lane), lod))
}

// Read is [sampler.Texture.Read].
func (r *Reader) Read(a *Access) {
	r.blocks.Read(a, func(lane int) { r.sample(a, lane, sampler.LOD{}) })
}

// ReadInt is [sampler.Texture.ReadInt].
func (r *Reader) ReadInt(a *Access) {
	r.blocks.ReadInt(a, func(lane int) { setColor(a, lane, r.texture.ReadInt(intsAt(a.Coords[:r.coords], lane))) })
}

// Fetch is [sampler.Arithmetic.Fetch], which ignores the sampler.
func (r *Reader) Fetch(a *Access) {
	r.blocks.Fetch(a, func(lane int) {
		color, _ := r.arithmetic.Fetch(r.image, intsAt(a.Coords[:r.coords], lane))
		setColor(a, lane, color)
	})
}

// ReadLevel is [sampler.Texture.ReadLOD] at explicit levels, which are floats.
func (r *Reader) ReadLevel(a *Access, levels []uint32) {
	r.blocks.ReadLevel(a, levels, func(lane int) { r.sample(a, lane, sampler.AtLevel(math.Float32frombits(levels[lane]))) })
}

// ReadGradients is [sampler.Texture.ReadLOD] by gradients, which have a column for each axis.
func (r *Reader) ReadGradients(a *Access, dx, dy [][]uint32) {
	r.blocks.ReadGradients(a, dx, dy, func(lane int) {
		r.sample(a, lane, sampler.Gradients(planar.Floats(dx, lane), planar.Floats(dy, lane)))
	})
}

// A Writer writes one mip level of an image. It is safe for concurrent use on different texels,
// unless pixels share bytes.
type Writer struct {
	blocks     *planar.Writer
	image      *image.Image
	level      image.Level
	arithmetic formats.Arithmetic
}

// NewWriter returns a writer, which stores nothing if the image lacks the level.
func NewWriter(img *image.Image, level int, a formats.Arithmetic) *Writer {
	return &Writer{planar.NewWriter(planar.Best(), img, level, a), img, img.Layout().Level(level), a}
}

// Write stores colors at integer coordinates, in the order of the lanes. It skips those outside the image.
func (w *Writer) Write(a *Access) {
	w.blocks.Write(a, func(lane int) {
		imageType := w.image.Descriptor().Type
		p := imageType.Point(intsAt(a.Coords[:imageType.Coords()], lane))
		if w.level.Contains(p) {
			color := formats.Color{a.Color[0][lane], a.Color[1][lane], a.Color[2][lane], a.Color[3][lane]}
			w.image.Layout().Codec().Encode(w.image.Bytes()[w.level.Row(p.Y, p.Z):], p.X, color, w.arithmetic)
		}
	})
}
