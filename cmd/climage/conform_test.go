package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/testkit/drivertest"
)

func verdictsOf(s *report.Stored) (all []string) {
	for _, e := range s.Cases {
		all = append(all, fmt.Sprint(e.ID, " ", e.Verdict, " ", e.Cause, " ", e.Baseline))
	}
	slices.Sort(all)
	return all
}

func TestConformJudgesTheBuiltInRecording(t *testing.T) {
	got := climage(t, "", "conform")
	got.expect(t, exitOK, "H100", "PASS")
	if !strings.HasPrefix(got.stdout, "Built-in recording of ") || got.stderr != "" {
		t.Errorf("got %+v", got)
	}
	climage(t, "", "conform", "--exact", "nvidia-h100").expect(t, exitOK)
	climage(t, "", "conform", "--tolerance", "strict", "read/1d/*/pixel-*").expect(t, exitFindings, "with LINEAR")
	climage(t, "", "conform", "--tolerance", "cts", "query/1d_buffer/*").expect(t, exitOK, "the Khronos tests exempt", "PASS")
	climage(t, "", "conform", "write/2d/*", "--list").expect(t, exitOK, "write/2d/RGBA/")
}

func TestConformNeverFallsBack(t *testing.T) {
	for want, args := range map[string][]string{
		"needs --device":       {"--icd", "vendor.so"},
		"none of opencl":       {"--device", ""},
		"no device matches":    {"--device", "opencl:no such device"},
		"minimum":              {"--device", "reference:minimun"},
		"--profile is for":     {"--device", "opencl:pocl", "--profile", "minimum"},
		"no case matches":      {"read/*", "read/5d/*"},
		"letter case":          {"--profile", "minimum", "read/2d/rgba/*"},
		"i/n":                  {"--shard", "0/2"},
		"default and thorough": {"--device", "reference", "--depth", "deep"},
	} {
		climage(t, "", append([]string{"conform"}, args...)...).expect(t, exitTrouble, want)
	}
}

func TestTheReferenceConformsUnderEveryProfile(t *testing.T) {
	for device, shard := range map[string]string{"reference": "1/12", "reference:minimum": "1/1", "reference:nvidia-h100": "1/4"} {
		s := storedReport(t, climage(t, "", "conform", "--device", device, "--shard", shard, "--json", "-").stdout)
		if len(s.Cases) < 1000 || s.Incomplete != "" {
			t.Errorf("%s: %d cases; %s", device, len(s.Cases), s.Incomplete)
		}
		for _, e := range s.Cases {
			// That profile predicts the real driver, whose sRGB fills are a code too high.
			if predicted := strings.Contains(device, "h100") && e.Op == "fill" && e.Order == "sRGBA"; !e.Verdict.Passes() && !predicted {
				t.Errorf("%s: %s: %s", device, e.ID, e.Message())
			}
		}
	}
}

// coarse has real failures with no driver: the H100's filter under the strict tolerance.
var coarse = []string{"conform", "--device", "reference:nvidia-h100", "--tolerance", "strict", "--seed", "7", "*/2d/RG/UNORM_INT8/*"}

func conformCoarse(t *testing.T, more ...string) outcome {
	t.Helper()
	return climage(t, "", append(slices.Clone(coarse), more...)...)
}

func TestARecordingAndARerunGiveTheRunsVerdicts(t *testing.T) {
	scratch(t)
	live := storedReport(t, conformCoarse(t, "--record", "run.JSONL.GZ", "--json", "-").stdout)
	replayed := storedReport(t, climage(t, "", "check", "run.JSONL.GZ", "--tolerance", "strict", "--json", "-").stdout)
	if live.Findings == 0 || !slices.Equal(verdictsOf(live), verdictsOf(replayed)) || contentsOf(t, "run.JSONL.GZ")[0] != 0x1F {
		t.Errorf("live: %v\nreplayed: %v", verdictsOf(live), verdictsOf(replayed))
	}
	for _, g := range append(live.Groups, replayed.Groups...) {
		climage(t, "", strings.Fields(g.Rerun)[1:]...).expect(t, exitFindings, g.Example.Failures[0].Got, "1 case: 1 ")
	}
}

func TestShardsMergeIntoTheWholeRun(t *testing.T) {
	scratch(t)
	whole := storedReport(t, conformCoarse(t, "--json", "-", "--write-baseline", "known").stdout)
	for _, i := range []string{"1", "2", "3"} {
		conformCoarse(t, "--shard", i+"/3", "--json", i)
		conformCoarse(t, "--shard", i+"/3", "--json", "known"+i, "--baseline", "known").expect(t, exitOK)
	}
	got := climage(t, "", "merge", "3", "1", "2", "--json", "-", "--write-baseline", "merged")
	got.expect(t, exitFindings)
	merged := storedReport(t, got.stdout)
	if !slices.Equal(verdictsOf(whole), verdictsOf(merged)) || contentsOf(t, "known") != contentsOf(t, "merged") {
		t.Errorf("whole: %v\nmerged: %v", verdictsOf(whole), verdictsOf(merged))
	}
	if a, b := whole.Groups[0], merged.Groups[0]; a.Headline() != b.Headline() || a.Rerun != b.Rerun || string(a.Minimal) != string(b.Minimal) {
		t.Errorf("whole: %+v\nmerged: %+v", a, b)
	}
	climage(t, "", "merge", "known1", "known2", "known3").expect(t, exitOK, "known failure")
	climage(t, "", "merge", "1", "2", "3", "--baseline", "known").expect(t, exitOK, "known failure")

	conformCoarse(t, "--shard", "3/3", "--json", "reseeded", "--seed", "8")
	climage(t, "", "merge", "1", "3").expect(t, exitTrouble, "shard 2/3 is missing")
	climage(t, "", "merge", "1", "2", "3", "2").expect(t, exitTrouble, "shard 2/3 is repeated")
	climage(t, "", "merge", "1", "2", "reseeded").expect(t, exitTrouble, "another run: its seed")
	climage(t, got.stdout, "merge", "-").expect(t, exitTrouble, "not the report of a shard")
}

func TestAFormatThatADeviceDropsFailsItsBaseline(t *testing.T) {
	scratch(t)
	climage(t, "", "conform", "--device", "reference", "query/2d/*", "--write-baseline", "known").expect(t, exitOK)
	climage(t, "", "conform", "--profile", "minimum", "query/2d/*", "--baseline", "known").expect(t, exitFindings, "[lost-pass]")
}

// interrupter cancels a run once it has written something.
type interrupter struct {
	strings.Builder
	cancel context.CancelFunc
}

func (w *interrupter) Write(p []byte) (int, error) {
	w.cancel()
	return w.Builder.Write(p)
}

func TestAnInterruptedRunKeepsItsResultsAndSaysSo(t *testing.T) {
	scratch(t)
	ctx, cancel := context.WithCancel(t.Context())
	recording, stderr := &interrupter{cancel: cancel}, new(strings.Builder)
	code := run(ctx, []string{"conform", "--profile", "minimum", "--shard", "1/1", "--record", "-", "--json", "r.json"}, nil, recording, stderr)
	outcome{code, "", stderr.String()}.expect(t, exitTrouble, "INCOMPLETE", "interrupted after")
	kept := len(storedReport(t, contentsOf(t, "r.json")).Cases)
	climage(t, recording.String(), "check", "-").expect(t, exitTrouble, fmt.Sprintf("interrupted after %d cases", kept))
	climage(t, "", "merge", "r.json").expect(t, exitTrouble, "r.json: interrupted")
}

func TestAnInterruptedRunSparesAnOlderRecording(t *testing.T) {
	scratch(t, "run", "older")
	ctx, cancel := context.WithCancel(t.Context())
	stderr := new(strings.Builder)
	code := run(ctx, []string{"conform", "--profile", "minimum", "--record", "run", "--json", "-"}, nil, &interrupter{cancel: cancel}, stderr)
	outcome{code, "", stderr.String()}.expect(t, exitTrouble, "run.partial")
	if contentsOf(t, "run") != "older" || !strings.Contains(contentsOf(t, "run.partial"), `"interrupted":true`) {
		t.Error("the older recording is gone, or the new one is not marked")
	}
}

func TestConformOnARealDriver(t *testing.T) {
	info := drivertest.Info(t)
	climage(t, "", "conform", "--device", info.Selector, "read/2d/RGBA/FLOAT/pixel-*", "copy/2d/RGBA/FLOAT/box").expect(t, exitOK, info.Name, "7 cases")
}
