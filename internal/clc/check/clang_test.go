package check_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/climage/climage/internal/testkit/clangtest"
)

// stricter holds the errors for what clang's front end lets pass: the specification forbids it, a
// later step of a driver fails on it, or this device lacks it.
var stricter = []string{
	"needs ", "pipes", "into a statement expression",
	"recursion", "undefined reference", "known at compile time", "must be a parameter or a compile-time constant",
	// Drivers declare every built-in ahead and refuse this, but clang alone declares them on demand.
	"must have the 'overloadable' attribute",
}

func TestClangAgreesWithTheSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			flags := []string{cmp.Or(s.options, "-cl-std=CL1.2"), "-fsyntax-only", "-w"}
			if _, messages, ok := clangtest.Run(t, s.with(-1), flags...); !ok {
				t.Fatalf("clang refuses the valid lines:\n%s", messages)
			}
			for i, line := range s.lines {
				want := expectation.FindStringSubmatch(line)
				if want == nil || containsAny(want[2], stricter) {
					continue
				}
				if _, messages, ok := clangtest.Run(t, s.with(i), flags...); ok != (want[1] == "WARNING") {
					t.Errorf("line %d: %s\nclang says:\n%s", i+1, line, messages)
				}
			}
		})
	}
}

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
