package check_test

import (
	"strings"
	"testing"

	"github.com/climage/climage/internal/testkit/randomcl"
)

// FuzzBuild holds that a program is lowered or refused with a message, and that nothing panics.
func FuzzBuild(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.with(-1), s.options != "")
		f.Add(strings.Join(s.lines, "\n"), s.options != "")
	}
	f.Add(randomcl.Source(0, 1), false)
	f.Fuzz(func(t *testing.T, source string, second bool) {
		options := ""
		if second {
			options = "-cl-std=CL2.0"
		}
		if log, ok := build(source, options, target); !ok && !strings.Contains(log, "error: ") {
			t.Errorf("refused with no error: %s", log)
		}
	})
}
