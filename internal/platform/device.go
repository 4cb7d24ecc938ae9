package platform

import (
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/platform/shim"
)

type (
	clPlatform struct{ named }
	clDevice   struct{ named }
)

func (*clPlatform) kind() kind { return platformKind }
func (*clDevice) kind() kind   { return deviceKind }

// name is that of the platform and of its vendor.
const name = "climage"

// deviceType is a cl_device_type.
type deviceType uint64

const (
	typeDefault deviceType = 1 << 0
	typeGPU     deviceType = 1 << 2
	typesKnown  deviceType = 1<<5 - 1
	typeAll     deviceType = 1<<32 - 1
)

// check returns nil if the device is of the type.
func (t deviceType) check() error {
	switch {
	case t == 0 || t&^typesKnown != 0 && t&typeAll != typeAll:
		return clerr.Errorf(clerr.InvalidDeviceType, "%#x is no device type", uint64(t))
	case t&(typeDefault|typeGPU) == 0:
		return clerr.DeviceNotFound
	}
	return nil
}

func (c *call) getPlatformIDs(l listing) error { return c.listOne(l, c.host.Platform) }

func (c *call) getDeviceIDs(_ *clPlatform, t deviceType, l listing) error {
	err := t.check()
	if err == nil {
		return c.listOne(l, c.host.Device)
	}
	if clerr.Of(err) == clerr.DeviceNotFound {
		// Many programs look at the count and not at the code.
		c.storeIfAsked(l.Count, uints(0), "num_devices")
	}
	return err
}

func (c *call) listOne(l listing, handle address) error {
	if l.Values == 0 && l.Count == 0 {
		return clerr.Errorf(clerr.InvalidValue, "both the array and the count are NULL")
	}
	return c.list(l, words(handle), wordBytes)
}

const icdExtension = "cl_khr_icd"

func (c *call) getPlatformInfo(_ *clPlatform, q query) error {
	extensions := c.extensions()
	return c.answer(q, answers{
		0x0900: cString("FULL_PROFILE"),                    // PROFILE
		0x0901: cString(c.versionText()),                   // VERSION
		0x0902: cString(name),                              // NAME
		0x0903: cString(name),                              // VENDOR
		0x0904: cString(strings.Join(extensions, " ")),     // EXTENSIONS
		0x0905: words(1),                                   // HOST_TIMER_RESOLUTION
		0x0906: uints(version(3, 0)),                       // NUMERIC_VERSION
		0x0907: nameVersions(version(1, 0), extensions...), // EXTENSIONS_WITH_VERSION
		0x0920: cString(name),                              // ICD_SUFFIX_KHR
	})
}

func (p *Platform) versionText() string { return "OpenCL 3.0 " + name + " " + p.options.Version }

func (c *call) getDeviceInfo(_ *clDevice, q query) error {
	const platform = 0x1031
	if q.Name == platform {
		return c.answer(q, answers{platform: words(c.host.Platform)})
	}
	return c.answer(q, c.deviceAnswers)
}

func (c *call) getTimer(_ *clDevice, host address) error {
	c.store(host, words(c.now()), "host_timestamp")
	return nil
}

// getTimers gives one time twice, since the host and the device share a clock.
func (c *call) getTimers(_ *clDevice, device, host address) error {
	now := words(c.now())
	c.store(device, now, "device_timestamp")
	c.store(host, now, "host_timestamp")
	return nil
}

// byName holds the functions that ICD loaders and programs ask for, with their names in the dispatch table.
var byName = map[string]string{
	"clIcdGetPlatformIDsKHR":        "clGetPlatformIDs",
	"clGetPlatformInfo":             "clGetPlatformInfo",
	"clGetImageRequirementsInfoEXT": "clGetImageRequirementsInfoEXT",
}

func (c *call) getFunctionAddress(function address) address {
	if function == 0 {
		return 0
	}
	wanted := byName[c.loadString(function, "func_name")]
	slot := slices.IndexFunc(shim.Entries, func(e shim.Entry) bool { return e.Name == wanted })
	if slot < 0 {
		return 0
	}
	return loadArray[address](c, c.host.Dispatch+address(slot*wordBytes), 1, "the dispatch table")[0]
}

func (c *call) getPlatformFunctionAddress(platform, function address) address {
	if platform != c.host.Platform {
		return 0
	}
	return c.getFunctionAddress(function)
}

func (c *call) unloadCompiler(platform address) error {
	_, err := lookUp[*clPlatform](c, platform)
	return err
}

// deviceList is the two arguments that name some of a context's devices.
type deviceList struct {
	Count   uint32
	Handles address
}

// checkDevices accepts an empty list, which stands for all devices.
func (c *call) checkDevices(list deviceList) error {
	if (list.Count == 0) != (list.Handles == 0) {
		return clerr.Errorf(clerr.InvalidValue, "num_devices is %d, but the list is %v", list.Count, list.Handles)
	}
	_, err := lookUpAll[*clDevice](c, list.Count, list.Handles, "the list of devices")
	return err
}

// needDevices refuses an empty list too.
func (c *call) needDevices(list deviceList) error {
	if list.Count == 0 {
		return clerr.Errorf(clerr.InvalidValue, "num_devices is 0")
	}
	return c.checkDevices(list)
}
