package device

import (
	"cmp"
	"fmt"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/hostmem"
)

// transfer moves an operand's bytes to or from host memory. layout is the host's, with no data yet.
func (d *Device) transfer(call string, part operand, host any, layout span) error {
	data, err := hostBytes(host, ErrInvalidValue)
	if err != nil {
		return err
	}
	if data == nil {
		return clerr.Errorf(ErrInvalidValue, "%s: the host memory is nil", call)
	}
	if err := part.hostMay(); err != nil {
		return err
	}
	if part.pixels != nil {
		if err := d.checkHostType(call, part.memory, part.pixels.Format(), host); err != nil {
			return err
		}
	}
	layout.data = data
	outside, at, err := part.hostSide(call, host, layout)
	if err != nil {
		return err
	}
	if err := part.checkOwnMemory(call, at, layout); err != nil {
		return err
	}
	if part.pixels != nil {
		if err := d.checkAlignment(call, part.memory, part.pixels.Layout().Codec(), outside.data); err != nil {
			return err
		}
	}
	return d.submit(func() error { return part.exchange(call, outside) })
}

// hostSide returns the bytes that stand for the host in a transfer, and where the host has them.
func (p operand) hostSide(call string, host any, layout span) (span, extent, error) {
	box := hostmem.Box{
		RowBytes: layout.rowBytes, Rows: layout.rows, Slices: layout.slices,
		Offset: layout.offset, RowStep: layout.rowStep, SliceStep: layout.sliceStep,
	}
	if remote, ok := host.(hostmem.Remote); ok {
		data, err := remote.Stage(box)
		start := uintptr(remote.Address())
		return p.tight(data), extent{start + uintptr(box.Offset), start + uintptr(box.End())}, err
	}
	if len(layout.data) < box.End() {
		return span{}, extent{}, p.device.refuse(ErrInvalidValue, Finding{
			Rule: RuleHostPointer, Call: call, Object: p.memory,
			Detail: fmt.Sprintf("the host memory has %d bytes, but the region takes %d at these pitches", len(layout.data), box.End()),
		})
	}
	return layout, extentOf(layout.whole()), nil
}

// checkOwnMemory finds a transfer between two places in an object's own host memory.
func (p operand) checkOwnMemory(call string, host extent, layout span) error {
	within := p.store.onHost && host.overlaps(p.store.hostExtent(p.store.data))
	inPlace := host == p.store.hostExtent(p.whole()) && p.sameSteps(&layout)
	if !within || inPlace {
		return nil
	}
	return p.device.report(Finding{
		Rule: RuleOwnMemory, Call: call, Object: p.memory,
		Detail: "the host memory is the object's own, at another place or other pitches than the region has there",
	})
}

// exchange is the work of a transfer.
func (p operand) exchange(call string, outside span) error {
	if err := cmp.Or(p.device.admit(call, p), p.checkWritten(call)); err != nil {
		return err
	}
	if p.how == reading {
		outside.copyFrom(p.span)
		return nil
	}
	p.copyFrom(outside)
	p.wrote()
	return nil
}
