package texeldiff

import (
	"math"
	"slices"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/grid"
)

// border holds if the texels beyond the tolerance all lie near an edge, and are too many for that to be chance.
func (d *diagnosis) border() []Suspect {
	const widest, chance = 8, 0.01
	for width := 1; width <= widest; width++ {
		inner := box{Max: d.size}
		for axis := range d.Want.Type.Axes() {
			if end := grid.Axis(&inner.Max, axis); *end > 2*width {
				*grid.Axis(&inner.Min, axis) = width
				*end -= width
			}
		}
		share := 1 - float64(volume(inner.size()))/float64(volume(d.size))
		if share == 0 || width > 1 && share > 0.5 {
			return nil
		}
		if !d.clean(inner) {
			continue
		}
		fillsAnEdge := d.failing >= max(2, min(d.size.X, d.size.Y))
		isUnlikely := d.failing >= 3 && math.Pow(share, float64(d.failing)) <= chance
		if !fillsAnEdge && !isUnlikely {
			return nil
		}
		return suspect("border", 0, "only the border differs, %s deep: check the addressing mode and the border color", text.Count(width, "texel"))
	}
	return nil
}

// An edge is one end of an axis.
type edge struct {
	axis  int
	isLow bool
}

// line returns the line of a box that lies so many steps inside it at the edge. At −1 it lies just outside.
func (e edge) line(b box, steps int) box {
	first, end := grid.Axis(&b.Min, e.axis), grid.Axis(&b.Max, e.axis)
	if e.isLow {
		*first += steps
	} else {
		*first = *end - 1 - steps
	}
	*end = *first + 1
	return b
}

// cut takes so many lines off a box at the edge.
func (e edge) cut(b *box, lines int) {
	if e.isLow {
		*grid.Axis(&b.Min, e.axis) += lines
	} else {
		*grid.Axis(&b.Max, e.axis) -= lines
	}
}

// unwritten holds if got differs only in strips that a range has missed: at most one for each axis. Strips at both
// ends of an axis are a border.
func (d *diagnosis) unwritten() []Suspect {
	fill := d.failures[0].got
	if slices.ContainsFunc(d.failures, func(s sample) bool { return !sameColor(s.got, fill) }) {
		return d.staleStrips()
	}
	depths := map[edge]int{}
	for axis := range 3 {
		for _, e := range []edge{{axis, false}, {axis, true}} {
			depths[e] = d.filledDepth(e, fill)
			if depths[e] == *grid.Axis(&d.size, axis) {
				return nil // All of got is one color.
			}
		}
	}
	for lowAxes := range 1 << 3 {
		var edges []edge
		written := box{Max: d.size}
		for axis := range 3 {
			e := edge{axis, lowAxes&(1<<axis) != 0}
			e.cut(&written, depths[e])
			edges = append(edges, e)
		}
		if !d.clean(written) {
			continue
		}
		// Want's own background may have the same color.
		for _, e := range edges {
			for depth := depths[e]; depth > 0 && d.clean(e.line(written, -1)); depth-- {
				e.cut(&written, -1)
			}
		}
		if missed := volume(d.size) - volume(written.size()); d.failing >= max(3, missed/4) {
			return d.missedStrips(written, "all "+d.Color(fill))
		}
	}
	return nil
}

// filledDepth counts the lines at an edge in which a sample of got's texels all have one color.
func (d *diagnosis) filledDepth(e edge, fill color) (depth int) {
	const looks = 64
	for ; depth < *grid.Axis(&d.size, e.axis); depth++ {
		line := e.line(box{Max: d.size}, depth)
		n := volume(line.size())
		for i := range min(n, looks) {
			index := int(int64(i) * int64(n) / int64(min(n, looks)))
			if !sameColor(d.got.at(d.level, plus(line.Min, grid.At(index, line.size()))), fill) {
				return depth
			}
		}
	}
	return depth
}

// staleStrips finds missed strips whatever they hold, if they begin just where the last whole work-group ends.
func (d *diagnosis) staleStrips() []Suspect {
	for _, group := range []int{8, 16, 32} {
		right, bottom := d.size.X%group, d.size.Y%group
		written := box{Max: image.Point{X: d.size.X - right, Y: d.size.Y - bottom, Z: d.size.Z}}
		missed := volume(d.size) - volume(written.size())
		// A filter that reads past the edge spoils both strips to the same depth.
		unlikeAFilter := right != bottom && max(right, bottom) > 1
		if unlikeAFilter && missed < volume(d.size) && 10*d.failing >= 9*missed && d.clean(written) {
			return d.missedStrips(written, "unlike want")
		}
	}
	return nil
}

func (d *diagnosis) missedStrips(written box, content string) []Suspect {
	var strips []string
	deepest := 0
	for axis, noun := range []string{"column", "row", "slice"} {
		first := *grid.Axis(&written.Min, axis)
		last := *grid.Axis(&d.size, axis) - *grid.Axis(&written.Max, axis)
		if first > 0 {
			strips = append(strips, "the first "+text.Count(first, noun))
		}
		if last > 0 {
			strips = append(strips, "the last "+text.Count(last, noun))
		}
		deepest = max(deepest, first, last)
	}
	cause := "a range rounded down, or an offset"
	if deepest == 1 {
		cause += ", unless a read went one texel past the edge"
	}
	return suspect("unwritten", 0, "in %s, got is %s, as if never written: %s", text.List(strips), content, cause)
}
