package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Elements are loaded one by one, since the gather instructions are slower than that on AMD's CPUs
// and on many of Intel's.

func moveStages() {
	for size := 1; size <= 16; size *= 2 {
		fetch(size)
		store(size)
	}
	interleave()
	prefetch()
}

const moveParameters = "at []uint32, data []byte, words *[4][]uint32"

// A placer returns the address of a lane's element.
type placer func(lane int) Mem

// mover is what a fetch and a store share.
type mover struct {
	size     int
	at, data Register
	columns  []Register
	// spare is the distance from data to an element that stands in for the border.
	spare Register
}

func newMover(size, columns int, spare Mem) mover {
	m := mover{size: size, at: base("at"), data: base("data"), columns: columnsOf("words", columns), spare: GP64()}
	LEAQ(spare, m.spare)
	SUBQ(m.data, m.spare)
	return m
}

func columnsOf(parameter string, count int) (columns []Register) {
	array := Dereference(Param(parameter))
	for k := range count {
		columns = append(columns, Load(array.Index(k).Base(), GP64()))
	}
	return columns
}

// offsetOf loads the offset of one lane of the vector at i.
func offsetOf(at, i Register, lane int) Register {
	offset := GP64()
	MOVLQSX(element(at, i, 4).Offset(4*lane), offset)
	return offset
}

// each writes three forms of a loop's body: for eight elements side by side, for any eight, and for
// eight among which is the border.
func (m mover) each(body func(i Register, element placer, adjacent bool)) {
	var steps [vector]uint32
	for lane := range steps {
		steps[lane] = uint32(lane * m.size)
	}
	ramp, n, i := load(constant(steps[:]...)), length("at"), GP64()
	offset := func(lane int) Register { return offsetOf(m.at, i, lane) }
	repeat := func() {
		ADDQ(U8(vector), i)
		CMPQ(i, n)
		JLT(LabelRef("lanes"))
		JMP(LabelRef("done"))
	}
	XORQ(i, i)
	Label("lanes")
	offsets := load(element(m.at, i, 4))
	VTESTPS(offsets, offsets)
	JNE(LabelRef("border"))
	astray := op2(VPXOR, offsets, op(VPADDD, ramp, op(VPBROADCASTD, element(m.at, i, 4))))
	VPTEST(astray, astray)
	JNE(LabelRef("apart"))
	first := offset(0)
	body(i, func(lane int) Mem { return element(m.data, first, 1).Offset(lane * m.size) }, true)
	repeat()

	Label("apart")
	body(i, func(lane int) Mem { return element(m.data, offset(lane), 1) }, false)
	repeat()

	Label("border")
	body(i, func(lane int) Mem {
		r := offset(lane)
		TESTQ(r, r)
		CMOVQMI(m.spare, r)
		return element(m.data, r, 1)
	}, false)
	repeat()
	Label("done")
}

func fetch(size int) {
	defer stage(fmt.Sprint("fetch", size), moveParameters)()
	m := newMover(size, (size+3)/4, every(0))
	m.each(func(i Register, at placer, adjacent bool) {
		storeColumns(fetchWords(size, at, adjacent), m.columns, i)
	})
}

// fetchWords returns a vector for each word of eight elements. Above an element of 1 or 2 bytes the bits are any.
func fetchWords(size int, at placer, adjacent bool) []VecVirtual {
	switch {
	case size == 16:
		return transpose(joinTexels(at))
	case size == 8 && adjacent:
		return unzip(join(at(0), at(4)), join(at(2), at(6)))
	case size == 8:
		return unzip(collect(VPBROADCASTQ, at, 0, 1, 4, 5), collect(VPBROADCASTQ, at, 2, 3, 6, 7))
	case adjacent:
		return []VecVirtual{op([...]func(...Op){1: VPMOVZXBD, 2: VPMOVZXWD, 4: VMOVUPS}[size], at(0))}
	}
	broadcast := [...]func(...Op){1: VPBROADCASTB, 2: VPBROADCASTW, 4: VPBROADCASTD}[size]
	return []VecVirtual{collect(broadcast, at, 0, 1, 2, 3, 4, 5, 6, 7)}
}

// join loads 16 bytes into each half of a vector.
func join(lower, upper Mem) VecVirtual {
	v := YMM()
	VBROADCASTF128(lower, v)
	VINSERTF128(U8(1), upper, v, v)
	return v
}

// joinTexels loads eight elements of 16 bytes. Vector k has those of lanes k and k+4.
func joinTexels(at placer) []VecVirtual {
	return []VecVirtual{join(at(0), at(4)), join(at(1), at(5)), join(at(2), at(6)), join(at(3), at(7))}
}

// collect fills a vector with the elements of some lanes.
func collect(broadcast func(...Op), at placer, lanes ...int) VecVirtual {
	words := vector / len(lanes)
	v := op(broadcast, at(lanes[0]))
	for k := 1; k < len(lanes); k++ {
		VPBLENDD(U8((1<<words-1)<<(k*words)), op(broadcast, at(lanes[k])), v, v)
	}
	return v
}

// unzip parts the even and the odd words of two vectors, within each half.
func unzip(a, b VecVirtual) []VecVirtual {
	return []VecVirtual{op(VSHUFPS, U8(0x88), b, a), op(VSHUFPS, U8(0xDD), b, a)}
}

// zip is its inverse.
func zip(a, b VecVirtual) []VecVirtual { return []VecVirtual{op(VUNPCKLPS, b, a), op(VUNPCKHPS, b, a)} }

// transpose turns the 4×4 words in each half of four vectors.
func transpose(v []VecVirtual) []VecVirtual {
	ab, cd := zip(v[0], v[1]), zip(v[2], v[3])
	return []VecVirtual{op(VUNPCKLPD, cd[0], ab[0]), op(VUNPCKHPD, cd[0], ab[0]), op(VUNPCKLPD, cd[1], ab[1]), op(VUNPCKHPD, cd[1], ab[1])}
}

// inOrder returns the lower halves of some vectors, and then their upper halves, two in each.
func inOrder(v []VecVirtual) (ordered []VecVirtual) {
	for _, halves := range []U8{0x20, 0x31} {
		for k := 0; k < len(v); k += 2 {
			ordered = append(ordered, op3(VPERM2F128, halves, v[k+1], v[k]))
		}
	}
	return ordered
}

func loadColumns(columns []Register, i Register) (v []VecVirtual) {
	for _, column := range columns {
		v = append(v, load(element(column, i, 4)))
	}
	return v
}

func storeColumns(v []VecVirtual, columns []Register, i Register) {
	for k, column := range columns {
		VMOVUPS(v[k], element(column, i, 4))
	}
}

func store(size int) {
	defer stage(fmt.Sprint("store", size), moveParameters)()
	m := newMover(size, (size+3)/4, AllocLocal(16))
	var narrow func(VecVirtual, Mem)
	if size < 4 {
		narrow = narrower(size)
	}
	m.each(func(i Register, at placer, adjacent bool) {
		switch {
		case adjacent && size < 4:
			narrow(load(element(m.columns[0], i, 4)), at(0))
		case adjacent:
			for k, v := range elementsOf(loadColumns(m.columns, i)) {
				VMOVUPS(v, at(0).Offset(4*vector*k))
			}
		case size == 16:
			v := transpose(loadColumns(m.columns, i))
			for k := range v {
				VMOVUPS(v[k].AsX(), at(k))
			}
			for k := range v {
				VEXTRACTF128(U8(1), v[k], at(k+4))
			}
		default:
			m.storeSingly(i, at)
		}
	})
}

// elementsOf returns eight elements as they lie in memory, from a vector for each of their words.
func elementsOf(words []VecVirtual) []VecVirtual {
	switch len(words) {
	case 2:
		return inOrder(zip(words[0], words[1]))
	case 4:
		return inOrder(transpose(words))
	}
	return words
}

func (m mover) storeSingly(i Register, at placer) {
	for lane := range vector {
		to := at(lane)
		for k, column := range m.columns {
			word := GP32()
			MOVL(element(column, i, 4).Offset(4*lane), word)
			switch m.size {
			case 1:
				MOVB(word.As8(), to)
			case 2:
				MOVW(word.As16(), to)
			default:
				MOVL(word, to.Offset(4*k))
			}
		}
	}
}

func interleave() {
	defer stage("interleave", "dst []uint32, columns *[4][]uint32, bypass bool")()
	dst, n, columns := base("dst"), length("dst"), columnsOf("columns", 4)
	SHRQ(U8(2), n)
	colors := func(label string, move func(...Op)) {
		loop(label, n, vector, func(i Register) {
			for k, v := range elementsOf(loadColumns(columns, i)) {
				move(v, Mem{Base: dst, Disp: 4 * vector * k})
			}
			ADDQ(U32(16*vector), dst)
		})
	}
	CMPB(address(Param("bypass")), U8(0))
	JNE(LabelRef("bypass"))
	colors("cached", VMOVUPS)
	JMP(LabelRef("done"))
	Label("bypass")
	colors("streamed", func(operands ...Op) { VMOVNTPS(operands[0], operands[1]) })
	Label("done")
}

// prefetch asks for the element of every other lane.
func prefetch() {
	defer stage("prefetch", "at []uint32, data []byte")()
	at, data := base("at"), base("data")
	loop("lanes", length("at"), vector, func(i Register) {
		for lane := 0; lane < vector; lane += 2 {
			PREFETCHT0(element(data, offsetOf(at, i, lane), 1))
		}
	})
}
