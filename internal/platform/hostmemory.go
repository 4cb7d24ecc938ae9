package platform

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
	"github.com/climage/climage/internal/platform/wire"
)

// A driver may touch a command's host memory at any time until the program has waited for it. The
// platform takes the times that show a missing wait: it reads a source at once and looks at it again
// after the wait, and it stores a result only after the wait. Doing those last parts is to settle.

// region is a box of host memory, with bytes for it that are packed tight.
type region struct {
	at   address
	box  hostmem.Box
	data []byte
}

// Address implements [hostmem.Remote].
func (r *region) Address() uint64 { return uint64(r.at) }

func (r *region) rowAt(i int) address { return r.at + address(r.box.Start(i)) }

func (r *region) mayOverlap(other *region) bool {
	return r.rowAt(0) < other.at+address(other.box.End()) && other.rowAt(0) < r.at+address(r.box.End())
}

// overlay copies into r the bytes that another region has for the same addresses.
func (r *region) overlay(other *region) {
	// The rows of each are in order, so one pass over both will do.
	for i, j := 0, 0; i < r.box.Rows*r.box.Slices && j < other.box.Rows*other.box.Slices; {
		mine, theirs := r.rowAt(i), other.rowAt(j)
		myEnd, theirEnd := mine+address(r.box.RowBytes), theirs+address(other.box.RowBytes)
		if start, end := max(mine, theirs), min(myEnd, theirEnd); start < end {
			copy(r.data[i*r.box.RowBytes+int(start-mine):][:end-start], other.data[j*other.box.RowBytes+int(start-theirs):])
		}
		if myEnd <= theirEnd {
			i++
		} else {
			j++
		}
	}
}

// fetch reads the region's bytes from the host.
func (c *call) fetch(r *region) (ok bool) {
	return c.ask(func() (err error) {
		r.data, err = c.conn.Load(r.at, r.box)
		return err
	})
}

var digestSeed = maphash.MakeSeed()

func (r *region) digest() uint64 { return maphash.Bytes(digestSeed, r.data) }

// arrival is host memory that a command fills.
type arrival struct {
	region
	call *call
}

// Stage implements [hostmem.Remote].
func (a *arrival) Stage(box hostmem.Box) ([]byte, error) {
	c := a.call
	if !c.ask(func() error { return c.conn.Probe(a.at, box) }) {
		return nil, c.fault(clerr.InvalidValue, "ptr", a.at, box.End(), "written")
	}
	a.box, a.data = box, wire.Aligned(box.Bytes(), a.at+address(box.Offset))
	return a.data, nil
}

// departure is host memory that a command takes its bytes from.
type departure struct {
	region
	call *call
	// earlier holds the commands that had yet to fill some of that memory when it was read.
	earlier []pendingArrival
	// rule is broken if the memory changes before the program waits. It is "" if that is not checked.
	rule   device.Rule
	digest uint64
}

type pendingArrival struct {
	event *clEvent
	bytes *region
}

// Stage implements [hostmem.Remote].
func (d *departure) Stage(box hostmem.Box) ([]byte, error) {
	c := d.call
	d.box = box
	c.host.distrust(&d.region)
	d.earlier = c.host.arrivalsAt(&d.region)
	if !c.fetch(&d.region) {
		return nil, c.fault(clerr.InvalidValue, "ptr", d.at, box.End(), "read")
	}
	return d.data, nil
}

func (host *process) arrivalsAt(r *region) (found []pendingArrival) {
	for _, e := range host.owed {
		if e.arrival != nil && e.arrival.mayOverlap(r) {
			found = append(found, pendingArrival{e, &e.arrival.region})
		}
	}
	return found
}

// catchUp comes just before the command runs. A write may follow a read of the same host memory
// with no wait between them, and then takes what that read has yet to store.
func (d *departure) catchUp() {
	for _, earlier := range d.earlier {
		if earlier.event.status == complete {
			d.overlay(earlier.bytes)
		}
	}
	d.earlier = nil
	if d.rule != "" {
		d.digest = d.region.digest()
	}
}

// reread is for a command that a user event has held back. A driver reads its source only now.
func (c *call) reread(d *departure) {
	now := region{at: d.at, box: d.box}
	if !c.fetch(&now) {
		return
	}
	for _, pending := range c.host.arrivalsAt(&now) {
		if pending.event.status == complete {
			now.overlay(pending.bytes)
		}
	}
	copy(d.data, now.data)
}

// reading returns a command that fills host memory.
func (c *call) reading(t commandType, m *clMem, blocking bool, ptr address) *command {
	return &command{commandType: t, blocking: blocking, uses: []*clMem{m}, arrival: &arrival{region{at: ptr}, c}}
}

// writing returns a command that takes its bytes from host memory.
func (c *call) writing(t commandType, m *clMem, blocking bool, ptr address) *command {
	d := &departure{region: region{at: ptr}, call: c}
	if !blocking && c.finds(ruleSourceChanged) {
		d.rule = ruleSourceChanged
	}
	return &command{commandType: t, blocking: blocking, uses: []*clMem{m}, departure: d}
}

func (cmd *command) owes() bool {
	return cmd.arrival != nil || cmd.departure != nil || cmd.cleanUp != nil
}

// noteSettled is for an event that has ended. It keeps chains of old events from growing.
func (e *clEvent) noteSettled() {
	e.after = slices.DeleteFunc(e.after, func(earlier *clEvent) bool { return earlier.settled })
	e.settled = !e.owes() && len(e.after) == 0
}

// settle does what some events that have ended, and all that they waited for, owe this process.
func (c *call) settle(ended ...*clEvent) {
	if !slices.ContainsFunc(ended, func(e *clEvent) bool { return !e.settled }) {
		return
	}
	// A second thread must not return from its wait while the first is still storing.
	defer c.take(&c.host.settling)()
	defer func() { c.host.owed = slices.DeleteFunc(c.host.owed, func(e *clEvent) bool { return !e.owes() }) }()
	for _, e := range unsettled(ended) {
		if e.host == c.host && e.owes() {
			c.pay(e)
		}
		e.noteSettled()
	}
}

// unsettled lists, in order, what is not settled among some events and all that they waited for.
func unsettled(events []*clEvent) (all []*clEvent) {
	seen := map[*clEvent]bool{}
	for todo := slices.Clone(events); len(todo) > 0; {
		e := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if !e.settled && !seen[e] {
			seen[e] = true
			all, todo = append(all, e), append(todo, e.after...)
		}
	}
	slices.SortFunc(all, func(a, b *clEvent) int { return cmp.Compare(a.number, b.number) })
	return all
}

func (c *call) pay(e *clEvent) {
	if a := e.arrival; a != nil && e.status == complete {
		c.host.distrust(&a.region)
		if !c.ask(func() error { return c.conn.Store(a.at, a.box, a.data) }) {
			c.find(e.site, device.RuleHostPointer, fmt.Sprintf("the %d bytes of host memory were freed before the program waited for the command", a.box.Bytes()))
		}
	}
	if d := e.departure; d != nil && d.rule != "" && e.status == complete {
		now := region{at: d.at, box: d.box}
		if !c.fetch(&now) || now.digest() != d.digest {
			c.find(e.site, d.rule, fmt.Sprintf("the %d bytes of host memory were changed or freed before the program waited for the command", d.box.Bytes()))
		}
	}
	cleanUp := e.cleanUp
	e.arrival, e.departure, e.cleanUp, e.uses = nil, nil, nil, nil
	if cleanUp != nil {
		cleanUp(c)
	}
}
