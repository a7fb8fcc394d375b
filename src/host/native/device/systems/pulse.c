// PulseAudio: connecting, and knowing its devices. They are listed again only after the server tells of a
// change.
#include "host/native/device/systems/systems.h"

#if BELL_WITH_DEVICE && BELL_ON_LINUX

#include "host/native/device/systems/pulse_session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void wake(device_session *session) {
    session->lib.pa_threaded_mainloop_signal(session->loop, 0);
}

static void note_context_state(pa_context *context, void *session) {
    (void)context;
    wake(session);
}

static void note_request_state(pa_operation *request, void *session) {
    (void)request;
    wake(session);
}

static void note_change(pa_context *context, pa_subscription_event_type_t type, uint32_t index,
                        void *session) {
    (void)context, (void)type, (void)index;
    ((device_session *)session)->is_list_current = false;
}

static void note_success(pa_context *context, int is_done, void *session) {
    (void)context;
    ((device_session *)session)->was_refused = !is_done;
}

static bool await_answer(device_session *session, pa_operation *request) {
    const pulse_library *lib = &session->lib;
    if (!request)
        return false;
    session->was_refused = false;
    lib->pa_operation_set_state_callback(request, note_request_state, session);
    while (lib->pa_operation_get_state(request) == PA_OPERATION_RUNNING)
        lib->pa_threaded_mainloop_wait(session->loop);
    const bool is_done = lib->pa_operation_get_state(request) == PA_OPERATION_DONE;
    lib->pa_operation_unref(request);
    return is_done && !session->was_refused;
}

static bool is_connected(const device_session *session) {
    return session->lib.pa_context_get_state(session->context) == PA_CONTEXT_READY;
}

static bool has_timed_out(const device_session *session) {
    return session->lib.pa_context_errno(session->context) == PA_ERR_TIMEOUT;
}

// A server with no devices has no default.
static void note_server(pa_context *context, const pa_server_info *server, void *user) {
    (void)context;
    device_session *session = user;
    session->was_refused = !server;
    if (!server)
        return;
    const char *id =
        session->kind == BELL_DEVICE_INPUT ? server->default_source_name : server->default_sink_name;
    snprintf(session->default_id, sizeof session->default_id, "%s", id ? id : "");
}

// libpulse gives a request up after 30 s. A frozen server still holds its devices, so it is asked again.
bool bell_pulse_await_server(device_session *session) {
    while (!await_answer(session,
                         session->lib.pa_context_get_server_info(session->context, note_server, session)))
        if (!is_connected(session) || !has_timed_out(session))
            return false;
    return true;
}

static void add_device(device_session *session, const char *id, const char *name, uint32_t rate,
                       const pa_channel_map *map, bool is_unplugged) {
    const bell_allocator system = bell_allocator_or_default(NULL);
    pulse_device device = {{.size = sizeof device.info, .sample_rate = rate, .channel_count = map->channels},
                           *map,
                           is_unplugged};
    if (bell_device_set_names(&device.info, id, name) &&
        BELL_RESERVE(&system, session->devices, session->devices.count + 1))
        session->devices.items[session->devices.count++] = device;
}

static void note_sink(pa_context *context, const pa_sink_info *sink, int end, void *session) {
    (void)context;
    ((device_session *)session)->was_refused = end < 0;
    if (sink)
        add_device(session, sink->name, sink->description, sink->sample_spec.rate, &sink->channel_map,
                   sink->active_port && sink->active_port->available == PA_PORT_AVAILABLE_NO);
}

// Each output's monitor is offered as an input, and one is the default if there is no microphone.
static void note_source(pa_context *context, const pa_source_info *source, int end, void *session) {
    (void)context;
    ((device_session *)session)->was_refused = end < 0;
    if (source && source->monitor_of_sink == PA_INVALID_INDEX)
        add_device(session, source->name, source->description, source->sample_spec.rate, &source->channel_map,
                   source->active_port && source->active_port->available == PA_PORT_AVAILABLE_NO);
}

static bool ask_for_devices(device_session *session) {
    const pulse_library *lib = &session->lib;
    return await_answer(session,
                        session->kind == BELL_DEVICE_INPUT
                            ? lib->pa_context_get_source_info_list(session->context, note_source, session)
                            : lib->pa_context_get_sink_info_list(session->context, note_sink, session));
}

// A change between the two requests marks the list as old, so the next look mends it.
static void refresh(device_session *session, bell_device_kind kind) {
    if (session->is_list_current && session->kind == kind && is_connected(session))
        return;
    session->kind = kind;
    session->is_list_current = true;
    session->devices.count = 0;
    if (!ask_for_devices(session) || !bell_pulse_await_server(session)) {
        session->devices.count = 0;
        session->is_list_current = false;
    }
    for (uint32_t i = 0; i < session->devices.count; i++) {
        bell_device_info *info = &session->devices.items[i].info;
        info->is_default = strcmp(info->id, session->default_id) == 0;
    }
}

const pulse_device *bell_pulse_find(device_session *session, bell_device_kind kind, const char *id) {
    refresh(session, kind);
    for (uint32_t i = 0; i < session->devices.count; i++) {
        const pulse_device *device = &session->devices.items[i];
        if (id ? strcmp(device->info.id, id) == 0 : device->info.is_default)
            return device;
    }
    return NULL;
}

// Only a refresh changes the list, so it can be read without holding up the audio thread.
static void list(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user) {
    session->lib.pa_threaded_mainloop_lock(session->loop);
    refresh(session, kind);
    session->lib.pa_threaded_mainloop_unlock(session->loop);
    for (uint32_t i = 0; i < session->devices.count; i++) {
        const pulse_device *device = &session->devices.items[i];
        if (!device->is_unplugged || device->info.is_default)
            visit(&device->info, user);
    }
}

static void disconnect(device_session *session) {
    const pulse_library *lib = &session->lib;
    if (session->context) {
        lib->pa_threaded_mainloop_lock(session->loop);
        bell_pulse_end_stream(session);
        lib->pa_context_disconnect(session->context);
        lib->pa_context_unref(session->context);
        lib->pa_threaded_mainloop_unlock(session->loop);
    }
    if (session->loop) {
        lib->pa_threaded_mainloop_stop(session->loop);
        lib->pa_threaded_mainloop_free(session->loop);
    }
    const bell_allocator system = bell_allocator_or_default(NULL);
    bell_free(&system, session->devices.items);
    bell_converter_close(session->converter);
    free(session);
}

// Unless it is told the server, libpulse looks in a folder, and prints if that is missing or another user's,
// as it is in a container or under sudo.
bool bell_pulse_would_complain(const device_history *history) {
    if (!history->is_retry || getenv("PULSE_SERVER") || getenv("PULSE_RUNTIME_PATH"))
        return false;
    const char *folder = getenv("XDG_RUNTIME_DIR");
    folder = folder ? folder : getenv("HOME");
    struct stat status;
    return folder && (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != getuid() ||
                      access(folder, W_OK) != 0);
}

static bell_result reach_server(device_session *session, const char *server, device_history *history,
                                bell_error *error) {
    const pulse_library *lib = &session->lib;
    pa_context *context = session->context;
    lib->pa_context_set_state_callback(context, note_context_state, session);
    lib->pa_context_set_subscribe_callback(context, note_change, session);
    // A server that would not start once would say so each time.
    const pa_context_flags_t flags = history->is_retry ? PA_CONTEXT_NOAUTOSPAWN : PA_CONTEXT_NOFLAGS;
    if (lib->pa_context_connect(context, server, flags, NULL) == 0)
        while (PA_CONTEXT_IS_GOOD(lib->pa_context_get_state(context)) && !is_connected(session))
            lib->pa_threaded_mainloop_wait(session->loop);
    const pa_subscription_mask_t changes =
        PA_SUBSCRIPTION_MASK_SINK | PA_SUBSCRIPTION_MASK_SOURCE | PA_SUBSCRIPTION_MASK_SERVER;
    if (!is_connected(session) ||
        !await_answer(session, lib->pa_context_subscribe(context, changes, note_success, session)))
        return has_timed_out(session) ? bell_fail_unanswered(error) : BELL_ERROR_NOT_FOUND;
    const char *address = lib->pa_context_get_server(context);
    snprintf(history->server, sizeof history->server, "%s", address ? address : "");
    return BELL_OK;
}

static bell_result open_session(device_session *session, device_history *history, bell_error *error) {
    const pulse_library *lib = &session->lib;
    const char *server = bell_pulse_would_complain(history) ? history->server : NULL;
    if ((server && !server[0]) ||
        !bell_library_load("libpulse.so.0", PULSE_FUNCTIONS(LIBRARY_NAME), &session->lib))
        return BELL_ERROR_NOT_FOUND;
    session->loop = lib->pa_threaded_mainloop_new();
    if (!session->loop)
        return BELL_FAIL_MEMORY(error, "PulseAudio's loop");
    session->context =
        lib->pa_context_new(lib->pa_threaded_mainloop_get_api(session->loop), DEVICE_CLIENT_NAME);
    if (!session->context)
        return bell_fail_forked(error, "PulseAudio");
    if (lib->pa_threaded_mainloop_start(session->loop) != 0)
        return BELL_FAIL_MEMORY(error, "PulseAudio's thread");
    lib->pa_threaded_mainloop_lock(session->loop);
    const bell_result result = reach_server(session, server, history, error);
    lib->pa_threaded_mainloop_unlock(session->loop);
    return result;
}

static bell_result connect_session(const device_backend *backend, device_history *history,
                                   device_session **session, bell_error *error) {
    (void)backend;
    *session = calloc(1, sizeof **session);
    if (!*session)
        return BELL_FAIL_MEMORY(error, "the sound device");
    const bell_result result = open_session(*session, history, error);
    if (result != BELL_OK)
        disconnect(*session);
    return result;
}

const device_backend bell_pulse_backend = {
    connect_session, list, bell_pulse_start, bell_pulse_measure_latency, disconnect, NULL};

#endif
