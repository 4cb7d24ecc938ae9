package model_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/testkit/casetest"
	"github.com/climage/climage/sampler"
)

// upload returns nil for what the device does not create so simply.
func upload(dev *device.Device, m *cases.Image) *device.Image {
	if m.MipLevels < 2 {
		img, _ := dev.CreateImage(device.UseHostPtr, m.Descriptor, m.Data)
		return img
	}
	img, err := dev.CreateImage(0, m.Descriptor, nil)
	layout, _ := image.NewLayout(m.Descriptor)
	for level := 0; err == nil && level < m.MipLevels; level++ {
		err = dev.WriteImage(img, img.Region(level), 0, 0, m.Data[layout.Level(level).Offset:])
	}
	return img
}

// readOnDevice does a case's first read with the built-in that a kernel would use.
func readOnDevice(it *device.Item, img *device.Image, c *cases.Case) formats.Color {
	switch c.Image.Format.Class() {
	case formats.ClassInt:
		return formats.IntColor(overload(c, img, it.ReadI, it.ReadLevelI, it.ReadGradI))
	case formats.ClassUint:
		return overload(c, img, it.ReadUI, it.ReadLevelUI, it.ReadGradUI)
	}
	return formats.FloatColor(overload(c, img, it.ReadF, it.ReadLevelF, it.ReadGradF))
}

func overload[T any](c *cases.Case, img *device.Image,
	plain func(*device.Image, sampler.Sampler, sampler.Coord) T,
	level func(*device.Image, sampler.Sampler, sampler.Coord, float32) T,
	gradients func(_ *device.Image, _ sampler.Sampler, _, _, _ sampler.Coord) T,
) T {
	switch {
	case c.LODs != nil:
		return level(img, *c.Sampler, c.Coords[0], c.LODs[0])
	case c.Gradients != nil:
		return gradients(img, *c.Sampler, c.Coords[0], c.Gradients[0][0], c.Gradients[0][1])
	}
	return plain(img, *c.Sampler, c.Coords[0])
}

// The judge decides what is undefined with code of its own, so it checks the sanitizer.
func TestKernelsAgreeWithTheModelAndTheSanitizerWithTheJudge(t *testing.T) {
	source, found := casetest.NewSource(11), map[device.Rule]int{}
	source.Wild = true
	gpu := device.Reference()
	gpu.Reads = sampler.H100()
	var devices []*device.Device
	for _, p := range []device.Profile{device.Reference(), gpu} {
		devices = append(devices, device.New(device.WithProfile(p), device.WithoutRules(device.RuleUnsupported)))
	}
	for i := range 6000 {
		dev, c := devices[i%2], source.Read(1)
		img := upload(dev, &c.Image)
		if img == nil {
			continue
		}
		var got formats.Color
		err := dev.Run(t.Context(), device.Range(1), func(it *device.Item) { got = readOnDevice(it, img, c) })
		want, _ := model.Kernel(c, []sampler.Arithmetic{{}, gpu.Reads}[i%2], formats.Arithmetic{})
		if got != want.Results[0] {
			t.Fatalf("%s: the kernel reads %x, and the model %x", c.ID, got, want.Results[0])
		}

		c.Outcome = reference(t, c)
		verdict, _ := judge.Case(c, judge.Default())
		report, _ := errors.AsType[*device.Report](err)
		switch {
		case report != nil && verdict.Verdict != judge.Undefined:
			t.Errorf("%s (%v, %v): the judge says %s, but %v", c.ID, c.Image.Descriptor, c.Sampler, verdict.Verdict, err)
		case report != nil:
			found[report.Findings[0].Rule]++
		case strings.HasPrefix(verdict.Rule, "U6"):
			t.Errorf("%s: the sanitizer misses %s", c.ID, verdict.Rule)
		}
	}
	for _, rule := range []device.Rule{device.RuleAddressNone, device.RuleNonFiniteCoord, device.RuleNonFiniteTexel} {
		if found[rule] == 0 {
			t.Errorf("no case broke %v", rule)
		}
	}
}

func TestCommandsAndTheirLimits(t *testing.T) {
	const (
		rg   = `"image":{"type":"2d","order":"RG","channel_type":"UNSIGNED_INT8","width":1,"height":2,"row_pitch":4,"data":"AQIDBAUGBwg="}`
		fill = `{"id":"c","op":"fill",` + rg + `,"color":[300,7,0,0],"region":[1,1,1],"origin":`
	)
	run := func(p device.Profile, text string) (cases.Outcome, error) {
		return model.New(p).Run(t.Context(), casetest.Parse(t, text)[0])
	}
	if o, err := run(device.Reference(), fill+`[0,1,0]}`); err != nil || *o.Error != clerr.Success || !slices.Equal(o.Bytes, []byte{1, 2, 3, 4, 255, 7, 7, 8}) {
		t.Errorf("a fill gives %+v, %v", o, err)
	}
	if o, err := run(device.Reference(), fill+`[0,2,0]}`); err != nil || *o.Error != clerr.InvalidValue || o.Bytes != nil {
		t.Errorf("a fill past the edge gives %+v, %v", o, err)
	}
	for _, text := range []string{fill + `[0,0,0]}`, `{"id":"c","op":"read",` + rg + `,"int_coords":[[0,0]]}`} {
		if o, err := run(device.Minimum(), text); err != nil || o.Status != cases.Skipped || !strings.Contains(o.Reason, "RG/UNSIGNED_INT8") {
			t.Errorf("a format that the profile lacks gives %+v, %v", o, err)
		}
	}
	short := `{"id":"c","op":"map_write",` + rg + `,"origin":[0,0,0],"region":[1,2,1],"host":{"data":"AQID"}}`
	if _, err := run(device.Reference(), short); err == nil || !strings.Contains(err.Error(), "has 3 bytes, but the mapped region takes 4") {
		t.Errorf("too little data gives %v", err)
	}
}

func TestTheReferenceEvaluatesEveryFormatAndType(t *testing.T) {
	runner, source := model.New(device.Reference()), casetest.NewSource(2)
	for _, f := range formats.All() {
		source.Formats = []formats.Format{f}
		for range 8 {
			for _, c := range []*cases.Case{source.Read(1), source.Write(1)} {
				if o, err := runner.Run(t.Context(), c); err != nil || o.Results == nil && o.Bytes == nil {
					t.Fatalf("%s of %v: %v %s", c.Op, c.Image.Descriptor, err, o.Reason)
				}
			}
		}
	}
}
