package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
)

// What a short report holds, so that it fits a screen.
const (
	maxExplained   = 4  // groups with an example
	maxListLines   = 16 // for further groups
	maxReasonLines = 3  // for each verdict
	maxDeathLines  = 4  // of what a dying driver printed
)

// WriteText writes the report for a person, from below the line that names the sources.
// A full one leaves nothing out, and needs Keep.
func (r *Report) WriteText(w io.Writer, full bool) error {
	p := text.NewPrinter(w)
	p.Linef("%s", r.Settings())
	if len(r.Sources) == 1 && r.Sources[0].Standard != "" {
		p.Linef("held to %s", r.Sources[0].Standard)
	}
	if len(r.Sources) == 1 && len(r.Sources[0].Arithmetic) > 0 {
		p.Linef("measured: %v", r.Sources[0].Arithmetic)
	}
	r.printGroups(p, full)
	r.printSurprises(p, full)
	r.printReasons(p, full)
	p.Linef("")
	p.Linef("%s", r.Totals())
	p.Linef("%s", r.Conclusion())
	return p.Flush()
}

func (r *Report) printGroups(p text.Printer, full bool) {
	groups := r.Groups()
	explained := chooseExplained(groups)
	var rest []Group
	for i, g := range groups {
		if !full && !explained[i] {
			rest = append(rest, g)
			continue
		}
		p.Linef("")
		p.Linef("%s", g.title())
		for _, line := range r.Detail(&g.Example) {
			p.Linef("  %s", line)
		}
		if g.Repro != "" && (full || i == 0) {
			p.Linef("  as C     %s", g.Repro)
		}
		if full {
			r.printMembers(p, &g)
		}
	}
	if len(rest) > 0 {
		listGroups(p, rest)
	}
}

// listGroups gives groups their headlines alone, as far as there is room.
func listGroups(p text.Printer, groups []Group) {
	p.Linef("")
	lines := 0
	for i, g := range groups {
		if lines >= maxListLines {
			p.Linef("and %s; --verbose shows every group in full", text.Count(len(groups)-i, "more group"))
			return
		}
		p.Linef("%s", g.title())
		lines++
		if !g.Known && g.Rerun != "" {
			p.Linef("  rerun    %s", g.Rerun)
			lines++
		}
	}
	p.Linef("--verbose shows every group in full")
}

// chooseExplained picks the largest group of each cause before a second of any. Known faults are not news.
func chooseExplained(groups []Group) map[int]bool {
	chosen, causes := map[int]bool{}, map[diagnose.Cause]bool{}
	for _, firstOfCause := range []bool{true, false} {
		for i, g := range groups {
			if len(chosen) < maxExplained && !g.Known && (!firstOfCause || !causes[g.Cause]) {
				chosen[i], causes[g.Cause] = true, true
			}
		}
	}
	return chosen
}

func (g Group) title() string {
	word := "FAIL"
	if g.Known {
		word = "known"
	}
	return fmt.Sprintf("%s [%s] %s", word, g.Cause, g.Headline())
}

func (r *Report) printMembers(p text.Printer, g *Group) {
	for i := range r.Cases {
		if e := &r.Cases[i]; e.Verdict.Fails() && keyOf(e) == keyOf(&g.Example) && (e.ID != g.Example.ID || e.File != g.Example.File) {
			p.Linef("  also     %s", r.locate(e))
		}
	}
}

// locate returns a case's id, with its place if several files were read.
func (r *Report) locate(e *Entry) string {
	if e.File != "" && len(r.Sources) > 1 {
		return fmt.Sprintf("%s (%s, line %d)", e.ID, e.File, e.Line)
	}
	return e.ID
}

// Detail explains a failing case: what was done, what came back, what was allowed, why, and how to see it again.
func (r *Report) Detail(e *Entry) []string {
	var lines []string
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, fmt.Sprintf("%-8s %s", label, value))
		}
	}
	add("case", r.locate(e)+": "+e.extent())
	add("image", e.Setup)
	if len(e.Failures) > 0 {
		f := e.Failures[0]
		add("got", f.Got+" from "+f.What)
		add("allowed", f.Allowed)
		add("why", f.Rule)
		add("breaks", f.Section)
	} else {
		death := strings.Split(strings.TrimSpace(e.Reason), "\n")
		add("why", death[0])
		for _, line := range death[max(1, len(death)-maxDeathLines):] {
			add("", line)
		}
	}
	add("rerun", commandLine(r.sourceOf(e).Rerun, e.ID))
	return lines
}

// extent gives the verdict, and how much of the case has it.
func (e *Entry) extent() string {
	if e.Samples.total() < 2 {
		return string(e.Verdict)
	}
	return fmt.Sprintf("%s in %d of %d samples", e.Verdict, e.Samples.Failed, e.Samples.total())
}

func (r *Report) printSurprises(p text.Printer, full bool) {
	for _, kind := range []struct {
		standing Standing
		title    string
	}{
		{UnexpectedPass, "listed as failing in the baseline, and now passing"},
		{LostPass, "passing in the baseline, and no longer checked"},
	} {
		count, shown := r.standings[kind.standing], r.surprises[kind.standing]
		if count == 0 {
			continue
		}
		if full {
			shown = slices.DeleteFunc(slices.Clone(r.Cases), func(e Entry) bool { return e.Baseline != kind.standing })
		}
		p.Linef("")
		p.Linef("FAIL [%s] %s: %s", kind.standing, text.Count(count, "case"), kind.title)
		for _, e := range shown {
			if e.Verdict.Passes() {
				p.Linef("  %s", r.locate(&e))
			} else {
				p.Linef("  %s: %s: %s", r.locate(&e), e.Verdict, e.Reason)
			}
		}
		if count > len(shown) {
			p.Linef("  and %d more", count-len(shown))
		}
	}
}

func (r *Report) printReasons(p text.Printer, full bool) {
	if len(r.reasons) > 0 {
		p.Linef("")
	}
	for _, v := range excuses {
		rest := r.verdicts[v]
		reasons := r.reasonsFor(v)
		if !full && len(reasons) > maxReasonLines {
			reasons = reasons[:maxReasonLines-1]
		}
		for _, reason := range reasons {
			p.Linef("%6d %s: %s", reason.Count, v, reason.Text)
			rest -= reason.Count
		}
		if rest > 0 {
			p.Linef("%6d %s for other reasons", rest, v)
		}
	}
	for i, reason := range r.reasonsFor(partlyUndefined) {
		if i < maxReasonLines || full {
			p.Linef("%6d %s: %s", reason.Count, reason.Verdict, reason.Text)
		}
	}
}

// Totals counts the cases of each verdict, on one line.
func (r *Report) Totals() string {
	var parts []string
	for _, v := range verdictOrder {
		if n := r.verdicts[v]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, v))
		}
	}
	line := strings.TrimSuffix(text.Count(r.Total(), "case")+": "+strings.Join(parts, ", "), ": ")
	if n := r.samples.total(); n > 0 {
		line += "; " + text.Count(n, "sample")
	}
	if n := r.samples.Undefined; n > 0 {
		line += fmt.Sprintf(", of which %d undefined", n)
	}
	return line
}

var verdictOrder = []judge.Verdict{
	judge.Exact, judge.Permitted, judge.Undefined, judge.Skipped, judge.OutsideTolerance, judge.Violation, judge.Crash, judge.Timeout,
}

// Conclusion says on one line how the run ended.
func (r *Report) Conclusion() string {
	known := 0
	for _, g := range r.groups {
		if g.Known {
			known += g.Count
		}
	}
	line := "PASS"
	switch {
	case r.Incomplete != "":
		line = "INCOMPLETE, with " + text.Count(r.findings, "finding") + " so far"
	case r.Err() != nil:
		line = "NOTHING CHECKED"
	case r.findings > 0:
		line = "FAIL, with " + text.Count(r.findings, "finding")
	}
	var excused []string
	added := r.standings[Added]
	if known > added {
		excused = append(excused, text.Count(known-added, "known failure"))
	}
	if added > 0 {
		excused = append(excused, text.Count(added, "failure")+" in cases newer than the baseline")
	}
	if excused != nil {
		line += ", apart from " + text.List(excused)
	}
	return fmt.Sprintf("%s (%.1f s)", line, r.Seconds)
}
