// Package survey measures how many of a real H100's bits its profile predicts. It makes seeded
// cases for every class of read and write, and counts the matches in each. The command in the
// folder below runs it on a GPU.
package survey

import (
	"fmt"
	"hash/fnv"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// Kind is a group of cases, and the start of their ids.
type Kind string

// The kinds.
const (
	Formats Kind = "formats" // every format, image type and sampler, on small images
	Dense   Kind = "dense"   // many accesses that strain one stage: wide exponents, ties
	Sizes   Kind = "sizes"   // large and odd extents, pitches, and samplers in source
	Plain   Kind = "plain"   // the cases of Formats and Sizes, through CUDA
	Cubes   Kind = "cubes"   // cubes and cube arrays
	Mipmaps Kind = "mipmaps" // levels of detail, explicit and from gradients
)

// Kinds lists the kinds.
func Kinds() []Kind { return []Kind{Formats, Dense, Sizes, Plain, Cubes, Mipmaps} }

// API names the driver that can run the kind: "opencl" or "cuda".
func (k Kind) API() string {
	if k == Plain || k == Cubes || k == Mipmaps {
		return "cuda"
	}
	return "opencl"
}

// Plan picks a survey's cases.
type Plan struct {
	Seed uint64
	// Small keeps only enough cases to hold each class once, each with a few accesses and with
	// values that a case file can hold.
	Small bool
}

// Cases yields the cases of one kind that a device can run.
func (p Plan) Cases(kind Kind, on *cases.Device) iter.Seq[*cases.Case] {
	specs := map[Kind]func(*source) []spec{
		Formats: formatSpecs, Dense: denseSpecs, Sizes: sizeSpecs, Plain: plainSpecs, Cubes: cubeSpecs, Mipmaps: mipmapSpecs,
	}[kind](p.source(string(kind)))
	specs = slices.DeleteFunc(specs, func(s spec) bool {
		access := device.ReadOnly
		if s.op == cases.OpWrite {
			access = device.WriteOnly
		}
		return on.Lacks(s.image, access) != ""
	})
	if p.Small {
		specs = p.cover(specs)
	}
	return func(yield func(*cases.Case) bool) {
		for i, s := range specs {
			id := fmt.Sprintf("%s/%s/%s/%v/%s/%d", kind, s.op, s.image.Type.Short(), s.image.Format, s.access, i)
			if !yield(p.source(id).build(id, s)) {
				return
			}
		}
	}
}

// access is the form of a case's reads or writes.
type access string

const (
	byCoords    access = "coords"
	byInts      access = "ints"
	samplerless access = "samplerless"
	byLevel     access = "level"
	byGradients access = "gradients"
)

// spec is a case before its random parts are drawn.
type spec struct {
	op      cases.Op
	access  access
	image   image.Descriptor
	sampler sampler.Sampler
	spread  spread
	count   int
	// inSource declares the sampler in the kernel's source.
	inSource bool
	// classes names what the case stands for. A small survey holds each name at least once.
	classes []string
}

func class(parts ...any) string { return strings.TrimSpace(fmt.Sprintln(parts...)) }

// cover returns a random few of the specs that have every class between them.
func (p Plan) cover(specs []spec) (chosen []spec) {
	held := map[string]bool{}
	for _, i := range p.source("cover").Perm(len(specs)) {
		needed := false
		for _, name := range specs[i].classes {
			needed = needed || !held[name]
			held[name] = true
		}
		if needed {
			chosen = append(chosen, specs[i])
		}
	}
	return chosen
}

func (p Plan) source(name string) *source {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // A hash takes any bytes.
	return &source{rand.New(rand.NewPCG(p.Seed, hash.Sum64())), p.Small}
}

var (
	filters = []sampler.Filter{sampler.Nearest, sampler.Linear}
	modes   = []sampler.Addressing{sampler.ClampToEdge, sampler.Clamp, sampler.Repeat, sampler.MirroredRepeat}

	// sampled lists OpenCL's image types that take a sampler.
	sampled = []image.Type{image.Type1D, image.Type1DArray, image.Type2D, image.Type2DArray, image.Type3D}

	// blended holds a format for each way in which the texture unit blends.
	blended = []formats.Format{
		rgba(formats.UnormInt8), rgba(formats.SnormInt8), rgba(formats.UnormInt16), rgba(formats.SnormInt16),
		rgba(formats.HalfFloat), rgba(formats.Float), {Order: formats.SRGBA, Type: formats.UnormInt8},
		{Order: formats.BGRA, Type: formats.SnormInt8}, // OpenCL lists this type in no order that CUDA has.
	}
)

func rgba(t formats.ChannelType) formats.Format { return formats.Format{Order: formats.RGBA, Type: t} }

// typeName is the channel type, but that sRGB counts as one of its own.
func typeName(f formats.Format) string {
	if f.Order == formats.SRGBA {
		return "sRGB"
	}
	return f.Type.String()
}
