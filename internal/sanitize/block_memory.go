package sanitize

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/clc/ir"
)

// Outside flags an access of size bytes that does not lie within the current binding. That is nil
// if the pointer has no object.
func (b *Block) Outside(kind Kind, lane int32, p ir.Pointer, size int) {
	on := b.now.on
	b.focus(lane)
	b.flag(kind.outsideRule(), func() string {
		switch {
		case on != nil:
			return fmt.Sprintf("%s, but %s has %s", describeSpan(p.Offset(), size), on.Name, text.Count(on.Size, "byte"))
		case p.Object() == 0:
			return "the pointer is null, or was made from a null one"
		}
		return fmt.Sprintf("the pointer %#x points to no object", uint64(p))
	})
}

func describeSpan(offset int64, size int) string {
	words := fmt.Sprintf("it takes %s at offset %d", text.Count(size, "byte"), offset)
	if size > 1 && offset%int64(size) == 0 {
		words += fmt.Sprintf(" (index %d)", offset/int64(size))
	}
	return words
}

// Misaligned flags an access whose offset is not a multiple of align.
func (b *Block) Misaligned(lane int32, offset int64, align int) {
	b.focus(lane)
	b.flag(Misaligned, func() string {
		return fmt.Sprintf("offset %d in %s is not a multiple of %d, which the type needs", offset, b.now.on.Name, align)
	})
}

// BadIndex flags an index outside an array of n elements.
func (b *Block) BadIndex(lane int32, array string, index int64, n uint64) {
	b.focus(lane)
	b.flag(ArrayIndex, func() string {
		if array == "" {
			array = "the array"
		}
		return fmt.Sprintf("the index is %d, but %s has %s", index, array, text.Count(int64(n), "element"))
	})
}

// Access checks loads, stores or atomics, before they are carried out. It returns false if the attempt is void.
func (b *Block) Access(as *Accesses) bool {
	on, n := b.now.on, len(as.Lanes)
	b.focus(as.Lanes[0])
	b.useTexel(as.Kind, n)
	if as.Kind >= Update && !on.Readable {
		b.use(fetched, n)
	}
	return on.Space == ir.Private || on.Space == ir.Constant || b.track(as)
}

// FindUnset calls found for each element that is unset, among those of so many bytes that the
// accesses cover. One that is partly set counts as set: it may be a union's, or hold padding.
func (b *Block) FindUnset(as *Accesses, elemBytes int, found func(lane int32, elem int)) {
	on := b.now.on
	note := func(lane int32, elem int) {
		// An atomic on a buffer is a finding of its own, and passes nothing unset on.
		if as.Kind == Read || on.set != nil {
			b.lanes[lane].unsetIn, b.lanes[lane].unsetAt = on, b.now.site
		}
		found(lane, elem)
	}
	switch {
	case on.set != nil && on.allSet(as):
	case on.set != nil:
		for elem, start := 0, 0; start < as.Size; elem, start = elem+1, start+elemBytes {
			set := on.set[start:]
			for k, at := range as.At {
				if set[at] == 0 && !slices.Contains(set[at:at+elemBytes], 1) {
					note(as.Lanes[k], elem)
				}
			}
		}
	case on.Blanks.Any():
		if on.Written && on.races.shadow == nil {
			on.races.shadow = b.run.shadowOf(on.Object)
		}
		defer on.races.release()
		for k, at := range as.At {
			if !on.Blanks.Touches(on.Origin+at, as.Size) {
				continue
			}
			for elem := range as.Size / elemBytes {
				if on.isUnset(at+elem*elemBytes, elemBytes, as.Kind) {
					note(as.Lanes[k], elem)
				}
			}
		}
	}
}

// isUnset reports whether none of some bytes of a buffer was written, before the run or in it.
func (b *Binding) isUnset(offset, n int, kind Kind) bool {
	for unit := offset; unit < offset+n; unit++ {
		// Atomics set nothing here, or what they find would depend on which group came first.
		if p, slot := b.races.find(unit); p != nil && (p.get(Write, 0, slot) != 0 || kind == Read && p.written(slot)) {
			return false
		}
	}
	start := b.Origin + offset
	return b.Blanks.Find(start, start+n, false) == start+n
}

// allSet reports whether a variable surely has every byte of some accesses.
func (b *Binding) allSet(as *Accesses) bool {
	const ones = 0x01010101
	all, set, le := uint32(ones), b.set, binary.LittleEndian
	switch as.Size {
	case 4:
		for _, at := range as.At {
			all &= le.Uint32(set[at : at+4])
		}
	case 16:
		for _, at := range as.At {
			vector := set[at : at+16]
			both := le.Uint64(vector) & le.Uint64(vector[8:])
			all &= uint32(both) & uint32(both>>32)
		}
	default:
		return false
	}
	return all == ones
}

// setBytes is as long as the largest access, a double16.
var setBytes = bytes.Repeat([]byte{1}, 128)

// MarkSet notes that stores have set the bytes of a variable. For a buffer the shadow knows that.
func (b *Binding) MarkSet(at []int, size int) {
	switch {
	case b.set == nil:
	case size == 4:
		for _, offset := range at {
			*(*[4]byte)(b.set[offset:]) = [4]byte{1, 1, 1, 1}
		}
	default:
		for _, offset := range at {
			for rest := b.set[offset:][:size]; len(rest) > 0; {
				rest = rest[copy(rest, setBytes):]
			}
		}
	}
}

// MarkUnset notes that some bytes of a variable have no value.
func (b *Binding) MarkUnset(offset, n int) { clear(b.set[offset:][:n]) }

// Use is a way for an unset value to matter.
type Use string

// The uses.
const (
	AsCondition  Use = "an unset value decides the branch"
	AsAddress    Use = "an unset value decides the address"
	AsCoordinate Use = "an unset value decides the coordinates"
	AsArgument   Use = "an argument is unset"
	AsStored     Use = "an unset value is stored"
)

// UsedUnset flags lanes in which an unset value matters. origin names the variables that it may
// come from, if there are any, and says whether that is sure.
func (b *Block) UsedUnset(lanes []int32, use Use, origin func() (variables string, sure bool)) {
	b.focus(lanes[0])
	b.flagAll(UnsetValue, len(lanes), func() string {
		lane := &b.lanes[lanes[0]]
		variables, sure := origin()
		switch {
		case sure:
			return fmt.Sprintf("%s; it comes from %s", use, variables)
		case lane.unsetIn != nil:
			return fmt.Sprintf("%s; the work-item last loaded one from %s at %v", use, lane.unsetIn.Name, b.run.Locate(lane.unsetAt))
		case variables != "":
			return fmt.Sprintf("%s; it may come from %s", use, variables)
		}
		return string(use)
	})
}

// UpdatedUnset flags an atomic on an element of a buffer that nothing has written.
func (b *Block) UpdatedUnset(lane int32) {
	b.focus(lane)
	b.flag(UnsetValue, func() string { return "it changes an element of " + b.now.on.Name + " that was never set" })
}

var operators = map[ir.Op]string{ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.DivS: "/", ir.DivU: "/", ir.RemS: "%", ir.RemU: "%"}

// Arithmetic flags a lane whose operation on integers of type t divides by zero or overflows.
func (b *Block) Arithmetic(lane int32, op ir.Op, t ir.Type, x, y uint64) {
	describe := func() string {
		if op == ir.DivU || op == ir.RemU {
			return fmt.Sprintf("%d %s %d", x, operators[op], y)
		}
		unused := 64 - t.Bits()
		return fmt.Sprintf("%d %s %d", int64(x)<<unused>>unused, operators[op], int64(y)<<unused>>unused)
	}
	b.focus(lane)
	if divides := op != ir.Add && op != ir.Sub && op != ir.Mul; divides && y == 0 {
		b.flag(DivisionByZero, func() string { return describe() + " has no defined result" })
		return
	}
	b.flag(SignedOverflow, func() string { return fmt.Sprintf("%s does not fit in %d bits with a sign", describe(), t.Bits()) })
}
