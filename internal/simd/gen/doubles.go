package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// doubles holds the eight lanes of a vector in float64.
type doubles [2]VecVirtual

// halves applies an instruction that widens four words to each half of a vector.
func halves(widen func(...Op), v VecVirtual) doubles {
	upper := upperHalf(v)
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

func widen(v VecVirtual) doubles { return halves(VCVTPS2PD, v) }

func (d doubles) narrow() VecVirtual {
	// avo takes the upper half of a register for live until the whole is written.
	v, upper := zero(), XMM()
	VCVTPD2PSY(d[0], v.AsX())
	VCVTPD2PSY(d[1], upper)
	VINSERTF128(U8(1), upper, v, v)
	return v
}

func both(v VecVirtual) doubles { return doubles{v, v} }
func number(f float64) doubles  { return both(splatDouble(f)) }
func parameter() doubles        { return both(op(VBROADCASTSD, address(Param("parameter")))) }

// apply returns d ∘ e, for the instruction ∘.
func (d doubles) apply(instruction func(...Op), e doubles) doubles {
	return doubles{op(instruction, e[0], d[0]), op(instruction, e[1], d[1])}
}

func (d doubles) shift(instruction func(...Op), bits uint8) doubles {
	return doubles{op(instruction, U8(bits), d[0]), op(instruction, U8(bits), d[1])}
}

func (d doubles) compare(predicate U8, e doubles) doubles {
	return doubles{op(VCMPPD, predicate, e[0], d[0]), op(VCMPPD, predicate, e[1], d[1])}
}

// choose returns yes where d's sign is set, and no elsewhere.
func (d doubles) choose(yes, no doubles) doubles {
	return doubles{op3(VBLENDVPD, d[0], yes[0], no[0]), op3(VBLENDVPD, d[1], yes[1], no[1])}
}

// fma returns d·e + f.
func (d doubles) fma(e, f doubles) doubles {
	for i := range d {
		d[i] = op(VMOVAPD, d[i])
		VFMADD213PD(f[i], e[i], d[i])
	}
	return d
}

func (d doubles) sqrt() doubles { return doubles{op(VSQRTPD, d[0]), op(VSQRTPD, d[1])} }

func (d doubles) magnitude() doubles { return d.apply(VANDPD, both(splat64(1<<63-1))) }
