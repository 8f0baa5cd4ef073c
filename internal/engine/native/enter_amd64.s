#include "textflag.h"

// func enter(code, slots, pool, frame, budget uintptr)
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-40
	MOVQ code+0(FP), AX
	MOVQ slots+8(FP), DI
	MOVQ pool+16(FP), SI
	MOVQ frame+24(FP), BX
	MOVQ budget+32(FP), R12
	JMP  AX
