// Package clangtest asks clang what a source in OpenCL C means, as a second opinion for the tests
// of the front end.
package clangtest

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Run gives clang a source, and returns its output, its messages, and whether it succeeded. It
// takes too long for every run of the tests, so it skips the test outside CI.
func Run(t testing.TB, source string, flags ...string) (output, messages string, ok bool) {
	t.Helper()
	if os.Getenv("CI") != "true" {
		t.Skip("clang is asked only under CI=true")
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "clang-14", append([]string{"-x", "cl", "-target", "spir64", "-"}, flags...)...)
	cmd.Stdin = strings.NewReader(source)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return stdout.String(), stderr.String(), err == nil
}
