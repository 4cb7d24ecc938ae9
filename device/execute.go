package device

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/h100/compiler"
	"github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/internal/kernel/lanes"
	"github.com/climage/climage/sampler"
)

// executable is a kernel of OpenCL C. Its code is made at its first launch.
type executable struct {
	name     string
	prepared *builtin.Kernel
	code     *lanes.Kernel
	params   []ir.Parameter
	// doubts are the places where the code may differ from the GPU that it stands for.
	doubts []compiler.Doubt
}

func newExecutable(k *ir.Kernel) *executable {
	return &executable{name: k.Name, prepared: builtin.Prepare(k), code: lanes.New(k, nil)}
}

// h100Executable computes as an H100 does. A kernel keeps one value of each type that is derived from it.
type h100Executable struct{ *executable }

func newH100Executable(k *ir.Kernel) h100Executable {
	compiled := compiler.Compile(k)
	code := lanes.New(compiled.Code, compiler.Routine)
	return h100Executable{&executable{k.Name, builtin.Prepare(k), code, k.Params, compiled.Doubts}}
}

func (p *Profile) executable(k *clc.Kernel) (*executable, error) {
	if !p.isH100() {
		return clc.Derive(k, newExecutable)
	}
	code, err := clc.Derive(k, newH100Executable)
	return code.executable, err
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
// chosen says that the caller left the size of the work-groups to the device.
func (d *Device) execute(ctx context.Context, k *executable, r builtin.Range, args []argument, chosen bool) error {
	return d.submit(func() error {
		on := builtin.Device{Arithmetic: d.arithmetic()}
		if d.sanitize {
			on.Finds = d.findsInKernel
		}
		launch, err := k.prepared.Launch(r, launchArguments(args), on)
		if err != nil {
			return fmt.Errorf("kernel %s: %w", k.name, clerr.Replace(err, ErrInvalidValue, ErrInvalidSampler))
		}
		raised := make([]atomic.Bool, len(k.doubts))
		err = k.code.Run(ctx, launch, lanes.Options{Workers: d.workerCount(), Printf: d.printed, Noted: raised})
		d.noteInexact(k, raised, args, chosen)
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
