package findings

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/climage/climage/device"
	"github.com/climage/climage/internal/base/text"
)

func outside(line int, count int64) device.Finding {
	return device.Finding{
		Rule: device.RuleWriteOutside, Kernel: "blur", Call: "write_imagef", File: "blur.cl", Line: line, Column: 3,
		Item: &device.Pos{X: int(count)}, Detail: "x is past the width", Count: count,
	}
}

func TestFindingsAreGroupedByRuleAndLine(t *testing.T) {
	var list List
	list.Add(Of(outside(12, 4), "a();"))
	list.Add(Of(outside(3, 1), "b();"))
	list.Add(Of(outside(12, 5), "a();"))
	list.Add(Of(outside(12, 2), "another program's line 12"))
	var got []string
	for _, f := range list.All() {
		got = append(got, f.Headline())
	}
	want := []string{
		"blur.cl:3:3: U9: write out of range", "blur.cl:12:3: U9: write out of range, 9 times", "blur.cl:12:3: U9: write out of range, 2 times",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if item := list.All()[1].Item; item[0] != 4 {
		t.Errorf("the group tells of work-item %v, and not of the first", item)
	}
}

func TestSourceStaysText(t *testing.T) {
	f := Of(outside(1, 1), "/* <script> \x1b[2J */"+strings.Repeat("x", 1e4))
	var terminal, page strings.Builder
	p := text.NewPrinter(&terminal)
	f.Print(p)
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	if err := Page(`{{template "findings" .}}`).Execute(&page, []Finding{f}); err != nil {
		t.Fatal(err)
	}
	for _, out := range []string{terminal.String(), page.String()} {
		if strings.Contains(out, "\x1b") || !strings.Contains(out, "script") || len(out) > 1000 {
			t.Errorf("the line is shown as %q", out)
		}
	}
	if strings.Contains(page.String(), "<script>") {
		t.Error("the page holds the source's markup")
	}
}
