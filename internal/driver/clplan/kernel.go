package clplan

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/opencl"
	"github.com/climage/climage/internal/driver/words"
	"github.com/climage/climage/sampler"
)

// groupSize is the same for every launch, because PoCL compiles a kernel again for each size. It fills the
// widest vectors of a CPU.
const groupSize = 16

func repeatsUnnormalized(s *sampler.Sampler) bool {
	return s != nil && !s.Normalized && (s.Addressing == sampler.Repeat || s.Addressing == sampler.MirroredRepeat)
}

// CreateSampler returns the step that creates a sampler. Only one with mip settings needs OpenCL 2.0.
func CreateSampler(ref opencl.Ref, s sampler.Sampler) opencl.CreateSampler {
	const mipFilterKey, minLODKey, maxLODKey = 0x1155, 0x1156, 0x1157
	s = s.WithDefaults()
	step := opencl.CreateSampler{Ref: ref, Normalized: s.Normalized, Addressing: uint32(s.Addressing), Filter: uint32(s.Filter)}
	if s.MipFilter != sampler.Nearest {
		step.Properties = append(step.Properties, [2]uint64{mipFilterKey, uint64(s.MipFilter)})
	}
	if s.ClampLOD { // A22
		step.Properties = append(step.Properties,
			[2]uint64{minLODKey, uint64(math.Float32bits(s.MinLOD))}, [2]uint64{maxLODKey, uint64(math.Float32bits(s.MaxLOD))})
	}
	return step
}

// checkKernel refuses a read or write for which the device's OpenCL C has no built-in.
func (p *Plan) checkKernel() error {
	c := p.c
	t, order := c.Image.Type, c.Image.Format.Order
	mipmapped := c.LODs != nil || c.Gradients != nil
	mipSampler := c.Sampler != nil && len(CreateSampler("", *c.Sampler).Properties) > 0
	var needs []error
	switch {
	case t == image.Type1DBuffer && (c.Sampler != nil || mipmapped):
		return cases.Unsupported("OpenCL has neither samplers nor levels for 1d_buffer images")
	case mipSampler && c.InSource:
		return cases.Unsupported("a sampler in source has no mip filter and no clamps")
	case order == formats.DepthStencil:
		return cases.Unsupported("a DEPTH_STENCIL image comes only from OpenGL")
	case order == formats.Depth && !hasDepthType(t):
		return cases.Unsupported("OpenCL C has no " + t.Short() + " depth image")
	case order == formats.Depth && (p.device == nil || opencl.VersionNumber(p.device.Version) < 20):
		// From 2.0 on it is enough that the device lists the format.
		needs = append(needs, p.need("cl_khr_depth_images"))
	}
	if c.Half {
		needs = append(needs, p.need(device.ExtHalf))
	}
	if mipmapped || mipSampler {
		needs = append(needs, p.need("cl_khr_mipmap_image"))
	}
	if c.Op == cases.OpWrite {
		if mipmapped {
			needs = append(needs, p.need("cl_khr_mipmap_image_writes"))
		}
		if t == image.Type3D {
			needs = append(needs, p.needUnless2("cl_khr_3d_image_writes"))
		}
		if order >= formats.SRGB && order <= formats.SBGRA {
			needs = append(needs, p.need("cl_khr_srgb_image_writes"))
		}
	}
	return cmp.Or(needs...)
}

// readsAndWrites reports whether the kernel takes its image as read_write, which no sampler can read.
func readsAndWrites(c *cases.Case) bool {
	return c.Image.Flags&device.KernelReadAndWrite != 0 && c.Sampler == nil
}

// kernelImage adds the image of a read or a write.
func (p *Plan) kernelImage(access, forbidden device.Flags) (*Image, error) {
	if p.c.Image.Flags&forbidden != 0 {
		return nil, cases.Unsupported("the image's flags forbid the kernel's access")
	}
	use := access
	if readsAndWrites(p.c) {
		use, access = device.KernelReadAndWrite, device.ReadWrite
	}
	if _, err := p.firstOffered(p.c.Image.Descriptor, []device.Flags{use}); err != nil {
		return nil, err
	}
	if err := p.checkKernel(); err != nil {
		return nil, err
	}
	return p.image("image", &p.c.Image, access)
}

func (p *Plan) read() error {
	c := p.c
	if _, err := p.kernelImage(device.ReadOnly, device.WriteOnly); err != nil {
		return err
	}
	args := []opencl.Arg{{Object: "image"}}
	if c.Sampler != nil && !c.InSource {
		p.add(CreateSampler("sampler", *c.Sampler))
		args = append(args, opencl.Arg{Object: "sampler"})
	}
	args = append(args, p.inputs()...)
	unwritten := words.Unwritten(max(c.Accesses(), 1))
	p.launch(c.Accesses(), append(args, p.buffer("results", unwritten, device.ReadWrite)))
	p.add(opencl.ReadBuffer{Buffer: "results", Size: uint64(len(unwritten))})
	p.answerWithLast()
	p.decode = func(outputs []opencl.Output) (cases.Outcome, error) {
		data, err := sized(outputs[0], len(unwritten))
		if err != nil {
			return cases.Outcome{}, err
		}
		return cases.Outcome{Results: words.Colors(data)[:c.Accesses()]}, nil
	}
	return nil
}

func (p *Plan) write() error {
	m, err := p.kernelImage(device.WriteOnly, device.ReadOnly|device.Immutable)
	if err != nil {
		return err
	}
	args := append([]opencl.Arg{{Object: "image"}}, p.inputs()...)
	p.launch(p.c.Accesses(), append(args, p.buffer("values", words.OfColors(p.c.Values), device.ReadOnly)))
	p.answerWithImage(m, p.c.Image.Data)
	return nil
}

// inputs adds the buffers of coordinates and of levels or gradients, in the order of the kernel's parameters.
func (p *Plan) inputs() []opencl.Arg {
	c := p.c
	var coords, levels []byte
	for i := range c.Accesses() {
		if c.Coords != nil {
			coords = words.AppendFloats(coords, c.Coords[i][:]...)
		} else {
			coords = words.AppendInts(coords, c.IntCoords[i])
		}
		if c.Gradients != nil {
			levels = words.AppendFloats(words.AppendFloats(levels, c.Gradients[i][0][:]...), c.Gradients[i][1][:]...)
		}
	}
	args := []opencl.Arg{p.buffer("coords", coords, device.ReadOnly)}
	switch {
	case c.LODs != nil:
		args = append(args, p.buffer("lods", words.AppendFloats(nil, c.LODs...), device.ReadOnly))
	case c.Gradients != nil:
		args = append(args, p.buffer("gradients", levels, device.ReadOnly))
	}
	return args
}

func (p *Plan) buffer(ref opencl.Ref, data []byte, access device.Flags) opencl.Arg {
	if len(data) == 0 {
		data = bytes.Repeat([]byte{0}, words.VectorSize) // OpenCL has no empty buffers
	}
	p.add(opencl.CreateBuffer{Ref: ref, Flags: access | device.CopyHostPtr, Size: uint64(len(data)), Host: opencl.HostOf(data)})
	return opencl.Arg{Object: ref}
}

// launch adds the kernel and its run. The count of work-items, n, is its last argument.
func (p *Plan) launch(n int, args []opencl.Arg) {
	args = append(args, opencl.Arg{Value: binary.LittleEndian.AppendUint32(nil, uint32(n))})
	groups := max((n+groupSize-1)/groupSize, 1)
	p.add(createKernel("kernel", p.c),
		opencl.SetArgs{Kernel: "kernel", Args: args},
		opencl.Launch{Kernel: "kernel", Global: []uint64{uint64(groups * groupSize)}, Local: []uint64{groupSize}})
}
