package column

import (
	"math"
	"math/bits"
	"unsafe"
)

// A Span is an address for each of some whole strips of lanes, at which some elements lie side by side.
//
// Each lane has an object of Size bytes, which starts at its entry of Bases. Those never decrease.
type Span struct {
	Data  []byte
	Bases []uint32
	Size  int
	// A lane's address in its object is the sum of Bias and its entry of Offsets, modulo 2³².
	Offsets []uint32
	Bias    uint32
	// Active has a bit for each lane that takes part.
	Active []uint64
	// Element is the bytes of an element: 1, 2 or 4 in a column of words, and 8 in one of longs.
	Element int

	scratch transfer
}

// A transfer moves 1, 2, 4, 8 or 16 bytes of each lane.
type transfer struct {
	data           unsafe.Pointer
	bases, offsets []uint32
	active         []uint64
	// starts is the number of addresses at which all the elements fit. It is not 0.
	bias, starts uint32
	// Up to four words are moved at once, and any other element alone.
	columns [4]unsafe.Pointer
	count   int
}

// movers has a function for each size of transfer to or from words, by the size's logarithm.
type movers [5]func(*transfer)

// transfer moves every element, unless no address fits. The assembly checks no bounds but starts.
func (s *Span) transfer(a Arena, columns []Operand, words *movers, longs func(*transfer)) (fits bool) {
	t, lanes := &s.scratch, len(s.Offsets)
	if lanes%Strip != 0 || int64(s.Bases[lanes-1])+int64(s.Size) > min(int64(len(s.Data)), math.MaxInt32) {
		panic("column: the span does not fit its data")
	}
	if s.Size < len(columns)*s.Element {
		return false
	}
	t.bases, t.offsets, t.active = s.Bases, s.Offsets, s.Active[:lanes/Strip]
	t.bias, t.starts = s.Bias, uint32(s.Size-len(columns)*s.Element+1)
	for done := 0; done < len(columns); done += t.count {
		t.data, t.count = unsafe.Pointer(&s.Data[done*s.Element]), 1
		if s.Element == 4 {
			t.count = [...]int{1: 1, 2: 2, 3: 2, 4: 4}[min(len(columns)-done, 4)]
		}
		for i, o := range columns[done:][:t.count] {
			t.columns[i] = unsafe.Pointer(&s.column(a, o)[0])
		}
		if s.Element == 8 {
			longs(t)
		} else {
			words[bits.TrailingZeros(uint(t.count*s.Element))](t)
		}
	}
	return true
}

func (s *Span) column(a Arena, o Operand) Arena {
	return a[o.Index:][:len(s.Offsets)*max(s.Element, 4)/8]
}

// Gather loads an element into each column, with zeros above it. A lane whose elements do not all
// lie in its object gets 0, and one that is not active any value.
func (u *Unit) Gather(s *Span, a Arena, columns []Operand) {
	if s.transfer(a, columns, &u.gather, gather[uint64, uint64]) {
		return
	}
	for _, o := range columns {
		clear(s.column(a, o))
	}
}

// Scatter is the inverse of [Unit.Gather]. Where addresses are equal, the last lane's value stays.
func (u *Unit) Scatter(s *Span, a Arena, columns []Operand) {
	s.transfer(a, columns, &u.scatter, scatter[uint64, uint64])
}

var (
	portableGather  = movers{gather[uint8, uint32], gather[uint16, uint32], gatherWords, gatherWords, gatherWords}
	portableScatter = movers{scatter[uint8, uint32], scatter[uint16, uint32], scatterWords, scatterWords, scatterWords}

	gatherWords, scatterWords = gather[uint32, uint32], scatter[uint32, uint32]
)

type element interface {
	uint8 | uint16 | uint32 | uint64
}

func gather[Element, Lane element](t *transfer) {
	bases, bias, starts := t.bases[:len(t.offsets)], t.bias, t.starts
	for n, start := range t.columns[:t.count] {
		column, data := unsafe.Slice((*Lane)(start), len(bases)), unsafe.Add(t.data, n*int(unsafe.Sizeof(Element(0))))
		for i, offset := range t.offsets {
			var value Element
			if address := offset + bias; address < starts {
				value = *(*Element)(unsafe.Add(data, bases[i]+address))
			}
			column[i] = Lane(value)
		}
	}
}

func scatter[Element, Lane element](t *transfer) {
	bases, bias, starts := t.bases[:len(t.offsets)], t.bias, t.starts
	for n, start := range t.columns[:t.count] {
		column, data := unsafe.Slice((*Lane)(start), len(bases)), unsafe.Add(t.data, n*int(unsafe.Sizeof(Element(0))))
		for i, offset := range t.offsets {
			active := t.active[uint(i)/Strip]>>(uint(i)%Strip)&1 != 0
			if address := offset + bias; active && address < starts {
				*(*Element)(unsafe.Add(data, bases[i]+address)) = Element(column[i])
			}
		}
	}
}
