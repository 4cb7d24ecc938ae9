// Package driver runs cases and kernels on real OpenCL and CUDA drivers. A driver is only ever loaded in a
// child process, so its crash or hang costs one case.
package driver

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/driver/cuda"
	"github.com/climage/climage/internal/driver/opencl"
)

// The APIs, as selectors name them.
const (
	OpenCL = "opencl"
	CUDA   = "cuda"
)

// DefaultTimeout is long enough for a cold compiler on a busy machine.
const DefaultTimeout = 30 * time.Second

// Options say where drivers are found and how they are treated.
type Options struct {
	// ICDs are OpenCL drivers to load in place of the registered ones: libraries, .icd files or folders of those.
	ICDs []string
	// Timeout limits one case or one kernel call, its build included. 0 means DefaultTimeout.
	Timeout time.Duration
	// Notify, unless nil, is told of a crash or hang that no case gets the blame for, and of a surprising match.
	Notify func(message string)
	// Output, unless nil, gets all that a driver and its kernels print.
	Output io.Writer
}

// Info describes a device.
type Info struct {
	API            string
	Platform, Name string // CUDA has no platforms
	Library        string // empty for a registered driver
	// Selector is a short text that picks this device from those listed with it.
	Selector string

	// The driver's own answers, under one API or the other.
	OpenCL *opencl.DeviceInfo
	CUDA   *cuda.DeviceInfo

	index int // within its source
}

// FullName returns the platform's name and the device's.
func (i Info) FullName() string { return strings.TrimSpace(i.Platform + " " + i.Name) }

// String returns "opencl:PLATFORM DEVICE" or "cuda:DEVICE", fit to print.
func (i Info) String() string { return i.API + ":" + text.Printable(i.FullName()) }

func (i Info) source() source { return source{i.API, i.Library} }

// A Listing is the devices that were found, and the reasons why others were not.
type Listing struct {
	Devices  []Info
	Problems []string

	// answered lists the registered drivers that the system's loader loaded.
	answered []string
}

// List finds the OpenCL and CUDA devices. It is an error if a driver that the options name does not load.
func List(ctx context.Context, o Options) (Listing, error) {
	found, processes, err := o.survey(ctx, OpenCL, CUDA)
	closeAll(processes)
	return found, err
}

// A survey is a listing in the making, with the processes that found its devices.
type survey struct {
	Listing
	options   Options
	processes map[source]*process
}

// survey lists the devices of some APIs. The caller closes the processes that did so, even after an error.
func (o Options) survey(ctx context.Context, apis ...string) (Listing, map[source]*process, error) {
	s := &survey{options: o, processes: map[source]*process{}}
	var err error
	switch {
	case !slices.Contains(apis, OpenCL):
	case len(o.ICDs) > 0:
		err = s.addNamed(ctx)
	default:
		s.addRegistered(ctx)
	}
	if slices.Contains(apis, CUDA) {
		_ = s.add(ctx, source{api: CUDA}) // Most machines have none, and the listing notes that.
	}
	if ctx.Err() != nil {
		return Listing{}, s.processes, ctx.Err()
	}
	nameSelectors(s.Devices)
	return s.Listing, s.processes, err
}

// add lists the devices of one source, or notes and returns why it cannot.
func (s *survey) add(ctx context.Context, from source, registered ...string) error {
	p, found, err := s.options.probe(ctx, from, registered...)
	if err != nil {
		s.Problems = append(s.Problems, err.Error())
		return err
	}
	s.processes[from] = p
	s.Devices = append(s.Devices, found.Devices...)
	s.Problems = append(s.Problems, found.Problems...)
	s.answered = append(s.answered, found.answered...)
	return nil
}

func (s *survey) addNamed(ctx context.Context) error {
	names, err := libraries(s.options.ICDs)
	if err != nil {
		return err
	}
	var failures []error
	for _, name := range names {
		failures = append(failures, s.add(ctx, source{OpenCL, name}))
	}
	return errors.Join(failures...)
}

// addRegistered asks the system's loader, and then gives a process of its own to each registered driver that the
// loader passed over. Loaders do that in silence, as when one driver has loaded a C++ library too old for the next.
func (s *survey) addRegistered(ctx context.Context) {
	registered, problems := registeredLibraries()
	s.Problems = append(s.Problems, problems...)
	_ = s.add(ctx, source{api: OpenCL}, registered...) // The listing notes a failure.
	byLoader := slices.Clone(s.Devices)
	for _, library := range registered {
		if slices.Contains(s.answered, library) {
			continue
		}
		if err := s.add(ctx, source{OpenCL, library}); err != nil {
			s.Problems[len(s.Problems)-1] = "a registered OpenCL driver does not load: " + err.Error()
		}
	}
	// A loader with a registry of its own may have the same driver under another name.
	s.Devices = slices.DeleteFunc(s.Devices, func(d Info) bool {
		same := func(other Info) bool {
			return other.FullName() == d.FullName() && other.OpenCL.Driver == d.OpenCL.Driver
		}
		return d.Library != "" && slices.ContainsFunc(byLoader, same)
	})
}

func closeAll(processes map[source]*process) {
	for _, p := range processes {
		p.Close()
	}
}
