package device

import (
	"sync"

	"github.com/climage/climage/internal/base/parallel"
)

// shadow is what a run has done to each cell of one object. It takes memory only where the run goes.
type shadow struct {
	*object
	// cellBytes is the size of a cell's data. A RAW pixel is held as the first of a group.
	cellBytes int
	packed    bool
	pages     []page
}

const pageCells = 1024

// page holds the first work-item to write each cell, the first to read it, and what was written last.
type page struct {
	writers, readers *owners
	data             []byte
}

// owner is a work-item's number plus one, or 0 for none.
type owner int64

func (o owner) item() int64 { return int64(o) - 1 }

type owners [pageCells]owner

// ownersPool spares a test's later runs the cost of fresh memory.
var ownersPool = sync.Pool{New: func() any { return new(owners) }}

func (o *owners) recycle() {
	if o != nil {
		clear(o[:])
		ownersPool.Put(o)
	}
}

// rival returns a cell's owner, unless that is me.
func (o *owners) rival(i int, me owner) owner {
	if o == nil || o[i] == me {
		return 0
	}
	return o[i]
}

// claim makes me the owner of a cell that has none, and returns the owners, made if need be.
func (o *owners) claim(i int, me owner) *owners {
	if o == nil {
		o = ownersPool.Get().(*owners)
	}
	if o[i] == 0 {
		o[i] = me
	}
	return o
}

func newShadow(o *object) *shadow {
	s, cells := &shadow{object: o, cellBytes: 1}, o.size
	if o.pixels != nil {
		group, size := o.pixels.Layout().Codec().Group()
		if s.cellBytes, s.packed = size, group > 1; !s.packed {
			cells /= size
		}
	}
	s.pages = make([]page, cells/pageCells+1)
	return s
}

// enter notes cell k of an event, and returns the earlier work-items that it races with.
func (s *shadow) enter(e *event, k int) (writer, reader owner) {
	at, me := uint(e.cell+k), owner(e.item+1)
	p, i := &s.pages[at/pageCells], int(at%pageCells)
	writer = p.writers.rival(i, me)
	if e.how == reading {
		p.readers = p.readers.claim(i, me)
		return writer, 0
	}
	if p.writers = p.writers.claim(i, me); p.data == nil {
		p.data = make([]byte, pageCells*s.cellBytes)
	}
	copy(p.data[i*s.cellBytes:][:s.cellBytes], e.data[k:])
	return writer, p.readers.rival(i, me)
}

// apply carries out the run's writes, and ends the shadow's use.
func (s *shadow) apply() {
	grain := 256
	if s.packed {
		grain = len(s.pages) // Pixels on two pages may share a byte.
	}
	parallel.For(len(s.pages), grain, func(lo, hi int) {
		for n := lo; n < hi; n++ {
			if p := &s.pages[n]; p.writers != nil {
				s.applyPage(p, n*pageCells)
			}
			s.pages[n].writers.recycle()
			s.pages[n].readers.recycle()
		}
	})
}

func (s *shadow) applyPage(p *page, first int) {
	for lo := 0; lo < pageCells; lo++ {
		if p.writers[lo] == 0 {
			continue
		}
		if s.packed {
			s.applyPacked(first+lo, p.data[lo*s.cellBytes:])
			continue
		}
		hi := lo + 1
		for hi < pageCells && p.writers[hi] != 0 {
			hi++
		}
		start := (first + lo) * s.cellBytes
		n := copy(s.store.data[start:], p.data[lo*s.cellBytes:hi*s.cellBytes])
		s.store.blanks.set(start, start+n, false)
		lo = hi
	}
}

func (s *shadow) applyPacked(cell int, data []byte) {
	codec := s.pixels.Layout().Codec()
	group, size := codec.Group()
	x := cell % s.pixels.Layout().Level(0).RowPitch
	start := cell - x + x/group*size
	codec.SetCodes(s.store.data[start:], x%group, codec.Codes(data, 0))
	for _, at := range [...]int{start + x%group, start + group} {
		s.store.blanks.set(at, at+1, false)
	}
}
