package device

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/sampler"
)

// executable is a kernel of OpenCL C. Its code is made at its first launch.
type executable struct {
	name     string
	prepared func() *builtin.Kernel
}

func newExecutable(k *ir.Kernel) *executable {
	return &executable{k.Name, sync.OnceValue(func() *builtin.Kernel { return builtin.Prepare(k) })}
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
		launch, err := k.prepared().Launch(r, launchArguments(args), on)
		if err != nil {
			return fmt.Errorf("kernel %s: %w", k.name, err)
		}
		err = ctx.Err()
		return errors.Join(err, errors.ErrUnsupported, d.reportRun(k.name, launch.Finish()))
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
