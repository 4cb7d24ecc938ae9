package conformance_test

import (
	"testing"

	"github.com/climage/climage/conformance"
)

// Each case becomes a subtest, such as TestDriver/read/2d/RGBA/FLOAT/norm-repeat-linear.
func ExampleSuite_Run() {
	testDriver := func(t *testing.T) {
		conformance.Suite{
			Device:   "opencl:pocl",
			Patterns: []string{"read/2d/*", "write/2d/*"},
			Baseline: "testdata/pocl.baseline.json",
		}.Run(t)
	}
	_ = testDriver // In a test file this is func TestDriver(t *testing.T).
}
