package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
)

// answer notes the reference's answers, and allows each alone.
func (e *Expectation) answer(answers map[string]int64) {
	e.answers, e.Info = answers, map[string]Range{}
	for key, n := range answers {
		e.Info[key] = Range{float64(n), float64(n)}
	}
}

// expectInfo gives the host's answers about a valid image. A memory object's size is the driver's to choose (I6).
func (e *Expectation) expectInfo(m *cases.Image, tolerance Tolerance) {
	layout, _ := image.NewLayout(m.Descriptor) // The case is valid.
	d, level := layout.Descriptor(), layout.Level(0)
	if !hasSlices(d.Type) {
		level.SlicePitch = 0
	}
	e.answer(map[string]int64{
		"order": int64(d.Format.Order), "channel_type": int64(d.Format.Type), "element_size": int64(d.Format.ElementSize()),
		"row_pitch": int64(level.RowPitch), "slice_pitch": int64(level.SlicePitch),
		"width": int64(d.Width), "height": int64(d.Height), "depth": int64(d.Depth), "array_size": int64(d.ArraySize),
		"mip_levels": int64(d.MipLevels), "samples": 0, "type": int64(d.Type), "flags": int64(m.Flags &^ device.KernelReadAndWrite),
		"offset": 0, "map_count": 0,
	})
	if m.MipLevels == 1 {
		e.Info["mip_levels"] = Range{0, 1}
	}
	if 0 < e.standard.Version && e.standard.Version < 30 {
		for _, key := range pitchKeys {
			e.Info[key] = oldPitches(key, d)
		}
	}
	if tolerance.cts && d.Type == image.Type1DBuffer {
		e.Info["row_pitch"] = Range{0, math.Inf(1)}
	}
	if m.OverBuffer() || m.ParentOrder != 0 {
		delete(e.Info, "flags") // What an image inherits is not stated (A18).
	}
	// The specification's element size is in dispute for Rx and RGx (A1), and absent for RAW (A13).
	if pixels, _ := layout.Codec().Group(); pixels > 1 || d.Format.Order == formats.Rx || d.Format.Order == formats.RGx {
		delete(e.Info, "element_size")
		delete(e.Info, "row_pitch")
		delete(e.Info, "slice_pitch")
	}
}

var (
	pitchKeys  = []string{"row_pitch", "slice_pitch"}
	memoryKeys = []string{"type", "flags", "offset", "map_count"}
)

// oldPitches returns what a pitch could be before revision 3.0.11 gave its formula: any with room for the texels.
func oldPitches(key string, d image.Descriptor) Range {
	row := float64(d.Width) * float64(d.Format.ElementSize())
	switch {
	case key == "row_pitch":
		return Range{row, math.Inf(1)}
	case hasSlices(d.Type):
		return Range{row * float64(max(d.Height, 1)), math.Inf(1)}
	}
	return Range{}
}

// expectKernelInfo gives the answers of those get_image_* built-ins that the image's type has.
func (e *Expectation) expectKernelInfo(m *cases.Image) {
	answers := map[string]int64{"order": int64(m.Format.Order), "channel_type": int64(m.Format.Type), "width": int64(m.Width)}
	if m.Type.Axes() >= 2 {
		answers["height"], answers["dim_x"], answers["dim_y"] = int64(m.Height), int64(m.Width), int64(m.Height)
	}
	if m.Type == image.Type3D {
		answers["depth"], answers["dim_z"], answers["dim_w"] = int64(m.Depth), int64(m.Depth), 0
	}
	if m.Type.IsArray() {
		answers["array_size"] = int64(m.ArraySize)
	}
	if m.MipLevels > 1 {
		answers["mip_levels"] = int64(m.MipLevels)
	}
	e.answer(answers)
}

var infoRules = map[string]string{
	"element_size": "the element size follows from the format",
	"row_pitch":    "the row pitch is the one given, or else width × element size",
	"slice_pitch":  "the slice pitch is 0 in 1D and 2D images, and otherwise the one given or the tight one",
	"height":       "an extent is the one given, and 0 where the type lacks it",
	"depth":        "an extent is the one given, and 0 where the type lacks it",
	"array_size":   "an extent is the one given, and 0 where the type lacks it",
	"dim_w":        "the last component of get_image_dim is 0",
	"offset":       "only a sub-buffer has an offset",
	"map_count":    "nothing has mapped the image",
}

func (e *Expectation) checkInfo(r *Result, c *cases.Case) {
	for _, key := range c.Op.InfoKeys() {
		got, answered := c.Info[key]
		if _, fixed := e.Info[key]; answered && fixed {
			sample := e.judgeAnswer(c, key, got)
			r.Relaxed = r.Relaxed || sample.Verdict == Permitted && slices.Contains(pitchKeys, key)
			r.addSample(sample)
		}
	}
	if r.Verdict == "" {
		*r = undefinedCall("I6: the specification fixes none of the case's answers")
	}
}

func (e *Expectation) judgeAnswer(c *cases.Case, key string, got int64) Sample {
	want, isPitch := e.answers[key], slices.Contains(pitchKeys, key)
	s := Sample{
		Verdict: Violation, What: fmt.Sprintf("%s of %v", key, c.Image.Descriptor),
		Got: fmt.Sprint(got), Allowed: fmt.Sprint(want), Rule: cmp.Or(infoRules[key], "the answer is what was given at creation"),
	}
	switch allowed := e.Info[key].miss(float64(got)) == 0; {
	case got == want, allowed && !isPitch:
		s.Verdict = Exact
	case allowed && oldPitches(key, c.Image.Descriptor).miss(float64(got)) == 0 && e.standard.Version < 30:
		s.Verdict, s.Rule = Permitted, "a pitch has a formula only since revision 3.0.11"
	case allowed:
		s.Verdict, s.Rule = Permitted, "the Khronos tests exempt the row pitch of a 1D buffer image"
	case key == "flags" && onlyAdds(device.Flags(got), device.Flags(want)):
		s.Verdict, s.Rule = Permitted, "a runner adds the flags that it needs to create the image"
	case c.Op == cases.OpKernelQuery:
		s.Section = sectionKernelQuery
	case slices.Contains(memoryKeys, key):
		s.Section = sectionMemoryInfo
	case isPitch:
		e.citePitch(&s, key, got, c.Image.Descriptor)
	default:
		s.Section = sectionImageInfo
	}
	return s
}

// citePitch finds the ground for calling a pitch wrong. One too small for the texels was wrong in every revision,
// unless the image has no second row for it to reach.
func (e *Expectation) citePitch(s *Sample, key string, got int64, d image.Descriptor) {
	const since = "that formula came with revision 3.0.11"
	oneRow := key == "row_pitch" && d.Type.Axes() == 1
	switch version := e.standard.Version; {
	case oldPitches(key, d).miss(float64(got)) != 0 && !oneRow:
		s.Section = sectionImageInfo
	case version >= 30:
		s.Section = sectionPitchInfo
	case version == 0:
		s.withdraw(since + notStated + "version")
	default:
		s.withdraw(since)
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
