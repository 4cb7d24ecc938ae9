// Package inventory describes the installed devices, for people and as JSON.
package inventory

import (
	"context"
	"slices"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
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
	Selector        string   `json:"selector"`
	API             string   `json:"api"`
	Platform        string   `json:"platform,omitempty"`
	PlatformVersion string   `json:"platform_version,omitempty"`
	Name            string   `json:"name"`
	Vendor          string   `json:"vendor,omitempty"`
	Kind            string   `json:"kind,omitempty"`
	Library         string   `json:"library,omitempty"`
	Driver          string   `json:"driver"`
	Version         string   `json:"version"`
	CVersion        string   `json:"c_version,omitempty"`
	Profile         string   `json:"profile,omitempty"`
	Extensions      []string `json:"extensions"`
	Limits          Limits   `json:"limits"`
	Mipmaps         bool     `json:"mipmaps"`
	MipWrites       bool     `json:"mip_writes"`
	FromBuffer      bool     `json:"from_buffer"`
	Formats         []List   `json:"formats"`
	// Problem says why the device could not be opened. It then lists no formats.
	Problem string `json:"problem,omitempty"`
}

// Limits is cases.Limits with its keys.
type Limits struct {
	Width2D        int `json:"width_2d"`
	Height2D       int `json:"height_2d"`
	Width3D        int `json:"width_3d"`
	Height3D       int `json:"height_3d"`
	Depth3D        int `json:"depth_3d"`
	BufferWidth    int `json:"buffer_width"`
	ArraySize      int `json:"array_size"`
	PitchAlignment int `json:"pitch_alignment"`
	BaseAlignment  int `json:"base_alignment"`
}

// A List is the formats of one image type for one access.
type List struct {
	Type    string   `json:"type"`
	Access  string   `json:"access"`
	Formats []string `json:"formats"`
}

var accesses = []cases.Flags{cases.ReadOnly, cases.WriteOnly, cases.ReadWrite, cases.KernelReadAndWrite}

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
		Limits: Limits(from.Limits), Mipmaps: from.Mipmaps, MipWrites: from.MipWrites, FromBuffer: from.FromBuffer,
		Formats: []List{},
	}
	if cl := info.OpenCL; cl != nil {
		d.PlatformVersion, d.Vendor, d.Kind, d.CVersion = cl.PlatformVersion, cl.Vendor, cl.Kind, cl.CVersion
	}
	for _, t := range image.Types() {
		for _, access := range accesses {
			if listed := from.Formats[cases.Use{Type: t, Access: access}]; len(listed) > 0 {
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
