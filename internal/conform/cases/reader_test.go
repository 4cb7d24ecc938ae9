package cases_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/testkit/casetest"
	"github.com/climage/climage/sampler"
)

const ramp = `{"id":"ramp","op":"read","image":{"type":"1d","order":"R","channel_type":"UNORM_INT8","width":2,"data":"AP8="},` +
	`"sampler":{"normalized":false,"addressing":"CLAMP_TO_EDGE","filter":"LINEAR"},"coords":[[1.25]],"results":[[0.75,0,0,1]]}`

var ignoreLines = cmpopts.IgnoreFields(cases.Case{}, "Line")

func readAll(in io.Reader, limit int) (cases.Header, []*cases.Case, error) {
	r, err := cases.NewReader(in, "f", limit)
	if err != nil {
		return cases.Header{}, nil, err
	}
	var all []*cases.Case
	for c, err := range r.All() {
		if err != nil {
			return r.Header, all, err
		}
		all = append(all, c)
	}
	return r.Header, all, nil
}

func writeAll(t testing.TB, h cases.Header, all []*cases.Case, compress bool) []byte {
	t.Helper()
	var b bytes.Buffer
	w := cases.NewWriter(&b, h, compress)
	for _, c := range all {
		if err := w.Write(c); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func everyKey(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/v1/every-key.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestVersion1OpensWhole(t *testing.T) {
	later, err := os.ReadFile("testdata/v1/later-keys.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[cases.Op]bool{}
	for _, stored := range [][]byte{everyKey(t), later} {
		h, all, err := readAll(iotest.OneByteReader(bytes.NewReader(stored)), 0)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(stored), string(writeAll(t, h, all, false))); diff != "" {
			t.Errorf("written again (-stored +written):\n%s", diff)
		}
		for _, c := range all {
			seen[c.Op] = true
		}
	}
	if len(seen) != len(cases.Ops()) {
		t.Errorf("the files have %d of the %d ops", len(seen), len(cases.Ops()))
	}
}

func TestRandomCasesSurviveAFile(t *testing.T) {
	source := casetest.NewSource(1)
	source.Wild = true
	var want []*cases.Case
	for range 200 {
		want = append(want, source.Read(5), source.Write(5))
	}
	_, got, err := readAll(bytes.NewReader(writeAll(t, cases.Header{}, want, true)), 0)
	defaults := cmp.Transformer("defaults", sampler.Sampler.String)
	if diff := cmp.Diff(want, got, ignoreLines, cmpopts.EquateNaNs(), defaults); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := []*cases.Case{{
		ID: "ramp", Op: cases.OpRead,
		Image: cases.Image{
			Descriptor: image.Descriptor{Type: image.Type1D, Format: formats.Format{Order: formats.R, Type: formats.UnormInt8}, Width: 2},
			Data:       []byte{0, 255},
		},
		Sampler: &sampler.Sampler{Addressing: sampler.ClampToEdge, Filter: sampler.Linear},
		Coords:  []sampler.Coord{{1.25}},
		Outcome: cases.Outcome{Results: []formats.Color{formats.FloatColor([4]float32{0.75, 0, 0, 1})}},
	}}
	var indented bytes.Buffer
	if err := json.Indent(&indented, []byte(`[{"climage_cases":1,"run":{"n":[1]}},`+ramp+"]"), "", "\t"); err != nil {
		t.Fatal(err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ramp + "\r\n")
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(ramp) }
	for name, text := range map[string]string{
		"plain":            ramp,
		"byte order mark":  "\uFEFF" + ramp + "\n\n",
		"UTF-16":           wide,
		"an indented list": strings.ReplaceAll(indented.String(), "\n", "\r\n"),
		"prefixed names":   replaced(`"R"`, `"cl_r"`, "UNORM_INT8", "Cl_Unorm_Int8", "CLAMP_TO_EDGE", "CLK_ADDRESS_CLAMP_TO_EDGE", "LINEAR", "CL_FILTER_LINEAR", "1d", "1D"),
		"numbers":          replaced(`"R"`, "4272", `"UNORM_INT8"`, `"0x10D2"`, "false", "0", `"width":2`, `"width":2.0`, "1.25", "125e-2"),
		"loose base64":     replaced("AP8=", `AP\n8`),
		"nulls":            replaced(`"width":2`, `"width":2,"row_pitch":null`, `"coords"`, `"bytes":null,"coords"`),
	} {
		_, got, err := readAll(strings.NewReader(text), 0)
		if diff := cmp.Diff(want, got, ignoreLines); diff != "" || err != nil {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}

	python := casetest.Parse(t, replaced("0.75,0,0,1", "NaN,Infinity,-Infinity,-0.0", "ramp", "NaN Infinity"))[0]
	if got := python.Results[0]; got != (formats.Color{0x7FC00000, 0x7F800000, 0xFF800000, 0x80000000}) || python.ID != "NaN Infinity" {
		t.Errorf("Python's words in %q read as %#x", python.ID, got)
	}
}

func TestBadInputNamesTheLineTheCaseAndTheNumbers(t *testing.T) {
	for _, c := range [][3]string{
		{"AP8=", "AA==", "data has 1 byte, but 1d R/UNORM_INT8 2 takes 2"},
		{"AP8=", "A!8=", "base64"},
		{`"R","channel_type":"UNORM_INT8"`, `"RGBA","channel_type":"UNORM_SHORT_565"`, "goes only with RGB and RGBx"},
		{`"width":2`, `"width":2,"row_pitch":1`, "row pitch 1 is less than width 2"},
		{`"1d"`, `"3d","height":1073741824,"depth":1073741824,"row_pitch":1073741824`, "overflows"},
		{`"width":2`, `"width":1e30`, "1e30"},
		{`"width":2`, `"width":2.5`, "a whole number"},
		{`"width":2`, `"width":2,"width":2`, `"width" appears twice`},
		{`"filter"`, `"filtre"`, `unknown key "filtre"; the nearest known key is "filter"`},
		{`"results"`, `"bytes"`, "a read case has no such key"},
		{`"LINEAR"`, `"LINAER"`, "the nearest is LINEAR"},
		{`"normalized":false,`, "", `"normalized" is missing`},
		{"[1.25]", "[1.25,0]", "a list of 2, but a read of this image type takes 1"},
		{"[1.25]", "[1.25],[2]", "results is a list of 1, but coords is a list of 2"},
		{"0.75", "null", "expected a value"},
		{"0.75", "1e39", "fits a float32"},
		{"0.75,", "0.75,,", "not valid JSON"},
		{"0,1]]}", "0,", "cut short"},
		{"[1.25]", strings.Repeat("[", 100), "nest deeper than the limit of 64"},
	} {
		text := strings.Replace(ramp, "ramp", "first", 1) + "\n\n" + strings.Replace(ramp, c[0], c[1], 1)
		_, got, err := readAll(strings.NewReader(text), 0)
		if message := fmt.Sprint(err); len(got) != 1 || !strings.HasPrefix(message, `f: line 3: case "ramp": `) || !strings.Contains(message, c[2]) {
			t.Errorf("with %s: %d cases and %v, want %q", c[1], len(got), err, c[2])
		}
	}
}

func TestBadFiles(t *testing.T) {
	const header = `{"climage_cases":1,"counted":true}` + "\n"
	for text, want := range map[string]string{
		ramp + "\n" + ramp:                                     "used on line 1 too",
		`{"climage_cases":2}`:                                  "version 2, and this climage reads up to version 1",
		ramp + header:                                          "must be the first object",
		header + ramp + `{"climage_end":2}`:                    "should hold 2 cases, but it holds 1",
		header + `{"climage_end":0}` + ramp:                    `follows "climage_end"`,
		header + ramp + `{"climage_end":1,"interrupted":true}`: "interrupted after 1 case",
		"\x89PNG\r\n":                                          "expected a JSON object",
		"[" + ramp:                                             "cut short",
	} {
		if _, _, err := readAll(strings.NewReader(text), 0); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestARecordingCutAnywhereIsAnError(t *testing.T) {
	all := casetest.Parse(t, ramp+strings.Replace(ramp, "ramp", "other", 1))
	for _, compress := range []bool{false, true} {
		whole := writeAll(t, cases.Header{}, all, compress)
		if !compress {
			whole = bytes.TrimSpace(whole)
		}
		for n := 1; n < len(whole); n++ {
			if _, _, err := readAll(bytes.NewReader(whole[:n]), 0); err == nil {
				t.Errorf("gzip %t: %d of %d bytes were taken for the whole", compress, n, len(whole))
			}
		}
	}
}

// endless repeats one byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestLimitsHoldBeforeAllocating(t *testing.T) {
	const limit = 1 << 20
	for name, in := range map[string]io.Reader{
		"an endless string": io.MultiReader(strings.NewReader(`{"id":"`), endless('a')),
		"a large image of zeros": strings.NewReader(
			`{"id":"w","op":"write","image":{"type":"2d","order":"R","channel_type":"FLOAT","width":16384,"height":16384},"coords":[],"values":[]}`),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := readAll(in, limit)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, cases.ErrTooLarge) || allocated > 8*limit {
			t.Errorf("%s: %v, after allocating %d bytes", name, err, allocated)
		}
	}
}

func TestEndlessSpaceIsRefused(t *testing.T) {
	if _, _, err := readAll(endless(' '), 0); !strings.Contains(fmt.Sprint(err), "limit of 16777216 bytes of space") {
		t.Errorf("got %v", err)
	}
}

func FuzzReader(f *testing.F) {
	for line := range bytes.Lines(everyKey(f)) {
		f.Add(line)
	}
	f.Add(writeAll(f, cases.Header{}, casetest.Parse(f, ramp), true))
	f.Fuzz(func(t *testing.T, data []byte) {
		h, all, _ := readAll(bytes.NewReader(data), 1<<16)
		once := writeAll(t, h, all, false)
		h, again, err := readAll(bytes.NewReader(once), 0)
		if err != nil || !bytes.Equal(once, writeAll(t, h, again, false)) {
			t.Errorf("what was read does not survive a file: %v\n%s", err, once)
		}
	})
}
