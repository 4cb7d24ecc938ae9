package main

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/climage/climage/internal/conform/report"
)

// A harness may write any mix of a status, an error and results, for any operation.
func TestEveryMixOfOutcomesIsJudgedOrRefused(t *testing.T) {
	recording := climage(t, "", "conform", "--profile", "minimum", "--record", "-", "*/2d/RGBA/UNORM_INT8/one*", "create/2d/RGBA/*", "query/2d/RGBA/*", "formats/2d/*")
	type object = map[string]json.RawMessage
	seen := map[string]bool{}
	for line := range strings.Lines(recording.stdout) {
		var whole object
		if err := json.Unmarshal([]byte(line), &whole); err != nil {
			t.Fatal(err)
		}
		if op := string(whole["op"]); op == "" || seen[op] {
			continue
		}
		seen[string(whole["op"])] = true
		null := json.RawMessage("null")
		for _, results := range []object{{}, {"results": null, "bytes": null, "host_bytes": null, "info": null, "formats": null}, {"expect": null}} {
			for _, row := range []struct {
				key, value string
				fails      bool
			}{{"error", `"CL_INVALID_CONTEXT"`, true}, {"status", `"crash"`, true}, {"error", `"CL_SUCCESS"`, false}, {"error", "null", false}} {
				mixed := maps.Clone(whole)
				maps.Copy(mixed, results)
				mixed[row.key] = json.RawMessage(row.value)
				file, _ := json.Marshal(mixed)
				for _, args := range [][]string{{"check", "-"}, {"check", "-", "--exact", "nvidia-h100"}, {"explain", "-"}, {"explain", "-", "--index", "0"}, {"repro", "-", "*"}} {
					got := climage(t, string(file), args...)
					if judges := args[0] == "check" || args[0] == "explain" && got.code != exitTrouble; judges && row.fails && got.code != exitFindings {
						t.Errorf("%v of %s: %+v", args, file, got)
					}
				}
			}
		}
	}
	if len(seen) < 8 {
		t.Errorf("only %v were tried: %s", seen, recording.stderr)
	}
}

func TestNoEarlierReportPassesForAFailedRun(t *testing.T) {
	scratch(t, "bare", borderCase("bare", ""), "empty", "")
	conformCoarse(t, "--shard", "1/2", "--json", "shard")
	for want, args := range map[string][]string{
		"holds no results":  {"check", "bare"},
		"no cases":          {"check", "empty"},
		"cannot open":       {"check", "absent"},
		"2/2 is missing":    {"merge", "shard"},
		"empty or cut":      {"merge", "empty"},
		"--update makes it": {"diff", "absent", "."},
		"no folder absent":  {"diff", ".", "absent"},
	} {
		climage(t, "", append(args, "--json", "r.json", "--junit", "r.xml", "--html", "r.html")...).expect(t, exitTrouble, want)
		var r struct{ Status string }
		if err := json.Unmarshal([]byte(contentsOf(t, "r.json")), &r); err != nil || r.Status != "error" {
			t.Errorf("%v: the status is %q, %v", args, r.Status, err)
		}
		for _, path := range []string{"r.xml", "r.html"} {
			if got := contentsOf(t, path); !strings.Contains(got, want) {
				t.Errorf("%v: %s lacks %q:\n%s", args, path, want, got)
			}
		}
	}
	climage(t, "", "compare", "empty", "bare", "--json", "-").expect(t, exitTrouble, `"status":"error"`, `"incomplete":"bare: line 1`)
}

func TestAFlagTakenForASwitchCostsNoFile(t *testing.T) {
	run, array := borderCase("a", borderWrong), npyOf("|u1", "(1,)", "a")
	scratch(t, "a", run, "b", run, "a.npy", array, "b.npy", array)
	conformCoarse(t, "--shard", "1/2", "--json", "1")
	conformCoarse(t, "--shard", "2/2", "--json", "2")
	shard := contentsOf(t, "1")
	for _, line := range []string{
		"check --json a b", "check --html a b", "check --junit a b", "check --write-baseline a b", "compare --json a b b",
		"info --json a.npy b.npy", "merge --json 1 2", "eval a -o ./a",
	} {
		climage(t, "", strings.Fields(line)...).expect(t, exitTrouble, "would replace")
	}
	if contentsOf(t, "a") != run || contentsOf(t, "a.npy") != array || contentsOf(t, "1") != shard {
		t.Error("an input was replaced")
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostResultsAreNoPass(t *testing.T) {
	scratch(t, "a.npy", npyOf("|u1", "(1,)", "a"), "b.npy", npyOf("|u1", "(1,)", "b"))
	for _, line := range []string{"diff a.npy a.npy", "diff a.npy b.npy", "--version"} {
		var stderr strings.Builder
		code := run(t.Context(), strings.Fields(line), nil, fullDisk{}, &stderr)
		outcome{code: code, stderr: stderr.String()}.expect(t, exitTrouble, "no space left")
	}
}

func TestUnknownTopicsAreMisuse(t *testing.T) {
	climage(t, "", "help", "chek").expect(t, exitTrouble, "chek")
	climage(t, "", "help", "check").expect(t, exitOK, "--baseline")
	climage(t, "", "completion", "tcsh").expect(t, exitTrouble, "bash, zsh")
}

func TestAHugeReportIsRefusedUnread(t *testing.T) {
	scratch(t, "huge", "")
	if err := os.Truncate("huge", report.DefaultMaxBytes+1); err != nil {
		t.Fatal(err)
	}
	climage(t, "", "merge", "huge").expect(t, exitTrouble, "past the limit of 256 MiB", "--max-report-mib raises it")
	climage(t, "", "merge", "huge", "--max-report-mib", "257").expect(t, exitTrouble, "not a JSON report")
	climage(t, "", "merge", "huge", "--max-report-mib", "0").expect(t, exitTrouble, "from 1 to")
	scratch(t, "known.json", `{"climage_baseline":1,"device":"`+strings.Repeat("x", 1<<20)+`"}`)
	climage(t, "", "conform", "--baseline", "known.json", "--max-report-mib", "1").expect(t, exitTrouble, "--max-report-mib raises it")
}

func TestDiffSaysWhenLostPrecisionWidensTheTolerance(t *testing.T) {
	// 1 + 2⁻¹², and the half float 1.
	scratch(t, "float.npy", npyOf("<f4", "(1,)", "\x00\x08\x80\x3f"), "half.npy", npyOf("<f2", "(1,)", "\x00\x3c"))
	climage(t, "", "diff", "float.npy", "half.npy", "--ulp", "1").expect(t, exitOK, "steps of got's HALF_FLOAT")
	if got := climage(t, "", "diff", "half.npy", "float.npy", "--ulp", "1"); got.code != exitOK || got.stderr != "" {
		t.Errorf("against a coarse golden: %+v", got)
	}
}
