package platform

import (
	"cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
)

// loadOrigin reads an origin in an image. Under cl_khr_mipmap_image, the level follows the
// coordinates, which makes a fourth number for 3D images and 2D arrays.
func (c *call) loadOrigin(m *clMem, at address) (origin device.Pos, level int) {
	desc := m.image.Descriptor()
	if desc.MipLevels <= 1 {
		return c.loadPos(at, "origin"), 0
	}
	coords := desc.Type.Coords()
	v := c.loadSizes(at, max(3, coords+1), "origin")
	level, v[coords] = v[coords], 0
	return device.Pos{X: v[0], Y: v[1], Z: v[2]}, level
}

// regionArgs is how commands give a region of an image.
type regionArgs struct{ Origin, Size address }

func (c *call) loadRegion(m *clMem, args regionArgs) (r device.Region, err error) {
	if err := m.isImage(); err != nil {
		return r, err
	}
	r.Origin, r.Level = c.loadOrigin(m, args.Origin)
	r.Size = c.loadPos(args.Size, "region")
	return r, nil
}

func (c *call) readImage(q *clQueue, m *clMem, blocking bool, args regionArgs, p pitches, ptr address, ev events) error {
	r, err := c.loadRegion(m, args)
	if err != nil {
		return err
	}
	cmd := c.reading(commandReadImage, m, blocking, ptr)
	return c.enqueue(q, ev, cmd, func(d *device.Device) error { return d.ReadImage(m.image, r, p.Row, p.Slice, cmd.arrival) })
}

func (c *call) writeImage(q *clQueue, m *clMem, blocking bool, args regionArgs, p pitches, ptr address, ev events) error {
	r, err := c.loadRegion(m, args)
	if err != nil {
		return err
	}
	cmd := c.writing(commandWriteImage, m, blocking, ptr)
	return c.enqueue(q, ev, cmd, func(d *device.Device) error { return d.WriteImage(m.image, r, p.Row, p.Slice, cmd.departure) })
}

func (c *call) fillImage(q *clQueue, m *clMem, colorAt address, args regionArgs, ev events) error {
	r, err := c.loadRegion(m, args)
	if err != nil {
		return err
	}
	var color formats.Color
	components := len(color)
	if m.image.Descriptor().Format.Order == formats.Depth {
		components = 1
	}
	copy(color[:], loadArray[uint32](c, colorAt, components, "fill_color"))
	return c.enqueue(q, ev, within(commandFillImage, m), func(d *device.Device) error { return d.FillImage(m.image, r, color) })
}

func (c *call) copyImage(q *clQueue, src, dst *clMem, srcOrigin, dstOrigin, size address, ev events) error {
	r, err := c.loadRegion(src, regionArgs{srcOrigin, size})
	if err := cmp.Or(err, dst.isImage()); err != nil {
		return err
	}
	origin, level := c.loadOrigin(dst, dstOrigin)
	return c.enqueue(q, ev, within(commandCopyImage, src, dst), func(d *device.Device) error {
		return d.CopyImage(src.image, r, dst.image, origin, level)
	})
}

func (c *call) copyImageToBuffer(q *clQueue, src, dst *clMem, args regionArgs, offset int, ev events) error {
	r, err := c.loadRegion(src, args)
	if err := cmp.Or(err, dst.isBuffer()); err != nil {
		return err
	}
	return c.enqueue(q, ev, within(commandCopyImageToBuffer, src, dst), func(d *device.Device) error {
		return d.CopyImageToBuffer(src.image, r, dst.buffer, offset)
	})
}

func (c *call) copyBufferToImage(q *clQueue, src, dst *clMem, offset int, args regionArgs, ev events) error {
	r, err := c.loadRegion(dst, args)
	if err := cmp.Or(err, src.isBuffer()); err != nil {
		return err
	}
	return c.enqueue(q, ev, within(commandCopyBufferToImage, src, dst), func(d *device.Device) error {
		return d.CopyBufferToImage(src.buffer, offset, dst.image, r)
	})
}
