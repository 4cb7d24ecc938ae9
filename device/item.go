package device

import (
	"fmt"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/sanitize"
	"github.com/climage/climage/internal/sanitize/callsite"
	"github.com/climage/climage/sampler"
)

// Item is a work-item, with OpenCL C's image built-ins as its methods. It is valid only within
// the call of the kernel, and on that goroutine.
//
// The suffix of a built-in is the class of channel types that it is for: F for normalized and
// floating-point types, H for the same as half floats, I for signed and UI for unsigned integers.
// Colors are r, g, b, a, and a depth is the first component.
type Item struct {
	// One Item serves all the work-items of a worker, and keeps what it has bound.
	run   *run
	pos   Pos
	index int64
	// check is nil without the sanitizer.
	check *sanitize.Lane
	sites callsite.Cache

	recent   [recentBindings]*binding
	bindings map[*handle]*binding
}

const recentBindings = 31

func newItem(r *run) *Item {
	it := &Item{run: r, bindings: map[*handle]*binding{}}
	if r.journal != nil {
		it.check = r.journal.NewLane()
	}
	return it
}

// Pos returns get_global_id, which is 0 in dimensions that the range lacks.
func (it *Item) Pos() Pos { return it.pos }

// Size returns get_global_size, which is 1 in dimensions that the range lacks.
func (it *Item) Size() Pos { return it.run.size }

// binding is a memory object as one worker uses it.
type binding struct {
	handle *handle
	data   []byte
	// image is nil for a buffer.
	image *builtin.Image
	desc  image.Descriptor
	// watch is nil without the sanitizer.
	watch *sanitize.Binding
}

// bind finds or makes the binding of a memory object, and refuses what no kernel can be given.
func (it *Item) bind(call *sanitize.Call, m Memory) *binding {
	h, d := m.ref(), it.run.device
	switch b := it.bindings[h]; {
	case b != nil:
		return b
	case h == nil:
		it.refuse(call, clerr.Errorf(ErrInvalidMemObject, "the memory object is nil, or no device created it"))
	case h.device != d:
		it.refuse(call, clerr.Errorf(ErrInvalidContext, "%v belongs to another device", m))
	case h.released.Load() && !d.finds(RuleReleased):
		it.refuse(call, clerr.Errorf(ErrInvalidMemObject, "%s was released", h.describe()))
	}
	it.bindings[h] = it.newBinding(m)
	return it.bindings[h]
}

func (it *Item) newBinding(m Memory) *binding {
	h, r := m.ref(), it.run
	b := &binding{handle: h, data: h.data()}
	if h.pixels != nil {
		b.image, b.desc = builtin.NewImage(h.pixels, r.device.arithmetic(), it.check, &r.packed), h.pixels.Descriptor()
	}
	if it.check != nil {
		b.watch = it.check.Bind(r.watch(h.object))
		b.watch.Handle, b.watch.Released = m, h.released.Load()
		b.watch.Written = b.watch.Writable && !b.watch.Released
	}
	return b
}

// refuse ends the run with an error that OpenCL would give for a kernel's argument.
func (it *Item) refuse(call *sanitize.Call, err error) {
	panic(abort{fmt.Errorf("%v: %s by work-item %v: %w", callerPlace(), call.Name, it.pos, err)})
}

func (it *Item) refuseSampler(call *sanitize.Call, err error) {
	it.refuse(call, clerr.Replace(err, ErrInvalidValue, ErrInvalidSampler))
}

// Each built-in calls one of the functions below, and each of those calls enter first. The
// sanitizer counts on that to find the kernel's line.

// enter starts an access to m, whose handle is h.
//
//go:noinline
func (it *Item) enter(call *sanitize.Call, m Memory, h *handle) *binding {
	if it.index >= it.run.limit.Load() {
		panic(abort{})
	}
	slot := &it.recent[uintptr(unsafe.Pointer(h))%recentBindings]
	if *slot == nil || (*slot).handle != h {
		*slot = it.bind(call, m)
	}
	b := *slot
	if c := it.check; c != nil {
		c.Start(call, b.watch, sanitize.Site(it.sites.PC(3)))
	}
	return b
}

// sample fills in its caller's result, since each return of an array copies it twice.
//
//go:noinline
func (it *Item) sample(color *formats.Color, call *sanitize.Call, img *Image, s *sampler.Sampler, c *sampler.Coord, lod *sanitize.Detail) {
	err := it.enter(call, img, img.ref()).image.Read(color, s, c, lod)
	if err != nil {
		it.refuseSampler(call, err)
	}
}

//go:noinline
func (it *Item) sampleAt(call *sanitize.Call, img *Image, s *sampler.Sampler, p Pos) formats.Color {
	color, err := it.enter(call, img, img.ref()).image.ReadPos(s, p.X, p.Y, p.Z)
	if err != nil {
		it.refuseSampler(call, err)
	}
	return color
}

//go:noinline
func (it *Item) fetch(call *sanitize.Call, img *Image, p Pos) formats.Color {
	return it.enter(call, img, img.ref()).image.Fetch(p.X, p.Y, p.Z)
}

//go:noinline
func (it *Item) write(call *sanitize.Call, img *Image, p Pos, level int, color *formats.Color) {
	it.enter(call, img, img.ref()).image.Write(p.X, p.Y, p.Z, level, color)
}

// move loads or stores element i of a buffer, whose bytes are value.
//
//go:noinline
func (it *Item) move(call *sanitize.Call, buf *Buffer, kind sanitize.Kind, i int, value []byte) {
	b := it.enter(call, buf, buf.ref())
	switch offset := i * len(value); {
	case it.check != nil:
		it.check.Move(kind, i, value)
	case uint(i) >= uint(len(b.data)/len(value)):
	case kind == sanitize.Write:
		copy(b.data[offset:], value)
	default:
		copy(value, b.data[offset:])
	}
}

//go:noinline
func (it *Item) query(img *Image) *image.Descriptor {
	b := it.enter(&imageQuery, img, img.ref())
	if it.check != nil {
		it.check.CheckLive()
	}
	return &b.desc
}
