package suite

import (
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/grid"
	"github.com/climage/climage/sampler"
)

var (
	addressings     = []sampler.Addressing{sampler.None, sampler.ClampToEdge, sampler.Clamp, sampler.Repeat, sampler.MirroredRepeat}
	addressingNames = map[sampler.Addressing]string{
		sampler.None: "none", sampler.ClampToEdge: "edge", sampler.Clamp: "clamp", sampler.Repeat: "repeat", sampler.MirroredRepeat: "mirror",
	}
	filterNames = map[sampler.Filter]string{sampler.Nearest: "nearest", sampler.Linear: "linear"}
)

// samplerName gives the sampler's part of an id, such as "norm-repeat-linear".
func samplerName(s sampler.Sampler) string {
	switch {
	case s.Seamless:
		return "seamless-" + filterNames[s.Filter]
	case s.Normalized:
		return "norm-" + addressingNames[s.Addressing] + "-" + filterNames[s.Filter]
	}
	return "pixel-" + addressingNames[s.Addressing] + "-" + filterNames[s.Filter]
}

// filters lists those that are defined for the subject.
func (l *lister) filters(s *subject) []sampler.Filter {
	// Embedded devices before OpenCL 2.0 need not filter floats.
	floats := s.format.Type == formats.Float || s.format.Type == formats.HalfFloat
	if s.format.Class() != formats.ClassFloat || floats && l.device.Profile == cases.EmbeddedProfile && l.version() < "2" {
		return []sampler.Filter{sampler.Nearest}
	}
	return []sampler.Filter{sampler.Nearest, sampler.Linear}
}

// samplers lists every sampler that is defined for the subject.
func (l *lister) samplers(s *subject) []sampler.Sampler {
	var all []sampler.Sampler
	for _, filter := range l.filters(s) {
		for _, addressing := range addressings {
			if addressing != sampler.Repeat && addressing != sampler.MirroredRepeat && !s.IsCube() {
				all = append(all, sampler.Sampler{Addressing: addressing, Filter: filter})
			}
			if addressing != sampler.None || !s.IsCube() {
				all = append(all, sampler.Sampler{Normalized: true, Addressing: addressing, Filter: filter})
			}
		}
		if s.IsCube() {
			all = append(all, sampler.Sampler{Normalized: true, Addressing: sampler.ClampToEdge, Filter: filter, Seamless: true})
		}
	}
	return all
}

// steps makes a case by doing each in turn.
func steps(all ...func(*maker)) func(*maker) {
	return func(m *maker) {
		for _, step := range all {
			step(m)
		}
	}
}

func through(s sampler.Sampler) func(*maker) { return func(m *maker) { m.Sampler = new(s) } }

func inSource(m *maker) { m.InSource = true }

func withFlags(flags device.Flags) func(*maker) { return func(m *maker) { m.Image.Flags |= flags } }

func (l *lister) reads(s *subject) {
	if !s.reads {
		return
	}
	if !s.IsCube() {
		l.integerReads(s)
	}
	if s.Type == image.Type1DBuffer {
		return
	}
	for _, smp := range l.samplers(s) {
		l.sampledReads(s, smp)
	}
	filters := l.filters(s)
	best := sampler.Sampler{Normalized: s.IsCube(), Addressing: sampler.ClampToEdge, Filter: filters[len(filters)-1]}
	if s.hasRows() {
		l.add(cases.OpRead, s, "padded", steps(padded, through(best), (*maker).scatter))
	}
	if s.hasRows() && s.core && l.hasCommands(s.Type) {
		l.add(cases.OpRead, s, "hostptr", steps(onHost, through(best), (*maker).scatter))
	}
	if l.overBuffer(s) {
		l.add(cases.OpRead, s, "buffer", steps(overBuffer, through(best), (*maker).scatter))
	}
	if l.hasMips(s) {
		l.mipReads(s, best.Filter)
	}
}

func (l *lister) sampledReads(s *subject, smp sampler.Sampler) {
	name := samplerName(smp)
	l.add(cases.OpRead, s, name, steps(tight, through(smp), (*maker).scatter))
	if s.IsArray() && smp.Addressing == sampler.ClampToEdge && (s.core || smp.Filter == sampler.Nearest) {
		l.add(cases.OpRead, s, "layers-"+name, steps(tight, through(smp), (*maker).scatterLayers))
	}
	if !s.core {
		return
	}
	if l.takesSource(s, smp) {
		l.add(cases.OpRead, s, "source-"+name, steps(tight, through(smp), inSource, (*maker).scatter))
	}
	if smp.Addressing == sampler.None {
		return
	}
	l.once(cases.OpRead, s, "one-"+name, steps(single, through(smp), (*maker).scatter))
	if !s.IsCube() {
		l.once(cases.OpRead, s, "far-"+name, steps(tight, through(smp), (*maker).scatterFar))
	}
	if l.takesLimits(s) && (smp.Addressing == sampler.Clamp && !smp.Normalized || smp.Addressing == sampler.Repeat) {
		short := 0
		if smp.Normalized {
			short = 1 // An odd extent makes the scaling inexact.
		}
		for _, e := range s.extents() {
			l.once(cases.OpRead, s, "max-"+e.name+"-"+name, steps(through(smp), func(m *maker) { m.around(m.atLimit(e, short)) }))
		}
	}
}

// takesSource reports whether the sampler is also declared in source. Each such case may cost a
// compilation, so the default suite has all samplers for float reads in 2D, and one for the rest.
func (l *lister) takesSource(s *subject, smp sampler.Sampler) bool {
	switch float := s.format.Class() == formats.ClassFloat; {
	case !l.hasCommands(s.Type):
		return false
	case l.plan.Thorough || float && s.Type == image.Type2D:
		return true
	case float:
		return smp == sampler.Sampler{Normalized: true, Addressing: sampler.Repeat, Filter: sampler.Linear}
	}
	return s.Type == image.Type2D && smp == sampler.Sampler{Addressing: sampler.Clamp, Filter: sampler.Nearest}
}

// takesReadWrite reports whether the image is also passed as read_write, for which a GPU may
// bypass its texture unit. Each type costs compilations, so the default suite has 2D alone.
func (l *lister) takesReadWrite(s *subject) bool {
	return s.both && l.hasCommands(s.Type) && (l.plan.Thorough || s.Type == image.Type2D)
}

func readWrite(m *maker) { m.Image.Flags |= device.ReadWrite | device.KernelReadAndWrite }

func (l *lister) integerReads(s *subject) {
	l.add(cases.OpRead, s, "samplerless", steps(tight, (*maker).scatterInts))
	if l.takesReadWrite(s) {
		l.add(cases.OpRead, s, "read-write", steps(tight, readWrite, (*maker).scatterInts))
	}
	if s.Type == image.Type2D {
		l.once(cases.OpRead, s, "codes", func(m *maker) { m.readCodes(edgeCodes) })
		if l.plan.Thorough && s.format.Order == formats.R && s.format.ElementSize() == 2 {
			l.once(cases.OpRead, s, "all-codes", func(m *maker) { m.readCodes(everyCode) })
		}
	}
	if l.takesLimits(s) {
		for _, e := range s.extents() {
			l.once(cases.OpRead, s, "max-"+e.name+"-samplerless", func(m *maker) { m.visit(m.atLimit(e, 0)) })
		}
	}
	if s.Type == image.Type1DBuffer {
		return
	}
	for _, addressing := range []sampler.Addressing{sampler.None, sampler.ClampToEdge, sampler.Clamp} {
		smp, name := sampler.Sampler{Addressing: addressing, Filter: sampler.Nearest}, "int-"+addressingNames[addressing]
		l.add(cases.OpRead, s, name, steps(tight, through(smp), (*maker).scatterInts))
		if s.core && l.takesSource(s, smp) && addressing == sampler.Clamp {
			l.add(cases.OpRead, s, "source-"+name, steps(tight, through(smp), inSource, (*maker).scatterInts))
		}
		if s.core && s.IsArray() && addressing != sampler.None {
			l.once(cases.OpRead, s, "layers-"+name, steps(tight, through(smp), (*maker).scatterInts, func(m *maker) {
				for i := range m.IntCoords {
					m.IntCoords[i][s.Axes()] = m.index(zone(i/3%3), m.Image.ArraySize)
				}
			}))
		}
	}
}

// visit accesses each point once, by integer coordinates.
func (m *maker) visit(all []image.Point) {
	for _, p := range all {
		m.IntCoords = append(m.IntCoords, grid.Coord(m.on.Type, p))
	}
}

// readCodes reads a 2D image in which every channel holds each of the codes listed for it.
func (m *maker) readCodes(list func(formats.Channel) []uint32) {
	channels := m.on.codec.Channels()
	lists, most := make([][]uint32, len(channels)), 0
	for i, ch := range channels {
		lists[i] = list(ch)
		most = max(most, len(lists[i]))
	}
	width := max(16, most/256)
	d := m.describe(image.Type2D, width, roundUp(most, width)/width, 1)
	m.Image = cases.Image{Descriptor: d, Data: make([]byte, layoutOf(d).ByteSize())}
	level := layoutOf(d).Level(0)
	all := slices.Collect(grid.Points(level.Size))
	for n, p := range all {
		var codes formats.Codes
		for i, ch := range channels {
			// Each channel starts elsewhere in its list, so that swapped channels show.
			codes[ch.Component] = lists[i][(n+i*(len(lists[i])/4+1))%len(lists[i])]
		}
		m.on.codec.SetCodes(m.Image.Data[level.Row(p.Y, 0):], p.X, codes)
	}
	m.visit(all)
}

func (l *lister) mipReads(s *subject, best sampler.Filter) {
	add := func(variant string, smp sampler.Sampler, detail func(*maker)) {
		smp.Normalized = true
		l.add(cases.OpRead, s, "mip-"+variant, steps(mipmapped, through(smp), (*maker).scatter, detail))
	}
	whole := func(m *maker) { m.scatterLODs(0) }
	between := func(m *maker) { m.scatterLODs(0, 0.125, 0.25, 0.4375, 0.5, 0.5625, 0.75) }
	edge := sampler.Sampler{Addressing: sampler.ClampToEdge, Filter: sampler.Nearest}
	trilinear := sampler.Sampler{Addressing: sampler.ClampToEdge, Filter: best, MipFilter: best, Seamless: s.IsCube()}

	add("levels", edge, whole)
	if best == sampler.Linear {
		add("blend", trilinear, between)
	}
	if !s.core {
		return
	}
	add("base", edge, func(*maker) {})
	add("closest", edge, between)
	add("gradients-closest", edge, (*maker).scatterGradients)
	if best == sampler.Linear {
		add("gradients-blend", trilinear, (*maker).scatterGradients)
	}
	trilinear.ClampLOD, trilinear.MinLOD, trilinear.MaxLOD = true, 0.75, 2.25
	add("lod-clamps", trilinear, between)
	for _, addressing := range []sampler.Addressing{sampler.Clamp, sampler.Repeat, sampler.MirroredRepeat} {
		add(addressingNames[addressing], sampler.Sampler{Addressing: addressing, Filter: best}, whole)
	}
}
