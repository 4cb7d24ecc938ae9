package opencl

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
)

// Names for clGet*Info.
const (
	platformVersion = 0x0901
	platformName    = 0x0902

	deviceType            = 0x1000
	device2DMaxWidth      = 0x1011
	device2DMaxHeight     = 0x1012
	device3DMaxWidth      = 0x1013
	device3DMaxHeight     = 0x1014
	device3DMaxDepth      = 0x1015
	deviceImageSupport    = 0x1016
	deviceName            = 0x102B
	deviceVendor          = 0x102C
	driverVersion         = 0x102D
	deviceProfile         = 0x102E
	deviceVersion         = 0x102F
	deviceExtensions      = 0x1030
	deviceCVersion        = 0x103D
	deviceMaxBufferPixels = 0x1040
	deviceMaxArraySize    = 0x1041
	devicePitchAlignment  = 0x104A
	deviceBaseAlignment   = 0x104B
	deviceMaxReadWrite    = 0x104C
	deviceCFeatures       = 0x106F
)

// DeviceInfo is what a device says of itself, in OpenCL's own numbers.
type DeviceInfo struct {
	Platform, PlatformVersion string
	Name, Vendor, Kind        string
	Version, CVersion, Driver string
	Profile                   string
	Images                    bool
	Extensions, CFeatures     []string

	Max2D                                [2]uint64
	Max3D                                [3]uint64
	MaxArraySize, MaxBufferPixels        uint64
	MaxReadWriteImages                   uint64
	PitchAlignment, BaseAddressAlignment uint64

	Formats map[device.Use][]formats.Format // only once the device is open
	// Alignments holds the row and slice alignment in bytes, if the open device has cl_ext_image_requirements_info.
	Alignments map[FormatUse][2]uint64
}

// FormatUse is a format with an image type and an access.
type FormatUse struct {
	device.Use
	Format formats.Format
}

// VersionNumber reads a version such as "OpenCL 1.2 Mesa" as 12, and anything else as 0.
func VersionNumber(version string) int {
	var major, minor int
	if _, err := fmt.Sscanf(version, "OpenCL %d.%d", &major, &minor); err != nil {
		return 0
	}
	return 10*major + minor
}

// A getter is one of the clGet*Info functions.
type getter func(object handle, name uint32, n size, value ptr, needed *size) status

// maxAnswer bounds what a query may make us allocate.
const maxAnswer = 16 << 20

func query(get getter, object handle, name uint32) ([]byte, status) {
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
type foundDevice struct {
	platform
	device handle
}

// enableHints is for the platforms that hide their devices until asked.
var enableHints = map[string]string{"rusticl": "; it shows those that RUSTICL_ENABLE names, such as RUSTICL_ENABLE=llvmpipe"}

// findDevices returns the devices of a library (see loadPlatforms), and a remark on each platform without any.
func findDevices(library string) (devices []foundDevice, remarks []string, err error) {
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
		case code == clerr.DeviceNotFound || code == success && count == 0:
			remarks = append(remarks, fmt.Sprintf("the OpenCL platform %q has no device%s", name, enableHints[name]))
		case code != success:
			remarks = append(remarks, fmt.Sprintf("the OpenCL platform %q: %v", name, failed("clGetDeviceIDs", code)))
		default:
			for _, id := range ids {
				devices = append(devices, foundDevice{p, id})
			}
		}
	}
	if len(platforms) == 0 {
		return nil, nil, errors.New(strings.TrimPrefix(library+": no OpenCL platform was found", ": "))
	}
	return devices, remarks, nil
}

func (d foundDevice) describe() DeviceInfo {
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
		Profile:         s(deviceProfile),
		Images:          n(deviceImageSupport) != 0,
		Extensions:      strings.Fields(s(deviceExtensions)),

		Max2D:                [2]uint64{n(device2DMaxWidth), n(device2DMaxHeight)},
		Max3D:                [3]uint64{n(device3DMaxWidth), n(device3DMaxHeight), n(device3DMaxDepth)},
		MaxArraySize:         n(deviceMaxArraySize),
		MaxBufferPixels:      n(deviceMaxBufferPixels),
		MaxReadWriteImages:   n(deviceMaxReadWrite),
		PitchAlignment:       n(devicePitchAlignment),
		BaseAddressAlignment: n(deviceBaseAlignment),
	}
	if VersionNumber(info.Version) >= 30 {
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
func (s *connection) formats() map[device.Use][]formats.Format {
	lists := map[device.Use][]formats.Format{}
	for imageType := range imageKinds {
		for _, flags := range []device.Flags{device.ReadOnly, device.WriteOnly, device.ReadWrite, device.KernelReadAndWrite} {
			if found, code := s.listFormats(imageType, flags); code == success && len(found) > 0 {
				lists[device.Use{Type: imageType, Access: flags}] = found
			}
		}
	}
	return lists
}

// alignments asks what an image over a buffer needs, for each listed format. An answer that is not given is 0.
func (s *connection) alignments(info *DeviceInfo) map[FormatUse][2]uint64 {
	const rowAlignment, sliceAlignment = 0x1290, 0x1291
	if !slices.Contains(info.Extensions, "cl_ext_image_requirements_info") || s.GetExtensionFunctionAddressForPlatform == nil {
		return nil
	}
	address := s.GetExtensionFunctionAddressForPlatform(s.id, "clGetImageRequirementsInfoEXT")
	if address == 0 {
		return nil
	}
	var get func(context handle, properties null, flags device.Flags, format *formats.Format, desc *imageDesc, name uint32, n size, value *size, needed *size) status
	purego.RegisterFunc(&get, address)
	all := map[FormatUse][2]uint64{}
	for use, listed := range info.Formats {
		for _, format := range listed {
			desc := imageDesc{imageType: use.Type, width: 1, height: 1, depth: 1, arraySize: 1}
			ask := func(name uint32) uint64 {
				var value size
				if get(s.context, 0, use.Access, &format, &desc, name, unsafe.Sizeof(value), &value, nil) != success {
					return 0
				}
				return uint64(value)
			}
			all[FormatUse{use, format}] = [2]uint64{ask(rowAlignment), ask(sliceAlignment)}
		}
	}
	return all
}

func (s *connection) listFormats(imageType image.Type, flags device.Flags) ([]formats.Format, status) {
	var count uint32
	if code := s.GetSupportedImageFormats(s.context, flags, imageType, 0, nil, &count); code != success || count == 0 {
		return nil, code
	}
	found := make([]formats.Format, min(count, maxAnswer/8))
	return found, s.GetSupportedImageFormats(s.context, flags, imageType, uint32(len(found)), &found[0], nil)
}

func (l ListFormats) run(s *scope) (Output, error) {
	found, code := s.listFormats(l.Type, l.Flags)
	return Output{Formats: found}, failed("clGetSupportedImageFormats", code)
}
