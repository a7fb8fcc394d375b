// The machine's sound devices, through cubeb.
#include "host/native/device/backend.h"

#include "base/error.h"

#if BELL_WITH_DEVICE

#include "base/maths.h"

#include <cubeb/cubeb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LATENCY_FRAMES = 96000
};

// On PulseAudio a context lists devices on the thread that plays, so listing has a context of its own.
struct device_session {
    cubeb *lister, *player;
    cubeb_stream *stream;
    device_gate *gate;
    char pinned_id[sizeof(bell_device_info){0}.id]; ///< Of an input that PulseAudio must not replace, or
                                                    ///< empty.
};

static bell_result open_context(cubeb **context, const char *system, bell_error *error) {
    if (cubeb_init(context, "Bellcote", system) == CUBEB_OK)
        return BELL_OK;
    *context = NULL;
    return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "no sound system was found");
}

static bell_result connect_session(const device_backend *backend, device_session **session,
                                   bell_error *error) {
    (void)backend;
    cubeb *lister;
    BELL_TRY(open_context(&lister, NULL, error));
    *session = calloc(1, sizeof **session);
    if (!*session) {
        cubeb_destroy(lister);
        return BELL_FAIL_MEMORY(error, "the sound device");
    }
    (*session)->lister = lister;
    return BELL_OK;
}

static int enumerate(cubeb *context, bell_device_kind kind, cubeb_device_collection *devices) {
    return cubeb_enumerate_devices(
        context, kind == BELL_DEVICE_INPUT ? CUBEB_DEVICE_TYPE_INPUT : CUBEB_DEVICE_TYPE_OUTPUT, devices);
}

// PulseAudio offers each output's monitor as an input, and makes one the default if there is no microphone.
static bool is_monitor(const cubeb_device_info *device) {
    const char *ending = strrchr(device->device_id, '.');
    return device->type == CUBEB_DEVICE_TYPE_INPUT && ending && strcmp(ending, ".monitor") == 0;
}

static bool is_usable(const cubeb_device_info *device) {
    return device->device_id && strlen(device->device_id) < sizeof(bell_device_info){0}.id &&
           (device->state == CUBEB_DEVICE_STATE_ENABLED || device->preferred) && !is_monitor(device);
}

static bell_device_info describe(const cubeb_device_info *device) {
    bell_device_info info = {.size = sizeof info,
                             .is_default = (device->preferred & CUBEB_DEVICE_PREF_MULTIMEDIA) != 0,
                             .sample_rate = device->default_rate,
                             .channel_count = device->max_channels};
    snprintf(info.id, sizeof info.id, "%s", device->device_id);
    const char *name = device->friendly_name ? device->friendly_name : device->device_id;
    size_t length = strnlen(name, sizeof info.name - 1);
    // A long name is cut between two UTF-8 characters.
    while (length && (name[length] & 0xC0) == 0x80)
        length--;
    memcpy(info.name, name, length);
    return info;
}

static void list(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user) {
    cubeb_device_collection devices;
    if (enumerate(session->lister, kind, &devices) != CUBEB_OK) {
        // ALSA cannot describe a device that is in use, and some systems list none, yet their default works.
        visit(&(bell_device_info){sizeof(bell_device_info), true, 0, 0, "default", "Default"}, user);
        return;
    }
    for (size_t i = 0; i < devices.count; i++) {
        if (!is_usable(&devices.device[i]))
            continue;
        const bell_device_info info = describe(&devices.device[i]);
        visit(&info, user);
    }
    cubeb_device_collection_destroy(session->lister, &devices);
}

// PulseAudio moves a stream whose device vanishes, and cubeb has no flag against it and no notice of it. The
// client library knows before the first moved sample, on the thread that records, and answers from memory.
static bool has_been_moved(const device_session *session, cubeb_stream *stream) {
    cubeb_device *device;
    if (!session->pinned_id[0] || cubeb_stream_get_current_device(stream, &device) != CUBEB_OK)
        return false;
    const bool is_other = device->input_name && strcmp(device->input_name, session->pinned_id) != 0;
    cubeb_stream_device_destroy(stream, device);
    return is_other;
}

// Giving fewer frames than were asked for tells cubeb to play out what it has and stop.
static long exchange(cubeb_stream *stream, void *user, const void *input, void *output, long frame_count) {
    const device_session *session = user;
    if (output)
        return bell_gate_play(session->gate, output, (uint32_t)frame_count);
    if (has_been_moved(session, stream))
        session->gate->has_ended = true;
    else if (input)
        bell_gate_hear(session->gate, input, (uint32_t)frame_count);
    return frame_count;
}

static void note_state(cubeb_stream *stream, void *session, cubeb_state state) {
    (void)stream;
    if (state == CUBEB_STATE_DRAINED || state == CUBEB_STATE_ERROR)
        ((device_session *)session)->gate->has_ended = true;
}

static bool open_stream(device_session *session, cubeb_devid device, uint32_t latency_frames,
                        device_gate *gate) {
    static const cubeb_channel_layout layouts[] = {[1] = CUBEB_LAYOUT_MONO,
                                                   [2] = CUBEB_LAYOUT_STEREO,
                                                   [4] = CUBEB_LAYOUT_QUAD,
                                                   [6] = CUBEB_LAYOUT_3F2_LFE,
                                                   [8] = CUBEB_LAYOUT_3F4_LFE};
    const device_client *client = &gate->client;
    cubeb_stream_params format = {CUBEB_SAMPLE_FLOAT32NE, client->rate, client->channel_count,
                                  layouts[client->channel_count], CUBEB_STREAM_PREF_NONE};
    const bool is_input = client->kind == BELL_DEVICE_INPUT;
    if (is_input && device)
        format.prefs = CUBEB_STREAM_PREF_DISABLE_DEVICE_SWITCHING;
    cubeb_stream *stream;
    if (cubeb_stream_init(session->player, &stream, is_input ? "Microphone" : "Game",
                          is_input ? device : NULL, is_input ? &format : NULL, is_input ? NULL : device,
                          is_input ? NULL : &format, bell_min32(latency_frames, MAX_LATENCY_FRAMES), exchange,
                          note_state, session) != CUBEB_OK)
        return false;
    session->stream = stream;
    return true;
}

// A cubeb_devid belongs to the context that listed it.
static bool open_stream_by_id(device_session *session, const char *id, uint32_t latency_frames,
                              device_gate *gate) {
    cubeb_device_collection devices;
    // The default may stand in for an output, but never for a microphone.
    if (enumerate(session->player, gate->client.kind, &devices) != CUBEB_OK)
        return (gate->client.kind == BELL_DEVICE_OUTPUT || strcmp(id, "default") == 0) &&
               open_stream(session, NULL, latency_frames, gate);
    for (size_t i = 0; i < devices.count && !session->stream; i++)
        if (is_usable(&devices.device[i]) && strcmp(devices.device[i].device_id, id) == 0)
            open_stream(session, devices.device[i].devid, latency_frames, gate);
    cubeb_device_collection_destroy(session->player, &devices);
    return session->stream != NULL;
}

static bell_result start(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error) {
    const char *system = cubeb_get_backend_id(session->lister), *noun = bell_device_noun(gate->client.kind);
    BELL_TRY(open_context(&session->player, system, error));
    session->gate = gate;
    if (id && gate->client.kind == BELL_DEVICE_INPUT && strcmp(system, "pulse") == 0)
        snprintf(session->pinned_id, sizeof session->pinned_id, "%s", id);
    if (!(id ? open_stream_by_id(session, id, latency_frames, gate)
             : open_stream(session, NULL, latency_frames, gate)))
        return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "no %s would open through %s", noun, system);
    if (cubeb_stream_start(session->stream) != CUBEB_OK)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "the %s would not start", noun);
    return BELL_OK;
}

static uint32_t measure_latency(device_session *session) {
    uint32_t frame_count;
    return cubeb_stream_get_latency(session->stream, &frame_count) == CUBEB_OK ? frame_count : 0;
}

static void disconnect(device_session *session) {
    if (session->stream) {
        cubeb_stream_stop(session->stream);
        cubeb_stream_destroy(session->stream);
    }
    if (session->player)
        cubeb_destroy(session->player);
    cubeb_destroy(session->lister);
    free(session);
}

const device_backend *bell_system_backend(void) {
    static const device_backend backend = {connect_session, list, start, measure_latency, disconnect};
    return &backend;
}

#else

static bell_result refuse(const device_backend *backend, device_session **session, bell_error *error) {
    (void)backend, (void)session;
    return BELL_FAIL(error, BELL_ERROR_UNSUPPORTED,
                     "Build with cubeb (BELL_WITH_DEVICE), or call bell_render yourself.",
                     "this build cannot use sound devices");
}

const device_backend *bell_system_backend(void) {
    static const device_backend backend = {.connect = refuse};
    return &backend;
}

#endif
