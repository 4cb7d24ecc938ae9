package device

import (
	"fmt"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// This file checks the accesses that name one texel or element. Writes go to the journal, and
// reach memory only when the run ends. Until then a work-item sees its own and no other's, so
// even a kernel with races does the same on every run.

// cellOf numbers a texel. A buffer's cells are its bytes.
func (b *binding) cellOf(row, x int) int {
	if b.packed {
		return row + x // A row has more bytes than pixels.
	}
	_, size := b.codec.Group()
	return row/size + x
}

func (b *binding) describeOutside(level int) string {
	if level < 0 || level >= len(b.levels) {
		return fmt.Sprintf("level %d is outside 0 to %d", level, len(b.levels)-1)
	}
	words := "the image's size is "
	if len(b.levels) > 1 {
		words = fmt.Sprintf("the size of level %d is ", level)
	}
	return words + formatCoords(intCoords(b.extents(level), b.desc.Type))
}

// fetched checks a samplerless read. If the work-item has written the texel, it returns an image of it.
func (c *checker) fetched(p Pos, row int, inside bool) *image.Image {
	b := c.now.on
	c.now.pos = p
	if c.use(fetched); !inside {
		c.flag(RuleReadOutside, func() string { return b.describeOutside(0) })
		return nil
	}
	if b.writable {
		at := cell{b.object, b.cellOf(row, p.X)}
		if own, ok := c.own.find(at); ok {
			return c.readBack(own)
		}
		c.log(reading, at.index, 1)
	}
	if b.isBlank(row, p.X) {
		c.flag(RuleNeverWritten, func() string { return "nothing had written the texel before this run" })
	}
	return nil
}

func (c *checker) readBack(own ownWrite) *image.Image {
	b := c.now.on
	if own.fences == c.fences {
		c.flag(RuleStaleRead, func() string { return "the work-item has written the texel, with no Fence since" })
	}
	if b.scratch == nil {
		group, _ := b.codec.Group()
		b.scratch, _ = image.New(image.Descriptor{Type: image.Type1D, Format: b.desc.Format, Width: group}) // The format is legal.
	}
	copy(b.scratch.Bytes(), own.data[:])
	return b.scratch
}

func (c *checker) write(p Pos, level, row int, inside bool, color *formats.Color) {
	b := c.now.on
	c.now.pos = p
	if c.use(written); !inside {
		c.flag(RuleWriteOutside, func() string { return b.describeOutside(level) })
		return
	}
	if !b.writable {
		return
	}
	e := c.log(writing, b.cellOf(row, p.X), 1)
	b.codec.Encode(e.data[:], 0, *color, b.device.profile.Writes)
	if b.readable {
		c.own.add(ownWrite{cell{b.object, e.cell}, c.fences, e.data})
	}
}

func (c *checker) move(how direction, i int, inside bool, value []byte) {
	b, kind, rule, size := c.now.on, fetched, RuleReadOutside, len(value)
	if how == writing {
		kind, rule = written, RuleWriteOutside
	}
	c.now.pos = Pos{X: i}
	switch c.use(kind); {
	case !inside:
		c.flag(rule, func() string { return fmt.Sprintf("the buffer holds %d elements of %d bytes", b.size/size, size) })
	case how == reading:
		c.load(i*size, value)
	case b.writable:
		copy(c.log(writing, i*size, size).data[:], value)
		for k := 0; b.readable && k < size; k++ {
			c.own.add(ownWrite{cell: cell{b.object, i*size + k}, data: element{value[k]}})
		}
	}
}

// load needs no fence to see the work-item's own stores.
func (c *checker) load(offset int, value []byte) {
	b, blank := c.now.on, false
	for k := range value {
		if own, ok := c.own.find(cell{b.object, offset + k}); ok {
			value[k] = own.data[0]
		} else {
			value[k], blank = b.store.data[offset+k], blank || b.store.blanks.touches(offset+k, 1)
		}
	}
	if b.writable {
		c.log(reading, offset, len(value))
	}
	if blank {
		c.flag(RuleNeverWritten, func() string { return "nothing had written the element before this run" })
	}
}

// A chunk aims at few enough events to stay in the cache. One that gets to the most waits for its
// turn, and hands them over early.
const (
	chunkEvents = 2048
	mostEvents  = 16 * chunkEvents
)

// log adds the access to the chunk's events.
func (c *checker) log(how direction, cell, cells int) *event {
	if len(c.events) == mostEvents {
		c.flushed += len(c.events)
		c.events = c.run.journal.hand(batch{c.first, c.first, c.events})
	}
	// Filled in place: a literal would be built aside and then copied.
	n, now := len(c.events), &c.now
	c.events = slices.Grow(c.events, 1)[:n+1]
	e := &c.events[n]
	e.item, e.step, e.pc, e.call, e.on = now.item, now.step, now.pc, now.call, now.on
	e.pos.X, e.pos.Y, e.pos.Z = now.pos.X, now.pos.Y, now.pos.Z
	e.how, e.cell, e.cells = how, cell, uint8(cells)
	return e
}

func (c *checker) endChunk(lo, hi int64) {
	c.chunk = max(min((hi-lo)*chunkEvents/int64(c.flushed+len(c.events)+1), 4*(hi-lo), maxChunk), 1)
	c.events, c.flushed = c.run.journal.hand(batch{lo, hi, c.events}), 0
}

// element holds the bytes of the largest texel.
type element [16]byte

// cell is a texel, or a byte of a buffer.
type cell struct {
	object *object
	index  int
}

type ownWrite struct {
	cell
	// fences is how many the worker had passed.
	fences int64
	data   element
}

// ownWrites holds the current work-item's writes. Most make few, which a short list serves best.
type ownWrites struct {
	recent []ownWrite
	older  map[cell]ownWrite
}

func (o *ownWrites) reset() { o.recent, o.older = o.recent[:0], nil }

func (o *ownWrites) add(w ownWrite) {
	const few = 64
	if len(o.recent) == few {
		if o.older == nil {
			o.older = map[cell]ownWrite{}
		}
		for _, w := range o.recent {
			o.older[w.cell] = w
		}
		o.recent = o.recent[:0]
	}
	o.recent = append(o.recent, w)
}

func (o *ownWrites) find(at cell) (ownWrite, bool) {
	for i := len(o.recent) - 1; i >= 0; i-- {
		if o.recent[i].cell == at {
			return o.recent[i], true
		}
	}
	if o.older == nil {
		return ownWrite{}, false
	}
	w, ok := o.older[at]
	return w, ok
}
