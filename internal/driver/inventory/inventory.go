// Package inventory describes the installed devices, for people and as JSON.
package inventory

import (
	"context"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/driver"
)

// Version is that of the JSON form.
const Version = 1

// An Inventory is the devices that were found, and the reasons why others were not.
type Inventory struct {
	Version  int      `json:"climage_devices"`
	Devices  []Device `json:"devices"`
	Problems []string `json:"problems"`
}

// A Device is what one device says of itself.
type Device struct {
	Selector        string         `json:"selector"`
	API             string         `json:"api"`
	Platform        string         `json:"platform,omitempty"`
	PlatformVersion string         `json:"platform_version,omitempty"`
	Name            string         `json:"name"`
	Vendor          string         `json:"vendor,omitempty"`
	Kind            string         `json:"kind,omitempty"`
	Library         string         `json:"library,omitempty"`
	Driver          string         `json:"driver"`
	Version         string         `json:"version"`
	CVersion        string         `json:"c_version,omitempty"`
	Profile         string         `json:"profile,omitempty"`
	Extensions      []string       `json:"extensions"`
	Limits          device.Limits  `json:"-"`
	LimitsByKey     map[string]int `json:"limits"`
	Mipmaps         bool           `json:"mipmaps"`
	MipWrites       bool           `json:"mip_writes"`
	FromBuffer      bool           `json:"from_buffer"`
	Formats         []List         `json:"formats"`
	// Problem says why the device could not be opened. It then lists no formats.
	Problem string `json:"problem,omitempty"`
}

// limitsByKey gives the limits under their keys in the JSON form.
func limitsByKey(l device.Limits) map[string]int {
	return map[string]int{
		"width_2d": l.Width2D, "height_2d": l.Height2D,
		"width_3d": l.Width3D, "height_3d": l.Height3D, "depth_3d": l.Depth3D,
		"buffer_width": l.BufferWidth, "array_size": l.ArraySize,
		"pitch_alignment": l.PitchAlignment, "base_alignment": l.BaseAlignment,
	}
}

// A List is the formats of one image type for one access.
type List struct {
	Type    string   `json:"type"`
	Access  string   `json:"access"`
	Formats []string `json:"formats"`
}

var accesses = []device.Flags{device.ReadOnly, device.WriteOnly, device.ReadWrite, device.KernelReadAndWrite}

// Take lists every device or, if the selector is not empty, the one that it picks.
func Take(ctx context.Context, selector string, o driver.Options) (*Inventory, error) {
	all := &Inventory{Version: Version, Devices: []Device{}, Problems: []string{}}
	if selector != "" {
		d, err := driver.Open(ctx, selector, o)
		if err != nil {
			return nil, err
		}
		defer d.Close()
		all.Devices = append(all.Devices, describe(d.Info()))
		return all, nil
	}
	found, err := driver.List(ctx, o)
	if err != nil {
		return nil, err
	}
	all.Problems = append(all.Problems, found.Problems...)
	for _, info := range found.Devices {
		all.Devices = append(all.Devices, visit(ctx, info, o))
	}
	return all, ctx.Err()
}

// visit opens a device, since only a context tells the formats.
func visit(ctx context.Context, info driver.Info, o driver.Options) Device {
	opened, err := driver.OpenInfo(ctx, info, o)
	if err != nil {
		d := describe(info)
		d.Problem = err.Error()
		return d
	}
	defer opened.Close()
	return describe(opened.Info())
}

func describe(info driver.Info) Device {
	from := info.Describe()
	d := Device{
		Selector: info.Selector, API: info.API, Platform: info.Platform, Name: info.Name, Library: info.Library,
		Driver: from.Driver, Version: from.Version, Profile: from.Profile, Extensions: append([]string{}, from.Extensions...),
		Limits: from.Limits, LimitsByKey: limitsByKey(from.Limits),
		Mipmaps: from.Mipmaps, MipWrites: from.MipWrites, FromBuffer: from.FromBuffer,
		Formats: []List{},
	}
	if cl := info.OpenCL; cl != nil {
		d.PlatformVersion, d.Vendor, d.Kind, d.CVersion = cl.PlatformVersion, cl.Vendor, cl.Kind, cl.CVersion
	}
	for _, t := range image.Types() {
		for _, access := range accesses {
			if listed := from.Formats[device.Use{Type: t, Access: access}]; len(listed) > 0 {
				d.Formats = append(d.Formats, List{t.Short(), access.String(), formatNames(listed)})
			}
		}
	}
	return d
}

// formatNames sorts a driver's list, and drops what it repeats.
func formatNames(listed []formats.Format) []string {
	names := make([]string, len(listed))
	for i, f := range listed {
		names[i] = f.String()
	}
	slices.Sort(names)
	return slices.Compact(names)
}
