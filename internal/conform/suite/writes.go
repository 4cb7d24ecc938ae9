package suite

import (
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/grid"
)

func (l *lister) writes(s *subject) {
	// RAW pixels share bytes, so work-items that write them would race.
	if !s.writes || s.group() > 1 {
		return
	}
	l.add(cases.OpWrite, s, "rounding", steps(tight, store(inRange)))
	if s.Type == image.Type2D || s.core {
		l.add(cases.OpWrite, s, "saturate", steps(tight, store(outOfRange)))
	}
	if s.Type == image.Type2D && s.format.Class() == formats.ClassFloat {
		l.add(cases.OpWrite, s, "special", steps(tight, store(special)))
		l.once(cases.OpWrite, s, "huge", steps(tight, store(huge)))
	}
	if l.takesReadWrite(s) {
		l.add(cases.OpWrite, s, "read-write", steps(tight, readWrite, store(inRange)))
	}
	if s.hasRows() {
		l.add(cases.OpWrite, s, "padded", steps(padded, store(inRange)))
	}
	if l.overBuffer(s) {
		l.add(cases.OpWrite, s, "buffer", steps(overBuffer, store(inRange)))
	}
	if !s.core {
		return
	}
	l.once(cases.OpWrite, s, "one", steps(single, store(inRange)))
	if s.hasRows() && l.hasCommands(s.Type) {
		l.add(cases.OpWrite, s, "hostptr", steps(onHost, store(inRange)))
	}
	if l.hasMips(s) && l.device.MipWrites {
		l.add(cases.OpWrite, s, "mip-levels", steps(mipmapped, store(inRange)))
	}
	if l.takesLimits(s) {
		for _, e := range s.extents() {
			l.once(cases.OpWrite, s, "max-"+e.name, func(m *maker) {
				m.visit(m.atLimit(e, 0))
				m.giveValues(inRange)
			})
		}
	}
}

// store writes some texels of each level, each once and in no order, and leaves the rest to show
// a write that strays. The last texel is always among them.
func store(draw func(*maker, formats.Channel) uint32) func(*maker) {
	return func(m *maker) {
		for level := range max(m.Image.MipLevels, 1) {
			all := slices.Collect(grid.Points(m.size(level)))
			m.rand.Shuffle(len(all)-1, func(i, j int) { all[i], all[j] = all[j], all[i] })
			chosen := all[len(all)-min(len(all)-len(all)/4, m.accesses()):]
			m.visit(chosen)
			for range chosen {
				if m.Image.MipLevels > 1 {
					m.LODs = append(m.LODs, float32(level))
				}
			}
		}
		m.giveValues(draw)
	}
}

func (m *maker) giveValues(draw func(*maker, formats.Channel) uint32) {
	for range m.IntCoords {
		m.Values = append(m.Values, m.color(draw))
	}
}
