package sanitize

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/climage/climage/internal/base/parallel"
)

// shadow is what a run has done to each cell of one object. It takes memory only where the run goes.
type shadow struct {
	object *Object
	units  int
	pages  []atomic.Pointer[page]
	// shared is set if several workers use it, and saves if it keeps what each cell held before.
	shared, saves bool

	mu sync.Mutex
	// credit is how many cells may yet be spent on pages that start dense. Accesses earn it.
	credit int64
	// touched has the numbers of the pages that exist.
	touched []int
}

const (
	pageShift = 12
	pageUnits = 1 << pageShift
	// maxShift makes the largest cell a float4.
	maxShift = 4
	// sparseCells is the most that a page lists before it turns dense.
	sparseCells     = 128
	creditPerAccess = 4
)

// page holds the cells of pageUnits units. A cell is as large as the accesses so far allow.
type page struct {
	mu sync.Mutex
	// units is less than pageUnits in an object's last page, and a cell has 1<<shift of them.
	units int
	shift uint8
	// A dense page has a slot for every cell. In any other, index lists the cell of each slot.
	dense bool
	index []uint16
	// stamps holds two accesses of each kind for each slot, and data a cell's bytes. Each of these
	// grows only when it is written, and reads as zeros past its end.
	stamps [kinds][2][]stamp
	data   []byte
	// savedWhole is set if data has what every cell held before the run.
	savedWhole bool
}

func newShadow(o *Object, units int) *shadow {
	return &shadow{object: o, units: units, pages: make([]atomic.Pointer[page], (units+pageUnits-1)/pageUnits), credit: 16 * pageUnits}
}

// cellShift returns the shift of the largest cells that an access covers whole.
func cellShift(unit, size int) uint8 {
	return uint8(bits.TrailingZeros(uint(unit | size | 1<<maxShift)))
}

// cursor is one worker's way into a shadow. It holds the lock of its page until it moves or closes.
type cursor struct {
	*shadow
	page     *page
	number   int
	accesses int64
}

// cell returns the page and the slot of a unit, in cells no larger than shift says.
func (c *cursor) cell(unit int, shift uint8) (*page, int) {
	p := c.page
	if p == nil || unit>>pageShift != c.number || shift < p.shift {
		p = c.seek(unit, shift)
	}
	c.accesses++
	i := unit % pageUnits >> p.shift
	if !p.dense {
		i = p.slot(i, c.object.unitBytes)
	}
	return p, i
}

func (c *cursor) seek(unit int, shift uint8) *page {
	c.release()
	c.number = unit >> pageShift
	entry := &c.pages[c.number]
	if entry.Load() == nil {
		c.addPage(shift)
	}
	c.page = entry.Load()
	if c.shared {
		c.page.mu.Lock()
	}
	if shift < c.page.shift {
		c.page.reshape(shift, c.page.dense, c.object.unitBytes)
	}
	return c.page
}

func (c *cursor) addPage(shift uint8) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pages[c.number].Load() != nil {
		return
	}
	p := &page{units: min(pageUnits, c.units-c.number*pageUnits), shift: shift}
	c.credit += creditPerAccess * c.accesses
	p.dense = c.credit > 0
	if p.dense {
		c.credit -= int64(p.cells())
	}
	c.accesses, c.touched = 0, append(c.touched, c.number)
	c.pages[c.number].Store(p)
}

// find is cell for a unit that the run may not have touched. Then the page is nil.
func (c *cursor) find(unit int) (*page, int) {
	if c.shadow == nil || c.pages[unit>>pageShift].Load() == nil {
		return nil, 0
	}
	p := c.page
	if p == nil || unit>>pageShift != c.number {
		p = c.seek(unit, maxShift)
	}
	i := unit % pageUnits >> p.shift
	if !p.dense {
		i = slices.Index(p.index, uint16(i))
	}
	if i < 0 {
		return nil, 0
	}
	return p, i
}

// release lets other workers into the cursor's page.
func (c *cursor) release() {
	if c.page != nil && c.shared {
		c.page.mu.Unlock()
		c.page = nil
	}
}

func (p *page) cells() int { return (p.units-1)>>p.shift + 1 }

func (p *page) slots() int {
	if p.dense {
		return p.cells()
	}
	return len(p.index)
}

// firstUnit returns where in the page a slot's cell starts.
func (p *page) firstUnit(slot int) int {
	if p.dense {
		return slot << p.shift
	}
	return int(p.index[slot]) << p.shift
}

// slot finds or adds a cell of a page that is not dense.
func (p *page) slot(cell, unitBytes int) int {
	if i := slices.Index(p.index, uint16(cell)); i >= 0 {
		return i
	}
	if len(p.index) == sparseCells {
		p.reshape(p.shift, true, unitBytes)
		return cell
	}
	p.index = append(p.index, uint16(cell))
	return len(p.index) - 1
}

// reshape splits the page's cells, or makes it dense.
func (p *page) reshape(shift uint8, dense bool, unitBytes int) {
	old := page{units: p.units, shift: p.shift, dense: p.dense, index: p.index, stamps: p.stamps, data: p.data}
	dense = dense || len(old.index)<<(old.shift-shift) > sparseCells
	p.shift, p.dense, p.index, p.stamps, p.data = shift, dense, nil, [kinds][2][]stamp{}, nil
	for from := range old.slots() {
		first := old.firstUnit(from)
		for unit := first; unit < min(first+1<<old.shift, p.units); unit += 1 << shift {
			to := unit >> shift
			if !dense {
				to, p.index = len(p.index), append(p.index, uint16(to))
			}
			p.copyStamps(to, &old, from)
			if start := (from<<old.shift + unit - first) * unitBytes; start < len(old.data) {
				copy(p.bytes(to, unitBytes), old.data[start:])
			}
		}
	}
}

func (p *page) copyStamps(to int, old *page, from int) {
	for kind := range kinds {
		for n := range 2 {
			if s := old.get(kind, n, from); s != 0 {
				p.set(kind, n, to, s)
			}
		}
	}
}

func (p *page) get(kind Kind, n, slot int) stamp {
	if plane := p.stamps[kind][n]; slot < len(plane) {
		return plane[slot]
	}
	return 0
}

func (p *page) set(kind Kind, n, slot int, s stamp) {
	plane := &p.stamps[kind][n]
	if slot >= len(*plane) {
		*plane = stampPool.grow(*plane, p.slots())
	}
	(*plane)[slot] = s
}

// bytes returns a slot's data.
func (p *page) bytes(slot, unitBytes int) []byte {
	size := unitBytes << p.shift
	if slot*size >= len(p.data) {
		p.data = bytePool.grow(p.data, p.slots()*size)
	}
	return p.data[slot*size:][:size]
}

func (p *page) written(slot int) bool {
	return p.get(Write, 0, slot) != 0 || p.get(Update, 0, slot)|p.get(Exchange, 0, slot) != 0
}

// pool spares later runs the cost of fresh memory. It keeps lengths that are powers of two.
type pool[T any] [bits.UintSize]sync.Pool

var (
	stampPool pool[stamp]
	bytePool  pool[byte]
)

func pooled(n int) bool { return n > sparseCells && n&(n-1) == 0 }

// grow appends zeros to s, up to a length of n.
func (p *pool[T]) grow(s []T, n int) []T {
	if s == nil && pooled(n) {
		if spare, ok := p[bits.Len(uint(n))].Get().(*[]T); ok {
			clear(*spare)
			return *spare
		}
	}
	return append(s, make([]T, n-len(s))...)
}

func (p *pool[T]) recycle(s []T) {
	if pooled(len(s)) {
		p[bits.Len(uint(len(s)))].Put(new(s))
	}
}

// ending says what a shadow's data holds, and so what is left to do with the cells that were written.
type ending uint8

const (
	keep    ending = iota // Memory has the writes.
	commit                // The data has the writes.
	restore               // The data has what memory held before writes that are void.
)

// end brings the object and its blanks up to date, and ends the shadow's use.
func (s *shadow) end(how ending) {
	o, grain := s.object, 64
	if o.packed {
		grain = len(s.pages) // Pixels on two pages may share a byte.
	}
	changes := how != keep || o.Blanks.Any()
	parallel.For(len(s.touched), grain, func(lo, hi int) {
		for _, n := range s.touched[lo:hi] {
			p := s.pages[n].Load()
			if changes {
				s.endPage(p, n*pageUnits, how)
			}
			for _, pair := range &p.stamps {
				stampPool.recycle(pair[0])
				stampPool.recycle(pair[1])
			}
			bytePool.recycle(p.data)
		}
	})
	o.shadow = nil
}

func (s *shadow) endPage(p *page, first int, how ending) {
	o := s.object
	cellBytes, slots := o.unitBytes<<p.shift, p.slots()
	for lo := 0; lo < slots; lo++ {
		if !p.written(lo) {
			continue
		}
		unit, data := first+p.firstUnit(lo), p.data[min(lo*cellBytes, len(p.data)):]
		if o.packed {
			o.endPacked(unit, data, how)
			continue
		}
		hi := lo + 1
		for p.dense && hi < slots && p.written(hi) {
			hi++
		}
		start, size := unit*o.unitBytes, (hi-lo)*cellBytes
		if cells := o.Data[start:][:size]; how != keep {
			clear(cells[copy(cells, data):])
		}
		if how != restore {
			o.Blanks.Remove(o.Origin+start, o.Origin+start+size)
		}
		lo = hi - 1
	}
}

func (o *Object) endPacked(unit int, data []byte, how ending) {
	group, _ := o.codec.Group()
	offset, index := o.packedGroup(unit)
	if how == commit {
		o.codec.SetCodes(o.Data[offset:], index, o.codec.Codes(data, 0))
	}
	for _, at := range [...]int{offset + index, offset + group} {
		o.Blanks.Remove(o.Origin+at, o.Origin+at+1)
	}
}
