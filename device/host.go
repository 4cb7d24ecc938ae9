package device

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/clerr"
)

// hostBytes returns the memory of a host argument, or nil for no slice or a nil one.
func hostBytes(host any, code Code) ([]byte, error) {
	if host == nil {
		return nil, nil
	}
	v := reflect.ValueOf(host)
	if v.Kind() != reflect.Slice || !plainData(v.Type().Elem()) {
		return nil, clerr.Errorf(code, "host memory must be a slice of fixed-size numbers, such as []byte or []float32, not %T", host)
	}
	size := int(v.Type().Elem().Size())
	return unsafe.Slice((*byte)(v.UnsafePointer()), v.Cap()*size)[:v.Len()*size], nil
}

// plainData reports whether any bytes are a value of t, and as many on every machine.
func plainData(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Float32, reflect.Float64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Complex64, reflect.Complex128:
		return true
	case reflect.Array:
		return plainData(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !plainData(field.Type) {
				return false
			}
		}
		return true
	}
	return false
}

// extent is a range of addresses. Go does not move what is on the heap, where reflection puts host memory.
type extent struct{ lo, hi uintptr }

func extentOf(b []byte) extent {
	lo := uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return extent{lo, lo + uintptr(len(b))}
}

func (e extent) overlaps(other extent) bool { return e.lo < other.hi && other.lo < e.hi }

// hostAlignment returns the bytes that a host pointer must be aligned to: a pixel, or one channel
// of RGB and RGBx.
func hostAlignment(codec *formats.Codec) int {
	group, size := codec.Group()
	channels := codec.Channels()
	switch {
	case group > 1:
		return 1
	case len(channels) == 3 && channels[0].Bits%8 == 0:
		return channels[0].Bits / 8
	}
	return size
}

// misalignment returns how many bytes past a multiple of alignment b starts.
func misalignment(b []byte, alignment int) int {
	// Go packs small allocations of odd sizes, so their address is chance and not the caller's doing.
	const packed = 32
	if cap(b) < packed && cap(b)%alignment != 0 {
		return 0
	}
	return int(extentOf(b).lo % uintptr(alignment))
}

// hostedList holds a device's stores on host memory, without keeping them alive.
type hostedList struct {
	mu      sync.Mutex
	entries []hosted
}

type hosted struct {
	extent
	store weak.Pointer[store]
}

func (l *hostedList) add(s *store) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.entries) == cap(l.entries) {
		l.entries = slices.DeleteFunc(l.entries, func(h hosted) bool { return h.store.Value() == nil })
		l.entries = slices.Grow(l.entries, len(l.entries))
	}
	l.entries = append(l.entries, hosted{extentOf(s.data), weak.Make(s)})
}

// outdate notes that a command wrote o. A GPU would keep its own copy of each object on the same
// host memory, and those would now be stale.
func (l *hostedList) outdate(o *object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	written := extentOf(o.store.data)
	for _, h := range l.entries {
		if !h.overlaps(written) {
			continue
		}
		if s := h.store.Value(); s != nil && s != o.store {
			s.outdatedBy.CompareAndSwap(nil, new(o.label()))
		}
	}
}
