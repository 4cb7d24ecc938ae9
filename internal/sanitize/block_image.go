package sanitize

import (
	"math"
	"slices"

	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// Coords holds a column for each coordinate of an image call, with the bits of an int or a float for each lane.
type Coords [][]uint32

// Pos returns a lane's integer coordinates.
func (c Coords) Pos(lane int32) (p [3]int) {
	for i, column := range c {
		p[i] = int(int32(column[lane]))
	}
	return p
}

// Coord returns a lane's float coordinates.
func (c Coords) Coord(lane int32) (coord sampler.Coord) {
	for i, column := range c {
		coord[i] = math.Float32frombits(column[lane])
	}
	return coord
}

// Texels checks samplerless reads, or writes. levels is nil for level 0. It returns false if the attempt is void.
func (b *Block) Texels(kind Kind, lanes []int32, coords Coords, levels []uint32) bool {
	on := b.now.on
	b.focus(lanes[0])
	b.now.pos = coords.Pos(lanes[0])
	b.useTexel(kind, len(lanes))
	blanks := kind == Read && on.Blanks.Any()
	if kind == Read && !on.Written && on.holdsAll(lanes, coords) && on.writtenAt(lanes, coords) {
		return true
	}
	as := Accesses{Kind: kind, Size: 1}
	as.Lanes, as.At = b.locate(kind, lanes, coords, levels)
	if !b.track(&as) {
		return false
	}
	if kind == Read && (on.Written || blanks) {
		b.checkFetched(&as, coords)
	}
	return true
}

// locate flags the lanes that are out of range, and returns the others with their units.
func (b *Block) locate(kind Kind, lanes []int32, coords Coords, levels []uint32) ([]int32, []int) {
	on, inside, units := b.now.on, b.inside[:0], b.units[:0]
	axes := [3][]uint32{b.zeros, b.zeros, b.zeros}
	copy(axes[:], coords)
	xs, ys, zs := axes[0], axes[1], axes[2]
	if on.desc.Type == image.Type1DArray {
		ys, zs = zs, ys
	}
	if levels == nil && on.holdsAll(lanes, coords) {
		v := on.levels[0]
		b.units = slices.Grow(units, len(lanes))[:len(lanes)]
		for k, lane := range lanes {
			b.units[k] = v.Row(int(ys[lane]), int(zs[lane])) + int(xs[lane])
		}
		return lanes, b.units
	}
	if levels == nil {
		levels = b.zeros
	}
	for _, lane := range lanes {
		p, level := image.Point{X: int(int32(xs[lane])), Y: int(int32(ys[lane])), Z: int(int32(zs[lane]))}, int(int32(levels[lane]))
		if unit, ok := on.unit(p, level); ok {
			inside, units = append(inside, lane), append(units, unit)
			continue
		}
		b.focus(lane)
		b.now.pos = coords.Pos(lane)
		b.flag(kind.outsideRule(), func() string { return on.describeOutside(level) })
	}
	b.inside, b.units = inside, units
	return inside, units
}

// checkFetched finds reads of texels that nothing wrote, or that the work-item did with no fence since.
func (b *Block) checkFetched(as *Accesses, coords Coords) {
	on := b.now.on
	defer on.races.release()
	for k, lane := range as.Lanes {
		var write stamp
		if p, slot := on.races.find(as.At[k]); p != nil {
			write = p.get(Write, 0, slot)
		}
		b.focus(lane)
		mine := actor{me: newStamp(b.now.item, 0, 0)}
		switch {
		case write == 0 && on.isBlank(as.At[k]):
			b.now.pos = coords.Pos(lane)
			b.flagBlankTexel()
		case write != 0 && mine.isMine(write) && write.clock() >= b.imageFenced(lane):
			b.now.pos = coords.Pos(lane)
			b.flag(StaleRead, func() string { return "the work-item has written the texel, with no image fence since" })
		}
	}
}

func (b *Block) imageFenced(lane int32) uint32 {
	return max(b.lanes[lane].fenced, b.groups[int(lane)/b.groupItems].fenced[imageFence])
}

// SampledAt checks reads with a sampler and integer coordinates.
func (b *Block) SampledAt(t *Texture, lanes []int32, coords Coords) {
	on := b.now.on
	b.focus(lanes[0])
	b.now.pos = coords.Pos(lanes[0])
	b.useSampler(&t.Sampler, false, len(lanes))
	if (t.Sampler.Addressing != sampler.None || on.holdsAll(lanes, coords)) && !repeats(&t.Sampler) && on.writtenAt(lanes, coords) {
		return
	}
	for _, lane := range lanes {
		pos := coords.Pos(lane)
		if unit, inside := on.unit(on.desc.Type.Point(pos), 0); !inside || on.isBlank(unit) {
			b.focus(lane)
			b.now.pos = pos
			b.checkPos(t)
		}
	}
}

// NeedsColor reports whether [Block.Sampled] looks at the results of the current call.
func (b *Block) NeedsColor(t *Texture) bool {
	on := b.now.on
	return t.Exact && on.blendsFloats(&t.Sampler, true) && !on.surelyFinite()
}

// Sampled checks reads with float coordinates, which have given the color. detail holds no columns,
// or a level, or two gradients.
func (b *Block) Sampled(t *Texture, lanes []int32, coords, detail Coords, color *[4][]uint32) {
	b.focus(lanes[0])
	b.now.coord = coords.Coord(lanes[0])
	b.useSampler(&t.Sampler, len(detail) > 0, len(lanes))
	if len(detail) == 0 && b.allHarmless(t, lanes, coords, color) {
		return
	}
	var given Detail
	hasColor, finite := b.NeedsColor(t), b.now.on.blendsFloats(&t.Sampler, true) && b.now.on.surelyFinite()
	for k, lane := range lanes {
		lod := &given
		switch half := len(detail) / 2; {
		case len(detail) > 1:
			given = ByGradients(detail[:half].Coord(lane), detail[half:].Coord(lane))
		case len(detail) == 1:
			given = AtLevel(detail.Coord(lane)[0])
		case b.allHarmless(t, lanes[k:k+1], coords, color):
			continue
		default:
			lod = nil
		}
		b.focus(lane)
		b.now.coord = coords.Coord(lane)
		b.checkCoord(t, lod, finite || hasColor && allFiniteColors(lanes[k:k+1], color))
	}
}

// BadSampler flags reads through a sampler constant that is not valid. The current site is the constant's.
func (b *Block) BadSampler(lanes []int32, why string) {
	b.focus(lanes[0])
	b.flagAll(IncompleteSampler, len(lanes), func() string { return why })
}
