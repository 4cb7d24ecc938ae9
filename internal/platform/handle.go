package platform

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
)

// kind is a type of handle.
type kind uint8

const (
	platformKind kind = iota
	deviceKind
	contextKind
	queueKind
	memoryKind
	samplerKind
	programKind
	kernelKind
	eventKind
)

var kinds = [...]struct {
	name    string
	invalid clerr.Code
}{
	platformKind: {"cl_platform_id", clerr.InvalidPlatform},
	deviceKind:   {"cl_device_id", clerr.InvalidDevice},
	contextKind:  {"cl_context", clerr.InvalidContext},
	queueKind:    {"cl_command_queue", clerr.InvalidCommandQueue},
	memoryKind:   {"cl_mem", clerr.InvalidMemObject},
	samplerKind:  {"cl_sampler", clerr.InvalidSampler},
	programKind:  {"cl_program", clerr.InvalidProgram},
	kernelKind:   {"cl_kernel", clerr.InvalidKernel},
	eventKind:    {"cl_event", clerr.InvalidEvent},
}

func (k kind) String() string { return kinds[k].name }

// object is what a handle stands for. Its kind method works on a nil pointer.
type object interface {
	kind() kind
	id() *address
}

// named is embedded in every object.
type named struct{ handle address }

func (n *named) id() *address { return &n.handle }

// entry is what one process has of an object. The handle is valid while either count is above 0.
type entry struct {
	object object
	// references counts the program's own, and holds those of other objects and of commands.
	references, holds int
	parents           []object
	destructors       []callback
}

// slab is host memory for handles, each a word that points at the dispatch table. None is used
// twice or freed, so a stale handle is safe for a loader to follow, and is known for what it was.
type slab struct {
	start address
	size  int
	kinds []kind
}

const (
	wordBytes   = 8
	slabHandles = 8192
)

// register gives an object a handle with one reference. The object keeps its parents alive.
func (c *call) register(o object, parents ...object) {
	host := c.host
	for len(host.slabs) == 0 || len(host.slabs[len(host.slabs)-1].kinds) == host.slabs[len(host.slabs)-1].size {
		start := c.allocate(slabHandles * wordBytes)
		c.store(start, bytes.Repeat(words(host.Dispatch), slabHandles), "the memory for handles")
		host.slabs = append(host.slabs, slab{start: start, size: slabHandles})
	}
	s := &host.slabs[len(host.slabs)-1]
	*o.id() = s.start + address(wordBytes*len(s.kinds))
	s.kinds = append(s.kinds, o.kind())
	host.handles[*o.id()] = &entry{object: o, references: 1, parents: parents}
	host.hold(parents...)
}

// entryOf returns nil for an object that is gone.
func (host *process) entryOf(o object) *entry { return host.handles[*o.id()] }

func (host *process) hold(objects ...object) {
	for _, o := range objects {
		if e := host.entryOf(o); e != nil {
			e.holds++
		}
	}
}

func (host *process) drop(objects ...object) {
	for _, o := range objects {
		if e := host.entryOf(o); e != nil {
			e.holds--
			host.collect(e)
		}
	}
}

// collect ends an object that nothing refers to.
func (host *process) collect(e *entry) {
	if e.references > 0 || e.holds > 0 {
		return
	}
	handle := *e.object.id()
	delete(host.handles, handle)
	if m, ok := e.object.(*clMem); ok {
		host.forget(m, len(e.destructors) > 0)
	}
	for _, destructor := range slices.Backward(e.destructors) {
		host.due = append(host.due, func(c *call) { c.callBack(destructor.Function, uint64(handle), destructor.Data) })
	}
	host.drop(e.parents...)
}

// lookUp returns the object of a handle, or the error of an invalid one of that type.
func lookUp[T object](c *call, handle address) (T, error) {
	var none T
	want := none.kind()
	code := kinds[want].invalid
	if e := c.host.handles[handle]; e != nil {
		found, ok := e.object.(T)
		if !ok {
			return none, clerr.Errorf(code, "a %v is given in place of a %v", e.object.kind(), want)
		}
		return found, nil
	}
	if handle == 0 {
		return none, clerr.Errorf(code, "the %v is NULL", want)
	}
	for _, s := range slices.Backward(c.host.slabs) {
		if offset := handle - s.start; offset%wordBytes == 0 && offset/wordBytes < address(len(s.kinds)) {
			return none, c.misuse(device.RuleReleased, code, fmt.Sprintf("the %v was released", s.kinds[offset/wordBytes]))
		}
	}
	return none, c.misuse(ruleBadHandle, code, fmt.Sprintf("%v is given as a %v, but is no handle", handle, want))
}

// lookUpAll reads an array of handles.
func lookUpAll[T object](c *call, count uint32, list address, what string) ([]T, error) {
	var all []T
	for _, handle := range loadArray[address](c, list, int(count), what) {
		o, err := lookUp[T](c, handle)
		if err != nil {
			return nil, err
		}
		all = append(all, o)
	}
	return all, nil
}

func retain[T object](c *call, o T) error {
	c.host.entryOf(o).references++
	return nil
}

func release[T object](c *call, o T) error {
	e := c.host.entryOf(o)
	if e.references == 0 {
		return c.misuse(device.RuleReleased, kinds[o.kind()].invalid, fmt.Sprintf("the %v is released more often than it was created and retained", o.kind()))
	}
	e.references--
	c.host.collect(e)
	return nil
}

// references answers a query of the reference count.
func (c *call) references(o object) []byte { return uints(c.host.entryOf(o).references) }

// callback is a function of the host's with its user_data.
type callback struct {
	Function address
	Data     uint64
}

// checkOptional checks a callback that may be NULL.
func (f callback) checkOptional() error {
	if f.Function == 0 && f.Data != 0 {
		return clerr.Errorf(clerr.InvalidValue, "user_data is given, but pfn_notify is NULL")
	}
	return nil
}

func setDestructor[T object](c *call, o T, notify callback) error {
	if notify.Function == 0 {
		return isNull("pfn_notify")
	}
	e := c.host.entryOf(o)
	e.destructors = append(e.destructors, notify)
	return nil
}
