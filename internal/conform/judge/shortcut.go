package judge

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/sampler"
)

// hasShortcut reports whether [search.plainlyAdmits] can take the case's reads: linear ones of
// level 0, from channels that are whole words.
func (j *readJudge) hasShortcut() bool {
	for _, ch := range j.texels.channels {
		wholeBytes := (ch.Bits == 8 || ch.Bits == 16 || ch.Bits == 32) && ch.Offset%8 == 0
		if ch.Encoding != 0 && !wholeBytes {
			return false
		}
	}
	c := j.c
	plainCall := c.IntCoords == nil && c.LODs == nil && c.Gradients == nil && !c.Half
	return plainCall && j.linear && j.undefinedAlways == "" && !j.cube && !j.tolerance.cts
}

// plainlyAdmits tries one point of one candidate: the blend at the very coordinate, of one value
// from each tap's range. What lies within the slack of that, the search admits too, and it finds
// no fault with the input. False means only that the search must run.
func (s *search) plainlyAdmits(i int, got formats.Color) bool {
	var offsets [8]int
	var weights [8]float64
	count := 1 << s.axes
	if s.undefinedInput(i) != "" || !s.nominalTaps(&offsets, &weights, &s.c.Coords[i]) {
		return false
	}
	var taps [8]float64
	for k, bits := range &got {
		ch := &s.texels.channels[k]
		s.texels.values(taps[:count], offsets[:count], k)
		blend, hull := blendAndHull(taps[:count], weights[:count])
		if ch.Encoding == formats.EncodingSRGB {
			ch = new(formats.Channel) // Its slack is slow to find, and less slack is safe.
		}
		// The margin covers float64's rounding, which differs from that in the search.
		margin := 0x1p-40 * (math.Abs(hull.Lo) + math.Abs(hull.Hi))
		allowed := s.tolerance.widen(Range{blend + margin, blend - margin}, hull, count, *ch)
		if v := float64(math.Float32frombits(bits)); !(num.Finite(blend) && allowed.Lo <= v && v <= allowed.Hi) {
			return false
		}
	}
	return true
}

// sortableBits turns the bits of floats into integers of the same order, whose min and max cost far less.
// It is its own inverse.
func sortableBits(bits int64) int64 { return bits ^ bits>>63&math.MaxInt64 }

func blendAndHull(taps, weights []float64) (blend float64, hull Range) {
	lo, hi := int64(math.MaxInt64), int64(math.MinInt64)
	for i, v := range taps[:len(weights)] {
		key := sortableBits(int64(math.Float64bits(v)))
		blend += weights[i] * v
		lo, hi = min(lo, key), max(hi, key)
	}
	return blend, Range{math.Float64frombits(uint64(sortableBits(lo))), math.Float64frombits(uint64(sortableBits(hi)))}
}

// nominalTaps finds the byte offsets and weights of the interval that a coordinate lies in. It reports
// false if a tap lies outside the image.
func (s *search) nominalTaps(offsets *[8]int, weights *[8]float64, coord *sampler.Coord) bool {
	level := &s.texels.levels[0]
	_, size := s.texels.codec.Group()
	extents, strides := [3]int{level.Size.X, level.Size.Y, level.Size.Z}, [3]int{size, level.RowPitch, level.SlicePitch}
	offsets[0], weights[0] = 0, 1
	if s.layers > 0 {
		offsets[0] = layerOf(float64(coord[s.layerCoord]), s.layers) * level.SlicePitch
	}
	for axis := range s.axes {
		u, _ := s.position(float64(coord[axis]), float64(extents[axis]))
		k := math.Floor(u - 0.5)
		if math.Abs(k) >= 1<<30 {
			return false
		}
		first, second, w := s.wrap(int(k), extents[axis]), s.wrap(int(k)+1, extents[axis]), u-0.5-k
		if uint(first) >= uint(extents[axis]) || uint(second) >= uint(extents[axis]) {
			return false
		}
		for tap := range 1 << axis {
			next := tap + 1<<axis
			offsets[tap], offsets[next] = offsets[tap]+first*strides[axis], offsets[tap]+second*strides[axis]
			weights[tap], weights[next] = weights[tap]*(1-w), weights[tap]*w
		}
	}
	return true
}

// values gives one value from the range of component k, for the texel at each byte offset.
func (t *texels) values(values []float64, offsets []int, k int) {
	ch := &t.channels[k]
	data := t.data[ch.Offset/8:]
	switch ch.Bits {
	case 0:
		for i := range values {
			values[i] = t.constants[k].Lo
		}
	case 8:
		table := &byteValues()[ch.Encoding]
		for i, at := range offsets {
			values[i] = table[data[at]]
		}
	case 16:
		for i, at := range offsets {
			values[i] = t.convert(ch, uint32(binary.LittleEndian.Uint16(data[at:]))).Hi
		}
	default:
		for i, at := range offsets {
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[at:])))
		}
	}
}

// byteValues holds the middle of the range of each 8-bit code.
var byteValues = sync.OnceValue(func() *[formats.EncodingSRGB + 1][256]float64 {
	tables := new([formats.EncodingSRGB + 1][256]float64)
	for _, e := range []formats.Encoding{formats.EncodingUnorm, formats.EncodingSnorm, formats.EncodingSRGB} {
		for code := range uint32(256) {
			r := new(texels).convert(&formats.Channel{Encoding: e, Bits: 8}, code)
			tables[e][code] = (r.Lo + r.Hi) / 2
		}
	}
	return tables
})
