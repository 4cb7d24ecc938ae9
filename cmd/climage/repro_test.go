package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/internal/testkit/drivertest"
)

// borderRecording holds a sound case, and one whose second read has the wrong border.
const borderRecording = `{"climage_cases":1,"device":"Some GPU","driver":"1.0"}
{"id":"a/sound","op":"read","image":{"type":"1d","order":"R","channel_type":"UNORM_INT8","width":1,"data":"/w=="},
 "int_coords":[[0]],"results":[[1,0,0,1]]}
{"id":"a/border","op":"read","image":{"type":"1d","order":"R","channel_type":"UNORM_INT8","width":1,"data":"/w=="},
 "sampler":{"normalized":false,"addressing":"CLAMP","filter":"NEAREST"},"coords":[[0.5],[-3.5]],"results":[[1,0,0,1],[0,0,0,0]]}`

func TestReproFromARecording(t *testing.T) {
	minimal := climage(t, borderRecording, "repro", "-", "a/*")
	minimal.expect(t, exitOK, "Case: a/border", "Fails on: Some GPU, driver 1.0", "Cause: border-color", "read at (-3.5)")
	if strings.Contains(minimal.stdout, "read at (0.5)") {
		t.Error("the read that passes was kept")
	}
	climage(t, borderRecording, "repro", "-", "a/border", "--all").expect(t, exitOK, "read at (0.5)", "read at (-3.5)")
	climage(t, borderRecording, "repro", "-", "a/sound").expect(t, exitOK, "does not fail", "int main")
}

func TestReproOfNothingWritesNothing(t *testing.T) {
	out := filepath.Join(t.TempDir(), "repro.c")
	climage(t, borderRecording, "repro", "-", "border", "-o", out).expect(t, exitTrouble, "no case matches", "a/border")
	climage(t, borderRecording, "repro", "-", "a/s*", "-o", out).expect(t, exitTrouble, "none fails")
	climage(t, "", "repro", "read/2d/*", "-o", out).expect(t, exitTrouble, "--device")
	if _, err := os.Stat(out); err == nil {
		t.Error("a file was left")
	}
}

func TestReproKeepsItsInput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	if err := os.WriteFile(path, []byte(borderRecording), 0o600); err != nil {
		t.Fatal(err)
	}
	climage(t, "", "repro", path, "a/border", "-o", path).expect(t, exitTrouble, "would replace")
}

func TestReproShowsPoCLsBorder(t *testing.T) {
	info := drivertest.Info(t)
	got := climage(t, "", "repro", "--device", info.Selector, "read/2d/R/FLOAT/*clamp*")
	// PoCL 3.1 is known to have the fault, so there a pass is our own.
	if !drivertest.IsPoCL(info) || !strings.HasPrefix(info.OpenCL.Driver, "3.1") && strings.Contains(got.stderr, "none fails") {
		t.Skip("this driver has the border right")
	}
	got.expect(t, exitOK, "border alpha is 0")
	program := exec.CommandContext(t.Context(), drivertest.Compile(t, []byte(got.stdout)), info.Platform)
	output, _ := program.Output()
	outcome{code: program.ProcessState.ExitCode(), stdout: string(output)}.expect(t, 1, "got    (0, 0, 0, 0)", "wanted (0, 0, 0, 1)")
}
