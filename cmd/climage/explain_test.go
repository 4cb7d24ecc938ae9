package main

import (
	"strings"
	"testing"
)

// squeezed makes the checks blind to the width of columns.
func (o outcome) squeezed() outcome {
	o.stdout = strings.Join(strings.Fields(o.stdout), " ")
	return o
}

func TestExplainShowsTapsRangeAndRule(t *testing.T) {
	climage(t, rampRead, "explain", "-").squeezed().expect(t, exitOK,
		"texel 0 (0, 0, 0) 0 0.25 (0, 0, 0, 1)", "texel 0 (1, 0, 0) 1 0.75 (1, 0, 0, 1)", "model (0.75, 0, 0, 1)", "allowed (0.744", "1/256 texel")
	climage(t, rampRead, "explain", "-", "--tolerance", "strict").expect(t, exitOK, "allowed  (0.74999")
	climage(t, "", "explain", exampleCases, "quarter").squeezed().expect(t, exitOK, "allowed codes (r 64)")
}

func TestExplainFindsTheFailure(t *testing.T) {
	climage(t, "", "explain", exampleGPU).squeezed().expect(t, exitFindings, "case border", "index 1 of 2", "verdict violation", "cause border-color")
	climage(t, "", "explain", exampleGPU, "border", "--index", "0").squeezed().expect(t, exitOK, "verdict exact")
	climage(t, "", "explain", exampleGPU, "ramp").squeezed().expect(t, exitOK, "got (11.015625, 0, 0, 1)", "verdict permitted", "8-bit weights")
}

func TestExplainRefusesWhatIsNotThere(t *testing.T) {
	climage(t, "", "explain", exampleGPU, "bordr").expect(t, exitTrouble, `the nearest is "border"`)
	climage(t, "", "explain", exampleGPU, "border", "--index", "2").expect(t, exitTrouble, "there is no read 2")
	climage(t, "", "explain", "-").expect(t, exitTrouble, "no case")
}

func TestExplainKeepsAnIDAsText(t *testing.T) {
	climage(t, strings.Replace(rampRead, "ramp", `\u001b[2J\nverdict exact`, 1), "explain", "-").expect(t, exitOK, `\x1b[2J\nverdict exact`)
}
