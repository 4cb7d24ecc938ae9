package sanitize

import (
	"math"

	"github.com/climage/climage/sampler"
)

// This file has the quick tests that clear a column of reads at once. Where one fails, each read is
// checked by itself.

// extents returns the size of level 0 along each coordinate.
func (g *geometry) extents() [3]int { return kernelCoords(g.levels[0].Size, g.desc.Type) }

// holdsAll reports whether level 0 has the texel of every lane.
func (g *geometry) holdsAll(lanes []int32, coords Coords) bool {
	extents := g.extents()
	for i, column := range coords {
		if !allWithin(lanes, column, math.MaxUint32, 0, uint32(extents[i]-1)) {
			return false
		}
	}
	return true
}

// allWithin reports whether the masked bits of every lane lie in [lo, hi].
func allWithin(lanes []int32, column []uint32, mask, lo, hi uint32) bool {
	var farthest uint32
	for ; len(lanes) >= 8 && lanes[7]-lanes[0] == 7; lanes = lanes[8:] {
		c := (*[8]uint32)(column[lanes[0]:])
		farthest = max(farthest, max(max(c[0]&mask-lo, c[1]&mask-lo), max(c[2]&mask-lo, c[3]&mask-lo)),
			max(max(c[4]&mask-lo, c[5]&mask-lo), max(c[6]&mask-lo, c[7]&mask-lo)))
	}
	for _, lane := range lanes {
		farthest = max(farthest, column[lane]&mask-lo)
	}
	return farthest <= hi-lo
}

// writtenAt reports whether the texels nearest to some integer coordinates surely were all written.
func (o *Object) writtenAt(lanes []int32, coords Coords) bool {
	if !o.Blanks.Any() {
		return true
	}
	var first, last [3]int
	for i, column := range coords {
		lo, hi := int32(math.MaxInt32), int32(math.MinInt32)
		for _, lane := range lanes {
			lo, hi = min(lo, int32(column[lane])), max(hi, int32(column[lane]))
		}
		first[i], last[i] = int(lo), int(hi)
	}
	return o.boxWritten(first, last, len(lanes))
}

// writtenAround is writtenAt for the taps of finite float coordinates.
func (o *Object) writtenAround(s *sampler.Sampler, lanes []int32, coords Coords) bool {
	if !o.Blanks.Any() {
		return true
	}
	var first, last [3]int
	extents := o.extents()
	for i, column := range coords {
		lo, hi, n := math.Inf(1), math.Inf(-1), float64(extents[i])
		for _, lane := range lanes {
			c := float64(math.Float32frombits(column[lane]))
			lo, hi = min(lo, c), max(hi, c)
		}
		if (s.Normalized || repeats(s)) && i < o.desc.Type.Axes() {
			lo, hi = lo*n, hi*n
		}
		// No tap is more than a texel away, however the coordinate is rounded.
		lo, hi = lo-1, hi+1
		if repeats(s) && (lo < 0 || hi >= n) {
			return false
		}
		first[i], last[i] = int(min(max(lo, 0), n)), int(min(max(hi, 0), n))
	}
	return o.boxWritten(first, last, len(lanes))
}

// boxWritten takes two corners, which it clamps to level 0. It gives up on a box that is too large
// to be worth looking at for so many reads.
func (o *Object) boxWritten(first, last [3]int, reads int) bool {
	const texelsForOneRead = 256
	for i, n := range o.extents() {
		first[i], last[i] = min(max(first[i], 0), n-1), min(max(last[i], 0), n-1)
	}
	lo, hi := o.desc.Type.Point(first), o.desc.Type.Point(last)
	width, rows := hi.X-lo.X+1, (hi.Y-lo.Y+1)*(hi.Z-lo.Z+1)
	if o.packed || width*rows > texelsForOneRead*reads {
		return false
	}
	for z := lo.Z; z <= hi.Z; z++ {
		for y := lo.Y; y <= hi.Y; y++ {
			if o.Blanks.Touches(o.Origin+(o.levels[0].Row(y, z)+lo.X)*o.unitBytes, width*o.unitBytes) {
				return false
			}
		}
	}
	return true
}

// surelyFinite reports whether the image is known to hold no NaN or infinity. It is only scanned once
// there have been enough reads to pay for that.
func (b *Binding) surelyFinite() bool {
	const bytesForOneRead = 256
	reads := b.uses[sampledNormalized].count + b.uses[sampledUnnormalized].count
	return reads > int64(b.Size/bytesForOneRead) && b.finite()
}

const (
	magnitudeBits = 1<<31 - 1
	// hugeBits is 2^96, below which a coordinate stays finite when it is scaled to texels.
	hugeBits   = (127 + 96) << 23
	finiteBits = 0x7F7FFFFF
)

// allHarmless reports whether reads of level 0 surely break no rule by their coordinates or their taps.
func (b *Block) allHarmless(t *Texture, lanes []int32, coords Coords, color *[4][]uint32) bool {
	on, s := b.now.on, &t.Sampler
	extents := on.extents()
	for i, column := range coords {
		mask, lo, hi := uint32(magnitudeBits), uint32(0), uint32(hugeBits)
		if s.Addressing == sampler.None && i < on.desc.Type.Axes() {
			mask = math.MaxUint32
			lo, hi = interior(s, extents[i])
		}
		if lo > hi || !allWithin(lanes, column, mask, lo, hi) {
			return false
		}
	}
	switch {
	case !on.writtenAround(s, lanes, coords):
		return false
	case !on.blendsFloats(s, false) || on.surelyFinite():
		return true
	}
	return t.Exact && allFiniteColors(lanes, color)
}

// interior returns the bits of the least and the greatest coordinate whose taps surely lie on an
// axis of n texels. Floats that are not negative are in the order of their bits.
func interior(s *sampler.Sampler, n int) (lo, hi uint32) {
	const roundingUlps = 4
	first, last := float32(0), float32(n)
	if s.Filter == sampler.Linear {
		first, last = 0.5, last-0.5
	}
	if s.Normalized {
		first, last = first/float32(n), last/float32(n)
	}
	lo, hi = math.Float32bits(first), math.Float32bits(last)-roundingUlps
	if s.Normalized && lo != 0 {
		lo += roundingUlps
	}
	return lo, hi
}

func allFiniteColors(lanes []int32, color *[4][]uint32) bool {
	for _, column := range color {
		if !allWithin(lanes, column, magnitudeBits, 0, finiteBits) {
			return false
		}
	}
	return true
}
