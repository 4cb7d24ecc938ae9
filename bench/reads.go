package main

import (
	"context"
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/parallel"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/kernel/imageio"
	"github.com/climage/climage/internal/simd"
	"github.com/climage/climage/internal/simd/planar"
	"github.com/climage/climage/sampler"
)

// slowShare is how many times less work an interpreter gets.
const slowShare = 256

// reads is a workload that reads normalized coordinates from a buffer and writes float4 results.
type reads struct {
	imageType image.Type
	format    formats.Format
	mode      sampler.Addressing
	filter    sampler.Filter
	pattern   pattern
	// scaling adds the entries that show how time grows with work and falls with cores.
	scaling bool
}

var bilinear = reads{image.Type2D, rgba8, sampler.ClampToEdge, sampler.Linear, rotated, true}

func readWorkloads() []workload {
	return []workload{
		bilinear.workload("bilinear-rgba8"),
		reads{image.Type2D, rgba8, sampler.Clamp, sampler.Nearest, rotated, false}.workload("nearest-rgba8"),
		reads{image.Type2D, rgba32f, sampler.Repeat, sampler.Linear, rotated, false}.workload("bilinear-rgba32f"),
		reads{image.Type2D, rgba16f, sampler.MirroredRepeat, sampler.Linear, rotated, false}.workload("bilinear-rgba16f"),
		reads{image.Type3D, r32f, sampler.ClampToEdge, sampler.Linear, sloped, false}.workload("trilinear-r32f"),
		reads{image.Type2D, rgba8, sampler.ClampToEdge, sampler.Linear, scattered, false}.workload("scattered-rgba8"),
		reads{image.Type2D, srgba8, sampler.ClampToEdge, sampler.Linear, rotated, false}.workload("bilinear-srgba8"),
		reads{image.TypeCube, rgba8, sampler.ClampToEdge, sampler.Linear, panorama, false}.workload("cube-rgba8"),
	}
}

func (r reads) workload(name string) workload {
	return workload{name, fmt.Sprintf("%s %v, %v", r.imageType.Short(), r.format, r.sampler()), "samples", r.prepare}
}

func (r reads) sampler() sampler.Sampler {
	return sampler.Sampler{Normalized: true, Addressing: r.mode, Filter: r.filter}
}

func (r reads) descriptor(size int) image.Descriptor {
	switch r.imageType {
	case image.Type3D:
		size /= 8
	case image.TypeCube:
		size /= 2
	}
	return image.Descriptor{Type: r.imageType, Format: r.format, Width: size, Height: size, Depth: size}
}

// batch is the buffers of a workload of reads.
type batch struct {
	coords  []float32
	results [][4]float32
}

func (b batch) stride() int { return len(b.coords) / len(b.results) }

// middle returns one of n equal parts of the batch, away from its ends.
func (b batch) middle(n int) batch {
	lo := len(b.results) / 2
	hi := lo + len(b.results)/n
	return batch{b.coords[lo*b.stride() : hi*b.stride()], b.results[lo:hi]}
}

// verify holds one result in verifyStep to a single read, and then spoils them all for the next engine.
func (b batch) verify(t *sampler.Texture, slack float64) error {
	defer clear(b.results)
	for i, stride := 0, b.stride(); i < len(b.results); i += verifyStep {
		var c sampler.Coord
		copy(c[:stride], b.coords[i*stride:])
		if err := near(i, b.results[i], t.Read(c).Floats(), slack); err != nil {
			return err
		}
	}
	return nil
}

// verifyStep shares no factor with the length of a row or a vector.
const verifyStep = 13

func (b batch) entry(engine string, t *sampler.Texture) *entry {
	return timed(engine, len(b.results),
		func() error { return sampler.ReadBatch(t, b.results, b.coords) },
		func() error { return b.verify(t, 0) })
}

// limit only streams the coordinates in and the results out.
func (b batch) limit() *entry {
	stride := b.stride()
	return timed(engineLimit, len(b.results), func() error {
		parallel.For(len(b.results), 1<<14, func(lo, hi int) {
			results, coords := b.results[lo:hi], b.coords[lo*stride:hi*stride]
			for i := range results {
				r, s := &results[i], coords[i*stride]
				r[0], r[1], r[2], r[3] = s, s, s, s
			}
		})
		return nil
	}, func() error {
		defer clear(b.results)
		last := len(b.results) - 1
		s := b.coords[last*stride]
		return near(last, b.results[last], [4]float32{s, s, s, s}, 0)
	})
}

// A scene is a workload of reads with its data.
type scene struct {
	reads
	batch
	image     *image.Image
	reference *sampler.Texture
}

func (r reads) scene(size int) (*scene, error) {
	img, err := noise(r.descriptor(size))
	if err != nil {
		return nil, err
	}
	reference, err := sampler.Bind(img, r.sampler())
	return &scene{r, batch{r.pattern.grid(size), make([][4]float32, size*size)}, img, reference}, err
}

// portable is [sampler.ReadBatch] with the stages that are written in Go.
func (s *scene) portable() *entry {
	state := imageio.StateOf(s.sampler(), sampler.Arithmetic{})
	reader, colors, stride := planar.NewReader(planar.Portable(), s.image, state), simd.View[formats.Color](s.results), s.stride()
	return timed(enginePortable, len(colors), func() error {
		parallel.For(len(colors), 1<<14, func(lo, hi int) {
			reader.ReadBatch(colors[lo:hi], s.coords[lo*stride:], len(colors), func(i int) {
				var c sampler.Coord
				copy(c[:stride], s.coords[(lo+i)*stride:])
				colors[lo+i] = s.reference.Read(c)
			})
		})
		return nil
	}, func() error { return s.verify(s.reference, 0) })
}

func (r reads) prepare(size int) (contest, error) {
	s, err := r.scene(size)
	if err != nil {
		return contest{}, err
	}
	h100, err := sampler.H100().Bind(s.image, r.sampler())
	if err != nil {
		return contest{}, err
	}
	best, portable := s.entry(engineDefault, s.reference), s.portable()
	own := []*entry{best, portable, s.entry(engineH100, h100), s.limit()}
	if r.scaling {
		own = append(own, onOneCore(best), onOneCore(portable), s.middle(10).entry(engineDefault+"-tenth", s.reference))
	}
	return contest{own, s.enter}, nil
}

func (s *scene) enter(ctx context.Context, d rival) (*entry, error) {
	b := s.batch
	if d.slow {
		b = b.middle(slowShare)
	}
	job, err := s.job(ctx, d, s.image, b)
	if err != nil {
		return nil, err
	}
	return d.entry(ctx, job, len(b.results), func() error { return b.verify(s.reference, driverSlack) }), nil
}

// The kernels take a sampler named s. OpenCL has no cubes, so one picks the face of a 2D array itself.
var readSources = map[image.Type]string{
	image.Type2D: `
kernel void run(read_only image2d_t m, global const float2 *restrict in, global float4 *restrict out) {
	size_t i = get_global_id(0);
	out[i] = read_imagef(m, s, in[i]);
}`,
	image.Type3D: `
kernel void run(read_only image3d_t m, global const float *restrict in, global float4 *restrict out) {
	size_t i = get_global_id(0);
	out[i] = read_imagef(m, s, (float4)(vload3(i, in), 0));
}`,
	image.TypeCube: `
kernel void run(read_only image2d_array_t m, global const float *restrict in, global float4 *restrict out) {
	size_t i = get_global_id(0);
	float3 d = vload3(i, in), a = fabs(d);
	float4 f = a.z >= a.x && a.z >= a.y ? (float4)(d.z < 0 ? -d.x : d.x, -d.y, a.z, d.z < 0 ? 5 : 4)
		: a.y >= a.x ? (float4)(d.x, d.y < 0 ? -d.z : d.z, a.y, d.y < 0 ? 3 : 2)
		: (float4)(d.x < 0 ? d.z : -d.z, -d.y, a.x, d.x < 0 ? 1 : 0);
	out[i] = read_imagef(m, s, (float4)((f.xy / f.z + 1) * (0.5f * get_image_width(m)), f.w, 0));
}`,
}

// declare returns the sampler as a constant, which a driver's compiler can build into the kernel.
func declare(s sampler.Sampler) string {
	normalized := "FALSE"
	if s.Normalized {
		normalized = "TRUE"
	}
	return fmt.Sprintf("constant sampler_t s = CLK_NORMALIZED_COORDS_%s | CLK_ADDRESS_%v | CLK_FILTER_%v;", normalized, s.Addressing, s.Filter)
}

func (r reads) job(ctx context.Context, d rival, img *image.Image, b batch) (job *driver.Job, err error) {
	s := r.sampler()
	if r.imageType == image.TypeCube {
		img, err = img.Box(image.Point{}, img.Size())
		if err != nil {
			return nil, err
		}
		s.Normalized = false
	}
	return d.Prepare(ctx, driver.Kernel{
		Source: declare(s) + readSources[r.imageType], Name: "run", Global: []int{len(b.results)},
		Args: []driver.Arg{driver.ReadImage(img), driver.Input(bytesOf(b.coords)), driver.Buffer(bytesOf(b.results))},
	})
}
