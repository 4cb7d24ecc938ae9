package opencl

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unsafe"
)

// Names for clGet*Info.
const (
	platformVersion = 0x0901
	platformName    = 0x0902

	deviceType             = 0x1000
	deviceComputeUnits     = 0x1002
	deviceMaxWorkGroupSize = 0x1004
	deviceMaxReadImages    = 0x100E
	deviceMaxWriteImages   = 0x100F
	deviceMaxAllocation    = 0x1010
	device2DMaxWidth       = 0x1011
	device2DMaxHeight      = 0x1012
	device3DMaxWidth       = 0x1013
	device3DMaxHeight      = 0x1014
	device3DMaxDepth       = 0x1015
	deviceImageSupport     = 0x1016
	deviceMaxSamplers      = 0x1018
	deviceName             = 0x102B
	deviceVendor           = 0x102C
	driverVersion          = 0x102D
	deviceProfile          = 0x102E
	deviceVersion          = 0x102F
	deviceExtensions       = 0x1030
	deviceCVersion         = 0x103D
	deviceMaxBufferPixels  = 0x1040
	deviceMaxArraySize     = 0x1041
	devicePitchAlignment   = 0x104A
	deviceBaseAlignment    = 0x104B
	deviceMaxReadWrite     = 0x104C
	deviceCFeatures        = 0x106F
)

// Memory flags, as in cl_mem_flags.
const (
	MemReadWrite          = 0x1
	MemWriteOnly          = 0x2
	MemReadOnly           = 0x4
	MemUseHostPtr         = 0x8
	MemCopyHostPtr        = 0x20
	MemKernelReadAndWrite = 0x1000
)

// DeviceInfo is what a device says of itself, in OpenCL's own numbers.
type DeviceInfo struct {
	Platform, PlatformVersion string
	Name, Vendor, Kind        string
	Version, CVersion, Driver string
	Embedded, Images          bool
	Extensions, CFeatures     []string

	ComputeUnits, MaxWorkGroupSize, MaxAllocation     uint64
	Max2D                                             [2]uint64
	Max3D                                             [3]uint64
	MaxArraySize, MaxBufferPixels                     uint64
	MaxReadImages, MaxWriteImages, MaxReadWriteImages uint64
	MaxSamplers, PitchAlignment, BaseAddressAlignment uint64

	Formats []FormatList // only once the device is open
}

// A FormatList is one answer of clGetSupportedImageFormats.
type FormatList struct {
	ImageType uint32
	Flags     uint64
	Formats   []Format
}

// Format is a channel order and a channel type.
type Format struct{ Order, Type uint32 }

// VersionNumber returns the device's OpenCL version, as 12 for 1.2.
func (d *DeviceInfo) VersionNumber() int { return versionNumber(d.Version) }

func versionNumber(version string) int {
	var major, minor int
	if _, err := fmt.Sscanf(version, "OpenCL %d.%d", &major, &minor); err != nil {
		return 0
	}
	return 10*major + minor
}

// A getter is one of the clGet*Info functions.
type getter func(object handle, name uint32, n size, value ptr, needed *size) Code

// maxAnswer bounds what a query may make us allocate.
const maxAnswer = 16 << 20

func query(get getter, object handle, name uint32) ([]byte, Code) {
	var n size
	if code := get(object, name, 0, nil, &n); code != success || n == 0 {
		return nil, code
	}
	value := make([]byte, min(n, maxAnswer))
	return value, get(object, name, size(len(value)), ptr(&value[0]), nil)
}

// text returns a string, or "" if the driver does not know the name.
func text(get getter, object handle, name uint32) string {
	value, code := query(get, object, name)
	if code != success {
		return ""
	}
	return cString(value)
}

func cString(value []byte) string {
	value, _, _ = bytes.Cut(value, []byte{0})
	return strings.TrimSpace(strings.ToValidUTF8(string(value), "\uFFFD"))
}

// number returns an integer of any width, or 0 if the driver does not know the name.
func number(get getter, object handle, name uint32) uint64 {
	value, code := query(get, object, name)
	if code != success {
		return 0
	}
	var wide [8]byte
	copy(wide[:], value)
	return binary.LittleEndian.Uint64(wide[:])
}

// A device is a device with the platform that it belongs to.
type device struct {
	platform
	device handle
}

// findDevices returns the devices of a library (see loadPlatforms), and a remark on each platform without any.
func findDevices(library string) (devices []device, remarks []string, err error) {
	platforms, err := loadPlatforms(library)
	if err != nil {
		return nil, nil, err
	}
	const allKinds = 0xFFFFFFFF
	for _, p := range platforms {
		var count uint32
		code := p.GetDeviceIDs(p.id, allKinds, 0, nil, &count)
		ids := make([]handle, count)
		if code == success && count > 0 {
			code = p.GetDeviceIDs(p.id, allKinds, count, &ids[0], nil)
		}
		name := text(p.GetPlatformInfo, p.id, platformName)
		switch {
		case code == deviceNotFound || code == success && count == 0:
			remarks = append(remarks, fmt.Sprintf("the OpenCL platform %q has no device", name))
		case code != success:
			remarks = append(remarks, fmt.Sprintf("the OpenCL platform %q: %v", name, code.failed("clGetDeviceIDs")))
		default:
			for _, id := range ids {
				devices = append(devices, device{p, id})
			}
		}
	}
	if len(platforms) == 0 {
		return nil, nil, errors.New(strings.TrimPrefix(library+": no OpenCL platform was found", ": "))
	}
	return devices, remarks, nil
}

func (d device) describe() DeviceInfo {
	s := func(name uint32) string { return text(d.GetDeviceInfo, d.device, name) }
	n := func(name uint32) uint64 { return number(d.GetDeviceInfo, d.device, name) }
	info := DeviceInfo{
		Platform:        text(d.GetPlatformInfo, d.id, platformName),
		PlatformVersion: text(d.GetPlatformInfo, d.id, platformVersion),
		Name:            s(deviceName),
		Vendor:          s(deviceVendor),
		Kind:            kindName(n(deviceType)),
		Version:         s(deviceVersion),
		CVersion:        s(deviceCVersion),
		Driver:          s(driverVersion),
		Embedded:        s(deviceProfile) == "EMBEDDED_PROFILE",
		Images:          n(deviceImageSupport) != 0,
		Extensions:      strings.Fields(s(deviceExtensions)),

		ComputeUnits:         n(deviceComputeUnits),
		MaxWorkGroupSize:     n(deviceMaxWorkGroupSize),
		MaxAllocation:        n(deviceMaxAllocation),
		Max2D:                [2]uint64{n(device2DMaxWidth), n(device2DMaxHeight)},
		Max3D:                [3]uint64{n(device3DMaxWidth), n(device3DMaxHeight), n(device3DMaxDepth)},
		MaxArraySize:         n(deviceMaxArraySize),
		MaxBufferPixels:      n(deviceMaxBufferPixels),
		MaxReadImages:        n(deviceMaxReadImages),
		MaxWriteImages:       n(deviceMaxWriteImages),
		MaxReadWriteImages:   n(deviceMaxReadWrite),
		MaxSamplers:          n(deviceMaxSamplers),
		PitchAlignment:       n(devicePitchAlignment),
		BaseAddressAlignment: n(deviceBaseAlignment),
	}
	if info.VersionNumber() >= 30 {
		// A cl_name_version is a version in 4 bytes and a name in 64.
		list, code := query(d.GetDeviceInfo, d.device, deviceCFeatures)
		for ; code == success && len(list) >= 68; list = list[68:] {
			info.CFeatures = append(info.CFeatures, cString(list[4:68]))
		}
	}
	return info
}

func kindName(bits uint64) string {
	switch {
	case bits&0x2 != 0:
		return "CPU"
	case bits&0x4 != 0:
		return "GPU"
	case bits&0x8 != 0:
		return "accelerator"
	}
	return "custom"
}

// formats lists the formats of every image type for every access. A query that fails gives an empty list.
func (s *session) formats() []FormatList {
	const firstType, lastType = 0x10F1, 0x10F6
	var lists []FormatList
	for imageType := uint32(firstType); imageType <= lastType; imageType++ {
		for _, flags := range []uint64{MemReadOnly, MemWriteOnly, MemReadWrite, MemKernelReadAndWrite} {
			var count uint32
			if s.GetSupportedImageFormats(s.context, flags, imageType, 0, nil, &count) != success || count == 0 {
				continue
			}
			found := make([]Format, min(count, maxAnswer/8))
			first := (*imageFormat)(unsafe.Pointer(&found[0]))
			if s.GetSupportedImageFormats(s.context, flags, imageType, uint32(len(found)), first, nil) == success {
				lists = append(lists, FormatList{imageType, flags, found})
			}
		}
	}
	return lists
}
