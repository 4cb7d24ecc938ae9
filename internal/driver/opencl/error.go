package opencl

import "github.com/climage/climage/internal/base/clerr"

// status is what an OpenCL call returns.
type status = clerr.Code

const (
	success                 = clerr.Success
	platformNotFound status = -1001
)

// A CallError is a call that did not succeed.
type CallError struct {
	Call   string
	Code   clerr.Code
	Detail string // such as the compiler's log
}

func (e *CallError) Error() string {
	text := e.Call + " returned " + e.Code.Error()
	if e.Detail != "" {
		text += ": " + e.Detail
	}
	return text
}

func (e *CallError) Unwrap() error { return e.Code }

// Spoils reports whether the context may be unfit for use now. GPU drivers answer a kernel's fault with one of
// these codes, or with an unusual one, and then fail every later call.
func (e *CallError) Spoils() bool {
	switch e.Code {
	case clerr.MemObjectAllocationFailure, clerr.OutOfResources, clerr.OutOfHostMemory,
		clerr.InvalidContext, clerr.InvalidCommandQueue:
		return true
	}
	return !clerr.Ordinary(e.Code)
}

// failed returns nil for success, and otherwise a *CallError.
func failed(call string, code status) error {
	if code == success {
		return nil
	}
	return &CallError{Call: call, Code: code}
}
