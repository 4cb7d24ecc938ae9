package diagnose

import (
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/grid"
)

// This file lists the faults that a placement may have.

type tryFault func(cause Cause, summary string, fault func(p *placement))

// A side picks the ends of a placement that a fault spoils.
type side struct {
	name string
	ends func(p *placement) []*surface
}

func (p *placement) sides() []side {
	name := func(s *surface, otherwise string) string {
		if s.host {
			return "in the host's memory, "
		}
		return otherwise
	}
	to := func(p *placement) []*surface { return []*surface{&p.to} }
	from := func(p *placement) []*surface { return []*surface{&p.from} }
	switch {
	case p.converts():
		return []side{{"", to}}
	case p.from.host || p.to.host:
		return []side{{name(&p.from, ""), from}, {name(&p.to, ""), to}}
	}
	return []side{{"in the source, ", from}, {"in the destination, ", to}, {"", func(p *placement) []*surface { return []*surface{&p.from, &p.to} }}}
}

// eachFault tries the faults, the likelier first.
func (p *placement) eachFault(try tryFault) {
	for _, side := range p.sides() {
		p.pitchFaults(try, side, tightPitches)
	}
	p.uploadFaults(try, tightPitches)
	if !p.converts() {
		const summary = "one end of the transfer is stepped by the other's pitches"
		try(Pitch, summary, func(p *placement) { p.to.RowPitch, p.to.SlicePitch = p.from.RowPitch, p.from.SlicePitch })
		try(Pitch, summary, func(p *placement) { p.from.RowPitch, p.from.SlicePitch = p.to.RowPitch, p.to.SlicePitch })
	}
	if p.stores == nil {
		p.regionFaults(try)
	} else {
		p.writeFaults(try)
	}
	for _, side := range p.sides() {
		p.pitchFaults(try, side, usualPitches)
	}
	p.uploadFaults(try, usualPitches)
	for _, side := range p.sides() {
		p.pitchFaults(try, side, unusualPitches)
	}
}

// uploadFaults suspects the calls around the one in question, which give the images their bytes and fetch them.
func (p *placement) uploadFaults(try tryFault, list pitchChoices) {
	if p.layout.Levels() > 1 {
		return
	}
	for k, s := range list(p.layout.Level(0), p.element) {
		if s.rowPitch < 1 || s.slicePitch < 1 {
			continue
		}
		try(Pitch, "when the image is created, "+s.summary, func(p *placement) {
			for _, end := range []*surface{&p.from, &p.to} {
				if !end.host && end.RowPitch > 0 {
					end.data = list(end.Level, p.element)[k].restepped(end.data, &end.Level)
				}
			}
		})
		if !p.to.host {
			try(Pitch, "when the image is read back, "+s.summary, func(p *placement) { p.fetch = &s })
			try(Pitch, s.summary, func(p *placement) { p.fetch, p.to.RowPitch, p.to.SlicePitch = &s, s.rowPitch, s.slicePitch })
			// A mapping starts where the driver says, and its user steps on by the pitches that it is told.
			try(Pitch, s.summary, func(p *placement) {
				p.fetch, p.to.Offset = &s, int(s.start(&p.to.Level, p.to.origin.Y, p.to.origin.Z))
				p.to.origin.Y, p.to.origin.Z = 0, 0
			})
		}
	}
}

func (p *placement) pitchFaults(try tryFault, side side, list pitchChoices) {
	ends := side.ends(p)
	var steps [][]pitches
	for _, end := range ends {
		steps = append(steps, list(end.Level, p.element))
	}
	for k, s := range steps[0] {
		if s.rowPitch < 1 || s.slicePitch < 1 {
			continue
		}
		try(Pitch, side.name+s.summary, func(p *placement) {
			p.pitches = func(l image.Level) pitches {
				if l.Offset == 0 {
					return s
				}
				return list(l, p.element)[k]
			}
			for i, end := range side.ends(p) {
				end.RowPitch, end.SlicePitch = steps[i][k].rowPitch, steps[i][k].slicePitch
			}
		})
	}
}

func (p *placement) writeFaults(try tryFault) {
	moving := func(cause Cause, summary string, move func(at *image.Point, size image.Point)) {
		try(cause, summary, func(p *placement) {
			p.stores = mapped(p.stores, func(_ int, s store) store {
				move(&s.point, p.layout.Level(s.level).Size)
				return s
			})
		})
	}
	switch kind := p.layout.Descriptor().Type; {
	case kind.IsArray():
		moving(LayerIndex, "the layer is ignored", func(at *image.Point, _ image.Point) { at.Z = 0 })
	case kind.IsCube():
		moving(CubeFace, "the face is ignored", func(at *image.Point, _ image.Point) { at.Z = 0 })
	default:
		moving(Coordinates, "z is ignored", func(at *image.Point, _ image.Point) { at.Z = 0 })
	}
	if p.to.Size.Y == 1 {
		return
	}
	moving(Coordinates, "y runs backwards", func(at *image.Point, size image.Point) { at.Y = size.Y - 1 - at.Y })
	moving(Coordinates, "x and y are swapped", func(at *image.Point, _ image.Point) { at.X, at.Y = at.Y, at.X })
}

func (p *placement) regionFaults(try tryFault) {
	for _, side := range p.sides() {
		each := func(summary string, fault func(s *surface)) {
			try(Region, side.name+summary, func(p *placement) {
				for _, end := range side.ends(p) {
					fault(end)
				}
			})
		}
		each("the origin is ignored", func(s *surface) { s.origin = image.Point{} })
		each("the origin counts bytes, not texels", func(s *surface) { s.Offset, s.origin.X = s.Offset+s.origin.X, 0 })
		each("the offset or the level is ignored", func(s *surface) { s.Offset = 0 })
		for axis, name := range []string{"column", "row", "slice or layer"} {
			if end := side.ends(p)[0]; end.host || *grid.Axis(&end.Size, axis) == 1 {
				continue
			}
			each("the origin's "+name+" is ignored", func(s *surface) { *grid.Axis(&s.origin, axis) = 0 })
			each("the origin is off by one "+name, func(s *surface) { *grid.Axis(&s.origin, axis)++ })
			each("the origin is off by one "+name, func(s *surface) { *grid.Axis(&s.origin, axis)-- })
		}
	}
	if !p.converts() {
		try(Region, "the two origins are swapped", func(p *placement) { p.from.origin, p.to.origin = p.to.origin, p.from.origin })
		try(Region, "one origin is applied to both ends", func(p *placement) { p.from.origin = p.to.origin })
		try(Region, "one origin is applied to both ends", func(p *placement) { p.to.origin = p.from.origin })
	}
	try(Region, "the region counts bytes, not texels", func(p *placement) { p.narrow = true })
	try(Region, "the origin and the region count bytes, not texels", func(p *placement) {
		for _, s := range []*surface{&p.from, &p.to} {
			p.narrow, s.Offset, s.origin.X = true, s.Offset+s.origin.X, 0
		}
	})
	for axis, name := range []string{"column", "row", "slice or layer"} {
		resize := func(summary string, to int) {
			try(Region, summary, func(p *placement) { *grid.Axis(&p.from.region, axis), *grid.Axis(&p.to.region, axis) = to, to })
		}
		n := *grid.Axis(&p.to.region, axis)
		resize("only the region's first "+name+" is taken", 1)
		resize("the region's last "+name+" is left out", n-1)
		resize("the region is one "+name+" too large", n+1)
	}
}
