package platform

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc"
)

// Launch is one launch of a kernel, which the device has accepted.
type Launch struct {
	Program *clc.Program
	Kernel  *clc.Kernel
	// Number counts the run's launches of kernels with this name, from 1.
	Number int64
	// Offset and Group are nil if the program gave none.
	Global, Offset, Group []int
	// Args has what [device.Device.Launch] takes. A value is its bytes.
	Args []any
}

// An Observer calls run, which executes a launch, and returns its error. Before and after that it
// may take snapshots of the arguments, which the sanitizer ignores. Launches of different contexts come at once.
type Observer func(ctx context.Context, l *Launch, run func() error) error

// rangeArgs is how clEnqueueNDRangeKernel gives a range.
type rangeArgs struct {
	Dimensions            uint32
	Offset, Global, Group address
}

func (c *call) enqueueKernel(q *clQueue, k *clKernel, r rangeArgs, ev events) error {
	const mostDimensions = 3
	if r.Dimensions < 1 || r.Dimensions > mostDimensions {
		return clerr.Errorf(clerr.InvalidWorkDimension, "work_dim is %d, and must be 1, 2 or 3", r.Dimensions)
	}
	load := func(at address, what string) []int {
		if at == 0 {
			return nil
		}
		return c.loadSizes(at, int(r.Dimensions), what)
	}
	l := &Launch{Global: load(r.Global, "global_work_size"), Offset: load(r.Offset, "global_work_offset"), Group: load(r.Group, "local_work_size")}
	return c.enqueueLaunch(q, k, commandKernel, l, ev)
}

func (c *call) enqueueTask(q *clQueue, k *clKernel, ev events) error {
	return c.enqueueLaunch(q, k, commandTask, &Launch{Global: []int{1}, Group: []int{1}}, ev)
}

func (c *call) enqueueLaunch(q *clQueue, k *clKernel, t commandType, l *Launch, ev events) error {
	x := q.context
	if err := x.owns(k.program.context, "the kernel"); err != nil {
		return err
	}
	values, uses, err := c.arguments(k)
	if err != nil {
		return err
	}
	// Since OpenCL 2.1, an empty range only waits for its events.
	if l.Global == nil || slices.Contains(l.Global, 0) {
		return c.enqueue(q, ev, within(t), nil)
	}
	l.Program, l.Kernel, l.Args = k.built, k.code, values
	ctx, stop := context.WithCancelCause(c.host.alive)
	cmd := within(t, uses...)
	cmd.around = func(work func() error) error {
		defer stop(nil)
		return c.observe(ctx, x, l, c.timed(work, stop))
	}
	err = c.enqueue(q, ev, cmd, func(d *device.Device) error {
		for _, m := range uses {
			c.checkHostPtr(m)
		}
		r := device.Range(l.Global...).Offset(l.Offset...).Group(l.Group...)
		return d.Launch(ctx, (*device.Program)(l.Program), l.Kernel.Name, r, l.Args...)
	})
	if err != nil {
		stop(nil)
	}
	return err
}

// timed makes work stop when it has had the time that a kernel may take.
func (p *Platform) timed(work func() error, stop context.CancelCauseFunc) func() error {
	limit := p.options.Timeout
	if limit == 0 {
		return work
	}
	return func() error {
		timer := time.AfterFunc(limit, func() { stop(fmt.Errorf("it ran for longer than the timeout of %v", limit)) })
		defer timer.Stop()
		return work()
	}
}

// observe runs a launch's work inside the observers.
func (p *Platform) observe(ctx context.Context, x *clContext, l *Launch, work func() error) error {
	l.Number = p.log.CountLaunch(l.Kernel.Name)
	x.kernel, x.inspecting = l.Kernel, true
	defer func() { x.kernel, x.inspecting = nil, false }()
	run := func() error {
		x.inspecting = false
		defer func() { x.inspecting = true }()
		return work()
	}
	for _, observer := range slices.Backward(p.options.Observers) {
		inner := run
		run = func() error { return observer(ctx, l, inner) }
	}
	return run()
}
