package device

import (
	"fmt"
	"unsafe"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/simd"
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
	check *checker

	recent   [recentBindings]*binding
	bindings map[*handle]*binding
}

const recentBindings = 31

func newItem(r *run) *Item {
	it := &Item{run: r, bindings: map[*handle]*binding{}}
	if r.journal != nil {
		it.check = newChecker(r)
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
	memory Memory
	*object

	// These describe an image.
	desc     image.Descriptor
	class    formats.Class
	codec    *formats.Codec
	levels   []image.Level
	packed   bool
	textures []*texture
	// scratch is one texel, for decoding bytes that are not in the image.
	scratch *image.Image

	watch
}

// texture is an image bound to a sampler.
type texture struct {
	sampler sampler.Sampler
	*sampler.Texture
	// reference shows the sanitizer the taps of the specification, whatever the profile's arithmetic.
	reference *sampler.Texture
	// surface is the Texture's own first choice. Going to it directly spares a copy of the whole
	// coordinate, which would wait for the kernel's stores of its parts.
	surface *simd.Surface
}

// maxTextures bounds what a kernel costs that makes up a sampler for each work-item.
const maxTextures = 32

// bind finds or makes the binding of a memory object, and refuses what no kernel can be given.
func (it *Item) bind(call *builtin, m Memory) *binding {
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
	it.bindings[h] = newBinding(m)
	return it.bindings[h]
}

func newBinding(m Memory) *binding {
	b := &binding{handle: m.ref(), memory: m, object: m.ref().object}
	if b.pixels != nil {
		layout := b.pixels.Layout()
		b.desc, b.class, b.codec = layout.Descriptor(), b.pixels.Format().Class(), layout.Codec()
		for level := range layout.Levels() {
			b.levels = append(b.levels, layout.Level(level))
		}
		group, _ := b.codec.Group()
		b.packed = group > 1
	}
	if b.device.sanitize {
		b.startWatch()
	}
	return b
}

// refuse ends the run with an error that OpenCL would give for a kernel's argument.
func (it *Item) refuse(call *builtin, err error) {
	panic(abort{fmt.Errorf("%v: %s by work-item %v: %w", callerPlace(), call.name, it.pos, err)})
}

func (it *Item) texture(call *builtin, b *binding, s *sampler.Sampler) *texture {
	for _, t := range b.textures {
		if sameSampler(&t.sampler, s) {
			return t
		}
	}
	bound, err := b.device.profile.Reads.Bind(b.pixels, *s)
	t := &texture{sampler: *s, Texture: bound, reference: bound}
	if err == nil && it.check != nil && b.device.profile.Reads != (sampler.Arithmetic{}) {
		t.reference, err = sampler.Bind(b.pixels, *s)
	}
	if err != nil {
		it.refuse(call, clerr.Replace(err, ErrInvalidValue, ErrInvalidSampler))
	}
	t.surface = simd.SurfaceOf(bound)
	if len(b.textures) == maxTextures {
		b.textures = b.textures[:0]
	}
	b.textures = append(b.textures, t)
	return t
}

// sameSampler is ==, a field at a time. Wider loads of what was just stored in parts would stall the CPU.
func sameSampler(a, b *sampler.Sampler) bool {
	return a.Addressing == b.Addressing && a.Normalized == b.Normalized && a.Filter == b.Filter && a.Seamless == b.Seamless &&
		a.MipFilter == b.MipFilter && a.MinLOD == b.MinLOD && a.ClampLOD == b.ClampLOD && a.MaxLOD == b.MaxLOD
}

// row returns the offset of the row that holds a texel, if the image has that texel.
func (b *binding) row(p Pos, level int) (int, bool) {
	if uint(level) >= uint(len(b.levels)) {
		return 0, false
	}
	v, at := &b.levels[level], b.desc.Type.Point(p.array())
	return v.Row(at.Y, at.Z), v.Contains(at)
}

// Each built-in calls one of the functions below, and each of those calls enter first. The
// sanitizer counts on that to find the kernel's line.

// enter starts an access to m, whose handle is h.
//
//go:noinline
func (it *Item) enter(call *builtin, m Memory, h *handle) *binding {
	if it.index >= it.run.limit.Load() {
		panic(abort{})
	}
	slot := &it.recent[uintptr(unsafe.Pointer(h))%recentBindings]
	if *slot == nil || (*slot).handle != h {
		*slot = it.bind(call, m)
	}
	b := *slot
	if c := it.check; c != nil {
		c.start(call, b, c.sites.PC(3))
	}
	return b
}

// sample fills in its caller's result, since each return of an array copies it twice.
func (it *Item) sample(color *formats.Color, call *builtin, img *Image, s *sampler.Sampler, c *sampler.Coord, lod *detail) {
	t := it.texture(call, it.enter(call, img, img.ref()), s)
	switch u, v, inner := t.surface.Position(c[0], c[1]); {
	case lod != nil:
		*color = t.ReadLOD(*c, lod.LOD)
	case inner:
		*color = t.surface.Read(u, v)
	default:
		*color = t.Read(*c)
	}
	if it.check != nil {
		it.check.sampled(t, c, lod, color)
	}
}

func (it *Item) sampleAt(call *builtin, img *Image, s *sampler.Sampler, p Pos) formats.Color {
	t := it.texture(call, it.enter(call, img, img.ref()), s)
	if it.check != nil {
		it.check.sampledAt(t, p)
	}
	return t.ReadInt(p.array())
}

func (it *Item) fetch(call *builtin, img *Image, p Pos) formats.Color {
	b := it.enter(call, img, img.ref())
	row, inside := b.row(p, 0)
	switch {
	case it.check != nil:
		if own := it.check.fetched(p, row, inside); own != nil {
			color, _ := b.device.profile.Reads.Fetch(own, [3]int{})
			return color
		}
	case b.packed:
		it.run.packed.Lock()
		defer it.run.packed.Unlock()
	}
	if inside && b.device.profile.Reads == (sampler.Arithmetic{}) {
		return b.codec.Decode(b.store.data[row:], p.X)
	}
	color, _ := b.device.profile.Reads.Fetch(b.pixels, p.array())
	return color
}

func (it *Item) write(call *builtin, img *Image, p Pos, level int, color *formats.Color) {
	b := it.enter(call, img, img.ref())
	row, inside := b.row(p, level)
	switch {
	case it.check != nil:
		it.check.write(p, level, row, inside, color)
		return
	case !inside:
		return
	case b.packed:
		it.run.packed.Lock()
		defer it.run.packed.Unlock()
	}
	b.codec.Encode(b.store.data[row:], p.X, *color, b.device.profile.Writes)
}

// move loads or stores element i of a buffer, whose bytes are value.
//
//go:noinline
func (it *Item) move(call *builtin, buf *Buffer, how direction, i int, value []byte) {
	b := it.enter(call, buf, buf.ref())
	inside := uint(i) < uint(b.size/len(value))
	switch offset := i * len(value); {
	case it.check != nil:
		it.check.move(how, i, inside, value)
	case !inside:
	case how == writing:
		copy(b.store.data[offset:], value)
	default:
		copy(value, b.store.data[offset:])
	}
}

//go:noinline
func (it *Item) query(img *Image) *image.Descriptor {
	b := it.enter(&imageQuery, img, img.ref())
	if it.check != nil {
		it.check.checkLive()
	}
	return &b.desc
}
