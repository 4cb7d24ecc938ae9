package diagnose

import (
	"cmp"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
)

// This file suspects where writes and commands put texels. Misplaced texels overwrite each other or are lost, so
// no rewritten case describes them. The faulty command is carried out instead, and its bytes are compared.

// A surface is one end of a transfer: a level of an image, or the host's memory.
type surface struct {
	image.Level
	data []byte
	// origin and region are a command's, in texels and in the surface's own order of axes.
	origin, region image.Point
	host           bool
}

// A placement is what a write or a command comes down to. With stores it has no source.
type placement struct {
	from, to surface
	stores   []store
	// pitches, if it is set, gives the pitches at which the stores of a level are made.
	pitches func(image.Level) pitches
	// fetch, if it is set, is how the image is stepped through when it is read back.
	fetch *pitches
	// narrow takes the region's width for bytes.
	narrow  bool
	layout  image.Layout
	element int
	// got is what the device left in place of to.data.
	got []byte
}

// placement describes a valid write or command, unless it is too large or its pixels share bytes.
func (t trial) placement() (p placement, ok bool) {
	target, err := t.Target().View()
	source, errSource := t.Image.View()
	if pixels, _ := t.codec().Group(); err != nil || errSource != nil || pixels > 1 {
		return p, false
	}
	p = placement{layout: *target.Layout(), element: t.Image.Format.ElementSize(), got: t.Bytes}
	p.from, p.to = t.imageSurface(&t.Image, source, t.Origin), t.imageSurface(t.Target(), target, t.DstOrigin)
	switch t.Op {
	case cases.OpWrite:
		p.from, p.stores = surface{}, t.stores(&p.layout)
	case cases.OpFill:
		p.from, p.to = surface{data: make([]byte, (p.to.region.X+1)*p.element)}, p.from
		for x := range p.to.region.X + 1 {
			t.codec().Encode(p.from.data, x, t.Values[0], formats.Arithmetic{})
		}
		p.from.region = p.to.region
	case cases.OpHostRead, cases.OpMapRead, cases.OpCopyToBuffer:
		p.to, p.got = t.hostSurface(p.from.region), t.HostBytes
	case cases.OpHostWrite, cases.OpMapWrite, cases.OpCopyFromBuffer:
		p.from, p.to = t.hostSurface(p.from.region), p.from
	}
	return p, len(p.got) == len(p.to.data) && len(p.got) <= maxPlaced
}

// maxPlaced bounds the bytes of a placement, which is carried out a few hundred times.
const maxPlaced = 1 << 20

func (t trial) imageSurface(m *cases.Image, img *image.Image, origin [4]int) surface {
	level, at, size := m.Box(origin, t.Region)
	return surface{Level: img.Layout().Level(level), data: img.Bytes(), origin: at, region: size}
}

func (t trial) hostSurface(region image.Point) surface {
	s := surface{data: t.Host.Data, region: region, host: true}
	if t.Op == cases.OpMapRead {
		s.data = make([]byte, len(t.HostBytes))
	}
	s.Size, s.Offset, s.RowBytes = region, t.Host.Offset, region.X*t.Image.Format.ElementSize()
	s.RowPitch = cmp.Or(t.Host.RowPitch, s.RowBytes)
	s.SlicePitch = cmp.Or(t.Host.SlicePitch, s.RowPitch*region.Y)
	return s
}

// converts reports whether the texels come from colors, in a write or a fill, rather than from memory.
func (p *placement) converts() bool { return p.from.RowPitch == 0 }

// row returns where row i of the region starts.
func (s *surface) row(i, element int) int {
	return s.Row(s.origin.Y+i%s.region.Y, s.origin.Z+i/s.region.Y) + s.origin.X*element
}

// carryOut returns what the placement leaves. It takes the bytes that come from outside the source from the
// device, and counts them.
func (p *placement) carryOut() (out []byte, unknown int) {
	out = slices.Clone(p.to.data)
	for _, s := range p.stores {
		l := p.layout.Level(s.level)
		if p.pitches != nil {
			step := p.pitches(l)
			l.RowPitch, l.SlicePitch = step.rowPitch, step.slicePitch
		}
		if at := l.Row(s.point.Y, s.point.Z) + s.point.X*p.element; at >= 0 && at <= len(out)-p.element {
			p.layout.Codec().Encode(out[at:], 0, s.color, formats.Arithmetic{})
		}
	}
	width := p.to.region.X
	if !p.narrow {
		width *= p.element
	}
	for i := range p.from.region.Y * p.from.region.Z {
		from, to := p.from.row(i, p.element), p.to.row(i, p.element)
		for k := max(0, -to); k < width && to < len(out)-k; k++ {
			if from >= -k && from < len(p.from.data)-k {
				out[to+k] = p.from.data[from+k]
			} else {
				out[to+k], unknown = p.got[to+k], unknown+1
			}
		}
	}
	if p.fetch != nil {
		out = p.fetch.restepped(out, new(p.layout.Level(0)))
	}
	return out, unknown
}

// distance counts the bytes in which the device differs from the placement, leaving out an image's padding.
// An unknown byte counts a little, so that a placement which predicts it wins.
func (p *placement) distance() float64 {
	out, unknown := p.carryOut()
	differing := 0
	count := func(at, n int) {
		for k, b := range out[at:][:n] {
			// A device may round what it converts to the next code.
			if off := b - p.got[at+k]; off != 0 && (!p.converts() || off != 1 && off != 255) {
				differing++
			}
		}
	}
	if p.to.host {
		count(0, len(out))
	}
	for level := 0; level < p.layout.Levels() && !p.to.host; level++ {
		l := p.layout.Level(level)
		for i := range l.Size.Y * l.Size.Z {
			count(l.Row(i%l.Size.Y, i/l.Size.Y), l.RowBytes)
		}
	}
	return float64(differing) + float64(unknown)/8
}

// misplaced offers the fault that comes nearest to the device's bytes, if it explains most of what is wrong.
// It need not explain all, since the device may order its writes in another way.
func misplaced(t trial, offer offer) {
	right, ok := t.placement()
	if !ok {
		return
	}
	var nearest Diagnosis
	least := right.distance() / 4
	right.eachFault(func(cause Cause, summary string, fault func(p *placement)) {
		if least == 0 {
			return
		}
		p := right
		fault(&p)
		if min(p.to.region.X, p.to.region.Y, p.to.region.Z) < 1 && p.stores == nil {
			return
		}
		if d := p.distance(); d < least {
			nearest, least = Diagnosis{Cause: cause, Summary: summary}, d
		}
	})
	if nearest.Cause == "" {
		return
	}
	out, _ := right.carryOut()
	offer(nearest.Cause, nearest.Summary, t.with(func(c *cases.Case) {
		if right.to.host {
			c.HostBytes = out
		} else {
			c.Bytes = out
		}
	}))
}
