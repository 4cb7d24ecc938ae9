// Command gen writes the AVX2 stages of package simd. It is a module of its own, so that no user
// of climage depends on avo.
//
// Each stage follows the portable one of the same name, and takes the same arguments.
package main

import (
	"flag"
	"fmt"
	"math"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// These equal the constants of package simd.
const (
	vector = 8
	plane  = 128 + vector
)

// Predicates of VCMPPS, and modes of VROUNDPS.
const (
	equal     = U8(0x00)
	unordered = U8(0x03)
	ordered   = U8(0x07)
	less      = U8(0x11)

	toEven = U8(0x08)
	down   = U8(0x09)
)

func main() {
	flag.Parse()
	ConstraintExpr("!purego")
	packages := map[string]func(){"simd": conversions, "mathlib": mathFunctions}
	packages[flag.Lookup("pkg").Value.String()]()
	Generate()
}

func conversions() {
	featureBits()
	for stride := 2; stride <= 4; stride++ {
		split(stride)
	}
	project()
	for _, m := range modes {
		locate(m, false)
		if m.name != "Layer" {
			locate(m, true)
		}
	}
	fetchNarrow(1)
	fetchNarrow(2)
	fetch4()
	fetch8()
	fetch16()
	for _, c := range codes {
		decode(c)
		encode(c)
	}
	decodeSRGB()
	decodePacked(2)
	decodePacked(4)
	for _, c := range []code{unorm8, half, words} {
		for axes := range 4 {
			filter(c, axes)
		}
		single(c)
	}
	for quads := 1; quads <= 2; quads++ {
		for _, c := range codes {
			if c.normalized {
				h100Codes(c, quads)
			}
		}
		for _, k := range blockFloats {
			k.stage(quads)
		}
	}
	shuffle()
	stream()
	fence()
}

func featureBits() {
	TEXT("featureBits", NOSPLIT, "func() uint32")
	Doc("featureBits returns ECX of CPUID's leaf 1.")
	MOVL(U32(1), EAX)
	XORL(ECX, ECX)
	CPUID()
	Store(ECX, ReturnIndex(0))
	RET()
}

// stage starts a function. The caller defers the result, which ends it.
func stage(name, parameters string, results ...string) (end func()) {
	TEXT(name+"AVX2", NOSPLIT, "func("+parameters+") ("+strings.Join(results, ", ")+")")
	Pragma("noescape")
	return func() {
		VZEROUPPER()
		RET()
	}
}

func base(slice string) Register   { return Load(Param(slice).Base(), GP64()) }
func length(slice string) Register { return Load(Param(slice).Len(), GP64()) }

// loop runs body for i = 0, step, … below n, which is not 0.
func loop(label string, n Register, step int, body func(i Register)) {
	i := GP64()
	XORQ(i, i)
	Label(label)
	body(i)
	ADDQ(U32(step), i)
	CMPQ(i, n)
	JLT(LabelRef(label))
}

// element addresses element i of an array.
func element(array, i Register, size int) Mem { return Mem{Base: array, Index: i, Scale: uint8(size)} }

// op returns a new vector that holds the result of an instruction.
func op(instruction func(...Op), operands ...Op) VecVirtual {
	v := YMM()
	instruction(append(operands, v)...)
	return v
}

// op2 and op3 are op for the instructions that avo gives a fixed number of operands.
func op2(instruction func(a, b, dst Op), a, b Op) VecVirtual {
	v := YMM()
	instruction(a, b, v)
	return v
}

func op3(instruction func(a, b, c, dst Op), a, b, c Op) VecVirtual {
	v := YMM()
	instruction(a, b, c, v)
	return v
}

// choose returns yes where the mask's sign is set, and no elsewhere.
func choose(mask, yes, no Op) VecVirtual { return op3(VBLENDVPS, mask, yes, no) }

var constants = map[string]Mem{}

// constant returns read-only data that holds the words.
func constant(words ...uint32) Mem {
	key := strings.ReplaceAll(strings.Trim(fmt.Sprintf("%x", words), "[]"), " ", "_")
	if _, ok := constants[key]; !ok {
		constants[key] = GLOBL("words_"+key, RODATA|NOPTR)
		for i, word := range words {
			DATA(4*i, U32(word))
		}
	}
	return constants[key]
}

func splat(word uint32) VecVirtual    { return op(VPBROADCASTD, constant(word)) }
func splatFloat(f float32) VecVirtual { return splat(math.Float32bits(f)) }

func address(c gotypes.Component) Mem {
	resolved, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr
}

func splatParam(name string) VecVirtual { return op(VBROADCASTSS, address(Param(name))) }

func zero() VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}

func load(m Mem) VecVirtual { return op(VMOVUPS, m) }
