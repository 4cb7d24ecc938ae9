package conformance_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climage/climage/conformance"
)

func TestSuiteOnTheReference(t *testing.T) {
	conformance.Suite{Device: "reference:minimum", Patterns: []string{"*/2d/RGBA/HALF_FLOAT/*"}}.Run(t)
}

// TestUsersSuite is a user's test, which runSuite starts in another process since it may fail.
func TestUsersSuite(t *testing.T) {
	var s conformance.Suite
	if json.Unmarshal([]byte(os.Getenv("CLIMAGE_TEST_SUITE")), &s) != nil {
		t.Skip("other tests start this one")
	}
	s.Run(t)
}

func runSuite(t *testing.T, s conformance.Suite, filter string, passes bool, phrases ...string) {
	t.Helper()
	encoded, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^TestUsersSuite$"+filter)
	cmd.Env = append(os.Environ(), "CLIMAGE_TEST_SUITE="+string(encoded))
	out, err := cmd.CombinedOutput()
	if (err == nil) != passes {
		t.Errorf("%v\n%s", err, out)
	}
	for _, phrase := range phrases {
		if !strings.Contains(string(out), phrase) {
			t.Errorf("the output lacks %q:\n%s", phrase, out)
		}
	}
}

func TestSuiteFailsSubtests(t *testing.T) {
	// The H100's 8-bit weights are outside the strict tolerance.
	const prefix = "read/2d/RG/UNORM_INT8/"
	s := conformance.Suite{Device: "reference:nvidia-h100", Tolerance: "strict", Patterns: []string{prefix + "pixel-edge-*"}}
	runSuite(t, s, "", false, "--- FAIL: TestUsersSuite/"+prefix+"pixel-edge-linear", "--- PASS: TestUsersSuite/"+prefix+"pixel-edge-nearest", "allowed")
	runSuite(t, s, "/////nearest", true, "1 case: ")

	s.Baseline = filepath.Join(t.TempDir(), "known.json")
	known := `{"climage_baseline":1,"failures":[{"id":"` + prefix + `pixel-edge-linear","verdict":"outside-tolerance"}],
		"passes":[{"prefix":"` + prefix + `","names":["pixel-edge-nearest","pixel-edge-gone"]}]}`
	if err := os.WriteFile(s.Baseline, []byte(known), 0o666); err != nil {
		t.Fatal(err)
	}
	runSuite(t, s, "", false, "--- SKIP: TestUsersSuite/"+prefix+"pixel-edge-linear", "--- FAIL: TestUsersSuite/"+prefix+"pixel-edge-gone")
}

func TestSuiteFailsIfItChecksNothing(t *testing.T) {
	runSuite(t, conformance.Suite{Device: "opencl:no such device"}, "", false, "no device matches")
	runSuite(t, conformance.Suite{Device: "reference:minimum", Patterns: []string{"query/2d/RGBA/FLOAT/tight"}, Shard: "1/1000"}, "", false, "nothing was checked")
}
