package judge_test

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/testkit/casetest"
)

func encoded[T uint8 | uint16 | uint32 | float32](values ...T) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return base64.StdEncoding.EncodeToString(data)
}

// picture writes an image's keys. shape is its type and extents, and format ORDER/TYPE.
func picture(shape, format, data string) string {
	order, channelType, _ := strings.Cut(format, "/")
	return fmt.Sprintf(`"image":{%s,"order":%q,"channel_type":%q,"data":%q}`, shape, order, channelType, data)
}

func line(texels ...float32) string {
	return picture(fmt.Sprintf(`"type":"1d","width":%d`, len(texels)), "R/FLOAT", encoded(texels...))
}

func through(normalized bool, addressing, filter string) string {
	return fmt.Sprintf(`"sampler":{"normalized":%t,"addressing":%q,"filter":%q}`, normalized, addressing, filter)
}

const onePixel = `"type":"1d","width":1`

var (
	nearest    = through(false, "CLAMP", "NEAREST")
	linear     = through(false, "CLAMP_TO_EDGE", "LINEAR")
	normalized = through(true, "CLAMP_TO_EDGE", "NEAREST")
	infinite   = picture(`"type":"1d","width":2`, "R/FLOAT", encoded[uint32](0, 0x7F800000))
	faces      = picture(`"type":"cube","width":1`, "R/FLOAT", encoded[float32](0, 1, 2, 3, 4, 5))
	redGreen   = picture(`"type":"1d","width":2`, "RG/FLOAT", encoded[float32](1, 0, 0, 1))
	layers     = picture(`"type":"1d_array","width":1,"array_size":4`, "R/FLOAT", encoded[float32](0, 1, 2, 3))
	levels     = picture(`"type":"1d","width":2,"mip_levels":2`, "R/FLOAT", encoded[float32](0, 0, 16))
	mipLinear  = `"sampler":{"normalized":true,"addressing":"REPEAT","filter":"NEAREST","mip_filter":"LINEAR"}`
)

func TestReads(t *testing.T) {
	for _, c := range []struct {
		image, sampler, access, result string
		want                           judge.Verdict
		rule                           string
	}{
		{line(0, 10, 20, 30), linear, `"coords":[[1.75]]`, "12.5,0,0,1", judge.Exact, ""},
		{line(0, 10, 20, 30), linear, `"coords":[[1.6]]`, "11.015625,0,0,1", judge.Permitted, "8-bit weights"},
		{line(0, 10, 20, 30), linear, `"coords":[[1.6]]`, "11.25,0,0,1", judge.OutsideTolerance, "red is off"},
		{line(0, 100), through(true, "CLAMP_TO_EDGE", "LINEAR"), `"coords":[[0.3]]`, "10.15625,0,0,1", judge.Permitted, ""},
		{line(0, 100), through(true, "CLAMP_TO_EDGE", "LINEAR"), `"coords":[[0.4]]`, "30.078125,0,0,1", judge.Permitted, ""},
		// Slack follows the taps' range, and never the result.
		{line(1000, 1000), linear, `"coords":[[1]]`, "1000.01,0,0,1", judge.OutsideTolerance, ""},
		{line(1, 2), linear, `"coords":[[1]]`, `"NaN",0,0,1`, judge.OutsideTolerance, ""},

		{line(0.25), nearest, `"coords":[[-1]]`, "0,0,0,1", judge.Exact, ""},
		{line(0.25), nearest, `"coords":[[-1]]`, "0,0,0,0", judge.Violation, "alpha is off; outside the image, CLAMP gives the border color"},
		{picture(onePixel, "Rx/FLOAT", encoded[float32](1)), nearest, `"coords":[[-1]]`, "0,0,0,1", judge.Permitted, "A2"},
		{picture(onePixel, "R/UNSIGNED_INT8", encoded[uint8](7)), nearest, `"coords":[[0]]`, "7,0,0,0", judge.Violation, "a lacking alpha as 1"},
		{picture(onePixel, "R/UNSIGNED_INT32", encoded[uint32](1<<31)), nearest, `"coords":[[0]]`, "2147483649,0,0,1", judge.Violation, ""},
		{picture(onePixel, "R/UNORM_INT8", encoded[uint8](51)), nearest, `"coords":[[0]]`, "0.20000002,0,0,1", judge.Permitted, "1.5 ulp"},
		{picture(onePixel, "R/UNORM_INT8", encoded[uint8](255)), nearest, `"coords":[[0]]`, "0.99999994,0,0,1", judge.Violation, ""},
		{picture(onePixel, "R/FLOAT", encoded[uint32](0x7FC00001)), nearest, `"coords":[[0]]`, `"NaN",0,0,1`, judge.Exact, ""},
		{line(0x1p-130), nearest, `"coords":[[0]]`, "0,0,0,1", judge.Permitted, "denormal"},

		// Only unnormalized nearest reads are exact about the texel.
		{line(1, 2), nearest, `"coords":[[0.99999994]]`, "2,0,0,1", judge.Violation, "fixes the texel"},
		{line(1, 2), normalized, `"coords":[[0.4999]]`, "2,0,0,1", judge.Permitted, ""},
		{line(1, 2), normalized, `"coords":[[0.49]]`, "2,0,0,1", judge.OutsideTolerance, ""},
		{redGreen, normalized, `"coords":[[0.5]]`, "1,0,0,1", judge.Permitted, ""},
		{redGreen, normalized, `"coords":[[0.5]]`, "1,1,0,1", judge.OutsideTolerance, ""},
		{layers, nearest, `"coords":[[0,2.5]]`, "3,0,0,1", judge.Violation, "nearest-even"},

		{faces, normalized, `"coords":[[1,1,1]]`, "4,0,0,1", judge.Exact, ""},
		{faces, normalized, `"coords":[[1,1,1]]`, "0,0,0,1", judge.Permitted, ""},
		{faces, normalized, `"coords":[[1,1,1]]`, "2,0,0,1", judge.Permitted, ""},
		{faces, normalized, `"coords":[[1,1,1]]`, "1,0,0,1", judge.OutsideTolerance, ""},
		{levels, mipLinear, `"coords":[[0.3]],"lods":[0.3]`, "5,0,0,1", judge.Permitted, ""},
		{levels, mipLinear, `"coords":[[0.3]],"lods":[0.3]`, "8,0,0,1", judge.OutsideTolerance, ""},
		{levels, mipLinear, `"coords":[[0.3]],"lods":[1]`, "15.5,0,0,1", judge.OutsideTolerance, ""},

		{picture(onePixel, "R/SIGNED_INT8", encoded[uint8](7)), linear, `"coords":[[0.5]]`, "7,0,0,1", judge.Undefined, "U2"},
		{line(1), normalized, `"int_coords":[[0]]`, "1,0,0,1", judge.Undefined, "U3"},
		{line(1), through(false, "REPEAT", "NEAREST"), `"coords":[[0]]`, "1,0,0,1", judge.Undefined, "U4"},
		{line(1, 2), through(false, "NONE", "LINEAR"), `"coords":[[1.5]]`, "2,0,0,1", judge.Exact, ""},
		{line(1, 2), through(false, "NONE", "LINEAR"), `"coords":[[1.75]]`, "2,0,0,1", judge.Undefined, "U5"},
		{line(1), nearest, `"coords":[["NaN"]]`, "1,0,0,1", judge.Undefined, "U6"},
		{faces, normalized, `"coords":[[0,0,0]]`, "4,0,0,1", judge.Undefined, "U6"},
		{infinite, linear, `"coords":[[0.5]]`, "0,0,0,1", judge.Undefined, "U7"},
		{line(1), `"sampler":null`, `"int_coords":[[1]]`, "0,0,0,1", judge.Undefined, "U8"},
		{levels, nearest, `"coords":[[0]],"lods":[0]`, "0,0,0,1", judge.Undefined, "U10"},
		{levels, nearest, `"coords":[[0]]`, "9,0,0,1", judge.Undefined, "U10"},
		{line(1), nearest, `"coords":[[3e9]]`, "0,0,0,1", judge.Undefined, "I8"},
	} {
		expectVerdict(t, fmt.Sprintf(`{"id":"x","op":"read",%s,%s,%s,"results":[[%s]]}`, c.image, c.sampler, c.access, c.result), c.want, c.rule)
	}
}

func expectVerdict(t *testing.T, text string, want judge.Verdict, rule string) {
	t.Helper()
	r := judged(t, casetest.Parse(t, text)[0], judge.Default())
	if r.Verdict != want || !strings.Contains(r.Rule, rule) {
		t.Errorf("%s\nis %s (%s), want %s (%s)", text, r.Verdict, r.Rule, want, rule)
	}
	expectGrounds(t, text, r)
}

// expectGrounds checks that a violation cites a section, and that nothing else does.
func expectGrounds(t *testing.T, what string, r judge.Result) {
	t.Helper()
	for _, s := range append(r.Failures, judge.Sample{Verdict: r.Verdict, Section: r.Section}) {
		if (s.Verdict == judge.Violation) != strings.HasPrefix(s.Section, "OpenCL ") {
			t.Errorf("%s\nis %s, and cites %q", what, s.Verdict, s.Section)
		}
	}
}

func TestWrites(t *testing.T) {
	for _, c := range []struct {
		format, value, stored string
		want                  judge.Verdict
	}{
		{"R/UNORM_INT8", "0.25", encoded[uint8](64), judge.Exact}, {"R/UNORM_INT8", "0.25", encoded[uint8](63), judge.Violation},
		{"R/UNORM_INT8", "0.5", encoded[uint8](128), judge.Exact}, {"R/UNORM_INT8", "0.5", encoded[uint8](127), judge.Permitted},
		{"R/UNORM_INT8", "2", encoded[uint8](254), judge.Violation}, {"R/UNORM_INT8", `"NaN"`, encoded[uint8](255), judge.Permitted},
		{"R/SNORM_INT8", "-2", encoded[uint8](0x80), judge.Exact}, {"R/SNORM_INT8", "-2", encoded[uint8](0x81), judge.Permitted},
		{"R/HALF_FLOAT", "0.3", encoded[uint16](0x34CD), judge.Exact}, {"R/HALF_FLOAT", "0.3", encoded[uint16](0x34CC), judge.Permitted},
		{"R/HALF_FLOAT", "0.3", encoded[uint16](0x34CE), judge.Violation}, {"R/HALF_FLOAT", "0.1", encoded[uint16](0x2E67), judge.Violation},
		{"R/HALF_FLOAT", "9.536743e-7", encoded[uint16](0x0010), judge.Exact}, {"R/HALF_FLOAT", "9.536743e-7", encoded[uint16](0), judge.Permitted},
		{"R/FLOAT", `"NaN"`, encoded[uint32](0xFFC00001), judge.Permitted}, {"R/FLOAT", `"NaN"`, encoded[uint32](0x7F800000), judge.Violation},
		{"R/SIGNED_INT8", "300", encoded[uint8](127), judge.Exact}, {"R/SIGNED_INT8", "300", encoded[uint8](44), judge.Violation},
		{"sRGBx/UNORM_INT8", "0.5", encoded[uint8](188, 0, 0, 99), judge.Exact}, {"sRGBx/UNORM_INT8", "0.5", encoded[uint8](128, 0, 0, 0), judge.Violation},
	} {
		expectVerdict(t, fmt.Sprintf(`{"id":"x","op":"write",%s,"coords":[[0]],"values":[[%s,0,0,1]],"bytes":%q}`,
			picture(onePixel, c.format, c.stored), c.value, c.stored), c.want, "")
	}
}

func TestAWriteMayChangeOnlyItsTexel(t *testing.T) {
	write := func(coords, values, after string) string {
		return fmt.Sprintf(`{"id":"x","op":"write",%s,"coords":%s,"values":%s,"bytes":%q}`,
			picture(`"type":"1d","width":2,"row_pitch":3`, "R/UNSIGNED_INT8", encoded[uint8](1, 2, 3)), coords, values, after)
	}
	expectVerdict(t, write("[[0]]", "[[9,0,0,1]]", encoded[uint8](9, 2, 0)), judge.Exact, "")
	expectVerdict(t, write("[[0]]", "[[9,0,0,1]]", encoded[uint8](9, 9, 3)), judge.Violation, "nothing wrote this texel")
	expectVerdict(t, write("[[2]]", "[[9,0,0,1]]", encoded[uint8](1, 9, 3)), judge.Undefined, "U9")
	expectVerdict(t, write("[[0],[0]]", "[[8,0,0,1],[9,0,0,1]]", encoded[uint8](8, 2, 3)), judge.Exact, "")
	expectVerdict(t, write("[[0],[0]]", "[[8,0,0,1],[9,0,0,1]]", encoded[uint8](7, 2, 3)), judge.Violation, "")
}

func TestUndefinedSamplesAreCountedApart(t *testing.T) {
	c := casetest.Parse(t, fmt.Sprintf(`{"id":"x","op":"read",%s,%s,"coords":[["NaN"],[0]],"results":[[5,5,5,5],[1,0,0,1]]}`, line(1), nearest))[0]
	if r := judged(t, c, judge.Default()); r.Verdict != judge.Exact || r.Samples != (judge.Counts{Exact: 1, Undefined: 1}) {
		t.Errorf("got %s with %+v", r.Verdict, r.Samples)
	}
}

func TestNothingCheckedIsNoPass(t *testing.T) {
	head := fmt.Sprintf(`{"id":"x","op":"read",%s,%s,`, line(1), nearest)
	expectVerdict(t, head+`"coords":[],"results":[]}`, judge.Undefined, "nothing to check")
	expectVerdict(t, head+`"coords":[[0]],"results":[[1,0,0,1]],"status":"crash","reason":"SIGSEGV"}`, judge.Crash, "SIGSEGV")
	if _, err := judge.Case(casetest.Parse(t, head+`"coords":[[0]]}`)[0], judge.Default()); !errors.Is(err, judge.ErrNoOutcome) {
		t.Errorf("a case with no results: %v", err)
	}
}
