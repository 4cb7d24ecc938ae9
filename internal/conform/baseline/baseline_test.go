package baseline

import (
	"bytes"
	_ "embed"
	"strings"
	"testing"

	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/suite"
)

//go:embed testdata/v1/baseline.json
var sample string

func parse(t *testing.T, file string) *Baseline {
	t.Helper()
	b, err := Read(strings.NewReader(file), "b.json", 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestStandings(t *testing.T) {
	b := parse(t, sample)
	for _, row := range []struct {
		id      string
		verdict judge.Verdict
		want    report.Standing
	}{
		{"read/wrong", judge.Violation, report.Known},
		{"read/wrong", judge.OutsideTolerance, report.Known},
		{"read/wrong", judge.Crash, report.NewFailure},
		{"read/wrong", judge.Permitted, report.UnexpectedPass},
		{"read/wrong", judge.Skipped, ""},
		{"read/dies", judge.Timeout, report.Known},
		{"read/right", judge.Permitted, ""},
		{"read/right", judge.Violation, report.NewFailure},
		{"read/right", judge.Skipped, report.LostPass},
		{"plain", judge.Undefined, report.LostPass},
		{"unlisted", judge.Violation, report.NewFailure},
		{"unlisted", judge.Exact, ""},
		{"unlisted", judge.Skipped, ""},
		{"racy/a/b", judge.Crash, report.Flaky},
	} {
		if got := b.Standing(&report.Entry{ID: row.id, Verdict: row.verdict}); got != row.want {
			t.Errorf("%s as %s is %q, want %q", row.id, row.verdict, got, row.want)
		}
	}
}

func TestAnOlderBaselineOutlivesMilderRulesAndNewerCases(t *testing.T) {
	const newer = "read/2d/RGBA/FLOAT/immutable"
	first, current := parse(t, sample), parse(t, strings.Replace(sample, `"flaky"`, `"revision":2,"flaky"`, 1))
	for _, row := range []struct {
		entry          report.Entry
		first, current report.Standing
	}{
		{report.Entry{ID: "read/wrong", Verdict: judge.Permitted, Relaxed: true}, report.Known, report.UnexpectedPass},
		{report.Entry{ID: "read/wrong", Verdict: judge.Undefined, Relaxed: true}, report.Known, ""},
		{report.Entry{ID: "read/wrong", Verdict: judge.Exact}, report.UnexpectedPass, report.UnexpectedPass},
		{report.Entry{ID: "read/right", Verdict: judge.Undefined, Relaxed: true}, "", report.LostPass},
		{report.Entry{ID: newer, Verdict: judge.Violation}, report.Added, report.NewFailure},
		{report.Entry{ID: "read/2d/RGBA/FLOAT/padded", Verdict: judge.Violation}, report.NewFailure, report.NewFailure},
	} {
		if a, b := first.Standing(&row.entry), current.Standing(&row.entry); a != row.first || b != row.current {
			t.Errorf("%s as %s is %q and %q, want %q and %q", row.entry.ID, row.entry.Verdict, a, b, row.first, row.current)
		}
	}
}

func TestAFileIsWrittenAsItWasRead(t *testing.T) {
	var out strings.Builder
	saved := "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n")
	if err := parse(t, saved).Write(&out); err != nil || out.String() != sample {
		t.Errorf("%v\n%s", err, &out)
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for file, want := range map[string]string{
		"":                                 "empty",
		sample[:len(sample)-9]:             "cut short",
		sample + sample:                    "more follows",
		`{"climage_report":1}`:             "no baseline",
		`{"climage_baseline":2,"novel":1}`: "a newer climage",
		strings.Replace(sample, `"passes"`, `"pases"`, 1):    "passes",
		strings.Replace(sample, `"violation"`, `"exact"`, 1): "line 12",
	} {
		if _, err := Read(strings.NewReader(file), "b.json", 1<<20); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestAnotherSuiteDoesNotSuit(t *testing.T) {
	b := parse(t, sample)
	run := func(tolerance string, o suite.Options) *report.Run {
		return &report.Run{Tolerance: tolerance, Suite: &suite.Plan{Options: o}}
	}
	if err := b.Suits(run("default", suite.Options{Seed: 1})); err != nil {
		t.Error(err)
	}
	for _, other := range []*report.Run{
		run("cts", suite.Options{Seed: 1}), run("default", suite.Options{Seed: 2}), run("default", suite.Options{Seed: 1, Thorough: true}),
	} {
		if b.Suits(other) == nil {
			t.Errorf("it suits %s", other.Settings())
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, file string) {
		b, err := Read(strings.NewReader(file), "fuzz", 1<<20)
		if err != nil {
			return
		}
		var out bytes.Buffer
		if err := b.Write(&out); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(&out, "again", 1<<20); err != nil {
			t.Fatal(err)
		}
	})
}
