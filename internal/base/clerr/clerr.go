// Package clerr holds OpenCL's error codes, so that every package can attach one to a refusal.
package clerr

import (
	"errors"
	"fmt"
	"maps"

	"github.com/climage/climage/internal/base/text"
)

// Code is an OpenCL error code. It is an error itself, for use with errors.Is.
type Code int32

// The codes that image calls can return.
const (
	Success                      Code = 0
	DeviceNotFound               Code = -1
	MemObjectAllocationFailure   Code = -4
	OutOfResources               Code = -5
	OutOfHostMemory              Code = -6
	MemCopyOverlap               Code = -8
	ImageFormatMismatch          Code = -9
	ImageFormatNotSupported      Code = -10
	BuildProgramFailure          Code = -11
	MapFailure                   Code = -12
	MisalignedSubBufferOffset    Code = -13
	InvalidValue                 Code = -30
	InvalidContext               Code = -34
	InvalidCommandQueue          Code = -36
	InvalidHostPtr               Code = -37
	InvalidMemObject             Code = -38
	InvalidImageFormatDescriptor Code = -39
	InvalidImageSize             Code = -40
	InvalidSampler               Code = -41
	InvalidKernelName            Code = -46
	InvalidKernel                Code = -48
	InvalidArgIndex              Code = -49
	InvalidArgValue              Code = -50
	InvalidArgSize               Code = -51
	InvalidKernelArgs            Code = -52
	InvalidWorkDimension         Code = -53
	InvalidWorkGroupSize         Code = -54
	InvalidGlobalOffset          Code = -56
	InvalidOperation             Code = -59
	InvalidBufferSize            Code = -61
	InvalidMipLevel              Code = -62
	InvalidGlobalWorkSize        Code = -63
	InvalidProperty              Code = -64
	InvalidImageDescriptor       Code = -65
)

// The rest of the core codes.
const (
	DeviceNotAvailable                 Code = -2
	CompilerNotAvailable               Code = -3
	ProfilingInfoNotAvailable          Code = -7
	ExecStatusErrorForEventsInWaitList Code = -14
	CompileProgramFailure              Code = -15
	LinkerNotAvailable                 Code = -16
	LinkProgramFailure                 Code = -17
	DevicePartitionFailed              Code = -18
	KernelArgInfoNotAvailable          Code = -19
	InvalidDeviceType                  Code = -31
	InvalidPlatform                    Code = -32
	InvalidDevice                      Code = -33
	InvalidQueueProperties             Code = -35
	InvalidBinary                      Code = -42
	InvalidBuildOptions                Code = -43
	InvalidProgram                     Code = -44
	InvalidProgramExecutable           Code = -45
	InvalidKernelDefinition            Code = -47
	InvalidWorkItemSize                Code = -55
	InvalidEventWaitList               Code = -57
	InvalidEvent                       Code = -58
	InvalidGLObject                    Code = -60
	InvalidCompilerOptions             Code = -66
	InvalidLinkerOptions               Code = -67
	InvalidDevicePartitionCount        Code = -68
	InvalidPipeSize                    Code = -69
	InvalidDeviceQueue                 Code = -70
	InvalidSpecID                      Code = -71
	MaxSizeRestrictionExceeded         Code = -72
)

var ordinary = map[Code]string{
	Success:                      "SUCCESS",
	DeviceNotFound:               "DEVICE_NOT_FOUND",
	MemObjectAllocationFailure:   "MEM_OBJECT_ALLOCATION_FAILURE",
	OutOfResources:               "OUT_OF_RESOURCES",
	OutOfHostMemory:              "OUT_OF_HOST_MEMORY",
	MemCopyOverlap:               "MEM_COPY_OVERLAP",
	ImageFormatMismatch:          "IMAGE_FORMAT_MISMATCH",
	ImageFormatNotSupported:      "IMAGE_FORMAT_NOT_SUPPORTED",
	BuildProgramFailure:          "BUILD_PROGRAM_FAILURE",
	MapFailure:                   "MAP_FAILURE",
	MisalignedSubBufferOffset:    "MISALIGNED_SUB_BUFFER_OFFSET",
	InvalidValue:                 "INVALID_VALUE",
	InvalidContext:               "INVALID_CONTEXT",
	InvalidCommandQueue:          "INVALID_COMMAND_QUEUE",
	InvalidHostPtr:               "INVALID_HOST_PTR",
	InvalidMemObject:             "INVALID_MEM_OBJECT",
	InvalidImageFormatDescriptor: "INVALID_IMAGE_FORMAT_DESCRIPTOR",
	InvalidImageSize:             "INVALID_IMAGE_SIZE",
	InvalidSampler:               "INVALID_SAMPLER",
	InvalidKernelName:            "INVALID_KERNEL_NAME",
	InvalidKernel:                "INVALID_KERNEL",
	InvalidArgIndex:              "INVALID_ARG_INDEX",
	InvalidArgValue:              "INVALID_ARG_VALUE",
	InvalidArgSize:               "INVALID_ARG_SIZE",
	InvalidKernelArgs:            "INVALID_KERNEL_ARGS",
	InvalidWorkDimension:         "INVALID_WORK_DIMENSION",
	InvalidWorkGroupSize:         "INVALID_WORK_GROUP_SIZE",
	InvalidGlobalOffset:          "INVALID_GLOBAL_OFFSET",
	InvalidOperation:             "INVALID_OPERATION",
	InvalidBufferSize:            "INVALID_BUFFER_SIZE",
	InvalidMipLevel:              "INVALID_MIP_LEVEL",
	InvalidGlobalWorkSize:        "INVALID_GLOBAL_WORK_SIZE",
	InvalidProperty:              "INVALID_PROPERTY",
	InvalidImageDescriptor:       "INVALID_IMAGE_DESCRIPTOR",
}

var codes = func() text.Enum[Code] {
	names := map[Code]string{
		DeviceNotAvailable:                 "DEVICE_NOT_AVAILABLE",
		CompilerNotAvailable:               "COMPILER_NOT_AVAILABLE",
		ProfilingInfoNotAvailable:          "PROFILING_INFO_NOT_AVAILABLE",
		ExecStatusErrorForEventsInWaitList: "EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
		CompileProgramFailure:              "COMPILE_PROGRAM_FAILURE",
		LinkerNotAvailable:                 "LINKER_NOT_AVAILABLE",
		LinkProgramFailure:                 "LINK_PROGRAM_FAILURE",
		DevicePartitionFailed:              "DEVICE_PARTITION_FAILED",
		KernelArgInfoNotAvailable:          "KERNEL_ARG_INFO_NOT_AVAILABLE",
		InvalidDeviceType:                  "INVALID_DEVICE_TYPE",
		InvalidPlatform:                    "INVALID_PLATFORM",
		InvalidDevice:                      "INVALID_DEVICE",
		InvalidQueueProperties:             "INVALID_QUEUE_PROPERTIES",
		InvalidBinary:                      "INVALID_BINARY",
		InvalidBuildOptions:                "INVALID_BUILD_OPTIONS",
		InvalidProgram:                     "INVALID_PROGRAM",
		InvalidProgramExecutable:           "INVALID_PROGRAM_EXECUTABLE",
		InvalidKernelDefinition:            "INVALID_KERNEL_DEFINITION",
		InvalidWorkItemSize:                "INVALID_WORK_ITEM_SIZE",
		InvalidEventWaitList:               "INVALID_EVENT_WAIT_LIST",
		InvalidEvent:                       "INVALID_EVENT",
		InvalidGLObject:                    "INVALID_GL_OBJECT",
		InvalidCompilerOptions:             "INVALID_COMPILER_OPTIONS",
		InvalidLinkerOptions:               "INVALID_LINKER_OPTIONS",
		InvalidDevicePartitionCount:        "INVALID_DEVICE_PARTITION_COUNT",
		InvalidPipeSize:                    "INVALID_PIPE_SIZE",
		InvalidDeviceQueue:                 "INVALID_DEVICE_QUEUE",
		InvalidSpecID:                      "INVALID_SPEC_ID",
		MaxSizeRestrictionExceeded:         "MAX_SIZE_RESTRICTION_EXCEEDED",
	}
	maps.Copy(names, ordinary)
	return text.Enum[Code]{Kind: "error code", Names: names}
}()

// Error returns the code's name in OpenCL, or its number if it has none here.
func (c Code) Error() string {
	if !codes.Valid(c) {
		return fmt.Sprintf("OpenCL error %d", int32(c))
	}
	return "CL_" + codes.String(c)
}

// Ordinary reports whether c is one of this package's constants, which image calls return in the normal course.
func Ordinary(c Code) bool { return ordinary[c] != "" }

// Named reports whether c has a name that Parse reads.
func Named(c Code) bool { return codes.Valid(c) }

// Parse reads the name or number of a code.
func Parse(s string) (Code, error) { return codes.Parse(s) }

// Errorf returns an error that gives the reason in words, then the code, and wraps the code.
func Errorf(c Code, format string, args ...any) error {
	return &refusal{fmt.Sprintf(format, args...), c}
}

type refusal struct {
	reason string
	code   Code
}

func (r *refusal) Error() string { return r.reason + " (" + r.code.Error() + ")" }
func (r *refusal) Unwrap() error { return r.code }

// Reason returns an error's words, without the code if it is one of [Errorf].
func Reason(err error) string {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.reason
	}
	return err.Error()
}

// Replace gives an error of [Errorf] the code to, if it has the code from.
func Replace(err error, from, to Code) error {
	if r, ok := errors.AsType[*refusal](err); ok && r.code == from {
		return &refusal{r.reason, to}
	}
	return err
}

// Of returns the code that err wraps, or Success if it wraps none.
func Of(err error) Code {
	c, _ := errors.AsType[Code](err)
	return c
}
