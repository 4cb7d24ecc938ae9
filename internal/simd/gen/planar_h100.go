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
	for _, k := range []blockFloat{singleFloats, halfFloats, srgbFloats} {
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

// A quad gives four taps and their weights.
type quad interface {
	tap(n int) Op
	weight(n int) Op
}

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

func (q quads) tap(k int) Op {
	return []Mem{{Base: q.taps}, element(q.taps, q.distance, 1), element(q.taps, q.distance, 2), element(q.taps, q.thrice, 1)}[k]
}

func (q quads) weight(k int) Op { return Mem{Base: q.weights, Disp: k * planeBytes} }

func (q quads) advance() {
	LEAQ(element(q.taps, q.distance, 4), q.taps)
	ADDQ(U32(4*planeBytes), q.weights)
}

// whileMore goes back to a label if a quad remains.
func (q quads) whileMore(label string) {
	CMPQ(q.weights, q.end)
	JCS(LabelRef(label))
}

// pickedQuad is a quad whose taps are one channel's codes.
type pickedQuad struct {
	quads
	code code
	pick func(Mem) VecVirtual
}

func (q pickedQuad) tap(n int) Op {
	codes := q.pick(q.quads.tap(n).(Mem))
	if q.code.lowest < 0 {
		return shiftRight(codes, uint8(32-8*q.code.size))
	}
	return codes
}

func blendCodes(c code) {
	defer stage("blend"+c.name, blendParameters, "complete bool")()
	dst, q := base("dst"), pickedQuad{newQuads(), c, picker()}
	loop("lanes", length("dst"), vector, func(i Register) {
		sum := zero()
		q.start(i)
		Label("quads")
		VMOVAPS(c.sum(q, sum), sum)
		q.advance()
		q.whileMore("quads")
		VMOVUPS(c.widenSum(sum), element(dst, i, 4))
	})
	MOVB(U8(1), address(Return("complete")))
}

// sum adds a quad's weighted codes to a total, which may be nil.
func (c code) sum(q quad, total VecVirtual) VecVirtual {
	multiply := VPMADDWD
	if c.top > math.MaxInt16 {
		multiply = VPMULLD
	}
	for n := range 4 {
		total = combine(VPADDD, total, op(multiply, q.weight(n), q.tap(n)))
	}
	return total
}

// widenSum rounds a sum to a 16-bit code, and returns the float that this stands for.
func (c code) widenSum(sum VecVirtual) VecVirtual {
	var v VecVirtual
	switch {
	case c.size == 2:
		v = unweigh(sum)
	case c.lowest < 0:
		v = op(VPADDD, sum, shiftRight(op(VPADDD, every(4), op(VPADDD, shiftRight(sum, 4), shiftRight(sum, 12))), 3))
	default:
		v = unweigh(op(VPADDD, op(VPSLLD, U8(8), sum), sum))
	}
	top := int32(math.MaxUint16)
	if c.lowest < 0 {
		top = math.MaxInt16
		v = op(VPMAXSD, every(uint32(-top)), v)
	}
	high, low := splitReciprocal(top)
	return quotient(v, everyFloat(high), everyFloat(low))
}

// A blockFloat has the fields of the one in package planar.
type blockFloat struct {
	name                    string
	kept, precision, lowest uint32
	normal                  float32
	unnormalized            bool
}

var (
	singleFloats = blockFloat{name: "Singles", kept: 23 + 4, precision: 24}
	halfFloats   = blockFloat{name: "Halves", kept: 10 + 4, precision: 11, lowest: 127 - 14, normal: 0x1p-14}
	srgbFloats   = blockFloat{name: "SRGBs", kept: 8, precision: 11, lowest: 116, unnormalized: true}
)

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
	lanes := func(label string, body func(left VecVirtual) VecVirtual) {
		loop(label, n, vector, func(i Register) {
			q.start(i)
			left := zero()
			v := body(left)
			VORPS(left, anyLeft, anyLeft)
			VMOVUPS(op(VORPS, left, v), element(dst, i, 4))
		})
	}
	CMPQ(address(Param("weights").Len()), U8(4))
	JNE(LabelRef("several"))
	lanes("one", func(left VecVirtual) VecVirtual { return k.blendQuad(q, left) })
	JMP(LabelRef("done"))
	Label("several")
	lanes("pairs", func(left VecVirtual) VecVirtual { return k.accumulate(q, left) })
	Label("done")
	VPTEST(anyLeft, anyLeft)
	SETEQ(address(Return("complete")))
}

// blendQuad blends one quad, and adds to the lanes left out.
func (k blockFloat) blendQuad(q quad, left VecVirtual) VecVirtual {
	v := k.finish(k.sum(q, left))
	leaveNegativeZero(v, op(VMOVUPS, q.tap(0)), left)
	return v
}

// leaveNegativeZero leaves out a zero if the first tap, which always counts, is negative.
func leaveNegativeZero(v, firstTap, left VecVirtual) {
	VORPS(op(VANDPS, shiftRight(firstTap, 31), op(VCMPPS, equal, every(0), v)), left, left)
}

// sum returns the weighted sum of a quad, and adds to the lanes left out.
func (k blockFloat) sum(q quad, left VecVirtual) quadSum {
	var highest VecVirtual
	field, exponent := splat(exponentField), splat(k.lowest<<23)
	for n := range 4 {
		e := op2(VPAND, q.tap(n), field)
		VPMAXSD(op2(VPSIGND, q.weight(n), e), exponent, exponent)
		highest = combine(VPMAXSD, highest, e)
	}
	VORPS(op(VPCMPEQD, field, highest), left, left)
	if k.lowest < tinyExponent {
		tiny := splat(tinyExponent << 23)
		VORPS(op2(VPSIGND, exponent, op(VPCMPGTD, exponent, tiny)), left, left)
		VPMAXSD(tiny, exponent, exponent)
	}

	sum, scale := quadSum{exponent: exponent}, op(VPSUBD, exponent, splat((2*127+k.kept)<<23))
	for n := range 4 {
		v := q.tap(n)
		if k.unnormalized {
			v = op(VSUBPS, op2(VPAND, v, field), op(VMOVUPS, v))
		}
		cut, weight := op(VCVTTPS2DQ, op(VMULPS, v, scale)), q.weight(n)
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
func (k blockFloat) accumulate(q quads, left VecVirtual) VecVirtual {
	total, scale, signs := doubles{zero(), zero()}, zero(), zero()
	nextSum := func() quadSum {
		defer q.advance()
		VORPS(q.tap(0), signs, signs)
		return k.sum(q, left)
	}
	Label("pair")
	near := nextSum()
	far := nextSum()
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
	v := doubles{k.round(total[0]), k.round(total[1])}.narrow()
	leaveNegativeZero(v, signs, left)
	return v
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
