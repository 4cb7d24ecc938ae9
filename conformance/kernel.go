package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
	"unsafe"

	"github.com/x448/float16"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/sampler"
)

// ErrNoDevice is wrapped by the error for a device that is not installed. A test may skip on it.
var ErrNoDevice = driver.ErrNoDevice

// A Kernel is a function of your own in OpenCL C, to be run on a real driver. The driver is loaded in a child
// process, so its crash or hang is an error like any other. That process is the running program started again;
// it needs no TestMain.
type Kernel struct {
	// Device is "opencl:TEXT", for the device whose platform or device name holds TEXT in any letter case.
	// If it is empty, there must be exactly one OpenCL device.
	Device string
	// ICD, if set, is a driver to load in place of the registered ones: a library or an .icd file.
	ICD string

	// Source is the program, Name the kernel in it, and Options is passed to the compiler.
	Source, Name, Options string
	// Global has one to three sizes. Local has as many, or none to let the driver choose.
	Global, Local []int

	// Timeout limits the build, and then the run. 0 means 30 seconds.
	Timeout time.Duration
	// Output, if set, gets what the kernel and the driver print.
	Output io.Writer
}

// A BuildError is a source that the driver's compiler refused.
type BuildError struct {
	// Log is the compiler's own text.
	Log string

	message string
}

// Error returns the log, with OpenCL's error code before it.
func (e *BuildError) Error() string { return e.message }

// Run builds the kernel and runs it once, with one Arg for each parameter. It then updates the images and
// slices that the kernel may have written. The error for a faulty source is a [*BuildError].
func (k Kernel) Run(ctx context.Context, args ...Arg) error {
	err := k.run(ctx, args)
	if refused, ok := errors.AsType[*driver.BuildError](err); ok {
		err = &BuildError{Log: refused.Log, message: refused.Error()}
	}
	if err != nil {
		return fmt.Errorf("kernel %q: %w", k.Name, err)
	}
	return nil
}

func (k Kernel) run(ctx context.Context, args []Arg) error {
	kernel := driver.Kernel{Source: k.Source, Name: k.Name, Options: k.Options, Global: k.Global, Local: k.Local}
	for i, arg := range args {
		if arg.pass == nil {
			return fmt.Errorf("argument %d is the zero Arg", i)
		}
		kernel.Args = append(kernel.Args, arg.pass)
	}
	options := driver.Options{Timeout: k.Timeout, Output: k.Output}
	if k.ICD != "" {
		options.ICDs = []string{k.ICD}
	}
	device, err := driver.Open(ctx, cmp.Or(k.Device, driver.OpenCL+":"), options)
	if err != nil {
		return err
	}
	defer device.Close()
	job, err := device.Prepare(ctx, kernel)
	if err != nil {
		return err
	}
	if _, err := job.Run(ctx); err != nil {
		return err
	}
	return job.Fetch(ctx)
}

// An Arg is one argument of a [Kernel].
type Arg struct{ pass driver.Arg }

// ReadOnly passes a read_only image.
func ReadOnly(img *image.Image) Arg { return Arg{driver.ReadImage(img)} }

// WriteOnly passes a write_only image. Texels that the kernel does not write keep their values.
func WriteOnly(img *image.Image) Arg { return Arg{driver.WriteImage(img)} }

// ReadWrite passes a read_write image, which needs OpenCL C 2.0 or 3.0 in [Kernel.Options].
func ReadWrite(img *image.Image) Arg { return Arg{driver.ReadWriteImage(img)} }

// SamplerArg passes a sampler_t.
func SamplerArg(s sampler.Sampler) Arg { return Arg{driver.Sampler(s)} }

// Element is a Go type with the size and layout of a scalar or vector of OpenCL C. Go's int is not one: OpenCL's
// is int32. A vector of three takes the room of four, and a half is a float16.Float16.
type Element interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64 |
		~[2]float32 | ~[4]float32 | ~[8]float32 | ~[16]float32 | ~[2]float64 | ~[4]float64 | ~[2]float16.Float16 | ~[4]float16.Float16 |
		~[2]int8 | ~[4]int8 | ~[2]int16 | ~[4]int16 | ~[2]int32 | ~[4]int32 | ~[2]int64 | ~[4]int64 |
		~[2]uint8 | ~[4]uint8 | ~[2]uint16 | ~[4]uint16 | ~[2]uint32 | ~[4]uint32 | ~[2]uint64 | ~[4]uint64
}

// Buffer passes a global or constant pointer to the elements, and takes back what the kernel writes there.
func Buffer[T Element](elements []T) Arg { return Arg{driver.Buffer(bytesOf(elements))} }

// Scalar passes a scalar or a vector by value.
func Scalar[T Element](value T) Arg { return Arg{driver.Value(bytesOf([]T{value}))} }

// LocalMemory passes a local pointer to size bytes for each work-group.
func LocalMemory(size int) Arg { return Arg{driver.Local(size)} }

func bytesOf[T Element](elements []T) []byte {
	first := unsafe.SliceData(elements)
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), len(elements)*int(unsafe.Sizeof(*first)))
}
