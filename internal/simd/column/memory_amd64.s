//go:build !purego

#include "textflag.h"

// The offsets of eight words that lie side by side.
DATA adjacent<>+0(SB)/8, $0x0000000400000000
DATA adjacent<>+8(SB)/8, $0x0000000C00000008
DATA adjacent<>+16(SB)/8, $0x0000001400000010
DATA adjacent<>+24(SB)/8, $0x0000001C00000018
GLOBL adjacent<>(SB), RODATA|NOPTR, $32

// START leaves the last offset at which a word fits in R8, and in each lane of Y14.
#define START \
	MOVQ words_base+0(FP), DI; \
	MOVQ words_len+8(FP), CX; \
	MOVQ data_base+24(FP), BX; \
	MOVQ data_len+32(FP), R8; \
	MOVQ at_base+48(FP), SI; \
	SUBQ $4, R8; \
	VMOVD R8, X14; \
	VPBROADCASTD X14, Y14; \
	VMOVDQU adjacent<>(SB), Y13; \
	XORL DX, DX

// CLASSIFY loads eight offsets into Y0, and sets in Y1 those that fit. It compares equal if they all
// fit and lie side by side.
#define CLASSIFY \
	VMOVDQU (SI)(DX*4), Y0; \
	VPBROADCASTD (SI)(DX*4), Y2; \
	VPMINUD Y14, Y0, Y1; \
	VPCMPEQD Y0, Y1, Y1; \
	VPADDD Y13, Y2, Y2; \
	VPCMPEQD Y0, Y2, Y2; \
	VPAND Y1, Y2, Y2; \
	VMOVMSKPS Y2, AX; \
	CMPL AX, $0xFF

// func gatherAVX2(words []uint32, data []byte, at []uint32)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-72
	START

loop:
	CLASSIFY
	JNE     apart
	MOVL    (SI)(DX*4), AX
	VMOVDQU (BX)(AX*1), Y3

next:
	VMOVDQU Y3, (DI)(DX*4)
	ADDQ    $8, DX
	CMPQ    DX, CX
	JLT     loop
	VZEROUPPER
	RET

apart:
	VPXOR      Y3, Y3, Y3
	VPGATHERDD Y1, (BX)(Y0*1), Y3
	JMP        next

// func scatterAVX2(words []uint32, data []byte, at []uint32)
TEXT ·scatterAVX2(SB), NOSPLIT, $0-72
	START

loop:
	CLASSIFY
	JNE     apart
	MOVL    (SI)(DX*4), AX
	VMOVDQU (DI)(DX*4), Y3
	VMOVDQU Y3, (BX)(AX*1)

next:
	ADDQ $8, DX
	CMPQ DX, CX
	JLT  loop
	VZEROUPPER
	RET

apart:
	VMOVMSKPS Y1, R9

lane:
	BSFL R9, R10
	JEQ  next
	ADDQ DX, R10
	MOVL (SI)(R10*4), AX
	MOVL (DI)(R10*4), R11
	MOVL R11, (BX)(AX*1)
	LEAL -1(R9), R11
	ANDL R11, R9
	JMP  lane

// func featureBits() uint32
TEXT ·featureBits(SB), NOSPLIT, $0-4
	MOVL $1, AX
	XORL CX, CX
	CPUID
	MOVL CX, ret+0(FP)
	RET
