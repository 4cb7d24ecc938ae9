package main

import (
	"fmt"
	"math"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// vector is the number of words in a register.
const vector = 8

// The fields of a float32.
const (
	signBit       = 1 << 31
	exponentField = 0xFF << 23
	quietNaN      = 0x7FC00000
)

// Predicates of VCMPPS, and modes of VROUNDPS.
const (
	equal     = U8(0x00)
	unordered = U8(0x03)
	ordered   = U8(0x07)
	less      = U8(0x11)
	atMost    = U8(0x12)

	toEven     = U8(0x08)
	down       = U8(0x09)
	towardZero = U8(0x0B)
)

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
func loop(label string, n Op, step int, body func(i Register)) {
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

// every returns read-only data that has the word in every lane. As an operand it takes no register.
func every(word uint32) Mem {
	name := fmt.Sprintf("every_%x", word)
	if _, ok := constants[name]; !ok {
		constants[name] = GLOBL(name, RODATA|NOPTR)
		for i := range vector / 2 {
			DATA(8*i, U64(uint64(word)<<32|uint64(word)))
		}
	}
	return constants[name]
}

func everyFloat(f float32) Mem { return every(math.Float32bits(f)) }

func shiftRight(v Op, bits uint8) VecVirtual { return op(VPSRAD, U8(bits), v) }

func magnitude(x VecVirtual) VecVirtual { return op(VANDPS, every(signBit-1), x) }

// withoutNaN turns a NaN into 0.
func withoutNaN(x VecVirtual) VecVirtual { return op(VANDPS, x, op(VCMPPS, ordered, x, x)) }

// normalOrZero turns a NaN or a denormal into 0.
func normalOrZero(x VecVirtual) VecVirtual {
	return op(VANDPS, x, op(VCMPPS, atMost, magnitude(x), splatFloat(0x1p-126)))
}

// gather loads a word for each lane of an address whose index is a vector.
func gather(m Mem) VecVirtual {
	v := zero()
	VPGATHERDD(load(every(signBit)), m, v)
	return v
}

// quiet gives every NaN the same bits.
func quiet(x Op) VecVirtual { return choose(op(VCMPPS, unordered, x, x), every(quietNaN), x) }

func fraction(s VecVirtual) VecVirtual { return op(VSUBPS, op2(VROUNDPS, down, s), s) }

func upperHalf(v VecVirtual) VecVirtual {
	upper := XMM()
	VEXTRACTI128(U8(1), v, upper)
	return upper
}

func splitReciprocal(top int32) (high, low float32) {
	exact := 1 / float64(top)
	return float32(exact), float32(exact - float64(float32(exact)))
}

func reciprocal(top int32) (high, low VecVirtual) {
	h, l := splitReciprocal(top)
	return splatFloat(h), splatFloat(l)
}

// quotient divides codes by the number whose reciprocal is high + low. The fused sum is within
// 2⁻⁴⁷ of the quotient, and a quotient of 16-bit numbers is never within 2⁻⁴¹ of a tie, so it
// rounds as a division would.
func quotient(codes VecVirtual, high, low Op) VecVirtual {
	x := op(VCVTDQ2PS, codes)
	v := op(VMULPS, low, x)
	VFMADD231PS(high, x, v)
	return v
}

func fence() {
	defer stage("fence", "")()
	SFENCE()
}

// narrower returns a function that stores the low 1 or 2 bytes of each word of a vector.
func narrower(size int) func(v VecVirtual, to Mem) {
	bytes, words := [4]uint32{0x0C080400}, [vector]uint32{0, 4}
	if size == 2 {
		bytes, words = [4]uint32{0x05040100, 0x0D0C0908}, [vector]uint32{0, 1, 4, 5}
	}
	pick, join := load(constant(append(bytes[:], bytes[:]...)...)), load(constant(words[:]...))
	return func(v VecVirtual, to Mem) {
		v = op(VPERMD, op(VPSHUFB, pick, v), join)
		if size == 1 {
			VMOVQ(v.AsX(), to)
		} else {
			VMOVDQU(v.AsX(), to)
		}
	}
}
