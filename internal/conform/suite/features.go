package suite

import (
	"math"
	"slices"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// Revision rises when the suite gains cases. A baseline notes it, so that failures in newer cases are not taken for
// a driver's regressions.
const Revision = 2

// RevisionOf returns the revision that brought a case of the suite, and 1 for any other id.
func RevisionOf(id string) int {
	parts := strings.Split(id, "/")
	if len(parts) != 5 {
		return 1
	}
	startsVariant := func(prefix string) bool { return strings.HasPrefix(parts[4], prefix) }
	if parts[0] == string(cases.OpKernelQuery) || slices.ContainsFunc([]string{"half-", "view", "from-buffer", "immutable"}, startsVariant) {
		return 2
	}
	return 1
}

// features lists the cases of revision 2, for the built-ins and the kinds of storage that the device has.
func (l *lister) features(s *subject) {
	if !l.hasCommands(s.Type) {
		return
	}
	l.kernelQueries(s)
	if l.has(device.ExtHalf) {
		l.halves(s)
	}
	if parent := cases.ParentOrderFor(s.format.Order); l.hasView(s, parent, s.access()) {
		view := steps(tight, func(m *maker) { m.Image.ParentOrder = parent })
		l.storage(s, "view", view, s.writes && l.hasView(s, parent, device.WriteOnly))
	}
	if l.overAnyBuffer(s) && s.core {
		l.storage(s, "from-buffer", overBuffer, s.writes)
	}
	if l.has(device.ExtImmutable) && s.reads && s.core {
		l.reading(s, "immutable", steps(tight, immutable))
	}
}

func (l *lister) has(extension string) bool { return slices.Contains(l.device.Extensions, extension) }

// hasView reports whether an image of the subject can be asked for over one of the parent's order.
func (l *lister) hasView(s *subject, parent formats.Order, access device.Flags) bool {
	return s.Type == image.Type2D && l.device.Standard().HasViews() && l.lists(s.Type, access, formats.Format{Order: parent, Type: s.format.Type})
}

// overAnyBuffer reports whether the subject is of a type that only an extension lets lie over a buffer.
func (l *lister) overAnyBuffer(s *subject) bool {
	return l.has(device.ExtImageFromBuffer) && s.Type != image.Type2D && s.Type != image.Type1DBuffer && s.group() == 1
}

func immutable(m *maker) { m.Image.Flags |= device.Immutable | device.ReadOnly }

// kernelQueries passes the image under each qualifier. Every pair of a type and a qualifier costs a compilation.
func (l *lister) kernelQueries(s *subject) {
	if s.core || s.Type == image.Type2D {
		l.once(cases.OpKernelQuery, s, "tight", steps(tight, withFlags(s.access())))
	}
	if !s.core {
		return
	}
	if s.reads && s.writes && (s.Type == image.Type2D || l.plan.Thorough) {
		l.once(cases.OpKernelQuery, s, "write-only", steps(tight, withFlags(device.WriteOnly)))
	}
	if l.takesReadWrite(s) {
		l.once(cases.OpKernelQuery, s, "read-write", steps(tight, readWrite))
	}
	if s.hasRows() {
		l.once(cases.OpKernelQuery, s, "hostptr", steps(onHost, withFlags(s.access())))
	}
	if l.overBuffer(s) {
		l.once(cases.OpKernelQuery, s, "buffer", steps(overBuffer, withFlags(s.access())))
	}
	if l.hasMips(s) {
		l.once(cases.OpKernelQuery, s, "mip-levels", steps(mipmapped, withFlags(s.access())))
	}
}

func inHalves(m *maker) {
	m.Half = true
	for i, color := range m.Values {
		for k, f := range color.Floats() {
			// A device need not have denormal halves.
			m.Values[i][k] = math.Float32bits(num.FromHalf(num.FlushHalfDenormal(num.HalfNearest(f))))
		}
	}
}

// halves lists read_imageh and write_imageh: for every format in 2D, and for the core ones in the other types.
func (l *lister) halves(s *subject) {
	if s.format.Class() != formats.ClassFloat || s.format.Order == formats.Depth || s.Type != image.Type2D && !s.core {
		return
	}
	if s.writes {
		l.add(cases.OpWrite, s, "half-rounding", steps(tight, store(inRange), inHalves))
		l.add(cases.OpWrite, s, "half-saturate", steps(tight, store(outOfRange), inHalves))
	}
	if !s.reads || s.format.Type == formats.Float {
		return
	}
	if s.Type == image.Type2D {
		l.once(cases.OpRead, s, "half-codes", steps(func(m *maker) { m.readCodes(edgeCodes) }, inHalves))
	}
	if s.Type == image.Type1DBuffer || l.plan.Thorough {
		l.add(cases.OpRead, s, "half-samplerless", steps(tight, (*maker).scatterInts, inHalves))
	}
	if s.Type == image.Type1DBuffer {
		return
	}
	for _, smp := range l.samplers(s) {
		if l.plan.Thorough || smp.Addressing == sampler.Clamp && !smp.Normalized {
			l.add(cases.OpRead, s, "half-"+samplerName(smp), steps(tight, through(smp), (*maker).scatter, inHalves))
		}
	}
	if l.plan.Thorough {
		l.add(cases.OpRead, s, "half-int-clamp", steps(tight, through(sampler.Sampler{Addressing: sampler.Clamp}), (*maker).scatterInts, inHalves))
	}
}

// reading lists each way to read or query an image that create makes.
func (l *lister) reading(s *subject, variant string, create func(*maker)) {
	if s.reads {
		l.add(cases.OpRead, s, variant+"-samplerless", steps(create, (*maker).scatterInts))
	}
	if s.reads && s.Type != image.Type1DBuffer {
		filters := l.filters(s)
		smp := sampler.Sampler{Addressing: sampler.ClampToEdge, Filter: filters[len(filters)-1]}
		l.add(cases.OpRead, s, variant, steps(create, through(smp), (*maker).scatter))
	}
	for _, op := range []cases.Op{cases.OpCopy, cases.OpHostRead, cases.OpMapRead, cases.OpCopyToBuffer} {
		l.add(op, s, variant, steps(create, (*maker).onBox))
	}
	for _, op := range []cases.Op{cases.OpQuery, cases.OpKernelQuery} {
		l.once(op, s, variant, steps(create, withFlags(s.access())))
	}
}

// writingOps lists the host commands that write their first image.
var writingOps = []cases.Op{cases.OpFill, cases.OpHostWrite, cases.OpMapWrite, cases.OpCopyFromBuffer}

// storage lists every operation on an image that create makes, a kernel's writes only if they are offered.
func (l *lister) storage(s *subject, variant string, create func(*maker), writes bool) {
	l.reading(s, variant, create)
	for _, op := range writingOps {
		l.add(op, s, variant, steps(create, (*maker).onBox))
	}
	if writes {
		l.add(cases.OpWrite, s, variant, steps(create, store(inRange)))
	}
}

// featureErrors lists the calls that must be refused for what features tries.
func (l *lister) featureErrors(s *subject) {
	if s.format != plainFormat || !l.hasCommands(s.Type) {
		return
	}
	if l.hasView(s, formats.BGRA, s.access()) {
		l.create(s, "view-of-BGRA", func(m *maker) { m.Image.ParentOrder = formats.BGRA },
			expect(clerr.InvalidImageFormatDescriptor, clerr.InvalidImageDescriptor))
	}
	if l.overAnyBuffer(s) {
		l.bufferErrors(s)
	}
	if l.has(device.ExtImmutable) && s.reads {
		l.immutableErrors(s)
	}
}

func (l *lister) bufferErrors(s *subject) {
	valid := steps(overBuffer, withFlags(s.access()))
	l.create(s, "from-buffer-valid", valid, expect(clerr.Success))
	l.create(s, "from-buffer-too-small", valid, func(m *maker) { m.Image.Data = m.Image.Data[:m.rowBytes(m.Image.Width-1)] }, badSize)
	if s.hasRows() && s.canMisalignRows() {
		l.create(s, "from-buffer-misaligned-rows", valid, misalignRows, misaligned)
	}
	// A slice pitch is a multiple of the row pitch, so only a coarser alignment can be missed.
	needed := s.alignment(s.access())
	if s.hasSlices() && needed.Slice > lcm(needed.Row, s.format.ElementSize()) {
		l.create(s, "from-buffer-misaligned-slices", valid, func(m *maker) {
			step := lcm(needed.Row, m.rowBytes(1))
			// An odd number of steps, times an odd number of rows, is no multiple of a greater power of two.
			m.Image.RowPitch = roundUpToOdd(m.Image.RowPitch/step) * step
			m.Image.SlicePitch = m.Image.RowPitch * roundUpToOdd(m.Image.Height)
			m.Image.Data = make([]byte, layoutOf(m.Image.Descriptor).ByteSize())
		}, misaligned)
	}
}

func roundUpToOdd(n int) int { return n | 1 }

func (l *lister) immutableErrors(s *subject) {
	denied := expect(clerr.InvalidOperation)
	for _, op := range writingOps {
		l.refused(op, s, "immutable-denied", immutable, denied)
	}
	l.refused(cases.OpCopy, s, "immutable-denied", func(m *maker) { m.Dst.Flags |= device.Immutable }, denied)
	if s.Type != image.Type2D {
		return
	}
	withData := func(flags device.Flags) func(*maker) {
		return steps(hostPointer, func(m *maker) { m.Image.Flags = device.Immutable | device.CopyHostPtr | flags })
	}
	l.create(s, "immutable-valid", withData(device.ReadOnly), expect(clerr.Success))
	l.create(s, "immutable-read-write", withData(device.ReadWrite), badValue)
	l.create(s, "immutable-write-only", withData(device.WriteOnly), badValue)
	l.create(s, "immutable-host-write-only", withData(device.ReadOnly|device.HostWriteOnly), badValue)
	l.create(s, "immutable-without-data", immutable, badValue)
}
