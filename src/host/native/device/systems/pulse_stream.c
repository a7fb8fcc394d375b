// A PulseAudio stream in its device's own rate and channels, so that the server converts nothing.
#include "host/native/device/systems/systems.h"

#if BELL_WITH_DEVICE && BELL_ON_LINUX

#include "host/native/device/systems/pulse_session.h"

_Static_assert(PA_CHANNELS_MAX <= DEVICE_MAX_CHANNELS, "a format holds any map");

static device_speaker speaker_at(pa_channel_position_t position) {
    static const device_speaker speakers[PA_CHANNEL_POSITION_MAX] = {
        [PA_CHANNEL_POSITION_MONO] = DEVICE_CENTRE,
        [PA_CHANNEL_POSITION_FRONT_LEFT] = DEVICE_FRONT_LEFT,
        [PA_CHANNEL_POSITION_FRONT_RIGHT] = DEVICE_FRONT_RIGHT,
        [PA_CHANNEL_POSITION_FRONT_CENTER] = DEVICE_CENTRE,
        [PA_CHANNEL_POSITION_LFE] = DEVICE_LFE,
        [PA_CHANNEL_POSITION_REAR_LEFT] = DEVICE_BACK_LEFT,
        [PA_CHANNEL_POSITION_REAR_RIGHT] = DEVICE_BACK_RIGHT,
        [PA_CHANNEL_POSITION_SIDE_LEFT] = DEVICE_SIDE_LEFT,
        [PA_CHANNEL_POSITION_SIDE_RIGHT] = DEVICE_SIDE_RIGHT,
        [PA_CHANNEL_POSITION_REAR_CENTER] = DEVICE_BACK_CENTRE};
    return position >= 0 && position < PA_CHANNEL_POSITION_MAX ? speakers[position] : DEVICE_OTHER_SPEAKER;
}

// A mix with no LFE leaves that channel to the server, which may be set to make one for the subwoofer.
static pa_channel_map map_for(const device_client *client, const pa_channel_map *device) {
    const bool leaves_lfe = client->kind == BELL_DEVICE_OUTPUT && client->channel_count < 6;
    pa_channel_map map = {0};
    for (uint8_t i = 0; i < device->channels; i++)
        if (!leaves_lfe || device->map[i] != PA_CHANNEL_POSITION_LFE)
            map.map[map.channels++] = device->map[i];
    return map.channels ? map : *device;
}

static void play(pa_stream *stream, size_t byte_count, void *user) {
    const device_session *session = user;
    while (byte_count >= session->frame_bytes) {
        void *samples;
        size_t room = byte_count;
        if (session->lib.pa_stream_begin_write(stream, &samples, &room) != 0 || room < session->frame_bytes)
            return;
        const size_t frame_count = (room < byte_count ? room : byte_count) / session->frame_bytes;
        bell_converter_play(session->converter, samples, (uint32_t)frame_count);
        session->lib.pa_stream_write(stream, samples, frame_count * session->frame_bytes, NULL, 0,
                                     PA_SEEK_RELATIVE);
        byte_count -= frame_count * session->frame_bytes;
    }
}

// A hole in the recording has a length but no samples.
static void hear(pa_stream *stream, size_t byte_count, void *user) {
    const device_session *session = user;
    const void *samples;
    while (session->lib.pa_stream_peek(stream, &samples, &byte_count) == 0 && byte_count) {
        if (samples)
            bell_converter_hear(session->converter, samples, (uint32_t)(byte_count / session->frame_bytes));
        session->lib.pa_stream_drop(stream);
    }
}

static void note_state(pa_stream *stream, void *user) {
    const device_session *session = user;
    if (!PA_STREAM_IS_GOOD(session->lib.pa_stream_get_state(stream)))
        session->gate->has_ended = true;
    session->lib.pa_threaded_mainloop_signal(session->loop, 0);
}

// Until the session has a converter, the stream is paused and moves no sound.
static bool open_stream(device_session *session, const char *id, uint32_t rate, const pa_channel_map *map,
                        uint32_t latency_frames) {
    const pulse_library *lib = &session->lib;
    const device_client *client = &session->gate->client;
    const pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, rate, map->channels};
    pa_stream *stream = lib->pa_stream_new(session->context, bell_stream_name(client->kind), &format, map);
    if (!stream)
        return false;
    session->stream = stream;
    session->frame_bytes = map->channels * sizeof(float);
    lib->pa_stream_set_state_callback(stream, note_state, session);
    const uint32_t bytes =
        bell_frames_at(latency_frames, client->rate, rate) * (uint32_t)session->frame_bytes;
    const pa_buffer_attr buffer = {.maxlength = UINT32_MAX,
                                   .tlength = bytes,
                                   .prebuf = UINT32_MAX,
                                   .minreq = bytes / 4,
                                   .fragsize = bytes / 4};
    const pa_stream_flags_t flags = PA_STREAM_ADJUST_LATENCY | PA_STREAM_AUTO_TIMING_UPDATE |
                                    PA_STREAM_INTERPOLATE_TIMING |
                                    (session->converter ? 0 : PA_STREAM_START_CORKED);
    if (client->kind == BELL_DEVICE_INPUT) {
        lib->pa_stream_set_read_callback(stream, session->converter ? hear : NULL, session);
        // When a device vanishes the server moves its streams, but a chosen microphone must hear no other.
        lib->pa_stream_connect_record(stream, id, &buffer, flags | (id ? PA_STREAM_DONT_MOVE : 0));
    } else {
        lib->pa_stream_set_write_callback(stream, session->converter ? play : NULL, session);
        lib->pa_stream_connect_playback(stream, id, &buffer, flags, NULL, NULL);
    }
    while (lib->pa_stream_get_state(stream) == PA_STREAM_CREATING)
        lib->pa_threaded_mainloop_wait(session->loop);
    return lib->pa_stream_get_state(stream) == PA_STREAM_READY;
}

void bell_pulse_end_stream(device_session *session) {
    const pulse_library *lib = &session->lib;
    if (!session->stream)
        return;
    lib->pa_stream_set_state_callback(session->stream, NULL, NULL);
    lib->pa_stream_set_write_callback(session->stream, NULL, NULL);
    lib->pa_stream_set_read_callback(session->stream, NULL, NULL);
    lib->pa_stream_disconnect(session->stream);
    lib->pa_stream_unref(session->stream);
    session->stream = NULL;
    bell_pulse_await_server(session);
}

// An idle device takes on the rate of its next stream if it can, and nothing need then be resampled.
static const pulse_device *offer_rate(device_session *session, const char *id, uint32_t latency_frames) {
    const device_client *client = &session->gate->client;
    const pulse_device *device = bell_pulse_find(session, client->kind, id);
    if (!device || device->info.sample_rate == client->rate)
        return device;
    open_stream(session, id, client->rate, &device->map, latency_frames);
    bell_pulse_end_stream(session);
    session->gate->has_ended = false;
    session->is_list_current = false;
    return bell_pulse_find(session, client->kind, id);
}

static bell_result start(device_session *session, const char *id, uint32_t latency_frames,
                         bell_error *error) {
    const device_client *client = &session->gate->client;
    const pulse_device *device = offer_rate(session, id, latency_frames);
    if (!device)
        return bell_fail_unopened(error, client->kind, "PulseAudio");
    const pa_channel_map map = map_for(client, &device->map);
    device_format format = {.rate = device->info.sample_rate, .channel_count = map.channels};
    for (uint32_t i = 0; i < format.channel_count; i++)
        format.speakers[i] = speaker_at(map.map[i]);
    BELL_TRY(bell_converter_open(session->gate, &format, &session->converter, error));
    return open_stream(session, id, format.rate, &map, latency_frames)
               ? BELL_OK
               : bell_fail_unopened(error, client->kind, "PulseAudio");
}

bell_result bell_pulse_start(device_session *session, const char *id, uint32_t latency_frames,
                             device_gate *gate, bell_error *error) {
    session->lib.pa_threaded_mainloop_lock(session->loop);
    session->gate = gate;
    const bell_result result = start(session, id, latency_frames, error);
    session->lib.pa_threaded_mainloop_unlock(session->loop);
    return result;
}

uint32_t bell_pulse_measure_latency(device_session *session) {
    pa_usec_t microseconds;
    int is_negative;
    session->lib.pa_threaded_mainloop_lock(session->loop);
    const bool is_known =
        session->lib.pa_stream_get_latency(session->stream, &microseconds, &is_negative) == 0;
    session->lib.pa_threaded_mainloop_unlock(session->loop);
    return is_known && !is_negative ? (uint32_t)(microseconds * session->gate->client.rate / PA_USEC_PER_SEC)
                                    : 0;
}

#endif
