// Joins a cubeb stream to a gate.
#include "host/native/device/systems/cubeb_stream.h"

#if BELL_WITH_DEVICE

#include "base/maths.h"

#include <cubeb/cubeb.h>
#include <string.h>

enum {
    MAX_LATENCY_FRAMES = 96000
};

static long exchange(cubeb_stream *stream, void *user, const void *input, void *output, long frame_count) {
    (void)stream;
    cubeb_link *link = user;
    if (output && link->has_strayed)
        memset(output, 0, sizeof(float) * link->channel_count * (size_t)frame_count);
    else if (output)
        bell_converter_play(link->converter, output, (uint32_t)frame_count);
    else if (input && !link->has_strayed)
        bell_converter_hear(link->converter, input, (uint32_t)frame_count);
    link->largest_callback = bell_max32(link->largest_callback, (uint32_t)frame_count);
    link->frame_count += (uint64_t)frame_count;
    return frame_count;
}

static void note_state(cubeb_stream *stream, void *link, cubeb_state state) {
    (void)stream;
    if (state == CUBEB_STATE_DRAINED || state == CUBEB_STATE_ERROR)
        ((cubeb_link *)link)->gate->has_ended = true;
}

// On Core Audio cubeb is then about to move the stream to the default device, whatever it was told.
static void note_move(void *user) {
    cubeb_link *link = user;
    link->has_strayed = true;
    link->gate->has_ended = true;
}

bool bell_cubeb_connect(cubeb_link *link, const char *system) {
    cubeb *context;
    link->context = cubeb_init(&context, DEVICE_CLIENT_NAME, system) == CUBEB_OK ? context : NULL;
    return link->context != NULL;
}

bell_result bell_cubeb_start(cubeb_link *link, const cubeb_target *target, device_gate *gate,
                             bell_error *error) {
    const device_client *client = &gate->client;
    link->gate = gate;
    link->rate = target->format.rate;
    link->channel_count = target->format.channel_count;
    BELL_TRY(bell_converter_open(gate, &target->format, &link->converter, error));
    const bool is_input = client->kind == BELL_DEVICE_INPUT;
    cubeb_stream_params params = {.format = CUBEB_SAMPLE_FLOAT32NE,
                                  .rate = link->rate,
                                  .channels = target->format.channel_count,
                                  .layout = target->layout,
                                  .prefs = target->must_stay ? CUBEB_STREAM_PREF_DISABLE_DEVICE_SWITCHING
                                                             : CUBEB_STREAM_PREF_NONE};
    const uint32_t latency_frames =
        bell_min32(bell_frames_at(target->latency_frames, client->rate, link->rate), MAX_LATENCY_FRAMES);
    cubeb_stream *stream;
    if (cubeb_stream_init(link->context, &stream, bell_stream_name(client->kind),
                          is_input ? target->device : NULL, is_input ? &params : NULL,
                          is_input ? NULL : target->device, is_input ? NULL : &params, latency_frames,
                          exchange, note_state, link) != CUBEB_OK)
        return bell_fail_unopened(error, client->kind, cubeb_get_backend_id(link->context));
    link->stream = stream;
    if (target->must_stay)
        cubeb_stream_register_device_changed_callback(stream, note_move);
    if (cubeb_stream_start(stream) != CUBEB_OK)
        return BELL_FAIL(error, BELL_ERROR_DEVICE, NULL, "the %s would not start",
                         bell_device_noun(client->kind));
    return BELL_OK;
}

// After an underrun the delay is negative on ALSA and on Core Audio, which cubeb passes on as a huge count.
uint32_t bell_cubeb_latency(const cubeb_link *link) {
    uint32_t frame_count;
    if (cubeb_stream_get_latency(link->stream, &frame_count) != CUBEB_OK || frame_count > INT32_MAX)
        return 0;
    return bell_frames_at(frame_count, link->rate, link->gate->client.rate);
}

// The count is read first, so that a wait between the two readings cannot pass for latency.
uint32_t bell_cubeb_unplayed_frames(const cubeb_link *link) {
    const uint64_t written = link->frame_count;
    uint64_t played;
    if (cubeb_stream_get_position(link->stream, &played) != CUBEB_OK || played > written)
        return 0;
    return bell_frames_at((uint32_t)(written - played), link->rate, link->gate->client.rate);
}

void bell_cubeb_disconnect(cubeb_link *link) {
    if (link->stream) {
        cubeb_stream_stop(link->stream);
        cubeb_stream_destroy(link->stream);
    }
    if (link->context)
        cubeb_destroy(link->context);
    bell_converter_close(link->converter);
}

#endif
