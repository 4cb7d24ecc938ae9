package device

import (
	"fmt"
	"sync/atomic"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/bitset"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
)

// Memory is a memory object: a [*Buffer] or an [*Image].
type Memory interface {
	fmt.Stringer
	// Release ends the handle's use. Images over the object, and its other handles, stay valid.
	// The garbage collector frees the storage, whether or not anything was released.
	Release() error

	ref() *handle
}

// MemoryInfo holds the answers of clGetMemObjectInfo.
type MemoryInfo struct {
	// Flags are those given at creation, with what an image inherited from its parent.
	Flags Flags
	// Size counts the bytes of every level, with padding.
	Size int
	// HostPtr is the slice that was given with [UseHostPtr], or nil.
	HostPtr any
	// MapCount counts the open mappings, and ReferenceCount the handles not yet released.
	MapCount, ReferenceCount int
	// Device stands for the context.
	Device *Device
	// Parent is the object that an image or a sub-buffer was created over, or nil. Offset is where
	// in it a sub-buffer starts.
	Parent Memory
	Offset int
}

// store is the storage that an object shares with the images and sub-buffers over it.
type store struct {
	data   []byte
	onHost bool
	// hostShift takes an address in data to the host's own, if the host is another process.
	hostShift uintptr

	// blanks has the bytes that nothing has written, which hold zeros.
	blanks bitset.Set
	// outdatedBy names another object on the same host memory that a command has written.
	outdatedBy atomic.Pointer[string]

	mappings mappingList
}

// object is a cl_mem.
type object struct {
	device *Device
	store  *store
	flags  Flags
	// The object has size bytes of its store, from origin on.
	origin, size int
	hostPtr      any
	parent       Memory
	// created is the caller's place at creation, if the sanitizer is on.
	created           place
	handles, mapCount atomic.Int32

	// pixels is nil in a buffer.
	pixels *image.Image
	// mipLevels is the count as it was given, which a query echoes.
	mipLevels int
}

// handle is one reference to an object.
type handle struct {
	*object
	released atomic.Bool
}

func (h *handle) attach(o *object) {
	h.object = o
	o.handles.Add(1)
}

// newObject makes an object of size bytes with a store of its own. host is data's typed slice.
func (d *Device) newObject(flags Flags, size int, host any, data []byte) *object {
	o := &object{device: d, store: &store{onHost: flags&UseHostPtr != 0}, flags: flags, size: size}
	if o.store.onHost {
		o.hostPtr, o.store.data = host, data[:min(size, len(data))]
		if remote, ok := host.(hostmem.Remote); ok {
			o.store.hostShift = uintptr(remote.Address()) - extentOf(data).lo
		}
	} else {
		o.store.data = make([]byte, size)
		copy(o.store.data, data)
	}
	if d.sanitize {
		o.created = d.caller()
	}
	if d.finds(RuleNeverWritten) || d.finds(RuleUnsetValue) {
		o.store.blanks.Init(len(o.store.data), flags&hostData == 0)
	}
	if o.store.onHost && d.finds(RuleHostOverlap) {
		d.hosted.add(o.store)
	}
	return o
}

// newChild makes an object of size bytes on the storage of another, from offset on.
func (o *object) newChild(parent Memory, flags Flags, offset, size int) *object {
	child := &object{device: o.device, store: o.store, flags: flags, origin: o.origin + offset, size: size, parent: parent}
	if o.device.sanitize {
		child.created = o.device.caller()
	}
	return child
}

// data returns the object's bytes. Host memory may lack the padding after an image's last texel.
func (o *object) data() []byte { return o.store.data[o.origin:min(o.origin+o.size, len(o.store.data))] }

// checkCreation checks what the creation of every object shares.
func (d *Device) checkCreation(flags Flags) error {
	if d.invalid != nil {
		return d.invalid
	}
	if flags&Immutable != 0 && !d.has(ExtImmutable) {
		return clerr.Errorf(ErrInvalidValue, "%v needs %s, which profile %q lacks", Immutable, ExtImmutable, d.profile.Name)
	}
	return flags.check()
}

// initialData returns the host memory that an object with no parent is created from.
func (d *Device) initialData(flags Flags, host any) ([]byte, error) {
	if err := d.checkCreation(flags); err != nil {
		return nil, err
	}
	data, err := hostBytes(host, ErrInvalidHostPtr)
	switch {
	case err != nil:
		return nil, err
	case flags&Immutable != 0 && flags&hostData == 0:
		return nil, clerr.Errorf(ErrInvalidValue, "an %v object needs its contents at creation: add %v or %v", Immutable, CopyHostPtr, UseHostPtr)
	case data == nil && flags&hostData != 0:
		return nil, clerr.Errorf(ErrInvalidHostPtr, "%v needs host memory, but that is nil", flags&hostData)
	case data != nil && flags&hostData == 0:
		return nil, clerr.Errorf(ErrInvalidHostPtr, "host memory is given, but neither %v nor %v", CopyHostPtr, UseHostPtr)
	}
	return data, nil
}

// live returns the object of a handle that may still be used.
func live(call string, m Memory) (*object, error) { return usable(call, m, ErrInvalidMemObject) }

func usable(call string, m Memory, code Code) (*object, error) {
	if m == nil || m.ref() == nil {
		return nil, clerr.Errorf(code, "%s: the memory object is nil, or no device created it", call)
	}
	h := m.ref()
	if h.released.Load() {
		return nil, h.device.refuse(code, Finding{Rule: RuleReleased, Call: call, Object: m, Detail: "the object was released"})
	}
	return h.object, nil
}

// own is live for an operand of one of the device's commands.
func (d *Device) own(call string, m Memory) (*object, error) {
	o, err := live(call, m)
	if err == nil && o.device != d {
		return nil, clerr.Errorf(ErrInvalidContext, "%s: %v belongs to another device", call, m)
	}
	return o, err
}

func release(m Memory) error {
	if h := m.ref(); h != nil {
		wasReleased := h.released.Swap(true)
		if !wasReleased {
			h.handles.Add(-1)
			return nil
		}
	}
	_, err := live("Release", m)
	return err
}

func (o *object) info() MemoryInfo {
	info := MemoryInfo{
		Flags: o.flags, Size: o.size, HostPtr: o.hostPtr, Device: o.device, Parent: o.parent,
		MapCount: int(o.mapCount.Load()), ReferenceCount: int(o.handles.Load()),
	}
	if o.pixels == nil {
		info.Offset = o.origin
	}
	return info
}

func (o *object) describe() string {
	flags := o.flags
	if flags&(kernelAccess|Immutable) == 0 {
		flags |= ReadWrite
	}
	switch {
	case o.pixels != nil:
		return fmt.Sprintf("image %v, %v", o.pixels, flags)
	case o.parent != nil:
		return fmt.Sprintf("sub-buffer of %d bytes from offset %d, %v", o.size, o.origin, flags)
	}
	return fmt.Sprintf("buffer of %d bytes, %v", o.size, flags)
}

// label tells apart objects that look alike. A serial number would differ between parallel runs.
func (o *object) label() string {
	if o.created.file == "" {
		return o.describe()
	}
	return fmt.Sprintf("%s, created at %v", o.describe(), o.created)
}

func describe(h *handle) string {
	switch {
	case h == nil:
		return "no memory object"
	case h.released.Load():
		return h.describe() + ", released"
	}
	return h.describe()
}
