package sanitize

// ownWrites holds the writes of a Go kernel's current work-item. Most make few, which a short list
// serves best. The older writes of one that makes many move to a shadow of the worker's own.
type ownWrites struct {
	recent []ownWrite
	older  map[*Object]*cursor
	// clock counts the worker's work-items and fences. The work-item began at start, so older
	// writes with an earlier clock are not its own.
	clock, start stamp
	spilled      bool
}

type ownWrite struct {
	object      *Object
	unit, units int
	clock       stamp
	data        element
}

const recentWrites = 32

func (o *ownWrites) reset() {
	o.clock++
	o.recent, o.start, o.spilled = o.recent[:0], o.clock, false
}

func (o *ownWrites) add(e *event) {
	if !e.on.Readable {
		return
	}
	if len(o.recent) == recentWrites {
		o.spill()
	}
	o.recent = append(o.recent, ownWrite{e.on.Object, e.unit, int(e.units), o.clock, e.data})
}

func (o *ownWrites) spill() {
	if o.older == nil {
		o.older = map[*Object]*cursor{}
	}
	for i := range o.recent {
		w := &o.recent[i]
		c := o.older[w.object]
		if c == nil {
			c = &cursor{shadow: newShadow(w.object, w.object.units)}
			o.older[w.object] = c
		}
		for done := 0; done < w.units; {
			p, slot := c.cell(w.unit+done, cellShift(w.unit, w.units))
			p.set(Write, 0, slot, w.clock)
			copy(p.bytes(slot, w.object.unitBytes), w.data[done:])
			done += 1 << p.shift
		}
	}
	o.recent, o.spilled = o.recent[:0], true
}

// find copies what the work-item has written of some units into data. It returns a bit for each
// such unit, and the clock of the last write.
func (o *ownWrites) find(b *Binding, unit, units int, data []byte) (known uint, clock stamp) {
	size := b.unitBytes
	if o.spilled && o.older[b.Object] != nil {
		c := o.older[b.Object]
		for k := range units {
			p, slot := c.find(unit + k)
			if p == nil || p.get(Write, 0, slot) < o.start {
				continue
			}
			within := (unit + k) % (1 << p.shift)
			copy(data[k*size:][:size], p.bytes(slot, size)[within*size:])
			known, clock = known|1<<k, p.get(Write, 0, slot)
		}
	}
	for i := range o.recent {
		w := &o.recent[i]
		lo, hi := max(unit, w.unit), min(unit+units, w.unit+w.units)
		if w.object == b.Object && lo < hi {
			copy(data[(lo-unit)*size:(hi-unit)*size], w.data[(lo-w.unit)*size:])
			known, clock = known|(1<<(hi-lo)-1)<<(lo-unit), w.clock
		}
	}
	return known, clock
}
