package suite

import (
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/grid"
)

// commandOps lists the host commands that act on a region.
var commandOps = []cases.Op{
	cases.OpFill, cases.OpCopy, cases.OpHostRead, cases.OpHostWrite,
	cases.OpMapRead, cases.OpMapWrite, cases.OpCopyToBuffer, cases.OpCopyFromBuffer,
}

// access returns a flag under which the device lists the format. Commands disregard it, but a
// driver may refuse to create the image under another.
func (s *subject) access() device.Flags {
	if s.reads {
		return device.ReadOnly
	}
	return device.WriteOnly
}

func (l *lister) commands(s *subject) {
	if !l.hasCommands(s.Type) {
		return
	}
	for _, op := range commandOps {
		l.add(op, s, "box", steps(tight, (*maker).onBox))
		if s.hasRows() && (s.core || s.Type == image.Type2D) {
			l.add(op, s, "padded", steps(padded, (*maker).onBox))
		}
		if !s.core {
			continue
		}
		l.once(op, s, "whole", steps(tight, (*maker).onWhole))
		l.once(op, s, "one", steps(single, (*maker).onWhole))
		if s.hasRows() {
			l.add(op, s, "hostptr", steps(onHost, (*maker).onBox))
		}
		if l.overBuffer(s) {
			l.add(op, s, "buffer", steps(overBuffer, (*maker).onBox))
		}
		if l.hasMips(s) {
			l.add(op, s, "mip-level", steps(mipmapped, func(m *maker) { m.onLevel(m.between(1, 2)) }))
		}
		if s.Type == image.Type1DArray && (op == cases.OpHostRead || op == cases.OpHostWrite) {
			l.add(op, s, "slice-pitch", steps(tight, (*maker).onBox, func(m *maker) {
				m.Host.SlicePitch = 2 * m.Host.RowPitch
				m.Host.Data = m.noise(m.Host.SlicePitch * m.Region[1])
			}))
		}
	}
	// A driver may fill each image type by other means.
	if s.Type == image.Type2D || l.plan.Thorough {
		l.add(cases.OpFill, s, "saturate", steps(tight, (*maker).onBox, func(m *maker) { m.Values[0] = m.color(outOfRange) }))
		if s.format.Class() == formats.ClassFloat {
			l.add(cases.OpFill, s, "special", steps(tight, (*maker).onBox, func(m *maker) { m.Values[0] = m.color(special) }))
		}
	}
	if s.core {
		l.copies(s)
	}
}

// box is a region of one level, in the terms of image.Point.
type box struct {
	origin, size image.Point
	level        int
}

// originOf lays a box's origin out as OpenCL takes it: the layer after the last axis, then the level.
func originOf(t image.Type, b box) (origin [4]int) {
	coord := grid.Coord(t, b.origin)
	copy(origin[:], coord[:])
	origin[t.Coords()] = b.level
	return origin
}

func regionOf(t image.Type, size image.Point) [3]int {
	region := grid.Coord(t, size)
	region[2] = max(region[2], 1)
	return region
}

// boxIn returns a box that, where the size has room, is at least 2 long and starts past 0 on every
// axis. Pitches and origins then all matter.
func (m *maker) boxIn(size image.Point) (b box) {
	size.X /= m.on.group()
	for axis := range 3 {
		n := *grid.Axis(&size, axis)
		length := m.between(min(2, max(n-1, 1)), max(n-1, 1))
		*grid.Axis(&b.size, axis), *grid.Axis(&b.origin, axis) = length, m.between(min(1, n-length), n-length)
	}
	b.origin.X *= m.on.group()
	b.size.X *= m.on.group()
	return b
}

func (m *maker) onBox() { m.onLevel(0) }

func (m *maker) onLevel(level int) {
	b := m.boxIn(m.size(level))
	b.level = level
	m.command(b, true)
}

func (m *maker) onWhole() { m.command(box{size: m.size(0)}, false) }

// guardBytes follow the host's bytes of a transfer, to show one that runs over.
const guardBytes = 16

// command gives the case the arguments of its operation on a box. With gaps, the other side of a
// transfer has pitches or an offset of its own.
func (m *maker) command(b box, gaps bool) {
	t := m.on.Type
	m.Image.Flags |= m.on.access()
	m.Origin, m.Region = originOf(t, b), regionOf(t, b.size)
	row, rows := m.rowBytes(b.size.X), b.size.Y
	switch m.Op {
	case cases.OpFill:
		m.Values = []formats.Color{m.color(inRange)}
	case cases.OpCopy:
		m.copyTo(t, b, gaps)
	case cases.OpMapWrite:
		m.Host.Data = m.noise(row * rows * b.size.Z)
	case cases.OpCopyToBuffer, cases.OpCopyFromBuffer:
		if gaps {
			m.Host.Offset = m.rowBytes(m.on.group() * m.between(1, 5))
		}
		m.Host.Data = m.noise(m.Host.Offset + row*rows*b.size.Z + guardBytes)
	case cases.OpHostRead, cases.OpHostWrite:
		if gaps {
			row = m.rowBytes(b.size.X + m.on.group()*m.between(1, 3))
			m.Host.RowPitch = row
		}
		if gaps && m.on.hasSlices() && t != image.Type1DArray {
			rows += m.between(1, 2)
			m.Host.SlicePitch = row * rows
		}
		m.Host.Data = m.noise(row*rows*b.size.Z + guardBytes)
	}
}

// copyTo gives a copy a destination of type t. With gaps it is larger than the box, and padded if the source is.
func (m *maker) copyTo(t image.Type, from box, gaps bool) {
	to := box{}
	if gaps {
		to.origin = t.Point([3]int{m.on.group() * m.between(0, 3), m.between(0, 2), m.between(0, 2)})
	}
	size := t.Point(m.Region)
	d := m.describe(t, to.origin.X+size.X, to.origin.Y+max(size.Y, 1), to.origin.Z+max(size.Z, 1))
	switch {
	case from.level > 0:
		// Level 1 of this image has the size worked out above.
		d.Width, d.Height, d.Depth, d.MipLevels, to.level = 2*d.Width, 2*d.Height, 2*d.Depth, 2, 1
	case gaps:
		d.Width += m.on.group()
		if m.Image.RowPitch != 0 {
			d = m.pad(d)
		}
	}
	m.Dst = new(m.filled(d))
	m.Dst.Flags = m.on.access()
	m.DstOrigin = originOf(t, to)
}

// copies lists copies within an image, and to images of other types.
func (l *lister) copies(s *subject) {
	l.add(cases.OpCopy, s, "within", steps(tight, (*maker).onBox, (*maker).copyWithin))
	for _, t := range image.Types() {
		if t == s.Type || t.IsCube() || !l.lists(t, s.access(), s.format) || s.format.Order == formats.Depth {
			continue
		}
		l.add(cases.OpCopy, s, "to-"+t.Short(), steps(tight, (*maker).onBox, func(m *maker) {
			// One region must suit both types, and a 1D array's layers are not another type's rows.
			for i := min(s.Coords(), t.Coords()); i < len(m.Region); i++ {
				m.Region[i] = 1
			}
			if s.Type == image.Type1DArray || t == image.Type1DArray {
				m.Region[1] = 1
			}
			m.copyTo(t, box{}, true)
		}))
	}
}

// copyWithin makes the copy one between two boxes of the image that touch and do not overlap.
func (m *maker) copyWithin() {
	half := m.Image.Width / m.on.group() / 2 * m.on.group()
	m.Dst, m.DstOrigin, m.Origin[0], m.Region[0] = nil, [4]int{half}, 0, half
}

func (l *lister) queries(s *subject) {
	if !l.hasCommands(s.Type) {
		return
	}
	access := withFlags(s.access())
	l.once(cases.OpQuery, s, "tight", steps(tight, access))
	if !s.core {
		return
	}
	if s.hasRows() {
		l.once(cases.OpQuery, s, "hostptr", steps(onHost, access))
	}
	if l.overBuffer(s) {
		l.once(cases.OpQuery, s, "buffer", steps(overBuffer, access))
	}
	if l.hasMips(s) {
		l.once(cases.OpQuery, s, "mip-levels", steps(mipmapped, access))
	}
}

// version returns the device's OpenCL version, such as "3.0", or "" if it states none.
func (l *lister) version() string {
	if words := strings.Fields(l.device.Version); len(words) > 1 && words[0] == "OpenCL" {
		return words[1]
	}
	return ""
}

// formatLists checks the formats that the device's version requires of it.
func (l *lister) formatLists(t image.Type) {
	if !l.hasCommands(t) || l.version() == "" || len(l.device.Formats) == 0 {
		return
	}
	for _, use := range []struct {
		name   string
		access device.Flags
	}{{"read-only", device.ReadOnly}, {"write-only", device.WriteOnly}, {"read-and-write", device.KernelReadAndWrite}} {
		// An empty list may mean that the device lacks an optional feature.
		optional := use.access == device.KernelReadAndWrite || t == image.Type3D && (use.access == device.WriteOnly || l.device.Limits.Width3D == 0)
		if optional && len(l.device.Formats[device.Use{Type: t, Access: use.access}]) == 0 {
			continue
		}
		version := l.version() + " " + l.device.Profile
		l.list(Spec{ID: "formats/" + t.Short() + "/all/all/" + use.name, op: cases.OpFormats, build: func(m *maker) {
			m.Image.Type, m.Image.Flags, m.Version = t, use.access, version
		}})
	}
}
