package seeded

import (
	"bytes"
	"cmp"
	"context"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
)

// A surface is one end of a copy: the box starts at origin, counted from offset.
type surface struct {
	data               []byte
	offset, row, slice int
	origin             image.Point
}

// A move is what every command that moves texels comes down to. In a fill, the source is one row.
type move struct {
	from, to surface
	// host is the end that is not an image, or nil.
	host    *surface
	size    image.Point
	element int
}

// command leaves the checking of arguments to the reference, and then moves the bytes itself.
func (t *toy) command(ctx context.Context, c *cases.Case) (cases.Outcome, error) {
	o, err := reference.Run(ctx, c)
	if err != nil || o.Status != "" {
		return o, err
	}
	if (o.Error == nil || *o.Error == clerr.Success) && (o.Bytes != nil || o.HostBytes != nil) {
		m, err := t.plan(c)
		if err != nil {
			return o, err
		}
		if t.move != nil {
			t.move(c, m)
		}
		m.run()
		if o.Bytes != nil {
			o.Bytes = m.to.data
		} else {
			o.HostBytes = m.to.data
		}
	}
	if t.answer != nil {
		t.answer(c, &o)
	}
	return o, nil
}

func (t *toy) surface(m *cases.Image, origin [4]int) (surface, error) {
	mem, err := t.memory(m)
	if err != nil {
		return surface{}, err
	}
	l := mem.level(origin[m.Type.Coords()])
	return surface{mem.data, l.Offset, l.RowPitch, l.SlicePitch, m.Type.Point([3]int(origin[:3]))}, nil
}

func (t *toy) plan(c *cases.Case) (*move, error) {
	size := c.Image.Type.Point(c.Region)
	m := &move{size: image.Point{X: size.X, Y: max(size.Y, 1), Z: max(size.Z, 1)}, element: c.Image.Format.ElementSize()}
	img, err := t.surface(&c.Image, c.Origin)
	if err != nil {
		return nil, err
	}
	host := surface{data: bytes.Clone(c.Host.Data), offset: c.Host.Offset, row: cmp.Or(c.Host.RowPitch, m.size.X*m.element)}
	host.slice = cmp.Or(c.Host.SlicePitch, host.row*m.size.Y)
	switch c.Op {
	case cases.OpFill:
		codec, _ := c.Image.Format.Codec() // The image is valid.
		m.from, m.to = surface{data: make([]byte, host.row+m.element)}, img
		for x := range m.size.X + 1 {
			t.store(codec, m.from.data, x, c.Values[0])
		}
	case cases.OpCopy:
		m.from = img
		m.to, err = t.surface(c.Target(), c.DstOrigin)
		if c.Dst != nil {
			m.size = c.Dst.Type.Point(c.Region)
			m.size.Y, m.size.Z = max(m.size.Y, 1), max(m.size.Z, 1)
			if c.Image.Type != c.Dst.Type && (c.Image.Type == image.Type1DArray || c.Dst.Type == image.Type1DArray) {
				m.from.row, m.from.slice = rowsEitherWay(m.from, c.Image.Type)
				m.from.offset += img.origin.Y*img.row + img.origin.Z*img.slice
				m.from.origin.Y, m.from.origin.Z = 0, 0
			}
		}
	case cases.OpMapRead:
		host.data = make([]byte, host.slice*m.size.Z)
		fallthrough
	case cases.OpHostRead, cases.OpCopyToBuffer:
		m.from, m.to, m.host = img, host, &m.to
	default:
		m.from, m.to, m.host = host, img, &m.from
	}
	return m, err
}

// rowsEitherWay serves a copy in which a 1D array's layers meet another type's rows.
func rowsEitherWay(s surface, t image.Type) (row, slice int) {
	if t == image.Type1DArray {
		return s.slice, s.slice
	}
	return s.row, s.row
}

// run copies byte by byte. Outside either memory it reads zeros and writes nothing.
func (m *move) run() {
	start := func(s *surface, y, z int) int {
		return s.offset + s.origin.X*m.element + (s.origin.Y+y)*s.row + (s.origin.Z+z)*s.slice
	}
	for z := range m.size.Z {
		for y := range m.size.Y {
			from, to := start(&m.from, y, z), start(&m.to, y, z)
			for i := max(0, -to); i < m.size.X*m.element && to+i < len(m.to.data); i++ {
				m.to.data[to+i] = 0
				if from+i >= 0 && from+i < len(m.from.data) {
					m.to.data[to+i] = m.from.data[from+i]
				}
			}
		}
	}
}
