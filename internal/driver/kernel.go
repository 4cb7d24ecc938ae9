package driver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/clplan"
	"github.com/climage/climage/internal/driver/opencl"
	"github.com/climage/climage/sampler"
)

// A Kernel is a function in OpenCL C, with its range and its arguments.
type Kernel struct {
	Source, Name, Options string
	// Global has one to three sizes. Local has as many, or none to let the driver choose.
	Global, Local []int
	// Offset has as many too, or none for zeros.
	Offset []int
	Args   []Arg
}

// A BuildError is a source that the driver's compiler refused.
type BuildError struct {
	Code clerr.Code
	Log  string
}

func (e *BuildError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the kernel does not build (%v)\n%s", e.Code, PrintableLines(e.Log)))
}

// An Arg is one argument of a Kernel. It adds what it needs to a job, under the given name.
type Arg func(j *Job, ref opencl.Ref) (opencl.Arg, error)

func imageArg(img *image.Image, access device.Flags) Arg {
	return func(j *Job, ref opencl.Ref) (opencl.Arg, error) {
		_, err := j.addImage(ref, img, access)
		return opencl.Arg{Object: ref}, err
	}
}

// ReadImage passes a read_only image.
func ReadImage(img *image.Image) Arg { return imageArg(img, device.ReadOnly) }

// WriteImage passes a write_only image, which starts with img's texels. Fetch updates img.
func WriteImage(img *image.Image) Arg { return imageArg(img, device.WriteOnly) }

// ReadWriteImage passes a read_write image. Fetch updates img.
func ReadWriteImage(img *image.Image) Arg { return imageArg(img, device.ReadWrite) }

// Sampler passes a sampler_t.
func Sampler(s sampler.Sampler) Arg {
	return func(j *Job, ref opencl.Ref) (opencl.Arg, error) {
		step := clplan.CreateSampler(ref, s)
		if len(step.Properties) > 0 && !j.device.described.Mipmaps {
			return opencl.Arg{}, fmt.Errorf("%v: %w", j.device.info, cases.Unsupported("no mipmaps"))
		}
		j.setUp = append(j.setUp, step)
		return opencl.Arg{Object: ref}, s.Validate()
	}
}

func bufferArg(data []byte, access device.Flags) Arg {
	return func(j *Job, ref opencl.Ref) (opencl.Arg, error) {
		host := opencl.HostOf(data)
		if host.Size == 0 {
			return opencl.Arg{}, errors.New("a buffer cannot be empty")
		}
		j.setUp = append(j.setUp, opencl.CreateBuffer{Ref: ref, Flags: access | device.CopyHostPtr, Size: host.Size, Host: host})
		if access != device.ReadOnly {
			j.addFetch(func(o opencl.Output) error { copy(data, o.Data); return nil }, opencl.ReadBuffer{Buffer: ref, Size: host.Size})
		}
		return opencl.Arg{Object: ref}, nil
	}
}

// Buffer passes a pointer to a copy of data. Fetch updates data.
func Buffer(data []byte) Arg { return bufferArg(data, device.ReadWrite) }

// Input passes a pointer to a copy of data that the kernel only reads.
func Input(data []byte) Arg { return bufferArg(data, device.ReadOnly) }

// Value passes a scalar, vector or struct as its bytes.
func Value(data []byte) Arg { return Numbers(data, "") }

// Numbers is [Value] for bytes that are known to hold one kind of number, as [opencl.Arg] names it.
func Numbers(data []byte, kind string) Arg {
	return func(*Job, opencl.Ref) (opencl.Arg, error) { return opencl.Arg{Value: data, Numbers: kind}, nil }
}

// Null passes a null pointer.
func Null() Arg { return Value(nil) }

// Same passes the buffer or the image of an earlier argument again.
func Same(index int) Arg {
	return func(*Job, opencl.Ref) (opencl.Arg, error) { return opencl.Arg{Object: argRef(index)}, nil }
}

func argRef(index int) opencl.Ref { return opencl.Ref(fmt.Sprint("arg", index)) }

// Local passes a pointer to size bytes of local memory.
func Local(size int) Arg {
	return func(*Job, opencl.Ref) (opencl.Arg, error) {
		if size < 1 {
			return opencl.Arg{}, fmt.Errorf("local memory needs at least 1 byte, not %d", size)
		}
		return opencl.Arg{Local: uint64(size)}, nil
	}
}

// Prepare builds a kernel and uploads its arguments. The error for a faulty source is a *BuildError.
func (d *Device) Prepare(ctx context.Context, k Kernel) (*Job, error) {
	launch, err := k.launch()
	if err != nil {
		return nil, err
	}
	j, err := d.newJob()
	if err != nil {
		return nil, err
	}
	j.run = launch
	// The option lets the arguments be checked against the parameters.
	j.setUp = []opencl.Step{
		opencl.CreateKernel{Ref: launch.Kernel, Source: k.Source, Name: k.Name, Options: k.Options + " -cl-kernel-arg-info"},
	}
	args := make([]opencl.Arg, len(k.Args))
	for i, arg := range k.Args {
		args[i], err = arg(j, argRef(i))
		if err != nil {
			return nil, fmt.Errorf("argument %d: %w", i, err)
		}
	}
	j.setUp = append(j.setUp, opencl.SetArgs{Kernel: launch.Kernel, Args: args, Check: true})
	return j.start(ctx)
}

func (k *Kernel) launch() (opencl.Launch, error) {
	launch := opencl.Launch{Kernel: "kernel"}
	switch {
	case strings.ContainsRune(k.Source+k.Name+k.Options, 0):
		return launch, errors.New("the kernel's source, name or options hold a zero byte, where C would stop reading")
	case len(k.Global) < 1 || len(k.Global) > 3 || slices.Min(k.Global) < 1:
		return launch, fmt.Errorf("the global size %v is not one to three positive numbers", k.Global)
	case len(k.Local) > 0 && (len(k.Local) != len(k.Global) || slices.Min(k.Local) < 1):
		return launch, fmt.Errorf("the local size %v is not one positive number for each of the global size %v", k.Local, k.Global)
	case len(k.Offset) > 0 && (len(k.Offset) != len(k.Global) || slices.Min(k.Offset) < 0):
		return launch, fmt.Errorf("the offset %v is not one number from 0 up for each of the global size %v", k.Offset, k.Global)
	}
	for i, n := range k.Global {
		launch.Global = append(launch.Global, uint64(n))
		if len(k.Local) > 0 {
			launch.Local = append(launch.Local, uint64(k.Local[i]))
		}
		if len(k.Offset) > 0 {
			launch.Offset = append(launch.Offset, uint64(k.Offset[i]))
		}
	}
	return launch, nil
}
