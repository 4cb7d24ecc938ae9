// Package cuda is the part of the driver process that speaks to NVIDIA's driver API. It puts texels in an
// array, runs a PTX kernel on a texture or surface over it, and returns the bytes. It needs no toolkit.
package cuda

import (
	"fmt"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/climage/climage/internal/driver/native"
)

type (
	result    int32
	handle    = uintptr
	size      = uintptr
	devicePtr = uint64
	ptr       = unsafe.Pointer
)

// arrayDesc is CUDA_ARRAY3D_DESCRIPTOR.
type arrayDesc struct {
	width, height, depth    size
	format, channels, flags uint32
}

// copySide is the source or the destination half of CUDA_MEMCPY3D.
type copySide struct {
	_             [4]size // x, y, z and level
	memoryType    uint32
	host          ptr
	_             devicePtr
	array         handle
	_             uintptr
	pitch, height size
}

// copyDesc is CUDA_MEMCPY3D.
type copyDesc struct {
	src, dst                copySide
	rowBytes, height, depth size
}

// resourceDesc is CUDA_RESOURCE_DESC. Format, channels and bytes are for linear memory.
type resourceDesc struct {
	kind             uint32
	object           uint64
	format, channels uint32
	bytes            size
	_                [28]uint32 // the rest of the union, and flags
}

// textureDesc is CUDA_TEXTURE_DESC.
type textureDesc struct {
	addressing         [3]uint32
	filter, flags      uint32
	_                  uint32 // anisotropy
	mipFilter          uint32
	_                  uint32     // the level's bias
	minLevel, maxLevel uint32     // the bits of floats
	_                  [16]uint32 // a border of zeros, and reserved words
}

// api holds the functions that we call, named without their "cu".
type api struct {
	Init                   func(flags uint32) result
	DriverGetVersion       func(version *int32) result
	GetErrorName           func(code result, name *ptr) result
	DeviceGetCount         func(count *int32) result
	DeviceGet              func(device *int32, ordinal int32) result
	DeviceGetName          func(name *byte, n, device int32) result
	DeviceGetAttribute     func(value *int32, attribute, device int32) result
	DevicePrimaryCtxRetain func(context *handle, device int32) result
	CtxSetCurrent          func(context handle) result
	CtxSynchronize         func() result
	ModuleLoadDataEx       func(module *handle, image ptr, n uint32, options *uint32, values *uintptr) result
	ModuleGetFunction      func(function *handle, module handle, name string) result
	LaunchKernel           func(function handle, gx, gy, gz, bx, by, bz, shared uint32, stream handle, params, extra *ptr) result
	MemAlloc               func(memory *devicePtr, n size) result        `version:"_v2"`
	MemFree                func(memory devicePtr) result                 `version:"_v2"`
	MemcpyHtoD             func(dst devicePtr, src *byte, n size) result `version:"_v2"`
	MemcpyDtoH             func(dst *byte, src devicePtr, n size) result `version:"_v2"`
	Memcpy3D               func(desc *copyDesc) result                   `version:"_v2"`
	Array3DCreate          func(array *handle, desc *arrayDesc) result   `version:"_v2"`
	ArrayDestroy           func(array handle) result
	MipmappedArrayCreate   func(array *handle, desc *arrayDesc, levels uint32) result
	MipmappedArrayGetLevel func(level *handle, array handle, index uint32) result
	MipmappedArrayDestroy  func(array handle) result
	TexObjectCreate        func(texture *uint64, resource *resourceDesc, desc *textureDesc, view ptr) result
	TexObjectDestroy       func(texture uint64) result
	SurfObjectCreate       func(surface *uint64, resource *resourceDesc) result
	SurfObjectDestroy      func(surface uint64) result
}

func load() (*api, error) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		return nil, fmt.Errorf("CUDA needs a 64-bit program, and this one is built for %s", runtime.GOARCH)
	}
	names := []string{"libcuda.so.1", "libcuda.so"}
	if runtime.GOOS == "windows" {
		names = []string{"nvcuda.dll"}
	}
	lib, err := native.OpenFirst(names...)
	if err != nil {
		return nil, fmt.Errorf("no CUDA driver is installed: %w", err)
	}
	cu := new(api)
	err = native.Bind(cu, func(f reflect.StructField) uintptr { return lib.Symbol("cu" + f.Name + f.Tag.Get("version")) })
	if err != nil {
		return nil, fmt.Errorf("the CUDA driver is too old: %w", err)
	}
	return cu, cu.check("cuInit", cu.Init(0))
}

// check returns nil for success, and otherwise an error that names the call and the code.
func (cu *api) check(call string, code result) error {
	if code == 0 {
		return nil
	}
	var name ptr
	if cu.GetErrorName(code, &name) != 0 || name == nil {
		return fmt.Errorf("%s returned error %d", call, code)
	}
	n := 0
	for *(*byte)(unsafe.Add(name, n)) != 0 {
		n++
	}
	return fmt.Errorf("%s returned %s", call, unsafe.String((*byte)(name), n))
}
