//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The offsets of eight words that lie side by side.
DATA adjacent<>+0(SB)/8, $0x0000000400000000
DATA adjacent<>+8(SB)/8, $0x0000000C00000008
DATA adjacent<>+16(SB)/8, $0x0000001400000010
DATA adjacent<>+24(SB)/8, $0x0000001C00000018
GLOBL adjacent<>(SB), RODATA|NOPTR, $32

// START takes a transfer in AX. DX counts groups of eight lanes, and R12 their bytes in a column.
#define START \
	MOVQ transfer_data(AX), BX; \
	MOVQ transfer_bases(AX), R8; \
	MOVQ transfer_offsets(AX), SI; \
	MOVQ (transfer_offsets+8)(AX), CX; \
	SHRQ $3, CX; \
	MOVQ transfer_active(AX), R13; \
	MOVQ transfer_column(AX), DI; \
	VPBROADCASTD transfer_bias(AX), Y12; \
	VPBROADCASTD transfer_starts(AX), Y14; \
	VMOVDQU adjacent<>(SB), Y13; \
	XORL DX, DX; \
	XORL R12, R12

// CLASSIFY leaves eight places in the data in Y0, and the first in AX too. It sets in Y1 those that do
// not fit, and compares equal if they all fit and lie side by side.
#define CLASSIFY \
	VPADDD (SI)(R12*1), Y12, Y0; \
	VPMAXUD Y14, Y0, Y1; \
	VPCMPEQD Y0, Y1, Y1; \
	VPADDD (R8)(R12*1), Y0, Y0; \
	VPBROADCASTD X0, Y2; \
	VMOVD X0, AX; \
	VPADDD Y13, Y2, Y2; \
	VPCMPEQD Y0, Y2, Y2; \
	VPANDN Y2, Y1, Y2; \
	VMOVMSKPS Y2, R9; \
	CMPL R9, $0xFF

#define NEXT \
	ADDQ $32, R12; \
	INCQ DX; \
	CMPQ DX, CX; \
	JLT loop; \
	VZEROUPPER; \
	RET

// func gatherAVX2(t *transfer)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-8
	MOVQ t+0(FP), AX
	START

loop:
	CLASSIFY
	JNE     apart
	VMOVDQU (BX)(AX*1), Y3

next:
	VMOVDQU Y3, (DI)(R12*1)
	NEXT

apart:
	VPXOR      Y3, Y3, Y3
	CMPB       (R13)(DX*1), $0
	JEQ        next
	VPCMPEQD   Y3, Y1, Y1
	VPGATHERDD Y1, (BX)(Y0*1), Y3
	JMP        next

// func scatterAVX2(t *transfer)
TEXT ·scatterAVX2(SB), NOSPLIT, $32-8
	MOVQ t+0(FP), AX
	START

loop:
	MOVBLZX (R13)(DX*1), R10
	CLASSIFY
	JNE     apart
	CMPL    R10, $0xFF
	JNE     apart
	VMOVDQU (DI)(R12*1), Y3
	VMOVDQU Y3, (BX)(AX*1)

next:
	NEXT

apart:
	VMOVMSKPS Y1, R9
	NOTL      R9
	ANDL      R10, R9
	VMOVDQU   Y0, (SP)
	LEAQ      (DI)(R12*1), R15

lane:
	BSFL R9, R10
	JEQ  next
	MOVL (SP)(R10*4), AX
	MOVL (R15)(R10*4), R11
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
