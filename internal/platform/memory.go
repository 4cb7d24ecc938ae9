package platform

import (
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
)

// clMem is a buffer or an image.
type clMem struct {
	named
	context *clContext
	// One of buffer and image is nil.
	buffer *device.Buffer
	image  *device.Image
	// parent is the object whose storage it shares, or nil.
	parent     *clMem
	properties properties
	// hostPtr is set if the storage stands for host memory.
	hostPtr *hostPtr
}

func (*clMem) kind() kind { return memoryKind }

func (m *clMem) object() device.Memory {
	if m.image != nil {
		return m.image
	}
	return m.buffer
}

// info cannot fail, since the platform leaves device's handles to the garbage collector.
func (m *clMem) info() device.MemoryInfo {
	if m.image != nil {
		info, _ := m.image.Info()
		return info.MemoryInfo
	}
	info, _ := m.buffer.Info()
	return info
}

func (m *clMem) isBuffer() error {
	if m.buffer == nil {
		return clerr.Errorf(clerr.InvalidMemObject, "a buffer is needed, and this is an %v", m.image)
	}
	return nil
}

func (m *clMem) isImage() error {
	if m.image == nil {
		return clerr.Errorf(clerr.InvalidMemObject, "an image is needed, and this is a %v", m.buffer)
	}
	return nil
}

// A maker has the device create a memory object, and puts it into m. host is nil for NULL.
type maker func(d *device.Device, m *clMem, host hostmem.Remote) error

// createMemory makes an object with storage of its own, which takes about size bytes.
func (c *call) createMemory(x *clContext, size int, ptr address, create maker) (*clMem, error) {
	room := c.globalBytes()
	// The device has a better code for what exceeds its own limit.
	if n := int64(size); n <= c.options.Profile.Limits.AllocBytes && n > room-c.host.allocated {
		return nil, clerr.Errorf(clerr.MemObjectAllocationFailure, "%d bytes are in use and %d more are wanted, but there is room for %d", c.host.allocated, n, room)
	}
	m, initial := &clMem{context: x}, &hostPtr{region: region{at: ptr}, call: c}
	var host hostmem.Remote
	if ptr != 0 {
		host = initial
	}
	if _, err := c.onDevice(x, func(d *device.Device) error { return create(d, m, host) }); err != nil {
		return nil, err
	}
	c.register(m, x)
	info := m.info()
	c.host.allocated += int64(info.Size)
	if info.Flags&device.UseHostPtr != 0 {
		m.hostPtr = initial
		c.watch(initial)
	} else {
		// An image keeps its host argument, and need not keep this copy.
		initial.data = nil
	}
	return m, nil
}

// createView makes an object over the storage of another.
func (c *call) createView(x *clContext, parent *clMem, create maker) (*clMem, error) {
	m := &clMem{context: x, parent: parent, hostPtr: parent.hostPtr}
	if _, err := c.onDevice(x, func(d *device.Device) error { return create(d, m, nil) }); err != nil {
		return nil, err
	}
	c.register(m, x, parent)
	return m, nil
}

// forget is for a memory object that is gone. If the program will be told, it learns by that
// that the object's commands have ended.
func (host *process) forget(m *clMem, told bool) {
	if m.parent == nil {
		host.allocated -= int64(m.info().Size)
		host.watched = slices.DeleteFunc(host.watched, func(h *hostPtr) bool { return h == m.hostPtr })
	}
	var last []*clEvent
	for _, e := range host.owed {
		if slices.Contains(e.uses, m) {
			last = append(last, e)
		}
	}
	if told {
		host.due = append(host.due, func(c *call) { c.settle(last...) })
	}
	host.abandonMappings(m, last)
}

// withProperties is for the constructors of OpenCL 3.0, which defines no property for them.
func (c *call) withProperties(list address, create func() (*clMem, error)) (*clMem, error) {
	given, err := c.loadProperties(list, clerr.InvalidProperty)
	if err != nil {
		return nil, err
	}
	m, err := create()
	if err == nil {
		m.properties = given
	}
	return m, err
}

func (c *call) getMemInfo(m *clMem, q query) error {
	const bufferType = 0x10F0
	info, objectType := m.info(), uint32(bufferType)
	if m.image != nil {
		objectType = uint32(m.image.Descriptor().Type)
	}
	var ptr, parent address
	if m.parent != nil {
		parent = m.parent.handle
	}
	if isImageView := m.image != nil && m.parent != nil; m.hostPtr != nil && !isImageView {
		ptr = m.hostPtr.at + address(info.Offset)
	}
	return c.answer(q, answers{
		0x1100: uints(objectType),                         // TYPE
		0x1101: words(info.Flags),                         // FLAGS
		0x1102: words(info.Size),                          // SIZE
		0x1103: words(ptr),                                // HOST_PTR
		0x1104: uints(info.MapCount),                      // MAP_COUNT
		0x1105: c.references(m),                           // REFERENCE_COUNT
		0x1106: words(m.context.handle),                   // CONTEXT
		0x1107: words(parent),                             // ASSOCIATED_MEMOBJECT
		0x1108: words(only(m.buffer != nil, info.Offset)), // OFFSET
		0x1109: boolean(false),                            // USES_SVM_POINTER
		0x110A: words(m.properties...),                    // PROPERTIES
	})
}

func (c *call) migrate(q *clQueue, count uint32, list address, flags uint64, ev events) error {
	const knownFlags = 3
	if count == 0 || list == 0 {
		return clerr.Errorf(clerr.InvalidValue, "the list of memory objects is empty")
	}
	if flags&^knownFlags != 0 {
		return clerr.Errorf(clerr.InvalidValue, "the flags %#x have an unknown bit", flags)
	}
	all, err := lookUpAll[*clMem](c, count, list, "mem_objects")
	if err != nil {
		return err
	}
	for _, m := range all {
		if err := q.context.owns(m.context, "a memory object in the list"); err != nil {
			return err
		}
	}
	return c.enqueue(q, ev, &command{commandType: commandMigrate, uses: all}, nil)
}
