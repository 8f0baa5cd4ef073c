/* Arm's MPS2 boards as QEMU emulates them, with semihosting for a console. */
#include <string.h>

#include "board.h"

#define TIMER ((volatile uint32_t *)0x40000000u)
enum { CONTROL, VALUE, RELOAD };

enum { SYS_WRITE0 = 0x04, SYS_EXIT = 0x18, EXIT_WELL = 0x20026, EXIT_BADLY = 0x20023 };

/* Unused stack holds this word. */
#define PAINT 0xC5C5C5C5u

extern uint32_t bss_end[], stack_top[];

static void semihost(uint32_t operation, uintptr_t argument) {
  register uint32_t r0 __asm__("r0") = operation;
  register uintptr_t r1 __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

static void print(const char *text) { semihost(SYS_WRITE0, (uintptr_t)text); }

void board_start(void) {
  uint32_t *in_use;
  __asm__ volatile("mov %0, sp" : "=r"(in_use));
  for (volatile uint32_t *word = bss_end; word < in_use; word++) *word = PAINT;

  TIMER[RELOAD] = TIMER[VALUE] = UINT32_MAX;
  TIMER[CONTROL] = 1;
}

uint32_t board_stack(void) {
  const uint32_t *word = bss_end;
  while (*word == PAINT) word++;
  return (uintptr_t)stack_top - (uintptr_t)word;
}

void board_stop(const char *failure) {
  if (failure) print(failure);
  for (;;) semihost(SYS_EXIT, failure ? EXIT_BADLY : EXIT_WELL);
}

/* The value goes as its bits in hexadecimal, which spares the flash a printf. */
void board_report(const char *name, double value) {
  uint64_t bits;
  char digits[] = "=0123456789abcdef\n";
  memcpy(&bits, &value, sizeof bits);
  for (int i = 16; i > 0; i--, bits >>= 4) digits[i] = "0123456789abcdef"[bits & 15];
  print(name);
  print(digits);
}

void meter_start(meter *m) { m->started = TIMER[VALUE]; }

/* Under -icount shift=7 an instruction takes 128 ns, and the timer counts down every 40 ns. */
void meter_stop(meter *m) {
  uint32_t ticks = m->started - TIMER[VALUE];
  uint32_t instructions = ((uint64_t)ticks * 40 + 64) / 128;
  m->laps++;
  m->total += instructions;
  if (instructions > m->worst) m->worst = instructions;
}

void meter_report(const meter *m) {
  board_report("mean", (double)m->total / m->laps);
  board_report("worst", m->worst);
}
