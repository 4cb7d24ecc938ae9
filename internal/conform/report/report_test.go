package report

import (
	"bytes"
	_ "embed"
	"encoding/xml"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/suite"
)

//go:embed testdata/v1/report.json
var sample string

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func short(r *Report) func(io.Writer) error {
	return func(w io.Writer) error { return r.WriteText(w, false) }
}

func TestAHeadlineNamesWhatSetsTheFailuresApart(t *testing.T) {
	r := New(Run{})
	for _, order := range []string{"R", "RG", "RGBA"} {
		for _, addressing := range []string{"CLAMP", "REPEAT"} {
			for _, filter := range []string{"NEAREST", "LINEAR"} {
				e := Entry{Verdict: judge.Exact, Traits: Traits{Op: "read", Type: "2d", Order: order, Addressing: addressing, Filter: filter}}
				if order != "RGBA" && addressing == "CLAMP" {
					e.Verdict, e.Cause, e.Summary = judge.Violation, diagnose.BorderColor, "border alpha is 0 and should be 1"
				}
				r.Add(e, nil)
			}
		}
	}
	const want = "4 cases: border alpha is 0 and should be 1, for R and RG, under CLAMP"
	if groups := r.Groups(); len(groups) != 1 || groups[0].Headline() != want {
		t.Errorf("got %+v, want %s", groups, want)
	}
}

func TestTheExampleShowsOneFaultPlainly(t *testing.T) {
	r := New(Run{})
	r.Add(Entry{ID: "mixed", Verdict: judge.Violation, Mixed: true}, []byte("1"))
	r.Add(Entry{ID: "debatable", Verdict: judge.OutsideTolerance}, []byte("1"))
	r.Add(Entry{ID: "large", Verdict: judge.Violation}, []byte("123"))
	r.Add(Entry{ID: "plain", Verdict: judge.Violation}, []byte("12"))
	r.Add(Entry{ID: "huge", Verdict: judge.Violation}, nil)
	if id := r.Groups()[0].Example.ID; id != "plain" {
		t.Errorf("the example is %s", id)
	}
}

func TestThousandsOfFailuresFitAScreen(t *testing.T) {
	r := New(Run{Sources: []Source{{Rerun: []string{"climage", "conform"}}}})
	for i := range 5000 {
		r.Add(Entry{
			ID: fmt.Sprint(i), Verdict: judge.Violation, Cause: diagnose.Cause(fmt.Sprint("cause", i%9)), Summary: fmt.Sprint(i % 90),
			Setup: "an image", Failures: []Failure{{What: "a read", Got: "1", Allowed: "0", Rule: "a rule"}},
		}, nil)
		r.Add(Entry{Verdict: excuses[i%3], Reason: fmt.Sprint(i)}, nil)
	}
	if out := written(t, short(r)); strings.Count(out, "\n") > 66 || !strings.Contains(out, "more groups") {
		t.Errorf("%d lines:\n%s", strings.Count(out, "\n"), out)
	}
	if r.Cases != nil {
		t.Error("the cases are kept, though nothing needs them")
	}
}

func TestOutsideTextStaysText(t *testing.T) {
	const odd = "<script>x</script>]]>\x1b[2J\x00'\"&\nPASS"
	r := New(Run{Sources: []Source{{Device: odd, Driver: odd, Rerun: []string{"climage"}, Repro: []string{odd}}}, Baseline: odd})
	r.Keep = true
	r.Add(Entry{ID: odd, Verdict: judge.Crash, Cause: diagnose.Crash, Reason: odd, Setup: odd}, []byte(odd))
	r.Add(Entry{ID: odd, Verdict: judge.Skipped, Reason: odd, Baseline: LostPass}, nil)

	if out := written(t, short(r)); strings.ContainsAny(out, "\x1b\x00") || strings.Contains(out, "\nPASS") {
		t.Errorf("the text can steer a terminal:\n%q", out)
	}
	if out := written(t, r.WriteHTML); strings.Contains(out, "<script") || !strings.Contains(out, "&lt;script&gt;") {
		t.Errorf("the page does not show the text as text:\n%s", out)
	}
	var doc struct {
		Failures int `xml:"failures,attr"`
	}
	if err := xml.Unmarshal([]byte(written(t, r.WriteJUnit)), &doc); err != nil || doc.Failures != 2 {
		t.Errorf("%d failures, %v", doc.Failures, err)
	}
}

func TestCommandLinesAreQuoted(t *testing.T) {
	got := commandLine([]string{"climage", "check", "my run.jsonl"}, "it's $HOME")
	if want := `climage check 'my run.jsonl' 'it'\''s $HOME'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAShellGivesBackTheIDOfACommandLine(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	for _, id := range []string{"tab\there", "two\nlines", "\x1b[2J 100% \\n 'é'", "-\x7f", "ends\n", "zero\x00byte"} {
		line := commandLine([]string{"printf", "%s", "--match"}, id)
		out, err := exec.CommandContext(t.Context(), "sh", "-c", line).Output()
		if pattern := strings.TrimPrefix(string(out), "--match"); err != nil || !suite.Match(pattern, id) || text.Printable(line) != line {
			t.Errorf("for %q, %s gives %q, %v", id, line, pattern, err)
		}
	}
}

func TestVersion1Opens(t *testing.T) {
	s, err := Read(strings.NewReader("\uFEFF"+sample), "r.json", DefaultMaxBytes)
	if err != nil {
		t.Fatal(err)
	}
	if e := &s.Groups[0].Example; s.Suite.Shard.Count != 1 || e.Cause != diagnose.BorderColor || len(e.Failures[0].Taps) == 0 || s.Minimal(e) == nil {
		t.Errorf("got %+v", s)
	}
}

func TestBadReportsAreRefused(t *testing.T) {
	for file, want := range map[string]string{
		"":                               "empty or cut short",
		sample[:len(sample)/2]:           "empty or cut short",
		sample + sample:                  "more follows",
		`{"climage_cases":1}`:            "not a JSON report",
		`{"climage_report":2,"cases":7}`: "a newer climage",
		`{"climage_report":1,"cases":[{"id":"a","verdict":"fine"}]}`: "unknown verdict",
		`{"climage_report":1,"cases":[],"counts":{"violation":1}}`:   "but lists 0",
	} {
		if _, err := Read(strings.NewReader(file), "r.json", DefaultMaxBytes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func FuzzMerge(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, file []byte) {
		s, err := Read(bytes.NewReader(file), "fuzz", DefaultMaxBytes)
		if err != nil {
			return
		}
		run, err := Merge([]*Stored{s})
		if err != nil {
			return
		}
		r := New(run)
		r.Keep = true
		for _, e := range s.Cases {
			r.Add(e, s.Minimal(&e))
		}
		for _, write := range []func(io.Writer) error{short(r), r.WriteHTML, r.WriteJUnit, func(w io.Writer) error { return NewJSONWriter(w).Close(r) }} {
			written(t, write)
		}
	})
}
