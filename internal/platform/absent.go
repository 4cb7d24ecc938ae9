package platform

import (
	"reflect"
	"strings"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/platform/shim"
)

// absences says, by a part of their names, what functions need that the device lacks, and which code
// the specification has for that. The first row that fits counts.
var absences = []struct {
	part, feature string
	code          clerr.Code
}{
	{"SubDevices", "partitioning", clerr.InvalidValue},
	{"BuiltInKernels", "built-in kernels", clerr.InvalidValue},
	{"GetPipeInfo", "pipes", clerr.InvalidMemObject},
	{"Pipe", "pipes", clerr.InvalidOperation},
	{"SVM", "shared virtual memory", clerr.InvalidOperation},
	{"KernelExecInfo", "shared virtual memory", clerr.InvalidOperation},
	{"SubGroup", "sub-groups", clerr.InvalidOperation},
	{"NativeKernel", "native kernels", clerr.InvalidOperation},
	{"DeviceCommandQueue", "device-side queues", clerr.InvalidOperation},
	{"WithIL", "intermediate languages", clerr.InvalidOperation},
	{"SpecializationConstant", "intermediate languages", clerr.InvalidOperation},
	{"ProgramReleaseCallback", "destructors of global variables", clerr.InvalidOperation},
	{"CommandQueueProperty", "changing a queue's properties", clerr.InvalidOperation},
	{"DeviceEXT", "partitioning", clerr.InvalidOperation},
	{"", "sharing with graphics APIs", clerr.InvalidOperation},
}

// errcodePlaces counts the arguments before errcode_ret, in the absent functions that have one.
var errcodePlaces = map[string]int{
	"clCreatePipe": 5, "clCreateProgramWithIL": 3, "clCreateProgramWithBuiltInKernels": 4,
	"clCreateFromGLBuffer": 3, "clCreateFromGLRenderbuffer": 3, "clCreateEventFromGLsyncKHR": 2,
	"clCreateFromGLTexture": 5, "clCreateFromGLTexture2D": 5, "clCreateFromGLTexture3D": 5,
	"clCreateFromEGLImageKHR": 5, "clCreateEventFromEGLSyncKHR": 3,
}

// absentBinding returns the binding of a function that only refuses.
func absentBinding(entry shim.Entry) binding {
	var refusal error
	for _, a := range absences {
		if refusal == nil && strings.Contains(entry.Name, a.part) {
			refusal = clerr.Errorf(a.code, "the device does not support %s", a.feature)
		}
	}
	b := binding{function: reflect.ValueOf(func(*call) error { return refusal }), returnsPointer: entry.ReturnsPointer()}
	b.errcode = errcodePlaces[entry.Name]
	return b
}
