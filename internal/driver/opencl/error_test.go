package opencl

import (
	"testing"

	"github.com/climage/climage/internal/base/clerr"
)

func TestOnlyAnOrdinaryRefusalLeavesTheContextFit(t *testing.T) {
	for code, want := range map[clerr.Code]bool{
		clerr.InvalidValue: false, clerr.ImageFormatNotSupported: false, clerr.BuildProgramFailure: false,
		clerr.OutOfResources: true, clerr.InvalidCommandQueue: true,
		-14:   true, // what clWaitForEvents returns after a kernel's fault
		-2:    true, // the device is gone
		-9999: true, // NVIDIA's own
	} {
		if got := (&CallError{Code: code}).Spoils(); got != want {
			t.Errorf("%v spoils the context: %t, want %t", code, got, want)
		}
	}
}
