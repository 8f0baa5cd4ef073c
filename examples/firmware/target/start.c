/* Start-up code for any Cortex-M with a floating-point unit. */
#include <stdint.h>

#include "board.h"

#define CPACR (*(volatile uint32_t *)0xE000ED88u)

/* The linker script defines these. */
extern uint32_t data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

int main(void);

/* The unit is off at reset, so this function must use no floating point. */
void reset(void) {
  CPACR |= 0xFu << 20; /* full access to coprocessors 10 and 11 */
  __asm__ volatile("dsb\n isb" ::: "memory");

  const uint32_t *from = data_image;
  for (uint32_t *to = data_start; to < data_end; to++) *to = *from++;
  for (uint32_t *to = bss_start; to < bss_end; to++) *to = 0;

  board_start();
  main();
  board_stop(0);
}

static void unexpected(void) { board_stop("the processor took an exception"); }

/* The core's own exceptions. No interrupt of a peripheral is enabled. */
__attribute__((section(".vectors"), used)) static const struct {
  uint32_t *stack;
  void (*handler[15])(void);
} vectors = {
    stack_top,
    {reset, unexpected, unexpected, unexpected, unexpected, unexpected, 0, 0, 0, 0,
     unexpected, unexpected, 0, unexpected, unexpected},
};
