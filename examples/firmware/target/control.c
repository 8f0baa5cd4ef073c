/* Turns a four-bar's crank at a steady speed. A Kalman filter estimates its angle
 * and rate from a noisy encoder, and a PID law acts on the estimate. */
#include <math.h>

#include "board.h"
#include "model.h"
#include "plant.h"

typedef model_real real;

/* Periods of 5 ms. The first 2 s are left out of the errors. */
enum { PERIODS = 2000, SETTLING = 400 };

static const real start = (real)1.04719755, speed = 1; /* rad, rad/s */
/* N m for each rad, rad s and rad/s of error. */
static const real proportional = 4000, integral = 8000, derivative = 500;

static model_sim filter;

static void check(model_status status) {
  if (status != MODEL_OK) board_stop(model_message(&filter, status));
}

static real output(int index) {
  real value = 0;
  check(model_output(&filter, index, &value));
  return value;
}

static real target(void) { return start + speed * model_time(&filter); }

/* The work of one period: takes in a reading, and returns the next torque. */
static real control(real reading) {
  static real lag_sum;
  check(model_predict(&filter));
  model_port_readings(&filter)[0] = reading;
  check(model_correct(&filter));

  const real lag = target() - output(MODEL_OUTPUT_angle);
  lag_sum += lag * model_step_size(&filter);
  const real torque = proportional * lag + integral * lag_sum + derivative * (speed - output(MODEL_OUTPUT_rate));
  check(model_set_input(&filter, MODEL_INPUT_torque, torque, 0, 0));
  return torque;
}

static double square(double x) { return x * x; }

int main(void) {
  meter cost = {0};
  double encoder = 0, estimate = 0, tracking = 0;
  real torque = 0;

  plant_start();
  check(model_init(&filter));
  /* The filter's model is wrong, as a real one would be: in gravity, and by π/16 at the start. */
  check(model_set_parameter(&filter, MODEL_PARAMETER_g, (real)8.81));
  check(model_set_parameter(&filter, MODEL_PARAMETER_start, start + (real)0.19634954));

  for (int period = 0; period < PERIODS; period++) {
    const float reading = plant_drive((float)torque);
    meter_start(&cost);
    torque = control((real)reading);
    meter_stop(&cost);

    if (period >= SETTLING) {
      const double angle = plant_angle();
      encoder += square((double)reading - angle);
      estimate += square((double)output(MODEL_OUTPUT_angle) - angle);
      tracking += square((double)target() - angle);
    }
  }

  meter_report(&cost);
  board_report("encoder", sqrt(encoder / (PERIODS - SETTLING)));
  board_report("estimate", sqrt(estimate / (PERIODS - SETTLING)));
  board_report("tracking", sqrt(tracking / (PERIODS - SETTLING)));
  board_report("memory", sizeof filter);
  board_report("stack", board_stack());
  return 0;
}
