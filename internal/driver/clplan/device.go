package clplan

import (
	"maps"
	"math"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/opencl"
)

// Describe says what may be asked of a device, given its own answers.
func Describe(info *opencl.DeviceInfo) cases.Device {
	has := func(extension string) bool { return slices.Contains(info.Extensions, extension) }
	n := func(limit uint64) int { return int(min(limit, math.MaxInt32)) }
	version := opencl.VersionNumber(info.Version)
	d := cases.Device{
		API: "opencl", Platform: info.Platform, Name: info.Name, Driver: info.Driver,
		Version: info.Version, Profile: info.Profile, Extensions: info.Extensions,
		Limits: device.Limits{
			Width2D: n(info.Max2D[0]), Height2D: n(info.Max2D[1]),
			Width3D: n(info.Max3D[0]), Height3D: n(info.Max3D[1]), Depth3D: n(info.Max3D[2]),
			BufferWidth: n(info.MaxBufferPixels), ArraySize: n(info.MaxArraySize),
			PitchAlignment: n(info.PitchAlignment), BaseAlignment: n(info.BaseAddressAlignment),
		},
		Mipmaps:    has("cl_khr_mipmap_image"),
		MipWrites:  has("cl_khr_mipmap_image_writes"),
		FromBuffer: has(device.Ext2DFromBuffer) || has(device.ExtImageFromBuffer) || version/10 == 2,
	}
	for use, pitches := range info.Alignments {
		if d.Alignments == nil {
			d.Alignments = map[cases.FormatUse]cases.Alignment{}
		}
		d.Alignments[cases.FormatUse(use)] = cases.Alignment{Row: n(pitches[0]), Slice: n(pitches[1])}
	}
	// Before 1.2 there is no clCreateImage.
	if info.Images && version >= 12 {
		d.Formats = maps.Clone(info.Formats)
	}
	// A device with no read_write images may answer the query for their formats all the same.
	if version < 20 || info.MaxReadWriteImages == 0 {
		maps.DeleteFunc(d.Formats, func(use device.Use, _ []formats.Format) bool { return use.Access == device.KernelReadAndWrite })
	}
	return d
}

// need refuses a case unless the device has the extension.
func (p *Plan) need(extension string) error {
	if p.device == nil || slices.Contains(p.device.Extensions, extension) {
		return nil
	}
	return cases.Unsupported("no " + extension)
}

// needUnless2 is need for an extension that every OpenCL 2.x device has, whether it says so or not.
func (p *Plan) needUnless2(extension string) error {
	if p.device != nil && opencl.VersionNumber(p.device.Version)/10 == 2 {
		return nil
	}
	return p.need(extension)
}

// hasDepthType reports whether OpenCL C has a depth form of the image type.
func hasDepthType(t image.Type) bool { return t == image.Type2D || t == image.Type2DArray }
