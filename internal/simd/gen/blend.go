package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const quietNaN = 0x7FC00000

func blend(axes int) {
	defer stage(fmt.Sprint("blend", axes), "dst, taps []uint32, weights []float32, laneBits int")()
	// A vector holds the taps of 8>>laneBits reads, and word i takes the weight of read i>>laneBits.
	Load(Param("laneBits"), RCX)
	step, shift := GP64(), XMM()
	MOVQ(U32(4*vector), step)
	SHRQ(CL, step)
	VMOVQ(RCX, shift)
	spread := op(VPSRLD, shift, load(constant(0, 1, 2, 3, 4, 5, 6, 7)))

	dst, n, weights, one, nan := base("dst"), length("dst"), base("weights"), splatFloat(1), splat(quietNaN)
	runs := []Register{base("taps")}
	for len(runs) < 1<<axes {
		next := GP64()
		LEAQ(element(runs[len(runs)-1], n, 4), next)
		runs = append(runs, next)
	}
	loop("words", n, vector, func(i Register) {
		var values []Op
		for _, run := range runs {
			values = append(values, element(run, i, 4))
		}
		for axis := range axes {
			a := op(VPERMPS, Mem{Base: weights, Disp: 4 * axis * plane}, spread)
			b, half := op(VSUBPS, a, one), len(values)/2
			for k := range half {
				values[k] = op(VADDPS, op(VMULPS, values[k], b), op(VMULPS, values[half+k], a))
			}
			values = values[:half]
		}
		v := values[0]
		VMOVUPS(choose(op(VCMPPS, unordered, v, v), nan, v), element(dst, i, 4))
		ADDQ(step, weights)
	})
}

// shuffle moves as many texels at a time as fill a vector on the wider side.
func shuffle() {
	defer stage("shuffle", "dst, src []uint32, n, dstLanes, srcLanes int, p *[3][8]uint32")()
	dstStep, srcStep, wider, texels := Load(Param("dstLanes"), GP64()), Load(Param("srcLanes"), GP64()), GP64(), GP64()
	MOVQ(dstStep, wider)
	CMPQ(srcStep, wider)
	CMOVQGT(srcStep, wider)
	BSFQ(wider, RCX)
	MOVQ(U32(vector), texels)
	SHRQ(CL, texels)
	IMULQ(texels, dstStep)
	IMULQ(texels, srcStep)

	dst, src, n, p := base("dst"), base("src"), Load(Param("n"), GP64()), Mem{Base: Load(Param("p"), GP64())}
	order, keep, fixed := load(p), load(p.Offset(32)), load(p.Offset(64))
	Label("texels")
	VMOVUPS(op(VORPS, fixed, op(VANDPS, keep, op(VPERMPS, Mem{Base: src}, order))), Mem{Base: dst})
	LEAQ(element(dst, dstStep, 4), dst)
	LEAQ(element(src, srcStep, 4), src)
	SUBQ(texels, n)
	JGT(LabelRef("texels"))
}
