package device

import (
	"cmp"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// Image is a handle on an image object.
type Image struct {
	handle handle
	// host is what [Image.Download] and [Image.Upload] use.
	host any
}

// ImageInfo holds the answers of clGetImageInfo and clGetMemObjectInfo. An extent that the type
// lacks is 0.
type ImageInfo struct {
	MemoryInfo
	Type   image.Type
	Format formats.Format
	// ElementSize and the pitches count bytes. SlicePitch is 0 in 1D and 2D images.
	ElementSize, RowPitch, SlicePitch int
	Width, Height, Depth, ArraySize   int
	// MipLevels echoes the descriptor, so an ordinary image has 0. Samples is always 0.
	MipLevels, Samples int
	// Buffer is the parent, if that is a buffer.
	Buffer *Buffer
}

func newImage(o *object, host any) *Image {
	m := &Image{host: host}
	m.handle.attach(o)
	return m
}

func (m *Image) ref() *handle {
	if m == nil || m.handle.object == nil {
		return nil
	}
	return &m.handle
}

// Info answers the queries of an image and of a memory object.
func (m *Image) Info() (ImageInfo, error) {
	o, err := live("Info", m)
	if err != nil {
		return ImageInfo{}, err
	}
	d, level := o.pixels.Descriptor(), o.pixels.Layout().Level(0)
	info := ImageInfo{
		MemoryInfo: o.info(), Type: d.Type, Format: d.Format, ElementSize: d.Format.ElementSize(), RowPitch: level.RowPitch,
		Width: d.Width, Height: d.Height, Depth: d.Depth, ArraySize: d.ArraySize, MipLevels: o.mipLevels,
	}
	if sliced(d.Type) {
		info.SlicePitch = level.SlicePitch
	}
	info.Buffer, _ = o.parent.(*Buffer)
	return info, nil
}

// sliced reports whether the type has a slice pitch.
func sliced(t image.Type) bool { return t == image.Type3D || t.IsArray() || t.IsCube() }

// Descriptor returns what the image is, in the form of [image.Layout.Descriptor].
func (m *Image) Descriptor() image.Descriptor {
	if m.ref() == nil {
		return image.Descriptor{}
	}
	return m.handle.pixels.Descriptor()
}

// Region returns the whole of a mip level. That of a level which the image lacks is empty.
func (m *Image) Region(level int) Region {
	if m.ref() == nil {
		return Region{Level: level}
	}
	return Region{Size: m.handle.extents(level), Level: level}
}

// Release ends the handle's use: see [Memory].
func (m *Image) Release() error { return release(m) }

// String describes the image: "image 2d RGBA/FLOAT 8×4, READ_ONLY".
func (m *Image) String() string { return describe(m.ref()) }

// CloneWith returns a second handle on the same image, whose [Image.Download] and [Image.Upload]
// use other host memory. Each handle is released by itself.
func (m *Image) CloneWith(host any) (*Image, error) {
	o, err := live("CloneWith", m)
	if err == nil {
		_, err = hostBytes(host, ErrInvalidHostPtr)
	}
	if err != nil {
		return nil, err
	}
	return newImage(o, host), nil
}

// Download reads level 0, at the image's own pitches, into the host memory that the handle was
// created or cloned with.
func (m *Image) Download() error { return m.transferOwn("Download", reading) }

// Upload is [Image.Download] the other way.
func (m *Image) Upload() error { return m.transferOwn("Upload", writing) }

func (m *Image) transferOwn(call string, how direction) error {
	o, err := live(call, m)
	if err != nil {
		return err
	}
	d := o.pixels.Descriptor()
	return o.device.transferImage(call, m, how, m.Region(0), d.RowPitch, d.SlicePitch, m.host)
}

// Snapshot returns a tight copy of the image with all its levels, for a test to look at. Unlike
// [Device.ReadImage], it disregards the flags for host access.
func (m *Image) Snapshot() (*image.Image, error) {
	const call = "Snapshot"
	o, err := live(call, m)
	if err != nil {
		return nil, err
	}
	for level := range o.pixels.Layout().Levels() {
		part, err := locate(call, m, reading, m.Region(level))
		if err == nil {
			err = cmp.Or(o.device.admit(call, part), part.checkWritten(call))
		}
		if err != nil {
			return nil, err
		}
	}
	return o.pixels.Clone(), nil
}
