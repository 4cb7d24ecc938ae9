package suite

import (
	"math"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/grid"
	"github.com/climage/climage/sampler"
)

// accesses is how many reads a random case makes.
func (m *maker) accesses() int { return 48 * (1 + m.round) }

// A zone is where a coordinate lies on its axis.
type zone int

const (
	inside  zone = iota // no tap leaves the image
	rim                 // within a texel of an end, on either side
	outside             // up to two image lengths away
)

// zones returns a zone for each axis of access i. A third of the reads touch no border, which
// tells a fault of the border from one of the texels; a third leave on one axis alone.
func (m *maker) zones(i int) (z [3]zone) {
	switch {
	case m.Sampler == nil || m.Sampler.Addressing == sampler.None || i%3 == 0:
	case i%3 == 1:
		z[i/3%m.on.Axes()] = pick(m, rim, rim, outside)
	default:
		z = [3]zone{zone(m.rand.IntN(3)), zone(m.rand.IntN(3)), zone(m.rand.IntN(3))}
	}
	return z
}

// index returns a texel's index on an axis of n.
func (m *maker) index(z zone, n int) int {
	switch z {
	case inside:
		return m.rand.IntN(n)
	case rim:
		return pick(m, -1, 0, n-1, n)
	}
	return pick(m, -m.between(2, 2*n+1), n+m.between(1, 2*n))
}

// coordinate returns a coordinate on an axis of n: on a texel's centre, on its edge, an ulp to
// either side of those, or anywhere in it.
func (m *maker) coordinate(z zone, n int) float32 {
	u, direction := float64(m.index(z, n)), pick(m, 0, -1, 1)
	switch m.rand.IntN(4) {
	case 0:
		u += 0.5
	case 1:
	default:
		u, direction = u+m.fraction(), 0
	}
	if z == inside {
		// The margin is more than any tolerance, so that the read is defined under NONE.
		margin := 0.125
		if m.Sampler.Filter == sampler.Linear {
			margin = min(0.625, float64(n)/2)
		}
		u = min(max(u, margin), float64(n)-margin)
	}
	return nudge(m.scaled(u, n), direction)
}

// scaled turns a position in texels into what the sampler takes.
func (m *maker) scaled(u float64, n int) float32 {
	if m.Sampler.Normalized {
		u /= float64(n)
	}
	return float32(u)
}

// place returns the coordinates of a read in the given zones, on a whole layer.
func (m *maker) place(z [3]zone, size image.Point) (c sampler.Coord) {
	if m.on.IsCube() {
		c = m.direction(z, size.X)
	} else {
		for axis := range m.on.Axes() {
			c[axis] = m.coordinate(z[axis], *grid.Axis(&size, axis))
		}
	}
	if m.on.IsArray() {
		c[m.on.Coords()-1] = float32(m.rand.IntN(m.Image.ArraySize))
	}
	return c
}

// direction points at a cube's face: well inside it, near a seam or a corner, or at a tie of faces.
func (m *maker) direction(z [3]zone, n int) sampler.Coord {
	var st [2]float32
	for axis := range st {
		switch z[axis] {
		case inside:
			st[axis] = m.coordinate(inside, n)
		case rim:
			u := m.fraction() * 0.5
			st[axis] = m.scaled(pick(m, u, float64(n)-u), n)
		default:
			st[axis] = pick[float32](m, 0, 1)
		}
	}
	d := sampler.Direction(image.Face(m.rand.IntN(image.Faces)), st[0], st[1])
	length := pick[float32](m, 1, 1, 0.125, 3, 1000)
	return sampler.Coord{d[0] * length, d[1] * length, d[2] * length}
}

// scatter gives the case its float coordinates.
func (m *maker) scatter() {
	size := m.size(0)
	for i := range m.accesses() {
		m.Coords = append(m.Coords, m.place(m.zones(i), size))
	}
}

// scatterInts gives the case its integer coordinates.
func (m *maker) scatterInts() {
	size := m.size(0)
	for i := range m.accesses() / 2 {
		p, z := image.Point{Z: m.rand.IntN(size.Z)}, m.zones(i)
		for axis := range m.on.Axes() {
			*grid.Axis(&p, axis) = m.index(z[axis], *grid.Axis(&size, axis))
		}
		m.IntCoords = append(m.IntCoords, grid.Coord(m.on.Type, p))
	}
}

// scatterFar reads many image lengths away, where a 16-bit or fixed-point index overflows.
func (m *maker) scatterFar() {
	size := m.size(0)
	for i := range m.accesses() / 2 {
		c := m.place([3]zone{}, size)
		distance := pick[float32](m, 255, 256, 32768, 65536, 1<<22)
		if m.Sampler.Normalized {
			distance = pick[float32](m, 3, 4, 17, 64, 255)
		}
		c[i%m.on.Axes()] += pick(m, distance, -distance)
		m.Coords = append(m.Coords, c)
	}
}

// scatterLayers reads inside the image at each tie of layers, beside it, between ties and out of range.
func (m *maker) scatterLayers() {
	n := float32(m.Image.ArraySize)
	layers := []float32{-3, -0.75, n, n + 5, 1000}
	for layer := float32(0); layer < n; layer++ {
		tie := layer + 0.5
		layers = append(layers, layer, layer+0.25, nudge(tie, -1), tie, nudge(tie, 1), layer+0.75)
	}
	size := m.size(0)
	for _, layer := range layers {
		c := m.place([3]zone{}, size)
		c[m.on.Coords()-1] = layer
		m.Coords = append(m.Coords, c)
	}
}

// around reads within half a texel of each point's centre.
func (m *maker) around(marked []image.Point) {
	size := m.size(0)
	for _, p := range marked {
		var c sampler.Coord
		for axis := range m.on.Axes() {
			c[axis] = m.scaled(float64(*grid.Axis(&p, axis))+pick(m, 0.25, 0.5, 0.75), *grid.Axis(&size, axis))
		}
		if m.on.IsArray() {
			c[m.on.Axes()] = float32(p.Z)
		}
		m.Coords = append(m.Coords, c)
	}
}

// scatterLODs gives each read a level of detail, from below the first level to past the last.
func (m *maker) scatterLODs(fractions ...float32) {
	for range m.Coords {
		m.LODs = append(m.LODs, float32(m.between(-1, m.Image.MipLevels))+pick(m, fractions...))
	}
}

// scatterGradients gives each read a long step along one axis and a short one along the next.
// Devices differ most on slanted steps, which would therefore show little.
func (m *maker) scatterGradients() {
	size := m.size(0)
	for i := range m.Coords {
		texels := math.Ldexp(pick(m, 1, 1, 1.125, 1.75), m.between(-1, m.Image.MipLevels))
		var steps [2]sampler.Coord
		first := m.rand.IntN(m.on.Axes())
		for k, length := range []float64{texels, texels / 8} {
			axis := (first + k) % m.on.Axes()
			step := float32(pick(m, length, -length) / float64(*grid.Axis(&size, axis)))
			if m.on.IsCube() {
				// A face spans twice the direction's largest component.
				major := majorAxis(m.Coords[i])
				axis, step = (major+1+axis)%3, step*2*m.Coords[i][major]
			}
			steps[(i+k)%2][axis] = step
		}
		m.Gradients = append(m.Gradients, steps)
	}
}

func majorAxis(c sampler.Coord) (major int) {
	for axis := range 3 {
		if math.Abs(float64(c[axis])) > math.Abs(float64(c[major])) {
			major = axis
		}
	}
	return major
}
