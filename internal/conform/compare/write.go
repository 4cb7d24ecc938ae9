package compare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/text"
)

// Version is the version of a comparison's JSON.
const Version = 1

// WriteJSON writes the comparison with every case that differs.
func (c *Comparison) WriteJSON(w io.Writer) error {
	status := "pass"
	if c.Incomplete != "" {
		status = "error"
	} else if len(c.Changes) > 0 {
		status = "fail"
	}
	return json.NewEncoder(w).Encode(struct {
		Version int    `json:"climage_compare"`
		Status  string `json:"status"`
		*Comparison
	}{Version, status, c})
}

var titles = map[Kind]string{
	Broken:    "now failing",
	Unchecked: "no longer checked",
	Fixed:     "fixed",
	Refailed:  "failing in another way",
	Shifted:   "still passing, with other results",
	Added:     "newly checked, and passing",
}

// maxGroups is how many groups of each kind a short comparison shows.
const maxGroups = 6

// WriteText groups like changes, and names one case of each group or, if full, all of them.
func (c *Comparison) WriteText(w io.Writer, full bool) error {
	p := text.NewPrinter(w)
	p.Linef("old  %v", c.Old)
	p.Linef("new  %v", c.New)
	for _, kind := range kinds {
		ids, total := c.grouped(kind)
		if total == 0 {
			continue
		}
		p.Linef("")
		p.Linef("%s %s", text.Count(total, "case"), titles[kind])
		labels := slices.SortedFunc(maps.Keys(ids), func(a, b string) int { return cmp.Or(len(ids[b])-len(ids[a]), strings.Compare(a, b)) })
		for i, label := range labels {
			if i == maxGroups && !full {
				p.Linef("%6d others; --verbose lists them", total)
				break
			}
			p.Linef("%6d %s", len(ids[label]), label)
			for k, id := range ids[label] {
				if k == 0 || full {
					p.Linef("       %s", id)
				}
			}
			total -= len(ids[label])
		}
	}
	p.Linef("")
	if c.OtherInputs > 0 {
		p.Linef("%s had other inputs under the same id, so only verdicts were compared", text.Count(c.OtherInputs, "case"))
	}
	p.Linef("%s checked in both, %d of them unchanged; %s", text.Count(c.Compared, "case"), c.Unchanged, text.Count(len(c.Changes), "change"))
	return p.Flush()
}

func (c *Comparison) grouped(kind Kind) (ids map[string][]string, total int) {
	ids = map[string][]string{}
	for _, change := range c.Changes {
		if change.Kind == kind {
			label := change.label()
			ids[label] = append(ids[label], change.ID)
			total++
		}
	}
	return ids, total
}

// label is the same for like changes.
func (c Change) label() string {
	switch c.Kind {
	case Broken, Refailed:
		return fmt.Sprintf("[%s] %s", c.New.Cause, c.New.Summary)
	case Fixed:
		return fmt.Sprintf("[%s] %s", c.Old.Cause, c.Old.Summary)
	}
	return fmt.Sprintf("%s, and now %s", cmp.Or(c.Old.Verdict, "absent"), cmp.Or(c.New.Verdict, "absent"))
}
