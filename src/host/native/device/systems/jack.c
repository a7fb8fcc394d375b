// JACK. Its one output is the first device's physical playback ports, and its one input is the sum of the
// physical capture ports. The server sets the latency.
#include "host/native/device/systems/systems.h"

#if BELL_WITH_DEVICE && BELL_ON_LINUX

#include "base/maths.h"
#include "host/native/device/systems/jack_library.h"
#include "host/native/device/systems/jack_ports.h"
#include "host/os/thread.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_STREAMS = 32, ///< Of each kind.
    PIECE_FRAMES = 1024
};

struct device_session {
    device_gate *gate;
    device_converter *converter;
    device_format format;
    jack_port *ports[BELL_MAX_CHANNELS];
    device_session *_Atomic *place; ///< Among the streams, or NULL.
    atomic_bool is_patched;
    bool is_heard; ///< The audio thread's, as is `piece`.
    float piece[PIECE_FRAMES * BELL_MAX_CHANNELS];
};

// The process has one client, whichever engines use it. Once a server has gone, JACK 2's next
// jack_client_open frees every other client behind its owner's back.
static struct {
    pthread_mutex_t lock; ///< Guards the client, which takes one request at a time. Callbacks never take it.
    jack_library lib;
    jack_client *client;
    uint64_t process_id;
    uint32_t session_count;
    atomic_bool is_server_gone;
    atomic_uint callback_count;                      ///< That are running, and may be using any stream.
    device_session *_Atomic streams[2][MAX_STREAMS]; ///< By kind.
} jack_shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const jack_library *const lib = &jack_shared.lib;

// A patch takes effect from the cycle after it is made. The mixer waits for that, so the first sound is
// whole.
static void play(device_session *session, uint32_t frame_count) {
    const uint32_t channel_count = session->format.channel_count;
    for (uint32_t done = 0; done < frame_count; done += PIECE_FRAMES) {
        const uint32_t count = bell_min32(frame_count - done, PIECE_FRAMES);
        if (session->is_heard)
            bell_converter_play(session->converter, session->piece, count);
        for (uint32_t channel = 0; channel < channel_count; channel++) {
            float *samples = lib->jack_port_get_buffer(session->ports[channel], frame_count);
            for (uint32_t frame = 0; samples && frame < count; frame++)
                samples[done + frame] = session->piece[frame * channel_count + channel];
        }
    }
    session->is_heard = session->is_patched;
}

static void hear(device_session *session, uint32_t frame_count) {
    const float *samples = lib->jack_port_get_buffer(session->ports[0], frame_count);
    if (samples)
        bell_converter_hear(session->converter, samples, frame_count);
}

static void fail(device_session *session, uint32_t frame_count) {
    (void)frame_count;
    session->gate->has_ended = true;
}

static void visit_streams(bell_device_kind kind, void (*visit)(device_session *session, uint32_t frame_count),
                          uint32_t frame_count) {
    jack_shared.callback_count++;
    for (int i = 0; i < MAX_STREAMS; i++) {
        device_session *session = jack_shared.streams[kind][i];
        if (session)
            visit(session, frame_count);
    }
    jack_shared.callback_count--;
}

static int process(uint32_t frame_count, void *user) {
    (void)user;
    visit_streams(BELL_DEVICE_OUTPUT, play, frame_count);
    visit_streams(BELL_DEVICE_INPUT, hear, frame_count);
    return 0;
}

static void note_shutdown(void *user) {
    (void)user;
    jack_shared.is_server_gone = true;
    visit_streams(BELL_DEVICE_OUTPUT, fail, 0);
    visit_streams(BELL_DEVICE_INPUT, fail, 0);
}

static void print_nothing(const char *message) {
    (void)message;
}

static bell_result open_client(void) {
    if (!bell_library_load("libjack.so.0", JACK_FUNCTIONS(LIBRARY_NAME), &jack_shared.lib))
        return BELL_ERROR_NOT_FOUND;
    lib->jack_set_error_function(print_nothing);
    lib->jack_set_info_function(print_nothing);
    jack_client *client = jack_shared.client =
        lib->jack_client_open(DEVICE_CLIENT_NAME, JACK_NO_START_SERVER, NULL);
    if (!client)
        return BELL_ERROR_NOT_FOUND;
    jack_shared.process_id = bell_process_id();
    jack_shared.is_server_gone = false;
    jack_shared.callback_count = 0; // Closing a client may cancel its threads.
    lib->jack_on_shutdown(client, note_shutdown, NULL);
    if (lib->jack_set_process_callback(client, process, NULL) == 0 && lib->jack_activate(client) == 0)
        return BELL_OK;
    lib->jack_client_close(client);
    return BELL_ERROR_NOT_FOUND;
}

static bell_result join_client(bell_error *error) {
    if (!jack_shared.session_count)
        return open_client();
    if (jack_shared.process_id != bell_process_id())
        return bell_fail_forked(error, "JACK");
    return jack_shared.is_server_gone ? BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "the JACK server has gone")
                                      : BELL_OK;
}

static bell_result connect_session(const device_backend *backend, device_history *history,
                                   device_session **session, bell_error *error) {
    (void)backend, (void)history;
    *session = calloc(1, sizeof **session);
    if (!*session)
        return BELL_FAIL_MEMORY(error, "the sound device");
    pthread_mutex_lock(&jack_shared.lock);
    const bell_result result = join_client(error);
    jack_shared.session_count += result == BELL_OK;
    pthread_mutex_unlock(&jack_shared.lock);
    if (result != BELL_OK)
        free(*session);
    return result;
}

// Their names, to be freed with jack_free, or NULL if there are none.
static const char **physical_ports(bell_device_kind kind, uint32_t *count) {
    const unsigned long flags =
        JACK_PORT_IS_PHYSICAL | (kind == BELL_DEVICE_INPUT ? JACK_PORT_IS_OUTPUT : JACK_PORT_IS_INPUT);
    const char **names =
        jack_shared.is_server_gone ? NULL : lib->jack_get_ports(jack_shared.client, NULL, JACK_AUDIO, flags);
    for (*count = 0; names && names[*count];)
        ++*count;
    if (kind == BELL_DEVICE_OUTPUT)
        *count = bell_jack_first_device(names, *count);
    return names;
}

static void list(device_session *session, bell_device_kind kind, bell_device_visitor *visit, void *user) {
    (void)session;
    bell_device_info device = {.size = sizeof device, .is_default = true};
    pthread_mutex_lock(&jack_shared.lock);
    lib->jack_free(physical_ports(kind, &device.channel_count));
    device.sample_rate = lib->jack_get_sample_rate(jack_shared.client);
    pthread_mutex_unlock(&jack_shared.lock);
    bell_device_set_names(&device, kind == BELL_DEVICE_INPUT ? "JACK capture" : "JACK playback", NULL);
    if (device.channel_count)
        visit(&device, user);
}

static bool add_stream(device_session *session, bell_device_kind kind) {
    uint32_t index = 0;
    while (jack_shared.streams[kind][index])
        if (++index == MAX_STREAMS)
            return false;
    const bool is_input = kind == BELL_DEVICE_INPUT;
    for (uint32_t channel = 0; channel < session->format.channel_count; channel++) {
        char name[48];
        snprintf(name, sizeof name, "%s_%u_%s_%u", bell_stream_name(kind), index, is_input ? "in" : "out",
                 channel);
        session->ports[channel] = lib->jack_port_register(
            jack_shared.client, name, JACK_AUDIO, is_input ? JACK_PORT_IS_INPUT : JACK_PORT_IS_OUTPUT, 0);
        if (!session->ports[channel])
            return false;
    }
    session->place = &jack_shared.streams[kind][index];
    *session->place = session;
    return true;
}

// A patch may be refused, by a server whose user makes them all by hand.
static void patch(device_session *session, bool is_input, const char *const *physical,
                  uint32_t physical_count) {
    for (uint32_t i = 0; i < physical_count; i++) {
        const char *own = lib->jack_port_name(session->ports[is_input ? 0 : i]);
        lib->jack_connect(jack_shared.client, is_input ? physical[i] : own, is_input ? own : physical[i]);
    }
    session->is_patched = true;
}

static bell_result start_on(device_session *session, const char **physical, uint32_t physical_count,
                            bell_error *error) {
    const device_client *client = &session->gate->client;
    const bool is_input = client->kind == BELL_DEVICE_INPUT;
    if (!physical_count)
        return bell_fail_unopened(error, client->kind, "JACK");
    const uint32_t rate = lib->jack_get_sample_rate(jack_shared.client);
    const jack_patches patches =
        is_input ? (jack_patches){.format = bell_wav_format(rate, 1)}
                 : bell_jack_patches(physical, physical_count, rate, client->channel_count);
    session->format = patches.format;
    BELL_TRY(bell_converter_open(session->gate, &session->format, &session->converter, error));
    if (!add_stream(session, client->kind))
        return bell_fail_unopened(error, client->kind, "JACK");
    patch(session, is_input, is_input ? physical : patches.targets,
          is_input ? physical_count : patches.format.channel_count);
    return BELL_OK;
}

static bell_result start(device_session *session, const char *id, uint32_t latency_frames, device_gate *gate,
                         bell_error *error) {
    (void)id, (void)latency_frames;
    session->gate = gate;
    pthread_mutex_lock(&jack_shared.lock);
    uint32_t count;
    const char **physical = physical_ports(gate->client.kind, &count);
    const bell_result result = start_on(session, physical, count, error);
    lib->jack_free(physical);
    pthread_mutex_unlock(&jack_shared.lock);
    return result;
}

static uint32_t measure_latency(device_session *session) {
    const device_client *client = &session->gate->client;
    jack_range range = {0};
    pthread_mutex_lock(&jack_shared.lock);
    lib->jack_port_get_latency_range(
        session->ports[0], client->kind == BELL_DEVICE_INPUT ? JACK_CAPTURE_LATENCY : JACK_PLAYBACK_LATENCY,
        &range);
    const uint32_t frame_count = bell_max32(range.max, lib->jack_get_buffer_size(jack_shared.client));
    pthread_mutex_unlock(&jack_shared.lock);
    return bell_frames_at(frame_count, session->format.rate, client->rate);
}

static void remove_stream(device_session *session) {
    if (session->place) {
        *session->place = NULL;
        while (jack_shared.callback_count)
            bell_thread_sleep(0.001);
    }
    for (uint32_t i = 0; i < BELL_MAX_CHANNELS && session->ports[i] && !jack_shared.is_server_gone; i++)
        lib->jack_port_unregister(jack_shared.client, session->ports[i]);
}

static void disconnect(device_session *session) {
    pthread_mutex_lock(&jack_shared.lock);
    remove_stream(session);
    if (--jack_shared.session_count == 0)
        lib->jack_client_close(jack_shared.client);
    pthread_mutex_unlock(&jack_shared.lock);
    bell_converter_close(session->converter);
    free(session);
}

const device_backend bell_jack_backend = {connect_session, list, start, measure_latency, disconnect, NULL};

#endif
