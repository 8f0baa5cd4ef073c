/* @MARK@
 *
 * A level-2 S-function that runs at the model's step. It has one port of all the
 * inputs and one of all the outputs, in the model's order. It is untried in Simulink.
 */
#define S_FUNCTION_NAME @_sfunction
#define S_FUNCTION_LEVEL 2

#include "simstruc.h"

#include "@HEADER@"

/* The simulator lies in a work vector of doubles, so Simulink can save and restore it. */
static @_sim *simulator(SimStruct *S) { return (@_sim *)ssGetDWork(S, 0); }

static int check(SimStruct *S, @_status status) {
    if (status != @^OK) ssSetErrorStatus(S, @_message(simulator(S), status));
    return status == @^OK;
}

static void mdlInitializeSizes(SimStruct *S) {
    ssSetNumSFcnParams(S, 0);
    if (ssGetNumSFcnParams(S) != ssGetSFcnParamsCount(S)) return;
    if (!ssSetNumInputPorts(S, @^INPUTS > 0) || !ssSetNumOutputPorts(S, @^OUTPUTS > 0)) return;
    if (@^INPUTS > 0) {
        ssSetInputPortWidth(S, 0, @^INPUTS);
        ssSetInputPortRequiredContiguous(S, 0, 1);
        ssSetInputPortDirectFeedThrough(S, 0, 0);
    }
    if (@^OUTPUTS > 0) ssSetOutputPortWidth(S, 0, @^OUTPUTS);
    ssSetNumSampleTimes(S, 1);
    ssSetNumDWork(S, 1);
    ssSetDWorkWidth(S, 0, (int)((sizeof(@_sim) + sizeof(real_T) - 1) / sizeof(real_T)));
    ssSetDWorkDataType(S, 0, SS_DOUBLE);
    ssSetOptions(S, SS_OPTION_EXCEPTION_FREE_CODE);
}

static void mdlInitializeSampleTimes(SimStruct *S) {
    ssSetSampleTime(S, 0, @STEP@);
    ssSetOffsetTime(S, 0, 0.0);
}

#define MDL_INITIALIZE_CONDITIONS
static void mdlInitializeConditions(SimStruct *S) { check(S, @_init(simulator(S))); }

/* Outputs belong to the inputs of the step before, so a feedback loop is not algebraic. */
static void mdlOutputs(SimStruct *S, int_T task) {
    (void)task;
    if (@^OUTPUTS > 0) check(S, @_outputs(simulator(S), ssGetOutputPortRealSignal(S, 0)));
}

#define MDL_UPDATE
static void mdlUpdate(SimStruct *S, int_T task) {
    (void)task;
    for (int i = 0; i < @^INPUTS; i++)
        if (!check(S, @_set_input(simulator(S), i, ssGetInputPortRealSignal(S, 0)[i], 0, 0))) return;
    check(S, @_step(simulator(S)));
}

static void mdlTerminate(SimStruct *S) { (void)S; }

#ifdef MATLAB_MEX_FILE
#include "simulink.c"
#else
#include "cg_sfun.h"
#endif
