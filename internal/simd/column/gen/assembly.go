package main

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The routines share these registers:
//
//	SI       the call, which is a routine's address and then the offsets of three arguments and a result
//	DI       the arena
//	BX, CX   the first lane and the end
//	DX       the current lane
//	0        the result
//	1        the result of the first of a pair
//	8 to 10  arguments
//	11, 12   s and t
//	13 to 15 constants
const (
	callBytes     = 24
	vectorBytes   = 32
	strip         = 64
	firstArgument = 8
	firstConstant = 13
)

// pointers receive the addresses of the arguments and of the result.
var pointers = [...]string{"AX", "R9", "R10", "R11"}

const resultSlot = 3

// prelude has the way in, the way out, and what the routines share.
const prelude = `//go:build !purego

#include "textflag.h"

#define ROUTINE(name) TEXT name<>(SB), NOSPLIT|NOFRAME, $0
#define POINT(slot, to) MOVL (8+4*slot)(SI), to; ADDQ DI, to
#define LOOP MOVQ BX, DX; loop:
#define NEXT(lanes) ADDQ $lanes, DX; CMPQ DX, CX; JLT loop; ADDQ $%d, SI; JMP (SI)
#define FOUR_TIMES(lanes) LOOP; BODY(0); BODY(lanes); BODY((2*lanes)); BODY((3*lanes)); NEXT((4*lanes))

TEXT ·routinesAVX2(SB), NOSPLIT, $0-8
	LEAQ routines<>(SB), AX; MOVQ AX, ret+0(FP); RET

TEXT ·runAVX2(SB), NOSPLIT|NOFRAME, $0-32
	MOVQ code+0(FP), SI
	MOVQ arena+8(FP), DI
	MOVQ start+16(FP), BX
	MOVQ end+24(FP), CX
	JMP (SI)

ROUTINE(stop); VZEROUPPER; RET
`

// A writer writes the assembly.
type writer struct {
	bytes.Buffer
	routines, data []string
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func assemblyFile() []byte {
	w := &writer{routines: []string{"stop"}}
	fmt.Fprintf(w, header+prelude, callBytes)
	for _, o := range slices.Concat(ops, fusedOps()) {
		for uniforms := range 1 << len(o.args()) {
			w.routine(o, uniforms)
		}
	}
	w.line("")
	for i, name := range w.routines {
		if name != "" {
			w.line("DATA routines<>+%d(SB)/8, $%s<>(SB)", 8*i, name)
		}
	}
	w.line("GLOBL routines<>(SB), RODATA, $%d\n", 8*len(w.routines))
	for i, bits := range w.data {
		w.line("DATA constants<>+%d(SB)/8, $0x%s", 8*i, bits)
	}
	w.line("GLOBL constants<>(SB), RODATA|NOPTR, $%d", 8*len(w.data))
	return w.Bytes()
}

// routine writes an operation for one choice of uniform arguments, which has a bit for each.
func (w *writer) routine(o op, uniforms int) {
	name := o.name + "_"
	for i := range o.args() {
		name += []string{"c", "u"}[uniforms>>i&1]
	}
	if o.name == "Unpack" && uniforms != 0 {
		w.routines = append(w.routines, "")
		return
	}
	w.routines = append(w.routines, name)
	start := []string{fmt.Sprintf("ROUTINE(%s)", name), point(resultSlot)}
	for i := range o.args() {
		start = append(start, point(i))
	}
	switch o.name {
	case "Pack":
		w.pack(start, uniforms != 0)
	case "Unpack":
		w.unpack(start)
	default:
		w.operation(o, uniforms, start)
	}
}

func point(slot int) string { return fmt.Sprintf("POINT(%d, %s)", slot, pointers[slot]) }

var (
	constantPattern = regexp.MustCompile(`##?[0-9a-f]+`)
	namePattern     = regexp.MustCompile(`\b[xyzdstr]\b`)
	halfPattern     = regexp.MustCompile(`H\(Y(\d+)\)`)
)

// long returns the address of 8 bytes of read-only data.
func (w *writer) long(bits string) string {
	if !slices.Contains(w.data, bits) {
		w.data = append(w.data, bits)
	}
	return fmt.Sprintf("constants<>+%d(SB)", 8*slices.Index(w.data, bits))
}

// loadConstants puts the template's constants in registers, and returns the instructions that load them.
func (w *writer) loadConstants(template string) (filled string, loads []string) {
	var loaded []string
	filled = constantPattern.ReplaceAllStringFunc(template, func(text string) string {
		if !slices.Contains(loaded, text) {
			bits, long := strings.CutPrefix(text, "##")
			if !long {
				bits = fmt.Sprintf("%08s%08[1]s", text[1:])
			}
			loads = append(loads, fmt.Sprintf("VPBROADCASTQ %s, Y%d", w.long(bits), firstConstant+len(loaded)))
			loaded = append(loaded, text)
		}
		return fmt.Sprint("Y", firstConstant+slices.Index(loaded, text))
	})
	return filled, loads
}

// rename replaces those of a template's names that the map has.
func rename(template string, names map[string]string) string {
	return namePattern.ReplaceAllStringFunc(template, func(name string) string { return cmp.Or(names[name], name) })
}

// takesMemory reports whether an argument's one use is as the operand that may be in memory.
func takesMemory(template, name string) bool {
	uses := regexp.MustCompile(`\b`+name+`\b`).FindAllString(template, -1)
	first := regexp.MustCompile(`(^|; )V\w+ (\$\w+, )?` + name + `,`).FindString(template)
	return len(uses) == 1 && first != "" && !strings.Contains(first, "VBLENDV") && !strings.Contains(first, "VCVTPS2PH")
}

var elementBytes = map[byte]int{'w': 4, 'l': 8}

func (w *writer) operation(o op, uniforms int, start []string) {
	// An operation that has longs takes half as many words as a register holds.
	lanes, letters := vectorBytes/4, map[byte]string{'w': "Y"}
	if o.flags&wide != 0 || strings.Contains(o.shape, "l") {
		lanes, letters = vectorBytes/8, map[byte]string{'w': "X", 'l': "Y"}
	}
	element := func(slot int, kind byte) string {
		return fmt.Sprintf("(%d*lane)(%s)(DX*%[1]d)", elementBytes[kind], pointers[slot])
	}
	template, constants := w.loadConstants(o.avx2)
	start = append(start, constants...)
	names := map[string]string{"d": letters[o.result()] + "0", "r": "Y1", "s": "Y11", "t": "Y12"}
	var body []string
	for i, kind := range []byte(o.args()) {
		name := "xyz"[i : i+1]
		names[name] = fmt.Sprint(letters[kind], firstArgument+i)
		switch {
		case uniforms>>i&1 != 0:
			start = append(start, fmt.Sprintf("VPBROADCAST%s (%s), %s", map[byte]string{'w': "D", 'l': "Q"}[kind], pointers[i], names[name]))
		case takesMemory(template, name):
			names[name] = element(i, kind)
		default:
			body = append(body, fmt.Sprintf("VMOVUPS %s, %s", element(i, kind), names[name]))
		}
	}
	body = append(body, halfPattern.ReplaceAllString(rename(template, names), "X$1"))
	w.line("\n#define BODY(lane) %s; VMOVUPS %s, %s", strings.Join(body, "; "), names["d"], element(resultSlot, o.result()))
	w.line("%s; FOUR_TIMES(%d)\n#undef BODY", strings.Join(start, "; "), lanes)
}

// pack stores whole longs, so that Go's loads of them are forwarded.
func (w *writer) pack(start []string, uniform bool) {
	w.line("\n%s; LOOP", strings.Join(start, "; "))
	if uniform {
		w.line("\tMOVLQSX (AX), R9; SARQ $63, R9")
	} else {
		w.line("\tXORL R9, R9")
		for lane := 0; lane < strip; lane += 8 {
			w.line("\tVMOVUPS %d(AX)(DX*4), Y0; VMOVMSKPS Y0, R8; SHLQ $%d, R8; ORQ R8, R9", 4*lane, lane)
		}
	}
	w.line("\tMOVQ DX, R8; SHRQ $3, R8; MOVQ R9, (R11)(R8*1); NEXT(%d)", strip)
}

func (w *writer) unpack(start []string) {
	w.line("\n#define BODY(lane) VPBROADCASTB (lane/8)(R8), Y0; VPAND Y13, Y0, Y0; VPCMPEQD Y13, Y0, Y0; VMOVUPS Y0, (4*lane)(R11)(DX*4)")
	w.line("%s; VPMOVZXBD %s, Y13; LOOP", strings.Join(start, "; "), w.long("8040201008040201"))
	w.line("\tMOVQ DX, R8; SHRQ $3, R8; ADDQ AX, R8; BODY(0); BODY(8); BODY(16); BODY(24); NEXT(32)\n#undef BODY")
}
