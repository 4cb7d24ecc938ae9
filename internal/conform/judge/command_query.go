package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
)

// expectInfo gives the answers about a valid image. The reference's is the low end of each range.
// A memory object's size is the driver's to choose (I6).
func expectInfo(m *cases.Image) map[string]Range {
	layout, _ := image.NewLayout(m.Descriptor) // The case is valid.
	d, level := layout.Descriptor(), layout.Level(0)
	if !hasSlices(d.Type) {
		level.SlicePitch = 0
	}
	info := map[string]Range{}
	for key, n := range map[string]int{
		"order": int(d.Format.Order), "channel_type": int(d.Format.Type), "element_size": d.Format.ElementSize(),
		"row_pitch": level.RowPitch, "slice_pitch": level.SlicePitch,
		"width": d.Width, "height": d.Height, "depth": d.Depth, "array_size": d.ArraySize, "mip_levels": d.MipLevels,
		"samples": 0, "type": int(d.Type), "flags": int(m.Flags &^ device.KernelReadAndWrite), "offset": 0, "map_count": 0,
	} {
		info[key] = Range{float64(n), float64(n)}
	}
	if m.MipLevels == 1 {
		info["mip_levels"] = Range{0, 1}
	}
	if m.OverBuffer() {
		delete(info, "flags") // What an image inherits is not stated (A18).
	}
	// The specification's element size is in dispute for Rx and RGx (A1), and absent for RAW (A13).
	if pixels, _ := layout.Codec().Group(); pixels > 1 || d.Format.Order == formats.Rx || d.Format.Order == formats.RGx {
		delete(info, "element_size")
		delete(info, "row_pitch")
		delete(info, "slice_pitch")
	}
	return info
}

var infoRules = map[string]string{
	"element_size": "the element size follows from the format",
	"row_pitch":    "the row pitch is the one given, or else width × element size",
	"slice_pitch":  "the slice pitch is 0 in 1D and 2D images, and otherwise the one given or the tight one",
	"height":       "an extent is the one given, and 0 where the type lacks it",
	"depth":        "an extent is the one given, and 0 where the type lacks it",
	"array_size":   "an extent is the one given, and 0 where the type lacks it",
	"offset":       "only a sub-buffer has an offset",
	"map_count":    "nothing has mapped the image",
}

func (e *Expectation) checkInfo(r *Result, c *cases.Case) {
	for _, key := range cases.InfoKeys() {
		got, answered := c.Info[key]
		want, fixed := e.Info[key]
		if !answered || !fixed {
			continue
		}
		sample := Sample{
			Index: -1, Verdict: Violation, What: fmt.Sprintf("%s of %v", key, c.Image.Descriptor),
			Got: fmt.Sprint(got), Allowed: fmt.Sprint(int64(want.Lo)), Rule: cmp.Or(infoRules[key], "the answer is what was given at creation"),
		}
		switch {
		case want.miss(float64(got)) == 0:
			sample.Verdict = Exact
		case key == "flags" && onlyAdds(device.Flags(got), device.Flags(want.Lo)):
			sample.Verdict, sample.Rule = Permitted, "a runner adds the flags that it needs to create the image"
		}
		r.add(-1, sample.Verdict, func() Sample { return sample })
	}
	if r.Verdict == "" {
		*r = undefinedCall("I6: the specification fixes none of the case's answers")
	}
}

// onlyAdds reports whether got is the given flags, with a kernel access or a way to pass data where they had none.
func onlyAdds(got, given device.Flags) bool {
	for _, group := range []device.Flags{cases.KernelAccess, cases.HostData} {
		if given&group == 0 {
			given |= got & group
		}
	}
	return got == given && badFlags(got) == ""
}

// version is an OpenCL version's major number, and its profile.
type version struct {
	major    int
	embedded bool
}

func parseVersion(s string) (v version, err error) {
	number, profile, _ := strings.Cut(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(s)), "OPENCL "), " ")
	profile = strings.TrimSuffix(strings.TrimSpace(profile), "_PROFILE")
	var minor int
	if _, err := fmt.Sscanf(number, "%d.%d", &v.major, &minor); err != nil || v.major < 1 || !slices.Contains([]string{"", "FULL", "EMBEDDED"}, profile) {
		return v, fmt.Errorf(`version: %s is not an OpenCL version and profile, such as "3.0 FULL_PROFILE"`, text.Quote(s))
	}
	v.embedded = profile == "EMBEDDED"
	return v, nil
}

func (e *Expectation) expectFormats(c *cases.Case) error {
	v, err := parseVersion(c.Version)
	if err != nil {
		return err
	}
	t, flags := c.Image.Type, c.Image.Flags
	if why := badFlags(flags &^ device.KernelReadAndWrite); why != "" {
		e.refuse(why, clerr.InvalidValue)
	}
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
	for _, f := range e.Formats {
		verdict := Violation
		if slices.Contains(c.Formats, f) {
			verdict = Exact
		}
		r.add(-1, verdict, func() Sample {
			return Sample{
				Index: -1, Verdict: verdict, What: describeCall(c), Got: fmt.Sprintf("%s without %v", text.Count(len(c.Formats), "format"), f),
				Allowed: "any list with it", Rule: fmt.Sprintf("OpenCL %s requires %v for this use", c.Version, f),
			}
		})
	}
}
