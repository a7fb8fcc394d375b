// The audio thread's side of a device.
#include "host/native/device/gate.h"

#include "base/maths.h"
#include "host/os/thread.h"

#include <math.h>
#include <string.h>

// A device's clock may be this much slower than the system's without seeming to fall behind.
#define DRIFT_ALLOWANCE 1.002

static uint32_t fade_frames(const device_gate *gate) {
    return gate->client.rate / 100;
}

void bell_gate_reset(device_gate *gate, float buffer_seconds, bool fades_in) {
    gate->level = bell_ramp_still(0);
    bell_ramp_to(&gate->level, 1, fades_in ? fade_frames(gate) : 0);
    gate->buffer = (buffer_model){0};
    gate->buffer_seconds = buffer_seconds;
    gate->must_drain = false;
    gate->has_ended = false;
}

bool bell_buffer_refill(buffer_model *buffer, double now, double seconds, double buffer_seconds) {
    const double missing = buffer->time > 0 ? buffer->missing_seconds + now - buffer->time : 0;
    const bool ran_dry = missing > buffer_seconds;
    *buffer = (buffer_model){now, ran_dry ? 0 : fmax(0, missing - seconds * DRIFT_ALLOWANCE)};
    return ran_dry;
}

// Some sound systems wrap rather than clip what is past full scale.
static void clip_and_fade(device_gate *gate, float *samples, uint32_t frame_count) {
    for (uint32_t frame = 0; frame < frame_count; frame++)
        for (uint32_t channel = 0; channel < gate->client.channel_count; channel++, samples++)
            *samples = bell_clampf(*samples, -1, 1) * bell_ramp_at(&gate->level, frame);
    bell_ramp_advance(&gate->level, frame_count);
}

uint32_t bell_gate_play(device_gate *gate, float *samples, uint32_t frame_count) {
    const device_client *client = &gate->client;
    if (gate->must_drain) {
        if (gate->level.target != 0)
            bell_ramp_to(&gate->level, 0, fade_frames(gate));
        frame_count = bell_min32(frame_count, gate->level.frames_left);
    }
    if (bell_gate_take(gate)) {
        client->pull(client->user, samples, frame_count);
        bell_gate_give(gate);
        clip_and_fade(gate, samples, frame_count);
    } else {
        memset(samples, 0, sizeof *samples * frame_count * client->channel_count);
    }
    gate->frame_count += frame_count;
    gate->underrun_count += bell_buffer_refill(&gate->buffer, bell_monotonic_seconds(),
                                               (double)frame_count / client->rate, gate->buffer_seconds);
    return frame_count;
}

void bell_gate_hear(device_gate *gate, const float *samples, uint32_t frame_count) {
    gate->frame_count += frame_count;
    if (!bell_gate_take(gate))
        return;
    gate->client.push(gate->client.user, samples, frame_count);
    bell_gate_give(gate);
}
