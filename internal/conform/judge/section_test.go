package judge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/testkit/casetest"
)

// header opens a recording of a device.
func header(version, profile, extensions string) string {
	return fmt.Sprintf(`{"climage_cases":1,"version":"OpenCL %s vendor","profile":"%s_PROFILE","extensions":%q}`, version, profile, extensions)
}

var (
	full12     = header("1.2", "FULL", "")
	full20     = header("2.0", "FULL", "")
	full30     = header("3.0", "FULL", "")
	embedded12 = header("1.2", "EMBEDDED", "")
	embedded30 = header("3.0", "EMBEDDED", "")
)

func fetch(format, data, result string, keys ...string) string {
	return commandCase("read", append(keys, picture(onePixel, format, data), `"int_coords":[[0]],"results":[[`+result+`]]`)...)
}

func TestOnlyAnOlderFillIsHeldToTheRulesOfAWrite(t *testing.T) {
	fill := func(format, color, stored string) string {
		return commandCase("fill", picture(onePixel, format, encoded[uint8](9)), firstTexel, `"color":[`+color+`,0,0,1],"bytes":"`+stored+`"`)
	}
	truncated, wrapped := fill("R/UNORM_INT8", "0.25", encoded[uint8](63)), fill("R/UNSIGNED_INT8", "300", encoded[uint8](44))
	expectVerdicts(t, []commandRow{
		{full12 + truncated, judge.Violation, "within 0.6"},
		{full12 + wrapped, judge.Violation, "saturated"},
		{full30 + truncated, judge.OutsideTolerance, "A19"},
		{full30 + wrapped, judge.OutsideTolerance, "A19"},
		{truncated, judge.OutsideTolerance, "does not state the device's version"},
		// No conversion at all gives these.
		{full30 + fill("R/UNORM_INT8", "0.25", encoded[uint8](200)), judge.Violation, ""},
		{full30 + fill("R/UNSIGNED_INT8", "30", encoded[uint8](31)), judge.Violation, ""},
	})
}

func TestConversionBoundsFollowTheProfileAndTheType(t *testing.T) {
	// 51/255 is 0.2. In units of 2⁻²⁶ that is 13421772.8, so these are 1.8 and 2.2 ulp off.
	near, far := fetch("R/UNORM_INT8", encoded[uint8](51), "0.19999997,0,0,1"), fetch("R/UNORM_INT8", encoded[uint8](51), "0.20000003,0,0,1")
	filtered := commandCase("read", line(1, 3), linear, `"coords":[[1]],"results":[[1,0,0,1]]`)
	expectVerdicts(t, []commandRow{
		{full30 + near, judge.Violation, "1.5 ulp"},
		{embedded30 + near, judge.Permitted, "2 ulp"},
		{embedded30 + far, judge.Violation, "2 ulp"},
		{near, judge.OutsideTolerance, "does not state the device's profile"},
		{far, judge.Violation, ""},
		{full30 + fetch("RGB/UNORM_SHORT_565", encoded[uint16](0x8000), "0.5,0,0,1"), judge.OutsideTolerance, "no bound on converting"},
		{full30 + fetch("RGB/UNORM_SHORT_555", encoded[uint16](0x4000), "0.5,0,0,1"), judge.OutsideTolerance, "no bound on converting"},
		{full30 + fetch("RGB/UNORM_SHORT_565", encoded[uint16](0), "0,0,0,0"), judge.Violation, "alpha is off"},
		{embedded12 + filtered, judge.Undefined, "need not filter"},
		{embedded30 + filtered, judge.OutsideTolerance, ""},
	})
}

func TestAnErrorIsDemandedOnlyInTheVersionsThatListIt(t *testing.T) {
	slicePitch := commandCase("host_write", padded, firstTexel, `"host":{"slice_pitch":16,`+bytesKey("data", 0)+`}`, success)
	create := func(keys string, more ...string) string {
		return commandCase("create", append(more, `"image":{"type":"2d","height":1,"order":"R","channel_type":"UNORM_INT8",`+keys+`}`, success)...)
	}
	const badPitch = `"width":2,"row_pitch":1,"flags":["COPY_HOST_PTR"],"data":"AAAA"`
	expectVerdicts(t, []commandRow{
		{full30 + slicePitch, judge.Violation, "slice pitch must be 0"},
		{full12 + slicePitch, judge.Permitted, "3.0.8"},
		{slicePitch, judge.OutsideTolerance, "does not state the device's version"},
		{full12 + create(badPitch), judge.Violation, "must be refused"},
		{full30 + create(badPitch), judge.Permitted, "3.0.19"},
		{full30 + create(badPitch, `"expect":["CL_INVALID_IMAGE_DESCRIPTOR"]`), judge.OutsideTolerance, "3.0.19"},
		{full30 + create(`"width":0`), judge.Violation, "must be refused"},
	})
}

func TestTheRowPitchOfABufferImage(t *testing.T) {
	query := commandCase("query", picture(`"type":"1d_buffer","width":2`, "R/UNORM_INT8", encoded[uint8](0, 0)), `"info":{"row_pitch":0}`)
	expectVerdicts(t, []commandRow{{full30 + query, judge.Violation, "row pitch"}, {full12 + query, judge.OutsideTolerance, "3.0.11"}})
	if r := judged(t, casetest.Parse(t, full30+query)[0], tolerance(t, "cts")); r.Verdict != judge.Permitted {
		t.Errorf("under the Khronos rule it is %s: %s", r.Verdict, r.Rule)
	}
}

func TestImagesOverImagesAreOptionalInOpenCL3(t *testing.T) {
	const view = `"image":{"type":"2d","width":1,"height":1,"order":"sRGBA","channel_type":"UNORM_INT8","parent_order":"RGBA"}`
	refused := returned("CL_INVALID_OPERATION")
	for _, text := range []string{
		commandCase("create", view, refused, `"expect":["CL_SUCCESS"]`),
		commandCase("kernel_query", view, refused),
		commandCase("query", view, refused, `"reason":"clCreateImage returned CL_INVALID_OPERATION"`),
	} {
		expectVerdicts(t, []commandRow{
			{full12 + text, judge.Skipped, "images over images"},
			{full20 + text, judge.Violation, ""},
			{full30 + text, judge.Skipped, "images over images"},
			{header("3.0", "FULL", "cl_khr_fp64 cl_khr_image2d_from_buffer") + text, judge.Violation, ""},
		})
	}
}

func TestHalfBuiltInsAndKernelQueries(t *testing.T) {
	const half = `"half":true`
	write := func(stored uint8) string {
		return commandCase("write", half, picture(onePixel, "R/UNORM_INT8", encoded[uint8](0)), `"coords":[[0]],"values":[[0.25,0,0,1]]`, bytesKey("bytes", stored))
	}
	// Halves near 0.2 lie 2⁻¹³ apart.
	expectVerdicts(t, []commandRow{
		{fetch("R/UNORM_INT8", encoded[uint8](51), "0.199951171875,0,0,1", half), judge.Exact, ""},
		{fetch("R/UNORM_INT8", encoded[uint8](51), "0.2000732421875,0,0,1", half), judge.Permitted, "ulp of a half"},
		{fetch("R/UNORM_INT8", encoded[uint8](51), "0.2003173828125,0,0,1", half), judge.Violation, "ulp of a half"},
		{fetch("R/UNORM_INT8", encoded[uint8](255), "0.99951171875,0,0,1", half), judge.Violation, ""},
		{fetch("R/HALF_FLOAT", encoded[uint16](0x3C00), "1.0009765625,0,0,1", half), judge.Violation, ""},
		{fetch("R/FLOAT", encoded[float32](1), "1,0,0,1", half), judge.Undefined, "U1"},
		{write(64), judge.Exact, ""}, {write(63), judge.Violation, ""},
		{commandCase("kernel_query", padded, `"info":{"width":2,"dim_y":2,"order":4272}`), judge.Exact, ""},
		{commandCase("kernel_query", padded, `"info":{"width":3}`), judge.Violation, ""},
	})
}

func TestWhatOpenCLDoesNotGovernIsNoViolation(t *testing.T) {
	wrong := fetch("R/UNSIGNED_INT8", encoded[uint8](7), "8,0,0,1")
	expectVerdicts(t, []commandRow{
		{full30 + wrong, judge.Violation, ""},
		{`{"climage_cases":1,"api":"CUDA"}` + wrong, judge.OutsideTolerance, "does not bind a CUDA device"},
		{full30 + commandCase("read", faces, `"int_coords":[[0,0,1]],"results":[[7,0,0,1]]`), judge.OutsideTolerance, "no cube images"},
		{full30 + commandCase("read", line(1), `"int_coords":[[0]]`, returned("CL_OUT_OF_RESOURCES")), judge.OutsideTolerance, "run out"},
	})
}

func TestAViolationCitesItsSection(t *testing.T) {
	for text, title := range map[string]string{
		commandCase("read", line(1), nearest, `"coords":[[-1]],"results":[[0,0,0,0]]`):   "Determining the Border Color or Value",
		commandCase("read", layers, nearest, `"coords":[[0,2.5]],"results":[[3,0,0,1]]`): "Selecting an Image From an Image Array",
		fetch("R/UNSIGNED_INT8", encoded[uint8](7), "7,0,0,0"):                           "Mapping Image Channels",
		fetch("R/UNORM_INT8", encoded[uint8](255), "0.99999994,0,0,1"):                   "Converting Normalized Integer Channel Data Types to Floating",
		commandCase("fill", padded, quarter, pastTheEdge, success):                       "Filling Image Objects",
		commandCase("map_read", padded, rightColumn, bytesKey("host_bytes", 2, 5)):       "Mapping Image Objects",
		commandCase("query", padded, `"info":{"map_count":1}`):                           "Memory Object Queries",
	} {
		if r := judged(t, casetest.Parse(t, full30+text)[0], judge.Default()); !strings.Contains(r.Section, `"`+title) {
			t.Errorf("%s\ncites %q, want %q", text, r.Section, title)
		}
	}
}
