package suite

import (
	"slices"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/grid"
)

// extent is one of an image's extents, with the device's limit on it.
type extent struct {
	name string
	// axis is 0 for x, 1 for y and 2 for slices.
	axis, limit int
}

// extents lists those of the subject's type that the device states a limit for.
func (s *subject) extents() []extent {
	l := s.limits
	all := []extent{{"width", 0, l.Width2D}}
	switch s.Type {
	case image.Type1DBuffer:
		all = []extent{{"width", 0, l.BufferWidth}}
	case image.Type2D, image.Type2DArray:
		all = append(all, extent{"height", 1, l.Height2D})
	case image.Type3D:
		all = []extent{{"width", 0, l.Width3D}, {"height", 1, l.Height3D}, {"depth", 2, l.Depth3D}}
	case image.TypeCube, image.TypeCubeArray:
		return nil
	}
	if s.IsArray() {
		all = append(all, extent{"layers", 2, l.ArraySize})
	}
	return slices.DeleteFunc(all, func(e extent) bool { return e.limit < 16 })
}

// longest caps an extent whose limit would not fit in memory. Only buffers and emulators go past it.
const longest = 1<<18 + 4

// stretched describes an image that is n long in one extent and short in the others.
func (m *maker) stretched(e extent, n int) image.Descriptor {
	size := [3]int{2, 2, 2}
	size[e.axis] = n
	return m.describe(m.on.Type, size[0], size[1], size[2])
}

// atLimit makes an image that is short of the limit by so many texels, and returns the texels that
// it gave values: those at the ends, and those beside each power of two, where a narrow index wraps.
// The rest are zeros, which keeps a recording small.
func (m *maker) atLimit(e extent, short int) []image.Point {
	n := min(e.limit, longest) - short
	if e.axis == 0 {
		n -= n % m.on.group()
	}
	m.Image.Descriptor = m.stretched(e, n)
	layout := layoutOf(m.Image.Descriptor)
	level := layout.Level(0)
	m.Image.Data = make([]byte, layout.ByteSize())

	indices := []int{0, 1, n / 3, n/3 + 1, n - 3, n - 2, n - 1}
	for i := 128; i < n; i *= 2 {
		indices = append(indices, i-1, i)
	}
	slices.Sort(indices)
	across := level.Size
	*grid.Axis(&across, e.axis) = 1
	var marked []image.Point
	for _, i := range slices.Compact(indices) {
		for p := range grid.Points(across) {
			*grid.Axis(&p, e.axis) = i
			m.on.codec.SetCodes(m.Image.Data[level.Row(p.Y, p.Z):], p.X, m.texel())
			marked = append(marked, p)
		}
	}
	return marked
}

// takesLimits reports whether the subject gets the large cases, which cost too much for every format.
func (l *lister) takesLimits(s *subject) bool {
	return s.format == plainFormat || l.plan.Thorough && slices.Contains(coreFormats, s.format)
}
