package device

import (
	"context"
	"errors"
	"fmt"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/kernel/lanes"
	"github.com/climage/climage/sampler"
)

// executable is a kernel of OpenCL C. Its code is made at its first launch.
type executable struct {
	name     string
	prepared *builtin.Kernel
	code     *lanes.Kernel
}

func newExecutable(k *ir.Kernel) *executable {
	return &executable{k.Name, builtin.Prepare(k), lanes.New(k, lanes.Arithmetic{})}
}

// argument is what a launch passes for a parameter, whose kind says which field counts.
type argument struct {
	// memory is nil for a null pointer.
	memory     Memory
	sampler    sampler.Sampler
	value      []byte
	localBytes int
}

// execute submits a launch whose range and arguments suit the kernel. It keeps args until that has run.
func (d *Device) execute(ctx context.Context, k *executable, r builtin.Range, args []argument) error {
	return d.submit(func() error {
		on := builtin.Device{Arithmetic: d.arithmetic()}
		if d.sanitize {
			on.Finds = d.findsInKernel
		}
		launch, err := k.prepared.Launch(r, launchArguments(args), on)
		if err != nil {
			return fmt.Errorf("kernel %s: %w", k.name, clerr.Replace(err, ErrInvalidValue, ErrInvalidSampler))
		}
		err = k.code.Run(ctx, launch, lanes.Options{Workers: d.workerCount(), Printf: d.printed})
		report := d.reportRun(k.name, launch.Finish())
		if err != nil {
			// What was found so far often says why a kernel does not end.
			return errors.Join(fmt.Errorf("kernel %s: %w", k.name, err), report)
		}
		return report
	})
}

func launchArguments(args []argument) []builtin.Arg {
	objects, bound := watched{}, make([]builtin.Arg, len(args))
	for i, arg := range args {
		bound[i] = builtin.Arg{Sampler: arg.sampler, Value: arg.value, LocalBytes: arg.localBytes}
		if arg.memory != nil && arg.memory.ref() != nil {
			bound[i].Memory, bound[i].Handle = objects.of(arg.memory.ref().object), arg.memory
		}
	}
	return bound
}

func (d *Device) arithmetic() builtin.Arithmetic {
	return builtin.Arithmetic{Reads: d.profile.Reads, Writes: d.profile.Writes}
}
