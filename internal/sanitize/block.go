package sanitize

import (
	"fmt"

	"github.com/climage/climage/internal/clc/ir"
)

// Block checks OpenCL C, which runs whole work-groups in step, one work-item in each lane. Its
// methods take the lanes that do an operation, in ascending order, after [Checker.Start].
type Block struct {
	Checker
	groupItems int
	// first is the work-item of lane 0.
	first int64
	// clock advances at each barrier and image fence.
	clock  uint32
	groups []groupState
	lanes  []laneState
	// variables holds the bindings of local and private memory.
	variables []*Binding

	// These are scratch.
	inside []int32
	units  []int
	zeros  []uint32
}

// fenceKind is a kind of memory that a barrier may order. Its bit in the flags is 1<<fenceKind.
type fenceKind uint8

const (
	localFence fenceKind = iota
	globalFence
	imageFence
	fenceKinds
)

var fenceNames = [fenceKinds]string{"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE", "CLK_IMAGE_MEM_FENCE"}

func (o *Object) fenceKind() fenceKind {
	switch {
	case o.Space == ir.Local:
		return localFence
	case o.Pixels != nil:
		return imageFence
	}
	return globalFence
}

type groupState struct {
	// barrier is the clock after the last barrier, and fenced after the last that ordered each memory.
	barrier uint32
	fenced  [fenceKinds]uint32
	// atomics is set once the group has done one on global memory.
	atomics bool
}

type laneState struct {
	// fenced is the clock after the lane's last image fence.
	fenced uint32
	// unsetIn is where the lane last loaded an unset value from, at unsetAt.
	unsetIn *Binding
	unsetAt Site
}

// NewBlock returns the checker of one worker, whose blocks have at most so many lanes.
func (r *Run) NewBlock(lanes int) *Block {
	n := r.Range.GroupItems()
	b := &Block{groupItems: n, groups: make([]groupState, lanes/n), lanes: make([]laneState, lanes), zeros: make([]uint32, lanes)}
	b.join(r)
	return b
}

// AddVariable takes the binding of local or private memory. The worker keeps so many bytes of it,
// in copies that are stride apart.
func (b *Block) AddVariable(v *Binding, stride, bytes int) {
	v.set, v.stride = make([]byte, bytes), stride
	if v.Space == ir.Local {
		v.Written, v.races.shadow = true, newShadow(v.Object, bytes)
	}
	b.variables = append(b.variables, v)
}

// Begin starts a block with a group.
func (b *Block) Begin(group int64) {
	b.first, b.clock, b.now.step = group*int64(b.groupItems), 1, 0
	clear(b.groups)
	clear(b.lanes)
	for _, v := range b.variables {
		clear(v.set)
	}
}

// Void reports whether the attempt is to be given up: see [Run.Speculate].
func (b *Block) Void() bool { return b.run.void.Load() }

// focus makes a lane's access the current one.
func (b *Block) focus(lane int32) { b.now.item = b.first + int64(lane) }

// tick advances the clock. Once it has run out, whatever a barrier has ordered stays ordered: that
// misses races, and finds no false one.
func (b *Block) tick() uint32 {
	if b.clock == maxClock {
		return maxClock + 1
	}
	b.clock++
	return b.clock
}

// Barrier takes each lane's fence flags. differing returns the index of one of some lanes
// whose arguments are not those of the first, or −1.
func (b *Block) Barrier(lanes []int32, flags []uint32, differing func([]int32) int) {
	clock := b.tick()
	for len(lanes) > 0 {
		group := int(lanes[0]) / b.groupItems
		start, n := int32(group*b.groupItems), min(b.groupItems, len(lanes))
		for lanes[n-1] >= start+int32(b.groupItems) {
			n--
		}
		b.checkBarrier(lanes[:n], start, differing)
		// A barrier that only some reach counts all the same, so that one mistake is one finding.
		g := &b.groups[group]
		g.barrier = clock
		for kind := range fenceKinds {
			if flags[lanes[0]]>>kind&1 != 0 {
				g.fenced[kind] = clock
			}
		}
		lanes = lanes[n:]
	}
}

// checkBarrier takes the lanes of the one group that starts at a lane.
func (b *Block) checkBarrier(lanes []int32, start int32, differing func([]int32) int) {
	b.focus(lanes[0])
	name := func(lane int32) string { return b.run.Range.describe(b.first + int64(lane)) }
	if len(lanes) < b.groupItems {
		b.flag(BarrierDivergence, func() string {
			absent := start
			for _, lane := range lanes {
				if lane == absent {
					absent++
				}
			}
			return fmt.Sprintf("%d of the group's %d work-items reach it, and %s does not", len(lanes), b.groupItems, name(absent))
		})
		return
	}
	if k := differing(lanes); k >= 0 {
		b.flag(BarrierDivergence, func() string { return name(lanes[k]) + " gives it other arguments" })
	}
}

// Fence takes each lane's flags. A work-item sees its own stores with no fence, so only images count.
func (b *Block) Fence(lanes []int32, flags []uint32) {
	var clock uint32
	for _, lane := range lanes {
		if flags[lane]&ir.ImageFence == 0 {
			continue
		}
		if clock == 0 {
			clock = b.tick()
		}
		b.lanes[lane].fenced = clock
	}
}
