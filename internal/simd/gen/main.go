// Command gen writes the AVX2 stages of packages simd, planar and mathlib. It is a module of its
// own, so that no user of climage depends on avo.
//
// Each stage follows the portable one of the same name, and takes the same arguments. An
// instruction's operands are in Go's order, the reverse of Intel's.
package main

import (
	"flag"

	. "github.com/mmcloughlin/avo/build"
)

func main() {
	flag.Parse()
	ConstraintExpr("!purego")
	packages := map[string]func(){"simd": conversions, "planar": planarStages, "mathlib": mathFunctions}
	packages[flag.Lookup("pkg").Value.String()]()
	Generate()
}

func conversions() {
	featureBits()
	for _, c := range codes {
		decode(c)
		encode(c)
	}
	decodeSRGB()
	decodePacked(2)
	decodePacked(4)
	for _, c := range []code{unorm8, half, words} {
		single(c)
	}
	shuffle()
	stream()
	fence()
}

func planarStages() {
	Package("../planar/operands.go")
	for stride := 2; stride <= 4; stride++ {
		split(stride)
	}
	project()
	projectH100()
	addressStages()
	moveStages()
	channelStages()
	rgbaStages()
	h100Stages()
	fence()
}
