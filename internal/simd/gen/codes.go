package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const decodeParameters = "dst []uint32, src []byte, table []uint32"

// A code is a way to store a component in 1, 2 or 4 bytes.
type code struct {
	name        string
	size        int
	widen       func(...Op)
	lowest, top int32
	normalized  bool
}

var (
	unorm8 = code{"Unorm8", 1, VPMOVZXBD, 0, 255, true}
	half   = code{name: "Half", size: 2, widen: VCVTPH2PS}
	words  = code{name: "Words", size: 4}
)

var codes = []code{
	unorm8,
	{"Snorm8", 1, VPMOVSXBD, -128, 127, true},
	{"Uint8", 1, VPMOVZXBD, 0, 255, false},
	{"Int8", 1, VPMOVSXBD, -128, 127, false},
	{"Unorm16", 2, VPMOVZXWD, 0, 65535, true},
	{"Snorm16", 2, VPMOVSXWD, -32768, 32767, true},
	{"Uint16", 2, VPMOVZXWD, 0, 65535, false},
	{"Int16", 2, VPMOVSXWD, -32768, 32767, false},
	half,
}

func reciprocal(top int32) (high, low VecVirtual) {
	exact := 1 / float64(top)
	return splatFloat(float32(exact)), splatFloat(float32(exact - float64(float32(exact))))
}

// quotient divides codes by the number whose reciprocal is high + low. The fused sum is within
// 2⁻⁴⁷ of the quotient, and a quotient of 16-bit numbers is never within 2⁻⁴¹ of a tie, so it
// rounds as a division would.
func quotient(codes, high, low VecVirtual) VecVirtual {
	x := op(VCVTDQ2PS, codes)
	v := op(VMULPS, low, x)
	VFMADD231PS(high, x, v)
	return v
}

// decoder returns a function that gives the components of the eight codes at an address.
func (c code) decoder() func(codes Mem) Op {
	switch {
	case c.widen == nil:
		return func(codes Mem) Op { return codes }
	case !c.normalized:
		return func(codes Mem) Op { return op(c.widen, codes) }
	}
	high, low := reciprocal(c.top)
	return func(codes Mem) Op {
		v := quotient(op(c.widen, codes), high, low)
		if c.lowest < 0 {
			return op(VMAXPS, splatFloat(-1), v)
		}
		return v
	}
}

// streamed prefetches a page ahead of a load, since the CPU's own prefetcher stops at each page's end.
func streamed(m Mem) Mem {
	PREFETCHT0(m.Offset(4096))
	return m
}

func decode(c code) {
	defer stage("decode"+c.name, decodeParameters)()
	dst, src, decoded := base("dst"), base("src"), c.decoder()
	loop("words", length("dst"), vector, func(i Register) {
		VMOVUPS(decoded(streamed(element(src, i, c.size))), element(dst, i, 4))
	})
}

func decodeSRGB() {
	defer stage("decodeSRGB8", decodeParameters)()
	dst, src, table := base("dst"), base("src"), base("table")
	alpha, ones := load(constant(0, 0, 0, 256, 0, 0, 0, 256)), splat(signBit)
	loop("words", length("dst"), vector, func(i Register) {
		v := zero()
		VPGATHERDD(op(VMOVAPS, ones), element(table, op(VPADDD, alpha, op(VPMOVZXBD, element(src, i, 1))), 4), v)
		VMOVUPS(v, element(dst, i, 4))
	})
}

// decodePacked turns two elements into eight words at a time.
func decodePacked(size int) {
	defer stage(fmt.Sprint("decodePacked", 8*size), decodeParameters)()
	dst, src, table := base("dst"), base("src"), base("table")
	row := func(k int) VecVirtual {
		v := YMM()
		VBROADCASTI128(Mem{Base: table, Disp: 16 * k}, v)
		return v
	}
	shifts, masks, high, low := row(0), row(1), row(2), row(3)
	spread := load(constant(0, 0, 0, 0, 1, 1, 1, 1))
	if size == 2 {
		shifts = op(VPADDD, shifts, op(VPSLLD, U8(4), spread))
	}
	loop("words", length("dst"), vector, func(i Register) {
		var pair VecVirtual
		if size == 2 {
			pair = op(VPBROADCASTD, Mem{Base: src})
		} else {
			pair = op(VPERMD, op(VPBROADCASTQ, Mem{Base: src}), spread)
		}
		VMOVUPS(quotient(op2(VPAND, masks, op(VPSRLVD, shifts, pair)), high, low), element(dst, i, 4))
		ADDQ(U8(2*size), src)
	})
}

func encode(c code) {
	defer stage("encode"+c.name, "dst []byte, src []uint32")()
	dst, src := base("dst"), base("src")
	if c.name == "Half" {
		loop("words", length("src"), vector, func(i Register) {
			VCVTPS2PH(U8(0), load(streamed(element(src, i, 4))), element(dst, i, 2))
		})
		return
	}
	store, saturate := narrower(c.size), c.saturator()
	loop("words", length("src"), vector, func(i Register) {
		store(saturate(load(streamed(element(src, i, 4)))), element(dst, i, c.size))
	})
}

// saturator returns a function that turns components into codes, a word each.
func (c code) saturator() func(v VecVirtual) VecVirtual {
	switch {
	case c.normalized:
		lowest, top := splatFloat(float32(c.lowest)), splatFloat(float32(c.top))
		return func(v VecVirtual) VecVirtual {
			if c.lowest < 0 {
				v = op(VANDPS, v, op(VCMPPS, ordered, v, v))
			}
			// Of a NaN and a number, VMAXPS gives the operand that is written first here.
			return op(VCVTPS2DQ, op(VMINPS, top, op(VMAXPS, lowest, op(VMULPS, top, v))))
		}
	case c.lowest < 0:
		lowest, top := splat(uint32(c.lowest)), splat(uint32(c.top))
		return func(v VecVirtual) VecVirtual { return op(VPMINSD, top, op(VPMAXSD, lowest, v)) }
	}
	top := splat(uint32(c.top))
	return func(v VecVirtual) VecVirtual { return op(VPMINUD, top, v) }
}
