// Package model runs cases on the reference device, under any profile.
package model

import (
	"context"
	"errors"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
)

// Runner is a [cases.Runner] that is safe for concurrent use.
type Runner struct {
	profile device.Profile
	device  *device.Device
	// described is this device, and reference the one that has everything.
	described, reference cases.Device
}

// New returns a runner for a profile.
func New(p device.Profile) *Runner {
	return &Runner{
		profile: p, described: describe(p), reference: describe(device.Reference()),
		// The judge finds what is undefined in a case. Padded maps hold this runner to a mapping's pitches.
		device: device.New(device.WithProfile(p), device.WithoutSanitizer(), device.WithPaddedMaps()),
	}
}

func describe(p device.Profile) cases.Device {
	has := func(extension string) bool { return slices.Contains(p.Extensions, extension) }
	return cases.Device{
		API: "reference", Platform: "climage", Name: p.Name, Driver: "climage", Version: "OpenCL 3.0 climage", Profile: "FULL_PROFILE",
		Extensions: p.Extensions, Formats: p.Formats, Limits: p.Limits,
		Mipmaps: has(device.ExtMipmaps), MipWrites: has(device.ExtMipWrites),
		FromBuffer: has(device.Ext2DFromBuffer) || has(device.ExtImageFromBuffer),
	}
}

// Device reports the profile.
func (r *Runner) Device() cases.Device { return r.described }

// Run runs one case. It is skipped if the profile lacks what it needs.
func (r *Runner) Run(ctx context.Context, c *cases.Case) (cases.Outcome, error) {
	if err := errors.Join(ctx.Err(), c.Validate()); err != nil {
		return cases.Outcome{}, err
	}
	if c.Op.IsKernel() {
		if reason := r.lacks(c); reason != "" {
			return cases.Outcome{Status: cases.Skipped, Reason: reason}, nil
		}
		return Kernel(c, r.profile.Reads, r.profile.Writes)
	}
	outcome, err := r.command(ctx, c)
	if reason, ok := errors.AsType[cases.Unsupported](err); ok {
		return cases.Outcome{Status: cases.Skipped, Reason: string(reason)}, nil
	}
	code := clerr.Of(err)
	if err != nil && code == clerr.Success {
		return cases.Outcome{}, err
	}
	if err != nil {
		outcome = cases.Outcome{}
	}
	if c.Op != cases.OpKernelQuery || err != nil {
		outcome.Error = &code
	}
	return outcome, nil
}

// lacks says what keeps the profile from running a read or a write, or returns "". What not even
// the reference device lists, such as an image past its limits, is evaluated all the same. So is
// what a real GPU was measured to do, though its OpenCL driver does not list it.
func (r *Runner) lacks(c *cases.Case) string {
	access := device.ReadOnly
	if c.Op == cases.OpWrite {
		access = device.WriteOnly
	}
	if c.Half && !slices.Contains(r.profile.Extensions, device.ExtHalf) {
		return "no " + device.ExtHalf
	}
	if r.reference.Lacks(c.Image.Descriptor, access) != "" {
		return ""
	}
	if known, err := KnownExact(c, r.profile.Reads, r.profile.Writes); err == nil && c.Accesses() > 0 && known(0) {
		return ""
	}
	if c.Op == cases.OpWrite && c.Image.MipLevels > 1 && !r.described.MipWrites {
		return "no writes to mip levels"
	}
	return r.described.Lacks(c.Image.Descriptor, access)
}
