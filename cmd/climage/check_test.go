package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/testkit/corpus"
)

// borderCase reads outside an R image under CLAMP, where the specification gives (0, 0, 0, 1).
func borderCase(id, outcome string) string {
	return fmt.Sprintf(`{"id":%q,"op":"read","image":{"type":"1d","order":"R","channel_type":"UNORM_INT8","width":2,"data":"AP8="},`+
		`"sampler":{"normalized":false,"addressing":"CLAMP","filter":"NEAREST"},"coords":[[1.5],[-1]]%s}`+"\n", id, outcome)
}

const (
	borderRight   = `,"results":[[1,0,0,1],[0,0,0,1]]`
	borderWrong   = `,"results":[[1,0,0,1],[0,0,0,0]]`
	borderSkipped = `,"status":"skipped","reason":"no R images"`
)

// scratch moves the test into an empty folder that holds the files, given as names and contents in turn.
func scratch(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func contentsOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func storedReport(t *testing.T, text string) *report.Stored {
	t.Helper()
	s, err := report.Read(strings.NewReader(text), "the report", report.DefaultMaxBytes)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCheckExplainsAFailure(t *testing.T) {
	scratch(t, "my run.jsonl", borderCase("good", borderRight)+borderCase("bad", borderWrong)+borderCase("bad too", borderWrong))
	climage(t, "", "check", "my run.jsonl", "--json", "r.json", "--junit", "r.xml", "--html", "r.html").expect(t, exitFindings,
		"[border-color] 2 cases: border alpha is 0 and should be 1", "(0, 0, 0, 0) from read at (-1)", "allowed  (0, 0, 0, 1)",
		"climage check 'my run.jsonl' --match bad\n", "3 cases: 1 exact, 2 violation")
	climage(t, "", "check", "my run.jsonl", "--match", "bad").expect(t, exitFindings, "1 case: 1 violation")
	climage(t, "", "check", "my run.jsonl", "--match", "g*").expect(t, exitOK, "PASS")
	climage(t, "", "check", "my run.jsonl", "-v").expect(t, exitFindings, "also     bad too")

	var plain struct {
		Cases []struct{ ID, Verdict, Cause string }
	}
	if err := json.Unmarshal([]byte(contentsOf(t, "r.json")), &plain); err != nil || fmt.Sprint(plain.Cases[:2]) != "[{good exact } {bad violation border-color}]" {
		t.Errorf("got %v, %v", plain, err)
	}
	minimal := storedReport(t, contentsOf(t, "r.json")).Groups[0].Minimal
	climage(t, string(minimal), "check", "-").expect(t, exitFindings, "1 violation; 1 sample")
	if xml := contentsOf(t, "r.xml"); !strings.Contains(xml, `tests="3" failures="2"`) {
		t.Error(xml)
	}
	if page := contentsOf(t, "r.html"); !strings.Contains(page, `<a href="#cell0">2/3</a>`) || !strings.Contains(page, "<td>border") {
		t.Error(page)
	}
}

func TestTheCommandsForAnIDLikeAFlagWork(t *testing.T) {
	scratch(t, "run", borderCase("-x", borderWrong))
	group := storedReport(t, climage(t, "", "check", "run", "--json", "-").stdout).Groups[0]
	climage(t, "", strings.Fields(group.Rerun)[1:]...).expect(t, exitFindings, "1 case: 1 violation")
	climage(t, "", strings.Fields(group.Repro)[1:]...).expect(t, exitOK, "Case: -x", "Breaks: OpenCL C")
}

func TestCheckSendsAnImageElsewhere(t *testing.T) {
	climage(t, "", "check", filepath.Join(repository, "docs", "examples", "goldens", "blur.png")).expect(t, exitTrouble, "is an image", "climage diff")
}

func TestCheckLearnsTheDevicesVersionFromARecording(t *testing.T) {
	const (
		truncated = `{"id":"a","op":"fill","image":{"type":"1d","order":"R","channel_type":"UNORM_INT8","width":1},` +
			`"origin":[0,0,0],"region":[1,1,1],"color":[0.25,0,0,1],"bytes":"Pw=="}`
		// A recording of the suite that has no version in its header opens with a list of formats, which has one.
		older = `{"climage_cases":1,"suite":"{}"}{"id":"f","op":"formats","image":{"type":"2d"},"version":"1.2 FULL_PROFILE","status":"skipped"}`
	)
	climage(t, `{"climage_cases":1,"version":"OpenCL 1.2 Mesa"}`+truncated, "check", "-").expect(t, exitFindings, "held to OpenCL 1.2", "1 violation", "Filling Image Objects")
	climage(t, `{"climage_cases":1,"version":"OpenCL 3.0"}`+truncated, "check", "-").expect(t, exitFindings, "1 outside-tolerance")
	climage(t, older+truncated, "check", "-").expect(t, exitFindings, "1 violation")
}

func TestCheckNamesTheRuleOfUndefinedSamples(t *testing.T) {
	climage(t, strings.Replace(borderCase("a", borderWrong), "[-1]", `["NaN"]`, 1), "check", "-").expect(t, exitOK,
		"1 partly undefined: U6", "2 samples, of which 1 undefined")
}

func TestARefusedKernelIsAFinding(t *testing.T) {
	climage(t, borderCase("a", `,"error":"CL_BUILD_PROGRAM_FAILURE","reason":"no such built-in"`), "check", "-").expect(t, exitFindings,
		"[error-code]", "CL_BUILD_PROGRAM_FAILURE", "no such built-in")
}

func TestCheckNeverPassesOnNothing(t *testing.T) {
	const header = `{"climage_cases":1,"counted":true}` + "\n"
	good := borderCase("good", borderRight)
	undefined := strings.Replace(good, "CLAMP", "REPEAT", 1)
	for _, row := range []struct {
		file, want string
		reported   int
	}{
		{"", "no cases", 0},
		{header + `{"climage_end":0}`, "no cases", 0},
		{borderCase("a", borderSkipped), "1 skipped", 1},
		{undefined, "1 undefined", 1},
		{good + borderCase("bare", ""), `line 2: case "bare": the case holds no results`, 1},
		{header + good, "cut short", 1},
		{borderCase("bad", borderWrong) + good[:60], "cut short", 1},
		{header + good + `{"climage_end":1,"interrupted":true}`, "interrupted", 1},
		{good + good, "must be unique", 1},
	} {
		got := climage(t, row.file, "check", "-", "--json", "-")
		got.expect(t, exitTrouble, row.want)
		if strings.Contains(got.stderr, "PASS") {
			t.Errorf("%s: %s", row.want, got.stderr)
		}
		if row.reported > 0 {
			if s := storedReport(t, got.stdout); len(s.Cases) != row.reported || s.Status != "error" {
				t.Errorf("%s: the report is %s", row.want, got.stdout)
			}
			climage(t, row.file, "check", "-", "--junit", "-").expect(t, exitTrouble, `errors="1"`)
		}
	}
	scratch(t, "good", good, "empty", "")
	climage(t, "", "check", "good", "empty").expect(t, exitTrouble, "empty: nothing was checked")
	climage(t, "", "check", "good", "--match", "good", "--match", "GOOD").expect(t, exitTrouble, `no case matches "GOOD"`)
	climage(t, "", "check").expect(t, exitTrouble, "name a case file")
}

func TestCheckKeepsUsersFiles(t *testing.T) {
	run := borderCase("good", borderRight)
	scratch(t, "run", run, "cut", run+"{", "known", "old")
	climage(t, "", "check", "run", "--json", "./run").expect(t, exitTrouble, "would replace run")
	climage(t, "", "check", "run", "--json", "out", "--html", "out").expect(t, exitTrouble, "both name out")
	climage(t, "", "check", "run", "--json", filepath.Join("absent", "out")).expect(t, exitTrouble, "cannot write")
	climage(t, "", "check", "cut", "--write-baseline", "known").expect(t, exitTrouble, "cut short")
	if files, _ := os.ReadDir("."); len(files) != 4 || contentsOf(t, "run") != run || contentsOf(t, "known") != "old" {
		t.Errorf("the folder holds %v", files)
	}
}

func TestCheckAgainstABaseline(t *testing.T) {
	run := func(a, b string) string {
		return borderCase("steady", borderRight) + borderCase("a", a) + borderCase("b", b)
	}
	scratch(t)
	climage(t, run(borderRight, borderWrong), "check", "-", "--write-baseline", "known").expect(t, exitFindings)
	check := func(file string, more ...string) outcome {
		return climage(t, file, append([]string{"check", "-", "--baseline", "known"}, more...)...)
	}
	check(run(borderRight, borderWrong)).expect(t, exitOK, "known [border-color]", "PASS, apart from 1 known failure")
	check(run(borderWrong, borderWrong)).expect(t, exitFindings, "FAIL [border-color] 1 case")
	check(run(borderRight, borderRight)).expect(t, exitFindings, "[unexpected-pass] 1 case")
	check(run(borderSkipped, borderWrong)).expect(t, exitFindings, "[lost-pass] 1 case", "a: skipped: no R images")
	check(borderCase("steady", borderRight)).expect(t, exitFindings, "[lost-pass] 1 case", "no longer has")
	check(run(borderRight, borderWrong), "--match", "steady").expect(t, exitOK)
	check(run(borderRight, borderWrong), "--tolerance", "strict").expect(t, exitTrouble, "a baseline of its own")
	check(run(borderRight, borderRight), "--match", "a", "--write-baseline", "known").expect(t, exitOK)
	check(run(borderRight, borderWrong)).expect(t, exitOK)
	check(run(borderRight, borderRight), "--write-baseline", "known").expect(t, exitFindings)
	check(run(borderRight, borderRight)).expect(t, exitOK)
}

func TestABaselineExcusesNoMoreThanItNames(t *testing.T) {
	scratch(t, "one", borderCase("a", borderWrong), "two", borderCase("a", borderWrong), "other", borderCase("b", borderRight))
	climage(t, "", "check", "one", "other", "--write-baseline", "known").expect(t, exitFindings)
	climage(t, "", "check", "one", "other", "--baseline", "known").expect(t, exitOK)
	climage(t, "", "check", "one", "two").expect(t, exitFindings, "2 violation")
	for _, flag := range []string{"--baseline", "--write-baseline"} {
		climage(t, "", "check", "one", "two", "other", flag, "known").expect(t, exitTrouble, `"a" is in one and in two`)
	}

	flaky := func(pattern string) outcome {
		file := strings.Replace(contentsOf(t, "known"), `"flaky":[`, `"flaky":["`+pattern+`"`, 1)
		if err := os.WriteFile("flaky", []byte(file), 0o666); err != nil {
			t.Fatal(err)
		}
		return climage(t, "", "check", "one", "other", "--baseline", "flaky")
	}
	flaky("a").expect(t, exitOK)
	flaky("*").expect(t, exitTrouble, "nothing was checked", "NOTHING CHECKED")
}

func TestCheckOnARealRecording(t *testing.T) {
	climage(t, "", "check", corpus.Path(t, "recordings", "pocl-7.1.jsonl.gz")).expect(t, exitFindings,
		"border alpha is 0 and should be 1, for R and RG, under CLAMP", "152 findings")
}

func TestCompareNamesEachKindOfChange(t *testing.T) {
	linear := func(result string) string {
		return strings.NewReplacer("NEAREST", "LINEAR", "[[1.5],[-1]]", `[[1],["NaN"]]`).Replace(borderCase("blend", `,"results":`+result))
	}
	old := borderCase("same", borderRight) + borderCase("breaks", borderRight) + borderCase("mends", borderWrong) +
		borderCase("goes", borderRight) + linear("[[0.5,0,0,1],[0,0,0,0]]")
	scratch(t, "old", old,
		"new", borderCase("same", borderRight)+borderCase("breaks", borderWrong)+borderCase("mends", borderRight)+
			borderCase("comes", borderRight)+linear("[[0.501,0,0,1],[0,0,0,0]]"),
		"noise", strings.Replace(old, "[0.5,0,0,1],[0,0,0,0]", "[0.5,0,0,1],[7,7,7,7]", 1),
		"unrelated", borderCase("other", borderRight),
		"reseeded", strings.ReplaceAll(old, "[-1]", "[-2]"))
	got := climage(t, "", "compare", "old", "new", "--json", "-")
	got.expect(t, exitFindings, "1 case now failing", "[border-color]", "4 cases checked in both, 1 of them unchanged")
	var changes struct{ Cases []struct{ ID, Change string } }
	if err := json.Unmarshal([]byte(got.stdout), &changes); err != nil ||
		fmt.Sprint(changes.Cases) != "[{breaks broken} {goes unchecked} {mends fixed} {blend shifted} {comes added}]" {
		t.Errorf("got %v, %v", changes, err)
	}
	climage(t, "", "compare", "old", "noise").expect(t, exitOK, "0 changes")
	climage(t, "", "compare", "old", "unrelated").expect(t, exitTrouble, "nothing was compared")
	climage(t, "", "compare", "old", "reseeded", "--match", "same").expect(t, exitTrouble, "not of one suite")
}
