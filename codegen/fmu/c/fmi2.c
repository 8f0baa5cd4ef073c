/* The FMI 2.0 Co-Simulation interface. */

#ifndef DISABLE_PREFIX
#define FMI2_FUNCTION_PREFIX @_
#endif
#include "fmi2Functions.h"

typedef struct {
    fmi2CallbackLogger log;
    fmi2ComponentEnvironment environment;
} logger;

static void log_error(const logger *to, const char *instance_name, const char *message) {
    if (to->log) to->log(to->environment, instance_name, fmi2Error, "logStatusError", "%s", message);
}

#include "instance.h"

static fmi2Status result(int ok) { return ok ? fmi2OK : fmi2Error; }

const char *fmi2GetTypesPlatform(void) { return fmi2TypesPlatform; }
const char *fmi2GetVersion(void) { return fmi2Version; }

fmi2Status fmi2SetDebugLogging(fmi2Component c, fmi2Boolean on, size_t count, const fmi2String categories[]) {
    (void)on, (void)count, (void)categories; /* only errors are logged, and they always are */
    return result(c != NULL);
}

fmi2Component fmi2Instantiate(fmi2String name, fmi2Type type, fmi2String guid, fmi2String resources,
                              const fmi2CallbackFunctions *functions, fmi2Boolean visible, fmi2Boolean logging) {
    logger to = {NULL, NULL};
    (void)resources, (void)visible, (void)logging;
    if (functions) to.log = functions->logger, to.environment = functions->componentEnvironment;
    return instantiate(&to, name, guid, type == fmi2CoSimulation);
}

void fmi2FreeInstance(fmi2Component c) { free(c); }

fmi2Status fmi2SetupExperiment(fmi2Component c, fmi2Boolean has_tolerance, fmi2Real tolerance, fmi2Real start,
                               fmi2Boolean has_stop, fmi2Real stop) {
    (void)has_tolerance, (void)tolerance, (void)has_stop, (void)stop;
    return result(set_start(c, start));
}

fmi2Status fmi2EnterInitializationMode(fmi2Component c) { return result(move(c, INSTANTIATED, INITIALIZING)); }
fmi2Status fmi2ExitInitializationMode(fmi2Component c) { return result(begin(c)); }
fmi2Status fmi2Terminate(fmi2Component c) { return result(move(c, STEPPING, TERMINATED)); }
fmi2Status fmi2Reset(fmi2Component c) { return result(reset(c)); }

fmi2Status fmi2GetReal(fmi2Component c, const fmi2ValueReference references[], size_t count, fmi2Real values[]) {
    size_t i;
    for (i = 0; i < count; i++)
        if (!get(c, references[i], &values[i])) return fmi2Error;
    return fmi2OK;
}

fmi2Status fmi2SetReal(fmi2Component c, const fmi2ValueReference references[], size_t count, const fmi2Real values[]) {
    size_t i;
    for (i = 0; i < count; i++)
        if (!set(c, references[i], 0, values[i])) return fmi2Error;
    return fmi2OK;
}

fmi2Status fmi2SetRealInputDerivatives(fmi2Component c, const fmi2ValueReference references[], size_t count,
                                       const fmi2Integer orders[], const fmi2Real values[]) {
    size_t i;
    for (i = 0; i < count; i++) {
        if (orders[i] != 1 && orders[i] != 2) return result(fail(c, "an input has derivatives of order 1 and 2 only"));
        if (!set(c, references[i], orders[i], values[i])) return fmi2Error;
    }
    return fmi2OK;
}

#define NO_VARIABLES(Type)                                                                                          \
    fmi2Status fmi2Get##Type(fmi2Component c, const fmi2ValueReference references[], size_t count, fmi2##Type values[]) { \
        (void)references, (void)values;                                                                             \
        return result(none(c, count));                                                                              \
    }                                                                                                               \
    fmi2Status fmi2Set##Type(fmi2Component c, const fmi2ValueReference references[], size_t count, const fmi2##Type values[]) { \
        (void)references, (void)values;                                                                             \
        return result(none(c, count));                                                                              \
    }
NO_VARIABLES(Integer)
NO_VARIABLES(Boolean)
NO_VARIABLES(String)

fmi2Status fmi2GetFMUstate(fmi2Component c, fmi2FMUstate *state) { return result(get_state(c, state)); }
fmi2Status fmi2SetFMUstate(fmi2Component c, fmi2FMUstate state) { return result(set_state(c, state)); }
fmi2Status fmi2FreeFMUstate(fmi2Component c, fmi2FMUstate *state) { return result(free_state(c, state)); }

fmi2Status fmi2SerializedFMUstateSize(fmi2Component c, fmi2FMUstate state, size_t *size) {
    return result(serialized_size(c, state, size));
}

fmi2Status fmi2SerializeFMUstate(fmi2Component c, fmi2FMUstate state, fmi2Byte bytes[], size_t size) {
    return result(serialize(c, state, bytes, size));
}

fmi2Status fmi2DeSerializeFMUstate(fmi2Component c, const fmi2Byte bytes[], size_t size, fmi2FMUstate *state) {
    return result(deserialize(c, bytes, size, state));
}

fmi2Status fmi2DoStep(fmi2Component c, fmi2Real from, fmi2Real interval, fmi2Boolean no_rollback) {
    (void)no_rollback;
    return result(do_step(c, from, interval));
}

fmi2Status fmi2GetRealStatus(fmi2Component c, const fmi2StatusKind kind, fmi2Real *value) {
    return kind == fmi2LastSuccessfulTime ? result(get(c, TIME, value)) : fmi2Discard;
}

fmi2Status fmi2GetBooleanStatus(fmi2Component c, const fmi2StatusKind kind, fmi2Boolean *value) {
    if (!c || kind != fmi2Terminated) return fmi2Discard;
    *value = fmi2False;
    return fmi2OK;
}

/* The standard requires the rest to exist, whatever the FMU offers. */

#if defined __GNUC__
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

fmi2Status fmi2GetStatus(fmi2Component c, const fmi2StatusKind kind, fmi2Status *value) { return fmi2Discard; }
fmi2Status fmi2GetIntegerStatus(fmi2Component c, const fmi2StatusKind kind, fmi2Integer *value) { return fmi2Discard; }
fmi2Status fmi2GetStringStatus(fmi2Component c, const fmi2StatusKind kind, fmi2String *value) { return fmi2Discard; }
fmi2Status fmi2CancelStep(fmi2Component c) { return result(unsupported(c)); }

fmi2Status fmi2GetRealOutputDerivatives(fmi2Component c, const fmi2ValueReference references[], size_t count,
                                        const fmi2Integer orders[], fmi2Real values[]) {
    return result(unsupported(c));
}

fmi2Status fmi2GetDirectionalDerivative(fmi2Component c, const fmi2ValueReference unknowns[], size_t unknown_count,
                                        const fmi2ValueReference knowns[], size_t known_count, const fmi2Real seed[],
                                        fmi2Real sensitivity[]) {
    return result(unsupported(c));
}
