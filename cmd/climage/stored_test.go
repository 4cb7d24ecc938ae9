package main

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/climage/climage/internal/launch/summary"
	"github.com/climage/climage/internal/platform/report"
)

// lostKeys lists the paths at which a JSON value lacks what a sample has. It may have more.
func lostKeys(path string, sample, got any) (lost []string) {
	switch sample := sample.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range sample {
			lost = append(lost, lostKeys(path+"."+key, value, object[key])...)
		}
	case []any:
		list, isList := got.([]any)
		if !isList || len(list) != len(sample) {
			return []string{path}
		}
		for i, value := range sample {
			lost = append(lost, lostKeys(fmt.Sprintf("%s[%d]", path, i), value, list[i])...)
		}
	default:
		if sample != got {
			return []string{path}
		}
	}
	return lost
}

func expectKeys(t *testing.T, sample, written string) {
	t.Helper()
	var want, got any
	if json.Unmarshal([]byte(sample), &want) != nil || json.Unmarshal([]byte(written), &got) != nil {
		t.Fatalf("this is not JSON, or else its sample is not:\n%s", written)
	}
	if lost := lostKeys("", want, got); len(lost) > 0 {
		t.Errorf("the report has lost or changed %q", lost)
	}
}

func TestReportsOfLaunchesKeepTheirKeys(t *testing.T) {
	for name, r := range map[string]interface{ WriteJSON(io.Writer) error }{
		"kernel": &summary.Report{Command: "kernel"},
		"sample": &summary.Report{Command: "sample"},
		"run":    &report.Report{},
	} {
		t.Run(name, func(t *testing.T) {
			sample := contentOf(t, "testdata/v1/"+name+".json")
			if err := json.Unmarshal([]byte(sample), r); err != nil {
				t.Fatal(err)
			}
			var written strings.Builder
			if err := r.WriteJSON(&written); err != nil {
				t.Fatal(err)
			}
			expectKeys(t, sample, written.String())
		})
	}
}

func TestAMergedReportKeepsItsSections(t *testing.T) {
	const sample = "testdata/v1/report-sections.json"
	got := climage(t, "", "merge", sample, "--json", "-")
	got.expect(t, exitFindings)
	// The whole has a time of its own, and is no shard.
	ownKeys := regexp.MustCompile(`"(seconds|shard)":[^,]*,`)
	expectKeys(t, ownKeys.ReplaceAllString(contentOf(t, sample), ""), got.stdout)
}

func TestABaselineWithARevisionOpens(t *testing.T) {
	typed(t, "conform --profile minimum read/2d/RGBA/FLOAT/int-clamp --baseline testdata/v1/baseline-revision.json").expect(t, exitOK, "PASS")
}

// The sample is what PoCL 3.1 left in an image of half floats: nothing.
func TestASavedLaunchOfVersionOneReplays(t *testing.T) {
	t.Chdir("testdata/v1/launch")
	_, command, _ := strings.Cut(contentOf(t, "replay.sh"), "\nexec ")
	words := invocations(strings.Replace(command, ` "$@"`, "", 1))[0]
	climage(t, "", words...).expect(t, exitFindings, "dst FAILS: of 32 texels, 0 exact, 0 permitted, 0 undecided, 32 failed")
}
