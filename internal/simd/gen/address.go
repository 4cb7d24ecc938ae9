package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	signBit  = 1 << 31
	farthest = 0x1.8p30
)

// split permutes each of the vectors that eight reads fill, and keeps the words of one axis.
func split(stride int) {
	defer stage(fmt.Sprint("split", stride), "planes, coords []float32")()
	planes, coords := base("planes"), base("coords")
	orders, masks := make([]VecVirtual, stride), make([][4]uint8, stride)
	for axis := range stride {
		var order [vector]uint32
		for read := range vector {
			word := read*stride + axis
			order[read] = uint32(word % vector)
			masks[axis][word/vector] |= 1 << read
		}
		orders[axis] = load(constant(order[:]...))
	}
	loop("reads", length("coords"), vector*stride, func(i Register) {
		var loaded []VecVirtual
		for k := range stride {
			loaded = append(loaded, load(element(coords, i, 4).Offset(32*k)))
		}
		for axis, order := range orders {
			v := op(VPERMPS, loaded[0], order)
			for k := 1; k < stride; k++ {
				VPBLENDD(U8(masks[axis][k]), op(VPERMPS, loaded[k], order), v, v)
			}
			VMOVUPS(v, Mem{Base: planes, Disp: 4 * axis * plane})
		}
		ADDQ(U8(32), planes)
	})
}

func project() {
	defer stage("project", "planes []float32, n int, tieMask int32")()
	planes, ties, sign := base("planes"), splatParam("tieMask"), splat(signBit)
	beats := func(a, b VecVirtual) VecVirtual {
		a, b = op(VANDNPS, a, sign), op(VANDNPS, b, sign)
		return op(VORPS, op(VCMPPS, less, a, b), op(VANDPS, ties, op(VCMPPS, equal, a, b)))
	}
	loop("reads", Load(Param("n"), GP64()), vector, func(i Register) {
		axis := func(k int) Mem { return element(planes, i, 4).Offset(4 * k * plane) }
		x, y, z := load(axis(0)), load(axis(1)), load(axis(2))
		isY := beats(y, x)
		major := choose(isY, y, x)
		isZ := beats(z, major)
		major, isY = choose(isZ, z, major), op(VANDNPS, isY, isZ)
		negative := op(VCMPPS, less, zero(), major)
		flip := op(VANDPS, negative, sign)
		major = op(VXORPS, major, flip)

		s := choose(isY, x, op(VXORPS, flip, choose(isZ, x, op(VXORPS, z, sign))))
		t := choose(isY, op(VXORPS, z, flip), op(VXORPS, y, sign))
		for k, v := range []VecVirtual{s, t} {
			VMOVUPS(op(VMULPS, splatFloat(0.5), op(VADDPS, splatFloat(1), op(VDIVPS, major, v))), axis(k))
		}
		face := op(VORPS, op(VANDPS, isY, splatFloat(2)), op(VANDPS, isZ, splatFloat(4)))
		VMOVUPS(op(VADDPS, face, op(VANDPS, negative, splatFloat(1))), axis(2))
	})
}

// A mode is the two steps in which the addressing modes differ.
type mode struct {
	name string
	// fold, unless nil, changes a coordinate before it is scaled.
	fold func(s VecVirtual) VecVirtual
	// wrap brings an index into [0, last]. It is nil where an index outside gives the border.
	wrap func(index, last, size VecVirtual) VecVirtual
}

var modes = []mode{
	{"Edge", nil, clampIndex},
	{"Border", nil, nil},
	{"Repeat", fraction, repeatIndex},
	{"Mirror", reflect, clampIndex},
	{"Layer", func(s VecVirtual) VecVirtual { return op2(VROUNDPS, toEven, s) }, clampIndex},
}

func fraction(s VecVirtual) VecVirtual { return op(VSUBPS, op2(VROUNDPS, down, s), s) }

func reflect(s VecVirtual) VecVirtual {
	half := op2(VROUNDPS, toEven, op(VMULPS, splatFloat(0.5), s))
	return op(VANDPS, splat(math.MaxInt32), op(VSUBPS, op(VADDPS, half, half), s))
}

func clampIndex(index, last, _ VecVirtual) VecVirtual {
	return op(VPMINSD, last, op(VPMAXSD, zero(), index))
}

// repeatIndex is right for indices from −size to 2·size − 1: of the three, the one in range is
// the least as an unsigned number.
func repeatIndex(index, _, size VecVirtual) VecVirtual {
	return op(VPMINUD, op(VPMINUD, index, op(VPADDD, size, index)), op(VPSUBD, size, index))
}

func locate(m mode, linear bool) {
	name, parameters := "nearest", "at []int32, s []float32, size, stride int32, scale float32"
	if linear {
		name, parameters = "linear", parameters+", weights []float32"
	}
	defer stage(name+m.name, parameters)()
	at, count, s, n := base("at"), length("at"), base("s"), length("s")
	size, stride, scale, minusOne := splatParam("size"), splatParam("stride"), splatParam("scale"), splat(math.MaxUint32)
	last, lowest, highest := op(VPADDD, minusOne, size), splatFloat(-farthest), splatFloat(farthest)
	var weights Register
	runs := []Register{at}
	if linear {
		second := GP64()
		LEAQ(element(at, count, 4), second)
		weights, runs = base("weights"), append(runs, second)
	}

	loop("reads", n, vector, func(i Register) {
		u := load(element(s, i, 4))
		if m.fold != nil {
			u = m.fold(u)
		}
		u = op(VMULPS, scale, u)
		u = op(VANDPS, u, op(VCMPPS, ordered, u, u))
		if m.fold == nil || m.name == "Layer" {
			u = op(VMINPS, highest, op(VMAXPS, lowest, u))
		}
		if linear {
			u = op(VSUBPS, splatFloat(0.5), u)
		}
		floor := op2(VROUNDPS, down, u)
		indices := []VecVirtual{op(VCVTTPS2DQ, floor)}
		if linear {
			VMOVUPS(op(VSUBPS, floor, u), element(weights, i, 4))
			indices = append(indices, op(VPSUBD, minusOne, indices[0]))
		}
		var offsets []VecVirtual
		for _, index := range indices {
			offsets = append(offsets, m.offset(index, last, size, stride))
		}

		tap := GP64()
		MOVQ(i, tap)
		Label("taps")
		before := load(element(at, tap, 4))
		for k, offset := range offsets {
			VMOVDQU(m.join(before, offset), element(runs[k], tap, 4))
		}
		ADDQ(n, tap)
		CMPQ(tap, count)
		JLT(LabelRef("taps"))
	})
}

func (m mode) offset(index, last, size, stride VecVirtual) VecVirtual {
	if m.wrap != nil {
		return op(VPMULLD, stride, m.wrap(index, last, size))
	}
	outside := op(VPCMPEQD, size, op(VPMINUD, size, index))
	return op2(VPOR, outside, op(VPMULLD, stride, index))
}

func (m mode) join(a, b VecVirtual) VecVirtual {
	sum := op(VPADDD, a, b)
	if m.wrap != nil {
		return sum
	}
	return op2(VPOR, sum, op(VPSRAD, U8(31), op2(VPOR, a, b)))
}
