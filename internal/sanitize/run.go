// Package sanitize finds what OpenCL leaves undefined in a kernel: it has the rules, the shadow
// memory and the race model, for Go kernels and for OpenCL C.
//
// A [Run] is one launch, and each of its workers has a [Checker], which is told of every access: a
// site, the work-items and the operands. Findings and results do not depend on the workers, by one
// of two means:
//
//   - A Go kernel cannot be run twice, so its writes wait in a [Journal], which takes them in the
//     order of the work-items. See [Lane].
//   - OpenCL C writes to memory at once. If two work-groups turn out to race, the run is rolled back
//     and repeated by one worker. See [Block].
package sanitize

import (
	"sync"
	"sync/atomic"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/clc/ir"
)

// Range is the work-items of a run. They are numbered from 0, group by group. Among the groups and
// within each, X runs fastest.
type Range struct {
	Dims int
	// In a dimension that the range lacks, Size and Group are 1 and Offset is 0. Group divides Size.
	Size, Group, Offset [3]int
}

// GroupItems returns the number of work-items in a group.
func (r *Range) GroupItems() int { return r.Group[0] * r.Group[1] * r.Group[2] }

// Groups returns the number of work-groups.
func (r *Range) Groups() int64 {
	return int64(r.Size[0]/r.Group[0]) * int64(r.Size[1]/r.Group[1]) * int64(r.Size[2]/r.Group[2])
}

// Pos returns a work-item's global id.
func (r *Range) Pos(item int64) (pos [3]int) {
	group, local := item/int64(r.GroupItems()), int(item%int64(r.GroupItems()))
	for d, n := range r.Group {
		groups := int64(r.Size[d] / n)
		pos[d] = r.Offset[d] + int(group%groups)*n + local%n
		group, local = group/groups, local/n
	}
	return pos
}

func (r *Range) describe(item int64) string {
	pos := r.Pos(item)
	return "work-item " + image.Point{X: pos[0], Y: pos[1], Z: pos[2]}.String()
}

// Config is what a run must know of its device and its front end.
type Config struct {
	Range Range
	// Profile names the profile, and Extensions lists what it has.
	Profile    string
	Extensions []string
	// Finds reports whether a rule is on.
	Finds  func(Rule) bool
	Locate func(Site) Place
	// Handoff is set if the kernel has both atomics and fences on global memory. With those it may
	// pass data safely between groups, in ways that the race model cannot follow.
	Handoff bool
}

// Run is the sanitizer's state for one launch.
type Run struct {
	Config
	// tentative is set while several workers write to memory, and void once two of their groups have raced.
	tentative bool
	void      atomic.Bool

	mu       sync.Mutex
	checkers []*Checker
	shadows  []*shadow
}

// NewRun starts a run.
func NewRun(c Config) *Run { return &Run{Config: c} }

// Speculate calls attempt, in which several workers run blocks at once. It reports whether that
// stands. If not, memory and the run are as they were before, and one worker must run all blocks.
func (r *Run) Speculate(attempt func()) (stands bool) {
	r.tentative = true
	attempt()
	r.tentative = false
	if !r.void.Swap(false) {
		return true
	}
	for _, s := range r.shadows {
		s.end(restore)
	}
	r.checkers, r.shadows = nil, nil
	return false
}

// shadowOf returns the shadow of a buffer or an image, which is made at its first use.
func (r *Run) shadowOf(o *Object) *shadow {
	r.mu.Lock()
	defer r.mu.Unlock()
	if o.shadow == nil {
		o.shadow = newShadow(o, o.units)
		o.shadow.shared = r.tentative
		// Blank memory holds zeros, so there is nothing to save.
		o.shadow.saves = r.tentative && !o.Blanks.Full()
		r.shadows = append(r.shadows, o.shadow)
	}
	return o.shadow
}

// Bind makes the checker's binding of an object, of which the caller fills in the rest.
func (c *Checker) Bind(o *Object) *Binding {
	o.prepared.Do(func() {
		o.geometry = geometryOf(o)
		o.finite = sync.OnceValue(o.scanFinite)
	})
	b := &Binding{Object: o}
	if o.Space == ir.Global {
		c.bindings = append(c.bindings, b)
	}
	return b
}
