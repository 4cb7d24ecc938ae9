package clplan

import (
	"fmt"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/opencl"
)

// An Image is a valid image in a script, with the flags that it is created with.
type Image struct {
	ref        opencl.Ref
	layout     image.Layout
	flags      device.Flags
	fromBuffer bool
	// parentOrder, unless 0, is that of the image which this one lies over.
	parentOrder formats.Order
}

// NewImage describes an image that kernels use with one access. Its data goes in by host pointer if it can.
func NewImage(ref opencl.Ref, m *cases.Image, access device.Flags) (*Image, error) {
	layout, err := image.NewLayout(m.Descriptor)
	if err != nil {
		return nil, err
	}
	made := &Image{ref, layout, m.Flags &^ device.KernelReadAndWrite, m.OverBuffer(), m.ParentOrder}
	if made.flags&cases.KernelAccess == 0 {
		made.flags |= access
	}
	if layout.Levels() == 1 && made.flags&cases.HostData == 0 {
		made.flags |= device.CopyHostPtr
	}
	return made, nil
}

func (m *Image) parent() opencl.Ref {
	if m.parentOrder != 0 {
		return m.ref + "_parent"
	}
	return m.ref + "_buffer"
}

func createStep(ref opencl.Ref, d image.Descriptor, flags device.Flags) opencl.CreateImage {
	return opencl.CreateImage{
		Ref: ref, Flags: flags, Format: d.Format, Type: d.Type,
		Width: uint64(d.Width), Height: uint64(d.Height), Depth: uint64(d.Depth), ArraySize: uint64(d.ArraySize),
		RowPitch: uint64(d.RowPitch), SlicePitch: uint64(d.SlicePitch), MipLevels: uint32(d.MipLevels),
	}
}

// Create returns the steps that create the image with its data, which may stop short and then goes on as zeros.
func (m *Image) Create(data []byte) []opencl.Step {
	create := createStep(m.ref, m.layout.Descriptor(), m.flags)
	host := opencl.Host{Data: data, Size: uint64(m.layout.ByteSize())}
	switch {
	case m.fromBuffer:
		create.Flags, create.Parent = m.flags&^cases.HostPointer, m.parent()
		flags := m.flags & (cases.HostPointer | device.Immutable)
		return []opencl.Step{opencl.CreateBuffer{Ref: m.parent(), Flags: flags, Size: host.Size, Host: host}, create}
	case m.parentOrder != 0:
		parent := create
		parent.Ref, parent.Format.Order, parent.Host = m.parent(), m.parentOrder, host
		create.Flags, create.Parent = m.flags&^cases.HostPointer, m.parent()
		return []opencl.Step{parent, create}
	case m.layout.Levels() == 1:
		create.Host = host
		return []opencl.Step{create}
	}
	steps := []opencl.Step{create}
	for i := range m.layout.Levels() {
		level := m.layout.Level(i)
		origin, region := m.wholeLevel(i)
		host := opencl.Host{Size: uint64(packedSize(level))}
		if level.Offset < len(data) {
			host.Data = data[level.Offset:min(len(data), level.Offset+packedSize(level))]
		}
		if m.flags&(device.HostReadOnly|device.HostNoAccess) == 0 {
			steps = append(steps, opencl.Transfer{Image: m.ref, Write: true, Origin: origin, Region: region, Host: host})
			continue
		}
		staging := opencl.Ref(fmt.Sprintf("%s_in%d", m.ref, i))
		steps = append(steps,
			opencl.CreateBuffer{Ref: staging, Flags: device.CopyHostPtr, Size: host.Size, Host: host},
			opencl.CopyBuffer{Image: m.ref, Buffer: staging, ToImage: true, Origin: origin, Region: region})
	}
	return steps
}

func packedSize(l image.Level) int { return l.RowBytes * l.Size.Y * l.Size.Z }

// wholeLevel returns the origin and region of a level, in which the layer follows the last axis and the level
// follows that.
func (m *Image) wholeLevel(i int) (opencl.Origin, opencl.Region) {
	t, size := m.layout.Descriptor().Type, m.layout.Level(i).Size
	var origin opencl.Origin
	origin[t.Coords()] = uint64(i)
	if t == image.Type1DArray {
		size.Y, size.Z = size.Z, 1
	}
	return origin, opencl.Region{uint64(size.X), uint64(size.Y), uint64(size.Z)}
}

// Whole returns the region of level 0.
func (m *Image) Whole() opencl.Region {
	_, region := m.wholeLevel(0)
	return region
}

// ReadLevel returns the steps that bring a level back. The last one's data is what StoreLevel takes.
func (m *Image) ReadLevel(i int) []opencl.Step {
	if m.fromBuffer {
		// The buffer shows a wrong pitch, which a read through the image would undo.
		return []opencl.Step{opencl.ReadBuffer{Buffer: m.parent(), Size: uint64(m.layout.ByteSize())}}
	}
	origin, region := m.wholeLevel(i)
	size := uint64(packedSize(m.layout.Level(i)))
	source := m.ref
	if m.parentOrder != 0 {
		source = m.parent() // This shows that the two share their texels.
	}
	if m.flags&(device.HostWriteOnly|device.HostNoAccess) == 0 {
		return []opencl.Step{opencl.Transfer{Image: source, Origin: origin, Region: region, Host: opencl.Host{Size: size}}}
	}
	staging := opencl.Ref(fmt.Sprintf("%s_out%d", m.ref, i))
	return []opencl.Step{
		opencl.CreateBuffer{Ref: staging, Size: size},
		opencl.CopyBuffer{Image: source, Buffer: staging, Origin: origin, Region: region},
		opencl.ReadBuffer{Buffer: staging, Size: size},
	}
}

// StoreLevel puts a level's texels in their place in data, the whole image, and leaves the padding alone.
func (m *Image) StoreLevel(data []byte, i int, output opencl.Output) error {
	to := m.layout.Level(i)
	from := to
	if !m.fromBuffer {
		from.Offset, from.RowPitch, from.SlicePitch = 0, to.RowBytes, to.RowBytes*to.Size.Y
	}
	found, err := sized(output, from.SlicePitch*from.Size.Z)
	if err != nil {
		return err
	}
	for z := range to.Size.Z {
		for y := range to.Size.Y {
			copy(data[to.Row(y, z):][:to.RowBytes], found[from.Row(y, z):])
		}
	}
	return nil
}

// image adds the creation of one of the case's images. It takes the first access that the device offers.
func (p *Plan) image(ref opencl.Ref, m *cases.Image, accesses ...device.Flags) (*Image, error) {
	if given := m.Flags & cases.KernelAccess; given != 0 {
		accesses = []device.Flags{cases.LowestFlag(given)}
	}
	access, err := p.firstOffered(m.Descriptor, accesses)
	if err != nil {
		return nil, err
	}
	made, err := NewImage(ref, m, access)
	if err == nil {
		err = p.checkStorage(m, access)
	}
	if err == nil {
		err = p.checkPitch(made)
	}
	if err != nil {
		return nil, err
	}
	p.add(made.Create(m.Data)...)
	return made, nil
}

func (p *Plan) firstOffered(d image.Descriptor, accesses []device.Flags) (device.Flags, error) {
	for _, access := range accesses {
		if p.device == nil || p.device.Lacks(d, access) == "" {
			return access, nil
		}
	}
	return 0, cases.Unsupported(p.device.Lacks(d, accesses[0]))
}

// checkStorage refuses an image whose kind of storage the device lacks.
func (p *Plan) checkStorage(m *cases.Image, access device.Flags) error {
	switch {
	case p.device == nil:
	case m.ParentOrder != 0 && !p.device.Standard().HasViews():
		return cases.Unsupported("no images over images")
	case m.ParentOrder != 0 && p.device.Lacks(m.Parent(), access) != "":
		return cases.Unsupported(p.device.Lacks(m.Parent(), access))
	case m.FromBuffer && m.Type == image.Type2D && !p.device.FromBuffer:
		return cases.Unsupported("no 2d images from buffers")
	case m.FromBuffer && m.Type != image.Type2D && m.Type != image.Type1DBuffer:
		return p.need("cl_ext_image_from_buffer")
	case m.Flags&device.Immutable != 0:
		return p.need("cl_ext_immutable_memory_objects")
	}
	return nil
}

// checkPitch refuses an image that is valid, but that OpenCL or this device cannot create as the case asks.
func (p *Plan) checkPitch(m *Image) error {
	d := m.layout.Descriptor()
	if d.MipLevels > 1 && (m.fromBuffer || m.flags&cases.HostData != 0) {
		return cases.Unsupported("OpenCL has no mipmaps over a buffer or a host pointer")
	}
	if m.parentOrder != 0 && d.RowPitch != 0 {
		return cases.Unsupported("an image over a padded image must both have its pitch and have none (A15)")
	}
	if p.device == nil || !m.fromBuffer || d.Type == image.Type1DBuffer {
		return nil
	}
	needed, level := p.device.Alignment(d.Type, d.Format, m.flags&cases.KernelAccess), m.layout.Level(0)
	if level.RowPitch%needed.Row != 0 {
		return cases.Unsupported(fmt.Sprintf("row pitch %d is not a multiple of the device's alignment, %d bytes", level.RowPitch, needed.Row))
	}
	if hasSlices(d.Type) && level.SlicePitch%needed.Slice != 0 {
		return cases.Unsupported(fmt.Sprintf("slice pitch %d is not a multiple of the device's alignment, %d bytes", level.SlicePitch, needed.Slice))
	}
	return nil
}

func hasSlices(t image.Type) bool { return t == image.Type3D || t.IsArray() }

// answerWithImage makes the image's bytes the outcome. The padding stays as it was before.
func (p *Plan) answerWithImage(m *Image, before []byte) {
	for i := range m.layout.Levels() {
		p.add(m.ReadLevel(i)...)
		p.answerWithLast()
	}
	p.decode = func(outputs []opencl.Output) (cases.Outcome, error) {
		data := make([]byte, m.layout.ByteSize())
		copy(data, before)
		for i, output := range outputs {
			if err := m.StoreLevel(data, i, output); err != nil {
				return cases.Outcome{}, err
			}
		}
		return cases.Outcome{Bytes: data}, nil
	}
}
