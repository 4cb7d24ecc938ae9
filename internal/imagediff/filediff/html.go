package filediff

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"sync"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/imagediff/gallery"
	"github.com/climage/climage/internal/imagediff/texeldiff"
)

// These keep a page within PageBudget, however many files there are.
const (
	// PageBudget is the most bytes that a page takes.
	PageBudget = 32 << 20

	fullBudget  = 18 << 20
	smallBudget = 10 << 20
	indexBudget = PageBudget - fullBudget - smallBudget - 1<<20
)

// An Album keeps the pictures for a page: large ones of the worst files, and small ones of the next.
type Album struct {
	// Spell writes a tolerance as the reader would give it. If it is nil, that is as flags.
	Spell func(texeldiff.Tolerance) string

	full, small shelf
	added       int
}

// A shelf keeps the galleries of the worst results that fit a budget, the worst first.
type shelf struct {
	items []shelved
	bytes int
	// cutOff is the worst result that has been dropped. None that is less bad gets its place.
	cutOff *texeldiff.Result
}

type shelved struct {
	result *texeldiff.Result
	html   template.HTML
}

// Add draws an entry's images, if they are among the worst so far.
func (a *Album) Add(e *Entry, c *texeldiff.Comparison) {
	if c.Mismatch != "" {
		return
	}
	a.added++
	draw := func(size gallery.Size) func() template.HTML {
		return func() template.HTML {
			return gallery.Render(c, gallery.Options{Size: size, ID: fmt.Sprint("slices", a.added), Spell: a.Spell})
		}
	}
	a.full.add(e.Result, fullBudget, draw(gallery.Full))
	a.small.add(e.Result, smallBudget, draw(gallery.Small))
}

func (s *shelf) add(result *texeldiff.Result, budget int, draw func() template.HTML) {
	// The heading and the descriptions above a gallery take room too.
	const around = 2 << 10
	if s.cutOff != nil && worseFirst(result, s.cutOff) >= 0 {
		return
	}
	item := shelved{result, draw()}
	s.bytes += around + len(item.html)
	s.items = append(s.items, item)
	slices.SortStableFunc(s.items, func(a, b shelved) int { return worseFirst(a.result, b.result) })
	for s.bytes > budget {
		last := len(s.items) - 1
		s.bytes -= around + len(s.items[last].html)
		s.cutOff = s.items[last].result
		s.items = slices.Delete(s.items, last, last+1)
	}
}

// galleries returns the largest that is kept of each result.
func (a *Album) galleries() map[*texeldiff.Result]template.HTML {
	byResult := map[*texeldiff.Result]template.HTML{}
	for _, item := range slices.Concat(a.small.items, a.full.items) {
		byResult[item.result] = item.html
	}
	return byResult
}

// worseFirst orders results: another shape comes first, then NaNs and infinities, then the lowest PSNR.
func worseFirst(a, b *texeldiff.Result) int {
	share := func(n int64, r *texeldiff.Result) float64 { return float64(n) / float64(max(r.Texels, 1)) }
	return cmp.Or(
		cmp.Compare(min(a.Texels, 1), min(b.Texels, 1)),
		cmp.Compare(share(b.NonFinite, b), share(a.NonFinite, a)),
		cmp.Compare(a.PSNR(), b.PSNR()),
		cmp.Compare(share(b.Beyond, b), share(a.Beyond, a)))
}

//go:embed page.html
var pageSource string

var page = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"show": text.Printable, "style": gallery.Style}
	return template.Must(template.New("page").Funcs(functions).Parse(pageSource))
})

// pageOrder ranks the statuses on a page.
var pageOrder = []Status{Error, Mismatch, MissingActual, MissingGolden, Updated, Match}

type pageRow struct {
	*Entry
	Gallery template.HTML
}

type pageView struct {
	*Report
	Rows      []pageRow
	SkipRows  []Skip
	BudgetMiB int
	// Unpictured counts the mismatches that have no pictures for lack of room, and Unlisted the files that have no row.
	Unpictured, Unlisted int
}

// WriteHTML writes one page that needs no other file. What is worst comes first.
func (r *Report) WriteHTML(w io.Writer) error {
	galleries := r.Album.galleries()
	rows := make([]pageRow, len(r.Entries))
	for i := range rows {
		rows[i] = pageRow{&r.Entries[i], galleries[r.Entries[i].Result]}
	}
	slices.SortStableFunc(rows, func(a, b pageRow) int {
		byStatus := slices.Index(pageOrder, a.Status) - slices.Index(pageOrder, b.Status)
		if byStatus == 0 && a.Status == Mismatch {
			return worseFirst(a.Result, b.Result)
		}
		return byStatus
	})
	v := pageView{Report: r, BudgetMiB: PageBudget >> 20}
	room := indexBudget
	fits := func(words ...string) bool {
		const markup = 200
		room -= markup + len(template.HTMLEscaper(words))
		return room >= 0
	}
	for _, row := range rows {
		if row.Status == Mismatch && row.Result.Mismatch == "" && row.Gallery == "" {
			v.Unpictured++
		}
		if fits(slices.Concat(row.Notices, []string{row.Name, row.Want, row.Got, row.Summary()})...) {
			v.Rows = append(v.Rows, row)
		}
	}
	for _, skip := range r.Skipped {
		if fits(skip.Path, skip.Reason) {
			v.SkipRows = append(v.SkipRows, skip)
		}
	}
	v.Unlisted = len(rows) + len(r.Skipped) - len(v.Rows) - len(v.SkipRows)
	return page().Execute(w, v)
}
