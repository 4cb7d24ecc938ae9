// Package builtin joins a kernel to its arguments, and has the built-ins that touch them.
//
// An [Image] serves one work-item at a time, as a Go kernel calls it. A [Launch] and its [Worker]s
// serve OpenCL C, a column of work-items at a time. Both tell package sanitize of every access.
package builtin

import (
	"sync"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/sanitize"
	"github.com/climage/climage/sampler"
)

// Arithmetic is that of a profile's image reads and writes.
type Arithmetic struct {
	Reads  sampler.Arithmetic
	Writes formats.Arithmetic
}

// Image has the image built-ins for the work-items of one goroutine. With the sanitizer, the caller
// starts each access on it first.
type Image struct {
	pixels     *image.Image
	arithmetic Arithmetic
	// check is nil without the sanitizer.
	check *sanitize.Lane
	// packed is nil unless neighbouring pixels share a byte, and other goroutines may write those.
	packed *sync.Mutex

	imageType image.Type
	data      []byte
	codec     *formats.Codec
	levels    []image.Level
	textures  []*texture
	// last is the texture of the last read at float coordinates, which spares most reads a call.
	last *texture
}

// NewImage binds an image. Goroutines that may use it at once give the same lock, and a lone one nil.
func NewImage(pixels *image.Image, a Arithmetic, check *sanitize.Lane, lock *sync.Mutex) *Image {
	layout := pixels.Layout()
	m := &Image{pixels: pixels, arithmetic: a, check: check, imageType: pixels.Descriptor().Type, data: pixels.Bytes(), codec: layout.Codec()}
	for level := range layout.Levels() {
		m.levels = append(m.levels, layout.Level(level))
	}
	if isPacked(pixels) && check == nil {
		m.packed = lock
	}
	return m
}

func isPacked(pixels *image.Image) bool {
	group, _ := pixels.Layout().Codec().Group()
	return group > 1
}

// texture is an image bound to a sampler.
type texture struct {
	reads *sampler.Texture
	rules sanitize.Texture
}

// maxTextures bounds what a kernel costs that makes up a sampler for each work-item.
const maxTextures = 32

// bind finds or makes the image's binding to a sampler, and fails if that is not valid.
func (m *Image) bind(s *sampler.Sampler) (*texture, error) {
	for _, t := range m.textures {
		if sameSampler(&t.rules.Sampler, s) {
			return t, nil
		}
	}
	reads, err := m.arithmetic.Reads.Bind(m.pixels, *s)
	if err != nil {
		return nil, err
	}
	t := &texture{reads, sanitize.Texture{Sampler: *s}}
	if m.check != nil {
		t.rules = textureRules(m.pixels, *s, m.arithmetic)
	}
	if len(m.textures) == maxTextures {
		m.textures = m.textures[:0]
	}
	m.textures = append(m.textures, t)
	return t, nil
}

// textureRules takes a valid sampler.
func textureRules(pixels *image.Image, s sampler.Sampler, a Arithmetic) sanitize.Texture {
	reference, _ := sampler.Bind(pixels, s)
	return sanitize.Texture{Sampler: s, Reference: reference, Exact: a.Reads == sampler.Arithmetic{}}
}

// sameSampler is ==, a field at a time. Wider loads of what was just stored in parts would stall the CPU.
func sameSampler(a, b *sampler.Sampler) bool {
	return a.Addressing == b.Addressing && a.Normalized == b.Normalized && a.Filter == b.Filter && a.Seamless == b.Seamless &&
		a.MipFilter == b.MipFilter && a.MinLOD == b.MinLOD && a.ClampLOD == b.ClampLOD && a.MaxLOD == b.MaxLOD
}

// Read is a read with float coordinates, and lod is nil if it has no level of detail. It fills in
// its caller's result, since each return of an array copies it twice.
func (m *Image) Read(color *formats.Color, s *sampler.Sampler, c *sampler.Coord, lod *sanitize.Detail) error {
	t := m.last
	if t == nil || !sameSampler(&t.rules.Sampler, s) {
		var err error
		t, err = m.bind(s)
		if err != nil {
			return err
		}
		m.last = t
	}
	if lod == nil {
		*color = t.reads.Read(sampler.Coord{c[0], c[1], c[2], c[3]})
	} else {
		*color = t.reads.ReadLOD(*c, lod.LOD)
	}
	if m.check != nil {
		m.check.Sampled(&t.rules, c, lod, color)
	}
	return nil
}

// ReadPos is a read with a sampler and integer coordinates.
func (m *Image) ReadPos(s *sampler.Sampler, x, y, z int) (formats.Color, error) {
	t, err := m.bind(s)
	if err != nil {
		return formats.Color{}, err
	}
	if m.check != nil {
		m.check.SampledAt(&t.rules, x, y, z)
	}
	return t.reads.ReadInt([3]int{x, y, z}), nil
}

// row returns the offset of the row that holds a texel, if the image has that texel.
func (m *Image) row(x, y, z, level int) (int, bool) {
	if uint(level) >= uint(len(m.levels)) {
		return 0, false
	}
	v, p := &m.levels[level], m.imageType.Point([3]int{x, y, z})
	return v.Row(p.Y, p.Z), v.Contains(p)
}

// Fetch is a read with no sampler. Outside the image it gives the border color.
func (m *Image) Fetch(x, y, z int) formats.Color {
	reads := &m.arithmetic.Reads
	if m.check != nil {
		if own := m.check.Fetched(x, y, z); own != nil {
			color, _ := reads.Fetch(own, [3]int{})
			return color
		}
	}
	if m.packed != nil {
		m.packed.Lock()
		defer m.packed.Unlock()
	}
	if row, inside := m.row(x, y, z, 0); inside && *reads == (sampler.Arithmetic{}) {
		return m.codec.Decode(m.data[row:], x)
	}
	color, _ := reads.Fetch(m.pixels, [3]int{x, y, z})
	return color
}

// Write stores a color, unless the texel is outside the image.
func (m *Image) Write(x, y, z, level int, color *formats.Color) {
	if m.check != nil {
		m.check.Write(x, y, z, level, color, m.arithmetic.Writes)
		return
	}
	row, inside := m.row(x, y, z, level)
	if !inside {
		return
	}
	if m.packed != nil {
		m.packed.Lock()
		defer m.packed.Unlock()
	}
	m.codec.Encode(m.data[row:], x, *color, m.arithmetic.Writes)
}
