package judge_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/sampler"
)

// FuzzJudge holds that any case that a file can hold is judged, and that the reference never fails.
func FuzzJudge(f *testing.F) {
	seeds, err := os.ReadFile("../cases/testdata/v1/every-key.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	for line := range bytes.Lines(seeds) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := cases.NewReader(bytes.NewReader(data), "fuzz", 1<<16)
		if err != nil {
			return
		}
		for c, err := range r.All() {
			if err != nil {
				return
			}
			_, _ = judge.Case(c, judge.Default())
			if !c.Op.IsKernel() {
				continue
			}
			if r := judged(t, run(t, c, sampler.Arithmetic{}, formats.Arithmetic{}), judge.Default()); r.Verdict.Fails() {
				t.Errorf("the reference fails: %v", r.Failures[0])
			}
		}
	})
}
