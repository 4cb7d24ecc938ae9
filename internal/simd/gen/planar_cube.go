package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A direction has x, y and z.
type direction [3]VecVirtual

// projectLoop replaces each direction in the parameter planes with s, t and the face. scale changes
// it first. beats says where a later axis wins, and onFace gives the coordinate of a component.
func projectLoop(scale func(direction) direction, beats, onFace func(a, b VecVirtual) VecVirtual) {
	planes, sign := pointer("planes"), splat(signBit)
	loop("reads", Load(Param("n"), GP64()), vector, func(i Register) {
		axis := func(k int) Mem { return element(planes, i, 4).Offset(k * planeBytes) }
		v := scale(direction{load(axis(0)), load(axis(1)), load(axis(2))})
		x, y, z := v[0], v[1], v[2]
		isY := beats(y, x)
		major := choose(isY, y, x)
		isZ := beats(z, major)
		major, isY = choose(isZ, z, major), op(VANDNPS, isY, isZ)
		negative := op(VCMPPS, less, zero(), major)
		flip := op(VANDPS, negative, sign)
		major = op(VXORPS, major, flip)

		s := choose(isY, x, op(VXORPS, flip, choose(isZ, x, op(VXORPS, z, sign))))
		t := choose(isY, op(VXORPS, z, flip), op(VXORPS, y, sign))
		for k, component := range []VecVirtual{s, t} {
			VMOVUPS(op(VMULPS, everyFloat(0.5), op(VADDPS, everyFloat(1), onFace(component, major))), axis(k))
		}
		face := op(VORPS, op(VANDPS, everyFloat(2), isY), op(VANDPS, everyFloat(4), isZ))
		VMOVUPS(op(VADDPS, face, op(VANDPS, everyFloat(1), negative)), axis(2))
	})
}

func project() {
	defer stage("project", "planes *[4]plane, n int, tieMask int32")()
	ties := splatParam("tieMask")
	beats := func(a, b VecVirtual) VecVirtual {
		a, b = magnitude(a), magnitude(b)
		return op(VORPS, op(VCMPPS, less, a, b), op(VANDPS, ties, op(VCMPPS, equal, a, b)))
	}
	projectLoop(func(v direction) direction { return v }, beats, func(v, major VecVirtual) VecVirtual { return op(VDIVPS, major, v) })
}

// rank returns the bits of |x|, which sort as the numbers do, or −1 for a NaN.
func rank(x VecVirtual) VecVirtual { return op(VORPS, magnitude(x), op(VCMPPS, unordered, x, x)) }

func projectH100() {
	defer stage("projectH100", "planes *[4]plane, n int, parabolas *[128][3]int32")()
	parabolas := pointer("parabolas")
	normalize := func(v direction) direction {
		largest := zero()
		for _, component := range v {
			VPMAXSD(rank(component), largest, largest)
		}
		r := reciprocalH100(largest, parabolas)
		return direction{op(VMULPS, r, v[0]), op(VMULPS, r, v[1]), op(VMULPS, r, v[2])}
	}
	beats := func(a, b VecVirtual) VecVirtual { return op(VPCMPGTD, op(VPSUBD, every(1), rank(b)), rank(a)) }
	projectLoop(normalize, beats, func(v, _ VecVirtual) VecVirtual {
		v = saturate(normalOrZero(v), everyFloat(-1), everyFloat(1), false)
		return op(VMULPS, everyFloat(0x1p-22), op2(VROUNDPS, down, op(VMULPS, everyFloat(0x1p22), v)))
	})
}

// reciprocalH100 is h100.Reciprocal for a number with no sign.
func reciprocalH100(x VecVirtual, parabolas Register) VecVirtual {
	const roundingBias = 2023
	row, offset := op(VPMULLD, every(3), op2(VPAND, every(0x7F), shiftRight(x, 16))), op2(VPAND, every(0xFFFF), x)
	coefficient := func(k int) VecVirtual { return gather(element(parabolas, row, 4).Offset(4 * k)) }
	// What the parabola falls by fits 32 bits with no sign. It is rounded up to the constant's unit.
	fall := op(VPSUBD, op(VPMULLD, roughSquare(offset), coefficient(2)), op(VPMULLD, offset, coefficient(1)))
	fall = op(VPSRLD, U8(13), op(VPADDD, every(1<<13-1-roundingBias), fall))
	exponent := op2(VPAND, every(exponentField), x)
	result := op(VPADDD, op(VPSUBD, exponent, splat(252<<23)), shiftRight(op(VPSUBD, fall, coefficient(0)), 2))
	result = op2(VPAND, result, op(VPCMPGTD, every(1<<23-1), result))
	return choose(op(VPCMPEQD, every(0), exponent), every(exponentField), result)
}

func roughSquare(x VecVirtual) (sum VecVirtual) {
	for i := uint8(9); i < 16; i++ {
		row := op(VPADDD, every(1<<(2*i)), op(VPSLLD, U8(i+1), op2(VPAND, every(1<<i-1), x)))
		sum = combine(VPADDD, sum, op2(VPSIGND, op2(VPAND, every(1<<i), x), op(VPSRLD, U8(17), row)))
	}
	return sum
}
