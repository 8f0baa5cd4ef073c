/* An FMU of both versions for the importer's tests. y is the integral of the input u.
   At t = 1 it does what the parameter "fault" asks for. It logs each call that ends it,
   and refuses calls that the standard forbids. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { OK, WARNING, DISCARD, ERROR, FATAL };
enum { TERMINATE = 5, EARLY, STUCK, NOT_A_NUMBER, FIXED, GRUMBLE };
enum { U, Y, FAULT, STEPS };

typedef void Log2(void *, const char *, int, const char *, const char *, ...);
typedef void Log3(void *, int, const char *, const char *);
typedef struct { Log2 *log; void *(*calloc)(size_t, size_t); void (*free)(void *); void *finished, *environment; } Callbacks;
typedef struct { const Callbacks *callbacks; Log3 *log; void *environment; double v[4], t, h; bool stepping, dirty, terminated; } Mock;

static int say(Mock *m, int status, const char *text) {
    if (m->log) m->log(m->environment, status, "", text);
    else m->callbacks->log(m->callbacks->environment, "mock", status, "", "%s", text);
    return status;
}

static int set(Mock *m, const uint32_t *references, size_t n, const double *values) {
    while (n--) m->v[references[n]] = values[n];
    m->dirty = m->stepping;
    return OK;
}

static int get(Mock *m, const uint32_t *references, size_t n, double *values) {
    if (m->dirty) return say(m, ERROR, "get after set");
    while (n--) values[n] = m->v[references[n]];
    return OK;
}

static int step(Mock *m, double t, double h) {
    int fault = (int)m->v[FAULT];
    if (!m->stepping || m->terminated || !(h > 0) || fabs(t - m->t) > 1e-12) return say(m, ERROR, "bad step");
    if (fault == FIXED && m->h && h != m->h) return say(m, ERROR, "the step varies");
    if (fault == GRUMBLE && t == 0) say(m, ERROR, "no\nconvergence\033");
    if (fault == GRUMBLE && t + h > 1) return ERROR;
    m->dirty = false, m->h = h, m->v[STEPS]++;
    if (fault == EARLY) h = fmin(h, 0.25);
    if (fault == STUCK) h = 0;
    if (fault == TERMINATE && t + h >= 1) h = 1 - t, m->terminated = true;
    if (t + h > 1 && fault >= DISCARD && fault <= FATAL) return say(m, fault, "too hot");
    m->t = t + h, m->v[Y] += m->v[U] * h;
    if (m->t > 1 && fault == NOT_A_NUMBER) m->v[Y] = NAN;
    return m->t > 1 && fault == WARNING ? say(m, WARNING, "warm") : OK;
}

void *fmi2Instantiate(const char *name, int type, const char *guid, const char *uri, const Callbacks *c, int visible, int logging) {
    Mock *m;
    if (guid[0] != 'g') return c->log(c->environment, name, ERROR, "", "wrong guid"), NULL;
    if (logging) c->log(c->environment, name, OK, "", "%d %g %s %.2f %lu%% %s", -3, 0.5, "text", 2.0, 1UL << 40, uri);
    m = c->calloc(1, sizeof *m), m->callbacks = c;
    return m;
}
int fmi2SetupExperiment(Mock *m, int a, double b, double start, int c, double d) { return m->t = start, OK; }
int fmi2EnterInitializationMode(Mock *m) { return OK; }
int fmi2ExitInitializationMode(Mock *m) { return m->stepping = true, OK; }
int fmi2SetReal(Mock *m, const uint32_t *r, size_t n, const double *v) { return set(m, r, n, v); }
int fmi2GetReal(Mock *m, const uint32_t *r, size_t n, double *v) { return get(m, r, n, v); }
int fmi2DoStep(Mock *m, double t, double h, int final) {
    int status = step(m, t, h);
    return status == OK && m->terminated ? DISCARD : status;
}
int fmi2GetBooleanStatus(Mock *m, int kind, int *value) { return *value = m->terminated, kind == 3 ? OK : ERROR; }
int fmi2GetRealStatus(Mock *m, int kind, double *value) { return *value = m->t, kind == 2 ? OK : ERROR; }
int fmi2Terminate(Mock *m) { return say(m, OK, "terminate"); }
void fmi2FreeInstance(Mock *m) { say(m, OK, "free"), m->callbacks->free(m); }

void *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *path, bool visible, bool logging, bool events,
                                  bool early, void *variables, size_t n, void *environment, Log3 *log, void *update) {
    Mock *m;
    if (token[0] != 'g') return log(environment, ERROR, "", "wrong guid"), NULL;
    if (logging) log(environment, OK, "", path);
    m = calloc(1, sizeof *m), m->log = log, m->environment = environment;
    return m;
}
int fmi3EnterInitializationMode(Mock *m, bool a, double b, double start, bool c, double d) { return m->t = start, OK; }
int fmi3ExitInitializationMode(Mock *m) { return m->stepping = true, OK; }
int fmi3SetFloat64(Mock *m, const uint32_t *r, size_t n, const double *v, size_t count) { return n == count ? set(m, r, n, v) : ERROR; }
int fmi3GetFloat64(Mock *m, const uint32_t *r, size_t n, double *v, size_t count) { return n == count ? get(m, r, n, v) : ERROR; }
int fmi3DoStep(Mock *m, double t, double h, bool final, bool *event, bool *terminate, bool *early, double *reached) {
    int status = step(m, t, h);
    *event = false, *terminate = m->terminated, *early = m->t < t + h, *reached = m->t;
    return status;
}
int fmi3Terminate(Mock *m) { return say(m, OK, "terminate"); }
void fmi3FreeInstance(Mock *m) { say(m, OK, "free"), free(m); }
