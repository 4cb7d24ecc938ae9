package cases

import (
	"context"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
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
	// Alignments holds the answers of a device with ExtRequirements, which replace Limits.PitchAlignment.
	Alignments map[FormatUse]Alignment
}

// FormatUse is a format with an image type and an access.
type FormatUse struct {
	device.Use
	Format formats.Format
}

// Alignment is what the pitches of an image over a buffer must be multiples of, in bytes.
type Alignment struct{ Row, Slice int }

// Alignment returns what an image over a buffer needs, for a legal format and one kernel access.
func (d *Device) Alignment(t image.Type, f formats.Format, access device.Flags) Alignment {
	a := d.Alignments[FormatUse{device.Use{Type: t, Access: access}, f}]
	if a.Row == 0 {
		a.Row = max(d.Limits.PitchAlignment, 1) * f.ElementSize()
	}
	a.Slice = max(a.Slice, 1)
	return a
}
