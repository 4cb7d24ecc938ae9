package sanitize

import (
	"cmp"
	"fmt"
	"math/bits"

	"github.com/climage/climage/internal/clc/ir"
)

// Accesses are those of some lanes to the current binding, which all lie within it.
type Accesses struct {
	Kind  Kind
	Lanes []int32
	// At holds the first unit of each access, and Size counts its units. The copies of a local or
	// private variable lie one after the other.
	At   []int
	Size int
	// Async is set in an asynchronous copy.
	Async bool
	// Stores is nil unless the accesses are stores through a pointer.
	Stores Stores
}

// Stores are those of some lanes, which are yet to be carried out.
type Stores interface {
	// Repeats carries out those before index k, and reports whether that one would change nothing.
	Repeats(k int) bool
}

// track enters accesses in the shadow, and finds their races. It returns false if the attempt is void.
func (b *Block) track(as *Accesses) bool {
	on := b.now.on
	if as.Kind == Read && !on.Written {
		return true
	}
	if on.races.shadow == nil {
		on.races.shadow = b.run.shadowOf(on.Object)
	}
	defer on.races.release()
	a := actor{span: stamp(b.groupItems) << itemShift, local: on.Space == ir.Local}
	base, fence := newStamp(b.first, b.clock, b.now.site), on.fenceKind()
	if as.Async && b.groupItems > 1 {
		base |= async
	}
	for k := 0; k < len(as.Lanes); {
		group := int(as.Lanes[k]) / b.groupItems
		g, end := &b.groups[group], int32((group+1)*b.groupItems)
		a.group, a.fenced = newStamp(b.first+int64(group*b.groupItems), 0, 0), g.fenced[fence]
		if on.WriteOnly {
			// Before OpenCL C 2.0 there is no image fence, and the global one orders an image's writes.
			a.fenced = max(a.fenced, g.fenced[globalFence])
		}
		g.atomics = g.atomics || as.Kind >= Update && !a.local
		mayHandOff := b.run.Handoff && g.atomics && fence == globalFence
		for ; k < len(as.Lanes) && as.Lanes[k] < end; k++ {
			k = on.races.enterCalm(as, k, end, base, a)
			if k == len(as.Lanes) || as.Lanes[k] >= end {
				break
			}
			a.me = base + stamp(as.Lanes[k])<<itemShift
			var r rivals
			on.races.enter(as.At[k], as.Size, as.Kind, &a, &r)
			switch {
			case !r.any():
			case r.foreign && b.run.tentative:
				b.run.void.Store(true)
				return false
			case !mayHandOff:
				b.flagRace(as, k, &a, r)
			}
		}
	}
	return true
}

// enter notes an access to some units, and adds what it races with to r.
func (c *cursor) enter(unit, size int, kind Kind, a *actor, r *rivals) {
	shift := cellShift(unit, size)
	for end := unit + size; unit < end; {
		p, slot := c.cell(unit, shift)
		if c.saves && kind != Read {
			c.save(unit, slot)
		}
		p.enter(slot, kind, a, r)
		unit += 1 << p.shift
	}
}

// save keeps what a cell holds before its first write. A dense page is saved whole, if that is the page's first.
func (c *cursor) save(unit, slot int) {
	p, o := c.page, c.object
	switch {
	case p.savedWhole:
	case p.dense && p.data == nil:
		p.data, p.savedWhole = bytePool.grow(nil, p.cells()*o.unitBytes<<p.shift), true
		copy(p.data, o.Data[c.number*pageUnits*o.unitBytes:])
	case !p.written(slot):
		copy(p.bytes(slot, o.unitBytes), o.Data[unit*o.unitBytes:])
	}
}

// noStamps stands for a plane that a page lacks.
var noStamps [pageUnits]stamp

// enterCalm is enter for the loads or stores from index k on, of the lanes below end, while each
// takes one cell of the current page and races with nothing. It returns the index at which it stopped.
// base is the stamp of lane 0.
func (c *cursor) enterCalm(as *Accesses, k int, end int32, base stamp, a actor) int {
	p := c.page
	if p == nil || !p.dense || as.Size != 1<<p.shift || p.hasAtomics() || p.stamps[as.Kind][0] == nil {
		return k
	}
	if mustSave := as.Kind == Write && c.saves && !p.savedWhole; mustSave {
		return k
	}
	plane := func(kind Kind, n int) []stamp {
		if p.stamps[kind][n] == nil {
			return noStamps[:]
		}
		return p.stamps[kind][n]
	}
	writes, reads, earlier := plane(Write, 0), plane(Read, 0), plane(Read, 1)
	start, first, shift, hasEarlier := k, c.number*pageUnits, int(p.shift), p.stamps[Read][1] != nil
	for ; k < len(as.Lanes) && as.Lanes[k] < end; k++ {
		// The rotation makes an access that is not aligned look as if it were off the page.
		slot := bits.RotateLeft(uint(as.At[k]-first), -shift)
		a.me = base + stamp(as.Lanes[k])<<itemShift
		if slot >= pageUnits>>shift || a.racesWith(writes[slot]) {
			break
		}
		last := reads[slot]
		if as.Kind == Write {
			if a.racesWith(last) || a.racesWith(earlier[slot]) {
				break
			}
			writes[slot] = a.me
			continue
		}
		if a.displaces(last, earlier[slot]) {
			if !hasEarlier {
				break
			}
			earlier[slot] = last
		}
		reads[slot] = a.me
	}
	c.accesses += int64(k - start)
	return k
}

func (b *Block) flagRace(as *Accesses, k int, a *actor, r rivals) {
	on, unit := b.now.on, as.At[k]
	repeats := as.Stores != nil && r.writer != 0 && !r.atomic && as.Stores.Repeats(k)
	if repeats && r.reader != 0 {
		r.writer, repeats = 0, false // As in *sum += 1, the read is what goes wrong.
	}
	rule, rival, verb := r.verdict(as.Kind)
	if repeats {
		on.races.markSameValue(unit, as.Size)
	}
	if repeats || as.Kind == Read && rival&sameValue != 0 {
		rule = SameValueRace
	}
	b.focus(as.Lanes[k])
	if on.Pixels != nil {
		b.now.pos = kernelCoords(on.point(unit), on.desc.Type)
	}
	b.flag(rule, func() string {
		where, at := "the texel", ""
		if on.Pixels == nil {
			where = fmt.Sprintf("byte %d of %s", unit%cmp.Or(on.stride, on.Size), on.Name)
		}
		if rival.site() != maxSite {
			at = " at " + b.run.Locate(rival.site()).String()
		}
		other := b.run.Range.describe(rival.item())
		if rival&async != 0 {
			other = "an asynchronous copy"
		}
		return fmt.Sprintf("a race on %s, which %s %s%s; %s", where, other, verb, at, b.whyUnordered(a, rival, as.Lanes[k]))
	})
}

func (c *cursor) markSameValue(unit, size int) {
	for end := unit + size; unit < end; {
		p, slot := c.find(unit)
		p.set(Write, 0, slot, p.get(Write, 0, slot)|sameValue)
		unit += 1 << p.shift
	}
}

func (b *Block) whyUnordered(a *actor, rival stamp, lane int32) string {
	switch {
	case a.isForeign(rival):
		return "nothing orders two work-groups"
	case rival&async != 0:
		return "no wait_group_events lies between the two"
	case a.me&async == 0 && rival.clock() < b.groups[int(lane)/b.groupItems].barrier:
		return "the barrier between the two lacks " + fenceNames[b.now.on.fenceKind()]
	}
	return "no barrier lies between the two"
}
