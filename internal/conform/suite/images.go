package suite

import (
	"math/bits"
	"math/rand/v2"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/grid"
)

// maker fills in one case.
type maker struct {
	*cases.Case
	on   *subject
	rand *rand.Rand
	// round is 0 in the default suite.
	round int
	// decks deals each code of a narrow channel before any comes again, by the channel's bits.
	decks map[int][]int
}

func pick[T any](m *maker, choices ...T) T { return choices[m.rand.IntN(len(choices))] }

// between returns a number in [lo, hi].
func (m *maker) between(lo, hi int) int { return lo + m.rand.IntN(hi-lo+1) }

// fraction returns a number in [0, 1) with few enough bits that products of it are exact, and so
// the same on CPUs that fuse them into sums.
func (m *maker) fraction() float64 { return float64(m.rand.IntN(1<<16)) / (1 << 16) }

// shape describes a small image of the type. No two of its extents are equal, so that a driver
// cannot mix them up unseen.
func (m *maker) shape(t image.Type) image.Descriptor {
	width, height, slices := pick(m, 7, 8, 9, 11), pick(m, 5, 6), 4
	switch {
	case t.IsCube():
		width, slices = pick(m, 4, 5), 3
	case t.Axes() == 1:
		width += pick(m, 0, 6, 8)
	case t != image.Type2D:
		width, height = pick(m, 5, 7), 3
	}
	if m.round > 0 {
		width, height, slices = width+m.between(0, 24), height+m.between(0, 8), slices+m.between(0, 3)
	}
	return m.describe(t, width, height, slices)
}

// describe returns a descriptor with those of the extents that the type has.
func (m *maker) describe(t image.Type, width, height, slices int) image.Descriptor {
	d := image.Descriptor{Type: t, Format: m.on.format, Width: roundUp(width, m.on.group())}
	switch {
	case t.IsCube():
		d.Height = d.Width
	case t.Axes() > 1:
		d.Height = height
	}
	switch {
	case t == image.Type3D:
		d.Depth = slices
	case t.IsArray():
		d.ArraySize = slices
	}
	return d
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// lcm returns the least common multiple of two positive numbers.
func lcm(a, b int) int {
	divisor, rest := a, b
	for rest != 0 {
		divisor, rest = rest, divisor%rest
	}
	return a / divisor * b
}

// layoutOf takes a descriptor of the suite's own, which a test shows to be valid.
func layoutOf(d image.Descriptor) *image.Layout {
	layout, err := image.NewLayout(d)
	if err != nil {
		panic("suite: " + err.Error())
	}
	return &layout
}

// size returns the width, height and slices of one level of the case's image.
func (m *maker) size(level int) image.Point { return layoutOf(m.Image.Descriptor).Level(level).Size }

// rowBytes returns the size of a tight row of so many pixels.
func (m *maker) rowBytes(width int) int {
	pixels, bytes := m.on.codec.Group()
	return width / pixels * bytes
}

// pad leaves gaps after the rows and the slices.
func (m *maker) pad(d image.Descriptor) image.Descriptor {
	if d.Type == image.Type1D || d.Type == image.Type1DBuffer {
		return d
	}
	d.RowPitch = m.rowBytes(d.Width + m.on.group()*m.between(1, 3))
	if d.Type != image.Type2D {
		d.SlicePitch = d.RowPitch * (max(d.Height, 1) + m.between(1, 2))
	}
	return d
}

// The functions below are the ways to create a case's image.

func tight(m *maker)  { m.Image = m.filled(m.shape(m.on.Type)) }
func padded(m *maker) { m.Image = m.filled(m.pad(m.shape(m.on.Type))) }
func single(m *maker) { m.Image = m.filled(m.describe(m.on.Type, 1, 1, 1)) }

// onHost has the driver use the host's memory, pitches and all, where it would otherwise repack.
func onHost(m *maker) {
	padded(m)
	m.Image.Flags |= device.UseHostPtr
}

// overBuffer pads the pitches to what the device needs under any access.
func overBuffer(m *maker) {
	row, slice := m.rowBytes(1), 1
	for _, access := range []device.Flags{device.ReadOnly, device.WriteOnly, device.ReadWrite} {
		needed := m.on.alignment(access)
		row, slice = lcm(row, needed.Row), lcm(slice, needed.Slice)
	}
	d := m.shape(m.on.Type)
	d.RowPitch = roundUp(m.rowBytes(d.Width+1), row)
	if m.on.hasSlices() {
		d.SlicePitch = roundUp(d.RowPitch*(max(d.Height, 1)+1), lcm(d.RowPitch, slice))
	}
	m.Image = m.filled(d)
	m.Image.FromBuffer = true
}

// mipmapped makes a whole chain, with odd extents to round down and one axis that reaches 1 early.
func mipmapped(m *maker) {
	d := m.describe(m.on.Type, pick(m, 8, 11, 13)+8*m.round, pick(m, 5, 6), 3)
	d.MipLevels = bits.Len(uint(d.Width))
	m.Image = m.filled(d)
}

// filled returns an image of distinct texels, with noise in the gaps between rows.
func (m *maker) filled(d image.Descriptor) cases.Image {
	layout := layoutOf(d)
	data := make([]byte, layout.ByteSize())
	if d.RowPitch != 0 || d.SlicePitch != 0 {
		for i := range data {
			// These bytes make finite floats and halves.
			data[i] = byte(m.between(0x30, 0x3F))
		}
	}
	for i := range layout.Levels() {
		level := layout.Level(i)
		for p := range grid.Points(level.Size) {
			m.on.codec.SetCodes(data[level.Row(p.Y, p.Z):], p.X, m.texel())
		}
	}
	return cases.Image{Descriptor: d, Data: data}
}

// noise returns bytes for host memory.
func (m *maker) noise(n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(m.rand.Uint32())
	}
	return data
}
