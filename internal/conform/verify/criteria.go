// Package verify is the run loop: it takes cases from a recording or a device, has them judged and
// diagnosed on all cores, and hands the judgements on in order.
package verify

import (
	"encoding/json"
	"slices"

	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/diagnose"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/report"
)

// Criteria is what cases are held to.
type Criteria struct {
	Tolerance judge.Tolerance
	// exact is nil unless a profile's very bits are demanded.
	exact *exact
}

// Name is what reports and baselines call the criteria.
func (k Criteria) Name() string {
	if k.exact != nil {
		return report.ExactPrefix + k.exact.profile.Name
	}
	return k.Tolerance.Name
}

// Flags returns the command-line flags that choose the criteria.
func (k Criteria) Flags() []string {
	if k.exact != nil {
		return []string{"--exact", k.exact.profile.Name}
	}
	if k.Tolerance == judge.Default() {
		return nil
	}
	return []string{"--tolerance", k.Tolerance.Name}
}

// Repro returns the command that writes a case as C, given what names its source. A C program
// holds a driver to a tolerance, so there is none for exact bits.
func (k Criteria) Repro(source ...string) []string {
	if k.exact != nil {
		return nil
	}
	return slices.Concat([]string{"climage", "repro"}, source, k.Flags())
}

// Judged is a case with its judgement.
type Judged struct {
	Case  *cases.Case
	Entry report.Entry
	// Minimal is a failing case cut down, as a case file holds it, unless it is large even so.
	Minimal json.RawMessage
}

// maxMinimal is the most bytes of data that a report quotes for one case.
const maxMinimal = 64 << 10

// Judge judges and diagnoses the outcome that a case holds.
func (k Criteria) Judge(c *cases.Case) (Judged, error) {
	result, err := judge.Case(c, k.Tolerance)
	if err != nil {
		return Judged{}, err
	}
	diagnosis := diagnose.Case(c, result, k.Tolerance)
	if k.exact != nil {
		result, diagnosis, err = k.exact.judge(c, result, diagnosis)
		if err != nil {
			return Judged{}, err
		}
	}
	result = diagnosis.Focus(c, result, k.Tolerance)
	j := Judged{Case: c, Entry: report.NewEntry(c, result, diagnosis)}
	if result.Verdict.Fails() && len(c.Image.Data) <= maxMinimal {
		if minimal := diagnose.Minimal(c, result); weight(minimal) <= maxMinimal {
			j.Minimal, err = minimal.MarshalJSON()
		}
	}
	return j, err
}

// weight is about how many bytes a case takes.
func weight(c *cases.Case) int {
	const perAccess = 64
	return len(c.Image.Data) + len(c.Target().Data) + len(c.Host.Data) + len(c.Bytes) + len(c.HostBytes) + perAccess*c.Accesses()
}
