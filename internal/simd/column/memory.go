package column

import "unsafe"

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
}

// A transfer moves one element of each lane.
type transfer struct {
	data           unsafe.Pointer
	bases, offsets []uint32
	active         []uint64
	// starts is the number of addresses at which all the elements fit.
	bias, starts uint32
	column       unsafe.Pointer
}

// transfers calls move for each element that has a column. The assembly checks no bounds but starts.
func (s *Span) transfers(a Arena, columns []Operand, move func(transfer)) {
	lanes := len(s.Offsets)
	t := transfer{
		bases: s.Bases[:lanes], offsets: s.Offsets, active: s.Active[:lanes/Strip],
		bias: s.Bias, starts: uint32(max(s.Size-len(columns)*s.Element+1, 0)),
	}
	if lanes%Strip != 0 || int64(s.Bases[lanes-1])+int64(s.Size) > min(int64(len(s.Data)), 1<<31-1) {
		panic("column: the span does not fit its data")
	}
	for i, o := range columns {
		if o.Kind == 0 {
			continue
		}
		if t.starts > 0 {
			t.data = unsafe.Pointer(&s.Data[i*s.Element])
		}
		t.column = unsafe.Pointer(&a[o.Index:][:lanes*max(s.Element, 4)/8][0])
		move(t)
	}
}

// Gather loads an element into each column that has a kind, with zeros above it. A lane whose elements
// do not all lie in its object gets 0, and one that is not active any value.
func (u *Unit) Gather(s *Span, a Arena, columns []Operand) {
	s.transfers(a, columns, [...]func(transfer){
		1: gather[uint8, uint32], 2: gather[uint16, uint32], 4: u.gather, 8: gather[uint64, uint64],
	}[s.Element])
}

// Scatter is the inverse of [Unit.Gather]. Where addresses are equal, the last lane's value stays.
func (u *Unit) Scatter(s *Span, a Arena, columns []Operand) {
	s.transfers(a, columns, [...]func(transfer){
		1: scatter[uint8, uint32], 2: scatter[uint16, uint32], 4: u.scatter, 8: scatter[uint64, uint64],
	}[s.Element])
}

type element interface {
	uint8 | uint16 | uint32 | uint64
}

func gather[Element, Lane element](t transfer) {
	column, bases := unsafe.Slice((*Lane)(t.column), len(t.offsets)), t.bases[:len(t.offsets)]
	for i, offset := range t.offsets {
		var value Element
		if address := offset + t.bias; address < t.starts {
			value = *(*Element)(unsafe.Add(t.data, bases[i]+address))
		}
		column[i] = Lane(value)
	}
}

func scatter[Element, Lane element](t transfer) {
	column, bases := unsafe.Slice((*Lane)(t.column), len(t.offsets)), t.bases[:len(t.offsets)]
	for i, offset := range t.offsets {
		if address := offset + t.bias; address < t.starts && t.active[uint(i)/Strip]>>(uint(i)%Strip)&1 != 0 {
			*(*Element)(unsafe.Add(t.data, bases[i]+address)) = Element(column[i])
		}
	}
}
