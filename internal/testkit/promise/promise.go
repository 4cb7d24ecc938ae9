// Package promise holds an interface to its record: a file with a line for each thing that users
// may depend on. Lines are added and never removed.
package promise

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// recordVariable names the environment variable that adds new lines to a record.
const recordVariable = "CLIMAGE_RECORD_API"

// Check fails if a recorded line is gone from features, or if a feature is not recorded yet.
func Check(t *testing.T, path string, features []string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range recorded {
		if !slices.Contains(features, line) {
			t.Errorf("an incompatible change: %s has promised %q", path, line)
		}
	}
	added := slices.DeleteFunc(slices.Clone(features), func(line string) bool { return slices.Contains(recorded, line) })
	if len(added) == 0 {
		return
	}
	if os.Getenv(recordVariable) == "" {
		t.Fatalf("%s lacks these; to keep them for ever, run this test with %s=1:\n%s", path, recordVariable, strings.Join(added, "\n"))
	}
	all := slices.Sorted(slices.Values(append(recorded, added...)))
	if err := os.WriteFile(path, []byte(strings.Join(slices.Compact(all), "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}
