package driver

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/child"
	"github.com/climage/climage/internal/driver/clplan"
	"github.com/climage/climage/internal/driver/cuda"
	"github.com/climage/climage/internal/driver/cudaplan"
	"github.com/climage/climage/internal/driver/opencl"
)

// Describe says what cases may ask of the device. The formats are there once the device has been opened.
func (i Info) Describe() cases.Device {
	if i.CUDA != nil {
		return cudaplan.Describe(i.CUDA)
	}
	return clplan.Describe(i.OpenCL)
}

// Device implements cases.Runner.
func (d *Device) Device() cases.Device { return d.described }

// Run implements cases.Runner.
func (d *Device) Run(ctx context.Context, c *cases.Case) (cases.Outcome, error) {
	r, decode, err := d.plan(c)
	if reason, ok := errors.AsType[cases.Unsupported](err); ok {
		return cases.Outcome{Status: cases.Skipped, Reason: string(reason)}, ctx.Err()
	} else if err != nil {
		return cases.Outcome{}, fmt.Errorf("case %s: %w", text.Quote(c.ID), err)
	}
	answer, err := d.callAlone(ctx, c.ID, r)
	if failure, ok := errors.AsType[*child.Failure](err); ok {
		if failure.TimedOut {
			return cases.Outcome{Status: cases.Timeout, Reason: failure.Error()}, nil
		}
		return cases.Outcome{Status: cases.Crashed, Reason: failure.Error()}, nil
	} else if err != nil {
		return cases.Outcome{}, err
	}
	outcome, err := decode(answer)
	if err != nil {
		return cases.Outcome{Status: cases.Crashed, Reason: err.Error()}, nil
	}
	if overran(c, outcome) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.stop()
	}
	return outcome, nil
}

// overran reports whether a driver carried out a command that it had to refuse. It may then have written
// past its own memory, and the cases after it must not pay for that.
func overran(c *cases.Case, o cases.Outcome) bool {
	return c.MustFail() && !slices.Contains(c.Region[:], 0) && o.Error != nil && *o.Error == clerr.Success
}

// plan returns the request that runs a case, and the function that reads its reply.
func (d *Device) plan(c *cases.Case) (*request, func(*reply) (cases.Outcome, error), error) {
	if d.info.API == CUDA {
		p, err := cudaplan.New(c, &d.described)
		if err != nil {
			return nil, nil, err
		}
		return &request{CUDA: &cuda.Request{Job: &p.Job}},
			func(r *reply) (cases.Outcome, error) { return p.Outcome(&r.CUDA) }, nil
	}
	p, err := clplan.New(c, &d.described)
	if err != nil {
		return nil, nil, err
	}
	return script(opencl.Script{Steps: p.Steps}), func(r *reply) (cases.Outcome, error) { return p.Outcome(&r.OpenCL) }, nil
}

func script(s opencl.Script) *request { return &request{OpenCL: &opencl.Request{Script: &s}} }
