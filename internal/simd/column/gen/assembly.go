package main

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The routines share these registers:
//
//	SI       the call, which is a routine's address and then the offsets of three arguments and a result
//	R12      the first call
//	DI       the arena
//	BX       the arena, moved on to this strip of a column of words; DX and R8 likewise of longs and bits
//	CX       the strips that are left, and R15 the active lanes of the next
//	0 to 7   the last result, a strip of words
//	8 to 10  arguments
//	11, 12   s and t
//	13 to 15 constants
const (
	callBytes     = 24
	vectors       = 8
	vectorBytes   = 32
	firstArgument = 8
	firstConstant = 13
)

// pointers receive the addresses of the arguments and of the result.
var pointers = [...]string{"AX", "R9", "R10", "R11"}

const resultSlot = 3

// A writer writes the assembly.
type writer struct {
	bytes.Buffer
	routines, data []string
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, "\t"+format+"\n", args...) }

func (w *writer) vector(n int) string { return fmt.Sprint("Y", n) }

// routine writes a routine that goes on to the next call.
func (w *writer) routine(name string, body func()) {
	w.routines = append(w.routines, name)
	fmt.Fprintf(w, "\nTEXT %s<>(SB), NOSPLIT|NOFRAME, $0\n", name)
	body()
	w.line("ADDQ $%d, SI; JMP (SI)", callBytes)
}

// point loads the address of an operand's strip, and returns its register.
func (w *writer) point(slot int, kind byte) string {
	base := map[byte]string{'u': "DI", 'w': "BX", 'l': "DX", 'b': "R8"}[kind]
	w.line("MOVL %d(SI), %s; ADDQ %s, %[2]s", 8+4*slot, pointers[slot], base)
	return pointers[slot]
}

func assemblyFile() []byte {
	w := new(writer)
	w.WriteString(header + "//go:build !purego\n\n#include \"textflag.h\"\n")
	w.fixed()
	for _, o := range ops {
		for _, places := range o.variants() {
			w.routine(o.name+"_"+string(places), func() { w.operation(o, places) })
		}
	}
	w.WriteString("\n")
	for i, name := range w.routines {
		fmt.Fprintf(w, "DATA routines<>+%d(SB)/8, $%s<>(SB)\n", 8*i, name)
	}
	fmt.Fprintf(w, "GLOBL routines<>(SB), RODATA, $%d\n\n", 8*len(w.routines))
	for i, bits := range w.data {
		fmt.Fprintf(w, "DATA constants<>+%d(SB)/8, $0x%s\n", 8*i, bits)
	}
	fmt.Fprintf(w, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 8*len(w.data))
	return w.Bytes()
}

// fixed writes the way in, and the routines of fixedRoutines.
func (w *writer) fixed() {
	lanes := vectors * vectorBytes / 4
	w.WriteString("\nTEXT ·routinesAVX2(SB), NOSPLIT, $0-8\n")
	w.line("LEAQ routines<>(SB), AX; MOVQ AX, ret+0(FP); RET")
	w.WriteString("\nTEXT ·runAVX2(SB), NOSPLIT|NOFRAME, $0-40\n")
	w.line("MOVQ code+0(FP), R12\n\tMOVQ arena+8(FP), DI\n\tMOVQ active_base+16(FP), R15\n\tMOVQ active_len+24(FP), CX")
	w.line("LEAQ -%d(DI), BX; LEAQ -%d(DI), DX; LEAQ -8(DI), R8; JMP end<>(SB)", 4*lanes, 8*lanes)
	w.routine("end", func() {
		w.WriteString("skip:\n")
		w.line("DECQ CX; JGE more; VZEROUPPER; RET\nmore:")
		w.line("ADDQ $%d, BX; ADDQ $%d, DX; ADDQ $8, R8; ADDQ $8, R15", 4*lanes, 8*lanes)
		w.line("CMPQ -8(R15), $0; JEQ skip; LEAQ -%d(R12), SI", callBytes)
	})
	each := func(slot int, kind byte, format string) func() {
		return func() {
			pointer := w.point(slot, kind)
			for i := range vectors {
				w.line(format, i*vectorBytes, pointer, w.vector(i))
			}
		}
	}
	w.routine("load", each(0, 'w', "VMOVUPS %d(%s), %s"))
	w.routine("broadcast", each(0, 'u', "VPBROADCASTD (%[2]s), %[3]s"))
	w.routine("store", each(resultSlot, 'w', "VMOVUPS %[3]s, %[1]d(%[2]s)"))
}

func (w *writer) operation(o op, places []place) {
	switch o.name {
	case "Pack":
		w.pack()
		return
	case "Unpack":
		w.unpack()
		return
	}
	template := w.loadConstants(o.avx2)
	names := map[string]string{"s": w.vector(11), "t": w.vector(12)}
	if o.chained() {
		w.chained(template, names, places)
	} else {
		w.inMemory(o, template, names, places)
	}
}

var (
	constantPattern = regexp.MustCompile(`##?[0-9a-f]+`)
	namePattern     = regexp.MustCompile(`\b[xyzdst]\b`)
	halfPattern     = regexp.MustCompile(`H\(.`)
)

// long returns the address of 8 bytes of read-only data.
func (w *writer) long(bits string) string {
	if !slices.Contains(w.data, bits) {
		w.data = append(w.data, bits)
	}
	return fmt.Sprintf("constants<>+%d(SB)", 8*slices.Index(w.data, bits))
}

// loadConstants puts the template's constants in registers.
func (w *writer) loadConstants(template string) string {
	var loaded []string
	return constantPattern.ReplaceAllStringFunc(template, func(text string) string {
		if !slices.Contains(loaded, text) {
			bits, long := strings.CutPrefix(text, "##")
			if !long {
				bits = fmt.Sprintf("%08s%08[1]s", text[1:])
			}
			w.line("VPBROADCASTQ %s, %s", w.long(bits), w.vector(firstConstant+len(loaded)))
			loaded = append(loaded, text)
		}
		return w.vector(firstConstant + slices.Index(loaded, text))
	})
}

func (w *writer) fill(template string, names map[string]string) string {
	text := namePattern.ReplaceAllStringFunc(template, func(name string) string { return names[name] })
	for halfPattern.MatchString(text) {
		at := halfPattern.FindStringIndex(text)
		text = text[:at[0]] + "X" + strings.Replace(text[at[1]:], ")", "", 1)
	}
	return text
}

// takesMemory reports whether an argument's one use is as the operand that may be in memory.
func takesMemory(template, name string) bool {
	uses := regexp.MustCompile(`\b`+name+`\b`).FindAllString(template, -1)
	first := regexp.MustCompile(`(^|; )V\w+ (\$\w+, )?` + name + `,`).FindString(template)
	return len(uses) == 1 && first != "" && !strings.Contains(first, "VBLENDV")
}

func (w *writer) chained(template string, names map[string]string, places []place) {
	columns := map[int]string{}
	slot := 0
	for i, p := range places {
		switch p {
		case held:
			continue
		case uniform:
			w.line("VPBROADCASTD (%s), %s", w.point(slot, 'u'), w.vector(firstArgument+i))
		case column:
			columns[i] = w.point(slot, 'w')
		}
		slot++
	}
	for v := range vectors {
		loads := ""
		names["d"] = w.vector(v)
		for i, p := range places {
			name, memory := "xyz"[i:i+1], fmt.Sprintf("%d(%s)", v*vectorBytes, columns[i])
			names[name] = w.vector(firstArgument + i)
			switch {
			case p == held:
				names[name] = w.vector(v)
			case p == column && takesMemory(template, name):
				names[name] = memory
			case p == column:
				loads += fmt.Sprintf("VMOVUPS %s, %s; ", memory, names[name])
			}
		}
		w.line("%s%s", loads, w.fill(template, names))
	}
}

// inMemory takes as many lanes at once as a register holds longs.
func (w *writer) inMemory(o op, template string, names map[string]string, places []place) {
	register := func(kind byte, n int) string {
		return fmt.Sprint(map[byte]string{'w': "X", 'l': "Y"}[kind], n)
	}
	element := func(pointer string, kind byte) string {
		return fmt.Sprintf("(%s)(R13*%d)", pointer, map[byte]int{'w': 4, 'l': 8}[kind])
	}
	loads := ""
	for i, p := range places {
		name, kind := "xyz"[i:i+1], o.args()[i]
		names[name] = register(kind, firstArgument+i)
		if p == uniform {
			w.line("VPBROADCAST%s (%s), %s", map[byte]string{'w': "D", 'l': "Q"}[kind], w.point(i, 'u'), names[name])
		} else {
			loads += fmt.Sprintf("VMOVUPS %s, %s; ", element(w.point(i, kind), kind), names[name])
		}
	}
	names["d"] = register(o.result(), 0)
	result := element(w.point(resultSlot, o.result()), o.result())
	w.line("XORL R13, R13\nloop:")
	w.line("%s%s; VMOVUPS %s, %s", loads, w.fill(template, names), names["d"], result)
	w.line("ADDQ $%d, R13; CMPQ R13, $%d; JLT loop", vectorBytes/8, vectors*vectorBytes/4)
}

// pack stores a whole long, so that Go's load of it is forwarded.
func (w *writer) pack() {
	pointer := w.point(resultSlot, 'b')
	w.line("VMOVMSKPS Y0, R9")
	for v := 1; v < vectors; v++ {
		w.line("VMOVMSKPS Y%d, AX; SHLQ $%d, AX; ORQ AX, R9", v, 8*v)
	}
	w.line("MOVQ R9, (%s)", pointer)
}

func (w *writer) unpack() {
	pointer := w.point(0, 'b')
	w.line("VPMOVZXBD %s, Y13", w.long("8040201008040201"))
	for v := range vectors {
		w.line("VPBROADCASTB %d(%s), Y%[1]d; VPAND Y13, Y%[1]d, Y%[1]d; VPCMPEQD Y13, Y%[1]d, Y%[1]d", v, pointer)
	}
}
