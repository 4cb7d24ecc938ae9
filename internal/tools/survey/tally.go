package survey

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/model"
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
	All Count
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
	same, err := compare(c)
	if err != nil {
		return nil, err
	}
	known, err := model.KnownExact(c, sampler.H100(), formats.H100())
	if err != nil {
		return nil, err
	}
	var count Count
	for i, same := range same {
		one := Count{Total: 1}
		if same {
			one.Matched = 1
		}
		if !known(i) {
			one.Unknown, one.UnknownMatched = 1, one.Matched
		} else if !same {
			wrong = append(wrong, i)
		}
		count.add(one)
	}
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
	return wrong, nil
}

var profile = model.New(device.H100())

// compare reports whether each read, the texel of each write, or the first one of a fill has the
// profile's bits. Those of a NaN count too.
func compare(c *cases.Case) (same []bool, err error) {
	want, err := profile.Run(context.Background(), c)
	if err != nil || want.Status != "" {
		return nil, errors.Join(err, fmt.Errorf("the profile cannot run case %s: %s", c.ID, want.Reason))
	}
	if c.Op == cases.OpRead {
		for i, got := range c.Results {
			same = append(same, got == want.Results[i])
		}
		return same, nil
	}
	layout, err := image.NewLayout(c.Image.Descriptor)
	if err != nil {
		return nil, err
	}
	coords, size := c.IntCoords, c.Image.Format.ElementSize()
	if c.Op == cases.OpFill {
		coords = [][3]int{[3]int(c.Origin[:3])}
	}
	for _, coord := range coords {
		at, _ := layout.Offset(0, c.Image.Type.Point(coord))
		same = append(same, bytes.Equal(c.Bytes[at:][:size], want.Bytes[at:][:size]))
	}
	return same, nil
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
	classes = append(classes, "filter: "+filter, "read, "+filter+": "+typeName(c.Image.Format))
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
