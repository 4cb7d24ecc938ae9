package device

import "github.com/climage/climage/internal/base/clerr"

// Code is an OpenCL error code: an int32 that is an error itself, and prints as OpenCL's name.
// [errors.As] finds it in any refusal, those of packages formats, image and sampler included.
type Code = clerr.Code

// The codes of refusals, with OpenCL's numbers.
const (
	ErrMemObjectAllocationFailure   Code = clerr.MemObjectAllocationFailure   // −4
	ErrMemCopyOverlap               Code = clerr.MemCopyOverlap               // −8
	ErrImageFormatMismatch          Code = clerr.ImageFormatMismatch          // −9
	ErrImageFormatNotSupported      Code = clerr.ImageFormatNotSupported      // −10
	ErrInvalidValue                 Code = clerr.InvalidValue                 // −30
	ErrInvalidContext               Code = clerr.InvalidContext               // −34
	ErrInvalidHostPtr               Code = clerr.InvalidHostPtr               // −37
	ErrInvalidMemObject             Code = clerr.InvalidMemObject             // −38
	ErrInvalidImageFormatDescriptor Code = clerr.InvalidImageFormatDescriptor // −39
	ErrInvalidImageSize             Code = clerr.InvalidImageSize             // −40
	ErrInvalidSampler               Code = clerr.InvalidSampler               // −41
	ErrInvalidKernel                Code = clerr.InvalidKernel                // −48
	ErrInvalidWorkDimension         Code = clerr.InvalidWorkDimension         // −53
	ErrInvalidGlobalOffset          Code = clerr.InvalidGlobalOffset          // −56
	ErrInvalidOperation             Code = clerr.InvalidOperation             // −59
	ErrInvalidBufferSize            Code = clerr.InvalidBufferSize            // −61
	ErrInvalidMipLevel              Code = clerr.InvalidMipLevel              // −62
	ErrInvalidGlobalWorkSize        Code = clerr.InvalidGlobalWorkSize        // −63
	ErrInvalidImageDescriptor       Code = clerr.InvalidImageDescriptor       // −65
)
