package device

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/climage/climage/internal/sanitize/callsite"
)

// tally counts the accesses that break each rule, on each object, at each call.
type tally map[tallyKey]*tallied

type tallyKey struct {
	rule   Rule
	object *object
	pc     uintptr
}

type tallied struct {
	usage
	rule   Rule
	detail string
}

// add takes the accesses of one key in their order.
func (t tally) add(rule Rule, a *access, detail func() string) {
	key := tallyKey{rule, a.on.object, a.pc}
	entry := t[key]
	if entry == nil {
		entry = &tallied{usage{first: *a}, rule, detail()}
		t[key] = entry
	}
	entry.count++
}

func (a *access) compare(other *access) int {
	return cmp.Or(cmp.Compare(a.item, other.item), cmp.Compare(a.step, other.step))
}

func (a *access) place() place {
	file, line := callsite.Line(a.pc)
	return place{file, line}
}

func (u usage) join(other usage) usage {
	if u.count == 0 || other.count != 0 && other.first.compare(&u.first) < 0 {
		u.first = other.first
	}
	u.count += other.count
	return u
}

// conclude ends a sanitized run whose work-items are all done.
func (r *run) conclude(workers []*Item) error {
	for _, s := range r.journal.shadows {
		s.apply()
	}
	used := usedObjects(workers)
	var found []*tallied
	for i, u := range used {
		found = u.checkAlone(found)
		for _, earlier := range used[:i] {
			found = u.checkBeside(found, earlier)
		}
		if u.of[written].count > 0 && u.writable {
			u.outdateOthers()
		}
	}
	found = slices.AppendSeq(found, maps.Values(r.journal.found))
	for _, it := range workers {
		found = slices.AppendSeq(found, maps.Values(it.check.found))
	}
	return r.report(found)
}

// used is all that a run did with one object.
type used struct {
	*binding
	of  [useKinds]usage
	all usage
}

// usedObjects lists them in the order of their first use.
func usedObjects(workers []*Item) []*used {
	objects := map[*object]*used{}
	for _, it := range workers {
		for _, b := range it.bindings {
			for kind, u := range b.uses {
				if u.count == 0 {
					continue
				}
				o := cmp.Or(objects[b.object], new(used))
				o.of[kind], o.all = o.of[kind].join(u), o.all.join(u)
				o.binding, objects[b.object] = o.all.first.on, o
			}
		}
	}
	return slices.SortedFunc(maps.Values(objects), func(a, b *used) int { return a.all.first.compare(&b.all.first) })
}

// clash adds a finding if the run did both of two things that do not go together. It is the later one's.
func clash(found []*tallied, rule Rule, a, b usage, why string) []*tallied {
	if a.count == 0 || b.count == 0 {
		return found
	}
	if a.first.compare(&b.first) > 0 {
		a, b = b, a
	}
	other := "it"
	if a.first.on.object != b.first.on.object {
		other = "(" + a.first.on.label() + ")"
	}
	return append(found, &tallied{b, rule, fmt.Sprintf("%s at %v uses %s too, and %s", a.first.call.name, a.first.place(), other, why)})
}

func (u *used) checkAlone(found []*tallied) []*tallied {
	normalized, unnormalized := u.of[sampledNormalized], u.of[sampledUnnormalized]
	found = clash(found, RuleMixedSamplers, normalized, unnormalized, "one sampler is normalized while the other is not")
	if !u.readable || !u.writable {
		return found // The flags forbid one of the two, which is the finding.
	}
	found = clash(found, RuleSampledWrite, normalized.join(unnormalized), u.of[written], "a kernel that writes an image must read it with no sampler")
	if d := u.device; u.pixels != nil && d.lists(u.desc, forWriting) && !d.lists(u.desc, KernelReadAndWrite) {
		found = clash(found, RuleUnsupported, u.of[fetched], u.of[written], u.unlisted("both read and write"))
	}
	return found
}

func (u *used) checkBeside(found []*tallied, other *used) []*tallied {
	const shared = "the two share their storage"
	switch {
	case u.sharesHost(other.object):
		return clash(found, RuleHostOverlap, u.all, other.all, "the host memory of the two overlaps")
	case u.store != other.store:
		return found
	case u.of[written].count > 0:
		return clash(found, RuleAlias, u.of[written], other.all, shared)
	}
	return clash(found, RuleAlias, u.all, other.of[written], shared)
}

// report merges what the workers found at each line, in an order that does not depend on them.
func (r *run) report(found []*tallied) error {
	found = slices.DeleteFunc(found, func(t *tallied) bool { return !r.device.finds(t.rule) })
	if len(found) == 0 {
		return nil
	}
	slices.SortFunc(found, func(a, b *tallied) int {
		return cmp.Or(a.first.compare(&b.first), cmp.Compare(a.rule, b.rule), cmp.Compare(a.detail, b.detail))
	})
	type line struct {
		rule   Rule
		object *object
		place
	}
	report, index := new(Report), map[line]int{}
	for _, t := range found {
		key := line{t.rule, t.first.on.object, t.first.place()}
		if _, seen := index[key]; !seen {
			index[key] = len(report.Findings)
			report.Findings = append(report.Findings, r.finding(t, key.place))
		}
		report.Findings[index[key]].Count += t.count
	}
	return report
}

func (r *run) finding(t *tallied, at place) Finding {
	a := &t.first
	f := Finding{Rule: t.rule, Object: a.on.memory, Call: a.call.name, File: at.file, Line: at.line, Item: new(r.pos(a.item)), Detail: t.detail}
	switch imageType := a.on.desc.Type; {
	case a.on.pixels == nil:
		f.Coords = []float64{float64(a.pos.X)}
	case a.call.coords == integerCoords:
		f.Coords = intCoords(a.pos, imageType)
	case a.call.coords == floatCoords:
		for _, v := range a.coord[:imageType.Coords()] {
			f.Coords = append(f.Coords, float64(v))
		}
	}
	if t.rule == RuleReleased {
		f.code = ErrInvalidMemObject
	}
	return f
}
