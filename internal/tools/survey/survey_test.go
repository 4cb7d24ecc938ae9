package survey_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/internal/conform/verify"
	"github.com/climage/climage/internal/testkit/casetest"
	"github.com/climage/climage/internal/tools/survey"
	"github.com/climage/climage/sampler"
)

const recording = "testdata/h100.jsonl.gz"

func requireExact(t *testing.T, recorded []*cases.Case) {
	t.Helper()
	criteria, err := verify.Exact("nvidia-h100")
	if err != nil || len(recorded) == 0 {
		t.Fatal(len(recorded), "cases:", err)
	}
	for _, c := range recorded {
		j, err := criteria.Judge(c)
		if e := j.Entry; err != nil || e.Verdict != judge.Exact || e.Samples.Undefined > 0 {
			t.Errorf("%s: %v, %s %+v", c.ID, err, e.Message(), e.Failures)
		}
	}
}

func TestTheProfileGivesTheRecordedBits(t *testing.T) { requireExact(t, casetest.File(t, recording)) }

func TestTheProfileGivesTheBitsOfOtherRecordings(t *testing.T) {
	for _, name := range []string{"h100-opencl", "h100-opencl-dense", "h100-cuda-cube"} {
		requireExact(t, casetest.Recording(t, name))
	}
}

func TestTheRecordingHoldsEachClass(t *testing.T) {
	held := map[string]bool{}
	for _, c := range casetest.File(t, recording) {
		m := c.Image
		held[fmt.Sprint(c.Op, " ", m.Format)] = true
		if c.Sampler != nil {
			s := c.Sampler.WithDefaults()
			held[fmt.Sprint(m.Type, m.Format.Type, s.Filter)] = true
			held[fmt.Sprint(m.Type, s.Addressing, s.Seamless)] = true
			held[fmt.Sprint(m.Type, c.LODs != nil, c.Gradients != nil, s.MipFilter)] = true
		}
	}
	var want []string
	for use, list := range device.H100().Formats {
		for _, f := range list {
			want = append(want, fmt.Sprint(map[bool]string{true: "read ", false: "write "}[use.Access == device.ReadOnly], f))
			if use.Type != image.Type1DBuffer && f.Class() == formats.ClassFloat {
				want = append(want, fmt.Sprint(use.Type, f.Type, sampler.Nearest), fmt.Sprint(use.Type, f.Type, sampler.Linear))
			}
		}
		if use.Type != image.Type1DBuffer {
			want = append(want, fmt.Sprint(use.Type, true, false, sampler.Linear), fmt.Sprint(use.Type, false, true, sampler.Linear),
				fmt.Sprint(use.Type, true, false, sampler.Nearest), fmt.Sprint(use.Type, false, true, sampler.Nearest))
		}
		if use.Type != image.Type1DBuffer && !use.Type.IsCube() {
			for mode := sampler.None; mode <= sampler.MirroredRepeat; mode++ {
				want = append(want, fmt.Sprint(use.Type, mode, false))
			}
		}
	}
	slices.Sort(want)
	if missing := slices.DeleteFunc(slices.Compact(want), func(class string) bool { return held[class] }); len(missing) > 0 {
		t.Errorf("the recording lacks %q", missing)
	}
}

// everything is a device with all that the H100 has through either API.
func everything() *cases.Device {
	d := model.New(device.H100()).Device()
	d.Mipmaps = true
	return &d
}

// Fills are left out, since the driver does break the specification in some.
func TestTheDefaultToleranceAdmitsTheProfile(t *testing.T) {
	profile, permitted := model.New(device.H100()), 0
	admit := func(c *cases.Case) {
		var err error
		c.Outcome, err = profile.Run(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		r, err := judge.Case(c, judge.Default())
		permitted += r.Samples.Permitted
		if err != nil || r.Verdict.Fails() {
			t.Errorf("%s (%v; %v): %v %v", c.ID, c.Image.Descriptor, c.Sampler, err, r.Failures)
		}
	}
	for seed := range uint64(4) {
		for _, kind := range survey.Kinds() {
			for c := range (survey.Plan{Seed: seed, Small: true}).Cases(kind, everything()) {
				if c.Op.IsKernel() {
					admit(c)
				}
			}
		}
	}
	source := casetest.NewSource(1)
	source.Formats, source.Wild = everything().Formats[device.Use{Type: image.Type2D, Access: device.WriteOnly}], true
	for range 1000 {
		admit(source.Read(64))
		admit(source.Write(16))
	}
	if permitted < 10000 {
		t.Errorf("only %d samples needed the tolerance", permitted)
	}
}

func TestATallyFindsOneWrongBit(t *testing.T) {
	var tally survey.Tally
	seen := map[cases.Op]bool{}
	for _, c := range casetest.File(t, recording) {
		if seen[c.Op] || c.Image.Format.Type != formats.UnormInt16 {
			continue
		}
		seen[c.Op] = true
		if c.Op == cases.OpRead {
			c.Results[0][0] ^= 1
		} else {
			c.Bytes[0] ^= 1
		}
		if wrong, err := tally.Add(c); err != nil || !slices.Equal(wrong, []int{0}) {
			t.Errorf("%s: wrong at %v, want at 0: %v", c.ID, wrong, err)
		}
	}
	var table strings.Builder
	if err := tally.WriteTable(&table); err != nil || tally.All.Wrong() != 3 || !strings.Contains(table.String(), "| fill: UNORM_INT16 | 1 | 0 % | 0 | 1 |") {
		t.Errorf("of %v, %d are wrong, want 3: %v\n%s", slices.Collect(maps.Keys(seen)), tally.All.Wrong(), err, &table)
	}
}
