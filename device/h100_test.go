package device_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

// The lists are those that clGetSupportedImageFormats gave on the GPU.
func TestTheH100ListsWhatItsDriverDoes(t *testing.T) {
	const (
		floats   = "FLOAT HALF_FLOAT UNORM_INT8 UNORM_INT16 SNORM_INT16"
		integers = " SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32"
	)
	var common []string
	for orders, types := range map[string]string{
		"R A RG RA RGBA": floats + integers, "INTENSITY LUMINANCE": floats, "BGRA ARGB": "UNORM_INT8 SIGNED_INT8 UNSIGNED_INT8 SNORM_INT8 SNORM_INT16",
	} {
		for order := range strings.FieldsSeq(orders) {
			for channelType := range strings.FieldsSeq(types) {
				common = append(common, order+"/"+channelType)
			}
		}
	}
	const srgb, depth = "sRGBA/UNORM_INT8", " DEPTH/FLOAT DEPTH/UNORM_INT16"
	dev := device.New(device.WithProfile(device.H100()))
	for imageType, readOnly := range map[image.Type]string{
		image.Type1D: srgb, image.Type1DBuffer: "", image.Type1DArray: srgb, image.Type2D: srgb + depth, image.Type2DArray: srgb + depth, image.Type3D: srgb,
	} {
		for flags, want := range map[device.Flags][]string{
			device.ReadOnly: slices.Concat(common, strings.Fields(readOnly)), device.WriteOnly: common, device.ReadWrite: common, device.KernelReadAndWrite: nil,
		} {
			listed, err := dev.SupportedFormats(flags, imageType)
			var got []string
			for _, f := range listed {
				got = append(got, f.String())
			}
			slices.Sort(got)
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), got); err != nil || diff != "" {
				t.Errorf("%v, %v: %v\n%s", imageType, flags, err, diff)
			}
		}
	}
}

func TestChoicesFollowAProfilesName(t *testing.T) {
	p, err := device.LookupProfile(" Minimum, Weight-Bits = 6,weight-rounding=truncate,cube-ties=XYZ,read-denormals=flush," +
		"write-denormals=flush,half-denormals=flush,half-rounding=toward-zero")
	reads := sampler.Arithmetic{WeightBits: 6, TruncateWeights: true, FlushDenormals: true, CubeTies: sampler.PreferX}
	writes := formats.Arithmetic{HalfTowardZero: true, FlushHalfDenormals: true, FlushFloatDenormals: true}
	if err != nil || p.Reads != reads || p.Writes != writes || p.Limits != device.Minimum().Limits {
		t.Errorf("got %+v, %+v and %+v: %v", p.Reads, p.Writes, p.Limits, err)
	}
	p, err = device.LookupProfile("weight-bits=8,cube-ties=zyx")
	if err != nil || p.Name != "reference,cube-ties=zyx,weight-bits=8" {
		t.Errorf("choices alone give %q: %v", p.Name, err)
	}
	for name, phrase := range map[string]string{
		"reference,":                  `unknown choice ""`,
		"reference,weights=8":         "the choices are cube-ties,",
		"weight-bits=eight":           "neither a number nor float",
		"weight-bits=24":              "24 weight bits",
		"weight-bits=8,weight-bits=9": "twice",
		"weight-rounding=truncate":    "without a number of weight-bits",
		"reference,half-rounding":     "neither nearest nor toward-zero",
		"nvidia-h100,weight-bits=9":   "takes no choices",
		"h100,weight-bits=9":          "the profiles are",
	} {
		if _, err := device.LookupProfile(name); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q: got %v, want an error with %q", name, err, phrase)
		}
	}
}

func FuzzLookupProfile(f *testing.F) {
	f.Add("minimum,weight-bits=8, cube-ties=xyz")
	f.Add("NVIDIA-H100")
	f.Fuzz(func(t *testing.T, name string) {
		p, err := device.LookupProfile(name)
		if err != nil {
			return
		}
		if again, err := device.LookupProfile(p.Name); err != nil || again.Name != p.Name || again.Reads != p.Reads || again.Writes != p.Writes {
			t.Errorf("%q is named %q, which gives %q: %v", name, p.Name, again.Name, err)
		}
	})
}
