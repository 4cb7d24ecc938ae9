package sanitize

import (
	"fmt"
	"sync"
)

// Journal takes a Go kernel's writes, and its reads of what it may write, in the order of work-items
// however the workers overtake each other. It finds races, and holds the writes until the run ends.
type Journal struct {
	Checker
	workers int

	mu   sync.Mutex
	turn sync.Cond
	// next is the first work-item whose events are not all in.
	next      int64
	early     map[int64]batch
	spare     [][]event
	abandoned bool
}

// event is a read or a write of some units. Only a buffer's has more than one.
type event struct {
	item, step int64
	site       Site
	call       *Call
	on         *Binding
	unit       int
	kind       Kind
	units      uint8
	data       element
}

// element holds the bytes of the largest texel.
type element [16]byte

// batch is the events of the work-items [lo, hi). If hi is lo, more of that chunk is to come.
type batch struct {
	lo, hi int64
	events []event
}

// NewJournal starts the run of a Go kernel, whose groups have one work-item each.
func NewJournal(c Config, workers int) *Journal {
	j := &Journal{workers: workers, early: map[int64]batch{}}
	j.turn.L = &j.mu
	j.join(NewRun(c))
	return j
}

// Finish carries out the writes of a run whose work-items are all done, and is otherwise [Run.Finish].
func (j *Journal) Finish() []Finding { return j.run.finish(commit) }

// Abandon frees the workers that wait for a batch which will never come.
func (j *Journal) Abandon() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.abandoned = true
	j.turn.Broadcast()
}

// hand takes a batch, and returns an empty list for the worker's next events.
func (j *Journal) hand(b batch) []event {
	j.mu.Lock()
	defer j.mu.Unlock()
	for !j.abandoned && b.lo != j.next && (b.hi == b.lo || len(j.early) >= 8*j.workers) {
		j.turn.Wait()
	}
	if j.abandoned {
		return b.events[:0]
	}
	j.early[b.lo] = b
	for due, ok := j.early[j.next]; ok; due, ok = j.early[j.next] {
		delete(j.early, j.next)
		for i := range due.events {
			j.enter(&due.events[i])
		}
		j.next, j.spare = due.hi, append(j.spare, due.events[:0])
		j.turn.Broadcast()
	}
	if len(j.spare) == 0 {
		return make([]event, 0, cap(b.events))
	}
	events := j.spare[len(j.spare)-1]
	j.spare = j.spare[:len(j.spare)-1]
	return events
}

func (j *Journal) enter(e *event) {
	b, size := e.on, int(e.units)
	if b.races.shadow == nil {
		b.races.shadow = j.run.shadowOf(b.Object)
	}
	me := newStamp(e.item, 1, 0)
	a := actor{me: me, group: me, span: 1}
	var r rivals
	for done, shift := 0, cellShift(e.unit, size); done < size; {
		p, slot := b.races.cell(e.unit+done, shift)
		p.enter(slot, e.kind, &a, &r)
		if e.kind == Write {
			copy(p.bytes(slot, b.unitBytes), e.data[done:])
		}
		done += 1 << p.shift
	}
	if !r.any() {
		return
	}
	j.now = access{item: e.item, step: e.step, site: e.site, call: e.call, on: b, pos: [3]int{e.unit / size}}
	if b.Pixels != nil {
		j.now.pos = kernelCoords(b.point(e.unit), b.desc.Type)
	}
	rule, rival, verb := r.verdict(e.kind)
	j.flag(rule, func() string {
		return fmt.Sprintf("%s %s there too, and either may come first", j.run.Range.describe(rival.item()), verb)
	})
}
