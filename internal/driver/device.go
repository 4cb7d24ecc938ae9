package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/child"
)

// A Device is an open device in a child process of its own, which is started again when it dies.
// It is safe for concurrent use, and does one thing at a time.
type Device struct {
	info      Info
	described cases.Device
	options   Options

	mu      sync.Mutex
	process *process // nil between a death and the next call
	used    bool     // the process has run something
	scopes  int      // how many have been given to jobs
	closed  bool
}

// Open opens the one device that a selector picks: "opencl:TEXT" or "cuda:TEXT", where the platform's or the
// device's name holds TEXT in any letter case. "#N" after it takes the Nth of several such devices.
func Open(ctx context.Context, selector string, o Options) (*Device, error) {
	s, err := parseSelector(selector)
	if err != nil {
		return nil, err
	}
	if s.api != OpenCL && len(o.ICDs) > 0 {
		return nil, fmt.Errorf("an OpenCL driver is named, and the device %q does not use one", selector)
	}
	found, processes, err := o.survey(ctx, s.api)
	defer closeAll(processes)
	if err != nil {
		return nil, err
	}
	info, err := s.pick(found)
	if err != nil {
		return nil, err
	}
	if warning := s.surprise(info); warning != "" && o.Notify != nil {
		o.Notify(warning)
	}
	p := processes[info.source()]
	delete(processes, info.source())
	info, err = o.attach(ctx, p, info)
	if err != nil {
		return nil, err
	}
	return &Device{info: info, described: info.Describe(), options: o, process: p}, nil
}

// OpenInfo opens a device that List found.
func OpenInfo(ctx context.Context, info Info, o Options) (*Device, error) {
	p, info, err := o.launch(ctx, info)
	if err != nil {
		return nil, err
	}
	return &Device{info: info, described: info.Describe(), options: o, process: p}, nil
}

// Info describes the device, with its formats.
func (d *Device) Info() Info { return d.info }

// Close ends the child process.
func (d *Device) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stop()
	d.closed = true
}

func (d *Device) stop() {
	if d.process != nil {
		d.process.Close()
	}
	d.process, d.used = nil, false
}

// A startError is a driver that could not be started again. It is no fault of the request.
type startError struct{ cause error }

func (e startError) Error() string { return "restarting the driver: " + e.cause.Error() }

// call makes one request, in a new process if the last has ended. The caller holds the lock.
func (d *Device) call(ctx context.Context, r *request) (*reply, error) {
	if d.closed {
		return nil, errors.New("the device is closed")
	}
	if d.process == nil {
		p, _, err := d.options.launch(ctx, d.info)
		if err != nil {
			return nil, cmp.Or(ctx.Err(), error(startError{err}))
		}
		d.process = p
	}
	d.used = true
	answer, err := d.process.Call(ctx, cmp.Or(d.options.Timeout, DefaultTimeout), r)
	if err != nil || answer.spoils() {
		d.stop()
	}
	return answer, err
}

// callAlone is call for a case. What goes wrong in a used process may be an earlier case's doing, so the case
// then runs again in a new one, and that outcome stands.
func (d *Device) callAlone(ctx context.Context, id string, r *request) (*reply, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	shared := d.used
	answer, first := d.call(ctx, r)
	if _, died := errors.AsType[*child.Failure](first); !shared || !died && (first != nil || !answer.spoils()) {
		return answer, first
	}
	if first == nil {
		first = answer.err()
	}
	answer, err := d.call(ctx, r)
	if err == nil && !answer.spoils() && d.options.Notify != nil {
		d.options.Notify(PrintableLines(fmt.Sprintf("%s ran to its end alone, but after other cases: %v", id, first)))
	}
	return answer, err
}
