package platform

import (
	"fmt"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
	"github.com/climage/climage/internal/launch/findings"
)

// hostPtr is the host memory that an object is created from. With CL_MEM_USE_HOST_PTR its data is
// the object's storage. As on a GPU that is a copy, which only maps and transfers bring into step.
type hostPtr struct {
	region
	call *call
	// digest is that of the host's own bytes, if they are known.
	digest uint64
	known  bool
}

// Stage implements [hostmem.Remote].
func (h *hostPtr) Stage(box hostmem.Box) ([]byte, error) {
	h.box = box
	if !h.call.fetch(&h.region) {
		return nil, h.call.fault(clerr.InvalidHostPtr, "host_ptr", h.at, box.End(), "read")
	}
	return h.data, nil
}

// distrust notes that OpenCL lets some host memory change, in whichever objects lie on it.
func (host *process) distrust(r *region) {
	for _, h := range host.watched {
		if h.mayOverlap(r) {
			h.known = false
		}
	}
}

// watch starts to look for changes that the program makes behind a new object's back.
func (c *call) watch(h *hostPtr) {
	if c.finds(ruleHostPtrChanged) {
		h.digest, h.known = h.region.digest(), true
		c.host.watched = append(c.host.watched, h)
	}
}

// checkHostPtr finds that the program has changed the host memory of a kernel's input directly.
// That works on a CPU device, where nothing is copied, and not on a GPU.
func (c *call) checkHostPtr(m *clMem) {
	h := m.hostPtr
	if m.info().Flags&device.WriteOnly != 0 || !slices.Contains(c.host.watched, h) {
		return
	}
	isMapped := slices.ContainsFunc(c.host.mappings, func(open *mapping) bool { return open.memory.hostPtr == h })
	if isMapped || c.host.arrivalsAt(&h.region) != nil {
		return
	}
	now := region{at: h.at, box: h.box}
	readable := c.fetch(&now)
	digest := now.digest()
	if !readable || h.known && digest != h.digest {
		f := c.site.finding(ruleHostPtrChanged, fmt.Sprintf(
			"its %d bytes of host memory were changed or freed with no map or write command, and the kernel does not see that", h.box.Bytes()))
		f.Object = m.object()
		c.log.Find(findings.Of(f, ""))
	}
	h.digest, h.known = digest, true
}
