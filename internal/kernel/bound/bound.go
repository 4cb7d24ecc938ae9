// Package bound rewrites a kernel so that it also computes how far a correct device's results may lie
// from its own.
//
// Each float gets a radius, which grows by each freedom that OpenCL grants. A radius that is infinite
// or NaN is no bound. Where a radius leaves the outcome of a comparison or a rounding open, the
// work-item counts a decision and goes the reference's way, so the radii hold for devices that go that
// way too. A probe can send it the other way.
//
// The rewritten kernel is plain IR, and runs as fast as any other. It leaves what it found in planes,
// which are buffers that follow the kernel's own parameters.
package bound

import (
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/sampler"
)

// Launch is what a kernel is rewritten for.
type Launch struct {
	// Kernel has been simplified, but none of its inexact operations folded.
	Kernel *ir.Kernel
	// Size, Group and Offset are the range, with 1, 1 and 0 in the dimensions past Dims.
	Dims                int
	Size, Group, Offset [3]int
	Args                []Arg
	// Sampler returns the sampler of a read that has one.
	Sampler func(*ir.ImageCall) sampler.Sampler
	Filter  Filter
	// Tiny is set if some input may be a float below [TinyFloat] that is not 0, and NonFinite if one
	// may be infinite or NaN. The care that those need is spared without them.
	Tiny, NonFinite bool
}

// TinyFloat is the magnitude below which the difference of two floats may be denormal.
const TinyFloat = 0x1p-100

// Arg is what the bounds need to know of an argument.
type Arg struct {
	// Same is the first parameter that is given this very buffer or image, and else the argument's own.
	Same int
	// Bytes is the size of a buffer or of local memory.
	Bytes  int
	Layout *image.Layout
}

// Filter is what a sampler may be off by, where OpenCL sets no bound.
type Filter struct {
	// Position is in texels. A normalized coordinate may also be off by Extent, a share of the axis.
	Position, Extent float64
	// Weight is how far each tap's weight may be off.
	Weight float64
}

// Program is a rewritten kernel.
type Program struct {
	Kernel *ir.Kernel
	Planes []Plane
	// Outputs has an entry for each buffer or image that the kernel may write, by [Arg.Same].
	Outputs map[int]*Output
	// Notes are the places that planes name by their index. The first is unused.
	Notes []Note
	// Cooperative is set if a work-item cannot be run without its group.
	Cooperative bool
}

// Output says how a buffer or an image is written. A cell is a texel, or Cell bytes of a buffer.
type Output struct {
	Cell, Cells int
	// Components lists those of a color that an image stores.
	Components []int
	// Read is set if the kernel reads it too.
	Read bool
	// Scattered is set if where the kernel writes may depend on a decision.
	Scattered bool
	// Atomic is the note of an atomic operation on it, or 0. Step is the most that one work-item's
	// atomics can add or take away, or 0 if that is not known.
	Atomic int
	Step   uint64
	// Plain is set if something other than atomics stores there, as in a list that starts with its count.
	Plain bool
}

// A Plane is a parameter that was added. It starts as zeros.
type Plane struct {
	Role Role
	// Of is the argument that the plane belongs to, if any.
	Of    int
	Bytes int
	Local bool
}

// Role says what a plane holds.
type Role uint8

// The roles.
const (
	// Radii lie as a buffer's values do, each with its value's type. An image has 32 bits for each of
	// a cell's Components. An integer lies between its entry in Centers, and that plus its radius.
	Radii Role = iota
	// Centers has an image's colors as they were written. Of a buffer it has only the integers whose
	// radius is not 0.
	Centers
	// Writers has 32 bits for each cell: one more than the linear id of the last work-item to write it.
	Writers
	// Stores has 16 bits for each cell: the note of that write. Only a value's first cell has one.
	Stores
	// Records has a [Record] for each work-item, by its linear id.
	Records
	// Groups has 32 bits for each work-group of a Cooperative kernel: the note of a decision that came
	// before a barrier, and so bears on all its work-items, or 0.
	Groups
	// Items lists the linear ids of the work-items that a probe runs, in 32 bits each. The probe's
	// range has one dimension, and its groups are the kernel's if that is Cooperative.
	Items
	// Steering holds a probe's [Steer].
	Steering
)

// Steer is three words that control a probe.
type Steer struct {
	// Flips has bit i set if each work-item's decision i is to go the other way.
	Flips uint32
	// Freedoms up to this [Reason] are granted. If Only is not 0, that very reason is granted at
	// the note Only alone.
	Freedoms, Only uint32
}

// A Record tells of a work-item's decisions.
type Record uint32

// Countless is the count of a work-item that has more outcomes than can be tried.
const Countless = 1<<countBits - 1

const countBits = 8

// Hopeless returns the record of a work-item whose decisions are countless.
func Hopeless(note int) Record { return Record(note<<countBits | Countless) }

// Count returns the number of decisions.
func (r Record) Count() int { return int(r & Countless) }

// Note returns the note of the last decision, in a probe of the last that was flipped; or else that of
// an operation whose radius has no bound.
func (r Record) Note() int { return int(r >> countBits) }

// A Note is a line of the source, and what happens there.
type Note struct {
	Reason Reason
	// Name is that of the function, if one is called.
	Name string
	// Elem is what a Store stores in a buffer.
	Elem ir.Elem
	File string
	Line int
}

// Reason is a freedom of the device's, a kind of decision, or a store.
type Reason uint8

// The freedoms, from the mildest, and then the other reasons.
const (
	Contraction Reason = iota + 1
	Conversion
	Division
	Function
	FilterRounding
	Denormal
	HalfRounding
	Reassociation
	Native
	FilterWeights

	Comparison
	Rounding
	NearestTexel
	Domain
	OutOfRange
	Reinterpretation
	AtomicOrder
	UndefinedRead
	LevelOfDetail
	Unbounded

	Store
	// Padding is the fourth element of a vector of three that was stored.
	Padding
)

// LastFreedom is the last of the reasons that are freedoms.
const LastFreedom = FilterWeights

// Survey rewrites the kernel to run over its own range, the reference's way.
func Survey(l Launch) *Program { return rewrite(l, false) }

// Probe rewrites the kernel to run some work-items again, as it is steered. Its notes are the survey's,
// and so are its planes, but for Items and Steering at the end.
func Probe(l Launch) *Program { return rewrite(l, true) }
