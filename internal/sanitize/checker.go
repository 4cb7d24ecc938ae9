package sanitize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/sampler"
)

// Call describes a built-in or an operation.
type Call struct {
	Name string
	// Class is that of an image built-in, and Half is set if its colors are half floats.
	Class  formats.Class
	Half   bool
	Coords CoordKind
	// Needs is the extension that brings the built-in, or "".
	Needs string
}

// CoordKind says what a finding shows as a call's coordinates.
type CoordKind uint8

// The kinds of coordinates.
const (
	NoCoords CoordKind = iota
	IntegerCoordinates
	FloatCoordinates
)

// Checker holds the rules that a single access shows, for one worker. It is a part of a [Lane] or a [Block].
type Checker struct {
	run *Run
	// now is the access being checked.
	now      access
	found    tally
	bindings []*Binding
	taps     []sampler.Tap
}

func (c *Checker) join(r *Run) {
	c.run, c.found = r, tally{entries: map[tallyKey]*tallied{}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.checkers = append(r.checkers, c)
}

// access is one work-item's part in a call.
type access struct {
	// item and step order the accesses of a run.
	item, step int64
	site       Site
	call       *Call
	on         *Binding
	pos        [3]int
	coord      sampler.Coord
}

// Start begins a call. The binding is nil if it uses no memory.
func (c *Checker) Start(call *Call, on *Binding, site Site) {
	c.now.step++
	c.now.call, c.now.on, c.now.site = call, on, site
}

// flag notes that the current access breaks a rule. detail is called only if the finding shows it.
func (c *Checker) flag(rule Rule, detail func() string) { c.found.add(rule, &c.now, 1, detail) }

// flagAll is flag for n work-items, of which the current one is the first.
func (c *Checker) flagAll(rule Rule, n int, detail func() string) {
	c.found.add(rule, &c.now, n, detail)
}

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

// CheckLive finds the use of a released handle.
func (c *Checker) CheckLive() {
	if c.now.on.Released {
		c.flag(Released, func() string { return "the object was released" })
	}
}

// use checks what n accesses must obey, whatever their coordinates.
func (c *Checker) use(kind useKind, n int) {
	b, call := c.now.on, c.now.call
	u := &b.uses[kind]
	if u.count == 0 {
		u.first = c.now
	}
	u.count += int64(n)
	c.CheckLive()
	faults := b.ReadFaults
	if kind == written {
		faults = b.WriteFaults
	}
	for _, f := range faults {
		c.flagAll(f.Rule, n, func() string { return f.Detail })
	}
	switch {
	case call.Class != b.class:
		c.flagAll(Class, n, func() string {
			suffix := b.class.String()
			if b.Name == "" {
				suffix = strings.ToUpper(suffix)
			}
			return fmt.Sprintf("%v takes the built-ins that end in %s", b.desc.Format.Type, suffix)
		})
	case call.Half && kind != written && b.desc.Format.Type == formats.Float:
		c.flagAll(Class, n, func() string { return "FLOAT cannot be read as half floats" })
	}
	if call.Needs != "" && !slices.Contains(c.run.Extensions, call.Needs) {
		c.flagAll(Unsupported, n, func() string { return fmt.Sprintf("profile %q lacks %s", c.run.Profile, call.Needs) })
	}
}

// useTexel is use for accesses that name a texel or an element.
func (c *Checker) useTexel(kind Kind, n int) {
	if kind == Read {
		c.use(fetched, n)
	} else {
		c.use(written, n)
	}
}

// outsideRule returns the rule that an access out of range breaks.
func (k Kind) outsideRule() Rule {
	if k == Read {
		return ReadOutside
	}
	return WriteOutside
}

func (c *Checker) flagBlankTexel() {
	c.flag(NeverWritten, func() string { return "nothing had written the texel before this run" })
}
