package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A decoder loads what it needs of the parameter c, and returns a function that converts the
// channel in the words at an address.
type decoder func() func(words Mem) Op

// An encoder is its inverse. The codes that it gives are not yet shifted.
type encoder func() func(components VecVirtual) VecVirtual

func channelStages() {
	decodeStage("Integer", integerDecoder)
	decodeStage("Quotient", quotientDecoder)
	decodeStage("RawHalf", rawHalfDecoder)
	decodeStage("Table", tableDecoder)
	for _, d := range []struct {
		name   string
		decode decoder
	}{{"Unorm8", unorm8Decoder}, {"Unorm", unormDecoder}, {"Half", halfDecoder}} {
		decodeStage(d.name, d.decode)
		filter(d.name, d.decode, 2)
		filter(d.name, d.decode, 3)
	}
	for axes := 1; axes <= 3; axes++ {
		filter("Word", func() func(Mem) Op { return func(words Mem) Op { return words } }, axes)
	}

	encodeStage("Unorm", normalizedEncoder(false))
	encodeStage("Snorm", normalizedEncoder(true))
	encodeStage("Unsigned", unsignedEncoder)
	encodeStage("Signed", signedEncoder)
	encodeStage("SRGB", srgbEncoder)
	encodeStage("Half", func() func(VecVirtual) VecVirtual { return func(v VecVirtual) VecVirtual { return toHalves(v, 0) } })
	encodeStage("UnormH100", normalizedEncoderH100(false))
	encodeStage("SnormH100", normalizedEncoderH100(true))
	encodeStage("HalfH100", func() func(VecVirtual) VecVirtual { return toHalvesH100 })
}

// picker returns a function that applies the channel's byte shuffle.
func picker() func(words Mem) VecVirtual {
	pick := load(address(Dereference(Param("c")).Field("pick").Index(0)))
	return func(words Mem) VecVirtual { return op(VPSHUFB, pick, load(words)) }
}

// extractor returns a function that gives the channel's codes, with no sign.
func extractor() func(words Mem) VecVirtual {
	shift, mask := field("c", "shift"), field("c", "mask")
	return func(words Mem) VecVirtual { return op2(VPAND, mask, op(VPSRLVD, shift, load(words))) }
}

func integerDecoder() func(Mem) Op {
	extract, sign := extractor(), field("c", "sign")
	return func(words Mem) Op { return op(VPSUBD, sign, op2(VPXOR, sign, extract(words))) }
}

func unorm8Decoder() func(Mem) Op {
	pick, high, low := picker(), field("c", "high"), field("c", "low")
	return func(words Mem) Op { return quotient(pick(words), high, low) }
}

func unormDecoder() func(Mem) Op {
	extract, high, low := extractor(), field("c", "high"), field("c", "low")
	return func(words Mem) Op { return quotient(extract(words), high, low) }
}

func quotientDecoder() func(Mem) Op {
	integer, top := integerDecoder(), op(VCVTDQ2PS, field("c", "top"))
	return func(words Mem) Op { return op(VMAXPS, everyFloat(-1), op(VDIVPS, top, op(VCVTDQ2PS, integer(words)))) }
}

func halfDecoder() func(Mem) Op {
	pick := picker()
	return func(words Mem) Op { return op(VCVTPH2PS, op(VPERMQ, U8(0x08), pick(words)).AsX()) }
}

// halfShift is the distance between the fractions of a half and of a float.
const halfShift = 23 - 10

// rawHalfDecoder undoes the conversion's quieting of a NaN.
func rawHalfDecoder() func(Mem) Op {
	widen, extract := halfDecoder(), extractor()
	return func(words Mem) Op {
		v := widen(words)
		wasClear := op2(VPANDN, every(quietNaN&^exponentField), op(VPSLLD, U8(halfShift), extract(words)))
		return op(VXORPS, v, op(VANDPS, wasClear, op(VCMPPS, unordered, v, v)))
	}
}

// tableReader returns a function that looks indices up in the channel's table.
func tableReader() func(index VecVirtual) VecVirtual {
	table := Load(Dereference(Param("c")).Field("table").Base(), GP64())
	return func(index VecVirtual) VecVirtual { return gather(element(table, index, 4)) }
}

func tableDecoder() func(Mem) Op {
	pick, lookUp := picker(), tableReader()
	return func(words Mem) Op { return lookUp(pick(words)) }
}

func decodeStage(name string, d decoder) {
	defer stage("decode"+name, "dst, words []uint32, c *channel")()
	dst, words, decode := base("dst"), base("words"), d()
	loop("lanes", length("dst"), vector, func(i Register) { VMOVUPS(decode(element(words, i, 4)), element(dst, i, 4)) })
}

// tapDistance returns the bytes between two taps, by the parameter step.
func tapDistance() Register {
	distance := Load(Param("step"), GP64())
	IMUL3Q(U32(planeBytes), distance, distance)
	return distance
}

func filter(name string, d decoder, axes int) {
	defer stage(fmt.Sprint("filter", name, "x", 1<<axes), "dst []uint32, taps []plane, step int, fractions *[3]plane, c *channel")()
	dst, fractions, decode, one := base("dst"), pointer("fractions"), d(), splatFloat(1)
	taps, distance := []Register{base("taps")}, tapDistance()
	for len(taps) < 1<<axes {
		next := GP64()
		LEAQ(element(taps[len(taps)-1], distance, 1), next)
		taps = append(taps, next)
	}
	loop("lanes", length("dst"), vector, func(i Register) {
		var a, b []VecVirtual
		for k := range axes {
			a = append(a, load(element(fractions, i, 4).Offset(k*planeBytes)))
			b = append(b, op(VSUBPS, a[k], one))
		}
		// fold blends 2^k taps along the first k axes.
		var fold func(k, first int) Op
		fold = func(k, first int) Op {
			if k == 0 {
				return decode(element(taps[first], i, 4))
			}
			near := op(VMULPS, fold(k-1, first), b[k-1])
			return op(VADDPS, near, op(VMULPS, fold(k-1, first+1<<(k-1)), a[k-1]))
		}
		v := fold(axes, 0)
		if name == "Word" || name == "Half" {
			v = quiet(v)
		}
		VMOVUPS(v, element(dst, i, 4))
	})
}

func encodeStage(name string, e encoder) {
	defer stage("encode"+name, "dst, before, src []uint32, c *channel")()
	dst, before, src, shift, encode := base("dst"), base("before"), base("src"), field("c", "shift"), e()
	loop("lanes", length("dst"), vector, func(i Register) {
		codes := op(VPSLLVD, shift, encode(load(element(src, i, 4))))
		VMOVUPS(op2(VPOR, element(before, i, 4), codes), element(dst, i, 4))
	})
}

// saturate holds v within [lowest, top], and turns a NaN into 0. If unsigned, lowest must be 0.
func saturate(v VecVirtual, lowest, top Op, signed bool) VecVirtual {
	if signed {
		v = withoutNaN(v)
	}
	// Of a NaN and a number, VMAXPS gives the operand that is written first here.
	return op(VMINPS, top, op(VMAXPS, lowest, v))
}

func normalizedEncoder(signed bool) encoder {
	return func() func(VecVirtual) VecVirtual {
		lowest, top, mask := op(VCVTDQ2PS, field("c", "lowest")), op(VCVTDQ2PS, field("c", "top")), field("c", "mask")
		return func(v VecVirtual) VecVirtual {
			codes := op(VCVTPS2DQ, saturate(op(VMULPS, top, v), lowest, top, signed))
			if signed {
				return op2(VPAND, mask, codes)
			}
			return codes
		}
	}
}

func unsignedEncoder() func(VecVirtual) VecVirtual {
	top := field("c", "top")
	return func(v VecVirtual) VecVirtual { return op(VPMINUD, top, v) }
}

func signedEncoder() func(VecVirtual) VecVirtual {
	lowest, top, mask := field("c", "lowest"), field("c", "top"), field("c", "mask")
	return func(v VecVirtual) VecVirtual { return op2(VPAND, mask, op(VPMINSD, top, op(VPMAXSD, lowest, v))) }
}

// srgbEncoder takes the table of simd.SRGBBuckets.
func srgbEncoder() func(VecVirtual) VecVirtual {
	const firstBucket = (127 - 13) << 7
	lookUp := tableReader()
	return func(v VecVirtual) VecVirtual {
		v = saturate(v, every(firstBucket<<16), everyFloat(1), false)
		bucket := lookUp(op(VPSUBD, every(firstBucket), shiftRight(v, 16)))
		return shiftRight(op(VPADDD, bucket, op2(VPAND, every(0xFFFF), v)), 16)
	}
}

func toHalves(v VecVirtual, rounding U8) VecVirtual {
	packed := XMM()
	VCVTPS2PH(rounding, v, packed)
	return op(VPMOVZXWD, packed)
}

// toHalvesH100 keeps the top of a NaN's payload, and makes that at least 1.
func toHalvesH100(v VecVirtual) VecVirtual {
	const truncate, fractionField = 3, 1<<10 - 1
	codes := toHalves(v, truncate)
	payload := op(VPMAXSD, every(1), op2(VPAND, every(fractionField), shiftRight(v, halfShift)))
	nan := op2(VPOR, payload, op2(VPAND, every(0xFFFF&^fractionField), codes))
	return choose(op(VCMPPS, unordered, v, v), nan, codes)
}

// normalizedEncoderH100 finds (x·(2^m − 1) + 2^(m+3) − 1) >> (m+4) for x of m+4 bits. As the
// product would overflow, it takes (x + (2^(m+3) − 1 − x) >> m) >> 4, which is the same.
func normalizedEncoderH100(signed bool) encoder {
	return func() func(VecVirtual) VecVirtual {
		m, mask := field("c", "topBits"), field("c", "mask")
		one, bias := op(VCVTDQ2PS, op(VPSLLVD, m, splat(1<<4))), op(VPSUBD, every(1), op(VPSLLVD, m, splat(1<<3)))
		round := func(x VecVirtual) VecVirtual {
			return shiftRight(op(VPADDD, x, op(VPSRAVD, m, op(VPSUBD, x, bias))), 4)
		}
		return func(v VecVirtual) VecVirtual {
			if !signed {
				return round(op(VCVTTPS2DQ, op(VMULPS, one, saturate(v, every(0), everyFloat(1), false))))
			}
			x := op(VCVTTPS2DQ, op(VMULPS, one, saturate(v, everyFloat(-1), everyFloat(1), true)))
			return op2(VPAND, mask, op2(VPSIGND, x, round(op(VPABSD, x))))
		}
	}
}
