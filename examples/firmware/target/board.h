/* What the programs need of a board. mps2.c has it for the emulated ones. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

void board_start(void);
/* Ends the program: well if failure is null, and else with that message. */
__attribute__((noreturn)) void board_stop(const char *failure);
/* Sends a named number to the host. */
void board_report(const char *name, double value);

/* A meter counts the instructions between meter_start and meter_stop. */
typedef struct {
  uint32_t started, laps, worst;
  uint64_t total;
} meter;

void meter_start(meter *m);
void meter_stop(meter *m);
/* Reports "mean" and "worst". */
void meter_report(const meter *m);

/* The most bytes of stack that were in use since the start. */
uint32_t board_stack(void);

#endif
