package sanitize

import (
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// Lane checks the work-items of a Go kernel, one at a time. Their writes go to the [Journal], and
// reach memory only when the run ends. Until then a work-item sees its own and no other's, so even
// a kernel with races does the same on every run.
type Lane struct {
	Checker
	journal *Journal

	// events holds the chunk's entries for the journal. The chunk starts at work-item first, and
	// the next is to have chunk work-items.
	events       []event
	first, chunk int64
	flushed      int

	own ownWrites
	// scratch holds one texel of some format, for decoding bytes that are not in the image.
	scratch map[formats.Format]*image.Image
}

// A chunk aims at few enough events to stay in the cache. One that gets to the most waits for its
// turn, and hands them over early.
const (
	chunkEvents = 2048
	mostEvents  = 16 * chunkEvents
)

// NewLane returns the checker of one worker.
func (j *Journal) NewLane() *Lane {
	l := &Lane{journal: j, chunk: 16, scratch: map[formats.Format]*image.Image{}}
	l.join(j.run)
	return l
}

// Chunk returns how many work-items the worker should take next.
func (l *Lane) Chunk() int64 { return l.chunk }

// StartItem begins a work-item of the chunk that starts at first.
func (l *Lane) StartItem(first, item int64) {
	l.first, l.now.item, l.now.step = first, item, 0
	l.own.reset()
}

// EndChunk hands in the work-items [lo, hi).
func (l *Lane) EndChunk(lo, hi int64) {
	items := hi - lo
	l.chunk = max(min(items*chunkEvents/int64(l.flushed+len(l.events)+1), 4*items), 1)
	l.events, l.flushed = l.journal.hand(batch{lo, hi, l.events}), 0
}

// Fence lets the work-item read back the texels that it has written.
func (l *Lane) Fence() { l.own.clock++ }

// Sampled checks a read with float coordinates, which has given the result. lod may be nil.
func (l *Lane) Sampled(t *Texture, coord *sampler.Coord, lod *Detail, result *formats.Color) {
	l.now.coord = *coord
	l.useSampler(&t.Sampler, lod != nil, 1)
	b, s := l.now.on, &t.Sampler
	finite := !b.blendsFloats(s, lod != nil) || t.Exact && finiteColor(result)
	if !finite || lod != nil || s.Addressing == sampler.None || b.Blanks.Any() || b.desc.Type.IsCube() || !moderate(coord) {
		l.checkCoord(t, lod, finite)
	}
}

// moderate reports whether all four coordinates are surely finite, even once they are scaled.
func moderate(c *sampler.Coord) bool {
	magnitude := func(v float32) uint32 { return math.Float32bits(v) & magnitudeBits }
	return max(magnitude(c[0]), magnitude(c[1]), magnitude(c[2]), magnitude(c[3])) <= hugeBits
}

// SampledAt checks a read with a sampler and integer coordinates.
func (l *Lane) SampledAt(t *Texture, x, y, z int) {
	l.now.pos[0], l.now.pos[1], l.now.pos[2] = x, y, z
	l.useSampler(&t.Sampler, false, 1)
	l.checkPos(t)
}

// texel checks an access to one texel, and returns its unit if the image has it.
func (l *Lane) texel(kind Kind, x, y, z, level int) (int, bool) {
	b := l.now.on
	l.now.pos[0], l.now.pos[1], l.now.pos[2] = x, y, z
	l.useTexel(kind, 1)
	unit, inside := b.unit(b.desc.Type.Point([3]int{x, y, z}), level)
	if !inside {
		l.flag(kind.outsideRule(), func() string { return b.describeOutside(level) })
	}
	return unit, inside
}

// Fetched checks a samplerless read. If the work-item has written the texel, it returns an image of it.
func (l *Lane) Fetched(x, y, z int) *image.Image {
	b := l.now.on
	unit, inside := l.texel(Read, x, y, z, 0)
	if !inside {
		return nil
	}
	if b.Written {
		var data element
		if known, clock := l.own.find(b, unit, 1, data[:]); known != 0 {
			return l.readBack(&data, clock)
		}
		l.log(Read, unit, 1)
	}
	if b.isBlank(unit) {
		l.flagBlankTexel()
	}
	return nil
}

func (l *Lane) readBack(data *element, clock stamp) *image.Image {
	b := l.now.on
	if clock == l.own.clock {
		l.flag(StaleRead, func() string { return "the work-item has written the texel, with no Fence since" })
	}
	texel := l.scratch[b.desc.Format]
	if texel == nil {
		group, _ := b.codec.Group()
		texel, _ = image.New(image.Descriptor{Type: image.Type1D, Format: b.desc.Format, Width: group}) // The format is legal.
		l.scratch[b.desc.Format] = texel
	}
	copy(texel.Bytes(), data[:])
	return texel
}

// Write checks a write to an image, and takes it over.
func (l *Lane) Write(x, y, z, level int, color *formats.Color, a formats.Arithmetic) {
	b := l.now.on
	unit, inside := l.texel(Write, x, y, z, level)
	if inside && b.Written {
		e := l.log(Write, unit, 1)
		b.codec.Encode(e.data[:], 0, *color, a)
		l.own.add(e)
	}
}

// Move checks a load or a store of element i of a buffer, whose bytes are value, and takes it over.
func (l *Lane) Move(kind Kind, i int, value []byte) {
	b, size := l.now.on, len(value)
	l.now.pos[0] = i
	l.useTexel(kind, 1)
	switch {
	case uint(i) >= uint(b.Size/size):
		l.flag(kind.outsideRule(), func() string { return fmt.Sprintf("the buffer holds %d elements of %d bytes", b.Size/size, size) })
	case kind == Read:
		l.load(i*size, value)
	case b.Written:
		e := l.log(Write, i*size, size)
		copy(e.data[:], value)
		l.own.add(e)
	}
}

// load needs no fence to see the work-item's own stores.
func (l *Lane) load(offset int, value []byte) {
	b := l.now.on
	copy(value, b.Data[offset:])
	var known uint
	if b.Written {
		known, _ = l.own.find(b, offset, len(value), value)
		l.log(Read, offset, len(value))
	}
	if !b.Blanks.Touches(b.Origin+offset, len(value)) {
		return
	}
	for k := range value {
		if known>>k&1 == 0 && b.isBlank(offset+k) {
			l.flag(NeverWritten, func() string { return "nothing had written the element before this run" })
			return
		}
	}
}

// log adds the access to the chunk's events.
func (l *Lane) log(kind Kind, unit, units int) *event {
	if len(l.events) == mostEvents {
		l.flushed += len(l.events)
		l.events = l.journal.hand(batch{l.first, l.first, l.events})
	}
	// Filled in place: a literal would be built aside and then copied.
	n, now := len(l.events), &l.now
	l.events = slices.Grow(l.events, 1)[:n+1]
	e := &l.events[n]
	e.item, e.step, e.site, e.call, e.on = now.item, now.step, now.site, now.call, now.on
	e.kind, e.unit, e.units = kind, unit, uint8(units)
	return e
}
