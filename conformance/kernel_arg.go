package conformance

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/x448/float16"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/clc"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/types"
	"github.com/climage/climage/internal/driver"
	"github.com/climage/climage/internal/driver/opencl"
	"github.com/climage/climage/internal/launch"
	"github.com/climage/climage/sampler"
)

// An Arg is one argument of a [Kernel].
type Arg struct {
	// pass hands it to a driver, and plain to the reference device.
	pass  driver.Arg
	plain launch.Arg
	// access is that of an image.
	access types.Access
	// numbers is the kind of those in a value or a buffer, as [opencl.Arg] names it.
	numbers string
	// got is the argument of [Arg.Got].
	got any
	// invalid says what is wrong with it for any parameter.
	invalid error
}

// over returns the argument of an image or a buffer with other memory.
func (a Arg) over(m *launch.Memory) Arg {
	a.plain.Memory = m
	a.pass = m.ForDriver(a.access)
	return a
}

func imageArg(img *image.Image, access types.Access) Arg {
	arg := Arg{access: access}.over(&launch.Memory{Image: img})
	if img == nil || img.Layout().Codec() == nil {
		arg.invalid = errors.New("the image is nil or the zero Image")
	}
	return arg
}

// ReadOnly passes a read_only image.
func ReadOnly(img *image.Image) Arg { return imageArg(img, types.ReadOnly) }

// WriteOnly passes a write_only image. Texels that the kernel does not write keep their values.
func WriteOnly(img *image.Image) Arg { return imageArg(img, types.WriteOnly) }

// ReadWrite passes a read_write image, which needs OpenCL C 2.0 or 3.0 in [Kernel.Options].
func ReadWrite(img *image.Image) Arg { return imageArg(img, types.ReadWrite) }

// SamplerArg passes a sampler_t.
func SamplerArg(s sampler.Sampler) Arg {
	return Arg{pass: driver.Sampler(s), plain: launch.Arg{Sampler: &s}}
}

// Element is a Go type with the size and layout of a scalar or vector of OpenCL C. Go's int is not one: OpenCL's
// is int32. A vector of three takes the room of four, and a half is a float16.Float16.
type Element interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64 |
		~[2]float32 | ~[4]float32 | ~[8]float32 | ~[16]float32 | ~[2]float64 | ~[4]float64 | ~[2]float16.Float16 | ~[4]float16.Float16 |
		~[2]int8 | ~[4]int8 | ~[2]int16 | ~[4]int16 | ~[2]int32 | ~[4]int32 | ~[2]int64 | ~[4]int64 |
		~[2]uint8 | ~[4]uint8 | ~[2]uint16 | ~[4]uint16 | ~[2]uint32 | ~[4]uint32 | ~[2]uint64 | ~[4]uint64
}

// Buffer passes a global or constant pointer to the elements, and takes back what the kernel writes there.
func Buffer[T Element](elements []T) Arg {
	return Arg{numbers: numbersOf[T]()}.over(&launch.Memory{Buffer: bytesOf(elements)})
}

// Scalar passes a scalar or a vector by value. A float is refused for an integer parameter, and the reverse.
func Scalar[T Element](value T) Arg {
	data, numbers := bytesOf([]T{value}), numbersOf[T]()
	return Arg{pass: driver.Numbers(data, numbers), plain: launch.Arg{Value: data}, numbers: numbers}
}

// LocalMemory passes a local pointer to size bytes for each work-group.
func LocalMemory(size int) Arg {
	return Arg{pass: driver.Local(size), plain: launch.Arg{LocalBytes: size}}
}

// Got returns the argument with what some device left in its image or buffer, for [Kernel.Judge]. result
// is an *image.Image or a slice, of the argument's own format and size. The argument itself must still
// hold what was there before the device ran.
func (a Arg) Got(result any) Arg {
	a.got = result
	if result == nil {
		// Otherwise the device would run, and be judged in the place of the result.
		a.invalid = errors.New("the result that Got was given is nil")
	}
	return a
}

func bytesOf[T Element](elements []T) []byte {
	first := unsafe.SliceData(elements)
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), len(elements)*int(unsafe.Sizeof(*first)))
}

func numbersOf[T Element]() string {
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Array {
		t = t.Elem()
	}
	switch {
	case t == reflect.TypeFor[float16.Float16]():
		return "half"
	case t.Kind() == reflect.Float32:
		return "float"
	case t.Kind() == reflect.Float64:
		return "double"
	}
	return "integer"
}

// checkNumbers refuses numbers that a parameter would take for others. A buffer of integers may stand for any
// bytes, and a pointer to integers may take any.
func (a Arg) checkNumbers(p clc.Param) error {
	switch {
	case a.plain.Value != nil && p.Type.Scalar().IsArithmetic():
		return opencl.CheckNumbers(p.Type.Scalar().String(), a.numbers)
	case a.plain.Memory != nil && p.Kind() == ir.PointerParam && p.Type.Elem.Scalar().IsFloat() && a.numbers != "integer":
		return opencl.CheckNumbers(p.Type.Elem.Scalar().String(), a.numbers)
	}
	return nil
}

// check refuses what the reference device cannot see to be wrong, since it gets bytes and makes the images itself.
func (a Arg) check(p clc.Param) error {
	given := a.plain.Memory
	switch {
	case a.access != types.NoAccess && p.Access != types.NoAccess && a.access != p.Access && a.access != types.ReadWrite:
		return fmt.Errorf("is %s, and was given a %s image", accessNames[p.Access], accessNames[a.access])
	case p.Kind() == ir.ImageParam && (given == nil || given.Image == nil):
		return fmt.Errorf("takes an %s", p.TypeName)
	}
	return a.checkNumbers(p)
}

var accessNames = [...]string{types.ReadOnly: "read_only", types.WriteOnly: "write_only", types.ReadWrite: "read_write"}
