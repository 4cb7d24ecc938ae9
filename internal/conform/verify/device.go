package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/suite"
	"github.com/climage/climage/internal/driver"
)

// Reference is the selector of the reference device. A colon and a profile's name may follow it.
const Reference = "reference"

// Target is an open device.
type Target struct {
	cases.Runner
	// flags pick the device again on a command line.
	flags []string
	// driver is nil for the reference.
	driver *driver.Device
}

// Open opens the device that a selector picks: "opencl:TEXT", "cuda:TEXT", "reference" or "reference:PROFILE".
func Open(ctx context.Context, selector string, o driver.Options) (*Target, error) {
	api, rest, _ := strings.Cut(selector, ":")
	switch strings.ToLower(strings.TrimSpace(api)) {
	case Reference:
		return openReference(strings.TrimSpace(rest), o)
	case driver.OpenCL, driver.CUDA:
	default:
		return nil, fmt.Errorf("device %s is none of opencl:NAME, cuda:NAME, reference and reference:PROFILE; climage devices lists those installed",
			text.Quote(selector))
	}
	opened, err := driver.Open(ctx, selector, o)
	if err != nil {
		return nil, err
	}
	t := &Target{Runner: opened, driver: opened, flags: []string{"--device", selector}}
	for _, icd := range o.ICDs {
		t.flags = append(t.flags, "--icd", icd)
	}
	return t, nil
}

func openReference(profile string, o driver.Options) (*Target, error) {
	if len(o.ICDs) > 0 {
		return nil, errors.New("an OpenCL driver is named, and the reference device does not use one")
	}
	p, err := device.LookupProfile(cmp.Or(profile, device.Reference().Name))
	if err != nil {
		return nil, err
	}
	return &Target{Runner: model.New(p), flags: []string{"--device", strings.TrimSuffix(Reference+":"+profile, ":")}}, nil
}

// Close ends a real driver's process.
func (t *Target) Close() {
	if t.driver != nil {
		t.driver.Close()
	}
}

// Source describes the device, with the commands that rerun a case of the given suite on it.
func (t *Target) Source(o suite.Options, k Criteria) report.Source {
	d := t.Device()
	source := report.Source{Device: strings.TrimPrefix(d.Platform+": "+d.Name, ": "), Driver: d.Driver, Standard: d.Standard().String()}
	flags := slices.Clone(t.flags)
	if o.Seed != suite.DefaultSeed {
		flags = append(flags, "--seed", fmt.Sprint(o.Seed))
	}
	if d.API == driver.OpenCL {
		source.Repro = k.Repro(flags...)
	}
	if o.Thorough {
		flags = append(flags, "--depth", suite.DepthThorough)
	}
	source.Rerun = slices.Concat([]string{"climage", "conform"}, flags, k.Flags())
	return source
}
