package cases

import (
	"context"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
)

// Runner runs cases on one device.
type Runner interface {
	Device() Device
	// Run leaves c alone. A missing feature, a crash and a hang are outcomes; an error means that
	// the run cannot go on.
	Run(ctx context.Context, c *Case) (Outcome, error)
}

// Device is what a device reports of itself, and so what a suite may ask of it.
type Device struct {
	// API is "opencl", "cuda" or "reference".
	API                    string
	Platform, Name, Driver string
	// Version is the device's own, such as "OpenCL 3.0 CUDA". Profile is "FULL_PROFILE" or
	// "EMBEDDED_PROFILE".
	Version, Profile string
	Extensions       []string
	Limits           device.Limits
	// Formats lists what the device supports for each use. An image type that it lacks has none.
	// A list may hold vendors' formats, which are not legal here.
	Formats map[device.Use][]formats.Format
	// Mipmaps and MipWrites report reads and writes of mip levels, and FromBuffer 2D images over buffers.
	Mipmaps, MipWrites, FromBuffer bool
}
