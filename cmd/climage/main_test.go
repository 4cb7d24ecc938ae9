package main

import (
	"strings"
	"testing"
)

// outcome is what one run of the command gave.
type outcome struct {
	code           int
	stdout, stderr string
}

// climage runs the command in this process.
func climage(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := run(t.Context(), append([]string{}, args...), strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// expect checks the exit code, and that the output holds each phrase.
func (o outcome) expect(t *testing.T, code int, phrases ...string) {
	t.Helper()
	if o.code != code {
		t.Errorf("exit %d, want %d\n%s%s", o.code, code, o.stdout, o.stderr)
	}
	for _, phrase := range phrases {
		if !strings.Contains(o.stdout+o.stderr, phrase) {
			t.Errorf("the output lacks %q:\n%s%s", phrase, o.stdout, o.stderr)
		}
	}
}

func TestMisuseExitsTwo(t *testing.T) {
	climage(t, "").expect(t, exitTrouble, "name a command")
	climage(t, "", "frobnicate").expect(t, exitTrouble, "frobnicate")
	climage(t, "", "--frobnicate").expect(t, exitTrouble, "--frobnicate", "--help")
}
