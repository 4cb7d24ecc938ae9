package casetest

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/grid"
	"github.com/climage/climage/sampler"
)

// Source makes random reads and writes with no outcome. A seed gives the same ones on every machine.
type Source struct {
	// Formats lists those to draw from.
	Formats []formats.Format
	// Wild adds what is undefined or extreme: NaNs, infinities, denormals and huge coordinates.
	Wild bool

	rng   *rand.Rand
	count int
}

// NewSource returns a source over every format.
func NewSource(seed uint64) *Source {
	return &Source{Formats: formats.All(), rng: rand.New(rand.NewPCG(seed, 0))}
}

func pick[T any](s *Source, values ...T) T { return values[s.rng.Uint32N(uint32(len(values)))] }

func (s *Source) below(n int) int { return int(s.rng.Uint32N(uint32(n))) }

// between avoids a product and a sum in one expression, which some CPUs fuse.
func (s *Source) between(lo, hi float32) float32 { return lo + float32(s.rng.Float32()*(hi-lo)) }

// Read returns a case of n sampled reads.
func (s *Source) Read(n int) *cases.Case {
	c := s.newCase(cases.OpRead)
	d := c.Image.Descriptor
	state := sampler.Sampler{
		Normalized: d.MipLevels > 1 || pick(s, false, true),
		Addressing: pick(s, sampler.None, sampler.ClampToEdge, sampler.Clamp, sampler.Repeat, sampler.MirroredRepeat),
		Seamless:   d.Type.IsCube() && pick(s, false, true),
	}
	if d.Format.Class() == formats.ClassFloat {
		state.Filter = pick(s, sampler.Nearest, sampler.Linear, sampler.Linear)
		if d.MipLevels > 1 {
			state.MipFilter = pick(s, sampler.Nearest, sampler.Linear)
		}
	}
	state.Normalized = state.Normalized || state.Addressing >= sampler.Repeat
	c.Sampler = new(state.WithDefaults())
	gradients := pick(s, false, true)
	for range n {
		c.Coords = append(c.Coords, s.coord(d, state.Normalized))
		switch {
		case d.MipLevels > 1 && gradients:
			c.Gradients = append(c.Gradients, [2]sampler.Coord{s.gradient(d.Type), s.gradient(d.Type)})
		case d.MipLevels > 1:
			c.LODs = append(c.LODs, pick(s, s.between(-1, float32(d.MipLevels)), float32(s.below(2*d.MipLevels))/2))
		}
	}
	return c
}

// Write returns a case that writes n different texels of level 0, or all of them if it has fewer.
func (s *Source) Write(n int) *cases.Case {
	c := s.newCase(cases.OpWrite)
	img, _ := c.Image.View()
	size := img.Size()
	for i := range min(n, size.X*size.Y*size.Z) {
		coord := grid.Coord(c.Image.Type, grid.At(i, size))
		c.IntCoords, c.Values = append(c.IntCoords, coord), append(c.Values, s.color(c.Image.Format.Class()))
	}
	return c
}

func (s *Source) newCase(op cases.Op) *cases.Case {
	img := s.image()
	s.count++
	return &cases.Case{ID: fmt.Sprint(op, "/", s.count), Op: op, Image: cases.Image{Descriptor: img.Descriptor(), Data: img.Bytes()}}
}

func (s *Source) image() *image.Image {
	extent := func() int { return pick(s, 1, 2, 3, 4, 5, 8, 13) }
	d := image.Descriptor{Type: pick(s, image.Types()...), Format: pick(s, s.Formats...), Width: extent(), Height: extent(), Depth: extent(), ArraySize: 1 + s.below(3)}
	codec, _ := d.Format.Codec()
	pixels, size := codec.Group()
	d.Width *= pixels
	if d.Type.IsCube() {
		d.Height = d.Width
	}
	switch layout := s.below(4); {
	case layout == 0:
		d.RowPitch = (d.Width/pixels + s.below(3)) * size
		d.SlicePitch = d.RowPitch * (d.Height + s.below(3))
	case layout == 1 && pixels == 1 && d.Type != image.Type1DBuffer:
		d.MipLevels = bits.Len(uint(d.Width))
	}
	img, _ := image.New(d)
	for i := range img.Bytes() {
		img.Bytes()[i] = byte(s.rng.Uint32())
	}
	if d.Format.Type == formats.Float || d.Format.Type == formats.HalfFloat {
		for l := range img.Layout().Levels() {
			level, _ := img.Level(l)
			for p := range grid.Points(level.Size()) {
				level.Set(p, s.color(formats.ClassFloat))
			}
		}
	}
	return img
}

func (s *Source) color(class formats.Class) (c formats.Color) {
	for k := range c {
		if class == formats.ClassFloat {
			c[k] = math.Float32bits(s.orWild(s.between(-1.25, 1.25) * pick[float32](s, 1, 1, 1, 0x1p-12, 1024)))
		} else {
			c[k] = uint32(int32(s.rng.Uint32()) >> s.below(32))
		}
	}
	return c
}

func (s *Source) orWild(v float32) float32 {
	if !s.Wild || s.below(16) != 0 {
		return v
	}
	if s.below(8) == 0 {
		return math.Float32frombits(num.QuietNaN) // The only NaN that a case file keeps.
	}
	// Infinity, the largest float, 2³¹, 2²⁴, the smallest normal float, denormals and zero.
	magnitude := pick[uint32](s, 0x7F800000, 0x7F7FFFFF, 0x4F000000, 0x4B800000, 0x00800000, 0x007FFFFF, 1, 0)
	return math.Float32frombits(magnitude | pick[uint32](s, 0, 1<<31))
}

// coord falls anywhere in and around the image, or within one ulp of a texel's centre or edge.
func (s *Source) coord(d image.Descriptor, normalized bool) (c sampler.Coord) {
	for k := range d.Type.Coords() {
		switch {
		case d.Type.IsArray() && k == d.Type.Coords()-1:
			c[k] = float32(s.below(4*d.ArraySize+8)-4) / 4
		case d.Type.IsCube():
			c[k] = pick(s, s.between(-1, 1), s.between(-1, 1), 1, -1)
		default:
			n := [...]int{d.Width, d.Height, d.Depth}[k]
			c[k] = pick(s, s.between(0, float32(n)), s.between(-float32(n), 2*float32(n)), float32(s.below(2*n+5)-2)/2)
			if normalized {
				c[k] /= float32(n)
			}
		}
		c[k] = s.orWild(math.Nextafter32(c[k], c[k]+pick[float32](s, 0, 0, 1, -1)))
	}
	return c
}

func (s *Source) gradient(t image.Type) (g sampler.Coord) {
	n := t.Axes()
	if t.IsCube() {
		n = 3
	}
	scale := pick[float32](s, 0.05, 0.3, 1)
	for k := range n {
		g[k] = s.orWild(s.between(-scale, scale))
	}
	return g
}
