// Package opencl is the part of the driver process that speaks to OpenCL: it loads drivers, describes their
// devices, and runs scripts of API calls. It knows nothing of cases and computes no expected value.
package opencl

import (
	"unsafe"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

type (
	handle = uintptr // any cl_ object
	size   = uintptr // size_t
	null   = uintptr // a pointer that is always NULL: a callback, its data, a wait list
	ptr    = unsafe.Pointer
)

// imageDesc is cl_image_desc.
type imageDesc struct {
	imageType                       image.Type
	width, height, depth, arraySize size
	rowPitch, slicePitch            size
	mipLevels, samples              uint32
	parent                          handle
}

// api holds the functions that we call, named without their "cl". A slot is the function's place in
// cl_icd_dispatch.
type api struct {
	GetPlatformInfo          func(platform handle, name uint32, n size, value ptr, needed *size) status                                                            `slot:"1"`
	GetDeviceIDs             func(platform handle, kind uint64, n uint32, devices *handle, count *uint32) status                                                   `slot:"2"`
	GetDeviceInfo            func(device handle, name uint32, n size, value ptr, needed *size) status                                                              `slot:"3"`
	CreateContext            func(properties *uintptr, n uint32, devices *handle, notify, data null, code *status) handle                                          `slot:"4"`
	CreateCommandQueue       func(context, device handle, properties uint64, code *status) handle                                                                  `slot:"9"`
	CreateBuffer             func(context handle, flags device.Flags, n size, host ptr, code *status) handle                                                       `slot:"14"`
	ReleaseMemObject         func(memory handle) status                                                                                                            `slot:"18"`
	GetSupportedImageFormats func(context handle, flags device.Flags, imageType image.Type, n uint32, list *formats.Format, count *uint32) status                  `slot:"19"`
	GetMemObjectInfo         func(memory handle, name uint32, n size, value ptr, needed *size) status                                                              `slot:"20"`
	GetImageInfo             func(image handle, name uint32, n size, value ptr, needed *size) status                                                               `slot:"21"`
	CreateSampler            func(context handle, normalized, addressing, filter uint32, code *status) handle                                                      `slot:"22"`
	ReleaseSampler           func(sampler handle) status                                                                                                           `slot:"24"`
	CreateProgramWithSource  func(context handle, n uint32, texts *ptr, lengths *size, code *status) handle                                                        `slot:"26"`
	ReleaseProgram           func(program handle) status                                                                                                           `slot:"29"`
	BuildProgram             func(program handle, n uint32, devices *handle, options string, notify, data null) status                                             `slot:"30"`
	GetProgramInfo           func(program handle, name uint32, n size, value ptr, needed *size) status                                                             `slot:"32"`
	GetProgramBuildInfo      func(program, device handle, name uint32, n size, value ptr, needed *size) status                                                     `slot:"33"`
	CreateKernel             func(program handle, name string, code *status) handle                                                                                `slot:"34"`
	ReleaseKernel            func(kernel handle) status                                                                                                            `slot:"37"`
	SetKernelArg             func(kernel handle, index uint32, n size, value ptr) status                                                                           `slot:"38"`
	GetKernelInfo            func(kernel handle, name uint32, n size, value ptr, needed *size) status                                                              `slot:"39"`
	WaitForEvents            func(n uint32, events *handle) status                                                                                                 `slot:"41"`
	ReleaseEvent             func(event handle) status                                                                                                             `slot:"44"`
	GetEventProfilingInfo    func(event handle, name uint32, n size, value ptr, needed *size) status                                                               `slot:"45"`
	Finish                   func(queue handle) status                                                                                                             `slot:"47"`
	EnqueueReadBuffer        func(queue, buffer handle, blocking uint32, offset, n size, host ptr, waits uint32, list null, event *handle) status                  `slot:"48"`
	EnqueueReadImage         func(queue, image handle, blocking uint32, origin, region *size, row, slice size, host ptr, waits uint32, list, event null) status    `slot:"51"`
	EnqueueWriteImage        func(queue, image handle, blocking uint32, origin, region *size, row, slice size, host ptr, waits uint32, list, event null) status    `slot:"52"`
	EnqueueCopyImage         func(queue, src, dst handle, srcOrigin, dstOrigin, region *size, waits uint32, list null, event *handle) status                       `slot:"53"`
	EnqueueCopyImageToBuffer func(queue, image, buffer handle, origin, region *size, offset size, waits uint32, list null, event *handle) status                   `slot:"54"`
	EnqueueCopyBufferToImage func(queue, buffer, image handle, offset size, origin, region *size, waits uint32, list null, event *handle) status                   `slot:"55"`
	EnqueueMapImage          func(q, image handle, blocking uint32, flags uint64, origin, region, row, slice *size, waits uint32, list, event null, c *status) ptr `slot:"57"`
	EnqueueUnmapMemObject    func(queue, memory handle, mapped ptr, waits uint32, list null, event *handle) status                                                 `slot:"58"`
	EnqueueNDRangeKernel     func(queue, kernel handle, dims uint32, offset, global, local *size, waits uint32, list null, event *handle) status                   `slot:"59"`

	// These came with OpenCL 1.2 and 2.0. The dispatch table of an older driver ends before them.
	CreateImage                            func(context handle, flags device.Flags, format *formats.Format, desc *imageDesc, host ptr, code *status) handle `slot:"96" optional:"12"`
	GetKernelArgInfo                       func(kernel handle, index, name uint32, n size, value ptr, needed *size) status                                  `slot:"101" optional:"12"`
	EnqueueFillImage                       func(queue, image handle, color ptr, origin, region *size, waits uint32, list null, event *handle) status        `slot:"103" optional:"12"`
	GetExtensionFunctionAddressForPlatform func(platform handle, name string) uintptr                                                                       `slot:"107" optional:"12"`
	CreateSamplerWithProperties            func(context handle, properties *uint64, code *status) handle                                                    `slot:"133" optional:"20"`
}
