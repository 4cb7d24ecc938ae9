package diagnose

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
)

// This file suspects host commands.

var (
	fillSuspects = hypotheses{
		// A fill has one color, which a permutation may fit by chance.
		exact:  []suspect{wrapped, nearlyStored, permutedValues, srgbSkipped},
		narrow: []suspect{misplaced, unsaturated, lostWrite, otherChannelType, storedUnconverted},
	}
	transferSuspects = hypotheses{narrow: []suspect{misplaced}}
)

func command(t trial) Diagnosis {
	expected, _ := judge.Expect(t.Case, t.tolerance) // The case was judged, and of a refused kernel nothing is expected.
	code := clerr.Success
	if t.Error != nil {
		code = *t.Error
	}
	named := func(cause Cause, summary string) Diagnosis { return Diagnosis{Cause: cause, Summary: summary} }
	allowed := slices.Contains(expected.Errors, code)
	refusedValid := t.Op.IsKernel() || t.Reason != "" || !allowed && !expected.Invalid
	switch {
	case code != clerr.Success && refusedValid:
		return named(ErrorCode, fmt.Sprintf("a valid call is refused with %v", code))
	case code != clerr.Success && allowed:
		return named(ErrorCode, "a refused command changes memory")
	case code != clerr.Success:
		return named(ErrorCode, fmt.Sprintf("an invalid call gets %v, which does not apply", code))
	case !allowed:
		return named(ErrorCode, "an invalid call succeeds")
	case t.Op == cases.OpFormats:
		return named(MissingFormat, "a format that the specification requires is not listed")
	case t.Info != nil:
		return named(Query, "the answer is wrong for "+text.List(t.wrongAnswers(expected)))
	case t.unchanged():
		return named(LostWrite, "the command succeeds and changes nothing")
	case t.Op == cases.OpFill:
		return fillSuspects.searchStores(t)
	}
	return transferSuspects.search(t.alone())
}

// unchanged reports whether a command left its target as it was.
func (t trial) unchanged() bool {
	if t.HostBytes != nil {
		return bytes.Equal(t.HostBytes, t.Host.Data)
	}
	before, err := t.Target().View()
	return err == nil && bytes.Equal(t.Bytes, before.Bytes())
}

func (t trial) wrongAnswers(expected judge.Expectation) (keys []string) {
	for _, key := range t.Op.InfoKeys() {
		answer, asked := t.Info[key]
		if r, judged := expected.Info[key]; asked && judged && (float64(answer) < r.Lo || float64(answer) > r.Hi) {
			keys = append(keys, key)
		}
	}
	return keys
}
