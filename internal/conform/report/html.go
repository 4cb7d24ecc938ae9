package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
)

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"show":  text.Printable,
		"lines": func(s string) []string { return strings.Split(strings.TrimSpace(s), "\n") },
		"words": func(s string) string { return strings.ReplaceAll(s, "_", " ") },
		"json":  func(b []byte) string { return string(b) },
	}).Parse(pageSource))
})

// page is what the template shows.
type page struct {
	*Report
	Faults  []fault
	Columns []string
	Rows    []row
	// Opened holds the cells that have something to explain.
	Opened []*gridCell
}

type fault struct {
	Group
	Case shownCase
}

type row struct {
	Format string
	Cells  []*gridCell
}

// gridCell is the cases of one format and operation.
type gridCell struct {
	Anchor, Title                  string
	Passed, Failed, Known, Ignored int
	Cases                          []shownCase
}

type shownCase struct {
	*Entry
	Name, Extent, Rerun, Repro string
}

// Class names the cell's worst content, for the style sheet.
func (c *gridCell) Class() string {
	switch {
	case c.Failed > c.Passed:
		return "fail"
	case c.Failed > 0:
		return "some"
	case c.Known > 0:
		return "known"
	case c.Passed > 0:
		return "pass"
	}
	return "idle"
}

// Label gives the failures over the cases checked, or those alone.
func (c *gridCell) Label() string {
	checked := c.Passed + c.Failed + c.Known
	switch {
	case c.Failed+c.Known > 0:
		return fmt.Sprintf("%d/%d", cmp.Or(c.Failed, c.Known), checked)
	case checked > 0:
		return fmt.Sprint(checked)
	}
	return "–"
}

// WriteHTML writes one page that needs no script and no other file. It needs Keep.
func (r *Report) WriteHTML(w io.Writer) error {
	p := page{Report: r}
	for _, g := range r.Groups() {
		p.Faults = append(p.Faults, fault{g, r.shown(&g.Example)})
	}
	p.layOut(r.cells())
	return pageTemplate().Execute(w, p)
}

func (r *Report) shown(e *Entry) shownCase {
	source := r.sourceOf(e)
	return shownCase{e, r.locate(e), e.extent(), commandLine(source.Rerun, e.ID), commandLine(source.Repro, e.ID)}
}

// place is a cell's row and column.
type place struct{ format, column string }

const other = "other"

func placeOf(e *Entry) place {
	p := place{cmp.Or(strings.Trim(e.Order+"/"+e.ChannelType, "/"), other), cmp.Or(e.Op, other)}
	if e.Op == string(cases.OpRead) {
		p.column = "read " + strings.ToLower(cmp.Or(e.Filter, "samplerless"))
	}
	return p
}

func (r *Report) cells() map[place]*gridCell {
	cells := map[place]*gridCell{}
	for i := range r.Cases {
		e := &r.Cases[i]
		c := obtain(cells, placeOf(e))
		switch {
		case e.Fails():
			c.Failed++
		case e.Verdict.Fails():
			c.Known++
		case e.Verdict.Passes():
			c.Passed++
			continue
		default:
			c.Ignored++
		}
		c.Cases = append(c.Cases, r.shown(e))
	}
	return cells
}

func (p *page) layOut(cells map[place]*gridCell) {
	formats, columns := map[string]bool{}, map[string]bool{}
	for at := range cells {
		formats[at.format], columns[at.column] = true, true
	}
	rank := func(column string) uint {
		op, _, _ := strings.Cut(column, " ")
		return uint(slices.Index(cases.Ops(), cases.Op(op))) // An unknown one comes last.
	}
	p.Columns = slices.SortedFunc(maps.Keys(columns), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	})
	for _, format := range slices.Sorted(maps.Keys(formats)) {
		line := row{Format: format}
		for _, column := range p.Columns {
			c := cells[place{format, column}]
			line.Cells = append(line.Cells, c)
			if c != nil && c.Cases != nil {
				c.Anchor, c.Title = fmt.Sprint("cell", len(p.Opened)), format+", "+column
				p.Opened = append(p.Opened, c)
			}
		}
		p.Rows = append(p.Rows, line)
	}
}
