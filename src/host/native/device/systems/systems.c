// Connects to the first sound system that is there, and passes every call on to it.
#include "host/native/device/systems/systems.h"

#include "host/os/thread.h"

#include <stdlib.h>

#if BELL_WITH_DEVICE

// Between two looks for a better system.
#define LOOK_SECONDS 1.0

struct device_session {
    const device_backend *backend;
    device_session *inner;
    double look_time;
};

// It tries those that come before `end`, or with NULL all.
static bell_result connect_first(device_session *session, const device_backend *end, device_history *history,
                                 bell_error *error) {
    static const device_backend *const backends[] = {
#if BELL_ON_LINUX
        &bell_pulse_backend,
        &bell_jack_backend,
#endif
        &bell_cubeb_backend,
        NULL
    };
    for (const device_backend *const *next = backends; *next && *next != end; next++) {
        session->backend = *next;
        const bell_result result = session->backend->connect(*next, history, &session->inner, error);
        if (result != BELL_ERROR_NOT_FOUND)
            return result;
    }
    return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "no sound system was found");
}

static bell_result connect_session(const device_backend *backend, device_history *history,
                                   device_session **session, bell_error *error) {
    (void)backend;
    device_session *made = malloc(sizeof *made);
    if (!made)
        return BELL_FAIL_MEMORY(error, "the sound device");
    const bell_result result = connect_first(made, NULL, history, error);
    made->look_time = bell_monotonic_seconds();
    if (result == BELL_OK)
        *session = made;
    else
        free(made);
    return result;
}

static void list(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user) {
    session->backend->list(session->inner, kind, visit, user);
}

static bell_result start(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error) {
    return session->backend->start(session->inner, id, latency_frames, gate, error);
}

static uint32_t measure_latency(device_session *session) {
    return session->backend->latency_frames(session->inner);
}

static void disconnect(device_session *session) {
    session->backend->disconnect(session->inner);
    free(session);
}

static void note_device(const bell_device_info *device, void *is_found) {
    (void)device;
    *(bool *)is_found = true;
}

// cubeb comes last, so it is never asked.
static bool has_better_system(device_session *session, const device_history *history, bell_device_kind kind) {
    if (bell_monotonic_seconds() - session->look_time < LOOK_SECONDS)
        return false;
    device_history quiet = *history;
    quiet.is_retry = true;
    device_session better;
    bool is_found = false;
    if (connect_first(&better, session->backend, &quiet, NULL) == BELL_OK) {
        list(&better, kind, note_device, &is_found);
        better.backend->disconnect(better.inner);
    }
    session->look_time = bell_monotonic_seconds();
    return is_found;
}

const device_backend *bell_system_backend(void) {
    static const device_backend backend = {connect_session, list,       start,
                                           measure_latency, disconnect, has_better_system};
    return &backend;
}

#else

static bell_result refuse(const device_backend *backend, device_history *history, device_session **session,
                          bell_error *error) {
    (void)backend, (void)history, (void)session;
    return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED,
                     "Build with cubeb (BELL_WITH_DEVICE), or call bell_render yourself.",
                     "this build cannot use sound devices");
}

const device_backend *bell_system_backend(void) {
    static const device_backend backend = {.connect = refuse};
    return &backend;
}

#endif
