package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These equal the constants of package planar.
const (
	planeBytes  = 4 * (256 + vector)
	farthest    = 0x1.8p30
	weightBits  = 8
	productBits = 15
)

func pointer(name string) Register { return Load(Param(name), GP64()) }

// field returns a field of the struct that a parameter points to, in every lane.
func field(parameter, name string) VecVirtual {
	return op(VPBROADCASTD, address(Dereference(Param(parameter)).Field(name)))
}

// split permutes each of the vectors that eight reads fill, and keeps the words of one axis.
func split(stride int) {
	defer stage(fmt.Sprint("split", stride), "planes *[4]plane, coords []float32")()
	planes, coords := pointer("planes"), base("coords")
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
			VMOVUPS(v, Mem{Base: planes, Disp: axis * planeBytes})
		}
		ADDQ(U8(32), planes)
	})
}

func addressStages() {
	position("Scaled", nil, true)
	position("Rounded", func(s VecVirtual) VecVirtual { return op2(VROUNDPS, toEven, s) }, true)
	position("Repeated", fraction, false)
	position("Mirrored", func(s VecVirtual) VecVirtual { return magnitude(modTwo(s, toEven)) }, false)
	positionFixed("Fixed", nil)
	positionFixed("FixedPeriodic", func(s VecVirtual) VecVirtual { return modTwo(s, towardZero) })
	for coords := 1; coords <= 3; coords++ {
		place(coords)
	}
	wrap("ToBorder", func(index, _ VecVirtual) VecVirtual { return index })
	wrap("ToEdge", func(index, size VecVirtual) VecVirtual {
		return op(VPMINSD, op(VPSUBD, every(1), size), op(VPMAXSD, every(0), index))
	})
	// Of the three, the one in range is the least as an unsigned number.
	wrap("Around", func(index, size VecVirtual) VecVirtual {
		return op(VPMINUD, op(VPMINUD, index, op(VPADDD, size, index)), op(VPSUBD, size, index))
	})
	wrap("Back", func(index, size VecVirtual) VecVirtual {
		reflected := op(VPSUBD, index, op(VPSUBD, every(1), op(VPADDD, size, size)))
		return op(VPMAXSD, every(0), op(VPMINSD, reflected, index))
	})
	mask()
}

// modTwo takes a multiple of 2 off s, which a rounding mode chooses.
func modTwo(s VecVirtual, rounding U8) VecVirtual {
	half := op2(VROUNDPS, rounding, op(VMULPS, everyFloat(0.5), s))
	return op(VSUBPS, op(VADDPS, half, half), s)
}

// positionLoop runs a stage's body on the coordinates, which fold changes first unless it is nil.
func positionLoop(fold func(VecVirtual) VecVirtual, body func(s VecVirtual) (index, fraction VecVirtual)) {
	coords, indices, fractions := base("s"), pointer("index"), pointer("fraction")
	loop("lanes", length("s"), vector, func(i Register) {
		s := load(element(coords, i, 4))
		if fold != nil {
			s = fold(s)
		}
		index, fraction := body(s)
		VMOVUPS(index, element(indices, i, 4))
		VMOVUPS(fraction, element(fractions, i, 4))
	})
}

const positionParameters = "s []uint32, index, fraction *plane, a *axis"

func position(name string, fold func(VecVirtual) VecVirtual, unbounded bool) {
	defer stage("position"+name, positionParameters)()
	scale, shift, lowest, highest := field("a", "scale"), field("a", "shift"), splatFloat(-farthest), splatFloat(farthest)
	positionLoop(fold, func(s VecVirtual) (_, _ VecVirtual) {
		u := withoutNaN(op(VMULPS, scale, s))
		if unbounded {
			u = op(VMINPS, highest, op(VMAXPS, lowest, u))
		}
		u = op(VSUBPS, shift, u)
		floor := op2(VROUNDPS, down, u)
		return op(VCVTTPS2DQ, floor), op(VSUBPS, floor, u)
	})
}

func positionFixed(name string, fold func(VecVirtual) VecVirtual) {
	defer stage("position"+name, positionParameters)()
	a := map[string]VecVirtual{}
	for _, name := range []string{"scale", "low", "high", "mask", "factor", "bias", "least", "most"} {
		a[name] = field("a", name)
	}
	positionLoop(fold, func(s VecVirtual) (_, _ VecVirtual) {
		s = op(VMULPS, a["scale"], op(VMINPS, a["high"], op(VMAXPS, a["low"], normalOrZero(s))))
		coord := op2(VPAND, a["mask"], op(VCVTTPS2DQ, op2(VROUNDPS, down, s)))
		lower := op(VPADDD, a["bias"], op(VPMULLD, a["factor"], op2(VPAND, every(1<<productBits-1), coord)))
		position := op(VPADDD, op(VPMULLD, a["factor"], shiftRight(coord, productBits)), shiftRight(lower, productBits))
		position = op(VPMINSD, a["most"], op(VPMAXSD, a["least"], position))
		return shiftRight(position, weightBits), op2(VPAND, every(1<<weightBits-1), position)
	})
}

// outside returns all ones where an index is not from 0 to size − 1.
func outside(index, size VecVirtual) VecVirtual { return op(VPCMPEQD, size, op(VPMINUD, size, index)) }

func place(coords int) {
	defer stage(fmt.Sprint("place", coords), "at, x, y, z []uint32, axes *[3]axis", "inner bool")()
	at, axes := base("at"), Dereference(Param("axes"))
	var columns []Register
	var strides, highest []VecVirtual
	for k, name := range []string{"x", "y", "z"}[:coords] {
		columns, highest = append(columns, base(name)), append(highest, zero())
		strides = append(strides, op(VPBROADCASTD, address(axes.Index(k).Field("stride"))))
	}
	loop("lanes", length("at"), vector, func(i Register) {
		var sum VecVirtual
		for k, column := range columns {
			index := load(element(column, i, 4))
			VPMAXUD(index, highest[k], highest[k])
			offset := op(VPMULLD, strides[k], index)
			if sum != nil {
				offset = op(VPADDD, sum, offset)
			}
			sum = offset
		}
		VMOVUPS(sum, element(at, i, 4))
	})
	past := zero()
	for k := range coords {
		VPOR(outside(highest[k], op(VPBROADCASTD, address(axes.Index(k).Field("inner")))), past, past)
	}
	VPTEST(past, past)
	SETEQ(address(Return("inner")))
}

// wrap gives the border for an index that is still outside after bring.
func wrap(name string, bring func(index, size VecVirtual) VecVirtual) {
	defer stage("wrap"+name, "at, before, index []uint32, step int32, a *axis")()
	at, offsets, indices := base("at"), base("before"), base("index")
	step, size, stride := splatParam("step"), field("a", "size"), field("a", "stride")
	loop("lanes", length("at"), vector, func(i Register) {
		index, before := bring(op(VPADDD, element(indices, i, 4), step), size), load(element(offsets, i, 4))
		border := shiftRight(before, 31)
		if name == "ToBorder" {
			border = op2(VPOR, border, outside(index, size))
		}
		VMOVUPS(op2(VPOR, border, op(VPADDD, before, op(VPMULLD, stride, index))), element(at, i, 4))
	})
}

func mask() {
	defer stage("mask", "at []uint32, active []uint64")()
	at, active, laneBits := base("at"), base("active"), load(constant(1, 2, 4, 8, 16, 32, 64, 128))
	loop("lanes", length("at"), vector, func(i Register) {
		idle := op(VPCMPEQD, every(0), op2(VPAND, laneBits, op(VPBROADCASTB, Mem{Base: active})))
		VMOVUPS(op2(VPOR, element(at, i, 4), idle), element(at, i, 4))
		INCQ(active)
	})
}
