package texeldiff

import (
	"cmp"
	"slices"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/grid"
)

// Region is a box around texels beyond the tolerance that lie near each other.
type Region struct {
	Level int
	// Min and Max are both inside the box.
	Min, Max image.Point
	Texels   int64
}

func (r *Region) add(other Region) {
	if r.Texels == 0 {
		*r = other
		return
	}
	r.Min = image.Point{X: min(r.Min.X, other.Min.X), Y: min(r.Min.Y, other.Min.Y), Z: min(r.Min.Z, other.Min.Z)}
	r.Max = image.Point{X: max(r.Max.X, other.Max.X), Y: max(r.Max.Y, other.Max.Y), Z: max(r.Max.Z, other.Max.Z)}
	r.Texels += other.Texels
}

const (
	// tilesPerAxis bounds the grid in which clusters are found. Texels in tiles that touch are one cluster.
	tilesPerAxis = 32
	regionsKept  = 10
)

func ceilDiv(a, b int) int { return (a-1)/b + 1 }

func (c *Comparison) findRegions() {
	for level := range c.beyond {
		tiles, counts := c.tiles(level)
		for i := range tiles {
			if tiles[i].Texels > 0 {
				region := flood(tiles, counts, i, !c.Want.Type.IsCube())
				region.Min, region.Max = c.place(region.Min), c.place(region.Max)
				c.Regions = append(c.Regions, region)
			}
		}
	}
	slices.SortStableFunc(c.Regions, func(a, b Region) int { return cmp.Compare(b.Texels, a.Texels) })
	c.Clusters = len(c.Regions)
	c.Regions = slices.Clone(c.Regions[:min(c.Clusters, regionsKept)])
}

func (c *Comparison) tiles(level int) (tiles []Region, counts image.Point) {
	size := c.want.levels[level].Size
	tile := image.Point{X: ceilDiv(size.X, tilesPerAxis), Y: ceilDiv(size.Y, tilesPerAxis), Z: ceilDiv(size.Z, tilesPerAxis)}
	counts = image.Point{X: ceilDiv(size.X, tile.X), Y: ceilDiv(size.Y, tile.Y), Z: ceilDiv(size.Z, tile.Z)}
	tiles = make([]Region, volume(counts))
	for row := range size.Y * size.Z {
		y, z, start := row%size.Y, row/size.Y, row*size.X
		for column := range counts.X {
			x := column * tile.X
			if n, first, last := c.beyond[level].span(start+x, start+min(x+tile.X, size.X)); n > 0 {
				tiles[indexOf(counts, image.Point{X: column, Y: y / tile.Y, Z: z / tile.Z})].add(
					Region{level, image.Point{X: first - start, Y: y, Z: z}, image.Point{X: last - start, Y: y, Z: z}, int64(n)})
			}
		}
	}
	return tiles, counts
}

func indexOf(size, p image.Point) int { return (p.Z*size.Y+p.Y)*size.X + p.X }

func inside(size, p image.Point) bool {
	return uint(p.X) < uint(size.X) && uint(p.Y) < uint(size.Y) && uint(p.Z) < uint(size.Z)
}

func plus(p, q image.Point) image.Point { return image.Point{X: p.X + q.X, Y: p.Y + q.Y, Z: p.Z + q.Z} }

func negated(p image.Point) image.Point { return image.Point{X: -p.X, Y: -p.Y, Z: -p.Z} }

// offsets lists the points within reach of the origin on each axis, but for the origin.
// The first and the last are opposite, and so on inward.
func offsets(reach image.Point) (all []image.Point) {
	box := image.Point{X: 2*reach.X + 1, Y: 2*reach.Y + 1, Z: 2*reach.Z + 1}
	for i := range volume(box) {
		if p := plus(grid.At(i, box), negated(reach)); p != (image.Point{}) {
			all = append(all, p)
		}
	}
	return all
}

var (
	neighbors        = offsets(image.Point{X: 1, Y: 1, Z: 1})
	neighborsInSlice = offsets(image.Point{X: 1, Y: 1})
)

// flood joins the tiles that touch tile i, and empties them.
func flood(tiles []Region, counts image.Point, i int, acrossSlices bool) (region Region) {
	around := neighborsInSlice
	if acrossSlices {
		around = neighbors
	}
	var pending []image.Point
	take := func(p image.Point) {
		if !inside(counts, p) {
			return
		}
		if tile := &tiles[indexOf(counts, p)]; tile.Texels > 0 {
			region.add(*tile)
			tile.Texels = 0
			pending = append(pending, p)
		}
	}
	take(grid.At(i, counts))
	for len(pending) > 0 {
		p := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, offset := range around {
			take(plus(p, offset))
		}
	}
	return region
}
