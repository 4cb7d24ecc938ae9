package cudaplan

import (
	"math/bits"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/cuda"
	"github.com/climage/climage/sampler"
)

var channelCounts = map[formats.Order]uint32{formats.R: 1, formats.RG: 2, formats.RGBA: 4, formats.SRGBA: 4}

// readFormats holds each type's CUarray_format. A texture normalizes integers unless told to read them as such.
var readFormats = map[formats.ChannelType]uint32{
	formats.UnormInt8: 0x01, formats.UnsignedInt8: 0x01, formats.SnormInt8: 0x08, formats.SignedInt8: 0x08,
	formats.UnormInt16: 0x02, formats.UnsignedInt16: 0x02, formats.SnormInt16: 0x09, formats.SignedInt16: 0x09,
	formats.UnsignedInt32: 0x03, formats.SignedInt32: 0x0a, formats.HalfFloat: 0x10, formats.Float: 0x20,
}

// normalizedFormats holds the one-channel formats that a surface converts to. Those of two and four follow each.
var normalizedFormats = map[formats.ChannelType]uint32{
	formats.UnormInt8: 0xc0, formats.UnormInt16: 0xc3, formats.SnormInt8: 0xc6, formats.SnormInt16: 0xc9,
}

func writeFormat(f formats.Format) uint32 {
	if first, ok := normalizedFormats[f.Type]; ok {
		return first + uint32(bits.TrailingZeros32(channelCounts[f.Order]))
	}
	return readFormats[f.Type]
}

func formatFlags(f formats.Format) uint32 {
	switch {
	case f.Class() != formats.ClassFloat:
		return readAsInteger
	case f.Order == formats.SRGBA:
		return decodeSRGB
	}
	return 0
}

// Describe says what may be asked of a device, given its own answers.
func Describe(info *cuda.DeviceInfo) cases.Device {
	var readable, writable []formats.Format
	for _, f := range formats.All() {
		if channelCounts[f.Order] != 0 && readFormats[f.Type] != 0 {
			readable = append(readable, f)
			if f.Order != formats.SRGBA {
				writable = append(writable, f)
			}
		}
	}
	lists := map[device.Use][]formats.Format{}
	for _, t := range image.Types() {
		lists[device.Use{Type: t, Access: device.ReadOnly}] = readable
		if t != image.Type1DBuffer { // plain memory has no surface
			lists[device.Use{Type: t, Access: device.WriteOnly}] = writable
		}
	}
	return cases.Device{
		API: "cuda", Name: info.Name, Driver: info.Version, Version: "compute capability " + info.Capability,
		Limits: device.Limits{
			Width2D: info.Max2D[0], Height2D: info.Max2D[1],
			Width3D: info.Max3D[0], Height3D: info.Max3D[1], Depth3D: info.Max3D[2],
			BufferWidth: info.MaxBufferPixels, ArraySize: info.MaxArraySize,
		},
		Formats: lists, Mipmaps: true, MipWrites: true,
	}
}

// lacks says why CUDA cannot run a case, or returns "".
func lacks(c *cases.Case, on *cases.Device) string {
	if !c.Op.IsKernel() {
		return "CUDA runs reads and writes, and none of OpenCL's host commands"
	}
	if c.Half || c.Image.ParentOrder != 0 {
		return "CUDA has neither OpenCL's half built-ins nor its images over images"
	}
	if c.Accesses() == 0 {
		return "CUDA cannot launch a kernel for no access"
	}
	if c.Op == cases.OpWrite {
		return on.Lacks(c.Image.Descriptor, device.WriteOnly)
	}
	s, t := c.Sampler, c.Image.Type
	switch {
	case t.IsCube() && c.Coords == nil:
		return "CUDA reads a cube by direction only"
	case c.Image.MipLevels > 1 && !t.IsCube() && (s == nil || !s.Normalized):
		return "CUDA reads a mipmap by normalized coordinates only"
	case s == nil:
	case t == image.Type1DBuffer:
		return "CUDA has no samplers for 1d_buffer images"
	case c.Image.Format.Class() != formats.ClassFloat && (s.Filter == sampler.Linear || s.MipFilter == sampler.Linear):
		return "CUDA does not filter integers"
	}
	return on.Lacks(c.Image.Descriptor, device.ReadOnly)
}
