// Sound systems through cubeb: ALSA on Linux, and elsewhere the one that cubeb chooses.
#include "host/native/device/systems/systems.h"

#if BELL_WITH_DEVICE

#include "base/maths.h"
#include "host/native/device/systems/alsa.h"

#include <cubeb/cubeb.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <objbase.h>
#endif

enum {
    MAX_LATENCY_FRAMES = 96000
};

struct device_session {
    cubeb *context;
    cubeb_stream *stream;
    device_gate *gate;
    device_converter *converter;
    uint32_t rate;
    bool may_look;           ///< For ALSA's default.
    bell_device_info device; ///< That, as it was before the stream opened.
};

static long exchange(cubeb_stream *stream, void *user, const void *input, void *output, long frame_count) {
    (void)stream;
    const device_session *session = user;
    if (output)
        bell_converter_play(session->converter, output, (uint32_t)frame_count);
    else if (input)
        bell_converter_hear(session->converter, input, (uint32_t)frame_count);
    return frame_count;
}

static void note_state(cubeb_stream *stream, void *session, cubeb_state state) {
    (void)stream;
    if (state == CUBEB_STATE_DRAINED || state == CUBEB_STATE_ERROR)
        ((device_session *)session)->gate->has_ended = true;
}

static bell_result start_stream(device_session *session, cubeb_devid device, const device_format *format,
                                cubeb_channel_layout layout, uint32_t latency_frames, bell_error *error) {
    const device_client *client = &session->gate->client;
    BELL_TRY(bell_converter_open(session->gate, format, &session->converter, error));
    session->rate = format->rate;
    const bool is_input = client->kind == BELL_DEVICE_INPUT;
    cubeb_stream_params params = {.format = CUBEB_SAMPLE_FLOAT32NE,
                                  .rate = format->rate,
                                  .channels = format->channel_count,
                                  .layout = layout,
                                  .prefs = is_input && device ? CUBEB_STREAM_PREF_DISABLE_DEVICE_SWITCHING
                                                              : CUBEB_STREAM_PREF_NONE};
    latency_frames =
        bell_min32(bell_frames_at(latency_frames, client->rate, format->rate), MAX_LATENCY_FRAMES);
    cubeb_stream *stream;
    if (cubeb_stream_init(session->context, &stream, bell_stream_name(client->kind), is_input ? device : NULL,
                          is_input ? &params : NULL, is_input ? NULL : device, is_input ? NULL : &params,
                          latency_frames, exchange, note_state, session) != CUBEB_OK)
        return bell_fail_unopened(error, client->kind, cubeb_get_backend_id(session->context));
    session->stream = stream;
    if (cubeb_stream_start(stream) != CUBEB_OK)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "the %s would not start",
                         bell_device_noun(client->kind));
    return BELL_OK;
}

static bool open_context(device_session *session, const char *system) {
    cubeb *context;
    session->context = cubeb_init(&context, DEVICE_CLIENT_NAME, system) == CUBEB_OK ? context : NULL;
    return session->context != NULL;
}

#if BELL_ON_LINUX

// With no card, ALSA's default can only be a plug-in, which may well be PulseAudio's and complain as it does.
static bool find_system(device_session *session, const device_history *history) {
    session->may_look = !bell_pulse_would_complain(history) || bell_alsa_has_card();
    return true;
}

// A device that plays cannot always be opened again, and its stream fails if it is unplugged.
static void list(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user) {
    if (session->stream || (session->may_look && bell_alsa_describe(kind, &session->device)))
        visit(&session->device, user);
}

// cubeb tries its other back ends only if the named one fails, as ALSA's does not once its library has
// loaded.
static bell_result start(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error) {
    (void)id;
    session->gate = gate;
    device_format format;
    if (!bell_alsa_choose_format(&gate->client, &format) || !open_context(session, "alsa"))
        return bell_fail_unopened(error, gate->client.kind, "ALSA");
    return start_stream(session, NULL, &format, CUBEB_LAYOUT_UNDEFINED, latency_frames, error);
}

#else

static bool find_system(device_session *session, const device_history *history) {
    (void)history;
    return open_context(session, NULL);
}

static int enumerate(const device_session *session, bell_device_kind kind, cubeb_device_collection *devices) {
    return cubeb_enumerate_devices(
        session->context, kind == BELL_DEVICE_INPUT ? CUBEB_DEVICE_TYPE_INPUT : CUBEB_DEVICE_TYPE_OUTPUT,
        devices);
}

// Returns false for a device that is of no use.
static bool describe(const cubeb_device_info *device, bell_device_info *info) {
    *info = (bell_device_info){.size = sizeof *info,
                               .is_default = (device->preferred & CUBEB_DEVICE_PREF_MULTIMEDIA) != 0,
                               .sample_rate = device->default_rate,
                               .channel_count = device->max_channels};
    return (device->state == CUBEB_DEVICE_STATE_ENABLED || device->preferred) &&
           bell_device_set_names(info, device->device_id, device->friendly_name);
}

static void list(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user) {
    cubeb_device_collection devices;
    if (enumerate(session, kind, &devices) != CUBEB_OK) {
        // Some systems list none, yet their default works.
        visit(&(bell_device_info){sizeof(bell_device_info), true, 0, 0, "default", "Default"}, user);
        return;
    }
    bell_device_info info;
    for (size_t i = 0; i < devices.count; i++)
        if (describe(&devices.device[i], &info))
            visit(&info, user);
    cubeb_device_collection_destroy(session->context, &devices);
}

// The system is told an output's layout, and finds each speaker. It is never asked to mix down.
static bell_result start_on(device_session *session, cubeb_devid device, const bell_device_info *info,
                            uint32_t latency_frames, bell_error *error) {
    static const cubeb_channel_layout layouts[] = {[1] = CUBEB_LAYOUT_MONO,
                                                   [2] = CUBEB_LAYOUT_STEREO,
                                                   [4] = CUBEB_LAYOUT_QUAD,
                                                   [6] = CUBEB_LAYOUT_3F2_LFE_BACK,
                                                   [8] = CUBEB_LAYOUT_3F4_LFE};
    const device_client *client = &session->gate->client;
    const uint32_t rate = info->sample_rate ? info->sample_rate : client->rate;
    const uint32_t count =
        info->channel_count ? bell_min32(info->channel_count, DEVICE_MAX_CHANNELS) : client->channel_count;
    if (client->kind == BELL_DEVICE_INPUT)
        return start_stream(session, device, &(device_format){.rate = rate, .channel_count = count},
                            CUBEB_LAYOUT_UNDEFINED, latency_frames, error);
    const device_format format = bell_fitting_format(rate, count, client->channel_count);
    return start_stream(session, device, &format, layouts[format.channel_count], latency_frames, error);
}

// A cubeb_devid lasts only as long as its list.
static bell_result start(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error) {
    session->gate = gate;
    const bell_device_kind kind = gate->client.kind;
    bell_result result = bell_fail_unopened(error, kind, cubeb_get_backend_id(session->context));
    cubeb_device_collection devices;
    // The default may stand in for an output, but never for a microphone.
    if (enumerate(session, kind, &devices) != CUBEB_OK)
        return kind == BELL_DEVICE_OUTPUT || !id || strcmp(id, "default") == 0
                   ? start_on(session, NULL, &(bell_device_info){0}, latency_frames, error)
                   : result;
    bell_device_info info;
    for (size_t i = 0; i < devices.count && !session->converter; i++)
        if (describe(&devices.device[i], &info) && (id ? strcmp(info.id, id) == 0 : info.is_default))
            result = start_on(session, id ? devices.device[i].devid : NULL, &info, latency_frames, error);
    cubeb_device_collection_destroy(session->context, &devices);
    return result;
}

#endif

// After an underrun ALSA's delay is negative, which cubeb passes on as a huge count.
static uint32_t measure_latency(device_session *session) {
    uint32_t frame_count;
    if (cubeb_stream_get_latency(session->stream, &frame_count) != CUBEB_OK || frame_count > INT32_MAX)
        return 0;
    return bell_frames_at(frame_count, session->rate, session->gate->client.rate);
}

static void disconnect(device_session *session) {
    if (session->stream) {
        cubeb_stream_stop(session->stream);
        cubeb_stream_destroy(session->stream);
    }
    if (session->context)
        cubeb_destroy(session->context);
    bell_converter_close(session->converter);
    free(session);
#ifdef _WIN32
    CoUninitialize();
#endif
}

static bell_result connect_session(const device_backend *backend, device_history *history,
                                   device_session **session, bell_error *error) {
    (void)backend;
    *session = calloc(1, sizeof **session);
    if (!*session)
        return BELL_FAIL_MEMORY(error, "the sound device");
#ifdef _WIN32
    CoInitializeEx(NULL, COINIT_MULTITHREADED); // cubeb aborts on a thread without it.
#endif
    if (find_system(*session, history))
        return BELL_OK;
    disconnect(*session);
    return BELL_ERROR_NOT_FOUND;
}

const device_backend bell_cubeb_backend = {connect_session, list, start, measure_latency, disconnect, NULL};

#endif
