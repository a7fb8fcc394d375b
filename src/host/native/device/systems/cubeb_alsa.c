// ALSA's default device, through cubeb.
#include "host/native/device/systems/cubeb_stream.h"

#if BELL_WITH_DEVICE && BELL_ON_LINUX

#include "host/native/device/systems/alsa.h"

#include <stdlib.h>

struct device_session {
    cubeb_link link;
    bool may_look;           ///< For ALSA's default.
    bell_device_info device; ///< That, as it was before the stream opened.
};

// With no card, ALSA's default can only be a plug-in, which may well be PulseAudio's and complain as it does.
static bell_result connect_session(const device_backend *backend, device_history *history,
                                   device_session **session, bell_error *error) {
    (void)backend;
    *session = calloc(1, sizeof **session);
    if (!*session)
        return BELL_FAIL_MEMORY(error, "the sound device");
    (*session)->may_look = !bell_pulse_would_complain(history) || bell_alsa_has_card();
    return BELL_OK;
}

// A device that plays cannot always be opened again, and its stream fails if it is unplugged.
static void list(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user) {
    if (session->link.stream || (session->may_look && bell_alsa_describe(kind, &session->device)))
        visit(&session->device, user);
}

// cubeb tries its other back ends only if the named one fails, as ALSA's does not once its library has
// loaded.
static bell_result start(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error) {
    (void)id;
    cubeb_target target = {.latency_frames = latency_frames};
    BELL_TRY(bell_alsa_choose_format(&gate->client, &target.format, &target.latency_frames, error));
    if (!bell_cubeb_connect(&session->link, "alsa"))
        return bell_fail_unopened(error, gate->client.kind, "ALSA");
    return bell_cubeb_start(&session->link, &target, gate, error);
}

static uint32_t measure_latency(device_session *session) {
    return bell_cubeb_latency(&session->link);
}

static void disconnect(device_session *session) {
    bell_cubeb_disconnect(&session->link);
    free(session);
}

const device_backend bell_cubeb_backend = {connect_session, list, start, measure_latency, disconnect, NULL};

#endif
