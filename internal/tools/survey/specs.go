package survey

import (
	"math/bits"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/sampler"
)

// shape returns a descriptor with the given extents, as many as the type has.
func shape(t image.Type, f formats.Format, width, height, depth int) image.Descriptor {
	d := image.Descriptor{Type: t, Format: f, Width: width}
	if t.Axes() > 1 {
		d.Height = height
	}
	if t.Axes() > 2 {
		d.Depth = depth
	}
	if t.IsCube() {
		d.Height = width
	}
	if t.IsArray() {
		d.ArraySize = depth
	}
	return d
}

// samplers lists every defined sampler for a format.
func samplers(f formats.Format) (all []sampler.Sampler) {
	for _, filter := range filtersOf(f) {
		for _, mode := range append([]sampler.Addressing{sampler.None}, modes...) {
			all = append(all, sampler.Sampler{Normalized: true, Addressing: mode, Filter: filter})
			if mode != sampler.Repeat && mode != sampler.MirroredRepeat {
				all = append(all, sampler.Sampler{Addressing: mode, Filter: filter})
			}
		}
	}
	return all
}

func filtersOf(f formats.Format) []sampler.Filter {
	if f.Class() != formats.ClassFloat {
		return filters[:1]
	}
	return filters
}

// formatSpecs goes through OpenCL's image types and formats.
func formatSpecs(r *source) (specs []spec) {
	for _, t := range image.Types() {
		if t.IsCube() {
			continue
		}
		for _, f := range formats.All() {
			add := func(op cases.Op, a access, s sampler.Sampler, count int) {
				specs = append(specs, spec{
					op: op, access: a, image: shape(t, f, 1+r.IntN(9), 1+r.IntN(6), 1+r.IntN(4)), sampler: s, spread: pick(r, spreads(f)...), count: count,
					classes: []string{class(op, f), class(op, a, s.Filter, typeName(f), t), class(op, a, s, t)},
				})
			}
			add(cases.OpRead, samplerless, sampler.Sampler{}, 200)
			for range 4 {
				add(cases.OpFill, byInts, sampler.Sampler{}, 1)
			}
			add(cases.OpWrite, byInts, sampler.Sampler{}, 200)
			if t == image.Type1DBuffer {
				continue
			}
			// NVIDIA's drivers take this sampler, though OpenCL defines no read through it.
			add(cases.OpRead, byCoords, sampler.Sampler{Addressing: pick(r, sampler.Repeat, sampler.MirroredRepeat), Filter: pick(r, filtersOf(f)...)}, 500)
			for _, s := range samplers(f) {
				add(cases.OpRead, byCoords, s, 2500)
				if !s.Normalized && s.Filter == sampler.Nearest {
					add(cases.OpRead, byInts, s, 200)
				}
			}
		}
	}
	return specs
}

func plainSpecs(r *source) []spec {
	specs := slices.DeleteFunc(append(formatSpecs(r), sizeSpecs(r)...), func(s spec) bool { return s.op == cases.OpFill || s.inSource })
	for i := range specs {
		// Only the formats that OpenCL does not list are new.
		if s := &specs[i]; s.image.Format.Type == formats.SnormInt8 {
			s.classes = s.classes[:min(len(s.classes), 1)]
		} else {
			s.classes = nil
		}
	}
	return specs
}

func denseSpecs(r *source) (specs []spec) {
	for _, f := range blended {
		for _, t := range sampled {
			d := shape(t, f, 4096>>(4*t.Axes()-4)-r.IntN(12), 8+r.IntN(25), 4+r.IntN(9))
			if r.small {
				d = shape(t, f, 5, 3, 2)
			}
			for _, spread := range spreads(f) {
				for _, s := range samplers(f) {
					if s.Filter == sampler.Linear && s.Addressing != sampler.None {
						specs = append(specs, spec{
							op: cases.OpRead, access: byCoords, image: d, sampler: s, spread: spread, count: 12000,
							classes: []string{class(typeName(f), spread, t.Axes())},
						})
					}
				}
			}
		}
		for range 1000 {
			for _, t := range []image.Type{image.Type2D, image.Type3D} {
				specs = append(specs, spec{op: cases.OpFill, access: byInts, image: shape(t, f, 1, 1, 1)})
			}
		}
		if f.Order != formats.SRGBA {
			specs = append(specs, spec{op: cases.OpWrite, access: byInts, image: shape(image.Type2D, f, 512, 512, 1), count: 512 * 512, classes: []string{class("write", f)}})
		}
	}
	return specs
}

func sizeSpecs(r *source) (specs []spec) {
	f := formats.Format{Order: formats.R, Type: formats.UnormInt16}
	for _, d := range sizeClasses(f) {
		for _, s := range samplers(f) {
			next := spec{op: cases.OpRead, access: byCoords, image: d, sampler: s, count: 4000}
			// The precision shows best in a linear read.
			if s.Normalized && s.Filter == sampler.Linear && !d.Type.IsArray() && d.Width*max(d.Height, 1)*max(d.Depth, 1) <= 1<<16 {
				next.classes = []string{class(d)}
			}
			specs = append(specs, next)
		}
	}
	for i := range 1600 {
		f := pick(r, blended...)
		s := spec{op: cases.OpRead, access: byCoords, image: r.anySize(pick(r, sampled...), f), sampler: pick(r, samplers(f)...), count: 5000}
		s.inSource = i%50 == 0 // Each needs a kernel of its own.
		if s.image.Type == image.Type2D && r.chance(0.3) {
			s.image.RowPitch = (s.image.Width + r.IntN(9)) * f.ElementSize()
		}
		specs = append(specs, s)
	}
	return specs
}

// anySize returns an image within the GPU's limits. Any of its extents may be the large one.
func (r *source) anySize(t image.Type, f formats.Format) image.Descriptor {
	const mostTexels = 1 << 18
	most := [3]int{32768, 32768, 2048}
	if t == image.Type3D {
		most = [3]int{16384, 16384, 16384}
	}
	var extents [3]int
	left := mostTexels
	for _, axis := range r.Perm(3) {
		extents[axis] = r.extent(min(left, most[axis]))
		if r.chance(0.3) {
			extents[axis] = 1 + r.IntN(min(left, most[axis]))
		}
		left /= extents[axis]
	}
	return shape(t, f, extents[0], extents[1], extents[2])
}

// sizeClasses lists images on each side of every size at which coordinates gain a bit.
func sizeClasses(f formats.Format) (all []image.Descriptor) {
	for _, n := range []int{1000, 8191, 8192, 8193, 16383, 16384, 16385, 32767, 32768} {
		all = append(all, shape(image.Type1D, f, n, 1, 1), shape(image.Type1DArray, f, n, 1, 2),
			shape(image.Type2D, f, n, 3, 1), shape(image.Type2D, f, 3, n, 1), shape(image.Type2DArray, f, 3, n, 2))
	}
	for _, e := range [][3]int{
		{3, 5, 2300}, {3, 5, 2301}, {1, 1, 2300}, {1, 1, 2301}, {77, 41, 2300}, {77, 41, 2301}, {8193, 3, 2301},
		{3, 3, 16383}, {3, 3, 16384}, {16384, 3, 3}, {8191, 3, 3}, {8192, 3, 3}, {8193, 3, 3}, {3, 16383, 3},
	} {
		all = append(all, shape(image.Type3D, f, e[0], e[1], e[2]))
	}
	return append(all, shape(image.Type2DArray, f, 3, 3, 2048))
}

// cudaFormats adds integers and fewer channels to the formats that blend.
var cudaFormats = append([]formats.Format{
	{Order: formats.R, Type: formats.Float}, {Order: formats.RG, Type: formats.SnormInt8}, rgba(formats.SignedInt16), {Order: formats.R, Type: formats.UnsignedInt32},
}, blended...)

// cudaSamplers lists the normalized samplers for an image.
func cudaSamplers(d image.Descriptor) (all []sampler.Sampler) {
	for _, filter := range filtersOf(d.Format) {
		for _, mode := range modes {
			all = append(all, sampler.Sampler{Normalized: true, Addressing: mode, Filter: filter})
			if d.Type.IsCube() {
				all = append(all, sampler.Sampler{Normalized: true, Addressing: mode, Filter: filter, Seamless: true})
			}
		}
	}
	return all
}

func cubeSpecs(r *source) (specs []spec) {
	add := func(d image.Descriptor, s sampler.Sampler, count int) {
		f := d.Format
		next := spec{op: cases.OpRead, access: byCoords, image: d, sampler: s, spread: pick(r, spreads(f)...), count: count}
		if d.Width < 16 { // Wider ones are too large for a small survey.
			next.classes = []string{class(typeName(f), d.Type, s.Filter, s.Seamless), class(s)}
		}
		specs = append(specs, next)
	}
	for _, t := range []image.Type{image.TypeCube, image.TypeCubeArray} {
		for _, f := range cudaFormats {
			for _, width := range []int{1, 2, 3 + r.IntN(6), 16, 9 + r.IntN(120)} {
				d := shape(t, f, width, width, 3)
				for _, s := range cudaSamplers(d) {
					add(d, s, 6000)
				}
			}
		}
	}
	for _, width := range []int{500 + r.IntN(1500), 2000 + r.IntN(2000), 8193 + r.IntN(99), 16384 - r.IntN(99)} {
		d := shape(image.TypeCube, formats.Format{Order: formats.R, Type: formats.UnormInt8}, width, width, 1)
		for _, seamless := range []bool{false, true} {
			add(d, sampler.Sampler{Normalized: true, Addressing: sampler.Repeat, Filter: sampler.Linear, Seamless: seamless}, 200000)
		}
	}
	return specs
}

func mipmapSpecs(r *source) (specs []spec) {
	add := func(d image.Descriptor, large bool) {
		f := d.Format
		d.MipLevels = bits.Len(uint(max(d.Width, d.Height, d.Depth)))
		for _, s := range cudaSamplers(d) {
			for _, s.MipFilter = range filtersOf(f) {
				for _, a := range []access{byLevel, byGradients} {
					classes := []string{class(typeName(f), s.Filter, s.MipFilter), class(d.Type, a, s.Filter, s.MipFilter, s.Seamless), class(typeName(f), d.Type.Axes(), s.Filter)}
					if large {
						classes = nil
					}
					specs = append(specs, spec{op: cases.OpRead, access: a, image: d, sampler: s, spread: pick(r, spreads(f)...), count: 2500, classes: classes})
				}
			}
		}
	}
	for _, t := range image.Types() {
		if t == image.Type1DBuffer {
			continue
		}
		for _, f := range cudaFormats {
			add(shape(t, f, 1+r.IntN(16), 2+r.IntN(12), 2+r.IntN(6)), false)
		}
		f := formats.Format{Order: formats.R, Type: formats.UnormInt16}
		add(shape(t, f, 200+r.IntN(200), 40+r.IntN(80), 9), true)
		if !t.IsCube() {
			add(shape(t, f, 20001>>(t.Axes()/3), 3, 3), true)
			add(shape(t, f, 3, 5, 4602), true)
			for range 6 {
				add(r.anySize(t, f), true)
			}
		}
	}
	return specs
}
