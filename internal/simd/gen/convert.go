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
				v = withoutNaN(v)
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

// stream copies whole vectors to aligned memory, past the caches.
func stream() {
	defer stage("stream", "dst, src []byte")()
	dst, src := base("dst"), base("src")
	loop("bytes", length("src"), 32, func(i Register) { VMOVNTPS(load(element(src, i, 1)), element(dst, i, 1)) })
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

// single holds a row's two texels in one vector.
func single(c code) {
	defer stage("single"+c.name, "data []byte, pitch int, u, v float32, p *[3][8]uint32", "color [4]uint32")()
	one, decoded, texel, pitch := splatFloat(1), c.decoder(), base("data"), Load(Param("pitch"), GP64())
	column, row := GP64(), GP64()
	VCVTTSS2SIQ(address(Param("u")), column)
	VCVTTSS2SIQ(address(Param("v")), row)
	IMUL3Q(U8(4*c.size), column, column)
	IMULQ(pitch, row)
	ADDQ(column, texel)
	ADDQ(row, texel)
	// A kernel that goes row by row will soon want the row after these, which the CPU does not foresee.
	PREFETCHT0(element(texel, pitch, 2))

	x, y := fraction(splatParam("u")), fraction(splatParam("v"))
	across := op3(VPBLENDD, U8(0xF0), x, op(VSUBPS, x, one))
	top, bottom := op(VMULPS, decoded(Mem{Base: texel}), across), op(VMULPS, decoded(element(texel, pitch, 1)), across)
	rows := op(VADDPS, op3(VPERM2F128, U8(0x20), bottom, top), op3(VPERM2F128, U8(0x31), bottom, top))
	rows = op(VMULPS, rows, op3(VPBLENDD, U8(0xF0), y, op(VSUBPS, y, one)))
	v := op(VADDPS, rows, op3(VPERM2F128, U8(0x01), rows, rows))
	if !c.normalized {
		v = quiet(v)
	}
	p := Mem{Base: Load(Param("p"), GP64())}
	v = op(VORPS, p.Offset(64), op(VANDPS, p.Offset(32), op(VPERMILPS, p, v)))
	VMOVUPS(v.AsX(), address(Return("color").Index(0)))
}

func featureBits() {
	TEXT("featureBits", NOSPLIT, "func() uint32")
	Doc("featureBits returns ECX of CPUID's leaf 1.")
	MOVL(U32(1), EAX)
	XORL(ECX, ECX)
	CPUID()
	Store(ECX, ReturnIndex(0))
	RET()
}
