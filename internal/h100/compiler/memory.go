package compiler

import (
	"slices"

	"github.com/climage/climage/internal/clc/ir"
)

// A slot is what holds a value: a variable, an element of a private object, or a whole address
// space. The value of a space is the node that changed it last.
type slot struct {
	v      *ir.Var
	object int
	offset int64
	space  ir.Space
}

type binding struct {
	slot slot
	phi  *node
}

func (b *builder) write(s slot, value *node) {
	b.block.defs[s] = value
	b.writes = append(b.writes, s)
}

// read returns what a slot holds at the end of a block so far.
func (b *builder) read(s slot, at *block) *node {
	if at.defs[s] == nil {
		at.defs[s] = b.entering(s, at)
	}
	return at.defs[s]
}

func (b *builder) entering(s slot, at *block) *node {
	if at.loop != nil && at.loop.header == at {
		return b.carried(s, at.loop)
	}
	if len(at.preds) == 0 {
		return b.newNode(at, operation{op: ir.Undef})
	}
	values := make([]*node, len(at.preds))
	for i, pred := range at.preds {
		values[i] = b.read(s, pred)
	}
	if !slices.ContainsFunc(values, func(n *node) bool { return n != values[0] }) {
		return values[0]
	}
	return b.newNode(at, operation{op: phi}, values...)
}

// carried returns what a slot holds at the start of each turn of a loop.
func (b *builder) carried(s slot, l *loop) *node {
	if !l.changed[s] {
		l.assumed[s] = true
		return b.read(s, l.preheader)
	}
	open := binding{s, b.newNode(l.header, operation{op: phi})}
	l.header.defs[s] = open.phi
	if l.closed {
		b.fill(open)
	} else {
		l.open = append(l.open, open)
	}
	return open.phi
}

func (b *builder) fill(open binding) {
	for _, pred := range open.phi.block.preds {
		open.phi.args = append(open.phi.args, b.read(open.slot, pred))
	}
}

// get returns the value of type t in a slot.
func (b *builder) get(s slot, t ir.Type) *node {
	n := b.read(s, b.block)
	switch {
	case b.Unoptimized || n.op == phi && n.t != 0 && n.t != t:
		return b.add(operation{op: ir.Load, t: t}, n)
	case n.op == phi:
		n.t = t
	case n.t == 0:
		return b.add(operation{op: ir.Undef, t: t})
	case n.t != t:
		return b.pure(operation{op: ir.Bitcast, t: t}, n)
	}
	return n
}

// cells returns the slots of the elements that an access touches, or nil if they lie in memory.
func (b *builder) cells(address *node, count int) []slot {
	object, offset := b.objectAt(address)
	number, size := ir.Pointer(address.imm).Object(), b.in.Access.Elem.Size()
	if object == nil || object.Space != ir.Private || b.inMemory[number] || b.Unoptimized {
		return nil
	}
	if offset < 0 || offset%int64(size) != 0 || offset+int64(count*size) > int64(object.Size) {
		return nil
	}
	cells := make([]slot, count)
	for i := range cells {
		cells[i] = slot{object: number, offset: offset + int64(i*size)}
		if !b.claim(cells[i], size) {
			return nil
		}
	}
	return cells
}

// claim reports whether every access to a cell's bytes so far had its size.
func (b *builder) claim(cell slot, size int) bool {
	for range size {
		if known := b.sizes[cell]; known != 0 && known != size {
			return false
		}
		b.sizes[cell] = size
		cell.offset++
	}
	return true
}

func (b *builder) load(address *node) []*node {
	elem, results := b.in.Access.Elem, make([]*node, len(b.in.Results))
	cells := b.cells(address, len(results))
	for i := range results {
		switch {
		case cells == nil:
			results[i] = b.element(address, i)
		case elem.Size() < 4:
			results[i] = b.add(operation{op: ir.Load, t: elem.Type()}, b.read(cells[i], b.block))
		default:
			results[i] = b.get(cells[i], elem.Type())
		}
	}
	return results
}

// element returns one result of a load from memory.
func (b *builder) element(address *node, index int) *node {
	access := b.in.Access
	load := operation{op: ir.Load, t: access.Elem.Type(), imm: uint64(access.Elem), result: index}
	if value := b.fromTable(address, index); value != nil {
		return value
	}
	switch access.Space {
	case ir.Generic:
		return b.add(load, address)
	case ir.Constant:
		return b.shared(load, address)
	}
	last := b.read(slot{space: access.Space}, b.block)
	if b.isStoreTo(last, address) && access.Elem.Size() >= 4 && index+1 < len(last.args) {
		return last.args[index+1]
	}
	last.seen = true
	return b.shared(load, address, last)
}

// isStoreTo reports whether a node stores elements like those of the current access at an address.
func (b *builder) isStoreTo(n, address *node) bool {
	return n.op == ir.Store && n.imm == uint64(b.in.Access.Elem) && n.args[0] == address && !b.Unoptimized
}

// fromTable returns an element of a constant object, or nil.
func (b *builder) fromTable(address *node, index int) *node {
	object, offset := b.objectAt(address)
	elem := b.in.Access.Elem
	offset += int64(index * elem.Size())
	if object == nil || object.Space != ir.Constant || elem == ir.Float16 || b.Unoptimized {
		return nil
	}
	if offset < 0 || offset+int64(elem.Size()) > int64(len(object.Init)) {
		return nil
	}
	var bits uint64
	for i, part := range object.Init[offset:][:elem.Size()] {
		bits |= uint64(part) << (8 * i)
	}
	if elem == ir.Int8 || elem == ir.Int16 {
		spare := 64 - 8*elem.Size()
		bits = uint64(int64(bits<<spare) >> spare)
	}
	return b.constant(elem.Type(), bits)
}

// store reports whether the elements go to memory.
func (b *builder) store(args []*node) bool {
	address, values, access := args[0], args[1:], b.in.Access
	if cells := b.cells(address, len(values)); cells != nil {
		for i, cell := range cells {
			b.write(cell, values[i])
		}
		return false
	}
	if access.Space == ir.Generic {
		b.clobber(b.effect(ir.Store, args...))
		return true
	}
	space := slot{space: access.Space}
	last, latest := b.read(space, b.block), len(b.roots)-1
	overwritten := b.isStoreTo(last, address) && len(last.args) <= len(args) && !last.seen
	if overwritten && last.block == b.block && b.roots[latest] == last {
		b.roots = b.roots[:latest]
	}
	stored := b.effect(ir.Store, args...)
	stored.imm = uint64(access.Elem)
	b.write(space, stored)
	return true
}

// clobber makes a node the last change to all of memory.
func (b *builder) clobber(n *node) {
	for _, space := range []ir.Space{ir.Private, ir.Local, ir.Global} {
		b.write(slot{space: space}, n)
	}
}
