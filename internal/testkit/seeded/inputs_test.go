package seeded

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/conform/suite"
	"github.com/climage/climage/internal/testkit/casetest"
	"github.com/climage/climage/internal/testkit/drivertest"
)

var reference = model.New(device.Reference())

// usual reports whether real drivers offer the format.
func usual(f formats.Format) bool {
	orders := []formats.Order{
		formats.R, formats.A, formats.RG, formats.RGBA, formats.BGRA, formats.ARGB, formats.Luminance, formats.SRGBA, formats.SBGRA,
	}
	return slices.Contains(orders, f.Order) && f.Type <= formats.Float
}

// suiteCases returns the default suite of a device with the usual formats.
func suiteCases(t *testing.T) []*cases.Case {
	d := reference.Device()
	all := d.Formats
	d.Formats = map[device.Use][]formats.Format{}
	for use, list := range all {
		d.Formats[use] = slices.DeleteFunc(slices.Clone(list), func(f formats.Format) bool { return !usual(f) })
	}
	plan, err := suite.New(d, suite.Options{Seed: suite.DefaultSeed})
	if err != nil {
		t.Fatal(err)
	}
	var list []*cases.Case
	for _, spec := range plan.Specs {
		list = append(list, spec.Case())
	}
	return list
}

func randomCases(*testing.T) []*cases.Case {
	source, maker, rng := casetest.NewSource(*seed), drivertest.NewMaker(), rand.New(rand.NewPCG(*seed, 0))
	source.Formats = slices.DeleteFunc(formats.All(), func(f formats.Format) bool { return !usual(f) })
	var list []*cases.Case
	for range 4000 {
		list = append(list, source.Read(48))
	}
	for range 1000 {
		list = append(list, source.Write(32))
	}
	for range 100 {
		types := []image.Type{image.Type1D, image.Type1DArray, image.Type2D, image.Type2DArray, image.Type3D}
		d := image.Descriptor{
			Type: types[rng.IntN(len(types))], Format: source.Formats[rng.IntN(len(source.Formats))],
			Width: 3 + rng.IntN(9), Height: 3 + rng.IntN(5), Depth: 3 + rng.IntN(3), ArraySize: 3 + rng.IntN(3),
		}
		if d.Type.Axes() > 1 {
			d.RowPitch = (d.Width + rng.IntN(4)) * d.Format.ElementSize()
		}
		if d.Type.Coords() == 3 {
			d.SlicePitch = d.RowPitch * (d.Height + rng.IntN(3))
		}
		list = append(list, maker.Commands(maker.ImageOf(d))...)
	}
	for i, c := range list {
		c.ID = fmt.Sprint(c.ID, "/", i)
	}
	return list
}

// recordedCases returns the inputs that real drivers were recorded on.
func recordedCases(t *testing.T) []*cases.Case {
	var list []*cases.Case
	for _, name := range []string{"khronos-reference", "intel-cpu-2026.2", "h100-opencl", "h100-cuda-cube"} {
		for _, c := range casetest.Recording(t, name) {
			c.ID, c.Outcome = name+":"+c.ID, cases.Outcome{}
			list = append(list, c)
		}
	}
	return list
}
