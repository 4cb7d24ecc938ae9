package filediff

import (
	"errors"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/imagediff/texeldiff"
	"github.com/climage/climage/internal/testkit/imagetest"
)

func pageOf(t *testing.T, r *Report) string {
	t.Helper()
	var b strings.Builder
	if err := r.WriteHTML(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestAPageOpensAtWhatIsWorst(t *testing.T) {
	d := image.Descriptor{Type: image.Type3D, Format: imagetest.Format(t, "R/UNORM_INT8"), Width: 1, Height: 1, Depth: 3}
	var r Report
	for i, codes := range [][]byte{{1, 0, 0}, {0, 0, 0}, {9, 90, 2}} {
		c, _ := texeldiff.Images(imagetest.Wrap(t, d), imagetest.Wrap(t, d, codes...), texeldiff.Tolerance{})
		e := NewEntry(Pair{Name: fmt.Sprint("<file>", i)}, c)
		if !c.Pass() {
			r.Album.Add(&e, c)
		}
		r.Entries = append(r.Entries, e)
	}
	page := pageOf(t, &r)
	var order []string
	for _, match := range regexp.MustCompile(`&lt;file&gt;(\d)|title="(slice \d)"[^>]*>\d</label>\n<div class="panel">\n<h3>slice \d, the worst`).FindAllStringSubmatch(page, -1) {
		order = append(order, match[1]+match[2])
	}
	// The index, and then each mismatch's heading and the slice that it opens at.
	if want := []string{"2", "0", "1", "2", "slice 1", "0", "slice 0"}; !slices.Equal(order, want) || strings.Count(page, " checked>") != 2 {
		t.Errorf("the page shows %q:\n%s", order, page)
	}
}

func TestAShelfKeepsTheWorstThatFit(t *testing.T) {
	var s shelf
	drawn := 0
	for _, rmse := range []float64{2, 5, 3, 1, 9, 2} {
		s.add(&texeldiff.Result{Texels: 1, Peak: 1, RMSE: rmse}, 25<<10, func() template.HTML {
			drawn++
			return template.HTML(strings.Repeat("x", 10<<10))
		})
	}
	if len(s.items) != 2 || s.items[0].result.RMSE != 9 || s.items[1].result.RMSE != 5 || drawn != 4 {
		t.Errorf("%d are kept, after drawing %d", len(s.items), drawn)
	}
}

func TestTheIndexStaysWithinItsBudget(t *testing.T) {
	r := Report{Entries: slices.Repeat([]Entry{{Status: Error, Err: errors.New(strings.Repeat("<", 20<<10))}}, 60)}
	if page := pageOf(t, &r); len(page) > indexBudget+10<<10 || !strings.Contains(page, "Files not listed: 2") {
		t.Errorf("the page has %d bytes", len(page))
	}
}
