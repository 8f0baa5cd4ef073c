//go:build !windows

#include "textflag.h"

// Less than any processor's cache line. Not every system lets CTR_EL0 be read.
#define STEP 16

// func synchronize(address, size uintptr)
TEXT ·synchronize(SB), NOSPLIT|NOFRAME, $0-16
	MOVD address+0(FP), R1
	MOVD size+8(FP), R2
	ADD  R1, R2
	MOVD R1, R0

clean:
	DC  CVAU, R0
	ADD $STEP, R0
	CMP R2, R0
	BLO clean
	DSB $11 // inner shareable
	MOVD R1, R0

invalidate:
	WORD $0xd50b7520 // IC IVAU, R0
	ADD  $STEP, R0
	CMP  R2, R0
	BLO  invalidate
	DSB  $11
	ISB  $15
	RET
