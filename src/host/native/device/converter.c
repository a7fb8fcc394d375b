// Changes the rate, then the channels, and then holds the result within full scale.
#include "host/native/device/converter.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "host/native/device/rate_changer.h"

#include <math.h>
#include <string.h>

// Longer than a cycle of the lowest tone, so that a steady sound gets a steady gain.
#define HOLD_SECONDS 0.05f
#define RELEASE_PER_SECOND 2.0f

enum {
    PIECE_FRAMES = RATE_CHANGER_FRAMES
};

/// Lowers the gain at once as far as a frame needs, holds it, and raises it again.
typedef struct peak_guard {
    float gain;
    uint32_t hold_frames;
} peak_guard;

struct device_converter {
    device_gate *gate;
    device_format format;
    speaker_matrix matrix;
    rate_changer *changer; ///< NULL if the rates are the same.
    peak_guard guard;
    uint64_t silent_frames; ///< Since the gate faded out.
    float piece[PIECE_FRAMES * BELL_MAX_CHANNELS];
};

bell_result bell_converter_open(device_gate *gate, const device_format *format, device_converter **converter,
                                bell_error *error) {
    const device_client *client = &gate->client;
    BELL_TRY(bell_check_range(error, "the device's rate", format->rate, 3000, 768000));
    const bell_allocator system = bell_allocator_or_default(NULL);
    device_converter *made = *converter = bell_allocate_zeroed(&system, 1, sizeof *made);
    if (!made)
        return BELL_FAIL_MEMORY(error, "the sound device");
    const bool is_input = client->kind == BELL_DEVICE_INPUT;
    made->gate = gate;
    made->format = *format;
    made->matrix = bell_speaker_matrix(client->channel_count, *format);
    made->guard.gain = 1;
    if (format->rate == client->rate)
        return BELL_OK;
    made->changer =
        bell_rate_changer_create(&system, client->channel_count, is_input ? format->rate : client->rate,
                                 is_input ? client->rate : format->rate);
    return made->changer ? BELL_OK : BELL_FAIL_MEMORY(error, "the sound device's resampler");
}

static void guard_peaks(peak_guard *guard, float *samples, uint32_t frame_count, uint32_t channel_count,
                        uint32_t rate) {
    for (uint32_t frame = 0; frame < frame_count; frame++, samples += channel_count) {
        float peak = 0;
        for (uint32_t channel = 0; channel < channel_count; channel++)
            peak = bell_maxf(fabsf(samples[channel]), peak);
        if (peak * guard->gain > 0.98f)
            guard->hold_frames = (uint32_t)(HOLD_SECONDS * (float)rate);
        else if (guard->hold_frames)
            guard->hold_frames--;
        else
            guard->gain = bell_minf(guard->gain + RELEASE_PER_SECOND / (float)rate, 1);
        if (peak * guard->gain > 1)
            guard->gain = 1 / peak;
        for (uint32_t channel = 0; channel < channel_count; channel++)
            samples[channel] *= guard->gain;
    }
}

// Sound systems cannot be trusted to play out what they hold, so silence pushes it through.
static void mix_piece(device_converter *converter, uint32_t frame_count) {
    device_gate *gate = converter->gate;
    const uint32_t channel_count = gate->client.channel_count;
    const uint32_t mixed = converter->silent_frames ? 0 : bell_gate_play(gate, converter->piece, frame_count);
    memset(converter->piece + mixed * channel_count, 0,
           (frame_count - mixed) * channel_count * sizeof(float));
    if ((double)converter->silent_frames / gate->client.rate > 2 * gate->buffer_seconds)
        gate->has_ended = true;
    converter->silent_frames += frame_count - mixed;
}

// Returns how many frames it has put in `piece`, at the device's rate.
static uint32_t next_piece(device_converter *converter, uint32_t frame_count) {
    rate_changer *changer = converter->changer;
    uint32_t count = bell_min32(frame_count, PIECE_FRAMES);
    if (!changer) {
        mix_piece(converter, count);
        return count;
    }
    while (!(count = bell_rate_changer_read(changer, converter->piece, frame_count))) {
        const uint32_t needed = bell_rate_changer_need(changer, frame_count);
        mix_piece(converter, needed);
        bell_rate_changer_write(changer, converter->piece, needed);
    }
    return count;
}

static void spread(const device_converter *converter, float *samples, uint32_t frame_count) {
    const uint32_t from_count = converter->gate->client.channel_count,
                   to_count = converter->format.channel_count;
    memset(samples, 0, frame_count * to_count * sizeof *samples);
    for (uint32_t to = 0; to < to_count; to++)
        for (uint32_t from = 0; from < from_count; from++) {
            const float gain = converter->matrix.gains[to][from];
            for (uint32_t frame = 0; gain != 0 && frame < frame_count; frame++)
                samples[frame * to_count + to] += gain * converter->piece[frame * from_count + from];
        }
}

void bell_converter_play(device_converter *converter, float *samples, uint32_t frame_count) {
    const device_format *format = &converter->format;
    while (frame_count) {
        const uint32_t count = next_piece(converter, frame_count);
        spread(converter, samples, count);
        if (!converter->gate->client.may_clip)
            guard_peaks(&converter->guard, samples, count, format->channel_count, format->rate);
        samples += count * format->channel_count;
        frame_count -= count;
    }
}

static void pass_piece(device_converter *converter, uint32_t frame_count) {
    guard_peaks(&converter->guard, converter->piece, frame_count, 1, converter->gate->client.rate);
    bell_gate_hear(converter->gate, converter->piece, frame_count);
}

// A sample that is no number would stay in the guard's gain.
static float mean_of(const float *frame, uint32_t channel_count) {
    float sum = 0;
    for (uint32_t channel = 0; channel < channel_count; channel++)
        sum += frame[channel];
    return isfinite(sum) ? sum / (float)channel_count : 0;
}

void bell_converter_hear(device_converter *converter, const float *samples, uint32_t frame_count) {
    const uint32_t channel_count = converter->format.channel_count;
    while (frame_count) {
        uint32_t count = bell_min32(frame_count, PIECE_FRAMES);
        frame_count -= count;
        for (uint32_t frame = 0; frame < count; frame++, samples += channel_count)
            converter->piece[frame] = mean_of(samples, channel_count);
        if (!converter->changer) {
            pass_piece(converter, count);
            continue;
        }
        bell_rate_changer_write(converter->changer, converter->piece, count);
        while ((count = bell_rate_changer_read(converter->changer, converter->piece, PIECE_FRAMES)))
            pass_piece(converter, count);
    }
}

void bell_converter_close(device_converter *converter) {
    const bell_allocator system = bell_allocator_or_default(NULL);
    if (converter)
        bell_free(&system, converter->changer);
    bell_free(&system, converter);
}
