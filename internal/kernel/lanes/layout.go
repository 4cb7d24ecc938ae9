package lanes

import (
	"math"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/simd/column"
)

// traits are what the layout of a kernel's blocks depends on.
type traits struct {
	// usesGroups says that the kernel can tell how its work-items are grouped.
	usesGroups bool
	prints     bool
	// mayWait says that a loop may spin until another group has done something.
	mayWait      bool
	privateBytes int
	ids          idSet
}

// An idSet has a bit for each dimension of GlobalID, LocalID and GroupID.
type idSet uint16

// idBit returns 0 for any other operation.
func idBit(op ir.Op, dimension int) idSet {
	if op < ir.GlobalID || op > ir.GroupID {
		return 0
	}
	return 1 << (3*int(op-ir.GlobalID) + dimension)
}

func traitsOf(k *ir.Kernel) (t traits) {
	for _, o := range k.Objects {
		t.usesGroups = t.usesGroups || o.Space == ir.Local
		if o.Space == ir.Private {
			t.privateBytes += o.Size
		}
	}
	for _, p := range k.Params {
		t.usesGroups = t.usesGroups || p.Space == ir.Local
	}
	var scan func(list []*ir.Instr, inLoop bool)
	scan = func(list []*ir.Instr, inLoop bool) {
		for _, in := range list {
			t.ids |= idBit(in.Op, int(in.Imm))
			switch in.Op {
			case ir.LocalID, ir.GroupID, ir.Barrier:
				t.usesGroups = true
			case ir.Print:
				t.usesGroups, t.prints = true, true
			case ir.Atomic:
				// The order of atomics is then the same with the sanitizer and without.
				t.usesGroups = true
				t.mayWait = t.mayWait || inLoop && in.Access.Space != ir.Local && polls(in.Imm)
			}
			scan(in.Body, inLoop || in.Op == ir.Loop)
			scan(in.Else, inLoop)
		}
	}
	scan(k.Body, false)
	return t
}

func polls(op ir.AtomicOp) bool {
	return op == ir.AtomicExchange || op == ir.AtomicCompareExchange || op == ir.AtomicLoad
}

const (
	// blockLanes makes a dispatch cheap beside its work, and keeps most kernels' columns in the first two caches.
	blockLanes = 512
	// blockPrivateBytes bounds the private memory of a block of several cells.
	blockPrivateBytes = 1 << 20
)

// A layout cuts a range into blocks.
//
// A cell is a work-group or, where nothing can tell, one work-item. A block is a box of cells that
// follow each other, and they fill its first lanes in that order.
type layout struct {
	// cell counts work-items, and cells and box count cells.
	cell, cells, box [3]int
	// lanes is what the program is compiled for.
	lanes int
}

func layoutOf(t traits, launch *builtin.Launch) layout {
	l := layout{cell: [3]int{1, 1, 1}}
	if t.usesGroups || launch.Sanitized() {
		l.cell = launch.Range.Group
	}
	items := volume(l.cell)
	l.lanes = max(blockLanes, wholeStrips(items))
	room := max(min(blockLanes, blockPrivateBytes/max(t.privateBytes, 1))/items, 1)
	if t.mayWait {
		room = 1
	}
	for d := range l.cell {
		l.cells[d] = launch.Range.Size[d] / l.cell[d]
		l.box[d] = max(min(room, l.cells[d]), 1)
		room /= l.box[d]
	}
	return l
}

// shared returns the ids that all lanes of a block have in common.
func (l *layout) shared() (ids idSet) {
	for d := range l.box {
		if l.box[d] == 1 {
			ids |= idBit(ir.GroupID, d)
		}
		if l.box[d] == 1 && l.cell[d] == 1 {
			ids |= idBit(ir.GlobalID, d)
		}
	}
	return ids
}

func volume(size [3]int) int { return size[0] * size[1] * size[2] }

func wholeStrips(lanes int) int { return (lanes + column.Strip - 1) / column.Strip * column.Strip }

// items returns the work-items of a full block.
func (l *layout) items() int { return volume(l.box) * volume(l.cell) }

func (l *layout) boxes(d int) int64 {
	return (int64(l.cells[d]) + int64(l.box[d]) - 1) / int64(l.box[d])
}

func (l *layout) blocks() int64 { return l.boxes(0) * l.boxes(1) * l.boxes(2) }

// block returns the place of a block's first cell, and the number of its cells.
func (l *layout) block(n int64) (first [3]int, cells int) {
	cells = 1
	for d := range first {
		boxes := l.boxes(d)
		first[d] = int(n%boxes) * l.box[d]
		cells *= min(l.box[d], l.cells[d]-first[d])
		n /= boxes
	}
	return first, cells
}

// number counts the cells before one.
func (l *layout) number(cell [3]int) int64 {
	return (int64(cell[2])*int64(l.cells[1])+int64(cell[1]))*int64(l.cells[0]) + int64(cell[0])
}

// along returns, for one dimension, the place of a lane's cell in the box and that of the lane in the cell.
func (l *layout) along(d, lane int) (cell, local int) {
	cell, local = lane/volume(l.cell), lane%volume(l.cell)
	for i := range d {
		cell, local = cell/l.box[i], local/l.cell[i]
	}
	return cell % l.box[d], local % l.cell[d]
}

// narrowBytes is the size from which an object's offsets need 64 bits. See [splitAddress].
const narrowBytes = 1 << 28

// isNarrow reports whether a launch suits a narrow [variant].
func isNarrow(launch *builtin.Launch, lanes int) bool {
	// A kernel may well subtract its global offset from a pointer.
	const largestOffset = 1 << 20
	r := &launch.Range
	for d := range r.Size {
		if r.Offset[d] < 0 || r.Offset[d] > largestOffset || r.Size[d] > math.MaxInt32-largestOffset-lanes {
			return false
		}
	}
	for _, region := range launch.Regions() {
		bytes := int64(region.Size)
		if region.Space == ir.Local || region.Space == ir.Private {
			bytes *= int64(lanes)
		}
		if bytes >= narrowBytes {
			return false
		}
	}
	return true
}
