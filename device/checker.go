package device

import (
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/sanitize/callsite"
	"github.com/climage/climage/sampler"
)

// checker is one worker's sanitizer. It finds what a single access shows. What takes several
// work-items is left to the [journal], and what takes the whole run to [run.conclude].
type checker struct {
	run   *run
	sites callsite.Cache
	// now is the access being checked.
	now   access
	found tally
	taps  []sampler.Tap

	// events holds the chunk's entries for the journal. The chunk starts at work-item first, and
	// the next is to have chunk work-items.
	events       []event
	first, chunk int64
	flushed      int

	own    ownWrites
	fences int64
}

func newChecker(r *run) *checker { return &checker{run: r, found: tally{}, chunk: 16} }

// access is one call of a built-in.
type access struct {
	// item and step order the accesses of a run.
	item, step int64
	pc         uintptr
	call       *builtin
	on         *binding
	pos        Pos
	coord      sampler.Coord
}

func (c *checker) startItem(first, item int64) {
	c.first, c.now.item, c.now.step = first, item, 0
	c.own.reset()
}

func (c *checker) start(call *builtin, b *binding, pc uintptr) {
	c.now.step++
	c.now.call, c.now.on, c.now.pc = call, b, pc
}

// flag notes that the access breaks a rule. detail is called only the first time.
func (c *checker) flag(rule Rule, detail func() string) { c.found.add(rule, &c.now, detail) }

// useKind is a way to use an object.
type useKind int

const (
	sampledNormalized useKind = iota
	sampledUnnormalized
	fetched
	written
	useKinds
)

// usage is the first of some accesses, and their number.
type usage struct {
	first access
	count int64
}

// watch is what the sanitizer keeps of a binding.
type watch struct {
	released bool
	// faults holds the rules that any read, or any write, breaks.
	readFaults, writeFaults []fault
	// readable and writable say which accesses are carried out.
	readable, writable bool
	uses               [useKinds]usage
	// shadow belongs to the journal.
	shadow *shadow
}

type fault struct {
	rule   Rule
	detail string
}

func (b *binding) startWatch() {
	access, enforced := b.flags.access(), b.device.finds(RuleAccess)
	b.released = b.handle.released.Load()
	b.readable = access != WriteOnly || !enforced
	b.writable = (access != ReadOnly || !enforced) && !b.released
	b.readFaults, b.writeFaults = b.faults(reading), b.faults(writing)
}

func (b *binding) faults(how direction) []fault {
	verb, forbidding, lists := "read", WriteOnly, forReading
	if how == writing {
		verb, forbidding, lists = "write", ReadOnly, forWriting
	}
	faults := []fault{{RuleMapped, b.mappedAgainst(how)}, {RuleHostOverlap, b.outdated()}}
	switch t := b.desc.Type; {
	case b.flags.access() == forbidding:
		faults = append(faults, fault{RuleAccess, fmt.Sprintf("no kernel may %s an object that is %v", verb, b.flags&(kernelAccess|Immutable))})
	case b.pixels == nil:
	case !b.device.lists(b.desc, lists):
		faults = append(faults, fault{RuleUnsupported, b.unlisted(verb)})
	case isDepth(b.desc.Format) && t.Axes() != 2:
		faults = append(faults, fault{RuleUnsupported, fmt.Sprintf("OpenCL C has no %s depth images", t.Short())})
	}
	return slices.DeleteFunc(faults, func(f fault) bool { return f.detail == "" })
}

func (b *binding) unlisted(verb string) string {
	return fmt.Sprintf("profile %q does not list %v for a kernel to %s in a %s image", b.device.profile.Name, b.desc.Format, verb, b.desc.Type.Short())
}

func (c *checker) checkLive() {
	if c.now.on.released {
		c.flag(RuleReleased, func() string { return "the object was released" })
	}
}

// use checks what every access must obey, whatever its coordinates.
func (c *checker) use(kind useKind) {
	b, call := c.now.on, c.now.call
	u := &b.uses[kind]
	if u.count++; u.count == 1 {
		u.first = c.now
	}
	c.checkLive()
	faults := b.readFaults
	if kind == written {
		faults = b.writeFaults
	}
	for _, f := range faults {
		c.flag(f.rule, func() string { return f.detail })
	}
	switch {
	case call.class != b.class:
		c.flag(RuleClass, func() string {
			return fmt.Sprintf("%v takes the built-ins that end in %s", b.desc.Format.Type, strings.ToUpper(b.class.String()))
		})
	case call.half && kind != written && b.desc.Format.Type == formats.Float:
		c.flag(RuleClass, func() string { return "FLOAT cannot be read as half floats" })
	}
	if call.needs != "" && !b.device.has(call.needs) {
		c.flag(RuleUnsupported, func() string { return fmt.Sprintf("profile %q lacks %s", b.device.profile.Name, call.needs) })
	}
}
