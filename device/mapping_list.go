package device

import (
	"container/list"
	"iter"
	"sync"

	"github.com/climage/climage/internal/base/bitset"
	"github.com/climage/climage/internal/base/clerr"
)

// mappingList holds the mappings of one store.
type mappingList struct {
	mu               sync.Mutex
	readers, writers mappingGroup
	// indexed is set once there have been too many mappings to compare each new one with all.
	indexed bool
}

// mappingGroup holds the mappings for reading, or those for writing, oldest first.
type mappingGroup struct {
	list list.List
	// Once the list is indexed, covered has at least the bytes of every open mapping, and twice at
	// least those that two have.
	covered, twice bitset.Set
}

const fewMappings = 16

func (l *mappingList) group(how direction) *mappingGroup {
	if how == writing {
		return &l.writers
	}
	return &l.readers
}

// against returns the groups that forbid a use.
func (l *mappingList) against(how direction) []*mappingGroup {
	if how == writing {
		return []*mappingGroup{&l.writers, &l.readers}
	}
	return []*mappingGroup{&l.writers}
}

func (g *mappingGroup) all() iter.Seq[*Mapping] {
	return func(yield func(*Mapping) bool) {
		for e := g.list.Front(); e != nil; e = e.Next() {
			if !yield(e.Value.(*Mapping)) {
				return
			}
		}
	}
}

// add takes a mapping, unless another is in its way.
func (l *mappingList) add(call string, m *Mapping) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.indexed && l.readers.list.Len()+l.writers.list.Len() >= fewMappings {
		l.indexed = true
		l.readers.index(len(m.store.data))
		l.writers.index(len(m.store.data))
	}
	for _, g := range l.against(m.how) {
		if l.indexed && !m.touches(&g.covered) {
			continue
		}
		for other := range g.all() {
			if !other.ended && m.overlaps(other.operand) {
				return clerr.Errorf(ErrInvalidOperation, "%s: a mapping for %v would overlap one for %v of %v", call, m.flags, other.flags, other.memory)
			}
		}
		m.removeFrom(&g.covered)
		m.removeFrom(&g.twice)
	}
	g := l.group(m.how)
	m.entry = g.list.PushBack(m)
	if l.indexed {
		g.cover(m)
	}
	m.mapCount.Add(1)
	return nil
}

func (g *mappingGroup) index(size int) {
	g.covered.Init(size, false)
	g.twice.Init(size, false)
	for m := range g.all() {
		if !m.ended {
			g.cover(m)
		}
	}
}

func (g *mappingGroup) cover(m *Mapping) {
	if m.touches(&g.covered) {
		m.addTo(&g.twice)
	}
	m.addTo(&g.covered)
}

// begin notes that a mapping's command has run.
func (l *mappingList) begin(m *Mapping) {
	l.mu.Lock()
	defer l.mu.Unlock()
	m.inEffect = true
}

// end lets new mappings overlap m, and reports whether that was still open.
func (l *mappingList) end(m *Mapping) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if m.ended {
		return false
	}
	m.ended = true
	m.mapCount.Add(-1)
	if g := l.group(m.how); !m.touches(&g.twice) {
		m.removeFrom(&g.covered)
	}
	return true
}

func (l *mappingList) remove(m *Mapping) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.group(m.how).list.Remove(m.entry)
}

// forbidding returns a mapping that is in effect and forbids a use of an object, or nil.
func (l *mappingList) forbidding(o *object, how direction) *Mapping {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, g := range l.against(how) {
		for m := range g.all() {
			if m.inEffect && m.sharesStorage(o) {
				return m
			}
		}
	}
	return nil
}
