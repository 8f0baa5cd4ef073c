#include "textflag.h"

// A tile has 128 bytes, and a column of it or of x has 32.

// func copyNumbers(to, from *float64, copies []copying)
TEXT ·copyNumbers(SB), NOSPLIT, $0-40
	MOVQ  to+0(FP), DI
	MOVQ  from+8(FP), SI
	MOVQ  copies_base+16(FP), BX
	MOVQ  copies_len+24(FP), CX
	LEAQ  (BX)(CX*8), BX
	NEGQ  CX
	JZ    done

copy:
	MOVL (BX)(CX*8), AX
	MOVL 4(BX)(CX*8), DX
	MOVQ (SI)(AX*8), AX
	MOVQ AX, (DI)(DX*8)
	INCQ CX
	JNZ  copy

done:
	RET

// Column j of the sum loses column k of the scaled tile AX times entry (j, k) of the unscaled tile DX.
#define SUBTRACT(k, a0, a1, a2, a3) \
	VMOVUPD      (32*k)(SI)(AX*1), Y8;    \
	VBROADCASTSD (32*k)(DI)(DX*1), Y9;    \
	VFNMADD231PD Y8, Y9, a0;              \
	VBROADCASTSD (32*k+8)(DI)(DX*1), Y9;  \
	VFNMADD231PD Y8, Y9, a1;              \
	VBROADCASTSD (32*k+16)(DI)(DX*1), Y9; \
	VFNMADD231PD Y8, Y9, a2;              \
	VBROADCASTSD (32*k+24)(DI)(DX*1), Y9; \
	VFNMADD231PD Y8, Y9, a3

#define SUBSTITUTE(entry, from, to) \
	VBROADCASTSD (8*entry)(R11), Y9; \
	VFNMADD231PD from, Y9, to

#define SCALE(j, column) \
	VBROADCASTSD (48+8*j)(R11), Y9; \
	VMULPD       column, Y9, Y9;    \
	VMOVUPD      Y9, (32*j)(SI)(R12*1)

// func updateTiles(scaled, unscaled *tile4, terms []term, ends *int32, from, to int, s *substitution)
TEXT ·updateTiles(SB), NOSPLIT, $0-72
	MOVQ scaled+0(FP), SI
	MOVQ unscaled+8(FP), DI
	MOVQ terms_base+16(FP), BX
	MOVQ ends+40(FP), R8
	MOVQ from+48(FP), R9
	MOVQ to+56(FP), R10
	MOVQ s+64(FP), R11
	MOVL (R8)(R9*4), CX
	JMP  more

tile:
	MOVQ    R9, R12
	SHLQ    $7, R12
	INCQ    R9
	MOVL    (R8)(R9*4), R13
	VMOVUPD (DI)(R12*1), Y0
	VMOVUPD 32(DI)(R12*1), Y1
	VMOVUPD 64(DI)(R12*1), Y2
	VMOVUPD 96(DI)(R12*1), Y3
	CMPQ    CX, R13
	JGE     summed

	// Two sums take turns, so that neither waits for its last product.
	VXORPD Y4, Y4, Y4
	VXORPD Y5, Y5, Y5
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7

term:
	MOVL (BX)(CX*8), AX
	MOVL 4(BX)(CX*8), DX
	SHLQ $7, AX
	SHLQ $7, DX
	SUBTRACT(0, Y0, Y1, Y2, Y3)
	SUBTRACT(1, Y4, Y5, Y6, Y7)
	SUBTRACT(2, Y0, Y1, Y2, Y3)
	SUBTRACT(3, Y4, Y5, Y6, Y7)
	INCQ CX
	CMPQ CX, R13
	JLT  term

	VADDPD Y4, Y0, Y0
	VADDPD Y5, Y1, Y1
	VADDPD Y6, Y2, Y2
	VADDPD Y7, Y3, Y3

summed:
	TESTQ R11, R11
	JZ    store
	SUBSTITUTE(0, Y0, Y1)
	SUBSTITUTE(1, Y0, Y2)
	SUBSTITUTE(2, Y1, Y2)
	SUBSTITUTE(3, Y0, Y3)
	SUBSTITUTE(4, Y1, Y3)
	SUBSTITUTE(5, Y2, Y3)
	SCALE(0, Y0)
	SCALE(1, Y1)
	SCALE(2, Y2)
	SCALE(3, Y3)

store:
	VMOVUPD Y0, (DI)(R12*1)
	VMOVUPD Y1, 32(DI)(R12*1)
	VMOVUPD Y2, 64(DI)(R12*1)
	VMOVUPD Y3, 96(DI)(R12*1)

more:
	CMPQ R9, R10
	JLT  tile
	VZEROUPPER
	RET

// The step at R8 gives its column R10, its diagonal tile R11, and its links from CX to R12.
#define STEP \
	MOVL (R8), R10;   \
	MOVL 4(R8), R11;  \
	MOVL 8(R8), CX;   \
	MOVL 12(R8), R12; \
	SHLQ $5, R10;     \
	SHLQ $7, R11;     \
	ADDQ $16, R8

// The link CX gives its tile AX, and its column DX.
#define LINK \
	MOVL (BX)(CX*8), AX;  \
	MOVL 4(BX)(CX*8), DX; \
	SHLQ $7, AX;          \
	SHLQ $5, DX;          \
	INCQ CX

// Y0 loses column j of the triangle, times its own entry j.
#define ELIMINATE(j, tiles) \
	VPERMPD      $(0x55*j), Y0, Y1; \
	VFNMADD231PD (32*j)(tiles)(R11*1), Y1, Y0

#define FORWARD(j, sum) \
	VBROADCASTSD (8*j)(DI)(DX*1), Y4; \
	VFNMADD231PD (32*j)(SI)(AX*1), Y4, sum

// func sweepLower(x *[4]float64, scaled *tile4, links []link, steps []step4)
TEXT ·sweepLower(SB), NOSPLIT, $0-64
	MOVQ x+0(FP), DI
	MOVQ scaled+8(FP), SI
	MOVQ links_base+16(FP), BX
	MOVQ steps_base+40(FP), R8
	MOVQ steps_len+48(FP), R9
	JMP  more

step:
	STEP
	VMOVUPD (DI)(R10*1), Y0
	CMPQ    CX, R12
	JGE     summed
	VXORPD  Y1, Y1, Y1
	VXORPD  Y2, Y2, Y2
	VXORPD  Y3, Y3, Y3

link:
	LINK
	FORWARD(0, Y0)
	FORWARD(1, Y1)
	FORWARD(2, Y2)
	FORWARD(3, Y3)
	CMPQ CX, R12
	JLT  link

	VADDPD Y1, Y0, Y0
	VADDPD Y3, Y2, Y2
	VADDPD Y2, Y0, Y0

summed:
	ELIMINATE(0, SI)
	ELIMINATE(1, SI)
	ELIMINATE(2, SI)
	VMOVUPD Y0, (DI)(R10*1)

more:
	DECQ R9
	JGE  step
	VZEROUPPER
	RET

// func sweepUpper(x *[4]float64, scaled, unscaled *tile4, links []link, steps []step4)
TEXT ·sweepUpper(SB), NOSPLIT, $0-72
	MOVQ x+0(FP), DI
	MOVQ scaled+8(FP), SI
	MOVQ unscaled+16(FP), R13
	MOVQ links_base+24(FP), BX
	MOVQ steps_base+48(FP), R8
	MOVQ steps_len+56(FP), R9
	JMP  more

step:
	STEP
	VXORPD Y0, Y0, Y0
	CMPQ   CX, R12
	JGE    summed
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3

link:
	LINK
	VMOVUPD      (DI)(DX*1), Y4
	VFNMADD231PD (SI)(AX*1), Y4, Y0
	VFNMADD231PD 32(SI)(AX*1), Y4, Y1
	VFNMADD231PD 64(SI)(AX*1), Y4, Y2
	VFNMADD231PD 96(SI)(AX*1), Y4, Y3
	CMPQ         CX, R12
	JLT          link

	// The tiles are transposes, so entry j of the sum is the total of Yj.
	VHADDPD    Y1, Y0, Y0
	VHADDPD    Y3, Y2, Y2
	VPERM2F128 $0x21, Y2, Y0, Y1
	VBLENDPD   $0xc, Y2, Y0, Y0
	VADDPD     Y1, Y0, Y0

summed:
	VMOVUPD     (DI)(R10*1), Y1
	VFMADD231PD 96(SI)(R11*1), Y1, Y0
	ELIMINATE(3, R13)
	ELIMINATE(2, R13)
	ELIMINATE(1, R13)
	VMOVUPD     Y0, (DI)(R10*1)

more:
	DECQ R9
	JGE  step
	VZEROUPPER
	RET
