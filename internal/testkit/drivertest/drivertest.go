// Package drivertest gives tests a real OpenCL driver, sound or with planted faults.
package drivertest

import (
	"context"
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/climage/climage/internal/driver"
)

// Missing skips a test that lacks a driver or a tool. In CI, which installs them, it fails the test.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	// Installed drivers are 64-bit, and a 32-bit test cannot load them.
	if os.Getenv("CI") == "true" && runtime.GOARCH != "386" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

var listing = sync.OnceValues(func() (driver.Listing, error) {
	return driver.List(context.Background(), driver.Options{})
})

// Info returns a registered OpenCL device that has images. It is PoCL's if there is one, as in CI.
func Info(t testing.TB) driver.Info {
	t.Helper()
	found, err := listing()
	var best driver.Info
	for _, d := range found.Devices {
		if d.OpenCL != nil && d.OpenCL.Images && (best.OpenCL == nil || IsPoCL(d)) {
			best = d
		}
	}
	if best.OpenCL == nil {
		Missing(t, "no OpenCL device has images: %v %q", err, found.Problems)
	}
	return best
}

// IsPoCL reports whether a device is one of PoCL's.
func IsPoCL(d driver.Info) bool { return strings.HasPrefix(d.Platform, "Portable Computing") }

// Open opens the device of Info until the test ends.
func Open(t testing.TB) *driver.Device {
	t.Helper()
	d, err := driver.OpenInfo(t.Context(), Info(t), driver.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.Close)
	return d
}

// Compile builds a C source against the OpenCL loader, with warnings as errors, and returns the file made.
func Compile(t testing.TB, source []byte, flags ...string) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("these compiler flags are Linux's")
	}
	output := filepath.Join(t.TempDir(), "built")
	compile := func(source string, flags ...string) ([]byte, error) {
		args := append([]string{"-std=c99", "-Wall", "-Wextra", "-Werror", "-o", output, "-x", "c", "-"}, flags...)
		cc := exec.CommandContext(t.Context(), "cc", append(args, "-Wl,--no-as-needed", "-lOpenCL")...)
		cc.Stdin = strings.NewReader(source)
		return cc.CombinedOutput()
	}
	log, err := compile(string(source), flags...)
	if err == nil {
		return output
	}
	if _, probe := compile("#include <CL/cl.h>\nint main(void) { return 0; }\n"); probe != nil {
		Missing(t, "no C compiler with OpenCL's headers: %v", probe)
	}
	t.Fatalf("cc: %v\n%s", err, log)
	return ""
}

// The widths of image at which the driver of Faulty misbehaves.
const (
	WidthCrash   = 901 // prints "planted fault", then SIGSEGV
	WidthHang    = 902 // first writes its process id to the file that $HUNG_PID_FILE names, if any
	WidthGarble  = 903 // writes junk to the parent
	WidthPoison  = 904 // succeeds, and the next image's creation aborts
	WidthRefused = 905 // CL_INVALID_IMAGE_SIZE
)

// The formats at which it misbehaves whatever the width, for the suite's sake.
const (
	FormatKill   = "ARGB/SNORM_INT8"
	FormatGarble = "ARGB/UNORM_INT8"
	FormatHang   = "ARGB/SIGNED_INT8"
)

//go:embed testdata/faulty.c
var faulty []byte

// Faulty returns a library for Options.ICDs: the registered drivers, behind a clCreateImage with planted faults.
// The selector of Info works with it.
func Faulty(t testing.TB) string {
	t.Helper()
	Info(t)
	return Compile(t, faulty, "-shared", "-fPIC", "-ldl")
}
