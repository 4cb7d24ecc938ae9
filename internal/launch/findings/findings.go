// Package findings gathers the sanitizer's findings by rule and line, and writes them for reports.
package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/junit"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/sanitize"
)

// Finding is one rule, broken at one line. Its tags are those of the JSON reports.
type Finding struct {
	Rule    string `json:"rule"`
	Summary string `json:"summary"`
	// Kernel is "" for a call of the host's. That has a File and no Line if only its library is known.
	Kernel string `json:"kernel"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
	Source string `json:"source,omitempty"`
	// Count is how many accesses or texels broke the rule. The rest tells of the first.
	Count   int64    `json:"count"`
	Call    string   `json:"call"`
	Item    []int    `json:"item,omitempty"`
	Details []string `json:"details"`
}

// longestSource bounds the line that is shown, since some programs are all one line.
const longestSource = 200

// Of converts a finding. source is the text of its line, or "".
func Of(f device.Finding, source string) Finding {
	converted := Finding{
		Rule: string(f.Rule), Summary: sanitize.Rule(f.Rule).Summary(), Kernel: f.Kernel, File: f.File, Line: f.Line, Column: f.Column,
		Source: Excerpt(source, f.Column), Count: max(f.Count, 1), Call: f.Call,
	}
	if f.Item != nil {
		converted.Item = []int{f.Item.X, f.Item.Y, f.Item.Z}
	}
	f.File = ""
	converted.Details = strings.Split(f.String(), "\n\t")[1:]
	return converted
}

// Excerpt returns a line, or the part of a long one around a column.
func Excerpt(line string, column int) string {
	if len(line) > longestSource {
		start := min(max(column-longestSource/2, 0), len(line)-longestSource)
		line = "… " + strings.ToValidUTF8(line[start:start+longestSource], "") + " …"
	}
	return strings.TrimSpace(strings.ReplaceAll(line, "\t", " "))
}

// Place returns "blur.cl:12:7", or as much of that as is known.
func Place(file string, line, column int) string {
	switch {
	case line == 0:
		return cmp.Or(file, "the program")
	case column == 0:
		return fmt.Sprintf("%s:%d", file, line)
	}
	return fmt.Sprintf("%s:%d:%d", file, line, column)
}

// Place returns where the finding is.
func (f Finding) Place() string { return Place(f.File, f.Line, f.Column) }

// Headline says where and what: "blur.cl:12:7: U9: write out of range, 480 times".
func (f Finding) Headline() string {
	headline := fmt.Sprintf("%s: %s: %s", f.Place(), f.Rule, f.Summary)
	if f.Count > 1 {
		headline += fmt.Sprintf(", %d times", f.Count)
	}
	return headline
}

// Lines returns what follows the headline, safe to print.
func (f Finding) Lines() (lines []string) {
	if f.Source != "" {
		lines = append(lines, fmt.Sprintf("%d | %s", f.Line, text.Printable(f.Source)))
	}
	for _, detail := range f.Details {
		lines = append(lines, text.Printable(detail))
	}
	return lines
}

// Print writes the finding for a terminal.
func (f Finding) Print(p text.Printer) {
	p.Linef("%s", f.Headline())
	for _, line := range f.Lines() {
		p.Linef("    %s", line)
	}
}

// Test returns the finding as a failed test.
func (f Finding) Test() junit.Test {
	return junit.Test{
		Name: f.Rule + " at " + f.Place(), Class: cmp.Or(f.Kernel, "host"),
		Failure: &junit.Note{Message: f.Headline(), Type: f.Rule, Detail: strings.Join(f.Lines(), "\n")},
	}
}

// List groups findings. Its zero value is empty and ready.
type List struct{ groups map[group]*Finding }

// group tells apart programs of one name by the text of the line, and host calls of no known line by their function.
type group struct {
	rule, kernel, file, source, call string
	line                             int
}

// Add adds a finding, or its count to that of the same rule at the same line.
func (l *List) Add(f Finding) {
	key := group{rule: f.Rule, kernel: f.Kernel, file: f.File, source: f.Source, line: f.Line}
	if f.Line == 0 {
		key.call = f.Call
	}
	if first := l.groups[key]; first != nil {
		first.Count += f.Count
		return
	}
	if l.groups == nil {
		l.groups = map[group]*Finding{}
	}
	l.groups[key] = &f
}

// All returns the findings in the order of their places. It is never nil, so that JSON has a list.
func (l *List) All() []Finding {
	all := []Finding{}
	for _, f := range l.groups {
		all = append(all, *f)
	}
	slices.SortFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Kernel, b.Kernel),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Call, b.Call), cmp.Compare(a.Source, b.Source))
	})
	return all
}
