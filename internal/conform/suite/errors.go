package suite

import (
	"math"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
)

// Where several codes apply, or versions of the specification differ, any one of a set will do.
var (
	badSize    = expect(clerr.InvalidImageSize, clerr.InvalidImageDescriptor)
	badFormat  = expect(clerr.InvalidImageFormatDescriptor, clerr.ImageFormatNotSupported)
	misaligned = expect(clerr.InvalidImageFormatDescriptor, clerr.InvalidImageDescriptor)
	badValue   = expect(clerr.InvalidValue)
	// The specification forbids these descriptors, and names no code for them.
	badDescriptor = expect(clerr.InvalidImageDescriptor, clerr.InvalidImageSize, clerr.InvalidValue)
)

func expect(codes ...clerr.Code) func(*maker) { return func(m *maker) { m.Expect = codes } }

// errors lists calls that must be refused, and beside them some that only just must not.
func (l *lister) errors(s *subject) {
	if s.format != plainFormat || !l.hasCommands(s.Type) {
		return
	}
	l.sizeErrors(s)
	if s.Type != image.Type1DBuffer {
		l.memoryErrors(s)
	}
	if s.Type == image.Type2D {
		l.formatErrors(s)
	}
	for _, op := range commandOps {
		l.regionErrors(op, s)
	}
	l.commandErrors(s)
}

// create lists the creation of a small image with no data, after the changes.
func (l *lister) create(s *subject, variant string, changes ...func(*maker)) {
	l.once(cases.OpCreate, s, variant, steps(func(m *maker) {
		m.Image = cases.Image{Descriptor: m.shape(s.Type), Flags: s.access()}
	}, steps(changes...)))
}

// hostPointer gives the image more bytes than any reading of its descriptor needs.
func hostPointer(m *maker) { m.Image.Data = make([]byte, 4096) }

func (l *lister) sizeErrors(s *subject) {
	l.create(s, "valid", expect(clerr.Success))
	for _, e := range s.extents() {
		sized := func(n int) func(*maker) { return func(m *maker) { m.Image.Descriptor = m.stretched(e, n) } }
		if s.Type == image.Type1DBuffer {
			// Its buffer would be the thing refused.
			continue
		}
		l.create(s, "zero-"+e.name, sized(0), badSize)
		if e.limit <= longest {
			l.create(s, "max-"+e.name, sized(e.limit), expect(clerr.Success))
		}
		if e.limit < math.MaxInt32 {
			l.create(s, "over-"+e.name, sized(e.limit+1), badSize)
		}
	}
}

// canMisalignRows reports whether the device asks more of a row pitch over a buffer than whole texels.
func (s *subject) canMisalignRows() bool {
	return s.format.ElementSize()%s.alignment(s.access()).Row != 0
}

// misalignRows adds a texel to the row pitch of an image over a buffer.
func misalignRows(m *maker) {
	m.Image.RowPitch += m.rowBytes(1)
	if m.on.hasSlices() {
		step := lcm(m.Image.RowPitch, m.on.alignment(m.on.access()).Slice)
		m.Image.SlicePitch = roundUp(m.Image.RowPitch*max(m.Image.Height, 1), step)
	}
	m.Image.Data = make([]byte, layoutOf(m.Image.Descriptor).ByteSize())
}

func (l *lister) memoryErrors(s *subject) {
	copied := steps(hostPointer, withFlags(device.CopyHostPtr))
	if s.hasRows() {
		l.create(s, "pitch-without-pointer", func(m *maker) { m.Image.Descriptor = m.pad(m.Image.Descriptor) }, badDescriptor)
		l.create(s, "short-row-pitch", copied, func(m *maker) { m.Image.RowPitch = m.rowBytes(m.Image.Width - 1) }, badDescriptor)
		l.create(s, "odd-row-pitch", copied, func(m *maker) { m.Image.RowPitch = m.rowBytes(m.Image.Width) + 1 }, badDescriptor)
	}
	if s.hasSlices() && s.Axes() > 1 {
		l.create(s, "short-slice-pitch", copied, func(m *maker) { m.Image.SlicePitch = m.rowBytes(m.Image.Width) * (m.Image.Height - 1) }, badDescriptor)
	}
	if l.overBuffer(s) && s.canMisalignRows() {
		l.create(s, "misaligned-buffer-pitch", overBuffer, withFlags(s.access()), misalignRows, misaligned)
	}
	if s.Type != image.Type2D {
		return
	}
	l.create(s, "two-kernel-accesses", withFlags(device.ReadOnly|device.WriteOnly), badValue)
	l.create(s, "two-host-accesses", withFlags(device.HostReadOnly|device.HostWriteOnly), badValue)
	l.create(s, "use-and-copy", copied, withFlags(device.UseHostPtr), badValue)
	l.create(s, "use-and-alloc", hostPointer, withFlags(device.UseHostPtr|device.AllocHostPtr), badValue)
	l.create(s, "alloc-and-copy", copied, withFlags(device.AllocHostPtr), expect(clerr.Success))
	l.create(s, "copy-without-pointer", withFlags(device.CopyHostPtr), expect(clerr.InvalidHostPtr))
	l.create(s, "use-without-pointer", withFlags(device.UseHostPtr), expect(clerr.InvalidHostPtr))
	l.create(s, "pointer-without-flag", hostPointer, expect(clerr.InvalidHostPtr))
}

func (l *lister) formatErrors(s *subject) {
	format := func(f formats.Format) func(*maker) { return func(m *maker) { m.Image.Format = f } }
	l.create(s, "unknown-order", format(formats.Format{Order: 0x10AF, Type: formats.UnormInt8}), badFormat)
	l.create(s, "unknown-channel-type", format(formats.Format{Order: formats.RGBA, Type: 0x10CF}), badFormat)
	l.create(s, "illegal-pair", format(formats.Format{Order: formats.RGBA, Type: formats.UnormShort565}), badFormat)
	l.create(s, "unknown-image-type", func(m *maker) { m.Image.Type = 0x10EF }, badDescriptor)
}

// refused lists a command on a box that the change makes wrong. The host's memory has room to
// spare, in case a driver carries it out.
func (l *lister) refused(op cases.Op, s *subject, variant string, change ...func(*maker)) {
	l.once(op, s, variant, steps(tight, func(m *maker) {
		m.command(m.boxIn(m.size(0)), false)
		if m.Host.Data != nil && op != cases.OpMapWrite {
			m.Host.Data = make([]byte, 2*len(m.Image.Data))
		}
	}, steps(change...)))
}

func (l *lister) regionErrors(op cases.Op, s *subject) {
	for axis, name := range []string{"x", "y", "z"}[:s.Coords()] {
		l.refused(op, s, "past-"+name, badValue, func(m *maker) {
			m.Origin[axis] = regionOf(s.Type, m.size(0))[axis] - m.Region[axis] + 1
		})
	}
	l.refused(op, s, "empty-region", badValue, func(m *maker) {
		m.Region[0] = 0
		if op == cases.OpMapWrite {
			m.Host.Data = []byte{}
		}
	})
	if s.Type == image.Type2D {
		// A device with mipmaps may take the entry for a level.
		l.refused(op, s, "origin-in-z", expect(clerr.InvalidValue, clerr.InvalidMipLevel), func(m *maker) { m.Origin[2] = 1 })
	}
	if l.hasMips(s) {
		l.once(op, s, "no-such-level", steps(mipmapped, func(m *maker) {
			m.command(box{size: image.Point{X: 1, Y: 1, Z: 1}}, false)
			m.Origin[s.Coords()] = m.Image.MipLevels
		}, expect(clerr.InvalidMipLevel, clerr.InvalidValue)))
	}
}

func (l *lister) commandErrors(s *subject) {
	l.refused(cases.OpCopy, s, "overlap", expect(clerr.MemCopyOverlap), func(m *maker) {
		m.Dst, m.DstOrigin = nil, m.Origin
		m.DstOrigin[0]--
	})
	l.refused(cases.OpCopy, s, "past-destination", badValue, func(m *maker) { m.DstOrigin[0] = 1 })
	if other := (formats.Format{Order: formats.RGBA, Type: formats.UnsignedInt8}); l.lists(s.Type, s.access(), other) {
		l.refused(cases.OpCopy, s, "other-format", expect(clerr.ImageFormatMismatch), func(m *maker) { m.Dst.Format = other })
	}
	for _, op := range []cases.Op{cases.OpCopyToBuffer, cases.OpCopyFromBuffer} {
		l.refused(op, s, "past-buffer", badValue, func(m *maker) {
			m.Host.Offset = len(m.Host.Data) - m.rowBytes(m.Region[0]*m.Region[1]*m.Region[2]-1)
		})
	}
	if s.Type != image.Type2D {
		return
	}
	denied := expect(clerr.InvalidOperation)
	for _, op := range []cases.Op{cases.OpHostRead, cases.OpMapRead} {
		l.refused(op, s, "host-write-only", withFlags(device.HostWriteOnly), denied)
		l.refused(op, s, "host-no-access", withFlags(device.HostNoAccess), denied)
	}
	for _, op := range []cases.Op{cases.OpHostWrite, cases.OpMapWrite} {
		l.refused(op, s, "host-read-only", withFlags(device.HostReadOnly), denied)
		l.refused(op, s, "host-no-access", withFlags(device.HostNoAccess), denied)
	}
	for _, op := range []cases.Op{cases.OpHostRead, cases.OpHostWrite} {
		l.refused(op, s, "slice-pitch-in-2d", badValue, func(m *maker) { m.Host.SlicePitch = m.rowBytes(m.Region[0]) * m.Region[1] })
	}
}
