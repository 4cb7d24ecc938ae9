package builtin

import (
	"bytes"
	"encoding/binary"

	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/clc/ir"
)

var le = binary.LittleEndian

// load returns the value of the element that data starts with.
func load(data []byte, e ir.Elem) uint64 {
	switch e {
	case ir.Int8:
		return uint64(uint32(int8(data[0])))
	case ir.Uint8:
		return uint64(data[0])
	case ir.Int16:
		return uint64(uint32(int16(le.Uint16(data))))
	case ir.Uint16:
		return uint64(le.Uint16(data))
	case ir.Float16:
		return uint64(num.UnpackHalf(le.Uint16(data)))
	case ir.Int32, ir.Float32:
		return uint64(le.Uint32(data))
	}
	return le.Uint64(data)
}

// store is the inverse of load.
func store(data []byte, e ir.Elem, value uint64) {
	switch e {
	case ir.Int8, ir.Uint8:
		data[0] = byte(value)
	case ir.Int16, ir.Uint16:
		le.PutUint16(data, uint16(value))
	case ir.Float16:
		le.PutUint16(data, num.PackHalf(uint32(value)))
	case ir.Int32, ir.Float32:
		le.PutUint32(data, uint32(value))
	default:
		le.PutUint64(data, value)
	}
}

// gather loads an element for each lane.
func gather(data []byte, e ir.Elem, to *Column, lanes []int32, at []int) {
	at = at[:len(lanes)]
	switch column := to.U32; {
	case column == nil && to.U64 == nil:
	case e.Size() == 4:
		for k, lane := range lanes {
			column[lane] = le.Uint32(data[at[k] : at[k]+4])
		}
	case e == ir.Uint8:
		for k, lane := range lanes {
			column[lane] = uint32(data[at[k]])
		}
	default:
		for k, lane := range lanes {
			to.set(lane, load(data[at[k]:], e))
		}
	}
}

// gatherVector is gather for each of some elements that lie side by side.
func gatherVector(data []byte, e ir.Elem, to []Column, lanes []int32, at []int) {
	for ; len(to) >= 4 && e.Size() == 4 && to[0].U32 != nil && to[1].U32 != nil && to[2].U32 != nil && to[3].U32 != nil; to = to[4:] {
		x, y, z, w := to[0].U32, to[1].U32, to[2].U32, to[3].U32
		for k, lane := range lanes {
			v := data[at[k] : at[k]+16]
			x[lane], y[lane], z[lane], w[lane] = le.Uint32(v), le.Uint32(v[4:]), le.Uint32(v[8:]), le.Uint32(v[12:])
		}
		data = data[16:]
	}
	for i := range to {
		gather(data[i*e.Size():], e, &to[i], lanes, at)
	}
}

// fill gives every lane one value.
func (c *Column) fill(value uint64) {
	repeat(c.U32, uint32(value))
	repeat(c.U64, value)
}

func repeat[T uint32 | uint64](column []T, value T) {
	for i := range min(len(column), 8) {
		column[i] = value
	}
	for done := 8; done < len(column); done *= 2 {
		copy(column[done:], column[:done])
	}
}

// scatter stores an element for each lane.
func scatter(data []byte, e ir.Elem, from *Column, lanes []int32, at []int) {
	at = at[:len(lanes)]
	switch column := from.U32; e.Size() {
	case 4:
		for k, lane := range lanes {
			le.PutUint32(data[at[k]:at[k]+4], column[lane])
		}
	case 1:
		for k, lane := range lanes {
			data[at[k]] = byte(column[lane])
		}
	default:
		for k, lane := range lanes {
			store(data[at[k]:], e, from.at(lane))
		}
	}
}

// holds reports whether data starts with the elements that a lane is to store.
func holds(data []byte, e ir.Elem, values []Column, lane int32) bool {
	var element [8]byte
	for i := range values {
		store(element[:], e, values[i].at(lane))
		if !bytes.HasPrefix(data[i*e.Size():], element[:e.Size()]) {
			return false
		}
	}
	return true
}

// atomic carries out the atomic of each lane in turn.
func (t *transfer) atomic() {
	elem := t.in.Access.Elem
	for k, lane := range t.Lanes {
		data := t.memory.data[t.At[k]:]
		old := load(data, elem)
		if len(t.results) > 0 {
			t.results[0].set(lane, old)
		}
		if t.in.Imm == ir.AtomicLoad || t.memory.space == ir.Constant {
			continue
		}
		if value := t.combine(old, lane); value != old {
			store(data, elem, value)
		}
	}
}

// combine returns what a lane's atomic makes of the old value.
func (t *transfer) combine(old uint64, lane int32) uint64 {
	operand := t.values[0].at(lane)
	switch t.in.Imm {
	case ir.AtomicAdd:
		return old + operand
	case ir.AtomicSub:
		return old - operand
	case ir.AtomicAnd:
		return old & operand
	case ir.AtomicOr:
		return old | operand
	case ir.AtomicXor:
		return old ^ operand
	case ir.AtomicExchange:
		return operand
	case ir.AtomicCompareExchange:
		if old == operand {
			return t.values[1].at(lane)
		}
		return old
	}
	// With the sign flipped, signed integers are in the order of unsigned ones.
	var sign uint64
	if t.in.Flags&ir.Unsigned == 0 {
		sign = 1 << (8*t.Size - 1)
	}
	if t.in.Imm == ir.AtomicMin {
		return min(old^sign, operand^sign) ^ sign
	}
	return max(old^sign, operand^sign) ^ sign
}
