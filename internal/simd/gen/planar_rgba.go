package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These stages each do the work of several, for the commonest texels: those of four like channels.

func rgbaStages() {
	read("Unorm8", 4, readUnorm8)
	read("Half", 8, readHalves)
	read("Word", 16, readWords)
	writeUnorm8()
	bilinear("Unorm8", unorm8Pairs, mixer(false))
	bilinear("Half", halfPairs, mixer(true))
	bilinear("Word", wordPairs, mixer(true))
	bilinear("Unorm8H100", codePairs, func(q quad, _ VecVirtual) VecVirtual { return unorm8.widenSum(unorm8.sum(q, nil)) })
	bilinear("HalfH100", halfPairs, halfFloats.blendQuad)
	bilinear("WordH100", wordPairs, singleFloats.blendQuad)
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

const readParameters = moveParameters + ", stream, ahead []uint32"

// An outlet takes the results of a stage, and prefetches for the next block.
type outlet struct {
	columns       []Register
	stream, ahead Register
	labels        int
}

func newOutlet(columns []Register) *outlet {
	return &outlet{columns: columns, stream: base("stream"), ahead: base("ahead")}
}

// prefetch asks for one lane's element in each of some rows.
func (o *outlet) prefetch(i Register, lane int, rows ...Register) {
	offset := offsetOf(o.ahead, i, lane)
	for _, row := range rows {
		PREFETCHT0(element(row, offset, 1))
	}
}

// put stores eight texels, of which vector k has those of lanes k and k+4.
func (o *outlet) put(i Register, texels []VecVirtual) {
	o.either(func() { storeColumns(transpose(texels), o.columns, i) }, func() []VecVirtual { return inOrder(texels) })
}

// putColumns stores a vector for each channel.
func (o *outlet) putColumns(i Register, channels []VecVirtual) {
	o.either(func() { storeColumns(channels, o.columns, i) }, func() []VecVirtual { return elementsOf(channels) })
}

func (o *outlet) either(toColumns func(), inMemoryOrder func() []VecVirtual) {
	o.labels++
	streamed, stored := fmt.Sprint("streamed", o.labels), fmt.Sprint("stored", o.labels)
	TESTQ(o.stream, o.stream)
	JNE(LabelRef(streamed))
	toColumns()
	JMP(LabelRef(stored))
	Label(streamed)
	for k, v := range inMemoryOrder() {
		VMOVNTPS(v, Mem{Base: o.stream, Disp: 4 * vector * k})
	}
	ADDQ(U32(16*vector), o.stream)
	Label(stored)
}

// read writes a stage for elements of a size. Its body puts those of one vector of lanes.
func read(name string, size int, body func(o *outlet, i Register, at placer, adjacent bool)) {
	defer stage("read"+name, readParameters)()
	m := newMover(size, 4, every(0))
	o := newOutlet(m.columns)
	m.each(func(i Register, at placer, adjacent bool) {
		for lane := 0; lane < vector && !adjacent; lane += 2 {
			o.prefetch(i, lane, m.data)
		}
		body(o, i, at, adjacent)
	})
}

// fromUnorm8 is quotient for 8-bit codes.
func fromUnorm8(codes VecVirtual) VecVirtual {
	high, low := splitReciprocal(math.MaxUint8)
	return quotient(codes, everyFloat(high), everyFloat(low))
}

func readUnorm8(o *outlet, i Register, at placer, adjacent bool) {
	texels := fetchWords(4, at, adjacent)[0]
	o.putColumns(i, []VecVirtual{
		fromUnorm8(op2(VPAND, every(0xFF), texels)), fromUnorm8(op(VPSHUFB, bytePicker(1, 5, 9, 13), texels)),
		fromUnorm8(op(VPSHUFB, bytePicker(2, 6, 10, 14), texels)), fromUnorm8(op(VPSRLD, U8(24), texels)),
	})
}

func readHalves(o *outlet, i Register, at placer, _ bool) {
	var texels []VecVirtual
	for k := range 4 {
		both := XMM()
		VMOVQ(at(k), both)
		VMOVHPS(at(k+4), both, both)
		texels = append(texels, op(VCVTPH2PS, both))
	}
	o.put(i, texels)
}

func readWords(o *outlet, i Register, at placer, _ bool) { o.put(i, joinTexels(at)) }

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

// codePairs gives 8-bit codes as they are.
func codePairs(lower, upper Mem) (left, right VecVirtual) {
	both := op3(VPBLENDD, U8(0xF0), op(VPBROADCASTQ, upper), op(VPBROADCASTQ, lower))
	return op(VPSHUFB, bytePicker(0, 1, 2, 3), both), op(VPSHUFB, bytePicker(4, 5, 6, 7), both)
}

func unorm8Pairs(lower, upper Mem) (left, right VecVirtual) {
	left, right = codePairs(lower, upper)
	return fromUnorm8(left), fromUnorm8(right)
}

// A texelQuad is the taps of two lanes, whose channels lie side by side.
type texelQuad struct {
	taps [4]VecVirtual
	// weights is the first plane at the vector of lanes k and k+4.
	weights Mem
	k       int
}

func (q texelQuad) tap(n int) Op { return q.taps[n] }

func (q texelQuad) weight(n int) Op {
	const everyWord = 0b01010101
	return op(VPERMILPS, U8(q.k*everyWord), q.weights.Offset(n*planeBytes))
}

// A texelBlender blends a quad, and adds to the lanes that it cannot do.
type texelBlender func(q quad, left VecVirtual) VecVirtual

// mixer returns the reference's filter, whose two weights are the fractions.
func mixer(mayBeNaN bool) texelBlender {
	return func(q quad, _ VecVirtual) VecVirtual {
		taps := []Op{q.tap(0), q.tap(1), q.tap(2), q.tap(3)}
		for axis := range 2 {
			a := q.weight(axis)
			b := op(VSUBPS, a, splatFloat(1))
			for n := range len(taps) / 2 {
				taps[n] = op(VADDPS, op(VMULPS, b, taps[2*n]), op(VMULPS, a, taps[2*n+1]))
			}
			taps = taps[:len(taps)/2]
		}
		if mayBeNaN {
			return quiet(taps[0])
		}
		return op(VMOVAPS, taps[0])
	}
}

// bilinear blends whole texels, of two lanes at a time, and only then turns them into columns.
func bilinear(name string, pairs pairLoader, blend texelBlender) {
	defer stage("bilinear"+name, readParameters+", pitch int, weights []plane", "complete bool")()
	at, top, bottom := base("at"), base("data"), Load(Param("pitch"), GP64())
	ADDQ(top, bottom)
	weights, o, left := base("weights"), newOutlet(columnsOf("words", 4)), zero()
	loop("lanes", address(Param("at").Len()), vector, func(i Register) {
		var texels []VecVirtual
		for k := range 4 {
			o.prefetch(i, 2*k, top, bottom)
			o.prefetch(i, 2*k+1, top, bottom)
			q, lower, upper := texelQuad{weights: element(weights, i, 4), k: k}, offsetOf(at, i, k), offsetOf(at, i, k+4)
			q.taps[0], q.taps[1] = pairs(element(top, lower, 1), element(top, upper, 1))
			q.taps[2], q.taps[3] = pairs(element(bottom, lower, 1), element(bottom, upper, 1))
			texels = append(texels, blend(q, left))
		}
		o.put(i, texels)
	})
	VPTEST(left, left)
	SETEQ(address(Return("complete")))
}
