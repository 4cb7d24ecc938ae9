package sanitize

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// tally counts the accesses that break each rule, on each object, at each site.
type tally struct {
	entries map[tallyKey]*tallied
	// last spares a look-up for each lane of a column.
	lastKey tallyKey
	last    *tallied
}

type tallyKey struct {
	rule   Rule
	object *Object
	site   Site
}

type tallied struct {
	usage
	rule   Rule
	detail string
}

func (a *access) object() *Object {
	if a.on == nil {
		return nil
	}
	return a.on.Object
}

// add counts n accesses, of which a is the first.
func (t *tally) add(rule Rule, a *access, n int, detail func() string) {
	key := tallyKey{rule, a.object(), a.site}
	if key != t.lastKey {
		t.lastKey, t.last = key, t.entries[key]
	}
	if t.last == nil {
		t.last = &tallied{rule: rule}
		t.entries[key] = t.last
	}
	if t.last.count == 0 || a.item < t.last.first.item {
		t.last.first, t.last.detail = *a, detail()
	}
	t.last.count += int64(n)
}

func (a *access) compare(other *access) int {
	return cmp.Or(cmp.Compare(a.item, other.item), cmp.Compare(a.step, other.step))
}

func (u usage) join(other usage) usage {
	if u.count == 0 || other.count != 0 && other.first.compare(&u.first) < 0 {
		u.first = other.first
	}
	u.count += other.count
	return u
}

// Finish ends a run of blocks. The findings are in the order of the first work-item to meet each.
func (r *Run) Finish() []Finding { return r.finish(keep) }

func (r *Run) finish(how ending) []Finding {
	for _, s := range r.shadows {
		s.end(how)
	}
	c := conclusion{Run: r}
	used := r.usedObjects()
	for i, u := range used {
		c.checkAlone(u)
		for _, earlier := range used[:i] {
			c.checkPair(u, earlier)
		}
		if u.of[written].count > 0 && u.Written && u.Wrote != nil {
			u.Wrote()
		}
	}
	for _, checker := range r.checkers {
		c.found = slices.AppendSeq(c.found, maps.Values(checker.found.entries))
	}
	return c.findings()
}

// used is all that a run did with one object under one name.
type used struct {
	*Binding
	of  [useKinds]usage
	all usage
}

func (u *used) sampled() usage { return u.of[sampledNormalized].join(u.of[sampledUnnormalized]) }

// usedObjects lists them in the order of their first use.
func (r *Run) usedObjects() []*used {
	type named struct {
		object *Object
		name   string
	}
	objects := map[named]*used{}
	for _, c := range r.checkers {
		for _, b := range c.bindings {
			for kind, u := range b.uses {
				if u.count == 0 {
					continue
				}
				key := named{b.Object, b.Name}
				o := cmp.Or(objects[key], new(used))
				o.of[kind], o.all = o.of[kind].join(u), o.all.join(u)
				o.Binding, objects[key] = o.all.first.on, o
			}
		}
	}
	return slices.SortedFunc(maps.Values(objects), func(a, b *used) int { return a.all.first.compare(&b.all.first) })
}

// conclusion holds the rules that take a whole run to break.
type conclusion struct {
	*Run
	found []*tallied
}

// clash adds a finding if the run did both of two things that do not go together. It is the later one's.
func (c *conclusion) clash(rule Rule, a, b usage, why string) {
	if a.count == 0 || b.count == 0 {
		return
	}
	if a.first.compare(&b.first) > 0 {
		a, b = b, a
	}
	other := "it"
	switch on := a.first.on; {
	case on.Name != b.first.on.Name:
		other = on.Name
	case on.Object != b.first.on.Object:
		other = "(" + on.Label() + ")"
	}
	detail := fmt.Sprintf("%s at %v uses %s too, and %s", a.first.call.Name, c.Locate(a.first.site), other, why)
	c.found = append(c.found, &tallied{b, rule, detail})
}

func (c *conclusion) checkAlone(u *used) {
	c.clash(MixedSamplers, u.of[sampledNormalized], u.of[sampledUnnormalized], "one sampler is normalized while the other is not")
	if !u.Readable || !u.Writable {
		return // The flags forbid one of the two, which is the finding.
	}
	c.clash(SampledWrite, u.sampled(), u.of[written], "a kernel that writes an image must read it with no sampler")
	if u.Unlisted != "" {
		c.clash(Unsupported, u.of[fetched], u.of[written], u.Unlisted)
	}
}

func (c *conclusion) checkPair(a, b *used) {
	if a.of[written].count == 0 {
		a, b = b, a
	}
	switch {
	case a.Object == b.Object:
		why := fmt.Sprintf("one image is passed as both %s, which is written, and %s, which is read", a.Name, b.Name)
		c.clash(SampledWrite, a.of[written], b.sampled().join(b.of[fetched]), why)
	case a.SharesHost(b.Object):
		c.clash(HostOverlap, a.all, b.all, "the host memory of the two overlaps")
	case a.SharesStorage(b.Object):
		c.clash(Alias, a.of[written], b.all, "the two share their storage")
	}
}

// findings merges what the workers found at each line, in an order that does not depend on them.
func (c *conclusion) findings() (all []Finding) {
	found := slices.DeleteFunc(c.found, func(t *tallied) bool { return !c.Finds(t.rule) })
	slices.SortFunc(found, func(a, b *tallied) int {
		return cmp.Or(a.first.compare(&b.first), cmp.Compare(a.rule, b.rule), cmp.Compare(a.detail, b.detail))
	})
	type line struct {
		rule   Rule
		object *Object
		file   string
		number int
	}
	index := map[line]int{}
	for _, t := range found {
		at := c.Locate(t.first.site)
		key := line{t.rule, t.first.object(), at.File, at.Line}
		if _, seen := index[key]; !seen {
			index[key] = len(all)
			a := &t.first
			all = append(all, Finding{
				Rule: t.rule, On: a.on, Call: a.call.Name, Place: at, Item: c.Range.Pos(a.item), Coords: a.coords(), Detail: t.detail,
			})
		}
		all[index[key]].Count += t.count
	}
	return all
}

func (a *access) coords() (coords []float64) {
	switch {
	case a.on == nil || a.call.Coords == NoCoords:
		return nil
	case a.on.Pixels == nil:
		return []float64{float64(a.pos[0])}
	case a.call.Coords == IntegerCoordinates:
		return IntCoords(a.pos, a.on.desc.Type)
	}
	for _, v := range a.coord[:a.on.desc.Type.Coords()] {
		coords = append(coords, float64(v))
	}
	return coords
}
