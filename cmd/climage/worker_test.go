//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/internal/testkit/drivertest"
)

// These tests run the suite on a driver that dies, hangs and garbles its replies.

func mapRead(format string) string { return "map_read/2d/" + format + "/box" }

func faultyConform(t *testing.T, args ...string) []string {
	t.Helper()
	info := drivertest.Info(t)
	if !drivertest.IsPoCL(info) {
		t.Skip("the planted faults need formats that PoCL has")
	}
	return append([]string{"conform", "--device", info.Selector, "--icd", drivertest.Faulty(t)}, args...)
}

// verdictsIn lists a JSON report's cases in order.
func verdictsIn(t *testing.T, path string) (lines []string) {
	t.Helper()
	var report struct {
		Cases []struct{ ID, Verdict, Cause string }
	}
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &report)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range report.Cases {
		lines = append(lines, strings.TrimSpace(c.ID+" "+c.Verdict+" "+c.Cause))
	}
	return lines
}

func TestARunOutlivesItsWorker(t *testing.T) {
	want := []string{
		mapRead("RGBA/FLOAT") + " exact",
		mapRead(drivertest.FormatKill) + " crash crash",
		mapRead(drivertest.FormatGarble) + " crash crash",
		mapRead(drivertest.FormatHang) + " timeout timeout",
		mapRead("ARGB/UNSIGNED_INT8") + " exact",
	}
	report, recording := filepath.Join(t.TempDir(), "report.json"), filepath.Join(t.TempDir(), "run.jsonl")
	args := faultyConform(t, "--timeout", "1s", "--json", report, "--record", recording, "-v", mapRead("RGBA/FLOAT"), mapRead("ARGB/*"))
	climage(t, "", args...).expect(t, exitFindings, "died of SIGKILL", "garbled its", "no answer in 1s")
	if diff := cmp.Diff(want, verdictsIn(t, report)); diff != "" {
		t.Errorf("the run (-want +got):\n%s", diff)
	}
	climage(t, "", "check", recording, "--json", report).expect(t, exitFindings)
	if diff := cmp.Diff(want, verdictsIn(t, report)); diff != "" {
		t.Errorf("its recording (-want +got):\n%s", diff)
	}
}

func TestCtrlCLeavesNoChild(t *testing.T) {
	const argsVariable = "CLIMAGE_TEST_ARGS"
	if args := os.Getenv(argsVariable); args != "" {
		os.Exit(run(t.Context(), strings.Split(args, "\n"), os.Stdin, os.Stdout, os.Stderr))
	}
	report, pidFile := filepath.Join(t.TempDir(), "report.json"), filepath.Join(t.TempDir(), "pid")
	args := faultyConform(t, "--json", report, mapRead("RGBA/FLOAT"), mapRead(drivertest.FormatHang), mapRead("ARGB/UNSIGNED_INT8"))
	var output strings.Builder
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), argsVariable+"="+strings.Join(args, "\n"), "HUNG_PID_FILE="+pidFile)
	parent.Stdout, parent.Stderr, parent.SysProcAttr = &output, &output, &syscall.SysProcAttr{Setpgid: true}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	child := 0
	for tries := 0; child == 0; tries++ {
		time.Sleep(20 * time.Millisecond)
		if tries == 1500 {
			t.Fatal("the driver never hung")
		}
		content, _ := os.ReadFile(pidFile)
		_, _ = fmt.Sscanln(string(content), &child)
	}

	// A terminal signals its whole foreground group.
	if err := syscall.Kill(-parent.Process.Pid, syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait()
	outcome{code: parent.ProcessState.ExitCode(), stdout: output.String()}.expect(t, exitTrouble, "interrupted")
	if syscall.Kill(child, 0) == nil {
		t.Errorf("the driver's process %d is still there", child)
	}
	if diff := cmp.Diff([]string{mapRead("RGBA/FLOAT") + " exact"}, verdictsIn(t, report)); diff != "" {
		t.Errorf("the results so far (-want +got):\n%s", diff)
	}
}
