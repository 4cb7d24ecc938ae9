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
}

// List finds the OpenCL and CUDA devices. It is an error if a driver that the options name does not load.
func List(ctx context.Context, o Options) (Listing, error) {
	found, processes, err := o.survey(ctx, OpenCL, CUDA)
	closeAll(processes)
	return found, err
}

// survey lists the devices of some APIs. The caller closes the processes that did so, even after an error.
func (o Options) survey(ctx context.Context, apis ...string) (Listing, map[source]*process, error) {
	var sources []source
	if slices.Contains(apis, OpenCL) {
		names, err := libraries(o.ICDs)
		if err != nil {
			return Listing{}, nil, err
		}
		for _, name := range names {
			sources = append(sources, source{OpenCL, name})
		}
	}
	if slices.Contains(apis, CUDA) {
		sources = append(sources, source{api: CUDA})
	}
	var all Listing
	var failures []error
	processes := map[source]*process{}
	for _, s := range sources {
		p, found, err := o.probe(ctx, s)
		switch {
		case ctx.Err() != nil && err != nil:
			return Listing{}, processes, ctx.Err()
		case err != nil:
			all.Problems = append(all.Problems, err.Error())
			if s.library != "" {
				failures = append(failures, err)
			}
		default:
			processes[s] = p
			all.Devices = append(all.Devices, found.Devices...)
			all.Problems = append(all.Problems, found.Problems...)
		}
	}
	nameSelectors(all.Devices)
	return all, processes, errors.Join(failures...)
}

func closeAll(processes map[source]*process) {
	for _, p := range processes {
		p.Close()
	}
}
