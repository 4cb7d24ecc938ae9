package survey

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/cases"
	"github.com/climage/climage/internal/model"
	"github.com/climage/climage/sampler"
)

// Count counts reads or stored texels. One matches if every bit of every channel does.
type Count struct {
	// Total and Matched count them all. Unknown and UnknownMatched count those among them that are
	// outside the classes known to be exact.
	Total, Matched          int
	Unknown, UnknownMatched int
}

// Wrong counts the mismatches inside the classes known to be exact.
func (c Count) Wrong() int { return c.Total - c.Matched - (c.Unknown - c.UnknownMatched) }

func (c *Count) add(other Count) {
	*c = Count{c.Total + other.Total, c.Matched + other.Matched, c.Unknown + other.Unknown, c.UnknownMatched + other.UnknownMatched}
}

// Tally holds counts by class. The zero value is empty, and Add is safe for concurrent use.
type Tally struct {
	// FromFile takes all NaNs for one, since a case file does not keep their bits.
	FromFile bool
	All      Count
	// Classes is keyed by a heading and a value, such as "filter: LINEAR".
	Classes map[string]Count

	mu sync.Mutex
}

// Add compares a case's outcome with the profile's. It returns the accesses that differ though
// they are known to be exact.
func (t *Tally) Add(c *cases.Case) (wrong []int, err error) {
	if c.Status != "" || c.Results == nil && c.Bytes == nil {
		return nil, fmt.Errorf("case %s has no results: %s %s", c.ID, c.Status, c.Reason)
	}
	compare := t.compareStores
	if c.Op == cases.OpRead {
		compare = t.compareReads
	}
	var count Count
	err = compare(c, func(i int, known, same bool) {
		one := Count{Total: 1}
		if same {
			one.Matched = 1
		}
		if !known {
			one.Unknown, one.UnknownMatched = 1, one.Matched
		}
		if count.add(one); known && !same {
			wrong = append(wrong, i)
		}
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.Classes == nil {
		t.Classes = map[string]Count{}
	}
	for _, name := range classesOf(c) {
		sum := t.Classes[name]
		sum.add(count)
		t.Classes[name] = sum
	}
	t.All.add(count)
	return wrong, err
}

func (t *Tally) compareReads(c *cases.Case, note func(i int, known, same bool)) error {
	want, err := model.Kernel(c, sampler.H100(), formats.H100())
	if err != nil {
		return err
	}
	known, err := c.KnownExact(sampler.H100(), formats.H100())
	if err != nil {
		return err
	}
	for i, got := range c.Results {
		same := got == want.Results[i]
		if !same && t.FromFile && c.Image.Format.Class() == formats.ClassFloat {
			same = withOneNaN(got) == withOneNaN(want.Results[i])
		}
		note(i, known(i), same)
	}
	return nil
}

func withOneNaN(c formats.Color) formats.Color {
	for i, v := range c.Floats() {
		if v != v {
			c[i] = 1<<32 - 1
		}
	}
	return c
}

// compareStores compares the texel of each write, or the first one of a fill.
func (t *Tally) compareStores(c *cases.Case, note func(i int, known, same bool)) error {
	img, err := image.Wrap(c.Image.Descriptor, c.Bytes)
	if err != nil {
		return err
	}
	coords, codec := c.IntCoords, img.Layout().Codec()
	if c.Op == cases.OpFill {
		coords = [][3]int{[3]int(c.Origin[:3])}
	}
	want := make([]byte, c.Image.Format.ElementSize())
	for i, coord := range coords {
		p := c.Image.Type.Point(coord)
		codec.Encode(want, 0, c.Values[i], formats.H100())
		note(i, formats.H100().KnownExact(c.Image.Format), codec.Codes(img.Row(p.Y, p.Z), p.X) == codec.Codes(want, 0))
	}
	return nil
}

func classesOf(c *cases.Case) []string {
	kind, _, _ := strings.Cut(c.ID, "/")
	classes := []string{"kind: " + kind, "image: " + c.Image.Type.Short()}
	if c.Op != cases.OpRead {
		return append(classes, fmt.Sprintf("%s: %s", c.Op, typeName(c.Image.Format)))
	}
	filter := "none"
	if c.Sampler != nil {
		filter = c.Sampler.WithDefaults().Filter.String()
	}
	classes = append(classes, "filter: "+filter, "read: "+typeName(c.Image.Format))
	switch {
	case c.LODs != nil:
		return append(classes, "level: explicit")
	case c.Gradients != nil && c.Image.Type.IsCube():
		return append(classes, "level: gradients on a cube")
	case c.Gradients != nil:
		return append(classes, "level: gradients")
	}
	return classes
}

// WriteTable writes the counts as a Markdown table.
func (t *Tally) WriteTable(w io.Writer) error {
	var b strings.Builder
	b.WriteString("| Class | Accesses | Matched | Not known exact | Wrong though known exact |\n|---|--:|--:|--:|--:|\n")
	row := func(name string, c Count) {
		// Cut, not rounded, so that only a full match shows as 100.
		share := float64(int64(c.Matched)*1e5/int64(max(c.Total, 1))) / 1e3
		fmt.Fprintf(&b, "| %s | %d | %g %% | %d | %d |\n", name, c.Total, share, c.Unknown, c.Wrong())
	}
	for _, name := range slices.Sorted(maps.Keys(t.Classes)) {
		row(name, t.Classes[name])
	}
	row("all", t.All)
	_, err := io.WriteString(w, b.String())
	return err
}
