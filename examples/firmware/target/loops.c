/* Steps the N-loop four-bar, and reports what that costs. */
#include "board.h"
#include "model.h"
#include "steps.h"

static model_sim sim;

static void check(model_status status) {
  if (status != MODEL_OK) board_stop(model_message(&sim, status));
}

int main(void) {
  meter cost = {0};
  model_real outputs[MODEL_OUTPUTS];

  check(model_init(&sim));
  for (int i = 0; i < STEPS; i++) {
    meter_start(&cost);
    model_status status = model_step(&sim);
    meter_stop(&cost);
    check(status);
  }
  check(model_outputs(&sim, outputs));

  meter_report(&cost);
  board_report("x", (double)outputs[MODEL_OUTPUT_x]);
  board_report("y", (double)outputs[MODEL_OUTPUT_y]);
  board_report("stack", board_stack());
  return 0;
}
