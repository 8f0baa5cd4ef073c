/* The memory of Arm's MPS2 boards. For another part, change these two lines:
   an STM32H743 has flash at 0x08000000 and 512K of RAM at 0x24000000. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   (rw) : ORIGIN = 0x20000000, LENGTH = 4M
}

ENTRY(reset)

SECTIONS {
  .vectors : { KEEP(*(.vectors)) } > FLASH
  /* The model's code and tables have a section of their own, to be measured. */
  .model : { *model.o(.text* .rodata*) } > FLASH
  .text : { *(.text* .rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH

  .data : ALIGN(8) {
    data_start = .;
    *(.data*)
    . = ALIGN(4);
    data_end = .;
  } > RAM AT > FLASH
  data_image = LOADADDR(.data);

  .bss (NOLOAD) : ALIGN(8) {
    bss_start = .;
    *(.bss* COMMON)
    . = ALIGN(4);
    bss_end = .;
  } > RAM

  /* There is no heap. The stack grows down from the end of RAM. */
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
  ASSERT(stack_top - bss_end >= 4K, "less than 4K of RAM is left for the stack")
}
