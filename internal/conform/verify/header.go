package verify

import (
	"encoding/json"

	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/measure"
	"github.com/climage/climage/internal/conform/report"
	"github.com/climage/climage/internal/conform/suite"
)

// arithmeticKey is the key of a recording's header that says what was measured of the device.
const arithmeticKey = "arithmetic"

// Header returns the header of a recording of the plan.
func Header(source report.Source, plan *suite.Plan) cases.Header {
	described, _ := json.Marshal(plan) // A plan always encodes.
	h := cases.Header{Device: source.Device, Driver: source.Driver, Extra: map[string]string{cases.SuiteKey: string(described)}}
	if len(source.Arithmetic) > 0 {
		measured, _ := json.Marshal(source.Arithmetic) // So does a map of strings.
		h.Extra[arithmeticKey] = string(measured)
	}
	return h
}

// SourceOf describes the device of a recording.
func SourceOf(h cases.Header) report.Source {
	return report.Source{Device: h.Device, Driver: h.Driver, Standard: h.Standard().String(), Arithmetic: arithmeticOf(h)}
}

// arithmeticOf returns what was measured of a recording's device, or nil if it does not say.
func arithmeticOf(h cases.Header) measure.Choices {
	var choices measure.Choices
	if err := json.Unmarshal([]byte(h.Extra[arithmeticKey]), &choices); err != nil {
		return nil
	}
	return choices
}

// PlanOf returns the plan, without its cases, that a recording was made from, or nil if it names none.
// A header's keys are free, so another program may mean something else by ours.
func PlanOf(h cases.Header) *suite.Plan {
	var plan suite.Plan
	if err := json.Unmarshal([]byte(h.Extra[cases.SuiteKey]), &plan); err != nil || plan.Digest == "" {
		return nil
	}
	return &plan
}
