/* The FMI 3.0 Co-Simulation interface. */

#if !defined DISABLE_PREFIX && !defined FMI3_FUNCTION_PREFIX
#define FMI3_FUNCTION_PREFIX @_
#endif
#include "fmi3Functions.h"

typedef struct {
    fmi3LogMessageCallback log;
    fmi3InstanceEnvironment environment;
} logger;

static void log_error(const logger *to, const char *instance_name, const char *message) {
    (void)instance_name;
    if (to->log) to->log(to->environment, fmi3Error, "logStatusError", message);
}

#include "instance.h"

typedef const fmi3ValueReference *references;

static fmi3Status result(int ok) { return ok ? fmi3OK : fmi3Error; }

const char *fmi3GetVersion(void) { return fmi3Version; }

fmi3Status fmi3SetDebugLogging(fmi3Instance c, fmi3Boolean on, size_t count, const fmi3String categories[]) {
    (void)on, (void)count, (void)categories; /* only errors are logged, and they always are */
    return result(c != NULL);
}

fmi3Instance fmi3InstantiateCoSimulation(fmi3String name, fmi3String token, fmi3String resources, fmi3Boolean visible,
                                         fmi3Boolean logging, fmi3Boolean event_mode, fmi3Boolean early_return,
                                         references intermediate, size_t intermediate_count,
                                         fmi3InstanceEnvironment environment, fmi3LogMessageCallback log_message,
                                         fmi3IntermediateUpdateCallback update) {
    logger to;
    (void)resources, (void)visible, (void)logging, (void)early_return, (void)intermediate, (void)intermediate_count, (void)update;
    to.log = log_message, to.environment = environment;
    return instantiate(&to, name, token, !event_mode);
}

void fmi3FreeInstance(fmi3Instance c) { free(c); }

fmi3Status fmi3EnterInitializationMode(fmi3Instance c, fmi3Boolean has_tolerance, fmi3Float64 tolerance, fmi3Float64 start,
                                       fmi3Boolean has_stop, fmi3Float64 stop) {
    (void)has_tolerance, (void)tolerance, (void)has_stop, (void)stop;
    return result(set_start(c, start) && move(c, INSTANTIATED, INITIALIZING));
}

fmi3Status fmi3ExitInitializationMode(fmi3Instance c) { return result(begin(c)); }
fmi3Status fmi3Terminate(fmi3Instance c) { return result(move(c, STEPPING, TERMINATED)); }
fmi3Status fmi3Reset(fmi3Instance c) { return result(reset(c)); }

static int scalars(fmi3Instance c, size_t count, size_t value_count) {
    return count == value_count || fail(c, "every variable is a scalar, so each reference takes one value");
}

fmi3Status fmi3GetFloat64(fmi3Instance c, references r, size_t count, fmi3Float64 values[], size_t value_count) {
    size_t i;
    if (!scalars(c, count, value_count)) return fmi3Error;
    for (i = 0; i < count; i++)
        if (!get(c, r[i], &values[i])) return fmi3Error;
    return fmi3OK;
}

fmi3Status fmi3SetFloat64(fmi3Instance c, references r, size_t count, const fmi3Float64 values[], size_t value_count) {
    size_t i;
    if (!scalars(c, count, value_count)) return fmi3Error;
    for (i = 0; i < count; i++)
        if (!set(c, r[i], 0, values[i])) return fmi3Error;
    return fmi3OK;
}

fmi3Status fmi3GetFMUState(fmi3Instance c, fmi3FMUState *state) { return result(get_state(c, state)); }
fmi3Status fmi3SetFMUState(fmi3Instance c, fmi3FMUState state) { return result(set_state(c, state)); }
fmi3Status fmi3FreeFMUState(fmi3Instance c, fmi3FMUState *state) { return result(free_state(c, state)); }

fmi3Status fmi3SerializedFMUStateSize(fmi3Instance c, fmi3FMUState state, size_t *size) {
    return result(serialized_size(c, state, size));
}

fmi3Status fmi3SerializeFMUState(fmi3Instance c, fmi3FMUState state, fmi3Byte bytes[], size_t size) {
    return result(serialize(c, state, bytes, size));
}

fmi3Status fmi3DeserializeFMUState(fmi3Instance c, const fmi3Byte bytes[], size_t size, fmi3FMUState *state) {
    return result(deserialize(c, bytes, size, state));
}

fmi3Status fmi3DoStep(fmi3Instance c, fmi3Float64 from, fmi3Float64 interval, fmi3Boolean no_rollback, fmi3Boolean *event,
                      fmi3Boolean *terminate, fmi3Boolean *early_return, fmi3Float64 *reached) {
    const int ok = do_step(c, from, interval);
    (void)no_rollback;
    *event = *terminate = *early_return = fmi3False;
    return result(get(c, TIME, reached) && ok);
}

/* The standard requires the rest to exist, whatever the FMU offers. */

#if defined __GNUC__
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

#define NO_VARIABLES(Type)                                                                                        \
    fmi3Status fmi3Get##Type(fmi3Instance c, references r, size_t count, fmi3##Type values[], size_t n) {         \
        return result(none(c, count));                                                                            \
    }                                                                                                             \
    fmi3Status fmi3Set##Type(fmi3Instance c, references r, size_t count, const fmi3##Type values[], size_t n) {   \
        return result(none(c, count));                                                                            \
    }
NO_VARIABLES(Float32)
NO_VARIABLES(Int8)
NO_VARIABLES(UInt8)
NO_VARIABLES(Int16)
NO_VARIABLES(UInt16)
NO_VARIABLES(Int32)
NO_VARIABLES(UInt32)
NO_VARIABLES(Int64)
NO_VARIABLES(UInt64)
NO_VARIABLES(Boolean)
NO_VARIABLES(String)

#define NONE { return result(none(c, count)); }
fmi3Status fmi3GetBinary(fmi3Instance c, references r, size_t count, size_t sizes[], fmi3Binary values[], size_t n) NONE
fmi3Status fmi3SetBinary(fmi3Instance c, references r, size_t count, const size_t sizes[], const fmi3Binary values[], size_t n) NONE
fmi3Status fmi3GetClock(fmi3Instance c, references r, size_t count, fmi3Clock values[]) NONE
fmi3Status fmi3SetClock(fmi3Instance c, references r, size_t count, const fmi3Clock values[]) NONE
fmi3Status fmi3GetIntervalDecimal(fmi3Instance c, references r, size_t count, fmi3Float64 intervals[], fmi3IntervalQualifier q[]) NONE
fmi3Status fmi3GetIntervalFraction(fmi3Instance c, references r, size_t count, fmi3UInt64 n[], fmi3UInt64 d[], fmi3IntervalQualifier q[]) NONE
fmi3Status fmi3GetShiftDecimal(fmi3Instance c, references r, size_t count, fmi3Float64 shifts[]) NONE
fmi3Status fmi3GetShiftFraction(fmi3Instance c, references r, size_t count, fmi3UInt64 n[], fmi3UInt64 d[]) NONE
fmi3Status fmi3SetIntervalDecimal(fmi3Instance c, references r, size_t count, const fmi3Float64 intervals[]) NONE
fmi3Status fmi3SetIntervalFraction(fmi3Instance c, references r, size_t count, const fmi3UInt64 n[], const fmi3UInt64 d[]) NONE
fmi3Status fmi3SetShiftDecimal(fmi3Instance c, references r, size_t count, const fmi3Float64 shifts[]) NONE
fmi3Status fmi3SetShiftFraction(fmi3Instance c, references r, size_t count, const fmi3UInt64 n[], const fmi3UInt64 d[]) NONE

#define UNSUPPORTED { return result(unsupported(c)); }
fmi3Status fmi3EnterEventMode(fmi3Instance c) UNSUPPORTED
fmi3Status fmi3EnterStepMode(fmi3Instance c) UNSUPPORTED
fmi3Status fmi3EnterConfigurationMode(fmi3Instance c) UNSUPPORTED
fmi3Status fmi3ExitConfigurationMode(fmi3Instance c) UNSUPPORTED
fmi3Status fmi3EvaluateDiscreteStates(fmi3Instance c) UNSUPPORTED
fmi3Status fmi3UpdateDiscreteStates(fmi3Instance c, fmi3Boolean *again, fmi3Boolean *terminate, fmi3Boolean *nominals,
                                    fmi3Boolean *values, fmi3Boolean *has_next, fmi3Float64 *next) UNSUPPORTED
fmi3Status fmi3GetNumberOfVariableDependencies(fmi3Instance c, fmi3ValueReference r, size_t *count) UNSUPPORTED
fmi3Status fmi3GetVariableDependencies(fmi3Instance c, fmi3ValueReference r, size_t elements[], fmi3ValueReference independents[],
                                       size_t independent_elements[], fmi3DependencyKind kinds[], size_t count) UNSUPPORTED
fmi3Status fmi3GetDirectionalDerivative(fmi3Instance c, references unknowns, size_t unknown_count, references knowns, size_t known_count,
                                        const fmi3Float64 seed[], size_t seed_count, fmi3Float64 sensitivity[], size_t count) UNSUPPORTED
fmi3Status fmi3GetAdjointDerivative(fmi3Instance c, references unknowns, size_t unknown_count, references knowns, size_t known_count,
                                    const fmi3Float64 seed[], size_t seed_count, fmi3Float64 sensitivity[], size_t count) UNSUPPORTED
fmi3Status fmi3GetOutputDerivatives(fmi3Instance c, references r, size_t count, const fmi3Int32 orders[], fmi3Float64 values[], size_t n) UNSUPPORTED
fmi3Status fmi3EnterContinuousTimeMode(fmi3Instance c) UNSUPPORTED
fmi3Status fmi3CompletedIntegratorStep(fmi3Instance c, fmi3Boolean no_rollback, fmi3Boolean *event, fmi3Boolean *terminate) UNSUPPORTED
fmi3Status fmi3SetTime(fmi3Instance c, fmi3Float64 time) UNSUPPORTED
fmi3Status fmi3SetContinuousStates(fmi3Instance c, const fmi3Float64 states[], size_t count) UNSUPPORTED
fmi3Status fmi3GetContinuousStates(fmi3Instance c, fmi3Float64 states[], size_t count) UNSUPPORTED
fmi3Status fmi3GetContinuousStateDerivatives(fmi3Instance c, fmi3Float64 derivatives[], size_t count) UNSUPPORTED
fmi3Status fmi3GetNominalsOfContinuousStates(fmi3Instance c, fmi3Float64 nominals[], size_t count) UNSUPPORTED
fmi3Status fmi3GetNumberOfContinuousStates(fmi3Instance c, size_t *count) UNSUPPORTED
fmi3Status fmi3GetEventIndicators(fmi3Instance c, fmi3Float64 indicators[], size_t count) UNSUPPORTED
fmi3Status fmi3GetNumberOfEventIndicators(fmi3Instance c, size_t *count) UNSUPPORTED
fmi3Status fmi3ActivateModelPartition(fmi3Instance c, fmi3ValueReference clock, fmi3Float64 time) UNSUPPORTED

fmi3Instance fmi3InstantiateModelExchange(fmi3String name, fmi3String token, fmi3String resources, fmi3Boolean visible,
                                          fmi3Boolean logging, fmi3InstanceEnvironment environment, fmi3LogMessageCallback log_message) {
    logger to;
    to.log = log_message, to.environment = environment;
    return instantiate(&to, name, token, 0);
}

fmi3Instance fmi3InstantiateScheduledExecution(fmi3String name, fmi3String token, fmi3String resources, fmi3Boolean visible,
                                               fmi3Boolean logging, fmi3InstanceEnvironment environment,
                                               fmi3LogMessageCallback log_message, fmi3ClockUpdateCallback update,
                                               fmi3LockPreemptionCallback lock, fmi3UnlockPreemptionCallback unlock) {
    return fmi3InstantiateModelExchange(name, token, resources, visible, logging, environment, log_message);
}
