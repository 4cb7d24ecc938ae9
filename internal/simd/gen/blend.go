package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const quietNaN = 0x7FC00000

const filterParameters = "dst []uint32, taps []byte, weights []float32, laneBits int, bypass bool, ahead *[5]uintptr"

// filter decodes and blends taps. As the longest loop of a block, it also prefetches for the next.
func filter(c code, axes int) {
	defer stage(fmt.Sprint("filter", c.name, "x", 1<<axes), filterParameters)()
	step, spread := spreader()
	dst, taps, end := base("dst"), newRuns(c, 1<<axes), AllocLocal(8)
	last := length("dst")
	LEAQ(element(dst, last, 4), last)
	MOVQ(last, end)
	read, weights, prefetch := GP64(), base("weights"), prefetcher(step)
	one, nan, decoded := splatFloat(1), splat(quietNaN), c.decoder()
	XORQ(read, read)

	Label("words")
	prefetch(read)
	var a, b []VecVirtual
	for axis := range axes {
		a = append(a, op(VPERMPS, element(weights, read, 1).Offset(4*axis*plane), spread))
		b = append(b, op(VSUBPS, a[axis], one))
	}
	// fold blends the first k axes of the runs that agree with run on the others.
	var fold func(k, run int) Op
	fold = func(k, run int) Op {
		if k == 0 {
			return decoded(taps.at(run))
		}
		near := op(VMULPS, fold(k-1, run), b[k-1])
		return op(VADDPS, near, op(VMULPS, fold(k-1, run+1<<(axes-k)), a[k-1]))
	}
	v := fold(axes, 0)
	if _, inMemory := v.(Mem); inMemory {
		v = op(VMOVUPS, v)
	}
	if axes > 0 && !c.normalized {
		v = choose(op(VCMPPS, unordered, v, v), nan, v)
	}
	store(v, Mem{Base: dst})
	taps.advance(vector * c.size)
	ADDQ(step, read)
	ADDQ(U8(32), dst)
	CMPQ(dst, end)
	JCS(LabelRef("words"))
}

// spreader reads the parameter laneBits. A vector holds the taps of 8>>laneBits reads, whose weights
// take step bytes, and word i takes the weight of read i>>laneBits.
func spreader() (step Register, spread VecVirtual) {
	Load(Param("laneBits"), RCX)
	step, shift := GP64(), XMM()
	MOVQ(U32(4*vector), step)
	SHRQ(CL, step)
	VMOVQ(RCX, shift)
	return step, op(VPSRLD, shift, load(constant(0, 1, 2, 3, 4, 5, 6, 7)))
}

// store writes past the caches if the parameter bypass is set.
func store(v Op, to Mem) {
	CMPB(address(Param("bypass")), U8(0))
	JEQ(LabelRef("cached"))
	VMOVNTPS(v, to)
	JMP(LabelRef("stored"))
	Label("cached")
	VMOVUPS(v, to)
	Label("stored")
}

// runs addresses up to eight runs of taps with few registers: one for each pair, and their distance.
type runs struct {
	pairs    []Register
	distance Register
}

func newRuns(c code, count int) runs {
	r := runs{[]Register{base("taps")}, length("dst")}
	IMUL3Q(U8(c.size), r.distance, r.distance)
	for len(r.pairs) < count/2 {
		next := GP64()
		LEAQ(element(r.pairs[len(r.pairs)-1], r.distance, 2), next)
		r.pairs = append(r.pairs, next)
	}
	return r
}

func (r runs) at(run int) Mem {
	if run%2 == 0 {
		return Mem{Base: r.pairs[run/2]}
	}
	return element(r.pairs[run/2], r.distance, 1)
}

func (r runs) advance(bytes int) {
	for _, pair := range r.pairs {
		ADDQ(U8(bytes), pair)
	}
}

// prefetcher returns a function that asks for the texels and coordinates that the parameter
// ahead gives for one read. Its argument counts 4 for each read, and grows by step.
func prefetcher(step Register) func(read Register) {
	ahead, coordStep := Mem{Base: Load(Param("ahead"), GP64())}, AllocLocal(8)
	var fields [5]Register
	for i := range fields {
		fields[i] = GP64()
		MOVQ(ahead.Offset(8*i), fields[i])
	}
	data, offsets, coords, stride := fields[0], fields[1:3], fields[3], fields[4]
	IMULQ(step, stride)
	MOVQ(stride, coordStep)
	return func(read Register) {
		for _, run := range offsets {
			offset := GP64()
			MOVLQSX(element(run, read, 1), offset)
			PREFETCHT0(element(data, offset, 1))
		}
		PREFETCHT0(Mem{Base: coords})
		ADDQ(coordStep, coords)
	}
}

// stream copies whole vectors to aligned memory, past the caches.
func stream() {
	defer stage("stream", "dst, src []byte")()
	dst, src := base("dst"), base("src")
	loop("bytes", length("src"), 32, func(i Register) { VMOVNTPS(load(element(src, i, 1)), element(dst, i, 1)) })
}

func fence() {
	defer stage("fence", "")()
	SFENCE()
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
		v = choose(op(VCMPPS, unordered, v, v), splat(quietNaN), v)
	}
	p := Mem{Base: Load(Param("p"), GP64())}
	v = op(VORPS, p.Offset(64), op(VANDPS, p.Offset(32), op(VPERMILPS, p, v)))
	VMOVUPS(v.AsX(), address(Return("color").Index(0)))
}
