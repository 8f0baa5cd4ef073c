/* Stands in for the machine: the same four-bar, always in double precision. */
#include "plant.h"

#include "board.h"
#include "truth.h"

static truth_sim sim;

static void check(truth_status status) {
  if (status != TRUTH_OK) board_stop(truth_message(&sim, status));
}

/* Twelve uniform numbers sum to a nearly normal one of variance 1. */
static double noise(void) {
  static uint32_t seed = 1;
  double sum = -6;
  for (int i = 0; i < 12; i++) {
    seed = 1664525u * seed + 1013904223u;
    sum += seed / 4294967296.0;
  }
  return sum;
}

void plant_start(void) { check(truth_init(&sim)); }

double plant_angle(void) {
  double angle = 0;
  check(truth_output(&sim, TRUTH_OUTPUT_angle, &angle));
  return angle;
}

float plant_drive(float torque) {
  const double degree = 0.017453292519943295;
  check(truth_set_input(&sim, TRUTH_INPUT_torque, (double)torque, 0, 0));
  check(truth_step(&sim));
  return (float)(plant_angle() + degree * noise());
}
