package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These equal the constants of package mathlib.
const (
	rounder      = 0x1.8p52
	floatOctaves = 160
	rootHalfBits = 0x3FE6A09E667F3BCD
	linearTanh   = 0x1p-13
	pi0          = 0x1.921fb54442d18p+1
	pi1          = 0x1.1a62633145c07p-53
)

// Predicates of VCMPPS that hold for a NaN.
const (
	notLess   = U8(0x15)
	notAtMost = U8(0x16)
	notEqual  = U8(0x04)
)

func mathFunctions() {
	function("exp", func(x, _ VecVirtual) (v, left VecVirtual) {
		return exp2(widen(x).apply(VMULPD, parameter())).narrow(), op(VCMPPS, unordered, x, x)
	})
	function("log", func(x, _ VecVirtual) (v, left VecVirtual) {
		v = log2(widen(x)).apply(VMULPD, parameter()).narrow()
		v = choose(op(VCMPPS, equal, zero(), x), splatFloat(float32(math.Inf(-1))), v)
		return v, op(VORPS, notFinite(x), op(VCMPPS, less, zero(), x))
	})
	function("pow", pow)
	function("powr", func(x, y VecVirtual) (v, left VecVirtual) {
		bothZero := op(VCMPPS, equal, zero(), op(VORPS, x, y))
		left = op(VORPS, bothZero, op(VCMPPS, less, zero(), x))
		return power(x, widened(y)), op(VORPS, left, eitherNotFinite(x, y))
	})
	function("rsqrt", func(x, _ VecVirtual) (v, left VecVirtual) {
		return op(VDIVPS, op(VSQRTPS, x), splatFloat(1)), op(VCMPPS, notAtMost, x, zero())
	})
	function("sine", func(x, _ VecVirtual) (v, left VecVirtual) { return sine(widen(x), parameter()).narrow(), manyTurns(x) })
	function("tan", func(x, _ VecVirtual) (v, left VecVirtual) {
		return sine(widen(x), number(0)).apply(VDIVPD, sine(widen(x), number(0.5))).narrow(), manyTurns(x)
	})
	inverseTrigonometry()
	function("cbrt", func(x, _ VecVirtual) (v, left VecVirtual) { return withSign(power(x, third), x), notFinite(x) })
	function("pown", func(x, n VecVirtual) (v, left VecVirtual) {
		return withSign(power(x, func() doubles { return halves(VCVTDQ2PD, n) }), op(VANDPS, x, oddness(n))), notFinite(x)
	})
	function("rootn", rootn)
	function("hypot", func(x, y VecVirtual) (v, left VecVirtual) {
		a, b := widen(x), widen(y)
		return a.fma(a, b.apply(VMULPD, b)).sqrt().narrow(), eitherNotFinite(x, y)
	})
	function("fmod", fmod)
	function("tanh", tanh)
}

func inverseTrigonometry() {
	function("atan2", func(y, x VecVirtual) (v, left VecVirtual) { return atan2(widen(y), widen(x)), eitherNotFinite(x, y) })
	function("atan", func(x, _ VecVirtual) (v, left VecVirtual) { return atan2(widen(x), number(1)), notFinite(x) })
	leg := func(x doubles) doubles { return x.apply(VXORPD, both(splat64(1<<63))).fma(x, number(1)).sqrt() }
	pastOne := func(x VecVirtual) VecVirtual { return op(VCMPPS, notAtMost, everyFloat(1), magnitude(x)) }
	function("asin", func(x, _ VecVirtual) (v, left VecVirtual) { return atan2(widen(x), leg(widen(x))), pastOne(x) })
	function("acos", func(x, _ VecVirtual) (v, left VecVirtual) { return atan2(leg(widen(x)), widen(x)), pastOne(x) })
}

func third() doubles { return number(1. / 3) }

// withSign adds the sign of like to a magnitude.
func withSign(size, like VecVirtual) VecVirtual {
	return op(VORPS, size, op(VANDPS, every(signBit), like))
}

// oddness has its sign set where an integer is odd.
func oddness(n VecVirtual) VecVirtual { return op(VPSLLD, U8(31), n) }

func rootn(x, n VecVirtual) (v, left VecVirtual) {
	v = power(x, func() doubles { return number(1).apply(VDIVPD, halves(VCVTDQ2PD, n)) })
	noRoot := op(VORPS, op(VANDNPS, x, oddness(n)), op(VPCMPEQD, every(0), n))
	return withSign(v, x), op(VORPS, noRoot, notFinite(x))
}

// fmod is exact while the quotient has at most 24 bits, since that lies far from the next whole number.
func fmod(x, y VecVirtual) (v, left VecVirtual) {
	a, b := widen(magnitude(x)), widen(magnitude(y))
	quotient := a.apply(VDIVPD, b)
	for i := range quotient {
		VFNMADD231PD(op2(VROUNDPD, down, quotient[i]), b[i], a[i])
	}
	large := op(VCMPPS, notLess, op(VMULPS, everyFloat(0x1p24), magnitude(y)), magnitude(x))
	return withSign(a.narrow(), x), op(VORPS, large, notFinite(y))
}

func tanh(x, _ VecVirtual) (v, left VecVirtual) {
	e, one := exp2(widen(x).apply(VMULPD, number(2*math.Log2E))), number(1)
	v = e.apply(VSUBPD, one).apply(VDIVPD, e.apply(VADDPD, one)).narrow()
	return choose(op(VCMPPS, less, everyFloat(linearTanh), magnitude(x)), x, v), op(VCMPPS, unordered, x, x)
}

// function writes a vectorForm of package mathlib. compute returns the results, and a mask of the lanes that it leaves.
func function(name string, compute func(x, y VecVirtual) (v, left VecVirtual)) {
	defer stage(name, "dst, x, y []uint32, parameter float64", "start int", "left uint32")()
	dst, xs, ys, i, mask := base("dst"), base("x"), base("y"), GP64(), GP32()
	n := length("dst")
	XORQ(i, i)
	Label("vectors")
	v, left := compute(load(element(xs, i, 4)), load(element(ys, i, 4)))
	VMOVMSKPS(left, mask)
	TESTL(mask, mask)
	JNE(LabelRef("some"))
	VMOVUPS(v, element(dst, i, 4))
	ADDQ(U8(vector), i)
	CMPQ(i, n)
	JLT(LabelRef("vectors"))
	JMP(LabelRef("done"))
	Label("some")
	VMOVUPS(choose(left, element(dst, i, 4), v), element(dst, i, 4))
	Label("done")
	Store(i, Return("start"))
	Store(mask, Return("left"))
}

func notFinite(x VecVirtual) VecVirtual {
	return op(VPCMPGTD, splat(exponentField-1), magnitude(x))
}

func eitherNotFinite(x, y VecVirtual) VecVirtual { return op(VORPS, notFinite(x), notFinite(y)) }

// polynomial takes its coefficients from an array of package mathlib.
func (d doubles) polynomial(array string, terms int) doubles {
	coefficient := func(i int) VecVirtual { return op(VBROADCASTSD, NewDataAddr(Symbol{Name: "·" + array}, 8*i)) }
	sum := doubles{coefficient(terms - 1), coefficient(terms - 1)}
	for i := terms - 2; i >= 0; i-- {
		c := coefficient(i)
		VFMADD213PD(c, d[0], sum[0])
		VFMADD213PD(c, d[1], sum[1])
	}
	return sum
}

func exp2(t doubles) doubles {
	t = t.apply(VMAXPD, number(-floatOctaves)).apply(VMINPD, number(floatOctaves))
	rounded := t.apply(VADDPD, number(rounder))
	fraction := t.apply(VSUBPD, rounded.apply(VSUBPD, number(rounder)))
	return fraction.polynomial("quickExp2Series", 9).apply(VPADDQ, rounded.shift(VPSLLQ, 52))
}

func log2(x doubles) doubles {
	// AVX2 has no signed shift of 64 bits, so n is found with a bias.
	const bias = 1023
	biased := x.apply(VPADDQ, both(splat64(bias<<52-rootHalfBits))).shift(VPSRLQ, 52)
	m := x.apply(VPSUBQ, biased.shift(VPSLLQ, 52)).apply(VPADDQ, both(splat64(bias<<52)))
	n := biased.apply(VORPD, number(0x1p52)).apply(VSUBPD, number(0x1p52+bias))
	one := number(1)
	s := m.apply(VSUBPD, one).apply(VDIVPD, m.apply(VADDPD, one))
	return s.apply(VMULPD, s).polynomial("quickLog2Series", 7).fma(s, n)
}

// power returns |x|ʸ, and asks for y only when it has registers to spare.
// The logarithm of 0 is taken as so low that any y but 0 leaves a float's range.
func power(x VecVirtual, y func() doubles) VecVirtual {
	size := widen(magnitude(x))
	logarithm := log2(size)
	logarithm = size.compare(equal, both(zero())).choose(number(-0x1p200), logarithm)
	return exp2(logarithm.apply(VMULPD, y())).narrow()
}

func widened(y VecVirtual) func() doubles { return func() doubles { return widen(y) } }

func pow(x, y VecVirtual) (v, left VecVirtual) {
	v = power(x, widened(y))
	broken := op(VCMPPS, notEqual, y, op2(VROUNDPS, down, y))
	// A y too large to convert gives an even integer, as it should.
	odd := op(VANDNPS, oddness(op(VCVTTPS2DQ, y)), broken)
	left = op(VANDPS, broken, op(VCMPPS, less, zero(), x))
	return op(VORPS, op(VANDPS, odd, x), v), op(VORPS, left, eitherNotFinite(x, y))
}

func manyTurns(x VecVirtual) VecVirtual { return op(VCMPPS, notLess, everyFloat(0x1p28), magnitude(x)) }

func sine(x, phase doubles) doubles {
	rounded := x.fma(number(1/math.Pi), phase).apply(VADDPD, number(rounder))
	halfTurns := rounded.apply(VSUBPD, number(rounder)).apply(VSUBPD, phase)
	r := halfTurns.fma(number(-pi1), halfTurns.fma(number(-pi0), x))
	r = r.apply(VMULPD, r).polynomial("quickSineSeries", 7).apply(VMULPD, r)
	return r.apply(VXORPD, rounded.shift(VPSLLQ, 63))
}

func atan2(y, x doubles) VecVirtual {
	across, up := x.magnitude(), y.magnitude()
	// These signs are kept as floats, which take half the registers.
	steep, leftward, downward := across.compare(less, up).narrow(), x.narrow(), y.narrow()
	low, high := across.apply(VMINPD, up), across.apply(VMAXPD, up).apply(VMAXPD, number(0x1p-200))
	diagonal := high.apply(VMULPD, number(math.Sqrt2-1)).compare(less, low)
	t := low.apply(VSUBPD, high.apply(VANDPD, diagonal))
	t = t.apply(VDIVPD, high.apply(VADDPD, low.apply(VANDPD, diagonal)))
	a := t.apply(VMULPD, t).polynomial("quickAtanSeries", 11).fma(t, diagonal.apply(VANDPD, number(math.Pi/4)))
	a = halves(VPMOVSXDQ, steep).choose(number(math.Pi/2).apply(VSUBPD, a), a)
	a = halves(VPMOVSXDQ, leftward).choose(number(math.Pi).apply(VSUBPD, a), a)
	return withSign(a.narrow(), downward)
}
