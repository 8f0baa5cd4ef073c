/* What both versions of the interface do. Functions return 0 after logging an error.
 * The including file defines logger and log_error. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "@HEADER@"

#define TOKEN "@TOKEN@"

/* The value references. */
enum { TIME, FIRST_INPUT, FIRST_OUTPUT = FIRST_INPUT + @^INPUTS, FIRST_PARAMETER = FIRST_OUTPUT + @^OUTPUTS };

enum { INSTANTIATED, INITIALIZING, STEPPING, TERMINATED };

/* All that changes. Its first bytes name the model and the layout of the rest. */
typedef struct {
    char token[sizeof TOKEN];
    @_sim sim;
    int phase;
    double start; /* the importer's time at the model's t = 0 */
    double rates[@^INPUTS + 1], accelerations[@^INPUTS + 1];
    /* Parameters wait until they are needed, and then change together. */
    char waiting[@^PARAMETERS + 1];
    double parameters[@^PARAMETERS + 1];
} snapshot;

typedef struct {
    snapshot now;
    logger to;
    char name[];
} instance;

static int fail(const instance *in, const char *message) {
    if (in) log_error(&in->to, in->name, message);
    return 0;
}

static int check(instance *in, @_status status) { return status == @^OK || fail(in, @_message(&in->now.sim, status)); }
static int unsupported(const instance *in) { return fail(in, "this FMU does not offer the function"); }
static int none(const instance *in, size_t count) { return in && (count == 0 || fail(in, "every variable is a 64-bit real")); }

static int reset(instance *in) {
    if (!in) return 0;
    memset(&in->now, 0, sizeof in->now);
    memcpy(in->now.token, TOKEN, sizeof TOKEN);
    return check(in, @_init(&in->now.sim));
}

static instance *instantiate(const logger *to, const char *name, const char *token, int plain_cosimulation) {
    const char *refusal = !name || !*name                ? "the instance needs a name"
                          : !token || strcmp(token, TOKEN) ? "the binary does not belong to this model description"
                          : !plain_cosimulation            ? "this FMU offers only Co-Simulation without event mode"
                                                           : NULL;
    instance *in = refusal ? NULL : malloc(sizeof *in + strlen(name) + 1);
    if (!in) {
        log_error(to, name ? name : "", refusal ? refusal : "out of memory");
        return NULL;
    }
    in->to = *to;
    strcpy(in->name, name);
    if (reset(in)) return in;
    free(in);
    return NULL;
}

static int during(const instance *in, int phase) {
    return in && (in->now.phase == phase || fail(in, "the standard does not allow this call now"));
}

static int move(instance *in, int from, int to) {
    if (!during(in, from)) return 0;
    in->now.phase = to;
    return 1;
}

static int set_start(instance *in, double start) {
    if (!during(in, INSTANTIATED)) return 0;
    if (!isfinite(start)) return fail(in, "the start time is not finite");
    in->now.start = start;
    return 1;
}

static int apply_parameters(instance *in) {
    int indices[@^PARAMETERS + 1], count = 0;
    double values[@^PARAMETERS + 1];
    for (int i = 0; i < @^PARAMETERS; i++) {
        if (in->now.waiting[i]) indices[count] = i, values[count++] = in->now.parameters[i];
        in->now.waiting[i] = 0;
    }
    return count == 0 || check(in, @_set_parameters(&in->now.sim, count, indices, values));
}

static int begin(instance *in) {
    return during(in, INITIALIZING) && apply_parameters(in) && check(in, @_refresh(&in->now.sim)) && move(in, INITIALIZING, STEPPING);
}

static int known(const instance *in, unsigned long reference) {
    return in && (reference < FIRST_PARAMETER + @^PARAMETERS || fail(in, "unknown value reference"));
}

static int get(instance *in, unsigned long reference, double *value) {
    if (!known(in, reference)) return 0;
    snapshot *const now = &in->now;
    const int r = (int)reference;
    if (r == TIME) {
        *value = now->start + @_time(&now->sim);
    } else if (r < FIRST_OUTPUT) {
        *value = @_input(&now->sim, r - FIRST_INPUT);
    } else if (r < FIRST_PARAMETER) {
        return apply_parameters(in) && check(in, @_output(&now->sim, r - FIRST_OUTPUT, value));
    } else {
        *value = now->waiting[r - FIRST_PARAMETER] ? now->parameters[r - FIRST_PARAMETER] : @_parameter(&now->sim, r - FIRST_PARAMETER);
    }
    return 1;
}

/* Sets a value, or an input's derivative of the given order. A new value has no derivatives. */
static int set(instance *in, unsigned long reference, int order, double value) {
    if (!known(in, reference)) return 0;
    snapshot *const now = &in->now;
    const int r = (int)reference, input = r - FIRST_INPUT;
    if (!isfinite(value)) return fail(in, "the value is not finite");
    if (r >= FIRST_PARAMETER && order == 0) {
        now->parameters[r - FIRST_PARAMETER] = value;
        now->waiting[r - FIRST_PARAMETER] = value != @_parameter(&now->sim, r - FIRST_PARAMETER);
        return 1;
    }
    if (r == TIME || r >= FIRST_OUTPUT) return fail(in, "only inputs and parameters can be set, and only inputs have derivatives");
    if (order == 0) now->rates[input] = now->accelerations[input] = 0;
    if (order == 1) now->rates[input] = value;
    if (order == 2) now->accelerations[input] = value;
    if (order != 0) value = @_input(&now->sim, input);
    return check(in, @_set_input(&now->sim, input, value, now->rates[input], now->accelerations[input]));
}

static int do_step(instance *in, double from, double interval) {
    if (!during(in, STEPPING)) return 0;
    @_sim *const sim = &in->now.sim;
    const double time = @_time(sim), target = from - in->now.start + interval;
    if (!(interval > 0)) return fail(in, "a communication step must be positive");
    if (!(fabs(from - in->now.start - time) <= 1e-5 * @_step_size(sim) + 1e-10 * fabs(from)))
        return fail(in, "a communication step must begin where the last one ended");
    return apply_parameters(in) && check(in, @_step_to(sim, target > time ? target : time));
}

static int given(const instance *in, const void *pointer) { return in && (pointer || fail(in, "a pointer is null")); }

/* Copies a snapshot into a state, which is made first if there is none. */
static int keep(const instance *in, const void *source, void **state) {
    if (!given(in, state)) return 0;
    if (!*state && !(*state = malloc(sizeof(snapshot)))) return fail(in, "out of memory");
    memcpy(*state, source, sizeof(snapshot));
    return 1;
}

static int get_state(const instance *in, void **state) { return in && keep(in, &in->now, state); }

static int set_state(instance *in, const void *state) {
    if (!given(in, state)) return 0;
    memcpy(&in->now, state, sizeof in->now);
    return 1;
}

static int free_state(const instance *in, void **state) {
    if (state) free(*state), *state = NULL;
    return in != NULL;
}

static int serialized_size(const instance *in, const void *state, size_t *size) {
    if (!given(in, state) || !given(in, size)) return 0;
    *size = sizeof(snapshot);
    return 1;
}

static int serialize(const instance *in, const void *state, void *bytes, size_t size) {
    if (!given(in, state) || !given(in, bytes)) return 0;
    if (size < sizeof(snapshot)) return fail(in, "the buffer is too small for the state");
    memcpy(bytes, state, sizeof(snapshot));
    return 1;
}

static int deserialize(const instance *in, const void *bytes, size_t size, void **state) {
    if (!given(in, bytes) || !given(in, state)) return 0;
    if (size != sizeof(snapshot) || memcmp(bytes, TOKEN, sizeof TOKEN)) return fail(in, "the bytes are not a state of this FMU");
    *state = NULL;
    return keep(in, bytes, state);
}
