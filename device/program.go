package device

import (
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc"
)

// The codes with which programs and launches are refused.
const (
	ErrOutOfResources       Code = clerr.OutOfResources       // −5
	ErrBuildProgramFailure  Code = clerr.BuildProgramFailure  // −11
	ErrInvalidBuildOptions  Code = clerr.InvalidBuildOptions  // −43
	ErrInvalidProgram       Code = clerr.InvalidProgram       // −44
	ErrInvalidKernelName    Code = clerr.InvalidKernelName    // −46
	ErrInvalidArgValue      Code = clerr.InvalidArgValue      // −50
	ErrInvalidArgSize       Code = clerr.InvalidArgSize       // −51
	ErrInvalidKernelArgs    Code = clerr.InvalidKernelArgs    // −52
	ErrInvalidWorkGroupSize Code = clerr.InvalidWorkGroupSize // −54
	ErrInvalidWorkItemSize  Code = clerr.InvalidWorkItemSize  // −55
)

// Program is a built program in OpenCL C. It is safe for concurrent use, and runs on any device
// whose profile has the same languages and extensions as that which built it.
type Program clc.Program

func (p *Program) compiled() *clc.Program { return (*clc.Program)(p) }

// Build compiles OpenCL C, with the options of clBuildProgram. Messages and findings call the source
// name, and the folder of that name is on the include path.
//
// If the source does not compile, the error is the compiler's log and matches [ErrBuildProgramFailure].
func (d *Device) Build(name, source, options string) (*Program, error) {
	if d.invalid != nil {
		return nil, d.invalid
	}
	p, err := clc.Build(clc.Source{Name: name, Text: source, Options: options}, d.profile.target())
	return (*Program)(p), err
}

// BuildFile is [Device.Build] for the source in a file.
func (d *Device) BuildFile(path, options string) (*Program, error) {
	source, err := clc.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return d.Build(path, source, options)
}

// Kernels returns the names of the program's kernels, in the order of their definitions.
func (p *Program) Kernels() []string { return p.compiled().KernelNames() }

// Log returns the compiler's warnings, or "".
func (p *Program) Log() string { return p.compiled().Log() }
