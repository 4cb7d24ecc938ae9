// Package compare compares two recordings of one suite, to show what a driver update changed.
package compare

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/verify"
)

// Kind is what happened to a case.
type Kind string

// The kinds of change.
const (
	Broken    Kind = "broken"    // it fails, and did not
	Unchecked Kind = "unchecked" // it was checked, and is now skipped, undefined or absent
	Fixed     Kind = "fixed"     // it failed, and passes
	Refailed  Kind = "refailed"  // it fails in another way
	Shifted   Kind = "shifted"   // it still passes, with other results
	Added     Kind = "added"     // it passes, and was not checked
)

var kinds = []Kind{Broken, Unchecked, Fixed, Refailed, Shifted, Added}

// Side is one recording's judgement of a case. The zero value is a case that it lacks.
type Side struct {
	Verdict judge.Verdict  `json:"verdict"`
	Cause   diagnose.Cause `json:"cause,omitempty"`
	Summary string         `json:"summary,omitempty"`

	input, results digest
}

// Change is a case that differs.
type Change struct {
	ID   string `json:"id"`
	Kind Kind   `json:"change"`
	Old  Side   `json:"old,omitzero"`
	New  Side   `json:"new,omitzero"`
}

// Comparison takes all of the old recording's cases, then the new one's, and then Finish.
type Comparison struct {
	Old       report.Source `json:"old"`
	New       report.Source `json:"new"`
	Tolerance string        `json:"tolerance"`
	// Compared counts the cases that both recordings checked, and Unchanged those of them that agree.
	Compared  int `json:"compared"`
	Unchanged int `json:"unchanged"`
	// OtherInputs counts those whose inputs differ, so that only their verdicts can be compared.
	OtherInputs int      `json:"other_inputs"`
	Changes     []Change `json:"cases"`
	// Incomplete says why the comparison could not be made, if it could not.
	Incomplete string `json:"incomplete,omitempty"`

	criteria verify.Criteria
	old      map[string]Side
}

// New starts a comparison.
func New(criteria verify.Criteria) *Comparison {
	return &Comparison{Tolerance: criteria.Name(), Changes: []Change{}, criteria: criteria, old: map[string]Side{}}
}

func (c *Comparison) side(j verify.Judged) Side {
	s := Side{Verdict: j.Entry.Verdict, Cause: j.Entry.Cause, Summary: j.Entry.Summary}
	s.input, s.results = digests(j, c.criteria.Tolerance)
	return s
}

// AddOld takes a case of the old recording.
func (c *Comparison) AddOld(j verify.Judged) { c.old[j.Entry.ID] = c.side(j) }

// AddNew takes a case of the new recording.
func (c *Comparison) AddNew(j verify.Judged) {
	id := j.Entry.ID
	c.add(Change{ID: id, Old: c.old[id], New: c.side(j)})
	delete(c.old, id)
}

// Finish counts the cases that the new recording lacks. It is an error if no case could be compared.
func (c *Comparison) Finish() error {
	for _, id := range slices.Sorted(maps.Keys(c.old)) {
		c.add(Change{ID: id, Old: c.old[id]})
	}
	slices.SortStableFunc(c.Changes, func(a, b Change) int {
		return cmp.Compare(slices.Index(kinds, a.Kind), slices.Index(kinds, b.Kind))
	})
	switch {
	case c.Compared == 0:
		return errors.New("nothing was compared: no id was checked in both recordings")
	case c.OtherInputs == c.Compared:
		return fmt.Errorf("the recordings are not of one suite: all %d cases that share an id have other inputs; record both with one seed", c.Compared)
	}
	return nil
}

func (c *Comparison) add(change Change) {
	change.Kind = kindOf(change.Old, change.New)
	if change.Kind != "" {
		c.Changes = append(c.Changes, change)
	}
	if !change.Old.Verdict.Checked() || !change.New.Verdict.Checked() {
		return
	}
	c.Compared++
	if change.Kind == "" {
		c.Unchanged++
	}
	if change.Old.input != change.New.input {
		c.OtherInputs++
	}
}

func kindOf(before, after Side) Kind {
	switch was, is := before.Verdict, after.Verdict; {
	case is.Fails() && !was.Fails():
		return Broken
	case was.Checked() && !is.Checked():
		return Unchecked
	case is.Passes() && was.Fails():
		return Fixed
	case is.Passes() && !was.Passes():
		return Added
	case !is.Checked() || before.input != after.input:
		return ""
	case is.Fails() && before.results != after.results:
		return Refailed
	case before.results != after.results:
		return Shifted
	}
	return ""
}
