package clplan

import (
	"cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/num"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/opencl"
)

// anyAccess is the order of preference for an image that no kernel uses.
var anyAccess = []device.Flags{device.ReadWrite, device.ReadOnly, device.WriteOnly}

// maxSpare is the most host memory that is added for a call with wrong arguments. A driver should refuse such
// a call; if it does not, the room lets it be seen to succeed rather than crash.
const maxSpare = 64 << 20

// spare returns the product of sizes, each taken as at least 1, up to maxSpare.
func spare(factors ...int) int {
	product := 1
	for _, factor := range factors {
		var ok bool
		product, ok = num.Mul(product, max(factor, 1))
		if !ok || product > maxSpare {
			return maxSpare
		}
	}
	return product
}

func origin(o [4]int) opencl.Origin {
	return opencl.Origin{uint64(o[0]), uint64(o[1]), uint64(o[2]), uint64(o[3])}
}

func (p *Plan) region() opencl.Region {
	r := p.c.Region
	return opencl.Region{uint64(r[0]), uint64(r[1]), uint64(r[2])}
}

func (p *Plan) command() error {
	c := p.c
	m, err := p.image("image", &c.Image, anyAccess...)
	if err != nil {
		return err
	}
	switch c.Op {
	case cases.OpFill:
		p.addSubject(opencl.Fill{Image: m.ref, Color: c.Values[0], Origin: origin(c.Origin), Region: p.region()})
	case cases.OpCopy:
		src := m
		if c.Dst != nil {
			m, err = p.image("dst", c.Dst, anyAccess...)
			if err != nil {
				return err
			}
		}
		p.addSubject(opencl.CopyImage{
			Src: src.ref, Dst: m.ref, SrcOrigin: origin(c.Origin), DstOrigin: origin(c.DstOrigin), Region: p.region(),
		})
	case cases.OpHostRead, cases.OpHostWrite:
		p.transfer(m)
	case cases.OpMapRead, cases.OpMapWrite:
		p.mapping(m)
	case cases.OpCopyToBuffer, cases.OpCopyFromBuffer:
		if len(c.Host.Data) == 0 {
			return cases.Unsupported("OpenCL has no empty buffers")
		}
		p.copyBuffer(m)
	}
	if p.decode == nil {
		p.answerWithImage(m, c.Target().Data)
	}
	return nil
}

// answerWithHost makes the first n of the last step's size bytes the outcome.
func (p *Plan) answerWithHost(n, size int) {
	p.answerWithLast()
	p.decode = func(outputs []opencl.Output) (cases.Outcome, error) {
		data, err := sized(outputs[0], size)
		if err != nil {
			return cases.Outcome{}, err
		}
		return cases.Outcome{HostBytes: append([]byte{}, data[:n]...)}, nil
	}
}

// rowBytes returns the size of a row of the region, if that is not absurd.
func (p *Plan) rowBytes(m *Image) int {
	pixels, bytes := m.layout.Codec().Group()
	size, _ := num.Mul(max(p.c.Region[0], 0)/pixels, bytes)
	return size
}

func (p *Plan) transfer(m *Image) {
	c := p.c
	// A 1D array's layers step by either pitch (A16), so there is room for both readings.
	row := max(p.rowBytes(m), c.Host.RowPitch)
	if c.Image.Type == image.Type1DArray {
		row = max(row, c.Host.SlicePitch)
	}
	size := max(len(c.Host.Data), spare(max(spare(row, c.Region[1]), c.Host.SlicePitch), c.Region[2]))
	if c.Host.Data == nil {
		size = 0
	}
	p.addSubject(opencl.Transfer{
		Image: m.ref, Write: c.Op == cases.OpHostWrite, Origin: origin(c.Origin), Region: p.region(),
		RowPitch: uint64(c.Host.RowPitch), SlicePitch: uint64(c.Host.SlicePitch),
		Host: opencl.Host{Data: c.Host.Data, Size: uint64(size)},
	})
	if c.Op == cases.OpHostRead {
		p.answerWithHost(len(c.Host.Data), size)
	}
}

// inside reports whether the case's origin and region lie within the image.
func (p *Plan) inside(m *Image) bool {
	c := p.c
	at, level := c.Origin, 0
	if i := c.Image.Type.Coords(); m.layout.Levels() > 1 {
		level, at[i] = at[i], 0
	}
	_, whole := m.wholeLevel(level)
	for i, extent := range whole {
		if at[i] < 0 || c.Region[i] < 1 || c.Region[i] > int(extent)-at[i] {
			return false
		}
	}
	return true
}

func (p *Plan) mapping(m *Image) {
	const mapRead, mapWrite = 1, 2
	c := p.c
	step := opencl.Map{
		Image: m.ref, Flags: mapWrite, Origin: origin(c.Origin), Region: p.region(),
		RowBytes: uint64(p.rowBytes(m)), Layered: c.Image.Type == image.Type1DArray,
	}
	// A mapping that should have been refused is left untouched.
	size := 0
	if p.inside(m) {
		step.Read, step.Write = c.Op == cases.OpMapRead, c.Host.Data
		size = p.rowBytes(m) * c.Region[1] * c.Region[2]
	}
	if c.Op == cases.OpMapWrite {
		p.addSubject(step)
		return
	}
	step.Flags, step.Write = mapRead, nil
	p.addSubject(step)
	p.answerWithHost(size, size)
}

func (p *Plan) copyBuffer(m *Image) {
	c := p.c
	buffer := p.buffer("buffer", c.Host.Data, device.ReadWrite).Object
	p.addSubject(opencl.CopyBuffer{
		Image: m.ref, Buffer: buffer, ToImage: c.Op == cases.OpCopyFromBuffer,
		Origin: origin(c.Origin), Region: p.region(), Offset: uint64(c.Host.Offset),
	})
	if c.Op == cases.OpCopyToBuffer {
		p.add(opencl.ReadBuffer{Buffer: buffer, Size: uint64(len(c.Host.Data))})
		p.answerWithHost(len(c.Host.Data), len(c.Host.Data))
	}
}

// create passes the descriptor and the flags on as they stand, right or wrong.
func (p *Plan) create() error {
	m := &p.c.Image
	access := cmp.Or(cases.LowestFlag(m.Flags&cases.KernelAccess), device.ReadWrite)
	if m.MipLevels > 1 && p.c.Expect == nil {
		if err := p.need("cl_khr_mipmap_image"); err != nil {
			return err
		}
	}
	if err := p.checkStorage(m, access); err != nil {
		return err
	}
	step := createStep("image", m.Descriptor, m.Flags)
	row := max(spare(m.Width, cmp.Or(m.Format.ElementSize(), 16)), m.RowPitch)
	size := spare(max(spare(row, m.Height), m.SlicePitch), max(m.Depth, m.ArraySize))
	switch {
	case m.OverBuffer():
		buffer := opencl.CreateBuffer{Ref: "buffer", Size: uint64(size)}
		if len(m.Data) > 0 {
			buffer = opencl.CreateBuffer{Ref: "buffer", Flags: device.CopyHostPtr, Size: uint64(len(m.Data)), Host: opencl.HostOf(m.Data)}
		}
		p.add(buffer)
		step.Parent = buffer.Ref
	case m.ParentOrder != 0:
		parent := createStep("image_parent", m.Parent().Tight(), access)
		p.add(parent)
		step.Parent = parent.Ref
	case m.Data != nil:
		step.Host = opencl.Host{Data: m.Data, Size: uint64(max(size, len(m.Data)))}
	}
	p.addSubject(step)
	p.decode = func([]opencl.Output) (cases.Outcome, error) { return cases.Outcome{}, nil }
	return nil
}
