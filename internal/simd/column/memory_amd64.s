//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The routines take eight lanes at a time, and share these registers:
//
//	BX                 the data
//	SI, R8, R13        the offsets, the bases and the active lanes
//	DI, R14, R15, R11  the columns
//	DX, CX             the number of this eight, and of all
//	R12                the bytes of a column before this eight
//	Y12, Y13, Y14      the bias, the offsets of adjacent elements, and starts
//
// The frame has the eight places in the data, and then the bytes that are to be stored there.

DATA lanes<>+0(SB)/8, $0x0706050403020100
GLOBL lanes<>(SB), RODATA|NOPTR, $8

// START takes a transfer in AX, and the logarithm of its size.
#define START(log) \
	MOVQ transfer_data(AX), BX; \
	MOVQ transfer_bases(AX), R8; \
	MOVQ transfer_offsets(AX), SI; \
	MOVQ (transfer_offsets+8)(AX), CX; \
	SHRQ $3, CX; \
	MOVQ transfer_active(AX), R13; \
	MOVQ transfer_columns(AX), DI; \
	MOVQ (transfer_columns+8)(AX), R14; \
	MOVQ (transfer_columns+16)(AX), R15; \
	MOVQ (transfer_columns+24)(AX), R11; \
	VPBROADCASTD transfer_bias(AX), Y12; \
	VPBROADCASTD transfer_starts(AX), Y14; \
	VPMOVZXBD lanes<>(SB), Y13; \
	VPSLLD $log, Y13, Y13; \
	XORL DX, DX; \
	XORL R12, R12

// LOCATE skips an eight with no active lane. It leaves the places in Y0, and sets in Y1 those that do not fit.
#define LOCATE \
	CMPB (R13)(DX*1), $0; \
	JEQ next; \
	VPADDD (SI)(R12*1), Y12, Y0; \
	VPMAXUD Y14, Y0, Y1; \
	VPCMPEQD Y0, Y1, Y1; \
	VPADDD (R8)(R12*1), Y0, Y0

// ADJACENT leaves the first place in AX, and in R9 a bit for each lane that fits and lies beside the last.
#define ADJACENT \
	VMOVD X0, AX; \
	VPBROADCASTD X0, Y2; \
	VPADDD Y13, Y2, Y2; \
	VPCMPEQD Y0, Y2, Y2; \
	VPANDN Y2, Y1, Y2; \
	VMOVMSKPS Y2, R9

#define NEXT \
	ADDQ $32, R12; \
	INCQ DX; \
	CMPQ DX, CX; \
	JLT loop; \
	VZEROUPPER; \
	RET

// A lane that does not fit loads from place 0, and KEEP then clears it.
#define PLACES VPANDN Y0, Y1, Y0; VMOVDQU Y0, (SP)
#define PLACE(lane) MOVL (4*lane)(SP), AX
#define KEEP(words, column) VPANDN words, Y1, words; VMOVDQU words, (column)(R12*1)

#define FOUR(first, load, to) \
	PLACE(first); load (BX)(AX*1), AX; VMOVD AX, to; \
	PLACE((first+1)); load (BX)(AX*1), AX; VPINSRD $1, AX, to, to; \
	PLACE((first+2)); load (BX)(AX*1), AX; VPINSRD $2, AX, to, to; \
	PLACE((first+3)); load (BX)(AX*1), AX; VPINSRD $3, AX, to, to

// GATHER is the loop for one column. It takes the instructions that load eight elements, and one.
#define GATHER(eight, one) \
loop: \
	LOCATE; \
	ADJACENT; \
	CMPL R9, $0xFF; \
	JNE apart; \
	eight (BX)(AX*1), Y3; \
	VMOVDQU Y3, (DI)(R12*1); \
next: \
	NEXT; \
apart: \
	PLACES; \
	VPBROADCASTD X0, Y2; \
	VPXOR Y0, Y2, Y2; \
	VPTEST Y2, Y2; \
	JEQ same; \
	FOUR(0, one, X3); \
	FOUR(4, one, X4); \
	VINSERTI128 $1, X4, Y3, Y3; \
	KEEP(Y3, DI); \
	JMP next; \
same: \
	VMOVD X0, AX; \
	one (BX)(AX*1), AX; \
	VMOVD AX, X3; \
	VPBROADCASTD X3, Y3; \
	KEEP(Y3, DI); \
	JMP next

TEXT ·gather1(SB), NOSPLIT, $32-8
	MOVQ t+0(FP), AX
	START(0)
	GATHER(VPMOVZXBD, MOVBLZX)

TEXT ·gather2(SB), NOSPLIT, $32-8
	MOVQ t+0(FP), AX
	START(1)
	GATHER(VPMOVZXWD, MOVWLZX)

TEXT ·gather4(SB), NOSPLIT, $32-8
	MOVQ t+0(FP), AX
	START(2)
	GATHER(VMOVDQU, MOVL)

#define TWO_HALVES(low, high, half, to) VMOVDQU low(BX)(AX*1), half; VINSERTI128 $1, high(BX)(AX*1), to, to
#define TWO_PAIRS(first, to) PLACE(first); VMOVQ (BX)(AX*1), to; PLACE((first+1)); VMOVHPS (BX)(AX*1), to, to

TEXT ·gather8(SB), NOSPLIT, $32-8
	MOVQ t+0(FP), AX
	START(3)

loop:
	LOCATE
	ADJACENT
	CMPL        R9, $0xFF
	JNE         apart
	TWO_HALVES(0, 32, X3, Y3)
	TWO_HALVES(16, 48, X4, Y4)
	VSHUFPS     $0x88, Y4, Y3, Y5
	VSHUFPS     $0xDD, Y4, Y3, Y6
	VMOVDQU     Y5, (DI)(R12*1)
	VMOVDQU     Y6, (R14)(R12*1)

next:
	NEXT

apart:
	PLACES
	TWO_PAIRS(0, X3)
	TWO_PAIRS(2, X4)
	TWO_PAIRS(4, X5)
	TWO_PAIRS(6, X6)
	VINSERTI128 $1, X5, Y3, Y3
	VINSERTI128 $1, X6, Y4, Y4
	VSHUFPS     $0x88, Y4, Y3, Y5
	VSHUFPS     $0xDD, Y4, Y3, Y6
	KEEP(Y5, DI)
	KEEP(Y6, R14)
	JMP next

// TRANSPOSE turns the rows of Y3 to Y6 into columns, in each half.
#define TRANSPOSE \
	VPUNPCKLDQ Y4, Y3, Y7; \
	VPUNPCKHDQ Y4, Y3, Y8; \
	VPUNPCKLDQ Y6, Y5, Y9; \
	VPUNPCKHDQ Y6, Y5, Y10; \
	VPUNPCKLQDQ Y9, Y7, Y3; \
	VPUNPCKHQDQ Y9, Y7, Y4; \
	VPUNPCKLQDQ Y10, Y8, Y5; \
	VPUNPCKHQDQ Y10, Y8, Y6

#define TWO_ROWS(lane, half, to) PLACE(lane); VMOVDQU (BX)(AX*1), half; PLACE((lane+4)); VINSERTI128 $1, (BX)(AX*1), to, to

TEXT ·gather16(SB), NOSPLIT, $32-8
	MOVQ t+0(FP), AX
	START(4)

loop:
	LOCATE
	ADJACENT
	CMPL    R9, $0xFF
	JNE     apart
	TWO_HALVES(0, 64, X3, Y3)
	TWO_HALVES(16, 80, X4, Y4)
	TWO_HALVES(32, 96, X5, Y5)
	TWO_HALVES(48, 112, X6, Y6)
	TRANSPOSE
	VMOVDQU Y3, (DI)(R12*1)
	VMOVDQU Y4, (R14)(R12*1)
	VMOVDQU Y5, (R15)(R12*1)
	VMOVDQU Y6, (R11)(R12*1)

next:
	NEXT

apart:
	PLACES
	TWO_ROWS(0, X3, Y3)
	TWO_ROWS(1, X4, Y4)
	TWO_ROWS(2, X5, Y5)
	TWO_ROWS(3, X6, Y6)
	TRANSPOSE
	KEEP(Y3, DI)
	KEEP(Y4, R14)
	KEEP(Y5, R15)
	KEEP(Y6, R11)
	JMP next

#define ONE(lane, apart, move, through) PLACE(lane); move (32+lane*apart)(SP), through; move through, (BX)(AX*1)

// STORE copies the frame's bytes, which lie so far apart, for each active lane that fits.
#define STORE(apart, move, through) \
	VMOVDQU Y0, (SP); \
	VMOVMSKPS Y1, R9; \
	NOTL R9; \
	MOVBLZX (R13)(DX*1), AX; \
	ANDL AX, R9; \
	JEQ next; \
	CMPL R9, $0xFF; \
	JNE lane; \
	ONE(0, apart, move, through); ONE(1, apart, move, through); ONE(2, apart, move, through); ONE(3, apart, move, through); \
	ONE(4, apart, move, through); ONE(5, apart, move, through); ONE(6, apart, move, through); ONE(7, apart, move, through); \
	JMP next; \
lane: \
	BSFL R9, R10; \
	MOVL (SP)(R10*4), AX; \
	IMULL $apart, R10; \
	move 32(SP)(R10*1), through; \
	move through, (BX)(AX*1); \
	LEAL -1(R9), R10; \
	ANDL R10, R9; \
	JNE lane; \
next: \
	NEXT

// SCATTER is the loop for one column. eight stores Y3 at adjacent places.
#define SCATTER(eight, one) \
loop: \
	LOCATE; \
	ADJACENT; \
	VMOVDQU (DI)(R12*1), Y3; \
	ANDB (R13)(DX*1), R9; \
	CMPB R9, $0xFF; \
	JNE apart; \
	eight; \
	JMP next; \
apart: \
	VMOVDQU Y3, 32(SP); \
	STORE(4, one, R10)

#define SHORTS(unused) VPSLLD $unused, Y3, Y3; VPSRLD $unused, Y3, Y3; VEXTRACTI128 $1, Y3, X4; VPACKUSDW X4, X3, X3
#define EIGHT_BYTES SHORTS(24); VPACKUSWB X3, X3, X3; VMOVQ X3, (BX)(AX*1)
#define EIGHT_SHORTS SHORTS(16); VMOVDQU X3, (BX)(AX*1)
#define EIGHT_WORDS VMOVDQU Y3, (BX)(AX*1)

TEXT ·scatter1(SB), NOSPLIT, $64-8
	MOVQ t+0(FP), AX
	START(0)
	SCATTER(EIGHT_BYTES, MOVB)

TEXT ·scatter2(SB), NOSPLIT, $64-8
	MOVQ t+0(FP), AX
	START(1)
	SCATTER(EIGHT_SHORTS, MOVW)

TEXT ·scatter4(SB), NOSPLIT, $64-8
	MOVQ t+0(FP), AX
	START(2)
	SCATTER(EIGHT_WORDS, MOVL)

// HALVES writes the halves of a register to the frame, each at its own offset.
#define HALVES(whole, half, low, high) VMOVDQU half, (32+low)(SP); VEXTRACTI128 $1, whole, (32+high)(SP)

TEXT ·scatter8(SB), NOSPLIT, $96-8
	MOVQ t+0(FP), AX
	START(3)

loop:
	LOCATE
	VMOVDQU    (DI)(R12*1), Y3
	VPUNPCKHDQ (R14)(R12*1), Y3, Y4
	VPUNPCKLDQ (R14)(R12*1), Y3, Y3
	HALVES(Y3, X3, 0, 32)
	HALVES(Y4, X4, 16, 48)
	STORE(8, MOVQ, R10)

TEXT ·scatter16(SB), NOSPLIT, $160-8
	MOVQ t+0(FP), AX
	START(4)

loop:
	LOCATE
	VMOVDQU (DI)(R12*1), Y3
	VMOVDQU (R14)(R12*1), Y4
	VMOVDQU (R15)(R12*1), Y5
	VMOVDQU (R11)(R12*1), Y6
	TRANSPOSE
	HALVES(Y3, X3, 0, 64)
	HALVES(Y4, X4, 16, 80)
	HALVES(Y5, X5, 32, 96)
	HALVES(Y6, X6, 48, 112)
	STORE(16, VMOVDQU, X3)

// func featureBits() uint32
TEXT ·featureBits(SB), NOSPLIT, $0-4
	MOVL $1, AX
	XORL CX, CX
	CPUID
	MOVL CX, ret+0(FP)
	RET
