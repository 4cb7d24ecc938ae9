package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	weightBits    = 8
	exponentField = 0xFF << 23
	tinyExponent  = 64
)

// h100 writes a stage of the H100's blender. blend gets the address and the weights of each run's
// taps, and returns the results and, unless nil, a mask of the lanes that it leaves out.
func h100(name string, c code, quads int, blend func(tap func(run int) (Mem, VecVirtual)) (v, left VecVirtual)) {
	defer stage(fmt.Sprint("h100", name, "x", 4*quads), "dst []uint32, taps []byte, weights []int32, laneBits int", "complete bool")()
	step, spread := spreader()
	dst, taps, weights, anyLeft := base("dst"), newRuns(c, 4*quads), base("weights"), zero()
	loop("words", length("dst"), vector, func(i Register) {
		v, left := blend(func(run int) (Mem, VecVirtual) {
			return taps.at(run), op(VPERMD, Mem{Base: weights, Disp: 4 * run * plane}, spread)
		})
		if left != nil {
			VORPS(left, anyLeft, anyLeft)
			v = op(VORPS, left, v)
		}
		VMOVUPS(v, element(dst, i, 4))
		taps.advance(vector * c.size)
		ADDQ(step, weights)
	})
	VPTEST(anyLeft, anyLeft)
	SETEQ(address(Return("complete")))
}

func shiftRight(v Op, bits uint8) VecVirtual { return op(VPSRAD, U8(bits), v) }

func h100Codes(c code, quads int) {
	h100(c.name, c, quads, func(tap func(int) (Mem, VecVirtual)) (v, _ VecVirtual) {
		sum := zero()
		for run := range 4 * quads {
			codes, weight := tap(run)
			VPADDD(op(VPMULLD, weight, op(c.widen, codes)), sum, sum)
		}
		if c.size == 1 && c.lowest == 0 {
			VPADDD(op(VPSLLD, U8(8), sum), sum, sum)
		}
		if c.size == 1 && c.lowest < 0 {
			v = op(VPADDD, sum, shiftRight(op(VPADDD, splat(4), op(VPADDD, shiftRight(sum, 4), shiftRight(sum, 12))), 3))
		} else {
			v = shiftRight(op(VPADDD, splat(1<<weightBits/2), sum), weightBits)
		}
		top := int32(math.MaxUint16)
		if c.lowest < 0 {
			top = math.MaxInt16
			v = op(VPMAXSD, splat(uint32(-top)), v)
		}
		high, low := reciprocal(top)
		return quotient(v, high, low), nil
	})
}

// A blockFloat has the fields of the one in package simd.
type blockFloat struct {
	name            string
	kept, precision uint32
	lowest          uint32
	normal, finest  float64
}

var blockFloats = []blockFloat{
	{name: "Singles", kept: 23 + 4, precision: 24},
	{name: "Halves", kept: 10 + 4, precision: 11, lowest: 127 - 14, normal: 0x1p-14, finest: 0x1p-24},
}

// doubles holds the eight lanes of a vector in float64.
type doubles [2]VecVirtual

// halves applies an instruction that widens four words to each half of a vector.
func halves(widen func(...Op), v VecVirtual) doubles {
	upper := XMM()
	VEXTRACTI128(U8(1), v, upper)
	return doubles{op(widen, v.AsX()), op(widen, upper)}
}

// times multiplies by 2^(exponents + offset).
func (d doubles) times(exponents VecVirtual, offset int32) doubles {
	for i, e := range halves(VPMOVZXDQ, op(VPADDD, splat(uint32(1023+offset)), exponents)) {
		d[i] = op(VMULPD, op(VPSLLQ, U8(52), e), d[i])
	}
	return d
}

func splat64(bits uint64) VecVirtual {
	return op(VPBROADCASTQ, constant(uint32(bits), uint32(bits>>32)))
}
func splatDouble(f float64) VecVirtual { return splat64(math.Float64bits(f)) }

func (k blockFloat) stage(quads int) {
	h100(k.name, words, quads, func(tap func(int) (Mem, VecVirtual)) (v, left VecVirtual) {
		left = zero()
		total, exponent := k.sum(tap, 0, left)
		if quads == 2 {
			far, farExponent := k.sum(tap, 1, left)
			scale := op2(VPAND, splat(^uint32(3)), op(VPMAXSD, exponent, farExponent))
			total, far = total.times(op(VPSUBD, scale, exponent), 0), far.times(op(VPSUBD, scale, farExponent), 0)
			for i := range total {
				total[i] = op(VADDPD, op2(VROUNDPD, down, total[i]), op2(VROUNDPD, down, far[i]))
			}
			exponent = scale
		}
		total = total.times(exponent, -int32(127+k.kept+weightBits))
		v = YMM()
		upper := XMM()
		VCVTPD2PSY(k.round(total[0]), v.AsX())
		VCVTPD2PSY(k.round(total[1]), upper)
		VINSERTF128(U8(1), upper, v, v)
		first, _ := tap(0)
		VORPS(op(VANDPS, shiftRight(load(first), 31), op(VCMPPS, equal, zero(), v)), left, left)
		return v, left
	})
}

// sum returns the weighted sum of a quad and its exponent field, and adds to the lanes left out.
func (k blockFloat) sum(tap func(int) (Mem, VecVirtual), quad int, left VecVirtual) (sum doubles, exponent VecVirtual) {
	field, highest := splat(exponentField), zero()
	exponent = splat(k.lowest << 23)
	for run := range 4 {
		taps, weight := tap(4*quad + run)
		e := op2(VPAND, taps, field)
		VPMAXSD(e, highest, highest)
		VPMAXSD(op2(VPSIGND, weight, e), exponent, exponent)
	}
	VORPS(op(VPCMPEQD, field, highest), left, left)
	if k.lowest < tinyExponent {
		tiny := splat(tinyExponent << 23)
		VORPS(op2(VPSIGND, exponent, op(VPCMPGTD, exponent, tiny)), left, left)
		VPMAXSD(tiny, exponent, exponent)
	}

	// A sum has 36 bits, so the upper and lower halves of the cut taps are added up apart.
	const lowBits = 14
	scale, high, low := op(VPSUBD, exponent, splat((2*127+k.kept)<<23)), zero(), zero()
	for run := range 4 {
		taps, weight := tap(4*quad + run)
		cut := op(VCVTTPS2DQ, op(VMULPS, taps, scale))
		VPADDD(op(VPMADDWD, weight, shiftRight(cut, lowBits)), high, high)
		VPADDD(op(VPMADDWD, weight, op2(VPAND, splat(1<<lowBits-1), cut)), low, low)
	}
	sum = halves(VCVTDQ2PD, low)
	for i, upper := range halves(VCVTDQ2PD, high) {
		VFMADD231PD(splatDouble(1<<lowBits), upper, sum[i])
	}
	return sum, shiftRight(exponent, 23)
}

// round keeps the result's precision, with ties away from zero.
func (k blockFloat) round(v VecVirtual) VecVirtual {
	if k.normal > 0 {
		sign := op(VANDPD, splat64(1<<63), v)
		size := op(VXORPD, sign, v)
		steps := op2(VROUNDPD, down, op(VADDPD, splatDouble(0.5), op(VMULPD, splatDouble(1/k.finest), size)))
		denormal := op(VORPD, sign, op(VMULPD, splatDouble(k.finest), steps))
		v = op3(VBLENDVPD, op(VCMPPD, less, splatDouble(k.normal), size), denormal, v)
	}
	half := uint64(1) << (52 - k.precision)
	return op2(VPAND, splat64(-(2 * half)), op(VPADDQ, splat64(half), v))
}
