package platform

import (
	"cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
)

func (c *call) createBuffer(x *clContext, flags device.Flags, size int, ptr address) (*clMem, error) {
	return c.createMemory(x, size, ptr, func(d *device.Device, m *clMem, host hostmem.Remote) (err error) {
		m.buffer, err = d.CreateBuffer(flags, size, host)
		return err
	})
}

func (c *call) createBufferWithProperties(x *clContext, list address, flags device.Flags, size int, ptr address) (*clMem, error) {
	return c.withProperties(list, func() (*clMem, error) { return c.createBuffer(x, flags, size, ptr) })
}

func (c *call) createSubBuffer(parent *clMem, flags device.Flags, createType uint32, info address) (*clMem, error) {
	const regionType = 0x1220
	if err := parent.isBuffer(); err != nil {
		return nil, err
	}
	if createType != regionType {
		return nil, clerr.Errorf(clerr.InvalidValue, "buffer_create_type %#x is not CL_BUFFER_CREATE_TYPE_REGION", createType)
	}
	part := c.loadSizes(info, 2, "buffer_create_info")
	offset, size := part[0], part[1]
	return c.createView(parent.context, parent, func(d *device.Device, m *clMem, _ hostmem.Remote) (err error) {
		m.buffer, err = d.CreateSubBuffer(parent.buffer, flags, offset, size)
		if err == nil && offset%baseAlignment != 0 {
			return clerr.Errorf(clerr.MisalignedSubBufferOffset, "origin %d is not a multiple of the device's base alignment, %d bytes", offset, baseAlignment)
		}
		return err
	})
}

// rectangle is what device takes to move a box between two places.
type rectangle struct {
	first, second device.Pitched
	size          device.Pos
}

// row returns the rectangle of size bytes at an offset in the first place.
func row(offset, size int) rectangle {
	return rectangle{first: device.Pitched{Origin: device.Pos{X: offset}}, size: device.Pos{X: size, Y: 1, Z: 1}}
}

// rectangleArgs is how the three commands for rectangles give one.
type rectangleArgs struct {
	FirstOrigin, SecondOrigin, Region address
	First, Second                     pitches
}

type pitches struct{ Row, Slice int }

func (c *call) loadPos(at address, what string) device.Pos {
	v := c.loadSizes(at, 3, what)
	return device.Pos{X: v[0], Y: v[1], Z: v[2]}
}

func (c *call) loadRectangle(r rectangleArgs) rectangle {
	return rectangle{
		first:  device.Pitched{Origin: c.loadPos(r.FirstOrigin, "the first origin"), RowPitch: r.First.Row, SlicePitch: r.First.Slice},
		second: device.Pitched{Origin: c.loadPos(r.SecondOrigin, "the second origin"), RowPitch: r.Second.Row, SlicePitch: r.Second.Slice},
		size:   c.loadPos(r.Region, "region"),
	}
}

func (c *call) readBuffer(q *clQueue, m *clMem, blocking bool, offset, size int, ptr address, ev events) error {
	return c.transferBuffer(q, ev, c.reading(commandReadBuffer, m, blocking, ptr), row(offset, size))
}

func (c *call) writeBuffer(q *clQueue, m *clMem, blocking bool, offset, size int, ptr address, ev events) error {
	return c.transferBuffer(q, ev, c.writing(commandWriteBuffer, m, blocking, ptr), row(offset, size))
}

func (c *call) readBufferRect(q *clQueue, m *clMem, blocking bool, r rectangleArgs, ptr address, ev events) error {
	return c.transferBuffer(q, ev, c.reading(commandReadBufferRect, m, blocking, ptr), c.loadRectangle(r))
}

func (c *call) writeBufferRect(q *clQueue, m *clMem, blocking bool, r rectangleArgs, ptr address, ev events) error {
	return c.transferBuffer(q, ev, c.writing(commandWriteBufferRect, m, blocking, ptr), c.loadRectangle(r))
}

func (c *call) transferBuffer(q *clQueue, ev events, cmd *command, r rectangle) error {
	m := cmd.uses[0]
	if err := m.isBuffer(); err != nil {
		return err
	}
	return c.enqueue(q, ev, cmd, func(d *device.Device) error {
		if cmd.arrival != nil {
			return d.ReadBufferRect(m.buffer, r.first, r.second, r.size, cmd.arrival)
		}
		return d.WriteBufferRect(m.buffer, r.first, r.second, r.size, cmd.departure)
	})
}

// within returns a command that involves no host memory.
func within(t commandType, uses ...*clMem) *command { return &command{commandType: t, uses: uses} }

func (c *call) copyBuffer(q *clQueue, src, dst *clMem, srcOffset, dstOffset, size int, ev events) error {
	if err := cmp.Or(src.isBuffer(), dst.isBuffer()); err != nil {
		return err
	}
	return c.enqueue(q, ev, within(commandCopyBuffer, src, dst), func(d *device.Device) error {
		return d.CopyBuffer(src.buffer, srcOffset, dst.buffer, dstOffset, size)
	})
}

func (c *call) copyBufferRect(q *clQueue, src, dst *clMem, args rectangleArgs, ev events) error {
	if err := cmp.Or(src.isBuffer(), dst.isBuffer()); err != nil {
		return err
	}
	r := c.loadRectangle(args)
	return c.enqueue(q, ev, within(commandCopyBufferRect, src, dst), func(d *device.Device) error {
		return d.CopyBufferRect(src.buffer, r.first, dst.buffer, r.second, r.size)
	})
}

func (c *call) fillBuffer(q *clQueue, m *clMem, at address, patternSize, offset, size int, ev events) error {
	if err := m.isBuffer(); err != nil {
		return err
	}
	pattern := c.load(at, patternSize, "pattern")
	return c.enqueue(q, ev, within(commandFillBuffer, m), func(d *device.Device) error {
		return d.FillBuffer(m.buffer, offset, size, pattern)
	})
}
