package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// stepsRead is a linear read at 1.6 of the floats 0, 10, 20 and 30. An H100 gives 11.015625.
func stepsRead(result string) string {
	return `{"id":"ramp","op":"read","image":{"type":"1d","order":"R","channel_type":"FLOAT","width":4,"data":"AAAAAAAAIEEAAKBBAADwQQ=="},
		"sampler":{"normalized":false,"addressing":"CLAMP_TO_EDGE","filter":"LINEAR"},"coords":[[1.6]],"results":[[` + result + `,0,0,1]]}`
}

// halfStored stores 0.5 as UNORM_INT8. An H100 gives 127, which is "fw==", and the reference 128, "gA==".
func halfStored(op, bytes string) string {
	how := map[string]string{"write": `"coords":[[0,0]],"values":[[0.5,0,0,1]]`, "fill": `"origin":[0,0,0],"region":[1,1,1],"color":[0.5,0,0,1]`}[op]
	return fmt.Sprintf(`{"id":"half","op":%q,"image":{"type":"2d","order":"R","channel_type":"UNORM_INT8","width":1,"height":1},%s,"bytes":%q}`, op, how, bytes)
}

func TestExactDemandsAProfilesBits(t *testing.T) {
	exact := func(profile, file string) outcome { return climage(t, file, "check", "--exact", profile, "-") }
	exact("nvidia-h100", stepsRead("11.015625")).expect(t, 0, "exact bits of nvidia-h100", "1 exact")
	exact("weight-bits=8", stepsRead("11.015625")).expect(t, 0, "exact bits of reference,weight-bits=8", "1 exact")
	climage(t, stepsRead("11.015626"), "check", "-").expect(t, 0, "1 permitted")
	exact("nvidia-h100", stepsRead("11.015626")).expect(t, exitFindings, "[inexact]", "allowed  (11.015625, 0, 0, 1)", "--exact nvidia-h100")
	exact("reference", stepsRead("11.015625")).expect(t, exitFindings, "[inexact]", "allowed  (11, 0, 0, 1)")
	if o := exact("nvidia-h100", stepsRead("16")); o.code != exitFindings || strings.Contains(o.stdout, "[inexact]") {
		t.Errorf("a fault that the tolerance finds lost its diagnosis: exit %d\n%s", o.code, o.stdout)
	}
	for _, op := range []string{"write", "fill"} {
		exact("nvidia-h100", halfStored(op, "fw==")).expect(t, 0, "1 exact")
		exact("nvidia-h100", halfStored(op, "gA==")).expect(t, exitFindings, "[inexact]", "allowed  codes (r 127)")
		exact("nvidia-h100", halfStored(op, "AA==")).expect(t, exitFindings, "1 violation")
	}
}

func TestExactPassesNothingThatItCannotPredict(t *testing.T) {
	// The GPU has no A/SNORM_INT8, and the profile would store 63.
	unknown := strings.NewReplacer(`"R"`, `"A"`, "UNORM", "SNORM", "0,0,1]", "0,0,0.5]")
	climage(t, unknown.Replace(halfStored("write", "QA==")), "check", "--exact", "nvidia-h100", "-").expect(t, exitTrouble, "not known to be exact", "nothing was checked")
	climage(t, unknown.Replace(halfStored("write", "AA==")), "check", "--exact", "nvidia-h100", "-").expect(t, exitFindings, "1 violation")

	outside := strings.NewReplacer("CLAMP_TO_EDGE", "NONE", "1.6", "9").Replace(stepsRead("0"))
	climage(t, outside, "check", "--exact", "reference", "-").expect(t, exitTrouble, "U5", "nothing was checked")
	climage(t, outside, "check", "--exact", "nvidia-h100", "-").expect(t, exitFindings, "allowed  (30, 0, 0, 1)")
}

func TestExactRefusesMisuse(t *testing.T) {
	climage(t, stepsRead("11"), "check", "--exact", "", "-").expect(t, exitTrouble, "unknown profile")
	climage(t, stepsRead("11"), "check", "--exact", "nvidia-h100", "--tolerance", "cts", "-").expect(t, exitTrouble, "exact", "tolerance")
}

func TestConformMeasuresAndDemands(t *testing.T) {
	const some = "read/2d/RGBA/HALF_FLOAT/*"
	dir := t.TempDir()
	recording, report := filepath.Join(dir, "run.jsonl"), filepath.Join(dir, "run.json")
	climage(t, "", "conform", "--profile", "nvidia-h100", "--exact", "nvidia-h100", some).expect(t, 0, "half-rounding=toward-zero")
	climage(t, "", "conform", "--profile", "weight-bits=9", "--exact", "nvidia-h100", "--record", recording, "--json", report, some).
		expect(t, exitFindings, "[inexact]", "weight-bits=9, weight-rounding=nearest")
	climage(t, "", "check", recording, "--exact", "weight-bits=9").expect(t, 0, "measured: cube-ties=zyx")
	if written, err := os.ReadFile(report); err != nil || !strings.Contains(string(written), `"weight-bits":"9"`) {
		t.Errorf("the JSON report does not say what was measured: %v", err)
	}
}

func TestExactPassesNoRefusal(t *testing.T) {
	const refused = `,"error":"CL_BUILD_PROGRAM_FAILURE"`
	for _, file := range []string{
		borderCase("a", refused), borderCase("a", refused+borderRight),
		strings.Replace(halfStored("write", "fw=="), `,"bytes":"fw=="`, refused, 1),
	} {
		climage(t, file, "check", "--exact", "nvidia-h100", "-").expect(t, exitFindings, "[error-code]", "1 violation")
	}
}
