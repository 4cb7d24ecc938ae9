package drivertest

import (
	"fmt"
	"math/rand/v2"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/grid"
	"github.com/climage/climage/sampler"
)

// A Maker makes small seeded cases.
type Maker struct{ rng *rand.Rand }

// NewMaker returns a Maker that always makes the same cases.
func NewMaker() Maker { return Maker{rand.New(rand.NewPCG(1, 2))} }

func (m Maker) color(class formats.Class) formats.Color {
	var c formats.Color
	var f [4]float32
	for i := range c {
		c[i], f[i] = m.rng.Uint32()>>m.rng.IntN(32), 2.5*m.rng.Float32()-1.25
	}
	if class == formats.ClassFloat {
		return formats.FloatColor(f)
	}
	return c
}

// Image returns an image of random texels, whose extents all differ.
func (m Maker) Image(t image.Type, f formats.Format, levels int) cases.Image {
	d := image.Descriptor{Type: t, Format: f, Width: 7, Height: 5, Depth: 4, ArraySize: 3, MipLevels: levels}
	if t.IsCube() {
		d.Height = d.Width
	}
	return m.ImageOf(d)
}

// ImageOf returns an image of random texels. The descriptor must be valid.
func (m Maker) ImageOf(d image.Descriptor) cases.Image {
	img, err := image.New(d)
	if err != nil {
		panic(err)
	}
	eachTexel(img.Layout(), func(level int, p image.Point) {
		l := img.Layout().Level(level)
		img.Layout().Codec().Encode(img.Bytes()[l.Row(p.Y, p.Z):], p.X, m.color(d.Format.Class()), formats.Arithmetic{})
	})
	return cases.Image{Descriptor: img.Descriptor(), Data: img.Bytes()}
}

func eachTexel(layout *image.Layout, visit func(level int, p image.Point)) {
	for level := range layout.Levels() {
		for p := range grid.Points(layout.Level(level).Size) {
			visit(level, p)
		}
	}
}

func (m Maker) newCase(op cases.Op, img cases.Image, variant string) *cases.Case {
	return &cases.Case{ID: fmt.Sprintf("%s/%s/%v/%s", op, img.Type.Short(), img.Format, variant), Op: op, Image: img}
}

// Read samples in and around an image.
func (m Maker) Read(img cases.Image, s sampler.Sampler) *cases.Case {
	c := m.newCase(cases.OpRead, img, s.String())
	c.Sampler, c.Coords = &s, make([]sampler.Coord, 50)
	for i := range c.Coords {
		for axis := range img.Type.Coords() {
			u := 2*m.rng.Float32() - 0.5
			switch {
			case img.Type.IsArray() && axis == img.Type.Coords()-1:
				u *= float32(img.ArraySize)
			case img.Type.IsCube():
				u -= 0.5
			case !s.Normalized:
				u *= float32([]int{img.Width, img.Height, img.Depth}[axis])
			}
			c.Coords[i][axis] = u
		}
	}
	return c
}

// ReadLevels is Read with explicit levels, or with gradients.
func (m Maker) ReadLevels(img cases.Image, s sampler.Sampler, gradients bool) *cases.Case {
	c := m.Read(img, s)
	for range c.Coords {
		if !gradients {
			c.LODs = append(c.LODs, 4*m.rng.Float32()-1)
			continue
		}
		var g [2]sampler.Coord
		g[0][0] = m.rng.Float32()
		if img.Type.Axes() > 1 {
			g[1][1] = m.rng.Float32()
		}
		c.Gradients = append(c.Gradients, g)
	}
	c.ID += map[bool]string{false: "/lods", true: "/gradients"}[gradients]
	return c
}

// touch adds the integer coordinates of every other texel of the first levels.
func (m Maker) touch(c *cases.Case, levels int) {
	layout, _ := image.NewLayout(c.Image.Descriptor)
	eachTexel(&layout, func(level int, p image.Point) {
		if level >= levels || (p.X+p.Y+p.Z)%2 == 1 {
			return
		}
		c.IntCoords = append(c.IntCoords, grid.Coord(c.Image.Type, p))
		if levels > 1 {
			c.LODs = append(c.LODs, float32(level))
		}
	})
}

// Fetch reads by integer coordinates, through a sampler or with none.
func (m Maker) Fetch(img cases.Image, s *sampler.Sampler) *cases.Case {
	c := m.newCase(cases.OpRead, img, "samplerless")
	m.touch(c, 1)
	if s != nil {
		c = &cases.Case{ID: m.newCase(c.Op, img, "int").ID, Op: c.Op, Image: img, Sampler: s, IntCoords: c.IntCoords}
		c.IntCoords = append(c.IntCoords, [3]int{-1}, [3]int{img.Width})
	}
	return c
}

// Write writes half of the texels of every level.
func (m Maker) Write(img cases.Image) *cases.Case {
	levels := max(img.MipLevels, 1)
	c := m.newCase(cases.OpWrite, img, fmt.Sprint(levels))
	m.touch(c, levels)
	for range c.IntCoords {
		c.Values = append(c.Values, m.color(img.Format.Class()))
	}
	return c
}

// Kernels returns a case of each form of read and write that the image type has, some of them with mipmaps.
func (m Maker) Kernels(t image.Type, f formats.Format) []*cases.Case {
	img := m.Image(t, f, 1)
	all := []*cases.Case{m.Write(img), m.Fetch(img, nil)}
	if t == image.Type1DBuffer {
		return all
	}
	filter := sampler.Nearest
	if f.Class() == formats.ClassFloat {
		filter = sampler.Linear
	}
	chain := m.Image(t, f, 3)
	repeat := sampler.Sampler{Normalized: true, Addressing: sampler.Repeat, Filter: filter, Seamless: t.IsCube()}
	clamped := sampler.Sampler{Normalized: true, Addressing: sampler.MirroredRepeat, MipFilter: filter, ClampLOD: true, MinLOD: 0.75, MaxLOD: 1.25}
	return append(all,
		m.Fetch(img, &sampler.Sampler{Addressing: sampler.ClampToEdge}),
		m.Read(img, sampler.Sampler{Normalized: t.IsCube(), Addressing: sampler.Clamp, Filter: filter}),
		m.Read(img, repeat), m.Read(chain, clamped), m.Write(chain),
		m.ReadLevels(chain, repeat, false), m.ReadLevels(chain, clamped, false), m.ReadLevels(chain, repeat, true))
}

// Commands returns a valid case of each host operation on an image from Image, or one as large.
func (m Maker) Commands(img cases.Image) []*cases.Case {
	command := cases.Command{Region: [3]int{1, 1, 1}}
	for axis := range img.Type.Coords() {
		command.Origin[axis], command.Region[axis] = 1, 2
	}
	element := img.Format.ElementSize()
	packed := element * command.Region[0] * command.Region[1] * command.Region[2]
	var all []*cases.Case
	for _, op := range cases.Ops() {
		c := m.newCase(op, img, "valid")
		c.Command = command
		switch op {
		case cases.OpRead, cases.OpWrite:
			continue
		case cases.OpFill:
			c.Values = []formats.Color{m.color(img.Format.Class())}
		case cases.OpCopy:
			c.Dst = new(m.ImageOf(img.Tight()))
		case cases.OpHostRead, cases.OpHostWrite:
			c.Host = cases.Host{RowPitch: 3 * element, Data: m.bytes(2 * packed)}
		case cases.OpMapWrite:
			c.Host.Data = m.bytes(packed)
		case cases.OpCopyToBuffer, cases.OpCopyFromBuffer:
			c.Host = cases.Host{Offset: element, Data: m.bytes(2 * packed)}
		case cases.OpCreate:
			c.Command, c.Image.Data = cases.Command{}, nil
			c.Image.Descriptor = img.Tight()
		case cases.OpQuery:
			c.Command = cases.Command{}
		case cases.OpFormats:
			c.Command = cases.Command{Version: "1.2 FULL_PROFILE"}
			c.Image = cases.Image{Descriptor: image.Descriptor{Type: img.Type}, Flags: device.ReadOnly}
		}
		all = append(all, c)
	}
	return all
}

func (m Maker) bytes(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(m.rng.Uint32())
	}
	return b
}
