package device

import "github.com/climage/climage/internal/sanitize"

// Rule is a kind of mistake that the sanitizer finds. It is an error itself, so [errors.Is] tells
// whether a [*Report] has a finding of it. Its value is the id that reports and docs/reference/rules.md use.
type Rule string

// The rules of kernels.
const (
	RuleClass           = Rule(sanitize.Class)
	RuleLinearInteger   = Rule(sanitize.LinearInteger)
	RuleIntegerCoords   = Rule(sanitize.IntegerCoords)
	RuleRepeat          = Rule(sanitize.Repeat)
	RuleAddressNone     = Rule(sanitize.AddressNone)
	RuleNonFiniteCoord  = Rule(sanitize.NonFiniteCoord)
	RuleNonFiniteTexel  = Rule(sanitize.NonFiniteTexel)
	RuleReadOutside     = Rule(sanitize.ReadOutside)
	RuleWriteOutside    = Rule(sanitize.WriteOutside)
	RuleUnnormalizedMip = Rule(sanitize.UnnormalizedMip)
	RuleMixedSamplers   = Rule(sanitize.MixedSamplers)
	RuleAccess          = Rule(sanitize.Forbidden)
	RuleSampledWrite    = Rule(sanitize.SampledWrite)
	RuleUnsupported     = Rule(sanitize.Unsupported)
	RuleStaleRead       = Rule(sanitize.StaleRead)
	RuleWriteRace       = Rule(sanitize.WriteRace)
)

// The rules that only OpenCL C can break.
const (
	RuleArrayIndex        = Rule(sanitize.ArrayIndex)
	RuleMisaligned        = Rule(sanitize.Misaligned)
	RuleBarrierDivergence = Rule(sanitize.BarrierDivergence)
	RuleUnsetValue        = Rule(sanitize.UnsetValue)
	RuleSignedOverflow    = Rule(sanitize.SignedOverflow)
	RuleDivisionByZero    = Rule(sanitize.DivisionByZero)
	RuleIncompleteSampler = Rule(sanitize.IncompleteSampler)
)

// The rules that are off unless [WithRules] names them. Working code often breaks them.
const (
	RuleWeightlessTap = Rule(sanitize.WeightlessTap)
	RuleSameValueRace = Rule(sanitize.SameValueRace)
)

// The rules of host commands. Kernels break some of them too.
const (
	RuleAlias          = Rule(sanitize.Alias)
	RuleOutsideMapping = Rule(sanitize.OutsideMapping)
	RuleMapped         = Rule(sanitize.Mapped)
	RuleOwnMemory      = Rule(sanitize.OwnMemory)
	RuleHostOverlap    = Rule(sanitize.HostOverlap)
	RuleHostPointer    = Rule(sanitize.HostPointer)
	RuleHostType       = Rule(sanitize.HostType)
	RuleNeverWritten   = Rule(sanitize.NeverWritten)
	RuleReleased       = Rule(sanitize.Released)
)

// Error returns the rule's id and a few words: "U9: write out of range".
func (r Rule) Error() string { return string(r) + ": " + sanitize.Rule(r).Summary() }
