package judge

import (
	"fmt"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
)

// version is an OpenCL version's major number, and its profile.
type version struct {
	major    int
	embedded bool
}

func parseVersion(s string) (version, error) {
	stated, ok := cases.ParseStandard(s)
	if !ok {
		return version{}, fmt.Errorf(`version: %s is not an OpenCL version and profile, such as "3.0 FULL_PROFILE"`, text.Quote(s))
	}
	return version{stated.Version / 10, stated.Profile == cases.EmbeddedProfile}, nil
}

func (e *Expectation) expectFormats(c *cases.Case) error {
	v, err := parseVersion(c.Version)
	if err != nil {
		return err
	}
	t, flags := c.Image.Type, c.Image.Flags
	e.checkFlags(flags &^ device.KernelReadAndWrite)
	if flags&device.KernelReadAndWrite != 0 && v.major < 2 || flags&device.Immutable != 0 {
		e.excuse("the device does not know the flag", clerr.InvalidValue)
	}
	e.Formats = v.required(t, flags)
	if e.Formats == nil || t.IsCube() {
		e.Undefined = fmt.Sprintf("OpenCL %s requires no formats for this use", c.Version)
	}
	return nil
}

// required lists the formats that a device must have, if it has the use at all.
func (v version) required(t image.Type, flags device.Flags) (list []formats.Format) {
	add := func(types []formats.ChannelType, orders ...formats.Order) {
		for _, order := range orders {
			for _, channelType := range types {
				list = append(list, formats.Format{Order: order, Type: channelType})
			}
		}
	}
	// Each of the specification's tables takes a longer start of this list.
	types := []formats.ChannelType{
		formats.UnormInt8, formats.SignedInt8, formats.SignedInt16, formats.SignedInt32, formats.UnsignedInt8, formats.UnsignedInt16,
		formats.UnsignedInt32, formats.HalfFloat, formats.Float, formats.UnormInt16, formats.SnormInt8, formats.SnormInt16,
	}
	switch both := flags&device.KernelReadAndWrite != 0; {
	case both && (v.embedded || v.major < 2):
	case both:
		add(types[:9], formats.R, formats.RGBA)
	case v.embedded:
		add(types[:10], formats.RGBA)
	case v.major != 2:
		add(types[:10], formats.RGBA)
		add(types[:1], formats.BGRA)
	default:
		add(types, formats.R, formats.RG, formats.RGBA)
		add(types[:1], formats.BGRA)
		if t == image.Type2D || t == image.Type2DArray {
			add(types[8:10], formats.Depth)
		}
		if flags&device.ReadOnly != 0 && t != image.Type1DBuffer {
			add(types[:1], formats.SRGBA)
		}
	}
	return list
}

// optional reports whether a device may lack the use, and so list nothing for it.
func (v version) optional(t image.Type, flags device.Flags) bool {
	writes := flags&(device.ReadOnly|device.Immutable) == 0
	if v.embedded {
		return t == image.Type3D || t == image.Type2DArray && writes
	}
	return v.major != 2 && (flags&device.KernelReadAndWrite != 0 || t == image.Type3D && writes)
}

func (e *Expectation) checkFormats(r *Result, c *cases.Case) {
	v, _ := parseVersion(c.Version) // Expect has read it.
	if len(c.Formats) == 0 && v.optional(c.Image.Type, c.Image.Flags) {
		*r = Result{Verdict: Skipped, Rule: "the device lists no formats for this use, which is optional"}
		return
	}
	section := sectionMinimumList
	if v.embedded {
		section = sectionEmbedded
	}
	for _, f := range e.Formats {
		verdict := Violation
		if slices.Contains(c.Formats, f) {
			verdict = Exact
		}
		r.add(-1, verdict, func() Sample {
			return Sample{
				Index: -1, Verdict: verdict, What: describeCall(c), Got: fmt.Sprintf("%s without %v", text.Count(len(c.Formats), "format"), f),
				Allowed: "any list with it", Rule: fmt.Sprintf("OpenCL %s requires %v for this use", c.Version, f), Section: section,
			}
		})
	}
}
