// Package suite generates the conformance suite over all that a device reports.
//
// An id reads op/type/order/channel_type/variant. A case depends only on its id, the seed and the
// device's limits, so any part of the suite can be made without the rest, and the default suite is
// a part of the thorough one.
//
// A variant isolates one thing where it can. Layer ties, padded pitches and special values each
// have cases of their own, so that a fault in one of them does not blur the diagnosis of the others.
package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
)

// DefaultSeed is the seed of a run that names none.
const DefaultSeed = 1

// Options says which suite to make, and which part of it.
type Options struct {
	Seed     uint64 `json:"seed"`
	Thorough bool   `json:"thorough"`
	Selection
}

// The depths.
const (
	DepthDefault  = "default"
	DepthThorough = "thorough"
)

// Depth names the suite's depth.
func (o Options) Depth() string {
	if o.Thorough {
		return DepthThorough
	}
	return DepthDefault
}

// ParseDepth reports whether the name is that of the thorough depth.
func ParseDepth(name string) (thorough bool, err error) {
	thorough = strings.EqualFold(name, DepthThorough)
	if !thorough && !strings.EqualFold(name, DepthDefault) {
		return false, fmt.Errorf("unknown depth %s; the depths are %s and %s", text.Quote(name), DepthDefault, DepthThorough)
	}
	return thorough, nil
}

// Plan is a list of cases that are not yet generated.
type Plan struct {
	Options
	// Digest identifies the ids that the patterns match, in all shards together.
	Digest string `json:"digest"`
	// Revision is 0 in what was stored of the first.
	Revision int    `json:"revision,omitempty"`
	Specs    []Spec `json:"-"`
}

// Spec names one case, and can generate it.
type Spec struct {
	ID    string
	op    cases.Op
	on    *subject
	seed  uint64
	round int
	build func(*maker)
}

// Case generates the case.
func (s Spec) Case() *cases.Case {
	digest := sha256.Sum256([]byte(s.ID))
	source := rand.NewPCG(binary.LittleEndian.Uint64(digest[:])^s.seed*0x9E3779B97F4A7C15, binary.LittleEndian.Uint64(digest[8:])+s.seed)
	m := &maker{Case: &cases.Case{ID: s.ID, Op: s.op}, on: s.on, rand: rand.New(source), round: s.round}
	s.build(m)
	return m.Case
}

// New lists the cases for a device. A pattern that matches none is an error.
func New(device cases.Device, o Options) (*Plan, error) {
	l := newLister(device, o)
	for _, t := range image.Types() {
		l.formatLists(t)
	}
	// Errors come last: a driver that misses one may damage its own memory.
	subjects := l.subjects()
	for _, family := range []func(*subject){l.reads, l.writes, l.commands, l.queries, l.features, l.errors, l.featureErrors} {
		for _, s := range subjects {
			family(s)
		}
	}
	return l.finish()
}

// OfIDs selects among cases that are already recorded. The plan's specs cannot generate them.
func OfIDs(ids []string, o Options) (*Plan, error) {
	l := newLister(cases.Device{}, o)
	for _, id := range ids {
		l.list(Spec{ID: id})
	}
	return l.finish()
}

func newLister(device cases.Device, o Options) *lister {
	return &lister{device: device, plan: &Plan{Options: o, Revision: Revision}, unmatched: NewUnmatched(o.Patterns)}
}

func (l *lister) finish() (*Plan, error) {
	digest := sha256.Sum256([]byte(strings.Join(l.matched, "\n")))
	l.plan.Digest = hex.EncodeToString(digest[:8])
	return l.plan, l.unmatched.Err()
}

// subject is an image type with a format that the device lists for it.
type subject struct {
	image.Type
	format formats.Format
	codec  *formats.Codec
	limits device.Limits
	// alignment gives what the pitches must be multiples of over a buffer, for a kernel access.
	alignment func(access device.Flags) cases.Alignment
	// reads and writes say what a kernel may do, and both that one kernel may do the two.
	reads, writes, both bool
	// core subjects also get the cases that do not depend much on the format.
	core bool
}

// coreFormats cover each class, element sizes from 1 to 16 bytes, and orders with and without alpha.
var coreFormats = []formats.Format{
	plainFormat,
	{Order: formats.RGBA, Type: formats.Float},
	{Order: formats.RGBA, Type: formats.SignedInt16},
	{Order: formats.RGBA, Type: formats.UnsignedInt8},
	{Order: formats.R, Type: formats.UnormInt8},
	{Order: formats.R, Type: formats.Float},
	{Order: formats.RG, Type: formats.HalfFloat},
}

// plainFormat is one that every device with images has.
var plainFormat = formats.Format{Order: formats.RGBA, Type: formats.UnormInt8}

// thoroughRounds is how often the thorough suite draws each random case.
const thoroughRounds = 3

type lister struct {
	device    cases.Device
	plan      *Plan
	matched   []string
	unmatched *Unmatched
}

// subjects lists them in an order of our own, whatever the driver's, and leaves out vendors' formats.
func (l *lister) subjects() []*subject {
	var all []*subject
	for _, t := range image.Types() {
		for _, f := range formats.All() {
			s := &subject{
				Type: t, format: f, limits: l.device.Limits,
				reads: l.lists(t, device.ReadOnly, f), writes: l.lists(t, device.WriteOnly, f), both: l.lists(t, device.KernelReadAndWrite, f),
				core: l.plan.Thorough || slices.Contains(coreFormats, f),
			}
			s.alignment = func(access device.Flags) cases.Alignment { return l.device.Alignment(t, f, access) }
			s.codec, _ = f.Codec() // The format is legal.
			// Depth and stencil images come only from OpenGL, and kernels take depth images only in 2D.
			usable := f.Order != formats.DepthStencil && (f.Order != formats.Depth || t == image.Type2D || t == image.Type2DArray)
			if usable && (s.reads || s.writes) {
				all = append(all, s)
			}
		}
	}
	return all
}

func (l *lister) lists(t image.Type, access device.Flags, f formats.Format) bool {
	return slices.Contains(l.device.Formats[device.Use{Type: t, Access: access}], f)
}

// add lists a random case, which the thorough suite draws again with other sizes and more accesses.
func (l *lister) add(op cases.Op, s *subject, variant string, build func(*maker)) {
	l.once(op, s, variant, build)
	for round := 1; l.plan.Thorough && round < thoroughRounds; round++ {
		l.list(Spec{ID: fmt.Sprintf("%s-%d", s.id(op, variant), round+1), op: op, on: s, round: round, build: build})
	}
}

// once lists a case that a second draw would add nothing to.
func (l *lister) once(op cases.Op, s *subject, variant string, build func(*maker)) {
	l.list(Spec{ID: s.id(op, variant), op: op, on: s, build: build})
}

func (l *lister) list(spec Spec) {
	l.unmatched.See(spec.ID)
	if !l.plan.matches(spec.ID) {
		return
	}
	l.matched = append(l.matched, spec.ID)
	if l.plan.Shard.holds(spec.ID) {
		spec.seed = l.plan.Seed
		l.plan.Specs = append(l.plan.Specs, spec)
	}
}

func (s *subject) id(op cases.Op, variant string) string {
	return strings.Join([]string{string(op), s.Short(), s.format.String(), variant}, "/")
}

// hasCommands reports whether OpenCL's host commands apply. CUDA has others, and OpenCL no cubes.
func (l *lister) hasCommands(t image.Type) bool { return l.device.API != "cuda" && !t.IsCube() }

func (l *lister) hasMips(s *subject) bool {
	return l.device.Mipmaps && s.Type != image.Type1DBuffer && s.format.Order != formats.Depth && s.group() == 1
}

func (l *lister) overBuffer(s *subject) bool {
	return l.device.FromBuffer && s.Type == image.Type2D && s.group() == 1
}

// group is the number of pixels that share bytes, which widths and origins must be multiples of.
func (s *subject) group() int {
	pixels, _ := s.codec.Group()
	return pixels
}

// hasRows reports whether the type has a pitch that matters.
func (s *subject) hasRows() bool { return s.Type != image.Type1D && s.Type != image.Type1DBuffer }

func (s *subject) hasSlices() bool { return s.Type == image.Type3D || s.IsArray() || s.IsCube() }
