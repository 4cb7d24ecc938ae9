package device

// Rule is a kind of mistake that the sanitizer finds. It is an error itself, so [errors.Is] tells
// whether a [*Report] has a finding of it. Its value is the id that reports and docs/testing.md use.
type Rule string

// The rules of kernels.
const (
	RuleClass           Rule = "U1"
	RuleLinearInteger   Rule = "U2"
	RuleIntegerCoords   Rule = "U3"
	RuleRepeat          Rule = "U4"
	RuleAddressNone     Rule = "U5"
	RuleNonFiniteCoord  Rule = "U6"
	RuleNonFiniteTexel  Rule = "U7"
	RuleReadOutside     Rule = "U8"
	RuleWriteOutside    Rule = "U9"
	RuleUnnormalizedMip Rule = "U10"
	RuleMixedSamplers   Rule = "U12"
	RuleAccess          Rule = "U13"
	RuleSampledWrite    Rule = "U14"
	RuleUnsupported     Rule = "U15"
	RuleStaleRead       Rule = "U16"
	RuleWriteRace       Rule = "write-race"
)

// The rules of host commands. Kernels break some of them too.
const (
	RuleAlias          Rule = "U17"
	RuleOutsideMapping Rule = "U18"
	RuleMapped         Rule = "U19"
	RuleOwnMemory      Rule = "U21"
	RuleHostOverlap    Rule = "U22"
	RuleHostPointer    Rule = "U23"
	RuleHostType       Rule = "host-type"
	RuleNeverWritten   Rule = "never-written"
	RuleReleased       Rule = "released"
)

var ruleSummaries = map[Rule]string{
	RuleClass:           "built-in of the wrong class for the channel type",
	RuleLinearInteger:   "linear filter on an integer read",
	RuleIntegerCoords:   "integer coordinates with a sampler that needs floats",
	RuleRepeat:          "repeat with unnormalized coordinates",
	RuleAddressNone:     "tap outside the image under addressing NONE",
	RuleNonFiniteCoord:  "coordinate that is not finite",
	RuleNonFiniteTexel:  "linear filter over a texel that is not finite",
	RuleReadOutside:     "samplerless read out of range",
	RuleWriteOutside:    "write out of range",
	RuleUnnormalizedMip: "level of detail with unnormalized coordinates",
	RuleMixedSamplers:   "normalized and unnormalized samplers on one image",
	RuleAccess:          "access that the object's flags forbid",
	RuleSampledWrite:    "one image sampled and written",
	RuleUnsupported:     "use that the profile does not support",
	RuleStaleRead:       "read that may not see the kernel's write",
	RuleWriteRace:       "two work-items write one place",
	RuleAlias:           "storage written under one name and used under another",
	RuleOutsideMapping:  "host write that the mapping does not allow",
	RuleMapped:          "use while mapped",
	RuleOwnMemory:       "transfer within an object's own host memory",
	RuleHostOverlap:     "objects on overlapping host memory",
	RuleHostPointer:     "host memory that is short or misaligned",
	RuleHostType:        "host memory of the wrong floating-point type",
	RuleNeverWritten:    "read of what was never written",
	RuleReleased:        "use after release",
}

// Error returns the rule's id and a few words: "U9: write out of range".
func (r Rule) Error() string { return string(r) + ": " + ruleSummaries[r] }
