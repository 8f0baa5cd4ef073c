#include "textflag.h"

// func enter(code, slots, pool, frame, budget uintptr)
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-40
	MOVD code+0(FP), R16
	MOVD slots+8(FP), R0
	MOVD pool+16(FP), R1
	MOVD frame+24(FP), R2
	MOVD budget+32(FP), R3
	JMP  (R16)
