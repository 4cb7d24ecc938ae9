package shim

import "strings"

// Entry is a function in the dispatch table of cl_khr_icd.
type Entry struct {
	Name string
	// Version is that of its symbol in the loaders, such as "OPENCL_1.2".
	Version string
}

// Entries lists the dispatch table. A call's slot is an index into it.
var Entries = func() (entries []Entry) {
	for _, group := range slots {
		for name := range strings.FieldsSeq(group.names) {
			entries = append(entries, Entry{name, "OPENCL_" + group.version})
		}
	}
	return entries
}()

// ReturnsPointer reports whether the function fails with NULL, and not with an error code.
func (e Entry) ReturnsPointer() bool {
	for _, prefix := range []string{"clCreateKernelsInProgram", "clCreateSubDevices"} {
		if strings.HasPrefix(e.Name, prefix) {
			return false
		}
	}
	for _, prefix := range []string{"clCreate", "clCloneKernel", "clLinkProgram", "clEnqueueMap", "clSVMAlloc", "clGetExtensionFunctionAddress"} {
		if strings.HasPrefix(e.Name, prefix) {
			return true
		}
	}
	return false
}

var slots = []struct{ version, names string }{
	{"1.0", `clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateContext clCreateContextFromType
		clRetainContext clReleaseContext clGetContextInfo clCreateCommandQueue clRetainCommandQueue clReleaseCommandQueue
		clGetCommandQueueInfo clSetCommandQueueProperty clCreateBuffer clCreateImage2D clCreateImage3D clRetainMemObject
		clReleaseMemObject clGetSupportedImageFormats clGetMemObjectInfo clGetImageInfo clCreateSampler clRetainSampler
		clReleaseSampler clGetSamplerInfo clCreateProgramWithSource clCreateProgramWithBinary clRetainProgram
		clReleaseProgram clBuildProgram clUnloadCompiler clGetProgramInfo clGetProgramBuildInfo clCreateKernel
		clCreateKernelsInProgram clRetainKernel clReleaseKernel clSetKernelArg clGetKernelInfo clGetKernelWorkGroupInfo
		clWaitForEvents clGetEventInfo clRetainEvent clReleaseEvent clGetEventProfilingInfo clFlush clFinish
		clEnqueueReadBuffer clEnqueueWriteBuffer clEnqueueCopyBuffer clEnqueueReadImage clEnqueueWriteImage
		clEnqueueCopyImage clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage clEnqueueMapBuffer clEnqueueMapImage
		clEnqueueUnmapMemObject clEnqueueNDRangeKernel clEnqueueTask clEnqueueNativeKernel clEnqueueMarker
		clEnqueueWaitForEvents clEnqueueBarrier clGetExtensionFunctionAddress clCreateFromGLBuffer clCreateFromGLTexture2D
		clCreateFromGLTexture3D clCreateFromGLRenderbuffer clGetGLObjectInfo clGetGLTextureInfo clEnqueueAcquireGLObjects
		clEnqueueReleaseGLObjects clGetGLContextInfoKHR clGetDeviceIDsFromD3D10KHR clCreateFromD3D10BufferKHR
		clCreateFromD3D10Texture2DKHR clCreateFromD3D10Texture3DKHR clEnqueueAcquireD3D10ObjectsKHR
		clEnqueueReleaseD3D10ObjectsKHR`},
	{"1.1", `clSetEventCallback clCreateSubBuffer clSetMemObjectDestructorCallback clCreateUserEvent clSetUserEventStatus
		clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect clCreateSubDevicesEXT clRetainDeviceEXT
		clReleaseDeviceEXT clCreateEventFromGLsyncKHR`},
	{"1.2", `clCreateSubDevices clRetainDevice clReleaseDevice clCreateImage clCreateProgramWithBuiltInKernels clCompileProgram
		clLinkProgram clUnloadPlatformCompiler clGetKernelArgInfo clEnqueueFillBuffer clEnqueueFillImage
		clEnqueueMigrateMemObjects clEnqueueMarkerWithWaitList clEnqueueBarrierWithWaitList
		clGetExtensionFunctionAddressForPlatform clCreateFromGLTexture clGetDeviceIDsFromD3D11KHR
		clCreateFromD3D11BufferKHR clCreateFromD3D11Texture2DKHR clCreateFromD3D11Texture3DKHR
		clCreateFromDX9MediaSurfaceKHR clEnqueueAcquireD3D11ObjectsKHR clEnqueueReleaseD3D11ObjectsKHR
		clGetDeviceIDsFromDX9MediaAdapterKHR clEnqueueAcquireDX9MediaSurfacesKHR clEnqueueReleaseDX9MediaSurfacesKHR`},
	{"1.0", `clCreateFromEGLImageKHR clEnqueueAcquireEGLObjectsKHR clEnqueueReleaseEGLObjectsKHR clCreateEventFromEGLSyncKHR`},
	{"2.0", `clCreateCommandQueueWithProperties clCreatePipe clGetPipeInfo clSVMAlloc clSVMFree clEnqueueSVMFree
		clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap clEnqueueSVMUnmap clCreateSamplerWithProperties
		clSetKernelArgSVMPointer clSetKernelExecInfo clGetKernelSubGroupInfoKHR`},
	{"2.1", `clCloneKernel clCreateProgramWithIL clEnqueueSVMMigrateMem clGetDeviceAndHostTimer clGetHostTimer
		clGetKernelSubGroupInfo clSetDefaultDeviceCommandQueue`},
	{"2.2", `clSetProgramReleaseCallback clSetProgramSpecializationConstant`},
	{"3.0", `clCreateBufferWithProperties clCreateImageWithProperties clSetContextDestructorCallback`},
	// A program asks for the address of an extension's function, so no loader knows its slot.
	{"3.0", `clGetImageRequirementsInfoEXT`},
}
