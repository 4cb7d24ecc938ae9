package report

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
)

// Group is the failing cases with one diagnosis.
type Group struct {
	Cause   diagnose.Cause `json:"cause"`
	Summary string         `json:"summary"`
	// Scope says what sets the cases apart from the others, such as "for R and RG, under CLAMP".
	Scope string `json:"scope,omitempty"`
	// Known is set if a baseline excuses them.
	Known bool `json:"known,omitempty"`
	Count int  `json:"count"`
	// Example is the simplest of them. Minimal is that case cut down, unless it is large even so.
	Example Entry           `json:"example"`
	Minimal json.RawMessage `json:"minimal,omitempty"`
	Rerun   string          `json:"rerun,omitempty"`
	Repro   string          `json:"repro,omitempty"`

	traits traitSets
	calls  map[call]bool
}

// call tells apart the cases that a failure is compared with. Invalid calls are tried on few formats.
type call struct {
	op      string
	invalid bool
}

type groupKey struct {
	cause   diagnose.Cause
	summary string
	known   bool
}

func keyOf(e *Entry) groupKey { return groupKey{e.Cause, e.Summary, e.Excused()} }

func (g *Group) add(e Entry, minimal json.RawMessage) {
	if g.Count == 0 || minimal != nil && (g.Minimal == nil || g.prefers(&e, minimal)) {
		g.Example, g.Minimal = e, minimal
	}
	g.Cause, g.Summary, g.Known = e.Cause, e.Summary, e.Excused()
	g.Count++
	g.traits.add(e.Traits)
	if g.calls == nil {
		g.calls = map[call]bool{}
	}
	g.calls[call{e.Op, e.Invalid}] = true
}

// prefers reports whether a case would make a better example: first one with no other fault in it,
// then one that breaks the specification and not only our tolerance, and then a small one.
func (g *Group) prefers(e *Entry, minimal json.RawMessage) bool {
	return cmp.Or(
		falseFirst(e.Mixed, g.Example.Mixed),
		falseFirst(e.Verdict != judge.Violation, g.Example.Verdict != judge.Violation),
		len(minimal)-len(g.Minimal),
		strings.Compare(e.ID, g.Example.ID),
	) < 0
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// Headline says what is wrong and where: "104 cases: border alpha is 0 and should be 1, for R and RG".
func (g Group) Headline() string {
	return strings.TrimSuffix(text.Count(g.Count, "case")+": "+g.Summary+", "+g.Scope, ", ")
}

// Groups lists the groups: those that fail the run before the known ones, and the largest first.
func (r *Report) Groups() []Group {
	all := make([]Group, 0, len(r.groups))
	for _, group := range r.groups {
		g := *group
		g.Scope = r.scope(&g)
		source := r.sourceOf(&g.Example)
		g.Rerun, g.Repro = commandLine(source.Rerun, g.Example.ID), commandLine(source.Repro, g.Example.ID)
		all = append(all, g)
	}
	slices.SortFunc(all, func(a, b Group) int {
		return cmp.Or(falseFirst(a.Known, b.Known), b.Count-a.Count, cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Summary, b.Summary))
	})
	return all
}

func (r *Report) sourceOf(e *Entry) Source {
	if i := slices.IndexFunc(r.Sources, func(s Source) bool { return s.File == e.File }); i >= 0 {
		return r.Sources[i]
	}
	return Source{}
}

// traitSets holds the values seen of each trait, in the order of phrases.
type traitSets [len(phrases)]map[string]bool

// phrases puts each trait into words. The operation comes last.
var phrases = [...]struct{ before, after string }{
	{"for ", ""}, {"of ", ""}, {"in ", ""}, {"under ", ""}, {"with ", ""}, {"at ", " coordinates"}, {"on ", ""},
}

const opTrait = len(phrases) - 1

func (s *traitSets) add(t Traits) {
	for i, value := range [len(phrases)]string{t.Order, t.ChannelType, t.Type, t.Addressing, t.Filter, t.Coords, t.Op} {
		if s[i] == nil {
			s[i] = map[string]bool{}
		}
		s[i][value] = true
	}
}

// maxNamed is the most values of one trait that are worth naming.
const maxNamed = 3

// scope names the traits in which the failing cases have only a few of the values that were checked.
func (r *Report) scope(g *Group) string {
	failing := &g.traits
	var parts []string
	for i, phrase := range phrases {
		checked := map[string]bool{}
		for c := range g.calls {
			maps.Copy(checked, r.checked[c][i])
		}
		delete(checked, "")
		// Cases that each have a value of their own have nothing in common.
		narrow := len(failing[i]) < len(checked) && len(failing[i]) < max(g.Count, 2)
		if i == opTrait {
			// Reads go without saying.
			narrow = len(failing[i]) > 1 || !failing[i]["read"]
		}
		if narrow && len(failing[i]) <= maxNamed && !failing[i][""] {
			parts = append(parts, phrase.before+text.List(slices.Sorted(maps.Keys(failing[i])))+phrase.after)
		}
	}
	valid := slices.ContainsFunc(slices.Collect(maps.Keys(g.calls)), func(c call) bool { return !c.invalid })
	if !valid && g.Cause != diagnose.ErrorCode {
		parts = append(parts, "on calls that should be refused")
	}
	return strings.Join(parts, ", ")
}
