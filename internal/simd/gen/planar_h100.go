package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	weightOne    = 1 << weightBits
	tinyExponent = 64
)

func h100Stages() {
	deal()
	for _, c := range codes {
		if c.normalized {
			blendCodes(c)
		}
	}
	for _, k := range blockFloats {
		k.blend()
	}
}

// unweigh divides by the sum of the weights, and rounds half up.
func unweigh(sum VecVirtual) VecVirtual {
	return shiftRight(op(VPADDD, every(weightOne/2), sum), weightBits)
}

func deal() {
	defer stage("deal", "share []uint32, a, b *plane, weights *[4]plane")()
	shares, as, bs, weights, one := base("share"), pointer("a"), pointer("b"), pointer("weights"), splat(weightOne)
	loop("lanes", length("share"), vector, func(i Register) {
		share, b := load(element(shares, i, 4)), load(element(bs, i, 4))
		right := unweigh(op(VPMADDWD, element(as, i, 4), share))
		left := op(VPSUBD, right, share)
		first, last := unweigh(op(VPMADDWD, op(VPSUBD, b, one), left)), unweigh(op(VPMADDWD, b, right))
		for k, weight := range []VecVirtual{first, op(VPSUBD, last, right), op(VPSUBD, first, left), last} {
			VMOVUPS(weight, element(weights, i, 4).Offset(k*planeBytes))
		}
	})
}

const blendParameters = "dst []uint32, taps []plane, step int, weights []plane, c *channel"

// quads walks over the taps and weights of one vector of lanes, a quad at a time.
type quads struct {
	taps, weights, end Register
	// distance is the bytes between two taps.
	distance, thrice Register
}

func newQuads() quads {
	q := quads{GP64(), GP64(), length("weights"), tapDistance(), GP64()}
	IMUL3Q(U32(planeBytes), q.end, q.end)
	ADDQ(address(Param("weights").Base()), q.end)
	LEAQ(element(q.distance, q.distance, 2), q.thrice)
	return q
}

// start goes to the first quad of the vector at lane i.
func (q quads) start(i Register) {
	LEAQ(element(base("taps"), i, 4), q.taps)
	LEAQ(element(base("weights"), i, 4), q.weights)
}

func (q quads) tap(k int) Mem {
	return []Mem{{Base: q.taps}, element(q.taps, q.distance, 1), element(q.taps, q.distance, 2), element(q.taps, q.thrice, 1)}[k]
}

func (q quads) weight(k int) Mem { return Mem{Base: q.weights, Disp: k * planeBytes} }

func (q quads) advance() {
	LEAQ(element(q.taps, q.distance, 4), q.taps)
	ADDQ(U32(4*planeBytes), q.weights)
}

// whileMore goes back to a label if a quad remains.
func (q quads) whileMore(label string) {
	CMPQ(q.weights, q.end)
	JCS(LabelRef(label))
}

func blendCodes(c code) {
	defer stage("blend"+c.name, blendParameters, "complete bool")()
	signed, top, multiply := c.lowest < 0, int32(math.MaxUint16), VPMADDWD
	switch {
	case signed:
		top = math.MaxInt16
	case c.size == 2:
		multiply = VPMULLD // The other takes 16 bits with a sign.
	}
	dst, q, pick := base("dst"), newQuads(), picker()
	high, low := reciprocal(top)
	loop("lanes", length("dst"), vector, func(i Register) {
		sum := zero()
		q.start(i)
		Label("quads")
		for k := range 4 {
			codes := pick(q.tap(k))
			if signed {
				codes = shiftRight(codes, uint8(32-8*c.size))
			}
			VPADDD(op(multiply, q.weight(k), codes), sum, sum)
		}
		q.advance()
		q.whileMore("quads")

		var v VecVirtual
		switch {
		case c.size == 2:
			v = unweigh(sum)
		case signed:
			v = op(VPADDD, sum, shiftRight(op(VPADDD, every(4), op(VPADDD, shiftRight(sum, 4), shiftRight(sum, 12))), 3))
		default:
			v = unweigh(op(VPADDD, op(VPSLLD, U8(8), sum), sum))
		}
		if signed {
			v = op(VPMAXSD, every(uint32(-top)), v)
		}
		VMOVUPS(quotient(v, high, low), element(dst, i, 4))
	})
	MOVB(U8(1), address(Return("complete")))
}

// A blockFloat has the fields of the one in package planar.
type blockFloat struct {
	name                    string
	kept, precision, lowest uint32
	normal                  float32
	unnormalized            bool
}

var blockFloats = []blockFloat{
	{name: "Singles", kept: 23 + 4, precision: 24},
	{name: "Halves", kept: 10 + 4, precision: 11, lowest: 127 - 14, normal: 0x1p-14},
	{name: "SRGBs", kept: 8, precision: 11, lowest: 116, unnormalized: true},
}

// lowBits is where a cut tap is parted, if it is too wide for a multiplier of 16 bits.
const lowBits = 14

// A quadSum is high·2^lowBits + low, with the exponent field in its place. high may be nil.
type quadSum struct{ high, low, exponent VecVirtual }

// unit returns by how much the exponent of a sum's last bit is below that of its largest tap.
func (k blockFloat) unit() uint32 {
	if k.unnormalized {
		return k.kept + weightBits - 1
	}
	return k.kept + weightBits
}

// blend has a loop in float32 for one quad, and one in float64 for pairs of them.
func (k blockFloat) blend() {
	defer stage("blend"+k.name, blendParameters, "complete bool")()
	dst, n, q, anyLeft := base("dst"), length("dst"), newQuads(), zero()
	lanes := func(label string, body func(left, signs VecVirtual) VecVirtual) {
		loop(label, n, vector, func(i Register) {
			q.start(i)
			left, signs := zero(), zero()
			v := body(left, signs)
			if !k.unnormalized {
				mayBeNegativeZero := op(VANDPS, shiftRight(signs, 31), op(VCMPPS, equal, every(0), v))
				VORPS(mayBeNegativeZero, left, left)
				VORPS(left, anyLeft, anyLeft)
				v = op(VORPS, left, v)
			}
			VMOVUPS(v, element(dst, i, 4))
		})
	}
	CMPQ(address(Param("weights").Len()), U8(4))
	JNE(LabelRef("several"))
	lanes("one", func(left, signs VecVirtual) VecVirtual { return k.finish(k.sum(q, left, signs)) })
	JMP(LabelRef("done"))
	Label("several")
	lanes("pairs", func(left, signs VecVirtual) VecVirtual { return k.accumulate(q, left, signs) })
	Label("done")
	VPTEST(anyLeft, anyLeft)
	SETEQ(address(Return("complete")))
}

// sum returns the weighted sum of a quad. It adds to the lanes left out, and to the first taps' signs.
func (k blockFloat) sum(q quads, left, signs VecVirtual) quadSum {
	var highest VecVirtual
	field, exponent := splat(exponentField), splat(k.lowest<<23)
	for tap := range 4 {
		e := op2(VPAND, q.tap(tap), field)
		VPMAXSD(op2(VPSIGND, q.weight(tap), e), exponent, exponent)
		highest = combine(VPMAXSD, highest, e)
	}
	VORPS(q.tap(0), signs, signs)
	VORPS(op(VPCMPEQD, field, highest), left, left)
	if k.lowest < tinyExponent {
		tiny := splat(tinyExponent << 23)
		VORPS(op2(VPSIGND, exponent, op(VPCMPGTD, exponent, tiny)), left, left)
		VPMAXSD(tiny, exponent, exponent)
	}

	sum, scale := quadSum{exponent: exponent}, op(VPSUBD, exponent, splat((2*127+k.kept)<<23))
	for tap := range 4 {
		var v Op = q.tap(tap)
		if k.unnormalized {
			v = op(VSUBPS, op2(VPAND, v, field), op(VMOVUPS, v))
		}
		cut, weight := op(VCVTTPS2DQ, op(VMULPS, v, scale)), load(q.weight(tap))
		if k.kept > lowBits {
			sum.high = combine(VPADDD, sum.high, op(VPMADDWD, weight, shiftRight(cut, lowBits)))
			cut = op2(VPAND, every(1<<lowBits-1), cut)
		}
		sum.low = combine(VPADDD, sum.low, op(VPMADDWD, weight, cut))
	}
	return sum
}

// combine returns total ∘ v, or v if there is no total yet.
func combine(instruction func(...Op), total, v VecVirtual) VecVirtual {
	if total == nil {
		return v
	}
	return op(instruction, total, v)
}

// finish rounds the sum of one quad, with ties away from zero.
func (k blockFloat) finish(s quadSum) VecVirtual {
	unit, low := op(VPSUBD, every(k.unit()<<23), s.exponent), op(VCVTDQ2PS, s.low)
	if s.high == nil {
		v := op(VMULPS, unit, low) // exact, as the sum has at most 23 bits
		sign := op(VANDPS, every(signBit), v)
		size := op(VXORPS, sign, v)
		// With the least normal number added, a denormal is rounded at the same bit as the others.
		lift := op(VANDPS, everyFloat(k.normal), op(VCMPPS, less, everyFloat(k.normal), size))
		half := uint32(1) << (23 - k.precision)
		size = op2(VPAND, every(-(2 * half)), op(VPADDD, every(half), op(VADDPS, lift, size)))
		return op(VORPS, sign, op(VSUBPS, lift, size))
	}
	// A quarter away from zero breaks every tie, and moves no other sum. Where it survives the
	// rounding, it is cut off again.
	high, rough := op(VCVTDQ2PS, s.high), op(VMOVAPS, low)
	VFMADD231PS(everyFloat(1<<lowBits), high, rough)
	v := op(VADDPS, low, op(VORPS, everyFloat(0.25), op(VANDPS, every(signBit), rough)))
	VFMADD231PS(everyFloat(1<<lowBits), high, v)
	return op(VMULPS, unit, op2(VROUNDPS, towardZero, v))
}

// accumulate adds up pairs of quads. The exponent moves in steps of 4, and what is shifted out is floored.
func (k blockFloat) accumulate(q quads, left, signs VecVirtual) VecVirtual {
	total, scale := doubles{zero(), zero()}, zero()
	Label("pair")
	near := k.sum(q, left, signs)
	q.advance()
	far := k.sum(q, left, signs)
	q.advance()
	next := op2(VPAND, every(^uint32(3)), op(VPMAXSD, scale, shiftRight(op(VPMAXSD, near.exponent, far.exponent), 23)))
	for i, v := range total.times(op(VPSUBD, next, scale), 0) {
		VROUNDPD(down, v, total[i])
	}
	for _, s := range []quadSum{near, far} {
		for i, v := range s.widen().times(op(VPSUBD, next, shiftRight(s.exponent, 23)), 0) {
			VADDPD(op2(VROUNDPD, down, v), total[i], total[i])
		}
	}
	VMOVAPS(next, scale)
	q.whileMore("pair")

	total = total.times(scale, -int32(127+k.unit()))
	return doubles{k.round(total[0]), k.round(total[1])}.narrow()
}

func (s quadSum) widen() doubles {
	sum := halves(VCVTDQ2PD, s.low)
	if s.high != nil {
		for i, high := range halves(VCVTDQ2PD, s.high) {
			VFMADD231PD(splatDouble(1<<lowBits), high, sum[i])
		}
	}
	return sum
}

// round is the rounding of finish, in float64.
func (k blockFloat) round(v VecVirtual) VecVirtual {
	half := uint64(1) << (52 - k.precision)
	cut := func(v VecVirtual) VecVirtual { return op2(VPAND, splat64(-(2 * half)), op(VPADDQ, splat64(half), v)) }
	if k.normal == 0 {
		return cut(v)
	}
	sign, normal := op(VANDPD, splat64(1<<63), v), splatDouble(float64(k.normal))
	size := op(VXORPD, sign, v)
	lift := op(VANDPD, normal, op(VCMPPD, less, normal, size))
	return op(VORPD, sign, op(VSUBPD, lift, cut(op(VADDPD, lift, size))))
}
