package model

import (
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
)

// create passes the descriptor and the flags on as they stand, right or wrong.
func (r *Runner) create(m *cases.Image) error {
	flags := m.Flags
	if m.ParentOrder != 0 {
		parent, err := r.prepare(&cases.Image{Descriptor: m.Parent(), Flags: flags & cases.KernelAccess})
		if err == nil {
			_, err = r.device.CreateImageFrom(flags, m.Descriptor, parent)
		}
		return err
	}
	if !m.OverBuffer() {
		_, err := r.device.CreateImage(flags, m.Descriptor, m.Data)
		return err
	}
	size := len(m.Data)
	if layout, err := image.NewLayout(m.Descriptor); size == 0 && err == nil {
		size = int(min(int64(layout.ByteSize()), r.profile.Limits.AllocBytes))
	}
	buf, err := r.device.CreateBuffer(0, max(size, 1), nil)
	if err == nil {
		_, err = r.device.CreateImageFrom(flags, m.Descriptor, buf)
	}
	return err
}

// prepare creates a valid image with its data. If the device will not, the case is skipped.
func (r *Runner) prepare(m *cases.Image) (*device.Image, error) {
	img, err := r.load(m)
	if err != nil {
		return nil, cases.Unsupported(err.Error())
	}
	return img, nil
}

func (r *Runner) load(m *cases.Image) (*device.Image, error) {
	layout, err := image.NewLayout(m.Descriptor)
	if err != nil {
		return nil, err
	}
	flags := m.Flags &^ device.KernelReadAndWrite
	if layout.Levels() > 1 && !m.OverBuffer() {
		return r.loadLevels(m, flags, &layout)
	}
	if int64(layout.ByteSize()) > r.profile.Limits.AllocBytes {
		// The device says why, before any memory is spent on it.
		return r.device.CreateImage(flags&cases.KernelAccess, m.Tight(), nil)
	}
	data := slices.Clone(m.Data)
	if data == nil {
		data = make([]byte, layout.ByteSize())
	}
	if flags&cases.HostData == 0 {
		flags |= device.CopyHostPtr
	}
	if m.ParentOrder != 0 {
		parent, err := r.device.CreateImage(flags, m.Parent(), data)
		if err != nil {
			return nil, err
		}
		return r.device.CreateImageFrom(flags&^cases.HostPointer, layout.Descriptor(), parent)
	}
	if !m.OverBuffer() {
		return r.device.CreateImage(flags, layout.Descriptor(), data)
	}
	// A Go slice need not meet the profile's base alignment, so the buffer takes a copy.
	buf, err := r.device.CreateBuffer(flags&device.Immutable|device.CopyHostPtr, len(data), data)
	if err != nil {
		return nil, err
	}
	return r.device.CreateImageFrom(flags&^cases.HostPointer, layout.Descriptor(), buf)
}

// loadLevels goes through a buffer, which the flags for host access do not forbid.
func (r *Runner) loadLevels(m *cases.Image, flags device.Flags, layout *image.Layout) (*device.Image, error) {
	img, err := r.device.CreateImage(flags, layout.Descriptor(), nil)
	if err != nil || m.Data == nil {
		return img, err
	}
	buf, err := r.buffer(m.Data)
	for level := 0; err == nil && level < layout.Levels(); level++ {
		err = r.device.CopyBufferToImage(buf, layout.Level(level).Offset, img, img.Region(level))
	}
	return img, err
}
