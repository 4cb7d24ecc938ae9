package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const fetchParameters = "dst, data []byte, at []int32"

// gather loads a word at each byte offset. Where one is negative it touches nothing and gives 0.
func gather(data Register, offsets, ones VecVirtual) VecVirtual {
	v := zero()
	VPGATHERDD(op2(VPXOR, ones, offsets), element(data, offsets, 1), v)
	return v
}

// fetchNarrow loads whole words, and for the image's last elements the word that ends with it.
func fetchNarrow(size int) {
	defer stage(fmt.Sprint("fetch", size), fetchParameters)()
	dst, data, at, ones := base("dst"), base("data"), base("at"), splat(math.MaxUint32)
	end, lastWord := length("data"), YMM()
	SUBQ(U8(4), end)
	VMOVQ(end, lastWord.AsX())
	VPBROADCASTD(lastWord.AsX(), lastWord)
	store := narrower(size)
	loop("taps", length("at"), vector, func(i Register) {
		offsets := load(element(at, i, 4))
		held := op(VPMINSD, lastWord, offsets)
		skipped := op(VPSLLD, U8(3), op(VPSUBD, held, offsets))
		store(op(VPSRLVD, skipped, gather(data, held, ones)), element(dst, i, size))
	})
}

// narrower returns a function that stores the low 1 or 2 bytes of each word of a vector.
func narrower(size int) func(v VecVirtual, to Mem) {
	bytes, words := [4]uint32{0x0C080400}, [vector]uint32{0, 4}
	if size == 2 {
		bytes, words = [4]uint32{0x05040100, 0x0D0C0908}, [vector]uint32{0, 1, 4, 5}
	}
	pick, join := load(constant(append(bytes[:], bytes[:]...)...)), load(constant(words[:]...))
	return func(v VecVirtual, to Mem) {
		v = op(VPERMD, op(VPSHUFB, pick, v), join)
		if size == 1 {
			VMOVQ(v.AsX(), to)
		} else {
			VMOVDQU(v.AsX(), to)
		}
	}
}

func fetch4() {
	defer stage("fetch4", fetchParameters)()
	dst, data, at, ones := base("dst"), base("data"), base("at"), splat(math.MaxUint32)
	loop("taps", length("at"), vector, func(i Register) {
		VMOVDQU(gather(data, load(element(at, i, 4)), ones), element(dst, i, 4))
	})
}

func fetch8() {
	defer stage("fetch8", fetchParameters)()
	dst, data, at, ones := base("dst"), base("data"), base("at"), splat(math.MaxUint32)
	loop("taps", length("at"), vector/2, func(i Register) {
		offsets, v := op(VPMOVSXDQ, element(at, i, 4)), zero()
		VPGATHERQQ(op2(VPXOR, ones, offsets), element(data, offsets, 1), v)
		VMOVDQU(v, element(dst, i, 8))
	})
}

// fetch16 swaps a negative offset for the distance to some zeros.
func fetch16() {
	defer stage("fetch16", fetchParameters)()
	dst, data, at, zeros := base("dst"), base("data"), base("at"), GP64()
	LEAQ(constant(0, 0, 0, 0), zeros)
	SUBQ(data, zeros)
	const unrolled = 4
	loop("taps", length("at"), unrolled, func(i Register) {
		for k := range unrolled {
			offset, v := GP64(), XMM()
			MOVLQSX(element(at, i, 4).Offset(4*k), offset)
			TESTQ(offset, offset)
			CMOVQMI(zeros, offset)
			VMOVUPS(element(data, offset, 1), v)
			VMOVUPS(v, Mem{Base: dst, Disp: 16 * k})
		}
		ADDQ(U8(16*unrolled), dst)
	})
}
