package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/internal/testkit/casetest"
)

const (
	exampleCases = "../../docs/examples/cases.jsonl"
	exampleGPU   = "../../docs/examples/gpu.jsonl"

	rampImage = `"image":{"type":"1d","order":"R","channel_type":"UNORM_INT8","width":2,"data":"AP8="}`
	rampRead  = `{"id":"ramp","op":"read",` + rampImage + `,"sampler":{"normalized":false,"addressing":"CLAMP_TO_EDGE","filter":"LINEAR"},"coords":[[1.25]]}`
)

func TestEvalFillsInResults(t *testing.T) {
	got := climage(t, "", "eval", exampleCases)
	got.expect(t, exitOK, `"results":[[0.75,0,0,1]]`, `"bytes":"QA=="`, `{"climage_end":2}`)
	climage(t, got.stdout, "check", "-").expect(t, exitOK, "2 exact")
}

func TestEvalReplacesADevicesResults(t *testing.T) {
	climage(t, "", "eval", exampleGPU).expect(t, exitOK, `"results":[[10,0,0,1],[0,0,0,1]]`)
}

func TestEvalNotesWhatIsUndefined(t *testing.T) {
	got := climage(t, strings.Replace(rampRead, "1.25", "NaN", 1), "eval", "-")
	got.expect(t, exitOK)
	if !strings.Contains(got.stderr, "U6") || strings.Contains(got.stdout, "U6") {
		t.Errorf("got %+v", got)
	}
}

func TestEvalOfNothingIsTrouble(t *testing.T) {
	climage(t, "", "eval", "-").expect(t, exitTrouble, "no case was evaluated")
	climage(t, rampRead, "eval", "-", "--profile", "minimum").expect(t, exitTrouble, "1 case skipped", "no R/UNORM_INT8")
	climage(t, rampRead, "eval", "-", "--profile", "h200").expect(t, exitTrouble, "h200", "reference")
	climage(t, "", "eval", "missing.jsonl").expect(t, exitTrouble, "cannot open missing.jsonl")
	climage(t, "", "eval").expect(t, exitTrouble, "one case file")
}

func TestEvalOfBadInputGivesNoWholeFile(t *testing.T) {
	bad := rampRead + "\n" + strings.NewReplacer("ramp", "short", "AP8=", "AA==").Replace(rampRead)
	got := climage(t, bad, "eval", "-")
	got.expect(t, exitTrouble, `line 2: case "short"`, "1 byte")
	climage(t, got.stdout, "check", "-").expect(t, exitTrouble, "not whole")

	path := filepath.Join(t.TempDir(), "é golden.JSONL.GZ")
	climage(t, "", "eval", exampleCases, "-o", path).expect(t, exitOK)
	climage(t, bad, "eval", "-", "-o", path).expect(t, exitTrouble)
	if data, _ := os.ReadFile(path); len(casetest.File(t, path)) != 2 || data[0] != 0x1F {
		t.Error("the compressed golden did not survive a failed run")
	}
}

func TestTheLimitOnACaseCanBeRaised(t *testing.T) {
	large := `{"id":"w","op":"write","image":{"type":"1d","order":"R","channel_type":"FLOAT","width":300000},"coords":[[0]],"values":[[1,0,0,1]]}`
	climage(t, large, "eval", "-", "--max-case-mib", "1").expect(t, exitTrouble, "1200000 bytes", "--max-case-mib raises it")
	climage(t, large, "eval", "-", "--max-case-mib", "2").expect(t, exitOK)
}
