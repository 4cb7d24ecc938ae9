package platform

import (
	"slices"
	"unsafe"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
)

// mapping is a [device.Mapping], whose Data the host has a copy of.
type mapping struct {
	*device.Mapping
	memory *clMem
	flags  device.MapFlags
	at     address
	// box is the part of Data that the host has. In the program's own memory it leaves out what
	// lies between the rows.
	box hostmem.Box
	// block is the host memory that was allocated for it, if any.
	block block
}

// block is pages of the host's memory.
type block struct {
	at   address
	size int
}

func (m *mapping) row(i int) []byte { return m.Data[m.box.Start(i):][:m.box.RowBytes] }

func (c *call) mapBuffer(q *clQueue, m *clMem, blocking bool, flags device.MapFlags, offset, size int, ev events) (address, error) {
	if err := m.isBuffer(); err != nil {
		return 0, err
	}
	opened := &mapping{memory: m, flags: flags}
	return c.enqueueMap(q, ev, c.reading(commandMapBuffer, m, blocking, 0), opened, func(d *device.Device) (err error) {
		opened.Mapping, err = d.MapBuffer(m.buffer, flags, offset, size)
		opened.box = hostmem.Run(size)
		return err
	})
}

func (c *call) mapImage(q *clQueue, m *clMem, blocking bool, flags device.MapFlags, args regionArgs, rowPitch, slicePitch address, ev events) (address, error) {
	r, err := c.loadRegion(m, args)
	if err != nil {
		return 0, err
	}
	t := m.image.Descriptor().Type
	opened := &mapping{memory: m, flags: flags}
	return c.enqueueMap(q, ev, c.reading(commandMapImage, m, blocking, 0), opened, func(d *device.Device) (err error) {
		opened.Mapping, err = d.MapImage(m.image, flags, r)
		if err != nil {
			return err
		}
		box := hostmem.Box{Rows: r.Size.Y, Slices: r.Size.Z, RowStep: opened.RowPitch, SliceStep: opened.SlicePitch}
		if t == image.Type1DArray {
			box.RowStep = opened.SlicePitch
		}
		box.RowBytes = sizeOf(image.Descriptor{Type: image.Type2D, Format: m.image.Descriptor().Format, Width: r.Size.X, Height: 1})
		opened.box = box
		c.store(rowPitch, words(opened.RowPitch), "image_row_pitch")
		if slicePitch != 0 || opened.SlicePitch != 0 {
			c.store(slicePitch, words(opened.SlicePitch), "image_slice_pitch")
		}
		return nil
	})
}

// enqueueMap is what the two maps share. open has the device fill in the mapping and its box.
func (c *call) enqueueMap(q *clQueue, ev events, cmd *command, m *mapping, open func(*device.Device) error) (address, error) {
	shown := &cmd.arrival.region
	cmd.around = func(work func() error) error {
		err := work()
		for i := range m.box.Rows * m.box.Slices {
			shown.data = append(shown.data, m.row(i)...)
		}
		return err
	}
	err := c.enqueue(q, ev, cmd, func(d *device.Device) error {
		defer func() {
			// A bad pointer has ended the call, so neither the map's work nor this one's will run.
			if m.Mapping != nil && m.at == 0 {
				_ = d.Unmap(m.Mapping)
			}
		}()
		if err := open(d); err != nil {
			return err
		}
		c.place(m)
		shown.at, shown.box = m.at, m.box
		c.host.mappings = append(c.host.mappings, m)
		return nil
	})
	if err != nil {
		return 0, err
	}
	return m.at, nil
}

// place finds the host's address for a mapping.
func (c *call) place(m *mapping) {
	if h := m.memory.hostPtr; h != nil {
		m.at = h.at + address(uintptr(unsafe.Pointer(&m.Data[0]))-uintptr(unsafe.Pointer(&h.data[0])))
		return
	}
	m.box = hostmem.Run(len(m.Data))
	fits := func(b block) bool { return b.size >= len(m.Data) && b.size/2 < len(m.Data) }
	if i := slices.IndexFunc(c.host.spare, fits); i >= 0 {
		m.block = c.host.spare[i]
		c.host.spare = slices.Delete(c.host.spare, i, i+1)
	} else {
		m.block = block{c.allocate(len(m.Data)), len(m.Data)}
	}
	m.at = m.block.at
}

func (c *call) unmap(q *clQueue, memory *clMem, ptr address, ev events) error {
	if err := q.context.owns(memory.context, "the memory object"); err != nil {
		return err
	}
	i := slices.IndexFunc(c.host.mappings, func(m *mapping) bool { return m.memory == memory && m.at == ptr })
	if i < 0 {
		return clerr.Errorf(clerr.InvalidValue, "%v is not where %v is mapped", ptr, memory.object())
	}
	m := c.host.mappings[i]
	cmd := within(commandUnmap, memory)
	// The device checks that a copy for reading is unchanged.
	if m.flags != device.MapRead || m.block.at != 0 && c.finds(device.RuleOutsideMapping) {
		c.takeBack(cmd, m)
	}
	if m.block.at != 0 {
		cmd.cleanUp = func(c *call) { c.retire(m) }
	}
	return c.enqueue(q, ev, cmd, func(d *device.Device) error {
		if cmd.departure != nil {
			if _, err := cmd.departure.Stage(m.box); err != nil {
				return err
			}
		}
		c.host.mappings = slices.DeleteFunc(c.host.mappings, func(other *mapping) bool { return other == m })
		return d.Unmap(m.Mapping)
	})
}

// takeBack makes an unmap command copy the host's bytes to the device's mapping.
func (c *call) takeBack(cmd *command, m *mapping) {
	written := &departure{region: region{at: m.at}, call: c}
	if c.finds(device.RuleOutsideMapping) {
		written.rule = device.RuleOutsideMapping
	}
	cmd.departure = written
	cmd.around = func(work func() error) error {
		for i := range m.box.Rows * m.box.Slices {
			copy(m.row(i), written.data[i*m.box.RowBytes:])
		}
		return work()
	}
}

// Programs do use pointers after unmapping them, so the memory stays theirs until there is this much of it.
const (
	spareBytes  = 256 << 20
	spareBlocks = 256
)

// retire keeps the block of an ended mapping for another. With the sanitizer, it first gets the
// poison that the device has left in Data.
func (c *call) retire(m *mapping) {
	if !c.options.NoSanitizer {
		c.ask(func() error { return c.conn.Store(m.at, m.box, m.Data) })
	}
	c.keepSpare(m.block)
}

func (c *call) keepSpare(b block) {
	host := c.host
	host.spare = append(host.spare, b)
	for len(host.spare) > 1 && host.hasTooMuchSpare() {
		oldest := host.spare[0]
		host.spare = host.spare[1:]
		c.ask(func() error { return c.conn.Free(oldest.at, oldest.size) })
	}
}

func (host *process) hasTooMuchSpare() bool {
	total := 0
	for _, b := range host.spare {
		total += b.size
	}
	return total > spareBytes || len(host.spare) > spareBlocks
}

// abandonMappings ends those of an object that is gone. last holds its commands that are not settled.
func (host *process) abandonMappings(memory *clMem, last []*clEvent) {
	for _, m := range host.mappings {
		if m.memory == memory && m.block.at != 0 {
			host.due = append(host.due, func(c *call) {
				// A map that nothing waited for must not fill the block once it is another's.
				c.settle(last...)
				c.keepSpare(m.block)
			})
		}
	}
	host.mappings = slices.DeleteFunc(host.mappings, func(m *mapping) bool { return m.memory == memory })
}
