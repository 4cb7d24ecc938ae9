package device

import (
	"fmt"
	"sync"
)

// journal takes a run's writes, and its reads of what it may write, in the order of work-items
// however the workers overtake each other. It finds races, and holds the writes until the run ends.
type journal struct {
	run *run

	mu   sync.Mutex
	turn sync.Cond
	// next is the first work-item whose events are not all in.
	next      int64
	early     map[int64]batch
	spare     [][]event
	abandoned bool

	shadows []*shadow
	found   tally
}

// event is a read or a write of some cells. Only a buffer's has more than one.
type event struct {
	access
	how   direction
	cells uint8
	cell  int
	data  element
}

// batch is the events of the work-items [lo, hi). If hi is lo, more of that chunk is to come.
type batch struct {
	lo, hi int64
	events []event
}

func newJournal(r *run) *journal {
	j := &journal{run: r, early: map[int64]batch{}, found: tally{}}
	j.turn.L = &j.mu
	return j
}

// hand takes a batch, and returns an empty list for the worker's next events.
func (j *journal) hand(b batch) []event {
	j.mu.Lock()
	defer j.mu.Unlock()
	for !j.abandoned && b.lo != j.next && (b.hi == b.lo || len(j.early) >= 8*j.run.workers) {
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

// abandon frees the workers that wait for a batch which will never come.
func (j *journal) abandon() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.abandoned = true
	j.turn.Broadcast()
}

func (j *journal) enter(e *event) {
	if e.on.shadow == nil {
		e.on.shadow = j.shadowOf(e.on.object)
	}
	var writer, reader owner
	for k := range int(e.cells) {
		w, r := e.on.shadow.enter(e, k)
		writer, reader = max(writer, w), max(reader, r)
	}
	if writer == 0 && reader == 0 {
		return
	}
	rule, other, verb := RuleStaleRead, writer, "writes"
	switch {
	case writer == 0:
		other, verb = reader, "reads"
	case e.how == writing:
		rule = RuleWriteRace
	}
	j.found.add(rule, &e.access, func() string {
		return fmt.Sprintf("work-item %v %s there too, and either may come first", j.run.pos(other.item()), verb)
	})
}

func (j *journal) shadowOf(o *object) *shadow {
	for _, s := range j.shadows {
		if s.object == o {
			return s
		}
	}
	j.shadows = append(j.shadows, newShadow(o))
	return j.shadows[len(j.shadows)-1]
}
