package launch

import (
	"context"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/clc/types"
	"github.com/climage/climage/internal/driver"
)

// OnDriver runs the launch on a real driver, and returns the memory of every parameter that has any.
func (l *Launch) OnDriver(ctx context.Context, d *driver.Device) (Result, error) {
	source, err := l.Program.Standalone()
	if err != nil {
		return Result{}, err
	}
	k := driver.Kernel{
		Source: source, Name: l.Kernel.Name, Options: l.Program.Sources()[0].Options,
		Global: l.Global, Local: l.Local, Offset: l.Offset,
	}
	// Drivers need not take the size from the attribute.
	if len(k.Local) == 0 && l.Kernel.RequiredSize != [3]int{} && len(k.Global) <= len(l.Kernel.RequiredSize) {
		k.Local = l.Kernel.RequiredSize[:len(k.Global)]
	}
	outputs := map[int]*Memory{}
	for i := range l.Args {
		k.Args = append(k.Args, l.driverArg(i, outputs))
	}
	job, err := d.Prepare(ctx, k)
	if err != nil {
		return Result{}, err
	}
	defer job.Close()
	if _, err := job.Run(ctx); err != nil {
		return Result{}, err
	}
	return Result{Outputs: outputs}, job.Fetch(ctx)
}

var imageArgs = [...]func(*image.Image) driver.Arg{
	types.ReadOnly: driver.ReadImage, types.WriteOnly: driver.WriteImage, types.ReadWrite: driver.ReadWriteImage,
}

// driverArg passes an argument, and adds to outputs the memory that the driver's result will fill.
func (l *Launch) driverArg(param int, outputs map[int]*Memory) driver.Arg {
	arg := l.Args[param]
	switch {
	case arg.Sampler != nil:
		return driver.Sampler(*arg.Sampler)
	case arg.Value != nil:
		return driver.Value(arg.Value)
	case arg.LocalBytes != 0:
		return driver.Local(arg.LocalBytes)
	case arg.Memory == nil:
		return driver.Null()
	case l.first(param) < param:
		outputs[param] = outputs[l.first(param)]
		return driver.Same(l.first(param))
	}
	outputs[param] = arg.Memory.Clone()
	return outputs[param].ForDriver(l.access(arg.Memory))
}

// ForDriver passes the memory itself, which the driver's result then replaces. A buffer has no access qualifier.
func (m *Memory) ForDriver(access types.Access) driver.Arg {
	if access == types.NoAccess {
		return driver.Buffer(m.Buffer)
	}
	return imageArgs[access](m.Image)
}
