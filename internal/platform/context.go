package platform

import (
	"bytes"
	"cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/launch/findings"
	"github.com/climage/climage/internal/platform/report"
)

// clContext is a context, for which package device has a Device.
type clContext struct {
	named
	properties properties
	device     *device.Device
	log        *report.Log

	// turn is held for every use of the device, and guards the fields below.
	turn turn
	// site is the call that the device is working for.
	site site
	// accepted is the work that the device has last handed over.
	accepted func() error
	// kernel is the one that is running, if any.
	kernel *clc.Kernel
	// inspecting is set while an observer uses the device.
	inspecting bool
	printed    bytes.Buffer
}

func (*clContext) kind() kind { return contextKind }

// Enqueue implements [device.Queue].
func (x *clContext) Enqueue(work func() error) { x.accepted = work }

// Caller implements [device.Queue].
func (x *clContext) Caller() (file string, line int) { return x.site.locate(x.site.address) }

func (x *clContext) found(f device.Finding) {
	if x.inspecting {
		return
	}
	source := ""
	if f.Kernel == "" {
		f.Call = x.site.function
	} else {
		source = x.kernel.SourceLine(f.File, f.Line)
	}
	x.log.Find(findings.Of(f, source))
}

// onDevice makes calls of the context's device, and returns the work of the command that it accepted, if any.
func (c *call) onDevice(x *clContext, use func(*device.Device) error) (work func() error, err error) {
	defer c.take(&x.turn)()
	defer func() { x.accepted = nil }()
	x.site = c.site
	err = use(x.device)
	return x.accepted, err
}

func (c *call) createContext(list address, devices deviceList, notify callback) (*clContext, error) {
	given, err := c.loadContextProperties(list)
	if err := cmp.Or(err, notify.checkOptional()); err != nil {
		return nil, err
	}
	if err := c.needDevices(devices); err != nil {
		return nil, err
	}
	return c.newContext(given), nil
}

func (c *call) createContextFromType(list address, t deviceType, notify callback) (*clContext, error) {
	given, err := c.loadContextProperties(list)
	if err := cmp.Or(err, notify.checkOptional(), t.check()); err != nil {
		return nil, err
	}
	return c.newContext(given), nil
}

func (c *call) loadContextProperties(list address) (properties, error) {
	const platform, userSync = 0x1084, 0x1085
	given, err := c.loadProperties(list, clerr.InvalidProperty, platform, userSync)
	if err != nil {
		return nil, err
	}
	if sync := given.or(userSync, 0); sync > 1 {
		return nil, clerr.Errorf(clerr.InvalidProperty, "CL_CONTEXT_INTEROP_USER_SYNC is %d, which is no cl_bool", sync)
	}
	_, err = lookUp[*clPlatform](c, address(given.or(platform, uint64(c.host.Platform))))
	return given, err
}

func (c *call) newContext(given properties) *clContext {
	x := &clContext{properties: given, log: c.log}
	options := []device.Option{
		device.WithProfile(c.options.Profile), device.WithQueue(x), device.WithFindings(x.found), device.WithPrintf(&x.printed),
		device.WithRules(c.options.Extra...), device.WithoutRules(c.options.Allowed...),
		device.WithInexact(func(i device.Inexact) { x.log.Note(i.String()) }),
	}
	if c.options.NoSanitizer {
		options = append(options, device.WithoutSanitizer())
	}
	if c.options.PaddedMaps {
		options = append(options, device.WithPaddedMaps())
	}
	x.device = device.New(options...)
	c.register(x)
	return x
}

func (c *call) getContextInfo(x *clContext, q query) error {
	return c.answer(q, answers{
		0x1080: c.references(x),        // REFERENCE_COUNT
		0x1081: words(c.host.Device),   // DEVICES
		0x1082: words(x.properties...), // PROPERTIES
		0x1083: uints(1),               // NUM_DEVICES
	})
}

// owns refuses an object of another context.
func (x *clContext) owns(other *clContext, what string) error {
	if other != x {
		return clerr.Errorf(clerr.InvalidContext, "%s belongs to another context", what)
	}
	return nil
}
