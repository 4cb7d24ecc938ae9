//go:build !purego

#include "textflag.h"

// func returnAddress(skip int) uintptr
TEXT ·returnAddress(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ skip+0(FP), CX
	MOVQ BP, AX

up:
	TESTQ AX, AX
	JZ    done
	DECQ  CX
	JS    found
	MOVQ  (AX), AX
	JMP   up

found:
	MOVQ 8(AX), AX

done:
	MOVQ AX, ret+8(FP)
	RET
