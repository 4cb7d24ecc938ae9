package device

import (
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
)

// hostBytes returns the memory of a host argument, or nil for no slice or a nil one. That of
// another process is empty until it is staged.
func hostBytes(host any, code Code) ([]byte, error) {
	if _, remote := host.(hostmem.Remote); remote {
		return []byte{}, nil
	}
	data, err := hostmem.Bytes(host)
	if err != nil {
		return nil, clerr.Errorf(code, "%v", err)
	}
	return data, nil
}

// stageInitial returns the size bytes that an object is created from. data is that of hostBytes.
func stageInitial(host any, data []byte, size int) ([]byte, error) {
	if remote, ok := host.(hostmem.Remote); ok {
		return remote.Stage(hostmem.Run(size))
	}
	return data, nil
}

// checkHostType finds floats that are given for another channel type. The image m is nil if the call is to create it.
func (d *Device) checkHostType(call string, m Memory, format formats.Format, host any) error {
	if err := hostmem.CheckFloats(host, format, format.Type == formats.Float); err != nil {
		return d.report(Finding{Rule: RuleHostType, Object: m, Call: call, Detail: err.Error()})
	}
	return nil
}

// extent is a range of addresses. Go does not move what is on the heap, where reflection puts host memory.
type extent struct{ lo, hi uintptr }

func extentOf(b []byte) extent {
	lo := uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return extent{lo, lo + uintptr(len(b))}
}

// hostExtent returns where the host has some bytes of a store on host memory.
func (s *store) hostExtent(b []byte) extent {
	e := extentOf(b)
	return extent{e.lo + s.hostShift, e.hi + s.hostShift}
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
	l.entries = append(l.entries, hosted{s.hostExtent(s.data), weak.Make(s)})
}

// outdate notes that a command wrote o. A GPU would keep its own copy of each object on the same
// host memory, and those would now be stale.
func (l *hostedList) outdate(o *object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	written := o.store.hostExtent(o.store.data)
	for _, h := range l.entries {
		if !h.overlaps(written) {
			continue
		}
		if s := h.store.Value(); s != nil && s != o.store {
			s.outdatedBy.CompareAndSwap(nil, new(o.label()))
		}
	}
}
