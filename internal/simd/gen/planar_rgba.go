package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These stages each do the work of several, for the commonest texels: those of four like channels.

func rgbaStages() {
	readUnorm8()
	readHalf()
	writeUnorm8()
	bilinear("Unorm8", unorm8Pairs)
	bilinear("Half", func() pairLoader { return halfPairs })
	bilinear("Word", func() pairLoader { return wordPairs })
}

// bytePicker returns the shuffle that fills the words of each half with the given bytes of it.
func bytePicker(bytes ...uint32) Mem {
	const upperCleared = 0x80808000
	var words [vector]uint32
	for i := range words {
		words[i] = upperCleared | bytes[i%4]
	}
	return constant(words[:]...)
}

func readUnorm8() {
	defer stage("readUnorm8", moveParameters)()
	m := newMover(4, 4, every(0))
	high, low := reciprocal(math.MaxUint8)
	m.each(func(i Register, at placer, adjacent bool) {
		texels := fetchWords(4, at, adjacent)[0]
		codes := []VecVirtual{
			op2(VPAND, every(0xFF), texels), op(VPSHUFB, bytePicker(1, 5, 9, 13), texels),
			op(VPSHUFB, bytePicker(2, 6, 10, 14), texels), op(VPSRLD, U8(24), texels),
		}
		for k, column := range m.columns {
			VMOVUPS(quotient(codes[k], high, low), element(column, i, 4))
		}
	})
}

func readHalf() {
	defer stage("readHalf", moveParameters)()
	m := newMover(8, 4, every(0))
	m.each(func(i Register, at placer, _ bool) {
		var colors []VecVirtual
		for k := range 4 {
			both := XMM()
			VMOVQ(at(k), both)
			VMOVHPS(at(k+4), both, both)
			colors = append(colors, op(VCVTPH2PS, both))
		}
		storeColumns(transpose(colors), m.columns, i)
	})
}

func writeUnorm8() {
	defer stage("writeUnorm8", moveParameters)()
	m, top := newMover(4, 4, AllocLocal(16)), splatFloat(math.MaxUint8)
	byTexel := []uint32{0x0C080400, 0x0D090501, 0x0E0A0602, 0x0F0B0703}
	order := load(constant(append(byTexel, byTexel...)...))
	m.each(func(i Register, at placer, adjacent bool) {
		// A NaN passes the minimum and converts to a negative number, which packing turns into 0.
		var codes []VecVirtual
		for _, column := range m.columns {
			codes = append(codes, op(VCVTPS2DQ, op(VMINPS, op(VMULPS, element(column, i, 4), top), top)))
		}
		texels := op(VPSHUFB, order, op(VPACKUSWB, op(VPACKSSDW, codes[3], codes[2]), op(VPACKSSDW, codes[1], codes[0])))
		if adjacent {
			VMOVUPS(texels, at(0))
			return
		}
		for half, v := range []Register{texels.AsX(), upperHalf(texels)} {
			for k := range 4 {
				VPEXTRD(U8(k), v, at(4*half+k))
			}
		}
	})
}

// A pairLoader decodes two texels side by side at each of two addresses. Each result has those of
// the first address in its lower half.
type pairLoader func(lower, upper Mem) (left, right VecVirtual)

func wordPairs(lower, upper Mem) (left, right VecVirtual) {
	return join(lower, upper), join(lower.Offset(16), upper.Offset(16))
}

func halfPairs(lower, upper Mem) (left, right VecVirtual) {
	first, lefts, rights := XMM(), XMM(), XMM()
	VMOVUPS(lower, first)
	VMOVHPS(upper, first, lefts)
	VPUNPCKHQDQ(upper, first, rights)
	return op(VCVTPH2PS, lefts), op(VCVTPH2PS, rights)
}

func unorm8Pairs() pairLoader {
	high, low := reciprocal(math.MaxUint8)
	return func(lower, upper Mem) (left, right VecVirtual) {
		both := op3(VPBLENDD, U8(0xF0), op(VPBROADCASTQ, upper), op(VPBROADCASTQ, lower))
		return quotient(op(VPSHUFB, bytePicker(0, 1, 2, 3), both), high, low), quotient(op(VPSHUFB, bytePicker(4, 5, 6, 7), both), high, low)
	}
}

// bilinear blends whole texels, of two lanes at a time, and only then turns them into columns.
func bilinear(name string, newLoader func() pairLoader) {
	defer stage("bilinear"+name, "at []uint32, data []byte, pitch int, fractions *[3]plane, words *[4][]uint32, ahead []uint32")()
	at, top, bottom := base("at"), base("data"), Load(Param("pitch"), GP64())
	ADDQ(top, bottom)
	fractions, columns, ahead, pairs, one := pointer("fractions"), columnsOf("words", 4), base("ahead"), newLoader(), splatFloat(1)
	// A mixer blends by the fractions of lanes k and k+4 on one axis.
	mixer := func(axis int, i Register, k int) func(near, far VecVirtual) VecVirtual {
		a := op(VPERMILPS, U8(k*0b01010101), element(fractions, i, 4).Offset(axis*planeBytes))
		b := op(VSUBPS, a, one)
		return func(near, far VecVirtual) VecVirtual { return op(VADDPS, op(VMULPS, b, near), op(VMULPS, a, far)) }
	}
	loop("lanes", length("at"), vector, func(i Register) {
		var colors []VecVirtual
		for k := range 4 {
			PREFETCHT0(element(bottom, offsetOf(ahead, i, 2*k), 1))
			lower, upper, alongX := offsetOf(at, i, k), offsetOf(at, i, k+4), mixer(0, i, k)
			near := alongX(pairs(element(top, lower, 1), element(top, upper, 1)))
			far := alongX(pairs(element(bottom, lower, 1), element(bottom, upper, 1)))
			color := mixer(1, i, k)(near, far)
			if name != "Unorm8" {
				color = quiet(color)
			}
			colors = append(colors, color)
		}
		storeColumns(transpose(colors), columns, i)
	})
}
