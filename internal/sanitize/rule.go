package sanitize

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/climage/climage/internal/base/text"
)

// Rule is the id of a kind of mistake, as reports and docs/reference/rules.md give it.
type Rule string

// The rules of images and buffers in kernels.
const (
	Class           Rule = "U1"
	LinearInteger   Rule = "U2"
	IntegerCoords   Rule = "U3"
	Repeat          Rule = "U4"
	AddressNone     Rule = "U5"
	NonFiniteCoord  Rule = "U6"
	NonFiniteTexel  Rule = "U7"
	ReadOutside     Rule = "U8"
	WriteOutside    Rule = "U9"
	UnnormalizedMip Rule = "U10"
	MixedSamplers   Rule = "U12"
	Forbidden       Rule = "U13"
	SampledWrite    Rule = "U14"
	Unsupported     Rule = "U15"
	StaleRead       Rule = "U16"
	WriteRace       Rule = "write-race"
	WeightlessTap   Rule = "weightless-tap"
)

// The rules that only OpenCL C can break.
const (
	ArrayIndex        Rule = "array-index"
	Misaligned        Rule = "misaligned"
	SameValueRace     Rule = "same-value-race"
	BarrierDivergence Rule = "barrier-divergence"
	UnsetValue        Rule = "unset-value"
	SignedOverflow    Rule = "signed-overflow"
	DivisionByZero    Rule = "division-by-zero"
	IncompleteSampler Rule = "incomplete-sampler"
)

// The rules of host commands. Kernels break some of them too.
const (
	Alias          Rule = "U17"
	OutsideMapping Rule = "U18"
	Mapped         Rule = "U19"
	OwnMemory      Rule = "U21"
	HostOverlap    Rule = "U22"
	HostPointer    Rule = "U23"
	HostType       Rule = "host-type"
	NeverWritten   Rule = "never-written"
	Released       Rule = "released"
)

// The rules that only a program in another process can break.
const (
	BadHandle      Rule = "bad-handle"
	SourceChanged  Rule = "source-changed"
	HostPtrChanged Rule = "host-ptr-changed"
)

var summaries = map[Rule]string{
	Class:           "built-in of the wrong class for the channel type",
	LinearInteger:   "linear filter on an integer read",
	IntegerCoords:   "integer coordinates with a sampler that needs floats",
	Repeat:          "repeat with unnormalized coordinates",
	AddressNone:     "tap outside the image under addressing NONE",
	NonFiniteCoord:  "coordinate that is not finite",
	NonFiniteTexel:  "linear filter over a texel that is not finite",
	ReadOutside:     "read out of range",
	WriteOutside:    "write out of range",
	UnnormalizedMip: "mipmapped read with unnormalized coordinates",
	MixedSamplers:   "normalized and unnormalized samplers on one image",
	Forbidden:       "access that the object's flags forbid",
	SampledWrite:    "one image as source and target",
	Unsupported:     "use that the profile does not support",
	StaleRead:       "read that may not see the kernel's write",
	WriteRace:       "two work-items write one place",
	WeightlessTap:   "tap of weight 0 outside the image under addressing NONE",

	ArrayIndex:        "index outside an array that is part of a larger object",
	Misaligned:        "misaligned access",
	SameValueRace:     "two work-items store the same value in one place",
	BarrierDivergence: "barrier that a work-group does not reach as one",
	UnsetValue:        "use of a value that was never set",
	SignedOverflow:    "signed integer overflow",
	DivisionByZero:    "integer division by zero",
	IncompleteSampler: "sampler constant with a field missing or invalid",

	Alias:          "storage written under one name and used under another",
	OutsideMapping: "host write that the mapping does not allow",
	Mapped:         "use while mapped",
	OwnMemory:      "transfer within an object's own host memory",
	HostOverlap:    "objects on overlapping host memory",
	HostPointer:    "host memory that is short or misaligned",
	HostType:       "host memory of the wrong floating-point type",
	NeverWritten:   "read of what was never written",
	Released:       "use after release",

	BadHandle:      "handle that names no object",
	SourceChanged:  "source of a write changed before the write was done",
	HostPtrChanged: "host memory changed behind its object",
}

// Rules lists every rule, sorted by id.
func Rules() []Rule { return slices.Sorted(maps.Keys(summaries)) }

// LookupRule returns the rule with an id, in any letter case.
func LookupRule(id string) (Rule, error) {
	var ids []string
	for _, rule := range Rules() {
		if strings.EqualFold(string(rule), strings.TrimSpace(id)) {
			return rule, nil
		}
		ids = append(ids, string(rule))
	}
	return "", fmt.Errorf("unknown rule %s; the rules are %s", text.Quote(id), text.List(ids))
}

// Summary returns a few words on the rule, or "" if there is no such rule.
func (r Rule) Summary() string { return summaries[r] }

// Optional reports whether the rule is off unless it is asked for. Working code often breaks these.
func (r Rule) Optional() bool { return r == SameValueRace || r == WeightlessTap }
