package device

import (
	"bytes"
	"fmt"

	"github.com/climage/climage/internal/base/clerr"
)

// Buffer is a buffer object.
type Buffer struct{ handle handle }

// CreateBuffer creates a buffer of size bytes. With [UseHostPtr] or [CopyHostPtr], host holds at
// least that many, and otherwise it is nil.
func (d *Device) CreateBuffer(flags Flags, size int, host any) (*Buffer, error) {
	data, err := d.initialData(flags, host)
	if err != nil {
		return nil, err
	}
	if most := d.profile.Limits.AllocBytes; size < 1 || int64(size) > most {
		return nil, clerr.Errorf(ErrInvalidBufferSize, "a buffer of %d bytes is outside 1 to %d, the limit of profile %q", size, most, d.profile.Name)
	}
	data, err = stageInitial(host, data, size)
	if err != nil {
		return nil, err
	}
	if data != nil && len(data) < size {
		return nil, d.refuse(ErrInvalidHostPtr, Finding{
			Rule: RuleHostPointer, Call: "CreateBuffer", Detail: fmt.Sprintf("the host memory has %d bytes, but the buffer takes %d", len(data), size),
		})
	}
	b := new(Buffer)
	b.handle.attach(d.newObject(flags, size, host, data))
	return b, nil
}

// CreateSubBuffer creates a buffer that shares size bytes of another, from offset on. Flags that are
// not given are inherited. The parent must not be a sub-buffer itself.
func (d *Device) CreateSubBuffer(parent *Buffer, flags Flags, offset, size int) (*Buffer, error) {
	const call = "CreateSubBuffer"
	under, err := d.own(call, parent)
	if err != nil {
		return nil, err
	}
	if under.parent != nil {
		return nil, clerr.Errorf(ErrInvalidMemObject, "%s: the parent is a sub-buffer itself", call)
	}
	if err := d.checkCreation(flags); err != nil {
		return nil, err
	}
	flags, err = flags.inherit(under.flags)
	switch {
	case err != nil:
		return nil, err
	case size < 1:
		return nil, clerr.Errorf(ErrInvalidBufferSize, "%s: a range of %d bytes is empty", call, size)
	case offset < 0 || size > under.size-offset:
		return nil, clerr.Errorf(ErrInvalidValue, "%s: %d bytes from offset %d do not lie within the buffer's %d", call, size, offset, under.size)
	}
	o := under.newChild(parent, flags, offset, size)
	if o.store.onHost {
		o.hostPtr = o.data()
	}
	b := new(Buffer)
	b.handle.attach(o)
	return b, nil
}

func (b *Buffer) ref() *handle {
	if b == nil || b.handle.object == nil {
		return nil
	}
	return &b.handle
}

// Info answers the queries of a memory object.
func (b *Buffer) Info() (MemoryInfo, error) {
	o, err := live("Info", b)
	if err != nil {
		return MemoryInfo{}, err
	}
	return o.info(), nil
}

// Snapshot returns a copy of the buffer's bytes, for a test to look at. Unlike [Device.ReadBuffer],
// it disregards the flags for host access.
func (b *Buffer) Snapshot() ([]byte, error) {
	const call = "Snapshot"
	o, err := live(call, b)
	if err != nil {
		return nil, err
	}
	if err := o.device.admit(call, operand{memory: b, object: o, how: reading}); err != nil {
		return nil, err
	}
	return bytes.Clone(o.data()), nil
}

// Release ends the buffer's use: see [Memory].
func (b *Buffer) Release() error { return release(b) }

// String describes the buffer: "buffer of 64 bytes, READ_ONLY".
func (b *Buffer) String() string { return describe(b.ref()) }

// ReadBuffer fills host with the buffer's bytes from offset on.
func (d *Device) ReadBuffer(buf *Buffer, offset int, host any) error {
	return d.transferBuffer("ReadBuffer", buf, reading, offset, host)
}

// WriteBuffer stores all of host in the buffer, from offset on.
func (d *Device) WriteBuffer(buf *Buffer, offset int, host any) error {
	return d.transferBuffer("WriteBuffer", buf, writing, offset, host)
}

func (d *Device) transferBuffer(call string, buf *Buffer, how direction, offset int, host any) error {
	data, err := hostBytes(host, ErrInvalidValue)
	if err != nil {
		return err
	}
	part, err := d.bufferPart(call, buf, how, offset, shape{len(data), 1, 1})
	if err != nil {
		return err
	}
	return d.transfer(call, part, host, part.tight(nil))
}

// bufferPart finds the bytes from offset on that hold a shape, packed tight.
func (d *Device) bufferPart(call string, buf *Buffer, how direction, offset int, s shape) (operand, error) {
	o, err := d.own(call, buf)
	if err != nil {
		return operand{}, err
	}
	switch size := s.bytes(); {
	case size < 1:
		return operand{}, clerr.Errorf(ErrInvalidValue, "%s: a range of %d bytes is empty", call, size)
	case offset < 0 || size > o.size-offset:
		return operand{}, clerr.Errorf(ErrInvalidValue, "%s: %d bytes from offset %d do not lie within the buffer's %d", call, size, offset, o.size)
	}
	part := operand{memory: buf, object: o, how: how, span: s.tight(o.store.data)}
	part.offset = o.origin + offset
	return part, part.mutable()
}
