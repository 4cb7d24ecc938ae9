package kerneljudge

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/types"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/kernel/bound"
)

// values is the store of a buffer.
type values struct {
	cell, element int
	notes         []bound.Note
	// kinds has the kind of number that starts at each byte of an element. Those of padding are marked.
	kinds   []types.Kind
	padding []bool
	// isStruct is set if the kernel may copy an element's padding with the rest.
	isStruct bool
}

// maxElement is the size of the largest element whose fields are looked at.
const maxElement = 1 << 16

func newValues(elementType *types.Type, cell int, notes []bound.Note) *values {
	v := &values{cell: cell, element: 1, notes: notes, isStruct: elementType.Kind == types.Struct}
	if elementType.Kind != types.Void && elementType.Size() > 0 {
		v.element = int(elementType.Size())
	}
	if elementType.Kind == types.Void || v.element > maxElement {
		return v
	}
	v.kinds, v.padding = make([]types.Kind, v.element), make([]bool, v.element)
	for _, x := range clc.Scalars(elementType) {
		v.kinds[x.Offset] = x.Kind
	}
	markPadding(v.padding, elementType)
	return v
}

// markPadding marks the bytes of a value that no member has. A device may store anything in those.
func markPadding(padding []bool, t *types.Type) {
	end := t.Size()
	switch t.Kind {
	case types.Vector:
		end = t.Len * t.Elem.Size()
	case types.Array:
		for at := int64(0); at < end; at += t.Elem.Size() {
			markPadding(padding[at:], t.Elem)
		}
	case types.Struct:
		end = 0
		for _, f := range t.Record.Fields {
			fill(padding[end:f.Offset])
			markPadding(padding[f.Offset:], f.Type)
			end = f.Offset + f.Type.Size()
		}
	}
	fill(padding[end:t.Size()])
}

func fill(marks []bool) {
	for i := range marks {
		marks[i] = true
	}
}

func (v *values) equal(a, b memory, cell, end int) int {
	to := min(end*v.cell, len(a.Buffer))
	same := commonPrefix(a.Buffer[cell*v.cell:to], b.Buffer[cell*v.cell:])
	if cell*v.cell+same == to {
		return end - cell
	}
	return same / v.cell
}

// stored returns the note of the store whose value starts at a cell, or the zero note.
func (v *values) stored(w *written, cell int) *bound.Note {
	if cell >= len(w.stores) {
		return &v.notes[0]
	}
	return &v.notes[w.stores[cell]]
}

func (v *values) width(w *written, cell int) int {
	if n := v.stored(w, cell); n.Reason == bound.Store {
		return min(n.Elem.Size()/v.cell, len(w.stores)-cell)
	}
	const widest = 8
	for start := cell - 1; start >= 0 && (cell-start)*v.cell < widest; start-- {
		if n := v.stored(w, start); n.Reason == bound.Store && n.Elem.Size() > (cell-start)*v.cell {
			return 0
		}
	}
	return 1
}

func bitsAt(data []byte, offset, size int) uint64 {
	var word [8]byte
	copy(word[:size], data[offset:])
	return binary.LittleEndian.Uint64(word[:])
}

func floatOf(bits uint64, size int) float64 {
	switch size {
	case 2:
		return float64(num.FromHalf(uint16(bits)))
	case 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func signExtended(bits uint64, size int) int64 { return int64(bits) << (64 - 8*size) >> (64 - 8*size) }

func (v *values) kindAt(offset int) types.Kind {
	if v.kinds == nil {
		return types.UChar
	}
	return v.kinds[offset%v.element]
}

func (v *values) compare(readings []reading, got memory, w *written, cell int) []reading {
	n, offset, size := v.stored(w, cell), cell*v.cell, v.cell
	kind := v.kindAt(offset)
	isFloat := kind.IsFloat() && int(kind.Size()) == size
	var radius uint64
	if n.Reason == bound.Store {
		size, isFloat = n.Elem.Size(), n.Elem.Type().IsFloat()
		radius = bitsAt(w.radii, offset, size)
	}
	gotBits, wantBits := bitsAt(got.Buffer, offset, size), bitsAt(w.Buffer, offset, size)
	switch {
	case gotBits == wantBits, n.Reason == bound.Padding, v.isPadding(offset) && (n.Reason != bound.Store || v.isStruct):
		return readings
	case isFloat:
		return append(readings, floatIn(floatOf(gotBits, size), floatOf(wantBits, size), floatOf(radius, size), size))
	}
	low := wantBits
	if radius != 0 {
		low = bitsAt(w.centers, offset, size)
	}
	value := func(bits uint64) float64 {
		if kind.IsInteger() && kind.IsSigned() {
			return float64(signExtended(bits, size))
		}
		return float64(bits)
	}
	mask := uint64(1)<<(8*size) - 1
	return append(readings, reading{
		got: value(gotBits), want: value(wantBits), allowed: judge.Range{Lo: value(low), Hi: value(low) + float64(radius)},
		inside: (gotBits-low)&mask <= radius, radius: float64(radius) / 2,
	})
}

func (v *values) isPadding(offset int) bool { return v.padding != nil && v.padding[offset%v.element] }

func floatIn(got, want, radius float64, size int) reading {
	allowed, digits := judge.Range{Lo: want - radius, Hi: want + radius}, 32
	switch size {
	case 4:
		allowed = floatRange(float32(want), float32(radius))
	case 8:
		digits = 64
	}
	r := reading{got: got, want: want, allowed: allowed, radius: radius, digits: digits}
	r.inside = r.admits()
	return r
}

func (v *values) measure(s *spectrum, w *written, from, to int, scale float64) {
	for cell := from; cell < to; cell++ {
		n := v.stored(w, cell)
		if n.Reason != bound.Store {
			continue
		}
		offset, size := cell*v.cell, n.Elem.Size()
		value, radius := bitsAt(w.Buffer, offset, size), bitsAt(w.radii, offset, size)
		switch kind := v.kindAt(offset); {
		case n.Elem.Type().IsFloat():
			s.add(math.Abs(floatOf(value, size)), floatOf(radius, size), scale)
		case kind.IsInteger() && kind.IsSigned():
			s.add(math.Abs(float64(signExtended(value, size))), float64(radius), scale)
		default:
			s.add(float64(value), float64(radius), scale)
		}
	}
}

func (v *values) tolerance(s *spectrum) Tolerance { return s.tolerance(0) }

func (v *values) where(cell, _ int) string {
	element, within := cell*v.cell/v.element, cell*v.cell%v.element
	if v.element <= v.cell {
		return fmt.Sprintf("element %d", element)
	}
	return fmt.Sprintf("element %d, byte %d", element, within)
}
