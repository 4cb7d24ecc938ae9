package seeded

import (
	"context"
	"math"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/sampler"
)

type color = [4]float64

// A toy is a software driver. Each stage has a hook that may spoil its value, and the zero toy is sound.
type toy struct {
	// Reads, in the order of the pipeline.
	state    func(*sampler.Sampler)
	layer    func(r *reader, coord float64) float64
	face     func(face image.Face, s, t float64) (image.Face, float64, float64)
	lod      func(float64) float64
	mode     func(axis int, m sampler.Addressing) sampler.Addressing
	position func(r *reader, axis int, u, n float64) float64
	weight   func(float64) float64
	index    func(m sampler.Addressing, i, n, right int) int
	decode   func(ch formats.Channel, code uint32, right float64) float64
	texel    func(r *reader, c color) color
	border   func(r *reader, c color) color
	result   func(r *reader, c color) color

	// Writes and fills.
	target func(image.Point) image.Point
	value  func(formats.Color) formats.Color
	encode func(ch formats.Channel, value, right uint32) uint32

	// pitches spoils the geometry of an image, for kernels and commands alike.
	pitches func(l *image.Level, element int)
	// move spoils a command's copy, and answer what any command returns.
	move   func(c *cases.Case, m *move)
	answer func(c *cases.Case, o *cases.Outcome)
}

func (*toy) Device() cases.Device { return reference.Device() }

func (t *toy) Run(ctx context.Context, c *cases.Case) (cases.Outcome, error) {
	if !c.Op.IsKernel() {
		return t.command(ctx, c)
	}
	mem, err := t.memory(&c.Image)
	if err != nil {
		return cases.Outcome{}, err
	}
	if c.Op == cases.OpRead {
		return cases.Outcome{Results: t.newReader(c, mem).all()}, nil
	}
	for i, coord := range c.IntCoords {
		p := c.Image.Type.Point(coord)
		if t.target != nil {
			p = t.target(p)
		}
		if level := mem.level(c.WriteLevel(i)); level.Contains(p) {
			t.store(mem.codec, mem.row(&level, p), p.X, c.Values[i])
		}
	}
	return cases.Outcome{Bytes: mem.data}, nil
}

// memory is the driver's copy of an image.
type memory struct {
	data   []byte
	codec  *formats.Codec
	levels []image.Level
}

func (t *toy) memory(m *cases.Image) (*memory, error) {
	img, err := m.Copy()
	if err != nil {
		return nil, err
	}
	mem := &memory{data: img.Bytes(), codec: img.Layout().Codec()}
	for i := range img.Layout().Levels() {
		level := img.Layout().Level(i)
		if t.pitches != nil {
			t.pitches(&level, m.Format.ElementSize())
		}
		mem.levels = append(mem.levels, level)
	}
	return mem, nil
}

func (m *memory) level(i int) image.Level {
	if i < 0 || i >= len(m.levels) {
		return image.Level{}
	}
	return m.levels[i]
}

// row returns a texel's row. Past the image lie zeros that take any write.
func (m *memory) row(l *image.Level, p image.Point) []byte {
	if at := l.Row(p.Y, p.Z); at >= 0 && at+l.RowBytes <= len(m.data) {
		return m.data[at:]
	}
	return make([]byte, l.RowBytes)
}

func (t *toy) store(codec *formats.Codec, row []byte, x int, c formats.Color) {
	if t.value != nil {
		c = t.value(c)
	}
	var codes formats.Codes
	for _, ch := range codec.Channels() {
		codes[ch.Component] = ch.Encode(c[ch.Component], formats.Arithmetic{})
		if t.encode != nil {
			codes[ch.Component] = t.encode(ch, c[ch.Component], codes[ch.Component])
		}
	}
	codec.SetCodes(row, x, codes)
}

// A reader is a kernel that reads one image through one sampler.
type reader struct {
	*toy
	*memory
	c *cases.Case
	sampler.Sampler
	class formats.Class
}

func (t *toy) newReader(c *cases.Case, mem *memory) *reader {
	r := &reader{toy: t, memory: mem, c: c, class: c.Image.Format.Class(), Sampler: sampler.Sampler{}.WithDefaults()}
	if c.Sampler != nil {
		r.Sampler = c.Sampler.WithDefaults()
		if t.state != nil {
			t.state(&r.Sampler)
		}
	}
	r.Seamless = r.Seamless && c.Image.Type.IsCube()
	return r
}

func (r *reader) all() []formats.Color {
	results := make([]formats.Color, r.c.Accesses())
	for i := range results {
		got := r.read(i)
		if r.result != nil {
			got = r.result(r, got)
		}
		for k, v := range got {
			results[i][k] = uint32(int64(v))
			if r.class == formats.ClassFloat {
				results[i][k] = math.Float32bits(float32(v))
			}
		}
	}
	return results
}

func (r *reader) read(i int) color {
	t := r.c.Image.Type
	var at [4]float64
	if r.c.IntCoords != nil {
		if t.IsCube() {
			return r.fetch(&r.levels[0], t.Point(r.c.IntCoords[i]))
		}
		for k, v := range r.c.IntCoords[i] {
			at[k] = float64(v)
		}
	} else {
		for k, v := range r.c.Coords[i] {
			at[k] = float64(v)
		}
	}
	slice := 0
	if t.IsArray() {
		layer := at[t.Coords()-1]
		if r.layer != nil {
			slice = whole(r.layer(r, layer))
		} else {
			slice = whole(r.clampLayer(math.RoundToEven(layer)))
		}
	}
	if t.IsCube() {
		face, s, u := project(at)
		if r.face != nil {
			face, s, u = r.face(face, s, u)
		}
		at[0], at[1], slice = s, u, 6*slice+int(face)
	}
	return r.onLevels(i, at, slice)
}

func (r *reader) clampLayer(layer float64) float64 {
	return max(0, min(layer, float64(r.c.Image.ArraySize-1)))
}

func whole(v float64) int {
	if math.IsNaN(v) {
		return 0
	}
	return int(max(-1<<30, min(math.Floor(v), 1<<30)))
}

func (r *reader) onLevels(i int, at [4]float64, slice int) color {
	lod := 0.0
	if r.c.LODs != nil {
		lod = float64(r.c.LODs[i])
		if r.lod != nil {
			lod = r.lod(lod)
		}
		if r.ClampLOD {
			lod = max(float64(r.MinLOD), min(lod, float64(r.MaxLOD)))
		}
		lod = max(0, min(lod, float64(len(r.levels)-1)))
	}
	if r.MipFilter == sampler.Nearest {
		lod = math.Ceil(lod - 0.5)
	}
	level := whole(lod)
	sum := r.filter(&r.levels[level], at, slice)
	if share := lod - float64(level); share > 0 {
		for k, v := range r.filter(&r.levels[level+1], at, slice) {
			sum[k] += share * (v - sum[k])
		}
	}
	return sum
}

// fetch decodes a texel, or gives the border for a place outside the level.
func (r *reader) fetch(l *image.Level, p image.Point) color {
	c := judge.Numbers(r.codec.Border(), r.class)
	if p.X < 0 || p.Y < 0 || p.X >= l.Size.X || p.Y >= l.Size.Y || r.c.Image.Type == image.Type3D && !l.Contains(p) {
		if r.border != nil {
			c = r.border(r, c)
		}
		return c
	}
	row := r.row(l, p)
	c = judge.Numbers(r.codec.Decode(row, p.X), r.class)
	if r.decode != nil {
		codes := r.codec.Codes(row, p.X)
		for k, from := range r.codec.Swizzle() {
			for _, ch := range r.codec.Channels() {
				if ch.Component == from {
					c[k] = r.decode(ch, codes[from], c[k])
				}
			}
		}
	}
	if r.texel != nil {
		c = r.texel(r, c)
	}
	return c
}
