/* @MARK@
 *
 * A MEX gateway. A simulator is a value, which each call takes and gives back:
 *
 *   sim    = @_mex('init')
 *   sim    = @_mex('step', sim)
 *   sim    = @_mex('step_to', sim, t)
 *   sim    = @_mex('set_input', sim, name, [value rate acceleration])   % the last two are optional
 *   sim    = @_mex('set_parameter', sim, name, value)
 *   [y, t] = @_mex('outputs', sim)
 *   names  = @_mex('output_names')
 */
#include <string.h>

#include "mex.h"

#include "@HEADER@"

#define FAIL(...) mexErrMsgIdAndTxt("mbs:failed", __VA_ARGS__)

/* The interpreter frees what a call allocates. */
static const char *text(const mxArray *argument) {
    const char *string = mxIsChar(argument) ? mxArrayToString(argument) : NULL;
    if (!string) FAIL("expected a name in single quotes");
    return string;
}

static void numbers(const mxArray *argument, double *values, size_t most) {
    const size_t count = mxGetNumberOfElements(argument);
    if (!mxIsDouble(argument) || mxIsComplex(argument) || mxIsSparse(argument) || count < 1 || count > most)
        FAIL("expected real numbers, at least 1 and at most %d", (int)most);
    memcpy(values, mxGetData(argument), count * sizeof *values);
}

static int find(const char *(*name_of)(int), const char *kind, const mxArray *argument) {
    const char *name = text(argument);
    int i = 0;
    while (name_of(i) && strcmp(name_of(i), name)) i++;
    if (!name_of(i)) FAIL("the model has no %s '%s'", kind, name);
    return i;
}

void mexFunction(int result_count, mxArray *results[], int count, const mxArray *arguments[]) {
    const char *command = count > 0 ? text(arguments[0]) : "";
#define IS(name, arguments) (!strcmp(command, name) && count == (arguments) + 1)
    mxArray *const value = mxCreateNumericMatrix(1, sizeof(@_sim), mxUINT8_CLASS, mxREAL);
    @_sim *const sim = mxGetData(value);
    @_status status = @^OK;
    double x[3] = {0, 0, 0};

    if (count > 1) {
        if (!mxIsUint8(arguments[1]) || mxGetNumberOfElements(arguments[1]) != sizeof *sim) FAIL("the second argument is not a simulator of this model");
        memcpy(sim, mxGetData(arguments[1]), sizeof *sim);
    }
    results[0] = value;
    if (IS("init", 0)) {
        status = @_init(sim);
    } else if (IS("step", 1)) {
        status = @_step(sim);
    } else if (IS("step_to", 2)) {
        numbers(arguments[2], x, 1);
        status = @_step_to(sim, x[0]);
    } else if (IS("set_input", 3)) {
        numbers(arguments[3], x, 3);
        status = @_set_input(sim, find(@_input_name, "input", arguments[2]), x[0], x[1], x[2]);
    } else if (IS("set_parameter", 3)) {
        numbers(arguments[3], x, 1);
        status = @_set_parameter(sim, find(@_parameter_name, "parameter", arguments[2]), x[0]);
    } else if (IS("outputs", 1)) {
        results[0] = mxCreateDoubleMatrix(1, @^OUTPUTS, mxREAL);
        status = @_outputs(sim, mxGetData(results[0]));
        if (result_count > 1) results[1] = mxCreateDoubleScalar(@_time(sim));
    } else if (IS("output_names", 0)) {
        results[0] = mxCreateCellMatrix(1, @^OUTPUTS);
        for (int i = 0; i < @^OUTPUTS; i++) mxSetCell(results[0], i, mxCreateString(@_output_name(i)));
    } else {
        FAIL("unknown command, or the wrong number of arguments; see the top of @_mex.c");
    }
    if (status != @^OK) FAIL("at t = %g s: %s", @_time(sim), @_message(sim, status));
}
